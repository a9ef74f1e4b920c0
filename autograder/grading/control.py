"""The master is the control: what it cannot earn in the grader, no student loses for good."""

import re
from dataclasses import dataclass, field

from autograder.grading.autograded import autograded_notebook
from autograder.grading.execute import run_notebooks
from autograder.grading.items import items_of
from autograder.grading.runs import NotebookRun
from autograder.model.assignment import Assignment
from autograder.model.errors import Refusal, Unreadable
from autograder.model.result import Key
from autograder.sandbox.runner import Runner
from course.repair.arrange import Step, as_given
from course.repair.cells import Master

# What a notebook raises when confinement, or the machine, withholds something that it needs.
WITHHELD = re.compile(
    r"PermissionError|FileNotFoundError|ModuleNotFoundError|ImportError|URLError|ConnectionError"
    r"|gaierror|MemoryError"
)
PRIVATE_IMPORT = re.compile(r"\b(?:import|from) (?:solutions_pkg|checks)\b")
UNPACK = "{name} = __import__('pickle').loads(__import__('base64').b64decode('{packed}'))"


@dataclass(frozen=True)
class Control:
    """What went wrong for the master. No text of its run is kept: it could quote a solution.

    `unearned` has a sentence for each test at which it lost marks. `failing` has the number of
    each given cell that failed, by its code.
    """

    unearned: dict[Key, str] = field(default_factory=dict)
    failing: dict[str, int] = field(default_factory=dict)


def rehearse(runner: Runner, assignment: Assignment) -> Control:
    """Grade the instructor's own solution, as a submission is graded."""
    solved = [(master, _solved(master, assignment)) for master in assignment.masters]
    files = {
        name: assignment.support[name]
        for name in assignment.support.keys() - assignment.given_files
    }
    if not assignment.setup.is_lesson:
        files |= {f"{m.name}.ipynb": autograded_notebook(m, s, NotebookRun()) for m, s in solved}
    control = Control()
    try:
        runs = run_notebooks(runner, assignment, [steps for _, steps in solved], files)
    except Unreadable as error:
        tests = [(m.name, c.grade_id) for m in assignment.masters for c in m.cells if c.is_test]
        return Control(dict.fromkeys(tests, f"The master could not be graded. {error}"))
    for (master, steps), run in zip(solved, runs):
        failed = [step for step, ran in run.cells.items() if ran.problem]
        given = [step for step in failed if not (step.master and step.master.is_answer)]
        control.failing.update({step.source: int(step.position) + 1 for step in given})
        for item in items_of(assignment, master, steps, run):
            # A reference that could not be packed was never tried.
            was_tried = assignment.references.get(item.grade_id) != ""
            if item.has_lost_marks and not item.is_manual and was_tried:
                _refuse_if_withheld(master, run, assignment)
                first = f", and its cell {int(failed[0].position) + 1} fails" if failed else ""
                earned = f"{item.score:g} of {item.points:g} for {item.grade_id}"
                control.unearned[item.key] = f"The master itself gets {earned}{first}."
    return control


def _solved(master: Master, assignment: Assignment) -> list[Step]:
    """A lesson's answer that imports its reference, as no submission can, is handed it."""
    steps = as_given(master, "model")
    for step in steps:
        name = step.master.grade_id.removesuffix("_answer") if step.master else ""
        if name in assignment.references and PRIVATE_IMPORT.search(step.source):
            step.source = UNPACK.format(name=name, packed=assignment.references[name])
    return steps


def _refuse_if_withheld(master: Master, run: NotebookRun, assignment: Assignment) -> None:
    """The instructor can mend this at once, which is quicker than reviewing the class."""
    for step, shown in run.cells.items():
        ran = shown.sealed or shown
        if not assignment.setup.is_lesson and any(
            WITHHELD.match(error["ename"]) for error in ran.errors
        ):
            raise Refusal(
                f"Your own {master.name}.ipynb fails when it is run as a submission is, so "
                f"nobody was graded. In cell {step.position + 1:g}:\n{ran.problem}\n"
                "Student code has no network, and reads only the assignment's own folder. "
                "Name other folders in c.Grading.readable, or use --unconfined."
            )
