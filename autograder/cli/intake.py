"""For each student: which upload counts, whether it needs grading, and keeping what comes of it."""

from dataclasses import dataclass
from typing import Any

from autograder.gradebook.marks import Marks, Submission, holds, label
from autograder.gradebook.store import Record, Store, harmless
from autograder.grading.workers import Workers
from autograder.lms.inbox import Inbox
from autograder.lms.upload import claimed_name, read_upload
from autograder.model.assignment import Assignment
from autograder.model.attempt import Upload
from autograder.model.errors import Refusal


@dataclass(frozen=True)
class Handled:
    record: Record
    before: Record | None
    autograded: dict[str, bytes]

    def changes(self) -> list[list[Any]]:
        new, old = self.record, self.before
        if old is None or old.result.held or new.result.held:
            return []
        was = {item.key: item.score for item in old.result.items}
        cause = "the assignment changed" if new.upload == old.upload else "new work"
        return [
            [new.result.student, item.grade_id, was.get(item.key), item.score, cause]
            for item in new.result.items
            if item.score != was.get(item.key)
        ]


class Intake:
    """The class is everyone in the inbox, and everyone graded before."""

    def __init__(
        self,
        store: Store,
        assignment: Assignment,
        inbox: Inbox,
        workers: Workers,
        named: bool,
        force: bool,
    ) -> None:
        self.store, self.assignment, self.inbox, self.workers = store, assignment, inbox, workers
        self.is_named, self.force = named, force
        self.students = sorted({*inbox.students, *store.students()} - store.course.excluded)
        if not self.students or named and not inbox.students:
            where = (
                "in the inbox"
                if named
                else f"in {store.course.path('submitted', store.lesson, '*')}"
            )
            raise Refusal(
                f"No work on {store.lesson} was found {where}. Name an LMS download, or a "
                "folder or zip that holds one folder or one notebook for each student."
            )
        self.recorded: dict[str, Submission] = {}

    def names(self) -> dict[str, str]:
        """Each student's full name, where the LMS gives one."""
        names = self.store.remembered("names")
        for student, found in self.inbox.students.items():
            names[student] = claimed_name(found)
        self.store.remember("names", names)
        return {student: names.get(student, "") for student in self.students}

    def expect(self, marks: Marks) -> None:
        self.recorded = marks.read()

    def handle(self, student: str) -> Handled | None:
        """None if nothing has changed. This runs in a thread, and writes only the upload's copy."""
        before, upload = self.store.load(student), None
        if student in self.inbox.students:
            upload = read_upload(student, self.inbox.kind, self.inbox.students[student])
        if upload and before and not self._replaces(upload, before):
            upload = None
        location = self.inbox.location
        if upload:
            upload.save(self.store.upload_path(student, upload.digest))
        else:
            assert before is not None
            if not self.force and self._is_current(before):
                return None
            upload = Upload.load(self.store.upload_path(student, before.upload))
            location = before.inbox
        graded = self.workers.grade(self.assignment, upload)
        record = Record(
            graded.result, upload.digest, upload.order, location, self.assignment.fingerprint
        )
        record.answers = {label(item.key): item.digest for item in graded.result.items}
        if before:
            _carry_over(before, record)
        return Handled(record, before, graded.files)

    def _replaces(self, upload: Upload, before: Record) -> bool:
        if upload.digest == before.upload:
            return False
        if before.result.kind == upload.kind != "plain" and upload.order < before.order:
            reason = "a later attempt, from another inbox, was graded"
        elif upload.digest in before.replaced and self._would_undo(upload, before):
            reason = "work from another inbox has taken its place"
        else:
            return True
        self.inbox.aside |= {file.origin: reason for file in upload.files}
        return False

    def _would_undo(self, upload: Upload, before: Record) -> bool:
        """Seeing old work again undoes neither a repair by hand, nor, unasked, a newer download."""
        was_held = before.replaced[upload.digest]
        return before.inbox != self.inbox.location and (was_held or not self.is_named)

    def _is_current(self, record: Record) -> bool:
        result = record.result
        if result.retry or record.fingerprint != self.assignment.fingerprint:
            return False
        folder = self.store.autograded(result.student)
        return bool(result.held) or (
            holds(self.recorded.get(harmless(result.student)), result)
            and all(
                (folder / f"{master.name}.ipynb").is_file() for master in self.assignment.masters
            )
        )

    def keep(self, marks: Marks, batch: list[Handled]) -> None:
        """The records go last: whatever is cut short before them is simply graded again."""
        for each in batch:
            if not each.record.result.held:
                self.store.write_autograded(each.record.result.student, each.autograded)
        marks.write([(each.record, each.before) for each in batch])
        for each in batch:
            self.store.save(each.record)
            kept = self.store.upload_path(each.record.result.student, each.record.upload)
            for older in set(kept.parent.iterdir()) - {kept}:
                older.unlink()


def _carry_over(before: Record, record: Record) -> None:
    old, new = before.result, record.result
    record.recheck, record.replaced = before.recheck, dict(before.replaced)
    record.answers = before.answers | record.answers
    if record.upload != before.upload:
        record.replaced[before.upload] = bool(old.held)
    # A file that the instructor mended by hand was still handed in when the damaged one was.
    if new.kind == "plain" and not new.time and (old.held or record.upload == before.upload):
        new.time, new.late, new.name, new.kind = old.time, old.late, old.name, old.kind
        record.order = before.order
