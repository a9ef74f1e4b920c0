"""`bayeslab mark`."""

import asyncio
import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from autograder.cli import pipeline
from autograder.cli.course_record import graded_lesson, opened, refresh
from autograder.cli.drawing import Drawer
from autograder.cli.options import Options
from autograder.cli.terminal import has_graphical_browser, printable, progress_bar
from autograder.gradebook.folders import Folders
from autograder.gradebook.lesson import LessonRecord, graded_lessons
from autograder.gradebook.record import open_record, user_name
from autograder.marking.answers import Body, body_of
from autograder.marking.assistants import assistants_file, merge, read_saved, shares
from autograder.marking.office import Office
from autograder.marking.redrawing import Redrawer
from autograder.marking.server import Site, serve
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole


def open_page(course: Course, typed: str | None, marker: str, port: int, browser: bool) -> None:
    lesson = typed and course.find(typed)
    with _office(course, lesson, marker or user_name()) as office, _redrawer(course) as redrawer:
        unfinished = (name for name in office.lessons[::-1] if not office.desk(name).is_finished)
        lesson = lesson or next(unfinished, office.lessons[-1])
        site = Site(office, redrawer, lambda: _regrade(office.course))
        asyncio.run(serve(site, lesson, port, browser and has_graphical_browser()))
    _publish(Course(course.home), office.lessons)


def split(course: Course, typed: str | None, names: str, by_question: bool, folder: Path) -> None:
    markers = [name.strip() for name in names.split(",") if name.strip()]
    stems = {marker: re.sub(r"\W+", "-", marker) for marker in markers}
    if not typed or not markers or len({s.casefold() for s in stems.values()}) < len(markers):
        raise Refusal("Name a lesson, and each assistant once: bayeslab mark 02 --split NAME,NAME")
    lesson = course.find(typed)
    with _office(course, lesson, "") as office, _redrawer(course) as redrawer:
        desk = office.desk(lesson)

        def body(ref: str, question: str) -> Body:
            advance()
            found = body_of(desk, ref, question)
            if any(figure.is_near and not figure.html for figure in found.figures):
                return body_of(desk, ref, question, redrawer.start(desk, ref).result())
            return found

        for marker, share in shares(desk, markers, by_question).items():
            if not (count := sum(map(len, share.values()))):
                print(f"Nothing is left for {marker}.")
                continue
            path = folder / f"{lesson}-{stems[marker]}.html"
            with progress_bar(marker, count) as advance:
                write_whole(path, assistants_file(desk, marker, share, body))
            questions = ", ".join(desk.questions[name].cell[1] for name in share)
            print(f"{path}: {count} answers to {questions}")
    print("Send each their file. Take in what they send back with `bayeslab mark --merge FILE`.")


def merge_files(course: Course, paths: list[Path]) -> None:
    files = [(str(path), read_saved(str(path), path.read_bytes())) for path in paths]
    with _office(course, None, "") as office:
        for name, saved in files:
            if not office.has_made(saved.lesson, saved.key):
                raise Refusal(f"{name} was made in another course.")
        for name, saved in files:
            print(*map(printable, merge(office, name, saved)), sep="\n")
    _publish(course, sorted({saved.lesson for _, saved in files}))


@contextlib.contextmanager
def _office(course: Course, lesson: str | None, marker: str) -> Iterator[Office]:
    """With what was typed in nbgrader's formgrader read in. The course is not kept locked."""
    with opened(course) as record:
        if not (lessons := [lesson] if lesson else graded_lessons(record)):
            raise Refusal("Nothing has been graded yet. Run `bayeslab grade LESSON` first.")
        for name in lessons:
            graded_lesson(record, name)
    with contextlib.closing(Office(course, marker)) as office:
        yield office


@contextlib.contextmanager
def _redrawer(course: Course) -> Iterator[Redrawer]:
    with (
        contextlib.closing(Drawer(course)) as drawer,
        contextlib.closing(Redrawer(drawer.draw)) as redrawer,
    ):
        yield redrawer


def _regrade(course: Course) -> None:
    with open_record(course) as record:
        lessons = [LessonRecord(record, name) for name in graded_lessons(record)]
        waiting = [lesson.name for lesson in lessons if Folders(lesson).to_grade()]
    for name in waiting:
        pipeline.grade(course, name, Options(scan=False))


def _publish(course: Course, lessons: list[str]) -> None:
    with opened(course) as record:
        for lesson in lessons:
            grades = refresh(record, lesson).grades
            left = f"{sum(grade.unmarked for grade in grades)} left to mark"
            if doubts := sum(len(grade.concerns) for grade in grades):
                left += f", and {doubts} to settle"
            print(f"{lesson}: feedback, table and report are up to date. {left}.")
