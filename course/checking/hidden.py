"""The public examples of an exercise, with the hidden ones that a grader draws."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from course.checking.frozen import Check
from course.checking.judge import Caller, Verdict, judge
from course.checking.lesson import PUBLIC_SEED, Exercise


@dataclass(frozen=True)
class FullCheck:
    """`spare` cases decide no mark. They supply a failing input that is safe to show.

    `may_borrow` are the earlier exercises whose references may stand in for the student's own.
    """

    public: Check
    hidden: Check
    spare: Check
    may_borrow: tuple[str, ...] = ()

    @classmethod
    def draw(
        cls, exercise: Exercise, seed: int, lesson: Mapping[str, Exercise] | None = None
    ) -> "FullCheck":
        public, hidden, spare = map(exercise.draw, (PUBLIC_SEED, seed, seed + 1))
        return cls(public, hidden, spare, _may_borrow(exercise, lesson) if lesson else ())


def _may_borrow(exercise: Exercise, lesson: Mapping[str, Exercise]) -> tuple[str, ...]:
    """One with the same parameters could be this answer in another form, unless it is needed."""
    names, own = list(lesson), _parameters(exercise)
    return tuple(
        name
        for name in names[: names.index(exercise.name)]
        if _parameters(lesson[name]) is not None
        and (name in exercise.needs or _parameters(lesson[name]) != own)
    )


def _parameters(exercise: Exercise) -> list[str] | None:
    """None unless it is a function: only values can cross from a reference to an answer."""
    is_function = inspect.isfunction(inspect.unwrap(exercise.reference))
    return list(inspect.signature(exercise.reference).parameters) if is_function else None


def judge_fully(full: FullCheck, call: Caller) -> Verdict:
    """The verdict on an answer as it stands: the public examples, then the hidden ones."""
    verdict = judge(full.public, call)
    if not verdict.passed or full.public.is_fixed:
        return verdict
    return explain_hidden(judge(full.hidden, call, secret=True), lambda: judge(full.spare, call))


def explain_hidden(verdict: Verdict, judge_spare: Callable[[], Verdict]) -> Verdict:
    """A failure on the hidden examples is shown by a spare one, if that fails too."""
    if verdict.passed or verdict.mistake or (shown := judge_spare()).passed:
        return verdict
    message = f"It passes the public examples, but not others.\n{shown.message}"
    return replace(shown, message=message, outputs="")
