"""Widgets for lesson 6."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import norm

from course.plots.mixtures import (
    FLIPPER_GRID,
    GRID,
    Function,
    draw_fit,
    flipper_histogram,
    histogram,
)
from course.plots.style import COLOURS, FAINT, INK, canvas
from course.widgets.explore import choice, explore, slider, steps

STEPS = [0, 1, 2, 3, 5, 10, 20, 50, 100, 200]
# For the book. They lie on both sides of each gap at which a second hump appears.
GAPS = [1, 1.5, 2, 2.1, 2.5, 3.3, 3.4, 4, 5]
STARTING_MEANS = {"near the middle": [-3, 0, 3], "on the right": [6, 9, 12], "all equal": [0, 0, 0]}


def humps() -> None:
    x = np.linspace(-7, 7, 561)

    def draw(gap: float, weight: float) -> Figure:
        figure, ax = canvas(height=3.2)
        left, right = weight * norm.pdf(x + gap / 2), (1 - weight) * norm.pdf(x - gap / 2)
        total = left + right
        ax.plot(x, left, label="left component × its weight")
        ax.plot(x, right, label="right component × its weight")
        ax.plot(x, total, "--", color=INK, label="mixture")
        peaks = np.sum((total[1:-1] > total[:-2]) & (total[1:-1] >= total[2:]))
        ax.set(xlabel="x", ylabel="density", ylim=(0, 0.45))
        ax.set_title(f"Means {gap:.1f} apart: {'one hump' if peaks == 1 else 'two humps'}")
        figure.legend(loc="outside lower center", ncols=3)
        return figure

    explore(
        draw,
        "Two equal bell curves, three standard deviations apart. Their sum has two humps.",
        gap=slider("gap between the means", 0, 6, 0.1, 3, stops=GAPS),
        weight=slider("weight of the left one", 0.1, 0.9, 0.05, 0.5, stops=[0.3, 0.7, 0.9]),
    )


def em_steps(x: np.ndarray, fit_mixture: Function, log_likelihood: Function, pdf: Function) -> None:
    fits, scores = {}, {}
    for name, means in STARTING_MEANS.items():
        path = [np.array([np.full(3, 1 / 3), means, np.full(3, 2.0)])]
        for more in np.diff(STEPS).tolist():
            path.append(np.array(fit_mixture(x, *path[-1].copy(), more, 0.1)))
        fits[name], scores[name] = path, [float(log_likelihood(x, *fit)) for fit in path]

    def draw(start: str, step: int) -> Figure:
        figure, (left, right) = canvas(1, 2, height=3.2, width_ratios=[3, 2])
        at = STEPS.index(step)
        histogram(left, x, 40)
        draw_fit(left, GRID, fits[start][at], pdf)
        left.set_ylim(0, max(0.11, left.get_ylim()[1]))
        left.set_title(f"Step {step}: log-likelihood {scores[start][at]:.1f}")
        # The starting values score so badly that they would flatten the rest of the curve.
        for name, score in scores.items():
            right.plot(STEPS[1:], score[1:], color=INK if name == start else FAINT, linewidth=1.5)
            right.text(STEPS[-1], score[-1] + 3, name, ha="right", fontsize=9)
        if step:
            right.plot(step, scores[start][at], "o", color=COLOURS[4])
        right.set(xscale="log", xlabel="step", ylabel="log-likelihood")
        right.margins(y=0.12)
        right.set_xticks([1, 10, 100], ["1", "10", "100"])
        right.minorticks_off()
        return figure

    explore(
        draw,
        "After two steps of EM, three components are moving towards the three humps. The "
        "log-likelihoods from three starts never fall, and level off at different heights.",
        start=choice("starting means", list(STARTING_MEANS)),
        step=steps("steps of EM", STEPS, 2),
    )


def how_many(
    lengths: np.ndarray,
    fits: dict[int, dict[int, Any]],
    log_likelihood: Function,
    bic: Function,
    pdf: Function,
) -> None:
    """`fits[floor][K]` is the best mixture of K components with that floor on the sigmas."""

    def draw(K: int, floor: int) -> Figure:
        figure, (left, right) = canvas(1, 2, height=3.2, width_ratios=[3, 2])
        scores = {k: log_likelihood(lengths, *np.asarray(fit)) for k, fit in fits[floor].items()}
        bics = {k: float(bic(score, k, len(lengths))) for k, score in scores.items()}
        flipper_histogram(left, lengths)
        draw_fit(left, FLIPPER_GRID, fits[floor][K], pdf)
        left.set(ylim=(0, 0.055), title=f"K = {K}: BIC {bics[K]:.1f}")
        right.plot(list(bics), list(bics.values()), ".-", color=INK, label="BIC")
        misfits = [-2 * score for score in scores.values()]
        right.plot(list(bics), misfits, ".:", color=FAINT, label="−2 × log-likelihood")
        right.plot(K, bics[K], "o", color=COLOURS[4], markersize=9)
        right.set(xticks=list(bics), xlabel="components, K", ylabel="score (lower is better)")
        right.legend(loc="upper right", fontsize=9, handlelength=1.5)
        return figure

    explore(
        draw,
        "Two components fit the two humps of flipper length. The misfit keeps falling as "
        "components are added, but BIC is lowest at two.",
        K=slider("components K", 1, max(fits[max(fits)]), 1, 2),
        floor=steps("floor on σ, mm", sorted(fits), max(fits)),
    )
