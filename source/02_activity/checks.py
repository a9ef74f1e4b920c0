"""Cases, hints and known mistakes of lesson 2."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy import ndarray
from numpy.random import Generator
from scipy.stats import multivariate_normal, norm

from course.checking import Case, Cases, Close, Drawing, Labels, Lesson, Parts, Table
from solutions_pkg import (
    accuracy,
    covariance_matrix,
    fit_qda,
    gaussian_log_density,
    held_out_predictions,
    likelihood,
    myqda,
    predict_qda,
    priors,
    shrink_covariance,
)

lesson = Lesson()

MOVES = np.array(["bend", "lift", "press", "reach", "row", "stretch", "swing", "twist"])
# No decision is judged unless the best log score leads the next by this much.
MARGIN = 0.02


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


def clear_cut(scores: ndarray) -> ndarray:
    """Which rows of an (n, K) table of scores have a clear winner."""
    *_, second, best = np.sort(scores).T
    return best - second > MARGIN


@lesson.exercise(
    priors,
    same=Table("class"),
    hints=[
        "Try `value_counts` on a short list in a new cell, and look at what it returns: the "
        "labels are its `.index`, and the counts are its `.values`.",
        "Divide the counts by the number of labels. Build the table with `pd.DataFrame({...})`, "
        "taking both of its columns from the same Series so that they stay in step.",
    ],
    explanation="Grouping the labels by themselves counts them, as `value_counts` would. The names "
    "and the counts come from one Series, so they cannot get out of step. `observed=True` skips "
    "the categories of a categorical column that never occur.",
)
def prior_tables(rng: Generator) -> Cases:
    yield Case("eight labels", classes=jumbled(rng, some_moves(rng, 3), [2, 5, 1]))
    counts = (rng.integers(1, 4, 4) + [3, 9, 0, 6]).tolist()
    yield Case("numbers as labels", classes=jumbled(rng, some_numbers(rng, 4), counts))


prior_tables.harmless(
    "the exercise has no categorical columns",
    "observed=True -> observed=False",
)


@prior_tables.mistake(
    "These are the numbers of windows. A prior is a share: divide each count by the total."
)
def counts_for_priors(classes: ndarray) -> pd.DataFrame:
    labels, counts = np.unique(classes, return_counts=True)
    return pd.DataFrame({"class": labels, "prior": counts})


@prior_tables.mistake(
    "Each count was divided by the number of classes. Divide by the number of labels in "
    "`classes`, so that the priors add up to 1."
)
def divided_by_classes(classes: ndarray) -> pd.DataFrame:
    labels, counts = np.unique(classes, return_counts=True)
    return pd.DataFrame({"class": labels, "prior": counts / len(labels)})


@prior_tables.mistake(
    "The shares are right, but they stand beside the wrong classes. `value_counts` puts the "
    "commonest first, and your names are in sorted order. Take the names from its `.index`."
)
def sorted_names_beside_ranked_shares(classes: ndarray) -> pd.DataFrame:
    shares = pd.Series(classes).value_counts(normalize=True)
    return pd.DataFrame({"class": np.unique(classes), "prior": shares.to_numpy()})


@prior_tables.mistake(
    "The shares are right, but they stand beside the wrong classes. `value_counts` puts the "
    "commonest first, and `unique` lists the names as they appear. Take them from the counts' "
    "`.index`."
)
def seen_names_beside_ranked_shares(classes: ndarray) -> pd.DataFrame:
    shares = pd.Series(classes).value_counts(normalize=True)
    return pd.DataFrame({"class": pd.unique(classes), "prior": shares.to_numpy()})


@lesson.exercise(
    likelihood,
    same=Table("class"),
    hints=[
        '`data.groupby("class")["x"]` splits the values by class. Like the `.max()` above, its '
        "`.mean()` and `.var()` each give a Series with the classes as its index.",
        "Build the data frame from the `.index` of one and the `.to_numpy()` of each. pandas "
        "divides by $n - 1$ unless told otherwise, but numpy needs `ddof=1`.",
    ],
    explanation="`groupby` splits `x` by class, and `mean` and `var` summarise each group. The "
    "`var` of pandas divides by n - 1. `reset_index` turns the classes from the index into a "
    "column.",
)
def likelihood_tables(rng: Generator) -> Cases:
    for label, classes in [
        ("five windows", jumbled(rng, some_moves(rng, 2), [3, 2])),
        ("numbers as labels", jumbled(rng, some_numbers(rng, 3), [4, 7, 5])),
    ]:
        x = rng.choice(np.arange(-20, 60), len(classes), replace=False) / 10
        yield Case(label, data=pd.DataFrame({"x": x, "class": classes}))


likelihood_tables.harmless(
    "the exercise has no categorical columns",
    "observed=True -> observed=False",
)


@likelihood_tables.mistake(
    "The variances were divided by n, and the exercise asks for n - 1. The `var` of numpy divides "
    "by n unless you give it `ddof=1`."
)
def variance_over_n(data: pd.DataFrame) -> pd.DataFrame:
    groups = data.groupby("class")["x"]
    return pd.DataFrame({"mean": groups.mean(), "variance": groups.var(ddof=0)}).reset_index()


@likelihood_tables.mistake(
    "The `variance` column holds the standard deviations. The variance is their square."
)
def deviations_in_the_table(data: pd.DataFrame) -> pd.DataFrame:
    groups = data.groupby("class")["x"]
    return pd.DataFrame({"mean": groups.mean(), "variance": groups.std()}).reset_index()


@likelihood_tables.mistake(
    "Every class has the variance of the whole column. Each needs that of its own rows."
)
def variance_of_all_rows(data: pd.DataFrame) -> pd.DataFrame:
    means = data.groupby("class")["x"].mean()
    return pd.DataFrame({"mean": means, "variance": data["x"].var()}).reset_index()


@likelihood_tables.mistake(
    "The numbers are right, but they stand beside the wrong classes. `groupby` sorts the classes, "
    "and `unique` lists them as they appear. Take the names from the `.index` of the means."
)
def seen_names_beside_sorted_groups(data: pd.DataFrame) -> pd.DataFrame:
    groups = data.groupby("class")["x"]
    numbers = {"mean": groups.mean().to_numpy(), "variance": groups.var().to_numpy()}
    return pd.DataFrame({"class": data["class"].unique(), **numbers})


def plot_likelihoods(ax: Axes, lik: pd.DataFrame, x: ndarray) -> None:
    """Draw each class's normal density over the grid x, with axis labels and a legend."""
    for name, mean, variance in zip(lik["class"], lik["mean"], lik["variance"]):
        ax.plot(x, norm.pdf(x, mean, np.sqrt(variance)), label=name)
    ax.set_xlabel("feature value, x")
    ax.set_ylabel("likelihood, p(x | k)")
    ax.legend()


