"""Model-written right answers, from the released notebook alone, in a fluent style."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.special import logit
from scipy.stats import norm, sem


def threshold_risk(t, mu0, mu1, sigma, prior0):
    return np.dot([prior0, 1 - prior0], norm.cdf(np.array([mu0 - t, t - mu1]) / sigma))


def bayes_threshold(mu0, mu1, sigma, prior0):
    return (mu0 + mu1) / 2 + sigma**2 * logit(prior0) / (mu1 - mu0)


def kde_at(point, sample, bandwidth):
    return norm.pdf(point, loc=sample, scale=bandwidth).mean()


def kde_predict(x_train, y_train, x_new, bandwidth):
    weights = np.exp(-0.5 * (np.subtract.outer(x_new, x_train) / bandwidth) ** 2)
    return weights @ (2 * y_train - 1) > 0


def knn_predict(X_train, y_train, X_new, k):
    classes, codes = np.unique(y_train, return_inverse=True)
    _, nearest = KDTree(X_train).query(X_new, k=np.arange(1, k + 1))
    return classes[np.eye(len(classes))[codes[nearest]].sum(axis=1).argmax(axis=1)]


def rule_errors(rules, x, y):
    return (np.stack([rule(x) for rule in rules]) != y).mean(axis=1)


def pooled_variance(x, y):
    groups = pd.Series(x).groupby(y)
    return np.average(groups.var(), weights=groups.size() - 1)


def lda_threshold(x, y):
    counts = np.bincount(y)
    means = np.bincount(y, weights=x) / counts
    return bayes_threshold(*means, pooled_variance(x, y) ** 0.5, counts[0] / y.size)


def simulate_errors(rules, draw_test, repeats, seed):
    rng = np.random.default_rng(seed)
    return np.vstack([rule_errors(rules, *draw_test(rng)) for _ in range(repeats)])


def paired_difference(a, b):
    differences = np.subtract(a, b)
    return differences.mean(), sem(differences)
