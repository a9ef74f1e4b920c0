import numpy as np
import pytest
from hypothesis import given, strategies as st

from course.checking.comparisons.base import restore, store
from course.checking.comparisons.directions import Directions

W = np.array([[1.0, 0.0], [2.0, 1.0], [-1.0, 3.0]])


@given(st.integers(0, 2**32), st.integers(2, 6), st.integers(1, 4))
def test_sign_and_scale_are_free_and_are_not_stored(seed, d, n):
    rng = np.random.default_rng(seed)
    right = rng.normal(size=(d, n))
    yours = right * rng.choice([-1, 1], n) * 10.0 ** rng.integers(-200, 200, n)
    same = Directions()
    assert same.mismatch(yours.tolist(), same.keep(right)) is None
    assert same.mismatch(yours[:, 0], same.keep(right[:, 0])) is None
    np.testing.assert_allclose(same.keep(yours), same.keep(right))


def test_the_complex_type_that_eig_returns_is_accepted():
    assert Directions().mismatch(W.astype(complex), W) is None


def test_only_coordinates_may_have_another_origin():
    moved = -3 * W + [100, -7]
    assert restore(store(Directions(any_origin=True))).mismatch(moved, W) is None
    assert Directions().mismatch(moved, W)
    assert "constant" in Directions(any_origin=True).mismatch(np.full((3, 2), 0.1), W).problem


@pytest.mark.parametrize(
    ("got", "problem"),
    [
        (W[:, ::-1], "column 0 is out of order: it belongs in column 1"),
        (W + [0, 0.01], "column 1 is not right"),
        (W * [[1], [-1], [1]], "column 0 is not right"),
        (W * [1, 0], "column 1 is all zeros"),
        (W * np.nan, "NaN"),
        (W.T, "shape (2, 3)"),
        (None, "real numbers"),
    ],
)
def test_a_wrong_answer_is_told_why(got, problem):
    assert problem in Directions().mismatch(got, W).problem


def test_nothing_matches_a_mistake_that_gives_nan():
    assert Directions().mismatch(W, Directions().keep(W * np.nan))
