"""Pictures for lesson 3."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.stats import multivariate_normal, norm

from course.plots.style import COLOURS, INK, canvas, show

PERCENT = "rows used for training (%)"
CLASS_COLOURS = {"benign": COLOURS[0], "malignant": COLOURS[2]}


def fitted_curves(tumours: pd.DataFrame, means: ArrayLike, sigmas: ArrayLike) -> None:
    figure, axes = canvas(3, 4, height=5)
    means, sigmas = np.asarray(means), np.asarray(sigmas)
    for j, (feature, ax) in enumerate(zip(tumours.columns, axes.flat)):
        edges = np.histogram_bin_edges(tumours[feature], 24)
        x = np.linspace(edges[0], edges[-1], 150)
        for k, (name, colour) in enumerate(CLASS_COLOURS.items()):
            heights, _ = np.histogram(
                tumours[feature][tumours["class"] == name], edges, density=True
            )
            ax.stairs(heights, edges, fill=True, color=colour, alpha=0.25)
            ax.plot(x, norm.pdf(x, means[k, j], sigmas[k, j]), color=colour, label=name)
        ax.set(xlabel=feature.replace("_", " "), yticks=[])
        ax.locator_params("x", nbins=3)
    figure.supylabel("density", fontsize=10)
    figure.legend(handles=list(axes[0, 0].lines), loc="outside upper center", ncols=2)
    show(
        figure,
        "Twelve panels, one for each feature, with a histogram and a normal curve for each class. "
        "The classes are well apart in size and concave points, and nearly the same in fractal "
        "dimension and texture error.",
    )


def with_baseline(plot: Callable[[Axes, str], None], path: str, baseline: ArrayLike) -> None:
    """The student's plot of the file at `path`, and the test errors of a table to compare with."""
    figure, ax = canvas()
    plot(ax, path)
    percents, _, errors = np.asarray(baseline).T
    ax.plot(percents, errors, ":", color=INK)
    ax.text(percents[0], errors.min() - 0.035, "test error of guessing the commonest class")
    ax.set_ylim(-0.01, 1.15 * errors.max())
    if legend := ax.get_legend():
        legend.set_loc("center right")
    show(
        figure,
        "Training and test error against the share of rows used for training. They start apart, "
        "and soon meet near 0.09. Guessing the commonest class is far above both, near 0.4.",
    )


def against_qda(
    X: np.ndarray, y: np.ndarray, orders: Sequence[np.ndarray], tables: Sequence[ArrayLike]
) -> None:
    """The mean of naive Bayes' tables, and QDA's errors on the same splits."""
    figure, ax = canvas(height=3.6)
    naive = np.mean(np.asarray(tables), axis=0)
    percents = naive[:, 0]
    qda = np.mean([[_qda_errors(X[o], y[o], p) for p in percents] for o in orders], axis=0)
    for name, errors, colour in [("naive Bayes", naive[:, 1:], 0), ("QDA", qda, 2)]:
        ax.plot(percents, errors[:, 1], "o-", color=COLOURS[colour], label=f"{name}, test")
        ax.plot(percents, errors[:, 0], "--", color=COLOURS[colour], label=f"{name}, training")
    ax.set(xlabel=PERCENT, ylabel="error rate", ylim=(0, 0.13), xticks=percents)
    ax.set_title(f"The mean of {len(orders)} learning curves")
    ax.legend(loc="lower right", ncols=2)
    show(
        figure,
        "Mean learning curves. Naive Bayes has a test error near 0.09 from the start, and its "
        "training error soon joins it. QDA starts worse, with a wide gap, but is better from 20%.",
    )


def _qda_errors(X: np.ndarray, y: np.ndarray, percent: float) -> list[float]:
    """NaN where a class has too few training rows for a covariance matrix."""
    # scipy would take features in such different units for a singular covariance.
    frame = pd.DataFrame(X / X.std(axis=0))
    seen = frame.index + 1 <= len(y) * percent / 100
    scores = {}
    for label, rows in frame[seen].groupby(y[seen]):
        if len(rows) <= frame.shape[1]:
            return [np.nan, np.nan]
        bell = multivariate_normal(rows.mean(), rows.cov(), allow_singular=True)
        scores[label] = np.log(len(rows)) + bell.logpdf(frame)
    wrong = pd.DataFrame(scores).idxmax(axis=1) != y
    return [wrong[seen].mean(), wrong[~seen].mean()]
