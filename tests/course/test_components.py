import itertools

import numpy as np
import pytest

from course.checking.comparisons.base import restore, store
from course.checking.comparisons.components import Components

PIS, MUS, SIGMAS = FIT = np.array([[0.2, 0.3, 0.5], [1.0, 1.0, 4.0], [0.5, 2.0, 1.0]])


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_any_order_passes_even_with_equal_means(order):
    shuffled = FIT[:, order] + [0, 1e-9, -1e-9]
    for form in (shuffled, shuffled.tolist(), dict(zip(["pis", "mus", "sigmas"], shuffled))):
        assert restore(store(Components())).mismatch(form, tuple(FIT)) is None


@pytest.mark.parametrize(
    ("wrong", "problem"),
    [
        ((PIS[::-1], MUS, SIGMAS), "`pis`"),
        ((PIS, MUS, SIGMAS**2), "`sigmas`"),
        ((PIS, MUS, 1.0), "`sigmas`"),
        (FIT[:, [0, 0, 2]], "`pis`"),
        (FIT[:, :2], "shape"),
        ((PIS, MUS), "3 parts"),
        (None, "3 parts"),
    ],
)
def test_other_mixtures_fail(wrong, problem):
    assert problem in Components().mismatch(wrong, tuple(FIT)).problem


def test_a_mistake_that_is_no_mixture_can_be_recognised():
    assert Components().mismatch(2, 2) is None
    assert Components().mismatch(FIT, 2)
