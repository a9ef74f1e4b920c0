import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.stats import multivariate_normal

from solutions_pkg import covariance_matrix, gaussian_log_density, shrink_covariance

SEEDS = st.integers(0, 2**32)


def cloud(rng, n, d):
    return rng.normal(size=(n, d)) @ (rng.uniform(size=(d, d)) + d * np.eye(d))


@given(SEEDS, st.integers(1, 8))
def test_agrees_with_numpy_and_scipy_near_and_far(seed, d):
    X = cloud(np.random.default_rng(seed), 30, d)
    mean, cov = X.mean(axis=0), covariance_matrix(X)
    np.testing.assert_allclose(cov, np.atleast_2d(np.cov(X, rowvar=False)))
    for rows in (X, 1e6 * X):
        expected = multivariate_normal(mean, cov).logpdf(rows)
        np.testing.assert_allclose(gaussian_log_density(rows, mean, cov), expected)


@given(SEEDS)
def test_a_change_of_units_only_shifts_the_log_density(seed):
    rng = np.random.default_rng(seed)
    X, units = cloud(rng, 30, 5), 10 ** rng.uniform(-60, 60, 5)
    plain, scaled = (
        gaussian_log_density(rows, rows.mean(axis=0), covariance_matrix(rows))
        for rows in (X, X * units)
    )
    np.testing.assert_allclose(scaled + np.log(units).sum(), plain)


def test_a_large_offset_leaves_the_covariance_alone():
    X = cloud(np.random.default_rng(0), 50, 3).round()
    np.testing.assert_allclose(covariance_matrix(X + 1e15), covariance_matrix(X))


@given(SEEDS, st.integers(2, 15), st.sampled_from(["few rows", "a sum", "constant"]))
def test_a_singular_covariance_is_refused_in_any_units(seed, d, cause):
    rng = np.random.default_rng(seed)
    X = cloud(rng, d if cause == "few rows" else 40, d)
    if cause != "few rows":
        X[:, 0] = X[:, 1:].sum(axis=1) if cause == "a sum" else 0.1
    X *= 10 ** rng.uniform(-9, 9, d)
    cov = covariance_matrix(X)
    with pytest.raises(ValueError, match="singular"):
        gaussian_log_density(X, X[0], cov)
    if cause != "constant":
        assert np.isfinite(gaussian_log_density(X, X[0], shrink_covariance(cov, 0.01))).all()


def test_a_very_thin_cloud_is_not_singular():
    r = 1 - 1e-10
    peak = gaussian_log_density([[0, 0]], [0, 0], [[1, r], [r, 1]])
    assert peak == pytest.approx(-np.log(2 * np.pi) - 0.5 * np.log(2e-10))


def test_shrinkage_keeps_the_variances_and_scales_the_rest():
    np.testing.assert_allclose(shrink_covariance([[4, 2], [2, 9]], 0.25), [[4, 1.5], [1.5, 9]])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: covariance_matrix([[1, 2]]), "two rows"),
        (lambda: shrink_covariance(np.eye(2), 1.5), "from 0 to 1"),
        (lambda: gaussian_log_density([[np.nan]], [0], [[1]]), "X has NaN"),
        (lambda: gaussian_log_density([[1, 2]], [0], [[1]]), "d is 2 in X but 1 in mean"),
        (lambda: gaussian_log_density([[1, 2]], [0, 0], [[1, 2], [2, 1]]), "positive definite"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
