"""The book of an instructor's own course, and the rules by which a lesson becomes a chapter."""

import json
import random
import shutil
import zipfile

import ipywidgets
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, strategies as st
from matplotlib.figure import Figure
from nbformat import v4

from autograder.authoring.build import build_lesson
from autograder.authoring.scaffold import init_course, new_lesson
from autograder.model.course import BUNDLED, Course
from autograder.model.errors import Refusal
from autograder.study.book import build, prose, stops
from tests.figures import blemishes

# Written with none of the course's helpers for figures.
PLAIN = """
## Waves

A **wave number** counts the crests. ![A dot](dot.svg)

**Guess first.** What happens at $k = 37$?

```python tags=["display"]
import matplotlib.pyplot as plt
from ipywidgets import interact

@interact(k=(1, 50), flipped=False)
def wave(k=2, flipped=False):
    print(f"k is {k} <b>", "flipped" * flipped, 1 / (50 - k))
```

And a figure that stands still.

```python tags=["display"]
plt.plot([1, 2, 4])
plt.show()
```

```python tags=["display"]
from ipywidgets import Dropdown, Output, VBox, interactive_output

def power(n):
    plt.plot(np.arange(4) ** n)
    plt.title(f"Power {n}")
    plt.show()

menu = Dropdown(options=[1, 2], description="power")
VBox([menu, interactive_output(power, {"n": menu})])
```

```python tags=["notebook-only"]
print("for the notebook alone")
```
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A course of one new lesson, and the folder of its book."""
    pytest.importorskip("myst_nb", reason="the extra `book` is not installed")
    course = init_course(tmp_path_factory.mktemp("own") / "course", ["01_fish"])
    shutil.rmtree(course.root / "source" / "01_fish")
    source = new_lesson(course, "09_waves")
    (source.folder / "dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MPLBACKEND")  # So that pyplot draws in the notebook.
        source = extended(source, PLAIN)
        return source, build.build_book(course, course.root / "site").parent


def extended(source, text):
    with source.text_path.open("a") as master:
        master.write(text)
    source = type(source)(source.course, source.name)
    build_lesson(source)
    return source


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.xdist_group("own book")
def test_plain_widgets_and_figures_work_too(own):
    _, site = own
    page = read(site / "09_waves" / "index.html")
    waves, powers = page.select(".moving")
    assert waves.find_parent("details", "guess") and not powers.find_parent("details")
    stops = json.loads(waves.input["data-stops"])
    frames = json.loads(waves.script.string)
    assert "<pre>k is 37 &lt;b&gt; flipped" in frames[f"{stops.index('37')},1"]
    assert "Cannot draw this setting. ZeroDivisionError" in frames[f"{stops.index('50')},0"]
    assert "Power 2" in json.loads(powers.script.string)["1"]
    assert len(page.select("article img")) == 3
    assert all((site / "09_waves" / image["src"]).is_file() for image in page.select("article img"))
    assert "Show a model answer" in page.text and "for the notebook alone" not in page.text
    assert read(site / "glossary.html").dd.a["href"] == "09_waves/index.html#term-wave-number"
    assert not any(site.rglob("checks.py")) and not any(site.rglob("*.md"))


@pytest.mark.xdist_group("own book")
def test_a_rebuild_draws_only_what_changed_and_removes_only_its_own_files(own, tmp_path, capsys):
    source, site = own
    course = Course.at(shutil.copytree(source.course.root, tmp_path / "course"))
    site, source = course.root / "site", type(source)(course, source.name)
    with source.text_path.open("a") as text:
        text.write("\n## Later\n\nAn afterthought.\n")
    with pytest.raises(Refusal, match="bayeslab build"):
        build.build_book(course, site)

    extended(source, "")
    (course.root / "glossary.yml").write_text("09_waves: {terms: {crests: Tops., troughs: Dips.}}")
    (site / "CNAME").touch()
    build.build_book(course, site)
    said = capsys.readouterr().out
    assert "Drawing" not in said and 'does not have the words "troughs"' in said
    assert "An afterthought" in read(site / "09_waves" / "index.html").text
    assert [term.text for term in read(site / "glossary.html").select("dt")] == ["crests"]

    shutil.rmtree(source.folder)
    large = new_lesson(course, "10_large")
    (large.folder / "noise.bin").write_bytes(random.Random(0).randbytes(3_200_000))
    extended(large, "\nThe data are in noise.bin.\n")
    build.build_book(course, site)
    assert (site / "CNAME").exists() and not (site / "09_waves" / "index.html").exists()
    download = read(site / "10_large" / "index.html").select_one("a.notebook")["href"]
    assert "noise.bin" in zipfile.ZipFile(site / "10_large" / download).namelist()


