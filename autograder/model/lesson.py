"""One lesson's folder under source/: where its files are, and the exercises in its checks.py."""

from __future__ import annotations

import json
import traceback
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.model.borrowing import borrowings, lenders, master_in
from autograder.model.course import Course
from autograder.model.errors import Refusal

# The judge is imported late, since a run that has nothing to grade does without it.
if TYPE_CHECKING:
    from course.checking.lesson import Exercise, Lesson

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
        return master_in(self.folder)

    @property
    def master_path(self) -> Path:
        return self.folder / f"{self.name}.ipynb"

    @property
    def checks_path(self) -> Path:
        return self.folder / "checks.py"

    @property
    def exam_marker(self) -> Path:
        """As Markdown it is private, so it is neither released nor a cause for regrading."""
        return self.folder / "is-an-exam.md"

    @property
    def is_exam(self) -> bool:
        return self.exam_marker.exists()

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
        from course.checking import frozen

        folder = self.course.root / "course" / "lessons" if self.is_in_checkout else self.folder
        return folder / frozen.file_name(self.name)

    @property
    def worked_path(self) -> Path:
        return self.course.root / "solutions_pkg" / "worked" / f"{self.name}.json"

    @cached_property
    def declared(self) -> Lesson:
        """All that checks.py declares and the master borrows, whether the master uses it or not."""
        return declared_in(self.folder)

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        return exercises_in(self.folder, self.declared)

    def refusal(self, error: Exception) -> Refusal:
        return _refusal(self.checks_path, error)


def declared_in(folder: Path) -> Lesson:
    from course.checking.lesson import load

    lenders(folder)  # It refuses lessons that borrow from each other.
    try:
        return load(folder / "checks.py", _borrowed(folder))
    except Refusal:
        raise
    except Exception as error:
        raise _refusal(folder / "checks.py", error) from error


def _borrowed(folder: Path) -> list[Exercise]:
    wanted = borrowings(folder)
    lent = {lender: declared_in(lender).exercises for lender in {each.lender for each in wanted}}
    found = {each.name: lent[each.lender].get(each.name) for each in wanted}
    return [exercise for exercise in found.values() if exercise]  # A question has no checks.


def exercises_in(folder: Path, declared: Lesson) -> dict[str, Exercise]:
    """Those that the master had when it was last built, in its order."""
    master = json.loads((folder / f"{folder.name}.ipynb").read_bytes())
    roles = [cell["metadata"].get("nbgrader", {}) for cell in master["cells"]]
    return keeping(folder, declared, [r["grade_id"] for r in roles if _is_check(r)])


def _is_check(role: dict[str, Any]) -> bool:
    return bool(role.get("grade") and not role.get("solution") and not role.get("task"))


def keeping(folder: Path, declared: Lesson, names: list[str]) -> dict[str, Exercise]:
    if unknown := [name for name in names if name not in declared.exercises]:
        raise Refusal(
            f"{folder}: the master has the exercise {unknown[0]}, and checks.py does not. "
            "Declare it there, or borrow it from its lesson, then run `bayeslab build`."
        )
    try:
        return declared.keeping(names)
    except ValueError as error:
        raise Refusal(f"{master_in(folder)}: {error}.") from error


def _refusal(checks: Path, error: Exception) -> Refusal:
    """An error that came from checks.py, with its line there."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f", line {f.lineno}" for f in frames if f.filename == str(checks)]
    return Refusal(f"{checks}{''.join(lines[-1:])}: {type(error).__name__}: {error}")
