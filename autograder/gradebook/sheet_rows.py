"""What a grade sheet tells the record, and what the record knows of its rows."""

import re
from collections import defaultdict

from autograder.gradebook.decisions import add_roster
from autograder.gradebook.directory import of_kind
from autograder.gradebook.lesson import LessonRecord
from autograder.model.errors import Refusal
from autograder.model.facts import SheetMatch
from autograder.model.people import are_alike, id_key, name_keys, squashed
from autograder.model.student import PLAIN, Identity, Student

Rows = tuple[Identity, ...]


def learn_from_sheet(lesson: LessonRecord, rows: Rows, pairs: dict[str, str]) -> LessonRecord:
    """Its groups, if work came under their names, and the rows that the instructor named."""
    record, last_step = lesson.record, lesson.record.last_step
    groups = {squashed(row.person.group) for row in rows} - {""}
    senders = {each for work in lesson.works.values() for a in work.attempts for each in a.who}
    unknown = [each for each in senders if not lesson.directory.is_team(each)]
    if any(squashed(each.label or each.person.name) in groups for each in unknown):
        add_roster(record, lesson.name, rows)
    elif groups:
        _require_same_groups(lesson, rows)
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
    index, chosen, by_name = _index(rows), {}, defaultdict(set)
    for row in rows:
        for key in name_keys(row.person.name):
            by_name[key].add(row)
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
            elif not found and _is_only_a_namesake(lesson, student, by_name):
                chosen[student.id] = ""
    return chosen


def _is_only_a_namesake(
    lesson: LessonRecord, student: Student, by_name: dict[str, set[Identity]]
) -> bool:
    """Whether the one row with their name may be someone else's, as in another section's sheet."""
    rows = {row for key in name_keys(student.name) for row in by_name.get(key, ())}
    if len(rows) != 1:
        return False
    (row,) = rows
    shapes = {
        _shape(each.id)
        for each in student.identities
        if each.scope == row.scope == PLAIN and each.person.name
    }
    is_anothers = lesson.directory.keys([row]) - {student.key}
    return (
        bool(is_anothers) or student.key in lesson.directory.namesakes or _shape(row.id) in shapes
    )


def _shape(id_: str) -> str:
    """S101 and S104 are ids of one kind, and a login is of another."""
    return re.sub(r"\d+", "0", id_)


def _require_same_groups(lesson: LessonRecord, rows: Rows) -> None:
    for row in rows:
        student = lesson.enrolment.owner_of(row)
        work = lesson.works.get(student.id) if student else None
        if work and lesson.directory.is_team(team := work.counted[-1].who[0]):
            name = team.label or team.person.name or team.id
            if squashed(name) != squashed(row.person.group):
                raise Refusal(
                    f"{row} has the work of {name}, but this sheet has them in "
                    f"{row.person.group or 'no group'}. If the sheet is right, give it to "
                    f"`bayeslab grade {lesson.name} --roster` first."
                )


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
