"""Open nbgrader's gradebook, and keep its copy of an assignment in step with the masters."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbgrader
import sqlalchemy
from nbgrader import api

from autograder.model.course import Course
from autograder.model.errors import Refusal
from course.repair.cells import Master


@contextlib.contextmanager
def open_gradebook(course: Course) -> Iterator[Any]:
    """A session on the gradebook. What is not committed by the end is rolled back."""
    url = course.db_url
    try:
        with contextlib.chdir(course.root):
            _create_if_new(url)
            gradebook = api.Gradebook(url, course.course_id or "default_course")
        with gradebook:
            gradebook.db.info["course_id"] = gradebook.course_id
            yield gradebook.db
    except sqlalchemy.exc.DBAPIError as error:
        raise Refusal(
            f"The gradebook cannot be used: {error.orig}. The marks are safe in the record. "
            "If the file is damaged, move it away, and the next command makes it again."
        ) from error


def _create_if_new(url: str) -> None:
    """In one transaction. nbgrader's own way runs a program, and is left half done if stopped."""
    engine = sqlalchemy.create_engine(url)
    with engine.begin() as connection:
        if not sqlalchemy.inspect(connection).get_table_names():
            from alembic.script import ScriptDirectory

            head = ScriptDirectory(Path(nbgrader.__file__).parent / "alembic").get_current_head()
            if engine.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN")
            api.Base.metadata.create_all(connection)
            connection.exec_driver_sql(
                "CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"
            )
            connection.execute(
                sqlalchemy.text("INSERT INTO alembic_version VALUES (:v)"), {"v": head}
            )
    engine.dispose()


def find_assignment(db: Any, name: str) -> Any:
    return db.query(api.Assignment).filter_by(name=name).one_or_none()


def register(db: Any, name: str, masters: list[Master]) -> None:
    """As `generate_assignment` does, but cells may come and go. The caller commits."""
    assignment = find_assignment(db, name) or api.Assignment(name, course_id=db.info["course_id"])
    db.add(assignment)
    notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
    for master in masters:
        notebook = notebooks.pop(master.name, None) or api.Notebook(name=master.name)
        notebook.assignment = assignment
        db.add(notebook)
        notebook.kernelspec = json.dumps(master.kernelspec)
        _register_cells(db, notebook, master)
    for notebook in notebooks.values():
        try:
            _register_cells(db, notebook, Master(notebook.name, [], {}))
        except Refusal:
            raise Refusal(
                f"{notebook.name}.ipynb is no longer among the masters of {name}, but a marker's "
                "marks or comments are on it. Put it back, under that name."
            ) from None
        db.query(api.SubmittedNotebook).filter_by(notebook_id=notebook.id).delete()
        db.delete(notebook)
    db.flush()
    db.expire_all()


def _register_cells(db: Any, notebook: Any, master: Master) -> None:
    wanted: dict[tuple[type, str], dict[str, Any]] = {}
    for cell in master.cells:
        graded = {"max_score": cell.points, "cell_type": cell.kind}
        if cell.is_graded:
            wanted[api.TaskCell if cell.is_task else api.GradeCell, cell.grade_id] = graded
        if cell.is_answer:
            wanted[api.SolutionCell, cell.grade_id] = {}
        if cell.role:
            wanted[api.SourceCell, cell.grade_id] = {
                "cell_type": cell.kind,
                "locked": cell.is_locked,
                "source": cell.source,
                "checksum": cell.role.get("checksum"),
            }
    cells = [*notebook._base_cells, *notebook.source_cells]
    existing = {(type(row), row.name): row for row in cells}
    for (kind, name), values in wanted.items():
        row = existing.pop((kind, name), None) or kind(name=name, notebook=notebook)
        db.add(row)
        for column, value in values.items():
            setattr(row, column, value)
    for row in existing.values():
        _remove_cell(db, row)


def _remove_cell(db: Any, cell: Any) -> None:
    grades = db.query(api.Grade).filter_by(cell_id=cell.id)
    comments = db.query(api.Comment).filter_by(cell_id=cell.id)
    by_hand = api.Grade.manual_score.is_not(None) | api.Grade.extra_credit.is_not(None)
    if grades.filter(by_hand).count() or comments.filter(api.Comment.manual_comment != "").count():
        raise Refusal(
            f"The cell {cell.name} is no longer in the master, but a marker's marks or comments "
            "are on it. Put it back (it may be worth 0 points), or open that question with "
            "`bayeslab mark` and press Clear all marks."
        )
    grades.delete()
    comments.delete()
    db.delete(cell)
