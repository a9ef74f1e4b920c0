"""Cases, hints and known mistakes of lesson 2."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy import ndarray
from numpy.random import Generator
from scipy.stats import norm

from course.checking import Case, Cases, Close, Drawing, Labels, Lesson, Parts, Table, clear_winners
from solutions_pkg import class_tables, gaussians, held_out, qda

lesson = Lesson()

MOVES = np.array(["bend", "lift", "press", "reach", "row", "stretch", "swing", "twist"])


def some_moves(rng: Generator, count: int) -> ndarray:
    return np.sort(rng.choice(MOVES, count, replace=False))


def some_numbers(rng: Generator, count: int) -> ndarray:
    """Labels that cannot be taken for positions."""
    return np.sort(rng.choice(np.arange(10, 99), count, replace=False))


def jumbled(rng: Generator, labels: ndarray, counts: list[int]) -> ndarray:
    """These labels, repeated and shuffled. The last in sorted order is the first to appear."""
    rest = np.repeat(labels, [*counts[:-1], counts[-1] - 1])
    return np.concatenate([labels[-1:], rng.permutation(rest)])


def some_covariance(rng: Generator, d: int) -> ndarray:
    """Whole numbers, with unequal variances, and correlations that are never zero."""
    loadings = rng.choice([-2, -1, 1, 2], d)
    return np.outer(loadings, loadings) + np.diag(rng.permutation(d) + 2.0)


@lesson.exercise(class_tables.priors, same=Table("class"))
def prior_tables(rng: Generator) -> Cases:
    """Hint: Try `value_counts` on a short list in a new cell, and look at what it returns: the
        labels are its `.index`, and the counts are its `.values`.
    Hint: Divide the counts by the number of labels. Build the table with `pd.DataFrame({...})`,
        taking both of its columns from the same Series so that they stay in step.
    Explanation: Grouping the labels by themselves counts them, as `value_counts` would. The names
        and the counts come from one Series, so they cannot get out of step. `observed=True` skips
        the categories of a categorical column that never occur.

    Mistake counts_for_priors: / len(labels) ->
        These are the numbers of windows. A prior is a share: divide each count by the total.
    Mistake divided_by_classes: len(labels) -> labels.nunique()
        Each count was divided by the number of classes. Divide by the number of labels in
        `classes`, so that the priors add up to 1.
    Mistake sorted_names_beside_ranked_shares: shares.to_numpy() -> np.sort(shares)[::-1]
        The shares are right, but they stand beside the wrong classes. `value_counts` puts the
        commonest first, and your names are in sorted order. Take the names from its `.index`.
    Mistake seen_names_beside_ranked_shares: shares.to_numpy() -> np.sort(shares)[::-1]
        shares.index -> labels.unique()
        The shares are right, but they stand beside the wrong classes. `value_counts` puts the
        commonest first, and `unique` lists the names as they appear. Use the counts' `.index`.
    Harmless: observed=True -> observed=False
        The exercise has no categorical columns.
    """
    yield Case("eight labels", classes=jumbled(rng, some_moves(rng, 3), [2, 5, 1]))
    counts = (rng.integers(1, 4, 4) + [3, 9, 0, 6]).tolist()
    yield Case("numbers as labels", classes=jumbled(rng, some_numbers(rng, 4), counts))


@lesson.exercise(class_tables.likelihood, same=Table("class"))
def likelihood_tables(rng: Generator) -> Cases:
    """Hint: `data.groupby("class")["x"]` splits the values by class. Like the `.max()` above, its
        `.mean()` and `.var()` each give a Series with the classes as its index.
    Hint: Build the data frame from the `.index` of one and the `.to_numpy()` of each. pandas
        divides by $n - 1$ unless told otherwise, but numpy needs `ddof=1`.
    Explanation: `groupby` splits `x` by class, and `mean` and `var` summarise each group. The `var`
        of pandas divides by n - 1. `reset_index` turns the classes from the index into a column.

    Mistake variance_over_n: var() -> var(ddof=0)
        The variances were divided by n, and the exercise asks for n - 1. The `var` of numpy divides
        by n unless you give it `ddof=1`.
    Mistake deviations_in_the_table: var() -> std()
        The `variance` column holds the standard deviations. The variance is their square.
    Mistake variance_of_all_rows: groups.var() -> data["x"].var()
        Every class has the variance of the whole column. Each needs that of its own rows.
    Mistake seen_names_beside_sorted_groups:
        return table.set_axis(data["class"].unique()).reset_index(names="class")
        The numbers are right, but they stand beside the wrong classes. `groupby` sorts the classes,
        and `unique` lists them as they appear. Take the names from the `.index` of the means.
    Harmless: observed=True -> observed=False
        The exercise has no categorical columns.
    """
    for label, classes in [
        ("five windows", jumbled(rng, some_moves(rng, 2), [3, 2])),
        ("numbers as labels", jumbled(rng, some_numbers(rng, 3), [4, 7, 5])),
    ]:
        x = rng.choice(np.arange(-20, 60), len(classes), replace=False) / 10
        yield Case(label, data=pd.DataFrame({"x": x, "class": classes}))
    picked = pd.DataFrame({"class": classes, "x": x / 3}).sample(frac=1, random_state=rng)
    yield Case("the class first, and rows out of order", data=picked)


def plot_likelihoods(ax: Axes, lik: pd.DataFrame, x: ndarray) -> None:
    """Draw each class's normal density over the grid x, with axis labels and a legend."""
    for name, mean, variance in zip(lik["class"], lik["mean"], lik["variance"]):
        ax.plot(x, norm.pdf(x, mean, np.sqrt(variance)), label=name)
    ax.set_xlabel("feature value, x")
    ax.set_ylabel("likelihood, p(x | k)")
    ax.legend()


