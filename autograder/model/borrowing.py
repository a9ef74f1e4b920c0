"""The lines by which a master borrows an exercise or a question from another lesson."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.model.course import BUNDLED
from autograder.model.errors import Refusal

LINE = re.compile(r"^[ \t]*<!--[ \t]*borrow[ \t]+(.*?)[ \t]*-->[ \t]*$", re.MULTILINE)
WORDS = re.compile(r"([\w.-]+)/(\w+)((?:\s+(?:points=\d+(?:\.\d+)?|text=(?:true|false)))*)")


@dataclass(frozen=True)
class Borrowing:
    """`lender` is the other lesson's folder. Without `points`, it is worth what it is there."""

    lender: Path
    name: str
    points: float | None
    has_text: bool

    @classmethod
    def read(cls, words: str, master: Path) -> "Borrowing":
        if not (found := WORDS.fullmatch(words)):
            raise Refusal(
                f"{master}: cannot read `borrow {words}`. Write LESSON/EXERCISE, then perhaps "
                "points=2 or text=false, as in <!-- borrow 03_naive_bayes/error_rate points=2 -->"
            )
        options = dict(option.split("=") for option in found[3].split())
        points = float(options["points"]) if "points" in options else None
        return cls(
            lesson_called(found[1], master.parents[1]),
            found[2],
            points,
            options.get("text") != "false",
        )


def master_in(folder: Path) -> Path:
    return folder / f"{folder.name}.md"


def borrowings(folder: Path) -> list[Borrowing]:
    master = master_in(folder)
    text = master.read_text(encoding="utf-8-sig") if master.is_file() else ""
    return [Borrowing.read(words, master) for words in LINE.findall(text)]


def lenders(folder: Path, waiting: tuple[Path, ...] = ()) -> list[Path]:
    """The folders of all the lessons that this one is made from."""
    if folder in waiting:
        raise Refusal(f"{master_in(folder)} borrows from itself, by way of {waiting[-1].name}.")
    direct = list(dict.fromkeys(each.lender for each in borrowings(folder)))
    further = [far for lender in direct for far in lenders(lender, (*waiting, folder))]
    return list(dict.fromkeys([*direct, *further]))


def lesson_called(typed: str, own: Path) -> Path:
    """The folder of that name or number: in the course's `own` source/, or else bundled."""
    for source in (own, BUNDLED / "source"):
        lessons = [checks.parent for checks in sorted(source.glob("*/checks.py"))]
        named = [f for f in lessons if f.name == typed]
        matches = named or [f for f in lessons if typed in f.name.split("_", 1)]
        if len(matches) > 1:
            names = " or ".join(f.name for f in matches)
            raise Refusal(f"The lesson {typed} could be {names}. Write the whole name.")
        if matches:
            return matches[0]
    raise Refusal(f"There is no lesson {typed} in {own}, or among the bundled ones.")
