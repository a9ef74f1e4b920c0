"""What the marker needs beside the student's work, shown in the formgrader only.

None of it is a cell of the autograded notebook, or `nbgrader generate_feedback` would hand it out.
"""

import html
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.preprocessors import Preprocessor
from nbformat.v4 import new_markdown_cell, new_output

from autograder.grading.autograded import GUIDE, SKIPPED, one_block
from autograder.model.course import Course
from autograder.model.markup import instructors_markdown, students_markdown

BOX = '<div class="alert alert-info"><p><strong>For the marker</strong></p>{}</div>'
STAND_IN = "Not run for this student. With the reference answers it gives:"


class ShowGuide(Preprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        if skipped := [cell for cell in nb.cells if cell.metadata.get(SKIPPED)]:
            outputs = _master_outputs(resources["assignment_id"], resources["notebook_id"])
            for cell in skipped:
                if shown := outputs.get(cell.metadata.nbgrader.grade_id):
                    cell.outputs = [new_output("stream", text=STAND_IN), *shown]
        nb.cells = [shown for cell in nb.cells for shown in _with_guide(cell)]
        return nb, resources


def _master_outputs(assignment: str, notebook: str) -> dict[str, Any]:
    master = nbformat.read(Course(Path.cwd()).path("source", assignment) / f"{notebook}.ipynb", 4)
    return {c.metadata.get("nbgrader", {}).get("grade_id"): c.get("outputs") for c in master.cells}


def _with_guide(cell: Any) -> list[Any]:
    is_prose = cell.cell_type == "markdown"
    # The formgrader fetches MathJax from the internet. MathML needs nothing.
    if is_prose and "$" in cell.source and not cell.source.startswith("<div>"):
        is_answer = cell.metadata.get("nbgrader", {}).get("solution")
        render = students_markdown if is_answer else instructors_markdown
        cell.source = one_block(render(cell.source))
    if not (guide := cell.metadata.get(GUIDE)):
        return [cell]
    shown = instructors_markdown(guide) if is_prose else f"<pre>{html.escape(guide)}</pre>"
    return [cell, new_markdown_cell(one_block(BOX.format(shown)))]
