"""Gaussian naive Bayes: within each class, the features are independent and normal."""

import numpy as np

from solutions_pkg.contracts import shapes


@shapes(X="n d", y="n: labels", labels="K: labels")
def class_summaries(
    X: np.ndarray, y: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Priors (K,), means (K, d) and standard deviations (K, d), in the order of labels."""
    priors, means, sigmas = [], [], []
    for label in labels:
        rows = X[y == label]
        if len(rows) < 2:
            raise ValueError(f"Class {label} needs at least 2 rows to have a variance")
        if (rows == rows[0]).all(axis=0).any():
            raise ValueError(f"A feature is constant in class {label}; leave that feature out")
        priors.append(len(rows) / len(y))
        means.append(rows.mean(axis=0))
        sigmas.append(rows.std(axis=0, ddof=1))
    if set(y) != set(labels) or len(set(labels)) != len(labels):
        raise ValueError("labels must name each class of y exactly once")
    return np.array(priors), np.array(means), np.array(sigmas)


@shapes(X="n d", means="K d", variances="K d: positive")
def naive_log_likelihood(X: np.ndarray, means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """log p(x | k) of each row under each class: (n, d), (K, d), (K, d) -> (n, K)."""
    columns = []
    for mean, variance in zip(means, variances):
        log_densities = -0.5 * (np.log(2 * np.pi * variance) + (X - mean) ** 2 / variance)
        columns.append(log_densities.sum(axis=1))
    return np.column_stack(columns)


@shapes(priors="K: positive", log_likelihood="n K: log")
def log_evidence(priors: np.ndarray, log_likelihood: np.ndarray) -> np.ndarray:
    """log p(x) of each row, by the log-sum-exp trick: (K,), (n, K) -> (n,)."""
    scores = np.log(priors) + log_likelihood
    largest = scores.max(axis=1)
    if np.isinf(largest).any():
        raise ValueError("An observation has zero likelihood under every class")
    shifted = scores - largest[:, np.newaxis]
    return largest + np.log(np.exp(shifted).sum(axis=1))


@shapes(X="n d", priors="K: positive", means="K d", variances="K d: positive")
def naive_bayes_posterior(
    X: np.ndarray, priors: np.ndarray, means: np.ndarray, variances: np.ndarray
) -> np.ndarray:
    """P(k | x) of each row and class: (n, d), (K,), (K, d), (K, d) -> (n, K)."""
    log_likelihood = naive_log_likelihood(X, means, variances)
    scores = np.log(priors) + log_likelihood
    return np.exp(scores - log_evidence(priors, log_likelihood)[:, np.newaxis])


@shapes(X_train="n d", y_train="n: classes", X_new="m d")
def naive_bayes_predict(X_train: np.ndarray, y_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Fit to the training rows, and label the new ones: (n, d), (n,), (m, d) -> (m,)."""
    labels = np.unique(y_train)
    priors, means, sigmas = class_summaries(X_train, y_train, labels)
    scores = np.log(priors) + naive_log_likelihood(X_new, means, sigmas**2)
    return labels[scores.argmax(axis=1)]
