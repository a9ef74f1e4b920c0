"""Data frames, whatever the order of their rows and columns."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from course.checking.comparisons.arrays import Close, Labels
from course.checking.comparisons.base import Comparison, Mismatch


@dataclass(frozen=True)
class Table(Comparison):
    """Rows are matched by the column `key`, which may be the index. Extra columns are ignored."""

    key: str
    numbers: Close = Close()

    def require(self, got: Any, expected: Any) -> None:
        right = self.rows(expected, [])
        yours = self.rows(got, list(right.columns))
        if len(yours) != len(right) or set(yours.index) != set(right.index):
            wanted = f"one row for each of {list(right.index)}"
            raise Mismatch(f"its `{self.key}` column holds {list(yours.index)[:10]}", wanted)
        yours = yours.loc[right.index]
        for column in right.columns:
            same = self.numbers if right[column].dtype.kind in "iuf" else Labels()
            if same.mismatch(yours[column], right[column]) is None:
                continue
            for key in right.index:
                if mismatch := same.mismatch(yours[column][key], right[column][key]):
                    raise mismatch.within(f"column `{column}` for {key!r}")

    def rows(self, table: Any, columns: list[str]) -> pd.DataFrame:
        if not isinstance(table, pd.DataFrame):
            raise Mismatch(f"it is a {type(table).__name__}, and should be a data frame")
        if self.key not in table.columns and table.index.name == self.key:
            table = table.reset_index()
        wanted = [self.key, *columns]
        if not set(wanted) <= set(table.columns):
            raise Mismatch(f"its columns are {list(table.columns)}, and should be {wanted}")
        return table.set_index(self.key)
