"""The words of a checks.py: defaults, docstrings and edits."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from course.checking import Case, Lesson
from course.checking.judge import caller_in, judge
from course.checking.notes import read_notes
from course.references.edits import DoesNotFit, edited

CODE = 'def f(x, xs):\n    """x and xs."""\n    y = x**2  # x\n    return y + xs["x"].max()'


def passes(exercise, answer):
    return judge(exercise.draw(0), caller_in({exercise.name: answer})).passed


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        ([1 / 3, 2.0], [0.333, 2], [0.33, 2]),
        (1000, 1000.0, 1001),
        ("salmon", "salmon", "herring"),
        (("salmon", 2 / 3), ["salmon", 0.667], ["salmon", 0.6]),
    ],
)
def test_a_value_has_a_default_comparison(value, right, wrong):
    exercise = Lesson().value("v", value)
    assert passes(exercise, right) and not passes(exercise, wrong)


@pytest.mark.parametrize(
    "result",
    [
        lambda x: x / 3,
        lambda x: np.where(x > 1, "large", "small"),
        lambda x: (x / 3, x.mean(), str(x.max())),
        lambda x: {"mean": x.mean() / 3, "name": str(x.max())},
    ],
)
def test_a_reference_and_its_cases_are_enough(result):
    def f(x):
        return result(x)

    exercise = Lesson().exercise(f)(lambda rng: [Case("three numbers", x=np.arange(3.0))])
    assert passes(exercise, f) and not passes(exercise, lambda x: f(x + 1))


def test_an_input_that_would_be_dropped_is_an_error_that_names_its_case():
    cases = [Case("plain", number=1.5), Case("to one place", number=1.25, ndigits=1)]
    with pytest.raises(ValueError, match="'to one place' of round has the input ndigits"):
        Lesson().exercise(round)(lambda rng: cases).draw(0)


@pytest.mark.parametrize(
    ("edits", "old", "new"),
    [
        (["x ** 2 -> x"], "x**2", "x"),
        (["xs -> ys"], "+ xs", "+ ys"),
        (["['x'] ->"], '["x"]', ""),
        (["return y"], 'y + xs["x"].max()', "y"),
        (["max -> min", "min() -> min(0)"], "max()", "min(0)"),
    ],
)
def test_an_edit_changes_whole_words_of_the_code_alone(edits, old, new):
    assert edited(CODE, edits) == CODE.replace(old, new)


@pytest.mark.parametrize("edit", ["ma -> mi", "and -> or", "f -> g"])
def test_an_edit_of_what_is_not_there_does_not_fit(edit):
    with pytest.raises(DoesNotFit):
        edited(CODE, [edit])


@given(st.lists(st.text("ab:$\\>", min_size=1), min_size=1), st.integers(1, 4))
def test_a_hint_is_the_same_however_it_is_wrapped(words, width):
    lines = [" ".join(words[i : i + width]) for i in range(0, len(words), width)]
    (note,) = read_notes("The author's own words.\n    Hint: " + "\n        ".join(lines))
    assert note.text == " ".join(words)


def test_latex_that_has_lost_a_backslash_is_refused():
    with pytest.raises(ValueError, match='with r"""'):
        read_notes("Hint: Use $\theta$.")
