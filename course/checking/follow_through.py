"""One slip costs once: a failed answer is tried again with the wrong ones that it calls put right.

The references stay with the grader. The answer calls stand-ins, and only plain values cross.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from course.checking.frozen import Check
from course.checking.hidden import FullCheck
from course.checking.judge import Verdict, blame_earlier, judge
from course.checking.probe import Outcome
from course.checking.stand_ins import Lender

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
