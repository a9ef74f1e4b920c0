"""`bayeslab grade` beside `nbgrader autograde` and `generate_feedback`, on the same submissions."""

import contextlib
import shutil
import sqlite3
import tempfile
from pathlib import Path

from autograder.gradebook.lesson import LessonRecord
from autograder.gradebook.record import open_record
from autograder.grading.workers import cores
from autograder.model.course import Course
from benchmarks.classes import PLAIN, TABLE, make_class
from benchmarks.timing import Rows, command, command_with_memory, show

TARGETED = ["02_activity", TABLE, PLAIN]
MARKS = """
SELECT student_id, base_cell.name, auto_score FROM grade
JOIN base_cell ON base_cell.id = cell_id
JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""


def table(names: list[str] | None, size: int, with_stock: bool = True) -> Rows:
    """Both graders start cold, on copies of one course. Afterwards come the two warm runs."""
    yield [
        "Assignment",
        "Submissions",
        "nbgrader",
        "bayeslab",
        "Ratio",
        "Cells alone",
        "Ratio at most",
        "Rerun",
        "Same marks",
    ]
    for name in names or TARGETED:
        with tempfile.TemporaryDirectory() as folder:
            ours, stock = Path(folder, "ours"), Path(folder, "stock")
            make_class(ours, name, size)
            shutil.copytree(ours, stock)
            fast = command(ours, "bayeslab", "grade", name)
            again = min(command(ours, "bayeslab", "grade", name) for _ in range(3))
            marks, cells = _marks(ours), _cells_alone(ours, name)
            row = [name, str(size), "", show(fast), "", show(cells), "", f"{again:.2f} s", ""]
            if with_stock:
                slow = command(stock, "nbgrader", "autograde", name)
                slow += command(stock, "nbgrader", "generate_feedback", name)
                same = "yes" if marks == _marks(stock) else "NO"
                row[2::2] = show(slow), f"{slow / fast:.0f}x", f"{slow / cells:.0f}x", same
            yield row


def _cells_alone(course: Path, name: str) -> float:
    """The time that the class's cells and checks take, if it were spread over all the cores.

    It is measured one submission at a time, so that none waits for a core.
    """
    command(course, "bayeslab", "grade", name, "--force", "--jobs", 1)
    with open_record(Course(course)) as record:
        works = LessonRecord(record, name).works.values()
        return sum(r.seconds for w in works if (r := record.result(name, w.digest))) / cores()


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
