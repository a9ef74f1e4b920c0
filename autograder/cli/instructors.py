"""Commands for whoever runs a class."""

import time
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Context, Option, Typer

from autograder.cli.options import HERE, AnyLesson, CourseFolder, Lesson, Options
from autograder.cli.outputs import require_outside_course
from autograder.model.course import Course

app = Typer()


@app.command()
def demo(
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help="A new folder for it.")] = None,
    students: Annotated[int, Option(min=1, help="How many sample students.")] = 30,
) -> None:
    """Make a sample class in a fresh folder, grade it, and say what to open."""
    from autograder.cli.demo import run_demo

    run_demo(folder, students)


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Make an instructor's course folder, with all the lessons, ready to grade."""
    from autograder.authoring.scaffold import init_course

    course = init_course(folder)
    print(f"Made the course in {course.home}. It holds the answers, so keep it private.")
    print(f"Next: cd {folder}, then `bayeslab handout {course.assignments()[0]}`.")


@app.command()
def handout(
    lesson: AnyLesson = None,
    course: CourseFolder = HERE,
    output: Annotated[Path | None, Option("--output", "-o", help="The file to write.")] = None,
    notebook: Annotated[
        bool, Option("--notebook", help="Make one notebook that needs nothing beside it.")
    ] = False,
    exam: Annotated[
        bool, Option("--exam", help="Leave out hints, diagnoses and the pencil answers.")
    ] = False,
) -> None:
    """Make a zip for students: notebooks, checks, data and environment file, and no answers."""
    from autograder.authoring.exams import exams_left_out, remember_exam, to_give_out
    from autograder.authoring.handout import write_handout
    from autograder.authoring.one_file import write_one_file

    write = write_one_file if notebook else write_handout
    folder = Course.at(course)
    if output:
        require_outside_course(folder, output)
    print(f"Wrote {write(folder, lesson, output, exam)}")
    sources, exam = to_give_out(folder, lesson, exam)
    if exam:
        print(*map(remember_exam, sources), sep="\n")
    elif not lesson:
        for line in exams_left_out(folder):
            print(line)


@app.command()
def grade(
    lesson: Lesson,
    inbox: Annotated[
        Path | None,
        Argument(
            metavar="[INBOX]", help="An LMS download, a folder or a zip. By default, submitted/."
        ),
    ] = None,
    course: CourseFolder = HERE,
    roster: Annotated[Path | None, Option(help="A class list, or the LMS's grade sheet.")] = None,
    times: Annotated[
        Path | None, Option(metavar="FILE", help="A table of when each student handed in.")
    ] = None,
    due: Annotated[str | None, Option(help='As in "2027-03-01 23:59 Europe/Berlin".')] = None,
    extend: Annotated[
        list[str] | None, Option(metavar="STUDENT=2d", help="An extension. May be repeated.")
    ] = None,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", min=1, help="By default, one per core.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Also grade what has not changed.")] = False,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Use this Dask cluster.")
    ] = None,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Run student code with all of your own rights.")
    ] = False,
    start_over: Annotated[
        bool, Option("--start-over", help="Go on although .bayeslab/ has been lost.")
    ] = False,
) -> None:
    """Grade a class, and write the feedback, the grade table and the class report."""
    started = time.monotonic()
    from autograder.cli import pipeline
    from autograder.cli.summary import print_summary

    folder = Course.at(course)
    name = folder.find(lesson)
    options = Options(
        inbox, roster, times, due, extend or [], not unconfined, jobs, force, scheduler, start_over
    )
    print_summary(folder, name, pipeline.grade(folder, name, options), time.monotonic() - started)


