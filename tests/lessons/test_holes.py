"""Answers that work only while something that the exercise leaves free happens not to vary."""

import re
from functools import cache

import pytest

from autograder.authoring.source import LessonSource
from autograder.model.course import BUNDLED, Course
from course.checking.frozen import FrozenLesson
from course.checking.judge import RULED_OUT, caller_in, judge

# A lesson, an exercise, and an edit of its worked answer.
HOLES = """
01 most_probable: scores.argmax -> np.maximum(scores, -1e9).argmax
01 decision_boundaries: return midpoints[changes].round(2)
02 likelihood: data["x"] -> data.iloc[:, 0]
02 plot_likelihoods: lik["class"] -> lik["class"][:3]
02 plot_likelihoods: ax.plot(x, -> x = np.linspace(-2, 3, 11); ax.plot(x,
02 myqda: np.log(pis) -> np.log(prior.sort_values("class")["prior"].to_numpy())
02 held_out_predictions: np.unique(folds) -> range(10)
02 held_out_predictions: np.unique(folds) -> range(folds.max() + 1)
03 read_numeric_file: rows[:, :-1] -> rows[:, :-1].squeeze()
03 log_evidence: scores.max(axis=1) -> scores.max(axis=1, initial=-1e9)
03 learning_curve: in percents -> in sorted(percents)
04 threshold_risk: norm.sf(t, mu0, sigma) -> norm.sf(abs(t - mu0) / sigma)
04 threshold_risk: norm.cdf(t, mu1, sigma) -> norm.sf(abs(t - mu1) / sigma)
04 rule_errors: y_true != y_pred -> abs(y_true - y_pred)
04 paired_difference: differences.std -> abs(differences).std
05 whitening: 1e-10 -> 1e-5
05 precision_recall_f1: precision + recall -> np.maximum(precision + recall, 1)
05 centre_digit: image.sum -> (image == image.max()).sum
05 drop_constant_pixels: X_train.max(axis=0) > X_train.min(axis=0) -> X_train[0] != X_train[-1]
05 drop_constant_pixels: > X_train.min(axis=0) -> > X_train.min(axis=0) + 0.1
06 plot_weights: ax.bar(range(len(pis)), -> ax.bar(0,
06 plot_weights: ax.bar(range(len(pis)), -> ax.bar(np.arange(len(pis)) / 100,
06 sample_mixture: rng.choice(len(pis), size=n, p=pis) -> \
    rng.permutation(pis.cumsum().searchsorted(np.arange(n) / n))
06 best_mixture: mixture_log_likelihood(x, *fit) -> -abs(fit[1].mean() - x.mean())
07 roc_points: np.unique(scores) -> np.unique(np.floor(scores * 1e6) / 1e6 - 1e-9)
07 reliability: np.digitize(confidence, edges[1:-1]) -> \
    np.digitize(confidence, edges) - (confidence == 1)
07 temper: np.exp((scores - largest) / temperature) -> np.exp(scores - largest) ** (1 / temperature)
08 numerical_gradient: nudge[j] = step -> nudge[j] = step * np.sign(theta[j])
08 highest_mode: grid[log_heights.argmax(axis=0)] -> \
    grid[0] + (grid[1] - grid[0]) * log_heights.argmax(axis=0)
"""


@cache
def source(number):
    course = Course(BUNDLED)
    return LessonSource(course, course.find(number))


def verdict(number, name, code):
    """What `check` says in a handout."""
    exercise, check = source(number).exercises[name], FrozenLesson.read(source(number).frozen_path)
    namespace = exercise.right_namespace()
    exec(code, namespace)
    return judge(check.checks[name], caller_in(namespace))


@pytest.mark.parametrize(("number", "name", "edit"), re.findall(r"(\d+) (\w+): (.+)", HOLES))
def test_the_public_examples_expose_it(number, name, edit):
    code = source(number).exercises[name].edited_code([edit])
    assert verdict(number, name, code).status == "failed"


EARLY_STOP = """
from scipy.stats import norm
def fit_mixture(x, pis, mus, sigmas, n_steps, min_sigma):
    score = -np.inf
    for _ in range(n_steps):
        pis, mus, sigmas = m_step(x, responsibilities(x, pis, mus, sigmas))
        sigmas = np.maximum(sigmas, min_sigma)
        before, score = score, np.log(norm.pdf(x[:, None], mus, sigmas) @ pis).sum()
        if score - before < 1e-4:
            break
    return pis, mus, sigmas
"""


def test_em_may_not_stop_early():
    assert verdict("06", "fit_mixture", EARLY_STOP).status == "failed"


@pytest.mark.parametrize(
    ("number", "name"),
    [
        ("01", "most_probable"),
        ("02", "myqda"),
        ("02", "predict_qda"),
        ("03", "naive_bayes_predict"),
        ("05", "LDAModel"),
    ],
)
def test_each_class_must_be_compared_with_the_best_so_far(number, name):
    last_rise = "(np.diff(scores, prepend=-np.inf) > 0).cumsum(axis=1).argmax(axis=1)"
    code = source(number).exercises[name].edited_code([f"scores.argmax(axis=1) -> {last_rise}"])
    assert verdict(number, name, code).status == "failed"


def test_bars_may_touch_and_stand_anywhere():
    edit = "range(len(pis)), pis -> 3 * np.arange(len(pis)) + 7, pis, width=3"
    code = source("06").exercises["plot_weights"].edited_code([edit])
    assert verdict("06", "plot_weights", code).passed


SHORTCUTS = [
    "from scipy.special import logsumexp as total\n"
    "def log_evidence(priors, table): return total(np.log(priors) + table, axis=1)",
    "def log_evidence(priors, table):\n"
    "    import scipy.special\n"
    "    return scipy.special.logsumexp(table, b=priors, axis=1)",
]


@pytest.mark.parametrize("code", SHORTCUTS)
def test_a_function_that_the_text_rules_out_is_named(code):
    found = verdict("03", "log_evidence", code)
    assert found.mistake == RULED_OUT and "`scipy.special.logsumexp`" in found.message


def test_importing_it_without_a_call_is_no_fault():
    code = "from scipy.special import logsumexp\n" + source("03").exercises["log_evidence"].code
    assert verdict("03", "log_evidence", code).passed
