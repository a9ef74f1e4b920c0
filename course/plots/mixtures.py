"""Pictures for lesson 6."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.stats import norm

from course.plots.style import COLOURS, FAINT, INK, canvas, show

FLIPPER = "flipper length (mm)"
PER_MM = "density (per mm)"
# Lengths are whole millimetres, so each bar must span the same number of them.
FLIPPER_BINS = np.arange(167.5, 236, 2)
FLIPPER_GRID = np.linspace(166, 236, 701)
GRID = np.linspace(-17, 17, 341)
Function = Callable[..., Any]


def histogram(ax: Axes, x: Any, bins: Any = 50) -> None:
    ax.hist(x, bins, density=True, histtype="stepfilled", color=FAINT, alpha=0.4)
    ax.set(xlabel="x", ylabel="density")


def flipper_histogram(ax: Axes, flippers: np.ndarray) -> None:
    histogram(ax, flippers, FLIPPER_BINS)
    ax.set(xlabel=FLIPPER, ylabel=PER_MM)


def draw_fit(ax: Axes, grid: np.ndarray, fit: Any, pdf: Function) -> None:
    """Each weighted component in its colour, under the sum that the student's `pdf` gives."""
    pis, mus, sigmas = np.asarray(fit)
    for k, curve in enumerate(pis[:, None] * norm.pdf(grid, mus[:, None], sigmas[:, None])):
        ax.plot(grid, curve, color=COLOURS[k])
    ax.plot(grid, pdf(grid, pis, mus, sigmas), "--", color=INK, linewidth=1.5, label="mixture")


def flippers(lengths: np.ndarray) -> None:
    figure, ax = canvas(height=2.6)
    flipper_histogram(ax, lengths)
    show(figure, "A histogram of flipper lengths, with humps near 190 mm and 215 mm.")


def one_normal(group: np.ndarray, both: np.ndarray) -> None:
    figure, axes = canvas(1, 2, height=2.9, sharey=True)
    for ax, x, title in zip(axes, [group, both], ["One group", "Both groups"]):
        histogram(ax, x, np.linspace(-17, 17, 52))
        ax.plot(GRID, norm.pdf(GRID, x.mean(), x.std()), color=COLOURS[2])
        ax.set_title(f"{title}: μ = {x.mean():.1f}, σ = {x.std():.1f}")
    axes[1].set_ylabel("")
    show(
        figure,
        "A normal density follows the histogram of one group closely. Fitted to both groups, it "
        "has its peak in the gap between their two humps.",
    )


def even_mixture(x: np.ndarray, density: Function) -> None:
    figure, ax = canvas(height=2.9)
    histogram(ax, x, np.linspace(-17, 17, 52))
    ax.plot(GRID, norm.pdf(GRID, x.mean(), x.std()), color=COLOURS[2], label="one normal")
    ax.plot(GRID, density(GRID), "--", color=INK, label="even mixture")
    ax.legend()
    show(figure, "The even mixture follows both humps of the histogram, and one normal neither.")


def your_mixture(plot_mixture: Function, mixture: Any) -> None:
    figure, ax = canvas(height=2.9)
    plot_mixture(ax, GRID.copy(), *mixture)
    show(figure, "Three weighted bell curves, and their sum, which has three humps.")


def your_weights(plot_weights: Function, pis: np.ndarray) -> None:
    figure, ax = canvas(height=2.2)
    plot_weights(ax, pis)
    show(figure, "Three bars, one for each component, of heights 0.25, 0.3 and 0.45.")


def draws(x: Any, mixture: Any, pdf: Function) -> None:
    figure, ax = canvas(height=2.9)
    histogram(ax, x, 60)
    draw_fit(ax, GRID, mixture, pdf)
    ax.legend()
    show(figure, "A histogram of the draws follows the three humps of the mixture's density.")


def shares(mixture: Any, responsibilities: Function) -> None:
    figure, ax = canvas(height=2.6)
    for k, share in enumerate(np.asarray(responsibilities(GRID, *mixture)).T):
        ax.plot(GRID, share, color=COLOURS[k], label=f"component {k}")
    ax.set(xlabel="x", ylabel="responsibility")
    figure.legend(loc="outside upper center", ncols=3)
    show(
        figure,
        "Each component's responsibility is near 1 around its own mean, and passes smoothly to "
        "its neighbour in between.",
    )


def collapse(lengths: np.ndarray, fit: Any, pdf: Function) -> None:
    figure, ax = canvas(height=2.9)
    flipper_histogram(ax, lengths)
    pis, mus, sigmas = np.asarray(fit)
    # The spike is far thinner than the grid's spacing, so its centre has to be put in.
    centre = mus[sigmas.argmin()]
    grid = np.union1d(FLIPPER_GRID, [centre])
    draw_fit(ax, grid, fit, pdf)
    height = np.max(pdf(grid, pis, mus, sigmas))
    arrow = {"arrowstyle": "->", "color": INK}
    note = f"one penguin:\nheight {height:,.0f}"
    ax.annotate(note, (centre, 0.04), (centre + 3, 0.047), arrowprops=arrow)
    ax.set_ylim(0, 0.06)
    ax.legend()
    show(
        figure,
        "Two wide components cover the humps. A third is a spike at 172 mm, which runs far off "
        "the top of the picture.",
    )


def species(penguins: pd.DataFrame, fit: Any, pdf: Function) -> None:
    figure, ax = canvas(height=3.2)
    groups = dict(list(penguins.groupby("species")["flipper_length_mm"]))
    ax.hist(
        list(groups.values()),
        FLIPPER_BINS,
        density=True,
        stacked=True,
        alpha=0.7,
        label=[f"{name} ({len(birds)})" for name, birds in groups.items()],
    )
    density = pdf(FLIPPER_GRID, *np.asarray(fit))
    ax.plot(FLIPPER_GRID, density, "--", color=INK, label="two-component fit")
    ax.set(xlabel=FLIPPER, ylabel=PER_MM)
    ax.legend()
    show(
        figure,
        "The histogram stacked by species. Adelie and Chinstrap penguins share the left hump, "
        "and the right hump is nearly all Gentoo.",
    )
