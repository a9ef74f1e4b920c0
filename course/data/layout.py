"""Where the table lies in a text: its separator, what stands above it, and its header."""

import re
from collections import Counter
from collections.abc import Iterable

from course.data.delimited import SEPARATORS, Row, first_rows
from course.data.errors import BadTable
from course.data.numerals import is_number

SAMPLE = 200  # Rows enough to judge by.
MOST_COLUMNS = 100_000
MISSING = {"", "?", "-", ".", "na", "n/a", "nan", "null", "#n/a", "<na>"}
NO_SEPARATOR = "\0"
SAY_WHICH = "Pass header=True if it names the columns, or header=False if it is data."


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def holds_numbers(cells: Iterable[str]) -> bool:
    votes = [is_number(cell) for cell in cells if not is_missing(cell)]
    return 2 * sum(votes) > len(votes)


def find_separator(text: str, decimal: str | None) -> str:
    """The one that cuts the most rows into the same number of cells."""
    trials = {separator: first_rows(text, separator, SAMPLE) for separator in SEPARATORS + " "}
    words = trials[" "]
    commas = [word for row in words for word in row.cells if "," in word]
    if commas and all(re.fullmatch(r"[-+]?\d+,\d+(e[-+]?\d+)?", word, re.I) for word in commas):
        # Either decimal commas, or two columns of whole numbers.
        if _usual_width(words) > 1 or decimal == ",":
            del trials[","]
        elif decimal is None and "," not in "".join(words[0].cells):
            raise BadTable(
                f"{commas[0]} may be one number or two. "
                'Pass decimal="," if it is one, or decimal="." if it is two.'
            )

    def even_rows(separator: str) -> int:
        width = _usual_width(trials[separator])
        return sum(len(row.cells) == width for row in trials[separator]) if width > 1 else 0

    # Spaces also part the words of a label, so they count only when nothing else does.
    best = max((separator for separator in trials if separator != " "), key=even_rows)
    return best if even_rows(best) else " " if even_rows(" ") else NO_SEPARATOR


def find_table(rows: list[Row], header: bool | None) -> tuple[list[str], list[Row]]:
    """The names of the columns, and the rows of data."""
    if not rows:
        raise BadTable("The file is empty.")
    width = min(_usual_width(rows), max(map(_reach, rows)))
    if width > MOST_COLUMNS:
        raise BadTable(f"There are more than {MOST_COLUMNS:,} columns.")
    sample = [_uncomment(row, width) for row in rows[:SAMPLE]]
    rows = sample + rows[SAMPLE:]
    later = sample[len(sample) // 2 :]
    numeric = [
        column for column in range(width) if holds_numbers(row.cell(column) for row in later)
    ]
    rows = rows[_count_titles(sample, width, numeric) :]
    width = min(width, max(map(_reach, rows)))
    check_widths(rows, width)
    if header is None:
        header = _has_header(rows, [column for column in numeric if column < width])
    if header and rows[1:] and not "".join(rows[1].cells).strip("-"):  # A rule, or blank units.
        del rows[1]
    if header and len(rows) == 1:
        raise BadTable(f"There are no rows of data under line {rows[0].line}.")
    if header:
        check_widths(rows, _reach(rows[0]))
    given = rows[0].cells[:width] if header else [""] * width
    names = [name or f"column_{place}" for place, name in enumerate(given, 1)]
    return names, rows[1:] if header else rows


def check_widths(rows: list[Row], width: int) -> None:
    for row in rows:
        if len(row.cells) < width or _reach(row) > width:
            raise BadTable(
                f"Line {row.line} has {len(row.cells)} cell(s), but the table has {width} "
                "column(s). Look for a separator too many or too few, or a line that is not data."
            )


def _usual_width(rows: list[Row]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _reach(row: Row) -> int:
    """The row's width without trailing separators."""
    return max(place for place, cell in enumerate(row.cells, 1) if cell)


def _uncomment(row: Row, width: int) -> Row:
    """numpy's savetxt writes the header as a comment."""
    cells = (
        row.cells[1:] if row.cell(0) == "#" else [row.cell(0).removeprefix("# "), *row.cells[1:]]
    )
    return row._replace(cells=cells) if len(cells) == width and all(cells) else row


def _count_titles(rows: list[Row], width: int, numeric: list[int]) -> int:
    """Above a header, any line that is not data is a title. Above data, only a plain one is."""
    for place, row in enumerate(rows if numeric else []):
        if _reach(row) == width and not any(is_number(row.cell(column)) for column in numeric):
            if not any(is_missing(row.cell(column)) for column in numeric if column):
                return place
        elif len(row.cells) >= width and _is_data(row, numeric):
            break
    return next((place for place, row in enumerate(rows) if not _is_plain_title(row, width)), 0)


def _is_data(row: Row, numeric: list[int]) -> bool:
    return _reach(row) > 1 and holds_numbers(row.cell(column) for column in numeric)


def _is_plain_title(row: Row, width: int) -> bool:
    comment = row.cell(0).startswith("#") and _reach(row) != width
    return comment or (_reach(row) == 1 < width and not is_number(row.cell(0)))


def _has_header(rows: list[Row], numeric: list[int]) -> bool:
    first, *others = rows[:SAMPLE]
    if not numeric:  # Labels recur down their column, and names do not.
        return not any(a and a == b for row in others for a, b in zip(first.cells, row.cells))
    cells = [first.cell(column) for column in numeric if not is_missing(first.cell(column))]
    numbers = [cell for cell in cells if is_number(cell)]
    if not numbers:
        return bool(cells)
    if len(numbers) < len(cells) or _count_up(numbers):
        raise BadTable(f"Line {first.line} may be a header or data. {SAY_WHICH}")
    return False


def _count_up(cells: list[str]) -> bool:
    """Headings such as pandas's 0, 1, 2, or a run of years."""
    if len(cells) < 2 or not re.fullmatch(r"0|(19|20)\d\d", cells[0]):
        return False
    return cells == [str(int(cells[0]) + step) for step in range(len(cells))]
