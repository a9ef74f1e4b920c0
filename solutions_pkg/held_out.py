"""Scoring a classifier on rows that it was not fitted to."""

from collections.abc import Callable

import numpy as np

from solutions_pkg.contracts import shapes


@shapes(y_true="n: labels", y_pred="n: labels")
def accuracy(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """The share of the predictions that are right, from 0 to 1."""
    return float(np.mean(np.asarray(y_true) == np.asarray(y_pred)))


@shapes(X="n d", y="n: labels", folds="n: labels")
def held_out_predictions(
    classify: Callable[..., np.ndarray], X: np.ndarray, y: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """Each row's label from classify(X_train, y_train, X_new), trained on the other folds: (n,)."""
    if (folds == folds[0]).all():
        raise ValueError("There is only one fold, which leaves nothing to train on")
    predicted = np.empty_like(y)
    for fold in np.unique(folds):
        held_out = folds == fold
        predicted[held_out] = classify(X[~held_out], y[~held_out], X[held_out])
    return predicted