@lesson.exercise(
    plot_likelihoods,
    call="plot_likelihoods(ax, lik, x)\ndrawing(ax)",
    same=Drawing(),
    hints=[
        'Loop over the rows of the table, for instance with `zip(lik["class"], lik["mean"], '
        'lik["variance"])`, and call `ax.plot` once for each.',
        "The last argument of `norm.pdf` is the standard deviation, and the table holds variances.",
        "`ax.legend()` lists the curves that have a `label`, so call it after the loop.",
    ],
    explanation="One call of `ax.plot` draws one class. `norm.pdf` takes the square root of the "
    "variance, and the legend collects the curves' labels.",
)
def likelihood_plots(rng: Generator) -> Cases:
    # One case only: making a figure takes longer than most whole checks.
    numbers = {"mean": rng.uniform(-1, 1, 3).round(2), "variance": rng.uniform(0.2, 0.7, 3)}
    lik = pd.DataFrame({"class": some_moves(rng, 3)[::-1], **numbers}).round(2)
    yield Case("three classes", lik=lik, x=np.linspace(-2, 3, 11))


likelihood_plots.harmless(
    "the density depends only on the distance between x and the mean",
    "norm.pdf(x, mean, np.sqrt(variance)) -> norm.pdf(mean, x, np.sqrt(variance))",
)


@likelihood_plots.mistake(
    "These are the curves you get when the variance is passed where the standard deviation "
    "belongs. `norm.pdf` needs its square root."
)
def curves_from_variances(ax: Axes, lik: pd.DataFrame, x: ndarray) -> None:
    for name, mean, variance in zip(lik["class"], lik["mean"], lik["variance"]):
        ax.plot(x, norm.pdf(x, mean, variance), label=name)
    ax.set(xlabel="x", ylabel="density")
    ax.legend()


@likelihood_plots.mistake(
    "The curves are right, but a reader cannot tell what they show. Label both axes, with "
    "`ax.set_xlabel` and `ax.set_ylabel`."
)
def axes_unlabelled(ax: Axes, lik: pd.DataFrame, x: ndarray) -> None:
    for name, mean, variance in zip(lik["class"], lik["mean"], lik["variance"]):
        ax.plot(x, norm.pdf(x, mean, np.sqrt(variance)), label=name)
    ax.legend()


@likelihood_plots.mistake(
    "The curves are right, but no legend names them by class. Give each `ax.plot` its class as "
    "`label=`, and call `ax.legend()` after the loop."
)
def legend_missing(ax: Axes, lik: pd.DataFrame, x: ndarray) -> None:
    for name, mean, variance in zip(lik["class"], lik["mean"], lik["variance"]):
        ax.plot(x, norm.pdf(x, mean, np.sqrt(variance)), label=name)
    ax.set(xlabel="x", ylabel="density")


