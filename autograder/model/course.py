"""A course folder: its nbgrader settings, and where its files are."""

import contextlib
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.model.errors import Refusal
from autograder.model.secret import private_folder

CONFIG = "nbgrader_config.py"
_PACKAGE = Path(__file__).resolve().parents[1]
# The course that comes with bayeslab: inside the wheel, or else the checkout itself.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


@dataclass(frozen=True)
class Course:
    home: Path

    @classmethod
    def at(cls, folder: Path) -> "Course":
        home = folder.resolve()
        if not ((home / CONFIG).is_file() or (home / "source").is_dir()):
            raise Refusal(
                f"{home} is not a course folder: it has neither {CONFIG} nor source/. "
                "Name one with --course, or make one with `bayeslab init DIR`."
            )
        return cls(home)

    @cached_property
    def _settings(self) -> tuple[Any, set[str]]:
        from autograder.model.config import read_config

        with self.importable():
            return read_config(self.home)

    @property
    def config(self) -> Any:
        """The settings as nbgrader reads them, each under its usual class and name."""
        return self._settings[0]

    @property
    def variables(self) -> set[str]:
        """The names of the environment variables that the settings' files set."""
        return self._settings[1]

    @property
    def ignore(self) -> list[str]:
        """Patterns of the files that are never copied."""
        from autograder.model.config import DEFAULT_IGNORE

        return list(self.config.CourseDirectory.get("ignore", DEFAULT_IGNORE))

    @property
    def db_url(self) -> str:
        return self.config.CourseDirectory.get("db_url") or f"sqlite:///{self.root}/gradebook.db"

    @property
    def course_id(self) -> str:
        return self.config.CourseDirectory.get("course_id", "").strip()

    @property
    def excluded(self) -> set[str]:
        """The ids of the students who are not graded."""
        return set(self.config.CourseDirectory.get("student_id_exclude", "").split(",")) - {""}

    @property
    def root(self) -> Path:
        return Path(self.config.CourseDirectory.root)

    @property
    def private(self) -> Path:
        return private_folder(self.root)

    def path(self, step: str, lesson: str, student: str = ".") -> Path:
        """The folder of a step: source, release, submitted, autograded or feedback."""
        settings = self.config.CourseDirectory
        structure = settings.get(
            "directory_structure", "{nbgrader_step}/{student_id}/{assignment_id}"
        )
        folder = settings.get(f"{step}_directory", step)
        return self.root / structure.format(
            nbgrader_step=folder, student_id=student, assignment_id=lesson
        )

    def assignments(self) -> list[str]:
        """Every folder under source/ that holds a notebook or a lesson's checks."""
        folders = sorted(self.path("source", "*").parent.glob("*/"))
        return [f.name for f in folders if any(f.glob("*.ipynb")) or self.is_lesson(f.name)]

    def is_lesson(self, name: str) -> bool:
        """Whether an assignment is a bayeslab lesson, as against a plain nbgrader one."""
        checks = self.path("source", name) / "checks.py"
        return checks.is_file() and b"course.checking" in checks.read_bytes()

    def find(self, typed: str) -> str:
        """The assignment that the user means by "02_activity", "source/02_activity/" or "02"."""
        name, known = Path(typed).name, self.assignments()
        matches = [name] if name in known else [k for k in known if name in k.split("_", 1)]
        if len(matches) != 1:
            raise Refusal(f"There is no lesson {typed!r}. This course has: {', '.join(known)}.")
        return matches[0]

    def lessons(self, typed: str | None = None) -> list[str]:
        """The bayeslab lesson named, or all of them."""
        names = [self.find(typed)] if typed else self.assignments()
        if lessons := [name for name in names if self.is_lesson(name)]:
            return lessons
        raise Refusal(
            f"{typed or self.home} has no bayeslab lesson, which is a folder with a checks.py. "
            "Release a plain nbgrader assignment with `nbgrader generate_assignment`."
        )

    def importable(self) -> contextlib.ExitStack:
        """Lets the settings import a plugin that lies beside them."""
        stack = contextlib.ExitStack()
        sys.path.append(str(self.home))
        stack.callback(sys.path.remove, str(self.home))
        return stack
