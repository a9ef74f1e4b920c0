"""Cases, hints and known mistakes of lesson 3."""

import numpy as np
from matplotlib.axes import Axes
from numpy import ndarray
from numpy.random import Generator

from course.checking import Case, Cases, Close, Labels, Lesson, clear_winners, unequal_shares
from course.checking.comparisons import Drawing, Parts
from course.checking.comparisons.numeric_text import NumericText
from solutions_pkg import errors, naive_bayes

lesson = Lesson()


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
)
def reading(rng: Generator) -> Cases:
    """Hint: `np.loadtxt` reads such a file into one array, and takes any run of spaces or tabs as
        one gap. Look at that array's shape.
    Hint: An index of -1 means the last, and the slice `:-1` means all but the last. Rows come
        before the comma, and columns after it.
    Explanation: `np.loadtxt` splits each line at any whitespace, so tabs, padding and line endings
        need no care. Counting from the end finds the label however many features there are.

    Mistake first_row_lost: np.loadtxt(path) -> np.loadtxt(path, skiprows=1)
        The first observation is missing: it was skipped, or taken for a heading. This file has
        none. (pandas needs `header=None` to be told so.)
    Mistake label_left_in: rows[:, :-1] -> rows
        The label is still the last column of `X`. A classifier would be handed the answer as one of
        its features.
    Mistake last_row_split_off: return rows[:-1], rows[-1]
        The last row was split off, not the last column. A single index picks rows: columns need
        `[:, ...]`.
    Mistake labels_as_column: rows[:, -1] -> rows[:, -1:]
        `y` is a column of shape (n, 1), which would broadcast against flat arrays and give
        nonsense. An index in place of a slice makes it flat.
    """

    def rows(n: int, d: int) -> ndarray:
        return np.column_stack([rng.normal(2, 3, (n, d)).round(1), rng.integers(1, 3, n)])

    yield Case("four rows, two features", text=as_text(rows(4, 2)))
    yield Case("columns padded with spaces", text=as_text(rows(5, 3), "8g"))
    windows = as_text(rows(3, 12), " .3e", "\t", "\t\r\n")
    yield Case("tabs, with one at the end of each line", text=windows)
    yield Case("two rows, one feature, other labels", text=as_text(rows(2, 1) + [0, 10]))


@lesson.exercise(naive_bayes.class_summaries, same=Parts.named("priors", "means", "sigmas"))
def summaries(rng: Generator) -> Cases:
    """Hint: Loop over `labels`. `X[y == label]` is the table of that class's rows.
    Hint: You want one number for each column of that table, so work down the rows: `axis=0`.
        Remember `ddof=1`.
    Hint: Collect each class's results in three lists, and turn them into arrays at the end.
    Explanation: A mask picks out one class's rows, and `axis=0` summarises each of their columns on
        its own, which is all that naive Bayes needs.

    Mistake divided_by_n: axis=0, ddof=1 -> axis=0
        The deviations were found with divisor n. numpy's `std` needs `ddof=1` to divide by n - 1.
    Mistake variances_returned: rows.std -> rows.var
        The third result holds variances. This exercise asks for their square roots.
    Mistake no_axis: axis=0 -> axis=None
        Each class has one mean and one deviation, of all its features mixed together. Give `axis=0`
        to get one for each feature.
    Mistake classes_sorted: in labels -> in sorted(labels)
        The classes are in sorted order, as `np.unique` and `groupby` leave them. They must be in
        the order of `labels`.
    Mistake counts_for_priors: len(rows) / len(y) -> len(rows)
        The first result holds counts. A prior is a class's share of all the rows.
    """
    for label, labels, counts, d in [
        ("two classes, two features", [1, 2], [2, 3], 2),
        ("labels that are not in sorted order", ["oak", "ash", "elm"], [6, 3, 4], 4),
        ("one feature", [7, 0], [4, 9], 1),
    ]:
        y = rng.permutation(np.array(labels).repeat(counts))
        X = rng.choice(np.arange(1, 90), (len(y), d), replace=False) / 2
        yield Case(label, X=X, y=y, labels=np.array(labels))