@likelihood_plots.mistake(
    "The curves have the right heights, but they are drawn against 0, 1, 2, ... Give `ax.plot` "
    "the grid `x` as well as the densities."
)
def grid_left_out(ax: Axes, lik: pd.DataFrame, x: ndarray) -> None:
    for name, mean, variance in zip(lik["class"], lik["mean"], lik["variance"]):
        ax.plot(norm.pdf(x, mean, np.sqrt(variance)), label=name)
    ax.set(xlabel="x", ylabel="density")
    ax.legend()


def columns_by_class(lik: pd.DataFrame, prior: pd.DataFrame) -> tuple[ndarray, ...]:
    """The labels, then the priors, means and variances, each as a column."""
    prior_of = dict(zip(prior["class"], prior["prior"]))
    numbers = [[prior_of[label] for label in lik["class"]], lik["mean"], lik["variance"]]
    return lik["class"].to_numpy(), *np.array(numbers)[:, :, None]


def two_tables(
    labels: ndarray, pis: ndarray, means: ndarray, variances: ndarray, order: list[int]
) -> dict[str, pd.DataFrame]:
    return {
        "lik": pd.DataFrame({"class": labels, "mean": means, "variance": variances}),
        "prior": pd.DataFrame({"class": labels[order], "prior": pis[order]}),
    }


@lesson.exercise(
    myqda,
    same=Labels(),
    hints=[
        'First bring the two tables together: `lik.merge(prior, on="class")` pairs the rows by '
        "name, in whatever order they came.",
        "Make a table of scores with a row for each value and a column for each class, by a loop "
        "or by broadcasting as in lesson 1.",
        "Use the formula for the score as it stands, with no `np.exp` and no `norm.pdf`. Then "
        "`argmax` finds each value's best column, which you look up among the class names.",
    ],
    explanation="`merge` pairs the rows by class, whatever their order. The score is the log "
    "joint less a constant, so nothing underflows, and `argmax` picks the best class for each "
    "value.",
)
def one_feature_decisions(rng: Generator) -> Cases:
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
        x = rng.permutation(x[clear_cut(scores)])
        yield Case(label, newdat=x, **two_tables(labels, pis, means, variances, order))

    far = (rng.uniform(500, 900, 2) * [-1, 1]).round()
    tables = two_tables(some_moves(rng, 3), pis, means, variances[[0, 2, 1]], [0, 1, 2])
    yield Case("values far out in the tails", newdat=far, **tables)


one_feature_decisions.harmless(
    "z is squared",
    "np.asarray(newdat)[:, np.newaxis] - means -> means - np.asarray(newdat)[:, np.newaxis]",
)


@one_feature_decisions.mistake(
    "The two tables were matched row by row, so when their orders differ a class gets another's "
    'prior. Match them by name, for instance with `lik.merge(prior, on="class")`.'
)
def matched_by_position(newdat: ndarray, lik: pd.DataFrame, prior: pd.DataFrame) -> ndarray:
    labels, _, means, variances = columns_by_class(lik, prior)
    pis = prior[["prior"]].to_numpy()
    return labels[(np.log(pis) + norm.logpdf(newdat, means, np.sqrt(variances))).argmax(axis=0)]


@one_feature_decisions.mistake(
    "This is right for ordinary values, but far out every density underflows to 0, and the first "
    "class wins the tie. Compute the log score directly, without forming a density."
)
def densities_underflow(newdat: ndarray, lik: pd.DataFrame, prior: pd.DataFrame) -> ndarray:
    labels, pis, means, variances = columns_by_class(lik, prior)
    return labels[(pis * norm.pdf(newdat, means, np.sqrt(variances))).argmax(axis=0)]


@one_feature_decisions.mistake(
    "There are two faults. The tables were matched row by row, and must be matched by class. And "
    "far out the densities underflow to 0, so compute the log score directly."
)
def by_position_and_underflow(newdat: ndarray, lik: pd.DataFrame, prior: pd.DataFrame) -> ndarray:
    labels, _, means, variances = columns_by_class(lik, prior)
    pis = prior[["prior"]].to_numpy()
    return labels[(pis * norm.pdf(newdat, means, np.sqrt(variances))).argmax(axis=0)]


@one_feature_decisions.mistake(
    "These are the labels you get when the variance is used where the standard deviation belongs. "
    "The table holds sigma squared."
)
def variance_for_deviation(newdat: ndarray, lik: pd.DataFrame, prior: pd.DataFrame) -> ndarray:
    labels, pis, means, variances = columns_by_class(lik, prior)
    return labels[(np.log(pis) + norm.logpdf(newdat, means, variances)).argmax(axis=0)]


