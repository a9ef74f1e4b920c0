import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.stats import norm

from course import data
from solutions_pkg import bayes_posterior, class_likelihoods, log_joint, most_probable, normal_pdf

CATCH = list(data.fish().values())
PRIOR = np.array([len(lengths) for lengths in CATCH]) / 7
MEANS = np.array([lengths.mean() for lengths in CATCH])
VARIANCES = np.array([lengths.var(ddof=1) for lengths in CATCH])


def test_the_fish_table():
    densities = class_likelihoods([0.82], MEANS, np.sqrt(VARIANCES))
    posterior = bayes_posterior(PRIOR, densities)[0]
    assert pytest.approx([2 / 7, 3 / 7, 2 / 7]) == PRIOR
    assert pytest.approx([1.105, 0.74, 0.285]) == MEANS
    assert pytest.approx([0.07605, 0.0208, 0.00125]) == VARIANCES
    assert densities[0, :2] == pytest.approx([0.848080, 2.371722], abs=1e-6)
    assert posterior[:2] == pytest.approx([0.192498, 0.807502], abs=1e-6)
    assert (f"{densities[0, 2]:.1e}", f"{posterior[2]:.1e}") == ("2.1e-49", "4.9e-50")


def test_the_variance_for_the_deviation_gives_a_nearly_right_posterior():
    posterior = bayes_posterior(PRIOR, class_likelihoods([0.82], MEANS, VARIANCES))[0]
    assert posterior[:2] == pytest.approx([0.210, 0.790], abs=5e-4)


@given(st.integers(0, 2**32), st.integers(1, 20), st.integers(1, 6))
def test_agrees_with_scipy_and_posteriors_add_up_to_one(seed, n, classes):
    rng = np.random.default_rng(seed)
    x, mus, sigmas = rng.normal(size=n), rng.normal(size=classes), rng.uniform(0.5, 3, classes)
    prior = rng.dirichlet(np.ones(classes))
    likelihood = class_likelihoods(x, mus, sigmas)
    np.testing.assert_allclose(likelihood, norm.pdf(x[:, None], mus, sigmas))
    np.testing.assert_allclose(bayes_posterior(prior, likelihood).sum(axis=1), 1)
    far = norm.logpdf(1e4 * x[:, None], mus, sigmas) + np.log(prior)
    np.testing.assert_allclose(log_joint(1e4 * x, mus, sigmas, prior), far)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: normal_pdf([np.nan], 0, 1), "x has NaN"),
        (lambda: normal_pdf([1], 0, 0), "sigma has .* zero"),
        (lambda: normal_pdf([], 0, 1), "x is empty"),
        (lambda: normal_pdf(["long"], 0, 1), "x must be .* numbers"),
        (lambda: bayes_posterior([0.5, 0.5], [[1, 2, 3]]), "K is 2 in prior but 3 in likelihood"),
        (lambda: bayes_posterior([0.5, 0.5], [1, 2]), r"likelihood must have shape \(n, K\)"),
        (lambda: bayes_posterior([0.5, 0.5], [[0, 0]]), "zero likelihood"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("labels", [[1, "a"], [("x", 1), ("x", 2)], [True, False], [b"a", b"b"]])
def test_labels_come_back_as_they_were_given(labels):
    assert list(most_probable([[0, 1], [1, 0]], labels)) == labels[::-1]
