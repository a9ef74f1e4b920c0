"""The normal distribution of several features: its covariance matrix and its density."""

import numpy as np

from solutions_pkg.contracts import shapes

SINGULAR = (
    "The covariance is singular, or not positive definite. Drop any feature that is constant. "
    "If one follows from the others, or there are too few rows, use shrinkage."
)


@shapes(X="n d")
def covariance_matrix(X: np.ndarray) -> np.ndarray:
    """The covariance of each pair of columns, with divisor n - 1: (n, d) -> (d, d)."""
    if len(X) < 2:
        raise ValueError("A covariance needs at least two rows")
    # A shift changes no covariance, and this one turns a constant column into exact zeros.
    shifted = X - X[0]
    centred = shifted - shifted.mean(axis=0)
    return centred.T @ centred / (len(X) - 1)


@shapes(cov="d d", shrinkage="")
def shrink_covariance(cov: np.ndarray, shrinkage: float) -> np.ndarray:
    """cov, moved the fraction `shrinkage` of the way to its own diagonal: (d, d) -> (d, d)."""
    if not 0 <= shrinkage <= 1:
        raise ValueError(f"shrinkage must be from 0 to 1, but is {shrinkage}")
    return (1 - shrinkage) * cov + shrinkage * np.diag(np.diag(cov))


def whitening_matrix(cov: np.ndarray) -> np.ndarray:
    """The triangular W that solves L W = I, where L is the Cholesky factor of cov."""
    try:
        L = np.linalg.cholesky(cov)
    except np.linalg.LinAlgError:
        raise ValueError(SINGULAR) from None
    W = np.linalg.solve(L.T, np.eye(len(L))).T
    # Rounding can carry a singular matrix through the factorisation. This is each feature's
    # variance over the part that the others leave unexplained, so it has no units.
    if ((W * np.sqrt(cov.diagonal())) ** 2).sum(axis=0).max() > 1e13:
        raise ValueError(SINGULAR)
    return W


def require_invertible(cov: np.ndarray, whose: str = "") -> None:
    try:
        whitening_matrix(cov)
    except ValueError:
        raise ValueError(whose + SINGULAR) from None


@shapes(X="n d", mean="d", cov="d d")
def gaussian_log_density(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """log N(x | mean, cov) for each row x of X: (n, d), (d,), (d, d) -> (n,)."""
    require_invertible(cov)
    L = np.linalg.cholesky(cov)
    Z = np.linalg.solve(L, (X - mean).T)  # A column for each row of X.
    squared_distances = (Z**2).sum(axis=0)
    log_det = 2 * np.log(np.diag(L)).sum()
    return -0.5 * (len(mean) * np.log(2 * np.pi) + log_det + squared_distances)
