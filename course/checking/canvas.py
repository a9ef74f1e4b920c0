"""Axes for a plotting exercise to draw on, and what was drawn there, as data."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure

_ready: list[Axes] = []


def make_ready(count: int) -> None:
    """Making axes takes most of a check's time, so the grader makes some before it forks."""
    _ready.extend(_new_axes() for _ in range(count))


def _new_axes() -> Axes:
    return Figure().add_subplot()


@contextlib.contextmanager
def blank_axes() -> Iterator[Axes]:
    """Axes that `plt.plot` draws on too. Nothing is shown, and no figure stays open."""
    before, show = set(plt.get_fignums()), plt.show
    plt.show = lambda *args, **kwargs: None
    try:
        ready = _ready.pop() if _ready else _new_axes()
        yield plt.figure(FigureClass=lambda *args, **kwargs: ready.figure).axes[0]  # type: ignore[arg-type]
    finally:
        plt.show = show
        for number in set(plt.get_fignums()) - before:
            plt.close(number)


def wipe(ax: Axes) -> Axes:
    """The same axes, blank again, in a small part of the time that new ones would take."""
    for artist in [*ax.lines, *ax.collections, *ax.patches, *ax.texts, ax.get_legend()]:
        if artist:
            artist.remove()
    ax.containers.clear()
    ax.set_xlabel("")
    ax.set_ylabel("")
    if ax.have_units():  # Text was plotted, and the axes would go on expecting it.
        ax.clear()
    for number in plt.get_fignums():
        if plt.figure(number) is not ax.figure:
            plt.close(number)
    return ax


def drawing(ax: Axes) -> dict[str, Any]:
    """The curves (lines and scatters), the bars and the labels on `ax`."""
    drawn: list[tuple[Any, Any]] = [(line, line.get_xydata()) for line in ax.lines]
    drawn += [(c, c.get_offsets()) for c in ax.collections if isinstance(c, PathCollection)]
    legend = ax.get_legend()
    bars = [bar for group in ax.containers for bar in getattr(group, "patches", [])]
    bars.sort(key=lambda bar: bar.get_x())
    return {
        "curves": [(str(artist.get_label()), np.asarray(xy, float)) for artist, xy in drawn],
        "bars": [bar.get_height() for bar in bars],
        "bars_overlap": any(b.get_x() < a.get_center()[0] for a, b in itertools.pairwise(bars)),
        "xlabel": ax.get_xlabel(),
        "ylabel": ax.get_ylabel(),
        "legend": [text.get_text() for text in legend.get_texts()] if legend else [],
    }
