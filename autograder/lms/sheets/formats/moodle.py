"""Moodle's grading worksheet for one assignment.

Every heading is translated, so in other languages it is known by its shape: identifiers that are
one word and a number, and the grade just before a column that repeats the maximum.
"""

import re

from autograder.lms.sheets.formats.base import Column, Layout, StudentRow, find
from autograder.lms.sheets.people import person, split_name, words
from course.data.delimited import Row
from course.data.numerals import is_number

IDENTIFIER = re.compile(r"(\D{3,})(\d+)")
NO = {"no", "nein", "non", "nao", "nee", "nej", "nei", "nie", "ne", "ei", "нет"}


def read(header: Row, rows: list[Row]) -> Layout | None:
    named = find(header, "Identifier")
    identifier = named or 0
    numbered = [
        (row, found) for row in rows if (found := IDENTIFIER.fullmatch(row.cell(identifier)))
    ]
    if not numbered or numbered[0][0] is not rows[0] or IDENTIFIER.fullmatch(header.cell(0)):
        return None
    rows = [row for row, _ in numbered]
    maximum = find(header, "Maximum grade", "Scale")
    if named is not None and maximum is not None:
        grade, name = find(header, "Grade"), find(header, "Full name")
        changeable = find(header, "Grade can be changed")
    elif len({found[1] for _, found in numbered}) == 1 and (maximum := _maximum(header, rows)):
        # With blind marking only the status stands between identifier and grade.
        grade, name, changeable = maximum - 1, 1 if maximum > 3 else None, maximum + 1
    else:
        return None
    others = [p for p in range(len(header.cells)) if p not in (identifier, name, grade, maximum)]
    ids = [p for p in others if (p < maximum or "@" in rows[0].cell(p)) and _holds_ids(rows, p)]
    entries = []
    for row, found in numbered:
        email = next((row.cell(place) for place in ids if "@" in row.cell(place)), "")
        someone = person([found[2], *map(row.cell, ids)], *split_name(row.cell(name)), email)
        entries.append(StudentRow(row, someone, locked="".join(words(row.cell(changeable))) in NO))
    if grade is None:
        return Layout("Moodle", entries, [])
    most = next((row.cell(maximum) for row in rows if row.cell(maximum)), "")
    column = Column(grade, header.cell(grade), "", most, in_points=not most or is_number(most))
    return Layout("Moodle", entries, [column])


def _maximum(header: Row, rows: list[Row]) -> int | None:
    # At least "Grade can be changed" and "Last modified" follow it.
    for place in reversed(range(3, len(header.cells) - 2)):
        if all(
            row.cell(place) == rows[0].cell(place)
            and is_number(row.cell(place))
            and (not row.cell(place - 1) or is_number(row.cell(place - 1)))
            and row.cell(place + 1)
            and not is_number(row.cell(place + 1))
            for row in rows
        ):
            return place
    return None


def _holds_ids(rows: list[Row], place: int) -> bool:
    """Each site chooses its own identity columns: e-mail, ID number, username and so on."""
    cells = [row.cell(place) for row in rows if row.cell(place)]
    return len(set(cells)) == len(cells) and not any(" " in cell for cell in cells)
