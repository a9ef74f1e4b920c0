"""The parameters of a mixture, whatever the order of its components."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from course.checking.comparisons.arrays import Close, as_numbers
from course.checking.comparisons.base import Comparison, Mismatch
from course.checking.comparisons.parts import Parts

NAMES = ("pis", "mus", "sigmas")


@dataclass(frozen=True)
class Components(Comparison):
    """`(pis, mus, sigmas)`. The components may come in any order, the same in all three."""

    numbers: Close = Close()

    @property
    def in_order(self) -> Parts:
        return Parts(dict.fromkeys(NAMES, self.numbers))

    def require(self, got: Any, expected: Any) -> None:
        parts = self.in_order
        try:
            right = parts.split(expected)
        except Mismatch:  # A known mistake may give something else, such as a score.
            return self.numbers.require(got, expected)
        mismatch = parts.mismatch(got, right)
        # The fault is described in the student's own order, which is the one they are shown.
        if mismatch and not self._pair_off(parts.split(got), right):
            raise mismatch

    def _pair_off(self, got: list[Any], expected: list[Any]) -> bool:
        """By matching, since sorting by the means would judge a tie between two of them."""
        try:
            yours, right = as_numbers(got), as_numbers(expected)
        except Mismatch:
            return False
        if yours.shape != right.shape or yours.ndim != 2:
            return False
        rtol, atol = self.numbers.rtol, self.numbers.atol
        with np.errstate(all="ignore"):
            close = np.isclose(yours[:, :, None], right[:, None, :], rtol, atol, equal_nan=True)
        agree = close.all(axis=0)
        return bool(agree[linear_sum_assignment(~agree)].all())
