"""Widgets for lesson 3."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy.stats import multivariate_normal

from course.plots.naive_bayes import CLASS_COLOURS, PERCENT
from course.plots.style import COLOURS, FAINT, INK, canvas
from course.widgets.explore import choice, explore, slider

PAIRS = [
    "radius and concave points",
    "radius and perimeter",
    "radius and texture",
    "smoothness and compactness",
]


def independence(tumours: pd.DataFrame) -> None:
    def draw(features: str) -> Figure:
        pair = [f"mean_{name}".replace(" ", "_") for name in features.split(" and ")]
        figure, (full, naive) = canvas(1, 2, sharex=True, sharey=True)
        for name, colour in CLASS_COLOURS.items():
            points = tumours.loc[tumours["class"] == name, pair]
            centre, spread, correlation = points.mean(), points.std(), points.corr().to_numpy()
            z = np.linspace(-2.1, 2.1, 161)
            grid = np.dstack(np.meshgrid(z, z))
            x, y = (centre[feature] + z * spread[feature] for feature in pair)
            label = f"{name}, correlation {correlation[0, 1]:.3f}"
            for ax, shape in [(full, correlation), (naive, np.eye(2))]:
                bell = multivariate_normal(cov=shape)
                ax.plot(*points.to_numpy().T, ".", color=colour, alpha=0.3, ms=4, label=label)
                # The density is exp(-2) of its peak at two standard deviations from the mean.
                ax.contour(x, y, bell.pdf(grid) / bell.pdf([0, 0]), [np.exp(-2)], colors=colour)
        across, up = (feature.replace("_", " ") for feature in pair)
        full.set(title="Full covariance (QDA)", xlabel=across, ylabel=up)
        naive.set(title="Naive Bayes", xlabel=across)
        figure.legend(handles=list(full.lines), loc="outside lower center", ncols=2, markerscale=3)
        return figure

    explore(
        draw,
        "The same two clouds of tumours twice. QDA's ellipses tilt to follow them. Those of naive "
        "Bayes have the same centres, but cannot tilt.",
        features=choice("features", PAIRS),
    )


def copies(tumours: pd.DataFrame, naive_bayes_posterior: Callable[..., ArrayLike]) -> None:
    radius, malignant = tumours["mean_radius"], tumours["class"] == "malignant"
    model = radius.groupby(malignant).agg(["size", "mean", "var"])
    priors = model["size"].to_numpy() / len(radius)
    observed = malignant.groupby(radius.round().clip(9, 21)).mean()
    grid = np.linspace(9, 21, 241)

    def draw(count: int) -> Figure:
        X, means, variances = (
            np.column_stack([column] * count) for column in (grid, model["mean"], model["var"])
        )
        posterior = np.asarray(naive_bayes_posterior(X, priors, means, variances))[:, 1]
        figure, ax = canvas(height=3.2)
        ax.plot(grid, posterior, color=CLASS_COLOURS["malignant"], label="the model's posterior")
        ax.plot(observed, "o", color=INK, label="share malignant in the data")
        ax.set(xlabel="mean radius", ylabel="probability of malignant", ylim=(-0.05, 1.05))
        times = "once" if count == 1 else f"{count} times"
        at_16 = np.interp(16, grid, posterior)
        ax.set_title(f"With the radius entered {times}, P(malignant | 16) = {at_16:.3f}")
        ax.legend(loc="upper left")
        return figure

    explore(
        draw,
        "The posterior of malignant against radius, with the radius entered three times. It rises "
        "more steeply than the share of tumours that are really malignant.",
        count=slider("copies of the feature", 1, 10, 1, 3),
    )


def shuffles(tables: Sequence[ArrayLike]) -> None:
    curves = np.asarray(tables)
    percents = curves[0, :, 0]

    def draw(number: int) -> Figure:
        figure, ax = canvas()
        _, training, test = curves[number - 1].T
        others = ax.plot(percents, curves[:, :, 2].T, color=FAINT, linewidth=0.6, alpha=0.6)
        others[0].set_label("test, other shuffles")
        ax.plot(percents, training, "o--", color=COLOURS[0], label="training")
        ax.plot(percents, test, "o-", color=COLOURS[1], label="test")
        ax.set(xlabel=PERCENT, ylabel="error rate", title=f"Shuffle {number}", xticks=percents)
        ax.set_ylim(-0.005, 1.15 * curves[:, :, 1:].max())
        ax.legend(loc="upper center", ncols=3)
        return figure

    explore(
        draw,
        "One shuffle's learning curves over the test curves of all the others, which fan out "
        "widely at the right, where few test rows are left.",
        number=slider("shuffle", 1, len(curves), 1, 1),
    )
