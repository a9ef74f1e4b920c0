"""LDAModel beside scikit-learn on full MNIST, and how the references' memory grows."""

import statistics
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.timing import Rows, show

Classifier = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
SIZES = (2000, 4000, 8000)


def table(mnist_folder: str | None) -> Rows:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    from course import data

    def theirs(solver: str, X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
        return LinearDiscriminantAnalysis(solver=solver).fit(X, y).predict(X_new)

    warnings.simplefilter("ignore")
    images, labels, test_images, truth = data.mnist(mnist_folder)
    X, X_new = images.reshape(-1, 784) / 255, test_images.reshape(-1, 784) / 255
    # The eigen solver refuses MNIST's singular scatter.
    peers = {f"scikit-learn, `{solver}`": partial(theirs, solver) for solver in ("lsqr", "svd")}
    yield ["Model", "CPU time", "Test accuracy"]
    models: dict[str, Classifier] = {"`LDAModel`": _lda, **peers}
    for name, classify in models.items():
        times = []
        for _ in range(3):
            started = time.process_time()
            predicted = classify(X, labels, X_new)
            times.append(time.process_time() - started)
        yield [name, show(statistics.median(times)), f"{np.mean(predicted == truth):.2%}"]


def memory() -> Rows:
    from solutions_pkg import kde_predict, knn_predict, naive_bayes_predict, qda_classify

    classifiers: dict[str, Classifier] = {
        "qda_classify": qda_classify,
        "naive_bayes_predict": naive_bayes_predict,
        "LDAModel": _lda,
        "knn_predict": partial(knn_predict, k=11),
        "kde_predict": lambda X, y, X_new: kde_predict(X[:, 0], y, X_new[:, 0], 0.4),
    }
    yield ["Peak memory", *(f"{n:,} rows" for n in SIZES)]
    for name, classify in classifiers.items():
        yield [f"`{name}`", *(f"{_peak_bytes(classify, n) / 1e6:.2f} MB" for n in SIZES)]


def _lda(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    from solutions_pkg import LDAModel

    return LDAModel(X, y).classify(X_new)


def _peak_bytes(classify: Classifier, n: int) -> int:
    """To fit n rows of 12 features in three classes, and label n more."""
    y = np.arange(n) % 3
    X, X_new = np.random.default_rng(n).normal(y[:, np.newaxis], 1, (2, n, 12))
    tracemalloc.start()
    try:
        classify(X, y, X_new)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
