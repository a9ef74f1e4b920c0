"""Numbers and labels, given as a scalar, a list, an array, a Series or a data frame."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from course.checking.comparisons.base import Comparison, Mismatch
from course.checking.show import brief


@dataclass(frozen=True)
class Close(Comparison):
    """Numbers of the same shape, each within `atol + rtol * |expected|`."""

    rtol: float = 1e-6
    atol: float = 1e-10

    def require(self, got: Any, expected: Any) -> None:
        expected = as_numbers(expected)
        got = shaped_like(as_numbers(got), expected)
        with np.errstate(all="ignore"):
            agree = np.isclose(got, expected, self.rtol, self.atol, equal_nan=True)
        _require_all(agree, got, expected)


@dataclass(frozen=True)
class Labels(Comparison):
    """Labels, counts or truth values of the same shape, exactly equal."""

    def require(self, got: Any, expected: Any) -> None:
        expected = np.asarray(expected, dtype=object)
        got = shaped_like(np.asarray(got, dtype=object), expected)
        _require_all(np.asarray(got == expected), got, expected)


def as_numbers(value: Any) -> np.ndarray:
    """`value` as an array of floats. Text is not a number, even text such as "0.5"."""
    try:
        array = np.asarray(value)
        if array.dtype == object:
            array = np.array(array.tolist())
    except ValueError:
        raise Mismatch("its rows have different lengths") from None
    array = np.real_if_close(array)
    if array.dtype.kind not in "biuf":
        raise Mismatch("it should hold real numbers and nothing else")
    return array.astype(float)


def shaped_like(got: np.ndarray, expected: np.ndarray) -> np.ndarray:
    # A number and an array that holds just that number mean the same.
    if got.size == expected.size == 1 and 0 in (got.ndim, expected.ndim):
        return got.reshape(expected.shape)
    if got.shape != expected.shape:
        raise Mismatch(f"it is {_form(got)}, and should be {_form(expected)}")
    return got


def _form(array: np.ndarray) -> str:
    return f"of shape {array.shape}" if array.ndim else "a single value"


def _require_all(agree: np.ndarray, got: np.ndarray, expected: np.ndarray) -> None:
    if agree.all():
        return
    if got.ndim == 0:
        raise Mismatch(f"it is {brief(got.item())}", brief(expected.item()))
    wrong = np.argwhere(~agree)
    first = tuple(wrong[0].tolist())
    count = f"{len(wrong)} of {got.size} entries {'is' if len(wrong) == 1 else 'are'} wrong"
    problem = f"{count}; entry {list(first)} is {brief(got.item(first))}"
    raise Mismatch(problem, brief(expected.item(first)))
