import enum
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from course import data
from course.checking.comparisons.directions import Directions
from solutions_pkg import (
    LDAModel,
    fisher_directions,
    fisher_ratio,
    qda_classify,
    scatter_matrices,
    two_class_direction,
    whitening,
)
from tests.shared_data import shared_file

SEEDS = st.integers(0, 2**32)
Colour = enum.Enum("Colour", "RED GREEN BLUE")


def problem(seed, K=3, d=4):
    """Overlapping classes of unequal sizes, and some new rows."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(K), rng.integers(d + 5, 40, K)))
    slant = np.eye(d) + np.triu(rng.uniform(-1, 1, (d, d)), 1)
    X = (rng.normal(size=(len(y), d)) + rng.normal(size=(K, d))[y]) @ slant
    return X, y, 2 * rng.normal(size=(50, d))


def shared_covariance_labels(model, X):
    """The pooled covariance is the identity in the model's coordinates."""
    distances = cdist(model.project(X), [mean for mean, _ in model.gaussians], "sqeuclidean")
    return model.labels[(model.log_priors - distances / 2).argmax(axis=1)]


def test_full_mnist():
    train, y_train, test, y_test = data.mnist(shared_file("mnist"))
    model, X_test = LDAModel(train.reshape(-1, 784), y_train), test.reshape(-1, 784)
    assert model.project(X_test).shape == (10_000, 9)
    assert np.mean(model.classify(X_test) == y_test) == pytest.approx(0.8953, abs=5e-5)
    shared = shared_covariance_labels(model, X_test)
    assert np.mean(shared == y_test) == pytest.approx(0.8730, abs=5e-5)


@pytest.mark.parametrize(("shrinkage", "shared", "own"), [(0, 0.815, 0.845), (0.5, 0.867, 0.898)])
def test_shrinkage_on_the_bundled_digits(shrinkage, shared, own):
    images, y = data.digits()
    X, held = images.reshape(-1, 784), np.arange(5000) % 500 < 100
    model = LDAModel(X[~held], y[~held], shrinkage)
    assert np.mean(shared_covariance_labels(model, X[held]) == y[held]) == pytest.approx(shared)
    assert np.mean(model.classify(X[held]) == y[held]) == pytest.approx(own)


def test_the_vowel_table():
    tables = [pd.read_csv(shared_file(f"vowel_{part}.csv")) for part in ("train", "test")]
    parts = [(table.drop(columns="y"), table["y"]) for table in tables]
    model = LDAModel(*parts[0])

    def errors(classify):
        return [round(np.mean(classify(X) != y), 3) for X, y in parts]

    assert errors(lambda X: shared_covariance_labels(model, X)) == [0.316, 0.556]
    assert errors(lambda X: qda_classify(*parts[0], X)) == [0.011, 0.528]
    # Eleven classes keep all ten dimensions, so the model is QDA in other coordinates.
    assert errors(model.classify) == [0.011, 0.528]


def test_iris_is_classified_as_well_as_by_scikit_learn():
    iris = data.iris()
    X, y = iris.drop(columns="class").to_numpy(), iris["class"].to_numpy()
    ours, theirs = [], []
    for fold in range(5):
        held = np.arange(150) % 5 == fold
        model = LDAModel(X[~held], y[~held])
        ours.append(np.sum(model.classify(X[held]) == y[held]))
        oracle = LinearDiscriminantAnalysis().fit(X[~held], y[~held])
        theirs.append(np.sum(oracle.predict(X[held]) == y[held]))
        np.testing.assert_array_equal(shared_covariance_labels(model, X), oracle.predict(X))
    assert ours[0] >= theirs[0]
    # A covariance for each class is another model, and differs on one flower in the 150.
    assert sum(ours) >= sum(theirs) - 1


@given(SEEDS, st.integers(2, 6), st.integers(1, 6))
def test_the_model_is_scikit_learns_projection_followed_by_qda(seed, K, d):
    X, y, X_new = problem(seed, K, d)
    model, oracle = LDAModel(X, y), LinearDiscriminantAnalysis(solver="eigen").fit(X, y)
    Z, Z_new = oracle.transform(X), oracle.transform(X_new)
    assert Directions(any_origin=True).mismatch(model.project(X_new), Z_new) is None
    np.testing.assert_array_equal(model.classify(X_new), qda_classify(Z, y, Z_new))


@given(SEEDS, st.integers(2, 5), st.integers(2, 6))
def test_scatters_add_up_and_ratios_are_eigenvalues(seed, K, d):
    X, y, _ = problem(seed, K, d)
    Sw, Sb = scatter_matrices(X, y)
    np.testing.assert_allclose(Sw + Sb, (len(X) - 1) * np.cov(X.T), atol=1e-9)
    n = min(K - 1, d)
    ratios = [fisher_ratio(X, y, w) for w in fisher_directions(X, y, n).T]
    np.testing.assert_allclose(ratios, eigh(Sb, Sw)[0][::-1][:n], atol=1e-9)


