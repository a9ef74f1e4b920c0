"""From a file's bytes to rows of cells. Learners' tables and grade sheets both come this way."""

import codecs
import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from course.data.errors import BadTable

# The comma is last because it also turns up inside names and numbers.
SEPARATORS = "\t;|,"
# A few accented names are too little to tell one legacy code page from another.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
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

    def __call__(self, column: int | None) -> str:
        """The cell in a column, or "" if the row stops short or there is no such column."""
        return "" if column is None or column >= len(self.cells) else self.cells[column]


def decode(data: bytes) -> Text:
    import charset_normalizer

    if data.startswith(WORKBOOKS):
        raise BadTable(f"This is a workbook (.xlsx, .xls, .ods) or a zip, not text. {SAVE_AS_CSV}")
    found = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS).best()
    if found is None or "\0" in str(found):
        raise BadTable(f"This is not text in UTF-8, UTF-16 or Windows-1252. {SAVE_AS_CSV}")
    if not found.bom:
        return Text(str(found), found.encoding, b"")
    # Python would write UTF-16 in this computer's byte order, not in the file's.
    order = "_be" if codecs.BOM_UTF16_BE in data[:4] else "_le"
    encoding = found.encoding + ("" if found.encoding == "utf_8" else order)
    return Text(str(found), encoding, "\ufeff".encode(encoding))


def split(text: str, separator: str, **dialect: Any) -> Iterator[Row]:
    """The rows that hold anything. The separator " " stands for any run of spaces and tabs."""
    stream = io.StringIO(text, newline="")
    lines = (line.replace("\t", " ").strip() for line in stream) if separator == " " else stream
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True, **dialect)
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
