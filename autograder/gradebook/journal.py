"""Our own table in nbgrader's gradebook. It says what we wrote there, and commits with the rows."""

from typing import Any

from sqlalchemy import Column, MetaData, String, Table, Text, bindparam, delete, inspect, select

from autograder.gradebook.record import dumps, loads

TABLE = Table(
    "bayeslab_written",
    MetaData(),
    Column("lesson", String(128), primary_key=True),
    Column("student", String(160), primary_key=True),
    Column("body", Text, nullable=False),
)


class Journal:
    """The student "" stands for the lesson itself, and the lesson "" for the course."""

    def __init__(self, db: Any, lesson: str) -> None:
        self._db, self._lesson = db, lesson
        self._exists = inspect(db.connection()).has_table(TABLE.name)
        query = select(TABLE.c.student, TABLE.c.body).where(TABLE.c.lesson == lesson)
        self._bodies: dict[str, str] = dict(db.execute(query).all()) if self._exists else {}

    @property
    def students(self) -> set[str]:
        return set(self._bodies) - {""}

    def everyone(self) -> set[tuple[str, str]]:
        """Each lesson and student that has an entry."""
        query = select(TABLE.c.lesson, TABLE.c.student)
        return set(map(tuple, self._db.execute(query))) if self._exists else set()

    def get(self, student: str, kind: Any) -> Any:
        return loads(self._bodies[student], kind) if student in self._bodies else None

    def put(self, entries: dict[str, Any]) -> None:
        """None removes an entry."""
        bodies = {name: value and dumps(value) for name, value in entries.items()}
        changed = {name: body for name, body in bodies.items() if self._bodies.get(name) != body}
        if not changed:
            return
        if not self._exists:
            TABLE.create(self._db.connection(), checkfirst=True)
            self._exists = True
        own = (TABLE.c.lesson == self._lesson) & (TABLE.c.student == bindparam("name"))
        self._db.connection().execute(delete(TABLE).where(own), [{"name": n} for n in changed])
        if rows := [
            {"lesson": self._lesson, "student": n, "body": b} for n, b in changed.items() if b
        ]:
            self._db.execute(TABLE.insert(), rows)
        self._bodies = {name: body for name, body in (self._bodies | changed).items() if body}
