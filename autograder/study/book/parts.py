"""The parts of a chapter that the reader works: figures, hints, answers and places to write."""

import html
import json
import re
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from autograder.study.book.outputs import FIGURES
from autograder.study.book.prose import for_the_page
from course.checking.comparisons import Close, Labels
from course.checking.lesson import Exercise

MOST_BOXES = 36
PARTS: Any = (
    jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    .from_string(Path(__file__).with_name("parts.html").read_text(encoding="utf-8"))
    .module
)


def figure(recorded: dict[str, Any]) -> str:
    """HTML that shows the starting frame, and carries the others for figures.js."""
    controls, frames = recorded["controls"], recorded["frames"]
    if not any(frame.get("pictures") or frame.get("html") for frame in frames.values()):
        return str(PARTS.notebook_only())
    start = ",".join(str(control["start"]) for control in controls)

    def frame(setting: str, lazy: bool = False) -> str:
        stops = [c["stops"][int(i)] for c, i in zip(controls, setting.split(","))]
        where = ", ".join(f"{control['label']} {stop}" for control, stop in zip(controls, stops))
        said = recorded["alt"] if setting == start else ""
        alt = said or (f"The figure at {where}." if where else "A figure from the code above.")
        return str(PARTS.frame(frames[setting], alt, FIGURES, lazy))

    others = {setting: frame(setting) for setting in frames}
    is_whole = len(frames) == np.prod([float(len(control["stops"])) for control in controls])
    return str(PARTS.figure(controls, frame(start, lazy=True), others, is_whole))


def folded(label: str, markdown: str, kind: str = "answer") -> str:
    return f'<details class="{kind}"><summary>{label}</summary>\n\n{markdown}\n\n</details>'


def hints(exercise: Exercise) -> str:
    """Each is folded inside the one before, so that they open one at a time."""
    inner = ""
    for number, hint in reversed(list(enumerate(exercise.hints, 1))):
        label = f"Hint {number} of {len(exercise.hints)}"
        inner = folded(label, f"{for_the_page(hint) or hint}\n\n{inner}", "hint")
    return inner


def pencil_form(exercise: Exercise) -> str:
    """Boxes for a value that is worked out by hand. Nothing, if it is not numbers or labels."""
    right = _accepted(exercise, exercise.reference) if exercise.is_fixed else None
    shape: tuple[int, ...] = np.shape(exercise.reference) if right else ()
    if not right or len(right) > MOST_BOXES or len(shape) > 2:
        return ""
    mistakes = [
        {"accepted": accepted, "sentence": _with_code(mistake.sentence)}
        for mistake in exercise.mistakes.values()
        if len(accepted := _accepted(exercise, mistake.answer) or []) == len(right)
    ]
    check = json.dumps({"right": right, "mistakes": mistakes}, allow_nan=False)
    columns = shape[1] if len(shape) == 2 else 1
    has_numbers = any(isinstance(entry, list) for entry in right)
    return str(PARTS.pencil(exercise.name, list(np.ndindex(shape)), columns, has_numbers, check))


def _accepted(exercise: Exercise, value: Any) -> list[Any] | None:
    """For each entry, the text or the range of numbers that `check` takes for it."""
    same = exercise.same
    if type(same) not in (Close, Labels):
        return None
    rtol, atol = (same.rtol, same.atol) if isinstance(same, Close) else (0, 0)
    accepted: list[Any] = []
    for entry in np.asarray(value, dtype=object).flat:
        if isinstance(entry, str | bool | np.bool_):
            accepted.append(str(entry))
        elif isinstance(entry, int | float | np.integer | np.floating) and np.isfinite(entry):
            room = atol + rtol * abs(float(entry))
            accepted.append([float(entry) - room, float(entry) + room])
        else:
            return None
    return accepted


def _with_code(sentence: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(sentence))
