"""Quadratic discriminant analysis: a normal density with its own covariance for each class."""

import numpy as np
import pandas as pd

from solutions_pkg.contracts import shapes
from solutions_pkg.gaussians import covariance_matrix, gaussian_log_density, shrink_covariance


@shapes(X="n d", y="n: labels")
def fit_qda(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The sorted labels (K,), with their priors (K,), means (K, d) and covariances (K, d, d)."""
    # As np.unique, but it is faster on text, and can order labels of mixed types.
    positions, labels = pd.factorize(y, sort=True)
    counts = np.bincount(positions)
    if counts.min() < 2:
        raise ValueError(f"Class {labels[counts.argmin()]} has one row, too few for a covariance")
    groups = [X.compress(positions == k, axis=0) for k in range(len(labels))]
    means = np.array([rows.mean(axis=0) for rows in groups])
    covs = np.array([covariance_matrix(rows) for rows in groups])
    return labels, counts / len(y), means, covs


@shapes(X="n d", labels="K: labels", prior="K: positive", means="K d", covs="K d d")
def predict_qda(
    X: np.ndarray, labels: np.ndarray, prior: np.ndarray, means: np.ndarray, covs: np.ndarray
) -> np.ndarray:
    """The most probable label of each row of X, under the model that `fit_qda` returns: (n,)."""
    scores = []
    for label, pi, mean, cov in zip(labels, prior, means, covs):
        try:
            scores.append(np.log(pi) + gaussian_log_density(X, mean, cov))
        except ValueError as error:
            raise ValueError(f"Class {label}: {error}") from None
    return labels[np.argmax(scores, axis=0)]


def qda_classify(
    X_train: np.ndarray, y_train: np.ndarray, X_new: np.ndarray, shrinkage: float = 0.0
) -> np.ndarray:
    """Fit, shrink each covariance towards its diagonal, and label the rows of X_new."""
    labels, prior, means, covs = fit_qda(X_train, y_train)
    shrunk = np.array([shrink_covariance(cov, shrinkage) for cov in covs])
    return predict_qda(X_new, labels, prior, means, shrunk)
