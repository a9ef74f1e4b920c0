"""What the zip tells its autograder, and where things are once it is unpacked."""

from dataclasses import dataclass

from autograder.model.assignment import Assignment

# Below the folder into which the zip is unpacked. Student code may read only the Pythons.
PLAN, CONTROL = "private/plan.pickle", "private/control.pickle"
PYTHONS = ("python", "pythons")


@dataclass(frozen=True)
class Plan:
    """`minutes` and `memory_mb` are as set on Gradescope. An exam shows no check's result."""

    assignment: Assignment
    minutes: float
    memory_mb: int
    is_exam: bool
