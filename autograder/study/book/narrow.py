"""Lay a figure out afresh for a phone, where the wide one would shrink its labels to specks."""

import math
import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation

WIDTH = 4.2
LETTERS_ON_A_LINE = 42
LINE_HEIGHT = 0.22


def make_narrow(figure: Figure) -> None:
    """Stack the panels, wrap the titles, and put each legend below what it explains."""
    height = figure.get_figheight() * _stack(figure)
    for ax in figure.axes:
        # matplotlib has no public way to reach the text of a title that stands to one side.
        texts = [ax.title, ax._left_title, ax._right_title, ax.xaxis.label]  # type: ignore[attr-defined]
        place = ax.get_subplotspec()
        share = len(place.colspan) / place.get_geometry()[1] if place else 1
        height += LINE_HEIGHT * sum(_wrap(text, share) for text in texts)
        if legend := ax.get_legend():
            height += LINE_HEIGHT * _move_below(ax, legend)
    height += LINE_HEIGHT * sum(map(_wrap, figure.texts))
    # On a copy of a figure, a legend's `remove` would take it from the original.
    legends, figure.legends = figure.legends, []
    for legend in legends:
        entries, rows = _entries(legend)
        figure.legend(**entries, loc="outside lower center")
        height += LINE_HEIGHT * (rows - 1)
    figure.set_size_inches(WIDTH, height)


def _stack(figure: Figure) -> float:
    """Put an even grid of panels in fewer columns. Returns the factor by which it grows taller."""
    places = {ax: place for ax in figure.axes if (place := ax.get_subplotspec())}
    grids = {place.get_geometry()[:2] for place in places.values()}
    if len(grids) != 1 or any(place.num1 != place.num2 for place in places.values()):
        return 1
    ((rows, columns),) = grids
    across = 1 if rows == 1 and columns <= 3 else 2
    if columns <= across:
        are_images = not any(ax.axison for ax in places)
        return WIDTH / figure.get_figwidth() + 0.1 if are_images else 1
    down = math.ceil(rows * columns / across)
    grid = figure.add_gridspec(down, across)
    for ax, place in places.items():
        ax.set_subplotspec(grid[place.num1])
        if len(sharing := ax.get_shared_y_axes().get_siblings(ax)) > 1:
            ax.tick_params(labelleft=True)
            ax.set_ylabel(ax.get_ylabel() or max(each.get_ylabel() for each in sharing))
    return 0.75 * down / rows


def _wrap(text: Text, share: float = 1) -> int:
    """Returns the number of lines that it gains. A formula must not be broken."""
    words, letters = text.get_text(), round(LETTERS_ON_A_LINE * share)
    if "$" in words or "\n" in words or len(words) <= letters:
        return 0
    lines = textwrap.wrap(words, letters, break_long_words=False)
    text.set_text("\n".join(lines))
    return len(lines) - 1


def _move_below(ax: Axes, legend: Legend) -> int:
    """Returns the number of its rows."""
    entries, rows = _entries(legend)
    is_ticked = bool(ax.get_xticklabels())
    drop = 0.25 * is_ticked + 0.18 * len(ax.get_xlabel().splitlines())
    below = ax.transAxes + ScaledTranslation(0, -drop, ax.figure.dpi_scale_trans)
    ax.legend(**entries, loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=below)
    return rows


def _entries(legend: Legend) -> tuple[dict[str, Any], int]:
    """The options that make this legend again, in as many columns as fit, and its rows then."""
    labels = [text.get_text() for text in legend.get_texts()]
    columns = max(1, (LETTERS_ON_A_LINE + 6) // (max(map(len, labels), default=0) + 5))
    title = legend.get_title().get_text()
    entries = {"handles": legend.legend_handles, "labels": labels, "title": title}
    look = {"ncols": columns, "columnspacing": 1, "handlelength": 1.5, "frameon": False}
    return entries | look, math.ceil(len(labels) / columns) + bool(title)
