"""Sort an inbox's files into attempts, and account for those that belong to nobody."""

import contextlib
import itertools
import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from autograder.lms import blackboard, brightspace, canvas, gradescope, moodle, plain
from autograder.lms.claims import Claim, Claims, Hints, Reader
from autograder.lms.entries import MAX_ENTRIES, Entry, folder_entries, zip_entries
from autograder.lms.unpack import Claimed, read_files, read_timestamp
from autograder.model.attempt import File
from autograder.model.course import Course
from autograder.model.errors import Refusal, Unreadable
from autograder.model.facts import SUBMITTED, Attempt
from autograder.model.people import Person
from autograder.model.student import PLAIN, Identity

MAX_ID_BYTES = 128
MOST_LOOKED_INTO = 5
READERS: dict[str, Reader] = {
    "Gradescope": gradescope.read_download,
    "Moodle": moodle.read_download,
    "Blackboard": blackboard.read_download,
    "Brightspace": brightspace.read_download,
    "Canvas": canvas.read_download,
}
# What an LMS puts beside the students' files.
INDEXES = {"index.html", gradescope.METADATA}


@dataclass
class Listing:
    """An inbox's files, not yet read. `aside` has those that are nobody's, each with the reason.

    `folder` is set for a plain folder, whose content the instructor may change.
    """

    lesson: str
    kind: str
    path: Path
    folder: str = ""
    attempts: dict[tuple[object, ...], Claimed] = field(default_factory=dict)
    aside: dict[str, str] = field(default_factory=dict)

    def add(self, claim: Claim | None, entry: Entry) -> None:
        if claim is None:
            self.aside[str(entry.path)] = entry.refused or "is not named as a student's work is"
        elif not _is_usable(claim.person.student):
            reason = entry.refused or "has a name that cannot be a student's id"
            self.aside[str(entry.path)] = reason
        else:
            self.attempts.setdefault(_attempt_of(claim), []).append((claim, entry))

    def read(self, key: tuple[object, ...]) -> tuple[Attempt, list[File]]:
        """One attempt, and the files that are yet to be stored in it."""
        claimed = self.attempts[key]
        claims = [claim for claim, _ in claimed] or [Claim(Person(str(key[0])), "")]
        first, files, time = claims[0], read_files(claimed), claims[0].time
        if self.kind == PLAIN:
            files, time = read_timestamp(files)
        changed = max((entry.changed for _, entry in claimed), default=0)
        attempt = Attempt(
            who=tuple(
                Identity(person, first.source or self.kind, self.lesson, first.label)
                for person in (first.person, *first.teammates)
            ),
            files=(),
            order=max((claim.order for claim in claims if claim.order is not None), default=None),
            time=time,
            unread_time=first.unread_time,
            late=max(claims, key=lambda claim: claim.order or 0).late,
            folder=self.folder,
            changed=datetime.fromtimestamp(changed, UTC) if self.folder else None,
        )
        return attempt, files


def _attempt_of(claim: Claim) -> tuple[object, ...]:
    return claim.person.student, claim.person.name, claim.time, claim.unread_time


def open_inbox(course: Course, path: Path, notebooks: list[str], hints: Hints) -> Listing:
    """`notebooks` are the names of the assignment's own, which are no student's name."""
    lesson, path = hints.lesson, path.resolve() if path.exists() else path
    if path == _submitted(course, lesson)[0]:
        return open_submitted(course, lesson)
    if course.root.is_relative_to(path) or any(
        path.is_relative_to(
            course.root / course.path(step, lesson).relative_to(course.root).parts[0]
        )
        for step in ("source", "release", "autograded", "feedback")
        if course.path(step, lesson).is_relative_to(course.root)
    ):
        raise Refusal(f"{path} holds the course's own files. Name the students' work.")
    listed = _list(path)
    entries = [entry for entry in listed if not entry.is_clutter]
    wrappers, others = {path.stem, lesson, *plain.WRAPPERS}, set(course.assignments()) - {lesson}
    kind, claims = _recognise(entries, hints) or (
        PLAIN,
        plain.read_folder(entries, wrappers, notebooks, lesson, others),
    )
    if (
        kind == PLAIN
        and any(
            claim and claim.person.student in notebooks and not entry.path.parts[1:]
            for claim, entry in zip(claims, entries)
        )
        and len({claim.person.student for claim in claims if claim and ".ipynb" in claim.file}) == 1
    ):
        raise Refusal(
            f"{path} holds the notebook, but nothing says whose it is. For one student's work, "
            f"put it in {course.path('submitted', lesson, 'STUDENT')}."
        )
    if kind == PLAIN:
        _require_no_download_in(entries, hints)
    listing = Listing(lesson, kind, path, str(path) if kind == PLAIN and path.is_dir() else "")
    listing.aside = {str(e.path): "is a system's own file" for e in listed if e.is_clutter}
    for claim, entry in zip(claims, entries, strict=True):
        if claim and claim.aside and kind == PLAIN:
            listing.aside[str(entry.path)] = claim.aside
        else:
            listing.add(claim, entry)
    return listing


def open_submitted(course: Course, lesson: str) -> Listing:
    """nbgrader's own submitted/, in whatever structure the course has set."""
    parent, before, after = _submitted(course, lesson)
    listing = Listing(lesson, PLAIN, parent, SUBMITTED)
    for folder in sorted(parent.glob(f"{before.rpartition('/')[2]}*{after}/")):
        student = Person(folder.as_posix().removeprefix(before).removesuffix(after))
        # An empty folder is still a hand-in, which a person should look at.
        if _is_usable(student.student):
            listing.attempts.setdefault(_attempt_of(Claim(student, "")), [])
        for entry in folder_entries(folder):
            shown = replace(entry, path=PurePosixPath(student.student, lesson, entry.path))
            if entry.is_clutter:
                listing.aside[str(shown.path)] = "is a system's own file"
            else:
                listing.add(Claim(student, str(entry.path)), shown)
    return listing


def _submitted(course: Course, lesson: str) -> tuple[Path, str, str]:
    """The folder that holds the students' folders, and their paths before and after the id."""
    before, _, after = course.path("submitted", lesson, "\0").as_posix().partition("\0")
    return Path(before.rpartition("/")[0]), before, after


def _recognise(entries: list[Entry], hints: Hints) -> tuple[str, Claims] | None:
    """The LMS whose names most of the files have, and its claim on each."""
    counted = sum(entry.path.name not in INDEXES and not entry.refused for entry in entries)
    for lms, read in READERS.items():
        claims = read(entries, hints)
        if 2 * sum(claim is not None for claim in claims) > counted:
            return lms, claims
    return None


def _require_no_download_in(entries: list[Entry], hints: Hints) -> None:
    """A download may be zipped again, or lie in the folder that was named. It is no student."""
    zips = [e for e in entries if e.path.suffix.lower() == ".zip" and not e.refused]
    for entry in zips[:MOST_LOOKED_INTO]:
        with contextlib.suppress(Unreadable):
            found = _recognise([e for e in zip_entries(entry.read()) if not e.is_clutter], hints)
            if found and len({claim.person for claim in found[1] if claim}) > 1:
                raise Refusal(
                    f"{entry.path} in this inbox is itself a download from {found[0]}. Take it "
                    "out, and name that file alone."
                )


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


def _is_usable(student: str) -> bool:
    fits = 0 < len(student.encode(errors="replace")) <= MAX_ID_BYTES
    return (
        fits and student not in (".", "..") and not re.search(r"[/\x00-\x1f\ud800-\udfff]", student)
    )
