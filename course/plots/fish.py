"""Pictures for lesson 1."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import norm

from course.plots.style import COLOURS, INK, canvas, show

LENGTH = "length (m)"
DENSITY = "density (per m)"
Posterior = Callable[[np.ndarray, np.ndarray], np.ndarray]


def catch(fish: dict[str, np.ndarray], newcomer: float) -> None:
    figure, ax = canvas(height=2.2)
    for row, lengths in enumerate(fish.values()):
        ax.plot(lengths, np.full(len(lengths), row), "o", markersize=10, color=COLOURS[row])
    mark_newcomer(ax, newcomer)
    ax.set(xlim=(0, 1.6), ylim=(len(fish) - 0.4, -0.9), xlabel=LENGTH, ylabel="class")
    ax.set_yticks(range(len(fish)), list(fish))
    show(figure, "Seven fish on a ruler. The new one falls among the salmon, near a sea bass.")


def densities(
    fish: dict[str, np.ndarray], mus: np.ndarray, sigmas: np.ndarray, newcomer: float
) -> None:
    figure, ax = canvas()
    x = np.linspace(0, 1.8, 721)
    for (name, lengths), mu, sigma, colour in zip(fish.items(), mus, sigmas, COLOURS):
        ax.plot(x, norm.pdf(x, mu, sigma), color=colour, label=name)
        ax.plot(lengths, np.full(len(lengths), -0.4), "o", color=colour)
    mark_newcomer(ax, newcomer)
    ax.set(xlabel=LENGTH, ylabel=DENSITY, title="The likelihood of each class, p(x | k)")
    ax.legend()
    show(
        figure,
        "Three bell curves: tall and narrow for herring, medium for salmon, low and wide for sea "
        "bass. At the new fish's length the salmon curve is the highest.",
    )


def regions(
    grid: np.ndarray,
    prior: np.ndarray,
    likelihood: np.ndarray,
    bayes_posterior: Posterior,
    species: Sequence[str],
) -> None:
    show(
        regions_figure(grid, prior, likelihood, bayes_posterior, species),
        "Joint densities above and posteriors below, against length. From left to right the most "
        "probable class is sea bass, herring, salmon, and sea bass again.",
    )


def regions_figure(
    grid: np.ndarray,
    prior: np.ndarray,
    likelihood: np.ndarray,
    bayes_posterior: Posterior,
    species: Sequence[str],
) -> Figure:
    figure, (above, below) = canvas(2, height=4.6, sharex=True)
    likelihood = np.asarray(likelihood)
    posterior = np.asarray(bayes_posterior(prior, likelihood))
    for k, name in enumerate(species):
        above.plot(grid, prior[k] * likelihood[:, k], color=COLOURS[k], label=name)
        below.plot(grid, posterior[:, k], color=COLOURS[k])
        wins = posterior[:, k] == posterior.max(axis=1)
        below.fill_between(grid, 0, 1, where=wins, color=COLOURS[k], alpha=0.15, linewidth=0)
    above.set(ylabel="prior × likelihood", xlim=(grid[0], grid[-1]))
    above.legend(loc="upper right")
    below.set(xlabel=LENGTH, ylabel="posterior", title="Shaded by the class that is chosen")
    return figure


def mark_newcomer(ax: Axes, length: float) -> None:
    ax.axvline(length, color=INK, linestyle="--", linewidth=1)
    ax.text(length, 0.99, f" new fish, {length} m", va="top", transform=ax.get_xaxis_transform())
