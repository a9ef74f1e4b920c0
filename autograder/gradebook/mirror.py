"""Keep nbgrader's gradebook as a copy of the record, and read in what people type into it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from autograder.gradebook.database import open_gradebook, register
from autograder.gradebook.journal import Journal
from autograder.gradebook.lesson import LessonRecord
from autograder.gradebook.record import Record
from autograder.gradebook.rows import Rows
from autograder.gradebook.written import (
    Found,
    Written,
    as_read,
    decisions,
    harmless,
    to_write,
    untouched,
)
from autograder.model.facts import Decision, Due, Fact, OnAnswer, Roster
from autograder.model.people import Person
from autograder.model.student import Identity


class Source(Struct):
    """The record that the gradebook is a copy of, and how far it had got."""

    record: str
    step: int


class LessonEntry(Struct):
    due: datetime | None


def read_in(lesson: LessonRecord) -> None:
    """Adds what was typed to the record, as one step."""
    with open_gradebook(lesson.course) as db:
        rows, journal = Rows(db, lesson.name), Journal(db, lesson.name)
        entries, typed = {}, []
        for student, submission in rows.submissions.items():
            found = submission.found
            if written := _baseline(lesson, journal, student, found):
                typed += [(written.own, decision) for decision in decisions(written, found)]
                entries[student] = as_read(written, found)
        facts = [*_due(lesson, rows, journal), *_unshared(typed)]
        with lesson.record.transaction():
            lesson.record.add("", "students", _new_students(lesson, rows, journal), "nbgrader")
            lesson.record.add(lesson.name, "edits", facts, "nbgrader")
        # Cut short here, the same edits are read again, which changes no mark.
        if rows.assignment:
            journal.put(entries | {"": LessonEntry(rows.assignment.duedate)})
        db.commit()


def _baseline(lesson: LessonRecord, journal: Journal, student: str, found: Found) -> Written | None:
    """What to compare the rows with. None while it is not known what work they are about."""
    written = journal.get(student, Written)
    if written and written.row == found.row:
        return written
    if written and written.cells:
        return untouched(written, found)
    owner = lesson.by_gradebook_id.get(student)
    grade = owner and lesson.grade(owner)
    return untouched(to_write(owner, grade), found) if owner and grade and grade.cells else None


def _unshared(typed: list[tuple[Identity, Decision]]) -> Iterator[Decision]:
    """A team shares what is typed for one member, unless something else was typed for another."""

    def subject(decision: Decision) -> object:
        return type(decision), decision.who, isinstance(decision, OnAnswer) and decision.cell

    versions = defaultdict(set)
    for _, decision in typed:
        versions[subject(decision)].add(decision)
    for own, decision in typed:
        is_own = isinstance(decision, OnAnswer) and len(versions[subject(decision)]) > 1
        yield replace(decision, who=(own,)) if is_own else decision


def _due(lesson: LessonRecord, rows: Rows, journal: Journal) -> Iterator[Fact]:
    if rows.assignment:
        due, known = rows.assignment.duedate, journal.get("", LessonEntry)
        if due != known.due if known else due and not lesson.rules.late_work.due:
            yield Due(due)


def _new_students(lesson: LessonRecord, rows: Rows, journal: Journal) -> Iterator[Fact]:
    """Those added with nbgrader's own commands, and names given there to those who had none."""
    written = {student for _, student in journal.everyone()}
    named = {
        harmless(account.id): any(each.name for each in accounts)
        for accounts in lesson.directory.people.values()
        for account in accounts
    }
    people = []
    for id_, row in rows.students.items():
        person = Person(id_, row.first_name or "", row.last_name or "", row.email or "")
        if named.get(id_) is False and person.name or id_ not in named and id_ not in written:
            people.append(Identity(person))
    if people:
        yield Roster(tuple(people))


def write_out(lesson: LessonRecord, students: dict[str, Written]) -> bool:
    """Returns whether the gradebook now holds nothing that is yet to be read in."""
    with open_gradebook(lesson.course) as db:
        register(db, lesson.name, lesson.version.masters)
        rows, journal = Rows(db, lesson.name), Journal(db, lesson.name)
        entries: dict[str, Any] = {}
        unread = {s for s in rows.submissions if _is_unread(journal.get(s, Written), rows, s)}
        for student, written in students.items():
            old = journal.get(student, Written)
            if student not in rows.students or not old or old.details != written.details:
                rows.put_student(student, written.details)
            if student in unread:
                continue
            if written.cells:
                written = replace(written, row=rows.put_submission(student, written))
            elif old and old.row and (written.work or not old.work):
                written = replace(old, details=written.details)  # Held work keeps its rows.
            else:
                rows.remove_submission(student)
            entries[student] = written
        gone = journal.students - students.keys() - unread
        for student in gone:
            rows.remove_submission(student)
        rows.flush()
        rows.assignment.duedate = lesson.rules.late_work.due
        journal.put(entries | dict.fromkeys(gone) | {"": LessonEntry(rows.assignment.duedate)})
        rows.remove_students(gone - {student for _, student in journal.everyone()})
        _claim(db, lesson.record)
        db.commit()
    return not unread


def _is_unread(written: Written | None, rows: Rows, student: str) -> bool:
    found = rows.submissions[student].found
    return not written or written.row != found.row or any(decisions(written, found))


def _claim(db: Any, record: Record) -> None:
    Journal(db, "").put({"": Source(record.note("", "id"), record.last_step)})


def source_of_gradebook(record: Record) -> Source | None:
    with open_gradebook(record.course) as db:
        return Journal(db, "").get("", Source)


def adopt(record: Record) -> None:
    """For a record that lacks what the gradebook has: all that was typed will be read in again."""
    with open_gradebook(record.course) as db:
        for name in {lesson for lesson, _ in Journal(db, "").everyone()} - {""}:
            journal, entries = Journal(db, name), {}
            for student in journal.students:
                old = journal.get(student, Written)
                stale = [name for name, cell in old.cells.items() if cell.concerns]
                found = Found(old.row, old.time, 0)
                entries[student] = untouched(old, found, stale)
            journal.put(entries | {"": LessonEntry(None)})
        _claim(db, record)
        db.commit()
