"""The normal distribution of several features."""

import numpy as np
from scipy.linalg import solve_triangular

from solutions_pkg.contracts import shapes


def cholesky_factor(cov: np.ndarray) -> np.ndarray:
    """The lower triangular L with L @ L.T == cov. A singular covariance is refused."""
    try:
        L = np.linalg.cholesky(cov)
    except np.linalg.LinAlgError:
        L = np.zeros_like(cov)
    # L[j, j]**2 is the part of feature j's variance that the features before it leave unexplained.
    # Rounding can leave a trace where there should be none. A share has no units.
    if np.any(np.diag(L) ** 2 <= 1e-12 * np.abs(np.diag(cov))):
        raise ValueError(
            "The covariance is singular (or not positive definite): a feature is constant or "
            "follows from the others, or there are no more rows than features. Use shrinkage."
        )
    return L


@shapes(X="n d", mean="d", cov="d d")
def gaussian_log_density(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """log N(x | mean, cov) for each row x of X: (n, d), (d,), (d, d) -> (n,)."""
    L = cholesky_factor(cov)
    Z = solve_triangular(L, (X - mean).T, lower=True)
    log_det = 2 * np.log(np.diag(L)).sum()
    return -0.5 * (len(mean) * np.log(2 * np.pi) + log_det + (Z**2).sum(axis=0))
