"""The figures that a student saved with their notebook. They stand in for those not drawn."""

from dataclasses import replace
from typing import Any

from autograder.grading.outputs import CellRun, Output, is_undrawn
from autograder.model.limits import Limits
from course.repair.arrange import Step

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")


def saved_figures(step: Step) -> list[Output]:
    """Each is marked `saved`, and must be labelled so: nothing says that the code made it."""
    return [figure for output in step.saved if (figure := _figure(output))]


def _figure(output: Any) -> Output | None:
    forms = output.get("data") if isinstance(output, dict) else None
    for mime in PICTURES if isinstance(forms, dict) else ():
        if forms and isinstance(lines := forms.get(mime), str | list):
            picture = lines if isinstance(lines, str) else "".join(map(str, lines))
            data = {"text/plain": "A figure", mime: picture}
            return {"output_type": "display_data", "data": data, "saved": True}
    return None


def with_saved_figures(cells: dict[Step, CellRun]) -> dict[Step, CellRun]:
    """A cell's saved figures take the place of its undrawn ones, as far as the limit allows."""
    room, shown = Limits.rich_output, dict(cells)
    for step, ran in cells.items():
        if ran.has_undrawn and (figures := saved_figures(step)):
            room -= sum(len(form) for figure in figures for form in figure["data"].values())
            if room >= 0:
                first = next(i for i, each in enumerate(ran.outputs) if is_undrawn(each))
                rest = [each for each in ran.outputs[first:] if not is_undrawn(each)]
                shown[step] = replace(ran, outputs=[*ran.outputs[:first], *figures, *rest])
    return shown
