"""Pictures for lesson 2."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from scipy.stats import multivariate_normal, norm

from course.plots.style import COLOURS, FAINT, INK, canvas, show

WINDOW_SECONDS = 128 / 50
UNITS = {"acc_mean": "g", "acc_var": "g²", "gyr_mean": "rad/s", "gyr_var": "rad²/s²"}
Classifier = Callable[[np.ndarray, np.ndarray, np.ndarray], Any]
LikelihoodPlot = Callable[[Axes, pd.DataFrame, np.ndarray], Any]


def with_unit(feature: str) -> str:
    sensor, _, summary = feature.split("_")
    return f"{feature} ({UNITS[f'{sensor}_{summary}']})"


def signals(samples: pd.DataFrame, classes: Sequence[str]) -> None:
    figure, axes = canvas(1, len(classes), height=2.9, sharey=True)
    for ax, name in zip(axes, classes):
        recording = samples[samples["class"] == name]
        for axis in ("acc_x", "acc_y", "acc_z"):
            ax.plot(recording["seconds"], recording[axis], linewidth=1.3, label=axis)
        for start in (0, 2 * WINDOW_SECONDS):
            ax.axvspan(start, start + WINDOW_SECONDS, color=FAINT, alpha=0.2, linewidth=0)
        ax.set(title=name, xlabel="time (s)", xlim=(0, 4 * WINDOW_SECONDS))
    axes[0].set_ylabel("acceleration (g)")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    show(
        figure,
        "Ten seconds of acceleration along three axes for three movements, each cut into four "
        "windows. The traces differ in their levels and in how widely they swing.",
    )


def likelihoods(plot_likelihoods: LikelihoodPlot, lik: pd.DataFrame, x: np.ndarray) -> None:
    show(
        likelihoods_figure(plot_likelihoods, lik, x),
        "Seven bell curves, one for each movement. All are centred near zero, and they differ "
        "in width: the two rotations are narrow, and the pendulum is the widest.",
    )


def likelihoods_figure(
    plot_likelihoods: LikelihoodPlot, lik: pd.DataFrame, x: np.ndarray
) -> Figure:
    figure, ax = canvas()
    plot_likelihoods(ax, lik, x)
    # Seven entries would cover some of the curves, wherever they stood inside the axes.
    if legend := ax.get_legend():
        legend.set_loc("upper left")
        legend.set_bbox_to_anchor((1, 1))
    return figure


def fit_against_data(windows: pd.DataFrame, feature: str, classes: Sequence[str]) -> None:
    figure, axes = canvas(1, len(classes), height=2.8, sharex=True, sharey=True)
    x, colours = np.linspace(-2, 2, 401), dict(zip(sorted(set(windows["class"])), COLOURS))
    for ax, name in zip(axes, classes):
        values = windows.loc[windows["class"] == name, feature]
        ax.hist(values, x[::10], density=True, color=colours[name], alpha=0.6, label="windows")
        ax.plot(x, norm.pdf(x, values.mean(), values.std()), color=INK, label="fitted curve")
        ax.set(title=name, xlabel=with_unit(feature))
    axes[0].set_ylabel("density")
    axes[0].legend(loc="upper left")
    show(
        figure,
        "Two histograms with their fitted normal curves. Internal rotation is one heap at zero, "
        "under its curve. The pendulum is two heaps, near -1 and +1, and its curve peaks in the "
        "empty gap between them.",
    )


def regions(
    windows: pd.DataFrame, features: list[str], classes: Sequence[str], classify: Classifier
) -> None:
    figure, ax = canvas(height=4.4)
    chosen = windows[windows["class"].isin(classes)]
    X, y = chosen[features].to_numpy(), chosen["class"].to_numpy()
    margin = 0.15 * np.ptp(X, axis=0)
    across, up = np.meshgrid(*np.linspace(X.min(axis=0) - margin, X.max(axis=0) + margin, 200).T)
    grid = np.column_stack([across.ravel(), up.ravel()])
    winners = pd.Index(classes).get_indexer(np.asarray(classify(X, y, grid)))
    shades = ListedColormap(COLOURS[: len(classes)])
    extent = (across.min(), across.max(), up.min(), up.max())
    look = {"origin": "lower", "aspect": "auto", "alpha": 0.16, "vmin": 0, "vmax": len(classes) - 1}
    ax.imshow(winners.reshape(across.shape), shades, extent=extent, **look)
    for name, colour, marker in zip(classes, COLOURS, "os^"):
        rows = X[y == name]
        ax.plot(*rows.T, marker, color=colour, markersize=2.5, label=name)
        bell = multivariate_normal(rows.mean(axis=0), np.cov(rows.T))
        height = bell.logpdf(grid).reshape(across.shape) - bell.logpdf(bell.mean)
        ax.contour(across, up, height, [-2], colors=colour, linestyles="solid")
    ax.set(xlabel=with_unit(features[0]), ylabel=with_unit(features[1]))
    ax.set_title("Shaded by the class that is chosen; ellipses at Mahalanobis distance 2")
    figure.legend(loc="outside lower center", ncols=len(classes), markerscale=3)
    show(
        figure,
        "Windows of three movements in the plane of two features. Each class has an ellipse of "
        "its own size and tilt, and the boundaries between the shaded regions are curved.",
    )


def by_subject(subjects: np.ndarray, y: np.ndarray, seen: Any, unseen: Any) -> None:
    figure, ax = canvas(height=3.3)
    right = pd.DataFrame({"seen": np.asarray(seen) == y, "unseen": np.asarray(unseen) == y})
    scores = right.groupby(subjects).mean()
    ax.vlines(scores.index, scores["unseen"], scores["seen"], color=FAINT, linewidth=1)
    ax.plot(scores["seen"], "o", markersize=8, label="random folds")
    ax.plot(scores["unseen"], "s", markersize=8, label="the subject held out")
    ax.set(xlabel="subject", ylabel="accuracy on that subject", xticks=scores.index)
    figure.legend(loc="outside upper center", ncols=2)
    show(
        figure,
        "Two accuracies for each of ten subjects. Every subject scores lower when held out "
        "whole than in random folds. The held-out scores run from 0.58 to 0.95.",
    )
