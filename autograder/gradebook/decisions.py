"""The instructor's decisions, each checked and added to the record as one step."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from autograder.gradebook.directory import of_kind
from autograder.gradebook.late import read_due, read_extension
from autograder.gradebook.lesson import LessonRecord
from autograder.gradebook.record import Record, taken_back
from autograder.model.errors import Refusal
from autograder.model.facts import (
    Acceptance,
    Choice,
    Due,
    Extension,
    HandInTime,
    Inbox,
    Join,
    Removal,
    Roster,
    Step,
    Undo,
)
from autograder.model.grade import Grade
from autograder.model.people import are_alike, id_key
from autograder.model.student import Identity, Student


def add_roster(
    record: Record, lesson: str, people: tuple[Identity, ...], name: str = ""
) -> Step | None:
    given = [roster for roster in of_kind(Roster, record.facts()) if roster.step.lesson == lesson]
    is_new = not given or given[-1].people != people
    return record.add(lesson, "roster", [Roster(people, name)] * is_new)


def set_due(lesson: LessonRecord, typed: str) -> Step | None:
    due = read_due(typed, lesson.rules.late_work.timezone)
    last = [(each.time, each.zone) for each in of_kind(Due, lesson.facts)[-1:]]
    return lesson.record.add(lesson.name, "due", [due] * (last != [(due.time, due.zone)]))


def extend(lesson: LessonRecord, typed: list[str]) -> Step | None:
    facts = []
    for name, seconds in map(read_extension, typed):
        if lesson.rules.late_work.due is None:
            raise Refusal("An extension needs a due date. Set one with --due.")
        student = lesson.enrolment.find(name)
        given = of_kind(Extension, lesson.enrolment.facts[student.key])
        if seconds != (given[-1].seconds if given else 0):
            facts.append(Extension((_as_called(student, name),), seconds))
    return lesson.record.add(lesson.name, "extension", facts)


def _as_called(student: Student, name: str) -> Identity:
    """So that a decision stays with the id that was named, if two are parted again."""
    called = (i for i in student.identities if id_key(name) in map(id_key, i.person.ids))
    return next(called, student.identities[0])


def give_times(lesson: LessonRecord, rows: list[tuple[Identity, datetime]]) -> list[Identity]:
    """A student's last time goes to their last attempt, and so on back. Returns the rows left."""
    times, attempts, strangers = defaultdict(set), {}, []
    for identity, time in rows:
        student = lesson.enrolment.owner_of(identity)
        if work := student and lesson.works.get(student.id):
            # Teammates have one attempt between them.
            times[work.digest].add(time)
            attempts[work.digest] = work
        else:
            strangers.append(identity)
    if not times:
        raise Refusal(
            f"The file of times has none for anyone who handed in {lesson.name}. Is it another "
            "assignment's?"
        )
    facts = []
    for digest, work in attempts.items():
        # What the instructor put in by hand keeps the time of the attempt before it.
        own = [each for each in work.attempts if not each.folder] or work.attempts
        for attempt, time in zip(
            reversed(own), sorted(times[digest], key=datetime.timestamp, reverse=True)
        ):
            if work.time_of(attempt) != time:
                facts.append(HandInTime(attempt.who, attempt.digest, time))
    lesson.record.add(lesson.name, "times", facts)
    return strangers


def choose(lesson: LessonRecord, name: str, number: int) -> Step | None:
    student = lesson.enrolment.find(name)
    attempts = work.attempts if (work := lesson.works.get(student.id)) else []
    if not 0 < number <= len(attempts):
        raise Refusal(
            f"{student.id} has no attempt {number}, but {len(attempts)} in all. "
            f"`bayeslab history {lesson.name} {student.id}` lists them."
        )
    chosen = attempts[number - 1]
    return lesson.record.add(lesson.name, "choice", [Choice(chosen.who, chosen.digest)])


def accept(lesson: LessonRecord, grades: Iterable[Grade], cause: str = "") -> Step | None:
    """The marks stand, despite the concerns whose cause has these words in it."""
    facts = [
        Acceptance(grade.who, concern.key, concern.cause)
        for grade in grades
        for concern in grade.concerns
        if concern.key and cause.casefold() in concern.cause.casefold()
    ]
    return lesson.record.add(lesson.name, "acceptance", facts)


def join(lesson: LessonRecord, names: tuple[str, str], apart: bool) -> Step | None:
    one, other = map(lesson.enrolment.find_anywhere, names)
    who = _as_called(one, names[0]), _as_called(other, names[1])
    if len({account for each in who for account in lesson.directory.accounts(each)}) < 2:
        raise Refusal(f"{names[0]} and {names[1]} are one id already.")
    if one.key == other.key and not apart:
        return None
    if not apart and not are_alike(one.name, other.name):
        for roster in of_kind(Roster, lesson.record.facts()):
            if {one.key, other.key} <= lesson.directory.keys(roster.people):
                raise Refusal(
                    f"{one.name} and {other.name} have a row each in the roster of step "
                    f"{roster.step.number}, so they are two people. If it is wrong, undo it."
                )
    return lesson.record.add("", "join", [Join(who, apart)])


def remove(record: Record, student: Student) -> Step | None:
    return record.add("", "removal", [Removal(student.identities)])


def find_step(record: Record, typed: str) -> Step:
    """By its number, or an inbox or roster by its file's name."""
    facts = record.all_facts()
    steps = {fact.step for fact in facts if str(fact.step.number) == typed} or {
        fact.step
        for fact in facts
        if isinstance(fact, Inbox | Roster) and Path(fact.path).name == Path(typed).name
    }
    if len(steps) != 1:
        which = "More than one step is" if steps else "There is no step"
        raise Refusal(f"{which} {typed!r}. Give the number that `bayeslab history` shows.")
    return steps.pop()


def undo(record: Record, step: Step, by: str = "") -> Step | None:
    if undone := taken_back(record.all_facts()).get(step.number):
        raise Refusal(
            f"Step {step.number} was taken back already. `bayeslab undo {undone}` restores it."
        )
    return record.add(step.lesson, "undo", [Undo(step.number)], by)
