"""Widgets for lesson 5."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from course.plots.fisher import DIGITS, class_histograms, scatter_classes
from course.plots.style import COLOURS, FAINT, INK, canvas
from course.widgets.explore import explore, slider, steps

SHRINKAGES = [0.0, 0.01, 0.1, 0.3, 0.5, 0.9, 1.0]
SIDE = 28
REACH = 1.4


def turn_the_line(
    X: np.ndarray,
    y: np.ndarray,
    fisher_ratio: Callable[[np.ndarray, np.ndarray, np.ndarray], float],
) -> None:
    means = np.array([X[y == label].mean(axis=0) for label in np.unique(y)])
    centre = X.mean(axis=0)
    reach = 1.05 * np.abs(X - centre).max()

    def draw(degrees: int) -> Figure:
        figure, (plane, line) = canvas(1, 2, height=3.8)
        w = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        scatter_classes(plane, X, y, alpha=0.6)
        plane.axline(tuple(centre), tuple(centre + w), color=INK, linewidth=1)
        plane.plot(*means.T, "o", color=INK, label="the means")
        plane.set(xlabel="feature 1", ylabel="feature 2", title=f"The line at {degrees}°")
        plane.set(xlim=centre[0] + [-reach, reach], ylim=centre[1] + [-reach, reach], aspect=1)
        figure.legend(loc="outside lower left", ncols=3)
        class_histograms(line, X @ w, y)
        line.yaxis.get_major_locator().set_params(integer=True)
        line.set(xlabel="position along the line, z", ylabel="points")
        line.set_title(f"Fisher ratio J = {float(fisher_ratio(X, y, w)):.2f}")
        return figure

    explore(
        draw,
        "Two long, slanting clouds of points, and a level line through their means. Projected on "
        "that line, their histograms overlap widely.",
        degrees=slider("angle of the line, degrees", -90, 90, 1, 0),
    )


def digits_in_3d(Z: np.ndarray, y: np.ndarray) -> None:
    Z = np.real(Z)[:, :3]
    # A few images land so far out that they would squeeze all the others into a dot.
    low, high = np.percentile(Z, [2, 98], axis=0)
    Z = (2 * Z - low - high) / (high - low)
    inside = (np.abs(Z) < REACH).all(axis=1)
    Z, y = Z[inside], y[inside]
    # The signs are arbitrary. Fixing them gives everyone the same picture.
    Z = Z * np.sign(Z[y == 0].mean(axis=0))

    def draw(turn: int, tilt: int) -> Figure:
        figure, ax = canvas(height=5, subplot_kw={"projection": "3d", "computed_zorder": False})
        for digit, colour in zip(DIGITS, COLOURS):
            points = Z[y == digit]
            ax.plot(*points.T, ".", color=colour, markersize=5, alpha=0.7)
            disc = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": colour}
            ax.text(*points.mean(axis=0), str(digit), ha="center", va="center", bbox=disc, zorder=9)
        ax.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH), zlim=(-REACH, REACH))
        # The scale of a direction is free, so numbers along it would say nothing.
        for number, axis in enumerate([ax.xaxis, ax.yaxis, ax.zaxis], 1):
            axis.set_ticks([-1, 0, 1])
            axis.set_tick_params(label1On=False)  # Empty labels upset matplotlib 3.10.0's layout.
            axis.set_label_text(f"direction {number}")
            axis.labelpad = -10
        ax.set_title(f"The test digits, less {np.sum(~inside)} that land outside the box")
        ax.set_box_aspect(None, zoom=0.9)
        ax.view_init(elev=tilt, azim=turn)
        return figure

    explore(
        draw,
        "The test digits as ten clouds along the first three Fisher directions. Some, such as 0 "
        "and 6, stand apart, and others, such as 4, 9 and 7, overlap.",
        turn=slider("turn, degrees", -180, 170, 10, -100, stops=range(-160, 170, 30)),
        tilt=slider("tilt, degrees", 0, 80, 10, 50, stops=[20]),
    )


def shrinkage(fit: Callable[[float], Any], accuracies: Callable[[Any], dict[str, float]]) -> None:
    """`fit` makes a model of 28 by 28 images from a shrinkage, and `accuracies` scores it."""
    models = [fit(alpha) for alpha in SHRINKAGES]
    scores = [accuracies(model) for model in models]
    pictures = [_weights(model) for model in models]

    def draw(alpha: float) -> Figure:
        chosen = SHRINKAGES.index(alpha)
        figure, (above, below) = canvas(2, height=5, height_ratios=(3, 5))
        above.imshow(pictures[chosen], cmap="RdBu", vmin=-1, vmax=1)
        above.set_title(f"The first five directions with α = {alpha:g} (blue +, red −)")
        above.set_axis_off()
        for name, marker in zip(scores[0], "o^s"):
            curve = [score[name] for score in scores]
            below.plot(curve, marker=marker, label=f"{name}: {curve[chosen]:.3f}")
        below.axvline(chosen, color=FAINT, linestyle="--", linewidth=1)
        below.set_xticks(range(len(SHRINKAGES)), [f"{each:g}" for each in SHRINKAGES])
        below.set(xlabel="shrinkage α (uneven steps)", ylabel="accuracy")
        figure.legend(loc="outside lower center", ncols=3)
        return figure

    explore(
        draw,
        "Without shrinkage, each direction is a few specks near the edge of the image. As "
        "shrinkage grows, training accuracy falls, and test accuracy rises before it falls again.",
        alpha=steps("shrinkage α", SHRINKAGES, 0.0),
    )


def _weights(model: Any) -> np.ndarray:
    """A pixel's weight is how far the projection moves when that pixel alone is inked."""
    Z = np.real(model.project(np.vstack([np.zeros(SIDE**2), np.eye(SIDE**2)])))
    W = (Z[1:] - Z[0])[:, :5]
    images = (W / np.abs(W).max(axis=0)).T.reshape(-1, SIDE, SIDE)
    return np.hstack([np.pad(image, 1, constant_values=np.nan) for image in images])
