"""Stand-ins for labels that numpy cannot sort or compare, such as tuples, enums or [1, "a"].

With them an algorithm can use `np.unique(y)` and `y == label`, whatever the labels are.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True, order=True)
class _StandIn:
    rank: int
    label: Any = field(compare=False)

    def __str__(self) -> str:
        return str(self.label)


def sortable(y: np.ndarray) -> np.ndarray:
    """y itself if numpy can sort it, and otherwise a stand-in for each label."""
    if y.dtype != object or pd.api.types.infer_dtype(y) in ("string", "integer", "floating"):
        return y
    try:
        codes, labels = pd.factorize(y, sort=True)
    except TypeError:
        codes, labels = pd.factorize(y)
    return np.array([_StandIn(*pair) for pair in enumerate(labels)])[codes]


def restored(result: Any) -> Any:
    """An array, or a tuple that starts with one, with the labels back in place of stand-ins."""
    if isinstance(result, tuple) and result and _holds_stand_ins(result[0]):
        return restored(result[0]), *result[1:]
    if _holds_stand_ins(result):
        return np.fromiter((each.label for each in result), object, len(result))
    return result


def _holds_stand_ins(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.size > 0 and isinstance(value.item(0), _StandIn)