@one_feature_decisions.mistake(
    "There are three faults. The variance is used where the standard deviation belongs. The tables "
    "are matched row by row, and must be matched by class. And far out the densities underflow."
)
def all_three_traps(newdat: ndarray, lik: pd.DataFrame, prior: pd.DataFrame) -> ndarray:
    labels, _, means, variances = columns_by_class(lik, prior)
    return labels[(prior[["prior"]].to_numpy() * norm.pdf(newdat, means, variances)).argmax(axis=0)]


@one_feature_decisions.mistake(
    "These are the classes with the largest likelihood. The prior was left out, so rare classes "
    "win too often."
)
def prior_left_out(newdat: ndarray, lik: pd.DataFrame, prior: pd.DataFrame) -> ndarray:
    labels, _, means, variances = columns_by_class(lik, prior)
    return labels[norm.logpdf(newdat, means, np.sqrt(variances)).argmax(axis=0)]


@one_feature_decisions.mistake(
    "The prior itself was added to the log-likelihood. In log space, add its logarithm."
)
def raw_prior(newdat: ndarray, lik: pd.DataFrame, prior: pd.DataFrame) -> ndarray:
    labels, pis, means, variances = columns_by_class(lik, prior)
    return labels[(pis + norm.logpdf(newdat, means, np.sqrt(variances))).argmax(axis=0)]


@one_feature_decisions.mistake(
    "The term with the logarithm of the variance is missing. It differs between the classes, and "
    "without it a wide curve pays nothing for being wide."
)
def log_variance_dropped(newdat: ndarray, lik: pd.DataFrame, prior: pd.DataFrame) -> ndarray:
    labels, pis, means, variances = columns_by_class(lik, prior)
    return labels[(np.log(pis) - (newdat - means) ** 2 / (2 * variances)).argmax(axis=0)]


@one_feature_decisions.mistake(
    "These are the positions of the winning classes in the table. Look up their names in its "
    "`class` column."
)
def table_positions(newdat: ndarray, lik: pd.DataFrame, prior: pd.DataFrame) -> ndarray:
    _, pis, means, variances = columns_by_class(lik, prior)
    return (np.log(pis) + norm.logpdf(newdat, means, np.sqrt(variances))).argmax(axis=0)


@lesson.exercise(
    accuracy,
    hints=[
        "`==` on two arrays compares them entry by entry. On two lists it does not, so pass them "
        "through `np.asarray` first.",
        "In arithmetic `True` counts as 1 and `False` as 0. What is the mean of such an array?",
    ],
    explanation="The comparison gives an array of `True` and `False`, and its mean is the share "
    "of `True`.",
)
def accuracies(rng: Generator) -> Cases:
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


@accuracies.mistake("This is the number of right predictions. Divide it by how many there are.")
def number_right(y_true: ndarray, y_pred: ndarray) -> int:
    return sum(true == predicted for true, predicted in zip(y_true, y_pred))


@accuracies.mistake("This is a percentage. Give the accuracy as a share, from 0 to 1.")
def percentage(y_true: ndarray, y_pred: ndarray) -> float:
    return 100 * np.mean(np.asarray(y_true) == np.asarray(y_pred))


@accuracies.mistake("This is the share of wrong predictions. Accuracy is the share of right ones.")
def share_wrong(y_true: ndarray, y_pred: ndarray) -> float:
    return np.mean(np.asarray(y_true) != np.asarray(y_pred))


@accuracies.mistake(
    "This is right for arrays, but `==` on two lists gives one `True` or `False` for the whole "
    "list. Turn them into arrays first, with `np.asarray`."
)
def lists_compared_whole(y_true: ndarray, y_pred: ndarray) -> float:
    return np.mean(y_true == y_pred)


@lesson.exercise(
    covariance_matrix,
    hints=[
        "Start by centring: subtract from each column its own mean, `X.mean(axis=0)`.",
        "Entry `[j, l]` is the sum of the products of centred columns `j` and `l`, over $n - 1$. "
        "One matrix product `@` makes all these sums. Which factor must be transposed for the "
        "result to be `(d, d)`?",
    ],
    explanation="Entry `[j, l]` of `centred.T @ centred` is column `j` times column `l`, summed "
    "over the rows. `np.cov(X, rowvar=False)` gives the same matrix.",
)
def covariances(rng: Generator) -> Cases:
    for label, n, d in [("three windows", 3, 2), ("a square table", 3, 3), ("many windows", 9, 4)]:
        X = rng.choice(np.arange(1, 5 * n * d), (n, d), replace=False) + 10.0 * np.arange(d)
        yield Case(label, X=X)


