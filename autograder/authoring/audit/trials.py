"""Put one exercise's check to the test."""

import contextlib
import signal
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.authoring.audit.mutants import Mutant, mutants
from autograder.authoring.source import LessonSource
from autograder.authoring.walkthrough import (
    mistaken_answer,
    reference_answers,
    release,
    right_answers,
)
from autograder.model.course import Course
from course.checking.comparisons.actions import LossAtMost
from course.checking.frozen import Check
from course.checking.judge import Caller, caller_in, judge
from course.checking.lesson import PUBLIC_SEED, Exercise

MUTANT_SECONDS = 3


@dataclass
class Findings:
    lesson: str
    exercise: str
    mistakes: int
    right_answers: int = 0
    faults: list[str] = field(default_factory=list)
    caught: int = 0
    survivors: list[str] = field(default_factory=list)
    harmless: list[str] = field(default_factory=list)


def audit_exercise(home: Path, lesson: str, name: str, seeds: range) -> Findings:
    source = LessonSource(Course(home), lesson)
    exercise = source.exercises[name]
    earlier = exercise.right_namespace()
    reference = reference_answers(source)[f"{name}_answer"]
    # With the same writer's earlier answers, as in a real notebook.
    others = {
        style: "\n".join(cells.get(each, "") for each in [*exercise.needs, name])
        for style, cells in right_answers(source).items()
        if name in cells
    }
    wrong = {mistake: mistaken_answer(source, name, mistake) for mistake in exercise.mistakes}
    stub = next(cell.source for cell in release(source).cells if cell.id == f"{name}_answer")

    public = exercise.draw(PUBLIC_SEED)
    hidden = {} if exercise.is_fixed else {seed: exercise.draw(seed) for seed in seeds}
    checks = {PUBLIC_SEED: public} | hidden
    found = Findings(lesson, name, len(wrong), len(others))
    found.faults += [f"the mistake `{m}` is left out: {why}" for m, why in exercise.unfit.items()]
    for style, code in ({"reference": reference} | others).items():
        found.faults += _unexpected(f"the right answer `{style}`", _caller(code, earlier), checks)
    for mistake, code in wrong.items():
        call = _caller(code, earlier)
        found.faults += _unexpected(f"the mistake `{mistake}`", call, checks, mistake)
    if judge(public, _caller(stub, earlier)).status != "unattempted":
        found.faults.append("the stub is not reported as unattempted")
    if any(_inputs(check) == _inputs(public) for check in hidden.values()):
        found.faults.append("the hidden cases are the public ones: draw them from `rng`")
    if hidden:
        graded_on = [public, hidden[seeds[0]]]
        _try_mutants(found, exercise, graded_on)
    return found


def _unexpected(who: str, call: Caller, checks: dict[int, Check], mistake: str = "") -> list[str]:
    """A right answer must pass under every seed, and a mistake must be named under every one."""
    verdicts = {seed: judge(check, call) for seed, check in checks.items()}
    odd = [s for s, v in verdicts.items() if (v.mistake != mistake if mistake else not v.passed)]
    if not odd:
        return []
    verdict = verdicts[odd[0]]
    got = f"taken for `{verdict.mistake}`" if verdict.mistake else verdict.message or "passes"
    return [f"{who}, under {len(odd)} of {len(checks)} seeds (first: {odd[0]}): {got}"]


def _try_mutants(found: Findings, exercise: Exercise, checks: list[Check]) -> None:
    candidates = mutants(exercise.code)
    for mutant in candidates:
        if not _survives(mutant, exercise.right_namespace(), checks):
            found.caught += 1
        elif reason := _why_harmless(mutant, exercise):
            found.harmless.append(f"{mutant.change}  ({reason})")
        else:
            found.survivors.append(mutant.change)
    for change in exercise.harmless_mutants:
        if not any(_covers(change, mutant) for mutant in candidates):
            found.faults.append(f"`{change}` is declared harmless, but there is no such mutant")


def _why_harmless(mutant: Mutant, exercise: Exercise) -> str:
    if mutant.is_symmetry:
        return "The order cannot matter."
    if isinstance(exercise.same, LossAtMost):
        return "Any method that clears the bar is right."
    declared = exercise.harmless_mutants.items()
    return next((reason for change, reason in declared if _covers(change, mutant)), "")


def _covers(declared: str, mutant: Mutant) -> bool:
    """`old -> ...` stands for every change within `old`."""
    if declared.endswith(" -> ..."):
        return mutant.change.partition(" -> ")[0] in declared
    return mutant.change == declared


class _TooSlow(BaseException):
    """Not an Exception, so that the probe does not catch it and try the next example."""


def _survives(mutant: Mutant, earlier: dict[str, Any], checks: list[Check]) -> bool:
    with contextlib.suppress(_TooSlow), _cpu_limit(MUTANT_SECONDS):
        call = _caller(mutant.code, earlier)
        return all(judge(check, call).passed for check in checks)
    return False


@contextlib.contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _TooSlow

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _caller(code: str, earlier: dict[str, Any]) -> Caller:
    """Run an answer's cell. If it raises, the check then finds the answer missing."""
    namespace = dict(earlier)
    with contextlib.suppress(Exception):
        exec(code, namespace)
    return caller_in(namespace)


def _inputs(check: Check) -> list[Any]:
    return [example.inputs for example in check.examples]
