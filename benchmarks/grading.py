"""`bayeslab grade` beside `nbgrader autograde` and `generate_feedback`, on the same submissions."""

import contextlib
import shutil
import sqlite3
import tempfile
from pathlib import Path

from autograder.gradebook.lesson import LessonRecord
from autograder.gradebook.record import open_record
from autograder.model.course import BUNDLED, Course
from benchmarks.classes import PLAIN, make_class
from benchmarks.timing import Rows, command, command_with_memory, show

MARKS = """
SELECT student_id, base_cell.name, auto_score FROM grade
JOIN base_cell ON base_cell.id = cell_id
JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""


def table(lessons: list[str] | None, size: int) -> Rows:
    yield [
        "Assignment",
        "Submissions",
        "nbgrader",
        "bayeslab",
        "Ratio",
        "Students' code",
        "Same marks",
    ]
    for name in lessons or [*Course(BUNDLED).lessons(), PLAIN]:
        with tempfile.TemporaryDirectory() as folder:
            ours, stock = Path(folder, "ours"), Path(folder, "stock")
            make_class(ours, name, size)
            shutil.copytree(ours, stock)
            fast = command(ours, "bayeslab", "grade", name)
            slow = command(stock, "nbgrader", "autograde", name)
            slow += command(stock, "nbgrader", "generate_feedback", name)
            with open_record(Course(ours)) as record:
                works = LessonRecord(record, name).works.values()
                own = sum(r.seconds for w in works if (r := record.result(name, w.digest))) / size
            same = "yes" if _marks(ours) == _marks(stock) else "NO"
            yield [
                name,
                str(size),
                show(slow),
                show(fast),
                f"{slow / fast:.0f}x",
                f"{show(own)} each",
                same,
            ]


def _marks(course: Path) -> set[tuple[str, str, float | None]]:
    with contextlib.closing(sqlite3.connect(course / "gradebook.db")) as db:
        return set(db.execute(MARKS))


def scale_table(name: str = "02_activity") -> Rows:
    yield ["Submissions", "First run", "Peak memory", "Rerun, nothing changed"]
    # The rerun of a class of one is the command's start-up.
    for size in (1, 100, 1000):
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            make_class(folder, name, size)
            first, memory = command_with_memory(folder, "bayeslab", "grade", name)
            again = min(command(folder, "bayeslab", "grade", name) for _ in range(3))
            yield [f"{size:,}", show(first), f"{memory / 2**20:.0f} MB", f"{again:.2f} s"]
