"""Actions, judged by the loss that they incur and not by the method that chose them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from course.checking.comparisons.arrays import as_numbers, shaped_like
from course.checking.comparisons.base import Comparison, Mismatch


@dataclass(frozen=True)
class LossAtMost(Comparison):
    """Any actions whose mean loss is no more than `bar`.

    The expected value is `{"costs": (n, A)}`, what each action would cost on each row. It gives
    the true classes away, so it is never among the inputs. A known mistake's output is plain
    actions, and is recognised when a share `alike` of them agree.

    A method's loss depends on the luck of the draw, which a student can see only in public. So in
    grading the bar is higher by the share `luck`, and the best of three draws counts.
    """

    bar: float
    alike: float = 0.97
    luck: float = 0.1
    tries: int = 1

    def for_hidden_cases(self) -> "LossAtMost":
        return replace(self, bar=self.bar + self.luck * abs(self.bar), tries=3)

    def require(self, got: Any, expected: Any) -> None:
        if not isinstance(expected, dict):
            theirs = as_numbers(expected)
            if np.mean(shaped_like(as_numbers(got), theirs) == theirs) < self.alike:
                raise Mismatch("its actions are different")
            return
        costs = expected["costs"]
        actions = shaped_like(as_numbers(got), costs[:, 0])
        chosen = actions[:, np.newaxis] == np.arange(costs.shape[1])
        if not chosen.any(axis=1).all():
            raise Mismatch(f"an action is not a whole number from 0 to {costs.shape[1] - 1}")
        loss = costs[chosen].mean()
        if loss > self.bar:
            raise Mismatch(f"its mean loss is {loss:.3f}", f"at most {self.bar:g}")
