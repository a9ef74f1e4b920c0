"""Run a submission's repaired notebooks, confined."""

from autograder.grading.plain_run import run_plain
from autograder.grading.player import Player
from autograder.grading.repair.choose import Selection
from autograder.grading.runs import NotebookRun
from autograder.model.assignment import Assignment
from autograder.sandbox.runner import Runner
from autograder.sandbox.workspace import Files
from course.repair.arrange import Step


def working_files(assignment: Assignment, choice: Selection) -> Files:
    """The student's files. A plain test may open the notebook itself, as it can under nbgrader."""
    notebooks = {f"{name}.ipynb": each.file.content for name, each in choice.notebooks.items()}
    return choice.files if assignment.setup.is_lesson else choice.files | notebooks


def run_notebooks(
    runner: Runner, assignment: Assignment, notebooks: list[list[Step]], files: Files
) -> list[NotebookRun]:
    """They run in order, in one folder with the assignment's own files and these."""
    if not notebooks:
        return []
    with runner.folder_with(files, assignment.given_files) as workspace:
        player = Player(runner, assignment, workspace)
        if assignment.setup.is_lesson:
            from autograder.grading.lesson_run import run_lesson

            runs = [run_lesson(player, steps) for steps in notebooks]
        else:
            runs = run_plain(player, notebooks)
    runs[0].seconds, runs[0].refused_imports = player.seconds, player.refused_imports
    return runs
