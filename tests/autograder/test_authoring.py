"""An instructor's own lesson: new, build, audit, handout and grade."""

import zipfile

import pytest

from autograder.authoring.audit.mutants import mutants
from autograder.authoring.scaffold import init_course, new_lesson
from tests.courses import (
    bayeslab,
    copy_of,
    gradebook,
    hand_in,
    lesson_answered,
    plain_course,
    table,
)

pytestmark = pytest.mark.xdist_group("authoring")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    course = init_course(tmp_path_factory.mktemp("own"), ["01_fish"])
    new_lesson(course, "own")
    return course.root


@pytest.fixture
def course(original, tmp_path):
    return copy_of(original, tmp_path / "course")


def edit(course, name, old, new):
    path = course / "source" / "own" / name
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_a_new_lesson_goes_all_the_way(course):
    assert "Up to date: 01_fish, own" in bayeslab("build", "--check", cwd=course)
    assert "(100.0%)" in bayeslab("audit", "own", "--seeds", 5, cwd=course)
    bayeslab("handout", "own", cwd=course)
    names = zipfile.ZipFile(course / "own-handout.zip").namelist()
    assert [name for name in names if "own" in name.split(".")[0].split("/")] == [
        "course/lessons/own.checks.json",
        "own.ipynb",
    ]
    assert not [name for name in names if "01_fish" in name]
    wrong = "def sample_variance(x): return x.var()"
    hand_in(course, "sample", lesson_answered(course, "own", sample_variance_answer=wrong), "own")
    bayeslab("grade", "own", cwd=course)
    assert table(course, "own")["sample"]["sample_variance"] == "0"
    assert "This was divided by n." in (course / "grades" / "own.html").read_text(encoding="utf-8")


def test_an_edit_is_stale_until_it_is_built(course):
    edit(course, "own.md", "Say here", "Tell here")
    edit(course, "checks.py", "Start with", "Begin with")
    said = bayeslab("build", "--check", "own", cwd=course, ok=False)
    assert all(
        name in said
        for name in ["release/own/own.ipynb", "source/own/own.ipynb", "own.checks.json"]
    )
    assert "stale" in bayeslab("handout", "own", cwd=course, ok=False)
    bayeslab("build", "own", cwd=course)
    bayeslab("build", "--check", "own", cwd=course)


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        (
            "own.md",
            " points=2",
            "",
            "own.md, cell 4 ('def sample_variance(x):'): say what it is worth",
        ),
        ("own.md", "points=2\n", "points=2\n### BEGIN SOLUTION\n", "own.md, cell 4"),
        ("own.md", 'start("own")', 'start("01_fish")', 'must be start("own")'),
        (
            "checks.py",
            "x=rng.normal(",
            "ddof=0, x=rng.normal(",
            "'many numbers' of sample_variance",
        ),
        ("checks.py", "Hint: Square", "Hnit: Square", "line 16: ValueError: 'Hnit: Square"),
        ("own.md", "0.9]", "oops]", "NameError"),
        (
            "own.md",
            'answer="sample_variance"',
            'answer="other"',
            "the master has the exercise other",
        ),
        ("checks.py", "rng.normal(", "rng.abnormal(", "checks.py, line 31: AttributeError"),
    ],
)
def test_errors_name_the_place_and_change_nothing(course, name, old, new, said):
    release = (course / "release" / "own" / "own.ipynb").read_bytes()
    edit(course, name, old, new)
    assert said in bayeslab("build", "own", cwd=course, ok=False)
    assert (course / "release" / "own" / "own.ipynb").read_bytes() == release


def test_the_audit_finds_weak_checks(course):
    edit(
        course,
        "checks.py",
        '    yield Case("three',
        '    yield Case("fixed", x=np.ones(2))\n    return\n    yield Case("three',
    )
    said = bayeslab("audit", "own", "--seeds", 2, cwd=course, ok=False)
    assert "the mistake `divided_by_n`" in said and "survivor: len(x) - 1 -> len(x) + 1" in said
    assert "hidden cases are the public ones" in said


def test_nothing_is_overwritten_or_leaked(course, tmp_path):
    assert "already has" in bayeslab("init", course, ok=False)
    assert "already exists" in bayeslab("new", "own", cwd=course, ok=False)
    assert "c.CourseDirectory.ignore" in bayeslab(
        "new", "own", cwd=plain_course(tmp_path / "plain"), ok=False
    )


def test_every_kind_of_mutant_is_made():
    changes = {
        m.change for m in mutants("def f(a, b):\n    return g(a.T, b).max(axis=0) + 2.0 * (a < b)")
    }
    assert {"a < b -> a <= b", "axis=0 -> axis=1", "g(a.T, b) -> g(b, a.T)", "a.T -> a"} <= changes
    assert {
        "2.0 * (a < b) -> 2.0 / (a < b)",
        "2.0 * (a < b) -> 4.0 * (a < b)",
        "2.0 * (a < b) -> a < b",
    } <= changes


def test_stock_nbgrader_knows_the_lessons_of_a_new_course(tmp_path):
    with gradebook(init_course(tmp_path, ["01_fish"]).root) as book:
        assert book.find_assignment("01_fish").max_score == 20
