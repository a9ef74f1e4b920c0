"""The `bayeslab` command. Each subcommand imports its work late, so that `--help` is quick."""

import gc
import os
import sys

import typer

from autograder.cli import authors, corrections, instructors, learners
from autograder.cli.start_up import trim_imports
from autograder.model.errors import Refusal

app = typer.Typer(
    help="Lessons in probabilistic classification, and a fast, fair grader for nbgrader courses.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (learners, instructors, corrections, authors):
    app.add_typer(group.app)


def main() -> None:
    trim_imports()
    # nbgrader and Jupyter look for their helpers on PATH, also when the venv is not activated.
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    # Most of what gets allocated is libraries, which live to the end. Collecting it is wasted time.
    gc.set_threshold(50_000)
    # A terminal that cannot show a student's name must not stop the command.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="bayeslab")
    except (Refusal, OSError) as error:
        sys.exit(f"bayeslab: {error}")
    finally:
        gc.freeze()
