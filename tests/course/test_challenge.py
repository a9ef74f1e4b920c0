"""Lesson 7's challenge is judged by its loss, whatever the method."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import zscore
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from course import data
from course.checking.comparisons.actions import LossAtMost
from course.checking.judge import caller_in, judge
from course.checking.lesson import load
from course.checking.plain import decode

CHECKS = Path(__file__).parents[2] / "source" / "07_decisions" / "checks.py"
COSTS = {"costs": np.array([[0, 8, 1], [8, 0, 1]])}


@pytest.fixture(scope="module")
def checks():
    challenge = load(CHECKS).exercises["choose_actions"]
    return [challenge.draw(seed) for seed in range(8)]


def passes(checks, answer):
    return [judge(check, caller_in({"choose_actions": answer})).passed for check in checks]


@pytest.mark.parametrize("model", [LogisticRegression(max_iter=300), KNeighborsClassifier(15)])
def test_methods_unlike_the_reference_pass(checks, model):
    logs = FunctionTransformer(lambda X: np.hstack([X[:, :6], np.log(X[:, 6:])]))

    def answer(X, y, loss, X_new):
        posterior = make_pipeline(logs, StandardScaler(), model).fit(X, y).predict_proba(X_new)
        return list((posterior @ loss).argmin(axis=1))

    assert all(passes(checks, answer))


def test_looking_rows_up_in_the_bundled_table_fails(checks):
    table = data.activity()
    known, labels = table.iloc[:, :12].to_numpy(), np.unique(table["class"], return_inverse=True)[1]

    def answer(X, y, loss, X_new):
        return labels[cdist(zscore(X_new), zscore(known)).argmin(axis=1)]

    assert not any(passes(checks, answer))


def test_the_inputs_are_as_the_lesson_states_and_hold_no_new_labels(checks):
    for check in checks:
        inputs = decode(check.examples[0].inputs)
        shapes = {name: value.shape for name, value in inputs.items()}
        assert shapes == {"X": (700, 12), "y": (700,), "loss": (7, 8), "X_new": (450, 12)}
        assert (inputs["X"][:, 6:] > 0).all() and (inputs["X_new"][:, 6:] > 0).all()


@pytest.mark.parametrize("actions", [[0, 1], (0, 2), np.array([2.0, 1.0])])
def test_any_actions_up_to_the_bar_pass(actions):
    assert LossAtMost(0.5).mismatch(actions, COSTS) is None


@pytest.mark.parametrize(
    ("actions", "problem"),
    [
        ([2, 2], "mean loss is 1.000"),
        ([0, -2], "whole number from 0 to 2"),
        ([0, 3], "whole number"),
        ([0, 0.9], "whole number"),
        ([0, np.nan], "whole number"),
        ([0], "shape"),
        (["log", "ask"], "real numbers"),
        (None, "real numbers"),
    ],
)
def test_other_answers_are_told_why_not(actions, problem):
    assert problem in LossAtMost(0.5).mismatch(actions, COSTS).problem


def test_a_method_that_passes_in_public_is_not_failed_by_the_draw(checks):
    logs = FunctionTransformer(lambda X: np.hstack([X[:, :6], np.log(X[:, 6:])]))

    def answer(X, y, loss, X_new):
        model = make_pipeline(logs, StandardScaler(), KNeighborsClassifier(3))
        return (model.fit(X, y).predict_proba(X_new) @ loss).argmin(axis=1)

    assert all(passes(checks, answer))
    strict = [replace(check, same=checks[0].same) for check in checks]
    assert not all(passes(strict, answer))


def test_an_answer_that_knows_only_the_public_draw_fails_the_others(checks):
    best = checks[0].examples[0].expected["costs"].argmin(axis=1)
    known = decode(checks[0].examples[0].inputs)["X_new"]

    def answer(X, y, loss, X_new):
        return best if np.array_equal(X_new, known) else np.full(len(X_new), 7)

    assert passes(checks, answer) == [True] + [False] * 7
