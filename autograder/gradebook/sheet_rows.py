"""What a grade sheet tells the record, and what the record knows of its rows."""

from collections import defaultdict

from autograder.gradebook.decisions import add_roster
from autograder.gradebook.directory import of_kind
from autograder.gradebook.lesson import LessonRecord
from autograder.model.facts import SheetMatch
from autograder.model.people import are_alike, id_key, squashed
from autograder.model.student import Identity, Student

Rows = tuple[Identity, ...]


def learn_from_sheet(lesson: LessonRecord, rows: Rows, pairs: dict[str, str]) -> LessonRecord:
    """Its groups, if work came under their names, and the rows that the instructor named."""
    record, last_step = lesson.record, lesson.record.last_step
    groups = {squashed(row.person.group) for row in rows} - {""}
    senders = {each for work in lesson.works.values() for a in work.attempts for each in a.who}
    unknown = [each for each in senders if not lesson.directory.is_team(each)]
    if any(squashed(each.label or each.person.name) in groups for each in unknown):
        add_roster(record, lesson.name, rows)
    index, facts = _index(rows), []
    for student, id_ in pairs.items():
        named = [row for row in rows if row.id == id_] or index.get(id_key(id_), [])
        if student in lesson.works and len(named) == 1:
            own = lesson.enrolment.students[student]
            # Against a row that has their own id and name, it is more likely a slip.
            usual = _fitting(index, own.identities[0], [own.id])
            if _remembered(lesson, own) != named[0] and (
                len(usual) != 1 or usual == named and _remembered(lesson, own)
            ):
                facts.append(SheetMatch(own.identities[:1], named[0]))
    record.add(lesson.name, "rows", facts)
    return lesson if record.last_step == last_step else LessonRecord(record, lesson.name)


def known_rows(lesson: LessonRecord, rows: Rows) -> dict[str, str]:
    """Each student's id in the sheet, where the table's id and name alone would not find it."""
    index, chosen = _index(rows), {}
    for student in lesson.students:
        if student.id not in lesson.works:
            continue
        remembered = _remembered(lesson, student)
        if remembered and any(
            row.id == remembered.id for row in _fitting(index, remembered, [remembered.id])
        ):
            chosen[student.id] = remembered.id
        elif not any(
            are_alike(r.person.name, student.name) for r in index.get(id_key(student.id), [])
        ):
            # Where the LMS's own id is known, no other may stand in for it.
            own = [each for each in student.identities if each.scope == rows[0].scope]
            found = {
                row.id
                for each in own or student.identities
                for row in _fitting(index, each, [each.id] if own else lesson.enrolment.ids(each))
            }
            if len(found) == 1 and (own or student.name or "@" in "".join(found)):
                chosen[student.id] = found.pop()
    return chosen


def remembered_matches(lesson: LessonRecord) -> list[SheetMatch]:
    latest = (of_kind(SheetMatch, lesson.enrolment.facts[s.key])[-1:] for s in lesson.students)
    return [match for matches in latest for match in matches]


def _remembered(lesson: LessonRecord, student: Student) -> Identity | None:
    matches = of_kind(SheetMatch, lesson.enrolment.facts[student.key])
    return matches[-1].row if matches else None


def _index(rows: Rows) -> dict[str, list[Identity]]:
    index = defaultdict(list)
    for row in rows:
        for key in set(map(id_key, row.person.ids)):
            index[key].append(row)
    return index


def _fitting(index: dict[str, list[Identity]], who: Identity, ids: list[str]) -> list[Identity]:
    rows = [row for id_ in ids for row in index.get(id_key(id_), [])[:5]]
    return [row for row in rows if are_alike(row.person.name, who.person.name)]
