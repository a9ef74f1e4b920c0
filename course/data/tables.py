"""A learner's own table as a data frame."""

import gzip
import os
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from course.data.arff import Arff, is_arff, read_arff
from course.data.delimited import Row, decode, split
from course.data.errors import BadTable
from course.data.layout import find_separator, find_table, holds_numbers, is_missing
from course.data.numerals import decimal_mark, number

MOST_BYTES = 50_000_000
MOST_LINES = 2_000_000
# Among labels "-" or "null" may be meant, so fewer spellings count than among numbers.
MISSING_LABELS = ("", "?", "NA", "N/A", "#N/A", "NaN")


def read_table(
    path: str | os.PathLike[str],
    *,
    header: bool | None = None,
    decimal: Literal[".", ","] | None = None,
    text: Collection[str] = (),
) -> pd.DataFrame:
    """An ARFF, CSV, TSV or whitespace-separated file of up to 50 MB, gzipped or not.

    Without a header the columns are `column_1`, `column_2` and so on. Empty cells, `?` and `NA`
    are missing values, but `NA` is a label in ARFF. If the file can be read in two ways, a message
    asks for one of these:

    header: whether the first row names the columns.
    decimal: the decimal mark.
    text: the columns to keep as text although most of their cells are numbers.
    """
    file = Path(path).expanduser()
    labels = {text} if isinstance(text, str) else set(text)
    try:
        if decimal not in (None, ".", ","):
            raise BadTable(f'decimal must be "." or ",", not {decimal!r}.')
        content = re.sub(r"\r\n?", "\n", decode(_read_bytes(file)).content)
        # Either of these would make a second class of a label that looks the same.
        content = unicodedata.normalize("NFC", content).replace("\xa0", " ")
        if content.count("\n") > MOST_LINES:
            raise BadTable(f"It has more than {MOST_LINES:,} lines. Use pandas.read_csv.")
        if is_arff(content):
            return _arff_frame(read_arff(content), labels)
        separator = find_separator(content, decimal)
        names, rows = find_table(list(split(content, separator)), header)
        return _frame(names, rows, labels, decimal, separator)
    except BadTable as error:
        raise BadTable(f"Cannot read {file.name}. {error}") from None


def _read_bytes(file: Path) -> bytes:
    try:
        with (gzip.open if file.suffix.lower() == ".gz" else open)(file, "rb") as stream:
            data = stream.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise BadTable(f"There is no such file in {file.resolve().parent}.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise BadTable(f"{error}.") from None
    if len(data) > MOST_BYTES:
        raise BadTable(f"It holds more than {MOST_BYTES // 10**6} MB. Use pandas.read_csv.")
    return data


def _arff_frame(table: Arff, labels: set[str]) -> pd.DataFrame:
    frame = _frame(table.names, table.rows, labels | table.labels, ".", ",", missing=("", "?"))
    if set(table.weights) != {1}:
        frame.attrs["weights"] = table.weights
    return frame


def _frame(
    names: list[str],
    rows: list[Row],
    labels: set[str],
    decimal: str | None,
    separator: str,
    missing: Collection[str] = MISSING_LABELS,
) -> pd.DataFrame:
    if not rows:
        raise BadTable("There are no rows of data.")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise BadTable(f"More than one column is named {twice[0]!r}. Rename one.")
    columns = dict(zip(names, zip(*(row.cells for row in rows))))
    numeric = {
        name: cells
        for name, cells in columns.items()
        if name not in labels and (holds_numbers(cells) or all(map(is_missing, cells)))
    }
    mark = decimal or _decimal_mark([c for cells in numeric.values() for c in cells], separator)
    return pd.DataFrame(
        {
            name: _numbers(name, cells, rows, mark) if name in numeric else _labels(cells, missing)
            for name, cells in columns.items()
        }
    )


def _decimal_mark(cells: list[str], separator: str) -> str:
    if proven := decimal_mark(cells):
        return proven
    # Semicolons are the sign of a country that writes a thousand as 1.000.
    unsure = re.compile(r"\d[.,]\d" if separator == ";" else r"\d,\d")
    if example := next(filter(unsure.search, cells), None):
        raise BadTable(
            f"The mark in {example} may set off decimals or thousands. "
            'Say which is the decimal mark: pass decimal="." or decimal=",".'
        )
    return "."


def _numbers(name: str, cells: tuple[str, ...], rows: list[Row], mark: str) -> np.ndarray:
    values = [np.nan if is_missing(cell) else number(cell, mark) for cell in cells]
    if None in values:
        place = values.index(None)
        raise BadTable(
            f"Column {name!r} holds numbers, but line {rows[place].line} has "
            f"{cells[place][:40]!r}. Correct it, or pass text=[{name!r}] to keep it as text."
        )
    return np.array(values)


def _labels(cells: tuple[str, ...], missing: Collection[str]) -> list[str | None]:
    return [None if cell in missing else cell for cell in cells]
