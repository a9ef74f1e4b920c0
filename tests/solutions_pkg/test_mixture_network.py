import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.optimize import approx_fprime, minimize
from scipy.stats import kstest, norm

from course.data import launcher
from solutions_pkg import (
    backpropagate,
    highest_mode,
    hit_rate,
    mixture_nll,
    network_outputs,
    numerical_gradient,
    output_gradient,
    outputs_to_mixture,
    sample_each_row,
)

SEEDS = st.integers(0, 2**32)
ONE = [[1.0]]


def unpack(theta, H, K):
    u, c, W, b = np.split(theta, [H, 2 * H, len(theta) - 3 * K])
    return u, c, W.reshape(H, 3 * K), b


def nll_and_gradient(theta, x, y, H, K):
    u, c, W, b = unpack(theta, H, K)
    hidden, outputs = network_outputs(x, u, c, W, b)
    mixture = outputs_to_mixture(outputs)
    slopes = backpropagate(x, hidden, W, output_gradient(y, *mixture))
    return mixture_nll(y, *mixture), np.concatenate(slopes, axis=None)


@given(SEEDS, st.integers(1, 8), st.integers(1, 4))
def test_likelihood_and_mode_agree_with_scipy(seed, n, K):
    rng = np.random.default_rng(seed)
    pis, mus, sigmas = outputs_to_mixture(rng.normal(0, 0.5, (n, 3 * K)))
    y, grid = rng.normal(size=n), np.linspace(-3, 3, 61)
    density = (pis * norm.pdf(y[:, None], mus, sigmas)).sum(axis=1)
    assert mixture_nll(y, pis, mus, sigmas) == pytest.approx(-np.log(density).mean())
    modes = [
        grid[(norm.pdf(grid[:, None], m, s) @ p).argmax()] for p, m, s in zip(pis, mus, sigmas)
    ]
    assert highest_mode(grid, pis, mus, sigmas).tolist() == modes


@given(SEEDS, st.integers(1, 8), st.integers(1, 3), st.integers(1, 3))
def test_the_gradient_agrees_with_differences(seed, n, H, K):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(2, n))
    theta = rng.normal(0, 0.3, 2 * H + (H + 1) * 3 * K)

    def nll(theta):
        return nll_and_gradient(theta, x, y, H, K)[0]

    gradient = nll_and_gradient(theta, x, y, H, K)[1]
    assert gradient == pytest.approx(numerical_gradient(nll, theta, 1e-5), rel=1e-6, abs=1e-7)
    assert gradient == pytest.approx(approx_fprime(theta, nll), rel=1e-4, abs=1e-4)


@pytest.mark.filterwarnings("error")
def test_extreme_scores_and_far_observations():
    pis, mus, sigmas = outputs_to_mixture([[1000, -1000, 0, 500, 0, 0]])
    assert pis.tolist() == [[1, 0]]
    assert mixture_nll([500], pis, mus, sigmas) == pytest.approx(-norm.logpdf(500))
    assert output_gradient([500], pis, mus, sigmas).tolist() == [[0, 0, -500, 0, 1 - 500**2, 0]]
    assert highest_mode([500, 400, 600], pis, mus, sigmas).tolist() == [400]


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_a_change_of_units_only_shifts_the_likelihood(unit):
    rng = np.random.default_rng(0)
    y, (pis, mus, sigmas) = rng.normal(size=5), outputs_to_mixture(rng.normal(size=(5, 6)))
    rescaled = mixture_nll(unit * (y + 1e6), pis, unit * (mus + 1e6), unit * sigmas)
    assert rescaled == pytest.approx(mixture_nll(y, pis, mus, sigmas) + np.log(unit))


def test_each_row_is_drawn_from_its_own_mixture():
    rng = np.random.default_rng(0)
    pis, mus, sigmas = outputs_to_mixture(rng.normal(0, 2, (5000, 9)))
    draws = sample_each_row(pis, mus, sigmas, rng)
    ranks = (pis * norm.cdf(draws[:, None], mus, sigmas)).sum(axis=1)
    assert kstest(ranks, "uniform").pvalue > 0.01


@pytest.mark.parametrize("disturbance", [0, 1e-12, -1e-12])
def test_the_lessons_contest_does_not_depend_on_rounding(disturbance):
    rng = np.random.default_rng(8)
    angles = rng.uniform(15, 85, 600)
    distances = launcher.fire(angles, rng)
    x, y = ((values - values.mean()) / values.std() for values in (distances, angles))

    def objective(theta):
        value, gradient = nll_and_gradient(theta, x, y, 4, 2)
        return value + 0.0005 * theta @ theta, gradient + 0.001 * theta

    start = np.random.default_rng(1).normal(0, 0.5, 38) + disturbance
    result = minimize(objective, start, jac=True, method="BFGS", options={"gtol": 1e-6})
    targets = np.linspace(17, 24, 1000)
    inputs = (targets - distances.mean()) / distances.std()
    pis, mus, sigmas = outputs_to_mixture(network_outputs(inputs, *unpack(result.x, 4, 2))[1])
    mus, sigmas = angles.mean() + angles.std() * mus, angles.std() * sigmas
    aims = [
        np.polynomial.Polynomial.fit(distances, angles, 9)(targets),
        (pis * mus).sum(axis=1),
        sample_each_row(pis, mus, sigmas, np.random.default_rng(3)),
        highest_mode(launcher.TILTS, pis, mus, sigmas),
    ]
    rates = [hit_rate(launcher.fire(aim, np.random.default_rng(1)), targets, 1) for aim in aims]
    assert np.round(rates, 2).tolist() == [0, 0, 0.86, 1]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: hit_rate([], [], 1), "landed is empty"),
        (lambda: hit_rate([1], [1], -1), "tolerance has .* negative"),
        (lambda: network_outputs([1], [1, 2], [1, 2], ONE, [1]), "H is 2 in u but 1 in W"),
        (lambda: outputs_to_mixture([[1, 2, 3, 4]]), "3 columns for each component"),
        (lambda: mixture_nll([np.nan], ONE, ONE, ONE), "y has NaN"),
        (lambda: mixture_nll([1], [[0]], ONE, ONE), "every weight is zero"),
        (lambda: output_gradient([1], ONE, ONE, [[0]]), "sigmas has .* zero"),
        (lambda: numerical_gradient(sum, [1], 0), "step has .* zero"),
        (lambda: backpropagate([1, 2], ONE, ONE, ONE), "n is 2 in x but 1 in hidden"),
        (lambda: sample_each_row([[0.5]], ONE, ONE, np.random.default_rng(0)), "add up to 1"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
