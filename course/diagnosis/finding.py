"""What a diagnosis has found, and how a student reads it."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

from course.diagnosis.program import Place

MAX_QUOTED_LINES = 6


@dataclass(frozen=True)
class Finding:
    """`step` names the kind of evidence. Only `hint` may give the fix away."""

    step: str
    text: str
    places: tuple[Place, ...] = ()
    hint: str = ""

    def markdown(self) -> str:
        places = sorted(set(self.places))
        rows = [
            (place.number + offset, line)
            for place in places
            for offset, line in enumerate(place.text.split("\n")[:MAX_QUOTED_LINES])
        ]
        if not rows:
            return self.text
        lines = textwrap.dedent("\n".join(line for _, line in rows)).split("\n")
        width = max(len(str(number)) for number, _ in rows)
        quoted = "\n".join(f"{number:>{width}} | {line}" for (number, _), line in zip(rows, lines))
        # Every quoted line starts with its number, so none can close the fence.
        return f"{self.text}\n\n```python\n{quoted}\n```"


def lines_named(places: Iterable[Place], joint: str = "and") -> str:
    """As in "line 4", or "lines 4, 5 and 7"."""
    *others, last = sorted(set(places))
    if any(place.cell for place in [*others, last]):
        return f" {joint} ".join(map(str, [*others, last]))
    if not others:
        return str(last)
    numbers = ", ".join(place.numbers for place in others)
    return f"line{'s' * (joint == 'and')} {numbers} {joint} {last.numbers}"
