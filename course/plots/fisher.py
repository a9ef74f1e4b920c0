"""Pictures for lesson 5."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course.plots.style import COLOURS, HEAT, INK, WIDTH, canvas, show

MARKERS = "o^s"
DIGITS = range(10)


def gallery(rows: Mapping[str, np.ndarray], alt: str) -> None:
    """A strip of images under each title."""
    figure, axes = canvas(len(rows), height=1.1 * len(rows), squeeze=False)
    for ax, (title, images) in zip(axes.ravel(), rows.items()):
        ax.imshow(strip(np.asarray(images, dtype=float)), cmap="gray_r", aspect="equal")
        ax.set_title(title)
        ax.set_axis_off()
    show(figure, alt)


def strip(images: np.ndarray) -> np.ndarray:
    """Images side by side, each in a frame that shows where its edges are."""
    frame = images.max() / 4
    return np.hstack([np.pad(image, 1, constant_values=frame) for image in images])


def sample_digits(images: np.ndarray, labels: np.ndarray) -> None:
    gallery(
        {
            "One image of each digit": images[first_of_each(labels)],
            "The mean image of each digit": np.array([images[labels == k].mean(0) for k in DIGITS]),
        },
        "Handwritten digits from 0 to 9, and below them their blurred average images.",
    )


def before_and_after(stages: Mapping[str, np.ndarray], labels: np.ndarray) -> None:
    gallery(
        {title: np.asarray(images)[first_of_each(labels)] for title, images in stages.items()},
        "Ten digits at each stage: off centre in their frames, then centred, then in smaller "
        "frames and in pure black and white.",
    )


def first_of_each(labels: np.ndarray) -> np.ndarray:
    return np.unique(labels, return_index=True)[1]


def scatter_classes(ax: Axes, points: np.ndarray, y: np.ndarray, **look: Any) -> None:
    for label, colour, marker in zip(np.unique(y), COLOURS, MARKERS):
        style: dict[str, Any] = {"s": 14, "color": colour, "label": str(label)} | look
        ax.scatter(*points[y == label].T, marker=marker, **style)


def class_histograms(ax: Axes, z: np.ndarray, y: np.ndarray, bins: int = 24, **look: Any) -> None:
    edges = np.linspace(z.min(), z.max(), bins + 1)
    for label, colour in zip(np.unique(y), COLOURS):
        counts, _ = np.histogram(z[y == label], edges)
        ax.stairs(counts, edges, fill=True, color=colour, alpha=0.6, **look)


def whitened(X: np.ndarray, y: np.ndarray, T: np.ndarray) -> None:
    figure, axes = canvas(1, 2, height=3.5)
    views = [("Before", "feature", X), ("After whitening", "whitened feature", X @ np.asarray(T))]
    for ax, (title, name, points) in zip(axes, views):
        scatter_classes(ax, points, y, alpha=0.6)
        means = np.array([points[y == label].mean(axis=0) for label in np.unique(y)])
        ax.plot(*means.T, "o-", color=INK, label="the means")
        ax.set(title=title, xlabel=f"{name} 1", ylabel=f"{name} 2")
        ax.set_aspect("equal", adjustable="datalim")
    axes[0].legend(loc="upper left")
    show(
        figure,
        "Two long, slanting clouds become two round ones. After whitening, the line between their "
        "means crosses the gap between them squarely.",
    )


def iris_projection(
    Z_train: np.ndarray, y_train: np.ndarray, Z_test: np.ndarray, y_test: np.ndarray
) -> None:
    figure = Figure(figsize=(WIDTH, 4.8), layout="constrained")
    grid = figure.add_gridspec(2, 2, width_ratios=(5, 1), height_ratios=(1, 3))
    ax = figure.add_subplot(grid[1, 0])
    above = figure.add_subplot(grid[0, 0], sharex=ax)
    beside = figure.add_subplot(grid[1, 1], sharey=ax)
    Z_train, Z_test = np.real(Z_train), np.real(Z_test)
    scatter_classes(ax, Z_train, y_train, s=20)
    scatter_classes(ax, Z_test, y_test, s=42, edgecolor=INK, label=None)
    ax.scatter([], [], s=42, color="white", edgecolor=INK, label="outlined: test flowers")
    class_histograms(above, Z_train[:, 0], y_train)
    class_histograms(beside, Z_train[:, 1], y_train, 12, orientation="horizontal")
    ax.set(xlabel="first direction", ylabel="second direction")
    above.set(ylabel="flowers")
    beside.set(xlabel="flowers")
    above.tick_params(labelbottom=False)
    beside.tick_params(labelleft=False)
    figure.legend(loc="outside upper center", ncols=4)
    show(
        figure,
        "Iris flowers along Fisher's two directions, with a histogram of each. Along the first, "
        "setosa is far from the other two species, which just touch. Along the second, all three "
        "overlap. The test flowers lie among the training flowers of their own species.",
    )


def confusion_heat_map(confusion: np.ndarray, labels: Sequence[Any]) -> None:
    figure, ax = canvas(height=4.8)
    # On a scale that reached the diagonal, every mistake would be nearly white.
    darkest = max(1, (confusion - np.diag(np.diag(confusion))).max()) * 1.5
    image = ax.imshow(confusion, cmap=HEAT, vmin=0, vmax=darkest)
    for (row, column), count in np.ndenumerate(confusion):
        if count:
            colour = "white" if count > 0.6 * darkest else INK
            ax.text(column, row, str(count), ha="center", va="center", color=colour)
    ax.set_xticks(range(len(labels)), labels)
    ax.set_yticks(range(len(labels)), labels)
    ax.set(xlabel="predicted digit", ylabel="true digit")
    figure.colorbar(image, label="test images", extend="max")
    show(
        figure,
        "A heat map of the confusion matrix. Most images are on the diagonal. The commonest "
        "mistakes are a 5 read as a 3, and a 9 read as a 4.",
    )
