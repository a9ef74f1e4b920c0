"""QDA and its held-out accuracy, with the figures that lesson 2 quotes."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from scipy.io import arff
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import NearestCentroid

from course import data
from solutions_pkg import (
    accuracy,
    fit_qda,
    held_out_predictions,
    likelihood,
    myqda,
    predict_qda,
    priors,
    qda_classify,
)
from tests.shared_data import shared_file

WINDOWS = data.activity()
X, Y = WINDOWS.iloc[:, :12].to_numpy(), WINDOWS["class"].to_numpy()


def ten_folds(n, seed=0):
    return np.random.default_rng(seed).permutation(n) % 10


def one_feature(X_train, y_train, X_new):
    lik = likelihood(pd.DataFrame({"x": X_train[:, 0], "class": y_train}))
    return myqda(X_new[:, 0], lik, priors(y_train))


def shared_covariance(X_train, y_train, X_new):
    labels, prior, means, covs = fit_qda(X_train, y_train)
    pooled = np.average(covs, axis=0, weights=prior * len(y_train) - 1)
    return predict_qda(X_new, labels, prior, means, [pooled] * len(labels))


@pytest.mark.parametrize(
    ("classify", "expected"),
    [
        (one_feature, 0.28),
        (partial(qda_classify, shrinkage=1), 0.78),
        (shared_covariance, 0.80),
        (qda_classify, 0.87),
    ],
    ids=["one feature", "naive Bayes", "LDA", "QDA"],
)
def test_ten_fold_accuracy_on_the_activities(classify, expected):
    dealt = [ten_folds(len(Y), seed) for seed in range(3)]
    scores = [accuracy(Y, held_out_predictions(classify, X, Y, folds)) for folds in dealt]
    assert np.mean(scores) == pytest.approx(expected, abs=0.007)


def test_qda_falls_on_new_subjects():
    right = pd.Series(held_out_predictions(qda_classify, X, Y, WINDOWS["subject"]) == Y)
    each = right.groupby(WINDOWS["subject"]).mean()
    assert [right.mean(), each.min(), each.max()] == pytest.approx([0.78, 0.58, 0.95], abs=0.005)


@pytest.fixture(scope="module")
def features1():
    table = pd.DataFrame(arff.loadarff(shared_file("features1.arff"))[0])
    return table.assign(**{"class": table["class"].str.decode("ascii")})


def test_one_feature_of_features1(features1):
    x, y = features1["AccX_mean"], features1["class"]
    lik, prior = likelihood(pd.DataFrame({"x": x, "class": y})), priors(y)
    rows = prior.merge(lik).set_index("class")
    assert list(rows.loc["bike"]) == pytest.approx([0.257062, 523.545587, 15.843081], abs=1e-6)
    assert list(rows.loc["walk"]) == pytest.approx([0.217514, 525.170962, 1.221023], abs=1e-6)
    assert accuracy(y, myqda(x, lik, prior)) == 235 / 354
    variance_for_deviation = lik.assign(variance=lik["variance"] ** 2)
    assert accuracy(y, myqda(x, variance_for_deviation, prior)) == 172 / 354


def test_features1_leaks_its_label(features1):
    y, leaks = features1["class"], ["GyrZ_mean", "GyrZ_variance"]
    assert (features1["GyrZ_mean"] == pd.factorize(y, sort=True)[0]).sum() == 341
    assert (features1.loc[y == "upstairs", leaks].nunique() == 1).all()
    every = features1.drop(columns="class")
    with pytest.raises(ValueError, match="singular"):
        qda_classify(every, y, every)
    honest = held_out_predictions(qda_classify, every.drop(columns=leaks), y, ten_folds(354))
    assert accuracy(y, honest) == pytest.approx(0.95, abs=0.005)


@given(st.integers(0, 2**32), st.integers(1, 5), st.integers(2, 4))
def test_agrees_with_scikit_learn(seed, d, count):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(count), rng.integers(20, 40, count)))
    train = rng.normal(y[:, None], 1 + y[:, None], (len(y), d))
    new = rng.normal(0, 3, (50, d)) * 10.0 ** rng.integers(0, 4, (50, 1))
    oracle = QuadraticDiscriminantAnalysis(store_covariance=True).fit(train, y)
    labels, prior, means, covs = fit_qda(train, y)
    np.testing.assert_allclose(prior, oracle.priors_)
    np.testing.assert_allclose(means, oracle.means_)
    # Its divisor is n or n - 1, depending on the version.
    ratio = covs / oracle.covariance_
    n = np.bincount(y)[:, None, None]
    assert np.allclose(ratio, 1) or np.allclose(ratio, n / (n - 1))
    predicted = predict_qda(new, labels, prior, means, oracle.covariance_)
    np.testing.assert_array_equal(predicted, oracle.predict(new))


@pytest.mark.parametrize("shrinkage", [0, 0.3])
def test_units_and_offsets_change_no_decision(shrinkage):
    moved = (X + 1e6) * np.logspace(-40, 40, 12)
    expected = qda_classify(X, Y, X, shrinkage)
    np.testing.assert_array_equal(qda_classify(moved, Y, moved, shrinkage), expected)


@pytest.mark.parametrize("names", [["b", "a"], [True, False], [2.5, -1.0], [1, "1"]])
def test_labels_of_any_type(names):
    y = pd.Series([names[0]] * 3 + [names[1]] * 3)
    assert list(qda_classify([[0], [1], [2], [8], [9], [11]], y, [[1], [9]])) == names


def test_held_out_predictions_agree_with_scikit_learn():
    def classify(X_train, y_train, X_new):
        return NearestCentroid().fit(X_train, y_train).predict(X_new)

    names = WINDOWS["subject"].map("subject {}".format)
    expected = cross_val_predict(NearestCentroid(), X, Y, groups=names, cv=LeaveOneGroupOut())
    np.testing.assert_array_equal(held_out_predictions(classify, X, Y, names), expected)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fit_qda([[1], [2], [3]], ["a", "a", "b"]), "Class b has one row"),
        (lambda: fit_qda([[1], [2]], ["a", None]), "missing labels"),
        (lambda: qda_classify([[1], [2], [3], [3]], list("aabb"), [[1]]), "Class b: .* singular"),
        (lambda: qda_classify(X, Y, X[:, :3]), "d is 3 in X but 12 in means"),
        (lambda: accuracy([1, 2], [1]), "n is 2 in y_true but 1 in y_pred"),
        (lambda: accuracy([], []), "empty"),
        (lambda: held_out_predictions(qda_classify, X, Y, np.zeros(len(Y))), "only one fold"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
