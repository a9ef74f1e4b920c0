"""A lesson's results and uploads, in the course's private folder."""

import contextlib
import dataclasses
import json
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.files import write_whole
from autograder.model.result import Result

FORMAT = 1
# The formgrader puts ids and names into its pages unescaped.
LOOKALIKES = str.maketrans('<>"\\', "‹›″∖")


def harmless(text: str) -> str:
    """A student's id or name as the gradebook and autograded/ have it."""
    return text.translate(LOOKALIKES)


@dataclass
class Record:
    """A result, and what it was made from.

    `upload` is the upload's digest, `order` its place among the attempts, and `inbox` where it came
    from. `answers` has a digest of each cell's last graded answer, and `recheck` the cells whose
    answers changed after a person marked them. `replaced` has the digests of earlier uploads,
    each with whether it was held.
    """

    result: Result
    upload: str = ""
    order: float = 0
    inbox: str = ""
    fingerprint: str = ""
    answers: dict[str, str] = field(default_factory=dict)
    recheck: list[str] = field(default_factory=list)
    replaced: dict[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Store:
    course: Course
    lesson: str

    @property
    def folder(self) -> Path:
        return self.course.private / self.lesson

    def students(self) -> list[str]:
        return sorted(
            path.name.removesuffix(".json") for path in self.folder.glob("results/*.json")
        )

    def load(self, student: str) -> Record | None:
        path = self.folder / "results" / f"{student}.json"
        if not path.is_file():
            return None
        stored = json.loads(path.read_bytes())
        if stored.pop("format") > FORMAT:
            raise Refusal(f"{path} was written by a newer bayeslab. Please upgrade.")
        return Record(**stored | {"result": Result.from_json(stored["result"])})

    def save(self, record: Record) -> None:
        text = json.dumps({"format": FORMAT, **vars(record)}, default=_fields)
        write_whole(self.folder / "results" / f"{record.result.student}.json", text)

    def upload_path(self, student: str, digest: str) -> Path:
        return self.folder / "uploads" / student / f"{digest[:16]}.zip"

    def autograded(self, student: str) -> Path:
        return self.course.path("autograded", self.lesson, harmless(student))

    def write_autograded(self, student: str, files: dict[str, bytes]) -> None:
        shutil.rmtree(self.autograded(student), ignore_errors=True)
        # Notebooks last, so that whoever finds them finds the folder whole.
        for name in sorted(files, key=lambda name: name.endswith(".ipynb")):
            write_whole(self.autograded(student) / name, files[name])

    def remembered(self, name: str) -> dict[str, str]:
        path = self.folder / f"{name}.json"
        return json.loads(path.read_bytes()) if path.is_file() else {}

    def remember(self, name: str, values: dict[str, str]) -> None:
        write_whole(self.folder / f"{name}.json", json.dumps(values))


def _fields(value: object) -> dict[str, object]:
    assert dataclasses.is_dataclass(value)
    return vars(value)


@contextlib.contextmanager
def course_lock(course: Course) -> Iterator[None]:
    """One writer at a time. The system lets go of the lock if its holder is killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(course.private / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another bayeslab command in this course ...", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
