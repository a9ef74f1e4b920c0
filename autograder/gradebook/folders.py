"""nbgrader's autograded/, and the folders of students who no longer have work."""

import contextlib
import os
import shutil
from pathlib import Path

from autograder.gradebook.lesson import LessonRecord
from autograder.gradebook.written import harmless
from autograder.model.course import Course
from autograder.model.files import write_whole
from autograder.model.result import Graded

NOTE = "folder/"
# A file of this size that two students have alike, such as a data set, is stored once.
LARGE = 2**18


def autograded_folder(course: Course, lesson: str, student: str) -> Path:
    return course.path("autograded", lesson, harmless(student))


class Folders:
    """`made_from` has, for each student's folders, the work's digest and the fingerprint."""

    def __init__(self, lesson: LessonRecord) -> None:
        self.lesson = lesson
        self.made_from: dict[str, list[str]] = lesson.record.notes(lesson.name, NOTE)
        self._last: tuple[Path, dict[str, bytes]] = Path(), {}

    def to_grade(self) -> list[str]:
        """The students whose work has no result, or whose folder is not made from it."""
        lesson, version = self.lesson, self.lesson.version
        is_held = lesson.record.finished(lesson.name, version.fingerprint)

        def is_done(student: str, work: str) -> bool:
            if work not in is_held or self.made_from.get(student) != [work, version.fingerprint]:
                return False
            folder = autograded_folder(lesson.course, lesson.name, student)
            notebooks = (folder / f"{master.name}.ipynb" for master in version.masters)
            return is_held[work] or all(map(Path.is_file, notebooks))

        return [s for s, work in lesson.works.items() if not is_done(s, work.digest)]

    def keep(self, batch: list[tuple[list[str], Graded]]) -> None:
        """Results, each with its students. What is cut short before the commit is graded again."""
        lesson, record = self.lesson, self.lesson.record
        for students, graded in batch:
            for student in students if graded.files else []:
                self._replace(autograded_folder(lesson.course, lesson.name, student), graded.files)
        with record.transaction():
            for students, graded in batch:
                made_from = lesson.works[students[0]].digest, lesson.version.fingerprint
                record.save_result(lesson.name, *made_from, graded.result)
                for student in students:
                    record.set_note(lesson.name, NOTE + student, made_from)

    def prune(self) -> None:
        """So that nobody is given the feedback on work that was taken back, or has a new id."""
        course, name = self.lesson.course, self.lesson.name
        with self.lesson.record.transaction():
            for student in self.made_from.keys() - self.lesson.works.keys():
                remove_folder(autograded_folder(course, name, student))
                remove_folder(course.path("feedback", name, student))
                self.lesson.record.set_note(name, NOTE + student, None)

    def _replace(self, folder: Path, files: dict[str, bytes]) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        beside, theirs = self._last
        # Notebooks last, so that whoever finds them finds the folder whole.
        for name in sorted(files, key=lambda name: name.endswith(".ipynb")):
            is_alike = len(files[name]) >= LARGE and files[name] == theirs.get(name)
            if name.endswith(".ipynb") or not (is_alike and _link(beside / name, folder / name)):
                write_whole(folder / name, files[name])
        self._last = folder, files


def _link(existing: Path, path: Path) -> bool:
    """Not every file system can."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(OSError):
        os.link(existing, path)
    return path.exists()


def remove_folder(folder: Path) -> None:
    """And the student's folder above it, if that is then empty."""
    if folder.is_dir():
        shutil.rmtree(folder)
        with contextlib.suppress(OSError):
            folder.parent.rmdir()
