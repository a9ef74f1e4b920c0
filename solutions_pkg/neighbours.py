"""Classifiers that assume no shape for the classes, and let nearby training points vote."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from solutions_pkg.contracts import shapes


def in_blocks(rows: np.ndarray, width: int, entries: int) -> list[np.ndarray]:
    """A few rows at a time, so that a table of `width` columns for them has about `entries`."""
    size = int(np.ceil(entries / width))
    return np.split(rows, range(size, len(rows), size))


@shapes(point="", sample="n", bandwidth=": positive")
def kde_at(point: float, sample: np.ndarray, bandwidth: float) -> float:
    """The kernel density estimate at one point: the mean of a normal curve on each observation."""
    z = (point - sample) / bandwidth
    return np.exp(-0.5 * z**2).mean() / (bandwidth * np.sqrt(2 * np.pi))


@shapes(x_train="n", y_train="n: labels", x_new="m", bandwidth=": positive")
def kde_predict(
    x_train: np.ndarray, y_train: np.ndarray, x_new: np.ndarray, bandwidth: float
) -> np.ndarray:
    """The class with the largest share times kernel density estimate: (n,), (n,), (m,) -> (m,)."""
    codes, labels = pd.factorize(y_train, sort=True)
    membership = np.eye(len(labels))[codes]
    winners = []
    for block in in_blocks(x_new, len(x_train), entries=50_000):
        exponents = cdist(block[:, np.newaxis], x_train[:, np.newaxis], "sqeuclidean")
        # As in log-sum-exp: the largest bump becomes 1, so a row cannot underflow to all zeros.
        exponents -= exponents.min(axis=1, keepdims=True)
        exponents *= -0.5 / bandwidth**2
        winners.append((np.exp(exponents, out=exponents) @ membership).argmax(axis=1))
    return labels[np.concatenate(winners)]


def nearest_by_tree(X_train: np.ndarray, X_new: np.ndarray, k: int) -> Iterator[np.ndarray]:
    """The positions of each new row's k nearest, in blocks. A tree skips most of the distances."""
    tree = KDTree(X_train)
    for block in in_blocks(X_new, k, entries=500_000):
        _, nearest = tree.query(block, k)
        yield nearest.reshape(len(block), k)


def nearest_by_table(X_train: np.ndarray, X_new: np.ndarray, k: int) -> Iterator[np.ndarray]:
    """The same from all the squared distances, as |a - b|^2 = |a|^2 - 2 a.b + |b|^2."""
    centre = X_train.mean(axis=0)
    B = X_train - centre
    b_squared = (B**2).sum(axis=1)
    for block in in_blocks(X_new, len(B), entries=2_000_000):
        A = block - centre
        squares = -2 * A @ B.T
        squares += b_squared
        squares += (A**2).sum(axis=1, keepdims=True)
        # A distance that is tiny beside those three terms is lost in their rounding: redo it.
        blurred = squares.min(axis=1) < 1e-8 * b_squared.max()
        squares[blurred] = cdist(block[blurred], X_train, "sqeuclidean")
        yield squares.argpartition(k - 1, axis=1)[:, :k]


@shapes(X_train="...", y_train="n: labels", X_new="...", k=": positive")
def knn_predict(X_train: np.ndarray, y_train: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    """The commonest label among each new row's k nearest: (n, d), (n,), (m, d) -> (m,).

    A flat array is one feature. A tied vote goes to the label that sorts first.
    """
    X_train, X_new = np.column_stack([X_train]), np.column_stack([X_new])
    if X_train.shape != (len(y_train), X_new.shape[1]) or X_new.ndim != 2:
        raise ValueError(
            "X_train, y_train and X_new must have shapes (n, d), (n,) and (m, d), "
            f"but have {X_train.shape}, {y_train.shape} and {X_new.shape}"
        )
    if k != int(k) or k > len(X_train):
        raise ValueError(f"k must be a whole number from 1 to the {len(X_train)} training rows")
    codes, labels = pd.factorize(y_train, sort=True)
    # With many features a tree can rule almost nothing out, and the plain table is quicker.
    search = nearest_by_tree if X_train.shape[1] <= 8 else nearest_by_table
    winners = []
    for nearest in search(X_train, X_new, int(k)):
        for ballots in in_blocks(codes[nearest], len(labels), entries=500_000):
            votes = np.zeros((len(ballots), len(labels)), dtype=int)
            np.add.at(votes, (np.arange(len(ballots))[:, np.newaxis], ballots), 1)
            winners.append(votes.argmax(axis=1))
    return labels[np.concatenate(winners)]
