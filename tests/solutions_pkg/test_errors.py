import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn import metrics

from solutions_pkg import confusion_matrix, error_rate, learning_curve


@given(st.integers(0, 2**32), st.integers(1, 50), st.sampled_from([[3, 1], list("dbca")]))
def test_agrees_with_scikit_learn(seed, n, labels):
    y_true, y_pred = np.random.default_rng(seed).choice(labels, (2, n))
    counts = confusion_matrix(y_true, y_pred, labels)
    np.testing.assert_array_equal(counts, metrics.confusion_matrix(y_true, y_pred, labels=labels))
    assert error_rate(y_true, y_pred) == pytest.approx(1 - np.trace(counts) / n)


def test_a_learning_curve_trains_on_the_first_rows_and_tests_on_the_rest():
    def remember(X_train, y_train, X_new):
        return np.where(np.isin(X_new[:, 0], X_train), "seen", "new")

    table = learning_curve(
        np.arange(100)[:, None], ["seen"] * 50 + ["new"] * 50, [29, 80], remember
    )
    np.testing.assert_allclose(table, [[29, 0, 21 / 71], [80, 30 / 80, 0]])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: error_rate([], []), "y_true is empty"),
        (lambda: error_rate([1, 2], [1]), "n is 2 in y_true but 1 in y_pred"),
        (lambda: error_rate([1, 2], [1, None]), "y_pred has missing labels"),
        (lambda: confusion_matrix([1, 2], [1, 3], [1, 2]), "labels must name each class"),
        (lambda: confusion_matrix([1, 2], [1, 2], [1, 2, 5, 5]), "exactly once"),
        (lambda: learning_curve([[1], [2]], [1, 2], [10], None), "10% of 2 rows"),
        (lambda: learning_curve([[1], [2]], [1, 2], [100], None), "100% of 2 rows"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
