"""Where a student stands in one lesson: the grader's result, with the marks and any penalty."""

from dataclasses import dataclass, field
from datetime import datetime

from autograder.model.facts import Mark, OtherMark
from autograder.model.result import Item, Key
from autograder.model.rubric import RubricItem
from autograder.model.student import Identity


@dataclass(frozen=True)
class Concern:
    """Something that a person must settle before a mark is final.

    An `Acceptance` of `key` settles it. One with no key needs the remedy that `message` names.
    `mark` is the one that is in doubt, if any.
    """

    cause: str
    message: str
    key: str = ""
    cell: Key | None = None
    mark: Mark | OtherMark | None = None


@dataclass(frozen=True)
class Override:
    """A marker has put another score in the place of the `automatic` one."""

    automatic: float
    reason: str


@dataclass
class Grade:
    """`cells` has None for a mark that is yet to be given. Held or missing work has no score.

    A decision about this work names `who` handed it in, so that a team shares it, and the digest
    of the `work`. `marks` are those given by hand that `cells` shows. `attempt` is the digest of
    the one whose `time`, in UTC, decides lateness. `files` has each file's name, use and reason.
    `ticked` has the rubric items that applied. `private_notes` are for the instructor alone.
    """

    student: str
    name: str
    status: str
    max_score: float
    score: float | None = None
    cells: dict[Key, float | None] = field(default_factory=dict)
    marks: dict[Key, Mark] = field(default_factory=dict)
    comments: dict[Key, str] = field(default_factory=dict)
    ticked: dict[Key, list[RubricItem]] = field(default_factory=dict)
    overrides: dict[Key, Override] = field(default_factory=dict)
    unmarked: int = 0
    concerns: list[Concern] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    private_notes: list[str] = field(default_factory=list)
    who: tuple[Identity, ...] = ()
    work: str = ""
    attempt: str = ""
    time: datetime | None = None
    extension: float = 0
    late: str = ""
    penalties: dict[str, float | None] = field(default_factory=dict)
    files: list[tuple[str, str, str]] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)

    @property
    def penalty(self) -> float:
        return sum(points or 0 for points in self.penalties.values())

    def outcome(self, item: Item) -> str:
        """One of unmarked, full, short and blank."""
        mark = self.cells[item.key]
        if mark is None:
            return "unmarked"
        if mark >= item.points and (item.points or not item.message):
            return "full"
        return "short" if item.is_attempted else "blank"

    @property
    def why(self) -> str:
        """What awaits the instructor, other than marking."""
        return " ".join(dict.fromkeys(concern.message for concern in self.concerns))

    @property
    def note(self) -> str:
        waiting = self.unmarked and f"{self.unmarked} to mark by hand."
        cost = f", -{self.penalty:.4g} points" if self.penalty else ""
        late = self.late and f"{self.late}{cost}."
        overrides = map(self._override_note, self.overrides)
        parts = (self.why, waiting, late, *overrides, *self.notes, *self.private_notes)
        return " ".join(part for part in parts if part)

    def _override_note(self, key: Key) -> str:
        override = self.overrides[key]
        ticked = "; ".join(item.text for item in self.ticked.get(key, []))
        reason = " ".join((override.reason or ticked).split()).rstrip(".")
        change = f"{key[1]} was changed by hand from {override.automatic:g} to {self.cells[key]:g}"
        return f"{change}: {reason}." if reason else f"{change}."
