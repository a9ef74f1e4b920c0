"""A learner's progress in a lesson, kept in a hidden folder beside the notebook."""

import contextlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from course.checking.frozen import FrozenLesson

FOLDER = ".progress"
MARKS = {"solved": "✓", "revealed": "◐", "not right yet": "✗", "not attempted": "○"}
STATES = {"passed": "solved", "failed": "not right yet", "unattempted": "not attempted"}


@dataclass
class Record:
    path: Path | None
    checked: dict[str, str]
    revealed: list[str]

    @classmethod
    def open(cls, lesson: str, folder: Path | None = None) -> "Record":
        folder = folder or Path.cwd()
        # Neither a grader's run nor a master's is anybody's progress.
        if "NBGRADER_EXECUTION" in os.environ or (folder / "checks.py").exists():
            return cls(None, {}, [])
        path = folder / FOLDER / f"{lesson}.json"
        stored = json.loads(path.read_bytes()) if path.is_file() else {}
        return cls(path, stored.get("checked", {}), stored.get("revealed", []))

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

    def summary(self, lesson: FrozenLesson) -> str:
        states = {name: self.state(name) for name in lesson.checks}
        solved, revealed = (list(states.values()).count(s) for s in ("solved", "revealed"))
        tally = f"{solved} of {len(states)} solved" + (f", {revealed} revealed" if revealed else "")
        width = max(map(len, states), default=0)
        rows = [f"  {MARKS[state]} {name:{width}}  {state}" for name, state in states.items()]
        return "\n".join([f"{lesson.title}: {tally}", *rows])

    def _save(self) -> None:
        if self.path is None:
            return
        # A check must still work in a folder that cannot be written.
        with contextlib.suppress(OSError):
            self.path.parent.mkdir(exist_ok=True)
            draft = self.path.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps({"checked": self.checked, "revealed": self.revealed}))
            draft.replace(self.path)
