"""Bayes' rule for one measurement, with a normal density for each class."""

import numpy as np

from solutions_pkg.contracts import shapes


@shapes(x="...", mu="...", sigma="...: positive")
def normal_pdf(x: np.ndarray, mu: np.ndarray | float, sigma: np.ndarray | float) -> np.ndarray:
    """The normal density with mean mu and standard deviation sigma, elementwise."""
    z = (x - mu) / sigma
    return np.exp(-0.5 * z**2) / (sigma * np.sqrt(2 * np.pi))


@shapes(x="n", mus="K", sigmas="K: positive")
def class_likelihoods(x: np.ndarray, mus: np.ndarray, sigmas: np.ndarray) -> np.ndarray:
    """The density of each value under each class: (n,), (K,), (K,) -> (n, K)."""
    return normal_pdf(x[:, np.newaxis], mus, sigmas)


@shapes(prior="K: nonnegative", likelihood="n K: nonnegative")
def bayes_posterior(prior: np.ndarray, likelihood: np.ndarray) -> np.ndarray:
    """The probability of each class given each observation: (K,), (n, K) -> (n, K)."""
    joint = prior * likelihood
    evidence = joint.sum(axis=1, keepdims=True)
    if not evidence.all():
        raise ValueError("An observation has zero likelihood under every possible class")
    return joint / evidence


@shapes(scores="n K: log", labels="K: labels")
def most_probable(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The label of each row's largest score: (n, K), (K,) -> (n,)."""
    return labels[scores.argmax(axis=1)]


@shapes(x="n", predicted="n: labels")
def decision_boundaries(x: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """The midpoints between neighbouring grid values that get different labels."""
    changes = predicted[1:] != predicted[:-1]
    midpoints = (x[1:] + x[:-1]) / 2
    return midpoints[changes]


@shapes(x="n", mus="K", sigmas="K: positive", prior="K: positive")
def log_joint(x: np.ndarray, mus: np.ndarray, sigmas: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """log(prior * density) of each value under each class, without forming a density: (n, K)."""
    z = (x[:, np.newaxis] - mus) / sigmas
    return np.log(prior) - np.log(sigmas) - 0.5 * np.log(2 * np.pi) - 0.5 * z**2