@lesson.exercise(naive_bayes.naive_log_likelihood)
def log_likelihoods(rng: Generator) -> Cases:
    """Hint: Take one class at a time. `X - means[k]` broadcasts to `(n, d)`: every feature of every
        row, less that class's mean.
    Hint: Work out the bracket of the formula for that whole `(n, d)` table, then add over the
        features with `axis=1`. That gives one column of the result.
    Explanation: For one class, `log_densities` has an entry for every row and feature. Adding along
        a row multiplies its densities without ever forming one, so none can underflow.

    Mistake log_of_product: log_densities.sum(axis=1) -> np.log(np.exp(log_densities).prod(axis=1))
        This is right for a few features, but gives -inf for hundreds: the product underflows before
        its logarithm is taken. Add logarithms instead, and never multiply over the features.
    Mistake log_of_each_density: log_densities.sum -> np.log(np.exp(log_densities)).sum
        This gives -inf for a row far from the means: a single feature's density underflows before
        its logarithm is taken. Use the formula for the logarithm itself, with no `exp` in it.
    Mistake variances_squared: variances -> variances**2
        The variances were used as standard deviations. They are already squared. (scipy's `norm`
        wants their square roots.)
    Mistake width_term_dropped: np.log(2 * np.pi * variance) + ->
        The term log(2 pi variance) is missing. It differs between the classes, and without it a
        wide curve pays nothing for being wide.
    Mistake two_pi_dropped: 2 * np.pi * variance -> variance
        The factor 2 pi is missing inside the logarithm. Your posteriors would be right, since it is
        the same for every class, but the likelihood and the evidence would not.
    Mistake logs_multiplied: sum -> prod
        The logarithms of the features were multiplied. Densities multiply, so logarithms add.
    Mistake row_for_each_class: return np.array(columns)
        The table is transposed: it has a row for each class. It needs a row for each row of X.
    """
    for label, n, count, d in [
        ("three rows, two classes, two features", 3, 2, 2),
        ("one row", 1, 3, 4),
        ("one feature", 5, 2, 1),
    ]:
        yield Case(label, X=rng.uniform(-1, 5, (n, d)).round(1), **some_model(rng, count, d))
    yield Case("hundreds of features", X=rng.normal(0, 20, (2, 250)).round(), **wide_model(rng))
    far = rng.uniform(200, 900, (1, 2)).round()
    yield Case("a row far from every class", X=far, **some_model(rng, 2, 2))


