"""Commands that show the class record, and put it right."""

from typing import Annotated

from typer import Argument, Option, Typer

from autograder.cli.options import HERE, AnyLesson, CourseFolder, Lesson, Student
from autograder.model.course import Course

app = Typer()
AnyStudent = Annotated[str | None, Argument(metavar="[STUDENT]", help="By default, all of them.")]


@app.command()
def history(
    lesson: AnyLesson = None, student: AnyStudent = None, course: CourseFolder = HERE
) -> None:
    """List every step taken so far, or one student's attempts and marks."""
    from autograder.cli import deciding

    deciding.show_history(Course.at(course), lesson, student)


@app.command()
def undo(
    step: Annotated[str, Argument(metavar="STEP", help="Its number, or an inbox's file name.")],
    course: CourseFolder = HERE,
) -> None:
    """Take back an inbox, a roster or any other step. Undoing that step restores it."""
    from autograder.cli import deciding

    deciding.undo(Course.at(course), step)


@app.command()
def choose(
    lesson: Lesson,
    student: Student,
    attempt: Annotated[int, Argument(metavar="ATTEMPT", help="Its number in their history.")],
    course: CourseFolder = HERE,
) -> None:
    """Grade this attempt of a student's, and not the later ones."""
    from autograder.cli import deciding

    deciding.choose(Course.at(course), lesson, student, attempt)


@app.command()
def accept(
    lesson: Lesson,
    student: AnyStudent = None,
    cause: Annotated[str, Option(metavar="WORDS", help="Only reviews with this cause.")] = "",
    course: CourseFolder = HERE,
) -> None:
    """Let the marks that await review stand. With no student or cause, list the causes."""
    from autograder.cli import deciding

    deciding.accept(Course.at(course), lesson, student, cause)


@app.command()
def join(
    lesson: Lesson,
    student: Student,
    other: Annotated[str, Argument(metavar="OTHER", help="The same person's other id.")],
    apart: Annotated[bool, Option("--apart", help="Say that they are two people.")] = False,
    course: CourseFolder = HERE,
) -> None:
    """Say that two ids in a lesson's table are one person's. It holds in every lesson."""
    from autograder.cli import deciding

    deciding.join(Course.at(course), lesson, (student, other), apart)


@app.command()
def remove(student: Student, course: CourseFolder = HERE) -> None:
    """Leave a student out of every lesson's table. Their work is kept."""
    from autograder.cli import deciding

    deciding.remove(Course.at(course), student)


@app.command()
def erase(
    student: Annotated[str | None, Argument(metavar="[STUDENT]")] = None,
    step: Annotated[str | None, Option(help="An inbox or roster that was taken back.")] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    course: CourseFolder = HERE,
) -> None:
    """Delete a student's data, or an inbox's, for good."""
    from autograder.cli import deciding

    deciding.erase(Course.at(course), student, step, yes)