def test_the_book_refuses_clearly(tmp_path, monkeypatch):
    (tmp_path / "index.html").write_text("my own site")
    with pytest.raises(Refusal, match="not the book"):
        build.build_book(Course(BUNDLED), tmp_path)
    monkeypatch.setattr(build, "TOOLS", ["a_tool_that_is_not_installed"])
    with pytest.raises(Refusal, match="extra `book`"):
        build.build_book(Course(BUNDLED), tmp_path / "site")


@given(st.integers(-300, 300), st.integers(1, 2000), st.sampled_from([0.01, 0.05, 2.5]), st.data())
def test_a_slider_stops_at_its_ends_its_start_and_each_number_in_the_text(low, steps, step, data):
    places = st.integers(low, low + steps)
    start, *named = (round(step * data.draw(places), 2) for _ in range(4))
    ends = [round(step * end, 2) for end in (low, low + steps)]
    slider = ipywidgets.FloatSlider(start, min=ends[0], max=ends[1], step=step)
    cells = [
        v4.new_markdown_cell(f"Try ${named[0]}$, then ({named[1]})."),
        v4.new_code_cell("draw()"),
        v4.new_markdown_cell(f"It is flat at {named[2]}, as in lesson 2.".replace("-", "−")),
    ]
    numbers = prose.numbers_around(cells, cells[1])
    assert set(numbers) == set(named)
    (control,) = stops.choose([slider], numbers)
    assert {start, *ends, *named} <= set(control.stops) and control.stops[control.start] == start
    assert len(stops.settings([control])) == len(control.stops) <= stops.USUAL_FRAMES


def test_many_controls_move_one_at_a_time():
    controls = stops.choose([ipywidgets.IntSlider(5) for _ in range(12)], [])
    assert len(stops.settings(controls)) == 1 + sum(len(c.stops) - 1 for c in controls)


@pytest.mark.parametrize(
    ("lesson", "page"),
    [
        ('Sum it. For\nhelp, run `hint("a.b")`. Then rest.', "Sum it. Then rest."),
        ("*For `reveal`, this question is called `why`.*", ""),
        ("- Look.\n- Paste it into a cell.", "- Look.\n- *In the notebook:* Paste it into a cell."),
        ("A needle draws a few cells.", "A needle draws a few cells."),
        ("~~~\n# If stuck, run `hint()`.\n~~~", "~~~\n# If stuck, run `hint()`.\n~~~"),
        (r"$$\left(a \qquad b\right)$$", r"$$\left(a \qquad b\right)$$"),
        (
            r"$$a \leftarrow b, \qquad c$$",
            '<div class="formulas">\n\n$$a \\leftarrow b,$$\n\n$$c$$\n\n</div>',
        ),
    ],
)
def test_prose_is_fitted_to_the_page(lesson, page):
    assert prose.for_the_page(lesson) == page


def test_blemishes_are_found():
    figure = Figure(figsize=(3, 2))
    ax = figure.subplots()
    ax.plot([0, 1], label="a line")
    ax.legend(loc="center")
    ax.set(xticks=[0.5, 0.51], xlabel="x", title="1 cancers")
    assert {"a legend covers a curve", "the ticks of 'x' pile up", "1 cancers"} <= {
        *blemishes(figure)
    }