@app.command(context_settings={"allow_extra_args": True})
def mark(
    context: Context,
    lesson: Annotated[
        str | None, Argument(metavar="[LESSON]", help="By default, the last that awaits you.")
    ] = None,
    course: CourseFolder = HERE,
    port: Annotated[int, Option(min=0, max=65535, help="The first port to try.")] = 8888,
    browser: Annotated[bool, Option(help="Open it in the browser.")] = True,
    marker: Annotated[
        str, Option(metavar="NAME", help="Who is marking. By default, your login.")
    ] = "",
    split: Annotated[
        str | None, Option(metavar="NAME,NAME", help="Make a file for each of these assistants.")
    ] = None,
    by_question: Annotated[
        bool, Option("--by-question", help="Split into whole questions, not equal shares.")
    ] = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="For their files. By default, assistants/."),
    ] = None,
    merge: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Take in an assistant's marks. More files may follow."),
    ] = None,
) -> None:
    """Open the marking page, or share the marking out among assistants."""
    from autograder.cli import marking

    folder = Course.at(course)
    words = [lesson, *context.args] if lesson else []
    if merge:
        more = [Path(word) for word in words if word != lesson or Path(word).suffix]
        return marking.merge_files(folder, merge + more)
    if context.args:
        context.fail(f"Got unexpected extra argument ({context.args[0]})")
    if split is not None:
        return marking.split(
            folder, lesson, split, by_question, output or folder.root / "assistants"
        )
    if by_question or output:
        context.fail("--by-question and --output go with --split.")
    marking.open_page(folder, lesson, marker, port, browser)


@app.command()
def export(
    names: Annotated[
        list[str],
        Argument(metavar="[LESSON] SHEET", help="The LMS's sheet. With no lesson, all are filled."),
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="The sheet to upload.")],
    course: CourseFolder = HERE,
    column: Annotated[str | None, Option(help="The heading of the column to fill in.")] = None,
    max_points: Annotated[
        float | None, Option(help="The LMS's maximum, if the sheet lacks it.")
    ] = None,
    match: Annotated[
        list[str] | None, Option(metavar="ID=SHEET_ID", help="Say which row is a student's.")
    ] = None,
) -> None:
    """Fill the marks into the grade sheet downloaded from the LMS."""
    from autograder.cli.export import Choices, export_marks

    if len(names) > 2:
        raise BadParameter("name one sheet, with at most one lesson before it")
    folder, choices = Course.at(course), Choices.typed(column, max_points, match or [])
    lesson = folder.find(names[0]) if names[1:] else None
    print(*export_marks(folder, lesson, Path(names[-1]), output, choices), sep="\n")


@app.command()
def feedback(
    lesson: Lesson,
    output: Annotated[Path, Option("--output", "-o", metavar="ZIP", help="The zip to upload.")],
    course: CourseFolder = HERE,
) -> None:
    """Pack the final feedback for the LMS that the work came from."""
    from autograder.cli.feedback import pack_feedback

    folder = Course.at(course)
    print(*pack_feedback(folder, folder.find(lesson), output), sep="\n")


@app.command()
def gradescope(
    lesson: Lesson,
    output: Annotated[Path, Option("--output", "-o", metavar="ZIP", help="The zip to upload.")],
    course: CourseFolder = HERE,
    minutes: Annotated[float, Option(min=1, max=40, help="The time-out set on Gradescope.")] = 10,
    memory_mb: Annotated[int, Option(min=768, help="The memory set on Gradescope.")] = 768,
    packages: Annotated[
        list[str] | None, Option("--with", metavar="PACKAGE", help="One more for students to use.")
    ] = None,
    exam: Annotated[
        bool, Option("--exam", help="Show no check's result before the marks.")
    ] = False,
) -> None:
    """Make an autograder for Gradescope."""
    from autograder.cli.gradescope import assignment_of, write_autograder
    from autograder.gradescope.plan import Plan
    from autograder.model.lesson import LessonFolder

    folder = Course.at(course)
    name = folder.find(lesson)
    exam = exam or LessonFolder(folder, name).is_exam
    plan = Plan(assignment_of(folder, name), minutes, memory_mb, exam)
    print(*write_autograder(folder, plan, packages or [], output), sep="\n")
