"""Sort an inbox's files by student, and account for those that belong to nobody."""

import itertools
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from autograder.lms.downloads import Claim, Claims, recognise
from autograder.lms.entries import MAX_ENTRIES, Entry, folder_entries, zip_entries
from autograder.model.course import Course
from autograder.model.errors import Refusal, Unreadable

WRAPPERS = {"submitted", "submissions", "inbox", "download", "downloads"}
HAND_IN_SUFFIX = re.compile(r"(\.(ipynb|json|txt|zip|py|html?|pdf))+$", re.IGNORECASE)
MAX_ID_BYTES = 128


@dataclass
class Inbox:
    """`students` holds each one's files. `aside` holds the rest, each with the reason."""

    kind: str
    location: str
    students: dict[str, list[tuple[Claim, Entry]]] = field(default_factory=dict)
    aside: dict[str, str] = field(default_factory=dict)

    def add(self, claim: Claim | None, entry: Entry) -> None:
        if claim is None:
            self.aside[str(entry.path)] = entry.refused or "is not named as a student's work is"
        elif not _is_usable(claim.student):
            self.aside[str(entry.path)] = (
                entry.refused or "has a name that cannot be a student's id"
            )
        else:
            self.students.setdefault(claim.student, []).append((claim, entry))


def open_inbox(course: Course, lesson: str, path: Path, notebooks: list[str]) -> Inbox:
    """`notebooks` are the names of the assignment's own, which are no student's name."""
    listed = _list(path)
    entries = [entry for entry in listed if not entry.is_clutter]
    others = set(course.assignments()) - {lesson}
    kind, claims = recognise(entries, lesson) or (
        "plain",
        _plain(entries, {path.stem, lesson, *WRAPPERS}, notebooks, lesson, others),
    )
    inbox = Inbox(
        kind,
        str(path.resolve()),
        aside={str(e.path): "is a system's own file" for e in listed if e.is_clutter},
    )
    for claim, entry in zip(claims, entries, strict=True):
        if claim and claim.aside and kind == "plain":
            inbox.aside[str(entry.path)] = claim.aside
        else:
            inbox.add(claim, entry)
    return inbox


def open_submitted(course: Course, lesson: str) -> Inbox:
    """nbgrader's own submitted/, in whatever structure the course has set."""
    inbox = Inbox("plain", "submitted")
    before, _, after = course.path("submitted", lesson, "\0").as_posix().partition("\0")
    parent, _, start = before.rpartition("/")
    for folder in sorted(Path(parent).glob(f"{start}*{after}/")):
        student = folder.as_posix().removeprefix(before).removesuffix(after)
        # An empty folder is still a hand-in, which a person should look at.
        inbox.students.setdefault(student, [])
        for entry in folder_entries(folder):
            shown = replace(entry, path=PurePosixPath(student, lesson, entry.path))
            if entry.is_clutter:
                inbox.aside[str(shown.path)] = "is a system's own file"
            else:
                inbox.add(Claim(student, str(entry.path)), shown)
    return inbox


def _list(path: Path) -> list[Entry]:
    if not path.exists():
        raise Refusal(f"There is no {path}.")
    try:
        found = folder_entries(path) if path.is_dir() else zip_entries(path)
        entries = list(itertools.islice(found, MAX_ENTRIES + 1))
    except Unreadable as error:
        raise Refusal(f"{path} {error}. An inbox is a folder or a zip.") from error
    if len(entries) > MAX_ENTRIES:
        raise Refusal(f"{path} has more than {MAX_ENTRIES:,} files.")
    return entries


def _plain(
    entries: list[Entry], wrappers: set[str], notebooks: list[str], lesson: str, others: set[str]
) -> Claims:
    """One folder, notebook or zip for each student, named after the student."""
    depth = 0
    while _is_wrapped(
        [e.path.parts[depth:] for e in entries if not e.refused], wrappers, notebooks, others
    ):
        depth += 1

    def claim(parts: tuple[str, ...]) -> Claim | None:
        if len(parts) == 1:
            student = HAND_IN_SUFFIX.sub("", parts[0])
            is_work = student != parts[0] and re.search(
                r"\.(ipynb|zip|py|html?|pdf)", parts[0], re.I
            )
            return Claim(student, parts[0]) if is_work else None
        if len(parts) > 2 and parts[1] in others:
            return Claim(parts[0], "", aside=f"belongs to {parts[1]}")
        inner = parts[2:] if len(parts) > 2 and parts[1] == lesson else parts[1:]
        return Claim(parts[0], "/".join(inner)) if parts else None

    return [claim(entry.path.parts[depth:]) for entry in entries]


def _is_wrapped(
    paths: list[tuple[str, ...]], wrappers: set[str], notebooks: list[str], others: set[str]
) -> bool:
    """Whether one folder holds the whole class, as against being a class of one."""
    if len({parts[0] for parts in paths}) != 1 or any(len(parts) < 2 for parts in paths):
        return False
    inside = defaultdict(list)
    for parts in paths:
        if re.search(r"\.(ipynb|zip)$", parts[-1], re.IGNORECASE):
            inside[parts[1]].append(len(parts) > 2)
    if any(notebook in name for name in inside for notebook in notebooks if name not in wrappers):
        return False
    if set(inside) <= wrappers | others:
        return paths[0][0] in WRAPPERS
    return paths[0][0] in wrappers or sum(map(any, inside.values())) > 1


def _is_usable(student: str) -> bool:
    fits = 0 < len(student.encode(errors="replace")) <= MAX_ID_BYTES
    return (
        fits and student not in (".", "..") and not re.search(r"[/\x00-\x1f\ud800-\udfff]", student)
    )
