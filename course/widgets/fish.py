"""Widgets for lesson 1."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import norm

from course.plots.fish import DENSITY, LENGTH, Posterior, mark_newcomer, regions_figure
from course.plots.style import COLOURS, INK, canvas
from course.widgets.explore import explore, slider

GRID = np.linspace(0, 1.6, 1601)
NEWCOMER = 0.82


def bell_curve(salmon: np.ndarray) -> None:
    def draw(mu: float, sigma: float) -> Figure:
        figure, ax = canvas(height=3.4)
        curve = norm(mu, sigma)
        height, band = curve.pdf(GRID), (GRID >= 0.7) & (GRID <= 0.9)
        area = f"area from 0.7 to 0.9 m: {curve.cdf(0.9) - curve.cdf(0.7):.2f}"
        ax.plot(GRID, height, color=COLOURS[1])
        ax.fill_between(GRID, height, where=band, color=COLOURS[1], alpha=0.3, label=area)
        ax.plot(salmon, np.zeros(len(salmon)), "o", color=INK, label="the three salmon")
        ax.set(xlabel=LENGTH, ylabel=DENSITY, ylim=(-0.3, 8.2))
        ax.set_title(f"μ = {mu:.2f} and σ = {sigma:.2f} give a peak of {curve.pdf(mu):.2f}")
        figure.legend(loc="outside lower center", ncols=2)
        return figure

    explore(
        draw,
        "A normal curve over the three salmon. A shaded band under it shows a probability.",
        mu=slider("mean μ", 0.3, 1.3, 0.01, 0.6, stops=[0.5, 0.74, 0.8, 1]),
        sigma=slider("standard deviation σ", 0.05, 0.5, 0.01, 0.2, stops=[0.1, 0.14, 0.3, 0.4]),
    )


def prior_shift(
    mus: np.ndarray,
    sigmas: np.ndarray,
    species: Sequence[str],
    class_likelihoods: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray],
    bayes_posterior: Posterior,
) -> None:
    on_grid = class_likelihoods(GRID, mus, sigmas)
    of_newcomer = np.asarray(class_likelihoods(np.array([NEWCOMER]), mus, sigmas))

    def draw(percent: int) -> Figure:
        share = percent / 100
        prior = np.array([(1 - share) / 2, share, (1 - share) / 2])
        figure = regions_figure(GRID, prior, on_grid, bayes_posterior, species)
        above, below = figure.axes
        mark_newcomer(above, NEWCOMER)
        salmon = np.asarray(bayes_posterior(prior, of_newcomer))[0, 1]
        above.set_title(f"With {percent}% salmon, P(salmon | {NEWCOMER} m) = {salmon:.2f}")
        above.set_ylim(0, 5.6)
        region = GRID[np.argmax(bayes_posterior(prior, on_grid), axis=1) == 1]
        extent = f"from {region[0]:.3f} to {region[-1]:.3f} m" if len(region) else "nowhere"
        below.set_title(f"Shaded by the class that is chosen: salmon {extent}")
        return figure

    explore(
        draw,
        "The decision regions when a quarter of the catch is salmon. The salmon region has lost "
        "ground to the sea bass, and hardly any to the herring.",
        percent=slider(
            "salmon in the catch, %", 5, 70, 1, 25, stops=[7, 8, 12, 14, 16, *range(5, 70, 5)]
        ),
    )
