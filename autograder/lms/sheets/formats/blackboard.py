"""Blackboard's gradebook download. A column is headed `Title [Total Pts: 10 Score] |12345`."""

import re

from autograder.lms.sheets.formats.base import Column, Layout, StudentRow, find
from autograder.lms.sheets.people import person
from course.data.delimited import Row

ITEM = re.compile(r"(.*)\[[^\[\]:]*:([^\[\]]*)\]\s*(\|\s*\d+)?", re.DOTALL)
POINTS = re.compile(r"\s*(\d[\d.,]*)(.*)")
NOT_POINTS = re.compile("percent|letter|text|complete", re.IGNORECASE)
PERSON = ("Last Name", "First Name", "Username", "Student ID")


def read(header: Row, rows: list[Row]) -> Layout | None:
    items = {
        place: item for place, cell in enumerate(header.cells) if (item := ITEM.fullmatch(cell))
    }
    last, first, username, number = (find(header, heading) for heading in PERSON)
    if username is None:
        # Translated headings keep their order, and the columns their ids.
        if not any(item[3] for item in items.values()) or min(items) < len(PERSON):
            return None
        last, first, username, number = range(len(PERSON))
    elif not items:
        return None
    entries = [
        StudentRow(
            row, person([row.cell(username), row.cell(number)], row.cell(first), row.cell(last))
        )
        for row in rows
        if row.cell(username)
    ]
    # A calculated column has "up to 100" in place of a number, and takes no marks.
    columns = [
        Column(place, item[0], item[1], points[1], not NOT_POINTS.search(points[2]))
        for place, item in items.items()
        if (points := POINTS.match(item[2]))
    ]
    return Layout("Blackboard", entries, columns)
