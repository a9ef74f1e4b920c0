"""Run a student's notebooks again for a marker, confined, with every figure drawn."""

from autograder.grading.execute import working_files
from autograder.grading.lesson_script import cell_request, exercise_of
from autograder.grading.outputs import CellRun
from autograder.grading.player import Player, cell_runs
from autograder.grading.repair.choose import choose
from autograder.grading.runs import runnable
from autograder.model.assignment import Assignment
from autograder.model.attempt import File
from autograder.model.errors import Unreadable
from autograder.sandbox.runner import Runner
from autograder.sandbox.session import Request
from course.repair.arrange import Step, repair


def redraw(
    runner: Runner, assignment: Assignment, work: list[File]
) -> dict[str, dict[Step, CellRun]]:
    """By notebook, each cell that ran, display cells included. Raises Unreadable for held work.

    Nothing hidden is run, so all of it may be shown to the student too.
    """
    choice = choose(assignment, work)
    if choice.result.held:
        raise Unreadable(choice.result.held)
    scripts = {}
    for master in assignment.masters:
        if found := choice.notebooks.get(master.name):
            steps = runnable(repair(master, found.cells).steps)
            cells = [step for step in steps if not exercise_of(step, assignment)]
            scripts[master.name] = {step: _request(step, assignment) for step in cells}
    files = working_files(assignment, choice)
    with runner.folder_with(files, assignment.given_files) as workspace:
        ran = cell_runs(Player(runner, assignment, workspace).play(list(scripts.values())))
    return {name: {step: ran[step] for step in script} for name, script in scripts.items()}


def _request(step: Step, assignment: Assignment) -> Request:
    request = cell_request(step, draw=True)
    return request if assignment.setup.is_lesson else {"source": request["source"], "draw": True}
