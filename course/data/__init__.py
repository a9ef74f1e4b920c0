"""The data sets. Every call returns a fresh copy, so a notebook may change what it gets."""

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
from course.data.errors import BadTable, Unavailable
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