covariances.harmless(
    "a shift of every row changes no covariance",
    "X - X[0] -> X + X[0]",
    "X - X[0] -> X",
    "X - X[0] -> X[0] - X",
    "X[0] -> X[1]",
)
covariances.harmless(
    "the two signs cancel in the product",
    "shifted - shifted.mean(axis=0) -> shifted.mean(axis=0) - shifted",
)


@covariances.mistake("The sums were divided by n. As with a variance, divide by n - 1.")
def covariance_over_n(X: ndarray) -> ndarray:
    return np.cov(X, rowvar=False, ddof=0)


@covariances.mistake(
    "This matrix compares the rows with each other, and should compare the columns. `np.cov` takes "
    "each row for a feature unless you give it `rowvar=False`."
)
def covariance_of_rows(X: ndarray) -> ndarray:
    return np.cov(X)


@covariances.mistake(
    "The transpose is on the wrong factor, so the result has an entry for each pair of windows. "
    "The product must be (d, n) times (n, d)."
)
def product_of_rows(X: ndarray) -> ndarray:
    centred = X - X.mean(axis=0)
    return centred @ centred.T / (len(X) - 1)


@covariances.mistake(
    "The columns were multiplied as they stand. Subtract each column's mean from it first."
)
def not_centred(X: ndarray) -> ndarray:
    return X.T @ X / (len(X) - 1)


@covariances.mistake(
    "One mean, that of the whole table, was subtracted from everything. Each column needs its own: "
    "`X.mean(axis=0)`."
)
def centred_on_one_mean(X: ndarray) -> ndarray:
    centred = X - X.mean()
    return centred.T @ centred / (len(X) - 1)


@lesson.exercise(
    gaussian_log_density,
    hints=[
        "`L = np.linalg.cholesky(cov)` gives you both hard terms. The log-determinant is twice the "
        "sum of the logarithms of `np.diag(L)`.",
        "`np.linalg.solve(L, B)` solves $L\\mathbf{z} = \\mathbf{b}$ for every *column* of `B`, so "
        "give it the centred rows, transposed. The result is `(d, n)`.",
        "Square that result and sum over its $d$ rows, which leaves one $D^2$ for each window.",
    ],
    explanation="One `solve` with the Cholesky factor turns every centred row into its "
    "$\\mathbf{z}$, as a column of `Z`. The squares of a column add up to its $D^2$, and the "
    "diagonal of `L` gives the determinant.",
)
def log_densities(rng: Generator) -> Cases:
    for label, n, d, away in [
        ("three windows, two features", 3, 2, 0),
        ("as many windows as features", 3, 3, 0),
        ("five features", 7, 5, 0),
        ("windows far from the mean", 2, 3, 400),
    ]:
        mean = rng.choice([-4.0, -2, 1, 3, 5], d, replace=False)
        X = (mean + away + rng.normal(0, 3, (n, d))).round(1)
        yield Case(label, X=X, mean=mean, cov=some_covariance(rng, d))


log_densities.harmless("z is squared", "X - mean -> mean - X")


def squared_distances(X: ndarray, mean: ndarray, matrix: ndarray) -> ndarray:
    return ((X - mean) @ matrix * (X - mean)).sum(axis=1)


@log_densities.mistake(
    "The log-determinant is missing. It is what makes a widely spread class pay for its width."
)
def log_determinant_dropped(X: ndarray, mean: ndarray, cov: ndarray) -> ndarray:
    return -0.5 * (len(mean) * np.log(2 * np.pi) + squared_distances(X, mean, np.linalg.inv(cov)))


@log_densities.mistake(
    "The log-determinant counts only half as much as it should. The logarithms of the diagonal of "
    "L add up to log det L, and log det Sigma is twice that."
)
def log_determinant_halved(X: ndarray, mean: ndarray, cov: ndarray) -> ndarray:
    return multivariate_normal(mean, cov).logpdf(X) + 0.25 * np.linalg.slogdet(cov)[1]


@log_densities.mistake(
    "The distance was computed with the covariance itself, where its inverse belongs. In one "
    "dimension you divide by the variance; here you solve with L."
)
def not_inverted(X: ndarray, mean: ndarray, cov: ndarray) -> ndarray:
    constant = len(mean) * np.log(2 * np.pi) + np.linalg.slogdet(cov)[1]
    return -0.5 * (constant + squared_distances(X, mean, cov))


@log_densities.mistake(
    "The system was solved with the covariance, and the solution then squared, which divides by "
    "the covariance twice. Solve with its Cholesky factor L."
)
def solved_with_covariance(X: ndarray, mean: ndarray, cov: ndarray) -> ndarray:
    constant = len(mean) * np.log(2 * np.pi) + np.linalg.slogdet(cov)[1]
    return -0.5 * (constant + (np.linalg.solve(cov, (X - mean).T) ** 2).sum(axis=0))


