"""What every lesson must have, and what its figures and widgets must do."""

import ast
import contextlib
import copy
import itertools
import re
import types

import nbformat
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text

import solutions_pkg
from autograder.authoring.walkthrough import release, walkthrough
from autograder.study.book.narrow import make_narrow
from course.plots.style import png
from course.widgets import explore
from course.widgets.explore import Explorer
from tests.figures import blemishes


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.fixture(scope="module")
def played(lesson, tmp_path_factory):
    """The walkthrough run in this process, with every figure and widget that it made."""
    seen = types.SimpleNamespace(figures=[], explorers=[])
    save, make = Figure.savefig, Explorer.__init__
    with pytest.MonkeyPatch.context() as patch, contextlib.chdir(tmp_path_factory.mktemp("play")):
        patch.setattr(
            Figure, "savefig", lambda f, *a, **k: seen.figures.append(f) or save(f, *a, **k)
        )
        patch.setattr(Explorer, "__init__", lambda e, *a: seen.explorers.append(e) or make(e, *a))
        namespace = {}
        for cell in code_cells(walkthrough(lesson)):
            exec(compile(cell.source, cell.id, "exec"), namespace)
    return seen


def test_has_enough_to_do(lesson, played):
    exercises = lesson.exercises.values()
    assert len(exercises) >= 7
    assert len(lesson.questions) >= 2
    assert len(played.explorers) >= 2
    assert all(2 <= len(e.hints) <= 3 and e.mistakes and e.explanation for e in exercises)
    assert sum(len(e.mistakes) for e in exercises) >= 3 * len(exercises)


def test_has_the_usual_parts(lesson):
    prose = "\n".join(c.source for c in release(lesson).cells if c.cell_type == "markdown")
    for part in ["**You will be able to**", "**You need**", "## Summary", "**Further reading.**"]:
        assert part in prose


def test_each_widget_comes_after_a_guess(lesson):
    last_prose = ""
    for cell in lesson.master.cells:
        if cell.cell_type == "markdown":
            last_prose = cell.source
        elif re.search(r"^widgets\.", cell.source, re.MULTILINE):
            assert "**Guess first.**" in last_prose, cell.source


def test_each_mistake_has_a_sentence_of_its_own(lesson):
    for exercise in lesson.exercises.values():
        assert len({m.sentence for m in exercise.mistakes.values()}) == len(exercise.mistakes)


def test_algorithms_are_exported_under_their_exercises_names(lesson):
    for name, exercise in lesson.exercises.items():
        draws_or_saves = re.search(r"\b(ax|folder)\b", exercise.draw(0).call)
        if not (exercise.is_fixed or draws_or_saves):
            assert getattr(solutions_pkg, name) is exercise.reference


def test_the_release_imports_only_what_a_student_has(lesson):
    for cell in code_cells(walkthrough(lesson)):
        for node in ast.walk(ast.parse(cell.source)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not re.search(r"solutions_pkg|autograder|sklearn|checks", ast.unparse(node))


def test_figures_have_alt_text_and_numbers_are_rounded(lesson):
    for cell in code_cells(nbformat.read(lesson.master_path, 4)):
        for output in cell.outputs:
            data = output.get("data", {})
            if "image/png" in data:
                assert len(output.metadata.get("image/png", {}).get("alt", "")) > 30, cell.source
            # Digits beyond these differ from machine to machine.
            assert not re.search(r"\.\d{7}", output.get("text") or data["text/plain"]), cell.source


def test_figures_have_labelled_axes(played):
    for figure in played.figures:
        plots = [ax for ax in figure.axes if ax.axison and ax.get_label() != "<colorbar>"]
        for axis in "xy":
            ticked = [ax for ax in plots if len(getattr(ax, f"get_{axis}ticks")())]
            labels = [getattr(ax, f"get_{axis}label")() for ax in ticked]
            assert not ticked or any(labels) or getattr(figure, f"get_sup{axis}label")()


def test_figures_are_legible_on_a_desk_and_on_a_phone(played):
    for figure in played.figures:
        assert blemishes(figure) == []
        small = copy.deepcopy(figure)
        pyplot.close(small)
        make_narrow(small)
        assert blemishes(small) == []
        # A phone shows it 358 px wide. A point is 1/72 of an inch.
        sizes = [text.get_size() for text in small.findobj(Text) if text.get_text()]
        assert min(sizes) / 72 * 358 / small.get_figwidth() > 9


@pytest.mark.filterwarnings("error")
def test_widgets_are_legible_at_the_ends_of_their_ranges(played, monkeypatch):
    drawn = []
    monkeypatch.setattr(explore, "png", lambda figure: drawn.append(figure) or png(figure))
    for explorer in played.explorers:
        controls = explorer.controls
        ends = [
            (0, len(c.options) - 1) if hasattr(c, "options") else (c.min, c.max)
            for c in controls.values()
        ]
        pictures = set()
        for corner in itertools.product(*ends):
            for control, value in zip(controls.values(), corner):
                setattr(control, "index" if hasattr(control, "options") else "value", value)
                assert explorer.problem.value == ""
            assert [fault for figure in drawn[-1:] for fault in blemishes(figure)] == [], corner
            pictures.add(bytes(explorer.picture.value))
        assert len(pictures) > len(controls)