@lesson.exercise(plot_likelihoods, same=Drawing())
def likelihood_plots(rng: Generator) -> Cases:
    """Hint: Loop over the rows of the table, for instance with
        `zip(lik["class"], lik["mean"], lik["variance"])`, and call `ax.plot` once for each.
    Hint: The last argument of `norm.pdf` is the standard deviation, and the table holds variances.
    Hint: `ax.legend()` lists the curves that have a `label`, so call it after the loop.
    Explanation: One call of `ax.plot` draws one class. `norm.pdf` takes the square root of the
        variance, and the legend collects the curves' labels.

    Mistake curves_from_variances: np.sqrt(variance) -> variance
        These are the curves you get when the variance is passed where the standard deviation
        belongs. `norm.pdf` needs its square root.
    Mistake axes_unlabelled: "feature value, x" -> ""
        "likelihood, p(x | k)" -> ""
        The curves are right, but a reader cannot tell what they show. Label both axes, with
        `ax.set_xlabel` and `ax.set_ylabel`.
    Mistake legend_missing: ax.legend() ->
        The curves are right, but no legend names them by class. Give each `ax.plot` its class as
        `label=`, and call `ax.legend()` after the loop.
    Mistake grid_left_out: ax.plot(x, -> ax.plot(
        The curves have the right heights, but they are drawn against 0, 1, 2, ... Give `ax.plot`
        the grid `x` as well as the densities.
    """
    for label, count, x in [("three", 3, np.linspace(-2, 3, 11)), ("five", 5, rng.normal(0, 2, 7))]:
        numbers = {"mean": rng.uniform(-1, 1, count), "variance": rng.uniform(0.2, 0.7, count)}
        lik = pd.DataFrame({"class": some_moves(rng, count)[::-1], **numbers}).round(2)
        yield Case(f"{label} classes", lik=lik, x=np.sort(x).round(2))


def two_tables(
    labels: ndarray, pis: ndarray, means: ndarray, variances: ndarray, order: list[int]
) -> dict[str, pd.DataFrame]:
    return {
        "lik": pd.DataFrame({"class": labels, "mean": means, "variance": variances}),
        "prior": pd.DataFrame({"class": labels[order], "prior": pis[order]}),
    }


