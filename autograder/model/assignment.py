"""An assignment as plain values, which can be sent to another machine."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from autograder.model.limits import Setup

if TYPE_CHECKING:
    from course.checking.hidden import FullCheck


@dataclass(frozen=True)
class MasterCell:
    """A cell of the instructor's notebook.

    `released` is what students were given. `source` is the same with the hidden tests in it, and
    `model` has the instructor's solution and mark scheme as well. `role` is nbgrader's metadata.
    """

    id: str
    kind: str
    released: str
    source: str
    model: str
    role: dict[str, Any] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)

    @property
    def display_only(self) -> bool:
        return "display" in self.tags

    @property
    def has_hidden_tests(self) -> bool:
        return self.kind == "code" and self.is_locked and self.source != self.released

    @property
    def grade_id(self) -> str:
        return str(self.role.get("grade_id", ""))

    @property
    def is_answer(self) -> bool:
        return bool(self.role.get("solution"))

    @property
    def is_task(self) -> bool:
        return bool(self.role.get("task"))

    @property
    def is_graded(self) -> bool:
        return bool(self.role.get("grade")) or self.is_task

    @property
    def is_test(self) -> bool:
        return self.is_graded and self.kind == "code" and not self.is_answer

    @property
    def is_locked(self) -> bool:
        """Whether the instructor's text counts, whatever the student did to the cell."""
        return not self.is_answer and (self.is_graded or bool(self.role.get("locked")))

    @property
    def points(self) -> float:
        return float(self.role.get("points", 0))

    @cached_property
    def text(self) -> str:
        return normalise(self.released)


@dataclass(frozen=True)
class Master:
    name: str
    cells: list[MasterCell]
    kernelspec: dict[str, str]


@dataclass(frozen=True)
class Assignment:
    name: str
    masters: list[Master]
    setup: Setup
    fingerprint: str
    # The instructor's other files, and the names of those that students may replace.
    support: dict[str, bytes]
    replaceable: list[str]
    ignore: list[str]
    ignored_stderr: str
    # For a bayeslab lesson, by exercise. A plain nbgrader assignment has none.
    checks: dict[str, "FullCheck"]
    # Packed, for follow-through.
    references: dict[str, str]
    # The text of the cells of the course's other assignments, to tell when one was handed in.
    others: dict[str, frozenset[str]]

    @cached_property
    def given_files(self) -> dict[str, bytes]:
        """The instructor's copy of a file that students edit is likely to be the solution."""
        return {name: file for name, file in self.support.items() if name not in self.replaceable}

    @cached_property
    def given_code(self) -> frozenset[str]:
        cells = [cell for master in self.masters for cell in master.cells]
        return frozenset(cell.released for cell in cells if cell.kind == "code")


def normalise(source: str) -> str:
    """A cell's text, less the white space that editors and systems change."""
    return " ".join(source.split())
