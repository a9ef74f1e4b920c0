"""The judge accepts what means the same, and says little but enough about the rest."""

import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra import numpy as arrays

from autograder.model.secret import secret_seed
from course.checking import Case, Close, Drawing, Labels, Lesson, Parts, Table
from course.checking.hidden import FullCheck, judge_fully
from course.checking.judge import blame_earlier, caller_in, judge
from course.checking.plain import Opaque, decode, encode


def carried(value):
    return decode(json.loads(json.dumps(encode(value))))


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
nested = st.recursive(
    scalars, lambda x: st.lists(x) | st.tuples(x, x) | st.dictionaries(scalars, x)
)
junk = st.recursive(
    scalars,
    lambda x: (
        st.lists(x, max_size=3)
        | st.dictionaries(
            st.sampled_from(["array", "text", "objects", "frame", "series", "dict"]), x
        )
    ),
)


@given(nested)
def test_plain_values_survive(value):
    assert carried(value) == value


@given(
    arrays.arrays(
        arrays.floating_dtypes() | arrays.integer_dtypes(),
        arrays.array_shapes(min_dims=0, min_side=0),
    )
)
def test_arrays_survive(array):
    np.testing.assert_array_equal(carried(array), array, strict=True)


def test_frames_survive_and_other_objects_do_not():
    frame = pd.DataFrame({"class": ["a", "b"], 7: [0.5, np.nan]}, pd.Index([3, 1], name="row"))
    pd.testing.assert_frame_equal(carried(frame), frame)
    assert carried([Fraction(1, 4), Decimal("0.5"), np.str_("a")]) == [0.25, 0.5, "a"]
    assert carried(iter([])) == Opaque("an iterator of type list_iterator")
    with pytest.raises(ValueError, match="not plain"):
        decode({"array": ["O", [1], "AAAAAAAAAAA="]})


TABLE = pd.DataFrame({"class": ["a", "b"], "prior": [0.25, 0.75]})


@pytest.mark.parametrize(
    ("same", "expected", "right", "wrong"),
    [
        (
            Close(),
            np.array([1.0, 2.0]),
            [[1, 2], (1, 2 + 1e-9), pd.Series([1, 2], [5, 4]), np.array([1, 2], object)],
            [[1, 2.001], [[1], [2]], ["1", "2"], [1, np.nan], [1, [2]], 1, None, [1, 2 + 1j]],
        ),
        (Close(), 0.5, [np.array([0.5]), np.float32(0.5)], [[0.5, 0.5], "0.5", ...]),
        (
            Labels(),
            np.array(["a", "b"]),
            [["a", "b"], pd.Categorical(["a", "b"])],
            [["b", "a"], "a", [0, 1]],
        ),
        (
            Table("class"),
            TABLE,
            [TABLE[::-1], TABLE.set_index("class"), TABLE.assign(n=3)],
            [
                TABLE[:1],
                TABLE.assign(prior=[0.75, 0.25]),
                TABLE[["class"]],
                pd.concat([TABLE] * 2),
                {},
            ],
        ),
        (
            Parts({"mean": Close(), "label": Labels()}),
            (1.0, "a"),
            [[1, "a"], {"label": "a", "mean": 1}],
            [("a", 1), (1,), (1, "a", 2)],
        ),
    ],
)
def test_comparisons_judge_meaning(same, expected, right, wrong):
    assert [same.mismatch(carried(value), expected) for value in right] == [None] * len(right)
    assert all(same.mismatch(carried(value), expected) for value in wrong)


def doubled(x):
    return 2 * x


@pytest.fixture
def exercise():
    @Lesson().exercise(doubled, hints=[], explanation="")
    def cases(rng):
        yield Case("three numbers", x=rng.uniform(1, 2, 3))
        yield Case("many numbers", x=rng.uniform(1, 2, 5000))

    cases.mistake("That is the square.")(lambda x: x**2)
    return cases


def verdict(exercise, source):
    namespace = {}
    exec(source, namespace)
    return judge(exercise.draw(0), caller_in(namespace))


