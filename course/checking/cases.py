"""Help with drawing cases that hide no mistake and fail no right answer."""

import numpy as np


def unequal_shares(rng: np.random.Generator, count: int) -> np.ndarray:
    """Up to nine positive numbers that add up to 1. Equal priors would hide their absence."""
    weights = rng.choice(np.arange(1, 10), count, replace=False)
    return weights / weights.sum()


def clear_winners(scores: np.ndarray, margin: float = 0.01) -> np.ndarray:
    """Which rows of (n, K) scores have a best that leads by `margin`, so that no tie is judged."""
    *_, second, best = np.sort(scores).T
    return best - second > margin
