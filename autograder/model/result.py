"""What grading one submission found, as plain values."""

import hashlib
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Answer:
    """A cell that the student wrote, as their feedback shows it."""

    grade_id: str
    kind: str
    source: str
    is_blank: bool = False
    error: str = ""
    outputs: list[dict[str, Any]] = field(default_factory=list)
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass
class Item:
    """A graded cell, with the answers that lead up to it.

    `score` is None where a person gives it. `review` says why a person should look in any case.
    """

    notebook: str
    grade_id: str
    points: float
    score: float | None
    is_manual: bool = False
    is_attempted: bool = True
    message: str = ""
    mistake: str = ""
    review: str = ""
    prompt: str = ""
    test: str = ""
    answers: list[Answer] = field(default_factory=list)

    @property
    def key(self) -> tuple[str, str]:
        return self.notebook, self.grade_id

    @property
    def digest(self) -> str:
        """Changes when a mark that a person gave may no longer fit."""
        written = [(answer.source, answer.attachments) for answer in self.answers]
        return hashlib.sha256(ascii([written, self.review]).encode()).hexdigest()


@dataclass
class Result:
    """With `held` there are no items. `time` and `late` are those of the attempt that counts."""

    student: str
    name: str = ""
    kind: str = "plain"
    held: str = ""
    notes: list[str] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    fates: dict[str, tuple[str, str]] = field(default_factory=dict)
    time: str = ""
    late: bool = False
    seconds: float = 0.0
    # The grader was at fault, not the submission, so the next run tries again.
    retry: bool = False

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Result":
        items = [
            Item(**item | {"answers": [Answer(**answer) for answer in item["answers"]]})
            for item in stored["items"]
        ]
        stored["items"] = items
        return cls(**stored)


@dataclass(frozen=True)
class Graded:
    """A result, and the files of its folder in autograded/."""

    result: Result
    files: dict[str, bytes]
