"""Cases, hints and known mistakes of lesson 6."""

import numpy as np
from matplotlib.axes import Axes
from numpy import ndarray
from numpy.random import Generator
from scipy.stats import norm

from course.checking import Case, Cases, Close, Drawing, Labels, Lesson, Parts
from course.checking.comparisons.components import Components
from course.checking.comparisons.draws import Draws
from solutions_pkg import mixtures

lesson = Lesson()

OTHER_GENERATOR = np.random.default_rng(6)
BY_CHANCE = ["same_with_one_seed", "same_with_two_seeds", "counts_vary"]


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


@lesson.exercise(mixtures.mixture_of_normals_pdf, same=Close(atol=1e-300))
def density(rng: Generator) -> Cases:
    """Hint: Start with one component: its density at all of `x`, times its weight. Then sum.
    Hint: Either loop over the components, adding to a running total, or broadcast
        `x[:, np.newaxis]` against `mus` and `sigmas`, and add along the axis of the components.
    Explanation: Broadcasting gives lesson 1's `(n, K)` table of densities. Multiplying it by the
        vector of weights, with `@`, weights each column and adds along each row in one go.

    Mistake densities_unweighted: return densities.sum(axis=1)
        The densities were added without their weights, so the area under the curve is K, not 1.
    Mistake terms_averaged: return (densities * pis).mean(axis=1)
        The weighted densities were averaged. The weights already add up to 1, so add the terms.
    Mistake variances_passed: sigmas -> sigmas**2
        These are the densities you get when the variance is passed where the standard deviation
        belongs. `norm.pdf` takes `sigmas` as they are.
    Mistake terms_not_added: return densities * pis
        This is the table of weighted densities, with a column for each component. Add up each row.
    Mistake last_term_only: return densities[:, -1] * pis[-1]
        This is the last component alone. In the loop, add each term to the total instead of
        replacing it.
    Mistake everything_added: return (densities * pis).sum()
        This is one number for all of `x`. Add over the components only, so that each value of `x`
        keeps its own density.
    """
    for label, n, count in [
        ("three values, two components", 3, 2),
        ("as many values as components", 3, 3),
        ("one component", 2, 1),
        ("many values", 12, 4),
    ]:
        yield Case(label, x=some_values(rng, n), **some_mixture(rng, count))
    yield Case("whole numbers", x=rng.integers(-4, 5, 4), **some_mixture(rng, 2))