@lesson.exercise(class_tables.myqda, same=Labels())
def one_feature_decisions(rng: Generator) -> Cases:
    """Hint: First bring the two tables together: `lik.merge(prior, on="class")` pairs the rows by
        name, in whatever order they came.
    Hint: Make a table of scores with a row for each value and a column for each class, by a loop or
        by broadcasting as in lesson 1.
    Hint: Use the formula for the score as it stands, with no `np.exp` and no `norm.pdf`. Then
        `argmax` finds each value's best column, which you look up among the class names.
    Explanation: `merge` pairs the rows by class, whatever their order. The score is the log joint
        less a constant, so nothing underflows, and `argmax` picks the best class for each value.

    Mistake matched_by_position: np.log(pis) -> np.log(prior["prior"].to_numpy())
        The two tables were matched row by row, so when their orders differ a class gets another's
        prior. Match them by name, for instance with `lik.merge(prior, on="class")`.
    Mistake densities_underflow: scores.argmax -> np.exp(scores).argmax
        This is right for ordinary values, but far out every density underflows to 0, and the first
        class wins the tie. Compute the log score directly, without forming a density.
    Mistake by_position_and_underflow: np.log(pis) -> np.log(prior["prior"].to_numpy())
        scores.argmax -> np.exp(scores).argmax
        There are two faults. The tables were matched row by row, and must be matched by class. And
        far out the densities underflow to 0, so compute the log score directly.
    Mistake variance_for_deviation: (variances) -> (variances**2)
        These are the labels you get when the variance is used where the standard deviation belongs.
        The table holds sigma squared.
    Mistake all_three_traps: np.log(pis) -> np.log(prior["prior"].to_numpy())
        scores.argmax -> np.exp(scores).argmax
        (variances) -> (variances**2)
        There are three faults. The variance is used where the standard deviation belongs. The
        tables are matched row by row, and must be matched by class. Far out, densities underflow.
    Mistake prior_left_out: np.log(pis) ->
        These classes have the largest likelihood. Without the prior, rare classes win too often.
    Mistake raw_prior: np.log(pis) -> pis
        The prior itself was added to the log-likelihood. In log space, add its logarithm.
    Mistake log_variance_dropped: - 0.5 * np.log(variances) ->
        The term with the logarithm of the variance is missing. It differs between the classes, and
        without it a wide curve pays nothing for being wide.
    Mistake table_positions: return scores.argmax(axis=1)
        These are the winning classes' positions. Look up their names in the `class` column.
    Harmless: newdat[:, np.newaxis] - means -> means - newdat[:, np.newaxis]
        table['prior'] > 0 -> table['prior'] >= 0
        z is squared, and a class with a prior of 0 never wins.
    """
    means = rng.integers(-3, 4) + np.array([0.0, 4.0])
    tables = two_tables(some_moves(rng, 2), np.array([0.6, 0.4]), means, np.ones(2), [0, 1])
    yield Case("three values", newdat=means[0] + rng.permutation([-0.5, 1, 4.5]), **tables)

    # Overlapping classes with unlike priors and widths, so that every term moves a boundary.
    pis = np.array([0.6, 0.1, 0.3])
    for label, labels, order in [
        ("overlapping classes", some_moves(rng, 3), [0, 1, 2]),
        ("tables in different orders", some_numbers(rng, 3), [1, 2, 0]),
    ]:
        centre = rng.integers(-9, 10)
        means = (centre + np.array([0, 3, -2]) + rng.uniform(-0.2, 0.2, 3)).round(2)
        variances = (np.array([4, 0.3, 12]) * rng.uniform(0.9, 1.1, 3)).round(2)
        x = (centre + np.linspace(-7, 8, 151) + rng.uniform(0, 0.1)).round(2)
        scores = np.log(pis) + norm.logpdf(x[:, None], means, np.sqrt(variances))
        x = rng.permutation(x[clear_winners(scores, 0.02)])
        yield Case(label, newdat=x, **two_tables(labels, pis, means, variances, order))

    far = (rng.uniform(500, 900, 2) * [-1, 1]).round()
    tables = two_tables(some_moves(rng, 3), pis, means, variances[[0, 2, 1]], [0, 1, 2])
    yield Case("values far out in the tails", newdat=far, **tables)
    tables = two_tables(labels[::-1], pis, means, variances, [2, 1, 0])
    yield Case("classes that are not in sorted order", newdat=x, **tables)


