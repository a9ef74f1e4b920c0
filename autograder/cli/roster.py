"""Who is in the class. The gradebook keeps the names."""

from pathlib import Path

from nbgrader import api

from autograder.gradebook.marks import Marks
from autograder.gradebook.store import Store, harmless
from autograder.model.files import write_whole


def enrol(store: Store, marks: Marks, names: dict[str, str], roster: Path | None) -> None:
    """Add everyone who handed in (`names`, by id), and everyone on the lesson's roster."""
    details: dict[str, dict[str, str]] = {student: {} for student in names}
    kept = store.folder / "roster"
    if roster or kept.is_file():
        from autograder.lms.sheets.roster import identify, read_roster

        content = (roster or kept).read_bytes()
        people = read_roster(content)
        write_whole(kept, content)
        matched = identify(people, names)
        found = {person.student for person in matched.values()}
        absent = {person.student: person for person in people if person.student not in found}
        store.remember("absent", dict.fromkeys(absent, ""))
        for student, person in (absent | matched).items():
            fields = {name: getattr(person, name) for name in ("first_name", "last_name", "email")}
            details[student] = {name: harmless(value) for name, value in fields.items() if value}
    known = marks.students()
    for student, values in details.items():
        if (row := known.get(harmless(student))) is None:
            marks.db.add(api.Student(id=harmless(student), **values))
        else:
            marks.change(api.Student, row, **values)
    marks.commit()
