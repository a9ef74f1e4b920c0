"""Pictures for lesson 4."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from scipy.stats import norm

from course.plots.style import COLOURS, FAINT, INK, canvas, show

LINE = np.linspace(-5.5, 5.5, 551)
MEANS = (-2, 2)
# Blue and orange are the two classes throughout, so the methods get other colours.
METHOD_COLOURS = [COLOURS[4], COLOURS[2], COLOURS[8]]


def true_joints(x: np.ndarray, prior0: float) -> np.ndarray:
    """A row for each class."""
    return np.array([prior0 * norm.pdf(x, MEANS[0]), (1 - prior0) * norm.pdf(x, MEANS[1])])


def training_set(x: np.ndarray, y: np.ndarray) -> None:
    figure, ax = canvas(height=2.8)
    edges = np.arange(-5.5, 5.6, 0.25).tolist()
    for label in (0, 1):
        ax.hist(x[y == label], edges, color=COLOURS[label], alpha=0.7, label=f"class {label}")
    ax.set(xlabel="x", ylabel="training points")
    ax.legend()
    show(figure, "Histograms of class 0 around -2 and class 1 around 2. They overlap near zero.")


def bumps(sample: Sequence[float], bandwidth: float) -> None:
    figure, ax = canvas(height=2.6)
    x = np.linspace(min(sample) - 4 * bandwidth, max(sample) + 4 * bandwidth, 300)
    curves = [norm.pdf(x, centre, bandwidth) / len(sample) for centre in sample]
    lines = [ax.plot(x, curve, color=FAINT, linewidth=1)[0] for curve in curves]
    lines[0].set_label(f"a bump of area 1/{len(sample)}")
    ax.stackplot(x, curves, colors=[COLOURS[0]], alpha=0.25, linewidth=0, labels=["their total"])
    ax.plot(sample, np.zeros(len(sample)), "o", color=INK, clip_on=False, label="an observation")
    ax.set(xlabel="x", ylabel="density", title=f"Bandwidth h = {bandwidth}")
    ax.legend()
    show(figure, "A small bell curve on each observation. Their total is high where they crowd.")


def error_traces(errors: np.ndarray, names: Sequence[str], bayes_risk: float) -> None:
    figure, (*singles, below) = canvas(4, height=6.2, sharex=True, height_ratios=[1, 1, 1, 3])
    iteration = np.arange(1, len(errors) + 1)
    for ax, column, name, colour in zip(singles, errors.T, names, METHOD_COLOURS):
        ax.plot(iteration, column, color=colour, linewidth=0.5)
        ax.set(ylabel=name, ylim=(0, 0.06))
        below.plot(iteration, column.cumsum() / iteration, color=colour, label=name)
    singles[0].set_title("The error on each test set")
    _mark_bayes_risk(below, bayes_risk)
    below.set(xlabel="iteration", ylabel="mean test error", ylim=(0.018, 0.025))
    below.set_title("The mean over all the test sets so far")
    below.legend(ncols=4, loc="upper right")
    show(
        figure,
        "Above, each rule's error jumps between 0 and about 0.05 from one test set to the next. "
        "Below, the running means settle near the Bayes risk, with kNN lowest and LDA highest.",
    )


def redrawn(
    risks: np.ndarray, ours: Sequence[float], names: Sequence[str], bayes_risk: float
) -> None:
    figure, ax = canvas(height=3.6)
    risks, places = np.asarray(risks), np.arange(len(names))
    lines = ax.plot(places, risks.T, color=FAINT, linewidth=0.6, alpha=0.5)
    lines[0].set_label("a redrawn training set")
    for place, colour in zip(places, METHOD_COLOURS):
        ax.plot(np.full(len(risks), place), risks[:, place], ".", color=colour, alpha=0.5)
    ax.plot(places, ours, "o-", color=INK, label="our training set")
    _mark_bayes_risk(ax, bayes_risk)
    ax.set_xticks(places, names)
    ax.set(xlabel="method", ylabel="risk of the fitted rule")
    ax.legend(loc="upper right")
    show(
        figure,
        "A line for each training set joins the risks of its three rules. The lines cross often. "
        "kNN's risks spread the most and LDA's the least. Ours has one of the best kNN rules.",
    )


def _mark_bayes_risk(ax: Axes, risk: float) -> None:
    ax.axhline(risk, color=INK, linestyle="--", linewidth=1, label="Bayes risk")
