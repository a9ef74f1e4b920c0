"""Quadratic discriminant analysis: a normal density with its own covariance for each class."""

import numpy as np

from solutions_pkg.contracts import shapes
from solutions_pkg.gaussians import (
    covariance_matrix,
    gaussian_log_density,
    require_invertible,
    shrink_covariance,
)


@shapes(X="n d", y="n: classes")
def fit_qda(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The sorted labels (K,), with their priors (K,), means (K, d) and covariances (K, d, d)."""
    labels, counts = np.unique(y, return_counts=True)
    if counts.min() < 2:
        raise ValueError(f"Class {labels[counts.argmin()]} has one row, too few for a covariance")
    prior = counts / len(y)
    groups = [X[y == label] for label in labels]
    means = np.array([rows.mean(axis=0) for rows in groups])
    covs = np.array([covariance_matrix(rows) for rows in groups])
    return labels, prior, means, covs


def require_densities(labels: np.ndarray, covs: np.ndarray) -> None:
    for label, cov in zip(labels, covs):
        require_invertible(cov, f"Class {label}: ")


@shapes(X="n d", labels="K: labels", prior="K: positive", means="K d", covs="K d d")
def predict_qda(
    X: np.ndarray, labels: np.ndarray, prior: np.ndarray, means: np.ndarray, covs: np.ndarray
) -> np.ndarray:
    """The most probable label of each row of X, under the model that `fit_qda` returns: (n,)."""
    require_densities(labels, covs)
    columns = [gaussian_log_density(X, mean, cov) for mean, cov in zip(means, covs)]
    scores = np.log(prior) + np.column_stack(columns)
    return labels[scores.argmax(axis=1)]


def qda_classify(
    X_train: np.ndarray, y_train: np.ndarray, X_new: np.ndarray, shrinkage: float = 0.0
) -> np.ndarray:
    """Fit, shrink each covariance towards its diagonal, and label the rows of X_new."""
    labels, prior, means, covs = fit_qda(X_train, y_train)
    shrunk = np.array([shrink_covariance(cov, shrinkage) for cov in covs])
    return predict_qda(X_new, labels, prior, means, shrunk)