@given(SEEDS)
def test_two_classes_need_no_eigenvectors(seed):
    X, y, _ = problem(seed, K=2)
    w = two_class_direction(scatter_matrices(X, y)[0], X[y == 0].mean(0), X[y == 1].mean(0))
    assert Directions().mismatch(w, fisher_directions(X, y, 1)[:, 0]) is None


@given(SEEDS)
@pytest.mark.parametrize(
    "change",
    [
        lambda X: X * [1e-100, 1e-9, 1, 1e100],
        lambda X: X + [1e8, -1e8, 0, 1e6],
        lambda X: np.column_stack([X, np.full(len(X), 0.1), np.full(len(X), 1e9 / 3)]),
        lambda X: np.column_stack([X, X[:, 0], 1e6 * X[:, 1] + 5, X.sum(axis=1)]),
    ],
    ids=["units", "offsets", "constant columns", "redundant columns"],
)
def test_no_label_depends_on(change, seed):
    X, y, X_new = problem(seed)
    labels = LDAModel(change(X), y).classify(change(X_new))
    np.testing.assert_array_equal(labels, LDAModel(X, y).classify(X_new))


def test_the_rank_limits_the_coordinates():
    X, y, _ = problem(0, K=5, d=2)
    wide = np.tile(X, 3)
    Sw, _ = scatter_matrices(wide, y)
    np.testing.assert_allclose(whitening(Sw).T @ Sw @ whitening(Sw), np.eye(2), atol=1e-12)
    assert LDAModel(wide, y).project(wide).shape == (len(X), 2)


@pytest.mark.parametrize("shrinkage", [0, 0.5])
@pytest.mark.parametrize(("K", "size"), [(2, 10), (3, 8), (8, 4)])
def test_more_features_than_rows_and_classes_too_small_to_fill_the_space(K, size, shrinkage):
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(K), size)
    X, X_new = rng.normal(0, 5, (K, 100))[y] + rng.normal(size=(2, len(y), 100))
    model = LDAModel(X, y, shrinkage)
    assert model.project(X_new).shape == (len(y), K - 1)
    assert np.mean(model.classify(X_new) == y) > 0.9


@pytest.mark.parametrize(
    "names", [["b", "c", "a"], [2.5, -1.0, 7.0], [1, "one", (1, 2)], list(Colour)], ids=str
)
def test_labels_of_any_type(names):
    X, y, X_new = problem(1)
    names = pd.Series(names).to_numpy()
    expected = names[LDAModel(X, y).classify(X_new)]
    assert LDAModel(X, names[y]).classify(X_new).tolist() == expected.tolist()


def test_the_data_are_neither_changed_nor_copied_whole():
    X, y = np.random.default_rng(0).normal(size=(10_000, 100)), np.arange(10_000) % 10
    X.flags.writeable = False
    tracemalloc.start()
    try:
        LDAModel(X, y).classify(X)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 0.6 * X.nbytes


ROWS, LABELS = [[0, 1], [1, 3], [4, 1], [6, 0]], ["a", "a", "b", "b"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: LDAModel([[np.nan, 1], *ROWS[1:]], LABELS), "X has NaN"),
        (lambda: LDAModel([], []), "empty"),
        (lambda: LDAModel([0, 1, 4, 6], LABELS), r"X must have shape \(n, d\)"),
        (lambda: LDAModel(ROWS[:3], LABELS), "n is 3 in X but 4 in y"),
        (lambda: LDAModel(ROWS, ["a", "a", "b", None]), "missing labels"),
        (lambda: LDAModel(ROWS, ["a"] * 4), "only one class"),
        (lambda: LDAModel(ROWS, ["a", "a", "a", "b"]), "Class b has one row"),
        (lambda: LDAModel([[1], [1], [2], [2]], LABELS), "No feature of X varies"),
        (lambda: LDAModel(ROWS, LABELS, 1.5), "shrinkage must be from 0 to 1"),
        (lambda: LDAModel(ROWS, LABELS, -0.5), "shrinkage has .* negative"),
        (lambda: LDAModel(ROWS, LABELS).classify([[1, 2, 3]]), "X has 3 features"),
        (lambda: LDAModel(ROWS, LABELS).classify([[1, np.inf]]), "X has NaN or infinite"),
        (lambda: fisher_directions(ROWS, LABELS, 2), "n is 2"),
        (lambda: fisher_directions(ROWS, LABELS, 0), "n is 0"),
        (lambda: fisher_ratio(ROWS, LABELS, [0, 0]), "No class has any spread"),
        (lambda: two_class_direction(np.ones((2, 2)), [0, 0], [1, 2]), "Singular"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_scatter_of_large_classes_far_from_the_origin():
    rng = np.random.default_rng(0)
    X, y = rng.normal(1e6, 1, (9000, 3)), rng.integers(2, size=9000)
    X[:6000, 1] = 1e6
    within = sum((np.sum(y == k) - 1) * np.cov(X[y == k].T) for k in (0, 1))
    np.testing.assert_allclose(scatter_matrices(X, y)[0], within, rtol=1e-7)
