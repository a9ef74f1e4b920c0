"""Fit the course's limits into Gradescope's. A mark that the difference may cost is provisional."""

import re
import time
from collections.abc import Callable
from dataclasses import replace

from autograder.gradescope.apart import apart
from autograder.model.assignment import Assignment
from autograder.model.limits import MB, Limits
from autograder.model.result import Result, Review

# What the grader and a notebook's libraries take, before any cell has run.
GRADER_MB = 400
# On half a CPU each cell takes twice as long, and a notebook may be played twice.
SLOWDOWN = 4
# A library in C may abort or exit when it is given no memory.
OUT_OF_MEMORY = re.compile(r"MemoryError|MB of memory|crashed Python|made Python exit")
TOO_LONG = "It needs more time or memory than Gradescope allows. Is there an endless loop?"


class _Hurried(Limits):
    @property
    def idle_seconds(self) -> float:
        return 2 * self.cell_seconds


def within_memory(assignment: Assignment, memory_mb: int) -> Assignment:
    limits = assignment.setup.limits
    memory = min(limits.memory, (memory_mb - GRADER_MB) * MB)
    return _with_limits(assignment, replace(limits, memory=memory))


def grade_within(
    grade: Callable[[Assignment], Result], assignment: Assignment, memory_mb: int, deadline: float
) -> Result:
    """With the course's time limits if that ends soon enough, or else again with short ones."""
    fitted = within_memory(assignment, memory_mb)
    result = apart(lambda: grade(fitted), _seconds_until(deadline) * 2 / 3)
    if result is None:
        hurried = _hurried(fitted, _seconds_until(deadline))
        result = apart(lambda: grade(hurried), _seconds_until(deadline))
        result = result or Result(TOO_LONG)
        seconds = hurried.setup.limits.cell_seconds
        _doubt(result, f"To finish within Gradescope's limits, each cell was given {seconds:g} s.")
    if fitted.setup.limits != assignment.setup.limits and _ran_out_of_memory(result):
        _doubt(result, "It may have run out of memory, of which Gradescope gives it less.")
    return result


def _seconds_until(deadline: float) -> float:
    return max(0, deadline - time.monotonic())


def _hurried(assignment: Assignment, seconds: float) -> Assignment:
    """Short enough for every answer and every test to run for ever."""
    cells = [cell for master in assignment.masters for cell in master.cells if cell.kind == "code"]
    count = sum(cell.is_answer or cell.is_graded for cell in cells) + 1
    limits = assignment.setup.limits
    each = min(limits.cell_seconds, max(0.2, round(seconds / SLOWDOWN / count, 1)))
    # Follow-through may play the notebook again for each exercise.
    checks = {name: replace(check, may_borrow=()) for name, check in assignment.checks.items()}
    short = replace(_Hurried(**vars(limits)), cell_seconds=each)
    return _with_limits(replace(assignment, checks=checks), short)


def _with_limits(assignment: Assignment, limits: Limits) -> Assignment:
    return replace(assignment, setup=replace(assignment.setup, limits=limits))


def _ran_out_of_memory(result: Result) -> bool:
    errors = [answer.error for item in result.items for answer in item.answers]
    messages = [item.message for item in result.items]
    return any(map(OUT_OF_MEMORY.search, [*result.notes, *messages, *errors]))


def _doubt(result: Result, message: str) -> None:
    for item in result.items:
        if item.has_lost_marks and not item.is_manual:
            item.reviews.append(Review("Gradescope's limits", message))
