"""A course's desks, kept in step with what other commands do to its record meanwhile."""

import contextlib
from collections.abc import Iterator

from autograder.gradebook.lesson import graded_lessons
from autograder.gradebook.lock import is_locked
from autograder.gradebook.record import open_record
from autograder.marking.desk import Desk, lesson_key
from autograder.marking.edits import Edit
from autograder.marking.recorder import Recorder
from autograder.marking.settling import take_back
from autograder.model.course import Course
from autograder.model.errors import Refusal


class Busy(Refusal):
    """Another command is changing the record. The page keeps its edits, and tries again."""

    def __str__(self) -> str:
        return "Another bayeslab command is running in this course."


class Office:
    """Use it from one thread."""

    def __init__(self, course: Course, marker: str) -> None:
        self.course, self.marker = course, marker
        self.is_regrading = False
        self._closing = contextlib.ExitStack()
        self.reopen()

    def reopen(self) -> None:
        self._closing.close()
        self.course = Course(self.course.home)  # Its settings may have been edited too.
        self.record = self._closing.enter_context(open_record(self.course))
        self._seen = self.record.outside_changes
        self._desks: dict[str, Desk] = {}
        self.lessons = graded_lessons(self.record)

    def close(self) -> None:
        self._closing.close()

    def has_made(self, lesson: str, key: str) -> bool:
        return lesson in self.lessons and lesson_key(self.record, lesson) == key

    def desk(self, lesson: str) -> Desk:
        if self.is_regrading:
            raise Busy
        if self.record.outside_changes != self._seen:
            if is_locked(self.course):
                raise Busy
            self.reopen()
        if lesson not in self.lessons:
            raise Refusal(f"{lesson} has not been graded yet. Run `bayeslab grade {lesson}` first.")
        if lesson not in self._desks:
            self._desks[lesson] = Desk(self.record, lesson)
        return self._desks[lesson]

    @contextlib.contextmanager
    def changing(self, lesson: str) -> Iterator[Desk]:
        """The desk, with nobody else writing until the end."""
        if is_locked(self.course):
            raise Busy
        desk = self.desk(lesson)
        try:
            with self.record.transaction():
                if self.record.outside_changes != self._seen:
                    raise Busy
                yield desk
        except BaseException:
            self._desks.clear()
            raise

    def apply(self, lesson: str, edits: list[Edit]) -> list[str]:
        """Returns a sentence for each that was refused."""
        refused = []
        with self.changing(lesson) as desk:
            for edit in edits:
                if edit.id in desk.edits:
                    continue
                if edit.undoes and take_back(desk, edit.undoes, self.marker):
                    desk = self._desks[lesson] = Desk(self.record, lesson)
                    continue
                recorder = Recorder(desk, self.marker)
                recorder.add(edit)
                recorder.commit()
                refused += recorder.refused
        return refused
