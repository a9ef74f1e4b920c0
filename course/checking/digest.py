"""A short digest of what an answer gave, by which alike wrong answers are grouped."""

import hashlib
import re
from typing import Any

import numpy as np
import pandas as pd

# Smaller numbers are rounding errors of zero.
TINY = 1e-10


def digest(results: list[Any]) -> str:
    """Equal for results that agree to five digits, whether they are in lists, tuples or arrays."""
    return hashlib.sha256(_text(results).encode(errors="replace")).hexdigest()[:12]


def without_names(error: str) -> str:
    """An error's message, less the names and addresses that differ from student to student."""
    return re.sub(r"'[^']*'|0x[0-9a-f]+", "", error)


def _text(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        columns = sorted(value.columns, key=str)
        return _text([columns, sorted(map(_text, value[columns].to_numpy(object)))])
    if isinstance(value, np.ndarray | pd.Series | np.generic):
        return _text(value.tolist())
    if isinstance(value, dict):
        return _text(sorted(map(_text, value.items())))
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_text, value))}]"
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < 1e300):
        return "0" if abs(value) < TINY else f"{value:.5g}"
    return "huge" if isinstance(value, int) else repr(value)
