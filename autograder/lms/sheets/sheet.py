"""Reading a sheet of any kind, and saving it again with some cells changed and nothing else."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from autograder.lms import blackboard, brightspace, canvas, moodle
from autograder.lms.sheets.layout import GROUP, Format, Layout, StudentRow, find
from autograder.model.errors import Refusal
from autograder.model.people import words
from course.data.delimited import SEPARATORS, Row, Text, decode, first_rows, split
from course.data.errors import BadTable

MOST_BYTES = 20_000_000
MOST_ROWS = 100_000
MOST_COLUMNS = 5_000
MOST_CELLS = 5_000_000  # Short rows under a wide header take few bytes but much time.
HEADER_WITHIN = 20
TOTALS = {"", "total", "totals", "sum", "average", "mean", "count"}
# These sheets have the institution's ids, and not the numbers of their LMS's downloads.
OTHER_IDS = ("Brightspace", moodle.GRADEBOOK)
GRADE_SHEETS: tuple[Format, ...] = (
    canvas.read_sheet,
    brightspace.read_sheet,
    blackboard.read_sheet,
    moodle.read_sheet,
    moodle.read_gradebook,
)


@dataclass(frozen=True)
class Sheet:
    text: Text
    separator: str
    header: Row
    rows: list[Row]
    layout: Layout

    def with_cells(self, place: int, values: list[tuple[Row, str]]) -> bytes:
        """The file with new values in one column. csv.writer would quote other cells anew."""
        content, pieces, done = self.text.content, [], 0
        cell = re.compile(rf' *"[^"]*(?:""[^"]*)*"|[^{self.separator}\r\n]*')
        for row, value in sorted(values):
            start = end = row.start
            for passed in range(min(place + 1, len(row.cells))):
                start = end + bool(passed)
                end = found.end() if (found := cell.match(content, start)) else start
            lacking = max(0, place + 1 - len(row.cells))  # Some programs drop empty last cells.
            quoted = not lacking and content[start:end].lstrip().startswith('"')
            new = f'"{value}"' if quoted or self.separator in value else value
            pieces += [content[done : end if lacking else start], self.separator * lacking, new]
            done = end
        return self.text.encode("".join(pieces) + content[done:])


def read_sheet(data: bytes, formats: Sequence[Format] = GRADE_SHEETS) -> Sheet | None:
    """The sheet, or None if it is of none of these kinds."""
    if len(data) > MOST_BYTES:
        raise Refusal(f"The file is larger than {MOST_BYTES // 10**6} MB. Is it the right one?")
    try:
        text = decode(data)
        if not (found := _find_header(text.content, formats)):
            return None
        read, separator, header = found
        rows = [
            row
            for row in islice(split(text.content, separator), HEADER_WITHIN + MOST_ROWS + 1)
            if row.line > header.line and row.cells != header.cells  # Joined files repeat it.
        ]
    except BadTable as error:
        raise Refusal(str(error)) from None
    _check_shape(header, rows)
    if (layout := read(header, rows)) is None:
        return None
    if len(header.cells) > 1:  # In a bare list of ids, nothing sets a note apart.
        layout = layout._replace(entries=[one for one in layout.entries if not _is_note(one)])
    if (group := find(header, *GROUP)) is not None:
        layout = layout._replace(entries=[_in_group(one, group) for one in layout.entries])
    _check_people(layout)
    return Sheet(text, separator, header, rows, layout)


def _find_header(content: str, formats: Sequence[Format]) -> tuple[Format, str, Row] | None:
    # Headings tell the separator more surely than counting does: names hold commas.
    trials = {one: first_rows(content, one, 2 * HEADER_WITHIN) for one in SEPARATORS}
    if any(len(row.cells) > MOST_COLUMNS for rows in trials.values() for row in rows):
        raise Refusal(f"The sheet has more than {MOST_COLUMNS:,} columns. Is it the right file?")
    for read in formats:
        found = [
            (header, separator)
            for separator, rows in trials.items()
            for place, header in enumerate(rows[:HEADER_WITHIN])
            if read(header, [row for row in rows[place + 1 :] if row.cells != header.cells])
        ]
        if found:
            header, separator = max(found, key=lambda one: sum(map(bool, one[0].cells)))
            return read, separator, header
    return None


def _check_shape(header: Row, rows: list[Row]) -> None:
    if len(rows) > MOST_ROWS or len(header.cells) * len(rows) > MOST_CELLS:
        raise Refusal(f"The sheet has more than {MOST_ROWS:,} rows or {MOST_CELLS:,} cells.")
    width = max(place for place, cell in enumerate(header.cells, 1) if cell)
    for row in rows:
        if any(row.cells[width:]):
            raise Refusal(
                f"Line {row.line} has more cells than there are headings. Put quotation marks "
                "around a cell that holds the separator, or give the last column a heading."
            )


def _in_group(entry: StudentRow, place: int) -> StudentRow:
    return entry._replace(person=replace(entry.person, group=entry.row.cell(place)))


def _is_note(entry: StudentRow) -> bool:
    """A total or a remark under the table, which has landed in the column of ids."""
    person = entry.person
    if person.name or person.email:
        return False
    return " " in person.student or "".join(words(person.student)) in TOTALS


def _check_people(layout: Layout) -> None:
    if not layout.entries:
        raise Refusal("The sheet lists no students.")
    for row, person, _ in layout.entries:
        if re.fullmatch(r"\d[.,]\d+E\+\d+", person.student, re.IGNORECASE):
            raise Refusal(
                f"A spreadsheet has rounded the id on line {row.line} to {person.student}. "
                "Use the file as it was downloaded."
            )
