"""Whether posteriors can be taken at their word, and a repair for those that cannot."""

import numpy as np

from solutions_pkg.contracts import shapes


@shapes(confidence="n", correct="n", edges="edges")
def reliability(
    confidence: np.ndarray, correct: np.ndarray, edges: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The mean confidence, and the share that is right, in each bin that is not empty."""
    if (np.diff(edges) <= 0).any() or confidence.min() < edges[0] or confidence.max() > edges[-1]:
        raise ValueError("edges must increase, and must span every confidence")
    # With only the inner edges, a confidence on the very last edge stays in the last bin.
    bins = np.digitize(confidence, edges[1:-1])
    members = [bins == b for b in np.unique(bins)]
    claimed = np.array([confidence[rows].mean() for rows in members])
    achieved = np.array([correct[rows].mean() for rows in members])
    return claimed, achieved


@shapes(scores="n K: log", temperature=": positive")
def temper(scores: np.ndarray, temperature: float) -> np.ndarray:
    """Posteriors from log joints or log posteriors, softened by a temperature: (n, K)."""
    largest = scores.max(axis=1, keepdims=True)
    if np.isinf(largest).any():
        raise ValueError("A row of scores gives zero probability to every class")
    weights = np.exp((scores - largest) / temperature)
    return weights / weights.sum(axis=1, keepdims=True)
