"""Read a handed-in notebook for its cells alone, however it was saved."""

import json
import re

from autograder.model.errors import Unreadable
from autograder.model.set_up_cell import without_set_up
from course.repair.cells import Cell

MAX_CELLS = 5000
MAX_SOURCE = 5_000_000
CONFLICT = re.compile(rb"^(<<<<<<<|>>>>>>>) ", re.MULTILINE)


def read_cells(content: bytes) -> list[Cell]:
    """Outputs, kernel and format version are never relied on, so nothing in them can be wrong."""
    try:
        # Given bytes, json finds UTF-8, UTF-16 and their byte-order marks by itself.
        notebook = json.loads(content, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(_cause(content)) from error
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise Unreadable("is not a notebook of format 4")
    if not 0 < len(cells) <= MAX_CELLS:
        raise Unreadable(
            f"has more than {MAX_CELLS} cells" if cells else "is empty: it has no cells"
        )
    try:
        read = [Cell.read(cell, without_set_up) for cell in cells]
    except (TypeError, KeyError) as error:
        raise Unreadable("is damaged: one of its cells has no text or no type") from error
    if sum(len(cell.source) for cell in read) > MAX_SOURCE:
        raise Unreadable(f"has more than {MAX_SOURCE:,} characters of code and text")
    return read


def _cause(content: bytes) -> str:
    start = content[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n")
    if not start:
        return "is empty"
    if CONFLICT.search(content):
        return "has merge-conflict markers in it"
    if start.startswith(b"{"):
        return "is truncated or damaged: it is not valid JSON"
    exports = {b"<": "an HTML page", b"%PDF": "a PDF", b"PK": "a zip"}
    kind = next((name for magic, name in exports.items() if start.startswith(magic)), "plain text")
    return f"is {kind}, not a notebook"
