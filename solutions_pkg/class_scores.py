"""How well each class is recognised, read from a confusion matrix."""

import numpy as np

from solutions_pkg.contracts import shapes


@shapes(confusion="K K: nonnegative")
def precision_recall_f1(confusion: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Three (K,) arrays from counts whose rows are the true classes. 0/0 counts as 0."""
    right = np.diag(confusion)
    called, present = confusion.sum(axis=0), confusion.sum(axis=1)
    # 2PR / (P + R) is the same as right / ((called + present) / 2).
    precision, recall, f1 = (
        np.divide(right, total, out=np.zeros(len(right)), where=total > 0)
        for total in (called, present, (called + present) / 2)
    )
    return precision, recall, f1