@lesson.exercise(naive_bayes.log_evidence, rules_out=["scipy.special.logsumexp"])
def evidences(rng: Generator) -> Cases:
    """Hint: Start with the `(n, K)` table of scores $s_k$: the log priors plus the log-likelihoods.
    Hint: Each row has its own $m$, the `max` along `axis=1`. To subtract it from the table, make it
        a column first, with `[:, np.newaxis]`.
    Hint: Exponentiate what is left, add along each row, take the logarithm, and put $m$ back.
    Explanation: After the subtraction each row's best score is 0, so its sum of exponentials is
        between 1 and K, and its logarithm is safe. Adding the largest score back undoes the shift.

    Mistake not_shifted: return np.log(np.exp(scores).sum(axis=1))
        This is right for ordinary numbers, but gives -inf for very small likelihoods: `exp`
        underflows. Subtract each row's largest score before you exponentiate.
    Mistake one_shift: scores.max(axis=1) -> np.full(len(scores), scores.max())
        One maximum was taken for the whole table, so rows far below the best row still underflow.
        Each row needs its own: `axis=1`.
    Mistake shift_not_undone: largest + ->
        The largest score was subtracted, but not added back at the end.
    Mistake scores_added: return scores.sum(axis=1)
        The scores themselves were added, which multiplies the joint densities. The evidence is
        their sum, and the logarithm of a sum is not the sum of the logarithms.
    Mistake unweighted: np.log(priors) + ->
        The priors were left out. The evidence weights each likelihood by its prior.
    Mistake raw_priors: np.log(priors) -> priors
        The priors themselves were added to the log-likelihoods. In log space, add their logarithms.
    Mistake evidence_as_column: largest + -> largest[:, np.newaxis] +
        sum(axis=1) -> sum(axis=1, keepdims=True)
        The numbers are right, but in a column of shape (n, 1). The result should be flat, (n,).
    Mistake column_added_back: largest + -> largest[:, np.newaxis] +
        The result is an (n, n) table: a column of maxima, (n, 1), was added to a flat array, (n,),
        and the two were broadcast. Make the maxima flat before you add them back.
    """

    def near(n: int, count: int) -> ndarray:
        return -rng.choice(np.arange(5, 45), (n, count), replace=False) / 10

    yield Case("three rows, two classes", priors=unequal_shares(rng, 2), log_likelihood=near(3, 2))
    for label, table in [
        ("one row", near(1, 3)),
        ("very small likelihoods", near(3, 3) - 2000),
        ("rows of very different sizes", near(3, 2) - [[0], [1500], [4000]]),
        ("classes of very different sizes", near(2, 3) - [0, 0, 3000]),
        ("likelihoods far smaller still", near(2, 4) - 1e12 * np.arange(1, 5)),
    ]:
        yield Case(label, priors=unequal_shares(rng, table.shape[1]), log_likelihood=table)


@lesson.exercise(naive_bayes.naive_bayes_posterior, needs=["naive_log_likelihood", "log_evidence"])
def posteriors(rng: Generator) -> Cases:
    """Hint: Your last two functions give two of the three terms, and `np.log(priors)` is the third.
    Hint: The log evidence has one number for each row, so make it a column before you subtract.
        Only then call `np.exp`.
    Explanation: This is Bayes' rule with the product turned into a sum and the division into a
        subtraction. The huge negative parts cancel before `exp` sees them.

    Mistake exp_too_soon: return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
        This is right for a few features, but with hundreds it is 0/0. Subtract the log evidence
        first, and call `exp` last.
    Mistake still_logs: np.exp ->
        These are the logarithms of the posteriors. Finish with `np.exp`.
    Mistake no_prior_on_top: np.log(priors) + ->
        The rows do not add up to 1: this is likelihood over evidence. The prior is inside the
        evidence, but it belongs in the numerator too.
    Mistake equal_priors: priors -> np.ones(len(priors))
        The rows add up to 1, but the priors were left out, so all classes count as equally common.
    Mistake joint_returned: return np.exp(scores)
        This is prior times likelihood, the joint density. Divide it by the evidence.
    Mistake evidence_left_flat: [:, np.newaxis] ->
        The log evidence was subtracted as a flat array, which numpy lines up with the classes, not
        with the rows. Make it a column first: `[:, np.newaxis]`.
    """
    for label, n, count, d in [
        ("two rows, two classes, two features", 2, 2, 2),
        ("one row", 1, 3, 2),
        ("more rows than classes", 6, 4, 3),
    ]:
        X = rng.uniform(-1, 5, (n, d)).round(1)
        yield Case(label, X=X, priors=unequal_shares(rng, count), **some_model(rng, count, d))
    X = rng.normal(0, 20, (3, 250)).round()
    yield Case("hundreds of features", X=X, priors=unequal_shares(rng, 2), **wide_model(rng))


