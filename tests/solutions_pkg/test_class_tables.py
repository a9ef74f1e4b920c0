import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from scipy.stats import norm

from solutions_pkg import likelihood, myqda, priors

X = [0.0, 1, 2, 10, 14]
TABLE = pd.DataFrame({"x": X, "class": list("aaabb")})
LIK, PRIOR = likelihood(TABLE), priors(TABLE["class"])


def test_the_tables():
    assert PRIOR.to_dict("list") == {"class": ["a", "b"], "prior": [0.6, 0.4]}
    assert LIK.to_dict("list") == {"class": ["a", "b"], "mean": [1, 12], "variance": [1, 8]}


@given(st.integers(0, 2**32), st.integers(1, 5))
def test_agrees_with_scipy_whatever_the_order_of_the_tables(seed, count):
    rng = np.random.default_rng(seed)
    groups = [rng.normal(k, 1 + k, rng.integers(3, 20)) for k in range(count)]
    y = np.repeat(np.arange(count), [len(group) for group in groups])
    lik = likelihood(pd.DataFrame({"x": np.concatenate(groups), "class": y}))
    lik, prior = (table.sample(frac=1, random_state=rng) for table in (lik, priors(y)))
    x = rng.normal(size=60) * 10.0 ** rng.integers(0, 4, 60)
    scores = [np.log(len(g)) + norm.logpdf(x, g.mean(), g.std(ddof=1)) for g in groups]
    np.testing.assert_array_equal(myqda(x, lik, prior), np.argmax(scores, axis=0))


@pytest.mark.parametrize(
    ("a", "b"),
    [("b", "a"), (7, -1), (0.5, 1.5), (True, False), (b"x", b"y"), (1, "1"), ((1, 2), (0, 1))],
)
@pytest.mark.parametrize("container", [list, pd.Series, lambda v: pd.Series(v, [5] * len(v))])
def test_labels_of_any_type_in_any_container(a, b, container):
    classes = container([a, a, a, b, b])
    lik = likelihood(pd.DataFrame({"x": container(X), "class": classes}))
    assert list(myqda(container([11, 1]), lik, priors(classes)[::-1])) == [b, a]


def test_unused_categories_get_no_row_and_may_have_a_zero_prior():
    table = TABLE.astype({"class": pd.CategoricalDtype(["z", "b", "a"])})
    lik, prior = likelihood(table), priors(table["class"])
    assert list(lik["class"]) == list(prior["class"]) == ["b", "a"]
    with_zero = table["class"].value_counts(normalize=True).reset_index(name="prior")
    for each in (prior, with_zero, PRIOR):
        assert list(myqda([1, 11], lik, each)) == ["a", "b"]


def test_a_class_with_no_prior_is_never_chosen():
    assert list(myqda([1], LIK, PRIOR.assign(prior=[0, 1]))) == ["b"]


def test_the_widest_class_wins_far_out():
    assert list(myqda([-1e150, -1e3, 1e3, 1e150], LIK, PRIOR)) == ["b"] * 4


@pytest.mark.parametrize(("unit", "offset"), [(1e-100, 0), (1e100, 0), (1, 1e12)])
def test_units_and_offsets_change_nothing(unit, offset):
    grid = np.linspace(-20, 20, 41)
    lik = likelihood(TABLE.assign(x=TABLE["x"] * unit + offset))
    assert list(myqda(grid * unit + offset, lik, PRIOR)) == list(myqda(grid, LIK, PRIOR))


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: priors([]), "empty"),
        (lambda: priors(["a", None]), "missing labels"),
        (lambda: likelihood(TABLE[:0]), "empty"),
        (lambda: likelihood(TABLE[["x"]]), "columns x, class"),
        (lambda: likelihood(TABLE.replace(1.0, np.nan)), "missing"),
        (lambda: likelihood(TABLE[:4]), "Class b has one row"),
        (lambda: myqda([np.nan], LIK, PRIOR), "newdat has NaN"),
        (lambda: myqda([1e200], LIK, PRIOR), "overflows"),
        (lambda: myqda([1], PRIOR, LIK), "columns class, mean, variance"),
        (lambda: myqda([1], LIK[:1], PRIOR), "Class b is in only one"),
        (lambda: myqda([1], LIK, PRIOR[:1]), "Class b is in only one"),
        (lambda: myqda([1], LIK, pd.concat([PRIOR, PRIOR])), "more than one row"),
        (lambda: myqda([1], LIK, PRIOR.assign(prior=[2, -1])), "not negative"),
        (lambda: myqda([1], LIK.assign(variance=[1, 0]), PRIOR), "Class b .* positive variance"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
