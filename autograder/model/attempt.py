"""The files of a hand-in, and all of a student's that count."""

import hashlib
from dataclasses import dataclass
from pathlib import PurePosixPath

TIMESTAMP = "timestamp.txt"


@dataclass(frozen=True)
class File:
    """`origin` is its name in the inbox, and `path` its name among the student's files.

    `order` rises with the LMS's uploads. `refused` says why it could not be read, and `aside` why
    it is not the student's work. `attempt` counts from 0 among the attempts that are graded.
    """

    origin: str
    path: str
    content: bytes = b""
    order: float = 0
    refused: str = ""
    aside: str = ""
    attempt: int = 0

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def place(self) -> tuple[int, float]:
        """Later files have higher places."""
        return self.attempt, self.order

    @property
    def key(self) -> str:
        """Unique among a student's files, although two attempts may use one name."""
        return f"{self.attempt}/{self.origin}"


def digest(*parts: object) -> str:
    """A short fingerprint of plain values."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
