"""Weka's ARFF. scipy's reader is no use here: it refuses string attributes and accented labels."""

import re

from course.data.delimited import Row, split
from course.data.errors import BadTable
from course.data.layout import check_widths

ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(\S.*)""", re.I)
NUMERIC = ("numeric", "real", "integer")


def is_arff(text: str) -> bool:
    return bool(re.search(r"^[ \t]*@attribute\s", text, re.IGNORECASE | re.MULTILINE))


def read_arff(text: str) -> tuple[list[str], set[str], list[Row]]:
    """The names of all columns, the names of those that are not numeric, and the rows."""
    lines = [line.strip() for line in text.split("\n")]
    start = next((n for n, line in enumerate(lines, 1) if line.lower().startswith("@data")), None)
    if start is None:
        raise BadTable("This ARFF file has no @data line.")
    found = [match for line in lines[:start] if (match := ATTRIBUTE.match(line))]
    kinds = [(match[1] or match[2] or match[3], match[4].lower()) for match in found]
    data = [line for line in lines[start:] if not line.startswith("%")]
    if any(line.startswith("{") for line in data) or any(k == "relational" for _, k in kinds):
        raise BadTable("Sparse and relational ARFF are not read. Save it from Weka as CSV.")
    # Other lines are blanked, not dropped, so that messages give the file's line numbers.
    body = "\n" * start + "\n".join("" if line[:1] == "%" else line for line in lines[start:])
    quote = match[0] if (match := re.search("['\"]", body)) else "'"
    rows = list(split(body, ",", quotechar=quote, escapechar="\\"))
    check_widths(rows, len(kinds))
    labels = {name for name, kind in kinds if not kind.startswith(NUMERIC)}
    return [name for name, _ in kinds], labels, rows
