"""What makes a drawn figure hard to read."""

import itertools
import re

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text


def blemishes(figure):
    FigureCanvasAgg(figure).draw()
    found = []
    for ax in figure.axes:
        if legend := ax.get_legend():
            box = legend.get_window_extent().padded(-3)
            if any(_crosses(line, box, ax) for line in ax.lines):
                found.append("a legend covers a curve")
            found += [f"a legend covers {t.get_text()!r}" for t in ax.texts if _touch(t, legend)]
        for axis in ax._axis_map.values() if ax.axison else []:
            labels = [tick.label1 for tick in axis._update_ticks() if tick.label1.get_text()]
            labels = [label for label in labels if label.get_visible()]
            if any(_touch(*pair) for pair in itertools.pairwise(labels)):
                found.append(f"the ticks of {axis.get_label_text()!r} pile up")
    titles = [t for ax in figure.axes for t in (ax.title, ax._left_title, ax.xaxis.label)]
    notes = [text for ax in figure.axes if ax.name != "3d" for text in ax.texts]
    legends = [*figure.legends, *filter(None, (ax.get_legend() for ax in figure.axes))]
    page = figure.bbox.padded(2)
    for part in [*(t for t in titles + notes if t.get_text() and t.get_visible()), *legends]:
        if page.count_contains(part.get_window_extent().corners()) < 4:
            found.append(f"{part} is cut off")
    words = " / ".join(text.get_text() for text in figure.findobj(Text))
    return found + re.findall(r"(?<![\d.])1\s(?:needless\s)?[a-z]{3,}s\b", words)


def _touch(first, second):
    boxes = [each.get_window_extent().padded(-1) for each in (first, second)]
    return first.get_visible() and boxes[0].overlaps(boxes[1])


def _crosses(line, box, ax):
    path = line.get_transform().transform_path(line.get_path())
    if line.get_linestyle() != "None":
        path = path.interpolated(20)
    points = path.vertices[np.isfinite(path.vertices).all(axis=1)]
    return any(
        ax.bbox.contains(*p) for p in points[((points > box.min) & (points < box.max)).all(1)]
    )
