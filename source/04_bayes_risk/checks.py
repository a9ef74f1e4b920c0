"""Cases, hints and known mistakes of lesson 4."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator
from scipy.stats import norm

from course.checking import Case, Cases, Close, Labels, Lesson, Parts
from solutions_pkg import (
    bayes_threshold,
    kde_at,
    kde_predict,
    knn_predict,
    lda_threshold,
    paired_difference,
    pooled_variance,
    rule_errors,
    simulate_errors,
    threshold_risk,
)

lesson = Lesson()

THRESHOLD_RULES = "rules = [lambda x, t=t: (x > t).astype(int) for t in thresholds]"
# The lesson's own rules fail on a single value, so an answer that passes one must fail here first.
WHOLE_ARRAY_RULES = """
def above(t):
    def rule(values):
        if np.ndim(values) != 1:
            raise TypeError("a rule takes the whole array x, not one value at a time")
        return (np.asarray(values) > t).astype(int)
    return rule
rules = [above(t) for t in thresholds]"""


def two_normals(rng: Generator) -> Cases:
    """Neither sigma = 1, nor even priors, nor means either side of 0: each would hide mistakes."""
    for label, mu0, sigma, prior0 in [
        ("class 0 is commoner", rng.integers(1, 5), 2.0, rng.choice([0.7, 0.75, 0.8])),
        ("class 1 is commoner", -rng.uniform(5, 9), rng.uniform(2.2, 4), rng.uniform(0.1, 0.3)),
        ("narrow classes", rng.uniform(1, 2), rng.uniform(0.3, 0.7), rng.uniform(0.6, 0.9)),
    ]:
        mu0, sigma, prior0 = np.round([mu0, sigma, prior0], 2)
        yield Case(label, mu0=mu0, mu1=round(mu0 + 1.5 * sigma, 2), sigma=sigma, prior0=prior0)


def labelled_sample(rng: Generator, sizes: list[int], labels: Any) -> dict[str, ndarray]:
    """Shuffled classes with rising means, and spreads that differ too much to be confused."""
    parts = []
    for k, size in enumerate(sizes):
        z = rng.permutation(np.linspace(-1, 1, size)) + rng.uniform(-0.15, 0.15, size)
        parts.append((2 + 5 * k + (1.5 + 2 * k) * z).round(1))
    order = rng.permutation(sum(sizes))
    return {"x": np.concatenate(parts)[order], "y": np.repeat(labels, sizes)[order]}


@lesson.exercise(
    threshold_risk,
    hints=[
        "Take the two ways of being wrong one at a time. Which side of `t` is wrong for class 0?",
        "`norm.cdf` gives the area to the left of `t`, and the area to the right is 1 minus that. "
        "Weight each class's wrong area by its prior.",
    ],
    explanation="Class 0 is misclassified above `t`, and class 1 below it. `norm.sf` is "
    "`1 - norm.cdf`, computed so that it stays accurate far out in the tail.",
)
def risks(rng: Generator) -> Cases:
    for case in two_normals(rng):
        t = case.inputs["mu0"] + case.inputs["sigma"] * rng.choice([0.25, 0.5, 1.1, 1.25])
        yield Case(case.label, t=round(t, 2), **case.inputs)


@risks.mistake(
    "This is the accuracy, the probability of being right. The risk takes the other side of `t` "
    "for each class: above it for class 0, and below it for class 1."
)
def accuracy_for_risk(t: float, mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    return prior0 * norm.cdf(t, mu0, sigma) + (1 - prior0) * norm.sf(t, mu1, sigma)


@risks.mistake(
    "The two tail areas were added without their priors. Each is a share of one class only, so "
    "weight it by how common that class is."
)
def tails_unweighted(t: float, mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    return norm.sf(t, mu0, sigma) + norm.cdf(t, mu1, sigma)


@risks.mistake("The priors are swapped: `prior0` belongs with the errors on class 0, around `mu0`.")
def weights_swapped(t: float, mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    return (1 - prior0) * norm.sf(t, mu0, sigma) + prior0 * norm.cdf(t, mu1, sigma)


@risks.mistake(
    "Both areas are to the left of `t`. Class 0 is misclassified to the right of it, and that area "
    "is `1 - norm.cdf(...)`."
)
def both_left_tails(t: float, mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    return prior0 * norm.cdf(t, mu0, sigma) + (1 - prior0) * norm.cdf(t, mu1, sigma)


@risks.mistake("`norm.cdf` was given the variance. It takes the standard deviation, `sigma`.")
def variance_in_cdf(t: float, mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    return prior0 * norm.sf(t, mu0, sigma**2) + (1 - prior0) * norm.cdf(t, mu1, sigma**2)


@lesson.exercise(
    bayes_threshold,
    # Room for an answer that is found by a numerical search.
    same=Close(atol=1e-4),
    hints=[
        "Gather the squares on one side and the logarithms on the other, and multiply by "
        "$2\\sigma^2$.",
        "A difference of squares factorises: $(t - \\mu_0)^2 - (t - \\mu_1)^2 = "
        "(\\mu_1 - \\mu_0)(2t - \\mu_0 - \\mu_1)$.",
        "Test your formula. Equal priors must give the midpoint of the means, and a larger "
        "$\\pi_0$ must move $t$ up, away from $\\mu_0$.",
    ],
    explanation="The threshold is the midpoint of the means, plus a push away from the commoner "
    "class. The push is larger when the classes are wide or close together: as in lesson 1, the "
    "prior matters most where the measurement says least.",
)
def thresholds(rng: Generator) -> Cases:
    yield from two_normals(rng)


@thresholds.mistake(
    "This is the midpoint of the means, which is best only when the priors are equal. Keep the "
    "two logarithms of the priors when you solve the equation."
)
def midpoint(mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    return (mu0 + mu1) / 2


@thresholds.mistake(
    "The threshold moves the right distance from the midpoint, but the wrong way. The commoner "
    "class should get more of the line: check the sign of the term with the priors."
)
def pushed_the_wrong_way(mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    return (mu0 + mu1) / 2 - sigma**2 / (mu1 - mu0) * np.log(prior0 / (1 - prior0))


@thresholds.mistake("The term with the priors has `sigma` where the variance `sigma**2` belongs.")
def sigma_not_squared(mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    return (mu0 + mu1) / 2 + sigma / (mu1 - mu0) * np.log(prior0 / (1 - prior0))


@thresholds.mistake(
    "The threshold moves twice as far from the midpoint as it should. Multiplying out the squares "
    "gives 2t, and that 2 cancels the one in 2 sigma^2."
)
def two_not_cancelled(mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    return (mu0 + mu1) / 2 + 2 * sigma**2 / (mu1 - mu0) * np.log(prior0 / (1 - prior0))


@thresholds.mistake(
    "The threshold moves half as far from the midpoint as it should. When you clear the fractions, "
    "the logarithms are multiplied by 2 sigma^2, not by sigma^2."
)
def two_dropped(mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    return (mu0 + mu1) / 2 + sigma**2 / (2 * (mu1 - mu0)) * np.log(prior0 / (1 - prior0))


@thresholds.mistake(
    "The term with the priors is right, but the rest has the wrong sign. With equal priors your "
    "formula must give the midpoint of the means: check the signs of mu0^2 and mu1^2."
)
def midpoint_negated(mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    return -(mu0 + mu1) / 2 + sigma**2 / (mu1 - mu0) * np.log(prior0 / (1 - prior0))


@thresholds.mistake(
    "This is how far the threshold lies from the midpoint of the means. Add the midpoint: it is 0 "
    "in this lesson's world, but not in general."
)
def midpoint_left_out(mu0: float, mu1: float, sigma: float, prior0: float) -> float:
    return sigma**2 / (mu1 - mu0) * np.log(prior0 / (1 - prior0))


@lesson.exercise(
    kde_at,
    hints=[
        "Each observation is the mean of its own normal curve, and `bandwidth` is the standard "
        "deviation of all of them.",
        "`point - sample` is an array of `n` differences. Turn it into the `n` curves' heights at "
        "`point`, as in lesson 1's `normal_pdf`, and average those.",
    ],
    explanation="`z` holds the distance from the point to every observation, in bandwidths. Each "
    "bump has area 1, so their mean has area 1 too, and is a density.",
)
def densities(rng: Generator) -> Cases:
    for label, n, bandwidth in [
        ("three observations", 3, 0.5),
        ("a wide kernel", 12, rng.uniform(2, 4)),
        ("a narrow kernel", 30, rng.uniform(0.2, 0.4)),
    ]:
        sample = rng.uniform(1, 3, n).round(1)
        yield Case(label, point=round(sample[0] + 0.2, 1), sample=sample, bandwidth=bandwidth)


densities.harmless("z is squared", "point - sample -> sample - point")


@densities.mistake("The bumps were added up, which gives a curve of area n. Take their mean.")
def bumps_summed(point: float, sample: ndarray, bandwidth: float) -> float:
    return norm.pdf(point, sample, bandwidth).sum()


@densities.mistake(
    "The factor in front of each bump is missing its `bandwidth`. A wider bump must be lower, so "
    "that its area stays 1."
)
def not_over_bandwidth(point: float, sample: ndarray, bandwidth: float) -> float:
    return norm.pdf((point - sample) / bandwidth).mean()


@densities.mistake("`bandwidth` was used as each bump's variance. It is the standard deviation.")
def bandwidth_as_variance(point: float, sample: ndarray, bandwidth: float) -> float:
    return norm.pdf(point, sample, np.sqrt(bandwidth)).mean()


@densities.mistake(
    "Each bump was given `bandwidth**2` as its standard deviation. The h^2 in the formula is the "
    "variance, and `norm.pdf` takes h itself."
)
def bandwidth_squared(point: float, sample: ndarray, bandwidth: float) -> float:
    return norm.pdf(point, sample, bandwidth**2).mean()


@densities.mistake(
    "These are the heights of all the bumps. The estimate is one number: their mean."
)
def bumps_not_averaged(point: float, sample: ndarray, bandwidth: float) -> ndarray:
    return norm.pdf(point, sample, bandwidth)


@densities.mistake("Each bump is missing its factor 1 / sqrt(2 pi), so its area is not 1.")
def root_two_pi_missing(point: float, sample: ndarray, bandwidth: float) -> float:
    return norm.pdf(point, sample, bandwidth).mean() * np.sqrt(2 * np.pi)


@densities.mistake(
    "The exponent was multiplied by `bandwidth**2`. Python reads `a / 2 * b` as `(a / 2) * b`, so "
    "put brackets round the whole divisor."
)
def divisor_unbracketed(point: float, sample: ndarray, bandwidth: float) -> float:
    return norm.pdf((point - sample) * bandwidth).mean() / bandwidth


def class_densities(x_train: ndarray, y_train: ndarray, x_new: ndarray, h: float) -> ndarray:
    bumps = [np.exp(-0.5 * ((x_new[:, None] - x_train[y_train == k]) / h) ** 2) for k in (0, 1)]
    return np.column_stack([each.mean(axis=1) for each in bumps]) / (h * np.sqrt(2 * np.pi))


def without_close_calls(
    label: str, x_train: ndarray, y_train: ndarray, x_new: ndarray, h: float
) -> Case:
    joint = class_densities(x_train, y_train, x_new, h) * np.bincount(y_train)
    clear = abs(joint[:, 0] - joint[:, 1]) > 0.01 * joint.sum(axis=1) + 1e-6
    return Case(label, x_train=x_train, y_train=y_train, x_new=x_new[clear], bandwidth=h)


@lesson.exercise(
    kde_predict,
    same=Labels(),
    needs=["kde_at"],
    hints=[
        "Before any loop, split `x_train` by class with masks such as `y_train == 0`. The sizes "
        "of the two parts give the priors.",
        "For each new point, compute the two joint densities as the cell above does, and keep the "
        "label of the larger.",
    ],
    explanation="The class's size in its prior cancels the one in its mean, so the rule is a "
    "vote, and `bincount` adds up the bumps of each class. Comparing the two values of prior "
    "times `kde_at` is just as right.",
)
def plug_in(rng: Generator) -> Cases:
    # Class 1 has the larger density at the second new point, but the prior gives it to class 0.
    shift = rng.integers(0, 30)
    x_train, x_new = np.array([0, 0.5, 1, 3]) + shift, np.array([0, 2, 2.3, 4]) + shift
    yield without_close_calls("four training points", x_train, np.array([0, 0, 0, 1]), x_new, 1.0)
    for label, sizes, scale, h in [
        ("class 0 is commoner", [24, 8], 1, 0.6),
        ("class 1 is commoner", [7, 21], 6, 3.0),
        ("a narrow kernel", [14, 10], 0.5, 0.04),
    ]:
        y_train = rng.permutation(np.repeat([0, 1], sizes))
        x_train = rng.normal(y_train * scale, scale).round(2)
        x_new = (scale * rng.uniform(-1.5, 2.5, 40)).round(2)
        yield without_close_calls(label, x_train, y_train, x_new, h)


BLOCK_SIZES = [
    f"entries / width -> {size}" for size in ("entries * width", "entries", "width / entries")
]
BLOCK_SIZES += ["range(size, len(rows), size) -> range(len(rows), size, size)"]
plug_in.harmless(
    "the size of a block changes no label", *BLOCK_SIZES, "entries=50000 -> entries=50001"
)
plug_in.harmless("the order of the classes only breaks ties", "sort=True -> sort=False")
plug_in.harmless(
    "a row's shift cancels, and the exercise leaves underflow aside",
    "exponents -= exponents.min(axis=1, keepdims=True) -> "
    "exponents += exponents.min(axis=1, keepdims=True)",
)


@plug_in.mistake(
    "The two densities were compared without their priors, which treats the classes as equally "
    "common. Multiply each by its class's share of `y_train`."
)
def densities_alone(x_train: ndarray, y_train: ndarray, x_new: ndarray, bandwidth: float) -> Any:
    return class_densities(x_train, y_train, x_new, bandwidth).argmax(axis=1)


@plug_in.mistake(
    "The priors are swapped. The mean of `y_train` is the share of class 1, not of class 0."
)
def shares_swapped(x_train: ndarray, y_train: ndarray, x_new: ndarray, bandwidth: float) -> Any:
    priors = np.array([y_train.mean(), 1 - y_train.mean()])
    return (priors * class_densities(x_train, y_train, x_new, bandwidth)).argmax(axis=1)


@plug_in.mistake(
    "These are the decisions for priors of 0.6 and 0.4. Those belong to this lesson's training "
    "set: work the priors out from the `y_train` that is passed in."
)
def priors_typed_in(x_train: ndarray, y_train: ndarray, x_new: ndarray, bandwidth: float) -> Any:
    return (class_densities(x_train, y_train, x_new, bandwidth) * [0.6, 0.4]).argmax(axis=1)


@plug_in.mistake("Every label is the wrong way round. Say 1 where class 1 has the larger joint.")
def labels_reversed(x_train: ndarray, y_train: ndarray, x_new: ndarray, bandwidth: float) -> Any:
    joint = np.bincount(y_train) * class_densities(x_train, y_train, x_new, bandwidth)
    return joint.argmin(axis=1)


def squared_distances(X_train: ndarray, X_new: ndarray) -> ndarray:
    return ((X_new[:, None] - X_train) ** 2).sum(axis=2)


def commonest(ballots: ndarray) -> ndarray:
    """The wrong neighbours may tie. They are then settled as by a student who follows the hints."""
    tallies = [np.unique(row, return_counts=True) for row in ballots]
    return np.array([labels[votes.argmax()] for labels, votes in tallies])


def decisive(X_train: ndarray, y_train: ndarray, X_new: ndarray, k: int) -> ndarray:
    """New rows where the usual wrong neighbours do not tie, so any way of counting is diagnosed."""
    order = squared_distances(X_train, X_new).argsort(axis=1, kind="stable")
    by_absolute = abs(X_new[:, None] - X_train).sum(axis=2).argsort(axis=1, kind="stable")
    clear = np.ones(len(X_new), dtype=bool)
    for voters in (order[:, 1 : k + 1], order[:, -k:], by_absolute[:, :k]):
        votes = np.sort((y_train[voters, None] == np.unique(y_train)).sum(axis=1), axis=1)
        clear &= votes[:, -1] > votes[:, -2]
    return X_new[clear]


def without_ties(label: str, X_train: ndarray, y_train: ndarray, X_new: ndarray, k: int) -> Case:
    """Only the new rows whose k nearest are clearly nearer than the rest, and elect one winner."""
    squares = squared_distances(X_train, X_new)
    order = squares.argsort(axis=1, kind="stable")
    ranked = np.column_stack([np.sort(squares, axis=1), np.full(len(X_new), np.inf)])
    votes = np.sort((y_train[order[:, :k], None] == np.unique(y_train)).sum(axis=1), axis=1)
    clear = (ranked[:, k] > 1.001 * ranked[:, k - 1] + 1e-6) & (votes[:, -1] > votes[:, -2])
    return Case(label, X_train=X_train, y_train=y_train, X_new=X_new[clear], k=k)


@lesson.exercise(
    knn_predict,
    same=Labels(),
    hints=[
        "Start with one new row. `X_train - row` has shape `(n, d)`, and squaring it and summing "
        "along `axis=1` gives the `n` squared distances. They rank as the distances do.",
        "`np.argsort` gives the positions that would sort an array, smallest first. The first `k` "
        "of them pick the neighbours' labels out of `y_train`.",
        "`np.unique(..., return_counts=True)` gives the different labels and their votes, for "
        "numbers and text alike. (`np.bincount` cannot count text or negative numbers.)",
    ],
    explanation="For each new row: measure, sort, count. Squared distances rank as the "
    "distances do. Numbering the classes from 0 lets `bincount` count any labels, and taking "
    "one row at a time needs no `(m, n)` table.",
)
def neighbours(rng: Generator) -> Cases:
    # The first new row is nearest to a stray "b", which its next two neighbours outvote.
    corner = rng.integers(0, 20, 2)
    X_train = corner + np.array([[0.0, 0], [0, 2], [2, 1], [6, 5], [7, 7]])
    X_new = corner + np.array([[2.0, 2], [6, 6]])
    yield without_ties("five training rows", X_train, np.array(list("aabbb")), X_new, 3)
    species = np.array(["salmon", "herring", "sea bass"])
    for label, n, d, k, labels, offset in [
        ("one feature", 20, 1, 3, np.array([0, 1]), 0),
        ("one neighbour", 25, 3, 1, species, 0),
        ("three classes with numbers as labels", 30, 3, 5, np.array([-1, 4, 20]), 0),
        ("large numbers close together", 20, 2, 3, species[:2], 1.7e9),
        ("many features", 25, 12, 4, species, 0),
    ]:
        X = offset + rng.uniform(-3, 3, (n + 100, d)).round(2)
        y_train = rng.permutation(np.resize(labels, n))
        yield without_ties(label, X[:n], y_train, decisive(X[:n], y_train, X[n:], k)[:24], k)
    X = rng.uniform(-3, 3, (310, 9)).round(1)
    y_train = rng.integers(0, 2, 300)
    yield without_ties("new rows far from a large training set", X[:300], y_train, 5 * X[300:], 3)
    X = rng.uniform(-3, 3, (6, 10)).round(1)
    y_train = rng.permutation([7, 7, 7, 2, 2])
    yield without_ties("one new row, and k = n", X[:5], y_train, X[5:], 5)
    # In a table of distances, these rows have zeros that a student may be tempted to skip.
    X = rng.uniform(-3, 3, (8, 10)).round(1)
    yield without_ties("the training rows themselves", X, np.resize(species, 8), X, 1)
    # No one origin is near all three bursts, so centring the data does not replace subtracting.
    X = (1.7e9 + 1e8 * (np.arange(60)[:, None] % 3) + rng.uniform(-3, 3, (60, 9))).round(2)
    y_train = rng.permutation(np.resize(species, 24))
    yield without_ties("clock times in three bursts, years apart", X[:24], y_train, X[24:], 1)


neighbours.harmless(
    "the size of a block changes no label",
    *BLOCK_SIZES,
    "entries=500000 -> entries=500001",
    "entries=2000000 -> entries=2000001",
)
neighbours.harmless("the order of the classes only breaks ties", "sort=True -> sort=False")
neighbours.harmless(
    "both searches find the same neighbours",
    "X_train.shape[1] -> X_train.shape[0]",
    *(f"X_train.shape[1] <= 8 -> X_train.shape[1] {test}" for test in ("< 8", ">= 8", "<= 9")),
)
neighbours.harmless("distances are the same from any origin", "X_train.mean -> X_train.sum")
A_SQUARED = "(A ** 2).sum(axis=1, keepdims=True)"
neighbours.harmless(
    "a term that is the same along a row does not change its order",
    f"squares += {A_SQUARED} -> squares -= {A_SQUARED}",
    "(A ** 2).sum -> (A ** 2).mean",
    *(f"A ** 2 -> {term}" for term in ("A * 2", "A")),
)
LEAST, LIMIT = "squares.min(axis=1)", "1e-08 * b_squared.max()"
neighbours.harmless(
    "more rows are redone by subtracting, which is only slower",
    f"{LEAST} < {LIMIT} -> {LEAST} <= {LIMIT}",
    *(f"{LIMIT} -> {factor}b_squared.max()" for factor in ("", "2e-08 * ")),
)


@neighbours.mistake(
    "These are the votes of the k farthest rows. `np.argsort` puts the smallest distance first, so "
    "take the first k positions."
)
def farthest(X_train: ndarray, y_train: ndarray, X_new: ndarray, k: int) -> ndarray:
    return commonest(y_train[squared_distances(X_train, X_new).argsort(axis=1)[:, -k:]])


@neighbours.mistake("Only the nearest row was asked, whatever `k` is. Let the k nearest vote.")
def nearest_only(X_train: ndarray, y_train: ndarray, X_new: ndarray, k: int) -> ndarray:
    return y_train[squared_distances(X_train, X_new).argmin(axis=1)]


@neighbours.mistake(
    "The nearest row was skipped. It votes like the others, even at distance 0: take positions "
    "`[:k]`, not `[1:k + 1]`."
)
def nearest_skipped(X_train: ndarray, y_train: ndarray, X_new: ndarray, k: int) -> ndarray:
    return commonest(y_train[squared_distances(X_train, X_new).argsort(axis=1)[:, 1 : k + 1]])


@neighbours.mistake(
    "These neighbours are nearest by the sum of the absolute differences. The Euclidean distance "
    "squares each difference before adding."
)
def absolute_differences(X_train: ndarray, y_train: ndarray, X_new: ndarray, k: int) -> ndarray:
    distances = abs(X_new[:, None] - X_train).sum(axis=2)
    return commonest(y_train[distances.argsort(axis=1)[:, :k]])


@neighbours.mistake(
    "The differences were added first and squared afterwards, so a positive one cancels a negative "
    "one. Square each difference, then add."
)
def summed_then_squared(X_train: ndarray, y_train: ndarray, X_new: ndarray, k: int) -> ndarray:
    distances = (X_new[:, None] - X_train).sum(axis=2) ** 2
    return commonest(y_train[distances.argsort(axis=1)[:, :k]])


@neighbours.mistake(
    "The winner is the neighbours' label that sorts last, not the one with most votes. `max` of a "
    "dictionary compares its keys: to compare the counts, use `max(votes, key=votes.get)`."
)
def largest_label(X_train: ndarray, y_train: ndarray, X_new: ndarray, k: int) -> ndarray:
    ballots = y_train[squared_distances(X_train, X_new).argsort(axis=1)[:, :k]]
    return np.sort(ballots, axis=1)[:, -1]


@neighbours.mistake(
    "These are positions in the list of the neighbours' different labels. Look each one up in the "
    "labels that `np.unique` returns beside the counts."
)
def position_of_winner(X_train: ndarray, y_train: ndarray, X_new: ndarray, k: int) -> ndarray:
    ballots = y_train[squared_distances(X_train, X_new).argsort(axis=1)[:, :k]]
    return np.array([np.unique(row, return_counts=True)[1].argmax() for row in ballots])


@lesson.exercise(
    rule_errors,
    call=f"{WHOLE_ARRAY_RULES}\nrule_errors(rules, x, y)",
    hints=[
        "Loop over `rules`. Each item is a function, so `rule(x)` gives its labels for all of `x`.",
        "Comparing two arrays gives an array of True and False. Its mean is the share of True.",
    ],
    explanation="Each rule is called once, on the whole sample, and scored by the error rate of "
    "lesson 3.",
)
def scores(rng: Generator) -> Cases:
    x = np.arange(5) + rng.integers(0, 30)
    yield Case("two rules", thresholds=x[[0, 3]] + 0.5, x=x, y=np.array([0, 1, 0, 1, 1]))
    for label, n, count in [("three rules", 41, 3), ("one rule", 23, 1)]:
        y = rng.permutation(np.arange(n) % 2)
        cuts = rng.uniform(-0.5, 1.5, count).round(1) + 0.005
        yield Case(label, thresholds=cuts, x=rng.normal(y, 1).round(2), y=y)


scores.harmless(
    "a mismatch is one either way round", "error_rate(y, rule(x)) -> error_rate(rule(x), y)"
)


@scores.mistake("These are the accuracies. The error rate is the share of labels that are wrong.")
def accuracies(rules: list[Callable], x: ndarray, y: ndarray) -> list:
    return [np.mean(rule(x) == y) for rule in rules]


@scores.mistake("These are the numbers of errors. Divide by the size of the sample to get rates.")
def error_counts(rules: list[Callable], x: ndarray, y: ndarray) -> list:
    return [np.sum(rule(x) != y) for rule in rules]


@scores.mistake(
    "Only the first rule was scored. Is `return` inside the loop? Collect all the rates first."
)
def first_rule_only(rules: list[Callable], x: ndarray, y: ndarray) -> list:
    return [np.mean(rules[0](x) != y)]


@lesson.exercise(
    pooled_variance,
    hints=[
        "Loop over `np.unique(y)`. The mask `y == label` picks one class's values out of `x`.",
        "Keep a running total of the squared deviations from each class's own mean. Divide only "
        "once, at the end.",
    ],
    explanation="Each class's values are measured from their own mean, and all the squares go "
    "into one sum. The result is an average of the class variances in which class k has weight "
    "$n_k - 1$.",
)
def pooled(rng: Generator) -> Cases:
    yield Case("two classes", **labelled_sample(rng, [4, 2], [0, 1]))
    yield Case("three classes with names", **labelled_sample(rng, [3, 9, 5], ["b", "c", "a"]))
    yield Case("four classes", **labelled_sample(rng, [12, 2, 6, 3], [5, -1, 2, 9]))


pooled.harmless("the deviations are squared", "x - means[codes] -> means[codes] - x")


def within_squares(x: ndarray, y: ndarray) -> float:
    return sum(((x[y == label] - x[y == label].mean()) ** 2).sum() for label in np.unique(y))


@pooled.mistake(
    "This is the plain average of the class variances. A larger class knows more about the "
    "variance, and must count for more: add up all the squared deviations, then divide by n - K."
)
def unweighted_pooling(x: ndarray, y: ndarray) -> float:
    return np.mean([x[y == label].var(ddof=1) for label in np.unique(y)])


@pooled.mistake(
    "The deviations were measured from the mean of all the data, so the gaps between the classes "
    "count as spread. Measure each point from the mean of its own class."
)
def overall_variance(x: ndarray, y: ndarray) -> float:
    return x.var(ddof=1)


@pooled.mistake("The sum of squares was divided by n. K means were estimated, so divide by n - K.")
def pooled_over_n(x: ndarray, y: ndarray) -> float:
    return within_squares(x, y) / len(x)


@pooled.mistake("The divisor is n - 1. Each class has its own estimated mean, so it must be n - K.")
def pooled_over_n_less_one(x: ndarray, y: ndarray) -> float:
    return within_squares(x, y) / (len(x) - 1)


@pooled.mistake("The divisor is n - 2, which is right only for two classes. Count the classes.")
def two_classes_assumed(x: ndarray, y: ndarray) -> float:
    return within_squares(x, y) / (len(x) - 2)


@lesson.exercise(
    lda_threshold,
    same=Close(atol=1e-4),
    needs=["bayes_threshold", "pooled_variance"],
    hints=[
        "`bayes_threshold` needs four numbers. Three of them come from the masks `y == 0` and "
        "`y == 1`.",
        "The fourth is a standard deviation, and exercise 7 gives a variance.",
    ],
    explanation="Training LDA is estimating four numbers. The rest is the Bayes threshold, with "
    "the estimates in place of the truth.",
)
def fitted_thresholds(rng: Generator) -> Cases:
    for label, sizes in [("six points", [4, 2]), ("class 1 is commoner", [6, 19])]:
        yield Case(label, **labelled_sample(rng, sizes, [0, 1]))
    yield Case("a larger sample", **labelled_sample(rng, [45, 11], [0, 1]))


@fitted_thresholds.mistake(
    "The pooled variance was passed where the standard deviation belongs. Take its square root."
)
def variance_as_sigma(x: ndarray, y: ndarray) -> float:
    means = x[y == 0].mean(), x[y == 1].mean()
    return bayes_threshold(*means, pooled_variance(x, y), np.mean(y == 0))


@fitted_thresholds.mistake(
    "`prior0` was given the share of class 1. The mean of `y` counts the ones, not the zeros."
)
def share_of_class_1(x: ndarray, y: ndarray) -> float:
    means = x[y == 0].mean(), x[y == 1].mean()
    return bayes_threshold(*means, np.sqrt(pooled_variance(x, y)), y.mean())


@fitted_thresholds.mistake(
    "This is the midpoint of the means, as if the priors were equal. Use class 0's share of `y`."
)
def even_priors(x: ndarray, y: ndarray) -> float:
    return (x[y == 0].mean() + x[y == 1].mean()) / 2


@fitted_thresholds.mistake(
    "`sigma` is the spread of all of `x`, which includes the gap between the classes. Use the "
    "square root of the pooled variance."
)
def spread_of_everything(x: ndarray, y: ndarray) -> float:
    return bayes_threshold(x[y == 0].mean(), x[y == 1].mean(), x.std(), np.mean(y == 0))


@fitted_thresholds.mistake(
    "`sigma` is `x.std(ddof=1)`, which counts the gap between the classes as spread. Use the "
    "square root of the pooled variance."
)
def spread_of_everything_ddof(x: ndarray, y: ndarray) -> float:
    return bayes_threshold(x[y == 0].mean(), x[y == 1].mean(), x.std(ddof=1), np.mean(y == 0))


@fitted_thresholds.mistake(
    "`prior0` is 0.6, which belongs to this lesson's training set. Work it out from `y`."
)
def prior_typed_in(x: ndarray, y: ndarray) -> float:
    return bayes_threshold(x[y == 0].mean(), x[y == 1].mean(), np.sqrt(pooled_variance(x, y)), 0.6)


@lesson.exercise(
    simulate_errors,
    needs=["rule_errors"],
    call=f"{THRESHOLD_RULES}\n"
    "y = np.arange(n) % 2\n"
    "draw_test = lambda rng: (rng.normal(y, 1), y)\n"
    "simulate_errors(rules, draw_test, repeats, seed)",
    hints=[
        "Three things happen: making the generator, drawing a test set, and scoring the rules. "
        "Which of them belong inside the loop?",
        "Each iteration gives one row, from `rule_errors`. Collect the rows in a list, and turn it "
        "into an array at the end.",
    ],
    explanation="The generator is made once, so each draw carries on where the last one stopped, "
    "and the seed fixes the whole run. All the rules see the same test set, which is what lets us "
    "pair their errors.",
)
def simulations(rng: Generator) -> Cases:
    for label, count, n, repeats in [
        ("two rules, three test sets", 2, 100, 3),
        ("three rules, five test sets", 3, 60, 5),
        ("one rule", 1, 40, 4),
    ]:
        cuts, seed = rng.choice(np.arange(-5, 15), count, replace=False) / 10, rng.integers(1000)
        yield Case(label, thresholds=cuts, n=n, repeats=repeats, seed=seed)


@simulations.mistake(
    "Every row is the same, because every iteration used the same test set. Make the generator "
    "once, before the loop, and call `draw_test` inside it."
)
def same_test_set(rules: list[Callable], draw_test: Callable, repeats: int, seed: int) -> Any:
    return [rule_errors(rules, *draw_test(np.random.default_rng(seed))) for _ in range(repeats)]


@simulations.mistake(
    "Each rule was given a test set of its own, so the errors in a row cannot be paired. Draw once "
    "in each iteration, and score all the rules on that."
)
def set_for_each_rule(rules: list[Callable], draw_test: Callable, repeats: int, seed: int) -> Any:
    rng = np.random.default_rng(seed)
    return [[rule_errors([rule], *draw_test(rng))[0] for rule in rules] for _ in range(repeats)]


@simulations.mistake("The table has a row for each rule. It should have one for each iteration.")
def row_for_each_rule(rules: list[Callable], draw_test: Callable, repeats: int, seed: int) -> Any:
    rng = np.random.default_rng(seed)
    return np.column_stack([rule_errors(rules, *draw_test(rng)) for _ in range(repeats)])


@simulations.mistake(
    "These are the rules' mean errors. Return the whole table: the comparison needs every row."
)
def averaged_too_soon(rules: list[Callable], draw_test: Callable, repeats: int, seed: int) -> Any:
    rng = np.random.default_rng(seed)
    return np.mean([rule_errors(rules, *draw_test(rng)) for _ in range(repeats)], axis=0)


@lesson.exercise(
    paired_difference,
    same=Parts({"mean": Close(), "standard error": Close()}),
    hints=[
        "Subtract first. From then on there is only one array, the `m` differences.",
        "`std` divides by m unless you give it `ddof=1`. The standard error is smaller than that "
        "standard deviation, since a mean varies less than a single difference does.",
    ],
    explanation="Whatever made a test set hard for both rules cancels in the subtraction, so the "
    "differences vary much less than the errors do. Averaging m of them divides their standard "
    "deviation by $\\sqrt{m}$.",
)
def pairs(rng: Generator) -> Cases:
    for label, m, sign in [("four test sets", 4, -1), ("many", 30, 1), ("two test sets", 2, -1)]:
        b = 50 + 10 * rng.permutation(m) + rng.integers(0, 3, m)
        gaps = sign * (1 + rng.choice(m + 2, m, replace=False))
        yield Case(label, a=(b + gaps) / 1000, b=b / 1000)


@pairs.mistake(
    "The second number is the standard deviation of the differences. The standard error of their "
    "mean is that divided by sqrt(m)."
)
def deviation_for_error(a: ndarray, b: ndarray) -> tuple:
    return (a - b).mean(), (a - b).std(ddof=1)


@pairs.mistake(
    "This standard error treats `a` and `b` as unrelated samples, so the luck that they share does "
    "not cancel. Subtract first, and take the spread of the differences."
)
def unpaired(a: ndarray, b: ndarray) -> tuple:
    return (a - b).mean(), np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / len(a))


@pairs.mistake("The standard deviation was computed with divisor m. Give `std` its `ddof=1`.")
def deviation_over_m(a: ndarray, b: ndarray) -> tuple:
    return (a - b).mean(), (a - b).std() / np.sqrt(len(a))


@pairs.mistake("The standard deviation was divided by m. Divide it by the square root of m.")
def root_missing(a: ndarray, b: ndarray) -> tuple:
    return (a - b).mean(), (a - b).std(ddof=1) / len(a)


@pairs.mistake("The differences lost their signs. Keep them: the sign says which rule is better.")
def signs_dropped(a: ndarray, b: ndarray) -> tuple:
    return abs(a - b).mean(), abs(a - b).std(ddof=1) / np.sqrt(len(a))


@pairs.mistake("The mean has the wrong sign. The differences are `a - b`, not `b - a`.")
def b_minus_a(a: ndarray, b: ndarray) -> tuple:
    return (b - a).mean(), (b - a).std(ddof=1) / np.sqrt(len(a))
