"""A lesson's notebook as it is on disk, and how to tell which file that is."""

import contextlib
import os
import textwrap
import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path

import nbformat
from IPython import get_ipython
from nbformat import NotebookNode, v4

from course.checking import frozen
from course.guide.outline import HEADING, START
from course.repair.arrange import Step, repair
from course.repair.cells import Cell, Master, unpack_cells


class NoNotebook(Exception):
    """There is nothing to rerun. The message says what to do."""


@dataclass(frozen=True)
class Saved:
    path: Path
    cells: list[NotebookNode]
    lesson: frozen.FrozenLesson
    # What `as_graded` did, and the places of the cells that it made.
    repairs: list[str] = field(default_factory=list)
    made: frozenset[int] = frozenset()

    @classmethod
    def read(cls, path: Path) -> "Saved":
        try:
            with warnings.catch_warnings(action="ignore"):  # About cell ids, which editors drop.
                cells = nbformat.read(path, 4).cells
            code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        except Exception as error:  # nbformat raises many kinds for a damaged file.
            raise NoNotebook(f"{path.name} cannot be read as a notebook: {error}") from error
        if not (started := START.search(code)):
            raise NoNotebook(f"{path.name} lacks the lesson's first cell, with `start(...)`.")
        try:
            with contextlib.chdir(path.parent):
                return cls(path, cells, frozen.FrozenLesson.read(frozen.locate(started[1])))
        except FileNotFoundError as error:
            raise NoNotebook(str(error)) from error

    def as_graded(self) -> "Saved":
        """With the cells that the grader would run, in its order."""
        if not self.lesson.handed_out:
            return self
        originals = {Cell.read(cell): cell for cell in self.cells}
        master = Master(self.lesson.name, unpack_cells(self.lesson.handed_out), {})
        repaired = repair(master, list(originals))
        steps = [step for step in repaired.steps if step.is_runnable or step.kind != "code"]
        cells = [_node(step, originals[step.cell] if step.cell else None) for step in steps]
        made = frozenset(index for index, step in enumerate(steps) if not step.cell)
        return replace(self, cells=cells, repairs=repaired.notes, made=made)

    def find(self, grade_id: str) -> int | None:
        """Where a cell is. Some editors keep only one of the two ids."""
        for index, cell in enumerate(self.cells):
            if grade_id in (cell.get("id"), cell.metadata.get("nbgrader", {}).get("grade_id")):
                return index
        return None

    def heading(self, index: int) -> str:
        """The last heading above a cell."""
        prose = "\n".join(c.source for c in self.cells[:index] if c.cell_type == "markdown")
        return ["the top", *(title for _, title in HEADING.findall(prose))][-1]

    def describe(self, index: int) -> str:
        """A cell, as a student would look for it."""
        if index >= len(self.cells):
            return "a check whose cell is missing"
        first_line = self.cells[index].source.strip().partition("\n")[0]
        shown = first_line if len(first_line) <= 40 else first_line[:39] + "…"
        return f"`{shown}` under “{textwrap.shorten(self.heading(index), 45, placeholder='…')}”"


def _node(step: Step, original: NotebookNode | None) -> NotebookNode:
    node = (v4.new_code_cell if step.kind == "code" else v4.new_markdown_cell)(step.source)
    if step.master:
        node.metadata["nbgrader"] = step.master.role
    if original and original.cell_type == step.kind == "code":
        node.update(outputs=original.outputs, execution_count=original.get("execution_count"))
    return node


def choose(folder: Path, lesson: str | None, named: str | Path | None) -> tuple[Saved, list[Path]]:
    """The notebook to rerun, and any others that the student may have meant."""
    if named is not None:
        if not (folder / named).is_file():
            raise NoNotebook(f"There is no {named} in {folder}.")
        return Saved.read(folder / named), []
    found = []
    for path in folder.glob("*.ipynb"):
        with contextlib.suppress(NoNotebook):
            found.append(Saved.read(path))
    found = [saved for saved in found if lesson in (None, saved.lesson.name)]
    if not found:
        raise NoNotebook(
            f"No saved notebook of this lesson is in {folder}. Save it there, or say where it is, "
            'as in final_check("work/my_notebook.ipynb").'
        )
    # The name that the kernel was given is out of date once the notebook has been renamed.
    best = max(found, key=lambda s: (s.path.name == _opened_name(), s.path.stat().st_mtime))
    return best, sorted(s.path for s in found if s is not best and s.lesson == best.lesson)


def _opened_name() -> str:
    """What VS Code or Jupyter told the kernel that its notebook is called."""
    names = getattr(get_ipython(), "user_ns", {})
    return Path(names.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")).name
