"""How often a classifier is wrong, in which ways, and how that changes with more training data."""

from collections.abc import Callable

import numpy as np

from solutions_pkg.contracts import shapes


@shapes(y_true="n: labels", y_pred="n: labels")
def error_rate(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """The share of the predictions that are wrong, from 0 to 1."""
    return float(np.mean(y_true != y_pred))


@shapes(y_true="n: labels", y_pred="n: labels", labels="K: labels")
def confusion_matrix(y_true: np.ndarray, y_pred: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Counts (K, K): rows are true classes and columns predicted ones, in the order of labels."""
    counts = np.zeros((len(labels), len(labels)), dtype=int)
    for j, truth in enumerate(labels):
        called = y_pred[y_true == truth]
        counts[j] = [np.sum(called == label) for label in labels]
    if counts.sum() != len(y_true) or len(set(labels)) != len(labels):
        raise ValueError("labels must name each class of y_true and y_pred exactly once")
    return counts


@shapes(X="n d", y="n: labels", percents="m: positive")
def learning_curve(
    X: np.ndarray, y: np.ndarray, percents: np.ndarray, classify: Callable[..., np.ndarray]
) -> np.ndarray:
    """A row (percent, training error, test error) for each percentage. The first rows train."""
    table = []
    for percent in percents:
        cut = int(len(y) * percent // 100)
        if not 0 < cut < len(y):
            raise ValueError(f"{percent:g}% of {len(y)} rows leaves no training or no test rows")
        X_train, y_train, X_test, y_test = X[:cut], y[:cut], X[cut:], y[cut:]
        training_error = error_rate(y_train, classify(X_train, y_train, X_train))
        test_error = error_rate(y_test, classify(X_train, y_train, X_test))
        table.append([percent, training_error, test_error])
    return np.array(table)
