"""One lesson's folder under source/: its master, its checks, and what is made from them."""

import hashlib
import re
import traceback
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.errors import Refusal
from autograder.folder import Course
from course.checking import frozen
from course.checking.lesson import PUBLIC_SEED, Exercise, load

if TYPE_CHECKING:
    from nbformat import NotebookNode

# Never for students, whatever nbgrader_config.py says.
PRIVATE = ["checks.py", "*.md", "right_answers"]


@dataclass(frozen=True)
class LessonSource:
    course: Course
    name: str

    @property
    def folder(self) -> Path:
        return self.course.path("source", self.name)

    @property
    def text_path(self) -> Path:
        return self.folder / f"{self.name}.md"

    @property
    def master_path(self) -> Path:
        return self.folder / f"{self.name}.ipynb"

    @property
    def checks_path(self) -> Path:
        return self.folder / "checks.py"

    @property
    def release_path(self) -> Path:
        return self.course.path("release", self.name) / f"{self.name}.ipynb"

    @property
    def is_in_checkout(self) -> bool:
        """Whether the course folder also holds the packages, as bayeslab's own repository does."""
        return (self.course.root / "solutions_pkg" / "worked").is_dir()

    @property
    def frozen_path(self) -> Path:
        """In an instructor's course the public checks travel beside the notebook."""
        folder = self.course.root / "course" / "lessons" if self.is_in_checkout else self.folder
        return folder / frozen.file_name(self.name)

    @property
    def worked_path(self) -> Path:
        return self.course.root / "solutions_pkg" / "worked" / f"{self.name}.json"

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        try:
            return load(self.checks_path).exercises
        except Exception as error:
            raise self.refusal(error) from error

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

    def require_checks_for(self, names: list[str]) -> None:
        if odd := set(names) ^ set(self.exercises):
            has, lacks = (
                ("the master", "checks.py") if min(odd) in names else ("checks.py", "the master")
            )
            raise Refusal(
                f"{self.folder}: {has} has the exercise {min(odd)}, and {lacks} does not. "
                "Give it both an answer cell and checks, then run `bayeslab build`."
            )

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

    def refusal(self, error: Exception) -> Refusal:
        """An error that came from checks.py, with its line there."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {f.lineno}" for f in frames if f.filename == str(self.checks_path)]
        return Refusal(f"{self.checks_path}{''.join(lines[-1:])}: {type(error).__name__}: {error}")
