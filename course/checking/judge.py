"""Decide whether an answer is right and, if it is not, what to tell the student."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from course.checking.advice import advice_on
from course.checking.comparisons import Drawing, Mismatch
from course.checking.digest import digest, without_names
from course.checking.frozen import Check, Example
from course.checking.numbers import is_telling
from course.checking.plain import Opaque, decode
from course.checking.probe import Outcome, probe
from course.checking.relations import relate
from course.checking.show import labelled

# Runs the student's answer on a check's examples, wherever that answer lives.
Caller = Callable[[Check], list[Outcome]]

RETURNS_NOTHING = "returns_nothing"
RULED_OUT = "ruled_out"


@dataclass(frozen=True)
class Verdict:
    """`outputs` is a digest, shared by answers that fail the public examples in the same way.

    `uses` are the earlier exercises that a failed answer's code names, itself or in its helpers.
    `builds_on` are wrong ones: it passed with their references, or its failure is put down to them.
    `errors` are the types of those that it raised.
    """

    status: Literal["passed", "failed", "unattempted"]
    message: str = ""
    mistake: str = ""
    outputs: str = ""
    uses: tuple[str, ...] = ()
    builds_on: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def is_own_fault(self) -> bool:
        """Whether there is a fault to look for in this answer's own code."""
        return self.status == "failed" and not self.builds_on and self.mistake != RULED_OUT


@dataclass(frozen=True, eq=False)
class Trial:
    """How an answer did on one example."""

    example: Example
    outcome: Outcome
    value: Any = None
    mismatch: Mismatch | None = None

    @property
    def returned(self) -> bool:
        return "value" in self.outcome

    @property
    def failed(self) -> bool:
        return not self.returned or self.mismatch is not None


def caller_in(namespace: dict[str, Any]) -> Caller:
    return lambda check: probe(
        namespace,
        check.name,
        check.call,
        [example.inputs for example in check.examples],
        check.ruled_out,
    )


def judge(check: Check, call: Caller, *, secret: bool = False) -> Verdict:
    """With `secret`, the message shows nothing of the inputs, nor of what was made from them."""
    trials = [_try(check, *pair) for pair in zip(check.examples, call(check), strict=True)]
    if (shortcut := trials[0].outcome.get("shortcut")) in check.ruled_out:
        message = (
            f"Your answer calls `{shortcut}`, which this exercise rules out. Write it yourself."
        )
        return Verdict("failed", message, RULED_OUT)
    failures = [trial for trial in trials if trial.failed]
    size = len(trials) // check.same.tries
    draws = [trials[start : start + size] for start in range(0, len(trials), size)]
    if any(not any(trial.failed for trial in draw) for draw in draws):
        return Verdict("passed")
    verdict = _not_attempted(check, failures[0].outcome) or _failure(check, trials, secret)
    if verdict.status == "unattempted":
        return verdict
    outputs = "" if secret else digest([_result(trial) for trial in trials])
    errors = (
        () if secret else tuple(str(t.outcome["error"]) for t in trials if "error" in t.outcome)
    )
    uses = _needs_used(check, trials[0].outcome)
    return replace(verdict, outputs=outputs, uses=uses, errors=errors)


def _failure(check: Check, trials: list[Trial], secret: bool) -> Verdict:
    first = next(trial for trial in trials if trial.failed)
    if mistake := _known_mistake(check, trials):
        return Verdict("failed", check.sentences[mistake], mistake)
    if first.returned and first.value is None and not check.is_fixed:
        did = "prints its result but" if first.outcome.get("printed") else "runs but"
        message = f"`{check.name}` {did} returns nothing. Hand the result back with `return`."
        return Verdict("failed", message, RETURNS_NOTHING)
    return Verdict("failed", _describe_secret(first) if secret else _describe(check, trials))


def blame_earlier(verdict: Verdict, broken: Sequence[str], may_earn: bool = True) -> Verdict:
    """A failure says little while an exercise that this one calls is still wrong."""
    builds_on = tuple(name for name in broken if name in verdict.uses)
    if verdict.status != "failed" or not builds_on:
        return verdict
    names = " and ".join(f"`{name}`" for name in builds_on)
    message = f"This exercise builds on {names}, which must be put right first."
    if may_earn:
        message += f" It may still earn its marks: the grader also tries it with a right {names}."
    return replace(verdict, message=message, mistake="", outputs="", builds_on=builds_on)


def _needs_used(check: Check, outcome: Outcome) -> tuple[str, ...]:
    used = outcome.get("uses")
    # An answer that was stopped tells nothing of itself, and may use any of them.
    return tuple(need for need in check.needs if not isinstance(used, list) or need in used)


