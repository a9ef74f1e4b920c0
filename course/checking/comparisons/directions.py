"""Directions, and coordinates along them, whose sign and scale mean nothing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from course.checking.comparisons.arrays import as_numbers, shaped_like
from course.checking.comparisons.base import Comparison, Mismatch


@dataclass(frozen=True)
class Directions(Comparison):
    """A vector, or the columns of a matrix in order, each up to a factor that is not zero.

    `tolerance` is an angle in radians. With `any_origin` the columns are coordinates of some
    observations, and a constant may be added to each as well.
    """

    tolerance: float = 1e-5
    any_origin: bool = False

    def require(self, got: Any, expected: Any) -> None:
        expected = as_numbers(expected)
        got = shaped_like(as_numbers(got), expected)
        if not np.isfinite(got).all():
            raise Mismatch("it holds NaN or infinite values")
        yours, right = self._unit_columns(got).T, self._unit_columns(expected).T
        for j, column in enumerate(yours):
            name = f"column {j}" if got.ndim > 1 else "it"
            if not column.any():
                fault = "constant" if self.any_origin else "all zeros, which is no direction"
                raise Mismatch(f"{name} is {fault}")
            if self._parallel(column, right[j]):
                continue
            for place, other in enumerate(right):
                if self._parallel(column, other):
                    raise Mismatch(f"{name} is out of order: it belongs in column {place}")
            raise Mismatch(f"{name} is not right, even allowing for its sign and scale")

    def keep(self, expected: Any) -> Any:
        """One sign and scale, so that what is stored does not depend on the eigenvalue solver."""
        columns = self._unit_columns(as_numbers(expected))
        leading = (np.abs(columns) > self.tolerance).argmax(axis=0)
        signs = np.sign(columns[leading, np.arange(columns.shape[1])])
        return (columns * signs).reshape(np.shape(expected))

    def _unit_columns(self, array: np.ndarray) -> np.ndarray:
        columns = array.reshape(len(array), -1)
        with np.errstate(all="ignore"):
            if self.any_origin:
                # Subtracting a row first leaves a constant column at exactly zero.
                columns = columns - columns[0]
                columns = columns - columns.mean(axis=0)
            # Unlike a sum of squares, hypot neither overflows nor underflows.
            lengths = np.hypot.reduce(np.abs(columns), axis=0)
            return columns / np.where(lengths > 0, lengths, 1)

    def _parallel(self, a: np.ndarray, b: np.ndarray) -> bool:
        return any(np.linalg.norm(a - sign * b) <= self.tolerance for sign in (1, -1))
