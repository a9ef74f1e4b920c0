"""Choose the settings of a figure's controls that the book draws. A slider has too many for all."""

import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.ticker import MaxNLocator

# What one figure aims at. The settings that its text names are drawn even so.
USUAL_FRAMES = 60
# Past this, the controls move one at a time.
MOST_FRAMES = 400
MOST_ON_A_SLIDER = 22
SLIDERS = (ipywidgets.IntSlider, ipywidgets.FloatSlider, ipywidgets.FloatLogSlider)
BOXES = (ipywidgets.BoundedIntText, ipywidgets.BoundedFloatText)
SWITCHES = (ipywidgets.Checkbox, ipywidgets.ToggleButton)
# An index into each control's stops.
Setting = tuple[int, ...]


@dataclass(frozen=True)
class Control:
    """`stops` are values of the widget's `trait`, each with the label that the reader sees."""

    widget: ipywidgets.Widget
    trait: str
    stops: list[Any]
    labels: list[str]
    start: int

    def move(self, stop: int) -> None:
        setattr(self.widget, self.trait, self.stops[stop])

    @property
    def is_slider(self) -> bool:
        return isinstance(self.widget, (*SLIDERS, *BOXES, ipywidgets.SelectionSlider))


def is_control(widget: Any) -> bool:
    """Whether it has values that can be listed, which a text box or a button has not."""
    return isinstance(widget, SLIDERS + BOXES + SWITCHES) or _is_menu(widget)


def choose(widgets: Sequence[ipywidgets.Widget], named: Collection[float]) -> list[Control]:
    """Each control's start and ends, the numbers `named` in the text, and round ones between."""
    # A number that the author gave to one slider is not meant for the others.
    named = set(named).difference(*(getattr(widget, "stops", ()) for widget in widgets))
    for count in range(MOST_ON_A_SLIDER, 1, -1):
        controls = [_control(widget, named, count) for widget in widgets]
        if _combinations(controls) <= USUAL_FRAMES:
            break
    return controls


def settings(controls: Sequence[Control]) -> list[Setting]:
    """The start comes last, so that drawing them all leaves the controls as they were."""
    start = tuple(control.start for control in controls)
    ranges = [range(len(control.stops)) for control in controls]
    if _combinations(controls) <= MOST_FRAMES:
        every = list(itertools.product(*ranges))
    else:
        every = [(*start[:i], n, *start[i + 1 :]) for i, stops in enumerate(ranges) for n in stops]
    return [*(setting for setting in every if setting != start), start]


def _combinations(controls: Sequence[Control]) -> int:
    return math.prod(len(control.stops) for control in controls)


def _is_menu(widget: Any) -> bool:
    return hasattr(widget, "options") and isinstance(getattr(widget, "index", None), int)


def _control(widget: ipywidgets.Widget, named: set[float], count: int) -> Control:
    if isinstance(widget, SWITCHES):
        return Control(widget, "value", [False, True], ["off", "on"], int(widget.value))
    if _is_menu(widget):
        labels = widget._options_labels
        places = _menu_stops(labels, named, widget.index)
        shown = [labels[place] for place in places]
        return Control(widget, "index", places, shown, places.index(widget.index))
    values = _slider_stops(widget, named, count)
    shown = [f"{value:.10g}".replace("-", "−") for value in values]
    return Control(widget, "value", values, shown, values.index(_tidy(widget.value)))


def _menu_stops(labels: Sequence[str], named: set[float], start: int) -> list[int]:
    spread = np.linspace(0, len(labels) - 1, min(len(labels), USUAL_FRAMES)).round().astype(int)
    wanted = {form for number in named for form in (f"{number:g}", str(float(number)))}
    return sorted({start, *spread.tolist(), *(i for i, s in enumerate(labels) if s in wanted)})


def _slider_stops(slider: ipywidgets.Widget, named: set[float], count: int) -> list[Any]:
    low, high, step = slider.min, slider.max, slider.step or 1e-9
    if given := getattr(slider, "stops", ()):
        between = list(given)
    elif high - low <= step * (count - 1):
        between = np.arange(low, high, step).tolist()
    else:
        ticks = MaxNLocator(count - 1, steps=[1, 2, 5, 10]).tick_values(low, high)
        between = (low + step * np.round((np.asarray(ticks) - low) / step)).tolist()
    if isinstance(slider, ipywidgets.FloatLogSlider):  # Its ends and step are exponents.
        low, high, *between = (float(f"{slider.base**e:.3g}") for e in (low, high, *between))
        reachable = list(named)
    else:
        reachable = [n for n in named if abs(math.remainder(n - low, step)) < step / 1e6]
    values = [value for value in (low, high, *between, *reachable) if low <= value <= high]
    kind = round if isinstance(slider.value, int) else _tidy
    return sorted({kind(value) for value in (slider.value, *values)})


def _tidy(value: float) -> float:
    """0.3 for 0.30000000000000004, and 0 for what rounding leaves of it."""
    return float(f"{round(value, 14):.12g}") + 0.0
