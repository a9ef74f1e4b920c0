"""Cases, hints and known mistakes of lesson 1."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from course import data
from course.checking import Case, Cases, Close, Labels, Lesson
from solutions_pkg import (
    bayes_posterior,
    class_likelihoods,
    decision_boundaries,
    log_joint,
    most_probable,
    normal_pdf,
)

lesson = Lesson()

CATCH = list(data.fish().values())
COUNTS = np.array([len(lengths) for lengths in CATCH])
PRIOR = COUNTS / COUNTS.sum()
MEANS = np.array([lengths.mean() for lengths in CATCH])
VARIANCES = np.array([lengths.var(ddof=1) for lengths in CATCH])
SIGMAS = np.sqrt(VARIANCES)
SIGMAS_OVER_N = np.array([lengths.std() for lengths in CATCH])
NEWCOMER = np.array(0.82)
DENSITIES = normal_pdf(NEWCOMER, MEANS, SIGMAS)
# Room for rounding along the way, but not for the 9% by which the nearest mistake is off.
BY_HAND = Close(rtol=0.02, atol=2e-6)


def shares(weights: ndarray) -> ndarray:
    return weights / weights.sum()


def some_classes(rng: Generator, count: int) -> dict[str, ndarray]:
    return {
        "mus": rng.uniform(0.3, 1.3, count).round(2),
        "sigmas": rng.choice(np.arange(15, 60), count, replace=False) / 100,
    }


def some_prior(rng: Generator, count: int) -> ndarray:
    return shares(rng.choice(np.arange(1, 10), count, replace=False))


priors = lesson.value(
    "hand_priors",
    PRIOR,
    same=BY_HAND,
    hints=[
        "A prior uses no lengths at all, only how many fish there are of each species.",
        "Count the fish in each row of the table, and divide by the number in the whole table.",
    ],
    explanation="Each prior is that species' share of the seven training fish.",
)
priors.wrong_value(
    "counts",
    "These are the numbers of fish. A prior is a share: divide each by the total.",
    COUNTS,
)
priors.wrong_value(
    "equal_priors",
    "These priors are equal, but the species are not equally common in the training set.",
    np.ones(3) / 3,
)
priors.wrong_value(
    "percentages", "These are percentages. Probabilities add up to 1, not 100.", 100 * PRIOR
)

means = lesson.value(
    "hand_means",
    MEANS,
    same=BY_HAND,
    hints=[
        "Each species has a mean of its own, from the lengths in its row of the table.",
        "Add a row's lengths, and divide by the number of fish in that row. Mind the brackets.",
    ],
    explanation="Each species is averaged on its own: its total length over its number of fish.",
)
means.wrong_value(
    "divided_by_all_fish",
    "Each total was divided by all seven fish. Divide by the number of fish of that species.",
    MEANS * PRIOR,
)
means.wrong_value(
    "medians",
    "These are the medians, the middle values. The mean is the total over the count.",
    [np.median(lengths) for lengths in CATCH],
)
means.wrong_value(
    "shortest_first",
    "The means are right, but back to front. Keep the order sea bass, salmon, herring.",
    MEANS[::-1],
)

variances = lesson.value(
    "hand_variances",
    VARIANCES,
    same=BY_HAND,
    hints=[
        "For each fish, subtract the mean of its own species, and square the difference.",
        "Add the squares within a species. Divide by 1 for two fish, and by 2 for three.",
    ],
    explanation="Square each fish's distance from its species' mean, add, and divide by one less "
    "than the number of fish. The result is in square metres.",
)
variances.wrong_value(
    "divided_by_n",
    "These variances were divided by n. The exercise asks for n - 1, which for two fish makes a "
    "factor of two. (`np.var` divides by n unless you give it `ddof=1`.)",
    SIGMAS_OVER_N**2,
)
variances.wrong_value(
    "deviations",
    "These are the standard deviations. The variance is the value before the square root.",
    SIGMAS,
)
variances.wrong_value(
    "not_divided",
    "These are the sums of the squared deviations. They still have to be divided by n - 1.",
    VARIANCES * (COUNTS - 1),
)

densities = lesson.value(
    "hand_densities",
    DENSITIES,
    same=BY_HAND,
    hints=[
        "The formula has $\\sigma$ in front and $\\sigma^2$ in the exponent. Exercise 3 gave you "
        "$\\sigma^2$, so only one of the two needs a square root.",
        "Go in steps: $z = (0.82 - \\mu)/\\sigma$, then $e^{-z^2/2}$, then divide by "
        "$\\sigma\\sqrt{2\\pi}$. A result above 1 is allowed.",
    ],
    explanation="Put each species' mean and variance into the normal density. The new fish is "
    "about one deviation from the sea bass mean, half of one from the salmon mean, and fifteen "
    "from the herring mean.",
)
densities.wrong_value(
    "variance_for_deviation",
    "These are the densities you get when the variance is used where the standard deviation "
    "belongs. Take its square root first.",
    normal_pdf(NEWCOMER, MEANS, VARIANCES),
)
densities.wrong_value(
    "no_constant",
    "This is only the exponential. Divide by sigma * sqrt(2 pi), which gives each curve area 1.",
    DENSITIES * SIGMAS * np.sqrt(2 * np.pi),
)
densities.wrong_value(
    "divided_by_n",
    "These densities come from variances divided by n. Use those of exercise 3, with n - 1.",
    normal_pdf(NEWCOMER, MEANS, SIGMAS_OVER_N),
)
densities.wrong_value(
    "brackets_missing_in_front",
    "These were multiplied by sqrt(2 pi) where they should be divided. Python reads "
    "`1 / sigma * root` as `(1 / sigma) * root`, so put the denominator in brackets.",
    DENSITIES * 2 * np.pi,
)
densities.wrong_value(
    "brackets_missing_in_exponent",
    "The exponent was multiplied by the variance where it should be divided. Python reads "
    "`a / 2 * variance` as `(a / 2) * variance`, so put the denominator in brackets.",
    np.exp(-((NEWCOMER - MEANS) ** 2) / 2 * VARIANCES) / np.sqrt(2 * np.pi * VARIANCES),
)

posterior = lesson.value(
    "hand_posterior",
    shares(PRIOR * DENSITIES),
    same=BY_HAND,
    hints=[
        "You have all the ingredients: the priors of exercise 1 and the densities of exercise 4.",
        "Multiply them species by species. Add the three products, and divide each by that sum.",
    ],
    explanation="Prior times likelihood gives the joint density of each species. Their sum is the "
    "evidence, and each one's share of it is the posterior.",
)
posterior.wrong_value(
    "variance_for_deviation",
    "Close, but by luck: this posterior comes from densities with the variance where the standard "
    "deviation belongs. Those densities are far off, and the errors nearly cancel.",
    shares(PRIOR * normal_pdf(NEWCOMER, MEANS, VARIANCES)),
)
posterior.wrong_value(
    "prior_left_out",
    "The likelihoods were scaled to add up to 1, but the priors were left out. That treats the "
    "three species as equally common.",
    shares(DENSITIES),
)
posterior.wrong_value(
    "not_normalised",
    "These are the products of prior and likelihood. Divide them by their sum, the evidence.",
    PRIOR * DENSITIES,
)
posterior.wrong_value(
    "likelihood_for_posterior",
    "These are the likelihoods p(x | k). The posterior P(k | x) asks the reverse question, and "
    "needs Bayes' rule.",
    DENSITIES,
)


@lesson.exercise(
    normal_pdf,
    same=Close(atol=1e-300),
    hints=[
        "First find `z`, the number of standard deviations from `mu` to `x`.",
        "In Python a power is `**`, and `a / b * c` multiplies by `c`: put the whole denominator "
        "in brackets.",
        "The density is $e^{-z^2/2}$ divided by $\\sigma\\sqrt{2\\pi}$.",
    ],
    explanation="`z` measures the distance from the mean in standard deviations. The exponential "
    "gives the bell its shape, and the denominator gives it area 1.",
)
def pdf(rng: Generator) -> Cases:
    mu, sigma = rng.uniform(0.5, 1.2, 2).round(2) * [1, 0.25]
    yield Case("three lengths", x=(mu + np.array([-0.2, 0, 0.3])).round(2), mu=mu, sigma=sigma)
    yield Case("a wide curve", x=rng.normal(-3, 6, 5).round(1), mu=-3.0, sigma=rng.uniform(3, 9))
    yield Case("a table of values", x=rng.normal(0, 2, (2, 3)).round(1), mu=0.5, sigma=1.5)
    yield Case("whole numbers", x=rng.integers(-4, 9, 4), mu=2, sigma=3)


pdf.harmless("z is squared", "x - mu -> mu - x")


@pdf.mistake(
    "These are the densities you get when `sigma` is treated as the variance. It is the standard "
    "deviation: it is squared in the exponent, and stands outside the square root in front."
)
def sigma_as_variance(x: ndarray, mu: float, sigma: float) -> ndarray:
    return np.exp(-((x - mu) ** 2) / (2 * sigma)) / np.sqrt(2 * np.pi * sigma)


@pdf.mistake(
    "These are the densities you get when the variance is passed where the standard deviation "
    "belongs. `sigma` has been squared once too often."
)
def variance_for_deviation(x: ndarray, mu: float, sigma: float) -> ndarray:
    return normal_pdf(x, mu, sigma**2)


@pdf.mistake(
    "The bell has the right shape but not area 1: the factor in front is missing its `sigma`. A "
    "wider curve must be lower."
)
def sigma_missing_in_front(x: ndarray, mu: float, sigma: float) -> ndarray:
    return np.exp(-0.5 * ((x - mu) / sigma) ** 2) / np.sqrt(2 * np.pi)


@pdf.mistake(
    "The result was multiplied by sqrt(2 pi) where it should be divided. Python reads "
    "`1 / sigma * root` as `(1 / sigma) * root`, so put the denominator in brackets."
)
def brackets_missing_in_front(x: ndarray, mu: float, sigma: float) -> ndarray:
    return 1 / sigma * np.sqrt(2 * np.pi) * np.exp(-0.5 * ((x - mu) / sigma) ** 2)


@pdf.mistake(
    "The exponent was multiplied by the variance where it should be divided. Python reads "
    "`a / 2 * sigma**2` as `(a / 2) * sigma**2`, so put the denominator in brackets."
)
def brackets_missing_in_exponent(x: ndarray, mu: float, sigma: float) -> ndarray:
    return np.exp(-((x - mu) ** 2) / 2 * sigma**2) / (sigma * np.sqrt(2 * np.pi))


@pdf.mistake("The curve falls off too fast: the exponent has lost its factor of one half.")
def half_missing(x: ndarray, mu: float, sigma: float) -> ndarray:
    return np.exp(-(((x - mu) / sigma) ** 2)) / (sigma * np.sqrt(2 * np.pi))


@lesson.exercise(
    class_likelihoods,
    same=Close(atol=1e-300),
    needs=["normal_pdf"],
    hints=[
        "Column `k` of the result is `normal_pdf` of all of `x`, with `mus[k]` and `sigmas[k]`.",
        "Either collect those columns and join them with `np.column_stack`, or call `normal_pdf` "
        "once, with `x` as a column and the whole of `mus` and `sigmas`.",
    ],
    explanation="With `x` as a column, every step inside `normal_pdf` broadcasts to an `(n, K)` "
    "table: the rows run over the fish, and the columns over the classes.",
)
def likelihoods(rng: Generator) -> Cases:
    for label, n, count in [
        ("two fish, three classes", 2, 3),
        ("as many fish as classes", 3, 3),
        ("one fish", 1, 2),
        ("many fish", 12, 4),
    ]:
        yield Case(label, x=rng.uniform(0.2, 1.4, n).round(2), **some_classes(rng, count))


likelihoods.harmless(
    "the density depends only on the distance between x and the mean",
    "normal_pdf(x[:, np.newaxis], mus, sigmas) -> normal_pdf(mus, x[:, np.newaxis], sigmas)",
)


@likelihoods.mistake(
    "The table is transposed: it has a row for each class. It should have a row for each fish."
)
def transposed(x: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return np.array([normal_pdf(x, mu, sigma) for mu, sigma in zip(mus, sigmas)])


@likelihoods.mistake(
    "Each row was scaled to add up to 1. Likelihoods are densities and need not add up to "
    "anything: leave them as they are."
)
def normalised(x: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    table = normal_pdf(x[:, None], mus, sigmas)
    return table / table.sum(axis=1, keepdims=True)


@likelihoods.mistake(
    "These are the densities you get when the variance is passed where the standard deviation "
    "belongs. `normal_pdf` takes `sigmas` as they are."
)
def variances_passed(x: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return normal_pdf(x[:, None], mus, sigmas**2)


@lesson.exercise(
    bayes_posterior,
    hints=[
        "`prior * likelihood` multiplies each column by its own prior. That is the joint density.",
        "Each fish has its own evidence: the sum of its row, `axis=1`.",
        "To divide each row by its sum, the sums must be a column of shape `(n, 1)`. "
        "`keepdims=True` keeps them so.",
    ],
    explanation="Multiply, then divide by the total. Summing along `axis=1` adds over the "
    "classes, and `keepdims=True` leaves the sums as a column, so that each row is divided by "
    "its own.",
)
def posteriors(rng: Generator) -> Cases:
    for label, n, count, scale in [
        ("two fish, two classes", 2, 2, 1),
        ("one fish", 1, 3, 1),
        ("more fish than classes", 6, 4, 1),
        ("very small likelihoods", 3, 3, 1e-40),
    ]:
        likelihood = rng.choice(np.arange(1, 40), (n, count), replace=False) / 10
        # Unlike totals, so that dividing by the wrong row's evidence shows.
        likelihood[0] *= 50
        yield Case(label, prior=some_prior(rng, count), likelihood=likelihood * scale)


@posteriors.mistake(
    "The rows add up to 1, but the prior was left out, so all classes count as equally common."
)
def prior_left_out(prior: ndarray, likelihood: ndarray) -> ndarray:
    return likelihood / likelihood.sum(axis=1, keepdims=True)


@posteriors.mistake(
    "This is prior times likelihood, the joint density. Divide each row by its sum, the evidence."
)
def not_normalised(prior: ndarray, likelihood: ndarray) -> ndarray:
    return prior * likelihood


@posteriors.mistake(
    "The columns add up to 1, but it is the rows that should: sum over the classes, with `axis=1`."
)
def wrong_axis(prior: ndarray, likelihood: ndarray) -> ndarray:
    joint = prior * likelihood
    return joint / joint.sum(axis=0)


@posteriors.mistake(
    "The whole table adds up to 1. Each fish needs its own evidence: sum each row, with `axis=1`."
)
def one_total(prior: ndarray, likelihood: ndarray) -> ndarray:
    joint = prior * likelihood
    return joint / joint.sum()


@posteriors.mistake(
    "The row sums are right, but numpy lines a flat array up with the columns, so each entry is "
    "divided by another fish's evidence. Keep the sums as a column, with `keepdims=True`."
)
def sums_not_a_column(prior: ndarray, likelihood: ndarray) -> ndarray:
    joint = prior * likelihood
    return joint / joint.sum(axis=1)


@posteriors.mistake(
    "The denominator is the sum of the likelihoods alone. The evidence weights each by its prior."
)
def evidence_without_prior(prior: ndarray, likelihood: ndarray) -> ndarray:
    return prior * likelihood / likelihood.sum(axis=1, keepdims=True)


@lesson.exercise(
    most_probable,
    same=Labels(),
    hints=[
        "First find the position of the best score in each row. Which `axis` gives one per row?",
        "An array can be indexed by an array of positions: `labels[np.array([2, 0, 2])]`.",
    ],
    explanation="`argmax(axis=1)` finds the best column of each row, and indexing `labels` with "
    "those positions turns them all into names at once.",
)
def decisions(rng: Generator) -> Cases:
    species = np.array(["sea bass", "salmon", "herring"])
    sure = np.array([[0.7, 0.2, 0.1], [0.1, 0.3, 0.6], [0.3, 0.5, 0.2], [0.1, 0.8, 0.1]])
    yield Case("four fish", scores=rng.permutation(sure), labels=species)
    negative = -1.0 - rng.permutation(60).reshape(15, 4)
    yield Case("negative scores", scores=negative, labels=rng.permutation([10, 20, 30, 40]))
    yield Case("one fish", scores=rng.permutation(sure[:1], axis=1), labels=species)


@decisions.mistake("These are the positions of the winning columns. Look them up in `labels`.")
def positions(scores: ndarray, labels: ndarray) -> ndarray:
    return scores.argmax(axis=1)


@decisions.mistake("These are the winning scores. `argmax` tells which column each one is in.")
def largest_scores(scores: ndarray, labels: ndarray) -> ndarray:
    return scores.max(axis=1)


@decisions.mistake("These are the least probable classes. The decision is the largest score.")
def smallest(scores: ndarray, labels: ndarray) -> ndarray:
    return labels[scores.argmin(axis=1)]


@decisions.mistake(
    "`argmax` ran down the columns, and found the best fish for each class. You need the best "
    "class for each fish: `axis=1`."
)
def best_of_each_column(scores: ndarray, labels: ndarray) -> ndarray:
    return labels[scores.argmax(axis=0)]


@lesson.exercise(
    decision_boundaries,
    hints=[
        "Compare each label with the next. `predicted[:-1]` is all but the last, and "
        "`predicted[1:]` is all but the first.",
        "The same two slices of `x` give the midpoint of every pair of neighbours. Keep the "
        "midpoints where the labels differ.",
    ],
    explanation="The slices `[:-1]` and `[1:]` line every entry up with its neighbour. One "
    "comparison marks the pairs whose labels differ, and that mask picks their midpoints.",
)
def boundaries(rng: Generator) -> Cases:
    for label, predicted in [
        ("a class with two regions", "aabbba"),
        ("changes at both ends", "abbbbccd"),
        ("no boundary", "aaaa"),
        ("many regions", "".join(rng.choice(list("abc"), 20))),
    ]:
        x = rng.integers(1, 6, len(predicted)).cumsum() / 10
        yield Case(label, x=x, predicted=np.array(list(predicted)))


@boundaries.mistake("These are the last values before each change. Go halfway to the next one.")
def left_neighbours(x: ndarray, predicted: ndarray) -> ndarray:
    return x[:-1][predicted[1:] != predicted[:-1]]


@boundaries.mistake("These are the first values after each change. Go halfway back.")
def right_neighbours(x: ndarray, predicted: ndarray) -> ndarray:
    return x[1:][predicted[1:] != predicted[:-1]]


@boundaries.mistake(
    "Only the first boundary is there. There can be several: go on to the end of the array."
)
def first_only(x: ndarray, predicted: ndarray) -> ndarray:
    return decision_boundaries(x, predicted)[:1]


@boundaries.mistake(
    "The first label was compared with the last, which makes a boundary too many. When `i` is 0, "
    "`predicted[i - 1]` is the last entry, so start from 1."
)
def wrapped_round(x: ndarray, predicted: ndarray) -> list[float]:
    return [(x[i - 1] + x[i]) / 2 for i in range(len(x)) if predicted[i - 1] != predicted[i]]


@lesson.exercise(
    log_joint,
    hints=[
        "Do not call `normal_pdf`: no logarithm brings back a density that has underflowed to 0.",
        "Make the `(n, K)` table of $z = (x - \\mu_k)/\\sigma_k$ by broadcasting, as in "
        "exercise 7. The other three terms do not depend on `x`.",
    ],
    explanation="Only the last term depends on the length, and broadcasting makes it an `(n, K)` "
    "table. No exponential is ever taken, so nothing can underflow.",
)
def log_joints(rng: Generator) -> Cases:
    for label, x, count in [
        ("two fish, three classes", rng.uniform(0.2, 1.4, 2), 3),
        ("many fish", rng.uniform(0.2, 1.4, 9), 2),
        ("a fish far from every class", rng.uniform(40, 90, 1), 3),
    ]:
        yield Case(label, x=x.round(2), **some_classes(rng, count), prior=some_prior(rng, count))


log_joints.harmless("z is squared", "x[:, np.newaxis] - mus -> mus - x[:, np.newaxis]")


@log_joints.mistake(
    "This is right for ordinary fish, but far from the means it gives -inf: the density underflows "
    "to 0 before the logarithm is taken. Add up the four terms of the formula instead."
)
def log_of_density(x: ndarray, mus: ndarray, sigmas: ndarray, prior: ndarray) -> ndarray:
    return np.log(prior * normal_pdf(x[:, None], mus, sigmas))


@log_joints.mistake(
    "The prior itself was added to the log-likelihood. In log space, add its logarithm."
)
def raw_prior(x: ndarray, mus: ndarray, sigmas: ndarray, prior: ndarray) -> ndarray:
    z = (x[:, None] - mus) / sigmas
    return prior - np.log(sigmas * np.sqrt(2 * np.pi)) - z**2 / 2


@log_joints.mistake(
    "The last term was multiplied by the variance where it should be divided. Python reads "
    "`a / 2 * sigmas**2` as `(a / 2) * sigmas**2`, so put the denominator in brackets."
)
def brackets_missing_in_last_term(
    x: ndarray, mus: ndarray, sigmas: ndarray, prior: ndarray
) -> ndarray:
    return np.log(prior / sigmas) - np.log(2 * np.pi) / 2 - (x[:, None] - mus) ** 2 / 2 * sigmas**2


@log_joints.mistake(
    "The prior was used in log(2 pi). That pi has no subscript: it is 3.14159..., `np.pi`."
)
def prior_for_pi(x: ndarray, mus: ndarray, sigmas: ndarray, prior: ndarray) -> ndarray:
    z = (x[:, None] - mus) / sigmas
    return np.log(prior / sigmas) - np.log(2 * prior) / 2 - z**2 / 2


@log_joints.mistake(
    "The term -log(sigma) is missing. It differs between the classes, and without it a wide curve "
    "pays nothing for being wide."
)
def log_sigma_dropped(x: ndarray, mus: ndarray, sigmas: ndarray, prior: ndarray) -> ndarray:
    z = (x[:, None] - mus) / sigmas
    return np.log(prior) - np.log(2 * np.pi) / 2 - z**2 / 2


@log_joints.mistake(
    "The term -log(2 pi) / 2 is missing. Your decisions would be right, since it is the same for "
    "every class, but this exercise asks for the log joint itself."
)
def constant_dropped(x: ndarray, mus: ndarray, sigmas: ndarray, prior: ndarray) -> ndarray:
    z = (x[:, None] - mus) / sigmas
    return np.log(prior) - np.log(sigmas) - z**2 / 2
