"""How well each class is recognised, read from a confusion matrix."""

import numpy as np

from solutions_pkg.contracts import shapes


def safe_ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """part / whole, with 0 for 0 / 0."""
    return np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)


@shapes(confusion="K K: nonnegative")
def precision_recall_f1(confusion: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Three (K,) arrays from counts whose rows are the true classes."""
    right = np.diag(confusion)
    precision = safe_ratio(right, confusion.sum(axis=0))
    recall = safe_ratio(right, confusion.sum(axis=1))
    f1 = safe_ratio(2 * precision * recall, precision + recall)
    return precision, recall, f1
