"""An assignment as plain values, which can be sent to another machine."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from autograder.model.limits import Setup
from course.repair.cells import Master

if TYPE_CHECKING:
    from course.checking.hidden import FullCheck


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
    # Packed, for follow-through and for running the master.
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
