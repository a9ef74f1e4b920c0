"""Call a reference that lives elsewhere, so that only plain values cross.

A function or random generator among the arguments stays with the answer, and a number stands for
it. When the reference calls it, the answer's side makes that call, and asks again with the result.
"""

import contextlib
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

import numpy as np

from course.checking.plain import decode, encode
from course.checking.probe import Outcome

# Calls the reference of the named exercise on encoded arguments.
Lender = Callable[[str, Any], Outcome]
HELD = "held by the answer"


@contextlib.contextmanager
def standing_in(
    namespace: dict[str, Any], tested: str, names: Sequence[str], lend: Lender
) -> Iterator[None]:
    """The answer's side: within the block, these names lead to the lender."""
    with contextlib.ExitStack() as stack:
        for name in names:
            own: Any = namespace.get(name)
            if name in namespace:
                stack.callback(namespace.__setitem__, name, own)
            else:
                stack.callback(namespace.pop, name, None)
            namespace[name] = stand_in = _stand_in(name, lend)
            # An alias, a default argument or `np.vectorize` holds the function, not its name.
            is_own = type(own) is FunctionType and own.__globals__ is namespace
            if is_own and not own.__closure__ and own is not namespace.get(tested):
                stack.callback(setattr, own, "__code__", own.__code__)
                constants = [stand_in if c == "stand-in" else c for c in _relay.__code__.co_consts]
                own.__code__ = _relay.__code__.replace(co_consts=tuple(constants))
        yield


def _relay(*positional: Any, **named: Any) -> Any:
    target: Any = "stand-in"
    return target(*positional, **named)


def _stand_in(name: str, lend: Lender) -> Callable[..., Any]:
    def stand_in(*positional: Any, **named: Any) -> Any:
        held: list[Any] = []

        def hold(value: Any) -> Any:
            if not (callable(value) or isinstance(value, np.random.Generator)):
                return value
            held.append(value)
            return {HELD: len(held) - 1}

        sent = [encode(_swapped((positional, named), hold))]
        while "call" in (outcome := _unwatched(lend, name, sent)):
            number, method, (arguments, keywords) = decode(outcome["call"])
            function = getattr(held[number], method) if method else held[number]
            sent.append(encode(_swapped(function(*arguments, **keywords), hold)))
        if "value" not in outcome:
            raise (ValueError if outcome.get("error") == "ValueError" else TypeError)(name)
        return decode(outcome["value"])

    return stand_in


def _unwatched(lend: Lender, name: str, sent: list[Any]) -> Outcome:
    """What the reference calls must not count as the answer's shortcut."""
    watcher = sys.getprofile()
    sys.setprofile(None)
    try:
        return lend(name, sent)
    finally:
        sys.setprofile(watcher)


def call_reference(reference: Callable[..., Any], sent: Any) -> Outcome:
    """The lender's side. `sent` has the arguments, then the results of the calls asked for."""

    def next_value() -> Any:
        return _swapped(decode(next(waiting)), as_held)

    def as_held(value: Any) -> Any:
        return _Held(value[HELD], "", next_value) if _is_number_of_held(value) else value

    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            waiting = iter(sent)
            positional, named = next_value()
            return {"value": encode(reference(*positional, **named))}
    except _NeedsCall as call:
        return {"call": encode(call.args)}
    except Exception as error:
        return {"error": "ValueError" if isinstance(error, ValueError) else "TypeError"}


class _NeedsCall(BaseException):
    """Not an Exception, so that no reference catches it."""


@dataclass(frozen=True)
class _Held:
    number: int
    method: str
    next_result: Callable[[], Any]

    def __call__(self, *positional: Any, **named: Any) -> Any:
        try:
            return self.next_result()
        except StopIteration:
            raise _NeedsCall(self.number, self.method, (positional, named)) from None

    def __getattr__(self, method: str) -> "_Held":
        if method.startswith("_"):
            raise AttributeError(method)
        return replace(self, method=method)


def _is_number_of_held(value: Any) -> bool:
    return isinstance(value, dict) and HELD in value


def _swapped(value: Any, swap: Callable[[Any], Any]) -> Any:
    """With `swap` applied to each item in its lists, tuples and dictionaries."""
    if isinstance(value, dict) and not _is_number_of_held(value):
        return {key: _swapped(item, swap) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_swapped(item, swap) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return swap(value)
