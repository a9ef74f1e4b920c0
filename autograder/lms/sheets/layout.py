"""What every kind of sheet comes down to: who is in which row, and where marks may go."""

from collections.abc import Callable
from typing import NamedTuple

from autograder.model.people import Person, words
from course.data.delimited import Row

GROUP = (
    *("group", "group name", "team", "team name", "Gruppe", "groupe", "grupo", "gruppo", "groep"),
    *("grupp", "grupa", "skupina", "ryhmä", "группа"),
)


class StudentRow(NamedTuple):
    row: Row
    person: Person
    locked: bool = False


class Column(NamedTuple):
    place: int
    heading: str
    title: str
    maximum: str = ""  # As the sheet writes it.
    in_points: bool = True  # Not in percent, letters or the like.


class Layout(NamedTuple):
    lms: str
    entries: list[StudentRow]
    columns: list[Column]


Format = Callable[[Row, list[Row]], Layout | None]


def find_all(header: Row, *headings: str) -> list[int]:
    """The columns with these headings, in the order asked for, whatever their case and spacing."""
    keys = ["".join(words(cell)) for cell in header.cells]
    wanted = ["".join(words(heading)) for heading in headings]
    return [place for one in wanted for place, key in enumerate(keys) if key == one]


def find(header: Row, *headings: str) -> int | None:
    return next(iter(find_all(header, *headings)), None)
