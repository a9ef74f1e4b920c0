"""Mixtures of normal distributions on the line, and how to fit one by EM."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp
from scipy.stats import norm

from solutions_pkg.contracts import shapes

# The weights, the means and the standard deviations, each of shape (K,).
Mixture = tuple[np.ndarray, np.ndarray, np.ndarray]


def require_weights(pis: np.ndarray) -> None:
    if abs(np.sum(pis) - 1) > 1e-6:
        raise ValueError(f"The weights pis must add up to 1, but add up to {np.sum(pis):.7g}")


@shapes(x="...", pis="K: nonnegative", mus="K", sigmas="K: positive")
def mixture_of_normals_pdf(
    x: np.ndarray, pis: np.ndarray, mus: np.ndarray, sigmas: np.ndarray
) -> np.ndarray:
    """The mixture's density at each entry of x."""
    require_weights(pis)
    densities = norm.pdf(x[..., np.newaxis], mus, sigmas)
    return densities @ pis


@shapes(pis="K: nonnegative", mus="K", sigmas="K: positive")
def sample_mixture(
    n: int, pis: np.ndarray, mus: np.ndarray, sigmas: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """n independent draws from the mixture: (n,)."""
    require_weights(pis)
    if n < 0:
        raise ValueError(f"n is the number of draws, and cannot be {n}")
    components = rng.choice(len(pis), size=n, p=pis)
    return rng.normal(mus[components], sigmas[components])


@np.errstate(divide="ignore", over="ignore")  # -inf is right for an impossible component.
def component_log_joints(
    x: np.ndarray, pis: np.ndarray, mus: np.ndarray, sigmas: np.ndarray
) -> np.ndarray:
    """log(weight * density) of each value under each component: (n, K)."""
    require_weights(pis)
    return np.log(pis) + norm.logpdf(x[:, np.newaxis], mus, sigmas)


@shapes(x="n", pis="K: nonnegative", mus="K", sigmas="K: positive")
def mixture_log_likelihood(
    x: np.ndarray, pis: np.ndarray, mus: np.ndarray, sigmas: np.ndarray
) -> float:
    """The sum over the observations of the logarithm of the mixture's density."""
    log_densities = logsumexp(component_log_joints(x, pis, mus, sigmas), axis=1)
    return float(log_densities.sum())


@shapes(x="n", pis="K: nonnegative", mus="K", sigmas="K: positive")
def responsibilities(
    x: np.ndarray, pis: np.ndarray, mus: np.ndarray, sigmas: np.ndarray
) -> np.ndarray:
    """The probability of each component given each observation: (n, K)."""
    log_joints = component_log_joints(x, pis, mus, sigmas)
    log_evidence = logsumexp(log_joints, axis=1, keepdims=True)
    return np.exp(log_joints - log_evidence)


@shapes(x="n", resp="n K: nonnegative")
def m_step(x: np.ndarray, resp: np.ndarray) -> Mixture:
    """The weights, means and standard deviations that these responsibilities give."""
    counts = resp.sum(axis=0)
    if abs(counts.sum() / len(x) - 1) > 1e-6:
        raise ValueError("Each row of resp must add up to 1")
    if not counts.all():
        raise ValueError("A component is responsible for no observation: start it nearer the data")
    pis = counts / len(x)
    mus = x @ resp / counts
    squares = (x[:, np.newaxis] - mus) ** 2
    variances = (resp * squares).sum(axis=0) / counts
    return pis, mus, np.sqrt(variances)


@shapes(x="n", pis="K: nonnegative", mus="K", sigmas="K: positive", min_sigma=": nonnegative")
def fit_mixture(
    x: np.ndarray,
    pis: np.ndarray,
    mus: np.ndarray,
    sigmas: np.ndarray,
    n_steps: int,
    min_sigma: float,
) -> Mixture:
    """The mixture after n_steps steps of EM from the given one, each with a floor on the sigmas."""
    if n_steps < 0:
        raise ValueError(f"n_steps is the number of steps, and cannot be {n_steps}")
    for _ in range(n_steps):
        resp = responsibilities(x, pis, mus, sigmas)
        pis, mus, sigmas = m_step(x, resp)
        sigmas = np.maximum(sigmas, min_sigma)
        # A width as small as the rounding error of its mean is a width of 0.
        if np.any(sigmas <= 1e-14 * np.abs(mus)):
            raise ValueError("A component has collapsed onto one value: raise min_sigma")
    return pis, mus, sigmas


@shapes(x="n")
def best_mixture(x: np.ndarray, fits: Sequence[Mixture]) -> Mixture:
    """The one of these mixtures under which x has the largest log-likelihood."""
    if len(fits) == 0:
        raise ValueError("fits is empty")
    return max(fits, key=lambda fit: mixture_log_likelihood(x, *fit))


@shapes(log_likelihood="", K=": positive", n=": positive")
def mixture_bic(log_likelihood: float, K: int, n: int) -> float:
    """The Bayesian information criterion of K components fitted to n values. Lower is better."""
    parameters = 3 * K - 1
    return float(parameters * np.log(n) - 2 * log_likelihood)