@lesson.exercise(
    naive_bayes.naive_bayes_predict,
    same=Labels(),
    needs=["class_summaries", "naive_log_likelihood", "log_evidence", "naive_bayes_posterior"],
)
def predictions(rng: Generator) -> Cases:
    """Hint: `np.unique` finds the labels. Fit on the training rows, and score the new ones.
    Hint: `class_summaries` gives standard deviations. What do the later functions take?
    Hint: `argmax` gives each row's best column, and the labels say which class that column is.
    Explanation: Fit, score, and pick the best column. The largest posterior does equally well, but
        the evidence is the same for every class, so a label does not need it.

    Mistake positions: return scores.argmax(axis=1)
        These are the positions of the winning columns. Look them up in the array of labels.
    Mistake sigmas_not_squared: sigmas**2 -> sigmas
        The standard deviations were passed where the variances belong. Square them first.
    Mistake largest_likelihood: np.log(priors) + ->
        These are the classes with the largest likelihood. The decision goes by the posterior, in
        which the priors count too.
    Mistake training_rows_labelled: X_new -> X_train
        These are labels for the training rows. It is `X_new` that needs them.
    """

    def case(label: str, X: ndarray, y: ndarray, X_new: ndarray) -> Case:
        priors, means, sigmas = naive_bayes.class_summaries(X, y, np.unique(y))
        scores = np.log(priors) + naive_bayes.naive_log_likelihood(X_new, means, sigmas**2)
        return Case(label, X_train=X, y_train=y, X_new=X_new[clear_winners(scores)])

    shift = rng.integers(0, 9)
    X = shift + np.array([[1.0, 2], [2, 4], [3, 3], [7, 8], [9, 6]])
    X_new = shift + rng.permutation([[2, 3], [8, 8], [7, 6]])
    yield case("two classes far apart", X, np.array([1, 1, 1, 2, 2]), X_new)

    k = rng.permutation(np.repeat([0, 1, 2], [5, 10, 30]))
    X = rng.normal(3.0 * k[:, None], [4, 7], (45, 2)).round(2)
    X_new = rng.normal(2, [5, 8], (120, 2)).round(1)
    yield case("three classes that overlap", X, np.array(["oak", "ash", "elm"])[k], X_new)
    yield case("the commonest class sorts first", X, np.array([5, 8, 2])[k], X_new[:20])

    k = np.tile([0, 1], 6)
    X = rng.normal(3e4 * k[:, None], 1e4, (12, 100)).round(1)
    yield case("a hundred features", X[:9], 10 * k[:9] + 10, X[9:])


