"""A learner's progress in a lesson, kept in a hidden folder beside the notebook."""

import contextlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from course.checking.frozen import FrozenLesson
from course.mode import is_unattended

FOLDER = ".progress"
MARKS = {"solved": "✓", "revealed": "◐", "not right yet": "✗", "not attempted": "○"}
STATES = {"passed": "solved", "failed": "not right yet", "unattempted": "not attempted"}


@dataclass
class Progress:
    path: Path | None
    checked: dict[str, str]
    revealed: list[str]

    @classmethod
    def open(cls, lesson: str, folder: Path | None = None) -> "Progress":
        folder = folder or Path.cwd()
        if is_unattended(folder):
            return cls(None, {}, [])
        path = folder / FOLDER / f"{lesson}.json"
        try:
            stored = json.loads(path.read_bytes())
            return cls(path, dict(stored["checked"]), list(stored["revealed"]))
        except (OSError, ValueError, LookupError, TypeError):
            # A damaged file must not lock anyone out. Running the checks again rebuilds it.
            return cls(path, {}, [])

    def state(self, name: str) -> str:
        """One of MARKS."""
        if name in self.revealed:
            return "revealed"
        return STATES[self.checked.get(name, "unattempted")]

    def note_check(self, name: str, status: str) -> None:
        self.checked[name] = status
        self._save()

    def note_reveal(self, name: str) -> None:
        # Comparing your own right answer with the worked one takes nothing away.
        if self.state(name) not in ("solved", "revealed"):
            self.revealed.append(name)
            self._save()

    def tally(self, lesson: FrozenLesson) -> str:
        states = [self.state(name) for name in lesson.checks]
        solved, revealed = states.count("solved"), states.count("revealed")
        return f"{solved} of {len(states)} solved" + (f", {revealed} revealed" if revealed else "")

    def summary(self, lesson: FrozenLesson) -> str:
        states = {name: self.state(name) for name in lesson.checks}
        width = max(map(len, states), default=0)
        rows = [f"  {MARKS[state]} {name:{width}}  {state}" for name, state in states.items()]
        return "\n".join([f"{lesson.title}: {self.tally(lesson)}", *rows])

    def _save(self) -> None:
        if self.path is None:
            return
        # A check must still work in a folder that cannot be written.
        with contextlib.suppress(OSError):
            self.path.parent.mkdir(exist_ok=True)
            draft = self.path.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps({"checked": self.checked, "revealed": self.revealed}))
            draft.replace(self.path)
