"""Whether an assignment's own files have changed since it was last graded."""

import contextlib
import hashlib
import json
from pathlib import Path

from autograder.gradebook.record import Record
from autograder.model.attempt import digest

NOTE = "sources"


def note_sources(record: Record, lesson: str) -> None:
    if (now := _digests(record, lesson)) != record.note(lesson, NOTE):
        record.set_note(lesson, NOTE, now)


def changed_sources(record: Record, lesson: str) -> list[str]:
    """Of the files that were there then. One that was only added has changed no mark."""
    then, now = record.note(lesson, NOTE) or {}, _digests(record, lesson)
    return [name for name in then if now and then[name] != now.get(name)]


def _digests(record: Record, lesson: str) -> dict[str, str]:
    folder = record.course.path("source", lesson)
    files = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return {
        name.as_posix(): _digest(path)
        for name, path in sorted(files.items())
        if not any(part.startswith((".", "__pycache__")) or part[-1] == "~" for part in name.parts)
    }


def _digest(path: Path) -> str:
    content = path.read_bytes()
    if path.suffix == ".ipynb":  # Running a master changes only its outputs.
        with contextlib.suppress(ValueError, LookupError, TypeError):
            cells = json.loads(content)["cells"]
            return digest([("".join(c["source"]), c["metadata"].get("nbgrader")) for c in cells])
    return hashlib.sha256(content).hexdigest()
