"""Run a student's work again for the marking page, always confined, to get its figures."""

from typing import TYPE_CHECKING

from autograder.cli.options import Options
from autograder.cli.pipeline import setup_for
from autograder.grading.prepare import prepare
from autograder.marking.figures import Redrawn
from autograder.model.attempt import File
from autograder.model.course import Course
from autograder.sandbox.runner import Runner

if TYPE_CHECKING:
    from autograder.model.assignment import Assignment


class Drawer:
    """Starts nothing until a figure is wanted."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self._ready: dict[str, tuple[Runner, Assignment]] = {}

    def draw(self, lesson: str, files: list[File]) -> Redrawn:
        from autograder.grading.redraw import redraw

        if lesson not in self._ready:
            setup = setup_for(self.course, lesson, Options())
            assignment = prepare(self.course, lesson, setup)
            self._ready[lesson] = Runner(setup), assignment
        return {
            notebook: {step.source: ran.outputs for step, ran in cells.items()}
            for notebook, cells in redraw(*self._ready[lesson], files).items()
        }

    def close(self) -> None:
        for runner, _ in self._ready.values():
            runner.close()
