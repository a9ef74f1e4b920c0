"""The simulated tennis ball launcher of lesson 8, and pictures of its shots."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.integrate import trapezoid
from scipy.stats import norm

from course.plots.style import COLOURS, FAINT, canvas, show

LOWEST, HIGHEST = 15, 85  # degrees
SPEED = 20.0  # m/s
GRAVITY = 9.81  # m/s²
DRAG = 0.02  # deceleration over speed squared, per m: about right for a tennis ball
DRIFT = 0.2  # deviation of the landing point, in m for each second in the air
TICK = 0.01  # s
TILTS = np.linspace(LOWEST, HIGHEST, 281)
DISTANCE = "distance (m)"
ANGLE = "angle (degrees)"
# From n distances to the weights, means and deviations of their mixtures, each (n, K).
Predict = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]


def fire(angles: ArrayLike, rng: np.random.Generator) -> np.ndarray:
    """Where a ball lands, in metres, for each angle in degrees. The tilt stops at its limits."""
    return rng.normal(*_landing(angles))


def exact_posterior(angles: ArrayLike, distance: float) -> np.ndarray:
    """The density of the angle given the distance, when all angles are tried equally often."""
    total = trapezoid(norm.pdf(distance, *_landing(TILTS)), TILTS)
    possible = np.clip(angles, LOWEST, HIGHEST) == angles
    return possible * norm.pdf(distance, *_landing(angles)) / total


def flight(angle: float) -> tuple[np.ndarray, np.ndarray]:
    """The distances and heights along a shot in still air."""
    path = _paths()[:, np.abs(TILTS - angle).argmin()]
    path = path[: np.argmax(path.imag < 0) + 1]
    return path.real, path.imag


@cache
def _paths() -> np.ndarray:
    """Positions as distance + height * 1j: a row for each tick, a column for each tilt."""

    def acceleration(velocity: np.ndarray) -> np.ndarray:
        return -1j * GRAVITY - DRAG * np.abs(velocity) * velocity

    velocity = SPEED * np.exp(1j * np.radians(TILTS))
    positions = [np.zeros_like(velocity)]
    while positions[-1].imag.max() >= 0:
        halfway = velocity + TICK / 2 * acceleration(velocity)
        positions.append(positions[-1] + TICK * halfway)
        velocity = velocity + TICK * acceleration(halfway)
    return np.array(positions)


def _landing(angles: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the standard deviation of the distance, for each angle."""
    paths, columns = _paths(), np.arange(len(TILTS))
    last = np.argmax(paths.imag < 0, axis=0) - 1
    above, below = paths[last, columns], paths[last + 1, columns]
    part = above.imag / (above.imag - below.imag)
    distances, seconds = (above + part * (below - above)).real, (last + part) * TICK
    angles = np.asarray(angles, float)
    return np.interp(angles, TILTS, distances), DRIFT * np.interp(angles, TILTS, seconds)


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
        "lobs and one the flat shots, whose weight rises from 0 to a half between 15 and 20 m.",
    )


def real_and_drawn(distances: np.ndarray, angles: np.ndarray, drawn: ArrayLike) -> None:
    figure, (left, right) = canvas(1, 2, height=3.0, sharey=True)
    scatter(left, distances, angles)
    scatter(right, distances, np.asarray(drawn), COLOURS[0])
    left.set_title("The practice shots")
    right.set(title="Angles drawn from the network", ylabel="")
    show(figure, "The real angles and those drawn from the network form the same two branches.")
