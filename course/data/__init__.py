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

__all__ = ["activity", "activity_signals", "digits", "fish", "iris", "penguins", "tumours"]
