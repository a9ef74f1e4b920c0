"""Cases, hints and known mistakes of lesson 6."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy import ndarray
from numpy.random import Generator
from scipy.special import logsumexp
from scipy.stats import norm

from course.checking import Case, Cases, Close, Drawing, Labels, Lesson, Parts
from course.checking.comparisons.components import Components
from course.checking.comparisons.draws import Draws
from solutions_pkg import (
    best_mixture,
    fit_mixture,
    m_step,
    mixture_bic,
    mixture_log_likelihood,
    mixture_of_normals_pdf,
    responsibilities,
    sample_mixture,
)

lesson = Lesson()


def some_weights(rng: Generator, count: int) -> ndarray:
    """Whole hundredths, all different, and not in increasing order."""
    small = rng.choice(np.arange(5, 60 // count), count - 1, replace=False)
    return np.insert(small, rng.integers(max(count - 1, 1)), 100 - small.sum()) / 100


def some_mixture(rng: Generator, count: int) -> dict[str, ndarray]:
    """Components that overlap, with no sigma near 1, where it would equal its square."""
    return {
        "pis": some_weights(rng, count),
        "mus": rng.permutation(3 * np.arange(count) - 2 + rng.uniform(-0.5, 0.5, count)).round(1),
        "sigmas": rng.choice(np.arange(14, 30), count, replace=False) / 10,
    }


def some_values(rng: Generator, n: int) -> ndarray:
    return rng.choice(np.arange(-40, 50), n, replace=n > 50) / 10


def joint_table(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    z = (x[:, None] - mus) / sigmas
    return pis * np.exp(-(z**2) / 2) / (sigmas * np.sqrt(2 * np.pi))


def log_joint_table(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    z = (x[:, None] - mus) / sigmas
    return np.log(pis / (sigmas * np.sqrt(2 * np.pi))) - z**2 / 2


@lesson.exercise(
    mixture_of_normals_pdf,
    same=Close(atol=1e-300),
    hints=[
        "Start with one component: its density at all of `x`, times its weight. Then add them up.",
        "Either loop over the components, adding to a running total, or broadcast "
        "`x[:, np.newaxis]` against `mus` and `sigmas`, and add along the axis of the components.",
    ],
    explanation="Broadcasting gives lesson 1's `(n, K)` table of densities. Multiplying it by the "
    "vector of weights, with `@`, weights each column and adds along each row in one go.",
)
def density(rng: Generator) -> Cases:
    for label, n, count in [
        ("three values, two components", 3, 2),
        ("as many values as components", 3, 3),
        ("one component", 2, 1),
        ("many values", 12, 4),
    ]:
        yield Case(label, x=some_values(rng, n), **some_mixture(rng, count))
    yield Case("whole numbers", x=rng.integers(-4, 5, 4), **some_mixture(rng, 2))


density.harmless("z is squared", "x - mu -> mu - x")
density.harmless(
    "the density depends only on the distance between x and the mean",
    "normal_pdf(x[..., np.newaxis], mus, sigmas) -> normal_pdf(mus, x[..., np.newaxis], sigmas)",
)


@density.mistake(
    "The densities were added without their weights, so the area under the curve is K, not 1."
)
def densities_unweighted(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return joint_table(x, np.ones(len(pis)), mus, sigmas).sum(axis=1)


@density.mistake(
    "The weighted densities were averaged. The weights already add up to 1, so just add the terms."
)
def terms_averaged(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return joint_table(x, pis, mus, sigmas).mean(axis=1)


@density.mistake(
    "These are the densities you get when the variance is passed where the standard deviation "
    "belongs. `norm.pdf` takes `sigmas` as they are."
)
def variances_passed(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return joint_table(x, pis, mus, sigmas**2).sum(axis=1)


@density.mistake(
    "This is the table of weighted densities, with a column for each component. Add up each row."
)
def terms_not_added(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return joint_table(x, pis, mus, sigmas)


@density.mistake(
    "This is the last component alone. In the loop, add each term to the total instead of "
    "replacing it."
)
def last_term_only(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return joint_table(x, pis, mus, sigmas)[:, -1]


@density.mistake(
    "This is one number for all of `x`. Add over the components only, so that each value of `x` "
    "keeps its own density."
)
def everything_added(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return joint_table(x, pis, mus, sigmas).sum()


def plot_mixture(ax: Axes, x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> None:
    """Draw each weighted component, and their sum, at the values x."""
    for pi, mu, sigma in zip(pis, mus, sigmas):
        ax.plot(x, pi * norm.pdf(x, mu, sigma))
    ax.plot(x, mixture_of_normals_pdf(x, pis, mus, sigmas), "k--", label="mixture")
    ax.set(xlabel="x", ylabel="density")
    ax.legend()


@lesson.exercise(
    plot_mixture,
    same=Drawing(),
    call="plot_mixture(ax, x, pis, mus, sigmas)\ndrawing(ax)",
    needs=["mixture_of_normals_pdf"],
    hints=[
        "`zip(pis, mus, sigmas)` gives the three numbers of one component at a time. Draw one "
        "curve in each round of the loop, and the sum after it.",
        "A curve is only named in the legend if it has a `label=` and you then call `ax.legend()`.",
    ],
    explanation="Each component is scaled by its weight before it is drawn, so that at every x "
    "the heights of the coloured curves add up to the height of the dashed one.",
)
def picture(rng: Generator) -> Cases:
    yield Case("two components", x=np.linspace(-4, 4, 5), **some_mixture(rng, 2))
    yield Case("four components", x=np.linspace(-8, 12, 21), **some_mixture(rng, 4))


picture.harmless(
    "the density depends only on the distance between x and the mean",
    "norm.pdf(x, mu, sigma) -> norm.pdf(mu, x, sigma)",
)


def draw_curves(ax: Axes, x: ndarray, curves: ndarray) -> None:
    ax.plot(x, curves)
    ax.set(xlabel="x", ylabel="density")


@picture.mistake(
    "The curves are right, but an axis has no label. Use `ax.set_xlabel` and `ax.set_ylabel`."
)
def axes_unlabelled(ax: Axes, x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> None:
    ax.plot(x, joint_table(x, pis, mus, sigmas))
    ax.plot(x, joint_table(x, pis, mus, sigmas).sum(axis=1))


@picture.mistake(
    'The curves are right, but no legend calls the sum "mixture". Give that curve its `label`, '
    "and then call `ax.legend()`."
)
def no_legend(ax: Axes, x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> None:
    draw_curves(ax, x, joint_table(x, pis, mus, sigmas))
    draw_curves(ax, x, joint_table(x, pis, mus, sigmas).sum(axis=1))


@picture.mistake(
    "The components were drawn at full height, each with area 1. Multiply each by its weight, so "
    "that they add up to the mixture."
)
def full_height(ax: Axes, x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> None:
    draw_curves(ax, x, joint_table(x, np.ones(len(pis)), mus, sigmas))


@picture.mistake("The components are right, but no curve shows their sum, the mixture's density.")
def sum_missing(ax: Axes, x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> None:
    draw_curves(ax, x, joint_table(x, pis, mus, sigmas))


@picture.mistake(
    "The heights were drawn against 0, 1, 2 and so on. `ax.plot` needs `x` as its first argument."
)
def x_left_out(ax: Axes, x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> None:
    draw_curves(ax, np.arange(len(x)), joint_table(x, pis, mus, sigmas))


def plot_weights(ax: Axes, pis: ndarray) -> None:
    """Draw the distribution of the component, as one bar for each."""
    ax.bar(range(len(pis)), pis)
    ax.set(xticks=range(len(pis)), xlabel="component", ylabel="probability")


@lesson.exercise(
    plot_weights,
    same=Drawing(),
    call="plot_weights(ax, pis)\ndrawing(ax)",
    hints=[
        "There is nothing to compute: the heights of the bars are the weights themselves.",
        "`ax.bar` needs a position for each bar as well. Number the components from 0.",
    ],
    explanation="A categorical distribution is just a list of probabilities, so its picture is "
    "one bar for each outcome.",
)
def bars(rng: Generator) -> Cases:
    yield Case("three components", pis=some_weights(rng, 3))
    yield Case("five components", pis=some_weights(rng, 5))


@bars.mistake("The bars are right, but an axis has no label. Say what each axis shows.")
def bars_unlabelled(ax: Axes, pis: ndarray) -> None:
    ax.bar(range(len(pis)), pis)


@bars.mistake(
    "This is a histogram: `ax.hist` counts how many of the weights fall in each range. The weights "
    "are already the heights, so use `ax.bar`."
)
def histogram_of_weights(ax: Axes, pis: ndarray) -> None:
    ax.hist(pis)
    ax.set(xlabel="component", ylabel="probability")


@bars.mistake("The arguments of `ax.bar` are swapped: the positions come first, then the heights.")
def heights_for_positions(ax: Axes, pis: ndarray) -> None:
    ax.bar(pis, range(len(pis)))
    ax.set(xlabel="component", ylabel="probability")


@lesson.exercise(
    sample_mixture,
    same=Parts({"draws": Draws(), "same_with_one_seed": Labels(), "same_with_two_seeds": Labels()}),
    call="""
    def draw(n, seed):
        return sample_mixture(n, pis, mus, sigmas, np.random.default_rng(seed))
    draws, few = draw(n, seed), draw(40, seed)
    same_with_one_seed = np.array_equal(few, draw(40, seed))
    same_with_two_seeds = np.array_equal(few, draw(40, seed + 1))
    None if draws is None else (draws, same_with_one_seed, same_with_two_seeds)
    """,
    hints=[
        "Follow the two stages. First make an array of `n` component numbers, one for each draw.",
        "Indexing `mus` with that array gives each draw its own mean, and likewise for `sigmas`. "
        "`rng.normal` accepts arrays, and makes one draw for each entry.",
    ],
    explanation="`rng.choice` picks a component for every draw. Indexing with those picks gives "
    "`n` means and `n` deviations, and `rng.normal` makes one draw from each pair.",
)
def sampling(rng: Generator) -> Cases:
    # Unequal weights and sigmas far from 1 put every mistake well beyond what chance allows.
    for label, n, pis, scale in [
        ("five draws", 5, [0.3, 0.7], 1),
        ("two wide components", 4999, [0.25, 0.75], 8),
        ("three narrow components", 4999, [0.15, 0.25, 0.6], 0.05),
    ]:
        count = len(pis)
        yield Case(
            label,
            n=n,
            pis=rng.permutation(pis),
            mus=scale * rng.permutation(15 * np.arange(count) + rng.integers(-9, -3, count)),
            sigmas=scale * rng.permutation([1.0, 3.0, 2.0][:count]),
            seed=int(rng.integers(10**9)),
        )


@sampling.mistake(
    "Each value is a weighted average of one draw from every component, which gives a single bell "
    "between them. A mixture averages densities, not draws: each value comes from one component."
)
def draws_averaged(n: int, pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    return rng.normal(mus, sigmas, (n, len(pis))) @ pis


@sampling.mistake(
    "The components are picked equally often. Pass the weights to `rng.choice`, as `p=`."
)
def picked_evenly(n: int, pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    picks = rng.choice(len(pis), n)
    return rng.normal(mus[picks], sigmas[picks])


@sampling.mistake(
    "All the draws come from one component. Pick a component afresh for each draw, with `size=n`."
)
def picked_once(n: int, pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    pick = rng.choice(len(pis), p=pis)
    return rng.normal(mus[pick], sigmas[pick], n)


@sampling.mistake(
    "The draws have the spread you get when the variance is passed to `rng.normal`. It takes the "
    "standard deviation, although we write N(mean, variance)."
)
def variance_as_scale(
    n: int, pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator
) -> ndarray:
    picks = rng.choice(len(pis), n, p=pis)
    return rng.normal(mus[picks], sigmas[picks] ** 2)


@sampling.mistake(
    "There are too few draws: each component was given `int(n * weight)` of them. How many come "
    "from each component must itself be left to chance."
)
def counts_fixed(n: int, pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    counts = (n * pis).astype(int)
    return rng.normal(np.repeat(mus, counts), np.repeat(sigmas, counts))


@sampling.mistake(
    "Every draw is exactly the mean of its component. The second stage is missing: draw from a "
    "normal distribution around that mean."
)
def means_only(n: int, pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    return rng.choice(mus, n, p=pis)


OTHER_GENERATOR = np.random.default_rng(6)


@sampling.mistake(
    "The distribution is right, but the same seed gives different draws. Take every random number "
    "from the argument `rng`, not from `np.random`. (scipy's `rvs` needs `random_state=rng`.)"
)
def rng_ignored(n: int, pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    picks = OTHER_GENERATOR.choice(len(pis), n, p=pis)
    return OTHER_GENERATOR.normal(mus[picks], sigmas[picks])


@sampling.mistake(
    "The distribution is right, but every call gives the same draws. Use the `rng` that is passed "
    "in, and do not seed a new one inside the function."
)
def seeded_inside(n: int, pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    rng = np.random.default_rng(0)
    picks = rng.choice(len(pis), n, p=pis)
    return rng.normal(mus[picks], sigmas[picks])


Z_IS_SQUARED = (
    "np.subtract(x[:, np.newaxis], mus, order='F') -> np.subtract(mus, x[:, np.newaxis], order='F')"
)


@lesson.exercise(
    mixture_log_likelihood,
    needs=["mixture_of_normals_pdf"],
    hints=[
        "Make the `(n, K)` table of $a_{ik}$ first. It is lesson 1's log joint, and "
        "`norm.logpdf` broadcasts.",
        "There are two sums. The one over the components is inside the logarithm, so it is "
        "`logsumexp` along a row. The one over the observations is an ordinary sum.",
    ],
    explanation="The helper makes the table of log joints. `logsumexp` turns each of its rows "
    "into the logarithm of the mixture's density without leaving log space, and those are added"
    " up.",
)
def score(rng: Generator) -> Cases:
    for label, x, count in [
        ("three values, two components", some_values(rng, 3), 2),
        ("as many values as components", some_values(rng, 3), 3),
        ("many values", some_values(rng, 600), 4),
        ("a value far from every component", np.append(some_values(rng, 2), 150.0), 2),
    ]:
        yield Case(label, x=x, **some_mixture(rng, count))


score.harmless("z is squared", Z_IS_SQUARED)


@score.mistake(
    "This is right for ordinary values, but gives -inf when one is far from every component: its "
    "density underflows to 0. Use `norm.logpdf` and `logsumexp`, and never form the density."
)
def log_of_density(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return np.log(joint_table(x, pis, mus, sigmas).sum(axis=1)).sum()


@score.mistake(
    "This is right for a few values, but the product of hundreds of densities underflows to 0. "
    "Add their logarithms instead."
)
def log_of_product(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return np.log(joint_table(x, pis, mus, sigmas).sum(axis=1).prod())


@score.mistake(
    "The log joints were added over the components, which multiplies the terms of the mixture. "
    "The logarithm of a sum is not the sum of the logarithms: use `logsumexp` along each row."
)
def logs_added(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return log_joint_table(x, pis, mus, sigmas).sum()


@score.mistake(
    "`logsumexp` was applied to the whole table, which adds the densities of different "
    "observations. Give it `axis=1`, then add up the results."
)
def one_logsumexp(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return logsumexp(log_joint_table(x, pis, mus, sigmas))


@score.mistake(
    "`logsumexp` ran down the columns, over the observations. The sum inside the logarithm is over "
    "the components: use `axis=1`."
)
def down_the_columns(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return logsumexp(log_joint_table(x, pis, mus, sigmas), axis=0).sum()


@score.mistake(
    "The log densities were multiplied by the weights. The logarithm turns that product into a "
    "sum: add `np.log(pis)`."
)
def logs_times_weights(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return logsumexp(pis * log_joint_table(x, np.ones(len(pis)), mus, sigmas), axis=1).sum()


@score.mistake("These are the log densities of the observations. Add them up into one number.")
def not_totalled(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return logsumexp(log_joint_table(x, pis, mus, sigmas), axis=1)


@score.mistake("The weights themselves were added to the log densities. Add their logarithms.")
def raw_weights(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return logsumexp(log_joint_table(x, np.exp(pis), mus, sigmas), axis=1).sum()


@lesson.exercise(
    responsibilities,
    needs=["mixture_of_normals_pdf"],
    hints=[
        "Start from the same table of $a_{ik}$ as in exercise 5.",
        "Dividing by the evidence is subtracting its logarithm. Keep the row totals as a column, "
        "with `keepdims=True`, and take the exponential last of all.",
    ],
    explanation="This is Bayes' rule in logarithms: the log joint less the log evidence, which "
    "`keepdims=True` leaves as a column. The huge negative parts cancel before `exp` sees them.",
)
def shares(rng: Generator) -> Cases:
    for label, x, count in [
        ("two values, two components", some_values(rng, 2), 2),
        ("one value", some_values(rng, 1), 3),
        ("many values", some_values(rng, 9), 4),
        ("far out in both tails", some_values(rng, 3) + [-900, 0, 900], 3),
    ]:
        yield Case(label, x=x, **some_mixture(rng, count))
    # Both densities underflow here, and yet neither component is sure.
    yield Case(
        "midway between two distant components",
        x=some_values(rng, 3) / 100,
        pis=some_weights(rng, 2),
        mus=np.array([-100.0, 100.0]),
        sigmas=np.array([2.0, 2.0]),
    )


shares.harmless("z is squared", Z_IS_SQUARED)
shares.harmless(
    "a factor that all the components share cancels",
    "sigmas * np.sqrt(2 * np.pi) -> sigmas / np.sqrt(2 * np.pi)",
    "sigmas * np.sqrt(2 * np.pi) -> sigmas",
    "2 * np.pi -> 2 / np.pi",
    "2 * np.pi -> 2",
    "2 * np.pi -> np.pi",
    "2 * np.pi -> 3 * np.pi",
)


@shares.mistake(
    "This is right for ordinary values, but far from the means every density underflows, and the "
    "result is 0/0. Normalise in log space, and take the exponential last."
)
def densities_divided(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    joint = joint_table(x, pis, mus, sigmas)
    return joint / joint.sum(axis=1, keepdims=True)


@shares.mistake(
    "Far from the means, whole rows are 0. A small number added to the denominator hides 0/0, but "
    "the densities have still underflowed. Normalise in log space instead."
)
def tiny_number_added(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    joint = joint_table(x, pis, mus, sigmas)
    return joint / (joint.sum(axis=1, keepdims=True) + 1e-300)


@shares.mistake(
    "The largest entry of the whole table was subtracted, so a row far below it still underflows. "
    "Each row needs its own largest entry subtracted."
)
def one_maximum(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    logs = log_joint_table(x, pis, mus, sigmas)
    joint = np.exp(logs - logs.max())
    return joint / joint.sum(axis=1, keepdims=True)


@shares.mistake(
    "The rows add up to 1, but the weights were left out. They are the priors of Bayes' rule."
)
def weights_left_out(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    logs = log_joint_table(x, np.ones(len(pis)), mus, sigmas)
    return np.exp(logs - logsumexp(logs, axis=1, keepdims=True))


@shares.mistake(
    "The columns add up to 1, but it is the rows that should: each observation is shared out among "
    "the components. Use `axis=1`."
)
def columns_normalised(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    logs = log_joint_table(x, pis, mus, sigmas)
    return np.exp(logs - logsumexp(logs, axis=0))


@shares.mistake(
    "The row totals are right, but numpy lines a flat array up with the columns. Keep them as a "
    "column, with `keepdims=True`."
)
def totals_not_a_column(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    logs = log_joint_table(x, pis, mus, sigmas)
    return np.exp(logs - logsumexp(logs, axis=1))


@shares.mistake(
    "The whole table adds up to 1, but each row should. Give `logsumexp` the arguments `axis=1` "
    "and `keepdims=True`."
)
def table_normalised(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    logs = log_joint_table(x, pis, mus, sigmas)
    return np.exp(logs - logsumexp(logs))


@shares.mistake("These are the logarithms of the responsibilities. Finish with `np.exp`.")
def left_as_logs(x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    logs = log_joint_table(x, pis, mus, sigmas)
    return logs - logsumexp(logs, axis=1, keepdims=True)


@lesson.exercise(
    m_step,
    same=Components(),
    hints=[
        "Find the K counts $n_k$ first: they are the sums of the columns of `resp`.",
        "`resp * x[:, np.newaxis]` is the table of $r_{ik} x_i$. Sum its columns for the means.",
        "For the variances, make the `(n, K)` table of squared distances from the new means, and "
        "average it in the same way. Then take the square root.",
    ],
    explanation="Each column of `resp` says how much every observation counts for one component. "
    "The means and the variances are both averages with those weights, so both are divided by the "
    "column's sum. Only the weights are divided by n.",
)
def update(rng: Generator) -> Cases:
    first = rng.permutation([0.9, 0.8, 0.6, 0.1, 0.3])
    yield Case(
        "five values, two components",
        x=rng.choice(np.arange(1.0, 20), 5, replace=False),
        resp=np.column_stack([first, 1 - first]).round(1),
    )
    for label, n, count in [("as many values as components", 3, 3), ("many values", 14, 4)]:
        # Every component leads in some row, so that rounding the table leaves none of them empty.
        parts = rng.uniform(0.1, 1, (n, count)) + np.eye(count)[np.arange(n) % count]
        yield Case(label, x=some_values(rng, n), resp=parts / parts.sum(axis=1, keepdims=True))
    yield Case("one component", x=some_values(rng, 4), resp=np.ones((4, 1)))


update.harmless("the difference is squared", Z_IS_SQUARED)


def squares_about(centres: Any, x: ndarray, resp: ndarray) -> ndarray:
    return (resp * (x[:, None] - centres) ** 2).sum(axis=0)


@update.mistake(
    "The weighted sums for the means were divided by n, which pulls every mean towards 0. A "
    "component holds only n_k observations, the sum of its column: divide by that."
)
def all_over_n(x: ndarray, resp: ndarray) -> tuple:
    mus = x @ resp / len(x)
    return resp.mean(axis=0), mus, np.sqrt(squares_about(mus, x, resp) / len(x))


@update.mistake(
    "The variances were divided by n_k, as they should be, but the means by n. Both need n_k."
)
def means_over_n(x: ndarray, resp: ndarray) -> tuple:
    mus = x @ resp / len(x)
    return resp.mean(axis=0), mus, np.sqrt(squares_about(mus, x, resp) / resp.sum(axis=0))


@update.mistake(
    "The weights and means are right, but the variances were divided by n. They need n_k too."
)
def variances_over_n(x: ndarray, resp: ndarray) -> tuple:
    mus = x @ resp / resp.sum(axis=0)
    return resp.mean(axis=0), mus, np.sqrt(squares_about(mus, x, resp) / len(x))


@update.mistake(
    "The variances were divided by n_k - 1, as in lesson 1. Maximum likelihood divides by n_k."
)
def one_less(x: ndarray, resp: ndarray) -> tuple:
    counts = resp.sum(axis=0)
    mus = x @ resp / counts
    return counts / len(x), mus, np.sqrt(squares_about(mus, x, resp) / (counts - 1))


@update.mistake("The third array holds the variances. Return their square roots.")
def variances_returned(x: ndarray, resp: ndarray) -> tuple:
    mus = x @ resp / resp.sum(axis=0)
    return resp.mean(axis=0), mus, squares_about(mus, x, resp) / resp.sum(axis=0)


@update.mistake("The first array holds the counts n_k. Divide by n, so that they add up to 1.")
def counts_returned(x: ndarray, resp: ndarray) -> tuple:
    counts = resp.sum(axis=0)
    mus = x @ resp / counts
    return counts, mus, np.sqrt(squares_about(mus, x, resp) / counts)


@update.mistake(
    "Each observation was given wholly to its most responsible component. In EM it counts "
    "towards every component, in proportion to `resp`."
)
def winner_takes_all(x: ndarray, resp: ndarray) -> tuple:
    resp = np.eye(resp.shape[1])[resp.argmax(axis=1)]
    mus = x @ resp / resp.sum(axis=0)
    return resp.mean(axis=0), mus, np.sqrt(squares_about(mus, x, resp) / resp.sum(axis=0))


@lesson.exercise(
    fit_mixture,
    same=Components(),
    needs=["mixture_of_normals_pdf", "responsibilities", "m_step"],
    hints=[
        "Write one step first, from your last two functions. Then put it in a loop.",
        "Each step must start from what the step before gave, so assign to the same three names. "
        "`np.maximum` compares entry by entry, and `np.max` does not.",
    ],
    explanation="The E-step's result goes straight into the M-step, whose result replaces the "
    "parameters. The floor is inside the loop, so the next E-step never meets a narrower bell.",
)
def climb(rng: Generator) -> Cases:
    for label, n, count, n_steps in [
        ("two steps", 6, 2, 2),
        ("three components", 30, 3, 4),
        ("no steps", 6, 2, 0),
    ]:
        x = (np.linspace(-4, 5, n) + rng.uniform(-0.4, 0.4, n)).round(1)
        yield Case(label, x=x, **some_mixture(rng, count), n_steps=n_steps, min_sigma=0.0)
    yield Case(
        "a component that reaches the floor",
        x=np.append(rng.uniform(-0.3, 0.3, 8), np.arange(3, 15, 2) + rng.random(6)).round(2),
        pis=np.array([0.6, 0.4]),
        mus=np.array([0.0, 7.0]),
        sigmas=np.array([2.0, 4.0]),
        n_steps=3,
        min_sigma=1.8,
    )


climb.harmless(
    "the larger of two numbers is the same in either order",
    "np.maximum(sigmas, min_sigma) -> np.maximum(min_sigma, sigmas)",
)


@climb.mistake(
    "This is the result of a single step. Either each round starts again from the starting "
    "values, or the `return` is inside the loop."
)
def single_step(
    x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray, n_steps: int, min_sigma: float
) -> tuple:
    return fit_mixture(x, pis, mus, sigmas, min(n_steps, 1), min_sigma)


@climb.mistake("This is one step short. `range(n_steps)` has `n_steps` rounds, from 0.")
def one_step_short(
    x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray, n_steps: int, min_sigma: float
) -> tuple:
    return fit_mixture(x, pis, mus, sigmas, max(n_steps - 1, 0), min_sigma)


@climb.mistake("The steps are right, but a standard deviation was allowed below `min_sigma`.")
def no_floor(
    x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray, n_steps: int, min_sigma: float
) -> tuple:
    return fit_mixture(x, pis, mus, sigmas, n_steps, 0.0)


@climb.mistake(
    "The floor was applied only once, at the end. By then a component may have shrunk to nothing: "
    "apply it after every M-step."
)
def floor_at_the_end(
    x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray, n_steps: int, min_sigma: float
) -> tuple:
    pis, mus, sigmas = fit_mixture(x, pis, mus, sigmas, n_steps, 0.0)
    return pis, mus, np.maximum(sigmas, min_sigma)


@lesson.exercise(
    best_mixture,
    same=Components(),
    needs=["mixture_of_normals_pdf", "mixture_log_likelihood"],
    hints=[
        "Score every fit first. `f(x, *fit)` passes the three arrays of `fit` as three arguments.",
        "`np.argmax` of the scores is the position of the fit to return. If you keep a best score "
        "so far instead, start it at `-np.inf`: log-likelihoods are often below 0.",
    ],
    explanation="`max` with a `key` returns the item whose score is largest, not the score.",
)
def contest(rng: Generator) -> Cases:
    # Moving a mixture further from the data always lowers its score, so there are no ties.
    for label, shifts in [
        ("three fits", [6, 0, 12]),
        ("four fits", [12, 18, 0, 6]),
        ("the best comes first", [0, 12, 6]),
        ("the best comes last", [12, 6, 0]),
        ("many fits", (6 * rng.permutation(7)).tolist()),
    ]:
        pis, mus, sigmas = some_mixture(rng, 2).values()
        x = (np.sort(mus)[[0, 1, 1]] + rng.uniform(-1, 1, 3)).round(1)
        yield Case(label, x=x, fits=[(pis, mus + shift, sigmas) for shift in shifts])


@contest.mistake(
    "This is the worst fit. Log-likelihoods are often negative, and the best is still the "
    "largest: -10 beats -50."
)
def lowest_score(x: ndarray, fits: list) -> tuple:
    return min(fits, key=lambda fit: mixture_log_likelihood(x, *fit))


@contest.mistake("This is the best log-likelihood. Return the fit that reaches it.")
def score_returned(x: ndarray, fits: list) -> float:
    return max(mixture_log_likelihood(x, *fit) for fit in fits)


@contest.mistake("This is the position of the best fit. Look it up in `fits`.")
def position_returned(x: ndarray, fits: list) -> int:
    return int(np.argmax([mixture_log_likelihood(x, *fit) for fit in fits]))


@contest.mistake(
    "This is always the first fit. If your best score so far starts at 0, no negative "
    "log-likelihood can beat it: start at `-np.inf`."
)
def never_beats_zero(x: ndarray, fits: list) -> tuple:
    return fits[0]


@lesson.exercise(
    mixture_bic,
    hints=[
        "Count for K = 1 first: a mean and a deviation. Is its weight free to vary?",
        "Once all the weights but one are chosen, the last is fixed, since they add up to 1.",
    ],
    explanation="There are K means, K deviations and K − 1 free weights: 3K − 1 parameters.",
)
def criterion(rng: Generator) -> Cases:
    for label, count, sign in [
        ("three components", 3, -1),
        ("one component", 1, -1),
        ("a positive log-likelihood", 6, 1),
    ]:
        n = int(rng.integers(50, 500))
        yield Case(label, log_likelihood=sign * round(rng.uniform(100, 900), 1), K=count, n=n)


@criterion.mistake(
    "This counts 3K parameters. The weights must add up to 1, so only K - 1 of them are free."
)
def all_weights_counted(log_likelihood: float, K: int, n: int) -> float:
    return 3 * K * np.log(n) - 2 * log_likelihood


@criterion.mistake("`log_likelihood` is a logarithm already. Do not take its logarithm again.")
def logarithm_twice(log_likelihood: float, K: int, n: int) -> float:
    return (3 * K - 1) * np.log(n) - 2 * np.log(log_likelihood)


@criterion.mistake("This counts the means and the deviations, but the weights are fitted too.")
def weights_not_counted(log_likelihood: float, K: int, n: int) -> float:
    return 2 * K * np.log(n) - 2 * log_likelihood


@criterion.mistake("This charges for K parameters, but each component has several of its own.")
def components_counted(log_likelihood: float, K: int, n: int) -> float:
    return K * np.log(n) - 2 * log_likelihood


@criterion.mistake(
    "Twice the log-likelihood was added. Subtract it, so that a better fit has a lower BIC."
)
def likelihood_added(log_likelihood: float, K: int, n: int) -> float:
    return (3 * K - 1) * np.log(n) + 2 * log_likelihood
