"""Brightspace's grade export. A column is headed `Title Points Grade <Numeric MaxPoints:10>`."""

import re

from autograder.lms.sheets.formats.base import Column, Layout, StudentRow, find, find_all
from autograder.lms.sheets.people import person
from course.data.delimited import Row

ITEM = re.compile(r"(.*) Points Grade(?: ?<([^<>]*)>)?", re.IGNORECASE | re.DOTALL)
MAXIMUM = re.compile(r"Max ?Points: ?([\d.,]+)", re.IGNORECASE)


def read(header: Row, rows: list[Row]) -> Layout | None:
    columns = []
    for place, heading in enumerate(header.cells):
        if item := ITEM.fullmatch(heading):
            maximum = MAXIMUM.search(item[2] or "")
            columns.append(Column(place, heading, item[1], maximum[1] if maximum else ""))
    ids = find_all(header, "OrgDefinedId", "Username")
    if not ids or not (columns or find(header, "End-of-Line Indicator")):
        return None
    first, last, email = (find(header, one) for one in ("First Name", "Last Name", "Email"))
    entries = []
    for row in rows:
        own = [row.cell(place).removeprefix("#") for place in ids]
        if any(own):
            entries.append(
                StudentRow(row, person(own, row.cell(first), row.cell(last), row.cell(email)))
            )
    return Layout("Brightspace", entries, columns)
