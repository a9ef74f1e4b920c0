"""Comparing fitted rules on test sets that are drawn again and again."""

from collections.abc import Callable, Sequence

import numpy as np

from solutions_pkg.contracts import shapes
from solutions_pkg.errors import error_rate
from solutions_pkg.neighbours import kde_predict, knn_predict
from solutions_pkg.risk import lda_threshold

Rule = Callable[[np.ndarray], np.ndarray]
Draw = Callable[[np.random.Generator], tuple[np.ndarray, np.ndarray]]


def rule_errors(rules: Sequence[Rule], x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The error rate of each rule on one labelled sample."""
    return np.array([error_rate(y, rule(x)) for rule in rules])


def simulate_errors(rules: Sequence[Rule], draw_test: Draw, repeats: int, seed: int) -> np.ndarray:
    """The error rates of all the rules on each of many test sets: (repeats, len(rules))."""
    if repeats < 1 or len(rules) < 1:
        raise ValueError("A simulation needs at least one rule and one repeat")
    rng = np.random.default_rng(seed)
    table = []
    for _ in range(repeats):
        x, y = draw_test(rng)
        table.append(rule_errors(rules, x, y))
    return np.array(table)


@shapes(a="m", b="m")
def paired_difference(a: np.ndarray, b: np.ndarray) -> tuple[float, float]:
    """The mean of the differences a - b, and its standard error."""
    if len(a) < 2:
        raise ValueError("A standard error needs at least two pairs")
    differences = a - b
    standard_error = differences.std(ddof=1) / np.sqrt(len(differences))
    return differences.mean(), standard_error


def draw_two_normals(n0: int, n1: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """n0 draws of N(-2, 1) with label 0, then n1 draws of N(2, 1) with label 1."""
    x = np.concatenate([rng.normal(-2, 1, n0), rng.normal(2, 1, n1)])
    return x, np.repeat([0, 1], [n0, n1])


def risk_simulation(
    x_train: np.ndarray,
    y_train: np.ndarray,
    repeats: int = 1000,
    seed: int = 13,
    k: int = 11,
    bandwidth: float = 0.4,
) -> np.ndarray:
    """Lesson 4's experiment: errors of fixed KDE, kNN and LDA rules on 150 + 50 fresh draws."""
    threshold = lda_threshold(x_train, y_train)
    rules: list[Rule] = [
        lambda x: kde_predict(x_train, y_train, x, bandwidth),
        lambda x: knn_predict(x_train, y_train, x, k),
        lambda x: (x > threshold).astype(int),
    ]
    return simulate_errors(rules, lambda rng: draw_two_normals(150, 50, rng), repeats, seed)
