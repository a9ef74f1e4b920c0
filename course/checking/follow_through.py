"""One slip costs once: a failed answer is tried again with the wrong ones that it calls put right.

The references stay with the grader. The answer calls stand-ins, and only plain values cross.
"""

import contextlib
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from types import FunctionType
from typing import Any

import numpy as np

from course.checking.frozen import Check
from course.checking.hidden import FullCheck
from course.checking.judge import Verdict, blame_earlier, judge
from course.checking.plain import decode, encode
from course.checking.probe import Outcome

# Calls the reference of the named exercise on encoded arguments.
Lender = Callable[[str, Any], Outcome]
# Runs the answer on a check's examples, with stand-ins for these exercises that ask the lender.
Borrower = Callable[[Check, Sequence[str], Lender], list[Outcome]]


def follow_through(
    full: FullCheck,
    verdict: Verdict,
    earlier: Mapping[str, Verdict],
    borrow: Borrower,
    lend: Lender,
) -> Verdict:
    """The verdict that earns the marks, given `verdict` on the answer as it stands."""
    right = {name for name, each in earlier.items() if each.passed}
    wrong = [name for name in full.may_borrow if name not in right]
    asked: set[str] = set()

    def lend_wrong_only(name: str, arguments: Any) -> Outcome:
        if name not in wrong:
            return {"error": "LookupError"}
        asked.add(name)
        return lend(name, arguments)

    def passes(check: Check) -> bool:
        outcomes = borrow(check, wrong, lend_wrong_only)
        return bool(asked) and judge(check, lambda _: outcomes, secret=True).passed

    can_gain = verdict.status == "failed" and wrong and not full.public.is_fixed
    passed = can_gain and passes(full.public) and passes(full.hidden)
    if not (builds_on := tuple(name for name in wrong if name in asked)):
        untried = [name for name in full.public.needs if name not in {*right, *wrong}]
        return blame_earlier(verdict, untried, may_earn=False)
    names = " and ".join(f"`{name}`" for name in builds_on)
    if passed:
        message = f"It passes with a right {names} in place of yours, so it earns its marks."
        return Verdict("passed", message, builds_on=builds_on)
    message = (
        f"This exercise builds on {names}, which must be put right first. "
        f"It was also tried with a right {names}, and did not pass."
    )
    return replace(verdict, message=message, mistake="", outputs="", builds_on=builds_on)


def call_reference(reference: Callable[..., Any], arguments: Any) -> Outcome:
    """The lender's side of a stand-in's call."""
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            positional, named = decode(arguments)
            return {"value": encode(reference(*positional, **named))}
    except Exception as error:
        return {"error": "ValueError" if isinstance(error, ValueError) else "TypeError"}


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
        # What the reference calls must not count as the answer's shortcut.
        watcher = sys.getprofile()
        sys.setprofile(None)
        try:
            outcome = lend(name, encode((positional, named)))
        finally:
            sys.setprofile(watcher)
        if "value" not in outcome:
            raise (ValueError if outcome.get("error") == "ValueError" else TypeError)(name)
        return decode(outcome["value"])

    return stand_in
