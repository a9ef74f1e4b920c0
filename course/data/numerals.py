"""Numbers as people write them: 1234.5, 1234,5, 1,234.5, 1.234,5 and 1 234,5."""

import re
from collections.abc import Iterable

from course.data.errors import BadTable


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’\xa0\u202f]\d{{3}})+"
    fraction = rf"(?:[{mark}]\d*)?"
    plain = rf"(?:\d+{fraction}|[{mark}]\d+)(?:e[-+]?\d+)?"
    return re.compile(rf"[-+−]?(?:{plain}|{grouped}{fraction}|inf|infinity)", re.IGNORECASE)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {
    mark: str.maketrans({**dict.fromkeys(".,'’ \xa0\u202f"), mark: ".", "−": "-"}) for mark in ".,"
}


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _PATTERNS.values())


def number(cell: str, mark: str) -> int | float | None:
    """The cell's value where `mark` is the decimal mark, or None if it is no number."""
    if not _PATTERNS[mark].fullmatch(cell):
        return None
    plain = cell.translate(_PLAIN[mark])
    return int(plain) if len(plain) < 19 and plain.lstrip("+-").isdigit() else float(plain)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that these cells prove. 1,5 proves the comma; 15 and 1,500 prove nothing."""
    proofs: dict[str, str] = {}
    for cell in cells:
        marks = [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(cell)]
        if len(marks) == 1:
            proofs.setdefault(marks[0], cell)
    if len(proofs) > 1:
        raise BadTable(
            f"{proofs['.']} has a decimal point and {proofs[',']} a decimal comma. "
            "Use one of them throughout."
        )
    return next(iter(proofs), None)
