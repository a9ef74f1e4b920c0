"""Runs in a lesson's kernel, and turns each figure and widget that it shows into frames.

A frame is what shows at one setting of the controls. A plain figure has no controls, and one frame.
"""

import base64
import contextlib
import html
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import ipywidgets
from IPython import get_ipython
from IPython.display import display
from IPython.utils.capture import capture_output
from matplotlib.figure import Figure
from matplotlib_inline.backend_inline import flush_figures

from autograder.model.markup import output_html
from autograder.study.book import pictures, stops
from course.plots import style
from course.widgets import explore

MIME = "application/vnd.bayeslab.frames+json"
# What `clear_output` prints.
CLEARED = "\033[2K\r"


class Recorder:
    """Pictures go to `folder`. `named` has the numbers said around each cell, by its code."""

    def __init__(self, folder: str, named: dict[str, list[float]]) -> None:
        self.folder, self.named, self.code = Path(folder), named, ""
        self.widgets: list[ipywidgets.Widget] = []
        # While a frame is being drawn, the figures that it has shown.
        self.caught: list[Figure] | None = None
        self.in_outputs: list[contextlib.ExitStack] = []

    def install(self) -> None:
        """Call it before the lesson imports `show` and `explore`, which it replaces."""
        style.show, explore.explore = self.show, self.explore
        ipywidgets.Output.__enter__ = self._enter_output
        ipywidgets.Output.__exit__ = self._exit_output
        shell = get_ipython()
        displays = shell.display_formatter.ipython_display_formatter
        displays.for_type(Figure, self.show)
        displays.for_type(ipywidgets.Widget, self.widgets.append)
        shell.events.register("pre_run_cell", self._start_cell)
        shell.events.register("post_run_cell", self._end_cell)

    def show(self, figure: Figure, alt: str = "") -> None:
        if self.caught is None:
            self._publish(alt, [], {"": {"pictures": [pictures.save(figure, self.folder)]}})
        else:
            self.caught.append(figure)

    def explore(self, draw: Callable[..., Figure], alt: str, **controls: ipywidgets.Widget) -> None:
        def redraw() -> None:
            self.show(draw(**{name: control.value for name, control in controls.items()}))

        for name, control in controls.items():
            control.description = getattr(control, "description", "") or name
        self._sweep(alt, list(controls.values()), redraw)

    def _enter_output(self) -> None:
        """What goes to an Output widget belongs to the frame being drawn, or else to nobody."""
        self.in_outputs.append(contextlib.ExitStack())
        if self.caught is None:
            self.in_outputs[-1].enter_context(self._catching())

    def _exit_output(self, *error: Any) -> None:
        self.in_outputs.pop().close()

    def _start_cell(self, cell: Any) -> None:
        self.code = cell.raw_cell
        self.widgets.clear()

    def _end_cell(self, result: Any) -> None:
        """Plain ipywidgets wait until now, since a cell may show them before it wires them up."""
        if parts := [part for widget in self.widgets for part in _parts(widget)]:
            self._sweep("", parts, lambda: _show_values(parts))

    def _sweep(self, alt: str, widgets: Sequence[Any], redraw: Callable[[], None]) -> None:
        controls = stops.choose([*filter(stops.is_control, widgets)], self.named.get(self.code, []))
        frames, now = {}, tuple(control.start for control in controls)
        for setting in stops.settings(controls):
            moves = [(c, stop) for c, stop, was in zip(controls, setting, now) if stop != was]
            frames[",".join(map(str, setting))] = self._frame(moves, redraw)
            now = setting
        self._publish(alt, controls, frames)

    def _frame(
        self, moves: list[tuple[stops.Control, int]], redraw: Callable[[], None]
    ) -> dict[str, Any]:
        """What the last move shows. The moves before it only pass through other settings."""
        try:
            with self._catching():
                for control, stop in moves[:-1]:
                    control.move(stop)
            with self._catching() as (figures, captured):
                for control, stop in moves[-1:]:
                    control.move(stop)
                redraw()
            with capture_output():
                saved = [pictures.save(figure, self.folder) for figure in figures]
        except Exception as error:
            return {"html": _text(f"Cannot draw this setting. {type(error).__name__}: {error}")}
        shown = [output_html(o.data) or _text(o.data["text/plain"]) for o in captured.outputs]
        printed = captured.stdout.rpartition(CLEARED)[2]
        return {"pictures": saved, "html": "".join([_text(printed), *shown])}

    @contextlib.contextmanager
    def _catching(self) -> Iterator[tuple[list[Figure], Any]]:
        self.caught = []
        try:
            # `interact` would show a setting's error as the cell's own.
            with capture_output() as captured, patch.object(get_ipython(), "showtraceback", _raise):
                yield self.caught, captured
                flush_figures()
        finally:
            self.caught = None

    def _publish(self, alt: str, controls: list[stops.Control], frames: dict[str, Any]) -> None:
        listed = [
            {
                "label": control.widget.description,
                "is_slider": control.is_slider,
                "stops": control.labels,
                "start": control.start,
            }
            for control in controls
        ]
        display({MIME: {"alt": alt, "controls": listed, "frames": frames}}, raw=True)


def _raise(*arguments: Any, **options: Any) -> None:
    raise


def _parts(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from _parts(child)


def _show_values(widgets: Sequence[ipywidgets.Widget]) -> None:
    """Some widgets show a result by holding it."""
    for widget in widgets:
        if isinstance(widget, ipywidgets.Image):
            forms = {f"image/{widget.format}": base64.b64encode(widget.value).decode()}
            display(forms | {"text/plain": "The figure at this setting."}, raw=True)
        elif isinstance(widget, ipywidgets.HTML | ipywidgets.HTMLMath):
            display({"text/html": widget.value, "text/plain": ""}, raw=True)
        elif isinstance(widget, ipywidgets.Label):
            print(widget.value)


def _text(text: str) -> str:
    return f"<pre>{html.escape(text.rstrip())}</pre>" if text.strip() else ""