def _result(trial: Trial) -> Any:
    if trial.returned:
        return trial.value
    outcome = trial.outcome
    message = without_names(str(outcome.get("message")))
    return f"{outcome.get('stopped', outcome.get('error'))}: {message}"


def _try(check: Check, example: Example, outcome: Outcome) -> Trial:
    if "value" not in outcome:
        return Trial(example, outcome)
    try:
        value = decode(outcome["value"])
    except Exception:  # It comes from the student's process, and may be anything.
        value = Opaque("something unreadable")
    return Trial(example, outcome, value, check.same.mismatch(value, example.expected))


def _not_attempted(check: Check, outcome: Outcome) -> Verdict | None:
    if "undefined" in outcome:
        message = f"Not attempted yet: `{check.name}` is not defined. Fill in its cell and run it."
        return Verdict("unattempted", message)
    if outcome.get("error") != "NotImplementedError":
        return None
    stub = str(outcome.get("function", check.name)).partition(".")[0]
    if stub != check.name:
        return Verdict("failed", f"It calls `{stub}`, which is not attempted yet.")
    message = "Not attempted yet. Replace `raise NotImplementedError()`, and run that cell again."
    return Verdict("unattempted", message)


def _known_mistake(check: Check, trials: list[Trial]) -> str:
    """The mistake whose outputs are most like the student's, if any is like them enough.

    It must explain the first failure and most of the others. Asking for all of them would miss
    the student who has a second, smaller fault that only a hard example shows.
    """
    failures = sum(trial.failed and trial.returned for trial in trials)
    first = next(trial for trial in trials if trial.failed)

    def explains(name: str, trial: Trial) -> bool:
        if not trial.returned or name not in trial.example.mistaken:
            return False
        return check.same.mismatch(trial.value, trial.example.mistaken[name]) is None

    best, best_count = "", 0
    for name in check.sentences:
        if first.returned and not explains(name, first):
            continue
        explained = [trial for trial in trials if explains(name, trial)]
        # Where the student is right, the mistake must be right too.
        contradicted = sum(not t.failed for t in trials) > sum(not t.failed for t in explained)
        enough = 2 * sum(trial.failed for trial in explained) > failures
        # Simple fractions agree by chance too often for most of them to be enough.
        if not is_telling([trial.value for trial in explained if trial.failed]):
            enough = enough and all(
                t in explained for t in trials if t.returned and name in t.example.mistaken
            )
        if enough and not contradicted and len(explained) > best_count:
            best, best_count = name, len(explained)
    return best


def _describe(check: Check, trials: list[Trial]) -> str:
    trial = next(trial for trial in trials if trial.failed)
    if "stopped" in trial.outcome:
        return str(trial.outcome["stopped"])
    if check.is_fixed:
        problem = trial.mismatch.problem if trial.mismatch else _cause(check, trial.outcome)
        return f"`{check.name}` is not right yet: {problem}."
    lines = [labelled(f"{name} = ", value) for name, value in decode(trial.example.inputs).items()]
    lines.append(check.call)
    if trial.mismatch is None:
        headline = _cause(check, trial.outcome)
    else:
        wanted = f", and should be {trial.mismatch.wanted}" if trial.mismatch.wanted else ""
        headline = f"The result is wrong: {trial.mismatch.problem}{wanted}."
        results = [(each.value, each.example.expected) for each in trials if each.returned]
        if check.diagnoses and (relation := relate(check.same, results)):
            headline = f"{textwrap.fill(relation, 88)}\n{headline}"
        if not isinstance(check.same, Drawing):
            lines.append(labelled("gave ", trial.value))
    shown = textwrap.indent("\n".join(lines), "    ")
    return f"{headline}\nExample ({trial.example.label}):\n{shown}"


def _describe_secret(trial: Trial) -> str:
    if "stopped" in trial.outcome:
        return f"It passes the public examples, but not the hidden ones. {trial.outcome['stopped']}"
    did = "gives a wrong result" if trial.returned else "raises an error"
    return f"It passes the public examples, but {did} on a hidden one ({trial.example.label})."


def _cause(check: Check, outcome: Outcome) -> str:
    error = f"{outcome.get('error')}: {outcome.get('message')}".removesuffix(": ")
    if "line" not in outcome:
        return f"Your answer could not be used as the exercise describes. {error}"
    place = f"in `{outcome.get('function')}`, line {outcome['line']} of its cell"
    advice = textwrap.fill(advice_on(error), 88) if check.diagnoses else ""
    return (
        f"Your code raised an error {place}:\n    {outcome.get('code')}\n{error}\n{advice}".strip()
    )
