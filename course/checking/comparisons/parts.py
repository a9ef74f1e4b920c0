"""An answer made of several results, each compared in its own way."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from course.checking.comparisons.arrays import Close
from course.checking.comparisons.base import Comparison, Mismatch


@dataclass(frozen=True)
class Parts(Comparison):
    """A tuple in the order of `parts`, or a dict with those keys."""

    parts: dict[str, Comparison]

    @classmethod
    def named(cls, *names: str) -> "Parts":
        """Parts that are all numbers."""
        return cls(dict.fromkeys(names, Close()))

    def require(self, got: Any, expected: Any) -> None:
        for (name, same), yours, right in zip(
            self.parts.items(), self.split(got), self.split(expected)
        ):
            if mismatch := same.mismatch(yours, right):
                raise mismatch.within(f"`{name}`")

    def keep(self, expected: Any) -> Any:
        if not self._fits(expected):
            return expected
        return tuple(same.keep(part) for same, part in zip(self.parts.values(), expected))

    def split(self, value: Any) -> list[Any]:
        if isinstance(value, dict | pd.Series) and set(value.keys()) == set(self.parts):
            return [value[name] for name in self.parts]
        if not self._fits(value):
            raise Mismatch(f"it should have {len(self.parts)} parts: {', '.join(self.parts)}")
        return list(value)

    def _fits(self, value: Any) -> bool:
        is_array = isinstance(value, np.ndarray) and value.ndim > 0
        return (is_array or isinstance(value, tuple | list)) and len(value) == len(self.parts)
