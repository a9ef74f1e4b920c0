"""Commands for whoever writes lessons."""

from typing import Annotated

from typer import Argument, Option, Typer

from autograder.cli.options import HERE, AnyLesson, CourseFolder
from autograder.cli.terminal import progress_bar
from autograder.model.course import Course
from autograder.model.errors import Refusal

app = Typer()


@app.command()
def build(
    lesson: AnyLesson = None,
    course: CourseFolder = HERE,
    check: Annotated[
        bool, Option("--check", help="Change nothing; fail if anything is stale.")
    ] = False,
) -> None:
    """Run the masters, and make the students' notebooks in release/."""
    from autograder.authoring.build import build_lesson, remarks, stale_files
    from autograder.authoring.source import LessonSource

    folder = Course.at(course)
    sources = [LessonSource(folder, name) for name in folder.lessons(lesson)]
    if not check:
        for source in sources:
            print(f"Building {source.name} ...", flush=True)
            build_lesson(source)
            for remark in remarks(source):
                print(f"  {remark}")
        print(f"The students' notebooks are in {folder.path('release', '*').parent}")
    elif stale := [path for source in sources for path in stale_files(source)]:
        raise Refusal("Run `bayeslab build`. These are stale:\n" + "\n".join(map(str, stale)))
    else:
        print(f"Up to date: {', '.join(source.name for source in sources)}")


@app.command()
def audit(
    lesson: AnyLesson = None,
    course: CourseFolder = HERE,
    seeds: Annotated[int, Option(min=1, help="How many hidden seeds to try.")] = 200,
) -> None:
    """Test the checks: right answers pass, mistakes are named, and mutants are caught."""
    from autograder.authoring.audit import report
    from autograder.authoring.source import LessonSource

    folder, tried = Course.at(course), range(1, seeds + 1)
    sources = [LessonSource(folder, name) for name in folder.lessons(lesson)]
    with progress_bar("Auditing", sum(len(source.exercises) for source in sources)) as advance:
        findings = report.audit(sources, tried, advance)
    print("\n".join(report.lines(findings, tried)))
    if not report.is_sound(findings):
        raise Refusal(f"The audit asks for no faults and {report.REQUIRED_SHARE:.0%} of mutants.")


@app.command()
def new(
    name: Annotated[str, Argument(metavar="NAME", help="As in 09_trees.")],
    course: CourseFolder = HERE,
    like: Annotated[
        str | None, Option("--from", metavar="LESSON", help="Start from a copy of this lesson.")
    ] = None,
) -> None:
    """Start a small working lesson of your own."""
    from autograder.authoring.scaffold import new_lesson

    source = new_lesson(Course.at(course), name, like)
    print(f"Edit {source.text_path} and {source.checks_path},")
    print(f"then run `bayeslab build {name}` and `bayeslab audit {name}`.")