def some_predictions(rng: Generator, labels: ndarray, n: int, wrong: int) -> dict[str, ndarray]:
    true = rng.integers(0, len(labels), n)
    # Mostly one step on, so that the confusion matrix is never symmetric.
    steps = rng.permutation(np.repeat([0, 1, -1], [n - wrong, wrong - wrong // 4, wrong // 4]))
    return {"y_true": labels[true], "y_pred": labels[(true + steps) % len(labels)]}


@lesson.exercise(errors.error_rate)
def rates(rng: Generator) -> Cases:
    """Hint: `!=` compares two arrays entry by entry, and gives an array of True and False.
    Hint: True counts as 1 and False as 0. What is the mean of such an array?
    Explanation: Each wrong prediction is marked with a 1, and the marks' mean is their share.

    Mistake share_right: != -> ==
        This is the accuracy, the share that is right. The error rate is the rest.
    Mistake errors_counted: np.mean -> np.sum
        This is the number of errors. Divide it by the number of predictions.
    Mistake percentage: np.mean -> 100 * np.mean
        This is a percentage. The error rate is a share, from 0 to 1.
    Mistake labels_subtracted: y_true != y_pred -> np.abs(y_true - y_pred)
        The labels were subtracted, which works only for two classes numbered one apart. Labels are
        names: ask only whether they differ.
    """
    extra, few, several = rng.integers([0, 1, 3], [20, 3, 10]).tolist()
    for label, labels, n, wrong in [
        ("five predictions", [1, 2], 5, few),
        ("three classes", [1, 4, 9], 21 + extra, several),
        ("labels that are words", ["oak", "ash"], 40 - extra, several),
        ("nothing wrong", [1, 2], 4, 0),
    ]:
        yield Case(label, **some_predictions(rng, np.array(labels), n, wrong))


@lesson.exercise(errors.confusion_matrix)
def confusions(rng: Generator) -> Cases:
    """Hint: Fill a `(K, K)` table with two loops over `labels`: the outer one for the true class,
        the inner one for the predicted class.
    Hint: `&` combines two masks, each in its own brackets, and the sum of a mask counts its Trues.
    Explanation: Row `j` is about the observations that truly have label `j`. A mask picks out what
        those were called, and each entry counts one of the labels among them.

    Mistake transposed: return counts.T
        The matrix is transposed. Rows are the true classes, and columns the predicted ones.
    Mistake labels_sorted: labels -> sorted(labels)
        The rows and columns are in sorted order. Keep the order of `labels`.
    Mistake labels_ignored: labels -> np.union1d(y_true, y_pred)
        The classes were taken from the data, so they come out sorted, and one that never occurs has
        no row. Take them from `labels`.
    Mistake counted_once: np.sum -> np.any
        No entry is above 1. Either you set an entry where you should add to it, or you used `+= 1`
        with arrays of positions, which counts a repeated position only once.
    Mistake rows_shared: counts[j] = -> counts +=
        Every row holds the totals of all the rows. `[[0] * K] * K` is one list K times over, so
        adding to one row adds to them all. Start from `np.zeros((K, K))`.
    """
    order = rng.permutation(7)
    y_true, y_pred = np.array([[1, 1, 1, 1, 2, 2, 2], [1, 1, 1, 2, 1, 1, 2]])[:, order]
    yield Case("two classes", y_true=y_true, y_pred=y_pred, labels=np.array([1, 2]))
    trees = np.array(["oak", "ash", "elm"])
    unsorted = some_predictions(rng, trees, 41, 13)
    yield Case("labels that are not in sorted order", **unsorted, labels=trees)
    absent = some_predictions(rng, np.array([0, 5, 9]), 20, 7)
    yield Case("a class that never occurs", **absent, labels=np.array([0, 3, 5, 9]))


@lesson.exercise(
    errors.learning_curve,
    needs=["error_rate"],
    call="""
        def classify(X_train, y_train, X_new):
            return np.where(X_new[:, 0] > X_train[y_train == 2, 0].mean(), 2, 1)
        learning_curve(X, y, percents, classify)
    """,
)
def curves(rng: Generator) -> Cases:
    """Hint: For each percentage, find the number of training rows, `cut`. `[:cut]` and `[cut:]`
        then split both `X` and `y`.
    Hint: Call `classify` twice, with the same training rows both times. Only the rows to be
        labelled change: first the training rows themselves, then the test rows.
    Explanation: Both errors belong to one model, fitted to the first `cut` rows alone. The two
        slices never overlap, so the test rows are new to it.

    Mistake trained_on_all: classify(X_train, y_train, -> classify(X, y,
        The model was trained on all the rows, so it had already seen the test rows. Give `classify`
        only the training rows to learn from.
    Mistake trained_on_test: classify(X_train, y_train, X_test) -> classify(X_test, y_test, X_test)
        The test error comes from a second model, trained on the test rows themselves. Both errors
        must come from the model of the training rows.
    Mistake tested_on_all: X[cut:], y[cut:] -> X, y
        The test error was measured on all the rows, training rows too. Use those after the cut.
    Mistake cut_rounded: percent // 100 -> percent / 100 + 0.5
        The number of training rows was rounded to the nearest. Round it down.
    Mistake errors_swapped: training_error, test_error -> test_error, training_error
        The two errors are in the wrong order: the training error comes first.
    Mistake classify_ignored: classify -> naive_bayes.naive_bayes_predict
        These are the errors of naive Bayes, whatever classifier is passed in. Call `classify`, not
        `naive_bayes_predict`.
    Harmless: len(y) * percent // 100 -> len(y) * percent / 100
        `int` rounds down too.
    Harmless: error_rate(y_train, classify(X_train, y_train, X_train)) -> ...
        error_rate(y_test, classify(X_train, y_train, X_test)) -> ...
        Two labels differ whichever comes first.
    """

    def rows(n: int, d: int) -> dict[str, ndarray]:
        y = rng.permutation(np.arange(n) % 2 + 1)
        y[[0, -1]] = 2
        # A drift down the rows, so that training on any other rows gives another rule.
        drift = np.linspace(0, 3, n)
        return {"X": rng.normal((y + drift)[:, None], 1, (n, d)).round(1), "y": y}

    yield Case("ten rows, one split", **rows(10, 1), percents=[60])
    yield Case("several splits", **rows(80, 2), percents=[25, 50, 75])
    yield Case("splits that must be rounded down", **rows(57, 1), percents=[10, 33, 70, 89])
    yield Case("percentages in no order", **rows(40, 3), percents=[80, 20, 45])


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
)
def writing(rng: Generator) -> Cases:
    r"""Hint: `np.loadtxt` has a partner that writes. Try `np.savetxt?` in a cell, and look at
        `fmt`, which can make the file easier to read.
    Hint: By hand: open the file in a `with` block with mode `"w"`, and for each row write its three
        numbers with spaces between them and `"\n"` after them.
    Explanation: `np.savetxt` replaces the file, puts spaces between the numbers, and starts the
        heading with `#`, which `np.loadtxt` skips. `%g` keeps six significant digits.

    Mistake path_ignored: savetxt(path, -> savetxt(path + ".other",
        Nothing was written to the file at `path`. Use that argument, not a file name of your own.
    Mistake appended: np.savetxt(path, -> with open(path, "a") as file: np.savetxt(file,
        The new rows were added after the old ones, so the table would grow each time the cell is
        run. Open the file with mode "w", not "a".
    Mistake reopened: path, table -> path, table[-1:]
        Only the last row is in the file. Mode "w" empties it each time it is opened, so open it
        once, outside the loop.
    Mistake two_places: %g -> %.2f
        The errors were rounded to two decimal places. Keep at least four.
    """
    yield Case("two rows", old_text="", table=some_errors(rng, [20, 80]))
    old_text = as_text(some_errors(rng, [50]))
    table = some_errors(rng, [10, 30, 50, 70])
    yield Case("a file that already holds a table", old_text=old_text, table=table)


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
)
def plotting(rng: Generator) -> Cases:
    """Hint: `np.loadtxt` skips a `#` heading. Column 0 goes along the x axis, for both curves.
    Hint: Call `ax.plot` twice, each time with a `label=`. Labels appear only after `ax.legend()`.
    Explanation: Transposing the table lets its three columns be unpacked by name. Drawing both
        curves on the same axes shows the gap between them, which is what a learning curve is for.

    Mistake names_swapped: training_errors, test_errors = -> test_errors, training_errors =
        The curves' names are swapped. Column 1 is the training error, and column 2 the test error.
    Mistake against_row_numbers: ax.plot(percents, -> ax.plot(
        The errors are drawn against the row numbers 0, 1, 2 and so on. Give `ax.plot` the
        percentages as its first argument.
    Mistake plotted_as_text: np.loadtxt(path) -> np.loadtxt(path, dtype=str)
        The numbers were plotted as text, so matplotlib spaced them evenly, like names. Turn each
        into a `float`, or read the file with `np.loadtxt`.
    Mistake no_legend: ax.legend() ->
        The curves are right, but no legend calls them "training" and "test". Give each its
        `label=`, and then call `ax.legend()`.
    """
    yield Case("three rows", text=as_text(some_errors(rng, [20, 50, 80])))
    heading = "# percent training_error test_error\n"
    table = some_errors(rng, [5, 10, 30, 60, 90])
    yield Case("a file with a heading", text=heading + as_text(table))
