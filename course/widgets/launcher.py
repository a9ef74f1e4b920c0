"""Widgets for lesson 8."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import norm

from course.data.launcher import TILTS, exact_posterior, flight
from course.plots.launcher import ANGLE, DISTANCE, Predict, scatter
from course.plots.style import COLOURS, FAINT, INK, canvas
from course.widgets.explore import explore, slider


def slices(distances: np.ndarray, angles: np.ndarray) -> None:
    def draw(target: int) -> Figure:
        figure, (left, right) = canvas(1, 2, height=3.2, sharey=True, width_ratios=[3, 2])
        near = angles[np.abs(distances - target) <= 0.5]
        scatter(left, distances, angles)
        left.axvspan(target - 0.5, target + 0.5, color=COLOURS[0], alpha=0.3, linewidth=0)
        left.set_title(f"{len(near)} shots landed within 0.5 m of {target} m")
        counts, edges = np.histogram(near, np.arange(15, 86, 2))
        right.stairs(counts, edges, orientation="horizontal", fill=True)
        right.axhline(near.mean(), color=COLOURS[2], linestyle="--")
        right.set(xlabel="number of shots", xlim=(0, 20), xticks=range(0, 21, 5))
        right.set_title(f"Their mean angle (dashed): {near.mean():.0f}°")
        return figure

    explore(
        draw,
        "The shots that landed near 20 m form two separate heaps of angles, near 21 and 64 "
        "degrees. Their mean lies in the gap, where there is no shot.",
        target=slider("distance, m", 5, 26, 1, 20),
    )


def two_units() -> None:
    x = np.linspace(-3, 3, 301)
    first = np.tanh(3 * x + 3)

    def draw(u: float, c: float, height: float) -> Figure:
        figure, (left, right) = canvas(1, 2, height=3.0, sharey=True)
        second = np.tanh(u * x + c)
        left.plot(x, first, label="$h_1 = \\tanh(3x + 3)$")
        left.plot(x, second, label=f"$h_2 = \\tanh({u:g}x {c:+g})$")
        left.set(xlabel="input x", ylabel="value", ylim=(-2.2, 2.6), title="Two hidden units")
        left.legend(loc="upper left")
        right.plot(x, first + height * second, color=INK)
        right.set(xlabel="input x", title=f"The output, $h_1 {height:+.1f}\\,h_2$")
        return figure

    explore(
        draw,
        "Two smooth steps at different places, and their weighted sum: a staircase of two steps.",
        u=slider("steepness u₂", -6, 6, 0.5, 3, stops=[-3, 1]),
        c=slider("shift c₂", -6, 6, 0.5, -3, stops=[0, 3]),
        height=slider("height W₂", -1, 1, 0.1, 0.5, stops=[-1, -0.5]),
    )


def aim(predict: Predict, highest_mode: Callable[..., np.ndarray]) -> None:
    angles = np.linspace(10, 90, 801)

    def draw(target: int) -> Figure:
        figure, (left, right) = canvas(1, 2, height=3.3)
        pis, mus, sigmas = (np.asarray(part) for part in predict(np.array([float(target)])))
        exact = exact_posterior(angles, target)
        learnt = norm.pdf(angles[:, np.newaxis], mus[0], sigmas[0]) @ pis[0]
        left.fill_between(angles, exact, color=FAINT, alpha=0.6, lw=0, label="Bayes' rule, exact")
        left.plot(angles, learnt, color=COLOURS[0], linewidth=1.5, label="the network")
        left.set(xlabel=ANGLE, ylabel="density (per degree)", title=f"p(angle | {target} m)")
        left.set_ylim(0, 1.35 * max(exact.max(), learnt.max()))
        left.legend(loc="upper right")
        mode, mean = np.asarray(highest_mode(TILTS, pis, mus, sigmas))[0], pis[0] @ mus[0]
        right.plot(*flight(mode), color=COLOURS[0], label=f"highest mode, {mode:.0f}°")
        right.plot(*flight(mean), "--", color=COLOURS[2], label=f"mean, {mean:.0f}°")
        right.plot([target - 1, target + 1], [0, 0], color=INK, linewidth=7, solid_capstyle="butt")
        right.set(xlabel=DISTANCE, ylabel="height (m)", xlim=(0, 28), ylim=(0, 20))
        right.set_title("Two shots at the target")
        right.legend(loc="upper right")
        return figure

    explore(
        draw,
        "For a target at 20 m the network's density has two peaks, close to the exact ones. The "
        "shot at the higher peak hits the target, and the shot at the mean flies far past it.",
        target=slider("target, m", 5, 26, 1, 20),
    )
