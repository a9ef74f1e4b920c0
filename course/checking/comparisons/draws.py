"""Independent draws from a distribution on the line, however they were made.

Each sample gives a confidence interval for the distribution's quantile at each of LEVELS. Two
samples are taken for the same distribution unless, at some level, their intervals do not meet.

Why a right answer is safe. Let q be the true quantile at level p. Each of n draws is at most q with
probability p or more, so the r-th smallest exceeds q with probability at most
P(Binomial(n, p) < r). `_rank` picks r to make that TAIL or less, and the upper end is its mirror
image. Two intervals that both hold q meet, so a false alarm needs one of the 4 * len(LEVELS) ends
to be on the wrong side of q. By the union bound, that has probability at most FALSE_ALARM. Nothing
here is asymptotic, or assumes a continuous distribution, or that the two samples are independent of
each other: they often share a seed.

A check with fewer than 100 of these comparisons, public and hidden together, therefore fails a
right answer less than once in a million times.
"""

import bisect
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import bdtr

from course.checking.comparisons.arrays import as_numbers, shaped_like
from course.checking.comparisons.base import Comparison, Mismatch

FALSE_ALARM = 1e-8
LEVELS = np.array([0.5, 1, 2.5, *range(5, 100, 5), 97.5, 99, 99.5]) / 100
TAIL = FALSE_ALARM / (4 * len(LEVELS))
# Two ways to compute one value of a discrete distribution may differ in the last digits.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Draws(Comparison):
    """As many draws as the reference gives, from the same distribution, in any order.

    n draws expose a gap between two distribution functions of about 8 / sqrt(n) in the middle, and
    a much smaller one in the tails. So ask for 5,000 or more, on cases where each mistake is off by
    clearly more than that. Of a handful of draws, only the shape is judged.
    """

    def keep(self, expected: Any) -> Any:
        try:
            draws = as_numbers(expected)
        except Mismatch:  # A known mistake may return anything, and then matches nothing.
            return None
        return {"shape": draws.shape, "intervals": quantile_intervals(draws)}

    def require(self, got: Any, expected: Any) -> None:
        kept = expected if isinstance(expected, dict) else self.keep(expected)
        draws = shaped_like(as_numbers(got), np.empty(kept["shape"]))
        if not np.isfinite(draws).all():
            raise Mismatch("some of the draws are NaN or infinite")
        (low, high), (right_low, right_high) = quantile_intervals(draws), kept["intervals"]
        too_high, too_low = ~(low <= right_high), ~(high >= right_low)
        if not (too_high | too_low).any():
            return
        # Of the levels that fail, the student is shown the one that is furthest out.
        cuts = np.where(too_high, right_high, right_low)
        shares = (draws.reshape(-1, 1) <= cuts).mean(axis=0)
        worst = np.where(too_high | too_low, np.abs(shares - LEVELS), -1).argmax()
        raise Mismatch(
            f"the share of the draws below {cuts[worst]:.4g} is {shares[worst]:.1%}",
            f"{'at least' if too_high[worst] else 'at most'} {LEVELS[worst]:.1%}",
        )


def quantile_intervals(draws: np.ndarray) -> np.ndarray:
    """The lower ends and the upper ends, (2, levels). An end is infinite if draws are too few."""
    ordered = np.concatenate([[-np.inf], np.sort(draws, axis=None), [np.inf]])
    low = ordered[[_rank(draws.size, level) for level in LEVELS]]
    high = ordered[[-1 - _rank(draws.size, 1 - level) for level in LEVELS]]
    return np.array([low - ROUNDING * np.abs(low), high + ROUNDING * np.abs(high)])


@lru_cache(maxsize=4096)
def _rank(n: int, level: float) -> int:
    """The largest r with P(Binomial(n, level) < r) <= TAIL."""
    return bisect.bisect_right(range(n), TAIL, key=lambda count: bdtr(count, n, level))
