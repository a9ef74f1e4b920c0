"""A course remembers which lessons are exams, so that a forgotten `--exam` gives no help away."""

from collections.abc import Iterator

from autograder.authoring.source import LessonSource
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from autograder.model.lesson import LessonFolder

NOTE = """\
This lesson was given out with `--exam`. While this file is here, `bayeslab handout` and
`bayeslab gradescope` treat it as an exam, and the book and the handout of all lessons leave it out.

Delete this file to make it an ordinary lesson again.
"""


def to_give_out(
    course: Course, typed: str | None = None, exam: bool = False
) -> tuple[list[LessonSource], bool]:
    """The lessons, and whether they go out as an exam. Unnamed, an exam needs `exam` to go out."""
    sources = [LessonSource(course, name) for name in course.lessons(typed)]
    if typed or exam:
        return sources, exam or sources[0].is_exam
    if ordinary := [source for source in sources if not source.is_exam]:
        return ordinary, False
    raise Refusal(
        f"This course has only exams. Hand one out by name, as in `bayeslab handout "
        f"{sources[0].name}`. {_way_back(sources[0])}"
    )


def remember_exam(lesson: LessonFolder) -> str:
    """Returns what to tell the instructor."""
    if not lesson.is_exam:
        write_whole(lesson.exam_marker, NOTE)
    return f"{lesson.name} is an exam, with or without --exam. {_way_back(lesson)}"


def exams_left_out(course: Course) -> Iterator[str]:
    for name in course.lessons():
        if (lesson := LessonFolder(course, name)).is_exam:
            yield f"Left out {name}, which is an exam. {_way_back(lesson)}"


def _way_back(lesson: LessonFolder) -> str:
    return f"To make it an ordinary lesson again, delete {lesson.exam_marker}"
