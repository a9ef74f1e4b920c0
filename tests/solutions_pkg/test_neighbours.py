import tracemalloc

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import gaussian_kde
from sklearn.neighbors import KernelDensity, KNeighborsClassifier

from solutions_pkg import kde_at, kde_predict, knn_predict

SEEDS = st.integers(0, 2**32)


@given(SEEDS, st.floats(0.1, 3))
def test_the_density_agrees_with_scipy(seed, bandwidth):
    point, *sample = np.random.default_rng(seed).normal(size=20)
    expected = gaussian_kde(sample, bandwidth / np.std(sample, ddof=1))(point).item()
    assert kde_at(point, sample, bandwidth) == pytest.approx(expected)


@given(SEEDS, st.floats(0.3, 3))
def test_the_plug_in_rule_agrees_with_scikit_learn(seed, bandwidth):
    rng = np.random.default_rng(seed)
    labels, y = np.array(["a", "b", "c"]), rng.permutation(np.repeat([0, 1, 2], [5, 20, 10]))
    x, new = rng.normal(y), rng.normal(1, 1, 30)
    fits = [KernelDensity(bandwidth=bandwidth).fit(x[y == k, None]) for k in range(3)]
    scores = np.column_stack([fit.score_samples(new[:, None]) for fit in fits])
    expected = labels[(scores + np.log([5, 20, 10])).argmax(axis=1)]
    np.testing.assert_array_equal(kde_predict(x, labels[y], new, bandwidth), expected)


def test_the_plug_in_rule_survives_underflow_and_an_offset():
    x, new = 1e9 + np.array([0, 1, 5]), 1e9 + np.array([-1e4, 2.9, 3.1, 1e4])
    assert kde_predict(x, [0, 0, 1], new, 0.01).tolist() == [0, 0, 1, 1]


@given(SEEDS, st.integers(1, 30), st.integers(1, 40), st.integers(1, 5))
def test_knn_agrees_with_scikit_learn(seed, d, k, classes):
    rng = np.random.default_rng(seed)
    X, y, new = rng.normal(size=(40, d)), rng.integers(classes, size=40), rng.normal(size=(25, d))
    expected = KNeighborsClassifier(k).fit(X, y).predict(new)
    np.testing.assert_array_equal(knn_predict(X, y, new, k), expected)


@pytest.mark.parametrize("d", [2, 20])
@pytest.mark.parametrize(
    "move",
    [
        lambda X: X + 1e12,
        lambda X: X * 1e-30,
        lambda X: X * np.geomspace(1e-6, 1e9, X.shape[1]),
        lambda X: X + 1e10 * np.sign(X[:, :1]),
    ],
    ids=["offset", "tiny units", "mixed units", "distant clusters"],
)
def test_knn_finds_the_nearest_row_in_awkward_data(d, move):
    X, new = np.split(move(np.random.default_rng(0).normal(size=(400, d))), 2)
    expected = cdist(new, X).argmin(axis=1)
    np.testing.assert_array_equal(knn_predict(X, np.arange(200), new, 1), expected)


@pytest.mark.parametrize(
    "labels", [["cod", "eel"], [True, False], [-0.5, 2.5], np.array([3, "eel"], dtype=object)]
)
def test_knn_takes_any_labels_and_flat_arrays(labels):
    predicted = knn_predict([0, 1, 2, 8, 9], np.repeat(labels, [3, 2]), [1.2, 9.5], 3)
    assert predicted.tolist() == list(labels)


@pytest.mark.parametrize(
    ("n", "d", "k", "classes"), [(6000, 2, 5, 6000), (6000, 20, 5, 3), (600, 1, 599, 2)]
)
def test_knn_works_in_bounded_memory(n, d, k, classes):
    rng = np.random.default_rng(0)
    X, y, new = rng.normal(size=(n, d)), np.arange(n) % classes, rng.normal(size=(6000, d))
    tracemalloc.start()
    predicted = knn_predict(X, y, new, k)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 64e6
    np.testing.assert_array_equal(predicted[::100], knn_predict(X, y, new[::100], k))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: kde_at(0, [], 1), "sample is empty"),
        (lambda: kde_predict([1, 2], [0, 1], [1], 0), "bandwidth has"),
        (lambda: kde_predict([1, 2], [0], [1], 1), "n is 2 in x_train but 1 in y_train"),
        (lambda: knn_predict([1, 2], [0, 1], [np.nan], 1), "X_new has NaN"),
        (lambda: knn_predict([1, 2], [0, None], [1], 1), "missing labels"),
        (lambda: knn_predict([1, 2], [0], [1], 1), "must have shapes"),
        (lambda: knn_predict([[1, 2], [3, 4]], [0, 1], [1, 2], 1), "must have shapes"),
        (lambda: knn_predict([1, 2], [0, 1], [1], 0), "k has"),
        (lambda: knn_predict([1, 2], [0, 1], [1], 1.5), "whole number"),
        (lambda: knn_predict([1, 2], [0, 1], [1], 3), "the 2 training rows"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
