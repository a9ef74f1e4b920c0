"""Cases, hints and known mistakes of lesson 7."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator
from scipy.spatial.distance import cdist

from course import data
from course.checking import Case, Cases, Labels, Lesson, Parts, clear_winners
from course.checking.comparisons.actions import LossAtMost
from solutions_pkg import calibration, decisions, gaussians, naive_bayes, qda, roc

lesson = Lesson()


def summing_to_one(weights: ndarray) -> ndarray:
    return weights / weights.sum(axis=-1, keepdims=True)


def some_loss(rng: Generator, classes: int, actions: int) -> ndarray:
    return rng.choice(np.arange(1, 60), (classes, actions), replace=False)


def some_posterior(rng: Generator, n: int, classes: int) -> ndarray:
    return summing_to_one(rng.uniform(0.2, 1, (n, classes)) ** 4)


def costly_miss(rng: Generator) -> ndarray:
    return np.array([[0, 1], [rng.integers(6, 20), 0]])


@lesson.exercise(decisions.mean_loss)
def losses(rng: Generator) -> Cases:
    """Hint: Patient `i` costs `loss[y[i], actions[i]]`: the row is the truth, the column the
        action.
    Hint: Indexing with two arrays picks one entry for each pair: `a[[0, 1], [2, 0]]` holds
        `a[0, 2]` and `a[1, 0]`.
    Explanation: Two index arrays pick one entry of the matrix for each observation, and the mean of
        those entries is the answer.

    Mistake read_transposed: y, actions -> actions, y
        The loss matrix was read the wrong way round, so a miss is charged as a false alarm. The
        true class picks the row, and the action picks the column.
    Mistake total_loss: mean() -> sum()
        This is the total loss. Divide it by the number of observations.
    Mistake mistakes_counted: return np.mean(y != actions)
        This is the error rate, which charges 1 for every mistake. Look each cost up in `loss`.
    Mistake all_pairs: loss[y, actions] -> loss[y][:, actions]
        Every observation's class was paired with every observation's action. Index the matrix once,
        with both arrays in the same brackets, so that each class meets its own action.
    """
    y, taken = np.array([0, 0, 1, 1, 1]), np.array([0, 1, 0, 0, 1])
    yield Case("two misses and a false alarm", y=y, actions=taken, loss=costly_miss(rng))
    for label, n, classes, actions in [
        ("no action is free", 31, 3, 3),
        ("more actions than classes", 23, 2, 4),
        ("fewer actions than classes", 17, 4, 2),
    ]:
        y, taken = rng.integers(classes, size=n), rng.integers(actions, size=n)
        yield Case(label, y=y, actions=taken, loss=some_loss(rng, classes, actions) / 4)


@lesson.exercise(decisions.least_risk_actions, same=Labels())
def best_actions(rng: Generator) -> Cases:
    """Hint: First make the `(n, A)` table of risks. Entry `[i, a]` adds up, over the classes, row
        `i` of `posterior` times column `a` of `loss`.
    Hint: Rows times columns, added up, is the matrix product `@`. Then find the position of the
        smallest entry in each row.
    Explanation: The matrix product weights each action's losses by the posterior and adds them, for
        all observations at once. `argmin(axis=1)` then picks each row's cheapest action.

    Mistake loss_ignored: return posterior.argmax(axis=1)
        These are the actions that suit the most probable class alone. An unlikely class can
        decide the action if it is costly enough to miss.
    Mistake loss_transposed: @ loss -> @ loss.T
        The loss matrix was used transposed, which swaps the costs of a miss and a false alarm. Its
        rows are the classes, and the sum runs over those.
    Mistake greatest_risk: argmin -> argmax
        These actions have the greatest risk. A loss is something to make small.
    Mistake risks_returned: argmin -> min
        These are the least risks. `argmin` tells which action each belongs to.
    """
    malignant = rng.permutation([0.02, 0.3, 0.7, 0.98])
    posterior = np.column_stack([1 - malignant, malignant])
    yield Case("four patients", posterior=posterior, loss=costly_miss(rng))
    for label, classes, actions in [("three classes", 3, 3), ("more actions than classes", 3, 5)]:
        loss = some_loss(rng, classes, actions) + rng.random((classes, actions)).round(2)
        loss[range(classes), range(classes)] = 0
        posterior = some_posterior(rng, 40, classes)
        yield Case(label, posterior=posterior[clear_winners(-posterior @ loss)], loss=loss)
    yield Case("one patient", posterior=np.array([[0.7, 0.3]]), loss=costly_miss(rng))


@lesson.exercise(decisions.loss_threshold)
def thresholds(rng: Generator) -> Cases:
    """Hint: Write both risks in terms of $q$. That of action 0 is $(1 - q) L_{00} + q L_{10}$.
    Hint: Set the two risks equal. Gather the terms with $1 - q$ on one side and those with $q$ on
        the other, then solve for $q$.
    Hint: Only two differences matter: how much more the wrong action costs than the right one for
        class 0, and the same for class 1.
    Explanation: Let `false_alarm` and `miss` be what the wrong action costs beyond the right one,
        for class 0 and for class 1. The risks are equal when `(1 - q) * false_alarm` equals
        `q * miss`, and solving for `q` gives the last line.

    Mistake costs_swapped: return miss / (false_alarm + miss)
        This is 1 minus the threshold: the two costs have changed places. The more a miss costs, the
        lower the threshold should be.
    Mistake threshold_on_odds: return false_alarm / miss
        This ratio of the two costs is the threshold for the odds q / (1 - q). Solve for q itself.
    Mistake diagonal_ignored: return loss[0, 1] / (loss[0, 1] + loss[1, 0])
        This is right only when the right actions are free. Keep `loss[0, 0]` and `loss[1, 1]` in
        the two risks.
    """
    yield Case("right actions are free", loss=costly_miss(rng))
    a, b = rng.uniform(0.5, 1.5, 2).round(1)
    yield Case("right actions cost something", loss=np.array([[a, 4], [rng.integers(9, 30), 2]]))
    yield Case("false alarms are worse", loss=np.array([[2, rng.integers(9, 30)], [3, b]]))


@lesson.exercise(roc.roc_points, same=Parts.named("fpr", "tpr"))
def curves(rng: Generator) -> Cases:
    """Hint: `np.unique(scores)` gives the distinct scores in increasing order. Go through them
        backwards, after starting both lists with 0.
    Hint: `scores[y == 1]` are the scores of class 1. The mean of an array of True and False is the
        share that is True.
    Explanation: A threshold of infinity flags nothing, which gives the point (0, 0). Each rate is
        the share of one class at or above the threshold. A loop with `(group >= t).mean()` is just
        as right; `searchsorted` counts the scores below every threshold in one go.

    Mistake rates_swapped: return share_flagged(scores[y == 1]), share_flagged(scores[y == 0])
        The two arrays have changed places. Return the false positive rates first.
    Mistake origin_missing: np.append(np.inf, np.unique(scores)[::-1]) -> np.unique(scores)[::-1]
        The first point is missing. Start at (0, 0), where nothing is flagged.
    Mistake strictly_above: thresholds) -> thresholds, side="right")
        The curve never reaches (1, 1), because a score equal to the threshold is not flagged.
        Compare with `>=`.
    Mistake shares_of_everyone: 1 - below / len(group) -> (len(group) - below) / len(y)
        The counts were divided by the number of all observations. Each rate is a share of its own
        class, so both end at 1.
    Mistake thresholds_rising: [::-1] ->
        The thresholds rise. Go from the highest score down, so that the rates grow.
    Mistake ties_repeated: np.unique -> np.sort
        There is a point for every observation, even where scores are tied. Equal scores are flagged
        together, and give one point: use the distinct scores.
    Mistake ties_split:
        thresholds = -> scores = -np.argsort(-scores, kind="stable").argsort(); thresholds =
        Tied scores were flagged one at a time, which no threshold can do. Keep only the point after
        the last of a run of equal scores.
    """
    scores = np.sort(rng.choice(np.arange(1, 20), 5, replace=False)) / 20
    yield Case("five patients", y=np.array([0, 0, 1, 0, 1]), scores=scores)
    y = rng.permutation(np.arange(14) < 5).astype(int)
    yield Case("tied scores", y=y, scores=(rng.integers(1, 5, 14) + y) / 8)
    y = rng.permutation(np.arange(20) < 13).astype(int)
    yield Case("log odds as scores", y=y, scores=rng.normal(4 * y - 2, 5))
    yield Case("scores that are nearly equal", y=y, scores=1 - 1e-9 * rng.permutation(20))


@lesson.exercise(roc.roc_area)
def areas(rng: Generator) -> Cases:
    """Hint: Between two neighbouring points the area is a trapezium: its width, times the mean of
        the heights at its two sides.
    Hint: As in lesson 1, the slices `[:-1]` and `[1:]` line each point up with the next.
    Explanation: Each step along the curve adds a trapezium. A vertical step has no width, and adds
        nothing. `np.trapezoid(tpr, fpr)` does the same sum.

    Mistake left_heights: (tpr[:-1] + tpr[1:]) / 2 -> tpr[:-1]
        Each strip was given the height at its left side, which is too little under a sloping line.
        Use the mean of the heights at both sides.
    Mistake right_heights: (tpr[:-1] + tpr[1:]) / 2 -> tpr[1:]
        Each strip was given the height at its right side, which is too much under a sloping line.
        Use the mean of the heights at both sides.
    Mistake axes_swapped: return np.trapezoid(fpr, tpr)
        This is the area above the curve: the axes have changed places. The widths come from `fpr`.
        (`np.trapezoid` takes the heights first.)
    Mistake widths_ignored: return heights.sum()
        Every strip was given a width of 1. The widths are the steps in `fpr`.
    """
    bend = rng.integers([5, 70], [30, 90]) / 100
    yield Case("one bend", fpr=np.array([0, bend[0], 1]), tpr=np.array([0, bend[1], 1]))
    y = np.arange(30) % 2
    for label, scores in [
        ("a staircase", rng.normal(y, 1)),
        ("worse than guessing, with ties", rng.integers(0, 5, 30) - 2 * y),
    ]:
        fpr, tpr = roc.roc_points(y, scores)
        yield Case(label, fpr=fpr, tpr=tpr)


@lesson.exercise(decisions.shift_priors)
def shifts(rng: Generator) -> Cases:
    """Hint: Each column is multiplied by one number: its class's new prior over its old one.
    Hint: The rows then no longer add up to 1. Divide each by its own sum, as in Bayes' rule.
    Explanation: Dividing by the old priors leaves the likelihoods, up to a factor that is the same
        along a row. Multiplying by the new priors and normalising is Bayes' rule again, and that
        factor cancels.

    Mistake old_prior_kept: / old_prior ->
        The new priors were multiplied in, but the old ones are still there too. The posterior
        already contains them: divide them out.
    Mistake ratio_inverted: new_prior / old_prior -> old_prior / new_prior
        The ratio is upside down, so a class that has become rarer becomes more probable. Multiply
        by the new prior, and divide by the old.
    Mistake not_renormalised: return weighted
        The weights are right, but the rows do not add up to 1. Divide each by its sum.
    Mistake sums_lying_flat: , keepdims=True ->
        The row sums were lined up with the columns, so entries are divided by another row's sum.
        Keep the sums as a column, with `keepdims=True`.
    """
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


@lesson.exercise(decisions.with_reject)
def rejections(rng: Generator) -> Cases:
    """Hint: Actions are columns. The new one needs an entry for each class, that is, for each row.
    Hint: `np.full` makes an array of one repeated value, and `np.column_stack` joins columns.
    Explanation: Rejecting is one more column, with the same loss in every row. Its risk is
        therefore `cost` whatever the posterior, and `least_risk_actions` needs no change.

    Mistake row_added: return np.vstack([loss, np.full(loss.shape[1], cost)])
        A row was added, which would be a new class. An action is a column.
    Mistake column_first: return np.column_stack([np.full(len(loss), cost), loss])
        The new column is the first, which renumbers all the other actions. Put it last.
    Mistake cost_truncated: return np.insert(loss, loss.shape[1], cost, axis=1)
        The cost was cut to a whole number, because it was written into an array of integers. Join a
        new column on, or make the array one of floats first.
    """
    yield Case("two classes", loss=costly_miss(rng) * 3, cost=2)
    yield Case("whole losses, a fractional cost", loss=some_loss(rng, 3, 3), cost=rng.random())
    yield Case("more actions than classes", loss=some_loss(rng, 2, 4) / 4, cost=1.5)


@lesson.exercise(calibration.reliability, same=Parts.named("claimed", "achieved"))
def diagrams(rng: Generator) -> Cases:
    """Hint: Loop over the bins. For each, make a mask of the confidences that fall in it, and skip
        the bin if the mask has no True.
    Hint: The same mask picks from `confidence` and from `correct`. Take the mean of each.
    Hint: Only the last bin includes its right edge. Either treat it apart, or number the bins with
        `np.digitize`, giving it just the inner edges.
    Explanation: `np.digitize` gives each confidence its bin's number, and `np.unique` lists the
        bins that are in use, in order. Within a bin, the mean confidence is what the model claimed,
        and the mean of `correct` is what it achieved.

    Mistake certainty_dropped: edges[1:-1] -> edges[1:]
        np.unique(bins) -> np.unique(bins[confidence < edges[-1]])
        Confidences of exactly 1 fell into no bin, and an overconfident model has many of those. The
        last bin includes its right edge.
    Mistake certainty_apart: edges[1:-1] -> edges
        Confidences of exactly 1 got a bin of their own, as `np.digitize` gives them when it has all
        the edges. They belong in the last bin.
    Mistake right_edges_included: edges[1:-1] -> edges[1:-1], right=True
        A confidence on an edge went into the bin below it. Each bin includes its left edge.
    Mistake empty_bins_kept: np.unique(bins) -> range(len(edges) - 1)
        An empty bin has no mean, and gave NaN. Leave such bins out.
    Mistake bin_middles: return ((edges[:-1] + edges[1:]) / 2)[np.unique(bins)], achieved
        `claimed` holds the middles of the bins. Confidences crowd to one end of a bin, so take the
        mean of those that are in it.
    Harmless: 1:-1 -> 0:-1
        Every bin's number goes up by one, and only their order counts.
    """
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
    ends = np.append(inside[: len(correct) - 2], [0, 1]) / 2
    yield Case("edges that stop short of 1", confidence=ends, correct=correct, edges=edges / 2)


@lesson.exercise(calibration.temper)
def temperatures(rng: Generator) -> Cases:
    """Hint: Divide by the temperature while the scores are still logarithms. Then exponentiate, and
        make each row add up to 1.
    Hint: As in lesson 3, subtract each row's largest score before `np.exp`. That changes no ratio
        within the row, and makes its largest weight 1.
    Explanation: Subtracting a row's largest score multiplies all its weights by one factor, which
        cancels when the row is normalised. It keeps `np.exp` from overflowing, and from turning a
        whole row into zeros.

    Mistake multiplied: / temperature -> * temperature
        The scores were multiplied by the temperature, so a high one makes the model surer. Divide.
    Mistake divided_too_late: / temperature ->
        The temperature had no effect. If you divide after `np.exp`, it cancels when the row is
        normalised: divide the scores themselves.
    Mistake underflows: (scores - largest) -> scores
        This is right for ordinary scores, but very negative ones underflow to 0 and give 0/0.
        Subtract each row's largest score first.
    Mistake one_largest: scores.max(axis=1, keepdims=True) -> scores.max()
        One largest score was subtracted from the whole table, so a row far below the others still
        underflows. Take the largest of each row, with `axis=1`.
    Mistake table_normalised: axis=1, keepdims=True ->
        The whole table adds up to 1, as from `softmax` with no axis. Each row should: use `axis=1`.
    Mistake logs_returned: return (scores - largest) / temperature - np.log(weights.sum(1))[:, None]
        These are the logarithms of the posteriors. Finish with `np.exp`.
    """
    first = -rng.choice(np.arange(1, 12), (2, 3), replace=False) / 2
    yield Case("two windows", scores=first, temperature=2)
    yield Case("a temperature below 1", scores=rng.normal(0, 1, (5, 2)), temperature=0.6)
    yield Case("very negative scores", scores=rng.normal(-9000, 3, (3, 3)), temperature=3.5)
    apart = rng.normal([[0, 0, -5000], [-8000, -8000, -8000]], 2)
    yield Case("scores far apart", scores=apart, temperature=1.5)
    yield Case("a very high temperature", scores=apart, temperature=4000)


ACTIVITY = data.activity()
FEATURES = ACTIVITY.iloc[:, :12].to_numpy()
CLASSES = np.unique(ACTIVITY["class"], return_inverse=True)[1]
SUBJECTS = ACTIVITY["subject"].to_numpy()
DIARY_LOSS = decisions.with_reject(8 * (1 - np.eye(7)), 1)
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
    _, priors, means, covs = qda.fit_qda(X, y)
    densities = [gaussians.gaussian_log_density(X_new, mean, cov) for mean, cov in zip(means, covs)]
    return np.log(priors) + np.column_stack(densities)


def naive_scores(X: ndarray, y: ndarray, X_new: ndarray) -> ndarray:
    priors, means, sigmas = naive_bayes.class_summaries(X, y, np.unique(y))
    return np.log(priors) + naive_bayes.naive_log_likelihood(X_new, means, sigmas**2)


def neighbour_votes(X: ndarray, y: ndarray, X_new: ndarray) -> ndarray:
    distances = cdist(X_new / X.std(axis=0), X / X.std(axis=0))
    return np.eye(7)[y[np.argpartition(distances, 15, axis=1)[:, :15]]].mean(axis=1)


def is_fair(split: Case) -> bool:
    """Whether the baselines miss the bar, and sound methods of unlike kinds clear it, with room."""
    X, X_new = split.inputs["X"].astype(float), split.inputs["X_new"].astype(float)
    y, costs, rows = split.inputs["y"], split.expected["costs"], np.arange(len(X_new))

    def cost(posterior: ndarray) -> float:
        return costs[rows, decisions.least_risk_actions(posterior, DIARY_LOSS)].mean()

    baselines = qda_scores(X, y, X_new), naive_scores(X, y, X_new)
    logs, new_logs = (np.hstack([A[:, :6], np.log(A[:, 6:])]) for A in (X, X_new))
    return bool(
        min(cost(calibration.temper(s, 1)) for s in baselines) > BAR + 0.15
        and max(cost(calibration.temper(s, t)) for s in baselines for t in (4, 6)) < BAR - 0.04
        and cost(neighbour_votes(X, y, X_new)) < BAR - 0.04
        and cost(neighbour_votes(logs, y, new_logs)) < BAR - 0.08
        and costs[rows, decisions.choose_actions(X, y, DIARY_LOSS, X_new)].mean() < BAR - 0.15
    )


@lesson.exercise(
    decisions.choose_actions,
    same=LossAtMost(BAR),
    call="choose_actions(X.astype(float), y, loss, X_new.astype(float))",
    needs=["least_risk_actions", "temper"],
)
def challenge(rng: Generator) -> Cases:
    """Hint: Work in three steps: a score for each new row and class, posteriors that are no surer
        than they should be, and `least_risk_actions`.
    Hint: `multivariate_normal(mean, cov).logpdf(X_new)` gives one class's log-likelihoods. The last
        widget shows what temperatures suit such scores.
    Hint: For a safe margin: the six variances are skewed, and their logarithms are much nearer to
        normal. A covariance shared by all classes also carries over better to new people. A new
        model needs a new temperature: choose it in the rehearsal.
    Explanation: This is one answer among many. Logarithms make the variances look more normal, a
        pooled covariance has fewer numbers to tune to the training people, and a temperature of 2
        takes out the overconfidence that remains.

    Mistake always_asks: return np.full(len(X_new), len(loss))
        This asks about all the windows, or nearly all, and so costs about 1. Record those that your
        model is sure of. If it is never sure, is the temperature too high?
    Mistake never_asks: return qda_scores(X, y, X_new).argmax(axis=1)
        np.log(rows[:, 6:]) -> rows[:, 6:]
        These are QDA's most probable classes. They never ask, and every wrong entry costs 8. Give
        the posteriors and `loss` to `least_risk_actions`.
    Mistake trusts_qda: return least_risk_actions(temper(qda_scores(X, y, X_new), 1), loss)
        np.log(rows[:, 6:]) -> rows[:, 6:]
        These are the least-risk actions for QDA's own posteriors, which is a baseline. On new
        people QDA is too sure of itself, so it asks too seldom. Soften the posteriors first.
    Mistake trusts_naive_bayes: return (temper(naive_scores(X, y, X_new), 1) @ loss).argmin(axis=1)
        np.log(rows[:, 6:]) -> rows[:, 6:]
        These are the least-risk actions for naive Bayes' own posteriors, which is a baseline. It
        counts correlated features twice, so it asks too seldom. Soften the posteriors first.
    """
    drawn = (some_split(rng, TRIOS[rng.integers(len(TRIOS))]) for _ in range(200))
    yield next(filter(is_fair, drawn))
