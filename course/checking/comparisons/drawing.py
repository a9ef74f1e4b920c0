"""Plots, judged on the data drawn and on the labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from course.checking.comparisons.arrays import Close
from course.checking.comparisons.base import Comparison, Mismatch


@dataclass(frozen=True)
class Drawing(Comparison):
    """The value of `drawing(ax)`: the expected curves and bars, on labelled axes.

    Curves may come in any order, and extra ones such as guide lines are allowed. Where the
    reference has a legend, each curve's entry must contain the reference's label.
    """

    numbers: Close = Close()

    def require(self, got: Any, expected: Any) -> None:
        for label, points in expected["curves"]:
            self._require_curve(got, label, points, named=label in expected["legend"])
        if expected["bars"] and (mismatch := self.numbers.mismatch(got["bars"], expected["bars"])):
            raise mismatch.within("the bars' heights from left to right")
        overlap = bool(got.get("bars_overlap"))
        if expected["bars"] and overlap != expected.get("bars_overlap", overlap):
            raise Mismatch("its bars hide one another" if overlap else "its bars stand apart")
        for axis in "xy":
            if expected[f"{axis}label"] and not got[f"{axis}label"].strip():
                raise Mismatch(f"the {axis} axis has no label")
        # So that a plot with all its labels is never taken for the mistake of leaving them out.
        if _is_labelled(got) and not _is_labelled(expected):
            raise Mismatch("it has labels where none are expected")

    def _require_curve(self, got: Any, label: str, points: np.ndarray, named: bool) -> None:
        title = f"the curve for {label!r}" if named else "a curve that the exercise asks for"
        matches = [
            name
            for name, drawn in got["curves"]
            if self.numbers.mismatch(_by_x(drawn), _by_x(points)) is None
        ]
        if not matches:
            start = f"{len(points)} points from ({points[0, 0]:.4g}, {points[0, 1]:.4g}) on"
            raise Mismatch(f"{title} is missing, or goes through other points", start)
        if not named:
            return
        if not got["legend"]:
            raise Mismatch("it has no legend")
        # `ax.legend([...])` names the curves in the order drawn, without touching their labels.
        entries = dict(zip((name for name, _ in got["curves"]), got["legend"]))
        shown = [name if name in got["legend"] else entries.get(name, "") for name in matches]
        if not any(label.lower() in entry.lower() for entry in shown):
            raise Mismatch(f"{title} is not called that in the legend")


def _by_x(points: np.ndarray) -> np.ndarray:
    return points[np.argsort(points[:, 0], kind="stable")]


def _is_labelled(drawing: Any) -> bool:
    return bool(drawing["xlabel"] and drawing["ylabel"])
