"""Cases, hints and known mistakes of lesson 8."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray
from numpy.random import Generator
from scipy.special import logsumexp, softmax
from scipy.stats import norm

from course.checking import Case, Cases, Close, Labels, Lesson
from course.checking.comparisons import Parts
from course.checking.comparisons.draws import Draws
from solutions_pkg import (
    backpropagate,
    highest_mode,
    hit_rate,
    mixture_nll,
    network_outputs,
    numerical_gradient,
    output_gradient,
    outputs_to_mixture,
    sample_each_row,
)

lesson = Lesson()

# A label, and the numbers of inputs, hidden units and outputs.
NETWORK_SIZES = [
    ("three inputs, two hidden units, one output", 3, 2, 1),
    ("as many inputs as units and outputs", 3, 3, 3),
    ("one input", 1, 4, 2),
    ("many inputs", 9, 4, 6),
]

Arrays = tuple[ndarray, ...]
Function = Callable[[ndarray], float]


def some_numbers(rng: Generator, *shape: int) -> ndarray:
    """Of either sign, and never 0 or 1, which would hide a missing term or factor."""
    return rng.choice([-1, 1], shape) * rng.integers(2, 10, shape) / 10


def some_mixtures(rng: Generator, n: int, count: int) -> dict[str, ndarray]:
    """Components that overlap, so that every one of them counts."""
    sizes = np.array([rng.choice(np.arange(1, 10), count, replace=False) for _ in range(n)])
    return {
        "pis": sizes / sizes.sum(axis=1, keepdims=True),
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


@lesson.exercise(
    hit_rate,
    hints=[
        "`np.abs` gives the size of each miss, whether it was short or long.",
        "A comparison gives an array of True and False. Their mean is the share that are True.",
    ],
    explanation="The comparison marks each hit as True, which counts as 1, so the mean of the "
    "marks is the share of hits.",
)
def hits(rng: Generator) -> Cases:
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


hits.harmless("only the size of a miss counts", "landed - targets -> targets - landed")


@hits.mistake("Every shot that falls short counts as a hit. Take the size of the miss, `np.abs`.")
def short_shots_hit(landed: ndarray, targets: ndarray, tolerance: float) -> float:
    return np.mean(landed - targets <= tolerance)


@hits.mistake("This is the number of hits. Divide it by the number of shots.")
def number_of_hits(landed: ndarray, targets: ndarray, tolerance: float) -> float:
    return np.sum(np.abs(landed - targets) <= tolerance)


@hits.mistake("This is the share of misses. A hit is a shot within the tolerance.")
def share_of_misses(landed: ndarray, targets: ndarray, tolerance: float) -> float:
    return np.mean(np.abs(landed - targets) > tolerance)


@hits.mistake("A shot exactly `tolerance` away is a hit too: 'at most' is `<=`.")
def edge_is_a_miss(landed: ndarray, targets: ndarray, tolerance: float) -> float:
    return np.mean(np.abs(landed - targets) < tolerance)


@lesson.exercise(
    network_outputs,
    same=Parts({"hidden": Close(), "outputs": Close()}),
    hints=[
        "With `x` as a column, `x[:, np.newaxis]`, the inside of the tanh broadcasts to `(n, H)`.",
        "A sum over $j$ of $h_{ij} W_{jl}$ is entry `[i, l]` of a matrix product.",
    ],
    explanation="Broadcasting sends every input through every hidden unit. The matrix product "
    "then adds up the units, with a different column of heights for each output.",
)
def networks(rng: Generator) -> Cases:
    for label, n, units, m in NETWORK_SIZES:
        yield Case(
            label,
            x=2 * some_numbers(rng, n),
            u=some_numbers(rng, units),
            c=some_numbers(rng, units),
            W=some_numbers(rng, units, m),
            b=some_numbers(rng, m),
        )


@networks.mistake(
    "The tanh is missing. Without it each unit is a straight line, and so is any sum of them."
)
def no_tanh(x: ndarray, u: ndarray, c: ndarray, W: ndarray, b: ndarray) -> Arrays:
    hidden = x[:, None] * u + c
    return hidden, hidden @ W + b


@networks.mistake(
    "`c` was added after the tanh, which lifts the step. Inside, it moves the step sideways."
)
def shift_outside(x: ndarray, u: ndarray, c: ndarray, W: ndarray, b: ndarray) -> Arrays:
    hidden = np.tanh(x[:, None] * u) + c
    return hidden, hidden @ W + b


@networks.mistake(
    "The outputs went through a tanh too, which traps them between -1 and 1. Only the hidden "
    "units have one."
)
def outputs_squashed(x: ndarray, u: ndarray, c: ndarray, W: ndarray, b: ndarray) -> Arrays:
    hidden = np.tanh(x[:, None] * u + c)
    return hidden, np.tanh(hidden @ W + b)


@networks.mistake("The hidden units are right, but the constant `b` is missing from the outputs.")
def no_constant(x: ndarray, u: ndarray, c: ndarray, W: ndarray, b: ndarray) -> Arrays:
    hidden = np.tanh(x[:, None] * u + c)
    return hidden, hidden @ W


@networks.mistake("Both arrays are right, but in the wrong order. Return `hidden, outputs`.")
def outputs_first(x: ndarray, u: ndarray, c: ndarray, W: ndarray, b: ndarray) -> Arrays:
    hidden = np.tanh(x[:, None] * u + c)
    return hidden @ W + b, hidden


@lesson.exercise(
    outputs_to_mixture,
    same=Parts({"pis": Close(), "mus": Close(), "sigmas": Close()}),
    hints=[
        "`K` is a third of the number of columns. Cut the array into three blocks of `K` columns, "
        "with slices or with `np.split`.",
        "Each row of weights must add up to 1, so the softmax runs along `axis=1`. By hand: "
        "subtract each row's largest score, exponentiate, and divide by each row's sum.",
    ],
    explanation="`np.split` cuts the columns into three equal blocks. scipy's `softmax` subtracts "
    "each row's largest score first, so the largest exponential is 1 and nothing overflows.",
)
def mixtures(rng: Generator) -> Cases:
    def outputs(n: int, count: int) -> ndarray:
        return rng.choice(np.arange(-25, 25), (n, 3 * count), replace=False) / 10 + 0.05

    yield Case("two rows, two components", outputs=outputs(2, 2))
    yield Case("three components", outputs=outputs(4, 3))
    yield Case("one component", outputs=outputs(2, 1))
    extreme = outputs(3, 2)
    extreme[:, :2] += [[1000], [0], [-1000]]
    yield Case("scores near 1000 and -1000", outputs=extreme)


@mixtures.mistake(
    "This is right for ordinary scores, but exp(1000) overflows and the weights become NaN. "
    "Subtract each row's largest score before you exponentiate."
)
def overflows(outputs: ndarray) -> Arrays:
    scores, mus, logs = np.split(outputs, 3, axis=1)
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True), mus, np.exp(logs)


@mixtures.mistake(
    "The largest score of the whole table was subtracted, so a row of much lower scores underflows "
    "to 0/0. Subtract each row's own largest: `axis=1, keepdims=True`."
)
def one_maximum(outputs: ndarray) -> Arrays:
    scores, mus, logs = np.split(outputs, 3, axis=1)
    sizes = np.exp(scores - scores.max())
    return sizes / sizes.sum(axis=1, keepdims=True), mus, np.exp(logs)


@mixtures.mistake(
    "The whole table of weights adds up to 1, but each row should. scipy's `softmax`, like `sum`, "
    "takes the whole table unless you give it `axis=1`."
)
def softmax_of_table(outputs: ndarray) -> Arrays:
    scores, mus, logs = np.split(outputs, 3, axis=1)
    return softmax(scores), mus, np.exp(logs)


@mixtures.mistake("The columns of the weights add up to 1. It is the rows that should: `axis=1`.")
def softmax_of_columns(outputs: ndarray) -> Arrays:
    scores, mus, logs = np.split(outputs, 3, axis=1)
    return softmax(scores, axis=0), mus, np.exp(logs)


@mixtures.mistake(
    "Each row's total was found, but it was the columns that were divided by them. "
    "`keepdims=True` keeps the totals as a column, so that they line up with the rows."
)
def totals_not_a_column(outputs: ndarray) -> Arrays:
    scores, mus, logs = np.split(outputs, 3, axis=1)
    sizes = np.exp(scores - scores.max(axis=1, keepdims=True))
    return sizes / sizes.sum(axis=1), mus, np.exp(logs)


@mixtures.mistake(
    "The last block holds the logarithms of the deviations, and may be negative. Exponentiate it."
)
def logs_for_deviations(outputs: ndarray) -> Arrays:
    scores, mus, logs = np.split(outputs, 3, axis=1)
    return softmax(scores, axis=1), mus, logs


@mixtures.mistake(
    "The columns were read in threes, one component at a time. They come in three blocks: all the "
    "scores, then all the means, then all the log deviations."
)
def read_in_threes(outputs: ndarray) -> Arrays:
    return softmax(outputs[:, ::3], axis=1), outputs[:, 1::3], np.exp(outputs[:, 2::3])


@lesson.exercise(
    mixture_nll,
    hints=[
        "With `y` as a column, `norm.logpdf` gives the whole `(n, K)` table of log densities. Add "
        "the logarithms of the weights.",
        "`logsumexp` along the components turns each row into that observation's log density. "
        "Two steps remain: the average, and the sign.",
    ],
    explanation="The helper makes the table of log joints, as in lesson 1 but with a mixture for "
    "each row. `logsumexp` adds the components without leaving log space.",
)
def likelihoods(rng: Generator) -> Cases:
    yield from some_observations(rng)


likelihoods.harmless("z is squared", "y[:, np.newaxis] - mus -> mus - y[:, np.newaxis]")


@likelihoods.mistake(
    "This is right for ordinary data, but far from every component the densities underflow to 0, "
    "and the result is infinite. Use log densities and `logsumexp`."
)
def log_of_density(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return -np.log((pis * norm.pdf(y[:, None], mus, sigmas)).sum(axis=1)).mean()


@likelihoods.mistake(
    "This is the mean log-likelihood. Change its sign, or training will look for the worst fit."
)
def sign_lost(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return -mixture_nll(y, pis, mus, sigmas)


@likelihoods.mistake("This is the total over the observations. Divide by n to get the mean.")
def total(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return len(y) * mixture_nll(y, pis, mus, sigmas)


@likelihoods.mistake(
    "This is a weighted sum of logarithms, where the formula has the logarithm of a weighted sum. "
    "It asks every component to fit every point, which would pull them all into the gap."
)
def sum_of_logs(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return -(pis * norm.logpdf(y[:, None], mus, sigmas)).sum(axis=1).mean()


@likelihoods.mistake("The weights themselves were added to the log densities. Add their logs.")
def raw_weights(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return -logsumexp(pis + norm.logpdf(y[:, None], mus, sigmas), axis=1).mean()


@likelihoods.mistake(
    "`logsumexp` ran over the whole table. Each observation needs its own sum: `axis=1`."
)
def one_sum(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return -logsumexp(np.log(pis) + norm.logpdf(y[:, None], mus, sigmas))


@likelihoods.mistake(
    "`y` was lined up with the components, and not with the rows. Make it a column first: "
    "`y[:, np.newaxis]`."
)
def y_not_a_column(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return -logsumexp(np.log(pis) + norm.logpdf(y, mus, sigmas), axis=1).mean()


@likelihoods.mistake(
    "The formula names the variance, but `norm.logpdf` takes the standard deviation. Do not "
    "square `sigmas`."
)
def deviations_squared(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> float:
    return mixture_nll(y, pis, mus, sigmas**2)


@lesson.exercise(
    numerical_gradient,
    call="numerical_gradient(lambda t: np.prod(t) + np.sum(np.power(t, 3)), theta, step)",
    hints=[
        "Find one slope at a time. For slope `j`, only entry `j` of `theta` moves.",
        "`up = theta` makes no copy: changing `up` changes `theta` too. Use `theta.copy()`, or "
        "add an array that is `step` at `j` and 0 elsewhere.",
    ],
    explanation="`nudge` is `step` at entry `j` and 0 elsewhere. Adding it makes a new array, "
    "so `theta` is never changed.",
)
def slopes(rng: Generator) -> Cases:
    for label, p, step in [
        ("two entries", 2, 0.1),
        ("four entries", 4, 0.05),
        ("one entry", 1, 0.2),
        ("a tiny step", 3, 1e-5),
    ]:
        yield Case(label, theta=rng.uniform(1.1, 2.5, p).round(1), step=step)


@slopes.mistake(
    "These slopes are twice too large. The two points are `2 * step` apart: divide by that."
)
def half_the_run(f: Function, theta: ndarray, step: float) -> ndarray:
    return 2 * numerical_gradient(f, theta, step)


@slopes.mistake(
    "These are one-sided differences, from `theta` to a step above it. Go a step each way: the "
    "error is then far smaller."
)
def one_sided(f: Function, theta: ndarray, step: float) -> ndarray:
    return np.array([(f(theta + nudge) - f(theta)) / step for nudge in step * np.eye(len(theta))])


@slopes.mistake(
    "The difference was multiplied by `step`. Python reads `d / 2 * step` as `(d / 2) * step`, so "
    "put the denominator in brackets."
)
def brackets_missing(f: Function, theta: ndarray, step: float) -> ndarray:
    return numerical_gradient(f, theta, step) * step**2


@slopes.mistake(
    "Every slope is 0, so `f` saw the same point twice. `up = theta` and `down = theta` are two "
    "names for one array, and the nudges cancel. Use `theta.copy()`."
)
def not_copied(f: Function, theta: ndarray, step: float) -> ndarray:
    gradient = np.zeros(len(theta))
    for j in range(len(theta)):
        up, down = theta, theta
        up[j] += step
        down[j] -= step
        gradient[j] = (f(up) - f(down)) / (2 * step)
    return gradient


@slopes.mistake(
    "Only the first slope is right: each entry was left a step too low, so the later slopes were "
    "found at another point. Put the entry back, or nudge a fresh `theta.copy()` each time."
)
def not_put_back(f: Function, theta: ndarray, step: float) -> ndarray:
    gradient, point = np.zeros(len(theta)), theta.copy()
    for j in range(len(theta)):
        point[j] += step
        above = f(point)
        point[j] -= 2 * step
        gradient[j] = (above - f(point)) / (2 * step)
    return gradient


@slopes.mistake(
    "All the entries were nudged together, which gives one number. Nudge them one at a time."
)
def all_at_once(f: Function, theta: ndarray, step: float) -> float:
    return (f(theta + step) - f(theta - step)) / (2 * step)


@lesson.exercise(
    output_gradient,
    same=Close(atol=1e-7),
    hints=[
        "You need two `(n, K)` tables: $z$ and the responsibilities. Each formula is then a line.",
        "The responsibilities are the softmax, along each row, of exercise 4's log joints.",
        "`np.hstack` puts three `(n, K)` blocks side by side. All of them are divided by `n`.",
    ],
    explanation="The softmax of the log joints gives the responsibilities without forming a "
    "density. The three formulas are then placed side by side, in the order of the outputs.",
)
def gradients(rng: Generator) -> Cases:
    yield from some_observations(rng)


@gradients.mistake(
    "These are the slopes of the total. E is a mean over the observations, so divide by n."
)
def not_averaged(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return len(y) * output_gradient(y, pis, mus, sigmas)


@gradients.mistake(
    "Every sign is reversed: these are the slopes of the log-likelihood, and E is its negative."
)
def signs_reversed(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return -output_gradient(y, pis, mus, sigmas)


@gradients.mistake(
    "The slopes along the means have the wrong sign. z is (y - mu) / sigma, and their formula has "
    "a minus in front: raising a mean towards a point above it lowers E."
)
def means_pushed_away(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    scores, means, logs = np.split(output_gradient(y, pis, mus, sigmas), 3, axis=1)
    return np.hstack([scores, -means, logs])


@gradients.mistake(
    "The slopes along the means are short of a division by sigma. There is one inside z, and a "
    "second from the chain rule."
)
def one_sigma_short(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    scores, means, logs = np.split(output_gradient(y, pis, mus, sigmas), 3, axis=1)
    return np.hstack([scores, means * sigmas, logs])


@gradients.mistake(
    "The last block has the slopes along sigma. The network puts out log sigma, and the slope "
    "along that is not divided by sigma."
)
def along_sigma(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    scores, means, logs = np.split(output_gradient(y, pis, mus, sigmas), 3, axis=1)
    return np.hstack([scores, means, logs / sigmas])


@gradients.mistake(
    "The weights were left out of the responsibilities. A responsibility is a posterior: weight "
    "times density, over the total."
)
def unweighted(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    z = (y[:, None] - mus) / sigmas
    resp = softmax(norm.logpdf(y[:, None], mus, sigmas), axis=1)
    return np.hstack([pis - resp, -resp * z / sigmas, resp * (1 - z**2)]) / len(y)


@gradients.mistake(
    "The whole table of responsibilities adds up to 1, but each row should. Give `softmax` or "
    "`logsumexp` its `axis=1`."
)
def shared_by_all_rows(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    z = (y[:, None] - mus) / sigmas
    resp = softmax(np.log(pis) + norm.logpdf(y[:, None], mus, sigmas))
    return np.hstack([pis - resp, -resp * z / sigmas, resp * (1 - z**2)]) / len(y)


@gradients.mistake(
    "This is right for ordinary data, but far from every component the densities underflow and "
    "the responsibilities are 0/0. Take the softmax of the log joints instead."
)
def underflows(y: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    z = (y[:, None] - mus) / sigmas
    joint = pis * norm.pdf(y[:, None], mus, sigmas)
    resp = joint / joint.sum(axis=1, keepdims=True)
    return np.hstack([pis - resp, -resp * z / sigmas, resp * (1 - z**2)]) / len(y)


@lesson.exercise(
    backpropagate,
    same=Parts({f"slopes along {name}": Close() for name in "ucWb"}),
    hints=[
        "Start with `b`, then `W`. A sum over $i$ alone is `.sum(axis=0)`, and a sum of products "
        "is a matrix product.",
        "Let the shapes guide you. From `(n, H)` and `(n, m)`, which transpose gives `(H, m)`? "
        "From `(n, m)` and `(H, m)`, which gives the `(n, H)` that $D$ needs?",
        "`hidden` has already been through the tanh, so the tanh's slope is `1 - hidden**2`. It "
        "multiplies entry by entry, with `*`.",
    ],
    explanation="`G @ W.T` carries the slopes from the outputs back to the hidden units, and "
    "`1 - hidden**2` carries them through the tanh. Each layer's parameters then get that layer's "
    "input times the slopes that came back to it, summed over the observations.",
)
def passes_back(rng: Generator) -> Cases:
    for label, n, units, m in NETWORK_SIZES:
        yield Case(
            label,
            x=2 * some_numbers(rng, n),
            hidden=some_numbers(rng, n, units),
            W=some_numbers(rng, units, m),
            G=rng.uniform(-1, 1, (n, m)).round(2),
        )


@passes_back.mistake(
    "The slopes along W and b are right, but those along u and c skipped the tanh. Multiply by its "
    "slope, `1 - hidden**2`, on the way back."
)
def tanh_skipped(x: ndarray, hidden: ndarray, W: ndarray, G: ndarray) -> Arrays:
    D = G @ W.T
    return x @ D, D.sum(axis=0), hidden.T @ G, G.sum(axis=0)


@passes_back.mistake(
    "The tanh was applied twice. `hidden` already holds its values, so its slope is "
    "`1 - hidden**2`."
)
def tanh_twice(x: ndarray, hidden: ndarray, W: ndarray, G: ndarray) -> Arrays:
    D = (G @ W.T) * (1 - np.tanh(hidden) ** 2)
    return x @ D, D.sum(axis=0), hidden.T @ G, G.sum(axis=0)


@passes_back.mistake(
    "The slopes were averaged over the observations. `G` already holds the 1/n, so add them up."
)
def averaged_again(x: ndarray, hidden: ndarray, W: ndarray, G: ndarray) -> Arrays:
    return tuple(slope / len(x) for slope in backpropagate(x, hidden, W, G))


@passes_back.mistake(
    "The slopes along W are transposed. They need W's shape, with a row for each hidden unit."
)
def heights_transposed(x: ndarray, hidden: ndarray, W: ndarray, G: ndarray) -> Arrays:
    u, c, heights, b = backpropagate(x, hidden, W, G)
    return u, c, heights.T, b


@passes_back.mistake(
    "The four arrays are right, but the output layer's come first. Return them for u, c, W, b."
)
def last_layer_first(x: ndarray, hidden: ndarray, W: ndarray, G: ndarray) -> Arrays:
    u, c, heights, b = backpropagate(x, hidden, W, G)
    return heights, b, u, c


@lesson.exercise(
    highest_mode,
    hints=[
        "Take one row. Its density at every value of `grid` is lesson 6's mixture density: each "
        "component's density times its weight, added up.",
        "`argmax` gives the position of the greatest density. Look that position up in `grid`.",
    ],
    explanation="Broadcasting makes a log joint for every grid value, row and component at once. "
    "The components are added with `logsumexp`, and each row's best position is looked up in the "
    "grid. The logarithm keeps numbers in their order, so it does not move the peak.",
)
def modes(rng: Generator) -> Cases:
    # The means are on the grid, or overlap evenly about a point of it, so no two values tie.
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
    fine = np.linspace(-2, 2, 41)
    yield Case(
        "many mixtures on a finer grid",
        grid=fine,
        pis=np.array([rng.permutation([0.1, 0.25, 0.65]) for _ in range(8)]),
        mus=fine[rng.integers(0, 4, (8, 3)) + np.array([2, 18, 34], int)],
        sigmas=np.array([rng.permutation([0.05, 0.1, 0.2]) for _ in range(8)]),
    )


modes.harmless(
    "z is squared",
    "grid[:, np.newaxis, np.newaxis] - mus -> mus - grid[:, np.newaxis, np.newaxis]",
)


@modes.mistake(
    "This is each mixture's mean, which can lie in the gap. Find where the density is greatest."
)
def mixture_mean(grid: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return (pis * mus).sum(axis=1)


@modes.mistake(
    "This is the mean of the heaviest component. A lighter one can be taller, if it is narrower: "
    "compare the densities."
)
def heaviest_mean(grid: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return mus[np.arange(len(mus)), pis.argmax(axis=1)]


@modes.mistake(
    "This is the peak of the tallest single component. Components that overlap add up, and can "
    "peak somewhere else: sum them before you look for the greatest value."
)
def tallest_component(grid: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return mus[np.arange(len(mus)), (pis / sigmas).argmax(axis=1)]


@modes.mistake("These are the positions of the peaks in `grid`. Return the values found there.")
def grid_positions(grid: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return (pis * norm.pdf(grid[:, None, None], mus, sigmas)).sum(axis=2).argmax(axis=0)


@modes.mistake("These are the heights of the peaks. Return the values in `grid` where they stand.")
def peak_heights(grid: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return (pis * norm.pdf(grid[:, None, None], mus, sigmas)).sum(axis=2).max(axis=0)


@modes.mistake("The components were added without their weights, so the narrowest one wins.")
def weights_left_out(grid: ndarray, pis: ndarray, mus: ndarray, sigmas: ndarray) -> ndarray:
    return grid[norm.pdf(grid[:, None, None], mus, sigmas).sum(axis=2).argmax(axis=0)]


@lesson.exercise(
    sample_each_row,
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
    hints=[
        "For one row, `rng.choice(K, p=...)` picks a component, and `rng.normal` draws from it.",
        "Every row has its own weights, and makes its own choice. A loop over the rows will do.",
    ],
    explanation="`rng.multinomial(1, pis)` puts a single 1 in each row, in a column chosen by "
    "that row's weights. Indexing with `[rows, chosen]` picks that component's mean and deviation "
    "from each row, and `rng.normal` makes one draw for each pair.",
)
def draws(rng: Generator) -> Cases:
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


@draws.mistake(
    "A draw was made from every component, and they were averaged. That lands in the gap. Choose "
    "one component for each row, and draw from it alone."
)
def averaged_draws(pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    return (pis * rng.normal(mus, sigmas)).sum(axis=1)


@draws.mistake(
    "Every draw comes from its row's heaviest component. Choose at random, so that the lighter "
    "ones get their share."
)
def always_heaviest(pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    return rng.normal(mus, sigmas)[np.arange(len(pis)), pis.argmax(axis=1)]


@draws.mistake(
    "The components are chosen equally often. Give `rng.choice` the row's weights, as `p=`."
)
def equal_chances(pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    return sample_each_row(np.ones_like(pis) / pis.shape[1], mus, sigmas, rng)


@draws.mistake(
    "The first row's weights were used for all the rows. Here each row has weights of its own."
)
def first_weights(pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    return sample_each_row(np.tile(pis[0], (len(pis), 1)), mus, sigmas, rng)


@draws.mistake(
    "The draws have the wrong spread: `rng.normal` takes the standard deviation, not the variance."
)
def variance_passed(pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    return sample_each_row(pis, mus, sigmas**2, rng)


@draws.mistake(
    "Every seed gives the same draws. Use the `rng` that you are given, and do not make your own."
)
def own_generator(pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    return sample_each_row(pis, mus, sigmas, np.random.default_rng(0))


# Stands in for numpy's global generator, whose state also carries over from call to call.
UNRELATED_GENERATOR = np.random.default_rng(0)


@draws.mistake(
    "The distribution is right, but the same seed gives different draws. Take every random number "
    "from `rng`, not from `np.random`. (scipy's `rvs` needs `random_state=rng`.)"
)
def rng_ignored(pis: ndarray, mus: ndarray, sigmas: ndarray, rng: Generator) -> ndarray:
    return sample_each_row(pis, mus, sigmas, UNRELATED_GENERATOR)
