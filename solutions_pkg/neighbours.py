"""Classifiers that assume no shape for the classes, and let nearby training points vote."""

import numpy as np

from solutions_pkg.contracts import shapes


@shapes(point="", sample="n", bandwidth=": positive")
def kde_at(point: float, sample: np.ndarray, bandwidth: float) -> float:
    """The kernel density estimate at one point: the mean of a normal curve on each observation."""
    z = (point - sample) / bandwidth
    bumps = np.exp(-0.5 * z**2) / (bandwidth * np.sqrt(2 * np.pi))
    return bumps.mean()


@shapes(x_train="n", y_train="n: classes", x_new="m", bandwidth=": positive")
def kde_predict(
    x_train: np.ndarray, y_train: np.ndarray, x_new: np.ndarray, bandwidth: float
) -> np.ndarray:
    """The class with the largest prior times density estimate: (n,), (n,), (m,) -> (m,)."""
    labels, class_numbers = np.unique(y_train, return_inverse=True)
    winners = []
    for point in x_new:
        exponents = -0.5 * ((point - x_train) / bandwidth) ** 2
        # As in log-sum-exp, the tallest bump becomes 1, so they cannot all underflow.
        bumps = np.exp(exponents - exponents.max())
        # Prior times estimate is the sum of a class's bumps, times a factor that all share.
        joint = np.bincount(class_numbers, weights=bumps)
        winners.append(joint.argmax())
    return labels[winners]


@shapes(X_train="...: rows", y_train="n: classes", X_new="...: rows", k=": count")
def knn_predict(X_train: np.ndarray, y_train: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    """The commonest label among each new row's k nearest: (n, d), (n,), (m, d) -> (m,)."""
    if X_train.shape != (len(y_train), X_new.shape[1]) or X_new.ndim != 2:
        raise ValueError(
            "X_train, y_train and X_new must have shapes (n, d), (n,) and (m, d), "
            f"but have {X_train.shape}, {y_train.shape} and {X_new.shape}"
        )
    if k > len(X_train):
        raise ValueError(f"k must be a whole number from 1 to the {len(X_train)} training rows")
    labels, class_numbers = np.unique(y_train, return_inverse=True)
    winners = []
    for row in X_new:
        squared_distances = ((X_train - row) ** 2).sum(axis=1)
        nearest = squared_distances.argsort()[:k]
        votes = np.bincount(class_numbers[nearest])
        winners.append(votes.argmax())  # A tie goes to the label that sorts first.
    return labels[winners]
