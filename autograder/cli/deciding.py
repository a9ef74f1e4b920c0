"""Carry out a correction, bring the marks up to date, and say whose have moved."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator

import typer

from autograder.cli import pipeline
from autograder.cli.course_record import graded_lesson, opened, refresh
from autograder.cli.options import Options
from autograder.cli.summary import MAX_ROWS
from autograder.cli.terminal import printable
from autograder.gradebook import decisions
from autograder.gradebook.directory import of_kind
from autograder.gradebook.erase import Erasure
from autograder.gradebook.folders import Folders
from autograder.gradebook.lesson import LessonRecord, graded_lessons
from autograder.gradebook.record import Record
from autograder.gradebook.search import find_student
from autograder.gradebook.sync import compact_gradebook, up_to_date
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.facts import Attempt
from autograder.model.grade import Grade
from autograder.reports.history import course_history, steps_since, student_history


def show_history(course: Course, lesson: str | None, student: str | None) -> None:
    with opened(course) as record:
        name = lesson and course.find(lesson)
        if name and student:
            graded = graded_lesson(record, name)
            lines = list(student_history(graded, graded.enrolment.find(student)))
        else:
            for each in graded_lessons(record):
                up_to_date(record, each)
            lines = list(course_history(record, name)) or ["Nothing has been graded yet."]
    print(*(printable(line, 1000).rstrip() for line in lines), sep="\n")


def undo(course: Course, step: str) -> None:
    with _correcting(course) as record:
        decisions.undo(record, decisions.find_step(record, step))


def choose(course: Course, lesson: str, student: str, attempt: int) -> None:
    with _correcting(course) as record:
        decisions.choose(graded_lesson(record, course.find(lesson)), student, attempt)


def accept(course: Course, name: str, student: str | None, cause: str) -> None:
    with _correcting(course) as record:
        lesson = graded_lesson(record, course.find(name))
        students = [lesson.enrolment.find(student)] if student else lesson.students
        if not (student or cause) or not decisions.accept(
            lesson, map(lesson.grade, students), cause
        ):
            _list_causes(lesson)


def _list_causes(lesson: LessonRecord) -> None:
    causes: dict[str, dict[str, None]] = defaultdict(dict)
    for grade in lesson.grades():
        for concern in grade.concerns:
            if concern.key:
                causes[concern.cause][grade.student] = None
    print(
        "Name a student, or --cause with words from one of these:"
        if causes
        else "No review can be accepted."
    )
    for cause, students in causes.items():
        print(printable(f"  {cause} ({len(students)}): {', '.join(students)}"))


def join(course: Course, lesson: str, students: tuple[str, str], apart: bool) -> None:
    with _correcting(course) as record:
        decisions.join(graded_lesson(record, course.find(lesson)), students, apart)


def remove(course: Course, student: str) -> None:
    with _correcting(course) as record:
        decisions.remove(record, find_student(record, student))


def erase(course: Course, student: str | None, step: str | None, is_confirmed: bool) -> None:
    if (student is None) == (step is None):
        raise Refusal("Name either a student, or a step with --step.")
    with opened(course) as record:
        for name in graded_lessons(record):
            up_to_date(record, name)
        if student:
            found = find_student(record, student)
            erasure, whose = Erasure.of_student(record, found), f"{found.name} ({found.id})".strip()
        else:
            erasure = Erasure.of_step(record, decisions.find_step(record, str(step)))
            whose = f"step {step}"
        attempts = len(of_kind(Attempt, erasure.gone))
        print(printable(f"This erases {whose}: {attempts} attempts, with all marks and feedback."))
        for path in erasure.folders:
            print(printable(f"It also deletes {path}."))
        if not is_confirmed:
            typer.confirm("It cannot be undone. Go on?", abort=True)
        erasure.carry_out()
        for name in graded_lessons(record):
            refresh(record, name)
        record.compact()
        compact_gradebook(course)
    print("Erased. Your own downloads, sheets and backups may still hold copies.")


@contextlib.contextmanager
def _correcting(course: Course) -> Iterator[Record]:
    with opened(course) as record:
        before = {
            name: _shown(up_to_date(record, name).grades()) for name in graded_lessons(record)
        }
        last_step = record.last_step
        yield record
        if not (steps := list(steps_since(record, last_step))):
            return print("Nothing was changed.")
        print(*map(printable, steps), f"`bayeslab undo {record.last_step}` takes this back.")
        after = {name: _shown(refresh(record, name).grades) for name in before}
        waiting = [name for name in before if Folders(LessonRecord(record, name)).to_grade()]
    for name in waiting:
        try:
            published = pipeline.grade(course, name, Options(scan=False)).published
            after[name] = _shown(published.grades if published else [])
        except Refusal as error:
            print(f"Now run `bayeslab grade {name}`. It could not be done here: {error}")
    for name, old in before.items():
        new = after[name]
        moved = [s for s in sorted(old | new) if old.get(s) != new.get(s)]
        for student in moved[:MAX_ROWS]:
            was, now = (each.get(student, "not listed") for each in (old, new))
            print(printable(f"{name}  {student}: {was} -> {now}"))
        if len(moved) > MAX_ROWS:
            print(f"{name}  ... and {len(moved) - MAX_ROWS} more.")


def _shown(grades: Iterable[Grade]) -> dict[str, str]:
    return {g.student: g.status if g.score is None else f"{g.score:g} ({g.status})" for g in grades}