@lesson.exercise(held_out.accuracy)
def accuracies(rng: Generator) -> Cases:
    """Hint: `==` on two arrays compares them entry by entry. On two lists it does not, so pass them
        through `np.asarray` first.
    Hint: In arithmetic `True` counts as 1 and `False` as 0. What is the mean of such an array?
    Explanation: The comparison gives `True` and `False` values, whose mean is the share of `True`.

    Mistake number_right: np.mean -> np.sum
        This is the number of right predictions. Divide it by how many there are.
    Mistake percentage: np.mean -> 100 * np.mean
        This is a percentage. Give the accuracy as a share, from 0 to 1.
    Mistake share_wrong: == -> !=
        This is the share of wrong predictions. Accuracy is the share of right ones.
    Mistake lists_compared_whole: return np.mean(y_true == y_pred)
        This is right for arrays, but `==` on two lists gives one `True` or `False` for the whole
        list. Turn them into arrays first, with `np.asarray`.
    """
    for label, labels, n, wrong in [
        ("five windows", some_moves(rng, 3), 5, rng.integers(1, 3)),
        ("numbers as labels", some_numbers(rng, 4), int(rng.integers(30, 60)), rng.integers(3, 12)),
        ("two lists", some_moves(rng, 3), int(rng.integers(9, 20)), rng.integers(1, 4)),
    ]:
        true = rng.integers(0, len(labels), n)
        y_true, y_pred = labels[true], labels[true - (rng.permutation(n) < wrong)]
        if label == "two lists":
            y_true, y_pred = y_true.tolist(), y_pred.tolist()
        yield Case(label, y_true=y_true, y_pred=y_pred)


@lesson.exercise(gaussians.covariance_matrix)
def covariances(rng: Generator) -> Cases:
    """Hint: Start by centring: subtract from each column its own mean, `X.mean(axis=0)`.
    Hint: Entry `[j, l]` is the sum of the products of centred columns `j` and `l`, over $n - 1$.
        One matrix product `@` makes all these sums. Which factor must be transposed for the result
        to be `(d, d)`?
    Explanation: Entry `[j, l]` of `centred.T @ centred` is column `j` times column `l`, summed over
        the rows. `np.cov(X, rowvar=False)` gives the same matrix.

    Mistake covariance_over_n: (len(X) - 1) -> len(X)
        The sums were divided by n. As with a variance, divide by n - 1.
    Mistake covariance_of_rows: return np.cov(X)
        This matrix compares the rows with each other, and should compare the columns. `np.cov`
        takes each row for a feature unless you give it `rowvar=False`.
    Mistake product_of_rows: centred.T @ centred -> centred @ centred.T
        The transpose is on the wrong factor, so the result has an entry for each pair of windows.
        The product must be (d, n) times (n, d).
    Mistake not_centred: centred.T @ centred -> X.T @ X
        The columns were multiplied as they stand. Subtract each column's mean from it first.
    Mistake centred_on_one_mean: shifted - shifted.mean(axis=0) -> X - X.mean()
        One mean, that of the whole table, was subtracted from everything. Each column needs its
        own: `X.mean(axis=0)`.
    Harmless: X - X[0] -> ...
        A shift of every row changes no covariance.
    Harmless: shifted - shifted.mean(axis=0) -> shifted.mean(axis=0) - shifted
        The two signs cancel in the product.
    """
    for label, n, d in [("three windows", 3, 2), ("a square table", 3, 3), ("many windows", 9, 4)]:
        X = rng.choice(np.arange(1, 5 * n * d), (n, d), replace=False) + 10.0 * np.arange(d)
        yield Case(label, X=X)