@log_densities.mistake(
    "The system was solved with the transpose of L. (The `cholesky` of scipy returns that upper "
    "triangle unless you give it `lower=True`; numpy's returns L.)"
)
def upper_triangle(X: ndarray, mean: ndarray, cov: ndarray) -> ndarray:
    constant = len(mean) * np.log(2 * np.pi) + np.linalg.slogdet(cov)[1]
    Z = np.linalg.solve(np.linalg.cholesky(cov).T, (X - mean).T)
    return -0.5 * (constant + (Z**2).sum(axis=0))


@log_densities.mistake(
    "Every value is off by a constant: log(2 pi) was counted once, and is needed once for each of "
    "the d features."
)
def constant_counted_once(X: ndarray, mean: ndarray, cov: ndarray) -> ndarray:
    return multivariate_normal(mean, cov).logpdf(X) + 0.5 * (len(mean) - 1) * np.log(2 * np.pi)


@log_densities.mistake(
    "log(2 pi) was counted once for each window. The d of the formula is the number of features, "
    "`len(mean)`."
)
def rows_for_features(X: ndarray, mean: ndarray, cov: ndarray) -> ndarray:
    return multivariate_normal(mean, cov).logpdf(X) + 0.5 * (len(mean) - len(X)) * np.log(2 * np.pi)


@log_densities.mistake(
    "The squares of all the windows were added into one number. Each window needs its own squared "
    "distance: give `sum` the axis along which the features lie."
)
def one_distance_for_all(X: ndarray, mean: ndarray, cov: ndarray) -> float:
    constant = len(mean) * np.log(2 * np.pi) + np.linalg.slogdet(cov)[1]
    return -0.5 * (constant + squared_distances(X, mean, np.linalg.inv(cov)).sum())


@log_densities.mistake(
    "`np.linalg.solve` solves for each column, but the windows are the rows of `X - mean`. "
    "Transpose it first, and then add up the squares in each column."
)
def solved_without_transposing(X: ndarray, mean: ndarray, cov: ndarray) -> ndarray:
    constant = len(mean) * np.log(2 * np.pi) + np.linalg.slogdet(cov)[1]
    return -0.5 * (constant + (np.linalg.solve(np.linalg.cholesky(cov), X - mean) ** 2).sum(axis=0))


@log_densities.mistake(
    "This is right near the mean, but far away it gives -inf: the density underflows to 0 before "
    "the logarithm is taken. Add up the three terms of the formula instead."
)
def log_of_density(X: ndarray, mean: ndarray, cov: ndarray) -> ndarray:
    return np.log(multivariate_normal(mean, cov).pdf(X))


Model = tuple[ndarray, ndarray, ndarray, ndarray]


@lesson.exercise(
    fit_qda,
    same=Parts({"labels": Labels(), "prior": Close(), "means": Close(), "covs": Close()}),
    needs=["covariance_matrix"],
    hints=[
        "`np.unique(y)` gives the labels in sorted order, and `X[y == label]` the rows of one "
        "class.",
        "Loop over the labels. From each class's rows take their share of all rows, the mean of "
        "each column, and `covariance_matrix`. `np.array` stacks a list of these into one array.",
    ],
    explanation="The rows are split by class, and each group gives a share, a mean and a "
    "covariance. That is all the training there is: no search, and no iteration.",
)
def fits(rng: Generator) -> Cases:
    for label, y, d in [
        ("two classes, two features", jumbled(rng, some_moves(rng, 2), [4, 3]), 2),
        ("numbers as labels", jumbled(rng, some_numbers(rng, 3), [6, 9, 5]), 4),
    ]:
        X = rng.choice(np.arange(1, 3 * len(y) * d), (len(y), d), replace=False).astype(float)
        yield Case(label, X=X, y=y)


@fits.mistake("`prior` holds the numbers of rows. Divide them by the total, to make shares.")
def counts_in_the_model(X: ndarray, y: ndarray) -> Model:
    labels, prior, means, covs = fit_qda(X, y)
    return labels, prior * len(y), means, covs


@fits.mistake(
    "Every class has the covariance of the whole of `X`. Give `covariance_matrix` only the rows of "
    "that class."
)
def covariance_of_all_rows(X: ndarray, y: ndarray) -> Model:
    labels, prior, means, _ = fit_qda(X, y)
    return labels, prior, means, np.array([covariance_matrix(X) for _ in labels])


@fits.mistake(
    "Each class has one mean for all its features together. It needs one for each feature: "
    "average down the columns, with `axis=0`."
)
def one_mean_for_a_class(X: ndarray, y: ndarray) -> Model:
    labels, prior, means, covs = fit_qda(X, y)
    return labels, prior, means.mean(axis=1), covs


