"""Pictures of the launcher's shots, for lesson 8."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course.data.launcher import flight
from course.plots.style import COLOURS, FAINT, canvas, show

DISTANCE = "distance (m)"
ANGLE = "angle (degrees)"
# From n distances to the weights, means and deviations of their mixtures, each (n, K).
Predict = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]


def shots(angles: np.ndarray, distances: np.ndarray) -> None:
    figure, (left, right) = canvas(1, 2, height=3.1)
    for angle, colour in zip([20, 42, 64, 80], COLOURS):
        left.plot(*flight(angle), color=colour, label=f"{angle}°")
    left.set(xlabel=DISTANCE, ylabel="height (m)", ylim=(0, 19), title="Four shots in still air")
    left.legend(ncols=2, loc="upper right")
    right.plot(angles, distances, ".", color=FAINT, markersize=3)
    right.set(xlabel=ANGLE, ylabel=DISTANCE, title=f"{len(angles)} practice shots")
    show(
        figure,
        "Left: four flights. A flat shot at 20 degrees and a lob at 64 both land near 20 m. Right: "
        "distance against angle is an arch, with its top of 26 m near 42 degrees.",
    )


def curves(
    distances: np.ndarray, angles: np.ndarray, fits: dict[int, Callable[[np.ndarray], np.ndarray]]
) -> None:
    figure, ax = canvas()
    scatter(ax, distances, angles)
    grid = np.linspace(5, 26, 200)
    for degree, fit in fits.items():
        ax.plot(grid, fit(grid), label=f"least squares, degree {degree}")
    ax.legend(loc="lower left")
    show(
        figure,
        "Angle against distance. Beyond 16 m the shots form two branches, lobs above and flat "
        "shots below. Each fitted curve runs through the empty gap between them.",
    )


def scatter(ax: Axes, distances: np.ndarray, angles: np.ndarray, colour: str = FAINT) -> None:
    ax.plot(distances, angles, ".", color=colour, markersize=3)
    ax.set(xlabel=DISTANCE, ylabel=ANGLE, xlim=(2, 28), ylim=(5, 95))


def mixtures(distances: np.ndarray, angles: np.ndarray, before: Predict, after: Predict) -> None:
    figure, axes = canvas(2, 2, height=4.8, sharex=True, sharey="row", height_ratios=[2.4, 1])
    grid = np.linspace(distances.min(), distances.max(), 300)
    for (above, below), predict, when in zip(axes.T, [before, after], ["Before", "After"]):
        scatter(above, distances, angles)
        pis, mus, sigmas = (np.asarray(part).T for part in predict(grid))
        for k, (pi, mu, sigma, colour) in enumerate(zip(pis, mus, sigmas, COLOURS), 1):
            above.fill_between(grid, mu - 2 * sigma, mu + 2 * sigma, color=colour, alpha=0.25, lw=0)
            above.plot(grid, mu, color=colour, linewidth=1.5)
            below.plot(grid, pi, color=colour, label=f"component {k}")
        above.set_title(f"{when} training: means ± 2 deviations")
        below.set(xlabel=DISTANCE, ylabel="weight", ylim=(-0.05, 1.05))
        above.label_outer()
        below.label_outer()
    figure.legend(*axes[1, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    show(
        figure,
        "Before training, two broad bands ignore the shots. After it, one narrow band follows the "
        "lobs and one the flat shots, whose weight rises from 0 to a half between 14 and 19 m.",
    )


def real_and_drawn(distances: np.ndarray, angles: np.ndarray, drawn: ArrayLike) -> None:
    figure, (left, right) = canvas(1, 2, height=3.0, sharey=True)
    scatter(left, distances, angles)
    scatter(right, distances, np.asarray(drawn), COLOURS[0])
    left.set_title("The practice shots")
    right.set(title="Angles drawn from the network", ylabel="")
    show(figure, "The real angles and those drawn from the network form the same two branches.")
