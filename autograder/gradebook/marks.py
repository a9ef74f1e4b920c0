"""One assignment's rows of the gradebook, read all at once and written in batches."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import select

from autograder.gradebook.database import find_assignment
from autograder.gradebook.store import Record, harmless
from autograder.model.result import Item, Result

Key = tuple[str, str]
NO_RESPONSE = "No response."


@dataclass
class Submission:
    """One student's rows. `grades` and `comments` go by notebook and grade id."""

    id: str
    timestamp: datetime | None = None
    extension: timedelta | None = None
    notebooks: dict[str, Any] = field(default_factory=dict)
    grades: dict[Key, Any] = field(default_factory=dict)
    comments: dict[Key, Any] = field(default_factory=dict)


def earned(grade: Any) -> float:
    given = grade.auto_score if grade.manual_score is None else grade.manual_score
    return 0.0 if given is None else given + (grade.extra_credit or 0)


def holds(submission: Submission | None, result: Result) -> bool:
    """Whether the gradebook already has this result."""
    grades = submission.grades if submission else {}
    graded = [item for item in result.items if item.grade_id]
    return all(i.key in grades and grades[i.key].auto_score == i.score for i in graded)


def label(key: Key) -> str:
    return "/".join(key)


class Marks:
    def __init__(self, db: Any, lesson: str) -> None:
        self.db, self.assignment = db, find_assignment(db, lesson)
        self.notebook_ids = {nb.name: nb.id for nb in self.assignment.notebooks}
        self.graded: dict[Key, Any] = {}
        self.commented: dict[Key, str] = {}
        for notebook in self.assignment.notebooks:
            for cell in notebook.grade_cells + notebook.task_cells:
                self.graded[notebook.name, cell.name] = (cell.id, cell.max_score)
            for cell in notebook.solution_cells + notebook.task_cells:
                self.commented[notebook.name, cell.name] = cell.id
        self.assignment_id, self.due = self.assignment.id, self.assignment.duedate
        self._inserts: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        self._updates: dict[Any, list[dict[str, Any]]] = defaultdict(list)

    @property
    def max_score(self) -> float:
        return sum(points for _, points in self.graded.values())

    def students(self) -> dict[str, Any]:
        return {row.id: row for row in self.db.execute(select(api.Student.__table__))}

    def read(self, students: list[str] | None = None) -> dict[str, Submission]:
        """By the gradebook's id. The formgrader may write at any time, so nothing is cached."""
        sub, book = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__
        chosen = sub.c.assignment_id == self.assignment_id
        if students is not None:
            chosen &= sub.c.student_id.in_([harmless(student) for student in students])
        found = {
            row.student_id: Submission(row.id, row.timestamp, row.extension)
            for row in self.db.execute(select(sub).where(chosen))
        }
        names = {id_: name for name, id_ in self.notebook_ids.items()}
        owner: dict[str, Submission] = {}
        for row in self.db.execute(select(book, sub.c.student_id).join(sub).where(chosen)):
            owner[row.id] = found[row.student_id]
            owner[row.id].notebooks[names[row.notebook_id]] = row
        keys = {cell: key for key, (cell, _) in self.graded.items()}
        keys |= {cell: key for key, cell in self.commented.items()}
        for kind, attribute in ((api.Grade, "grades"), (api.Comment, "comments")):
            table = kind.__table__
            # By cell, the one way into these tables that has an index.
            rows = select(table).where(table.c.cell_id.in_(keys))
            if students is not None:
                rows = rows.where(table.c.notebook_id.in_(owner))
            for row in self.db.execute(rows):
                if row.notebook_id in owner:
                    getattr(owner[row.notebook_id], attribute)[keys[row.cell_id]] = row
        return found

    def write(self, batch: list[tuple[Record, Record | None]]) -> None:
        """Each new record with the one before it. Marks and comments given by hand are kept."""
        existing = self.read([new.result.student for new, _ in batch])
        for new, old in batch:
            student = new.result.student
            if not new.result.held:
                self._write_one(
                    new, old, existing.get(harmless(student)) or self._submission(student)
                )
        self.commit()

    def empty_submission(self, student: str) -> Submission:
        """With all of its rows, since stock nbgrader expects a submission to have them."""
        items = [Item(*key, points, None) for key, (_, points) in self.graded.items()]
        submission = self._submission(student)
        self._write_one(Record(Result(student, items=items)), None, submission)
        return submission

    def _submission(self, student: str) -> Submission:
        values = {"assignment_id": self.assignment_id, "student_id": harmless(student)}
        return Submission(self._insert(api.SubmittedAssignment, **values))

    def _write_one(self, new: Record, old: Record | None, submission: Submission) -> None:
        notebooks = {
            name: submission.notebooks[name].id
            if name in submission.notebooks
            else self._insert(api.SubmittedNotebook, assignment_id=submission.id, notebook_id=id_)
            for name, id_ in self.notebook_ids.items()
        }
        before = old.answers if old else {}
        blank = set()
        for item in new.result.items:
            blank |= {(item.notebook, a.grade_id) for a in item.answers if a.is_blank}
            if not item.grade_id:
                continue
            row = submission.grades.get(item.key)
            rewritten = before.get(label(item.key), item.digest) != item.digest
            if rewritten and row is not None and row.manual_score is not None:
                new.recheck = sorted({*new.recheck, label(item.key)})
            values = {"auto_score": item.score, "needs_manual_grade": _awaits(item, row, rewritten)}
            place = {"cell_id": self.graded[item.key][0], "notebook_id": notebooks[item.notebook]}
            self._put(api.Grade, row, place, values)
        for key, cell in self.commented.items():
            values = {"auto_comment": NO_RESPONSE if key in blank else None}  # type: ignore[dict-item]
            place = {"cell_id": cell, "notebook_id": notebooks[key[0]]}
            self._put(api.Comment, submission.comments.get(key), place, values)

    def _put(self, kind: Any, row: Any, place: dict[str, Any], values: dict[str, Any]) -> None:
        if row is None:
            self._insert(kind, **place, **values)
        else:
            self.change(kind, row, **values)

    def change(self, kind: Any, row: Any, **values: Any) -> None:
        if any(getattr(row, column) != value for column, value in values.items()):
            self._updates[kind].append({"id": row.id, **values})

    def _insert(self, kind: Any, **values: Any) -> str:
        self._inserts[kind].append({"id": api.new_uuid(), **values})
        return self._inserts[kind][-1]["id"]

    def commit(self) -> None:
        for kind in (
            api.Student,
            api.SubmittedAssignment,
            api.SubmittedNotebook,
            api.Grade,
            api.Comment,
        ):
            if rows := self._inserts.pop(kind, []):
                self.db.execute(kind.__table__.insert(), rows)
            self.db.bulk_update_mappings(kind, self._updates.pop(kind, []))
        self.db.commit()


def _awaits(item: Item, row: Any, rewritten: bool) -> bool:
    """Whether a person must look. What they have settled stays settled until the answer changes."""
    needs_person = item.score is None or bool(item.review)
    if row is None:
        return needs_person
    if row.manual_score is not None:
        return rewritten or row.needs_manual_grade
    is_new = rewritten or (row.auto_score is None) != (item.score is None)
    return needs_person and (is_new or row.needs_manual_grade)
