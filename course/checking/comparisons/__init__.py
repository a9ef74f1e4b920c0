"""What counts as the same answer. Each module here holds one kind of comparison."""

from course.checking.comparisons.arrays import Close, Labels
from course.checking.comparisons.base import Comparison, Mismatch
from course.checking.comparisons.drawing import Drawing
from course.checking.comparisons.parts import Parts
from course.checking.comparisons.table import Table

__all__ = ["Close", "Comparison", "Drawing", "Labels", "Mismatch", "Parts", "Table"]
