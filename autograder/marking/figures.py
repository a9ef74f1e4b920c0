"""The student's own figures and tables above a written question, which it may be about."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.gradebook.folders import autograded_folder
from autograder.gradebook.lesson import LessonRecord
from autograder.grading.autograded import SAVED
from autograder.grading.outputs import NOT_DRAWN
from autograder.grading.repair.choose import may_be_notebook
from autograder.grading.repair.read import read_cells
from autograder.model.errors import Unreadable
from autograder.model.grade import Grade
from autograder.model.limits import Limits
from autograder.model.result import Key
from course.repair.cells import normalise

MAX_CELLS = 5
HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
Output = dict[str, Any]
# For each notebook, the outputs of its cells by their source.
Redrawn = dict[str, dict[str, list[Output]]]


@dataclass(frozen=True)
class Shown:
    """One cell's outputs. It `is_near` if it is in the nearest section that shows anything.

    With none, it is a figure that neither the grader drew nor the student saved.
    """

    outputs: list[Output]
    is_near: bool
    is_saved: bool


class Figures:
    def __init__(self, lesson: LessonRecord, grade: Grade, redrawn: Redrawn | None) -> None:
        self.lesson, self.grade, self.redrawn = lesson, grade, redrawn

    def above(self, question: Key) -> list[Shown]:
        """In the notebook's order, the last few that show anything."""
        notebook, found, is_near = question[0], list[Shown](), True
        for cell in reversed(self._cells_before(question)):
            role = cell["metadata"].get("nbgrader", {})
            is_heading = cell["cell_type"] == "markdown" and HEADING.search("".join(cell["source"]))
            if role.get("grade") or is_heading:
                is_near = is_near and not found
            elif cell["cell_type"] == "code" and not role.get("solution"):
                found += self._shown(notebook, cell, is_near and len(found) < 3)
            if len(found) == MAX_CELLS:
                break
        return found[::-1]

    def _cells_before(self, question: Key) -> list[dict[str, Any]]:
        folder = autograded_folder(self.lesson.course, self.lesson.name, self.grade.student)
        path = folder / f"{question[0]}.ipynb"
        cells = json.loads(path.read_bytes())["cells"] if path.is_file() else []
        ids = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in cells]
        return cells[: ids.index(question[1])] if question[1] in ids else []

    def _shown(self, notebook: str, cell: dict[str, Any], is_near: bool) -> list[Shown]:
        source = "".join(cell["source"])
        if self.redrawn is not None and source in self.redrawn.get(notebook, {}):
            outputs = tidied(self.redrawn[notebook][source])
            return [Shown(outputs, is_near, False)] * bool(outputs)
        ran = tidied(cell["outputs"])
        is_undrawn = any(output.get("data", {}).get("text/plain") == NOT_DRAWN for output in ran)
        is_lacking = is_undrawn or not ran or any("is_error" in output for output in ran)
        if is_lacking and (saved := tidied(self._saved.get(normalise(source), []))):
            return [Shown(saved, is_near, True)]
        if self.redrawn is None and (is_undrawn or not ran and self._may_show(source)):
            return [Shown([], is_near, False)]
        own = [output for output in ran if output.get("text") != SAVED]
        return [Shown(own, is_near, own != ran)] * bool(own)

    def _may_show(self, source: str) -> bool:
        """The grader skips a lesson's display cells, and withholds what follows a hidden test."""
        if self.lesson.course.is_lesson(self.lesson.name):
            return source in self._display_cells
        return "(" in source and not any(self._saved.values())

    @cached_property
    def _display_cells(self) -> set[str]:
        cells = [cell for master in self.lesson.version.masters for cell in master.cells]
        return {c.source for c in cells if c.display_only}

    @cached_property
    def _saved(self) -> dict[str, list[Any]]:
        """By the text of the cell, so that they are the outputs of this very code."""
        used = {name for name, use, _ in self.grade.files if use == "graded"}
        saved: dict[str, list[Any]] = {}
        for file in self.lesson.record.files(self.lesson.works[self.grade.student].counted):
            if file.origin in used and may_be_notebook(file):
                try:
                    saved |= {cell.text: cell.saved for cell in read_cells(file.content)}
                except Unreadable:
                    continue
        return saved


def tidied(outputs: list[Any]) -> list[Output]:
    """Outputs of any shape, as the templates take them, and as many as fit the limit."""
    kept, room = list[Output](), Limits.rich_output
    for output in outputs[:20]:
        match output:
            case {"data": dict(data)}:
                forms = {"text/plain": ""} | {mime: _text(form) for mime, form in data.items()}
                forms["text/plain"] = forms["text/plain"][: Limits.output_characters]
                room -= sum(map(len, forms.values()))
                is_widget = any("widget-view" in mime for mime in forms)
                kept += [{"data": forms}] * (room >= 0 and not is_widget)
            case {"ename": name, "evalue": value}:
                kept.append({"text": f"{name}: {value}"[:500], "is_error": True})
            case {"name": "stdout", "text": text}:
                kept.append({"text": _text(text)[: Limits.output_characters]})
    return kept


def _text(value: Any) -> str:
    text = "".join(map(str, value)) if isinstance(value, list | str) else ""
    return text.encode(errors="replace").decode()
