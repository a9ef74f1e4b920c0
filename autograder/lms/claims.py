"""What a file's name in a download says: whose it is, and from which attempt."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import datetime

from autograder.lms.entries import Entry
from autograder.model.people import Person


@dataclass(frozen=True)
class Claim:
    """`file` is its name among the student's files, and `order` rises with their uploads.

    A `time` with no zone is on the LMS's clock, and `unread_time` is one that could not be read.
    `source` is set where the id is not the LMS's usual one. Only Gradescope names `teammates`.
    """

    person: Person
    file: str
    order: float | None = None
    time: datetime | None = None
    unread_time: str = ""
    late: bool = False
    label: str = ""
    source: str = ""
    teammates: tuple[Person, ...] = ()
    aside: str = ""

    def at(self, time: datetime) -> "Claim":
        order = (time.replace(tzinfo=None) - datetime.min).total_seconds()
        return replace(self, time=time, order=order)


@dataclass(frozen=True)
class Hints:
    """What may settle a name that can be read in two ways: the lesson's, and the known ids."""

    lesson: str
    ids: Collection[str] = ()


Claims = list[Claim | None]
Reader = Callable[[list[Entry], Hints], Claims]
