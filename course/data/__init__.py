"""The data sets. Every call returns a fresh copy, so a notebook may change what it gets."""

from typing import TYPE_CHECKING

from course.data.errors import BadTable, Unavailable
from course.lazy import lazy_names

if TYPE_CHECKING:
    from course.data.bundled import (
        activity,
        activity_signals,
        digits,
        fish,
        iris,
        penguins,
        tumours,
    )
    from course.data.downloads import features1, mnist
    from course.data.tables import read_table

__all__ = [
    "BadTable",
    "Unavailable",
    "activity",
    "activity_signals",
    "digits",
    "features1",
    "fish",
    "iris",
    "mnist",
    "penguins",
    "read_table",
    "tumours",
]
__getattr__, __dir__ = lazy_names(
    __name__,
    bundled=["activity", "activity_signals", "digits", "fish", "iris", "penguins", "tumours"],
    downloads=["features1", "mnist"],
    tables=["read_table"],
)
