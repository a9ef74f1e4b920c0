"""Judge what a process sent. In a class most outputs recur, and each is compared only once."""

import hashlib
import json

from autograder.sandbox.session import Reply
from course.checking.frozen import Check
from course.checking.judge import Verdict, judge
from course.checking.probe import Outcome

MOST_REMEMBERED = 4096
# By the check's identity, which stays its own while it is held here, and a digest of the outcomes.
_judged: dict[tuple[int, bytes], tuple[Check, Verdict]] = {}


def verdict_on(check: Check, outcomes: list[Outcome], secret: bool = False) -> Verdict:
    outcomes = [_without_own_names(outcome, check) for outcome in outcomes]
    key = id(check), hashlib.sha256(json.dumps([secret, outcomes]).encode()).digest()
    if not (found := _judged.get(key)):
        if len(_judged) >= MOST_REMEMBERED:
            _judged.clear()
        found = _judged[key] = check, judge(check, lambda _: outcomes, secret=secret)
    return found[1]


def _without_own_names(outcome: Outcome, check: Check) -> Outcome:
    used = outcome.get("uses")
    if not isinstance(used, list):
        return outcome
    return outcome | {"uses": [need for need in check.needs if need in used]}


def outcomes_in(reply: Reply, check: Check) -> list[Outcome]:
    if _is_whole(reply, check):
        return reply.items
    cause = reply.stopped or "It was interrupted before it gave a result."
    return [{"stopped": cause} for _ in check.examples]


def values_in(reply: Reply, check: Check) -> list[Outcome]:
    """For a process that has seen hidden inputs, which any text of its own could quote."""
    if not _is_whole(reply, check):
        return outcomes_in(reply, check)
    kept = [{"value": o["value"]} if "value" in o else {"error": "Error"} for o in reply.items]
    if (shortcut := reply.items[0].get("shortcut")) in check.ruled_out:
        kept[0]["shortcut"] = shortcut
    return kept


def _is_whole(reply: Reply, check: Check) -> bool:
    return not reply.stopped and len(reply.items) == len(check.examples)
