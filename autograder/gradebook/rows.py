"""One assignment's rows of nbgrader's gradebook, read all at once and written in one batch."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import delete, select

from autograder.gradebook.database import find_assignment
from autograder.gradebook.written import Found, Typed, Written
from autograder.model.result import label

NO_RESPONSE = "No response."
TABLES = (api.Student, api.SubmittedAssignment, api.SubmittedNotebook, api.Grade, api.Comment)


@dataclass
class Submission:
    """One student's rows. `grades` and `comments` go by label."""

    row: Any = None
    notebooks: dict[str, Any] = field(default_factory=dict)
    grades: dict[str, Any] = field(default_factory=dict)
    comments: dict[str, Any] = field(default_factory=dict)

    @property
    def found(self) -> Found:
        return Found(
            self.row.id,
            self.row.timestamp,
            (self.row.extension or timedelta()).total_seconds(),
            {
                name: Typed(row.manual_score, row.extra_credit, row.needs_manual_grade)
                for name, row in self.grades.items()
            },
            {name: row.manual_comment or "" for name, row in self.comments.items()},
        )


class Rows:
    """Students and submissions go by the gradebook's id."""

    def __init__(self, db: Any, lesson: str) -> None:
        self.db, self.assignment = db, find_assignment(db, lesson)
        notebooks = self.assignment.notebooks if self.assignment else []
        self._notebooks = {notebook.name: notebook.id for notebook in notebooks}
        self._graded = {
            label((n.name, c.name)): c.id for n in notebooks for c in n.grade_cells + n.task_cells
        }
        self._commented = {
            label((n.name, c.name)): c.id
            for n in notebooks
            for c in n.solution_cells + n.task_cells
        }
        self.students = {row.id: row for row in db.execute(select(api.Student.__table__))}
        self.submissions = self._read() if self.assignment else {}
        self._inserts: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        self._updates: dict[Any, list[dict[str, Any]]] = defaultdict(list)

    def _read(self) -> dict[str, Submission]:
        sub, book = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__
        chosen = sub.c.assignment_id == self.assignment.id
        found = {r.student_id: Submission(r) for r in self.db.execute(select(sub).where(chosen))}
        names = {id_: name for name, id_ in self._notebooks.items()}
        owner: dict[str, Submission] = {}
        for row in self.db.execute(select(book, sub.c.student_id).join(sub).where(chosen)):
            owner[row.id] = found[row.student_id]
            owner[row.id].notebooks[names[row.notebook_id]] = row
        labels = {cell: name for name, cell in [*self._graded.items(), *self._commented.items()]}
        for kind, attribute in ((api.Grade, "grades"), (api.Comment, "comments")):
            table = kind.__table__
            # By cell, the one way into these tables that has an index.
            for row in self.db.execute(select(table).where(table.c.cell_id.in_(labels))):
                if row.notebook_id in owner:
                    getattr(owner[row.notebook_id], attribute)[labels[row.cell_id]] = row
        return found

    def put_student(self, student: str, details: dict[str, str]) -> None:
        blank = dict.fromkeys(("first_name", "last_name", "email"))
        row = self.students.get(student)
        self._put(api.Student, row, {"id": student}, details if row else blank | details)

    def put_submission(self, student: str, written: Written) -> str:
        """Returns the id of its row."""
        old = self.submissions.get(student, Submission())
        place = {"assignment_id": self.assignment.id, "student_id": student}
        values = {"timestamp": written.time, "extension": timedelta(0, written.extension) or None}
        row = self._put(api.SubmittedAssignment, old.row, place, values)
        notebooks = {
            name: self._put(
                api.SubmittedNotebook,
                old.notebooks.get(name),
                {"assignment_id": row, "notebook_id": id_},
                {"late_submission_penalty": written.penalties.get(name)},
            )
            for name, id_ in self._notebooks.items()
        }

        def place_of(name: str, cell: str) -> dict[str, Any]:
            return {"cell_id": cell, "notebook_id": notebooks[name.partition("/")[0]]}

        for name, id_ in self._graded.items():
            cell = written.cells[name]
            marks = {
                "auto_score": cell.automatic,
                "manual_score": cell.typed.score,
                "extra_credit": cell.typed.extra_credit,
                "needs_manual_grade": cell.typed.is_flagged,
            }
            self._put(api.Grade, old.grades.get(name), place_of(name, id_), marks)
        for name, id_ in self._commented.items():
            remark = written.remarks.get(name)
            texts = {
                "auto_comment": NO_RESPONSE if remark and remark.is_blank else None,
                "manual_comment": remark and remark.text or None,
            }
            self._put(api.Comment, old.comments.get(name), place_of(name, id_), texts)
        return row

    def remove_submission(self, student: str) -> None:
        if old := self.submissions.get(student):
            rows = [[old.row], old.notebooks.values(), old.grades.values(), old.comments.values()]
            for kind, own in reversed(list(zip(TABLES[1:], rows))):
                table = kind.__table__
                self.db.execute(delete(table).where(table.c.id.in_([row.id for row in own])))

    def remove_students(self, students: set[str]) -> None:
        """Except those who have work on some other assignment."""
        table, submissions = api.Student.__table__, api.SubmittedAssignment.__table__
        for student in students - set(self.db.scalars(select(submissions.c.student_id))):
            self.db.execute(delete(table).where(table.c.id == student))

    def _put(self, kind: Any, row: Any, place: dict[str, Any], values: dict[str, Any]) -> str:
        if row is None:
            self._inserts[kind].append({"id": api.new_uuid(), **place, **values})
            return self._inserts[kind][-1]["id"]
        if any(getattr(row, column) != value for column, value in values.items()):
            self._updates[kind].append({"id": row.id, **values})
        return row.id

    def flush(self) -> None:
        for kind in TABLES:
            if rows := self._inserts.pop(kind, []):
                self.db.execute(kind.__table__.insert(), rows)
            self.db.bulk_update_mappings(kind, self._updates.pop(kind, []))
