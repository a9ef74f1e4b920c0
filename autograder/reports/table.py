"""The CSV files in grades/."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from autograder.model.files import write_whole
from autograder.model.grade import Grade
from autograder.model.result import Key, label

FIRST = ["student", "status", "score", "max_score", "note"]
LAST = ["name", "late_penalty"]


def write_csv(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    write_whole(path, text.getvalue())


def _cell(value: Any) -> str:
    if isinstance(value, int | float):
        return f"{value:.10g}"
    # A spreadsheet would take text that starts with one of these for a formula.
    return f"'{value}" if value and value.lstrip()[:1] in tuple("=+-@") else value or ""


def headings(keys: list[Key]) -> list[str]:
    """Grade ids, with the notebook's name before any that would not be unique."""
    uses = Counter([*FIRST, *LAST, *(grade_id for _, grade_id in keys)])
    return [key[1] if uses[key[1]] == 1 else label(key) for key in keys]


def write_grade_table(path: Path, keys: list[Key], grades: list[Grade]) -> None:
    rows = [
        [
            s.student,
            s.status,
            s.score,
            s.max_score,
            s.note,
            *map(s.cells.get, keys),
            s.name,
            s.penalty or None,
        ]
        for s in grades
    ]
    write_csv(path, [[*FIRST, *headings(keys), *LAST], *rows])
