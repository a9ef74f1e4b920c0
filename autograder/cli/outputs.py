"""A slip in `-o` must not write over anything that matters."""

from collections.abc import Callable
from pathlib import Path

from autograder.model.course import Course
from autograder.model.errors import Refusal


def require_outside_course(course: Course, output: Path) -> None:
    folders = [course.path(step, "*").parent for step in ("source", "submitted")]
    for folder in (*folders, course.root / ".bayeslab"):
        if folder != course.root and output.resolve().is_relative_to(folder.resolve()):
            raise Refusal(f"{output} is in the course's own {folder.name}/. Put it elsewhere.")


def require_replaceable(output: Path, kind: str, is_of_kind: Callable[[Path], bool]) -> None:
    """Only a file of the kind that the command writes is replaced."""
    if output.is_file() and output.stat().st_size and not is_of_kind(output):
        raise Refusal(f"{output} exists, and is not {kind}. Choose another name.")
