"""From a file's bytes to rows of cells. Learners' tables and grade sheets both come this way."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from course.data.errors import BadTable

# The comma is last because it also turns up inside names and numbers.
SEPARATORS = "\t;|,"
# A few accented names are too little to tell one legacy code page from another.
ENCODINGS = ["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "cp1252"]
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SAVE_AS_CSV = 'Open it in your spreadsheet and save it as "CSV UTF-8".'


class Text(NamedTuple):
    content: str
    encoding: str
    bom: bytes

    def encode(self, content: str) -> bytes:
        """Other content, saved the way this text was."""
        return self.bom + content.encode(self.encoding)


class Row(NamedTuple):
    line: int
    start: int  # Where the row begins in the text.
    cells: list[str]  # Without the spaces around them.

    def cell(self, column: int | None) -> str:
        """The cell in a column, or "" if the row stops short or there is no such column."""
        return "" if column is None or column >= len(self.cells) else self.cells[column]


def decode(data: bytes) -> Text:
    # It goes by the BOM and then takes the first encoding that fits. Statistical detectors take
    # valid UTF-8 for a legacy code page when there are only a few accents.
    from bs4 import UnicodeDammit

    if not data.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"):  # At most a BOM and white space.
        raise BadTable("The file is empty.")
    if data.startswith(WORKBOOKS):
        raise BadTable(f"This is a workbook (.xlsx, .xls, .ods) or a zip, not text. {SAVE_AS_CSV}")
    found = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    content, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
    if "\0" in content or found.contains_replacement_characters or encoding not in ENCODINGS:
        raise BadTable(f"This is not text in UTF-8, UTF-16 or Windows-1252. {SAVE_AS_CSV}")
    return Text(content, encoding, bom=data[: len(data) - len(found.markup)])


def split(text: str, separator: str) -> Iterator[Row]:
    """The rows that hold anything. The separator " " stands for any run of spaces and tabs."""
    stream = io.StringIO(text, newline="")
    lines = (line.replace("\t", " ").strip() for line in stream) if separator == " " else stream
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line, start = 1, 0
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(line, start, cells)
            line, start = reader.line_num + 1, stream.tell()
    except csv.Error as error:
        raise BadTable(
            f"Line {line} has a quotation mark that is not closed at the end of its cell, or a "
            f"cell that is too long ({error})."
        ) from None


def first_rows(text: str, separator: str, count: int) -> list[Row]:
    """A trial of a separator. The wrong one often trips over quotes, which is no fault."""
    rows: list[Row] = []
    with suppress(BadTable):
        rows.extend(islice(split(text, separator), count))
    return rows
