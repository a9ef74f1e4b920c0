"""Make course/data/files/posteriors.npz, which lesson 7 starts from.

The classifiers are exercises of lessons 2 and 3, so students get their output and not their code.

python scripts/make_posteriors.py
"""

from collections.abc import Callable

import numpy as np
from scipy.special import log_softmax

from course import data
from course.data.posteriors import FILE
from solutions_pkg import class_summaries, fit_qda, gaussian_log_density, naive_log_likelihood

Model = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def naive_bayes(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    priors, means, sigmas = class_summaries(X, y, np.unique(y))
    return np.log(priors) + naive_log_likelihood(X_new, means, sigmas**2)


def qda(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    _, priors, means, covs = fit_qda(X, y)
    densities = [gaussian_log_density(X_new, mean, cov) for mean, cov in zip(means, covs)]
    return np.log(priors) + np.column_stack(densities)


def held_out(model: Model, X: np.ndarray, y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    scores = np.empty((len(y), len(np.unique(y))))
    for fold in np.unique(folds):
        out = folds == fold
        scores[out] = model(X[~out], y[~out], X[out])
    return log_softmax(scores, axis=1)


def log_posteriors() -> dict[str, np.ndarray]:
    tumours, activity = data.tumours(), data.activity()
    made = {}
    for name, table, folds in [
        ("tumours", tumours, np.arange(len(tumours)) % 10),
        ("activity", activity, activity["subject"].to_numpy()),
    ]:
        X, y = table.iloc[:, :12].to_numpy(), table["class"].to_numpy()
        for title, model in [("naive Bayes", naive_bayes), ("QDA", qda)]:
            made[f"{name}, {title}"] = held_out(model, X, y, folds).astype(np.float32)
    return made


if __name__ == "__main__":
    np.savez_compressed(FILE, **log_posteriors())  # type: ignore[arg-type]
