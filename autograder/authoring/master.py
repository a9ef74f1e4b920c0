"""Turn a lesson's Markdown master into an ordinary nbgrader source notebook."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4

from autograder.authoring.solutions import GivenCode, answer_cell
from autograder.authoring.written import Cells
from autograder.model.errors import Refusal
from autograder.model.rubric import RUBRIC
from course.checking.lesson import Exercise, Lesson

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
ATTRIBUTES = {"answer", "question", "points", "tags"}
CHECK_CELL = """\
check("{name}")
### BEGIN HIDDEN TESTS
from course.notebook import check_hidden
check_hidden("{name}")
### END HIDDEN TESTS"""


def source_notebook(
    path: Path, written: Cells, lesson: Lesson, exercises: dict[str, Exercise]
) -> NotebookNode:
    """Each answer cell gains its check cell, and the code that is given is locked."""
    cells: Cells = []
    given = GivenCode(lesson, exercises)
    for number, cell in enumerate(written, 1):
        try:
            if exercise := exercises.get(cell.metadata.get("answer")):
                cell = NotebookNode(cell, source=answer_cell(cell.source, exercise, lesson))
            cells += [part for each in [*given.before(cell), cell] for part in _expand(each)]
        except (ValueError, SyntaxError) as error:
            raise Refusal(f"{path}, {describe(cell, number)}: {error}") from error
    _name_cells(cells)
    if repeated := [name for name, n in Counter(c.id for c in cells).items() if n > 1]:
        raise Refusal(f"{path}: two cells are called {repeated[0]}")
    return NotebookNode(v4.new_notebook(metadata={"kernelspec": KERNEL}), cells=cells)


def describe(cell: NotebookNode, number: int) -> str:
    """A cell, as an author would look for it."""
    first_line = cell.source.partition("\n")[0][:60]
    return f"cell {number} ({first_line!r})"


def _expand(cell: NotebookNode) -> Iterator[NotebookNode]:
    attributes = {key: value for key, value in cell.metadata.items() if key != "lines_to_next_cell"}
    if unknown := set(attributes) - ATTRIBUTES:
        raise ValueError(f"{min(unknown)} is none of {', '.join(sorted(ATTRIBUTES))}")
    tags = {"tags": attributes["tags"]} if "tags" in attributes else {}
    name = attributes.get("answer") or attributes.get("question")
    points = attributes.get("points")
    if name and not (isinstance(name, str) and re.fullmatch(r"[A-Za-z]\w{0,40}", name, re.ASCII)):
        raise ValueError(f"{name!r} is not a name of up to 41 letters, digits and underscores")
    if name and not (isinstance(points, int | float) and points >= 0):
        raise ValueError("say what it is worth, as in points=2")
    if "answer" in attributes:
        if cell.source.count("### BEGIN SOLUTION") != cell.source.count("### END SOLUTION"):
            raise ValueError("### BEGIN SOLUTION and ### END SOLUTION must come in pairs")
        compile(cell.source, "the answer", "exec")
        yield v4.new_code_cell(cell.source, metadata=_role(f"{name}_answer", solution=True))
        role = _role(name, grade=True, locked=True, points=points)
        yield v4.new_code_cell(CHECK_CELL.format(name=name), metadata=role)
    elif "question" in attributes:
        if RUBRIC not in cell.source:
            raise ValueError(f"after the model answer, add {RUBRIC} and how to mark it")
        role = _role(name, grade=True, solution=True, points=points)
        yield v4.new_markdown_cell(cell.source, metadata=role)
    elif "BEGIN SOLUTION" in cell.source or points is not None:
        raise ValueError('a cell with a solution or points needs answer="..." or question="..."')
    elif cell.cell_type == "code":
        yield v4.new_code_cell(cell.source, metadata=_role("", locked=True) | tags)
    else:
        yield v4.new_markdown_cell(cell.source, metadata=tags)


def _role(grade_id: Any, **role: Any) -> dict[str, Any]:
    blank = {"grade": False, "locked": False, "solution": False, "task": False}
    return {"nbgrader": blank | role | {"grade_id": grade_id, "schema_version": 3}}


def _name_cells(cells: list[NotebookNode]) -> None:
    """Unnamed cells count on from the exercise before, so an insertion renames few of them."""
    previous, seen = "start", Counter[str]()
    for cell in cells:
        role = cell.metadata.get("nbgrader", {})
        if role.get("grade_id"):
            previous = cell.id = role["grade_id"]
            continue
        stem = f"{'code' if role else 'text'}-after-{previous}"
        seen[stem] += 1
        cell.id = role["grade_id"] = f"{stem}-{seen[stem]}"
