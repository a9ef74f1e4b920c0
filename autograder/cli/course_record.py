"""Open a course's record for a command, and bring all that derives from it up to date."""

import contextlib
import sys
from collections.abc import Iterator

from autograder.gradebook.folders import Folders
from autograder.gradebook.format_1 import lessons_in_format_1
from autograder.gradebook.lesson import LessonRecord, graded_lessons
from autograder.gradebook.lock import course_lock
from autograder.gradebook.record import Record, open_record
from autograder.gradebook.sync import mirrored, require_whole, up_to_date
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.reports.publish import Published, publish


@contextlib.contextmanager
def opened(course: Course, start_over: bool = False) -> Iterator[Record]:
    with course_lock(course), open_record(course) as record:
        require_whole(record, start_over)
        if old := lessons_in_format_1(course):
            from autograder.gradebook.upgrade import upgrade
            from autograder.lms.sheets.roster import read_roster

            print("Upgrading this course's record ...", file=sys.stderr)
            upgrade(record, old, read_roster)
        yield record


def graded_lesson(record: Record, name: str) -> LessonRecord:
    if name not in graded_lessons(record):
        raise Refusal(f"{name} has not been graded yet. Run `bayeslab grade {name}` first.")
    return up_to_date(record, name)


def refresh(record: Record, name: str) -> Published:
    """The gradebook, feedback, table and report. No notebook is run."""
    lesson = up_to_date(record, name)
    Folders(lesson).prune()
    return publish(lesson, mirrored(lesson))