@fits.mistake(
    "The numbers are right, but the classes come in the order in which they first appear. The "
    "exercise asks for sorted order, which `np.unique` gives."
)
def order_of_appearance(X: ndarray, y: ndarray) -> Model:
    labels, prior, means, covs = fit_qda(X, y)
    order = np.searchsorted(labels, pd.unique(y))
    return labels[order], prior[order], means[order], covs[order]


def class_log_densities(X: ndarray, means: ndarray, covs: ndarray) -> ndarray:
    return np.column_stack([gaussian_log_density(X, mean, cov) for mean, cov in zip(means, covs)])


@lesson.exercise(
    predict_qda,
    same=Labels(),
    needs=["gaussian_log_density"],
    hints=[
        "For class `k`, call `gaussian_log_density` on all of `X`, with `means[k]` and `covs[k]`. "
        "What must you add to make that a log joint?",
        "Join the `K` results with `np.column_stack`, and finish as in `myqda`: the best column "
        "of each row, looked up in `labels`.",
    ],
    explanation="Each class scores all the rows at once, which gives one column: its log prior "
    "plus its log density. The best column of each row is looked up in `labels`.",
)
def predictions(rng: Generator) -> Cases:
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
        scores = np.log(prior) + class_log_densities(X, means, covs)
        yield Case(label, X=X[clear_cut(scores)], labels=labels, **model)


@predictions.mistake(
    "These are the classes with the largest likelihood. Add the logarithm of each class's prior."
)
def likelihood_alone(
    X: ndarray, labels: ndarray, prior: ndarray, means: ndarray, covs: ndarray
) -> ndarray:
    return labels[class_log_densities(X, means, covs).argmax(axis=1)]


@predictions.mistake("The prior itself was added to the log density. Add its logarithm.")
def raw_prior_added(
    X: ndarray, labels: ndarray, prior: ndarray, means: ndarray, covs: ndarray
) -> ndarray:
    return labels[(prior + class_log_densities(X, means, covs)).argmax(axis=1)]


@predictions.mistake(
    "The log density was multiplied by the prior. The logarithm of a product is a sum: add the "
    "log prior."
)
def prior_times_log_density(
    X: ndarray, labels: ndarray, prior: ndarray, means: ndarray, covs: ndarray
) -> ndarray:
    return labels[(prior * class_log_densities(X, means, covs)).argmax(axis=1)]


@predictions.mistake(
    "This is right for ordinary windows, but far from every class `np.exp` underflows to 0, and "
    "the first class wins the tie. Compare the logarithms themselves."
)
def back_to_densities(
    X: ndarray, labels: ndarray, prior: ndarray, means: ndarray, covs: ndarray
) -> ndarray:
    return labels[(prior * np.exp(class_log_densities(X, means, covs))).argmax(axis=1)]


@predictions.mistake("These are the positions of the winning classes. Look them up in `labels`.")
def class_positions(
    X: ndarray, labels: ndarray, prior: ndarray, means: ndarray, covs: ndarray
) -> ndarray:
    return (np.log(prior) + class_log_densities(X, means, covs)).argmax(axis=1)


# No value is halfway between two others, so the nearest one is never a tie.
NO_TIES = np.array([0.0, 1, 3, 4, 9, 10, 12, 13, 27, 28, 30, 31, 36, 37, 39, 40])
Classifier = Callable[[ndarray, ndarray, ndarray], ndarray]


@lesson.exercise(
    held_out_predictions,
    call="""
        def copy_nearest(X_train, y_train, X_new):
            return y_train[np.abs(X_new - X_train.T).argmin(axis=1)]
        held_out_predictions(copy_nearest, X, y, folds)
    """,
    same=Labels(),
    hints=[
        "Loop over `np.unique(folds)`. The mask `folds == fold` marks the rows to predict, and "
        "`~` turns it into the mask of the rows to train on.",
        "Make the array for the result before the loop. Assigning through the mask puts each "
        "fold's predictions back in their own rows.",
    ],
    explanation="One mask does three jobs: its opposite picks the training rows, it picks the rows "
    "to predict, and it puts their labels back in the right places.",
)
def cross_validations(rng: Generator) -> Cases:
    for label, labels, folds in [
        ("two folds", some_moves(rng, 6), np.array([0, 1, 0, 1, 0, 1])),
        ("folds of unequal size", some_moves(rng, 8), jumbled(rng, np.arange(3), [2, 3, 3])),
        (
            "subject numbers as folds",
            some_numbers(rng, 16),
            jumbled(rng, np.r_[1, 2, 5], [7, 4, 5]),
        ),
    ]:
        # Every row has a label of its own, so a prediction shows which row it was copied from.
        X = rng.permutation(NO_TIES[: len(folds)])[:, None]
        yield Case(label, X=X, y=rng.permutation(labels), folds=folds)


