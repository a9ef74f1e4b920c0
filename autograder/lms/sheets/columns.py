"""Which column takes a lesson's marks, out of how many points, and with which decimal mark."""

import math
from contextlib import suppress

from autograder.lms.sheets.layout import Column
from autograder.lms.sheets.sheet import Sheet
from autograder.model.errors import Refusal
from autograder.model.people import words
from course.data.errors import BadTable
from course.data.numerals import decimal_mark, is_number, number

# Words that a title may add to a lesson's name. "Quiz" or "resit" would make it another thing.
FILLERS = {"lesson", "assignment", "homework", "hw", "lab", "notebook", "exercise", "week"}
SHOWN = 30


def choose_column(sheet: Sheet, lesson: str, wanted: str | None) -> Column:
    columns = sheet.layout.columns
    if not columns:
        raise Refusal(
            f"This {sheet.layout.lms} sheet has no column for points. "
            "Create the assignment there, and download the sheet again."
        )
    name = lesson if wanted is None else wanted
    fitting = columns_named(sheet, name)
    if len(fitting) == 1:
        return fitting[0]
    if wanted is None and len(columns) == 1 and _may_be_for(sheet, columns[0], lesson):
        return columns[0]
    options = "".join(f'\n  --column "{one.heading}"' for one in (fitting or columns)[:SHOWN])
    problem = "More than one column fits" if fitting else "No column for marks is named"
    raise Refusal(f'{problem} "{name}". Say which to fill:{options}')


def columns_named(sheet: Sheet, name: str) -> list[Column]:
    columns, terms = sheet.layout.columns, _terms(name)
    return (
        [one for one in columns if one.heading == name.strip()]
        or [one for one in columns if terms in (_terms(one.heading), _terms(one.title))]
        or [one for one in columns if _terms(one.title) - FILLERS == terms - FILLERS != set()]
    )


def _terms(title: str) -> set[str]:
    """So that "01_fish" and "1. Fish" are the same."""
    return {word.lstrip("0") or "0" for word in words(title)}


def _may_be_for(sheet: Sheet, only: Column, lesson: str) -> bool:
    """A sheet's only column is taken unless its number or its marks show another assignment."""
    if not only.title:  # Moodle's worksheet does not name its assignment.
        return True
    other_number = any(term.isdigit() for term in _terms(only.title) - _terms(lesson))
    return not other_number and not any(
        is_number(e.row.cell(only.place)) for e in sheet.layout.entries
    )


def written_decimal(sheet: Sheet, column: Column) -> str | None:
    """The decimal mark in this column, or failing that in the others."""
    # From the right, where the marks and totals are. On the left, 1.2 may be a section.
    for place in (column.place, *reversed(range(len(sheet.header.cells)))):
        with suppress(BadTable):  # A column with both marks proves nothing.
            if mark := decimal_mark({row.cell(place) for row in sheet.rows}):
                return mark
    return None


def stated_maximum(lms: str, column: Column, decimal: str | None) -> float | None:
    if column.in_points and not column.maximum:
        if lms == "Brightspace":  # Its export leaves the maximum out unless asked.
            return None
        raise Refusal(
            f'The sheet gives no maximum for the column "{column.heading}". Use the file as it '
            "was downloaded, or say what full marks are with --max-points."
        )
    # A maximum inside a heading keeps its own mark when a spreadsheet changes that of the cells.
    marks = decimal_mark([column.maximum]) or decimal or ".,"
    readings = {number(column.maximum, mark) for mark in marks}
    if not column.in_points:
        problem = "is not marked in points"
    elif len(readings) > 1:
        problem = f"is out of {column.maximum}, which can be read in two ways"
    elif (maximum := readings.pop()) and 0 < maximum < math.inf:
        return maximum
    else:
        problem = f"is out of {column.maximum} points"
    raise Refusal(
        f'The column "{column.heading}" {problem}. '
        "Change that in the LMS, or say what full marks are with --max-points."
    )