@pytest.mark.parametrize(
    ("source", "status", "said"),
    [
        ("doubled = lambda x: list(x + x)", "passed", ""),
        ("", "unattempted", "not defined"),
        ("def doubled(x): raise NotImplementedError()", "unattempted", "Not attempted"),
        ("def f(): raise NotImplementedError()\ndef doubled(x): f()", "failed", "calls `f`"),
        ("doubled = lambda x: x * x", "failed", "That is the square."),
        ("doubled = print", "failed", "prints its result"),
        (
            "doubled = lambda x: 2 * x[:3]",
            "failed",
            "of shape (3,), and should be of shape (5000,)",
        ),
        ("doubled = lambda x: 3 * x", "failed", "3 of 3 entries are wrong"),
        (
            "import numpy\ndef doubled(x):\n    return numpy.dot(x, [1])",
            "failed",
            "`doubled`, line 3",
        ),
        ("import math\ndoubled = lambda x: math.exp(x)", "failed", "`math` take one number"),
        ("doubled = lambda x: x if x > 0 else -x", "failed", "need one truth value"),
        ("doubled = lambda x: x ^ 2", "failed", "a power is `**`"),
        ("doubled = lambda x: x + x[:2]", "failed", "lines shapes up"),
        ("def doubled(): pass", "failed", "could not be used"),
    ],
)
def test_what_the_student_is_told(exercise, source, status, said):
    found = verdict(exercise, source)
    assert found.status == status and said in found.message
    assert len(found.message.splitlines()) <= 8 and len(found.message) < 500


@given(junk)
def test_whatever_the_students_process_sends_only_fails(sent):
    check = Lesson().value("v", np.pi, hints=[], explanation="", same=Close()).draw(0)
    found = judge(check, lambda _: [{"value": sent}])
    assert found.status == "failed" and "3.14" not in found.message


def test_a_failure_on_hidden_inputs_alone_shows_none_of_them(exercise):
    full = FullCheck.draw(exercise, 99)
    secret = decode(full.hidden.examples[0].inputs)["x"]

    def fussy(x):
        assert x[0] != secret[0], x
        return 2 * x

    found = judge_fully(full, caller_in({"doubled": fussy}))
    assert (
        found.message
        == "It passes the public examples, but raises an error on a hidden one (three numbers)."
    )


def test_a_course_keeps_one_secret_seed_out_of_git(tmp_path):
    first, second = tmp_path / "a", tmp_path / "b"
    first.mkdir(), second.mkdir()
    assert secret_seed(first) == secret_seed(first) != secret_seed(second)
    assert (first / ".bayeslab" / ".gitignore").read_text() == "*\n"


def curve(ax, x):
    ax.plot(x, x**2, label="square")
    ax.set(xlabel="x", ylabel="y")
    ax.legend()


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (
            "plt.scatter(x[::-1], x[::-1] ** 2, c='r'); plt.legend(['Square']); "
            "plt.xlabel('a'); plt.ylabel('b'); plt.show()",
            "",
        ),
        ("ax.plot(x, x**2, label='square'); ax.legend()", "x axis has no label"),
        ("ax.plot(x, x**2); ax.set(xlabel='x', ylabel='y')", "no legend"),
        ("ax.plot(x, x**3)", "other points"),
    ],
)
def test_plots_are_judged_on_data_and_labels(body, said):
    @Lesson().exercise(
        curve, hints=[], explanation="", same=Drawing(), call="curve(ax, x)\ndrawing(ax)"
    )
    def cases(rng):
        yield Case("four points", x=np.arange(4.0))

    found = verdict(cases, f"import matplotlib.pyplot as plt\ndef curve(ax, x): {body}")
    assert found.passed == (not said) and said in found.message


def test_answers_that_fail_alike_share_a_digest(exercise):
    def outputs(body):
        return verdict(exercise, f"def doubled(x): {body}").outputs

    assert outputs("return 3 * x") == outputs("return [v + v + v for v in x]") != ""
    assert outputs("return 3 * x") != outputs("return 4 * x")
    assert outputs("return twice") == outputs("return y") != outputs("return x[9999]")
    assert outputs("return 2 * x") == outputs("raise NotImplementedError()") == ""


@pytest.mark.parametrize(
    ("body", "blamed"),
    [("2 * doubled(x)", True), ("helper(x)", True), ("5 * x", False), ("x.doubled", False)],
)
def test_only_an_earlier_exercise_that_is_called_is_blamed(body, blamed):
    def quadrupled(x):
        return 4 * x

    lesson = Lesson()
    for reference, needs in [(doubled, []), (quadrupled, ["doubled"])]:
        declare = lesson.exercise(reference, hints=[], explanation="", needs=needs)
        declared = declare(lambda rng: iter([Case("a number", x=1.5)]))
    source = f"doubled = lambda x: x\nhelper = lambda x: doubled(x)\nquadrupled = lambda x: {body}"
    found = blame_earlier(verdict(declared, source), ["doubled"])
    assert ("builds on `doubled`" in found.message) == blamed
