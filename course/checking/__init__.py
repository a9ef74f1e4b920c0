"""The one judge that serves the notebook, `nbgrader autograde` and `bayeslab grade`.

A lesson's checks.py imports what it needs from here.
"""

from course.checking.cases import clear_winners, unequal_shares
from course.checking.comparisons import Close, Drawing, Labels, Parts, Table
from course.checking.lesson import Case, Cases, Lesson

__all__ = ["Case", "Cases", "Close", "Drawing", "Labels", "Lesson", "Parts", "Table"]
__all__ += ["clear_winners", "unequal_shares"]
