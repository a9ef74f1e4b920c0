"""How the record grows with the class, and what the search for copying costs."""

import json
import random
import tempfile
import zipfile
from functools import partial
from pathlib import Path

from autograder.authoring.sample_class import sample_class
from autograder.authoring.scaffold import init_course
from autograder.authoring.source import LessonSource
from autograder.model.course import BUNDLED
from autograder.reports.similarity.leads import find_leads
from benchmarks.timing import Rows, command, command_with_memory, seconds, show

LESSON = "02_activity"
ATTEMPTS = 3
SOLUTIONS = BUNDLED / "tests" / "autograder" / "independent_solutions.json"


def table() -> Rows:
    yield ["Students", "Download", "First run", "Peak memory", "Record", "Rerun", "`history`"]
    for size in (250, 500, 1000):
        with tempfile.TemporaryDirectory() as scratch:
            course, download = (
                init_course(Path(scratch, "course"), [LESSON]),
                Path(scratch, "d.zip"),
            )
            with zipfile.ZipFile(download, "w") as archive:
                for n, sample in enumerate(
                    sample_class(LessonSource(course, LESSON), ATTEMPTS * size)
                ):
                    day, student = divmod(n, size)
                    name = f"hw_s{student}_attempt_2027-03-0{day + 1}-09-00-00_{LESSON}.ipynb"
                    archive.writestr(name, sample.notebook)
            grade = ["bayeslab", "grade", LESSON, str(download)]
            first, memory = command_with_memory(course.root, *grade)
            stored = (course.private / "record.db").stat().st_size
            yield [
                f"{size:,}",
                _megabytes(download.stat().st_size),
                show(first),
                *map(_megabytes, (memory, stored)),
                show(command(course.root, *grade[:-1])),
                show(command(course.root, "bayeslab", "history", LESSON, "s0")),
            ]


def _megabytes(size: int) -> str:
    return f"{size / 2**20:.0f} MB"


def copying_table() -> Rows:
    """Each student has answers of different authors', with a line of their own in each."""
    authors = list(json.loads(SOLUTIONS.read_bytes())["solutions"].values())
    yield ["Students", "Comparison"]
    for size in (100, 1000, 4000):
        draw = random.Random(size)
        work = {
            f"s{number}": {
                (name, True): f"{draw.choice(authors)[name]}\nassert {draw.random()} < 1"
                for name in authors[0]
            }
            for number in range(size)
        }
        yield [f"{size:,}", show(seconds(partial(find_leads, work, [], [])))]
