"""Show the marker the model answer and the rubric, in the formgrader only.

They are not cells of the autograded notebook, or `nbgrader generate_feedback` would hand them out.
"""

import html
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat.v4 import new_markdown_cell

from autograder.judge.autograded import GUIDE, one_block
from autograder.markup import instructors_markdown, students_markdown

BOX = '<div class="alert alert-info"><p><strong>For the marker</strong></p>{}</div>'


class ShowGuide(Preprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        cells = []
        for cell in nb.cells:
            cells.append(cell)
            is_prose = cell.cell_type == "markdown"
            # The formgrader fetches MathJax from the internet. MathML needs nothing.
            if is_prose and "$" in cell.source and not cell.source.startswith("<div>"):
                is_answer = cell.metadata.get("nbgrader", {}).get("solution")
                cell.source = one_block(
                    (students_markdown if is_answer else instructors_markdown)(cell.source)
                )
            if guide := cell.metadata.get(GUIDE):
                shown = (
                    instructors_markdown(guide) if is_prose else f"<pre>{html.escape(guide)}</pre>"
                )
                cells.append(new_markdown_cell(one_block(BOX.format(shown))))
        nb.cells = cells
        return nb, resources
