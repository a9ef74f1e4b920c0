"""Widgets for lesson 4."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course.plots.risk import LINE, true_joints
from course.plots.style import COLOURS, INK, canvas
from course.widgets.explore import explore, slider, steps

Rule = Callable[[np.ndarray], np.ndarray]
Risk = Callable[[Rule, float], float]
TRAINING_PRIOR = 0.6
# For the book. They include the best one for each prior that it draws.
THRESHOLDS = [-1.5, -1, -0.75, -0.5, -0.25, 0, 0.1, 0.25, 0.5, 0.75, 1, 1.5]


def threshold() -> None:
    x = np.linspace(-6, 6, 2401)

    def draw(t: float, prior0: float) -> Figure:
        figure, ax = canvas(height=3.4)
        # The grid point at t itself is an edge of both areas.
        wrong_sides, areas = [x > t - 1e-9, x < t + 1e-9], []
        for label, (joint, wrong) in enumerate(zip(true_joints(x, prior0), wrong_sides)):
            areas.append(np.trapezoid(joint[wrong], x[wrong]))
            text = f"class {label} called {1 - label}: {areas[-1]:.4f}"
            ax.plot(x, joint, color=COLOURS[label])
            ax.fill_between(x, joint, where=wrong, color=COLOURS[label], alpha=0.5, label=text)
        ax.axvline(t, color=INK, linestyle="--", linewidth=1)
        ax.set(xlabel="x", ylabel="prior × likelihood", xlim=(-2.5, 2.5), ylim=(0, 0.17))
        ax.set_title(f"The overlap, close up. Threshold {t:.2f}: the risk is {sum(areas):.4f}")
        figure.legend(loc="outside lower center", ncols=2)
        return figure

    explore(
        draw,
        "A close-up of where the two joint densities overlap, cut by a threshold. The part of each "
        "that lies on the wrong side is shaded, and the two shaded areas add up to the risk.",
        t=slider("threshold t", -2.0, 2.0, 0.05, -0.75, stops=THRESHOLDS),
        prior0=slider(
            "prior of class 0", 0.05, 0.95, 0.05, TRAINING_PRIOR, stops=[0.5, 0.75, 0.95]
        ),
    )


def bandwidth(
    x: np.ndarray,
    y: np.ndarray,
    kde_at: Callable[[float, np.ndarray, float], float],
    kde_predict: Callable[[np.ndarray, np.ndarray, np.ndarray, float], np.ndarray],
    risk_of: Risk,
) -> None:
    def draw(h: float) -> Figure:
        def rule(x_new: np.ndarray) -> np.ndarray:
            return np.asarray(kde_predict(x, y, x_new, h))

        figure, ax = canvas()
        for label, truth in enumerate(true_joints(LINE, TRAINING_PRIOR)):
            sample = x[y == label]
            estimate = np.array([kde_at(point, sample, h) for point in LINE]) * len(sample) / len(x)
            ax.plot(LINE, estimate, color=COLOURS[label], label=f"class {label}, estimated")
            ax.plot(LINE, truth, ":", color=INK, linewidth=1, label="true" if label else None)
        _shade_regions(ax, LINE, rule(LINE))
        ax.set(xlabel="x", ylabel="prior × likelihood", ylim=(0, 0.46))
        ax.set_title(f"h = {h}: the risk is {risk_of(rule, TRAINING_PRIOR):.4f}")
        ax.legend(loc="upper right")
        return figure

    explore(
        draw,
        "Jagged kernel density estimates around the two true curves. The background, shaded by the "
        "class chosen, changes from class 0 to class 1 near zero.",
        h=steps("bandwidth h", [0.03, 0.05, 0.1, 0.2, 0.4, 0.7, 1.0, 2.0, 3.0], 0.05),
    )


def neighbours(
    x: np.ndarray,
    y: np.ndarray,
    knn_rule: Callable[[np.ndarray, np.ndarray, int], Rule],
    rule_errors: Callable[[list[Rule], np.ndarray, np.ndarray], np.ndarray],
    risk_of: Risk,
) -> None:
    overlap = np.linspace(-2, 2, 801)

    @cache
    def measure(k: int) -> tuple[np.ndarray, float, float]:
        rule = knn_rule(x, y, k)
        return (
            np.asarray(rule(overlap)),
            rule_errors([rule], x, y)[0],
            risk_of(rule, TRAINING_PRIOR),
        )

    def draw(k: int) -> Figure:
        predicted, training_error, risk = measure(k)
        figure, ax = canvas(height=2.4)
        _shade_regions(ax, overlap, predicted)
        for label in (0, 1):
            ax.plot(x[y == label], y[y == label], "|", color=COLOURS[label], markersize=22)
        ax.set(xlabel="x, shaded by the class that is chosen", ylabel="true class")
        ax.set(ylim=(-0.6, 1.6), yticks=[0, 1])
        ax.set_title(f"k = {k}: the training error is {training_error:.3f}, the risk {risk:.4f}")
        return figure

    explore(
        draw,
        "The training points where the classes overlap. With one neighbour, the decision regions "
        "break into thin stripes, one around every stray point.",
        k=steps("neighbours k", [1, 3, 5, 11, 25, 51, 101, 201, 301, 351, 401, 499], 1),
    )


def _shade_regions(ax: Axes, x: np.ndarray, predicted: np.ndarray) -> None:
    for label in (0, 1):
        band = ax.fill_between(
            x, predicted == label, step="mid", transform=ax.get_xaxis_transform()
        )
        band.set(color=COLOURS[label], alpha=0.18, linewidth=0)
    ax.set_xlim(x[0], x[-1])
