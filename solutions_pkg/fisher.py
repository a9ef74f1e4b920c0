"""Fisher's discriminant: the directions that best separate classes, and a classifier on them."""

import numpy as np
import pandas as pd

from solutions_pkg.contracts import shapes
from solutions_pkg.gaussians import gaussian_log_density

# A variance counts as none below this, in coordinates where an ordinary one is about 1.
NEGLIGIBLE = 1e-10
# So many rows at a time fit in the processor's cache.
BLOCK = 2000


@shapes(X="n d", y="n: labels", w="d")
def fisher_ratio(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> float:
    """Between-class over within-class scatter of the projections X @ w."""
    z = pd.Series(X @ w)
    own_mean = z.groupby(y, sort=False).transform("mean")
    within = ((z - own_mean) ** 2).sum()
    between = ((own_mean - z.mean()) ** 2).sum()
    if within == 0:
        raise ValueError("No class has any spread along w, so the ratio is undefined")
    return float(between / within)


def _scatter_and_gaps(X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sw, and a row sqrt(n_k) * (class mean - overall mean) for each of the classes 0, 1, ..."""
    counts, d = np.bincount(codes), X.shape[1]
    Sw, origins, totals = np.zeros((d, d)), np.zeros((len(counts), d)), np.zeros((len(counts), d))
    for k in range(len(counts)):
        members = np.flatnonzero(codes == k)
        # Measured from one of the class's own rows, a constant feature is exactly 0.
        origins[k] = X[members[0]]
        for start in range(0, len(members), BLOCK):
            rows = X.take(members[start : start + BLOCK], axis=0)
            rows -= origins[k]
            # Such features, like the blank pixels around a digit, can be left out of the work.
            varies = np.flatnonzero(rows.any(axis=0))
            rows = rows.take(varies, axis=1)
            Sw[varies[:, np.newaxis], varies] += rows.T @ rows
            totals[k, varies] += np.ones(len(rows)) @ rows
    # So far the scatter is about the origins. Move it to the means.
    offsets = totals / counts[:, np.newaxis]
    Sw -= offsets.T @ totals
    means = origins + offsets
    return Sw, np.sqrt(counts)[:, np.newaxis] * (means - counts @ means / len(X))


@shapes(X="n d", y="n: labels")
def scatter_matrices(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The within-class and between-class scatter, as sums: (n, d), (n,) -> (d, d), (d, d)."""
    Sw, gaps = _scatter_and_gaps(X, pd.factorize(y)[0])
    return Sw, gaps.T @ gaps


@shapes(Sw="d d")
def whitening(Sw: np.ndarray) -> np.ndarray:
    """A (d, rank) matrix T for which T.T @ Sw @ T is the identity. Sw may be singular."""
    spread = np.sqrt(np.diag(Sw))
    scale = np.divide(1, spread, out=np.zeros(len(Sw)), where=spread > 0)[:, np.newaxis]
    values, vectors = np.linalg.eigh(scale * Sw * scale.T)
    keep = values > NEGLIGIBLE
    return scale * vectors[:, keep] / np.sqrt(values[keep])


@shapes(Sw="d d", mean0="d", mean1="d")
def two_class_direction(Sw: np.ndarray, mean0: np.ndarray, mean1: np.ndarray) -> np.ndarray:
    """The direction with the largest Fisher ratio for two classes. Sw must be invertible."""
    return np.linalg.solve(Sw, mean1 - mean0)


@shapes(X="rows d", y="rows: labels")
def fisher_directions(X: np.ndarray, y: np.ndarray, n: int) -> np.ndarray:
    """The n directions with the largest Fisher ratios, best first, as the columns of (d, n)."""
    Sw, Sb = scatter_matrices(X, y)
    T = whitening(Sw)
    if n > (most := min(len(set(y)) - 1, T.shape[1])) or n < 1:
        raise ValueError(f"n is {n}, but must be from 1 to min(K - 1, rank of Sw) = {most}")
    _, vectors = np.linalg.eigh(T.T @ Sb @ T)
    return T @ vectors[:, ::-1][:, :n]


class LDAModel:
    """Fisher's projection, then a Gaussian for each class in the projected space.

    Directions in which no class varies are ignored, unless `shrinkage` gives them some spread.
    """

    @shapes(X="n d", y="n: labels", shrinkage=": nonnegative")
    def __init__(self, X: np.ndarray, y: np.ndarray, shrinkage: float = 0.0) -> None:
        codes, self.labels = pd.factorize(y)
        counts = np.bincount(codes)
        if len(counts) < 2:
            raise ValueError("y has only one class, so there is nothing to separate")
        if counts.min() < 2:
            raise ValueError(f"Class {self.labels[counts.argmin()]} has one row, so no variance")
        if shrinkage > 1:
            raise ValueError(f"shrinkage must be from 0 to 1, but is {shrinkage}")

        Sw, gaps = _scatter_and_gaps(X, codes)
        Sw = (1 - shrinkage) * Sw + shrinkage * Sw.trace() / len(Sw) * np.eye(len(Sw))
        if not Sw.any():
            raise ValueError("No feature of X varies within any class")
        T = whitening(Sw / (len(X) - len(counts)))
        # Sb is gaps.T @ gaps, so these are exercise 5's eigenvectors, best first, for less work.
        _, _, vectors = np.linalg.svd(gaps @ T, full_matrices=False)
        self.W = T @ vectors[: len(counts) - 1].T

        Z = X @ self.W
        self.log_priors = np.log(counts / len(X))
        self.gaussians = [
            _class_gaussian(Z.compress(codes == k, axis=0)) for k in range(len(counts))
        ]

    @shapes(X="n d")
    def project(self, X: np.ndarray) -> np.ndarray:
        """The coordinates along Fisher's directions, best first: (n, d) -> (n, min(K-1, rank))."""
        if X.shape[1] != len(self.W):
            raise ValueError(f"X has {X.shape[1]} features, but the model has {len(self.W)}")
        return X @ self.W

    def classify(self, X: np.ndarray) -> np.ndarray:
        """The most probable label of each row: (n, d) -> (n,)."""
        Z = self.project(X)
        scores = np.column_stack([gaussian_log_density(Z, *fit) for fit in self.gaussians])
        return self.labels[(scores + self.log_priors).argmax(axis=1)]


def _class_gaussian(Z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One class's mean and covariance, in coordinates where the pooled covariance is I."""
    mean = Z.mean(axis=0)
    centred = Z - mean
    cov = centred.T @ centred / (len(Z) - 1)
    # A class too small or too flat to fill the space borrows the pooled covariance.
    is_flat = np.linalg.eigvalsh(cov).min() < NEGLIGIBLE
    return mean, np.eye(len(cov)) if is_flat else cov
