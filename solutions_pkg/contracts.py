"""Guards on the algorithms' arguments, kept apart so that each algorithm reads as mathematics.

A worked answer is the function less its guards: its decorators, each `if` that only raises, and
each call of a function whose name starts with `require_`.
"""

import functools
import inspect
import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from solutions_pkg.unordered_labels import restored, sortable

Function = TypeVar("Function", bound=Callable[..., Any])
CONDITIONS: dict[str, tuple[Callable[[np.ndarray], Any], str]] = {
    "": (np.isfinite, "NaN or infinite values; drop or fill them first"),
    "positive": (lambda a: np.isfinite(a) & (a > 0), "values that are NaN, infinite, zero or less"),
    "nonnegative": (lambda a: np.isfinite(a) & (a >= 0), "NaN, infinite or negative values"),
    "log": (lambda a: a < np.inf, "NaN or +inf, which is the logarithm of no probability"),
    "labels": (pd.notna, "missing labels"),
    "count": (lambda a: _is_whole(a) & (a > 0), "a value that is not a whole number from 1 up"),
    "positions": (lambda a: _is_whole(a) & (a >= 0), "values that are no row and column numbers"),
}
CONDITIONS |= {"classes": CONDITIONS["labels"], "rows": CONDITIONS[""]}
# What an argument becomes once it is admitted. With "rows", a flat array is one feature.
CONVERSIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "classes": sortable,
    "rows": lambda a: np.column_stack([a]),
    "count": lambda a: a.astype(int),
    "positions": lambda a: a.astype(int),
}


def shapes(**contracts: str) -> Callable[[Function], Function]:
    """Turn the named arguments into arrays, and refuse bad ones by name.

    A contract is the axes, then perhaps a colon and a key of CONDITIONS: "n d", "K: positive",
    "n: labels". Axes with the same letter must be equally long. "" is one number, "..." any shape.
    """

    def guard(function: Function) -> Function:
        order = list(inspect.signature(function).parameters)
        rules = [(name, order.index(name), *_parse(text)) for name, text in contracts.items()]

        @functools.wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            given = list(args)
            lengths: dict[str, tuple[int, str]] = {}
            for name, position, axes, condition in rules:
                if position < len(given):
                    given[position] = _admit(name, given[position], axes, condition, lengths)
                elif name in kwargs:
                    kwargs[name] = _admit(name, kwargs[name], axes, condition, lengths)
            return restored(function(*given, **kwargs))

        return cast(Function, guarded)

    return guard


def _parse(contract: str) -> tuple[list[str], str]:
    axes, _, condition = contract.partition(":")
    return axes.split(), condition.strip()


def _admit(
    name: str, value: Any, axes: list[str], condition: str, lengths: dict[str, tuple[int, str]]
) -> Any:
    are_labels = condition in ("labels", "classes")
    try:
        array = _as_labels(value) if are_labels else np.asarray(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    if axes != ["..."]:
        _match_axes(name, array, axes, lengths)
    holds, fault = CONDITIONS[condition]
    # A sum of squares is finite only if every entry is, and takes no table of truth values.
    is_plainly_finite = not condition and math.isfinite(np.vdot(array, array))
    if not is_plainly_finite and np.count_nonzero(holds(array)) < array.size:
        raise ValueError(f"{name} has {fault}")
    array = CONVERSIONS.get(condition, np.asarray)(array)
    return array if axes else array.item()


def _is_whole(array: np.ndarray) -> np.ndarray:
    return np.isfinite(array) & (array == array.round())


def _as_labels(value: Any) -> np.ndarray:
    """numpy would make text of the 1 in [1, "a"], and several labels of a tuple."""
    is_list = isinstance(value, list | tuple)
    if is_list and (len(set(map(type, value))) > 1 or any(isinstance(v, tuple) for v in value[:1])):
        return np.fromiter(value, dtype=object, count=len(value))
    return np.asarray(value)


def _match_axes(
    name: str, array: np.ndarray, axes: list[str], lengths: dict[str, tuple[int, str]]
) -> None:
    if array.ndim != len(axes):
        wanted = f"have shape ({', '.join(axes)})" if axes else "be a single number"
        raise ValueError(f"{name} must {wanted}, but has shape {array.shape}")
    for axis, length in zip(axes, array.shape):
        known, source = lengths.setdefault(axis, (length, name))
        if length != known:
            raise ValueError(
                f"Shapes do not match: {axis} is {known} in {source} but {length} in {name}"
            )
