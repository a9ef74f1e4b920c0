"""A matplotlib figure as two picture files, for a wide screen and for a phone."""

import contextlib
import copy
import hashlib
import io
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from autograder.study.book import narrow

# More dots than a page gives them (100 to the inch), so that they stay sharp on a dense screen.
WIDE_DPI, NARROW_DPI = 150, 180


def save(figure: Figure, folder: Path) -> dict[str, Any]:
    """The files' names and sizes, and the figure's titles, which say what this setting gave."""
    titles = [ax.get_title(side) for ax in figure.axes for side in ("left", "center", "right")]
    saved: dict[str, Any] = {"titles": [*filter(None, [figure.get_suptitle(), *titles])]}
    # The lesson may go on drawing on its own figure.
    ours = copy.deepcopy(figure)
    pyplot.close(ours)
    if ours.get_layout_engine() is None:
        ours.set_layout_engine("tight")
    saved["wide"] = _write(ours, WIDE_DPI, folder)
    if ours.get_figwidth() > narrow.WIDTH:
        # A phone gets the wide picture of a figure whose layout will not bend.
        with contextlib.suppress(ValueError, RuntimeError):
            narrow.make_narrow(ours)
            saved["narrow"] = _write(ours, NARROW_DPI, folder)
    return saved


def _write(figure: Figure, dpi: int, folder: Path) -> dict[str, Any]:
    """Named by its content, so that settings which look the same share a file."""
    figure.set_dpi(dpi)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    packed = io.BytesIO()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba()))
    image.save(packed, "webp", lossless=True, method=1, quality=20)
    name = f"{hashlib.sha256(packed.getvalue()).hexdigest()[:16]}.webp"
    (folder / name).write_bytes(packed.getvalue())
    width, height = (round(100 * inches) for inches in figure.get_size_inches())
    return {"file": name, "width": width, "height": height}