@lesson.exercise(gaussians.gaussian_log_density)
def log_densities(rng: Generator) -> Cases:
    r"""Hint: `L = np.linalg.cholesky(cov)` gives you both hard terms. The log-determinant is twice
        the sum of the logarithms of `np.diag(L)`.
    Hint: `np.linalg.solve(L, B)` solves $L\mathbf{z} = \mathbf{b}$ for every *column* of `B`, so
        give it the centred rows, transposed. The result is `(d, n)`.
    Hint: Square that result and sum over its $d$ rows, which leaves one $D^2$ for each window.
    Explanation: One `solve` with the Cholesky factor turns every centred row into its $\mathbf{z}$,
        as a column of `Z`. The squares of a column add up to its $D^2$, and the diagonal of `L`
        gives the determinant.

    Mistake log_determinant_dropped: + log_det ->
        The log-determinant is missing. It is what makes a widely spread class pay for its width.
    Mistake log_determinant_halved: 2 * np.log(np.diag(L)) -> np.log(np.diag(L))
        The log-determinant counts only half as much as it should. The logarithms of the diagonal of
        L add up to log det L, and log det Sigma is twice that.
    Mistake not_inverted: np.linalg.solve(L, (X - mean).T) -> L.T @ (X - mean).T
        The distance was computed with the covariance itself, where its inverse belongs. In one
        dimension you divide by the variance; here you solve with L.
    Mistake solved_with_covariance: solve(L, -> solve(cov,
        The system was solved with the covariance, and the solution then squared, which divides by
        the covariance twice. Solve with its Cholesky factor L.
    Mistake upper_triangle: solve(L, -> solve(L.T,
        The system was solved with the transpose of L. (The `cholesky` of scipy returns that upper
        triangle unless you give it `lower=True`; numpy's returns L.)
    Mistake constant_counted_once: len(mean) * ->
        Every value is off by a constant: log(2 pi) was counted once, and is needed once for each of
        the d features.
    Mistake rows_for_features: len(mean) -> len(X)
        log(2 pi) was counted once for each window. The d of the formula is the number of features,
        `len(mean)`.
    Mistake one_distance_for_all: sum(axis=0) -> sum()
        The squares of all the windows were added into one number. Each window needs its own squared
        distance: give `sum` the axis along which the features lie.
    Mistake solved_without_transposing: (X - mean).T -> X - mean
        `np.linalg.solve` solves for each column, but the windows are the rows of `X - mean`.
        Transpose it first, and then add up the squares in each column.
    Mistake log_of_density: + squared_distances -> - 2 * np.log(np.exp(-squared_distances / 2))
        This is right near the mean, but far away it gives -inf: the density underflows to 0 before
        the logarithm is taken. Add up the three terms of the formula instead.
    Harmless: X - mean -> mean - X
        z is squared.
    """
    for label, n, d, away in [
        ("three windows, two features", 3, 2, 0),
        ("as many windows as features", 3, 3, 0),
        ("five features", 7, 5, 0),
        ("windows far from the mean", 2, 3, 400),
        ("one window, one feature", 1, 1, 0),
    ]:
        mean = rng.choice([-4.0, -2, 1, 3, 5], d, replace=False)
        X = (mean + away + rng.normal(0, 3, (n, d))).round(1)
        yield Case(label, X=X, mean=mean, cov=some_covariance(rng, d))


@lesson.exercise(
    qda.fit_qda,
    same=Parts({"labels": Labels(), "prior": Close(), "means": Close(), "covs": Close()}),
    needs=["covariance_matrix"],
)
def fits(rng: Generator) -> Cases:
    """Hint: `np.unique(y)` gives the sorted labels, and `X[y == label]` the rows of one class.
    Hint: Loop over the labels. From each class's rows take their share of all rows, the mean of
        each column, and `covariance_matrix`. `np.array` stacks a list of these into one array.
    Explanation: The rows are split by class, and each group gives a share, a mean and a covariance.
        That is all the training there is: no search, and no iteration.

    Mistake counts_in_the_model: counts / len(y) -> counts
        `prior` holds the numbers of rows. Divide them by the total, to make shares.
    Mistake covariance_of_all_rows: covariance_matrix(rows) -> covariance_matrix(X)
        Every class has the covariance of the whole of `X`. Give `covariance_matrix` only the rows
        of that class.
    Mistake one_mean_for_a_class: mean(axis=0) -> mean()
        Each class has one mean for all its features together. It needs one for each feature:
        average down the columns, with `axis=0`.
    Mistake order_of_appearance:
        np.unique(y, return_counts=True) -> pd.unique(y), np.bincount(pd.factorize(y)[0])
        The numbers are right, but the classes come in the order in which they first appear. The
        exercise asks for sorted order, which `np.unique` gives.
    """
    for label, y, d in [
        ("two classes, two features", jumbled(rng, some_moves(rng, 2), [4, 3]), 2),
        ("numbers as labels", jumbled(rng, some_numbers(rng, 3), [6, 9, 5]), 4),
    ]:
        X = rng.choice(np.arange(1, 3 * len(y) * d), (len(y), d), replace=False).astype(float)
        yield Case(label, X=X, y=y)