def plot_mixture(ax: Axes, x: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> None:
    """Draw each weighted component, and their sum, at the values x."""
    for pi, mu, sigma in zip(pis, mus, sigmas):
        ax.plot(x, pi * norm.pdf(x, mu, sigma))
    total = mixtures.mixture_of_normals_pdf(x, pis, mus, sigmas)
    ax.plot(x, total, "k--", label="mixture")
    ax.set(xlabel="x", ylabel="density")
    ax.legend()


@lesson.exercise(plot_mixture, same=Drawing(), needs=["mixture_of_normals_pdf"])
def picture(rng: Generator) -> Cases:
    """Hint: `zip(pis, mus, sigmas)` gives the three numbers of one component at a time. Draw one
        curve in each round of the loop, and the sum after it.
    Hint: A curve is only named in the legend if it has a `label=` and you then call `ax.legend()`.
    Explanation: Each component is scaled by its weight before it is drawn, so that at every x the
        heights of the coloured curves add up to the height of the dashed one.

    Mistake axes_unlabelled: ax.set(xlabel="x", ylabel="density") ->
        ax.legend() ->
        The curves are right, but an axis has no label. Use `ax.set_xlabel` and `ax.set_ylabel`.
    Mistake no_legend: ax.legend() ->
        The curves are right, but no legend calls the sum "mixture". Give that curve its `label`,
        and then call `ax.legend()`.
    Mistake full_height: pi * norm.pdf -> norm.pdf
        ax.plot(x, total, "k--", label="mixture") ->
        The components were drawn at full height, each with area 1. Multiply each by its weight, so
        that they add up to the mixture.
    Mistake sum_missing: ax.plot(x, total, "k--", label="mixture") ->
        The components are right, but no curve shows their sum, the mixture's density.
    Mistake x_left_out: ax.plot(x, total, "k--", label="mixture") ->
        ax.plot(x, -> ax.plot(
        The heights were drawn against 0, 1, 2 and so on. `ax.plot` needs `x` as its first argument.
    """
    yield Case("two components", x=np.linspace(-4, 4, 5), **some_mixture(rng, 2))
    yield Case("four components", x=np.linspace(-8, 12, 21), **some_mixture(rng, 4))


def plot_weights(ax: Axes, pis: ndarray) -> None:
    """Draw the distribution of the component, as one bar for each."""
    ax.bar(range(len(pis)), pis)
    ax.set(xticks=range(len(pis)), xlabel="component", ylabel="probability")


@lesson.exercise(plot_weights, same=Drawing())
def bars(rng: Generator) -> Cases:
    """Hint: There is nothing to compute: the heights of the bars are the weights themselves.
    Hint: `ax.bar` needs a position for each bar as well. Number the components from 0.
    Explanation: A categorical distribution is just a list of probabilities, so its picture is one
        bar for each outcome.

    Mistake bars_unlabelled: , xlabel="component", ylabel="probability" ->
        The bars are right, but an axis has no label. Say what each axis shows.
    Mistake histogram_of_weights: ax.bar(range(len(pis)), pis) -> ax.hist(pis)
        This is a histogram: `ax.hist` counts how many of the weights fall in each range. The
        weights are already the heights, so use `ax.bar`.
    Mistake heights_for_positions: range(len(pis)), pis -> pis, range(len(pis))
        The arguments of `ax.bar` are swapped: the positions come first, then the heights.
    """
    yield Case("three components", pis=some_weights(rng, 3))
    yield Case("five components", pis=some_weights(rng, 5))


@lesson.exercise(
    mixtures.sample_mixture,
    same=Parts({"draws": Draws()} | dict.fromkeys(BY_CHANCE, Labels())),
    call="""
    def draw(n, seed, mus=mus):
        return sample_mixture(n, pis, mus, sigmas, np.random.default_rng(seed))
    def counts_vary():
        far_apart = 1e6 * (np.arange(len(pis)) == 0)
        return len({np.sum(np.greater(draw(400, s, far_apart), 5e5)) for s in range(9)}) > 1
    draws, few = draw(n, seed), draw(40, seed)
    same = [np.array_equal(few, draw(40, other)) for other in (seed, seed + 1)]
    None if draws is None else (draws, *same, counts_vary())
    """,
)
def sampling(rng: Generator) -> Cases:
    """Hint: Follow the two stages. First make an array of `n` component numbers, one for each draw.
    Hint: Indexing `mus` with that array gives each draw its own mean, and likewise for `sigmas`.
        `rng.normal` accepts arrays, and makes one draw for each entry.
    Explanation: `rng.choice` picks a component for every draw. Indexing with those picks gives `n`
        means and `n` deviations, and `rng.normal` makes one draw from each pair.

    Mistake draws_averaged: return rng.normal(mus, sigmas, (n, len(pis))) @ pis
        Each value is a weighted average of one draw from every component, which gives a single bell
        between them. A mixture averages densities, not draws: each value comes from one component.
    Mistake picked_evenly: , p=pis ->
        The components are picked equally often. Pass the weights to `rng.choice`, as `p=`.
    Mistake picked_once:
        rng.choice(len(pis), size=n, p=pis) -> np.full(n, rng.choice(len(pis), p=pis))
        All the draws come from one component. Pick a component afresh for each draw, with `size=n`.
    Mistake variance_as_scale: sigmas[components] -> sigmas[components] ** 2
        The draws have the spread you get when the variance is passed to `rng.normal`. It takes the
        standard deviation, although we write N(mean, variance).
    Mistake counts_fixed:
        rng.choice(len(pis), size=n, p=pis) -> np.repeat(range(len(pis)), (n * pis).astype(int))
        There are too few draws: each component was given `int(n * weight)` of them. How many come
        from each component must itself be left to chance.
    Mistake means_only: return mus[components]
        Every draw is exactly the mean of its component. The second stage is missing: draw from a
        normal distribution around that mean.
    Mistake rng_ignored: rng -> OTHER_GENERATOR
        The distribution is right, but the same seed gives different draws. Take every random number
        from the argument `rng`, not from `np.random`. (scipy's `rvs` needs `random_state=rng`.)
    Mistake seeded_inside: components = -> rng = np.random.default_rng(0); components =
        The distribution is right, but every call gives the same draws. Use the `rng` that is passed
        in, and do not seed a new one inside the function.
    """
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


@lesson.exercise(mixtures.mixture_log_likelihood, needs=["mixture_of_normals_pdf"])
def score(rng: Generator) -> Cases:
    """Hint: Make the `(n, K)` table of $a_{ik}$ first. It is lesson 1's log joint, and
        `norm.logpdf` broadcasts.
    Hint: There are two sums. The one over the components is inside the logarithm, so it is
        `logsumexp` along a row. The one over the observations is an ordinary sum.
    Explanation: The helper makes the table of log joints. `logsumexp` turns each of its rows into
        the logarithm of the mixture's density without leaving log space, and those are added up.

    Mistake log_of_density: log_densities.sum() -> np.log(np.exp(log_densities)).sum()
        This is right for ordinary values, but gives -inf when one is far from every component: its
        density underflows to 0. Use `norm.logpdf` and `logsumexp`, and never form the density.
    Mistake log_of_product: log_densities.sum() -> np.log(np.exp(log_densities).prod())
        This is right for a few values, but the product of hundreds of densities underflows to 0.
        Add their logarithms instead.
    Mistake logs_added: logsumexp( -> np.sum(
        The log joints were added over the components, which multiplies the terms of the mixture.
        The logarithm of a sum is not the sum of the logarithms: use `logsumexp` along each row.
    Mistake one_logsumexp: , axis=1 ->
        `logsumexp` was applied to the whole table, which adds the densities of different
        observations. Give it `axis=1`, then add up the results.
    Mistake down_the_columns: axis=1 -> axis=0
        The sum inside the logarithm ran over the observations. It should run over the components:
        check which axis of your table is which.
    Mistake logs_times_weights: np.log(pis) + -> pis *
        The log densities were multiplied by the weights. The logarithm turns that product into a
        sum: add `np.log(pis)`.
    Mistake not_totalled: return log_densities
        These are the log densities of the observations. Add them up into one number.
    Mistake raw_weights: np.log(pis) -> pis
        The weights themselves were added to the log densities. Add their logarithms.
    """
    for label, x, count in [
        ("three values, two components", some_values(rng, 3), 2),
        ("as many values as components", some_values(rng, 3), 3),
        ("many values", some_values(rng, 600), 4),
        ("a value far from every component", np.append(some_values(rng, 2), 150.0), 2),
    ]:
        yield Case(label, x=x, **some_mixture(rng, count))


@lesson.exercise(mixtures.responsibilities, needs=["mixture_of_normals_pdf"])
def shares(rng: Generator) -> Cases:
    """Hint: Start from the same table of $a_{ik}$ as in exercise 5.
    Hint: Dividing by the evidence is subtracting its logarithm. Keep the row totals as a column,
        with `keepdims=True`, and take the exponential last of all.
    Explanation: This is Bayes' rule in logarithms: the log joint less the log evidence, which
        `keepdims=True` leaves as a column. The huge negative parts cancel before `exp` sees them.

    Mistake densities_divided: return np.exp(log_joints) / np.exp(log_evidence)
        This is right for ordinary values, but far from the means every density underflows, and the
        result is 0/0. Normalise in log space, and take the exponential last.
    Mistake tiny_number_added: return np.exp(log_joints) / (np.exp(log_evidence) + 1e-300)
        Far from the means, whole rows are 0. A small number added to the denominator hides 0/0, but
        the densities have still underflowed. Normalise in log space instead.
    Mistake one_maximum:
        return np.exp(log_joints - log_joints.max()) / np.exp(log_evidence - log_joints.max())
        The largest entry of the whole table was subtracted, so a row far below it still underflows.
        Each row needs its own largest entry subtracted.
    Mistake weights_left_out: np.log(pis) + ->
        The rows add up to 1, but the weights were left out. They are the priors of Bayes' rule.
    Mistake columns_normalised: axis=1 -> axis=0
        The columns add up to 1, but it is the rows that should: each observation is shared out
        among the components. Check which axis you add along.
    Mistake totals_not_a_column: , keepdims=True ->
        The row totals are right, but numpy lines a flat array up with the columns. Keep them as a
        column, with `keepdims=True`.
    Mistake table_normalised: , axis=1, keepdims=True ->
        The whole table adds up to 1, but each row should. Give `logsumexp` the arguments `axis=1`
        and `keepdims=True`.
    Mistake left_as_logs: return log_joints - log_evidence
        These are the logarithms of the responsibilities. Finish with `np.exp`.
    """
    for label, x, count in [
        ("two values, two components", some_values(rng, 2), 2),
        ("one value", some_values(rng, 1), 3),
        ("many values", some_values(rng, 9), 4),
        ("far out in both tails", some_values(rng, 3) + [-900, 0, 900], 3),
    ]:
        yield Case(label, x=x, **some_mixture(rng, count))
    # Both densities underflow here, and yet neither component is sure.
    x = some_values(rng, 3) / 100
    apart = {"pis": some_weights(rng, 2), "mus": np.array([-100.0, 100]), "sigmas": np.full(2, 2.0)}
    yield Case("midway between two distant components", x=x, **apart)


@lesson.exercise(mixtures.m_step, same=Components())
def update(rng: Generator) -> Cases:
    """Hint: Find the K counts $n_k$ first: they are the sums of the columns of `resp`.
    Hint: `resp * x[:, np.newaxis]` is the table of $r_{ik} x_i$. Sum its columns for the means.
    Hint: For the variances, make the `(n, K)` table of squared distances from the new means, and
        average it in the same way. Then take the square root.
    Explanation: Each column of `resp` says how much every observation counts for one component. The
        means and the variances are both averages with those weights, so both are divided by the
        column's sum. Only the weights are divided by n.

    Mistake all_over_n: / counts -> / len(x)
        The weighted sums for the means were divided by n, which pulls every mean towards 0. A
        component holds only n_k observations, the sum of its column: divide by that.
    Mistake means_over_n: resp / counts -> resp / len(x)
        The variances were divided by n_k, as they should be, but the means by n. Both need n_k.
    Mistake variances_over_n: (axis=0) / counts -> (axis=0) / len(x)
        The weights and means are right, but the variances were divided by n. They need n_k too.
    Mistake one_less: (axis=0) / counts -> (axis=0) / (counts - 1)
        The variances were divided by n_k - 1, as in lesson 1. Maximum likelihood divides by n_k.
    Mistake variances_returned: return pis, mus, variances
        The third array holds the variances. Return their square roots.
    Mistake counts_returned: counts / len(x) -> counts
        The first array holds the counts n_k. Divide by n, so that they add up to 1.
    Mistake winner_takes_all:
        counts = -> resp = np.eye(resp.shape[1])[resp.argmax(axis=1)]; counts =
        Each observation was given wholly to its most responsible component. In EM it counts towards
        every component, in proportion to `resp`.
    """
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


@lesson.exercise(
    mixtures.fit_mixture,
    same=Components(),
    needs=["mixture_of_normals_pdf", "responsibilities", "m_step"],
)
def climb(rng: Generator) -> Cases:
    """Hint: Write one step first, from your last two functions. Then put it in a loop.
    Hint: Each step must start from what the step before gave, so assign to the same three names.
        `np.maximum` compares entry by entry, and `np.max` does not.
    Explanation: The E-step's result goes straight into the M-step, whose result replaces the
        parameters. The floor is inside the loop, so the next E-step never meets a narrower bell.

    Mistake single_step: range(n_steps) -> range(min(n_steps, 1))
        This is the result of a single step. Either each round starts again from the starting
        values, or the `return` is inside the loop.
    Mistake one_step_short: range(n_steps) -> range(1, n_steps)
        This is one step short. `range(n_steps)` has `n_steps` rounds, from 0.
    Mistake no_floor: min_sigma -> 0
        The steps are right, but a standard deviation was allowed below `min_sigma`.
    Mistake floor_at_the_end: min_sigma -> 0
        return pis, mus, sigmas -> return pis, mus, np.maximum(sigmas, min_sigma)
        The floor was applied only once, at the end. By then a component may have shrunk to nothing:
        apply it after every M-step.
    """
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
    twins = {"pis": some_weights(rng, 2), "mus": np.array([0.4, 0.6]), "sigmas": np.full(2, 4.0)}
    yield Case("steps that gain very little", x=x, **twins, n_steps=6, min_sigma=0.0)


@lesson.exercise(
    mixtures.best_mixture,
    same=Components(),
    needs=["mixture_of_normals_pdf", "mixture_log_likelihood"],
)
def contest(rng: Generator) -> Cases:
    """Hint: Score every fit first. `f(x, *fit)` passes the arrays of `fit` as three arguments.
    Hint: `np.argmax` of the scores is the position of the fit to return. If you keep a best score
        so far instead, start it at `-np.inf`: log-likelihoods are often below 0.
    Explanation: `max` with a `key` returns the item whose score is largest, not the score.

    Mistake lowest_score: max -> min
        This is the worst fit. Log-likelihoods are often negative, and the best is still the
        largest: -10 beats -50.
    Mistake score_returned: return max(mixture_log_likelihood(x, *fit) for fit in fits)
        This is the best log-likelihood. Return the fit that reaches it.
    Mistake position_returned: return np.argmax([mixture_log_likelihood(x, *fit) for fit in fits])
        This is the position of the best fit. Look it up in `fits`.
    Mistake never_beats_zero: return fits[0]
        This is always the first fit. If your best score so far starts at 0, no negative
        log-likelihood can beat it: start at `-np.inf`.
    """
    # Moving a mixture further from the data always lowers its score, so there are no ties.
    for label, shifts in [
        ("three fits", [6, 0, 12]),
        ("four fits", [12, 18, 0, 6]),
        ("the best comes first", [0, 12, 6]),
        ("the best comes last", [12, 6, 0]),
        ("one fit", [6]),
        ("many fits", (6 * rng.permutation(7)).tolist()),
    ]:
        pis, mus, sigmas = some_mixture(rng, 2).values()
        x = (np.sort(mus)[[0, 1, 1]] + rng.uniform(-1, 1, 3)).round(1)
        yield Case(label, x=x, fits=[(pis, mus + shift, sigmas) for shift in shifts])
    others = [(pis, mus, 9 * sigmas), (np.ones(1), mus[:1], 9 * sigmas[:1]), (pis, mus, sigmas)]
    yield Case("fits of unlike widths and sizes", x=x, fits=others)


@lesson.exercise(mixtures.mixture_bic)
def criterion(rng: Generator) -> Cases:
    """Hint: Count for K = 1 first: a mean and a deviation. Is its weight free to vary?
    Hint: Once all the weights but one are chosen, the last is fixed, since they add up to 1.
    Explanation: There are K means, K deviations and K − 1 free weights: 3K − 1 parameters.

    Mistake all_weights_counted: 3 * K - 1 -> 3 * K
        This counts 3K parameters. The weights must add up to 1, so only K - 1 of them are free.
    Mistake logarithm_twice: log_likelihood -> np.log(log_likelihood)
        `log_likelihood` is a logarithm already. Do not take its logarithm again.
    Mistake weights_not_counted: 3 * K - 1 -> 2 * K
        This counts the means and the deviations, but the weights are fitted too.
    Mistake components_counted: 3 * K - 1 -> K
        This charges for K parameters, but each component has several of its own.
    Mistake likelihood_added: - 2 * log_likelihood -> + 2 * log_likelihood
        Twice the log-likelihood was added. Subtract it, so that a better fit has a lower BIC.
    """
    for label, count, sign in [
        ("three components", 3, -1),
        ("one component", 1, -1),
        ("a positive log-likelihood", 6, 1),
    ]:
        n = int(rng.integers(50, 500))
        yield Case(label, log_likelihood=sign * round(rng.uniform(100, 900), 1), K=count, n=n)
