"""What the class record holds. Facts are only ever added, and all else is derived from them."""

from datetime import datetime
from functools import cached_property

from msgspec import Struct

from autograder.model.attempt import digest
from autograder.model.result import Key
from autograder.model.rubric import RubricItem
from autograder.model.student import Identity

# What `Attempt.folder` has for nbgrader's submitted/.
SUBMITTED = "submitted"
# The action of each step that the marking page adds as the marker types.
MARKING = "marking"


class Step(Struct, frozen=True):
    """One thing that somebody did. Its facts stand, or are taken back, together.

    `lesson` is empty for a step about the whole course. `action` names no student.
    """

    number: int = 0
    time: datetime = datetime.min
    by: str = ""
    lesson: str = ""
    action: str = ""


class Fact(Struct, frozen=True, tag=True, kw_only=True, omit_defaults=True):
    """`step` is filled in when the record is read."""

    step: Step = Step()


class Inbox(Fact, frozen=True):
    """A download or folder. `aside` has the files that are nobody's, each with the reason."""

    path: str
    digest: str
    aside: dict[str, str]


class StoredFile(Struct, frozen=True, omit_defaults=True):
    """A `File`, with its content's SHA-256 in place of the content."""

    origin: str
    path: str
    content: str
    order: float = 0
    refused: str = ""
    aside: str = ""


class Attempt(Fact, frozen=True, dict=True):
    """One hand-in.

    `order` and `time` are as the LMS gives them. A time with no zone is on the LMS's clock, and
    `unread_time` is one that could not be read. `folder` is set for a folder that the instructor
    can edit, with the time of its last change. `replaces` has the digests of earlier uploads that
    format 1 did not keep.
    """

    who: tuple[Identity, ...]
    files: tuple[StoredFile, ...]
    order: float | None = None
    time: datetime | None = None
    unread_time: str = ""
    late: bool = False
    folder: str = ""
    changed: datetime | None = None
    replaces: tuple[str, ...] = ()

    @property
    def source(self) -> str:
        return self.who[0].source

    @cached_property
    def content(self) -> str:
        """The same for the same files, wherever the inbox had them."""
        return digest(sorted((f.path, f.content, f.order, f.refused) for f in self.files))

    @cached_property
    def digest(self) -> str:
        """The same for one attempt in any inbox. A folder can go back to an earlier content."""
        who = [(each.scope, each.id, each.person.name, each.label) for each in self.who]
        when = (str(self.time), self.order, self.late, self.folder and self.step.number)
        return digest(who, self.content, when)


class Roster(Fact, frozen=True):
    people: tuple[Identity, ...]
    path: str = ""


class Due(Fact, frozen=True):
    """`time` is in UTC. `zone` is the one that it was given in."""

    time: datetime | None
    zone: str = ""


class Undo(Fact, frozen=True):
    target: int


class RubricCopy(Fact, frozen=True):
    """The master's items when marking began. Editing the master then moves nobody's ticks."""

    cell: Key
    items: tuple[RubricItem, ...]


class RubricChange(Fact, frozen=True):
    """A new item, or a new version of the one with this id. `edit` is as in a `Mark`."""

    cell: Key
    item: RubricItem
    edit: str = ""


class Decision(Fact, frozen=True):
    """About a student, or about all of a team."""

    who: tuple[Identity, ...]


class OnAnswer(Decision, frozen=True):
    """About one cell. `answer` is the digest of its item, and `work` that of all the files."""

    cell: Key
    answer: str
    work: str


class Mark(OnAnswer, frozen=True):
    """Given while the cell was worth `points`. With no score, the automatic mark counts again.

    With `ticks`, the ids of rubric items, the score follows those items, plus the `adjustment`.
    `automatic` is the mark that it replaced. `edit` is the marking page's id for the change, by
    which one that arrives twice is known.
    """

    points: float
    score: float | None = None
    extra_credit: float | None = None
    reason: str = ""
    ticks: tuple[str, ...] = ()
    adjustment: float = 0
    automatic: float | None = None
    edit: str = ""


class Comment(OnAnswer, frozen=True):
    text: str
    edit: str = ""


class OtherMark(OnAnswer, frozen=True):
    """A mark that does not count: its marker had not seen the latest mark, or the latest answer."""

    score: float | None
    ticks: tuple[str, ...]
    adjustment: float
    reason: str
    comment: str
    edit: str


class Acceptance(Decision, frozen=True):
    """A person has looked at the concern with this key, and the marks stand."""

    key: str
    cause: str = ""
    edit: str = ""


class Extension(Decision, frozen=True):
    seconds: float


class HandInTime(Decision, frozen=True):
    """When the attempt with this digest was handed in."""

    attempt: str
    time: datetime


class Choice(Decision, frozen=True):
    """The attempt with this digest counts, and not the later ones that were known by then."""

    attempt: str


class Join(Decision, frozen=True):
    """The two identities are one person or, with `apart`, two."""

    apart: bool = False


class SheetMatch(Decision, frozen=True):
    """The student's row in the LMS's sheet."""

    row: Identity


class Removal(Decision, frozen=True):
    """The student has left the course. Work that arrives afterwards brings them back."""


AnyFact = (
    Inbox
    | Attempt
    | Roster
    | Due
    | Undo
    | Mark
    | Comment
    | OtherMark
    | RubricCopy
    | RubricChange
    | Acceptance
    | Extension
    | HandInTime
    | Choice
    | Join
    | SheetMatch
    | Removal
)
