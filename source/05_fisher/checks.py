"""Cases, hints and known mistakes of lesson 5."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator
from scipy.stats import multivariate_normal

from course.checking import Case, Cases, Close, Labels, Lesson
from course.checking.comparisons import Parts
from course.checking.comparisons.directions import Directions
from solutions_pkg import (
    LDAModel,
    centre_digit,
    crop_and_threshold,
    drop_constant_pixels,
    fisher_directions,
    fisher_ratio,
    precision_recall_f1,
    scatter_matrices,
    two_class_direction,
    whitening,
)

lesson = Lesson()

Pair = tuple[ndarray, ndarray]
Triple = tuple[ndarray, ndarray, ndarray]
SPECIES = ["setosa", "virginica", "versicolor", "sibirica"]


def clouds(rng: Generator, sizes: Sequence[int], d: int, labels: Sequence[Any]) -> Pair:
    """Shuffled classes of unlike sizes and spreads, with correlated features."""
    slant = np.eye(d) + np.triu(rng.uniform(0.5, 1, (d, d)), 1)
    spreads = rng.permutation(np.linspace(0.7, 1.6, len(sizes)))
    # Each class but the last is moved along an axis of its own, so that no two means coincide.
    means = 3 * np.eye(len(sizes), d) + rng.uniform(-1, 1, (len(sizes), d))
    rows = [rng.normal(mean, spread, (n, d)) for mean, spread, n in zip(means, spreads, sizes)]
    order = rng.permutation(sum(sizes))
    X = (np.vstack(rows) @ slant + rng.uniform(2, 6, d)).round(2)
    return X[order], np.repeat(labels[: len(sizes)], sizes)[order]


def small_table(rng: Generator) -> Pair:
    """Two classes in the plane, in whole numbers whose means are whole too."""
    first = np.array([[0, 0], [1, 2], [5, 4]]) + rng.integers(0, 2, 2)
    second = np.array([[0, 0], [1, 2], [2, 0], [3, 3], [4, 5]]) + [rng.integers(3, 6), 0]
    return np.vstack([first, second]).astype(float), np.repeat(["a", "b"], [3, 5])


def with_useless_columns(X: ndarray) -> ndarray:
    """A constant column, the features, and a copy of the first of them."""
    return np.column_stack([np.full(len(X), 7.0), X, X[:, 0]])


def split_classes(X: ndarray, y: ndarray) -> list[ndarray]:
    return [X[y == label] for label in np.unique(y)]


@lesson.exercise(
    fisher_ratio,
    hints=[
        "Project first: `z = X @ w`. After that, everything is about one column of numbers.",
        "Loop over `np.unique(y)`. `z[y == label]` is one class, and it adds one term to each of "
        "two running totals.",
    ],
    explanation="After the projection there is one number for each row. Each class adds the "
    "squared gap of its mean, once for each of its rows, to the top, and its own squared "
    "deviations to the bottom.",
)
def ratios(rng: Generator) -> Cases:
    X, y = small_table(rng)
    yield Case("two classes", X=X, y=y, w=np.array([2.0, -1.0]))
    X, y = clouds(rng, [4, 9, 6], 3, SPECIES)
    yield Case("three classes", X=X, y=y, w=rng.uniform(0.5, 2, 3).round(1))
    X, y = clouds(rng, [3, 8, 5, 12], 2, [7, 2, 5, 9])
    yield Case("numbers as labels", X=X, y=y, w=rng.uniform(0.5, 2, 2).round(1) * [1, -1])


ratios.harmless(
    "the difference is squared",
    "z - own_mean -> own_mean - z",
    "own_mean - z.mean() -> z.mean() - own_mean",
)
ratios.harmless(
    "the order of the groups does not matter",
    "sort=False -> sort=True",
)


@ratios.mistake("The ratio is upside down. Between goes on top, so that larger is better.")
def upside_down(X: ndarray, y: ndarray, w: ndarray) -> float:
    groups = split_classes(X @ w, y)
    within = sum(len(z) * z.var() for z in groups)
    return within / (len(y) * (X @ w).var() - within)


@ratios.mistake(
    "In the between-class scatter, every class counts once. Multiply each squared gap by the "
    "size of its class."
)
def sizes_left_out(X: ndarray, y: ndarray, w: ndarray) -> float:
    groups = split_classes(X @ w, y)
    between = sum((z.mean() - (X @ w).mean()) ** 2 for z in groups)
    return between / sum(len(z) * z.var() for z in groups)


@ratios.mistake(
    "The denominator adds up the classes' variances. A scatter is the sum of the squared "
    "deviations, not their average."
)
def variances_added(X: ndarray, y: ndarray, w: ndarray) -> float:
    groups = split_classes(X @ w, y)
    between = sum(len(z) * (z.mean() - (X @ w).mean()) ** 2 for z in groups)
    return between / sum(z.var() for z in groups)


@ratios.mistake(
    "The denominator measures each point from the overall mean, which gives the total scatter. "
    "Measure it from the mean of its own class."
)
def over_the_total(X: ndarray, y: ndarray, w: ndarray) -> float:
    between = sum(len(z) * (z.mean() - (X @ w).mean()) ** 2 for z in split_classes(X @ w, y))
    return between / (len(y) * (X @ w).var())


@ratios.mistake(
    "The gaps are measured from the average of the class means. Use the mean of z over all the "
    "rows, which is another number when the classes differ in size."
)
def gaps_from_mean_of_means(X: ndarray, y: ndarray, w: ndarray) -> float:
    groups = split_classes(X @ w, y)
    middle = np.mean([z.mean() for z in groups])
    between = sum(len(z) * (z.mean() - middle) ** 2 for z in groups)
    return between / sum(len(z) * z.var() for z in groups)


@lesson.exercise(
    scatter_matrices,
    same=Parts({"Sw": Close(atol=1e-8), "Sb": Close(atol=1e-8)}),
    hints=[
        "Start both as `np.zeros((d, d))`, and add one class's share to each in a loop.",
        "If `D` holds a class's rows less their mean, `D.T @ D` is the whole inner sum of $S_W$.",
        "For a flat array `g`, `g @ g.T` is one number. The `(d, d)` table is `np.outer(g, g)`.",
    ],
    explanation="`deviations.T @ deviations` adds up the outer products of all of a class's "
    "rows at once. Plain `Sw += D.T @ D`, with `D = rows - mean`, is right too. Here `np.ix_` "
    "picks the rows and columns of the features that vary, so that a constant one leaves no "
    "rounding error for `whitening` to magnify.",
)
def scatters(rng: Generator) -> Cases:
    X, y = small_table(rng)
    yield Case("two classes", X=X, y=y)
    X, y = clouds(rng, [4, 9, 6], 4, SPECIES)
    yield Case("three classes", X=X, y=y)
    X, y = clouds(rng, [3, 8, 5, 12], 2, [7, 2, 5, 9])
    yield Case("numbers as labels, and useless features", X=with_useless_columns(X), y=y)


SAME_SUMS = ["members[0] -> members[1]", "BLOCK = 2000 -> BLOCK = 2001"]
FIRST_ROW = "range(0, len(members), BLOCK) -> range(1, len(members), BLOCK)"
OTHER_SIGN = "means - counts @ means / len(X) -> counts @ means / len(X) - means"
scatters.harmless("any row will do as the origin, and any size for a block", *SAME_SUMS)
scatters.harmless("the first row is the origin, and adds nothing", FIRST_ROW)
scatters.harmless("each gap is multiplied by itself", OTHER_SIGN)


def class_gaps(X: ndarray, y: ndarray, centre: ndarray) -> Pair:
    groups = split_classes(X, y)
    return np.array([len(g) for g in groups]), np.array([g.mean(axis=0) - centre for g in groups])


@scatters.mistake("`Sw` is right, but `Sb` counts every class once. Weight each by its size.")
def unweighted_sb(X: ndarray, y: ndarray) -> Pair:
    _, gaps = class_gaps(X, y, X.mean(axis=0))
    return scatter_matrices(X, y)[0], gaps.T @ gaps


@scatters.mistake(
    "`Sw` is the sum of the classes' covariances, so a small class counts as much as a large one. "
    "`np.cov` divides by n - 1, and a scatter is not divided by anything."
)
def covariances_added(X: ndarray, y: ndarray) -> Pair:
    Sw = np.sum([np.cov(rows.T) for rows in split_classes(X, y)], axis=0)
    return Sw, scatter_matrices(X, y)[1]


@scatters.mistake(
    "`Sw` is a little too large. `np.cov` divides by n - 1, so multiplying by n does not undo it."
)
def covariances_times_n(X: ndarray, y: ndarray) -> Pair:
    Sw = np.sum([len(rows) * np.cov(rows.T) for rows in split_classes(X, y)], axis=0)
    return Sw, scatter_matrices(X, y)[1]


@scatters.mistake(
    "`Sb` is measured from the average of the class means. Use the mean of all the rows, which is "
    "another point when the classes differ in size."
)
def mean_of_means(X: ndarray, y: ndarray) -> Pair:
    counts, means = class_gaps(X, y, np.zeros(X.shape[1]))
    gaps = means - means.mean(axis=0)
    return scatter_matrices(X, y)[0], (counts * gaps.T) @ gaps


@scatters.mistake(
    "Every entry of `Sb` is the same. For a flat array, `.T` does nothing, and `gap @ gap.T` is "
    "one number. Use `np.outer`."
)
def inner_product(X: ndarray, y: ndarray) -> Pair:
    Sw, Sb = scatter_matrices(X, y)
    return Sw, np.full_like(Sb, np.trace(Sb))


@scatters.mistake(
    "`Sw` measures each row from the overall mean, which gives the total scatter, Sw + Sb. Measure "
    "it from the mean of its own class."
)
def total_scatter(X: ndarray, y: ndarray) -> Pair:
    Sw, Sb = scatter_matrices(X, y)
    return Sw + Sb, Sb


@scatters.mistake("Both matrices are right, but they are the wrong way round. `Sw` comes first.")
def swapped_scatters(X: ndarray, y: ndarray) -> Pair:
    Sw, Sb = scatter_matrices(X, y)
    return Sb, Sw


def some_scatter(rng: Generator, d: int) -> ndarray:
    """Positive definite, in whole numbers, with unequal and clearly correlated features."""
    factor = np.triu(rng.integers(1, 4, (d, d)), 1) + np.diag(np.arange(d) + rng.integers(2, 4))
    return (factor.T @ factor).astype(float)


@lesson.exercise(
    two_class_direction,
    same=Directions(),
    hints=[
        "$\\mathbf{w} = S_W^{-1}\\mathbf{g}$ is the solution of $S_W\\mathbf{w} = \\mathbf{g}$.",
        "`np.linalg.solve(A, b)` solves $A\\mathbf{x} = \\mathbf{b}$, and needs no inverse.",
    ],
    explanation="Start from the line between the means, and let $S_W^{-1}$ turn it away from the "
    "directions in which the classes are wide. Solving is quicker and more accurate than "
    "inverting.",
)
def two_classes(rng: Generator) -> Cases:
    for label, d in [("two features", 2), ("three features", 3), ("five features", 5)]:
        mean0 = rng.integers(1, 6, d).astype(float)
        mean1 = mean0 + rng.uniform(1, 4, d).round(1) * (-1) ** np.arange(d)
        yield Case(label, Sw=some_scatter(rng, d), mean0=mean0, mean1=mean1)


two_classes.harmless("the sign is free", "mean1 - mean0 -> mean0 - mean1")


@two_classes.mistake(
    "This is the line between the means. It takes no account of the shape of the classes, which "
    "is what `Sw` is for."
)
def between_the_means(Sw: ndarray, mean0: ndarray, mean1: ndarray) -> ndarray:
    return mean1 - mean0


@two_classes.mistake(
    "The gap was multiplied by `Sw`, which turns it towards the directions in which the classes "
    "are wide. It needs the inverse."
)
def not_inverted(Sw: ndarray, mean0: ndarray, mean1: ndarray) -> ndarray:
    return Sw @ (mean1 - mean0)


@two_classes.mistake(
    "`Sw ** -1` and `1 / Sw` invert each entry on its own. That is not the inverse of the matrix: "
    "use `np.linalg.solve`."
)
def entries_inverted(Sw: ndarray, mean0: ndarray, mean1: ndarray) -> ndarray:
    return Sw**-1 @ (mean1 - mean0)


@two_classes.mistake(
    "`*` multiplies entry by entry, and leaves a table. The matrix product is `@`."
)
def star_for_product(Sw: ndarray, mean0: ndarray, mean1: ndarray) -> ndarray:
    return np.linalg.inv(Sw) * (mean1 - mean0)


@lesson.exercise(
    whitening,
    # One named part, so that a message says which matrix it is about.
    same=Parts({"T.T @ Sw @ T": Close(atol=1e-6)}),
    # Without abs, what a wrong answer gives would depend on the signs of its eigenvectors.
    call="""
        T = whitening(Sw)
        None if T is None else [abs(np.transpose(T) @ Sw @ T)]
    """,
    hints=[
        "Make an array `scale` of zeros, and put `1 / np.sqrt(np.diag(Sw))` in it wherever the "
        "diagonal is positive. The matrix of step 1 is then `Sw * np.outer(scale, scale)`.",
        "The eigenvectors are the *columns*, so a mask picks them with `vectors[:, keep]`.",
        "A flat array multiplies or divides the columns of a matrix. To reach the rows, make it a "
        "column first, with `[:, np.newaxis]`.",
    ],
    explanation="Read the last line as what happens to a row of data: `scale` removes the units, "
    "`vectors` turns to the axes of the cloud, and the square roots make each axis equally long. "
    "A constant feature has scale 0, so it gives an eigenvalue of 0, and goes with the rest.",
)
def whitenings(rng: Generator) -> Cases:
    yield Case("two features", Sw=some_scatter(rng, 2))
    yield Case("four small features", Sw=some_scatter(rng, 4) / 1000)
    copies = np.column_stack([np.zeros(3), np.eye(3), [1, 0, 0]])
    yield Case("a constant feature and a copied one", Sw=copies.T @ some_scatter(rng, 3) @ copies)
    units = np.array([1, 1e-8, 1])
    yield Case("very different units", Sw=some_scatter(rng, 3) * np.outer(units, units))


whitenings.harmless(
    "the exact cut between rounding and a real spread is a tie",
    "NEGLIGIBLE = 1e-10 -> NEGLIGIBLE = 2e-10",
    "values > NEGLIGIBLE -> values >= NEGLIGIBLE",
)


def standardised_axes(Sw: ndarray) -> Triple:
    scale = np.array([entry**-0.5 if entry else 0 for entry in np.diag(Sw)])
    values, vectors = np.linalg.eigh(Sw * np.outer(scale, scale))
    return scale[:, None], values[values > 1e-10], vectors[:, values > 1e-10]


@whitenings.mistake(
    "Each eigenvector was divided by its eigenvalue. An eigenvalue is a sum of squares, so divide "
    "by its square root."
)
def no_square_root(Sw: ndarray) -> ndarray:
    scale, values, vectors = standardised_axes(Sw)
    return scale * vectors / values


@whitenings.mistake(
    "The new features are uncorrelated, but their scatters are the eigenvalues and not 1. Divide "
    "each eigenvector by the square root of its eigenvalue."
)
def only_turned(Sw: ndarray) -> ndarray:
    scale, _, vectors = standardised_axes(Sw)
    return scale * vectors


@whitenings.mistake(
    "This whitens the matrix of step 1, and not `Sw` itself. Finish with step 4: multiply each row "
    "by the factor of its feature."
)
def units_not_restored(Sw: ndarray) -> ndarray:
    _, values, vectors = standardised_axes(Sw)
    return vectors / np.sqrt(values)


@whitenings.mistake(
    "A feature in very small units was thrown away as if it were constant. Remove the units "
    "(step 1) before you ask which eigenvalues are tiny."
)
def units_not_removed(Sw: ndarray) -> ndarray:
    values, vectors = np.linalg.eigh(Sw)
    return vectors[:, values > 1e-10] / np.sqrt(values[values > 1e-10])


@lesson.exercise(
    fisher_directions,
    same=Directions(),
    needs=["scatter_matrices", "whitening"],
    # A singular Sw allows many directions that project alike, and the weight of a feature in large
    # units is too small to show in an angle. Those cases are judged by their projections.
    call="""
        W = fisher_directions(X, y, n)
        (X - X.mean(axis=0)) @ W if projected else W
    """,
    hints=[
        "After whitening with `T`, the between-class scatter is `T.T @ Sb @ T`. It is symmetric, "
        "so `np.linalg.eigh` applies.",
        "`eigh` puts the *smallest* eigenvalue first, and the eigenvectors are its *columns*. "
        "`vectors[:, ::-1]` reverses the columns; `vectors[::-1]` would scramble each one.",
        "Those vectors act on whitened features. Multiply by `T` to make them act on `X`.",
    ],
    explanation="Whitening makes the denominator of the ratio the same in every direction. The "
    "leading eigenvectors of the whitened $S_B$ then have the largest numerators, and `T` carries "
    "them back to the original features.",
)
def directions(rng: Generator) -> Cases:
    # No case has more independent features than classes. If it had, the worst directions would
    # tie, and the mistake of choosing them could not be recognised.
    X, y = small_table(rng)
    yield Case("two classes", X=X, y=y, n=1, projected=False)
    X, y = clouds(rng, [5, 11, 7], 3, SPECIES)
    yield Case("three classes", X=X, y=y, n=2, projected=False)
    X, y = clouds(rng, [5, 9, 6, 13], 4, [7, 2, 5, 9])
    yield Case("fewer directions than there are", X=X, y=y, n=2, projected=False)
    X, y = clouds(rng, [6, 12, 8, 5], 3, SPECIES)
    yield Case("a singular Sw", X=with_useless_columns(X), y=y, n=3, projected=True)
    X, y = clouds(rng, [6, 12, 8], 3, SPECIES)
    yield Case("very different units", X=X * [1e3, 1, 1e-3], y=y, n=1, projected=True)


@directions.mistake(
    "These are the worst directions. `eigh` sorts the eigenvalues from the smallest up, so the "
    "best eigenvectors are its last columns."
)
def smallest_kept(X: ndarray, y: ndarray, n: int) -> ndarray:
    Sw, Sb = scatter_matrices(X, y)
    T = whitening(Sw)
    return T @ np.linalg.eigh(T.T @ Sb @ T)[1][:, :n]


@directions.mistake("These are the right directions, but the best is last. Reverse the columns.")
def best_last(X: ndarray, y: ndarray, n: int) -> ndarray:
    Sw, Sb = scatter_matrices(X, y)
    T = whitening(Sw)
    return T @ np.linalg.eigh(T.T @ Sb @ T)[1][:, -n:]


@directions.mistake(
    "`eigh` was given the inverse of Sw times Sb, which is not symmetric. It does not complain: it "
    "reads one triangle, and solves another problem. Give it `T.T @ Sb @ T`."
)
def eigh_of_a_product(X: ndarray, y: ndarray, n: int) -> ndarray:
    Sw, Sb = scatter_matrices(X, y)
    return np.linalg.eigh(np.linalg.inv(Sw) @ Sb)[1][:, ::-1][:, :n]


@directions.mistake(
    "These are the eigenvectors of `Sb` alone. They spread the means, but ignore how wide the "
    "classes are. Whiten first."
)
def sw_ignored(X: ndarray, y: ndarray, n: int) -> ndarray:
    return np.linalg.eigh(scatter_matrices(X, y)[1])[1][:, ::-1][:, :n]


def new_rows(rng: Generator, X: ndarray, y: ndarray, shrinkage: float, count: int) -> ndarray:
    """Rows among the training data. A third are close calls, but none is a tie."""
    pool = (X[rng.integers(len(X), size=900)] + rng.normal(0, 1.5, (900, X.shape[1]))).round(2)
    model = LDAModel(X, y, shrinkage)
    densities = class_log_densities(model, pool)
    margins = np.diff(np.sort(densities + model.log_priors)[:, -2:]).ravel()
    clear = margins > 0.01
    pool, densities, margins = pool[clear], densities[clear], margins[clear]
    close = np.argsort(margins, kind="stable")[: count // 3]
    # Without such a row, adding the raw prior could not be told from adding none.
    telling = densities.argmax(axis=1) != (densities + np.exp(model.log_priors)).argmax(axis=1)
    return np.vstack([pool[close], pool[telling][:1], pool])[:count]


def class_log_densities(model: Any, X: ndarray) -> ndarray:
    Z = model.project(X)
    return np.column_stack([multivariate_normal.logpdf(Z, *fit) for fit in model.gaussians])


@lesson.exercise(
    LDAModel,
    same=Parts({"project": Directions(any_origin=True), "classify": Labels()}),
    needs=["scatter_matrices", "whitening", "fisher_directions"],
    call="""
        model = LDAModel(X, y, shrinkage) if shrinkage else LDAModel(X, y)
        model.project(X_new), model.classify(X_new)
    """,
    hints=[
        "Get `project` working first. `__init__` stores the directions as `self.W`. A slice such "
        "as `[:, :K - 1]` simply stops early if there are fewer columns.",
        "Then project the training rows, and store the labels, and each class's log prior, mean "
        "and covariance. `np.cov` needs `rowvar=False`, as our features are columns.",
        "In `classify`, project, make one column of log prior plus log density for each class, "
        "and look up each row's `argmax` in the stored labels.",
    ],
    explanation="All the learning happens once, in `__init__`: the directions, then a small "
    "Gaussian for each class. `classify` is lesson 2's QDA on the projected rows. The test for "
    "a flat class goes beyond the exercise, and helps when a class has very few rows.",
)
def models(rng: Generator) -> Cases:
    X, y = small_table(rng)
    yield Case("two classes", X=X, y=y, shrinkage=0.0, X_new=new_rows(rng, X, y, 0, 4))

    X, y = clouds(rng, [6, 24, 11], 3, SPECIES)
    yield Case("three classes", X=X, y=y, shrinkage=0.0, X_new=new_rows(rng, X, y, 0, 90))

    X, y = clouds(rng, [7, 25, 12, 8], 4, [7, 2, 5, 9])
    X, X_new = with_useless_columns(X), with_useless_columns(new_rows(rng, X, y, 0, 60))
    yield Case("a singular Sw, and numbers as labels", X=X, y=y, shrinkage=0.0, X_new=X_new)

    X, y = clouds(rng, [5, 9, 5, 6], 2, SPECIES)
    mix = rng.choice([-3, -2, -1, 1, 2, 3], (2, 26))
    mix[:, :2] = np.eye(2)
    X, X_new = X @ mix, new_rows(rng, X, y, 0, 15) @ mix
    yield Case("more features than rows, and rank 2", X=X, y=y, shrinkage=0.0, X_new=X_new)

    X, y = clouds(rng, [20, 6, 9], 3, SPECIES)
    alpha = round(rng.uniform(0.15, 0.4), 2)
    yield Case("shrinkage", X=X, y=y, shrinkage=alpha, X_new=new_rows(rng, X, y, alpha, 60))


models.harmless("the scatter is the same", *SAME_SUMS, FIRST_ROW, OTHER_SIGN)
models.harmless("the extra vectors are not used", "full_matrices=False -> full_matrices=True")
models.harmless("the difference is squared", "Z - mean -> mean - Z", "X - mean -> mean - X")
models.harmless(
    "the exercise assumes that no class has a singular covariance",
    "NEGLIGIBLE = 1e-10 -> NEGLIGIBLE = 2e-10",
    "np.linalg.eigvalsh(cov).min() < NEGLIGIBLE -> np.linalg.eigvalsh(cov).min() <= NEGLIGIBLE",
    "np.linalg.eigvalsh(cov).min -> np.linalg.eigvalsh(cov).max",
)
models.harmless(
    "every class's score moves by the same amount",
    "len(mean) * np.log(2 * np.pi) + log_det -> log_det",
    "len(mean) * np.log(2 * np.pi) -> len(mean) / np.log(2 * np.pi)",
    "len(mean) * np.log(2 * np.pi) -> len(mean)",
    "len(mean) * np.log(2 * np.pi) -> np.log(2 * np.pi)",
    "2 * np.pi -> 2 / np.pi",
    "2 * np.pi -> 2",
    "2 * np.pi -> np.pi",
    "2 * np.pi -> 3 * np.pi",
    "counts / len(X) -> counts * len(X)",
    "counts / len(X) -> counts",
)
models.harmless(
    "the scale of the projection is free",
    "Sw / (len(X) - len(counts)) -> Sw * (len(X) - len(counts))",
    "Sw / (len(X) - len(counts)) -> Sw",
    "len(X) - len(counts) -> len(X) + len(counts)",
    "len(X) - len(counts) -> len(X)",
)


@models.mistake(
    "The projection is right, but the priors are left out of the decision, so a rare class is "
    "chosen too often. Add the log of each class's share of the training rows."
)
class PriorsLeftOut(LDAModel):
    def classify(self, X: ndarray) -> ndarray:
        return self.labels[class_log_densities(self, X).argmax(axis=1)]


@models.mistake("The prior itself was added to the log density. Add its logarithm.")
class RawPrior(LDAModel):
    def classify(self, X: ndarray) -> ndarray:
        scores = class_log_densities(self, X) + np.exp(self.log_priors)
        return self.labels[scores.argmax(axis=1)]


@models.mistake(
    "The log-determinant is missing from the log density, so a wide class pays nothing for being "
    "wide. `multivariate_normal.logpdf` includes it."
)
class LogDeterminantDropped(LDAModel):
    def classify(self, X: ndarray) -> ndarray:
        log_dets = np.array([np.linalg.slogdet(cov)[1] for _, cov in self.gaussians])
        scores = class_log_densities(self, X) + self.log_priors + log_dets / 2
        return self.labels[scores.argmax(axis=1)]


@models.mistake(
    "Each row goes to the nearest class mean in the projection. That ignores the priors and the "
    "shape of each class: give each class a Gaussian with its own covariance."
)
class NearestMean(LDAModel):
    def classify(self, X: ndarray) -> ndarray:
        distances = [((self.project(X) - mean) ** 2).sum(axis=1) for mean, _ in self.gaussians]
        return self.labels[np.argmin(distances, axis=0)]


@models.mistake(
    "The projection is right, but the classes share one covariance there. Give each its own."
)
class SharedCovariance(LDAModel):
    def __init__(self, X: ndarray, y: ndarray, shrinkage: float = 0.0) -> None:
        super().__init__(X, y, shrinkage)
        pooled = scatter_matrices(self.project(X), y)[0] / (len(X) - len(self.labels))
        means = [self.project(X[y == label]).mean(axis=0) for label in self.labels]
        self.gaussians = [(mean, pooled) for mean in means]


@models.mistake(
    "The projection is right, but each class's covariance is divided by its number of rows. Divide "
    "by one less, as `np.cov` does."
)
class DividedByN(LDAModel):
    def __init__(self, X: ndarray, y: ndarray, shrinkage: float = 0.0) -> None:
        super().__init__(X, y, shrinkage)
        groups = [self.project(X[y == label]) for label in self.labels]
        self.gaussians = [(Z.mean(axis=0), np.atleast_2d(np.cov(Z.T, ddof=0))) for Z in groups]


@models.mistake("`classify` returns the positions of the classes. Look them up in the labels.")
class Positions(LDAModel):
    def classify(self, X: ndarray) -> ndarray:
        return np.searchsorted(np.sort(self.labels), super().classify(X))


@models.mistake(
    "`project` keeps too many directions. K class means span only K - 1, and along the rest they "
    "all coincide."
)
class AllDirections(LDAModel):
    def __init__(self, X: ndarray, y: ndarray, shrinkage: float = 0.0) -> None:
        super().__init__(X, y, shrinkage)
        Sw, Sb = scatter_matrices(X, y)
        T = whitening((1 - shrinkage) * Sw + shrinkage * np.diag(Sw).mean() * np.eye(len(Sw)))
        self.W = T @ np.linalg.eigh(T.T @ Sb @ T)[1][:, ::-1]
        groups = [X[y == label] @ self.W for label in self.labels]
        self.gaussians = [(Z.mean(axis=0), np.cov(Z.T)) for Z in groups]


@models.mistake(
    "This is right without shrinkage, but `shrinkage` has no effect. `fisher_directions` makes its "
    "own Sw, so find the directions from the shrunk one here."
)
class ShrinkageIgnored(LDAModel):
    def __init__(self, X: ndarray, y: ndarray, shrinkage: float = 0.0) -> None:
        super().__init__(X, y)


@models.mistake(
    "Sw is shrunk towards the bare identity, which is tiny beside a sum of squares. Multiply the "
    "identity by the mean of the diagonal of Sw."
)
class BareIdentity(LDAModel):
    def __init__(self, X: ndarray, y: ndarray, shrinkage: float = 0.0) -> None:
        size = np.diag(scatter_matrices(X, y)[0]).mean()
        super().__init__(X, y, shrinkage / (shrinkage + (1 - shrinkage) * size))


def blot(rng: Generator, shape: tuple[int, int], top: Any, left: Any) -> ndarray:
    """An L of ink, three pixels each way, whose centre of mass is nearest to its heavy corner."""
    image = np.zeros(shape)
    image[top : top + 3, left] = image[top + 2, left : left + 3] = 1
    image[top + 2, left] = rng.integers(6, 10)
    return image


@lesson.exercise(
    centre_digit,
    hints=[
        "`image.sum(axis=1)` is the ink in each row. The row of the centre of mass is the average "
        "of the row numbers, weighted by that ink: `np.average` takes `weights`.",
        "The shift is where the centre should be, less where it is, as a whole number. "
        "`np.roll(image, (down, right), axis=(0, 1))` moves both ways at once.",
    ],
    explanation="Summing across the image leaves the ink of each row, and summing down it that of "
    "each column. Their weighted averages locate the centre of mass, and `np.roll` moves it.",
)
def centrings(rng: Generator) -> Cases:
    yield Case("ink at the bottom left", image=blot(rng, (6, 6), 3, 0))
    yield Case("a wide image", image=blot(rng, (9, 15), rng.integers(0, 2), rng.integers(9, 12)))
    yield Case("a tall image", image=blot(rng, (15, 8), rng.integers(8, 12), 1)[:, ::-1] * 25)
    yield Case("already centred", image=blot(rng, (8, 8), 2, 4))


centrings.harmless("only the proportions of the weights matter", "image.sum -> image.mean")


def centre_of_mass(image: ndarray) -> ndarray:
    return (np.indices(image.shape) * image).sum(axis=(1, 2)) / image.sum()


def move_to_middle(image: ndarray, point: ndarray, sign: int = 1) -> ndarray:
    shift = np.array(image.shape) // 2 - point.astype(int)
    return np.roll(image, tuple(sign * shift), axis=(0, 1))


@centrings.mistake("The ink moved away from the middle. The shift is the target less the centre.")
def moved_away(image: ndarray) -> ndarray:
    return move_to_middle(image, centre_of_mass(image).round(), -1)


@centrings.mistake(
    "The row and the column of the centre are swapped. The ink in each *row* is `sum(axis=1)`."
)
def axes_swapped(image: ndarray) -> ndarray:
    return move_to_middle(image, centre_of_mass(image).round()[::-1])


@centrings.mistake(
    "`np.roll` was given no `axis`, so it rolled the pixels along as one long row. Say which axis "
    "each shift belongs to."
)
def rolled_flat(image: ndarray) -> ndarray:
    shift = np.array(image.shape) // 2 - centre_of_mass(image).round().astype(int)
    return np.roll(image, shift.sum())


@centrings.mistake("The centre was rounded down. `int` cuts off the fraction: use `round`.")
def rounded_down(image: ndarray) -> ndarray:
    return move_to_middle(image, centre_of_mass(image))


@centrings.mistake(
    "All inked pixels count alike here. In a centre of mass, each is weighted by its value."
)
def ink_unweighted(image: ndarray) -> ndarray:
    return move_to_middle(image, centre_of_mass(image > 0).round())


@lesson.exercise(
    crop_and_threshold,
    same=Close(),
    hints=[
        "One slice does the cropping. The first axis runs over the images, so leave it whole.",
        "`margin:-margin` is empty when the margin is 0, so count the end from the height and the "
        "width. A comparison gives True and False, and `.astype(float)` makes them 1 and 0.",
    ],
    explanation="The slice trims both axes of every image, and the comparison thresholds every "
    "pixel. Neither looks at any other image, so nothing can leak from test to training data.",
)
def crops(rng: Generator) -> Cases:
    for label, shape, margin in [
        ("one small image", (1, 4, 5), 1),
        ("several images", (3, 9, 7), 2),
        ("no margin", (2, 3, 4), 0),
    ]:
        level = 10 * int(rng.integers(8, 16))
        images = 10.0 * rng.integers(0, 26, shape)
        images[0, margin, margin : margin + 3] = [level, level + 10, level - 10]
        yield Case(label, images=images, margin=margin, level=level)


@crops.mistake("A pixel exactly at `level` became ink. Only those above it should.")
def at_least(images: ndarray, margin: int, level: float) -> ndarray:
    return crop_and_threshold(images, margin, level - 1e-9)


@crops.mistake(
    "With a margin of 0 nothing is left, since `0:-0` is the empty slice `0:0`. End the slices at "
    "`height - margin` and `width - margin`."
)
def minus_zero(images: ndarray, margin: int, level: float) -> ndarray:
    return (images[:, margin:-margin, margin:-margin] > level).astype(float)


@crops.mistake("Only the top and the left were trimmed. Take the margin off all four sides.")
def two_sides(images: ndarray, margin: int, level: float) -> ndarray:
    return (images[:, margin:, margin:] > level).astype(float)


@lesson.exercise(
    drop_constant_pixels,
    same=Parts({"X_train": Close(), "X_test": Close()}),
    hints=[
        "A column is constant when its largest and smallest values are equal.",
        "Make one mask, from the training set alone, and apply it to the columns of both tables.",
    ],
    explanation="The mask is something learnt, so it comes from the training rows alone. The same "
    "mask must cut both tables, or their columns would no longer be the same pixels.",
)
def constant_pixels(rng: Generator) -> Cases:
    for label, n, m, extra in [("five pixels", 3, 2, 0), ("nine pixels", 6, 4, 4)]:
        X = rng.permuted(np.tile(np.arange(1.0, 10), (5 + extra, 1)), axis=1).T[: n + m]
        X[:, 0] = 0  # blank everywhere
        X[:n, 1] = 0  # inked only in the test set
        X[:, 2] = rng.integers(1, 9)  # constant, but not blank
        X[n:, 3] = 0  # constant only in the test set
        X = X[:, rng.permutation(5 + extra)]
        yield Case(label, X_train=X[:n], X_test=X[n:])


@constant_pixels.mistake(
    "The test rows had a say in which columns are kept. That is preprocessing fitted on test "
    "data: decide from `X_train` alone."
)
def fitted_on_both(X_train: ndarray, X_test: ndarray) -> Pair:
    varies = np.ptp(np.vstack([X_train, X_test]), axis=0) > 0
    return X_train[:, varies], X_test[:, varies]


@constant_pixels.mistake(
    "Each table lost its own constant columns, so their columns are no longer the same pixels. "
    "Use the training set's mask for both."
)
def a_mask_each(X_train: ndarray, X_test: ndarray) -> Pair:
    return X_train[:, np.ptp(X_train, axis=0) > 0], X_test[:, np.ptp(X_test, axis=0) > 0]


@constant_pixels.mistake(
    "Only the columns of zeros were dropped. A column that is always 5 is just as constant."
)
def only_blank(X_train: ndarray, X_test: ndarray) -> Pair:
    inked = X_train.any(axis=0)
    return X_train[:, inked], X_test[:, inked]


@lesson.exercise(
    precision_recall_f1,
    same=Parts({"precision": Close(), "recall": Close(), "f1": Close()}),
    hints=[
        "`np.diag(confusion)` holds the right answers. A column's sum is how often that class was "
        "predicted, and a row's sum is how often it was there.",
        "Divide only where the denominator is positive, and leave zeros elsewhere. Each of the "
        "three scores can meet 0/0.",
    ],
    explanation="Precision divides the diagonal by the columns' sums, and recall by the rows'. "
    "Each of the three scores can meet 0/0, and `where` leaves a 0 there.",
)
def scores(rng: Generator) -> Cases:
    def counts(K: int) -> ndarray:
        mistakes = np.triu(rng.integers(4, 9, (K, K)), 1) + np.tril(rng.integers(1, 4, (K, K)), -1)
        return mistakes + np.diag(rng.integers(10, 30, K))

    yield Case("two classes", confusion=counts(2))
    yield Case("five classes", confusion=counts(5))
    yield Case("a class that is never predicted", confusion=counts(3) * [1, 0, 1])
    yield Case("a class that never occurs", confusion=counts(3) * [[1], [1], [0]])
    yield Case("classes seen once or not at all", confusion=np.diag([rng.integers(2, 9), 0, 1]))


@scores.mistake(
    "Precision and recall are swapped. The rows are the true classes, so a row's sum, `axis=1`, "
    "belongs to recall."
)
def transposed(confusion: ndarray) -> Triple:
    return precision_recall_f1(confusion.T)


@scores.mistake(
    "F1 here is the ordinary average of precision and recall. It should be twice their product "
    "over their sum, which stays low unless both are high."
)
def arithmetic_mean(confusion: ndarray) -> Triple:
    precision, recall, _ = precision_recall_f1(confusion)
    return precision, recall, (precision + recall) / 2


@scores.mistake("F1 is half of what it should be: the factor 2 is missing.")
def two_missing(confusion: ndarray) -> Triple:
    precision, recall, f1 = precision_recall_f1(confusion)
    return precision, recall, f1 / 2


@scores.mistake(
    "A class that is never predicted, or never occurs, gives 0/0, which came out as NaN. Report 0."
)
def zero_over_zero(confusion: ndarray) -> Triple:
    precision = np.diag(confusion) / confusion.sum(axis=0)
    recall = np.diag(confusion) / confusion.sum(axis=1)
    return precision, recall, 2 * precision * recall / (precision + recall)
