"""Weka's ARFF, split into words by `shlex`.

The readers of scipy and liac-arff refuse or misread files that Weka accepts, such as those with a
comment after a row, or with weights.
"""

import itertools
import re
import shlex
from dataclasses import dataclass, field

from course.data.delimited import Row
from course.data.errors import BadTable
from course.data.layout import check_widths

NUMERIC = ("numeric", "real", "integer")
WEIGHT = re.compile(r"\{\s*(\d+(?:\.\d*)?(?:e[-+]?\d+)?)\s*\}\s*$", re.IGNORECASE)
NEEDS_SHLEX = re.compile(r"""['"%\t]""")
NOT_READ = "Sparse and relational ARFF are not read. Save it from Weka as CSV."


@dataclass
class Arff:
    """`labels` names the columns that are not numeric. `weights` has one for each row."""

    names: list[str] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    rows: list[Row] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)


def is_arff(text: str) -> bool:
    return bool(re.search(r"^[ \t]*@attribute\s", text, re.IGNORECASE | re.MULTILINE))


def read_arff(text: str) -> Arff:
    table, lines = Arff(), enumerate(map(str.strip, text.split("\n")), 1)
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@attribute"):
            _declare(table, number, line)
    else:
        raise BadTable("This ARFF file has no @data line.")
    for number, line in lines:
        _add_row(table, number, line)
    check_widths(table.rows, len(table.names))
    return table


def _declare(table: Arff, number: int, line: str) -> None:
    words = _words(line, number, between=" \t{", most=3)
    if len(words) < 3:
        raise BadTable(f"Line {number} must give an attribute's name and its type.")
    _, name, kind = words
    is_nominal = bool(re.search(rf"\{{\s*{re.escape(kind)}", line))
    if kind.lower() == "relational" and not is_nominal:
        raise BadTable(NOT_READ)
    table.names.append(name)
    if is_nominal or not kind.lower().startswith(NUMERIC):
        table.labels.add(name)


def _add_row(table: Arff, number: int, line: str) -> None:
    if line.startswith("{"):
        raise BadTable(NOT_READ)
    # Most rows have nothing that needs shlex, which is slow.
    cells = _words(line, number, between=",\t") if NEEDS_SHLEX.search(line) else line.split(",")
    if len(cells) < len(table.names) and "," not in line:
        cells = _words(line, number, between=" \t")
    weight = WEIGHT.search(cells[-1]) if cells else None
    # A label may look like a weight too, but then it is all that its cell holds.
    if weight and len(cells) <= len(table.names) and not cells[-1][: weight.start()].strip():
        weight = None
    if weight:
        cells[-1] = cells[-1][: weight.start()]
    if any(cells := [cell.strip() for cell in cells]):
        table.rows.append(Row(number, 0, cells))
        table.weights.append(float(weight[1]) if weight else 1.0)


def _words(line: str, number: int, between: str, most: int | None = None) -> list[str]:
    """Either quote may enclose a word, and `%` outside them starts a comment."""
    words = shlex.shlex(line, posix=True)
    words.whitespace, words.whitespace_split, words.commenters = between, True, "%"
    words.escapedquotes = words.quotes
    try:
        return [word.replace("\\%", "%") for word in itertools.islice(words, most)]
    except ValueError:
        raise BadTable(f"Line {number} has a quotation mark that is not closed.") from None
