"""Cases, hints and known mistakes of lesson 3."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from numpy import ndarray
from numpy.random import Generator

from course.checking import Case, Cases, Close, Labels, Lesson
from course.checking.comparisons import Drawing, Parts
from course.checking.comparisons.numeric_text import NumericText
from solutions_pkg import (
    class_summaries,
    confusion_matrix,
    error_rate,
    learning_curve,
    log_evidence,
    naive_bayes_posterior,
    naive_bayes_predict,
    naive_log_likelihood,
)

lesson = Lesson()


def some_priors(rng: Generator, count: int) -> ndarray:
    weights = rng.choice(np.arange(1, 10), count, replace=False)
    return weights / weights.sum()


def some_model(rng: Generator, count: int, d: int) -> dict[str, ndarray]:
    """Variances far from 1, so that none can pass for its own square root."""
    return {
        "means": rng.uniform(0, 4, (count, d)).round(1),
        "variances": rng.choice(np.arange(15, 60), (count, d), replace=False) / 10,
    }


def wide_model(rng: Generator) -> dict[str, ndarray]:
    """Two classes so alike that the posterior stays moderate, though the likelihoods underflow."""
    return {
        "means": rng.normal(0, 0.8, (2, 250)).round(1),
        "variances": rng.uniform(380, 420, (2, 250)).round(),
    }


def some_errors(rng: Generator, percents: list[int]) -> ndarray:
    """Each rate ends in a 3, so that rounding it to fewer places always shows."""
    rates = 10 * rng.choice(np.arange(20, 300), (len(percents), 2), replace=False) + 3
    return np.column_stack([percents, rates / 10_000])


def as_text(rows: ndarray, style: str = "g", gap: str = " ", end: str = "\n") -> str:
    return "".join(gap.join(format(value, style) for value in row) + end for row in rows)


def read_numeric_file(path: str) -> tuple[ndarray, ndarray]:
    """The features (n, d) and the labels (n,) in a file whose last column is the label."""
    rows = np.loadtxt(path)
    return rows[:, :-1], rows[:, -1].astype(int)


@lesson.exercise(
    read_numeric_file,
    same=Parts({"X": Close(), "y": Labels()}),
    call="""
        path = folder / "data.txt"
        path.write_text(text, newline="")
        read_numeric_file(str(path))
    """,
    hints=[
        "`np.loadtxt` reads such a file into one array, and takes any run of spaces or tabs as "
        "one gap. Look at that array's shape.",
        "An index of -1 means the last, and the slice `:-1` means all but the last. Rows come "
        "before the comma, and columns after it.",
    ],
    explanation="`np.loadtxt` splits each line at any whitespace, so tabs, padding and line "
    "endings need no care. Counting from the end finds the label however many features there are.",
)
def reading(rng: Generator) -> Cases:
    def rows(n: int, d: int) -> ndarray:
        return np.column_stack([rng.normal(2, 3, (n, d)).round(1), rng.integers(1, 3, n)])

    yield Case("four rows, two features", text=as_text(rows(4, 2)))
    yield Case("columns padded with spaces", text=as_text(rows(5, 3), "8g"))
    windows = as_text(rows(3, 12), " .3e", "\t", "\t\r\n")
    yield Case("tabs, with one at the end of each line", text=windows)


@reading.mistake(
    "The first observation is missing: it was skipped, or taken for a heading. This file has "
    "none. (pandas needs `header=None` to be told so.)"
)
def first_row_lost(path: str) -> tuple[ndarray, ndarray]:
    rows = np.loadtxt(path, skiprows=1)
    return rows[:, :-1], rows[:, -1]


@reading.mistake(
    "The label is still the last column of `X`. A classifier would be handed the answer as one of "
    "its features."
)
def label_left_in(path: str) -> tuple[ndarray, ndarray]:
    rows = np.loadtxt(path)
    return rows, rows[:, -1]


@reading.mistake(
    "The last row was split off, not the last column. A single index picks rows: columns need "
    "`[:, ...]`."
)
def last_row_split_off(path: str) -> tuple[ndarray, ndarray]:
    rows = np.loadtxt(path)
    return rows[:-1], rows[-1]


@reading.mistake(
    "`y` is a column of shape (n, 1), which would broadcast against flat arrays and give nonsense. "
    "An index in place of a slice makes it flat."
)
def labels_as_column(path: str) -> tuple[ndarray, ndarray]:
    rows = np.loadtxt(path)
    return rows[:, :-1], rows[:, -1:]


@lesson.exercise(
    class_summaries,
    same=Parts({"priors": Close(), "means": Close(), "sigmas": Close()}),
    hints=[
        "Loop over `labels`. `X[y == label]` is the table of that class's rows.",
        "You want one number for each column of that table, so work down the rows: `axis=0`. "
        "Remember `ddof=1`.",
        "Collect each class's results in three lists, and turn them into arrays at the end.",
    ],
    explanation="A mask picks out one class's rows, and `axis=0` summarises each of their "
    "columns on its own, which is all that naive Bayes needs.",
)
def summaries(rng: Generator) -> Cases:
    for label, labels, counts, d in [
        ("two classes, two features", [1, 2], [2, 3], 2),
        ("labels that are not in sorted order", ["oak", "ash", "elm"], [6, 3, 4], 4),
        ("one feature", [7, 0], [4, 9], 1),
    ]:
        y = rng.permutation(np.array(labels).repeat(counts))
        X = rng.choice(np.arange(1, 90), (len(y), d), replace=False) / 2
        yield Case(label, X=X, y=y, labels=np.array(labels))


@summaries.mistake(
    "The deviations were found with divisor n. numpy's `std` needs `ddof=1` to divide by n - 1."
)
def divided_by_n(X: ndarray, y: ndarray, labels: ndarray) -> tuple[ndarray, ...]:
    priors, means, _ = class_summaries(X, y, labels)
    return priors, means, np.array([X[y == label].std(axis=0) for label in labels])


@summaries.mistake("The third result holds variances. This exercise asks for their square roots.")
def variances_returned(X: ndarray, y: ndarray, labels: ndarray) -> tuple[ndarray, ...]:
    priors, means, sigmas = class_summaries(X, y, labels)
    return priors, means, sigmas**2


@summaries.mistake(
    "Each class has one mean and one deviation, of all its features mixed together. Give "
    "`axis=0` to get one for each feature."
)
def no_axis(X: ndarray, y: ndarray, labels: ndarray) -> tuple[ndarray, ...]:
    groups = [X[y == label] for label in labels]
    means, sigmas = [rows.mean() for rows in groups], [rows.std(ddof=1) for rows in groups]
    return class_summaries(X, y, labels)[0], np.array(means), np.array(sigmas)


@summaries.mistake(
    "The classes are in sorted order, as `np.unique` and `groupby` leave them. They must be in "
    "the order of `labels`."
)
def classes_sorted(X: ndarray, y: ndarray, labels: ndarray) -> tuple[ndarray, ...]:
    return class_summaries(X, y, np.sort(labels))


@summaries.mistake("The first result holds counts. A prior is a class's share of all the rows.")
def counts_for_priors(X: ndarray, y: ndarray, labels: ndarray) -> tuple[ndarray, ...]:
    priors, means, sigmas = class_summaries(X, y, labels)
    return priors * len(y), means, sigmas


@lesson.exercise(
    naive_log_likelihood,
    hints=[
        "Take one class at a time. `X - means[k]` broadcasts to `(n, d)`: every feature of every "
        "row, less that class's mean.",
        "Work out the bracket of the formula for that whole `(n, d)` table, then add over the "
        "features with `axis=1`. That gives one column of the result.",
    ],
    explanation="For one class, `log_densities` has an entry for every row and feature. Adding "
    "along a row multiplies its densities without ever forming one, so none can underflow.",
)
def log_likelihoods(rng: Generator) -> Cases:
    for label, n, count, d in [
        ("three rows, two classes, two features", 3, 2, 2),
        ("one row", 1, 3, 4),
        ("one feature", 5, 2, 1),
    ]:
        yield Case(label, X=rng.uniform(-1, 5, (n, d)).round(1), **some_model(rng, count, d))
    yield Case("hundreds of features", X=rng.normal(0, 20, (2, 250)).round(), **wide_model(rng))
    far = rng.uniform(200, 900, (1, 2)).round()
    yield Case("a row far from every class", X=far, **some_model(rng, 2, 2))


log_likelihoods.harmless("the difference is squared", "X - mean -> mean - X")


def log_densities(X: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    """Of each row, class and feature: (n, K, d)."""
    return -0.5 * (np.log(2 * np.pi * variances) + (X[:, None] - means) ** 2 / variances)


@log_likelihoods.mistake(
    "This is right for a few features, but gives -inf for hundreds: the product underflows before "
    "its logarithm is taken. Add logarithms instead, and never multiply over the features."
)
def log_of_product(X: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    return np.log(np.exp(log_densities(X, means, variances)).prod(axis=2))


@log_likelihoods.mistake(
    "This gives -inf for a row far from the means: a single feature's density underflows before "
    "its logarithm is taken. Use the formula for the logarithm itself, with no `exp` in it."
)
def log_of_each_density(X: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    return np.log(np.exp(log_densities(X, means, variances))).sum(axis=2)


@log_likelihoods.mistake(
    "The variances were used as standard deviations. They are already squared. (scipy's `norm` "
    "wants their square roots.)"
)
def variances_squared(X: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    return log_densities(X, means, variances**2).sum(axis=2)


@log_likelihoods.mistake(
    "The term log(2 pi variance) is missing. It differs between the classes, and without it a "
    "wide curve pays nothing for being wide."
)
def width_term_dropped(X: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    return -0.5 * ((X[:, None] - means) ** 2 / variances).sum(axis=2)


@log_likelihoods.mistake(
    "The factor 2 pi is missing inside the logarithm. Your posteriors would be right, since it is "
    "the same for every class, but the likelihood and the evidence would not."
)
def two_pi_dropped(X: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    return -0.5 * (np.log(variances) + (X[:, None] - means) ** 2 / variances).sum(axis=2)


@log_likelihoods.mistake(
    "The logarithms were multiplied over the features. Densities multiply, so their logarithms add."
)
def logs_multiplied(X: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    return log_densities(X, means, variances).prod(axis=2)


@log_likelihoods.mistake(
    "The table is transposed: it has a row for each class. It should have a row for each row of X."
)
def row_for_each_class(X: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    return log_densities(X, means, variances).sum(axis=2).T


@lesson.exercise(
    log_evidence,
    rules_out=["scipy.special.logsumexp"],
    hints=[
        "Start with the `(n, K)` table of scores $s_k$: the log priors plus the log-likelihoods.",
        "Each row has its own $m$, the `max` along `axis=1`. To subtract it from the table, make "
        "it a column first, with `[:, np.newaxis]`.",
        "Exponentiate what is left, add along each row, take the logarithm, and put $m$ back.",
    ],
    explanation="After the subtraction each row's best score is 0, so its sum of exponentials is "
    "between 1 and K, and its logarithm is safe. Adding the largest score back undoes the shift.",
)
def evidences(rng: Generator) -> Cases:
    def near(n: int, count: int) -> ndarray:
        return -rng.choice(np.arange(5, 45), (n, count), replace=False) / 10

    yield Case("three rows, two classes", priors=some_priors(rng, 2), log_likelihood=near(3, 2))
    for label, table in [
        ("one row", near(1, 3)),
        ("very small likelihoods", near(3, 3) - 2000),
        ("rows of very different sizes", near(3, 2) - [[0], [1500], [4000]]),
        ("classes of very different sizes", near(2, 3) - [0, 0, 3000]),
    ]:
        yield Case(label, priors=some_priors(rng, table.shape[1]), log_likelihood=table)


@evidences.mistake(
    "This is right for ordinary numbers, but gives -inf for very small likelihoods: `exp` "
    "underflows. Subtract each row's largest score before you exponentiate."
)
def not_shifted(priors: ndarray, log_likelihood: ndarray) -> ndarray:
    return np.log(np.exp(log_likelihood) @ priors)


@evidences.mistake(
    "One maximum was taken for the whole table, so rows far below the best row still underflow. "
    "Each row needs its own: `axis=1`."
)
def one_shift(priors: ndarray, log_likelihood: ndarray) -> ndarray:
    scores = np.log(priors) + log_likelihood
    return scores.max() + np.log(np.exp(scores - scores.max()).sum(axis=1))


@evidences.mistake("The largest score was subtracted, but not added back at the end.")
def shift_not_undone(priors: ndarray, log_likelihood: ndarray) -> ndarray:
    return log_evidence(priors, log_likelihood) - (np.log(priors) + log_likelihood).max(axis=1)


@evidences.mistake(
    "The scores themselves were added, which multiplies the joint densities. The evidence is their "
    "sum, and the logarithm of a sum is not the sum of the logarithms."
)
def scores_added(priors: ndarray, log_likelihood: ndarray) -> ndarray:
    return (np.log(priors) + log_likelihood).sum(axis=1)


@evidences.mistake("The priors were left out. The evidence weights each likelihood by its prior.")
def unweighted(priors: ndarray, log_likelihood: ndarray) -> ndarray:
    return log_evidence(np.ones(len(priors)), log_likelihood)


@evidences.mistake(
    "The priors themselves were added to the log-likelihoods. In log space, add their logarithms."
)
def raw_priors(priors: ndarray, log_likelihood: ndarray) -> ndarray:
    return log_evidence(np.exp(priors), log_likelihood)


@evidences.mistake(
    "The numbers are right, but they are a column of shape (n, 1). The result should be flat, (n,)."
)
def evidence_as_column(priors: ndarray, log_likelihood: ndarray) -> ndarray:
    return log_evidence(priors, log_likelihood)[:, None]


@evidences.mistake(
    "The result is an (n, n) table: a column of maxima, (n, 1), was added to a flat array, (n,), "
    "and the two were broadcast. Make the maxima flat before you add them back."
)
def column_added_back(priors: ndarray, log_likelihood: ndarray) -> ndarray:
    scores = np.log(priors) + log_likelihood
    largest = scores.max(axis=1, keepdims=True)
    return largest + np.log(np.exp(scores - largest).sum(axis=1))


@lesson.exercise(
    naive_bayes_posterior,
    needs=["naive_log_likelihood", "log_evidence"],
    hints=[
        "Your last two functions give two of the three terms, and `np.log(priors)` is the third.",
        "The log evidence has one number for each row, so make it a column before you subtract. "
        "Only then call `np.exp`.",
    ],
    explanation="This is Bayes' rule with the product turned into a sum and the division into a "
    "subtraction. The huge negative parts cancel before `exp` sees them.",
)
def posteriors(rng: Generator) -> Cases:
    for label, n, count, d in [
        ("two rows, two classes, two features", 2, 2, 2),
        ("one row", 1, 3, 2),
        ("more rows than classes", 6, 4, 3),
    ]:
        X = rng.uniform(-1, 5, (n, d)).round(1)
        yield Case(label, X=X, priors=some_priors(rng, count), **some_model(rng, count, d))
    X = rng.normal(0, 20, (3, 250)).round()
    yield Case("hundreds of features", X=X, priors=some_priors(rng, 2), **wide_model(rng))


@posteriors.mistake(
    "This is right for a few features, but with hundreds it is 0/0. Subtract the log evidence "
    "first, and call `exp` last."
)
def exp_too_soon(X: ndarray, priors: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    joint = priors * np.exp(naive_log_likelihood(X, means, variances))
    return joint / joint.sum(axis=1, keepdims=True)


@posteriors.mistake("These are the logarithms of the posteriors. Finish with `np.exp`.")
def still_logs(X: ndarray, priors: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    table = naive_log_likelihood(X, means, variances)
    return np.log(priors) + table - log_evidence(priors, table)[:, None]


@posteriors.mistake(
    "The rows do not add up to 1: this is likelihood over evidence. The prior is inside the "
    "evidence, but it belongs in the numerator too."
)
def no_prior_on_top(X: ndarray, priors: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    return naive_bayes_posterior(X, priors, means, variances) / priors


@posteriors.mistake(
    "The rows add up to 1, but the priors were left out, so all classes count as equally common."
)
def equal_priors(X: ndarray, priors: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    return naive_bayes_posterior(X, np.ones(len(priors)), means, variances)


@posteriors.mistake(
    "This is prior times likelihood, the joint density. The posterior is its share of the evidence."
)
def joint_returned(X: ndarray, priors: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    return priors * np.exp(naive_log_likelihood(X, means, variances))


@posteriors.mistake(
    "The log evidence was subtracted as a flat array, which numpy lines up with the classes, not "
    "with the rows. Make it a column first: `[:, np.newaxis]`."
)
def evidence_left_flat(X: ndarray, priors: ndarray, means: ndarray, variances: ndarray) -> ndarray:
    table = naive_log_likelihood(X, means, variances)
    return np.exp(np.log(priors) + table - log_evidence(priors, table))


@lesson.exercise(
    naive_bayes_predict,
    same=Labels(),
    needs=["class_summaries", "naive_log_likelihood", "log_evidence", "naive_bayes_posterior"],
    hints=[
        "`np.unique` finds the labels. Fit on the training rows, and score the new ones.",
        "`class_summaries` gives standard deviations. What do the later functions take?",
        "`argmax` gives each row's best column, and the labels say which class that column is.",
    ],
    explanation="Fit, score, and pick the best column. The largest posterior does equally well, "
    "but the evidence is the same for every class, so a label does not need it.",
)
def predictions(rng: Generator) -> Cases:
    def case(label: str, X: ndarray, y: ndarray, X_new: ndarray) -> Case:
        priors, means, sigmas = class_summaries(X, y, np.unique(y))
        ranked = np.sort(np.log(priors) + naive_log_likelihood(X_new, means, sigmas**2))
        clear = ranked[:, -1] - ranked[:, -2] > 0.01
        return Case(label, X_train=X, y_train=y, X_new=X_new[clear])

    shift = rng.integers(0, 9)
    X = shift + np.array([[1.0, 2], [2, 4], [3, 3], [7, 8], [9, 6]])
    X_new = shift + rng.permutation([[2, 3], [8, 8], [7, 6]])
    yield case("two classes far apart", X, np.array([1, 1, 1, 2, 2]), X_new)

    k = rng.permutation(np.repeat([0, 1, 2], [5, 10, 30]))
    X = rng.normal(3.0 * k[:, None], [4, 7], (45, 2)).round(2)
    X_new = rng.normal(2, [5, 8], (120, 2)).round(1)
    yield case("three classes that overlap", X, np.array(["oak", "ash", "elm"])[k], X_new)

    k = np.tile([0, 1], 6)
    X = rng.normal(3e4 * k[:, None], 1e4, (12, 100)).round(1)
    yield case("a hundred features", X[:9], 10 * k[:9] + 10, X[9:])


@predictions.mistake(
    "These are the positions of the winning columns. Look them up in the array of labels."
)
def positions(X_train: ndarray, y_train: ndarray, X_new: ndarray) -> ndarray:
    return np.searchsorted(np.unique(y_train), naive_bayes_predict(X_train, y_train, X_new))


@predictions.mistake(
    "The standard deviations were passed where the variances belong. Square them first."
)
def sigmas_not_squared(X_train: ndarray, y_train: ndarray, X_new: ndarray) -> ndarray:
    labels = np.unique(y_train)
    priors, means, sigmas = class_summaries(X_train, y_train, labels)
    return labels[naive_bayes_posterior(X_new, priors, means, sigmas).argmax(axis=1)]


@predictions.mistake(
    "These are the classes with the largest likelihood. The decision goes by the posterior, in "
    "which the priors count too."
)
def largest_likelihood(X_train: ndarray, y_train: ndarray, X_new: ndarray) -> ndarray:
    labels = np.unique(y_train)
    _, means, sigmas = class_summaries(X_train, y_train, labels)
    return labels[naive_log_likelihood(X_new, means, sigmas**2).argmax(axis=1)]


@predictions.mistake("These are labels for the training rows. It is `X_new` that needs them.")
def training_rows_labelled(X_train: ndarray, y_train: ndarray, X_new: ndarray) -> ndarray:
    return naive_bayes_predict(X_train, y_train, X_train)


def some_predictions(rng: Generator, labels: ndarray, n: int, wrong: int) -> dict[str, ndarray]:
    true = rng.integers(0, len(labels), n)
    # Mostly one step on, so that the confusion matrix is never symmetric.
    steps = rng.permutation(np.repeat([0, 1, -1], [n - wrong, wrong - wrong // 4, wrong // 4]))
    return {"y_true": labels[true], "y_pred": labels[(true + steps) % len(labels)]}


@lesson.exercise(
    error_rate,
    hints=[
        "`!=` compares two arrays entry by entry, and gives an array of True and False.",
        "True counts as 1 and False as 0. What is the mean of such an array?",
    ],
    explanation="The comparison marks each wrong prediction with a 1, and the mean of those marks "
    "is their share.",
)
def rates(rng: Generator) -> Cases:
    extra, few, several = rng.integers([0, 1, 3], [20, 3, 10]).tolist()
    for label, labels, n, wrong in [
        ("five predictions", [1, 2], 5, few),
        ("three classes", [1, 4, 9], 21 + extra, several),
        ("labels that are words", ["oak", "ash"], 40 - extra, several),
        ("nothing wrong", [1, 2], 4, 0),
    ]:
        yield Case(label, **some_predictions(rng, np.array(labels), n, wrong))


@rates.mistake("This is the accuracy, the share that is right. The error rate is the rest.")
def share_right(y_true: ndarray, y_pred: ndarray) -> float:
    return 1 - error_rate(y_true, y_pred)


@rates.mistake("This is the number of errors. Divide it by the number of predictions.")
def errors_counted(y_true: ndarray, y_pred: ndarray) -> float:
    return error_rate(y_true, y_pred) * len(y_true)


@rates.mistake("This is a percentage. The error rate is a share, from 0 to 1.")
def percentage(y_true: ndarray, y_pred: ndarray) -> float:
    return 100 * error_rate(y_true, y_pred)


@rates.mistake(
    "The labels were subtracted, which works only for two classes numbered one apart. Labels are "
    "names: ask only whether they differ."
)
def labels_subtracted(y_true: ndarray, y_pred: ndarray) -> float:
    return np.abs(y_true - y_pred).mean()


@lesson.exercise(
    confusion_matrix,
    hints=[
        "Fill a `(K, K)` table with two loops over `labels`: the outer one for the true class, the "
        "inner one for the predicted class.",
        "`&` combines two masks, each in its own brackets, and the sum of a mask counts its Trues.",
    ],
    explanation="Row `j` is about the observations that truly have label `j`. A mask picks out "
    "what those were called, and each entry counts one of the labels among them.",
)
def confusions(rng: Generator) -> Cases:
    order = rng.permutation(7)
    y_true, y_pred = np.array([[1, 1, 1, 1, 2, 2, 2], [1, 1, 1, 2, 1, 1, 2]])[:, order]
    yield Case("two classes", y_true=y_true, y_pred=y_pred, labels=np.array([1, 2]))
    trees = np.array(["oak", "ash", "elm"])
    unsorted = some_predictions(rng, trees, 41, 13)
    yield Case("labels that are not in sorted order", **unsorted, labels=trees)
    absent = some_predictions(rng, np.array([0, 5, 9]), 20, 7)
    yield Case("a class that never occurs", **absent, labels=np.array([0, 3, 5, 9]))


@confusions.mistake(
    "The matrix is transposed. Rows are the true classes, and columns the predicted ones."
)
def transposed(y_true: ndarray, y_pred: ndarray, labels: ndarray) -> ndarray:
    return confusion_matrix(y_true, y_pred, labels).T


@confusions.mistake("The rows and columns are in sorted order. Keep the order of `labels`.")
def labels_sorted(y_true: ndarray, y_pred: ndarray, labels: ndarray) -> ndarray:
    return confusion_matrix(y_true, y_pred, np.sort(labels))


@confusions.mistake(
    "The classes were taken from the data, so they come out sorted, and one that never occurs has "
    "no row. Take them from `labels`."
)
def labels_ignored(y_true: ndarray, y_pred: ndarray, labels: ndarray) -> ndarray:
    return confusion_matrix(y_true, y_pred, np.union1d(y_true, y_pred))


@confusions.mistake(
    "No entry is above 1. Either you set an entry where you should add to it, or you used `+= 1` "
    "with arrays of positions, which counts a repeated position only once."
)
def counted_once(y_true: ndarray, y_pred: ndarray, labels: ndarray) -> ndarray:
    return np.minimum(confusion_matrix(y_true, y_pred, labels), 1)


@confusions.mistake(
    "Every row holds the totals of all the rows. `[[0] * K] * K` is one list K times over, so "
    "adding to one row adds to them all. Start from `np.zeros((K, K))`."
)
def rows_shared(y_true: ndarray, y_pred: ndarray, labels: ndarray) -> ndarray:
    return np.tile(confusion_matrix(y_true, y_pred, labels).sum(axis=0), (len(labels), 1))


@lesson.exercise(
    learning_curve,
    needs=["error_rate"],
    call="""
        def classify(X_train, y_train, X_new):
            return np.where(X_new[:, 0] > X_train[y_train == 2, 0].mean(), 2, 1)
        learning_curve(X, y, percents, classify)
    """,
    hints=[
        "For each percentage, find the number of training rows, `cut`. `[:cut]` and `[cut:]` then "
        "split both `X` and `y`.",
        "Call `classify` twice, with the same training rows both times. Only the rows to be "
        "labelled change: first the training rows themselves, then the test rows.",
    ],
    explanation="Both errors belong to one model, fitted to the first `cut` rows alone. The two "
    "slices never overlap, so the test rows are new to it.",
)
def curves(rng: Generator) -> Cases:
    def rows(n: int, d: int) -> dict[str, ndarray]:
        y = rng.permutation(np.arange(n) % 2 + 1)
        y[[0, -1]] = 2
        # A drift down the rows, so that training on any other rows gives another rule.
        drift = np.linspace(0, 3, n)
        return {"X": rng.normal((y + drift)[:, None], 1, (n, d)).round(1), "y": y}

    yield Case("ten rows, one split", **rows(10, 1), percents=[60])
    yield Case("several splits", **rows(80, 2), percents=[25, 50, 75])
    yield Case("splits that must be rounded down", **rows(57, 1), percents=[10, 33, 70, 89])


curves.harmless("`int` rounds down too", "len(y) * percent // 100 -> len(y) * percent / 100")
curves.harmless(
    "two labels differ whichever comes first",
    *(
        f"error_rate({true}, {called}) -> error_rate({called}, {true})"
        for true, called in [
            ("y_train", "classify(X_train, y_train, X_train)"),
            ("y_test", "classify(X_train, y_train, X_test)"),
        ]
    ),
)


@curves.mistake(
    "The model was trained on all the rows, so it had already seen the test rows. Give `classify` "
    "only the training rows to learn from."
)
def trained_on_all(X: ndarray, y: ndarray, percents: list[int], classify: Callable) -> ndarray:
    return learning_curve(X, y, np.array(percents), lambda _, __, X_new: classify(X, y, X_new))


@curves.mistake(
    "The test error comes from a second model, trained on the test rows themselves. Both errors "
    "must come from the model of the training rows."
)
def trained_on_test(X: ndarray, y: ndarray, percents: list[int], classify: Callable) -> ndarray:
    table = learning_curve(X, y, np.array(percents), classify)
    for row, percent in zip(table, percents):
        cut = len(y) * percent // 100
        row[2] = error_rate(y[cut:], classify(X[cut:], y[cut:], X[cut:]))
    return table


@curves.mistake(
    "The test error was measured on all the rows, training rows included. Use only the rows after "
    "the cut."
)
def tested_on_all(X: ndarray, y: ndarray, percents: list[int], classify: Callable) -> ndarray:
    table = learning_curve(X, y, np.array(percents), classify)
    for row, percent in zip(table, percents):
        cut = len(y) * percent // 100
        row[2] = error_rate(y, classify(X[:cut], y[:cut], X))
    return table


@curves.mistake("The number of training rows was rounded to the nearest. Round it down.")
def cut_rounded(X: ndarray, y: ndarray, percents: list[int], classify: Callable) -> ndarray:
    table = learning_curve(X, y, np.array(percents) + 50 / len(y), classify)
    return np.column_stack([percents, table[:, 1:]])


@curves.mistake("The two errors are in the wrong order: the training error comes first.")
def errors_swapped(X: ndarray, y: ndarray, percents: list[int], classify: Callable) -> ndarray:
    return learning_curve(X, y, np.array(percents), classify)[:, [0, 2, 1]]


@curves.mistake(
    "These are the errors of naive Bayes, whatever classifier is passed in. Call `classify`, not "
    "`naive_bayes_predict`."
)
def classify_ignored(X: ndarray, y: ndarray, percents: list[int], classify: Callable) -> ndarray:
    return learning_curve(X, y, np.array(percents), naive_bayes_predict)


def write_error_table(path: str, table: ndarray) -> None:
    """Write an (m, 3) table as text, one line for each row, in place of what the file held."""
    np.savetxt(path, table, fmt="%g", header="percent training_error test_error")


@lesson.exercise(
    write_error_table,
    same=NumericText(Close(atol=1e-4)),
    call="""
        path = folder / "errors.dat"
        path.write_text(old_text)
        write_error_table(str(path), table)
        path.read_text()
    """,
    hints=[
        "`np.loadtxt` has a partner that writes. Try `np.savetxt?` in a cell, and look at `fmt`, "
        "which can make the file easier to read.",
        'By hand: open the file in a `with` block with mode `"w"`, and for each row write its '
        'three numbers with spaces between them and `"\\n"` after them.',
    ],
    explanation="`np.savetxt` replaces the file, puts spaces between the numbers, and starts the "
    "heading with `#`, which `np.loadtxt` skips. `%g` keeps six significant digits.",
)
def writing(rng: Generator) -> Cases:
    yield Case("two rows", old_text="", table=some_errors(rng, [20, 80]))
    old_text = as_text(some_errors(rng, [50]))
    table = some_errors(rng, [10, 30, 50, 70])
    yield Case("a file that already holds a table", old_text=old_text, table=table)


@writing.mistake(
    "Nothing was written to the file at `path`. Use that argument, not a file name of your own."
)
def path_ignored(path: str, table: ndarray) -> None:
    np.savetxt(Path(path).with_name("other.dat"), table)


@writing.mistake(
    "The new rows were added after the old ones, so the table would grow each time the cell is "
    'run. Open the file with mode "w", not "a".'
)
def appended(path: str, table: ndarray) -> None:
    with open(path, "a") as file:
        np.savetxt(file, table)


@writing.mistake(
    'Only the last row is in the file. Mode "w" empties it each time it is opened, so open it '
    "once, outside the loop."
)
def reopened(path: str, table: ndarray) -> None:
    for row in table:
        np.savetxt(path, [row])


@writing.mistake("The errors were rounded to two decimal places. Keep at least four.")
def two_places(path: str, table: ndarray) -> None:
    np.savetxt(path, table, fmt="%.2f")


def plot_error_table(ax: Axes, path: str) -> None:
    """Draw the training and test errors in the file at path against the percentage."""
    percents, training_errors, test_errors = np.loadtxt(path).T
    ax.plot(percents, training_errors, "o--", label="training")
    ax.plot(percents, test_errors, "o-", label="test")
    ax.set_xlabel("rows used for training (%)")
    ax.set_ylabel("error rate")
    ax.legend()


@lesson.exercise(
    plot_error_table,
    same=Drawing(),
    call="""
        path = folder / "errors.dat"
        path.write_text(text)
        plot_error_table(ax, str(path))
        drawing(ax)
    """,
    hints=[
        "`np.loadtxt` skips a `#` heading by itself. Column 0 goes along the x axis, for both "
        "curves.",
        "Call `ax.plot` twice, each time with a `label=`. Labels only appear once you call "
        "`ax.legend()`.",
    ],
    explanation="Transposing the table lets its three columns be unpacked by name. Drawing both "
    "curves on the same axes shows the gap between them, which is what a learning curve is for.",
)
def plotting(rng: Generator) -> Cases:
    yield Case("three rows", text=as_text(some_errors(rng, [20, 50, 80])))
    heading = "# percent training_error test_error\n"
    table = some_errors(rng, [5, 10, 30, 60, 90])
    yield Case("a file with a heading", text=heading + as_text(table))


@plotting.mistake(
    "The curves have each other's names. Column 1 is the training error, and column 2 the test "
    "error."
)
def names_swapped(ax: Axes, path: str) -> None:
    table = np.loadtxt(path)
    ax.plot(table[:, 0], table[:, 1:], label=["test", "training"])
    ax.set(xlabel="percent", ylabel="error rate")
    ax.legend()


@plotting.mistake(
    "The errors are drawn against the row numbers 0, 1, 2 and so on. Give `ax.plot` the "
    "percentages as its first argument."
)
def against_row_numbers(ax: Axes, path: str) -> None:
    ax.plot(np.loadtxt(path)[:, 1:], label=["training", "test"])
    ax.set(xlabel="percent", ylabel="error rate")
    ax.legend()


@plotting.mistake(
    "The numbers were plotted as text, so matplotlib spaced them evenly, like names. Turn each "
    "into a `float`, or read the file with `np.loadtxt`."
)
def plotted_as_text(ax: Axes, path: str) -> None:
    percents, training_errors, test_errors = np.loadtxt(path, dtype=str).T
    ax.plot(percents, training_errors, label="training")
    ax.plot(percents, test_errors, label="test")
    ax.set(xlabel="percent", ylabel="error rate")
    ax.legend()


@plotting.mistake(
    'The curves are right, but no legend calls them "training" and "test". Give each its '
    "`label=`, and then call `ax.legend()`."
)
def no_legend(ax: Axes, path: str) -> None:
    table = np.loadtxt(path)
    ax.plot(table[:, 0], table[:, 1:])
    ax.set(xlabel="percent", ylabel="error rate")
