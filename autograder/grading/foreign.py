"""Tell an inbox that is another assignment's from one with a few wrong notebooks in it."""

from collections import Counter
from collections.abc import Iterable

from autograder.grading.repair.choose import OtherNotebook, master_of, may_be_notebook
from autograder.grading.repair.read import read_cells
from autograder.model.assignment import Assignment
from autograder.model.attempt import File
from autograder.model.errors import Refusal, Unreadable

# So many students, spread over the inbox, are enough to tell.
SAMPLE = 24


def require_own(assignment: Assignment, inbox: str, sample: Iterable[list[File]]) -> None:
    """Refuses an inbox in which three in four of those with a notebook have another one."""
    found = Counter(_lesson_of(assignment, files) for files in sample)
    own = found.pop(assignment.name, 0)
    found.pop(None, 0)
    # One student's unknown notebook says nothing about the inbox.
    if not found or found.total() < 3 * own or found == {"": 1}:
        return
    other = found.most_common(1)[0][0]
    remedy = f" To grade it, run `bayeslab grade {other}` on it." if other else ""
    raise Refusal(
        f"{inbox} holds work on {other or 'some other assignment'}, not on {assignment.name}. "
        f"Nothing was changed.{remedy}"
    )


def _lesson_of(assignment: Assignment, files: list[File]) -> str | None:
    """The lesson that a student worked on: "" if it is unknown, and None with no notebook."""
    other = None
    for file in filter(may_be_notebook, files):
        try:
            master_of(assignment, file, read_cells(file.content))
        except OtherNotebook as error:
            other = other or error.lesson
        except Unreadable:
            continue
        else:
            return assignment.name
    return other
