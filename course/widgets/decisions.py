"""Widgets for lesson 7. Each runs on the student's own functions."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import logit

from course.plots.decisions import MODEL_COLOURS, draw_reliability, draw_roc
from course.plots.style import COLOURS, FAINT, INK, canvas, counted
from course.widgets.explore import choice, explore, steps

Answer = Callable[..., Any]
BENIGN, MALIGNANT = COLOURS[0], COLOURS[2]
TEMPERATURES = [0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24]


def cost_of_a_miss(log_odds: np.ndarray, y: np.ndarray, loss_threshold: Answer) -> None:
    edges = np.linspace(-15, 15, 31)
    shown = np.clip(log_odds, -14.5, 14.5)

    def draw(cost: int) -> Figure:
        threshold = float(loss_threshold(np.array([[0, 1], [cost, 0]])))
        cut = logit(threshold)
        missed, needless = np.sum(log_odds[y == 1] <= cut), np.sum(log_odds[y == 0] > cut)
        figure, ax = canvas()
        for k, name, colour, side in [(0, "benign", BENIGN, 1), (1, "malignant", MALIGNANT, -1)]:
            counts = np.histogram(shown[y == k], edges)[0]
            ax.stairs(side * counts, edges, fill=True, color=colour, label=name)
        ax.axvline(cut, color=INK, linewidth=1.5)
        ax.text(cut, 78, "send home ←  ", ha="right")
        ax.text(cut, 78, "  → operate")
        ax.text(13.8, -27, f"{np.sum(shown[y == 1] >= 14)} in the last bar", ha="right")
        ax.text(-13.8, 52, f"{np.sum(shown[y == 0] < -14)} in the\nfirst bar")
        ax.set_yticks([-20, 0, 20, 40, 60], ["20", "0", "20", "40", "60"])
        ax.set(ylim=(-30, 88), ylabel="patients")
        ax.set_xlabel("log odds of malignant (the end bars hold everything beyond)")
        errors = f"{counted(missed, 'cancer')} missed, {counted(needless, 'needless operation')}"
        ax.set_title(f"Threshold {threshold:.3f}: {errors}")
        figure.legend(loc="outside lower center", ncols=2)
        return figure

    explore(
        draw,
        "Histograms of the log odds of benign and malignant tumours, with the threshold between "
        "them. Some malignant tumours lie far to the left, among the benign ones.",
        cost=steps("cost of a miss", [1, 2, 5, 10, 20, 50, 100, 1000], 10),
    )


def another_clinic(
    posterior: np.ndarray,
    y: np.ndarray,
    loss: np.ndarray,
    curve: tuple[np.ndarray, np.ndarray],
    shift_priors: Answer,
    least_risk_actions: Answer,
) -> None:
    old_prior = np.bincount(y) / len(y)

    def draw(percent: int) -> Figure:
        prior = np.array([100 - percent, percent]) / 100
        rules = {"old priors": posterior, "new priors": shift_priors(posterior, old_prior, prior)}
        figure, (left, right) = canvas(1, 2)
        draw_roc(left, {"QDA": curve})
        for (name, believed), marker in zip(rules.items(), "ox"):
            actions = np.asarray(least_risk_actions(np.asarray(believed), loss))
            rates = np.array([actions[y == 0].mean(), actions[y == 1].mean()])
            left.plot(*rates, marker, color=INK, fillstyle="none", markersize=10, label=name)
            needless, caught = 1000 * prior * rates
            cost = prior @ (loss[:, 0] * (1 - rates) + loss[:, 1] * rates)
            place = f"{name}\nmean loss {cost:.3f}"
            right.bar(place, caught, color=MALIGNANT)
            bar = right.bar(place, needless, bottom=caught, color=BENIGN)
            right.bar_label(bar, [f"{needless:.0f} benign\n{caught:.0f} malignant"], padding=2)
        left.set(xlim=(-0.01, 0.3), ylim=(0.7, 1.01), title=f"With {percent}% malignant")
        left.legend(loc="lower right")
        right.set(ylabel="operations per 1,000 patients", title="Who is operated on")
        right.set_ylim(0, 1.3 * right.dataLim.ymax)
        return figure

    explore(
        draw,
        "On the left, two points on one ROC curve: the rule before and after its priors are "
        "corrected. On the right, the operations that each leads to, on cancers and needlessly.",
        percent=steps("malignant at the clinic, %", [1, 2, 5, 10, 20, 40, 60], 2),
    )


def thermostat(
    scores: Mapping[str, np.ndarray],
    y: np.ndarray,
    loss: np.ndarray,
    edges: np.ndarray,
    temper: Answer,
    reliability: Answer,
    loss_of: Callable[[np.ndarray], float],
) -> None:
    tempered = {(m, t): np.asarray(temper(scores[m], t)) for m in scores for t in TEMPERATURES}
    losses = {setting: loss_of(posterior) for setting, posterior in tempered.items()}

    def draw(model: str, temperature: float) -> Figure:
        posterior = tempered[model, temperature]
        correct = posterior.argmax(axis=1) == y
        figure, (left, right) = canvas(1, 2)
        confidence = posterior.max(axis=1).clip(max=1)  # Rounding can carry it past the last edge.
        draw_reliability(left, {model: reliability(confidence, correct, edges)})
        left.set_title(f"T = {temperature:g}: accuracy {correct.mean():.2f}")
        # Even steps, as on the slider. A log axis would take longer to draw than all the rest.
        right.plot([losses[model, t] for t in TEMPERATURES], color=MODEL_COLOURS[model])
        right.plot(TEMPERATURES.index(temperature), losses[model, temperature], "o", color=INK)
        right.axhline(loss[0, -1], color=FAINT, linestyle="--", linewidth=1, label="always ask")
        right.set_xticks(range(len(TEMPERATURES)), [f"{t:g}" for t in TEMPERATURES])
        right.set(xlabel="temperature T", ylabel="mean loss", ylim=(0.6, 1.9))
        right.set_title(f"Mean loss {losses[model, temperature]:.2f}")
        right.legend(loc="upper right")
        return figure

    explore(
        draw,
        "A reliability diagram beside the mean loss at each temperature. The loss falls below "
        "that of always asking as the temperature rises, and then climbs back.",
        model=choice("model", list(scores)),
        temperature=steps("temperature T", TEMPERATURES, 3),
    )
