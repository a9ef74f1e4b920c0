"""The hidden half of a check cell that stock nbgrader runs inside the course folder."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autograder.model.lesson import declared_in, exercises_in
from autograder.model.secret import secret_seed
from course.checking.follow_through import follow_through
from course.checking.frozen import Check
from course.checking.hidden import FullCheck, judge_fully
from course.checking.judge import Verdict, caller_in
from course.checking.lesson import Exercise
from course.checking.probe import Outcome
from course.checking.stand_ins import Lender, call_reference, standing_in

# Of the check cells that this kernel has run.
_verdicts: dict[str, Verdict] = {}


def mark_answer(lesson: str, name: str, namespace: dict[str, Any]) -> Verdict:
    root, exercises = _find(lesson)
    full, call = FullCheck.draw(exercises[name], secret_seed(root), exercises), caller_in(namespace)

    def borrow(check: Check, names: Sequence[str], lend: Lender) -> list[Outcome]:
        with standing_in(namespace, name, names, lend):
            return call(check)

    def lend(other: str, arguments: Any) -> Outcome:
        return call_reference(exercises[other].reference, arguments)

    _verdicts[name] = follow_through(full, judge_fully(full, call), _verdicts, borrow, lend)
    return _verdicts[name]


@functools.cache
def _find(lesson: str) -> tuple[Path, dict[str, Exercise]]:
    for root in Path.cwd().parents:
        if ((folder := root / "source" / lesson) / "checks.py").is_file():
            return root, exercises_in(folder, declared_in(folder))
    raise FileNotFoundError(f"Hidden checks need the instructor's source/{lesson}/checks.py.")
