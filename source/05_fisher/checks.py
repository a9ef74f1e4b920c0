"""Cases, hints and known mistakes of lesson 5."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator
from scipy.stats import multivariate_normal

from course.checking import Case, Cases, Close, Labels, Lesson, Parts
from course.checking.comparisons.directions import Directions
from solutions_pkg import class_scores, fisher, images

lesson = Lesson()

Pair = tuple[ndarray, ndarray]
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


@lesson.exercise(fisher.fisher_ratio)
def ratios(rng: Generator) -> Cases:
    """Hint: Project first: `z = X @ w`. After that, everything is about one column of numbers.
    Hint: Loop over `np.unique(y)`. `z[y == label]` is one class, and it adds one term to each of
        two running totals.
    Explanation: After the projection there is one number for each row. Each class adds the squared
        gap of its mean, once for each of its rows, to the top, and its own squared deviations to
        the bottom.

    Mistake upside_down: return within / between
        The ratio is upside down. Between goes on top, so that larger is better.
    Mistake sizes_left_out: len(group) * ->
        In the between-class scatter, every class counts once. Multiply each squared gap by the size
        of its class.
    Mistake variances_added: sum() -> mean()
        The denominator adds up the classes' variances. A scatter is the sum of the squared
        deviations, not their average.
    Mistake over_the_total: return between / (between + within)
        The denominator measures each point from the overall mean, which gives the total scatter.
        Measure it from the mean of its own class.
    Mistake gaps_from_mean_of_means: z.mean() -> np.mean([z[y == k].mean() for k in np.unique(y)])
        The gaps are measured from the average of the class means. Use the mean of z over all the
        rows, which is another number when the classes differ in size.
    """
    X, y = small_table(rng)
    yield Case("two classes", X=X, y=y, w=np.array([2.0, -1.0]))
    X, y = clouds(rng, [4, 9, 6], 3, SPECIES)
    yield Case("three classes", X=X, y=y, w=rng.uniform(0.5, 2, 3).round(1))
    X, y = clouds(rng, [3, 8, 5, 12], 2, [7, 2, 5, 9])
    yield Case("numbers as labels", X=X, y=y, w=rng.uniform(0.5, 2, 2).round(1) * [1, -1])


@lesson.exercise(
    fisher.scatter_matrices, same=Parts({"Sw": Close(atol=1e-8), "Sb": Close(atol=1e-8)})
)
def scatters(rng: Generator) -> Cases:
    """Hint: Start both as `np.zeros((d, d))`, and add one class's share to each in a loop.
    Hint: If `D` holds a class's rows less their mean, `D.T @ D` is the whole inner sum of $S_W$.
    Hint: For a flat array `g`, `g @ g.T` is one number. The `(d, d)` table is `np.outer(g, g)`.
    Explanation: `deviations.T @ deviations` adds up the outer products of all of a class's rows at
        once. Plain `Sw += D.T @ D`, with `D = rows - mean`, is right too. Here `np.ix_` picks the
        rows and columns of the features that vary, so that a constant one leaves no rounding error
        for `whitening` to magnify.

    Mistake unweighted_sb: len(rows) * ->
        `Sw` is right, but `Sb` counts every class once. Weight each by its size.
    Mistake covariances_added: @ deviations -> @ deviations / (len(rows) - 1)
        `Sw` is the sum of the classes' covariances, so a small class counts as much as a large one.
        `np.cov` divides by n - 1, and a scatter is not divided by anything.
    Mistake covariances_times_n: @ deviations -> @ deviations / (len(rows) - 1) * len(rows)
        `Sw` is a little too large. `np.cov` divides by n - 1, so multiplying by n does not undo it.
    Mistake mean_of_means: X.mean(axis=0) -> np.mean([X[y == k].mean(0) for k in np.unique(y)], 0)
        `Sb` is measured from the average of the class means. Use the mean of all the rows, which is
        another point when the classes differ in size.
    Mistake inner_product: np.outer -> np.dot
        Every entry of `Sb` is the same. For a flat array, `.T` does nothing, and `gap @ gap.T` is
        one number. Use `np.outer`.
    Mistake total_scatter: return Sw + Sb, Sb
        `Sw` measures each row from the overall mean, which gives the total scatter, Sw + Sb.
        Measure it from the mean of its own class.
    Mistake swapped_scatters: return Sb, Sw
        Both matrices are right, but they are the wrong way round. `Sw` comes first.
    Harmless: mean - overall_mean -> mean + overall_mean
        mean - overall_mean -> mean
        The gaps, weighted by size, add up to 0, so one of the two factors may be shifted.
    Harmless: rows != rows[0] -> ...
        rows[:, varies] - mean[varies] -> mean[varies] - rows[:, varies]
        A constant feature adds only a rounding error, and the two signs cancel.
    """
    X, y = small_table(rng)
    yield Case("two classes", X=X, y=y)
    X, y = clouds(rng, [4, 9, 6], 4, SPECIES)
    yield Case("three classes", X=X, y=y)
    X, y = clouds(rng, [3, 8, 5, 12], 2, [7, 2, 5, 9])
    yield Case("numbers as labels, and useless features", X=with_useless_columns(X), y=y)


def some_scatter(rng: Generator, d: int) -> ndarray:
    """Positive definite, in whole numbers, with unequal and clearly correlated features."""
    factor = np.triu(rng.integers(1, 4, (d, d)), 1) + np.diag(np.arange(d) + rng.integers(2, 4))
    return (factor.T @ factor).astype(float)


@lesson.exercise(fisher.two_class_direction, same=Directions())
def two_classes(rng: Generator) -> Cases:
    r"""Hint: $\mathbf{w} = S_W^{-1}\mathbf{g}$ is the solution of $S_W\mathbf{w} = \mathbf{g}$.
    Hint: `np.linalg.solve(A, b)` solves $A\mathbf{x} = \mathbf{b}$, and needs no inverse.
    Explanation: Start from the line between the means, and let $S_W^{-1}$ turn it away from the
        directions in which the classes are wide. Solving is faster and more exact than inverting.

    Mistake between_the_means: return mean1 - mean0
        This is the line between the means. It takes no account of the shape of the classes, which
        is what `Sw` is for.
    Mistake not_inverted: return Sw @ (mean1 - mean0)
        The gap was multiplied by `Sw`, which turns it towards the directions in which the classes
        are wide. It needs the inverse.
    Mistake entries_inverted: return Sw**-1 @ (mean1 - mean0)
        `Sw ** -1` and `1 / Sw` invert each entry on its own. That is not the inverse of the matrix:
        use `np.linalg.solve`.
    Mistake star_for_product: return np.linalg.inv(Sw) * (mean1 - mean0)
        `*` multiplies entry by entry, and leaves a table. The matrix product is `@`.
    Harmless: mean1 - mean0 -> mean0 - mean1
        The sign is free.
    """
    for label, d in [("two features", 2), ("three features", 3), ("five features", 5)]:
        mean0 = rng.integers(1, 6, d).astype(float)
        mean1 = mean0 + rng.uniform(1, 4, d).round(1) * (-1) ** np.arange(d)
        yield Case(label, Sw=some_scatter(rng, d), mean0=mean0, mean1=mean1)


@lesson.exercise(
    fisher.whitening,
    # One named part, so that a message says which matrix it is about.
    same=Parts({"T.T @ Sw @ T": Close(atol=1e-6)}),
    # Without abs, what a wrong answer gives would depend on the signs of its eigenvectors.
    call="""
        T = whitening(Sw)
        None if T is None else [abs(np.transpose(T) @ Sw @ T)]
    """,
)
def whitenings(rng: Generator) -> Cases:
    """Hint: Make an array `scale` of zeros, and put `1 / np.sqrt(np.diag(Sw))` in it wherever the
        diagonal is positive. The matrix of step 1 is then `Sw * np.outer(scale, scale)`.
    Hint: The eigenvectors are the *columns*, so a mask picks them with `vectors[:, keep]`.
    Hint: A flat array multiplies or divides the columns of a matrix. To reach the rows, make it a
        column first, with `[:, np.newaxis]`.
    Explanation: Read the last line as what happens to a row of data: `scale` removes the units,
        `vectors` turns to the axes of the cloud, and the square roots make each axis equally long.
        A constant feature has scale 0, so it gives an eigenvalue of 0, and goes with the rest.

    Mistake no_square_root: np.sqrt(values[keep]) -> values[keep]
        Each eigenvector was divided by its eigenvalue. An eigenvalue is a sum of squares, so divide
        by its square root.
    Mistake only_turned: / np.sqrt(values[keep]) ->
        The new features are uncorrelated, but their scatters are the eigenvalues and not 1. Divide
        each eigenvector by the square root of its eigenvalue.
    Mistake units_not_restored: scale[:, np.newaxis] * ->
        This whitens the matrix of step 1, and not `Sw` itself. Finish with step 4: multiply each
        row by the factor of its feature.
    Mistake units_not_removed: np.sqrt(np.diag(Sw)) -> np.ones(len(Sw))
        A feature in very small units was thrown away as if it were constant. Remove the units (step
        1) before you ask which eigenvalues are tiny.
    Harmless: values > 1e-10 -> ...
        The exact cut between rounding and a real spread is a tie.
    """
    yield Case("two features", Sw=some_scatter(rng, 2))
    yield Case("four small features", Sw=some_scatter(rng, 4) / 1000)
    copies = np.column_stack([np.zeros(3), np.eye(3), [1, 0, 0]])
    yield Case("a constant feature and a copied one", Sw=copies.T @ some_scatter(rng, 3) @ copies)
    yield Case("a feature that is nearly a copy", Sw=1 + np.diag([0, rng.uniform(1e-7, 1e-6)]))
    units = np.array([1, 1e-8, 1])
    yield Case("very different units", Sw=some_scatter(rng, 3) * np.outer(units, units))


@lesson.exercise(
    fisher.fisher_directions,
    same=Directions(),
    needs=["scatter_matrices", "whitening"],
    # A singular Sw allows many directions that project alike, and the weight of a feature in large
    # units is too small to show in an angle. Those cases are judged by their projections.
    call="""
        W = fisher_directions(X, y, n)
        (X - X.mean(axis=0)) @ W if projected else W
    """,
)
def directions(rng: Generator) -> Cases:
    """Hint: After whitening with `T`, the between-class scatter is `T.T @ Sb @ T`. It is symmetric,
        so `np.linalg.eigh` applies.
    Hint: `eigh` puts the *smallest* eigenvalue first, and the eigenvectors are its *columns*.
        `vectors[:, ::-1]` reverses the columns; `vectors[::-1]` would scramble each one.
    Hint: Those vectors act on whitened features. Multiply by `T` to make them act on `X`.
    Explanation: Whitening makes the denominator of the ratio the same in every direction. The
        leading eigenvectors of the whitened $S_B$ then have the largest numerators, and `T` carries
        them back to the original features.

    Mistake smallest_kept: vectors[:, ::-1] -> vectors
        These are the worst directions. `eigh` sorts the eigenvalues from the smallest up, so the
        best eigenvectors are its last columns.
    Mistake best_last: vectors[:, ::-1] -> vectors[:, -n:]
        These are the right directions, but the best is last. Reverse the columns.
    Mistake eigh_of_a_product: T.T @ Sb @ T -> np.linalg.inv(Sw) @ Sb
        T @ largest_first -> largest_first
        `eigh` was given the inverse of Sw times Sb, which is not symmetric. It does not complain:
        it reads one triangle, and solves another problem. Give it `T.T @ Sb @ T`.
    Mistake sw_ignored: whitening(Sw) -> np.eye(len(Sw))
        These are the eigenvectors of `Sb` alone. They spread the means, but ignore how wide the
        classes are. Whiten first.
    """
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


def new_rows(rng: Generator, X: ndarray, y: ndarray, shrinkage: float, count: int) -> ndarray:
    """Rows among the training data. A third are close calls, but none is a tie."""
    pool = (X[rng.integers(len(X), size=900)] + rng.normal(0, 1.5, (900, X.shape[1]))).round(2)
    model = fisher.LDAModel(X, y, shrinkage)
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
    fisher.LDAModel,
    same=Parts({"project": Directions(any_origin=True), "classify": Labels()}),
    needs=["scatter_matrices", "whitening", "fisher_directions"],
    call="""
        model = LDAModel(X, y, shrinkage) if shrinkage else LDAModel(X, y)
        model.project(X_new), model.classify(X_new)
    """,
)
def models(rng: Generator) -> Cases:
    """Hint: Get `project` working first. `__init__` stores the directions as `self.W`. A slice such
        as `[:, :K - 1]` simply stops early if there are fewer columns.
    Hint: Then project the training rows, and store the labels, and each class's log prior, mean and
        covariance. `np.cov` needs `rowvar=False`, as our features are columns.
    Hint: In `classify`, project, make one column of log prior plus log density for each class, and
        look up each row's `argmax` in the stored labels.
    Explanation: All the learning happens once, in `__init__`: the directions, then a small Gaussian
        for each class. `classify` is lesson 2's QDA on the projected rows. The test for a flat
        class goes beyond the exercise, and helps when a class has very few rows.

    Mistake PriorsLeftOut: self.log_priors + ->
        The projection is right, but the priors are left out of the decision, so a rare class is
        chosen too often. Add the log of each class's share of the training rows.
    Mistake RawPrior: np.log(counts / len(y)) -> counts / len(y)
        The prior itself was added to the log density. Add its logarithm.
    Mistake LogDeterminantDropped:
        logpdf(Z, mean, cov) -> logpdf(Z, mean, cov) + np.linalg.slogdet(cov)[1] / 2
        The log-determinant is missing from the log density, so a wide class pays nothing for being
        wide. `multivariate_normal.logpdf` includes it.
    Mistake NearestMean: self.log_priors + ->
        logpdf(Z, mean, cov) -> logpdf(Z, mean)
        Each row goes to the nearest class mean in the projection. That ignores the priors and the
        shape of each class: give each class a Gaussian with its own covariance.
    Mistake SharedCovariance: logpdf(Z, mean, cov) -> logpdf(Z, mean, self.pooled)
        Z = X @ self.W -> Z = X @ self.W; self.pooled = scatter_matrices(Z, y)[0] / (len(y) - K)
        The projection is right, but the classes share one covariance there. Give each its own.
    Mistake DividedByN: rowvar=False -> rowvar=False, ddof=0
        The projection is right, but each class's covariance is divided by its number of rows.
        Divide by one less, as `np.cov` does.
    Mistake Positions: return scores.argmax(axis=1)
        `classify` returns the positions of the classes. Look them up in the labels.
    Mistake AllDirections: K - 1 -> len(Sw)
        `project` keeps too many directions. K class means span only K - 1, and along the rest they
        all coincide.
    Mistake ShrinkageIgnored: shrinkage -> 0
        This is right without shrinkage, but `shrinkage` has no effect. `fisher_directions` makes
        its own Sw, so find the directions from the shrunk one here.
    Mistake BareIdentity: np.diag(Sw).mean() * ->
        Sw is shrunk towards the bare identity, which is tiny beside a sum of squares. Multiply the
        identity by the mean of the diagonal of Sw.
    Harmless: np.linalg.eigvalsh(cov).min() < 1e-09 * (1 + cov.trace()) -> ...
        The exercise assumes that no class has a singular covariance.
    Harmless: counts / len(y) -> ...
        Sw / (len(y) - K) -> ...
        Every class's score moves by the same amount, and the scale of the projection is free.
    """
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


def blot(rng: Generator, shape: tuple[int, int], top: Any, left: Any) -> ndarray:
    """An L of ink, three pixels each way, whose centre of mass is nearest to its heavy corner."""
    image = np.zeros(shape)
    image[top : top + 3, left] = image[top + 2, left : left + 3] = 1
    image[top + 2, left] = rng.integers(6, 10)
    return image


@lesson.exercise(images.centre_digit)
def centrings(rng: Generator) -> Cases:
    """Hint: `image.sum(axis=1)` is the ink in each row. The row of the centre of mass is the
        average of the row numbers, weighted by that ink: `np.average` takes `weights`.
    Hint: The shift is where the centre should be, less where it is, as a whole number.
        `np.roll(image, (down, right), axis=(0, 1))` moves both ways at once.
    Explanation: Summing across the image leaves the ink of each row, and summing down it that of
        each column. Their weighted averages locate the centre of mass, and `np.roll` moves it.

    Mistake moved_away: height // 2 - round(row) -> round(row) - height // 2
        width // 2 - round(column) -> round(column) - width // 2
        The ink moved away from the middle. The shift is the target less the centre.
    Mistake axes_swapped:
        round(row), width // 2 - round(column) -> round(column), width // 2 - round(row)
        The row and the column of the centre are swapped. The ink in each *row* is `sum(axis=1)`.
    Mistake rolled_flat: , axis=(0, 1) ->
        `np.roll` was given no `axis`, so it rolled the pixels along as one long row. Say which axis
        each shift belongs to.
    Mistake rounded_down: round -> int
        The centre was rounded down. `int` cuts off the fraction: use `round`.
    Mistake ink_unweighted: image.sum -> (image > 0).sum
        All inked pixels count alike here. In a centre of mass, each is weighted by its value.
    Harmless: image.sum -> image.mean
        Only the proportions of the weights matter.
    """
    yield Case("ink at the bottom left", image=blot(rng, (6, 6), 3, 0))
    yield Case("a wide image", image=blot(rng, (9, 15), rng.integers(0, 2), rng.integers(9, 12)))
    yield Case("a tall image", image=blot(rng, (15, 8), rng.integers(8, 12), 1)[:, ::-1] * 25)
    yield Case("already centred", image=blot(rng, (8, 8), 2, 4))
    # The centre is neither the darkest pixel, nor the middle of the box round the ink.
    specks = np.zeros((15, 17))
    specks[rng.integers(0, 3) + np.array([0, 4, 4, 5]), [0, 6, 5, 6]] = [6, 5, 5, 4]
    yield Case("separate specks", image=specks)


@lesson.exercise(images.crop_and_threshold)
def crops(rng: Generator) -> Cases:
    """Hint: One slice does the cropping. The first axis runs over the images, so leave it whole.
    Hint: `margin:-margin` is empty when the margin is 0, so count the end from the height and the
        width. A comparison gives True and False, and `.astype(float)` makes them 1 and 0.
    Explanation: The slice trims both axes of every image, and the comparison thresholds every
        pixel. Neither looks at any other image, so nothing can leak from test to training data.

    Mistake at_least: > level -> >= level
        A pixel exactly at `level` became ink. Only those above it should.
    Mistake minus_zero: height - margin -> -margin
        width - margin -> -margin
        With a margin of 0 nothing is left, since `0:-0` is the empty slice `0:0`. End the slices at
        `height - margin` and `width - margin`.
    Mistake two_sides: height - margin -> height
        width - margin -> width
        Only the top and the left were trimmed. Take the margin off all four sides.
    """
    for label, shape, margin in [
        ("one small image", (1, 4, 5), 1),
        ("several images", (3, 9, 7), 2),
        ("no margin", (2, 3, 4), 0),
    ]:
        level = 10 * int(rng.integers(8, 16))
        images = 10.0 * rng.integers(0, 26, shape)
        images[0, margin, margin : margin + 3] = [level, level + 10, level - 10]
        yield Case(label, images=images, margin=margin, level=level)


@lesson.exercise(images.drop_constant_pixels, same=Parts.named("X_train", "X_test"))
def constant_pixels(rng: Generator) -> Cases:
    """Hint: A column is constant when its largest and smallest values are equal.
    Hint: Make one mask, from the training set alone, and apply it to the columns of both tables.
    Explanation: The mask is something learnt, so it comes from the training rows alone. The same
        mask must cut both tables, or their columns would no longer be the same pixels.

    Mistake fitted_on_both:
        X_train.max(axis=0) > X_train.min(axis=0) -> np.ptp(np.vstack([X_train, X_test]), 0) > 0
        The test rows had a say in which columns are kept. That is preprocessing fitted on test
        data: decide from `X_train` alone.
    Mistake a_mask_each: X_test[:, varies] -> X_test[:, np.ptp(X_test, axis=0) > 0]
        Each table lost its own constant columns, so their columns are no longer the same pixels.
        Use the training set's mask for both.
    Mistake only_blank: X_train.min(axis=0) -> 0
        Only the columns of zeros were dropped. A column that is always 5 is just as constant.
    """
    for label, n, m, extra in [("five pixels", 3, 2, 0), ("nine pixels", 6, 4, 4)]:
        X = rng.permuted(np.tile(np.arange(1.0, 10), (5 + extra, 1)), axis=1).T[: n + m]
        X[:, 0] = 0  # blank everywhere
        X[:n, 1] = 0  # inked only in the test set
        X[:, 2] = rng.integers(1, 9)  # constant, but not blank
        X[n:, 3] = 0  # constant only in the test set
        X[:n, 4] = 0.5 + 0.01 * (np.arange(n) == n // 2)  # varies a little, in one row
        X = X[:, rng.permutation(5 + extra)]
        yield Case(label, X_train=X[:n], X_test=X[n:])


@lesson.exercise(class_scores.precision_recall_f1, same=Parts.named("precision", "recall", "f1"))
def scores(rng: Generator) -> Cases:
    """Hint: `np.diag(confusion)` holds the right answers. A column's sum is how often that class
        was predicted, and a row's sum is how often it was there.
    Hint: Divide only where the denominator is positive, and leave zeros elsewhere. Each of the
        three scores can meet 0/0.
    Explanation: Precision divides the diagonal by the columns' sums, and recall by the rows'. Each
        of the three scores can meet 0/0, and `where` leaves a 0 there.

    Mistake transposed: return recall, precision, f1
        Precision and recall are swapped. The rows are the true classes, so a row's sum, `axis=1`,
        belongs to recall.
    Mistake arithmetic_mean: return precision, recall, (precision + recall) / 2
        F1 here is the ordinary average of precision and recall. It should be twice their product
        over their sum, which stays low unless both are high.
    Mistake two_missing: 2 * precision -> precision
        F1 is half of what it should be: the factor 2 is missing.
    Mistake zero_over_zero: where=whole > 0 -> where=True
        A class that is never predicted, or never occurs, gives 0/0, which is NaN. Report 0.
    """

    def counts(K: int) -> ndarray:
        mistakes = np.triu(rng.integers(4, 9, (K, K)), 1) + np.tril(rng.integers(1, 4, (K, K)), -1)
        return mistakes + np.diag(rng.integers(10, 30, K))

    yield Case("two classes", confusion=counts(2))
    yield Case("five classes", confusion=counts(5))
    yield Case("a poor classifier", confusion=counts(3)[::-1])
    yield Case("a class that is never predicted", confusion=counts(3) * [1, 0, 1])
    yield Case("a class that never occurs", confusion=counts(3) * [[1], [1], [0]])
    yield Case("classes seen once or not at all", confusion=np.diag([rng.integers(2, 9), 0, 1]))
