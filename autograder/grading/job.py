"""The whole job for one submission. It touches no course folder, so it can run on any machine."""

import re
from dataclasses import replace

from autograder.grading.autograded import autograded_notebook
from autograder.grading.execute import run_notebooks, working_files
from autograder.grading.items import items_of
from autograder.grading.pictures import attach_pictures
from autograder.grading.repair.arrange import Step, repair
from autograder.grading.repair.choose import choose
from autograder.grading.runs import NotebookRun
from autograder.model.assignment import Assignment, Master
from autograder.model.attempt import File
from autograder.model.errors import Refusal, Unreadable
from autograder.model.result import Graded, Item, Result
from autograder.sandbox.runner import Runner

# What a notebook raises when confinement, or the machine, withholds something that it needs.
WITHHELD = re.compile(
    r"PermissionError|FileNotFoundError|ModuleNotFoundError|ImportError|URLError|ConnectionError"
    r"|gaierror|MemoryError"
)


def grade_work(runner: Runner, assignment: Assignment, work: list[File]) -> Graded:
    """A fault that one submission sets off holds that submission, and the others go on."""
    try:
        return _grade(runner, assignment, work)
    except (Refusal, OSError):
        raise
    except Unreadable as error:
        cause, retry = str(error), False
    except Exception as error:
        cause, retry = f"The grader failed on it: {error!r:.300}", True
    uses = {file.key: ("set aside", "the submission is held") for file in work}
    return Graded(Result(cause, uses=uses, retry=retry), {})


def _grade(runner: Runner, assignment: Assignment, work: list[File]) -> Graded:
    choice = choose(assignment, work)
    result = choice.result
    if result.held:
        return Graded(result, {})
    handed_in = [master for master in assignment.masters if master.name in choice.notebooks]
    repaired = {m.name: repair(m, choice.notebooks[m.name].cells) for m in handed_in}
    notebooks = [each.steps for each in repaired.values()]
    around = working_files(assignment, choice)
    runs = dict(zip(repaired, run_notebooks(runner, assignment, notebooks, around)))
    files = assignment.given_files | choice.files
    for master in assignment.masters:
        if run := runs.get(master.name):
            steps = repaired[master.name].steps
            attach_pictures(steps, choice.files)
            result.items += items_of(assignment, master, steps, run)
            result.notes += repaired[master.name].notes + _notes(run)
            result.seconds += run.seconds
        else:
            steps, run = _as_given(master, "released"), NotebookRun()
            result.items += map(_not_handed_in, items_of(assignment, master, steps, run))
        files[f"{master.name}.ipynb"] = autograded_notebook(master, steps, run)
    return Graded(result, files)


def _not_handed_in(item: Item) -> Item:
    return replace(item, score=0, is_attempted=False, message="This notebook was not handed in.")


def _notes(run: NotebookRun) -> list[str]:
    notes = [f"It imports {name}, which failed." for name in sorted(run.refused_imports)]
    for step, stopped in run.stopped.items():
        notes.append(f"{step.master.grade_id if step.master else 'An added cell'}: {stopped}")
    return notes


def _as_given(master: Master, text: str) -> list[Step]:
    """The master as a notebook to run: as `released`, or as the `model` with its solutions."""
    return [
        Step(cell.kind, getattr(cell, text), position, cell if cell.role else None, tags=cell.tags)
        for position, cell in enumerate(master.cells)
    ]


def rehearse(runner: Runner, assignment: Assignment) -> None:
    """If the instructor's own solution cannot run here, every student would get 0 for it."""
    if assignment.checks:  # A lesson's checks bring their own inputs.
        return runner.require_working()
    solved = [(master, _as_given(master, "model")) for master in assignment.masters]
    notebooks = {
        f"{m.name}.ipynb": autograded_notebook(m, steps, NotebookRun()) for m, steps in solved
    }
    files = {k: v for k, v in assignment.support.items() if k not in assignment.given_files}
    runs = run_notebooks(runner, assignment, [steps for _, steps in solved], files | notebooks)
    for (master, steps), run in zip(solved, runs):
        items = items_of(assignment, master, steps, run)
        if not any(item.score == 0 < item.points and not item.is_manual for item in items):
            continue
        for step, shown in run.cells.items():
            ran = shown.sealed or shown
            if any(WITHHELD.match(error["ename"]) for error in ran.errors):
                raise Refusal(
                    f"Your own {master.name}.ipynb fails when it is run as a submission is, so "
                    f"nobody was graded. In cell {step.position + 1:g}:\n{ran.problem}\n"
                    "Student code has no network, and reads only the assignment's own folder. "
                    "Name other folders in c.Grading.readable, or use --unconfined."
                )
