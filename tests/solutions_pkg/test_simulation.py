import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.stats import sem, ttest_rel

from solutions_pkg import lda_threshold, paired_difference, simulate_errors, threshold_risk
from solutions_pkg.simulation import draw_two_normals, risk_simulation


def draw_test(rng):
    return draw_two_normals(150, 50, rng)


def test_the_simulation_of_lesson_4():
    training = draw_two_normals(300, 200, np.random.default_rng(4))
    errors = risk_simulation(*training)
    kde, knn, lda = errors.T
    assert errors.shape == (1000, 3)
    assert errors.mean(axis=0) == pytest.approx([0.0200, 0.0195, 0.0210], abs=5e-5)
    assert abs(lda.mean() - threshold_risk(lda_threshold(*training), -2, 2, 1, 0.75)) < 3 * sem(lda)
    gap, paired = paired_difference(kde, knn)
    unpaired = np.hypot(sem(kde), sem(knn))
    assert unpaired == pytest.approx(0.0004, abs=5e-5)
    assert 2 * paired < gap < 2 * unpaired


def test_rules_share_each_test_set_and_the_sets_differ():
    errors = simulate_errors([lambda x: x > 0] * 2, draw_test, 20, 13)
    np.testing.assert_array_equal(errors[:, 0], errors[:, 1])
    assert np.ptp(errors) > 0


@given(st.integers(0, 2**32), st.integers(2, 50))
def test_the_paired_difference_agrees_with_scipy(seed, m):
    a, b = np.random.default_rng(seed).normal(size=(2, m))
    mean, error = paired_difference(a, b)
    assert mean / error == pytest.approx(ttest_rel(a, b).statistic)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: paired_difference([1], [2]), "at least two pairs"),
        (lambda: paired_difference([1, 2], [1, 2, 3]), "m is 2 in a but 3 in b"),
        (lambda: simulate_errors([], draw_test, 5, 13), "at least one rule"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
