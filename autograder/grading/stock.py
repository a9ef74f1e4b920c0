"""The hidden cases for a check cell that stock nbgrader runs inside the course folder."""

from pathlib import Path

from autograder.model.secret import secret_seed
from course.checking.hidden import FullCheck
from course.checking.lesson import load


def full_check(lesson: str, name: str) -> FullCheck:
    for root in Path.cwd().parents:
        if (checks := root / "source" / lesson / "checks.py").is_file():
            return FullCheck.draw(load(checks).exercises[name], secret_seed(root))
    raise FileNotFoundError(f"Hidden checks need the instructor's source/{lesson}/checks.py.")
