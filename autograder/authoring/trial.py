"""Prove that a lesson can earn full marks, in a folder that has only what students get."""

import shutil
from pathlib import Path

from nbformat import NotebookNode

from autograder.authoring.execute import run_cells
from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import filled
from autograder.model.errors import Refusal
from course.references.inline import is_published
from course.repair.names import defined_names, global_names


def require_full_marks(source: LessonSource, folder: Path) -> None:
    """The master runs the references themselves. This runs the answers that students could type.

    An author's own reference stays as the master has it, since it may rely on all of checks.py.
    """
    shutil.copy(source.checks_path, folder)
    answers = {
        f"{name}_answer": exercise.code
        for name, exercise in source.exercises.items()
        if is_published(exercise.written)
    }
    notebook = filled(source.master, answers)
    notebook.cells = _graded_cells(notebook)
    errors = []
    for cell in run_cells(notebook, folder).cells:
        errors += [f"{o.ename}: {o.evalue}" for o in cell.outputs if o.output_type == "error"]
        if cell.id in source.exercises and any(o.output_type == "error" for o in cell.outputs):
            raise Refusal(
                f"{source.text_path}: with the right answers filled in, {cell.id} earns no marks, "
                "so no student's answer would. Students have only the files that the notebook "
                "names or handout.txt lists, and an answer may call only the exercises in its "
                "`needs`.\n" + "\n".join(dict.fromkeys([errors[0], errors[-1]]))
            )


def _graded_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """Its code, less the display cells that set nothing for a later cell."""
    cells: list[NotebookNode] = []
    wanted: set[str] = set()
    for cell in reversed([cell for cell in notebook.cells if cell.cell_type == "code"]):
        if "display" not in cell.metadata.get("tags", []) or wanted & defined_names(cell.source):
            cells.insert(0, cell)
            wanted |= global_names(cell.source)
    return cells
