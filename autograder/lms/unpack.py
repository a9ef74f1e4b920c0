"""Read the files of one attempt, and unpack the zips among them, within limits."""

import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import PurePosixPath

from autograder.lms.claims import Claim
from autograder.lms.entries import Entry, zip_entries
from autograder.model.attempt import TIMESTAMP, File
from autograder.model.errors import Unreadable
from autograder.model.limits import MB

MAX_TOTAL = 400 * MB
MAX_FILES = 5000
MAX_NESTING = 3

Claimed = list[tuple[Claim, Entry]]


def read_files(claimed: Claimed) -> list[File]:
    reader = _Reader()
    # Notebooks first, so that a folder of data cannot use up their share of the limits.
    for claim, entry in sorted(claimed, key=lambda pair: ".ipynb" not in pair[0].file):
        file = File(str(entry.path), claim.file, order=claim.order or 0, aside=claim.aside)
        reader.add(file, entry, nesting=0)
    return reader.files


@dataclass
class _Reader:
    files: list[File] = field(default_factory=list)
    size: int = 0
    count: int = 0

    def add(self, file: File, entry: Entry, nesting: int) -> None:
        try:
            self._read(file, entry, nesting)
        except Unreadable as error:
            self.files.append(replace(file, refused=str(error)))

    def _read(self, file: File, entry: Entry, nesting: int) -> None:
        if file.aside:
            return self.files.append(file)
        if entry.refused:
            raise Unreadable(entry.refused)
        if self.size + entry.size > MAX_TOTAL or self.count >= MAX_FILES:
            raise Unreadable(
                f"is past one student's limit of {MAX_TOTAL // MB} MB or {MAX_FILES} files"
            )
        self.size, self.count = self.size + entry.size, self.count + 1
        content = entry.read()
        if not file.path.lower().endswith(".zip"):
            return self.files.append(replace(file, content=content))
        if nesting >= MAX_NESTING:
            raise Unreadable(f"is a zip within {MAX_NESTING} zips")
        members = [member for member in zip_entries(content) if not member.is_clutter]
        if len(members) > MAX_FILES:
            raise Unreadable(f"has more than {MAX_FILES} files")
        if not any(
            ".ipynb" in m.path.name or m.path.suffix == ".zip" or m.refused for m in members
        ):
            return self.files.append(replace(file, content=content))  # Data, for the notebook.
        folder = PurePosixPath(file.path).parent
        for member in sorted(members, key=lambda member: ".ipynb" not in member.path.name):
            inner = replace(
                file, origin=f"{file.origin}/{member.path}", path=str(folder / member.path)
            )
            self.add(inner, member, nesting + 1)


def read_timestamp(files: list[File]) -> tuple[list[File], datetime | None]:
    """nbgrader's exchange writes the time of hand-in to a file. One in a zip is not trusted."""
    stamps = [f for f in files if f.path == TIMESTAMP and ".zip/" not in f.origin.lower()]
    if not stamps or not (text := stamps[0].content[:200].decode("utf-8-sig", "replace").strip()):
        return files, None
    try:
        return files, _as_nbgrader_reads(text)
    except (ValueError, OverflowError):
        return [replace(f, refused="holds no date") if f is stamps[0] else f for f in files], None


def _as_nbgrader_reads(text: str) -> datetime:
    # The exchange's own form is read here, since nbgrader is slow to import.
    if re.fullmatch(r"\d{4}-\d\d-\d\d[ T][\d:.]+ UTC", text):
        return datetime.fromisoformat(text.removesuffix(" UTC")).replace(tzinfo=UTC)
    from nbgrader.utils import parse_utc

    # After a space, nbgrader would take the offset +0100 for 100 seconds.
    return parse_utc(re.sub(r" (?=[+-])", "", text)).replace(tzinfo=UTC)
