"""The cells of the instructor's notebook, and of a student's."""

import base64
import hashlib
import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

MAX_PICTURES = 20_000_000


@dataclass(frozen=True)
class MasterCell:
    """A cell of the instructor's notebook.

    `released` is what students were given. `source` is the same with the hidden tests in it, and
    `model` has the instructor's solution and mark scheme as well. `role` is nbgrader's metadata.
    """

    id: str
    kind: str
    released: str
    source: str
    model: str
    role: dict[str, Any] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)

    @cached_property
    def display_only(self) -> bool:
        return "display" in self.tags

    @cached_property
    def has_hidden_tests(self) -> bool:
        return self.kind == "code" and self.is_locked and self.source != self.released

    @cached_property
    def grade_id(self) -> str:
        return str(self.role.get("grade_id", ""))

    @cached_property
    def is_answer(self) -> bool:
        return bool(self.role.get("solution"))

    @cached_property
    def is_task(self) -> bool:
        return bool(self.role.get("task"))

    @cached_property
    def is_graded(self) -> bool:
        return bool(self.role.get("grade")) or self.is_task

    @cached_property
    def is_test(self) -> bool:
        return self.is_graded and self.kind == "code" and not self.is_answer

    @cached_property
    def is_locked(self) -> bool:
        """Whether the instructor's text counts, whatever the student did to the cell."""
        return not self.is_answer and (self.is_graded or bool(self.role.get("locked")))

    @cached_property
    def points(self) -> float:
        return float(self.role.get("points", 0))

    @cached_property
    def text(self) -> str:
        return normalise(self.released)


@dataclass(frozen=True)
class Master:
    name: str
    cells: list[MasterCell]
    kernelspec: dict[str, str]


def pack_cells(master: Master) -> str:
    """Only what students are given."""
    rows = [[cell.id, cell.kind, cell.released, cell.role, cell.tags] for cell in master.cells]
    return base64.b64encode(zlib.compress(json.dumps(rows).encode())).decode()


def unpack_cells(packed: str) -> list[MasterCell]:
    """All that is known of a lesson's model answer is that it sets the exercise's name."""
    cells = []
    for id_, kind, text, role, tags in json.loads(zlib.decompress(base64.b64decode(packed))):
        name = role["grade_id"].removesuffix("_answer") if role.get("solution") else ""
        model = f"{name} = ..." if name else text
        cells.append(MasterCell(id_, kind, text, text, model, role, tags))
    return cells


@dataclass(eq=False)
class Cell:
    """A cell as a student saved it. `is_as_handed_out` is known only of those with a role."""

    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    was_locked: bool = False
    is_as_handed_out: bool = False
    attachments: dict[str, Any] = field(default_factory=dict)
    tags: list[Any] = field(default_factory=list)
    # The outputs that it was saved with. They may be forged, or of any shape.
    saved: list[Any] = field(default_factory=list)
    was_run: bool = False
    # Of a locked cell, when the student's additions to it have been made cells of their own.
    has_lines_taken_out: bool = False
    has_all_given_lines: bool = False

    def __post_init__(self) -> None:
        self.text = normalise(self.source)

    @classmethod
    def read(cls, cell: Any, clean: Callable[[str], str] = str) -> "Cell":
        """From a notebook's JSON, in which only the text and the type must be sound."""
        source = "".join(cell["source"]).replace("\r\n", "\n").encode(errors="replace").decode()
        kind = cell["cell_type"] if cell["cell_type"] in ("code", "markdown") else "raw"
        metadata = _mapping(cell.get("metadata"))
        role = _mapping(metadata.get("nbgrader"))
        is_locked = bool(role.get("grade_id") and role.get("locked")) and not role.get("solution")
        return cls(
            kind,
            clean(source),
            id=str(cell.get("id", "")),
            grade_id=str(role.get("grade_id") or ""),
            was_locked=is_locked,
            is_as_handed_out=is_locked and role.get("checksum") == _checksum(source, kind, role),
            attachments=_pictures(_mapping(cell.get("attachments"))),
            tags=_list(metadata.get("tags")),
            saved=_list(cell.get("outputs")),
            # Colab may save no count.
            was_run=cell.get("execution_count") is not None or "executionInfo" in metadata,
        )


def normalise(source: str) -> str:
    """A cell's text, less the white space that editors and systems change."""
    return " ".join(source.split())


def _checksum(source: str, kind: str, role: dict[str, Any]) -> str:
    """The one that nbgrader gives a locked cell."""
    is_graded, points = bool(role.get("grade")), role.get("points")
    worth = float(points) if is_graded and isinstance(points, int) and points < 2**53 else points
    text = f"{source}{kind}{is_graded}FalseTrue{role['grade_id']}{worth if is_graded else ''}"
    return hashlib.md5(text.encode(errors="replace"), usedforsecurity=False).hexdigest()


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
