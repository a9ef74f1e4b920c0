"""Cases, hints and known mistakes of lesson 7."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator
from scipy.spatial.distance import cdist
from scipy.special import log_softmax, softmax

from course import data
from course.checking import Case, Cases, Close, Labels, Lesson
from course.checking.comparisons import Parts
from course.checking.comparisons.actions import LossAtMost
from solutions_pkg import (
    choose_actions,
    class_summaries,
    fit_qda,
    gaussian_log_density,
    least_risk_actions,
    loss_threshold,
    mean_loss,
    naive_log_likelihood,
    reliability,
    roc_area,
    roc_points,
    shift_priors,
    temper,
    with_reject,
)

lesson = Lesson()

Pair = tuple[ndarray, ndarray]


def summing_to_one(weights: ndarray) -> ndarray:
    return weights / weights.sum(axis=-1, keepdims=True)


def some_loss(rng: Generator, classes: int, actions: int) -> ndarray:
    return rng.choice(np.arange(1, 60), (classes, actions), replace=False)


def some_posterior(rng: Generator, n: int, classes: int) -> ndarray:
    return summing_to_one(rng.uniform(0.2, 1, (n, classes)) ** 4)


def costly_miss(rng: Generator) -> ndarray:
    return np.array([[0, 1], [rng.integers(6, 20), 0]])


@lesson.exercise(
    mean_loss,
    hints=[
        "Patient `i` costs `loss[y[i], actions[i]]`: the row is the truth, the column the action.",
        "Indexing with two arrays picks one entry for each pair: `a[[0, 1], [2, 0]]` holds "
        "`a[0, 2]` and `a[1, 0]`.",
    ],
    explanation="Two index arrays pick one entry of the matrix for each observation, and the "
    "mean of those entries is the answer.",
)
def losses(rng: Generator) -> Cases:
    y, taken = np.array([0, 0, 1, 1, 1]), np.array([0, 1, 0, 0, 1])
    yield Case("two misses and a false alarm", y=y, actions=taken, loss=costly_miss(rng))
    for label, n, classes, actions in [
        ("no action is free", 31, 3, 3),
        ("more actions than classes", 23, 2, 4),
    ]:
        y, taken = rng.integers(classes, size=n), rng.integers(actions, size=n)
        yield Case(label, y=y, actions=taken, loss=some_loss(rng, classes, actions) / 4)


@losses.mistake(
    "The loss matrix was read the wrong way round, so a miss is charged as a false alarm. The "
    "true class picks the row, and the action picks the column."
)
def read_transposed(y: ndarray, actions: ndarray, loss: ndarray) -> float:
    return loss[actions, y].mean()


@losses.mistake("This is the total loss. Divide it by the number of observations.")
def total_loss(y: ndarray, actions: ndarray, loss: ndarray) -> float:
    return loss[y, actions].sum()


@losses.mistake(
    "This is the error rate, which charges 1 for every mistake. Look each cost up in `loss`."
)
def mistakes_counted(y: ndarray, actions: ndarray, loss: ndarray) -> float:
    return float(np.mean(y != actions))


@losses.mistake(
    "Every observation's class was paired with every observation's action. Index the matrix "
    "once, with both arrays in the same brackets, so that each class meets its own action."
)
def all_pairs(y: ndarray, actions: ndarray, loss: ndarray) -> float:
    return loss[y][:, actions].mean()


@lesson.exercise(
    least_risk_actions,
    same=Labels(),
    hints=[
        "First make the `(n, A)` table of risks. Entry `[i, a]` adds up, over the classes, row "
        "`i` of `posterior` times column `a` of `loss`.",
        "Rows times columns, added up, is the matrix product `@`. Then find the position of the "
        "smallest entry in each row.",
    ],
    explanation="The matrix product weights each action's losses by the posterior and adds them, "
    "for all observations at once. `argmin(axis=1)` then picks each row's cheapest action.",
)
def best_actions(rng: Generator) -> Cases:
    malignant = rng.permutation([0.02, 0.3, 0.7, 0.98])
    posterior = np.column_stack([1 - malignant, malignant])
    yield Case("four patients", posterior=posterior, loss=costly_miss(rng))
    for label, classes, actions in [("three classes", 3, 3), ("more actions than classes", 3, 5)]:
        loss = some_loss(rng, classes, actions) + rng.random((classes, actions)).round(2)
        loss[range(classes), range(classes)] = 0
        posterior = some_posterior(rng, 40, classes)
        best, second = np.sort(posterior @ loss, axis=1).T[:2]
        yield Case(label, posterior=posterior[second - best > 1e-3], loss=loss)
    yield Case("one patient", posterior=np.array([[0.7, 0.3]]), loss=costly_miss(rng))


@best_actions.mistake(
    "These are the most probable classes, and the losses played no part. An unlikely class can "
    "decide the action if it is costly enough to miss."
)
def loss_ignored(posterior: ndarray, loss: ndarray) -> ndarray:
    return posterior.argmax(axis=1)


@best_actions.mistake(
    "The loss matrix was used transposed, which swaps the costs of a miss and a false alarm. Its "
    "rows are the classes, and the sum runs over those."
)
def loss_transposed(posterior: ndarray, loss: ndarray) -> ndarray:
    return (posterior @ loss.T).argmin(axis=1)


@best_actions.mistake("These actions have the greatest risk. A loss is something to make small.")
def greatest_risk(posterior: ndarray, loss: ndarray) -> ndarray:
    return (posterior @ loss).argmax(axis=1)


@best_actions.mistake("These are the least risks. `argmin` tells which action each belongs to.")
def risks_returned(posterior: ndarray, loss: ndarray) -> ndarray:
    return (posterior @ loss).min(axis=1)


@lesson.exercise(
    loss_threshold,
    hints=[
        "Write both risks in terms of $q$. That of action 0 is $(1 - q) L_{00} + q L_{10}$.",
        "Set the two risks equal. Gather the terms with $1 - q$ on one side and those with $q$ "
        "on the other, then solve for $q$.",
        "Only two differences matter: how much more the wrong action costs than the right one for "
        "class 0, and the same for class 1.",
    ],
    explanation="Let `false_alarm` and `miss` be what the wrong action costs beyond the right "
    "one, for class 0 and for class 1. The risks are equal when `(1 - q) * false_alarm` equals "
    "`q * miss`, and solving for `q` gives the last line.",
)
def thresholds(rng: Generator) -> Cases:
    yield Case("right actions are free", loss=costly_miss(rng))
    a, b = rng.uniform(0.5, 1.5, 2).round(1)
    yield Case("right actions cost something", loss=np.array([[a, 4], [rng.integers(9, 30), 2]]))
    yield Case("false alarms are worse", loss=np.array([[2, rng.integers(9, 30)], [3, b]]))


@thresholds.mistake(
    "This is 1 minus the threshold: the two costs have changed places. The more a miss costs, "
    "the lower the threshold should be."
)
def costs_swapped(loss: ndarray) -> float:
    return 1 - loss_threshold(loss)


@thresholds.mistake(
    "This is the ratio of the two costs, which is the threshold for the odds q / (1 - q). Solve "
    "for q itself."
)
def threshold_on_odds(loss: ndarray) -> float:
    return (loss[0, 1] - loss[0, 0]) / (loss[1, 0] - loss[1, 1])


@thresholds.mistake(
    "This is right only when the right actions are free. Keep `loss[0, 0]` and `loss[1, 1]` in "
    "the two risks."
)
def diagonal_ignored(loss: ndarray) -> float:
    return loss[0, 1] / (loss[0, 1] + loss[1, 0])


@lesson.exercise(
    roc_points,
    same=Parts({"fpr": Close(), "tpr": Close()}),
    hints=[
        "`np.unique(scores)` gives the distinct scores in increasing order. Go through them "
        "backwards, after starting both lists with 0.",
        "`scores[y == 1]` are the scores of class 1. The mean of an array of True and False is "
        "the share that is True.",
    ],
    explanation="A threshold of infinity flags nothing, which gives the point (0, 0). Each rate "
    "is the share of one class at or above the threshold. A loop with `(group >= t).mean()` is "
    "just as right; `searchsorted` counts the scores below every threshold in one go.",
)
def curves(rng: Generator) -> Cases:
    scores = np.sort(rng.choice(np.arange(1, 20), 5, replace=False)) / 20
    yield Case("five patients", y=np.array([0, 0, 1, 0, 1]), scores=scores)
    y = rng.permutation(np.arange(14) < 5).astype(int)
    yield Case("tied scores", y=y, scores=(rng.integers(1, 5, 14) + y) / 8)
    y = rng.permutation(np.arange(20) < 13).astype(int)
    yield Case("log odds as scores", y=y, scores=rng.normal(4 * y - 2, 5))


def rates_of(y: ndarray, flagged: ndarray) -> Pair:
    return flagged[:, y == 0].mean(axis=1), flagged[:, y == 1].mean(axis=1)


def falling(scores: ndarray) -> ndarray:
    return np.append(np.inf, np.unique(scores)[::-1])[:, None]


@curves.mistake("The two arrays have changed places. Return the false positive rates first.")
def rates_swapped(y: ndarray, scores: ndarray) -> Pair:
    return roc_points(y, scores)[::-1]


@curves.mistake("The first point is missing. Start at (0, 0), where nothing is flagged.")
def origin_missing(y: ndarray, scores: ndarray) -> Pair:
    return rates_of(y, scores >= falling(scores)[1:])


@curves.mistake(
    "The curve never reaches (1, 1), because a score equal to the threshold is not flagged. "
    "Compare with `>=`."
)
def strictly_above(y: ndarray, scores: ndarray) -> Pair:
    return rates_of(y, scores > falling(scores))


@curves.mistake(
    "The counts were divided by the number of all observations. Each rate is a share of its own "
    "class, so both end at 1."
)
def shares_of_everyone(y: ndarray, scores: ndarray) -> Pair:
    fpr, tpr = roc_points(y, scores)
    return fpr * np.mean(y == 0), tpr * np.mean(y == 1)


@curves.mistake("The thresholds rise. Go from the highest score down, so that the rates grow.")
def thresholds_rising(y: ndarray, scores: ndarray) -> Pair:
    return rates_of(y, scores >= np.append(np.inf, np.unique(scores))[:, None])


@curves.mistake(
    "There is a point for every observation, even where scores are tied. Equal scores are "
    "flagged together, and give one point: use the distinct scores."
)
def ties_repeated(y: ndarray, scores: ndarray) -> Pair:
    return rates_of(y, scores >= np.append(np.inf, np.sort(scores)[::-1])[:, None])


@curves.mistake(
    "Tied scores were flagged one at a time, which no threshold can do. Keep only the point "
    "after the last of a run of equal scores."
)
def ties_split(y: ndarray, scores: ndarray) -> Pair:
    ranked = y[np.argsort(-scores, kind="stable")]
    fpr, tpr = np.cumsum(1 - ranked) / np.sum(1 - y), np.cumsum(ranked) / np.sum(y)
    return np.append(0, fpr), np.append(0, tpr)


@lesson.exercise(
    roc_area,
    hints=[
        "Between two neighbouring points the area is a trapezium: its width, times the mean of "
        "the heights at its two sides.",
        "As in lesson 1, the slices `[:-1]` and `[1:]` line each point up with the next.",
    ],
    explanation="Each step along the curve adds a trapezium. A vertical step has no width, and "
    "adds nothing. `np.trapezoid(tpr, fpr)` does the same sum.",
)
def areas(rng: Generator) -> Cases:
    bend = rng.integers([5, 70], [30, 90]) / 100
    yield Case("one bend", fpr=np.array([0, bend[0], 1]), tpr=np.array([0, bend[1], 1]))
    y = np.arange(30) % 2
    for label, scores in [
        ("a staircase", rng.normal(y, 1)),
        ("worse than guessing, with ties", rng.integers(0, 5, 30) - 2 * y),
    ]:
        fpr, tpr = roc_points(y, scores)
        yield Case(label, fpr=fpr, tpr=tpr)


@areas.mistake(
    "Each strip was given the height at its left side, which is too little under a sloping line. "
    "Use the mean of the heights at both sides."
)
def left_heights(fpr: ndarray, tpr: ndarray) -> float:
    return np.sum(np.diff(fpr) * tpr[:-1])


@areas.mistake(
    "Each strip was given the height at its right side, which is too much under a sloping line. "
    "Use the mean of the heights at both sides."
)
def right_heights(fpr: ndarray, tpr: ndarray) -> float:
    return np.sum(np.diff(fpr) * tpr[1:])


@areas.mistake(
    "This is the area above the curve: the axes have changed places. The widths come from `fpr`. "
    "(`np.trapezoid` takes the heights first.)"
)
def axes_swapped(fpr: ndarray, tpr: ndarray) -> float:
    return np.sum(np.diff(tpr) * (fpr[1:] + fpr[:-1]) / 2)


@areas.mistake("Every strip was given a width of 1. The widths are the steps in `fpr`.")
def widths_ignored(fpr: ndarray, tpr: ndarray) -> float:
    return np.sum((tpr[1:] + tpr[:-1]) / 2)


@lesson.exercise(
    shift_priors,
    hints=[
        "Each column is multiplied by one number: its class's new prior over its old one.",
        "The rows then no longer add up to 1. Divide each by its own sum, as in Bayes' rule.",
    ],
    explanation="Dividing by the old priors leaves the likelihoods, up to a factor that is the "
    "same along a row. Multiplying by the new priors and normalising is Bayes' rule again, and "
    "that factor cancels.",
)
def shifts(rng: Generator) -> Cases:
    malignant, rare = rng.integers([10, 2], [90, 15]) / 100
    yield Case(
        "two patients",
        posterior=np.array([[1 - malignant, malignant], [0.05, 0.95]]),
        old_prior=np.array([0.6, 0.4]),
        new_prior=np.array([1 - rare, rare]),
    )
    for label, n, classes in [("four classes", 6, 4), ("one observation", 1, 3)]:
        old, new = some_posterior(rng, 2, classes)
        yield Case(label, posterior=some_posterior(rng, n, classes), old_prior=old, new_prior=new)


@shifts.mistake(
    "The new priors were multiplied in, but the old ones are still there too. The posterior "
    "already contains them: divide them out."
)
def old_prior_kept(posterior: ndarray, old_prior: ndarray, new_prior: ndarray) -> ndarray:
    return summing_to_one(posterior * new_prior)


@shifts.mistake(
    "The ratio is upside down, so a class that has become rarer becomes more probable. Multiply "
    "by the new prior, and divide by the old."
)
def ratio_inverted(posterior: ndarray, old_prior: ndarray, new_prior: ndarray) -> ndarray:
    return summing_to_one(posterior * old_prior / new_prior)


@shifts.mistake("The weights are right, but the rows do not add up to 1. Divide each by its sum.")
def not_renormalised(posterior: ndarray, old_prior: ndarray, new_prior: ndarray) -> ndarray:
    return posterior * new_prior / old_prior


@shifts.mistake(
    "The row sums were lined up with the columns, so entries are divided by another row's sum. "
    "Keep the sums as a column, with `keepdims=True`."
)
def sums_lying_flat(posterior: ndarray, old_prior: ndarray, new_prior: ndarray) -> ndarray:
    weighted = posterior * new_prior / old_prior
    return weighted / weighted.sum(axis=1)


@lesson.exercise(
    with_reject,
    hints=[
        "Actions are columns. The new one needs an entry for each class, that is, for each row.",
        "`np.full` makes an array of one repeated value, and `np.column_stack` joins columns.",
    ],
    explanation="Rejecting is one more column, with the same loss in every row. Its risk is "
    "therefore `cost` whatever the posterior, and `least_risk_actions` needs no change.",
)
def rejections(rng: Generator) -> Cases:
    yield Case("two classes", loss=costly_miss(rng) * 3, cost=2)
    yield Case("whole losses, a fractional cost", loss=some_loss(rng, 3, 3), cost=rng.random())
    yield Case("more actions than classes", loss=some_loss(rng, 2, 4) / 4, cost=1.5)


@rejections.mistake("A row was added, which would be a new class. An action is a column.")
def row_added(loss: ndarray, cost: float) -> ndarray:
    return np.vstack([loss, np.full(loss.shape[1], cost)])


@rejections.mistake(
    "The new column is the first, which renumbers all the other actions. Put it last."
)
def column_first(loss: ndarray, cost: float) -> ndarray:
    return np.column_stack([np.full(len(loss), cost), loss])


@rejections.mistake(
    "The cost was cut to a whole number, because it was written into an array of integers. Join "
    "a new column on, or make the array one of floats first."
)
def cost_truncated(loss: ndarray, cost: float) -> ndarray:
    return np.insert(loss, loss.shape[1], cost, axis=1)


@lesson.exercise(
    reliability,
    same=Parts({"claimed": Close(), "achieved": Close()}),
    hints=[
        "Loop over the bins. For each, make a mask of the confidences that fall in it, and skip "
        "the bin if the mask has no True.",
        "The same mask picks from `confidence` and from `correct`. Take the mean of each.",
        "Only the last bin includes its right edge. Either treat it apart, or number the bins "
        "with `np.digitize`, giving it just the inner edges.",
    ],
    explanation="`np.digitize` gives each confidence its bin's number, and `np.unique` lists the "
    "bins that are in use, in order. Within a bin, the mean confidence is what the model "
    "claimed, and the mean of `correct` is what it achieved.",
)
def diagrams(rng: Generator) -> Cases:
    confidence = rng.integers([51, 56, 86, 91, 96], [55, 62, 90, 95, 99]) / 100
    correct = np.array([True, False, True, False, True])
    yield Case("two bins", confidence=confidence, correct=correct, edges=np.array([0.5, 0.75, 1]))
    edges = np.array([0, 0.25, 0.5, 0.625, 1])
    inside = np.append(rng.uniform(0.01, 0.99, 12), [0.1, 0.3, 0.6, 0.9]) + 1e-4
    for label, confidence in [
        ("a confidence of exactly 1", np.append(inside, [1, 1])),
        ("confidences on inner edges", np.append(inside, [0.25, 0.625])),
        ("an empty bin", inside[(inside < 0.25) | (inside > 0.5)]),
    ]:
        correct = rng.random(len(confidence)) < confidence
        yield Case(label, confidence=confidence, correct=correct, edges=edges)


diagrams.harmless("every bin's number goes up by one, and only their order counts", "1:-1 -> 0:-1")


def bin_means(confidence: ndarray, correct: ndarray, members: list[ndarray]) -> Pair:
    claimed, achieved = np.array([(confidence[m].mean(), correct[m].mean()) for m in members]).T
    return claimed, achieved


@diagrams.mistake(
    "Confidences of exactly 1 fell into no bin, and an overconfident model has many of those. "
    "The last bin includes its right edge."
)
def certainty_dropped(confidence: ndarray, correct: ndarray, edges: ndarray) -> Pair:
    kept = confidence < edges[-1]
    return reliability(confidence[kept], correct[kept], edges)


@diagrams.mistake(
    "Confidences of exactly 1 got a bin of their own, as `np.digitize` gives them when it has "
    "all the edges. They belong in the last bin."
)
def certainty_apart(confidence: ndarray, correct: ndarray, edges: ndarray) -> Pair:
    return reliability(confidence, correct, np.append(edges, 2))


@diagrams.mistake(
    "A confidence on an edge went into the bin below it. Each bin includes its left edge."
)
def right_edges_included(confidence: ndarray, correct: ndarray, edges: ndarray) -> Pair:
    bins = np.digitize(confidence, edges[1:-1], right=True)
    return bin_means(confidence, correct, [bins == b for b in np.unique(bins)])


@diagrams.mistake("An empty bin has no mean, and gave NaN. Leave such bins out.")
def empty_bins_kept(confidence: ndarray, correct: ndarray, edges: ndarray) -> Pair:
    bins = np.digitize(confidence, edges[1:-1])
    return bin_means(confidence, correct, [bins == b for b in range(len(edges) - 1)])


@diagrams.mistake(
    "`claimed` holds the middles of the bins. Confidences crowd to one end of a bin, so take the "
    "mean of those that are in it."
)
def bin_middles(confidence: ndarray, correct: ndarray, edges: ndarray) -> Pair:
    used = np.unique(np.digitize(confidence, edges[1:-1]))
    return (edges[used] + edges[used + 1]) / 2, reliability(confidence, correct, edges)[1]


@lesson.exercise(
    temper,
    hints=[
        "Divide by the temperature while the scores are still logarithms. Then exponentiate, and "
        "make each row add up to 1.",
        "As in lesson 3, subtract each row's largest score before `np.exp`. That changes no "
        "ratio within the row, and makes its largest weight 1.",
    ],
    explanation="Subtracting a row's largest score multiplies all its weights by one factor, "
    "which cancels when the row is normalised. It keeps `np.exp` from overflowing, and from "
    "turning a whole row into zeros.",
)
def temperatures(rng: Generator) -> Cases:
    first = -rng.choice(np.arange(1, 12), (2, 3), replace=False) / 2
    yield Case("two windows", scores=first, temperature=2)
    yield Case("a temperature below 1", scores=rng.normal(0, 1, (5, 2)), temperature=0.6)
    yield Case("very negative scores", scores=rng.normal(-9000, 3, (3, 3)), temperature=3.5)
    apart = rng.normal([[0, 0, -5000], [-8000, -8000, -8000]], 2)
    yield Case("scores far apart", scores=apart, temperature=1.5)


@temperatures.mistake(
    "The scores were multiplied by the temperature, so a high one makes the model surer still. "
    "Divide by it."
)
def multiplied(scores: ndarray, temperature: float) -> ndarray:
    return softmax(scores * temperature, axis=1)


@temperatures.mistake(
    "The temperature had no effect. If you divide after `np.exp`, it cancels when the row is "
    "normalised: divide the scores themselves."
)
def divided_too_late(scores: ndarray, temperature: float) -> ndarray:
    return softmax(scores, axis=1)


@temperatures.mistake(
    "This is right for ordinary scores, but very negative ones underflow to 0 and give 0/0. "
    "Subtract each row's largest score first."
)
def underflows(scores: ndarray, temperature: float) -> ndarray:
    return summing_to_one(np.exp(scores / temperature))


@temperatures.mistake(
    "One largest score was subtracted from the whole table, so a row far below the others still "
    "underflows. Take the largest of each row, with `axis=1`."
)
def one_largest(scores: ndarray, temperature: float) -> ndarray:
    return summing_to_one(np.exp((scores - scores.max()) / temperature))


@temperatures.mistake(
    "The whole table adds up to 1, as from `softmax` with no axis. Each row should: use `axis=1`."
)
def table_normalised(scores: ndarray, temperature: float) -> ndarray:
    return softmax(scores / temperature)


@temperatures.mistake("These are the logarithms of the posteriors. Finish with `np.exp`.")
def logs_returned(scores: ndarray, temperature: float) -> ndarray:
    return log_softmax(scores / temperature, axis=1)


ACTIVITY = data.activity()
FEATURES = ACTIVITY.iloc[:, :12].to_numpy()
CLASSES = np.unique(ACTIVITY["class"], return_inverse=True)[1]
SUBJECTS = ACTIVITY["subject"].to_numpy()
DIARY_LOSS = with_reject(8 * (1 - np.eye(7)), 1)
BAR = 0.9
# People differ so much that for some trios every method loses to always asking, and for others
# plain QDA does well. These are the trios whose splits most often pass `is_fair`.
TRIOS = [
    (1, 3, 7), (1, 4, 6), (1, 5, 6), (1, 5, 7), (1, 5, 8), (1, 5, 9),
    (1, 6, 9), (1, 6, 10), (1, 7, 9), (1, 7, 10), (1, 8, 9), (1, 8, 10), (4, 6, 8),
]  # fmt: skip


def disguised(rng: Generator) -> ndarray:
    """The features in other units and another order, with noise, so that no row can be looked up.

    Half precision keeps the stored example small.
    """
    means, variances = FEATURES[:, rng.permutation(6)], FEATURES[:, 6 + rng.permutation(6)]
    means = (means - means.mean(axis=0)) / means.std(axis=0) + rng.normal(0, 0.03, means.shape)
    means = (means + rng.uniform(-1, 1, 6)) * rng.choice([-1, 1], 6)
    variances = variances / variances.std(axis=0) * rng.uniform(0.95, 1.05, variances.shape)
    return (np.hstack([means, variances]) * rng.uniform(0.5, 2, 12)).astype(np.float16)


def some_split(rng: Generator, trio: tuple[int, ...]) -> Case:
    X, y = disguised(rng), rng.permutation(7)[CLASSES]
    held_out = np.isin(SUBJECTS, trio)
    old = rng.permutation(np.flatnonzero(~held_out))[:700]
    new = rng.permutation(np.flatnonzero(held_out))[:450]
    split = Case("three new people", X=X[old], y=y[old], loss=DIARY_LOSS, X_new=X[new])
    return split.judged_against({"costs": DIARY_LOSS[y[new]]})


def qda_scores(X: ndarray, y: ndarray, X_new: ndarray) -> ndarray:
    _, priors, means, covs = fit_qda(X, y)
    densities = [gaussian_log_density(X_new, mean, cov) for mean, cov in zip(means, covs)]
    return np.log(priors) + np.column_stack(densities)


def naive_scores(X: ndarray, y: ndarray, X_new: ndarray) -> ndarray:
    priors, means, sigmas = class_summaries(X, y, np.unique(y))
    return np.log(priors) + naive_log_likelihood(X_new, means, sigmas**2)


def neighbour_votes(X: ndarray, y: ndarray, X_new: ndarray) -> ndarray:
    distances = cdist(X_new / X.std(axis=0), X / X.std(axis=0))
    return np.eye(7)[y[np.argpartition(distances, 15, axis=1)[:, :15]]].mean(axis=1)


def is_fair(split: Case) -> bool:
    """Whether the baselines miss the bar, and sound methods of unlike kinds clear it, with room."""
    X, X_new = split.inputs["X"].astype(float), split.inputs["X_new"].astype(float)
    y, costs, rows = split.inputs["y"], split.expected["costs"], np.arange(len(X_new))

    def cost(posterior: ndarray) -> float:
        return costs[rows, least_risk_actions(posterior, DIARY_LOSS)].mean()

    qda, naive = qda_scores(X, y, X_new), naive_scores(X, y, X_new)
    logs, new_logs = (np.hstack([A[:, :6], np.log(A[:, 6:])]) for A in (X, X_new))
    return bool(
        min(cost(temper(qda, 1)), cost(temper(naive, 1))) > BAR + 0.15
        and max(cost(temper(s, t)) for s in (qda, naive) for t in (4, 6)) < BAR - 0.04
        and cost(neighbour_votes(X, y, X_new)) < BAR - 0.04
        and cost(neighbour_votes(logs, y, new_logs)) < BAR - 0.08
        and costs[rows, choose_actions(X, y, DIARY_LOSS, X_new)].mean() < BAR - 0.15
    )


@lesson.exercise(
    choose_actions,
    same=LossAtMost(BAR),
    call="choose_actions(X.astype(float), y, loss, X_new.astype(float))",
    needs=["least_risk_actions", "temper"],
    hints=[
        "Work in three steps: a score for each new row and class, posteriors that are no surer "
        "than they should be, and `least_risk_actions`.",
        "`multivariate_normal(mean, cov).logpdf(X_new)` gives one class's log-likelihoods. The "
        "last widget shows what temperatures suit such scores.",
        "For a safe margin: the six variances are skewed, and their logarithms are much nearer to "
        "normal. A covariance shared by all classes also carries over better to new people. A new "
        "model needs a new temperature: choose it in the rehearsal.",
    ],
    explanation="This is one answer among many. Logarithms make the variances look more normal, "
    "a pooled covariance has fewer numbers to tune to the training people, and a temperature of "
    "2 takes out the overconfidence that remains.",
)
def challenge(rng: Generator) -> Cases:
    drawn = (some_split(rng, TRIOS[rng.integers(len(TRIOS))]) for _ in range(200))
    yield next(filter(is_fair, drawn))


challenge.harmless(
    "another method that clears the bar, which is all that the exercise asks",
    ":6 -> :7",
    "6: -> 7:",
    "X - means[y] -> means[y] - X",
    "np.log(np.bincount(y) / len(y)) + log_likelihood -> log_likelihood",
    "np.bincount(y) / len(y) -> np.bincount(y) * len(y)",
    "np.bincount(y) / len(y) -> np.bincount(y)",
    "np.bincount(y) / len(y) -> len(y) / np.bincount(y)",
    "temperature=2 -> temperature=3",
)


@challenge.mistake(
    "This asks about all the windows, or nearly all, and so costs about 1. Record those that "
    "your model is sure of. If it is never sure, is the temperature too high?"
)
def always_asks(X: ndarray, y: ndarray, loss: ndarray, X_new: ndarray) -> ndarray:
    return np.full(len(X_new), len(loss))


@challenge.mistake(
    "These are QDA's most probable classes. They never ask, and every wrong entry costs 8. Give "
    "the posteriors and `loss` to `least_risk_actions`."
)
def never_asks(X: ndarray, y: ndarray, loss: ndarray, X_new: ndarray) -> ndarray:
    return qda_scores(X, y, X_new).argmax(axis=1)


@challenge.mistake(
    "These are the least-risk actions for QDA's own posteriors, which is a baseline. On new "
    "people QDA is too sure of itself, so it asks too seldom. Soften the posteriors first."
)
def trusts_qda(X: ndarray, y: ndarray, loss: ndarray, X_new: ndarray) -> ndarray:
    return least_risk_actions(softmax(qda_scores(X, y, X_new), axis=1), loss)


@challenge.mistake(
    "These are the least-risk actions for naive Bayes' own posteriors, which is a baseline. It "
    "counts correlated features twice, so it asks too seldom. Soften the posteriors first."
)
def trusts_naive_bayes(X: ndarray, y: ndarray, loss: ndarray, X_new: ndarray) -> ndarray:
    return least_risk_actions(softmax(naive_scores(X, y, X_new), axis=1), loss)
