"""The contents of a file of numbers, whatever its spacing and its number format."""

from dataclasses import dataclass
from typing import Any

from course.checking.comparisons.arrays import Close
from course.checking.comparisons.base import Comparison, Mismatch


@dataclass(frozen=True)
class NumericText(Comparison):
    """Lines of numbers between spaces or tabs. Blank lines and `#` comments do not count."""

    numbers: Close = Close()

    def require(self, got: Any, expected: Any) -> None:
        yours, right = _rows(got), _rows(expected)
        if right and not yours:
            raise Mismatch("the file holds no numbers")
        if mismatch := self.numbers.mismatch(yours, right):
            raise mismatch.within("the file's table")


def _rows(text: str) -> list[list[float]]:
    lines = (line.partition("#")[0].split() for line in text.splitlines())
    return [[_number(word, at) for word in words] for at, words in enumerate(lines, 1) if words]


def _number(word: str, line: int) -> float:
    try:
        return float(word)
    except ValueError:
        raise Mismatch(f"line {line} of the file has {_fault(word)}") from None


def _fault(word: str) -> str:
    if set(word) & set("[]()"):
        return "brackets, as when a whole list or array is turned into text"
    if set(word) & set(",;"):
        return "commas or semicolons, where only spaces or tabs may separate the numbers"
    if word[0].isalpha():
        return "words, but does not start with # as a heading must"
    return f"{word[:30]!r}, which is not one number"
