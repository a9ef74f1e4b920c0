"""On Gradescope: try the master once, and then grade each submission as `bayeslab grade` does."""

import contextlib
import functools
import json
import pickle
import time
from dataclasses import replace
from pathlib import Path

from autograder.gradescope.apart import apart
from autograder.gradescope.isolation import describe, isolated
from autograder.gradescope.limits import TOO_LONG, grade_within, within_memory
from autograder.gradescope.plan import CONTROL, PLAN, Plan
from autograder.gradescope.results import marks, refusal, results, shown_at_once
from autograder.grading.control import Control, rehearse
from autograder.grading.job import grade_work
from autograder.grading.repair.choose import choose
from autograder.lms.claims import Claim
from autograder.lms.entries import folder_entries
from autograder.lms.unpack import read_files
from autograder.model.assignment import Assignment
from autograder.model.attempt import File
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from autograder.model.people import Person
from autograder.model.result import Result
from autograder.sandbox.runner import Runner

# The shares of Gradescope's time by which the public checks, and all grading, must have ended.
PUBLIC_SHARE, WHOLE_SHARE = 0.35, 0.85


def set_up(source: Path) -> None:
    """What the master lacks is found now, while the instructor watches the image being built."""
    plan: Plan = pickle.loads((source / PLAN).read_bytes())
    assignment = within_memory(_isolated(plan.assignment, source), plan.memory_mb)

    def try_master() -> Control:
        with contextlib.closing(Runner(assignment.setup)) as runner:
            return rehearse(runner, assignment)

    try:
        control = apart(try_master, 60 * plan.minutes)
    except Refusal as error:
        cause = str(error).rpartition("\n")[0] or error  # Its last line is advice for `grade`.
        raise Refusal(
            f"{cause}\nOn Gradescope it has no network, and only the files in its own folder. "
            "`bayeslab gradescope` adds a library with --with, and memory with --memory-mb."
        ) from error
    if control is None:
        raise Refusal("The master needs more than --minutes or --memory-mb allow. Raise them.")
    for loss in control.unearned.values():
        print(f"{loss} Marks that students lose there will be provisional.")
    write_whole(source / CONTROL, pickle.dumps(control))
    print(f"The autograder for {assignment.name} is ready.")


def grade(source: Path) -> None:
    """results.json is written at each stage, and is true of it, in case the run is killed."""
    started, submission = time.monotonic(), source.parent / "submission"

    def report(content: object) -> None:
        write_whole(source.parent / "results" / "results.json", json.dumps(content, indent=1))

    report(refusal())
    plan: Plan = pickle.loads((source / PLAN).read_bytes())
    control = pickle.loads((source / CONTROL).read_bytes())
    assignment = _isolated(plan.assignment, source)

    def graded(version: Assignment, control: Control, share: float) -> Result:
        grade = functools.partial(_grade, submission, control)
        return grade_within(grade, version, plan.memory_mb, started + share * 60 * plan.minutes)

    # The public run comes first, so that nothing which saw a hidden test can leave word for it.
    if plan.is_exam:
        public = apart(lambda: choose(assignment, _files(submission)).result)
    else:
        public = graded(_as_released(assignment), Control(), PUBLIC_SHARE)
    shown = list(shown_at_once(assignment, public or Result(TOO_LONG)))
    report(results([*shown, *marks(assignment, Result(TOO_LONG))]))
    report(results([*shown, *marks(assignment, graded(assignment, control, WHOLE_SHARE))]))


def _isolated(assignment: Assignment, source: Path) -> Assignment:
    setup = isolated(assignment.setup, source)
    print(describe(setup), flush=True)
    return replace(assignment, setup=setup)


def _as_released(assignment: Assignment) -> Assignment:
    """With no hidden test, hidden example or reference."""
    masters = [
        replace(master, cells=[replace(cell, source=cell.released) for cell in master.cells])
        for master in assignment.masters
    ]
    checks = {
        name: replace(check, hidden=check.public, spare=check.public, may_borrow=())
        for name, check in assignment.checks.items()
    }
    return replace(assignment, masters=masters, checks=checks, references={})


def _grade(submission: Path, control: Control, assignment: Assignment) -> Result:
    with contextlib.closing(Runner(assignment.setup)) as runner:
        return grade_work(runner, assignment, control, _files(submission)).result


def _files(submission: Path) -> list[File]:
    entries = [entry for entry in folder_entries(submission) if not entry.is_clutter]
    return read_files([(Claim(Person(""), str(entry.path)), entry) for entry in entries])
