"""A pencil answer in an exam, whose right value must not be on the student's computer."""

from dataclasses import dataclass
from typing import Any

from course.checking.comparisons.base import Comparison, Mismatch
from course.checking.plain import Opaque


@dataclass(frozen=True)
class Unjudged(Comparison):
    """Any value that a grader could judge."""

    def require(self, got: Any, expected: Any) -> None:
        if got is None or isinstance(got, Opaque):
            raise Mismatch(f"it is {got!r}, and should be your answer")
