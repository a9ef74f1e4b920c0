"""Two normal classes on a line: the exact risk of a threshold, the best one, and LDA's estimate."""

import numpy as np
from scipy.stats import norm

from solutions_pkg.contracts import shapes


@shapes(t="...", mu0="", mu1="", sigma=": positive", prior0=": nonnegative")
def threshold_risk(
    t: np.ndarray | float, mu0: float, mu1: float, sigma: float, prior0: float
) -> np.ndarray | float:
    """The exact error of the rule "class 1 when x > t", for one threshold or an array of them."""
    if prior0 > 1:
        raise ValueError(f"prior0 must be a probability, but is {prior0}")
    class0_above = norm.sf(t, mu0, sigma)
    class1_below = norm.cdf(t, mu1, sigma)
    return prior0 * class0_above + (1 - prior0) * class1_below


@shapes(mu0="", mu1="", sigma=": positive", prior0="")
def bayes_threshold(mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    """The threshold with the least risk: where the two joint densities cross."""
    if mu0 >= mu1:
        raise ValueError(f"The mean of class 0 must be below that of class 1, not {mu0} and {mu1}")
    if not 0 < prior0 < 1:
        raise ValueError(f"prior0 must be strictly between 0 and 1, but is {prior0}")
    midpoint = (mu0 + mu1) / 2
    log_odds = np.log(prior0 / (1 - prior0))
    return midpoint + sigma**2 / (mu1 - mu0) * log_odds


@shapes(x="n", y="n: classes")
def pooled_variance(x: np.ndarray, y: np.ndarray) -> float:
    """The squared deviations of all values from their own class means, summed, over n - K."""
    groups = [x[y == label] for label in np.unique(y)]
    if len(x) == len(groups):
        raise ValueError("Every class has a single observation, which gives no variance to pool")
    squares = sum(((group - group.mean()) ** 2).sum() for group in groups)
    return squares / (len(x) - len(groups))


@shapes(x="n", y="n: labels")
def lda_threshold(x: np.ndarray, y: np.ndarray) -> float:
    """The Bayes threshold for the sample's own means, pooled variance and share of class 0."""
    if set(y) != {0, 1}:
        raise ValueError("y must hold both of the labels 0 and 1, and no others")
    sigma = np.sqrt(pooled_variance(x, y))
    if sigma == 0:
        raise ValueError("x does not vary within the classes, so the pooled variance is zero")
    mu0, mu1 = x[y == 0].mean(), x[y == 1].mean()
    prior0 = np.mean(y == 0)
    return bayes_threshold(mu0, mu1, sigma, prior0)
