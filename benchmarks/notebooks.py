"""What a student waits for in a notebook. Each lesson's walkthrough runs in a fresh process."""

import contextlib
import io
import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from autograder.model.course import BUNDLED, Course
from benchmarks.timing import Rows, seconds, show, typical


def table() -> Rows:
    from autograder.authoring.source import LessonSource
    from autograder.authoring.walkthrough import walkthrough

    slowest = ["Slowest `check`", "`hint`", "Slowest data set", "Slowest redraw"]
    yield ["Lesson", "Whole lesson", "Peak memory", "`import course`", "First cell", *slowest]
    course, spawn = Course(BUNDLED), multiprocessing.get_context("spawn")
    for name in course.lessons():
        source = LessonSource(course, name)
        cells = [cell.source for cell in walkthrough(source).cells if cell.cell_type == "code"]
        with ProcessPoolExecutor(1, mp_context=spawn) as fresh:
            yield [name, *fresh.submit(_play, cells[:-1], list(source.exercises)).result()]


def _play(cells: list[str], exercises: list[str]) -> list[str]:
    names: dict[str, Any] = {}

    def run(source: str) -> float:
        return seconds(partial(exec, source, names))

    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        imported, first = run("import course"), run(cells[0])
        from course import data
        from course.widgets.explore import Explorer

        explorers: list[Explorer] = []
        redraw: Any = Explorer.redraw
        Explorer.redraw = lambda self: explorers.append(self) or redraw(self)  # type: ignore[method-assign,func-returns-value]
        whole = imported + first + sum(map(run, cells[1:]))
        # Not getrusage, whose peak is inherited from the process that started this one.
        memory = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
        check = max(run(f"check({name!r})") for name in exercises)
        hint = run(f"hint({exercises[0]!r})")
        load = max(map(seconds, [data.activity, data.digits, data.tumours, data.penguins]))
        Explorer.redraw = redraw  # type: ignore[method-assign]
        slowest = max(map(_slowest_redraw, explorers))
    return [
        show(whole),
        f"{memory:.0f} MB",
        *map(show, [imported, first, check, hint, load, slowest]),
    ]


def _slowest_redraw(explorer: Any) -> float:
    """With each control at each end of its range. Also the first visit, which no cache serves."""
    times = []
    for control in explorer.controls.values():
        has_options = hasattr(control, "options")
        for end in (0, len(control.options) - 1) if has_options else (control.min, control.max):
            times.append(
                seconds(partial(setattr, control, "index" if has_options else "value", end))
            )
    return max(*times, typical(explorer.redraw, budget=0.3))
