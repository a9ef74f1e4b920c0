"""A lesson's Markdown master, and the public checks that are made from it."""

import hashlib
import re
from functools import cached_property
from typing import TYPE_CHECKING

from autograder.model.borrowing import lenders
from autograder.model.errors import Refusal
from autograder.model.lesson import LessonFolder, keeping
from course.checking import frozen
from course.checking.lesson import PUBLIC_SEED, Exercise

if TYPE_CHECKING:
    from nbformat import NotebookNode

START = re.compile(r"""^start\(["']([^"'\n]*)["']\)""", re.MULTILINE)


class LessonSource(LessonFolder):
    @cached_property
    def master(self) -> "NotebookNode":
        """The master as its text has it now, without outputs."""
        from autograder.authoring.master import source_notebook

        return source_notebook(self.text_path, self._written, self.declared, self.exercises)

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """Those that the text has now, in its order."""
        names = [cell.metadata["answer"] for cell in self._written if "answer" in cell.metadata]
        return keeping(self.folder, self.declared, list(map(str, names)))

    @cached_property
    def _written(self) -> "list[NotebookNode]":
        from autograder.authoring.written import written_cells

        if not self.text_path.is_file():
            raise Refusal(f"{self.text_path} is missing. It is the lesson's master.")
        return written_cells(self.text_path, self.declared.replacements)

    @property
    def title(self) -> str:
        heading = re.search(r"^# (.+)", self.master.cells[0].source, re.MULTILINE)
        return heading[1] if heading else self.name

    @property
    def questions(self) -> dict[str, str]:
        """The model answer and rubric of each written question."""
        cells = [c for c in self.master.cells if c.cell_type == "markdown"]
        return {cell.id: cell.source for cell in cells if "nbgrader" in cell.metadata}

    @property
    def fingerprint(self) -> str:
        """Changes with what the public checks are made from, and not with the machine."""
        names = [
            cell.id for cell in self.master.cells if cell.metadata.get("nbgrader", {}).get("grade")
        ]
        made_from = [self.checks_path.read_text(encoding="utf-8"), self.title, names]
        made_from += [(f / "checks.py").read_text(encoding="utf-8") for f in lenders(self.folder)]
        return hashlib.sha256(repr(made_from).encode()).hexdigest()[:16]

    def freeze(self) -> frozen.FrozenLesson:
        exercises = self.exercises
        try:
            checks = {name: exercise.draw(PUBLIC_SEED) for name, exercise in exercises.items()}
        except Exception as error:
            raise self.refusal(error) from error
        return frozen.FrozenLesson(
            self.name, self.title, checks, [*self.questions], self.fingerprint
        )
