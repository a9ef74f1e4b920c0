"""How well a score ranks class 1 above class 0, whatever the threshold."""

import numpy as np

from solutions_pkg.contracts import shapes


@shapes(y="n", scores="n")
def roc_points(y: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates of "score >= t", from (0, 0) and then as t falls."""
    if set(np.unique(y)) != {0, 1}:
        raise ValueError("y must hold both 0 and 1, and nothing else")
    thresholds = np.append(np.inf, np.unique(scores)[::-1])

    def share_flagged(group: np.ndarray) -> np.ndarray:
        # In a sorted array, the position where t would go is the number of entries below t.
        below = np.searchsorted(np.sort(group), thresholds)
        return 1 - below / len(group)

    return share_flagged(scores[y == 0]), share_flagged(scores[y == 1])


@shapes(fpr="m: nonnegative", tpr="m: nonnegative")
def roc_area(fpr: np.ndarray, tpr: np.ndarray) -> float:
    """The area under the straight lines that join the points of an ROC curve."""
    widths = np.diff(fpr)
    if (widths < 0).any():
        raise ValueError("fpr must never decrease: give the points from (0, 0) to (1, 1)")
    heights = (tpr[:-1] + tpr[1:]) / 2
    return float((widths * heights).sum())
