"""Where in a zip each LMS's bulk upload looks for a student's feedback."""

import re
from collections.abc import Callable, Collection
from pathlib import PurePosixPath
from typing import NamedTuple

from autograder.lms import brightspace, canvas
from autograder.model.facts import Attempt
from autograder.model.student import ANONYMOUS_CANVAS


class NoPlace(Exception):
    """The bulk upload cannot deliver this feedback to its student alone. The message says why."""


class Upload(NamedTuple):
    """`place` gives a folder, ending in /, or else the one file that the LMS takes."""

    place: Callable[[Attempt, Collection[str]], str]
    advice: str


def _canvas(attempt: Attempt, others: Collection[str]) -> str:
    """Canvas shows the file under the name of the attachment that it answers, so of that kind."""
    who = attempt.who[0]
    if any(canvas.QUIZ.fullmatch(PurePosixPath(file.origin).name) for file in attempt.files):
        raise NoPlace("Canvas has no bulk upload for a quiz")
    uploads = {
        (".zip" if ".zip/" in f.origin.lower() else PurePosixPath(f.path).suffix.lower()): f
        for f in attempt.files
    }
    for suffix in (".ipynb", ".html", ".zip"):
        if (file := uploads.get(suffix)) and file.order:
            prefix = "anon" if who.source == ANONYMOUS_CANVAS else "feedback"
            return f"{prefix}_{who.id}_{file.order:.0f}_feedback{suffix}"
    raise NoPlace("their last upload has no notebook, and Canvas would give feedback its name")


def _moodle(attempt: Attempt, others: Collection[str]) -> str:
    """Moodle splits the folder's name at underscores, and takes the second part for the number."""
    who = attempt.who[0]
    if not who.id.isdigit():
        raise NoPlace("Moodle's default group has no number")
    if who.id in others:
        raise NoPlace(f"some versions of Moodle would take this group for participant {who.id}")
    return (
        f"{re.sub(r'[_/]', ' ', who.person.name) or 'Participant'}_{who.id}_assignsubmission_file/"
    )


def _brightspace(attempt: Attempt, others: Collection[str]) -> str:
    found = brightspace.FILE.fullmatch(attempt.files[0].origin)
    assert found is not None
    return f"{found.string[found.start('id') : found.end('date')]}/"


def _by_id(attempt: Attempt, others: Collection[str]) -> str:
    return f"{attempt.who[0].id}/"


UPLOADS = {
    "Canvas": Upload(_canvas, 'In Canvas, open the assignment and choose "Re-Upload Submissions".'),
    "Moodle": Upload(
        _moodle,
        'In Moodle, upload the grading worksheet first. Then choose "Upload multiple feedback '
        "files in a zip\" among the assignment's grading actions.",
    ),
    "Brightspace": Upload(
        _brightspace, 'In Brightspace, open the submissions and choose "Add Feedback Files".'
    ),
}
BY_HAND = Upload(
    _by_id,
    "No bulk upload is known for where this work came from. The zip has a folder for each "
    "student: give each their own, and never the whole zip.",
)
