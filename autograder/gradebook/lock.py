"""One command at a time in a course."""

import contextlib
import sys
from collections.abc import Iterator

from autograder.model.course import Course


@contextlib.contextmanager
def course_lock(course: Course) -> Iterator[None]:
    """The system lets go of the lock if its holder is killed."""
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


def is_locked(course: Course) -> bool:
    from filelock import FileLock, Timeout

    try:
        with FileLock(course.private / "lock", blocking=False):
            return False
    except Timeout:
        return True
