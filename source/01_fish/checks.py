"""Cases, hints and known mistakes of lesson 1."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from course import data
from course.checking import Case, Cases, Close, Labels, Lesson, unequal_shares
from solutions_pkg import bayes

lesson = Lesson()

CATCH = list(data.fish().values())
COUNTS = np.array([len(lengths) for lengths in CATCH])
PRIOR = COUNTS / COUNTS.sum()
MEANS = np.array([lengths.mean() for lengths in CATCH])
VARIANCES = np.array([lengths.var(ddof=1) for lengths in CATCH])
SIGMAS = np.sqrt(VARIANCES)
SIGMAS_OVER_N = np.array([lengths.std() for lengths in CATCH])
NEWCOMER = np.array(0.82)
DENSITIES = bayes.normal_pdf(NEWCOMER, MEANS, SIGMAS)
# Room for rounding along the way, but not for the 9% by which the nearest mistake is off.
BY_HAND = Close(rtol=0.02, atol=2e-6)


def shares(weights: ndarray) -> ndarray:
    return weights / weights.sum(axis=-1, keepdims=True)


def some_classes(rng: Generator, count: int) -> dict[str, ndarray]:
    return {
        "mus": rng.uniform(0.3, 1.3, count).round(2),
        "sigmas": rng.choice(np.arange(15, 60), count, replace=False) / 100,
    }


@lesson.pencil(BY_HAND)
def hand_priors() -> ndarray:
    """Hint: A prior uses no lengths at all, only how many fish there are of each species.
    Hint: Count the fish in each row of the table, and divide by the number in the whole table.
    Explanation: Each prior is that species' share of the seven training fish.

    Mistake counts: return COUNTS
        These are the numbers of fish. A prior is a share: divide each by the total.
    Mistake equal_priors: return np.ones(3) / 3
        These priors are equal, but the species are not equally common in the training set.
    Mistake percentages: return 100 * PRIOR
        These are percentages. Probabilities add up to 1, not 100.
    """
    return PRIOR


@lesson.pencil(BY_HAND)
def hand_means() -> ndarray:
    """Hint: Each species has a mean of its own, from the lengths in its row of the table.
    Hint: Add a row's lengths, and divide by the number of fish in that row. Mind the brackets.
    Explanation: Each species is averaged on its own: its total length over its number of fish.

    Mistake divided_by_all_fish: return MEANS * PRIOR
        Each total was divided by all seven fish. Divide by the number of fish of that species.
    Mistake medians: return [np.median(lengths) for lengths in CATCH]
        These are the medians, the middle values. The mean is the total over the count.
    Mistake shortest_first: return MEANS[::-1]
        The means are right, but back to front. Keep the order sea bass, salmon, herring.
    """
    return MEANS


@lesson.pencil(BY_HAND)
def hand_variances() -> ndarray:
    """Hint: For each fish, subtract the mean of its own species, and square the difference.
    Hint: Add the squares within a species. Divide by 1 for two fish, and by 2 for three.
    Explanation: Square each fish's distance from its species' mean, add, and divide by one less
        than the number of fish. The result is in square metres.

    Mistake divided_by_n: return SIGMAS_OVER_N**2
        These variances were divided by n. The exercise asks for n - 1, which for two fish makes a
        factor of two. (`np.var` divides by n unless you give it `ddof=1`.)
    Mistake deviations: return SIGMAS
        These are the standard deviations. The variance is the value before the square root.
    Mistake not_divided: return VARIANCES * (COUNTS - 1)
        These are the sums of the squared deviations. They still have to be divided by n - 1.
    """
    return VARIANCES


@lesson.pencil(BY_HAND)
def hand_densities() -> ndarray:
    r"""Hint: The formula has $\sigma$ in front and $\sigma^2$ in the exponent. Exercise 3 gave you
        $\sigma^2$, so only one of the two needs a square root.
    Hint: Go in steps: $z = (0.82 - \mu)/\sigma$, then $e^{-z^2/2}$, then divide by
        $\sigma\sqrt{2\pi}$. A result above 1 is allowed.
    Explanation: Put each species' mean and variance into the normal density. The new fish is about
        one deviation from the sea bass mean, half of one from the salmon mean, and fifteen from the
        herring mean.

    Mistake variance_for_deviation: return bayes.normal_pdf(NEWCOMER, MEANS, VARIANCES)
        These are the densities you get when the variance is used where the standard deviation
        belongs. Take its square root first.
    Mistake no_constant: return DENSITIES * SIGMAS * np.sqrt(2 * np.pi)
        This is only the exponential. Divide by sigma * sqrt(2 pi), which gives each curve area 1.
    Mistake divided_by_n: return bayes.normal_pdf(NEWCOMER, MEANS, SIGMAS_OVER_N)
        These densities come from variances divided by n. Use those of exercise 3, with n - 1.
    Mistake brackets_missing_in_front: return DENSITIES * 2 * np.pi
        These were multiplied by sqrt(2 pi) where they should be divided. Python reads
        `1 / sigma * root` as `(1 / sigma) * root`, so put the denominator in brackets.
    Mistake brackets_missing_in_exponent:
        return np.exp(-((NEWCOMER - MEANS) ** 2) / 2 * VARIANCES) / np.sqrt(2 * np.pi * VARIANCES)
        The exponent was multiplied by the variance where it should be divided. Python reads
        `a / 2 * variance` as `(a / 2) * variance`, so put the denominator in brackets.
    """
    return DENSITIES


@lesson.pencil(BY_HAND)
def hand_posterior() -> ndarray:
    """Hint: You have all the ingredients: the priors of exercise 1 and the densities of exercise 4.
    Hint: Multiply them species by species. Add the three products, and divide each by that sum.
    Explanation: Prior times likelihood gives the joint density of each species. Their sum is the
        evidence, and each one's share of it is the posterior.

    Mistake variance_for_deviation: DENSITIES -> bayes.normal_pdf(NEWCOMER, MEANS, VARIANCES)
        Close, but by luck: this posterior comes from densities with the variance where the standard
        deviation belongs. Those densities are far off, and the errors nearly cancel.
    Mistake prior_left_out: return shares(DENSITIES)
        The likelihoods were scaled to add up to 1, but the priors were left out. That treats the
        three species as equally common.
    Mistake not_normalised: return PRIOR * DENSITIES
        These are the products of prior and likelihood. Divide them by their sum, the evidence.
    Mistake likelihood_for_posterior: return DENSITIES
        These are the likelihoods p(x | k). The posterior P(k | x) asks the reverse question, and
        needs Bayes' rule.
    """
    return shares(PRIOR * DENSITIES)


@lesson.exercise(bayes.normal_pdf, same=Close(atol=1e-300))
def pdf(rng: Generator) -> Cases:
    r"""Hint: First find `z`, the number of standard deviations from `mu` to `x`.
    Hint: In Python a power is `**`, and `a / b * c` multiplies by `c`: put the whole denominator in
        brackets.
    Hint: The density is $e^{-z^2/2}$ divided by $\sigma\sqrt{2\pi}$.
    Explanation: `z` measures the distance from the mean in standard deviations. The exponential
        gives the bell its shape, and the denominator gives it area 1.

    Mistake sigma_as_variance: sigma -> np.sqrt(sigma)
        These are the densities you get when `sigma` is treated as the variance. It is the standard
        deviation: it is squared in the exponent, and stands outside the square root in front.
    Mistake variance_for_deviation: sigma -> sigma**2
        These are the densities you get when the variance is passed where the standard deviation
        belongs. `sigma` has been squared once too often.
    Mistake sigma_missing_in_front: sigma * np.sqrt -> np.sqrt
        The bell has the right shape but not area 1: the factor in front is missing its `sigma`. A
        wider curve must be lower.
    Mistake brackets_missing_in_front: (sigma * np.sqrt(2 * np.pi)) -> sigma * np.sqrt(2 * np.pi)
        The result was multiplied by sqrt(2 pi) where it should be divided. Python reads
        `1 / sigma * root` as `(1 / sigma) * root`, so put the denominator in brackets.
    Mistake brackets_missing_in_exponent: (x - mu) / sigma -> (x - mu) * sigma
        The exponent was multiplied by the variance where it should be divided. Python reads
        `a / 2 * sigma**2` as `(a / 2) * sigma**2`, so put the denominator in brackets.
    Mistake half_missing: -0.5 * z**2 -> -z**2
        The curve falls off too fast: the exponent has lost its factor of one half.
    Harmless: x - mu -> mu - x
        z is squared.
    """
    mu, sigma = rng.uniform(0.5, 1.2, 2).round(2) * [1, 0.25]
    yield Case("three lengths", x=(mu + np.array([-0.2, 0, 0.3])).round(2), mu=mu, sigma=sigma)
    yield Case("a wide curve", x=rng.normal(-3, 6, 5).round(1), mu=-3.0, sigma=rng.uniform(3, 9))
    yield Case("a table of values", x=rng.normal(0, 2, (2, 3)).round(1), mu=0.5, sigma=1.5)
    yield Case("whole numbers", x=rng.integers(-4, 9, 4), mu=2, sigma=3)
    yield Case("three axes", x=rng.normal(0, 2, (2, 1, 2)).round(1), mu=-0.5, sigma=2.5)


@lesson.exercise(bayes.class_likelihoods, same=Close(atol=1e-300), needs=["normal_pdf"])
def likelihoods(rng: Generator) -> Cases:
    """Hint: Column `k` of the result is `normal_pdf` of all of `x`, with `mus[k]` and `sigmas[k]`.
    Hint: Either collect those columns and join them with `np.column_stack`, or call `normal_pdf`
        once, with `x` as a column and the whole of `mus` and `sigmas`.
    Explanation: With `x` as a column, every step inside `normal_pdf` broadcasts to an `(n, K)`
        table: the rows run over the fish, and the columns over the classes.

    Mistake transposed: return normal_pdf(x[:, np.newaxis], mus, sigmas).T
        The table is transposed: it has a row for each class. It should have a row for each fish.
    Mistake normalised: return shares(normal_pdf(x[:, np.newaxis], mus, sigmas))
        Each row was scaled to add up to 1. Likelihoods are densities and need not add up to
        anything: leave them as they are.
    Mistake variances_passed: sigmas -> sigmas**2
        These are the densities you get when the variance is passed where the standard deviation
        belongs. `normal_pdf` takes `sigmas` as they are.
    Harmless: normal_pdf(x[:, np.newaxis], mus, sigmas) -> ...
        The density depends only on the distance between x and the mean.
    """
    for label, n, count in [
        ("two fish, three classes", 2, 3),
        ("as many fish as classes", 3, 3),
        ("one fish", 1, 2),
        ("many fish", 12, 4),
    ]:
        yield Case(label, x=rng.uniform(0.2, 1.4, n).round(2), **some_classes(rng, count))


@lesson.exercise(bayes.bayes_posterior)
def posteriors(rng: Generator) -> Cases:
    """Hint: `prior * likelihood` multiplies each column by its own prior. That is the joint.
    Hint: Each fish has its own evidence: the sum of its row, `axis=1`.
    Hint: To divide each row by its sum, the sums must be a column of shape `(n, 1)`.
        `keepdims=True` keeps them so.
    Explanation: Multiply, then divide by the total. Summing along `axis=1` adds over the classes,
        and `keepdims=True` leaves the sums as a column, so that each row is divided by its own.

    Mistake prior_left_out: prior * likelihood -> likelihood
        The rows add up to 1, but the prior was left out, so all classes count as equally common.
    Mistake not_normalised: return joint
        This is prior times likelihood, the joint density. Divide each row by its sum, the evidence.
    Mistake wrong_axis: axis=1 -> axis=0
        The columns add up to 1, but the rows should: sum over the classes, for each fish.
    Mistake one_total: return joint / joint.sum()
        The whole table adds up to 1. Each fish needs its own evidence: sum each row, with `axis=1`.
    Mistake sums_not_a_column: axis=1, keepdims=True -> axis=1
        The row sums are right, but numpy lines a flat array up with the columns, so each entry is
        divided by another fish's evidence. Keep the sums as a column, with `keepdims=True`.
    Mistake evidence_without_prior: joint.sum -> likelihood.sum
        The denominator is the sum of the likelihoods alone. The evidence weights each by its prior.
    """
    for label, n, count, scale in [
        ("two fish, two classes", 2, 2, 1),
        ("one fish", 1, 3, 1),
        ("more fish than classes", 6, 4, 1),
        ("very small likelihoods", 3, 3, 1e-40),
    ]:
        likelihood = rng.choice(np.arange(1, 40), (n, count), replace=False) / 10
        # Unlike totals, so that dividing by the wrong row's evidence shows.
        likelihood[0] *= 50
        yield Case(label, prior=unequal_shares(rng, count), likelihood=likelihood * scale)


@lesson.exercise(bayes.most_probable, same=Labels())
def decisions(rng: Generator) -> Cases:
    """Hint: First find the position of the best score in each row. Which `axis` gives one per row?
    Hint: An array can be indexed by an array of positions: `labels[np.array([2, 0, 2])]`.
    Explanation: `argmax(axis=1)` finds the best column of each row, and indexing `labels` with
        those positions turns them all into names at once.

    Mistake positions: return scores.argmax(axis=1)
        These are the positions of the winning columns. Look them up in `labels`.
    Mistake largest_scores: return scores.max(axis=1)
        These are the winning scores. `argmax` tells which column each one is in.
    Mistake smallest: argmax -> argmin
        These are the least probable classes. The decision is the largest score.
    Mistake best_of_each_column: axis=1 -> axis=0
        `argmax` ran down the columns, and found the best fish for each class. You need the best
        class for each fish: `axis=1`.
    """
    species = np.array(["sea bass", "salmon", "herring"])
    sure = np.array([[0.7, 0.2, 0.1], [0.1, 0.3, 0.6], [0.3, 0.5, 0.2], [0.1, 0.8, 0.1]])
    yield Case("four fish", scores=rng.permutation(sure), labels=species)
    negative = -1.0 - rng.permutation(60).reshape(15, 4)
    yield Case("negative scores", scores=negative, labels=rng.permutation([10, 20, 30, 40]))
    yield Case("one fish", scores=rng.permutation(sure[:1], axis=1), labels=species)
    yield Case("very negative scores", scores=-1e12 / rng.permutation(sure), labels=species)


@lesson.exercise(bayes.decision_boundaries)
def boundaries(rng: Generator) -> Cases:
    """Hint: Compare each label with the next. `predicted[:-1]` is all but the last, and
        `predicted[1:]` is all but the first.
    Hint: The same two slices of `x` give the midpoint of every pair of neighbours. Keep the
        midpoints where the labels differ.
    Explanation: The slices `[:-1]` and `[1:]` line every entry up with its neighbour. One
        comparison marks the pairs whose labels differ, and that mask picks their midpoints.

    Mistake left_neighbours: return x[:-1][changes]
        These are the last values before each change. Go halfway to the next one.
    Mistake right_neighbours: return x[1:][changes]
        These are the first values after each change. Go halfway back.
    Mistake first_only: return midpoints[changes][:1]
        Only the first boundary is there. There can be several: go on to the end of the array.
    Mistake wrapped_round: return ((x + np.roll(x, 1)) / 2)[predicted != np.roll(predicted, 1)]
        The first label was compared with the last, which makes a boundary too many. When `i` is 0,
        `predicted[i - 1]` is the last entry, so start from 1.
    """
    for label, predicted in [
        ("a class with two regions", "aabbba"),
        ("changes at both ends", "abbbbccd"),
        ("no boundary", "aaaa"),
        ("many regions", "".join(rng.choice(list("abc"), 20))),
    ]:
        x = rng.integers(1, 6, len(predicted)).cumsum() / 10
        yield Case(label, x=x, predicted=np.array(list(predicted)))
    names = np.array(["sea bass", "salmon", "salmon", "herring"])
    yield Case("lengths very close together", x=np.sort(rng.uniform(1, 1.01, 4)), predicted=names)


@lesson.exercise(bayes.log_joint)
def log_joints(rng: Generator) -> Cases:
    r"""Hint: Avoid `normal_pdf`: no logarithm brings back a density that has underflowed to 0.
    Hint: Make the `(n, K)` table of $z = (x - \mu_k)/\sigma_k$ by broadcasting, as in exercise 7.
        The other three terms do not depend on `x`.
    Explanation: Only the last term depends on the length, and broadcasting makes it an `(n, K)`
        table. No exponential is ever taken, so nothing can underflow.

    Mistake log_of_density: - 0.5 * z**2 -> + np.log(np.exp(-0.5 * z**2))
        This is right for ordinary fish, but far from the means it gives -inf: the density
        underflows to 0 before the logarithm is taken. Add up the four terms of the formula instead.
    Mistake raw_prior: np.log(prior) -> prior
        The prior itself was added to the log-likelihood. In log space, add its logarithm.
    Mistake brackets_missing_in_last_term: / sigmas -> * sigmas
        The last term was multiplied by the variance where it should be divided. Python reads
        `a / 2 * sigmas**2` as `(a / 2) * sigmas**2`, so put the denominator in brackets.
    Mistake prior_for_pi: np.pi -> prior
        The prior was used in log(2 pi). That pi has no subscript: it is 3.14159..., `np.pi`.
    Mistake log_sigma_dropped: - np.log(sigmas) ->
        The term -log(sigma) is missing. It differs between the classes, and without it a wide curve
        pays nothing for being wide.
    Mistake constant_dropped: - 0.5 * np.log(2 * np.pi) ->
        The term -log(2 pi) / 2 is missing. Your decisions would be right, since it is the same for
        every class, but this exercise asks for the log joint itself.
    Harmless: x[:, np.newaxis] - mus -> mus - x[:, np.newaxis]
        z is squared.
    """
    for label, x, count in [
        ("two fish, three classes", rng.uniform(0.2, 1.4, 2), 3),
        ("many fish", rng.uniform(0.2, 1.4, 9), 2),
        ("a fish far from every class", rng.uniform(40, 90, 1), 3),
    ]:
        yield Case(
            label, x=x.round(2), **some_classes(rng, count), prior=unequal_shares(rng, count)
        )