@lesson.exercise(qda.predict_qda, same=Labels(), needs=["gaussian_log_density"])
def predictions(rng: Generator) -> Cases:
    """Hint: For class `k`, call `gaussian_log_density` on all of `X`, with `means[k]` and
        `covs[k]`. What must you add to make that a log joint?
    Hint: Join the `K` results with `np.column_stack`, and finish as in `myqda`: the best column of
        each row, looked up in `labels`.
    Explanation: Each class scores all the rows at once, which gives one column: its log prior plus
        its log density. The best column of each row is looked up in `labels`.

    Mistake likelihood_alone: np.log(prior) + ->
        These are the classes with the largest likelihood. Add the logarithm of each class's prior.
    Mistake raw_prior_added: np.log(prior) -> prior
        The prior itself was added to the log density. Add its logarithm.
    Mistake prior_times_log_density: np.log(prior) + -> prior *
        The log density was multiplied by the prior. The logarithm of a product is a sum: add the
        log prior.
    Mistake back_to_densities: scores.argmax -> np.exp(scores).argmax
        This is right for ordinary windows, but far from every class `np.exp` underflows to 0, and
        the first class wins the tie. Compare the logarithms themselves.
    Mistake class_positions: return scores.argmax(axis=1)
        These are the positions of the winning classes. Look them up in `labels`.
    """
    means = rng.integers(-3, 4, 2) + np.array([[0.0, 0], [6, 6]])
    X = means[rng.permutation([0, 1, 1])] + rng.integers(-1, 2, (3, 2))
    model = {"prior": np.array([0.6, 0.4]), "means": means, "covs": np.array([np.eye(2)] * 2)}
    yield Case("three windows", X=X, labels=some_moves(rng, 2), **model)

    prior, means = np.array([0.1, 0.65, 0.25]), rng.uniform(-1, 1, (3, 3)).round(1)
    covs = np.array([scale * some_covariance(rng, 3) for scale in (0.25, 1, 2)])
    model = {"prior": prior, "means": means, "covs": covs}
    for label, labels, X in [
        ("overlapping classes", some_numbers(rng, 3), rng.normal(0, 2.2, (150, 3)).round(1)),
        ("windows far from every class", some_moves(rng, 3), rng.uniform(500, 900, (4, 3)).round()),
    ]:
        columns = [gaussians.gaussian_log_density(X, *fit) for fit in zip(means, covs)]
        scores = np.log(prior) + np.column_stack(columns)
        yield Case(label, X=X[clear_winners(scores, 0.02)], labels=labels, **model)
    turned = {name: np.roll(values, 1, axis=0) for name, values in model.items()}
    yield Case("the widest class first", X=X, labels=labels, **turned)


# No value is halfway between two others, so the nearest one is never a tie.
NO_TIES = np.array([0.0, 1, 3, 4, 9, 10, 12, 13, 27, 28, 30, 31, 36, 37, 39, 40])


