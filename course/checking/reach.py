"""Which of a notebook's names an answer leads to, through its own code and its helpers'."""

import dis
import functools
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any


def reachable(namespace: dict[str, Any], name: str) -> dict[str, Any]:
    """`name` first, then the global names that it reads, and so on, each with its value."""
    found: dict[str, Any] = {}
    waiting = [name]
    while waiting:
        each = waiting.pop(0)
        if each in found or each not in namespace:
            continue
        found[each] = namespace[each]
        for function in functions_in(found[each]):
            if function.__globals__ is namespace:
                waiting += globals_read(function.__code__)
                # A helper may also be held as a default, as in `def f(X, cov=covariance_matrix)`.
                defaults = function.__defaults__ or ()
                waiting += [held.__name__ for held in defaults if type(held) is FunctionType]
    return found


def functions_in(value: Any, depth: int = 3) -> Iterator[FunctionType]:
    """A function itself, the methods of a class, or what a wrapper such as `np.vectorize` holds."""
    if isinstance(value, FunctionType):
        yield value
    if isinstance(value, type):
        inner = [member for base in value.__mro__[:-1] for member in vars(base).values()]
    elif isinstance(value, property):
        inner = [value.fget]
    elif isinstance(value, staticmethod | classmethod):
        inner = [value.__func__]
    elif isinstance(value, functools.partial):
        inner = [value.func, *value.args, *value.keywords.values()]
    elif callable(value):
        held = getattr(value, "__dict__", {})
        inner = [held[key] for key in ("__wrapped__", "pyfunc") if key in held]
    else:
        inner = []
    for member in inner if depth else ():
        yield from functions_in(member, depth - 1)


@functools.lru_cache(maxsize=256)
def globals_read(code: CodeType) -> tuple[str, ...]:
    reads = ("LOAD_GLOBAL", "LOAD_NAME")
    names = [step.argval for step in dis.get_instructions(code) if step.opname in reads]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += globals_read(constant)
    return tuple(names)
