"""A mixture density network: a mixture of normals whose parameters depend on an input."""

from collections.abc import Callable

import numpy as np
from scipy.special import logsumexp, softmax
from scipy.stats import norm

from solutions_pkg.contracts import shapes


@shapes(landed="n", targets="n", tolerance=": nonnegative")
def hit_rate(landed: np.ndarray, targets: np.ndarray, tolerance: float) -> float:
    """The share of shots that land at most `tolerance` from their own target."""
    return float(np.mean(np.abs(landed - targets) <= tolerance))


@shapes(x="n", u="H", c="H", W="H m", b="m")
def network_outputs(
    x: np.ndarray, u: np.ndarray, c: np.ndarray, W: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The values of the hidden units, (n, H), and of the outputs, (n, m)."""
    hidden = np.tanh(x[:, np.newaxis] * u + c)
    return hidden, hidden @ W + b


@shapes(outputs="n m")
def outputs_to_mixture(outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Weights, means and standard deviations, each (n, K), from outputs of shape (n, 3K)."""
    if outputs.shape[1] % 3:
        raise ValueError(f"outputs needs 3 columns for each component, but has {outputs.shape[1]}")
    scores, mus, log_sigmas = np.split(outputs, 3, axis=1)
    return softmax(scores, axis=1), mus, np.exp(log_sigmas)


@np.errstate(divide="ignore")  # A weight of 0 rightly gives -inf.
def row_log_joints(
    y: np.ndarray, pis: np.ndarray, mus: np.ndarray, sigmas: np.ndarray
) -> np.ndarray:
    """log(weight * density) of each y under each component of its own row's mixture."""
    if not pis.any(axis=-1).all():
        raise ValueError("pis has a row in which every weight is zero")
    return np.log(pis) + norm.logpdf(y[..., np.newaxis], mus, sigmas)


@shapes(y="n", pis="n K: nonnegative", mus="n K", sigmas="n K: positive")
def mixture_nll(y: np.ndarray, pis: np.ndarray, mus: np.ndarray, sigmas: np.ndarray) -> float:
    """The mean negative log density of each y under its own row's mixture."""
    log_densities = logsumexp(row_log_joints(y, pis, mus, sigmas), axis=1)
    return float(-log_densities.mean())


@shapes(theta="p", step=": positive")
def numerical_gradient(
    f: Callable[[np.ndarray], float], theta: np.ndarray, step: float
) -> np.ndarray:
    """The slope of f along each entry of theta, by central differences: (p,)."""
    slopes = np.zeros(len(theta))
    for j in range(len(theta)):
        nudge = np.zeros(len(theta))
        nudge[j] = step
        slopes[j] = (f(theta + nudge) - f(theta - nudge)) / (2 * step)
    return slopes


@shapes(y="n", pis="n K: nonnegative", mus="n K", sigmas="n K: positive")
def output_gradient(
    y: np.ndarray, pis: np.ndarray, mus: np.ndarray, sigmas: np.ndarray
) -> np.ndarray:
    """The slope of mixture_nll along each score, mean and log deviation: (n, 3K)."""
    z = (y[:, np.newaxis] - mus) / sigmas
    resp = softmax(row_log_joints(y, pis, mus, sigmas), axis=1)
    along_scores = pis - resp
    along_means = -resp * z / sigmas
    along_log_sigmas = resp * (1 - z**2)
    return np.hstack([along_scores, along_means, along_log_sigmas]) / len(y)


@shapes(x="n", hidden="n H", W="H m", G="n m")
def backpropagate(
    x: np.ndarray, hidden: np.ndarray, W: np.ndarray, G: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The slopes along u, c, W and b, from the slopes G along the outputs."""
    D = (G @ W.T) * (1 - hidden**2)
    return x @ D, D.sum(axis=0), hidden.T @ G, G.sum(axis=0)


@shapes(grid="g", pis="n K: nonnegative", mus="n K", sigmas="n K: positive")
def highest_mode(
    grid: np.ndarray, pis: np.ndarray, mus: np.ndarray, sigmas: np.ndarray
) -> np.ndarray:
    """For each row's mixture, the value in grid at which its density is greatest: (n,)."""
    log_joints = row_log_joints(grid[:, np.newaxis], pis, mus, sigmas)  # (len(grid), n, K)
    log_heights = logsumexp(log_joints, axis=2)
    return grid[log_heights.argmax(axis=0)]


@shapes(pis="n K: nonnegative", mus="n K", sigmas="n K: positive")
def sample_each_row(
    pis: np.ndarray, mus: np.ndarray, sigmas: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """One draw from each row's mixture: (n,)."""
    if not np.allclose(pis.sum(axis=1), 1):
        raise ValueError("pis has a row that does not add up to 1")
    rows = np.arange(len(pis))
    # One roll of each row's die, as a row of zeros with a 1 for the face that came up.
    chosen = rng.multinomial(1, pis).argmax(axis=1)
    return rng.normal(mus[rows, chosen], sigmas[rows, chosen])
