"""Cases, hints and known mistakes of lesson 8."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from course.checking import Case, Cases, Close, Labels, Lesson, Parts, unequal_shares
from course.checking.comparisons.draws import Draws
from solutions_pkg import mixture_network

lesson = Lesson()

# A label, and the numbers of inputs, hidden units and outputs.
NETWORK_SIZES = [
    ("three inputs, two hidden units, one output", 3, 2, 1),
    ("as many inputs as units and outputs", 3, 3, 3),
    ("one input", 1, 4, 2),
    ("many inputs", 9, 4, 6),
]

Arrays = tuple[ndarray, ...]


def some_numbers(rng: Generator, *shape: int) -> ndarray:
    """Of either sign, and never 0 or 1, which would hide a missing term or factor."""
    return rng.choice([-1, 1], shape) * rng.integers(2, 10, shape) / 10


def some_mixtures(rng: Generator, n: int, count: int) -> dict[str, ndarray]:
    """Components that overlap, so that every one of them counts."""
    return {
        "pis": np.array([unequal_shares(rng, count) for _ in range(n)]),
        "mus": rng.uniform(-2, 2, (n, count)).round(1),
        "sigmas": rng.uniform(1.3, 2.5, (n, count)).round(1),
    }


def some_observations(rng: Generator) -> Cases:
    for label, n, count in [
        ("two observations, two components", 2, 2),
        ("more observations than components", 5, 3),
        ("one observation", 1, 2),
        ("one component", 3, 1),
    ]:
        yield Case(label, y=rng.uniform(-3, 3, n).round(2), **some_mixtures(rng, n, count))
    far = np.array([0.5, rng.integers(300, 400), -1.5])
    yield Case("an observation far from every component", y=far, **some_mixtures(rng, 3, 2))


@lesson.exercise(mixture_network.hit_rate)
def hits(rng: Generator) -> Cases:
    """Hint: `np.abs` gives the size of each miss, whether it was short or long.
    Hint: A comparison gives an array of True and False. Their mean is the share that are True.
    Explanation: The comparison marks each hit as True, which counts as 1, so the mean of the marks
        is the share of hits.

    Mistake short_shots_hit: np.abs(landed - targets) -> landed - targets
        Every shot that falls short counts as a hit. Take the size of the miss, `np.abs`.
    Mistake number_of_hits: np.mean -> np.sum
        This is the number of hits. Divide it by the number of shots.
    Mistake share_of_misses: <= -> >
        This is the share of misses. A hit is a shot within the tolerance.
    Mistake edge_is_a_miss: <= -> <
        A shot exactly `tolerance` away is a hit too: 'at most' is `<=`.
    """
    targets = rng.integers(17, 25, 5).astype(float)
    misses = rng.permutation([0.3, -0.6, 0.8, -2.5, 1.7])
    yield Case("five shots", landed=targets + misses, targets=targets, tolerance=1.0)
    targets, tolerance = rng.uniform(5, 25, 41), rng.uniform(0.3, 0.6)
    misses = tolerance * rng.choice([-3, -1.2, -0.8, 0.1, 0.9, 1.5], 41)
    yield Case("many shots", landed=targets + misses, targets=targets, tolerance=tolerance)
    targets = rng.integers(17, 25, 4)
    yield Case(
        "a miss of exactly the tolerance",
        landed=targets + [2, -2, 0, 3],
        targets=targets,
        tolerance=2,
    )


@lesson.exercise(mixture_network.network_outputs, same=Parts.named("hidden", "outputs"))
def networks(rng: Generator) -> Cases:
    """Hint: With `x` as a column, `x[:, np.newaxis]`, the tanh's argument broadcasts to `(n, H)`.
    Hint: A sum over $j$ of $h_{ij} W_{jl}$ is entry `[i, l]` of a matrix product.
    Explanation: Broadcasting sends every input through every hidden unit. The matrix product then
        adds up the units, with a different column of heights for each output.

    Mistake no_tanh: np.tanh ->
        The tanh is missing. Without it each unit is a straight line, and so is any sum of them.
    Mistake shift_outside: u + c) -> u) + c
        `c` was added after the tanh, which lifts the step. Inside, it moves the step sideways.
    Mistake outputs_squashed: return hidden, np.tanh(hidden @ W + b)
        The outputs went through a tanh, which traps them between -1 and 1. They need none.
    Mistake no_constant: + b ->
        The hidden units are right, but the constant `b` is missing from the outputs.
    Mistake outputs_first: return hidden @ W + b, hidden
        Both arrays are right, but in the wrong order. Return `hidden, outputs`.
    """
    for label, n, units, m in NETWORK_SIZES:
        yield Case(
            label,
            x=2 * some_numbers(rng, n),
            u=some_numbers(rng, units),
            c=some_numbers(rng, units),
            W=some_numbers(rng, units, m),
            b=some_numbers(rng, m),
        )


@lesson.exercise(mixture_network.outputs_to_mixture, same=Parts.named("pis", "mus", "sigmas"))
def conversions(rng: Generator) -> Cases:
    """Hint: `K` is a third of the number of columns. Cut the array into three blocks of `K`
        columns, with slices or with `np.split`.
    Hint: Each row of weights must add up to 1, so the softmax runs along `axis=1`. By hand:
        subtract each row's largest score, exponentiate, and divide by each row's sum.
    Explanation: `np.split` cuts the columns into three equal blocks. scipy's `softmax` subtracts
        each row's largest score first, so the largest exponential is 1 and nothing overflows.

    Mistake overflows: softmax(scores, axis=1) -> np.exp(scores) / np.exp(scores).sum(1)[:, None]
        This is right for ordinary scores, but exp(1000) overflows and the weights become NaN.
        Subtract each row's largest score before you exponentiate.
    Mistake one_maximum:
        softmax(scores, axis=1) -> softmax(scores) / softmax(scores).sum(axis=1, keepdims=True)
        The largest score of the whole table was subtracted, so a row of much lower scores
        underflows to 0/0. Subtract each row's own largest: `axis=1, keepdims=True`.
    Mistake softmax_of_table: scores, axis=1 -> scores
        The whole table of weights adds up to 1, but each row should. scipy's `softmax`, like `sum`,
        takes the whole table unless you give it `axis=1`.
    Mistake softmax_of_columns: scores, axis=1 -> scores, axis=0
        The columns of the weights add up to 1. It is the rows that should: `axis=1`.
    Mistake logs_for_deviations: np.exp(log_sigmas) -> log_sigmas
        The last block holds the logarithms of the deviations, and may be negative. Exponentiate it.
    Mistake read_in_threes: np.split(outputs, 3, axis=1) -> (outputs[:, j::3] for j in range(3))
        The columns were read in threes, one component at a time. They come in three blocks: all the
        scores, then all the means, then all the log deviations.
    """

    def outputs(n: int, count: int) -> ndarray:
        return rng.choice(np.arange(-25, 25), (n, 3 * count), replace=False) / 10 + 0.05

    yield Case("two rows, two components", outputs=outputs(2, 2))
    yield Case("three components", outputs=outputs(4, 3))
    yield Case("one component", outputs=outputs(2, 1))
    extreme = outputs(3, 2)
    extreme[:, :2] += [[1000], [0], [-1000]]
    yield Case("scores near 1000 and -1000", outputs=extreme)


@conversions.mistake(
    "Each row's total was found, but it was the columns that were divided by them. "
    "`keepdims=True` keeps the totals as a column, so that they line up with the rows."
)
def totals_not_a_column(outputs: ndarray) -> Arrays:
    scores, mus, logs = np.split(outputs, 3, axis=1)
    sizes = np.exp(scores - scores.max(axis=1, keepdims=True))
    return sizes / sizes.sum(axis=1), mus, np.exp(logs)


@lesson.exercise(mixture_network.mixture_nll)
def likelihoods(rng: Generator) -> Cases:
    """Hint: With `y` as a column, `norm.logpdf` gives the whole `(n, K)` table of log densities.
        Add the logarithms of the weights.
    Hint: `logsumexp` along the components turns each row into that observation's log density. Two
        steps remain: the average, and the sign.
    Explanation: The helper makes the table of log joints, as in lesson 1 but with a mixture for
        each row. `logsumexp` adds the components without leaving log space.

    Mistake log_of_density: return -np.log(np.exp(log_densities)).mean()
        This is right for ordinary data, but far from every component the densities underflow to 0,
        and the result is infinite. Use log densities and `logsumexp`.
    Mistake sign_lost: return log_densities.mean()
        This is the mean log-likelihood. Change its sign, or training will look for the worst fit.
    Mistake total: mean() -> sum()
        This is the total over the observations. Divide by n to get the mean.
    Mistake sum_of_logs:
        return -(pis * norm.logpdf(y[:, np.newaxis], mus, sigmas)).sum(axis=1).mean()
        This is a weighted sum of logarithms, where the formula has the logarithm of a weighted sum.
        It asks every component to fit every point, which would pull them all into the gap.
    Mistake raw_weights: np.log(pis) -> pis
        The weights themselves were added to the log densities. Add their logs.
    Mistake one_sum: , axis=1 ->
        `logsumexp` ran over the whole table. Each observation needs its own sum: `axis=1`.
    Mistake y_not_a_column: [..., np.newaxis] ->
        `y` was lined up with the components, and not with the rows. Make it a column first:
        `y[:, np.newaxis]`.
    Mistake deviations_squared: np.newaxis], mus, sigmas -> np.newaxis], mus, sigmas**2
        `norm.logpdf` takes the standard deviation, not the variance. Do not square `sigmas`.
    """
    yield from some_observations(rng)


@lesson.exercise(
    mixture_network.numerical_gradient,
    call="numerical_gradient(lambda t: np.prod(t) + np.sum(np.power(t, 3)), theta, step)",
)
def slopes(rng: Generator) -> Cases:
    """Hint: Find one slope at a time. For slope `j`, only entry `j` of `theta` moves.
    Hint: `up = theta` makes no copy: changing `up` changes `theta` too. Use `theta.copy()`, or add
        an array that is `step` at `j` and 0 elsewhere.
    Explanation: `nudge` is `step` at entry `j` and 0 elsewhere. Adding it makes a new array, so
        `theta` is never changed.

    Mistake half_the_run: (2 * step) -> step
        These slopes are twice too large. The two points are `2 * step` apart: divide by that.
    Mistake one_sided: f(theta - nudge)) / (2 * step) -> f(theta)) / step
        These are one-sided differences, from `theta` to a step above it. Go a step each way: the
        error is then far smaller.
    Mistake brackets_missing: (2 * step) -> 2 * step
        The difference was multiplied by `step`. Python reads `d / 2 * step` as `(d / 2) * step`, so
        put the denominator in brackets.
    Mistake not_copied: theta - nudge -> theta + nudge
        Every slope is 0, so `f` saw the same point twice. `up = theta` and `down = theta` are two
        names for one array, and the nudges cancel. Use `theta.copy()`.
    Mistake not_put_back: / (2 * step) -> / (2 * step); theta = theta - nudge
        Only the first slope is right: each entry was left a step too low, so the later slopes were
        found at another point. Put the entry back, or nudge a fresh `theta.copy()` each time.
    Mistake all_at_once: return (f(theta + step) - f(theta - step)) / (2 * step)
        All the entries were nudged together, which gives one number. Nudge them one at a time.
    """
    for label, p, step in [
        ("two entries", 2, 0.1),
        ("four entries", 4, 0.05),
        ("one entry", 1, 0.2),
        ("a tiny step", 3, 1e-5),
    ]:
        yield Case(label, theta=rng.uniform(1.1, 2.5, p).round(1), step=step)
    yield Case("entries of 0 and less", theta=rng.permutation([0, -1.5, 2]), step=0.1)


@lesson.exercise(mixture_network.output_gradient, same=Close(atol=1e-7))
def gradients(rng: Generator) -> Cases:
    """Hint: You need two `(n, K)` tables: $z$ and the responsibilities. Each formula takes a line.
    Hint: The responsibilities are the softmax, along each row, of exercise 4's log joints.
    Hint: `np.hstack` puts three `(n, K)` blocks side by side. All of them are divided by `n`.
    Explanation: The softmax of the log joints gives the responsibilities without forming a density.
        The three formulas are then placed side by side, in the order of the outputs.

    Mistake not_averaged: / len(y) ->
        These are the slopes of the total. E is a mean over the observations, so divide by n.
    Mistake signs_reversed: / len(y) -> / -len(y)
        Every sign is reversed: these are the slopes of the log-likelihood, and E is its negative.
    Mistake means_pushed_away: -resp * z -> resp * z
        The slopes along the means have the wrong sign. z is (y - mu) / sigma, and their formula has
        a minus in front: raising a mean towards a point above it lowers E.
    Mistake one_sigma_short: z / sigmas -> z
        The slopes along the means are short of a division by sigma. There is one inside z, and a
        second from the chain rule.
    Mistake along_sigma: (1 - z**2) -> (1 - z**2) / sigmas
        The last block has the slopes along sigma. The network puts out log sigma, and the slope
        along that is not divided by sigma.
    Mistake unweighted: np.log(pis) + ->
        The weights were left out of the responsibilities. A responsibility is a posterior: weight
        times density, over the total.
    Mistake shared_by_all_rows: , axis=1 ->
        The whole table of responsibilities adds up to 1, but each row should. Give `softmax` or
        `logsumexp` its `axis=1`.
    Mistake underflows:
        row_log_joints(y, pis, mus, sigmas) -> np.log(np.exp(row_log_joints(y, pis, mus, sigmas)))
        This is right for ordinary data, but far from every component the densities underflow and
        the responsibilities are 0/0. Take the softmax of the log joints instead.
    """
    yield from some_observations(rng)


@lesson.exercise(
    mixture_network.backpropagate, same=Parts({f"slopes along {name}": Close() for name in "ucWb"})
)
def passes_back(rng: Generator) -> Cases:
    """Hint: Start with `b`, then `W`. A sum over $i$ alone is `.sum(axis=0)`, and a sum of products
        is a matrix product.
    Hint: Let the shapes guide you. From `(n, H)` and `(n, m)`, which transpose gives `(H, m)`? From
        `(n, m)` and `(H, m)`, which gives the `(n, H)` that $D$ needs?
    Hint: `hidden` has already been through the tanh, so the tanh's slope is `1 - hidden**2`. It
        multiplies entry by entry, with `*`.
    Explanation: `G @ W.T` carries the slopes from the outputs back to the hidden units, and
        `1 - hidden**2` carries them through the tanh. Each layer's parameters then get that layer's
        input times the slopes that came back to it, summed over the observations.

    Mistake tanh_skipped: * (1 - hidden**2) ->
        The slopes along W and b are right, but those along u and c skipped the tanh. Multiply by
        its slope, `1 - hidden**2`, on the way back.
    Mistake tanh_twice: hidden**2 -> np.tanh(hidden) ** 2
        The tanh was applied twice. `hidden` holds its values, so its slope is `1 - hidden**2`.
    Mistake averaged_again: G -> (G / len(x))
        The slopes were averaged over the observations. `G` already holds the 1/n, so add them up.
    Mistake heights_transposed: hidden.T @ G -> G.T @ hidden
        The slopes along W are transposed. They need W's shape, with a row for each hidden unit.
    Mistake last_layer_first: return hidden.T @ G, G.sum(axis=0), x @ D, D.sum(axis=0)
        The four arrays are right, but the output layer's come first. Return them for u, c, W, b.
    """
    for label, n, units, m in NETWORK_SIZES:
        yield Case(
            label,
            x=2 * some_numbers(rng, n),
            hidden=some_numbers(rng, n, units),
            W=some_numbers(rng, units, m),
            G=rng.uniform(-1, 1, (n, m)).round(2),
        )


@lesson.exercise(mixture_network.highest_mode)
def modes(rng: Generator) -> Cases:
    """Hint: Take one row. Its density at every value of `grid` is lesson 6's mixture density: each
        component's density times its weight, added up.
    Hint: `argmax` gives the position of the greatest density. Look that position up in `grid`.
    Explanation: Broadcasting makes a log joint for every grid value, row and component at once. The
        components are added with `logsumexp`, and each row's best position is looked up in the
        grid. The logarithm keeps numbers in their order, so it does not move the peak.

    Mistake mixture_mean: return (pis * mus).sum(axis=1)
        This is each mixture's mean, which can lie in the gap. Find where the density is greatest.
    Mistake heaviest_mean: return mus[np.arange(len(mus)), pis.argmax(axis=1)]
        This is the mean of the heaviest component. A lighter one can be taller, if it is narrower:
        compare the densities.
    Mistake tallest_component: return mus[np.arange(len(mus)), (pis / sigmas).argmax(axis=1)]
        This is the peak of the tallest single component. Components that overlap add up, and can
        peak somewhere else: sum them before you look for the greatest value.
    Mistake grid_positions: return log_heights.argmax(axis=0)
        These are the positions of the peaks in `grid`. Return the values found there.
    Mistake peak_heights: return np.exp(log_heights.max(axis=0))
        These are the heights of the peaks. Return the values in `grid` where they stand.
    Mistake weights_left_out: np.log(pis) + ->
        The components were added without their weights, so the narrowest one wins.
    """
    # The means are at or near the grid, or overlap evenly about a point of it, so nothing ties.
    grid = np.arange(10.0, 91.0)
    flat, lob = rng.integers(18, 30, 3), rng.integers(60, 75, 3)
    yield Case(
        "two mixtures",
        grid=grid,
        pis=np.array([[0.3, 0.7], [0.2, 0.8]]),
        mus=np.column_stack([flat, lob])[:2].astype(float),
        sigmas=np.array([[1.0, 4.0], [2.0, 3.0]]),
    )
    yield Case(
        "two components that peak between their means",
        grid=grid,
        pis=np.array([[0.35, 0.35, 0.3]]),
        mus=np.array([[lob[2] - 2.0, lob[2] + 2.0, flat[2]]]),
        sigmas=np.array([[3.0, 3.0, 2.0]]),
    )
    fine = np.linspace(-2, 2, 41) + rng.uniform(0, 0.02, 41).round(3)
    yield Case(
        "many mixtures on a fine, uneven grid",
        grid=fine,
        pis=np.array([rng.permutation([0.1, 0.25, 0.65]) for _ in range(8)]),
        mus=fine[rng.integers(0, 4, (8, 3)) + np.array([2, 18, 34], int)] + 0.01,
        sigmas=np.array([rng.permutation([0.05, 0.1, 0.2]) for _ in range(8)]),
    )


@lesson.exercise(
    mixture_network.sample_each_row,
    call="""
    def draw(repeats, seed):
        rows = [np.tile(two_rows, (repeats, 1)) for two_rows in (pis, mus, sigmas)]
        return sample_each_row(*rows, np.random.default_rng(seed))
    draws, few = draw(2000, seed), draw(10, seed)
    same = [np.array_equal(few, draw(10, other)) for other in (seed, seed + 1)]
    None if draws is None else (draws[0::2], draws[1::2], *same)
    """,
    same=Parts(
        {
            "draws for the first row": Draws(),
            "draws for the second row": Draws(),
            "same draws from the same seed": Labels(),
            "same draws from another seed": Labels(),
        }
    ),
)
def draws(rng: Generator) -> Cases:
    """Hint: For one row, `rng.choice(K, p=...)` picks a component, and `rng.normal` draws from it.
    Hint: Every row has its own weights, and makes its own choice. A loop over the rows will do.
    Explanation: `rng.multinomial(1, pis)` puts a single 1 in each row, in a column chosen by that
        row's weights. Indexing with `[rows, chosen]` picks that component's mean and deviation from
        each row, and `rng.normal` makes one draw for each pair.

    Mistake averaged_draws: return (pis * rng.normal(mus, sigmas)).sum(axis=1)
        A draw was made from every component, and they were averaged. That lands in the gap. Choose
        one component for each row, and draw from it alone.
    Mistake always_heaviest: rng.multinomial(1, pis) -> pis
        Every draw comes from its row's heaviest component. Choose at random, so that the lighter
        ones get their share.
    Mistake equal_chances: 1, pis -> 1, np.ones_like(pis) / pis.shape[1]
        The components are chosen equally often. Give `rng.choice` the row's weights, as `p=`.
    Mistake first_weights: 1, pis -> 1, pis[0], len(pis)
        The first row's weights were used for all the rows. Here each row has weights of its own.
    Mistake variance_passed: sigmas[rows, chosen] -> sigmas[rows, chosen] ** 2
        The spread is wrong: `rng.normal` takes the standard deviation, not the variance.
    Mistake own_generator: rows = -> rng = np.random.default_rng(0); rows =
        Every seed gives the same draws. Use the `rng` that you are given, and do not make your own.
    Mistake rng_ignored: rng -> UNRELATED_GENERATOR
        The distribution is right, but the same seed gives different draws. Take every random number
        from `rng`, not from `np.random`. (scipy's `rvs` needs `random_state=rng`.)
    """
    for label, pis, mus in [
        ("two mixtures, each repeated 2,000 times", [[0.75, 0.25], [0.2, 0.8]], [20, 60]),
        ("three components", [[0.1, 0.2, 0.7], [0.7, 0.3, 0.0]], [-50, 0, 50]),
    ]:
        shape = np.shape(pis)
        yield Case(
            label,
            pis=np.array(pis),
            mus=mus + rng.uniform(0, 4, shape).round(1) + [[0], [12]],
            sigmas=rng.uniform(3, 5, shape).round(1),
            seed=int(rng.integers(1000)),
        )


# Stands in for numpy's global generator, whose state also carries over from call to call.
UNRELATED_GENERATOR = np.random.default_rng(0)