@lesson.exercise(
    held_out.held_out_predictions,
    call="""
        def copy_nearest(X_train, y_train, X_new):
            return y_train[np.abs(X_new - X_train.T).argmin(axis=1)]
        held_out_predictions(copy_nearest, X, y, folds)
    """,
    same=Labels(),
)
def cross_validations(rng: Generator) -> Cases:
    """Hint: Loop over `np.unique(folds)`. The mask `folds == fold` marks the rows to predict, and
        `~` turns it into the mask of the rows to train on.
    Hint: Make the array for the result before the loop. Assigning through the mask puts each fold's
        predictions back in their own rows.
    Explanation: One mask does three jobs: its opposite picks the training rows, it picks the rows
        to predict, and it puts their labels back in the right places.

    Mistake scored_on_training_rows: X[~held_out], y[~held_out] -> X, y
        Every row got its own true label back, because the classifier was trained on the rows that
        it was then asked about. Train only on the rows outside the fold.
    Mistake in_fold_order: return predicted[np.argsort(folds, kind="stable")]
        The predictions are right, but they come fold by fold, so they no longer line up with `y`.
        Put each fold's predictions back in that fold's rows.
    Mistake labels_cut_short: np.empty_like(y) -> np.empty(len(y), dtype=str)
        The labels were cut down to their first letters: an array made with `dtype=str` holds one
        character in each entry. Use `np.empty_like(y)`, or `dtype=object`.
    Mistake folds_counted_from_zero: np.unique(folds) -> range(len(set(folds)))
        np.empty_like(y) -> y.copy()
        This works when the folds are numbered 0, 1, 2, ..., but otherwise some rows are never
        predicted, and keep their true labels. Loop over `np.unique(folds)`.
    Mistake true_labels_overwritten: np.empty_like(y) -> y
        The predictions were written into `y` itself, so the later folds were trained on them.
        `predicted = y` makes no copy: start from `np.empty_like(y)`.
    Mistake accuracy_returned: return np.mean(predicted == y)
        This is the accuracy of the predictions. Return the predicted labels, one for each row.
    """
    anything = rng.choice(np.arange(11, 3000), 3, replace=False) * [1, -1, 1]
    for label, labels, folds in [
        ("two folds", some_moves(rng, 6), np.array([0, 1, 0, 1, 0, 1])),
        ("folds of unequal size", some_moves(rng, 8), jumbled(rng, np.arange(3), [2, 3, 3])),
        ("subjects as folds", some_numbers(rng, 16), jumbled(rng, np.r_[1, 2, 5], [7, 4, 5])),
        ("any numbers as folds", some_numbers(rng, 9), jumbled(rng, anything, [3, 4, 2])),
    ]:
        # Every row has a label of its own, so a prediction shows which row it was copied from.
        X = rng.permutation(NO_TIES[: len(folds)])[:, None]
        yield Case(label, X=X, y=rng.permutation(labels), folds=folds)


@lesson.exercise(gaussians.shrink_covariance)
def shrinkages(rng: Generator) -> Cases:
    """Hint: Try the ends: a shrinkage of 0 must give `cov` back, and 1 leave only its diagonal.
    Hint: `np.diag` of a matrix gives its diagonal as a flat array. `np.diag` of a flat array gives
        a matrix with that diagonal, and zeros elsewhere.
    Explanation: The inner `np.diag` takes out the variances, and the outer one makes a matrix of
        them. In the weighted average the variances stay as they are, and everything else is
        multiplied by `1 - shrinkage`.

    Mistake weights_swapped: shrinkage -> (1 - shrinkage)
        The two weights are the wrong way round. A shrinkage of 0 should leave `cov` as it is.
    Mistake flat_diagonal: np.diag(np.diag(cov)) -> np.diag(cov)
        `np.diag(cov)` is a flat array, so numpy added it to every row. Turn it into a diagonal
        matrix with a second `np.diag`.
    Mistake towards_identity: np.diag(np.diag(cov)) -> np.eye(len(cov))
        This shrinks towards the identity matrix, which pulls every variance towards 1, whatever its
        units. The target here is the diagonal of `cov` itself.
    Mistake only_added: (1 - shrinkage) * cov -> cov
        The variances have grown, and the covariances have not shrunk. Multiply `cov` by
        `1 - shrinkage` before you add the diagonal.
    """
    for label, d, shrinkage in [
        ("two features", 2, rng.integers(1, 5) / 10),
        ("four features", 4, rng.integers(55, 95) / 100),
        ("no shrinkage", 3, 0.0),
        ("full shrinkage", 3, 1.0),
    ]:
        yield Case(label, cov=some_covariance(rng, d), shrinkage=shrinkage)
