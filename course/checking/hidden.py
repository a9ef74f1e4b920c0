"""Hidden cases, which come from a secret seed in the instructor's course folder."""

import os
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path

from course.checking.frozen import Check
from course.checking.lesson import PUBLIC_SEED, Exercise


@dataclass(frozen=True)
class FullCheck:
    """`spare` cases decide no mark. They supply a failing input that is safe to show."""

    public: Check
    hidden: Check
    spare: Check

    @classmethod
    def draw(cls, exercise: Exercise, seed: int) -> "FullCheck":
        return cls(exercise.draw(PUBLIC_SEED), exercise.draw(seed), exercise.draw(seed + 1))


def private_folder(root: Path) -> Path:
    """Where a course keeps what students must not see. It hides itself from git."""
    folder = root / ".bayeslab"
    if not (folder / ".gitignore").exists():
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
    return folder


def secret_seed(root: Path) -> int:
    path = private_folder(root) / "seed"
    if not path.exists():
        # A link appears whole or not at all, so two graders that start together agree.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            print(secrets.randbits(128), file=draft, flush=True)
            try:
                os.link(draft.name, path)
            except FileExistsError:
                return secret_seed(root)
    return int(path.read_text())


def find_course(lesson: str) -> Path:
    """The course folder above a notebook that nbgrader is running."""
    for folder in Path.cwd().parents:
        if (folder / "source" / lesson / "checks.py").is_file():
            return folder
    raise FileNotFoundError(f"Hidden checks need the instructor's source/{lesson}/checks.py.")
