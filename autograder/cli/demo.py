"""`bayeslab demo`."""

import dataclasses
import itertools
import shlex
import sys
import time
import webbrowser
from pathlib import Path

from autograder.authoring.sample_class import sample_class
from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from autograder.cli import pipeline
from autograder.cli.options import Options
from autograder.cli.summary import print_summary
from autograder.cli.terminal import has_graphical_browser
from autograder.model.errors import CannotConfine
from autograder.model.files import write_whole

LESSON = "02_activity"


def run_demo(folder: Path | None, size: int) -> None:
    folder = folder or _fresh_folder()
    print(f"Making a course and {size} sample submissions to {LESSON} in {folder} ...", flush=True)
    course = init_course(folder)
    for sample in sample_class(LessonSource(course, LESSON), size):
        write_whole(
            course.path("submitted", LESSON, sample.student) / f"{LESSON}.ipynb", sample.notebook
        )

    started, options = time.monotonic(), Options()
    try:
        summary = pipeline.grade(course, LESSON, options)
    except CannotConfine as error:
        print(
            f"Code cannot be confined here: {error.args[0]}. These are only samples, so we go on."
        )
        summary = pipeline.grade(course, LESSON, dataclasses.replace(options, confined=False))
    print_summary(course, LESSON, summary, time.monotonic() - started)
    print(f"Lessons:      {course.path('release', '*').parent}, or run `bayeslab study`")
    print(f"Next:         bayeslab mark --course {shlex.quote(str(folder))}")
    if sys.stdout.isatty() and summary.published and has_graphical_browser():
        webbrowser.open(summary.published.report.as_uri())


def _fresh_folder() -> Path:
    names = itertools.chain(["bayeslab-demo"], (f"bayeslab-demo-{n}" for n in itertools.count(2)))
    return next(Path(name) for name in names if not Path(name).exists())
