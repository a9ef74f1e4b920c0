"""A zero is final only when the student's work caused it. Other lost marks go to a person."""

from autograder.grading.control import Control
from autograder.grading.obstacles import obstacle_to, obstacles_in
from autograder.grading.runs import NotebookRun
from autograder.grading.witness import passed_only_when_saved
from autograder.model.assignment import Assignment
from autograder.model.result import Item, Review
from course.repair.arrange import Step

WITNESS = "It passes in the saved notebook, but not in the grader"


def review_losses(
    items: list[Item], steps: list[Step], run: NotebookRun, control: Control, assignment: Assignment
) -> None:
    """Each test that lost marks gets at most one review, by the likeliest cause."""
    if not (lost := [item for item in items if item.has_lost_marks and not item.is_manual]):
        return
    tests = {step.master.grade_id: step for step in steps if step.master and step.master.is_test}
    obstacles = list(obstacles_in(steps, run, control))
    for item in lost:
        name, test = item.grade_id, tests[item.grade_id]
        if item.key in control.unearned:
            item.reviews.append(Review(f"The master fails {name}", control.unearned[item.key]))
        elif review := obstacle_to(test, steps, run, obstacles):
            item.reviews.append(review)
        elif passed_only_when_saved(test, steps, run, assignment.ignored_stderr):
            message = f"{name} passes only in the saved notebook."
            item.reviews.append(Review(WITNESS, message))
