import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.special import softmax
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score, roc_curve

from course import data
from solutions_pkg import (
    bayes_posterior,
    choose_actions,
    least_risk_actions,
    loss_threshold,
    mean_loss,
    reliability,
    roc_area,
    roc_points,
    shift_priors,
    temper,
    with_reject,
)

generators = st.integers(0, 2**32).map(np.random.default_rng)
LOSS = [[0, 1], [10, 0]]


@given(generators, st.integers(2, 5), st.integers(1, 6))
def test_no_action_has_less_risk_than_the_one_chosen(rng, classes, actions):
    posterior, loss = rng.dirichlet(np.ones(classes), 20), rng.normal(size=(classes, actions))
    for row, chosen in zip(posterior, least_risk_actions(posterior, loss)):
        risks = [sum(row * column) for column in loss.T]
        assert risks[chosen] == pytest.approx(min(risks))


@given(generators)
def test_the_threshold_is_where_the_action_changes(rng):
    loss = rng.random((2, 2)) + rng.uniform(1, 20, (2, 2)) * (1 - np.eye(2))
    p = loss_threshold(loss) + np.array([-1e-6, 1e-6])
    assert least_risk_actions(np.column_stack([1 - p, p]), loss).tolist() == [0, 1]


@given(generators)
def test_rejecting_follows_chows_rule(rng):
    posterior = rng.dirichlet(np.full(4, 0.2), 50)
    actions = least_risk_actions(posterior, with_reject(1 - np.eye(4, dtype=int), 0.2))
    assert (actions == np.where(posterior.max(axis=1) < 0.8, 4, posterior.argmax(axis=1))).all()


def test_mean_loss_reads_rows_as_classes():
    assert mean_loss([0, 1, 1, 1], [True, False, False, True], LOSS) == 21 / 4


@given(generators)
def test_shifting_priors_is_bayes_rule_with_the_new_ones(rng):
    likelihood, (old, new) = rng.random((9, 3)), rng.dirichlet(np.ones(3), 2)
    shifted = shift_priors(bayes_posterior(old, likelihood), old, new)
    np.testing.assert_allclose(shifted, bayes_posterior(new, likelihood))


@given(generators, st.integers(2, 60), st.integers(0, 3))
def test_roc_agrees_with_scikit_learn_with_and_without_ties(rng, n, digits):
    y = rng.permutation(np.append([0, 1], rng.integers(2, size=n - 2)))
    scores = rng.normal(y).round(digits)
    points = roc_points(y, scores)
    np.testing.assert_allclose(points, roc_curve(y, scores, drop_intermediate=False)[:2])
    assert roc_area(*points) == pytest.approx(roc_auc_score(y, scores))


@given(generators, st.integers(1, 12))
def test_reliability_agrees_with_scikit_learn(rng, bins):
    confidence = np.append(rng.random(20), [0, 1])
    correct = rng.random(22) < confidence
    ours = reliability(confidence, correct, np.linspace(0, 1, bins + 1))
    np.testing.assert_allclose(ours, calibration_curve(correct, confidence, n_bins=bins)[::-1])


@given(generators, st.floats(0.1, 50))
def test_temper_agrees_with_scipy_far_from_zero(rng, temperature):
    scores = rng.normal(rng.normal(0, 1e4, (6, 1)), 5, (6, 3))
    scores[0, 0] = -np.inf
    np.testing.assert_allclose(temper(scores, temperature), softmax(scores / temperature, axis=1))


def test_the_challenge_answer_does_not_depend_on_units():
    table = data.activity()
    X, y = table.iloc[:, :12].to_numpy(), np.unique(table["class"], return_inverse=True)[1]
    new, loss = table["subject"] == 1, with_reject(8 * (1 - np.eye(7)), 1)
    Z = X * np.logspace(-8, 8, 12)
    actions = choose_actions(X[~new], y[~new], loss, X[new])
    assert (actions == choose_actions(Z[~new], y[~new], loss, Z[new])).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mean_loss([0, -1], [0, 0], LOSS), "row and column numbers"),
        (lambda: mean_loss([0, 1], [0, 2], LOSS), "row and column numbers"),
        (lambda: mean_loss([], [], LOSS), "y is empty"),
        (lambda: least_risk_actions([[0.2, 0.3, 0.5]], LOSS), "K is 3 in posterior but 2 in loss"),
        (lambda: least_risk_actions([[np.nan, 1]], LOSS), "posterior has NaN"),
        (lambda: loss_threshold([[1, 0], [0, 1]]), "cheaper"),
        (lambda: loss_threshold([[0, 1, 1], [1, 0, 1]]), "2 by 2"),
        (lambda: shift_priors([[1, 0]], [0, 1], [0.5, 0.5]), "old_prior has .* zero"),
        (lambda: shift_priors([[1, 0]], [0.5, 0.5], [0, 1]), "new prior is zero"),
        (lambda: roc_points([1, 1], [0.2, 0.4]), "both 0 and 1"),
        (lambda: roc_area([1, 0], [1, 0]), "never decrease"),
        (lambda: reliability([0.4], [True], [0.5, 1]), "span every confidence"),
        (lambda: temper([[0, 1]], 0), "temperature has .* zero"),
        (lambda: temper([[-np.inf, -np.inf]], 1), "zero probability"),
        (lambda: choose_actions(np.ones((2, 12)), [0, 0], LOSS, np.ones((1, 12))), "every row"),
        (lambda: choose_actions(np.zeros((2, 12)), [0, 1], LOSS, np.ones((1, 12))), "positive"),
        (lambda: choose_actions(np.ones((2, 12)), [0, 1], LOSS, np.ones((1, 12))), "definite"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
