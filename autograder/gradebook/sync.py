"""When to open nbgrader's gradebook. Importing nbgrader takes a second, so not without need."""

import contextlib
import glob
import os
import secrets
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from autograder.gradebook.format_1 import lessons_in_format_1
from autograder.gradebook.lesson import LessonRecord, Version, version_of
from autograder.gradebook.record import Record, dumps
from autograder.gradebook.written import Written, harmless, to_write
from autograder.model.assignment import Assignment
from autograder.model.attempt import digest
from autograder.model.course import Course
from autograder.model.errors import Refusal
from autograder.model.grade import Grade

SQLITE = "sqlite:///"
ABSENT = "absent"


def _path(course: Course) -> Path:
    return course.root / course.db_url.removeprefix(SQLITE).partition("?")[0]


def _stamp(course: Course) -> str:
    """Changes whenever the gradebook may have."""
    if not course.db_url.startswith(SQLITE):
        return secrets.token_hex()
    path = _path(course)
    found = [os.stat(each) for each in sorted(glob.glob(f"{glob.escape(str(path))}*"))]
    return (
        digest([(f.st_ino, f.st_size, f.st_mtime_ns) for f in found]) if path.exists() else ABSENT
    )


def has_gradebook(course: Course) -> bool:
    return _stamp(course) != ABSENT


def require_whole(record: Record, start_over: bool) -> None:
    """Going on without the record would give wrong marks, with nothing to show for it."""
    course, id_, stamp = record.course, record.note("", "id"), _stamp(record.course)
    source = None
    if stamp not in (ABSENT, record.note("", "gradebook")):
        from autograder.gradebook.mirror import source_of_gradebook

        source = source_of_gradebook(record)
    was_graded = any(course.root.glob("grades/*.files.csv")) and not lessons_in_format_1(course)
    is_behind = source and (source.record != id_ or source.step > record.last_step)
    if not start_over and (is_behind or id_ is None and was_graded):
        state = "is gone" if id_ is None else "is older than the gradebook, or another course's"
        raise Refusal(
            f"This course has been graded before, but its record in {course.private} {state}. It "
            "held the students' attempts, the rosters, your decisions and the seed of the hidden "
            "cases. Restore that folder from your latest backup. If there is none, run `bayeslab "
            "grade LESSON INBOX --start-over`, which keeps the marks, comments, due dates and "
            "extensions in the gradebook, and then grade each of your other downloads again."
        )
    if id_ is None:
        record.set_note("", "id", secrets.token_hex(16))
    if is_behind:
        from autograder.gradebook.mirror import adopt

        adopt(record)


def up_to_date(record: Record, name: str) -> LessonRecord:
    """The lesson, with all that has been typed into the gradebook."""
    lesson, last_step = LessonRecord(record, name), record.last_step
    if _stamp(record.course) not in (ABSENT, _last_write(lesson)[0]):
        from autograder.gradebook.mirror import read_in

        read_in(lesson)
    return lesson if record.last_step == last_step else LessonRecord(record, name)


def mirror_before_change(lesson: LessonRecord, assignment: Assignment) -> None:
    """The gradebook decides whether a cell can go, so it must know the marking page's last word."""
    if lesson.version.fingerprint not in ("", assignment.fingerprint):
        for _ in mirrored(lesson):
            pass


def set_version(record: Record, assignment: Assignment) -> None:
    """Refused if a cell that a marker has marked is no longer there."""
    if version_of(record, assignment.name).fingerprint == assignment.fingerprint:
        return
    record.set_note(assignment.name, "version", Version(assignment.fingerprint, assignment.masters))
    if has_gradebook(record.course):
        from autograder.gradebook.database import open_gradebook, register

        # A trial, which is not committed.
        with open_gradebook(record.course) as db:
            register(db, assignment.name, assignment.masters)


def _last_write(lesson: LessonRecord) -> list[str]:
    """The gradebook's stamp afterwards, and the digest of what was written."""
    return lesson.record.note(lesson.name, "gradebook") or ["", ""]


def mirrored(lesson: LessonRecord) -> Iterator[Grade]:
    """The lesson's grades. After the last one, they are written to the gradebook."""
    students: dict[str, Written] = {}
    for student in lesson.students:
        grade = lesson.grade(student)
        students[harmless(student.id)] = to_write(student, grade)
        yield grade
    record, due = lesson.record, lesson.rules.late_work.due
    content = digest(dumps(students), str(due), lesson.version.fingerprint)
    if _last_write(lesson) != [_stamp(lesson.course), content]:
        from autograder.gradebook.mirror import write_out

        is_all_read = write_out(lesson, students)
        with record.transaction():
            stamp = _stamp(lesson.course)
            record.set_note(lesson.name, "gradebook", [stamp, content] if is_all_read else None)
            record.set_note("", "gradebook", stamp)


def compact_gradebook(course: Course) -> None:
    """SQLite keeps deleted rows in its file until it is told otherwise."""
    if course.db_url.startswith(SQLITE) and has_gradebook(course):
        with contextlib.closing(sqlite3.connect(_path(course))) as db:
            db.execute("VACUUM")
