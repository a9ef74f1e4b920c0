"""The whole job for one submission. It touches no course folder, so it can run on any machine."""

from dataclasses import replace

from autograder.grading.autograded import autograded_notebook
from autograder.grading.control import Control
from autograder.grading.execute import run_notebooks, working_files
from autograder.grading.items import items_of
from autograder.grading.obstacles import missing_module
from autograder.grading.pictures import attach_pictures
from autograder.grading.repair.choose import choose
from autograder.grading.reviews import review_losses
from autograder.grading.runs import NotebookRun
from autograder.model.assignment import Assignment
from autograder.model.attempt import File
from autograder.model.errors import Refusal, Unreadable
from autograder.model.result import Graded, Item, Result
from autograder.sandbox.runner import Runner
from course.repair.arrange import as_given, repair


def grade_work(
    runner: Runner, assignment: Assignment, control: Control, work: list[File]
) -> Graded:
    """A fault that one submission sets off holds that submission, and the others go on."""
    try:
        return _grade(runner, assignment, control, work)
    except (Refusal, OSError):
        raise
    except Unreadable as error:
        cause, retry = str(error), False
    except Exception as error:
        cause, retry = f"The grader failed on it: {error!r:.300}", True
    uses = {file.key: ("set aside", "the submission is held") for file in work}
    return Graded(Result(cause, uses=uses, retry=retry), {})


def _grade(runner: Runner, assignment: Assignment, control: Control, work: list[File]) -> Graded:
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
            items = items_of(assignment, master, steps, run)
            review_losses(items, steps, run, control, assignment)
            result.items += items
            result.notes += repaired[master.name].notes + _notes(run, items)
            result.seconds += run.seconds
        else:
            steps, run = as_given(master, "released"), NotebookRun()
            result.items += map(_not_handed_in, items_of(assignment, master, steps, run))
        files[f"{master.name}.ipynb"] = autograded_notebook(master, steps, run)
    return Graded(result, files)


def _not_handed_in(item: Item) -> Item:
    return replace(item, score=0, is_attempted=False, message="This notebook was not handed in.")


def _notes(run: NotebookRun, items: list[Item]) -> list[str]:
    errors = [error for ran in run.cells.values() for error in ran.errors]
    missing = run.refused_imports | {missing_module(e["ename"], e["evalue"]) for e in errors}
    missing -= {word for item in items for review in item.reviews for word in review.cause.split()}
    notes = [f"It imports {name}, which failed." for name in sorted(missing - {""})[:5]]
    for step, stopped in run.stopped.items():
        notes.append(f"{step.master.grade_id if step.master else 'An added cell'}: {stopped}")
    return notes
