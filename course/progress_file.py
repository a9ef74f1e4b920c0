"""A learner's progress in a lesson, kept in a hidden folder beside the notebook."""

import contextlib
import json
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from course.checking.frozen import FrozenLesson
from course.mode import is_unattended

FOLDER = ".progress"
MARKS = {"solved": "✓", "revealed": "◐", "not right yet": "✗", "not attempted": "○"}
MARKS |= {"answered": "•"}
STATES = {"passed": "solved", "failed": "not right yet", "unattempted": "not attempted"}
STATES |= {"noted": "answered"}


@dataclass
class Progress:
    """`checked` is each check's last status, and `using` where the worked answer stands in."""

    path: Path | None
    checked: dict[str, str] = field(default_factory=dict)
    revealed: list[str] = field(default_factory=list)
    using: list[str] = field(default_factory=list)
    _is_saved: bool = True

    @classmethod
    def open(cls, lesson: str, folder: Path | None = None) -> "Progress":
        folder = folder or Path.cwd()
        progress = cls(None if is_unattended(folder) else folder / FOLDER / f"{lesson}.json")
        progress._load()
        return progress

    def state(self, name: str) -> str:
        """One of MARKS."""
        if name in self.revealed:
            return "revealed"
        return STATES.get(self.checked.get(name, ""), "not attempted")

    def has_tried(self, name: str) -> bool:
        return self.state(name) != "not attempted"

    def note_check(self, name: str, status: str) -> None:
        # An answer that is not there, as after a restart, says nothing against the earlier one.
        if status == "unattempted":
            return
        with self._changing():
            self.checked[name] = status
            if status == "passed" and name in self.using:
                self.using.remove(name)

    def note_reveal(self, name: str, use: bool = False) -> None:
        with self._changing():
            # Comparing your own right answer with the worked one takes nothing away.
            if self.state(name) not in ("solved", "revealed"):
                self.revealed.append(name)
            if use and name not in self.using:
                self.using.append(name)

    def tally(self, lesson: FrozenLesson) -> str:
        states = [self.state(name) for name in lesson.checks]
        solved, revealed = states.count("solved"), states.count("revealed")
        others = {"revealed": revealed, "answered": states.count("answered")}
        more = "".join(f", {count} {state}" for state, count in others.items() if count)
        return f"{solved} of {len(states)} solved{more}"

    def summary(self, lesson: FrozenLesson, optional: Collection[str] = ()) -> str:
        states = {name: self.state(name) for name in lesson.checks}
        width = max(map(len, states), default=0)
        rows = [
            f"  {MARKS[state]} {name:{width}}  {state}" + " (optional)" * (name in optional)
            for name, state in states.items()
        ]
        rows += [f"  Question {n} is called {name}" for n, name in enumerate(lesson.questions, 1)]
        return "\n".join([f"{lesson.title}: {self.tally(lesson)}", *rows])

    def _load(self) -> None:
        # A damaged file must not lock anyone out. Running the checks again rebuilds it.
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            if self.path is not None:
                stored = json.loads(self.path.read_bytes())
                self.checked = {name: str(last) for name, last in dict(stored["checked"]).items()}
                self.revealed, self.using = list(stored["revealed"]), list(stored.get("using", []))

    @contextlib.contextmanager
    def _changing(self) -> Iterator[None]:
        # A renamed or copied notebook may be open in a second kernel, with news of its own.
        if self._is_saved:
            self._load()
        yield
        if self.path is None:
            return
        # A check must still work in a folder that cannot be written.
        self._is_saved = False
        with contextlib.suppress(OSError):
            self.path.parent.mkdir(exist_ok=True)
            draft = self.path.with_suffix(f".{os.getpid()}")
            stored = {"checked": self.checked, "revealed": self.revealed, "using": self.using}
            draft.write_text(json.dumps(stored))
            draft.replace(self.path)
            self._is_saved = True
