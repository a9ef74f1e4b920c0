"""Worked answers for `reveal`. Handouts leave this module out."""

import json
from pathlib import Path

import solutions_pkg

FOLDER = Path(solutions_pkg.__file__).parent / "worked"


def worked_answers(lesson: str) -> dict[str, dict[str, str]]:
    """By exercise or question: its `explanation` and, for an exercise, its `code`."""
    path = FOLDER / f"{lesson}.json"
    return json.loads(path.read_bytes()) if path.is_file() else {}
