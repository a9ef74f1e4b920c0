import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn.metrics import precision_recall_fscore_support

from solutions_pkg import confusion_matrix, precision_recall_f1


@given(st.integers(0, 2**32), st.integers(1, 30), st.integers(2, 6))
def test_agrees_with_scikit_learn_even_on_absent_classes(seed, n, K):
    y, predicted = np.random.default_rng(seed).integers(K, size=(2, n))
    expected = precision_recall_fscore_support(y, predicted, labels=range(K), zero_division=0)
    scores = precision_recall_f1(confusion_matrix(y, predicted, range(K)))
    np.testing.assert_allclose(scores, expected[:3])


def test_a_table_that_is_not_square_is_refused():
    with pytest.raises(ValueError, match="Shapes do not match"):
        precision_recall_f1([[1, 2, 3], [4, 5, 6]])
