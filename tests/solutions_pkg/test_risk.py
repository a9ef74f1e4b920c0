import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.integrate import quad
from scipy.optimize import minimize_scalar
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from solutions_pkg import (
    bayes_posterior,
    bayes_threshold,
    class_likelihoods,
    knn_predict,
    lda_threshold,
    pooled_variance,
    threshold_risk,
)
from solutions_pkg.simulation import draw_two_normals

SEEDS = st.integers(0, 2**32)
ONE_NEIGHBOUR_LIMIT = 0.033488


@pytest.mark.parametrize(
    ("prior0", "threshold", "risk"), [(0.6, 0.101366, 0.022205), (0.75, 0.274653, 0.019156)]
)
def test_the_bayes_risks(prior0, threshold, risk):
    t = bayes_threshold(-2, 2, 1, prior0)
    assert t == pytest.approx(threshold, abs=5e-7)
    assert threshold_risk(t, -2, 2, 1, prior0) == pytest.approx(risk, abs=5e-7)


def test_the_cost_of_the_prior_shift():
    t = bayes_threshold(-2, 2, 1, 0.6)
    assert threshold_risk(t, -2, 2, 1, 0.75) == pytest.approx(0.020555, abs=5e-7)


def test_the_limit_of_one_neighbour():
    def disagreement(x):
        likelihood = class_likelihoods([x], [-2, 2], [1, 1])
        return 2 * bayes_posterior([0.6, 0.4], likelihood).prod() * (likelihood[0] @ [0.6, 0.4])

    assert quad(disagreement, -10, 10)[0] == pytest.approx(ONE_NEIGHBOUR_LIMIT, abs=5e-7)


def test_one_neighbour_reaches_its_limit():
    rng = np.random.default_rng(0)
    errors = []
    for _ in range(100):
        training, (x, y) = (draw_two_normals(600, 400, rng) for _ in range(2))
        errors.append(np.mean(knn_predict(*training, x, 1) != y))
    assert np.mean(errors) == pytest.approx(ONE_NEIGHBOUR_LIMIT, abs=0.0015)


@given(st.floats(-5, 5), st.floats(1, 4), st.floats(0.5, 2), st.floats(0.2, 0.8))
def test_the_bayes_threshold_has_the_least_risk(mu0, gap, sigma, prior0):
    world = (mu0, mu0 + gap, sigma, prior0)
    t = bayes_threshold(*world)
    best = minimize_scalar(threshold_risk, args=world, bounds=(t - 1, t + 2))
    assert t == pytest.approx(best.x, abs=1e-3)


def test_a_tiny_risk_keeps_its_digits():
    assert threshold_risk(0, -20, 20, 1, 0.3) == pytest.approx(norm.cdf(-20), rel=1e-12, abs=0)


@given(SEEDS)
def test_lda_agrees_with_scikit_learn(seed):
    x, y = draw_two_normals(30, 12, np.random.default_rng(seed))
    model = LinearDiscriminantAnalysis(solver="lsqr").fit(x[:, None], y)
    # This solver divides the pooled squares by n.
    variance = model.covariance_.item() * 42 / 40
    middle = model.means_.mean()
    push = -model.intercept_.item() / model.coef_.item() - middle
    assert pooled_variance(x, y) == pytest.approx(variance)
    assert lda_threshold(x, y) == pytest.approx(middle + push * 42 / 40)


@pytest.mark.parametrize(("scale", "offset"), [(1e-12, 0), (1e12, 0), (1, 1e9)])
def test_lda_follows_a_change_of_units(scale, offset):
    x, y = draw_two_normals(30, 12, np.random.default_rng(0))
    moved = lda_threshold(x * scale + offset, y)
    assert (moved - offset) / scale == pytest.approx(lda_threshold(x, y), abs=1e-5)


def test_a_class_of_one_adds_nothing_to_the_pooled_variance():
    assert pooled_variance([1, 3, 50], ["a", "a", "b"]) == 2


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: threshold_risk(0, -2, 2, 0, 0.5), "sigma has"),
        (lambda: threshold_risk(0, -2, 2, 1, 60), "prior0 must be a probability"),
        (lambda: bayes_threshold(2, -2, 1, 0.5), "must be below"),
        (lambda: bayes_threshold(-2, 2, 1, 1), "strictly between"),
        (lambda: pooled_variance([1, 2], [0, 1]), "single observation"),
        (lambda: pooled_variance([1, np.nan], [0, 0]), "x has NaN"),
        (lambda: lda_threshold([1, 2, 3], [1, 1, 2]), "labels 0 and 1"),
        (lambda: lda_threshold([1, 1, 3, 3], [0, 0, 1, 1]), "does not vary"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
