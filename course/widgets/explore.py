"""A figure that redraws as its controls move, and is a still picture where there is no kernel."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets
from matplotlib.figure import Figure

from course.plots.style import WIDTH, png, show_image

VIEW = "application/vnd.jupyter.widget-view+json"


def slider(
    label: str, low: float, high: float, step: float, start: float, stops: Sequence[float] = ()
) -> ipywidgets.Widget:
    """Whole numbers if `step` is an int. The book draws only some values: `stops`, if given."""
    kind = ipywidgets.IntSlider if isinstance(step, int) else ipywidgets.FloatSlider
    made = kind(value=start, min=low, max=high, step=step, **_look(label))
    made.stops = stops
    return made


def steps(label: str, options: Sequence[Any], start: Any) -> ipywidgets.Widget:
    """A slider over the given values, for scales that are not even."""
    return ipywidgets.SelectionSlider(value=start, options=options, **_look(label))


def choice(label: str, options: Sequence[Any]) -> ipywidgets.Widget:
    return ipywidgets.Dropdown(options=options, description=label, style=_look(label)["style"])


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "continuous_update": False,
        "style": {"description_width": "13em"},
        "layout": {"width": "36em", "max_width": "100%"},
    }


class Explorer:
    """Calls `draw` with each control's value, under that control's keyword."""

    def __init__(self, draw: Callable[..., Figure], controls: dict[str, ipywidgets.Widget]) -> None:
        self.draw, self.controls = draw, controls
        size = {"width": f"{WIDTH * 100:.0f}px", "max_width": "100%"}
        self.picture = ipywidgets.Image(format="png", layout=size)
        self.problem = ipywidgets.Label(layout={"height": "auto"})
        self.box = ipywidgets.VBox([*controls.values(), self.problem, self.picture])
        self.redraw()
        for control in controls.values():
            control.observe(self._moved, "value")

    def redraw(self) -> None:
        values = {name: control.value for name, control in self.controls.items()}
        self.picture.value = png(self.draw(**values))

    def _moved(self, change: Any) -> None:
        # `draw` may call the student's code, and Jupyter hides errors that a callback raises.
        try:
            self.redraw()
            self.problem.value = ""
        except Exception as error:
            self.problem.value = f"Cannot draw this setting. {type(error).__name__}: {error}"


def explore(draw: Callable[..., Figure], alt: str, **controls: ipywidgets.Widget) -> None:
    """Show the controls above the figure. Their starting values give the still picture."""
    explorer = Explorer(draw, controls)
    # An Image has no alt text, and JupyterLab cannot draw one that has a tooltip.
    spoken = ipywidgets.HTML(f'<span role="img" aria-label="{html.escape(alt)}"></span>')
    explorer.box.children += (spoken,)
    view = {"version_major": 2, "version_minor": 0, "model_id": explorer.box.model_id}
    show_image(bytes(explorer.picture.value), alt, {VIEW: view})
