"""Commands for whoever learns alone."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from autograder.model.course import BUNDLED, CONFIG, Course

app = Typer()


@app.command()
def study(
    folder: Annotated[
        Path, Argument(metavar="[DIR]", help="Your own folder for the lessons.")
    ] = Path("~/bayeslab-study"),
    port: Annotated[int, Option(min=1, max=65535, help="The first port to try.")] = 8888,
    browser: Annotated[bool, Option(help="Open it in the browser.")] = True,
    setup_only: Annotated[
        bool, Option("--setup-only", help="Set the folder up, and do not start JupyterLab.")
    ] = False,
) -> None:
    """Put the lessons in a folder of your own, and open JupyterLab. Your work is always kept."""
    from autograder.study.launch import open_lab, set_up

    folder = folder.expanduser().resolve()
    print(*set_up(folder), f"Your lessons are in {folder}", sep="\n", flush=True)
    if not setup_only:
        open_lab(folder, port, browser)


@app.command()
def site(
    course: Annotated[
        Path | None,
        Option(metavar="DIR", help="By default, the course you are in, or else bayeslab's own."),
    ] = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")
    ] = Path("site"),
) -> None:
    """Make a web book of the lessons, with the answers folded. It reads offline."""
    from autograder.study.book.build import build_book

    # A folder that merely has a source/ in it is more likely somebody's other project.
    in_course = Path(CONFIG).is_file() or any(Path().glob("source/*/checks.py"))
    index = build_book(Course.at(course or (Path() if in_course else BUNDLED)), output.resolve())
    print(f"Open {index.as_uri()}")
    print("The book holds every answer, so keep it from a class that is still being graded.")
