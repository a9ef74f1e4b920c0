"""Guards on the algorithms' arguments, kept apart so that each algorithm reads as mathematics.

Worked answers show a function without its guard.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

Function = TypeVar("Function", bound=Callable[..., Any])
CONDITIONS: dict[str, tuple[Callable[[np.ndarray], Any], str]] = {
    "": (np.isfinite, "NaN or infinite values; drop or fill them first"),
    "positive": (lambda a: np.isfinite(a) & (a > 0), "values that are NaN, infinite, zero or less"),
    "nonnegative": (lambda a: np.isfinite(a) & (a >= 0), "NaN, infinite or negative values"),
    "log": (lambda a: a < np.inf, "NaN or +inf, which is the logarithm of no probability"),
    "labels": (pd.notna, "missing labels"),
}


def shapes(**contracts: str) -> Callable[[Function], Function]:
    """Turn the named arguments into arrays, and refuse bad ones by name.

    A contract is the axes, then perhaps a colon and a key of CONDITIONS: "n d", "K: positive",
    "n: labels". Axes with the same letter must be equally long. "" is one number, "..." any shape.
    """

    def guard(function: Function) -> Function:
        signature = inspect.signature(function)

        @functools.wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            bound = signature.bind(*args, **kwargs)
            lengths: dict[str, tuple[int, str]] = {}
            for name, contract in contracts.items():
                if name in bound.arguments:
                    bound.arguments[name] = _admit(name, bound.arguments[name], contract, lengths)
            return function(*bound.args, **bound.kwargs)

        return cast(Function, guarded)

    return guard


def _admit(name: str, value: Any, contract: str, lengths: dict[str, tuple[int, str]]) -> Any:
    axes, _, condition = (part.strip() for part in contract.partition(":"))
    try:
        array = np.asarray(value, dtype=None if condition == "labels" else float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    if axes != "...":
        _match_axes(name, array, axes.split(), lengths)
    holds, fault = CONDITIONS[condition]
    if not np.all(holds(array)):
        raise ValueError(f"{name} has {fault}")
    return array if axes else array.item()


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
