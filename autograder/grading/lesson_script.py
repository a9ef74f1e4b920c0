"""Which cells of a lesson run, and what their process is asked."""

from collections.abc import Sequence

from autograder.grading.player import Script
from autograder.grading.runs import runnable
from autograder.grading.saved import saved_figures
from autograder.model.assignment import Assignment
from autograder.sandbox.session import Request
from course.checking.frozen import Check
from course.repair.arrange import Step
from course.repair.names import defined_names, global_names


def exercise_of(step: Step, assignment: Assignment) -> str:
    """The exercise that this cell checks, if it is a check cell."""
    is_check = step.master and step.master.is_test and step.master.grade_id in assignment.checks
    return step.master.grade_id if step.master and is_check else ""


def lesson_script(steps: list[Step], assignment: Assignment, restore: bool) -> Script:
    """It holds nothing hidden. With `restore`, the lesson's modules are put back at each cell."""
    script: Script = {}
    for step in _worth_running(runnable(steps)):
        if name := exercise_of(step, assignment):
            script[step] = call_request(assignment.checks[name].public, restore)
        else:
            is_marked = bool(step.master and step.master.is_graded)
            script[step] = cell_request(step, is_marked and not saved_figures(step), restore)
    return script


def cell_request(step: Step, draw: bool, restore: bool = False) -> Request:
    master = step.master
    is_locked = bool(master and master.is_locked)
    sets = sorted(defined_names(step.source)) if is_locked else []
    modules = {"is_locked": is_locked, "sets": sets, "restore": restore and master is not None}
    source = master.released if master and master.has_hidden_tests else step.source
    return {"source": source, "draw": draw, "modules": modules}


def call_request(check: Check, restore: bool, borrow: Sequence[str] = ()) -> Request:
    inputs = [example.inputs for example in check.examples]
    probe = {"name": check.name, "call": check.call, "inputs": inputs, "ruled_out": check.ruled_out}
    return {"probe": probe, "restore": restore, "borrow": list(borrow)}


def _worth_running(code: list[Step]) -> list[Step]:
    """Display cells are skipped, unless a cell that runs may read a name that they set."""
    locked = [step for step in code if step.master and step.master.is_locked]
    skipped = {step for step in locked if step.master and step.master.display_only}
    # A name that is set in any case is no reason to run a display cell that sets it again.
    always = {name for step in locked if step not in skipped for name in defined_names(step.source)}
    # A function reads its names when it is called, so it may stand above the cell that sets them.
    wanted = {name for step in code if step not in skipped for name in global_names(step.source)}
    while needed := {step for step in skipped if (wanted - always) & defined_names(step.source)}:
        skipped -= needed
        wanted |= {name for step in needed for name in global_names(step.source)}
    return [step for step in code if step not in skipped]
