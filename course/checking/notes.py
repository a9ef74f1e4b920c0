"""Read the hints, explanation and mistakes that an author writes in an exercise's docstring."""

import re
from dataclasses import dataclass, field

from course.references.edits import ARROW

HEADING = re.compile(r"(Hint|Explanation|Harmless|Mistake) ?(\w*):(.*)")


@dataclass
class Note:
    """A heading's line, and the lines indented under it."""

    kind: str
    name: str
    indent: int
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    @property
    def edits(self) -> list[str]:
        return [line for number, line in enumerate(self.lines) if _is_edit(number, line)]

    @property
    def sentence(self) -> str:
        """What is not an edit."""
        return " ".join(line for n, line in enumerate(self.lines) if not _is_edit(n, line))


def _is_edit(number: int, line: str) -> bool:
    return bool(ARROW.search(line)) or (number == 0 and line.startswith("return "))


def read_notes(docstring: str) -> list[Note]:
    """Text before the first heading is the author's own, and is passed over."""
    notes: list[Note] = []
    for line in docstring.split("\n"):
        text, indent = line.strip(), len(line) - len(line.lstrip())
        if heading := HEADING.fullmatch(text):
            notes.append(Note(heading[1], heading[2], indent))
            text = heading[3].strip()
        elif notes and text and indent <= notes[-1].indent:
            raise ValueError(
                f"{text[:40]!r} must be indented under its heading, or start with Hint:, "
                "Explanation:, Mistake NAME: or Harmless:"
            )
        if notes and text:
            if re.search(r"[\a\b\f\r\t\v]", text):
                raise ValueError(f'{text[:40]!r} lost a backslash. Open its docstring with r"""')
            notes[-1].lines.append(text)
    return notes
