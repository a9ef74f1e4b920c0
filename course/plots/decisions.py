"""Pictures for lesson 7."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from course.plots.style import COLOURS, FAINT, canvas, show

Curves = Mapping[str, Sequence[np.ndarray]]
MODEL_COLOURS = {"naive Bayes": COLOURS[1], "QDA": COLOURS[4]}


def risk_lines(loss: np.ndarray, actions: Sequence[str]) -> None:
    figure, ax = canvas(height=3)
    for action, ends, colour in zip(actions, loss.T, [COLOURS[0], COLOURS[2]]):
        ax.plot([0, 1], ends, color=colour, label=action)
    grid = np.linspace(0, 1, 1001)
    first, second = (np.interp(grid, [0, 1], ends) for ends in loss.T)
    crossing = np.abs(first - second).argmin()
    ax.annotate(
        "the better\naction\nchanges\nhere",
        (grid[crossing], first[crossing]),
        (grid[crossing], 2.6),
        ha="center",
        arrowprops={"arrowstyle": "->", "color": FAINT},
    )
    ax.axvline(0.5, color=FAINT, linestyle="--", linewidth=1)
    ax.text(0.51, 2.6, "the most\nprobable class\nchanges here")
    ax.set(xlim=(0, 0.8), ylim=(0, 6.5), xlabel="q = P(malignant | x)", ylabel="risk")
    ax.set_title("The lower line is the better action")
    ax.legend(loc="upper left")
    show(
        figure,
        "The risk of sending a patient home rises steeply with the probability of cancer, and the "
        "risk of operating falls gently. The lines cross near 0.1, far to the left of one half.",
    )


def roc(curves: Curves) -> None:
    figure, (whole, corner) = canvas(1, 2, height=3.6)
    for ax in (whole, corner):
        draw_roc(ax, curves)
    whole.plot([0, 1], [0, 1], color=FAINT, linestyle="--", linewidth=1, label="guessing")
    whole.legend(loc="lower right")
    whole.set_title("The whole curve")
    corner.set(xlim=(-0.01, 0.4), ylim=(0.6, 1.01), title="Its top left corner")
    show(
        figure,
        "Two ROC curves that hug the top left corner, far above the diagonal. In a close-up, "
        "QDA's curve is mostly a little above that of naive Bayes.",
    )


def draw_roc(ax: Axes, curves: Curves) -> None:
    for model, (fpr, tpr) in curves.items():
        ax.plot(fpr, tpr, color=MODEL_COLOURS[model], label=model)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")


def reliability_diagram(curves: Curves) -> None:
    figure, ax = canvas()
    draw_reliability(ax, curves)
    show(
        figure,
        "The share of windows labelled rightly, against the confidence claimed. Both models lie "
        "well below the diagonal: they are right less often than they say.",
    )


def draw_reliability(ax: Axes, curves: Curves) -> None:
    ax.plot([0, 1], [0, 1], color=FAINT, linestyle="--", linewidth=1, label="calibrated")
    for model, (claimed, achieved) in curves.items():
        ax.plot(claimed, achieved, "o-", color=MODEL_COLOURS[model], label=model)
    ax.set(xlim=(0.15, 1.02), ylim=(0.15, 1.03), xlabel="mean confidence", ylabel="share right")
    ax.legend(loc="upper left")
