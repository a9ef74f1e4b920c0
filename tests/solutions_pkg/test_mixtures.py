import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.integrate import quad
from scipy.stats import kstest, norm
from sklearn.mixture import GaussianMixture

from course import data
from solutions_pkg import (
    best_mixture,
    fit_mixture,
    m_step,
    mixture_bic,
    mixture_log_likelihood,
    mixture_of_normals_pdf,
    responsibilities,
    sample_mixture,
)

THREE = np.array([[0.25, 0.3, 0.45], [-9, -0.5, 8], [2, 3, 2.5]])
EVEN = np.array([[0.5, 0.5], [-5, 5], [2, 3]])
FLIPPERS = data.penguins()["flipper_length_mm"].to_numpy(dtype=float)
SEEDS = st.integers(0, 2**32)


def problem(seed, K):
    rng = np.random.default_rng(seed)
    x = sample_mixture(200, *THREE, rng)
    return x, (rng.dirichlet(np.full(K, 5)), rng.uniform(-8, 8, K), rng.uniform(3, 6, K))


@pytest.mark.parametrize("mixture", [THREE, EVEN])
def test_the_density_has_area_one_and_the_draws_follow_it(mixture):
    pis, mus, sigmas = mixture
    assert quad(mixture_of_normals_pdf, -40, 40, tuple(mixture))[0] == pytest.approx(1)
    draws = sample_mixture(20_000, *mixture, np.random.default_rng(0))
    assert kstest(draws, lambda x: norm.cdf(x[:, None], mus, sigmas) @ pis).pvalue > 0.001


def test_the_even_mixture_beats_one_normal():
    rng = np.random.default_rng(6)
    x = np.concatenate([rng.normal(-5, 2, 1000), rng.normal(5, 3, 1000)])
    single = fit_mixture(x, [1], [0], [1], 1, 0)
    np.testing.assert_allclose(single, [[1], [x.mean()], [x.std()]])
    assert mixture_log_likelihood(x, *EVEN) > mixture_log_likelihood(x, *single) + 300
    assert best_mixture(x, [single, EVEN, THREE]) is EVEN


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@given(SEEDS, st.integers(1, 4), st.integers(1, 15))
def test_em_agrees_with_scikit_learn(seed, K, n_steps):
    x, (pis, mus, sigmas) = problem(seed, K)
    X = x[:, None]
    oracle = GaussianMixture(
        K,
        covariance_type="spherical",
        tol=0,
        reg_covar=0,
        max_iter=n_steps,
        init_params="random",
        random_state=0,
        weights_init=pis,
        means_init=mus[:, None],
        precisions_init=sigmas**-2,
    ).fit(X)
    fit = fit_mixture(x, pis, mus, sigmas, n_steps, 0)
    expected = oracle.weights_, oracle.means_[:, 0], np.sqrt(oracle.covariances_)
    np.testing.assert_allclose(fit, expected, atol=1e-8)
    np.testing.assert_allclose(responsibilities(x, *fit), oracle.predict_proba(X), atol=1e-8)
    np.testing.assert_allclose(mixture_of_normals_pdf(x, *fit), np.exp(oracle.score_samples(X)))
    assert mixture_bic(mixture_log_likelihood(x, *fit), K, len(x)) == pytest.approx(oracle.bic(X))


@given(SEEDS, st.integers(1, 5), st.sampled_from([0.01, 1, 3]))
def test_em_never_lowers_the_likelihood(seed, K, floor):
    x, fit = problem(seed, K)
    scores = []
    for _ in range(25):
        scores.append(mixture_log_likelihood(x, *fit))
        fit = fit_mixture(x, *fit, 1, floor)
    assert np.diff(scores).min() > -1e-9
    assert fit[2].min() >= floor


@pytest.mark.parametrize(("scale", "offset"), [(1e-12, 0), (1e12, 0), (1, 1e9)])
def test_the_fit_does_not_depend_on_the_units(scale, offset):
    x, (pis, mus, sigmas) = problem(0, 3)
    fit = fit_mixture(x * scale + offset, pis, mus * scale + offset, sigmas * scale, 20, 0)
    back = fit[0], (fit[1] - offset) / scale, fit[2] / scale
    np.testing.assert_allclose(back, fit_mixture(x, pis, mus, sigmas, 20, 0), atol=1e-4)


@pytest.mark.filterwarnings("error")
def test_far_out_in_the_tails():
    far = [-1e100, -1e4, 1e4, 1e100]
    np.testing.assert_array_equal(responsibilities(far, *THREE), [[0, 1, 0]] * 4)
    midway = responsibilities([0], [0.3, 0.7], [-1e3, 1e3], [1, 1])
    np.testing.assert_allclose(midway, [[0.3, 0.7]])
    widest = np.log(0.3) + norm.logpdf(1e4, -0.5, 3)
    assert mixture_log_likelihood([1e4], *THREE) == pytest.approx(widest)


@pytest.mark.filterwarnings("error")
def test_a_component_may_have_no_weight():
    np.testing.assert_array_equal(responsibilities([0], [0, 1], [0, 99], [1, 1]), [[0, 1]])


def test_bic_prefers_two_kinds_of_penguin():
    scores = []
    for means in ([200], [190, 215], [190, 215, 228]):
        K = len(means)
        fit = fit_mixture(FLIPPERS, np.ones(K) / K, means, [4] * K, 200, 3)
        scores.append(mixture_bic(mixture_log_likelihood(FLIPPERS, *fit), K, len(FLIPPERS)))
    assert scores == pytest.approx([2789.3, 2715.5, 2724.7], abs=0.06)


def test_a_collapse_is_named_and_a_floor_prevents_it():
    unlucky = [0.1, 0.5, 0.4], [172, 190, 215], [1, 7, 7]
    with pytest.raises(ValueError, match="collapsed.*min_sigma"):
        fit_mixture(FLIPPERS, *unlucky, 18, 0)
    assert fit_mixture(FLIPPERS, *unlucky, 50, 1)[2].min() == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mixture_of_normals_pdf([0], [1, 1], [0, 1], [1, 1]), "add up to 2"),
        (lambda: mixture_of_normals_pdf([0], [1], [0, 1], [1, 1]), "K is 1 in pis but 2 in mus"),
        (lambda: sample_mixture(-1, *THREE, np.random.default_rng(0)), "number of draws"),
        (lambda: responsibilities([np.nan], *THREE), "x has NaN"),
        (lambda: responsibilities([0], [1], [0], [0]), "sigmas has .* zero"),
        (lambda: mixture_log_likelihood([], *THREE), "x is empty"),
        (lambda: m_step([1, 2], [[1, 0], [1, 0]]), "responsible for no observation"),
        (lambda: m_step([1, 2], [[1, 1], [1, 1]]), "row of resp must add up to 1"),
        (lambda: fit_mixture([1, 2], *EVEN, -1, 0), "number of steps"),
        (lambda: fit_mixture([0.1] * 7, [1], [0], [1], 1, 0), "collapsed"),
        (lambda: best_mixture([1], []), "fits is empty"),
        (lambda: mixture_bic(-10, 2, 0), "n has .* zero"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
