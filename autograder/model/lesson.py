"""One lesson's folder under source/: where its files are, and the exercises in its checks.py."""

import traceback
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.model.course import Course
from autograder.model.errors import Refusal
from course.checking import frozen
from course.checking.lesson import Exercise, load

# Never for students, whatever nbgrader_config.py says.
PRIVATE = ["checks.py", "*.md", "right_answers"]


@dataclass(frozen=True)
class LessonFolder:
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

    def require_checks_for(self, names: list[str]) -> None:
        if odd := set(names) ^ set(self.exercises):
            has, lacks = (
                ("the master", "checks.py") if min(odd) in names else ("checks.py", "the master")
            )
            raise Refusal(
                f"{self.folder}: {has} has the exercise {min(odd)}, and {lacks} does not. "
                "Give it both an answer cell and checks, then run `bayeslab build`."
            )

    def refusal(self, error: Exception) -> Refusal:
        """An error that came from checks.py, with its line there."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {f.lineno}" for f in frames if f.filename == str(self.checks_path)]
        return Refusal(f"{self.checks_path}{''.join(lines[-1:])}: {type(error).__name__}: {error}")
