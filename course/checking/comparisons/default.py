"""The comparison that an exercise gets when its author names none."""

from collections.abc import Sequence
from typing import Any

from course.checking.comparisons.arrays import Close, Labels, as_numbers
from course.checking.comparisons.base import Comparison, Mismatch
from course.checking.comparisons.parts import Parts


def default_for(outputs: Sequence[Any], numbers: Close) -> Comparison:
    """Numbers are close, labels equal, and a dict or a tuple of unlike things has parts."""
    first = outputs[0]
    if all(map(_is_numbers, outputs)):
        return numbers
    if isinstance(first, dict):
        return Parts({key: default_for([each[key] for each in outputs], numbers) for key in first})
    if isinstance(first, tuple) and all(len(each) == len(first) for each in outputs):
        parts = enumerate(zip(*outputs), 1)
        return Parts({f"result {n}": default_for(part, numbers) for n, part in parts})
    return Labels()


def _is_numbers(value: Any) -> bool:
    try:
        as_numbers(value)
    except Mismatch:
        return False
    return True
