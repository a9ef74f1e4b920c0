"""A plain course: what feedback may show, which figures are drawn, and which cells are skipped."""

import base64
import contextlib
import json

import pytest
from nbformat import v4

from autograder.grading.prepare import prepare
from autograder.grading.redraw import redraw
from autograder.grading.settings import run_setup
from autograder.model.course import Course
from autograder.sandbox.runner import Runner
from tests.courses import (
    answered,
    bayeslab,
    cell,
    feedback,
    graded,
    grades,
    hand_in,
    hidden,
    index_of,
    lesson_record,
    notebook,
    plain_course,
    region,
    released,
    solution,
    write,
)

pytestmark = pytest.mark.xdist_group("plain runs")
SECRET = "8642"
SAVED = base64.b64encode(b"a sample picture").decode()
RIGHT = {
    "double_answer": "def double(x):\n    return 2 * x",
    "half_answer": "def half(x):\n    return x / 2",
    "plot_answer": "figure, ax = plt.subplots()\nax.scatter([0, 1], [0, 1], c=[0, 1]);",
}
KEEPS = """import sys
seen = []
def double(x):
    seen.extend([x, In[-1]])
    open('kept', 'a').write(str(seen))
    return 2 * x
"""
TELLS = {
    "prints": "print(seen)\n" + RIGHT["half_answer"],
    "raises": "raise ValueError(seen)",
    "raises in a visible test": "def half(x):\n    raise ValueError(seen)",
    "names an error": "def half(x):\n    if x > 9:\n"
    "        raise type(f'E{seen[2]}', (Exception,), {})\n    return x / 2",
    "writes to stderr": "def half(x):\n    print(seen, file=sys.stderr)\n    return x / 2",
    "displays": "display({'text/html': str(seen), 'text/plain': str(seen)}, raw=True)",
}


def master():
    skipped = cell("raise SystemExit(double := None)", "skipped", locked=True)
    skipped.metadata["tags"] = ["skip-execution"]
    return notebook(
        cell("%autosave 60\nimport matplotlib.pyplot as plt", "setup", locked=True),
        solution("def double(x):\n" + region("return 2 * x"), "double_answer"),
        skipped,
        graded(
            "assert double(1) == 2" + hidden(f"half_of = 20\nassert double({SECRET})"), "double", 1
        ),
        solution("def half(x):\n" + region("return x / 2"), "half_answer"),
        graded("assert half(2) == 1" + hidden("assert half(half_of) == 10"), "half", 1),
        solution(region(RIGHT["plot_answer"].replace("\n", "; "), ""), "plot_answer"),
        # The points have colours of their own only once they are drawn.
        graded("assert len(ax.collections[0].get_facecolors()) == 2", "plot", 1),
    )


def second_master():
    return notebook(
        solution(region("open('kept', 'w').close()", ""), "note_answer"),
        graded("open('kept').close()", "note", 1),
    )


def with_saved_figure(submission):
    shown = v4.new_output("display_data", {"image/png": SAVED})
    submission.cells[index_of(submission, "plot_answer")].outputs = [shown]
    return submission


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = plain_course(tmp_path_factory.mktemp("plain"), master=master())
    write(folder / "source" / "ps1" / "ps1b.ipynb", second_master())
    write(folder / "source" / "ps1" / "big.csv", "1\n" * 200_000)
    reads = answered(released(second_master()), note_answer="print(open('kept').read())")

    def work(**answers):
        return answered(released(master()), **RIGHT | answers)

    for student, code in TELLS.items():
        hand_in(folder, student, with_saved_figure(work(double_answer=KEEPS, half_answer=code)))
    hand_in(folder, "prints", reads, name="ps1b.ipynb")
    hand_in(folder, "saved", with_saved_figure(work()))
    hand_in(folder, "unsaved", work())
    hand_in(folder, "wrong", work(half_answer="print('trying')\ndef half(x):\n    return x[0]"))
    hand_in(folder, "half right", work(half_answer="def half(x):\n    return 1"))
    skips = work()
    skips.cells.insert(2, cell("del double"))
    skips.cells[2].metadata["tags"] = ["skip-execution"]
    skips.cells[index_of(skips, "plot")].metadata["tags"] = ["skip-execution"]
    skips.cells[index_of(skips, "plot_answer")].source = "ax = None"
    hand_in(folder, "skips", skips)
    bayeslab("grade", "ps1", cwd=folder)
    return folder


def items(course, student):
    return {item.grade_id: item for item in grades(course)[student].items}


def scores(course, student):
    return [items(course, student)[name].score for name in ("double", "half", "plot")]


@pytest.mark.parametrize("student", TELLS)
def test_a_notebook_that_keeps_what_it_sees_cannot_show_it(course, student):
    pages = [path.read_text() for path in (course / "feedback" / student).rglob("*.html")]
    outputs = [
        each.get("outputs")
        for path in (course / "autograded" / student).rglob("*.ipynb")
        for each in json.loads(path.read_bytes())["cells"]
    ]
    assert len(pages) == 2 and items(course, student)["double"].score == 1
    assert SECRET not in f"{pages}{outputs}{grades(course)[student]}"
    assert "HIDDEN" not in str(pages)


def test_feedback_still_shows_what_the_student_would_see(course):
    assert "[1, " in items(course, "prints")["half"].answers[0].outputs[0]["text"]
    assert "[1, " in items(course, "prints")["note"].answers[0].outputs[0]["text"]
    wrong = items(course, "wrong")["half"]
    assert wrong.answers[0].outputs[0]["text"] == "trying\n"
    assert "return x[0]\nTypeError: 'int' object is not subscriptable" in wrong.message
    assert items(course, "half right")["half"].message == (
        "A hidden test failed, with AssertionError."
    )


def test_hidden_tests_run_in_their_places(course):
    """The second uses a name that the first sets, and the next notebook finds the file."""
    assert scores(course, "prints") == [1, 1, 1] and items(course, "prints")["note"].score == 1
    assert scores(course, "half right") == [1, 0, 1]


def test_a_student_may_skip_their_own_cells_but_not_a_test(course):
    assert scores(course, "skips") == [1, 1, 0]


def test_a_saved_figure_is_shown_as_saved_and_a_missing_one_is_drawn(course):
    assert scores(course, "saved") == scores(course, "unsaved") == [1, 1, 1]
    (saved,) = items(course, "saved")["plot"].answers[0].outputs
    (drawn,) = items(course, "unsaved")["plot"].answers[0].outputs
    assert saved["saved"] and SAVED in feedback(course, "saved")
    assert "saved" not in drawn and base64.b64decode(drawn["data"]["image/png"])[1:4] == b"PNG"


def test_a_marker_can_have_the_figures_drawn_again(course):
    setup = run_setup(Course(course), "ps1", [], True, course)
    with lesson_record(course) as lesson, contextlib.closing(Runner(setup)) as runner:
        work = lesson.record.files(lesson.works["raises"].counted)
        cells = redraw(runner, prepare(Course(course), "ps1", setup), work)["ps1"]
    (drawn,) = [
        o for ran in cells.values() for o in ran.outputs if "image/png" in o.get("data", ())
    ]
    assert drawn["data"]["image/png"] != SAVED and SECRET not in str(cells.values())


def test_a_large_table_is_stored_once(course):
    copies = list(course.glob("autograded/*/ps1/big.csv"))
    assert len(copies) == len(grades(course))
    assert len({path.stat().st_ino for path in copies}) == 1
    assert not copies[0].samefile(course / "source" / "ps1" / "big.csv")
