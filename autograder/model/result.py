"""What grading one submission found, as plain values."""

from dataclasses import dataclass, field
from typing import Any

from autograder.model.attempt import digest

# A cell of an assignment: its notebook's name, and its grade id.
Key = tuple[str, str]


def label(key: Key) -> str:
    return "/".join(key)


@dataclass(frozen=True)
class Review:
    """Why a person should look before a mark is final.

    `cause` is a few words that are the same for all students with this kind of trouble, so that
    they can be settled together. `message` is a sentence about this student.
    """

    cause: str
    message: str


@dataclass
class Answer:
    """A cell that the student wrote, as their feedback shows it.

    `found` says where, for writing that may be meant as the answer but is not in its cell.
    """

    grade_id: str
    kind: str
    source: str
    is_blank: bool = False
    error: str = ""
    outputs: list[dict[str, Any]] = field(default_factory=list)
    attachments: dict[str, Any] = field(default_factory=dict)
    found: str = ""


@dataclass
class Item:
    """A graded cell, with the answers that lead up to it.

    `score` is None where a person gives it. `reviews` ask for a person in any case.
    `outputs` is a digest that wrong answers share if they fail alike. `builds_on` are the wrong
    earlier exercises that this one calls.
    """

    notebook: str
    grade_id: str
    points: float
    score: float | None
    is_manual: bool = False
    is_attempted: bool = True
    message: str = ""
    mistake: str = ""
    outputs: str = ""
    builds_on: tuple[str, ...] = ()
    reviews: list[Review] = field(default_factory=list)
    prompt: str = ""
    test: str = ""
    answers: list[Answer] = field(default_factory=list)

    @property
    def key(self) -> Key:
        return self.notebook, self.grade_id

    @property
    def has_lost_marks(self) -> bool:
        return self.score is not None and self.score < self.points

    @property
    def digest(self) -> str:
        """Changes with what the student wrote, and so when a person's mark may no longer fit."""
        return digest([(answer.source, answer.attachments) for answer in self.answers])


@dataclass
class Result:
    """What grading found in one student's or team's files. With `held` there are no items.

    `uses` says what became of each file, by its key, and why. Attempts are counted as the files
    count them: `attempt` has the notebook, `last_used` is the latest that grading needed, and each
    pair in `replaced` is an attempt with the later one whose different file took its place.
    """

    held: str = ""
    notes: list[str] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    uses: dict[str, tuple[str, str]] = field(default_factory=dict)
    attempt: int = 0
    last_used: int = 0
    replaced: list[tuple[int, int]] = field(default_factory=list)
    seconds: float = 0.0
    # The grader was at fault, not the submission, so the next run tries again.
    retry: bool = False


@dataclass(frozen=True)
class Graded:
    """A result, and the files of its folder in autograded/."""

    result: Result
    files: dict[str, bytes]
