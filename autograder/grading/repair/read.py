"""Read a handed-in notebook for its cells alone, however it was saved."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from autograder.model.assignment import normalise
from autograder.model.errors import Unreadable
from autograder.model.set_up_cell import without_set_up

MAX_CELLS = 5000
MAX_SOURCE = 5_000_000
MAX_PICTURES = 20_000_000
CONFLICT = re.compile(rb"^(<<<<<<<|>>>>>>>) ", re.MULTILINE)


@dataclass(eq=False)
class Cell:
    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    was_locked: bool = False
    attachments: dict[str, Any] = field(default_factory=dict)
    tags: list[Any] = field(default_factory=list)
    # The outputs that it was saved with. They may be forged, or of any shape.
    saved: list[Any] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.text = normalise(self.source)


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
    read = [_cell(cell) for cell in cells]
    if sum(len(cell.source) for cell in read) > MAX_SOURCE:
        raise Unreadable(f"has more than {MAX_SOURCE:,} characters of code and text")
    return read


def _cell(cell: Any) -> Cell:
    try:
        source = "".join(cell["source"]).replace("\r\n", "\n")
        kind = cell["cell_type"] if cell["cell_type"] in ("code", "markdown") else "raw"
    except (TypeError, KeyError) as error:
        raise Unreadable("is damaged: one of its cells has no text or no type") from error
    role = _mapping(_mapping(cell.get("metadata")).get("nbgrader"))
    return Cell(
        kind,
        without_set_up(source).encode(errors="replace").decode(),
        id=str(cell.get("id", "")),
        grade_id=str(role.get("grade_id") or ""),
        was_locked=bool(role.get("grade_id") and role.get("locked")) and not role.get("solution"),
        attachments=_pictures(_mapping(cell.get("attachments"))),
        tags=_list(_mapping(cell.get("metadata")).get("tags")),
        saved=_list(cell.get("outputs")),
    )


def _pictures(attachments: dict[str, Any]) -> dict[str, dict[str, str]]:
    """Pictures pasted into a cell, for as long as they fit the limit."""
    kept: dict[str, dict[str, str]] = {}
    room = MAX_PICTURES
    for name, forms in attachments.items():
        for mime, data in _mapping(forms).items():
            text = "".join(map(str, data)) if isinstance(data, list) else str(data)
            if (room := room - len(text)) >= 0:
                kept[name] = {mime: text}
    return kept


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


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
