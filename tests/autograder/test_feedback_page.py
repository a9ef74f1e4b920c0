"""Feedback has all that the student wrote: formulas, pictures and added cells."""

import base64

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, strategies as st

from autograder.model.markup import students_markdown
from tests.courses import (
    answered,
    bayeslab,
    cell,
    feedback,
    hand_in,
    index_of,
    plain_course,
    table,
    write,
)
from tests.marking import picture

PLOTLY = """
from IPython.display import display
display({"application/vnd.plotly.v1+json": {"data": []}}, raw=True)
"""


def formulas(text):
    """Each as its rows."""
    found = BeautifulSoup(students_markdown(text), "html.parser").select("math")
    return [[row.text for row in each.select("mtr") or [each]] for each in found]


@pytest.mark.parametrize(
    "text",
    [
        r"$$\begin{aligned} a &= b \\ -c &= d \end{aligned}$$",
        "So\n\\begin{align*}\na &= b \\\\[2pt]\n- c &= d \\label{x}\n\\end{align*}\nas wanted.",
        "$$\na\n=\nb \\\\\n- c = d\n$$",
        r"\[ a = b \\ -c = d \]",
        r"$\begin{gathered} a = b \\ -c = d \end{gathered}$",
    ],
)
def test_a_formulas_rows_stay_apart(text):
    assert formulas(text) == [["a=b", "−c=d"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\(x\) and \\(y\\)", [["x"], ["y"]]),
        ("$$x$$ and\n$$y$$", [["x"], ["y"]]),
        (r"\begin{align} a &= b \end{align}", [["a=b(1)"]]),
        (r"$\text{a<b}$", [["a<b"]]),
        (r"`\(x\)`, as in \[1\]", []),
    ],
)
def test_formulas_are_found_as_they_are_typed(text, expected):
    assert formulas(text) == expected


PIECES = ["$", "$$", r"\(", r"\)", r"\begin{align}", r"\end{align}", r"\text{", "}", "\n", "`", '"']
PIECES += ["<img src=x onerror=1>", "<script>", "&#60;script>", r"\href{javascript:1}{a}", "\ud800"]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_no_formula_lets_markup_through(pieces):
    page = BeautifulSoup(students_markdown("".join(pieces)), "html.parser")
    assert not page.select("script, [onerror], [href^=javascript]")


def test_what_is_said_to_the_instructor_about_names_stays_out(tmp_path):
    course = plain_course(tmp_path / "course")
    inbox = write(tmp_path / "inbox" / "Sample Twin.ipynb", answered()).parent
    roster = write(tmp_path / "roster.csv", "id,name\ntwin1,Sample Twin\ntwin2,Sample Twin\n")
    bayeslab("grade", "ps1", inbox, "--roster", roster, cwd=course)
    (student,) = [name for name, row in table(course).items() if row["status"] != "missing"]
    assert "twin2" in table(course)[student]["note"]
    assert "twin2" not in feedback(course, student)


def test_pictures_added_cells_and_a_notice_for_plotly(tmp_path):
    course = plain_course(tmp_path / "course")
    pasted = base64.b64encode(picture() + bytes(60_000)).decode()
    written = (
        f"![](data:image/png;base64,{pasted}) ![mine](photos/My Photo.JPG) "
        '<img src="sketch.png" width=300> ![](lost.png) The end.'
    )
    notebook = answered(why=written)
    notebook.cells.insert(index_of(notebook, "why") + 1, cell("It goes on here.", kind="markdown"))
    notebook.cells.insert(index_of(notebook, "square_answer"), cell(PLOTLY))
    hand_in(course, "s1", notebook)
    hand_in(course, "s1", picture("jpeg"), name="my_photo-1.jpg")
    hand_in(course, "s1", picture(), name="sketch.png")
    bayeslab("grade", "ps1", cwd=course)

    page = BeautifulSoup(feedback(course, "s1"), "html.parser")
    kinds = [image["src"].partition(";")[0] for image in page.select("img")]
    assert kinds == ["data:image/png", "data:image/jpeg", "data:image/png"]
    for words in ("lost.png cannot be shown", "The end.", "It goes on here.", "interactive figure"):
        assert words in page.text
