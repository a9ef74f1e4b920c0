"""What a question is marked against: the model answer, and a rubric or a free-text scheme."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from msgspec import Struct

from autograder.model.attempt import digest
from course.repair.cells import MasterCell

RUBRIC = "**Rubric**"
SCHEME = re.compile(r"^.*BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME.*$", re.MULTILINE)
DELIMITER = re.compile(r"^.*(?:BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
BULLET = re.compile(r"^[-*+] +", re.MULTILINE)
ITEM = re.compile(r"([-+]?\d*\.?\d+) (?:points?|marks?): *(.+)", re.DOTALL)


class RubricItem(Struct, frozen=True, omit_defaults=True):
    """`text` is Markdown. An item that is removed stays in its place, so that it can come back."""

    id: str
    text: str
    points: float
    is_removed: bool = False


@dataclass(frozen=True)
class Rubric:
    items: tuple[RubricItem, ...] = ()

    def ticked(self, ticks: Iterable[str]) -> list[RubricItem]:
        return [item for item in self.items if item.id in ticks and not item.is_removed]

    def score(self, ticks: Iterable[str], adjustment: float, points: float) -> float | None:
        """None if nothing is ticked. A rubric that starts with a deduction counts down."""
        if not (ticked := self.ticked(ticks)):
            return None
        start = points if self.items[0].points < 0 else 0
        total = start + sum(item.points for item in ticked) + adjustment
        return round(min(max(total, 0), points), 6)


@dataclass(frozen=True)
class Guide:
    """`scheme` is what the master says about marking, other than the `items`."""

    model: str
    scheme: str
    items: tuple[RubricItem, ...]


def guide_of(cell: MasterCell) -> Guide:
    model, _, rubric = SCHEME.sub("", cell.model).partition(RUBRIC)
    prose: list[str] = []
    items: list[RubricItem] = []
    for part in [*SCHEME.findall(cell.model), rubric.lstrip(":")]:
        lead, *bullets = BULLET.split(part)
        prose.append(lead)
        for bullet in bullets:
            first, _, rest = bullet.partition("\n\n")
            if found := ITEM.fullmatch(" ".join(first.split())):
                items.append(RubricItem(digest(len(items), first)[:8], found[2], float(found[1])))
                prose.append(rest)
            else:
                prose.append(f"- {bullet}")
    model = "" if cell.is_task else DELIMITER.sub("", model).strip()
    return Guide(model, "".join(prose).strip(), tuple(items))
