"""Widgets for lesson 2."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import multivariate_normal

from course.plots.activity import Classifier, LikelihoodPlot, likelihoods_figure, with_unit
from course.plots.style import COLOURS, FAINT, INK, canvas
from course.widgets.explore import choice, explore, slider, steps

POINTS = {"A": (1.5, 1.5), "B": (1.5, -1.5)}
SHRINKAGES = [0, 0.01, 0.03, 0.1, 0.3, 0.6, 1]
SIZES = [5, 10, 13, 15, 20, 30, 50, 100]
Score = Callable[[Any, Any], float]


def best_feature(
    table: pd.DataFrame,
    y: np.ndarray,
    fit_tables: Callable[[np.ndarray, np.ndarray], Any],
    plot_likelihoods: LikelihoodPlot,
    myqda: Callable[..., Any],
    accuracy: Score,
) -> None:
    def draw(feature: str) -> Figure:
        x = table[feature].to_numpy()
        lik, prior = fit_tables(x, y)
        # A few extreme windows would squeeze the curves into a corner.
        low, high = np.quantile(x, [0.02, 0.98])
        grid = np.linspace(low - 0.2 * (high - low), high + 0.2 * (high - low), 600)
        figure = likelihoods_figure(plot_likelihoods, lik, grid)
        title = f"Training accuracy {accuracy(y, myqda(x, lik, prior)):.2f}"
        figure.axes[0].set(xlabel=with_unit(feature), title=title)
        return figure

    explore(
        draw,
        "The seven classes' likelihoods for one chosen feature, and the accuracy that it gives. "
        "For acc_x_mean the curves lie on top of each other, and the accuracy is 0.29.",
        feature=choice("feature", list(table.columns)),
    )


def ellipse() -> None:
    across, up = np.meshgrid(np.linspace(-4.5, 4.5, 181), np.linspace(-3.2, 3.2, 129))
    grid = np.dstack([across, up])

    def draw(correlation: float, sigma: float) -> Figure:
        figure, ax = canvas(height=3.8)
        between = correlation * sigma
        bell = multivariate_normal([0, 0], [[sigma**2, between], [between, 1]])

        def distance(points: Any) -> np.ndarray:
            return np.sqrt(2 * np.abs(bell.logpdf([0, 0]) - bell.logpdf(points)))

        rings = ax.contour(across, up, distance(grid), [1, 2, 3], colors=COLOURS[0])
        ax.clabel(rings, fmt="%d")
        ax.plot(0, 0, "+", color=INK, markersize=10, label="the mean")
        for (name, point), marker, colour in zip(POINTS.items(), "os", COLOURS[1:]):
            label = f"{name}: distance {distance(point):.1f}"
            ax.plot(*point, marker, color=colour, markersize=9, label=label)
            ax.annotate(name, point, (-14 if name == "A" else 8, -4), textcoords="offset points")
        ax.set(xlabel="feature 1", ylabel="feature 2", aspect="equal")
        ax.set_title(f"Σ = [[{sigma**2:.2f}, {between:.2f}], [{between:.2f}, 1.00]]")
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
        return figure

    explore(
        draw,
        "Tilted ellipses at Mahalanobis distances 1, 2 and 3. Point A lies along the tilt, "
        "inside the second ellipse. Point B is as near by ruler, but lies outside the third.",
        correlation=slider("correlation", -0.9, 0.9, 0.1, 0.6, stops=[-0.6, -0.3, 0, 0.3, 0.8]),
        sigma=slider("deviation of feature 1", 0.5, 2.0, 0.1, 1.0, stops=[1.5]),
    )


def shrinkage(
    X: np.ndarray,
    y: np.ndarray,
    turn: np.ndarray,
    shrunk_qda: Callable[[float], Classifier],
    accuracy: Score,
) -> None:
    """`turn` numbers the windows of each class in the order in which they join the training set."""

    @cache
    def scores(size: int, alpha: float) -> tuple[float, float]:
        if alpha == 0 and size <= X.shape[1]:
            return np.nan, np.nan
        train = turn < size
        predicted = np.asarray(shrunk_qda(alpha)(X[train], y[train], X))
        return accuracy(y[train], predicted[train]), accuracy(y[~train], predicted[~train])

    def draw(size: int) -> Figure:
        figure, ax = canvas()
        training, held_out = np.transpose([scores(size, alpha) for alpha in SHRINKAGES])
        ax.plot(training, "o--", label="on the training windows")
        ax.plot(held_out, "s-", label="on all the other windows")
        if np.isnan(held_out[0]):
            ax.text(0, 0.75, "singular", color=FAINT, rotation=90, ha="center", va="center")
        best = np.nanargmax(held_out)
        ax.set_title(
            f"{size} windows of each class: best held-out accuracy {held_out[best]:.2f}, "
            f"at α = {SHRINKAGES[best]}"
        )
        ax.set_xticks(range(len(SHRINKAGES)), map(str, SHRINKAGES))
        ax.set(xlabel="shrinkage α (in uneven steps)", ylabel="accuracy")
        ax.set(xlim=(-0.3, len(SHRINKAGES) - 0.7), ylim=(0.4, 1.02))
        ax.legend(loc="lower right")
        return figure

    explore(
        draw,
        "Accuracy against shrinkage, with 13 training windows of each class. Training accuracy "
        "falls as shrinkage grows, while held-out accuracy first rises steeply, then levels off.",
        size=steps("windows of each class", SIZES, 13),
    )
