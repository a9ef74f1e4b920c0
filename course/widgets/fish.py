"""Widgets for lesson 1."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import norm

from course.plots.fish import DENSITY, LENGTH, Posterior, mark_newcomer, regions_figure
from course.plots.style import COLOURS, INK, canvas
from course.widgets.explore import explore, slider

GRID = np.linspace(0, 1.6, 801)
NEWCOMER = 0.82


def bell_curve(salmon: np.ndarray) -> None:
    def draw(mu: float, sigma: float) -> Figure:
        figure, ax = canvas(height=3.2)
        curve = norm(mu, sigma)
        height, band = curve.pdf(GRID), (GRID >= 0.7) & (GRID <= 0.9)
        area = f"area from 0.7 to 0.9 m: {curve.cdf(0.9) - curve.cdf(0.7):.2f}"
        ax.plot(GRID, height, color=COLOURS[1])
        ax.fill_between(GRID, height, where=band, color=COLOURS[1], alpha=0.3, label=area)
        ax.plot(salmon, np.zeros(len(salmon)), "o", color=INK, label="the three salmon")
        ax.set(xlabel=LENGTH, ylabel=DENSITY, ylim=(-0.3, 8.2))
        ax.set_title(f"μ = {mu:.2f} and σ = {sigma:.2f} give a peak of {curve.pdf(mu):.2f}")
        ax.legend(loc="upper right")
        return figure

    explore(
        draw,
        "A normal curve over the three salmon. A shaded band under it shows a probability.",
        mu=slider("mean μ", 0.3, 1.3, 0.01, 0.6),
        sigma=slider("standard deviation σ", 0.05, 0.5, 0.01, 0.2),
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
        prior = np.array([share, 0.6 * (1 - share), 0.4 * (1 - share)])
        figure = regions_figure(GRID, prior, on_grid, bayes_posterior, species)
        above = figure.axes[0]
        mark_newcomer(above, NEWCOMER)
        sea_bass = np.asarray(bayes_posterior(prior, of_newcomer))[0, 0]
        above.set_title(f"With {percent}% sea bass, P(sea bass | {NEWCOMER} m) = {sea_bass:.2f}")
        above.set_ylim(0, 4.6)
        return figure

    explore(
        draw,
        "The decision regions when half of the catch is sea bass. The salmon region has shrunk, "
        "and the herring region has hardly changed.",
        percent=slider("sea bass in the catch, %", 5, 95, 1, 50),
    )
