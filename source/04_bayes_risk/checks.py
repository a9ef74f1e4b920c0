"""Cases, hints and known mistakes of lesson 4."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator
from scipy.stats import norm

from course.checking import Case, Cases, Close, Labels, Lesson, Parts, clear_winners
from solutions_pkg import neighbours, risk, simulation

lesson = Lesson()


def two_normals(rng: Generator) -> Cases:
    """Neither sigma = 1, nor even priors, nor means either side of 0: each would hide mistakes."""
    for label, mu0, sigma, prior0 in [
        ("class 0 is commoner", rng.integers(1, 5), 2.0, rng.choice([0.7, 0.75, 0.8])),
        ("class 1 is commoner", -rng.uniform(5, 9), rng.uniform(2.2, 4), rng.uniform(0.1, 0.3)),
        ("narrow classes", rng.uniform(1, 2), rng.uniform(0.3, 0.7), rng.uniform(0.6, 0.9)),
    ]:
        mu0, sigma, prior0, gap = np.round([mu0, sigma, prior0, rng.choice([1.5, 1.8, 2.5])], 2)
        yield Case(label, mu0=mu0, mu1=round(mu0 + gap * sigma, 2), sigma=sigma, prior0=prior0)


def labelled_sample(rng: Generator, sizes: list[int], labels: Any) -> dict[str, ndarray]:
    """Shuffled classes with rising means, and spreads that differ too much to be confused."""
    parts = []
    for k, size in enumerate(sizes):
        z = rng.permutation(np.linspace(-1, 1, size)) + rng.uniform(-0.15, 0.15, size)
        parts.append((2 + 5 * k + (1.5 + 2 * k) * z).round(1))
    order = rng.permutation(sum(sizes))
    return {"x": np.concatenate(parts)[order], "y": np.repeat(labels, sizes)[order]}


@lesson.exercise(risk.threshold_risk)
def risks(rng: Generator) -> Cases:
    """Hint: Take the two ways of being wrong one at a time. Which side of `t` is wrong for class 0?
    Hint: `norm.cdf` gives the area to the left of `t`, and the area to the right is 1 minus that.
        Weight each class's wrong area by its prior.
    Explanation: Class 0 is misclassified above `t`, and class 1 below it. `norm.sf` is
        `1 - norm.cdf`, computed so that it stays accurate far out in the tail.

    Mistake accuracy_for_risk:
        return prior0 * (1 - class0_above) + (1 - prior0) * (1 - class1_below)
        This is the accuracy, the probability of being right. The risk takes the other side of `t`
        for each class: above it for class 0, and below it for class 1.
    Mistake tails_unweighted: return class0_above + class1_below
        The two tail areas were added without their priors. Each is a share of one class only, so
        weight it by how common that class is.
    Mistake weights_swapped: prior0 -> (1 - prior0)
        The priors are swapped: `prior0` belongs with the errors on class 0, around `mu0`.
    Mistake both_left_tails: norm.sf -> norm.cdf
        Both areas are to the left of `t`. Class 0 is misclassified to the right of it, and that
        area is `1 - norm.cdf(...)`.
    Mistake variance_in_cdf: sigma -> sigma**2
        `norm.cdf` was given the variance. It takes the standard deviation, `sigma`.
    """
    for case in two_normals(rng):
        t = case.inputs["mu0"] + case.inputs["sigma"] * rng.choice([0.25, 0.5, 1.1, 1.25])
        yield Case(case.label, t=round(t, 2), **case.inputs)
    yield Case("a threshold below both means", t=round(case.inputs["mu0"] - 0.3, 2), **case.inputs)
    yield Case("a threshold above both means", t=round(case.inputs["mu1"] + 0.3, 2), **case.inputs)


@lesson.exercise(
    risk.bayes_threshold,
    # Room for an answer that is found by a numerical search.
    same=Close(atol=1e-4),
)
def thresholds(rng: Generator) -> Cases:
    r"""Hint: Gather the squares on one side and the logarithms on the other, and multiply by
        $2\sigma^2$.
    Hint: A difference of squares factorises: $(t - \mu_0)^2 - (t - \mu_1)^2 = (\mu_1 - \mu_0)(2t -
        \mu_0 - \mu_1)$.
    Hint: Test your formula. Equal priors must give the midpoint of the means, and a larger $\pi_0$
        must move $t$ up, away from $\mu_0$.
    Explanation: The threshold is the midpoint of the means, plus a push away from the commoner
        class. The push is larger when the classes are wide or close together: as in lesson 1, the
        prior matters most where the measurement says least.

    Mistake midpoint: return midpoint
        This is the midpoint of the means, which is best only when the priors are equal. Keep the
        two logarithms of the priors when you solve the equation.
    Mistake pushed_the_wrong_way: midpoint + -> midpoint -
        The threshold moves the right distance from the midpoint, but the wrong way. The commoner
        class should get more of the line: check the sign of the term with the priors.
    Mistake sigma_not_squared: sigma**2 -> sigma
        The term with the priors has `sigma` where the variance `sigma**2` belongs.
    Mistake two_not_cancelled: sigma**2 -> 2 * sigma**2
        The threshold moves twice as far from the midpoint as it should. Multiplying out the squares
        gives 2t, and that 2 cancels the one in 2 sigma^2.
    Mistake two_dropped: sigma**2 -> sigma**2 / 2
        The threshold moves half as far from the midpoint as it should. When you clear the
        fractions, the logarithms are multiplied by 2 sigma^2, not by sigma^2.
    Mistake midpoint_negated: midpoint + -> -midpoint +
        The term with the priors is right, but the rest has the wrong sign. With equal priors your
        formula must give the midpoint of the means: check the signs of mu0^2 and mu1^2.
    Mistake midpoint_left_out: midpoint + ->
        This is how far the threshold lies from the midpoint of the means. Add the midpoint: it is 0
        in this lesson's world, but not in general.
    """
    yield from two_normals(rng)


@lesson.exercise(neighbours.kde_at)
def densities(rng: Generator) -> Cases:
    """Hint: Each observation is the mean of its own normal curve, and `bandwidth` is the standard
        deviation of all of them.
    Hint: `point - sample` is an array of `n` differences. Turn it into the `n` curves' heights at
        `point`, as in lesson 1's `normal_pdf`, and average those.
    Explanation: `z` holds the distance from the point to every observation, in bandwidths. Each
        bump has area 1, so their mean has area 1 too, and is a density.

    Mistake bumps_summed: mean -> sum
        The bumps were added up, which gives a curve of area n. Take their mean.
    Mistake not_over_bandwidth: bandwidth * np.sqrt -> np.sqrt
        The factor in front of each bump is missing its `bandwidth`. A wider bump must be lower, so
        that its area stays 1.
    Mistake bandwidth_as_variance: bandwidth -> np.sqrt(bandwidth)
        `bandwidth` was used as each bump's variance. It is the standard deviation.
    Mistake bandwidth_squared: bandwidth -> bandwidth**2
        Each bump was given `bandwidth**2` as its standard deviation. The h^2 in the formula is the
        variance, and `norm.pdf` takes h itself.
    Mistake bumps_not_averaged: return bumps
        These are the heights of all the bumps. The estimate is one number: their mean.
    Mistake root_two_pi_missing: * np.sqrt(2 * np.pi) ->
        Each bump is missing its factor 1 / sqrt(2 pi), so its area is not 1.
    Mistake divisor_unbracketed: (point - sample) / bandwidth -> (point - sample) * bandwidth
        The exponent was multiplied by `bandwidth**2`. Python reads `a / 2 * b` as `(a / 2) * b`, so
        put brackets round the whole divisor.
    Harmless: point - sample -> sample - point
        z is squared.
    """
    for label, n, bandwidth in [
        ("three observations", 3, 0.5),
        ("a wide kernel", 12, rng.uniform(2, 4)),
        ("a narrow kernel", 30, rng.uniform(0.2, 0.4)),
    ]:
        sample = rng.uniform(1, 3, n).round(1)
        yield Case(label, point=round(sample[0] + 0.2, 1), sample=sample, bandwidth=bandwidth)


def without_close_calls(label: str, x: ndarray, y: ndarray, x_new: ndarray, h: float) -> Case:
    joint = norm.pdf(x_new[:, None], x, h) @ np.eye(2)[y]
    clear = clear_winners(joint, 1e-5) & clear_winners(np.log(joint + 1e-300), 0.02)
    return Case(label, x_train=x, y_train=y, x_new=x_new[clear], bandwidth=h)


@lesson.exercise(neighbours.kde_predict, same=Labels(), needs=["kde_at"])
def plug_in(rng: Generator) -> Cases:
    """Hint: Before any loop, split `x_train` by class with masks such as `y_train == 0`. The sizes
        of the two parts give the priors.
    Hint: For each new point, compute the two joint densities as the cell above does, and keep the
        label of the larger.
    Explanation: The class's size in its prior cancels the one in its mean, so the rule is a vote,
        and `bincount` adds up the bumps of each class. Comparing the two values of prior times
        `kde_at` is just as right.

    Mistake densities_alone: weights=bumps) -> weights=bumps) / np.bincount(y_train)
        The two densities were compared without their priors, which treats the classes as equally
        common. Multiply each by its class's share of `y_train`.
    Mistake shares_swapped: weights=bumps) -> weights=bumps) / np.bincount(y_train) ** 2
        The priors are swapped. The mean of `y_train` is the share of class 1, not of class 0.
    Mistake priors_typed_in: weights=bumps) -> weights=bumps) / np.bincount(y_train) * [0.6, 0.4]
        These are the decisions for priors of 0.6 and 0.4. Those belong to this lesson's training
        set: work the priors out from the `y_train` that is passed in.
    Mistake labels_reversed: argmax -> argmin
        Every label is the wrong way round. Say 1 where class 1 has the larger joint.
    Harmless: point - x_train -> x_train - point
        exponents - exponents.max() -> exponents + exponents.max()
        exponents - exponents.max() -> exponents
        The difference is squared. The shift cancels, and the exercise leaves underflow aside.
    """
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


def without_ties(label: str, X_train: ndarray, y_train: ndarray, X_new: ndarray, k: int) -> Case:
    """Up to 24 new rows whose k nearest are clearly nearer than the rest, and elect one winner.

    So do the usual wrong neighbours, so that their mistake is named whatever way votes are counted.
    """
    gaps = X_new[:, None] - X_train
    squares = np.column_stack([(gaps**2).sum(axis=2), np.full(len(X_new), np.inf)])
    order, ranked = squares.argsort(kind="stable")[:, :-1], np.sort(squares)
    clear = ranked[:, k] > 1.001 * ranked[:, k - 1] + 1e-6
    by_absolute = abs(gaps).sum(axis=2).argsort(kind="stable")
    wrong = [order[:, 1 : k + 1], order[:, -k:], by_absolute[:, :k]] if len(X_new) > 50 else []
    for voters in [order[:, :k], *wrong]:
        clear &= clear_winners((y_train[voters, None] == np.unique(y_train)).sum(axis=1))
    return Case(label, X_train=X_train, y_train=y_train, X_new=X_new[clear][:24], k=k)


@lesson.exercise(neighbours.knn_predict, same=Labels())
def votes(rng: Generator) -> Cases:
    """Hint: Start with one new row. `X_train - row` has shape `(n, d)`, and squaring it and summing
        along `axis=1` gives the `n` squared distances. They rank as the distances do.
    Hint: `np.argsort` gives the positions that would sort an array, smallest first. The first `k`
        of them pick the neighbours' labels out of `y_train`.
    Hint: `np.unique(..., return_counts=True)` gives the different labels and their votes, for
        numbers and text alike. (`np.bincount` cannot count text or negative numbers.)
    Explanation: For each new row: measure, sort, count. Squared distances rank as the distances do.
        Numbering the classes from 0 lets `bincount` count any labels, and taking one row at a time
        needs no `(m, n)` table.

    Mistake farthest: [:k] -> [-k:]
        These are the votes of the k farthest rows. `np.argsort` puts the smallest distance first,
        so take the first k positions.
    Mistake nearest_only: [:k] -> [:1]
        Only the nearest row was asked, whatever `k` is. Let the k nearest vote.
    Mistake nearest_skipped: [:k] -> [1 : k + 1]
        The nearest row was skipped. It votes like the others, even at distance 0: take positions
        `[:k]`, not `[1:k + 1]`.
    Mistake absolute_differences: ((X_train - row) ** 2) -> abs(X_train - row)
        These neighbours are nearest by the sum of the absolute differences. The Euclidean distance
        squares each difference before adding.
    Mistake summed_then_squared:
        ((X_train - row) ** 2).sum(axis=1) -> (X_train - row).sum(axis=1) ** 2
        The differences were added first and squared afterwards, so a positive one cancels a
        negative one. Square each difference, then add.
    Mistake largest_label: votes.argmax() -> class_numbers[nearest].max()
        The winner is the neighbours' label that sorts last, not the one with most votes. `max` of a
        dictionary compares its keys: to compare the counts, use `max(votes, key=votes.get)`.
    Mistake position_of_winner: return np.array(winners)
        votes.argmax() -> votes[votes > 0].argmax()
        These are positions in the list of the neighbours' different labels. Look each one up in the
        labels that `np.unique` returns beside the counts.
    Harmless: ((X_train - row) ** 2).sum -> ((X_train - row) ** 2).mean
        The order of the distances is the same.
    """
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
        ("a large training set", 300, 9, 3, np.array([0, 1]), 0),
    ]:
        X = offset + rng.uniform(-3, 3, (n + 100, d)).round(2)
        y_train = rng.permutation(np.resize(labels, n))
        yield without_ties(label, X[:n], y_train, X[n:], k)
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


LEAST, LIMIT = "squares.min(axis=1)", "1e-08 * b_squared.max()"


@lesson.exercise(
    simulation.rule_errors,
    # The lesson's own rules fail on a single value, so an answer that passes one must fail here.
    call="""
        def above(t):
            def rule(values):
                if np.ndim(values) != 1:
                    raise TypeError("a rule takes the whole array x, not one value at a time")
                return (np.asarray(values) > t).astype(int)
            return rule
        rules = [above(t) for t in thresholds]
        rule_errors(rules, x, y)
    """,
)
def scores(rng: Generator) -> Cases:
    """Hint: Loop over `rules`. Each is a function, so `rule(x)` gives its labels for all of `x`.
    Hint: Comparing two arrays gives an array of True and False. Its mean is the share of True.
    Explanation: Each rule is called once, on the whole sample, and scored by lesson 3's error rate.

    Mistake accuracies: != -> ==
        These are the accuracies. The error rate is the share of labels that are wrong.
    Mistake error_counts: np.mean -> np.sum
        These are the numbers of errors. Divide by the size of the sample to get rates.
    Mistake first_rule_only: in rules -> in rules[:1]
        Only the first rule was scored. Is `return` inside the loop? Collect all the rates first.
    Harmless: error_rate(y, rule(x)) -> error_rate(rule(x), y)
        A mismatch is one either way round.
    """
    x = np.arange(5) + rng.integers(0, 30)
    yield Case("two rules", thresholds=x[[0, 3]] + 0.5, x=x, y=np.array([0, 1, 0, 1, 1]))
    for label, n, count in [("three rules", 41, 3), ("one rule", 23, 1)]:
        y = rng.permutation(np.arange(n) % 2)
        cuts = rng.uniform(-0.5, 1.5, count).round(1) + 0.005
        yield Case(label, thresholds=cuts, x=rng.normal(y, 1).round(2), y=y)
    yield Case("a third class", thresholds=cuts, x=rng.normal(y, 1).round(2), y=y + 5 * y[::-1])


@lesson.exercise(risk.pooled_variance)
def pooled(rng: Generator) -> Cases:
    """Hint: Loop over `np.unique(y)`. The mask `y == label` picks one class's values out of `x`.
    Hint: Keep a running total of the squared deviations from each class's own mean. Divide only
        once, at the end.
    Explanation: Each class's values are measured from their own mean, and all the squares go into
        one sum. The result is an average of the class variances where class k has weight $n_k - 1$.

    Mistake unweighted_pooling: return np.mean([group.var(ddof=1) for group in groups])
        This is the plain average of the class variances. A larger class knows more about the
        variance, and must count for more: add up all the squared deviations, then divide by n - K.
    Mistake overall_variance: return x.var(ddof=1)
        The deviations were measured from the mean of all the data, so the gaps between the classes
        count as spread. Measure each point from the mean of its own class.
    Mistake pooled_over_n: return squares / len(x)
        The sum of squares was divided by n. K means were estimated, so divide by n - K.
    Mistake pooled_over_n_less_one: len(groups) -> 1
        The divisor is n - 1. Each class has its own estimated mean, so it must be n - K.
    Mistake two_classes_assumed: len(groups) -> 2
        The divisor is n - 2, which is right only for two classes. Count the classes.
    """
    yield Case("two classes", **labelled_sample(rng, [4, 2], [0, 1]))
    yield Case("three classes with names", **labelled_sample(rng, [3, 9, 5], ["b", "c", "a"]))
    yield Case("four classes", **labelled_sample(rng, [12, 2, 6, 3], [5, -1, 2, 9]))


@lesson.exercise(
    risk.lda_threshold, same=Close(atol=1e-4), needs=["bayes_threshold", "pooled_variance"]
)
def fitted_thresholds(rng: Generator) -> Cases:
    """Hint: `bayes_threshold` needs four numbers. Three come from the masks `y == 0` and `y == 1`.
    Hint: The fourth is a standard deviation, and exercise 7 gives a variance.
    Explanation: Training LDA is estimating four numbers. The rest is the Bayes threshold, with the
        estimates in place of the truth.

    Mistake variance_as_sigma: np.sqrt(pooled_variance(x, y)) -> pooled_variance(x, y)
        The pooled variance was passed where the standard deviation belongs. Take its square root.
    Mistake share_of_class_1: np.mean(y == 0) -> y.mean()
        `prior0` was given the share of class 1. The mean of `y` counts the ones, not the zeros.
    Mistake even_priors: return (mu0 + mu1) / 2
        This is the midpoint of the means, as if the priors were equal. Use class 0's share of `y`.
    Mistake spread_of_everything: np.sqrt(pooled_variance(x, y)) -> x.std()
        `sigma` is the spread of all of `x`, which includes the gap between the classes. Use the
        square root of the pooled variance.
    Mistake spread_of_everything_ddof: np.sqrt(pooled_variance(x, y)) -> x.std(ddof=1)
        `sigma` is `x.std(ddof=1)`, which counts the gap between the classes as spread. Use the
        square root of the pooled variance.
    Mistake prior_typed_in: np.mean(y == 0) -> 0.6
        `prior0` is 0.6, which belongs to this lesson's training set. Work it out from `y`.
    """
    for label, sizes in [("six points", [4, 2]), ("class 1 is commoner", [6, 19])]:
        yield Case(label, **labelled_sample(rng, sizes, [0, 1]))
    yield Case("a larger sample", **labelled_sample(rng, [45, 11], [0, 1]))


@lesson.exercise(
    simulation.simulate_errors,
    needs=["rule_errors"],
    call="""
        rules = [lambda x, t=t: (x > t).astype(int) for t in thresholds]
        y = np.arange(n) % 2
        simulate_errors(rules, lambda rng: (rng.normal(y, 1), y), repeats, seed)
    """,
)
def simulations(rng: Generator) -> Cases:
    """Hint: Three things happen: making the generator, drawing a test set, and scoring the rules.
        Which of them belong inside the loop?
    Hint: Each iteration gives one row, from `rule_errors`. Collect the rows in a list, and turn it
        into an array at the end.
    Explanation: The generator is made once, so each draw carries on where the last one stopped, and
        the seed fixes the whole run. All the rules see the same test set, which is what lets us
        pair their errors.

    Mistake same_test_set: draw_test(rng) -> draw_test(np.random.default_rng(seed))
        Every row is the same, because every iteration used the same test set. Make the generator
        once, before the loop, and call `draw_test` inside it.
    Mistake set_for_each_rule: x, y = draw_test(rng) ->
        rule_errors(rules, x, y) -> [rule_errors([rule], *draw_test(rng))[0] for rule in rules]
        Each rule was given a test set of its own, so the errors in a row cannot be paired. Draw
        once in each iteration, and score all the rules on that.
    Mistake row_for_each_rule: return np.array(table).T
        The table has a row for each rule. It should have one for each iteration.
    Mistake averaged_too_soon: return np.mean(table, axis=0)
        These are the rules' mean errors. Return the whole table: the comparison needs every row.
    """
    for label, count, n, repeats in [
        ("two rules, three test sets", 2, 100, 3),
        ("three rules, five test sets", 3, 60, 5),
        ("one rule", 1, 40, 4),
    ]:
        cuts, seed = rng.choice(np.arange(-5, 15), count, replace=False) / 10, rng.integers(1000)
        yield Case(label, thresholds=cuts, n=n, repeats=repeats, seed=seed)


@lesson.exercise(
    simulation.paired_difference, same=Parts({"mean": Close(), "standard error": Close()})
)
def pairs(rng: Generator) -> Cases:
    r"""Hint: Subtract first. From then on there is only one array, the `m` differences.
    Hint: `std` divides by m unless you give it `ddof=1`. The standard error is smaller than that
        standard deviation, since a mean varies less than a single difference does.
    Explanation: Whatever made a test set hard for both rules cancels in the subtraction, so the
        differences vary much less than the errors do. Averaging m of them divides their standard
        deviation by $\sqrt{m}$.

    Mistake deviation_for_error: / np.sqrt(len(differences)) ->
        The second number is the standard deviation of the differences. The standard error of their
        mean is that divided by sqrt(m).
    Mistake unpaired: differences.std(ddof=1) -> np.sqrt(a.var(ddof=1) + b.var(ddof=1))
        This standard error treats `a` and `b` as unrelated samples, so the luck that they share
        does not cancel. Subtract first, and take the spread of the differences.
    Mistake deviation_over_m: ddof=1 ->
        The standard deviation was computed with divisor m. Give `std` its `ddof=1`.
    Mistake root_missing: np.sqrt(len(differences)) -> len(differences)
        The standard deviation was divided by m. Divide it by the square root of m.
    Mistake signs_dropped: a - b -> abs(a - b)
        The differences lost their signs. Keep them: the sign says which rule is better.
    Mistake b_minus_a: a - b -> b - a
        The mean has the wrong sign. The differences are `a - b`, not `b - a`.
    """
    for label, m, sign in [("four test sets", 4, -1), ("many", 30, 1), ("two test sets", 2, -1)]:
        b = 50 + 10 * rng.permutation(m) + rng.integers(0, 3, m)
        gaps = sign * (1 + rng.choice(m + 2, m, replace=False))
        yield Case(label, a=(b + gaps) / 1000, b=b / 1000)
    yield Case("each rule is sometimes better", a=np.array([0.11, 0.01]), b=b / 1000)
