"""Canvas's gradebook export. Its headings are in English whatever the user's language."""

import re

from autograder.lms.sheets.formats.base import Column, Layout, StudentRow, find, find_all
from autograder.lms.sheets.people import person, split_name, words
from autograder.model.errors import Refusal
from course.data.delimited import Row
from course.data.numerals import is_number

ASSIGNMENT = re.compile(r"(.*)\(\d+\)", re.DOTALL)
TOTAL = re.compile(r"(current|final|override) (score|points|grade)", re.IGNORECASE)


def read(header: Row, rows: list[Row]) -> Layout | None:
    name, last, first = (find(header, one) for one in ("Student", "LastName", "FirstName"))
    user, login = find(header, "ID"), find(header, "SIS Login ID")
    label = last if name is None else name
    points = next((row for row in rows if words(row.cell(label)) == ["points", "possible"]), None)
    has_assignments = any(map(ASSIGNMENT.fullmatch, header.cells))
    if label is None or user is None or not (points or login or has_assignments):
        return None
    ids = find_all(header, "ID", "SIS User ID", "SIS Login ID", "Integration ID")
    entries = []
    for row in rows:
        if row.cell(user) and not re.match(r"\d", row.cell(user)):
            raise Refusal(f"Line {row.line} has {row.cell(user)!r} where Canvas's ID should be.")
        names = (row.cell(first), row.cell(last)) if name is None else split_name(row.cell(name))
        email = row.cell(login) if "@" in row.cell(login) else ""
        someone = person([row.cell(place) for place in ids], *names, email)
        # Canvas adds a Test Student once a teacher has tried the student's view.
        if someone.student and someone.name != "Test Student":
            entries.append(StudentRow(row, someone))
    columns = []
    for place, heading in enumerate(header.cells):
        maximum = points.cell(place) if points else ""
        assignment = ASSIGNMENT.fullmatch(heading)
        if is_number(maximum) or (assignment and not maximum and not TOTAL.search(heading)):
            columns.append(
                Column(place, heading, assignment[1] if assignment else heading, maximum)
            )
    return Layout("Canvas", entries, columns)