@cross_validations.mistake(
    "Every row got its own true label back, because the classifier was trained on the rows that "
    "it was then asked about. Train only on the rows outside the fold."
)
def scored_on_training_rows(
    classify: Classifier, X: ndarray, y: ndarray, folds: ndarray
) -> ndarray:
    predicted = np.empty_like(y)
    for fold in np.unique(folds):
        predicted[folds == fold] = classify(X, y, X[folds == fold])
    return predicted


@cross_validations.mistake(
    "The predictions are right, but they come fold by fold, so they no longer line up with `y`. "
    "Put each fold's predictions back in that fold's rows."
)
def in_fold_order(classify: Classifier, X: ndarray, y: ndarray, folds: ndarray) -> ndarray:
    masks = [folds == fold for fold in np.unique(folds)]
    return np.concatenate([classify(X[~mask], y[~mask], X[mask]) for mask in masks])


@cross_validations.mistake(
    "The labels were cut down to their first letters: an array made with `dtype=str` holds one "
    "character in each entry. Use `np.empty_like(y)`, or `dtype=object`."
)
def labels_cut_short(classify: Classifier, X: ndarray, y: ndarray, folds: ndarray) -> ndarray:
    predicted = np.empty(len(y), dtype=str)
    for fold in np.unique(folds):
        mask = folds == fold
        predicted[mask] = classify(X[~mask], y[~mask], X[mask])
    return predicted


@cross_validations.mistake(
    "This works when the folds are numbered 0, 1, 2, ..., but otherwise some rows are never "
    "predicted, and keep their true labels. Loop over `np.unique(folds)`."
)
def folds_counted_from_zero(
    classify: Classifier, X: ndarray, y: ndarray, folds: ndarray
) -> ndarray:
    counted = folds < len(np.unique(folds))
    return np.where(counted, held_out_predictions(classify, X, y, folds), y)


@cross_validations.mistake(
    "The predictions were written into `y` itself, so the later folds were trained on them. "
    "`predicted = y` makes no copy: start from `np.empty_like(y)`."
)
def true_labels_overwritten(
    classify: Classifier, X: ndarray, y: ndarray, folds: ndarray
) -> ndarray:
    for fold in np.unique(folds):
        mask = folds == fold
        y[mask] = classify(X[~mask], y[~mask], X[mask])
    return y


@cross_validations.mistake(
    "This is the accuracy of the predictions. Return the predicted labels, one for each row."
)
def accuracy_returned(classify: Classifier, X: ndarray, y: ndarray, folds: ndarray) -> float:
    return np.mean(held_out_predictions(classify, X, y, folds) == y)


@lesson.exercise(
    shrink_covariance,
    hints=[
        "Try the ends first: a shrinkage of 0 must give `cov` back, and 1 must leave only its "
        "diagonal.",
        "`np.diag` of a matrix gives its diagonal as a flat array. `np.diag` of a flat array gives "
        "a matrix with that diagonal, and zeros elsewhere.",
    ],
    explanation="The inner `np.diag` takes out the variances, and the outer one makes a matrix of "
    "them. In the weighted average the variances stay as they are, and everything else is "
    "multiplied by `1 - shrinkage`.",
)
def shrinkages(rng: Generator) -> Cases:
    for label, d, shrinkage in [
        ("two features", 2, rng.integers(1, 5) / 10),
        ("four features", 4, rng.integers(55, 95) / 100),
        ("no shrinkage", 3, 0.0),
        ("full shrinkage", 3, 1.0),
    ]:
        yield Case(label, cov=some_covariance(rng, d), shrinkage=shrinkage)


@shrinkages.mistake(
    "The two weights are the wrong way round. A shrinkage of 0 should leave `cov` as it is."
)
def weights_swapped(cov: ndarray, shrinkage: float) -> ndarray:
    return shrinkage * cov + (1 - shrinkage) * np.diag(np.diag(cov))


@shrinkages.mistake(
    "`np.diag(cov)` is a flat array, so numpy added it to every row. Turn it into a diagonal "
    "matrix with a second `np.diag`."
)
def flat_diagonal(cov: ndarray, shrinkage: float) -> ndarray:
    return (1 - shrinkage) * cov + shrinkage * np.diag(cov)


@shrinkages.mistake(
    "This shrinks towards the identity matrix, which pulls every variance towards 1, whatever its "
    "units. The target here is the diagonal of `cov` itself."
)
def towards_identity(cov: ndarray, shrinkage: float) -> ndarray:
    return (1 - shrinkage) * cov + shrinkage * np.eye(len(cov))


@shrinkages.mistake(
    "The variances have grown, and the covariances have not shrunk. Multiply `cov` by "
    "`1 - shrinkage` before you add the diagonal."
)
def only_added(cov: ndarray, shrinkage: float) -> ndarray:
    return cov + shrinkage * np.diag(np.diag(cov))
