"""Lesson 6's check of `sample_mixture`, as students have it."""

import numpy as np
import pytest
from scipy.stats import norm

from course.checking.comparisons.draws import LEVELS
from course.checking.frozen import FrozenLesson, locate
from course.checking.judge import caller_in, judge
from course.checking.plain import decode


@pytest.fixture(scope="module")
def check():
    return FrozenLesson.read(locate("06_mixtures")).checks["sample_mixture"]


def one_at_a_time(n, pis, mus, sigmas, rng):
    picks = [np.searchsorted(np.cumsum(pis), rng.random()) for _ in range(n)]
    return [mus[k] + sigmas[k] * rng.standard_normal() for k in picks]


def counts_first(n, pis, mus, sigmas, rng):
    parts = zip(mus, sigmas, rng.multinomial(n, pis))
    return np.concatenate([norm.rvs(*part, random_state=rng) for part in parts])


def all_then_pick(n, pis, mus, sigmas, rng):
    return (rng.normal(mus, sigmas, (n, len(pis))) * rng.multinomial(1, pis, n)).sum(axis=1)


@pytest.mark.parametrize("answer", [one_at_a_time, counts_first, all_then_pick])
def test_other_ways_of_sampling_pass(check, answer):
    assert judge(check, caller_in({"sample_mixture": answer})).passed


def test_a_missing_return_is_named(check):
    verdict = judge(check, caller_in({"sample_mixture": lambda *inputs: None}))
    assert verdict.mistake == "returns_nothing"


def test_the_frozen_intervals_hold_the_true_quantiles(check):
    # Every student meets the same frozen sample, so an unlucky one would wrong them all.
    for example in check.examples:
        inputs = decode(example.inputs)
        ends = example.expected[0]["intervals"][..., None]
        below, above = norm.cdf(ends, inputs["mus"], inputs["sigmas"]) @ inputs["pis"]
        assert np.all((below <= LEVELS) & (above >= LEVELS))
