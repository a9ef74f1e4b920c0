"""The ways in which loading data stops short. A notebook shows the message and no traceback."""

from course.messages import UsageError


class Unavailable(UsageError):
    """A data set that is not bundled could be neither found nor downloaded."""


class BadTable(UsageError, ValueError):
    """A file is not a table, or could be read in more than one way."""
