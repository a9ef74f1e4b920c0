"""The reference algorithms beside scikit-learn: fit, then classify. Its fastest setting counts."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks.timing import Rows, show, typical

Split = tuple[np.ndarray, np.ndarray, np.ndarray]
Work = Callable[[], object]
Race = tuple[str, str, Work, dict[str, Work]]


def table(mnist_folder: str | None) -> Rows:
    warnings.simplefilter("ignore")
    yield ["Algorithm", "Input", "bayeslab", "scikit-learn", "Its setting", "Ratio"]
    for algorithm, described, ours, theirs in [*_classifiers(mnist_folder), *_others()]:
        times = {setting: typical(work) for setting, work in theirs.items()}
        best, mine = min(times, key=times.__getitem__), typical(ours)
        yield [
            algorithm,
            described,
            show(mine),
            show(times[best]),
            best,
            f"{times[best] / mine:.1f}x",
        ]


def _blobs(n: int, d: int, classes: int, new: int) -> Split:
    rng = np.random.default_rng(n)
    y = rng.integers(classes, size=n + new)
    X = rng.normal(size=(classes, d))[y] + rng.normal(size=(n + new, d))
    return X[:n], y[:n], X[n:]


def _peers(
    kind: Any, split: Split, option: str = "", *values: str, **fixed: Any
) -> dict[str, Work]:
    def work(**settings: Any) -> object:
        return kind(**fixed, **settings).fit(*split[:2]).predict(split[2])

    return {value: partial(work, **{option: value}) for value in values} or {"default": work}


def _classifiers(mnist_folder: str | None) -> Iterator[Race]:
    from sklearn.discriminant_analysis import (
        LinearDiscriminantAnalysis as LDA,
        QuadraticDiscriminantAnalysis as QDA,
    )
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier as KNN

    from course import data
    from solutions_pkg import LDAModel, knn_predict, naive_bayes_predict, qda_classify

    def lda(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> object:
        return LDAModel(X, y).classify(X_new)

    images, labels, test_images, _ = data.mnist(mnist_folder)
    mnist = (images.reshape(-1, 784) / 255, labels, test_images.reshape(-1, 784) / 255)
    # The eigen solver refuses MNIST's singular scatter.
    yield "LDA", "full MNIST", partial(lda, *mnist), _peers(LDA, mnist, "solver", "svd", "lsqr")
    for n, d, classes in [(150, 4, 3), (2000, 12, 7), (100_000, 50, 10)]:
        split, size = _blobs(n, d, classes, n // 4), f"{n:,} × {d}, {classes} classes"
        yield (
            "LDA",
            size,
            partial(lda, *split),
            _peers(LDA, split, "solver", "svd", "lsqr", "eigen"),
        )
        yield (
            "QDA",
            size,
            partial(qda_classify, *split),
            _peers(QDA, split, "solver", "svd", "eigen"),
        )
        yield "naive Bayes", size, partial(naive_bayes_predict, *split), _peers(GaussianNB, split)
    for n, d in [(500, 1), (2000, 12), (50_000, 3), (20_000, 50)]:
        split = _blobs(n, d, 3, n // 4)
        peers = _peers(KNN, split, "algorithm", "brute", *["kd_tree"] * (d < 20), n_neighbors=11)
        yield "kNN, k = 11", f"{n:,} × {d}", partial(knn_predict, *split, 11), peers


def _others() -> Iterator[Race]:
    from sklearn.mixture import GaussianMixture

    from solutions_pkg import draw_two_normals, fit_mixture, risk_simulation, sample_mixture

    rng = np.random.default_rng(0)
    pis, mus, sigmas = np.array([0.25, 0.3, 0.45]), np.array([-9, -0.5, 8]), np.array([2, 3, 2.5])
    for n in (300, 200_000):
        x = sample_mixture(n, pis, mus, sigmas, rng)
        start = {"weights_init": pis, "means_init": mus[:, None] / 2, "precisions_init": sigmas**-2}
        peer = GaussianMixture(
            3,
            covariance_type="spherical",
            tol=0,
            max_iter=50,
            init_params="random_from_data",
            **start,
        )
        ours = partial(fit_mixture, x, pis, mus / 2, sigmas, 50, 0)
        yield "EM, 50 steps", f"{n:,} values", ours, {"spherical": partial(peer.fit, x[:, None])}
    training = draw_two_normals(300, 200, rng)
    for repeats in (10, 1000):
        peers: dict[str, Work] = {"default": partial(_their_simulation, *training, repeats)}
        yield (
            "simulation",
            f"{repeats:,} test sets",
            partial(risk_simulation, *training, repeats),
            peers,
        )


def _their_simulation(x: np.ndarray, y: np.ndarray, repeats: int) -> object:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.neighbors import KernelDensity, KNeighborsClassifier

    from solutions_pkg import draw_two_normals

    X, rng, errors = x[:, None], np.random.default_rng(13), []
    densities = [KernelDensity(bandwidth=0.4).fit(X[y == k]) for k in (0, 1)]
    models = [KNeighborsClassifier(11).fit(X, y), LinearDiscriminantAnalysis().fit(X, y)]
    for _ in range(repeats):
        new, truth = draw_two_normals(150, 50, rng)
        scores = [
            d.score_samples(new[:, None]) + np.log(np.mean(y == k)) for k, d in enumerate(densities)
        ]
        labels = [np.argmax(scores, axis=0), *(model.predict(new[:, None]) for model in models)]
        errors.append([np.mean(predicted != truth) for predicted in labels])
    return errors
