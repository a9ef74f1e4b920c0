"""Fisher's discriminant: the directions that best separate classes, and a classifier on them."""

import numpy as np
from scipy.stats import multivariate_normal

from solutions_pkg.contracts import shapes


@shapes(X="n d", y="n: classes", w="d")
def fisher_ratio(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> float:
    """Between-class over within-class scatter of the projections X @ w."""
    z = X @ w
    between = within = 0.0
    for label in np.unique(y):
        group = z[y == label]
        between += len(group) * (group.mean() - z.mean()) ** 2
        within += ((group - group.mean()) ** 2).sum()
    if all(np.ptp(z[y == label]) == 0 for label in np.unique(y)):
        raise ValueError("No class has any spread along w, so the ratio is undefined")
    return between / within


@shapes(X="n d", y="n: classes")
def scatter_matrices(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The within-class and between-class scatter, as sums: (n, d), (n,) -> (d, d), (d, d)."""
    d = X.shape[1]
    Sw, Sb = np.zeros((d, d)), np.zeros((d, d))
    overall_mean = X.mean(axis=0)
    for label in np.unique(y):
        rows = X[y == label]
        mean = rows.mean(axis=0)
        Sb += len(rows) * np.outer(mean - overall_mean, mean - overall_mean)
        # A constant feature has no scatter. Leaving it out keeps that 0 exact.
        varies = (rows != rows[0]).any(axis=0)
        deviations = rows[:, varies] - mean[varies]
        Sw[np.ix_(varies, varies)] += deviations.T @ deviations
    return Sw, Sb


@shapes(Sw="d d")
def whitening(Sw: np.ndarray) -> np.ndarray:
    """A (d, rank) matrix T for which T.T @ Sw @ T is the identity. Sw may be singular."""
    spread = np.sqrt(np.diag(Sw))
    scale = np.zeros(len(Sw))
    scale[spread > 0] = 1 / spread[spread > 0]
    values, vectors = np.linalg.eigh(Sw * np.outer(scale, scale))
    keep = values > 1e-10
    return scale[:, np.newaxis] * vectors[:, keep] / np.sqrt(values[keep])


@shapes(Sw="d d", mean0="d", mean1="d")
def two_class_direction(Sw: np.ndarray, mean0: np.ndarray, mean1: np.ndarray) -> np.ndarray:
    """The direction with the largest Fisher ratio for two classes. Sw must be invertible."""
    return np.linalg.solve(Sw, mean1 - mean0)


def best_directions(Sw: np.ndarray, Sb: np.ndarray, n: int) -> np.ndarray:
    """Up to n directions from the scatter matrices, best first, as columns."""
    T = whitening(Sw)
    _, vectors = np.linalg.eigh(T.T @ Sb @ T)
    largest_first = vectors[:, ::-1]
    return T @ largest_first[:, :n]


@shapes(X="rows d", y="rows: classes")
def fisher_directions(X: np.ndarray, y: np.ndarray, n: int) -> np.ndarray:
    """The n directions with the largest Fisher ratios, best first, as the columns of (d, n)."""
    Sw, Sb = scatter_matrices(X, y)
    if n > (most := min(len(set(y)) - 1, whitening(Sw).shape[1])) or n < 1:
        raise ValueError(f"n is {n}, but must be from 1 to min(K - 1, rank of Sw) = {most}")
    return best_directions(Sw, Sb, n)


class LDAModel:
    """Fisher's projection, then a Gaussian for each class in the projected space."""

    @shapes(X="n d", y="n: classes", shrinkage=": nonnegative")
    def __init__(self, X: np.ndarray, y: np.ndarray, shrinkage: float = 0.0) -> None:
        self.labels, counts = np.unique(y, return_counts=True)
        if len(counts) < 2:
            raise ValueError("y has only one class, so there is nothing to separate")
        if counts.min() < 2:
            raise ValueError(f"Class {self.labels[counts.argmin()]} has one row, so no variance")
        if shrinkage > 1:
            raise ValueError(f"shrinkage must be from 0 to 1, but is {shrinkage}")
        self.log_priors = np.log(counts / len(y))
        K = len(self.labels)
        Sw, Sb = scatter_matrices(X, y)
        if not Sw.any():
            raise ValueError("No feature of X varies within any class")
        Sw = (1 - shrinkage) * Sw + shrinkage * np.diag(Sw).mean() * np.eye(len(Sw))
        # The scale is free. This one makes the pooled covariance the identity once projected.
        self.W = best_directions(Sw / (len(y) - K), Sb, K - 1)
        Z = X @ self.W
        self.gaussians = [class_gaussian(Z[y == label]) for label in self.labels]

    @shapes(X="n d")
    def project(self, X: np.ndarray) -> np.ndarray:
        if X.shape[1] != len(self.W):
            raise ValueError(f"X has {X.shape[1]} features, but the model has {len(self.W)}")
        return X @ self.W

    @shapes(X="n d")
    def classify(self, X: np.ndarray) -> np.ndarray:
        Z = self.project(X)
        columns = [multivariate_normal.logpdf(Z, mean, cov) for mean, cov in self.gaussians]
        scores = self.log_priors + np.column_stack(columns)
        return self.labels[scores.argmax(axis=1)]


def class_gaussian(Z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A class's mean and covariance. One too flat to fill the space takes the pooled one."""
    cov = np.atleast_2d(np.cov(Z, rowvar=False))
    is_flat = np.linalg.eigvalsh(cov).min() < 1e-9 * (1 + cov.trace())
    return Z.mean(axis=0), np.eye(len(cov)) if is_flat else cov
