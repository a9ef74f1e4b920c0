"""A lesson's Markdown master, and the public checks that are made from it."""

import hashlib
import re
from functools import cached_property
from typing import TYPE_CHECKING

from autograder.model.errors import Refusal
from autograder.model.lesson import LessonFolder
from course.checking import frozen
from course.checking.lesson import PUBLIC_SEED

if TYPE_CHECKING:
    from nbformat import NotebookNode


class LessonSource(LessonFolder):
    @cached_property
    def master(self) -> "NotebookNode":
        """The master as its text has it now, without outputs."""
        from autograder.authoring.master import read_master

        if not self.text_path.is_file():
            raise Refusal(f"{self.text_path} is missing. It is the lesson's master.")
        master = read_master(self.text_path)
        roles = [cell.metadata.get("nbgrader", {}) for cell in master.cells]
        self.require_checks_for([r["grade_id"] for r in roles if r.get("grade") and r["locked"]])
        return master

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
        return hashlib.sha256(repr(made_from).encode()).hexdigest()[:16]

    def freeze(self) -> frozen.FrozenLesson:
        names = [cell.id for cell in self.master.cells if cell.id in self.exercises]
        try:
            checks = {name: self.exercises[name].draw(PUBLIC_SEED) for name in names}
        except Exception as error:
            raise self.refusal(error) from error
        return frozen.FrozenLesson(
            self.name, self.title, checks, [*self.questions], self.fingerprint
        )
