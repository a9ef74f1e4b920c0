import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.special import logsumexp, softmax
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB

from course import data
from solutions_pkg import (
    class_summaries,
    confusion_matrix,
    log_evidence,
    naive_bayes_posterior,
    naive_bayes_predict,
    naive_log_likelihood,
)
from tests.shared_data import shared_file

SEEDS = st.integers(0, 2**32)


def sample(seed, classes, d):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(classes), rng.integers(4, 20, classes)))
    return rng.normal(y[:, None], 2, (len(y), d)), y


def fitted_posterior(X, y):
    priors, means, sigmas = class_summaries(X, y, np.unique(y))
    return naive_bayes_posterior(X, priors, means, sigmas**2)


def test_on_planning_relax_it_is_worse_than_guessing_the_commonest_class():
    rows = np.loadtxt(shared_file("plrx.txt"))
    X, y = rows[:, :-1], rows[:, -1]
    assert X.shape == (182, 12)
    assert np.sum(naive_bayes_predict(X, y, X) != y) == 53
    assert np.sum(y != 1) == 52


def test_the_tumour_figures_that_the_lesson_quotes():
    X = data.tumours()
    y = X.pop("class")
    counts = confusion_matrix(y, naive_bayes_predict(X, y, X), ["benign", "malignant"])
    assert counts.tolist() == [[341, 16], [32, 180]]


@given(SEEDS, st.integers(1, 5), st.integers(1, 8))
def test_agrees_with_scikit_learn_given_the_same_divisor(seed, classes, d):
    X, y = sample(seed, classes, d)
    oracle = GaussianNB(var_smoothing=0).fit(X, y)
    oracle.var_ *= (oracle.class_count_ / (oracle.class_count_ - 1))[:, None]
    np.testing.assert_allclose(fitted_posterior(X, y), oracle.predict_proba(X), atol=1e-12)
    np.testing.assert_array_equal(naive_bayes_predict(X, y, X), oracle.predict(X))


@given(SEEDS, st.sampled_from([1, 12, 2000]), st.sampled_from([1e-6, 1, 1e6]))
def test_agrees_with_scipy_where_products_underflow_or_overflow(seed, d, unit):
    rng = np.random.default_rng(seed)
    X, means = unit * rng.normal(size=(4, d)), unit * rng.normal(0, 0.02, (3, d))
    sigmas, priors = unit * rng.uniform(0.98, 1.02, (3, d)), rng.dirichlet(np.ones(3))
    expected = norm.logpdf(X[:, None], means, sigmas).sum(axis=2)
    scores = np.log(priors) + expected
    np.testing.assert_allclose(naive_log_likelihood(X, means, sigmas**2), expected)
    np.testing.assert_allclose(log_evidence(priors, expected), logsumexp(scores, axis=1))
    posterior = naive_bayes_posterior(X, priors, means, sigmas**2)
    np.testing.assert_allclose(posterior, softmax(scores, axis=1))


@given(SEEDS)
def test_units_and_offsets_change_nothing(seed):
    X, y = sample(seed, 3, 3)
    moved = X * [1e-12, 1e12, 1] + [0, 0, 1e8]
    np.testing.assert_allclose(fitted_posterior(moved, y), fitted_posterior(X, y), atol=1e-5)


def test_summaries_follow_the_order_of_the_labels():
    priors, means, sigmas = class_summaries([[1], [3], [4], [7], [10]], list("aabbb"), ["b", "a"])
    np.testing.assert_allclose(priors, [0.6, 0.4])
    np.testing.assert_allclose(means, [[7], [2]])
    np.testing.assert_allclose(sigmas**2, [[9], [2]])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: class_summaries([[1], [2], [3]], [0, 0, 1], [0, 1]), "Class 1 needs at least 2"),
        (lambda: class_summaries([[0.1]] * 3, [0, 0, 0], [0]), "constant in class 0"),
        (lambda: class_summaries([[1], [2], [3]], [0, 0, 1], [0]), "each class of y exactly once"),
        (lambda: class_summaries([[1], [2], [3], [4]], [0, 0, 1, 1], [0, 0]), "exactly once"),
        (lambda: naive_bayes_posterior([[np.nan]], [1], [[0]], [[1]]), "X has NaN"),
        (lambda: naive_bayes_posterior([[1]], [1], [[0]], [[0]]), "variances has .* zero"),
        (lambda: naive_bayes_posterior([[1, 2]], [1], [[0]], [[1]]), "d is 2 in X but 1 in means"),
        (lambda: naive_bayes_predict([[1], [2]], [0, 0], []), "X_new is empty"),
        (lambda: log_evidence([1], [[-np.inf]]), "zero likelihood under every class"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
