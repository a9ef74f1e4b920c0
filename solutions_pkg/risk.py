"""Two normal classes on a line: the exact risk of a threshold, the best one, and LDA's estimate."""

import numpy as np
import pandas as pd
from scipy.stats import norm

from solutions_pkg.contracts import shapes


@shapes(t="...", mu0="", mu1="", sigma=": positive", prior0=": nonnegative")
def threshold_risk(
    t: np.ndarray | float, mu0: float, mu1: float, sigma: float, prior0: float
) -> np.ndarray | float:
    """The exact error of the rule "class 1 when x > t", for one threshold or an array of them."""
    if prior0 > 1:
        raise ValueError(f"prior0 must be a probability, but is {prior0}")
    return prior0 * norm.sf(t, mu0, sigma) + (1 - prior0) * norm.cdf(t, mu1, sigma)


@shapes(mu0="", mu1="", sigma=": positive", prior0="")
def bayes_threshold(mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    """The threshold with the least risk: where the two joint densities cross."""
    if mu0 >= mu1:
        raise ValueError(f"The mean of class 0 must be below that of class 1, not {mu0} and {mu1}")
    if not 0 < prior0 < 1:
        raise ValueError(f"prior0 must be strictly between 0 and 1, but is {prior0}")
    return (mu0 + mu1) / 2 + sigma**2 / (mu1 - mu0) * np.log(prior0 / (1 - prior0))


@shapes(x="n", y="n: labels")
def pooled_variance(x: np.ndarray, y: np.ndarray) -> float:
    """The squared deviations of all values from their own class means, summed, over n - K."""
    codes, labels = pd.factorize(y)
    if len(x) == len(labels):
        raise ValueError("Every class has a single observation, which gives no variance to pool")
    means = np.bincount(codes, weights=x) / np.bincount(codes)
    return ((x - means[codes]) ** 2).sum() / (len(x) - len(labels))


@shapes(x="n", y="n: labels")
def lda_threshold(x: np.ndarray, y: np.ndarray) -> float:
    """The Bayes threshold for the sample's own means, pooled variance and share of class 0."""
    if set(pd.unique(y)) != {0, 1}:
        raise ValueError("y must hold both of the labels 0 and 1, and no others")
    sigma = np.sqrt(pooled_variance(x, y))
    if sigma == 0:
        raise ValueError("x does not vary within the classes, so the pooled variance is zero")
    return bayes_threshold(x[y == 0].mean(), x[y == 1].mean(), sigma, np.mean(y == 0))
