"""What a lesson's notebook, as it is on disk, tells of its cells."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course.checking import frozen
from course.guide.history import names_in

START = re.compile(r"""^(?:course\.)?start\(\s*["']([\w.-]+)["']""", re.MULTILINE)
HEADING = re.compile(r"^(#{1,6}) +(.+)", re.MULTILINE)
OPTIONAL = re.compile(r"^optional\b|\(optional\)", re.IGNORECASE)
STUB = "raise NotImplementedError()"


@dataclass
class Outline:
    """`given` is the code that is locked, and `optional` the cells under an optional heading."""

    code: set[str] = field(default_factory=set)
    given: set[str] = field(default_factory=set)
    optional: set[str] = field(default_factory=set)
    lessons: set[str] = field(default_factory=set)
    stubs: int = 0

    @classmethod
    def of(cls, notebooks: Iterable[Path]) -> "Outline":
        outline = cls()
        for path in notebooks:
            try:
                outline._add(json.loads(path.read_bytes())["cells"])
            except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
                continue  # Help is then less exact, and nothing else depends on it.
        return outline

    @classmethod
    def find(cls, folder: Path, lesson: str | None) -> "Outline":
        """A one-file notebook may not be on the kernel's disk, so it brings a blank copy."""
        return cls.of([*notebooks_of(lesson, folder), frozen.BUNDLED / f"{lesson}.ipynb"])

    def is_given(self, source: str) -> bool:
        return source.strip() in self.given

    def sets(self, name: str, only_given: bool = False) -> bool:
        cells = self.given if only_given else self.code
        return any(name in cell and name in names_in(cell).sets for cell in cells)

    def _add(self, cells: list[Any]) -> None:
        optional_level = 0
        for cell in cells:
            source = "".join(cell["source"]).strip()
            role = cell["metadata"].get("nbgrader", {})
            if optional_level:
                self.optional.add(role.get("grade_id") or cell.get("id", ""))
            if cell["cell_type"] == "code":
                self.code.add(source)
                self.lessons.update(START.findall(source))
                self.stubs += source.count(STUB)
                if role.get("locked"):
                    self.given.add(source)
            elif not role.get("solution"):
                for marks, title in HEADING.findall(source):
                    if not optional_level or len(marks) <= optional_level:
                        optional_level = len(marks) if OPTIONAL.search(title) else 0


def notebooks_of(lesson: str | None, folder: Path) -> Iterator[Path]:
    """The notebooks of this lesson, or of any, whatever they are called now."""
    for path in sorted(folder.glob("*.ipynb")):
        started = Outline.of([path]).lessons
        if lesson in started or (started and lesson is None):
            yield path
