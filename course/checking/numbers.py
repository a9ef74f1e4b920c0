"""The bare numbers in a value, and how surely they identify it."""

from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd


def numbers_in(value: Any) -> np.ndarray:
    """All the numbers in a value, however it is nested, in order. Text is left out."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        return np.asarray(value, float).ravel()
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < 1e300):
        return np.array([value], float)
    if isinstance(value, pd.DataFrame | pd.Series):
        return numbers_in(value.to_numpy())
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.ravel().tolist()
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list | tuple) or not value:
        return np.empty(0)
    if all(isinstance(item, float) for item in value):
        return np.array(value)
    return np.concatenate([numbers_in(item) for item in value])


def form(value: Any) -> Any:
    """The shape of a value, or of each part of a tuple. None where its rows differ in length."""
    if isinstance(value, tuple):
        return [form(part) for part in value]
    try:
        return np.shape(value)
    except ValueError:
        return None


def is_telling(value: Any) -> bool:
    """Whether two different calculations are most unlikely to give this value by chance."""
    if isinstance(value, np.ndarray | list) and len(labels := np.ravel(_objects(value))) >= 20:
        return len(set(map(repr, labels))) > 1
    numbers = numbers_in(value)
    distinct = np.unique(numbers[np.isfinite(numbers)])
    return len(distinct) >= 4 or any(not _is_simple_fraction(number) for number in distinct)


def _objects(value: Any) -> Any:
    try:
        return np.asarray(value, object)
    except ValueError:
        return []


def _is_simple_fraction(number: float) -> bool:
    return abs(Fraction(number).limit_denominator(500) - number) < 1e-9
