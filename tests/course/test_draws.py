import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, norm

from course.checking.comparisons.base import restore, store
from course.checking.comparisons.draws import FALSE_ALARM, LEVELS, Draws, quantile_intervals
from course.checking.plain import decode, encode

N = 5000


def frozen(draws):
    return decode(json.loads(json.dumps(encode(Draws().keep(draws)))))


@pytest.fixture(scope="module")
def normal():
    return frozen(np.random.default_rng(0).normal(size=N))


@pytest.mark.parametrize("n", [1, 7, 100, 5000, 200_000])
def test_the_exact_false_alarm_bound(n):
    # On the sample 1, ..., n the ends of the intervals are their own ranks.
    low, high = quantile_intervals(np.arange(1.0, n + 1)).round().clip(0, n + 1)
    one_sample = binom.cdf(low - 1, n, LEVELS).sum() + binom.sf(high - 1, n, LEVELS).sum()
    assert 2 * one_sample <= FALSE_ALARM
    assert 99 * FALSE_ALARM < 1e-6


@pytest.mark.parametrize(
    "sample",
    [
        lambda rng: rng.standard_normal(N).tolist(),
        lambda rng: pd.Series(norm.ppf(rng.random(N))),
        lambda rng: np.sort(rng.normal(size=N)).astype(np.float32),
        lambda rng: np.sqrt(-2 * np.log(rng.random(N))) * np.cos(2 * np.pi * rng.random(N)),
    ],
)
def test_any_right_sampler_passes(normal, sample):
    for seed in range(50):
        assert Draws().mismatch(sample(np.random.default_rng(seed)), normal) is None


def test_a_discrete_distribution_passes_despite_rounding():
    rng = np.random.default_rng(1)
    assert Draws().mismatch(rng.integers(0, 4, N) * 0.1, rng.integers(0, 4, N) / 10) is None


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda z: z + 0.3, "share of the draws below"),
        (lambda z: z - 0.3, "share of the draws below"),
        (lambda z: z * 1.4, "share of the draws below"),
        (lambda z: z * 0.7, "share of the draws below"),
        (lambda z: np.sign(z), "share of the draws below"),
        (lambda z: z[1:], "shape"),
        (lambda z: z[:, None], "shape"),
        (lambda z: np.append(z[1:], np.nan), "NaN"),
        (lambda z: z.astype(str), "real numbers"),
        (lambda z: None, "real numbers"),
    ],
)
def test_a_wrong_sampler_is_told_why(normal, spoil, problem):
    draws = spoil(np.random.default_rng(2).normal(size=N))
    assert problem in Draws().mismatch(draws, normal).problem


@pytest.mark.parametrize("mistaken", [None, "text", np.full(N, np.nan), [], [[1], [1, 2]]])
def test_whatever_a_mistake_returns_can_be_kept_and_matches_no_right_answer(mistaken):
    assert Draws().mismatch(np.random.default_rng(3).normal(size=N), frozen(mistaken))


def test_little_is_stored():
    assert len(json.dumps(encode(Draws().keep(np.arange(100_000.0))))) < 700
    assert restore(store(Draws())) == Draws()
