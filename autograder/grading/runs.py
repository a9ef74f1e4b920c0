"""What running one notebook found."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from autograder.grading.outputs import CellRun
from course.repair.arrange import Step

if TYPE_CHECKING:
    from course.checking.judge import Verdict


@dataclass
class NotebookRun:
    """`cells` has no entry for what was not run. A lesson's check cells have `verdicts` instead.

    All of its text may be shown to the student, except what is in a cell's `sealed`.
    """

    cells: dict[Step, CellRun] = field(default_factory=dict)
    verdicts: dict[str, "Verdict"] = field(default_factory=dict)
    stopped: dict[Step, str] = field(default_factory=dict)
    refused_imports: set[str] = field(default_factory=set)
    seconds: float = 0.0
    # The verdicts on the public examples alone, as `check` gives them.
    public: dict[str, "Verdict"] = field(default_factory=dict)


def runnable(steps: list[Step]) -> list[Step]:
    return [step for step in steps if step.is_runnable]
