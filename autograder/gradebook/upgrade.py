"""Bring a lesson from format 1 into the record. Its old files go only once all of it is in."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from autograder.gradebook.database import open_gradebook
from autograder.gradebook.folders import NOTE
from autograder.gradebook.format_1 import OTHER_NOTEBOOK, OWN_FILES, Stored
from autograder.gradebook.journal import Journal
from autograder.gradebook.lesson import LessonRecord, Version
from autograder.gradebook.record import Record
from autograder.gradebook.rows import Rows
from autograder.gradebook.sync import has_gradebook, up_to_date
from autograder.gradebook.written import Cell, Found, Remark, Typed, Written, to_write, untouched
from autograder.model.facts import Acceptance, Attempt, Due, Inbox, Roster
from autograder.model.grade import Grade
from autograder.model.result import label
from autograder.model.student import Identity, Student
from course.repair.cells import Master

FINGERPRINT = "format 1"
RosterReader = Callable[[bytes, str], tuple[Identity, ...]]


def upgrade(record: Record, names: list[str], read_roster: RosterReader) -> None:
    """All lessons at once, since the gradebook's students are those of all of them."""
    with record.transaction():
        new = [name for name in names if not record.note(name, "upgraded")]
        stale = {name: _add_lesson(record, name, read_roster) for name in new}
        if has_gradebook(record.course):
            for name in new:
                _prepare_gradebook(LessonRecord(record, name), stale[name])
    for name in names:
        up_to_date(record, name)
    for path in (record.course.private / name / own for name in names for own in OWN_FILES):
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _add_lesson(record: Record, name: str, read_roster: RosterReader) -> dict[str, list[str]]:
    """Returns, for each student, the cells whose answers changed after they were marked."""
    folder = record.course.private / name
    masters = msgspec.convert(_read(folder / "masters.json").get("masters", []), list[Master])
    points = {(m.name, c.grade_id): c.points for m in masters for c in m.cells if c.is_graded}
    if (folder / "roster").is_file():
        record.add(name, "roster", [Roster(read_roster((folder / "roster").read_bytes(), name))])
    if zone := _read(folder / "due.json").get("timezone"):
        record.add(name, "due", [Due(None, zone)])
    paths = {path.name.removesuffix(".json"): path for path in folder.glob("results/*.json")}
    attempts: dict[str, list[Attempt]] = {
        student: [
            replace(attempt, files=tuple(map(record.store, files)))
            for attempt, files in Stored(_read(path), folder).attempts()
        ]
        for student, path in sorted(paths.items())
    }
    inbox = Inbox("the work graded before the upgrade", FINGERPRINT, _read(folder / "aside.json"))
    record.add(name, "inbox", [inbox, *(each for own in attempts.values() for each in own)])
    record.set_note(name, "version", Version(FINGERPRINT, masters))
    record.set_note(name, "upgraded", True)
    lesson, stale = LessonRecord(record, name), {}
    for student, work in lesson.works.items():
        stored = Stored(_read(paths[work.counted[-1].who[0].id]), folder)
        result = stored.result(work.counted)
        is_current = result.held or {i.key: i.points for i in result.items if i.grade_id} == points
        is_whole = len(work.counted) == len(attempts[stored.student])
        if is_current and is_whole:
            record.save_result(name, work.digest, FINGERPRINT, result)
        stale[student] = stored.entry["recheck"]
    for student in paths:
        made_from = lesson.works[student].digest if student in lesson.works else ""
        record.set_note(name, NOTE + student, [made_from, FINGERPRINT])
    return stale


def _prepare_gradebook(lesson: LessonRecord, stale: dict[str, list[str]]) -> None:
    """Says which answers the gradebook's marks are for, so that they are read in as any others."""
    with open_gradebook(lesson.course) as db:
        rows, entries = Rows(db, lesson.name), {}
        accepted: list[Acceptance] = []
        for id_, submission in rows.submissions.items():
            # An extension may be under the roster's id, and the work under the LMS's.
            own = lesson.by_gradebook_id.get(id_)
            for student in [own] if own else lesson.enrolment.search(id_)[:1]:
                grade, found = lesson.grade(student), submission.found
                if own and grade.cells:
                    accepted += _resolved(grade, found)
                    flagged = {name for name, typed in found.typed.items() if typed.is_flagged}
                    changed = flagged & set(stale[student.id])
                    entries[id_] = untouched(to_write(student, grade), found, changed)
                else:
                    entries[id_] = untouched(_for_unknown_answers(lesson, student, found), found)
        lesson.record.add(lesson.name, "edits", accepted, "nbgrader")
        Journal(db, lesson.name).put(entries)
        db.commit()


def _resolved(grade: Grade, found: Found) -> list[Acceptance]:
    """Format 1 flagged the first cell for a doubt about the whole notebook."""
    first = found.typed.get(label(grade.items[0].key))
    doubts = [concern for concern in grade.concerns if concern.cause == OTHER_NOTEBOOK]
    is_resolved = first and (not first.is_flagged or first.score is not None)
    return [Acceptance(grade.who, c.key, c.cause) for c in doubts if is_resolved]


def _for_unknown_answers(lesson: LessonRecord, student: Student, found: Found) -> Written:
    """Held work has no answers to compare, so the marks that it had will need review."""
    points = {label(key): value for key, value in lesson.rules.points.items()}
    return Written(
        own=student.identities[0],
        details={},
        cells={name: Cell("", points.get(name, 0), None, Typed(), {}) for name in found.typed},
        remarks={name: Remark("", "", False) for name in found.comments},
    )
