"""Model-written right answers, from the released notebook alone, in a beginner's style."""

import math

import numpy as np
from scipy.stats import norm


def threshold_risk(t, mu0, mu1, sigma, prior0):
    wrong0 = 1 - norm.cdf(t, mu0, sigma)
    wrong1 = norm.cdf(t, mu1, sigma)
    return prior0 * wrong0 + (1 - prior0) * wrong1


def bayes_threshold(mu0, mu1, sigma, prior0):
    top = 2 * sigma**2 * (math.log(prior0) - math.log(1 - prior0)) + mu1**2 - mu0**2
    return top / (2 * (mu1 - mu0))


def kde_at(point, sample, bandwidth):
    bumps = np.exp(-((point - sample) ** 2) / (2 * bandwidth**2))
    return np.sum(bumps) / (len(sample) * bandwidth * math.sqrt(2 * math.pi))


def kde_predict(x_train, y_train, x_new, bandwidth):
    labels = []
    for point in x_new:
        zeros = x_train[y_train == 0]
        ones = x_train[y_train == 1]
        joint0 = len(zeros) / len(x_train) * kde_at(point, zeros, bandwidth)
        joint1 = len(ones) / len(x_train) * kde_at(point, ones, bandwidth)
        if joint1 > joint0:
            labels.append(1)
        else:
            labels.append(0)
    return labels


def knn_predict(X_train, y_train, X_new, k):
    labels = []
    for row in X_new:
        distances = np.sqrt(np.sum((X_train - row) ** 2, axis=1))
        votes = {}
        for i in np.argsort(distances)[:k]:
            votes[y_train[i]] = votes.get(y_train[i], 0) + 1
        labels.append(max(votes, key=votes.get))
    return labels


def rule_errors(rules, x, y):
    errors = []
    for rule in rules:
        predicted = rule(x)
        wrong = 0
        for i in range(len(y)):
            if predicted[i] != y[i]:
                wrong += 1
        errors.append(wrong / len(y))
    return errors


def pooled_variance(x, y):
    groups = {}
    for value, label in zip(x, y):
        if label not in groups:
            groups[label] = []
        groups[label].append(value)
    total = 0
    for values in groups.values():
        mean = sum(values) / len(values)
        for value in values:
            total += (value - mean) ** 2
    return total / (len(x) - len(groups))


def lda_threshold(x, y):
    zeros = [x[i] for i in range(len(x)) if y[i] == 0]
    ones = [x[i] for i in range(len(x)) if y[i] == 1]
    sigma = math.sqrt(pooled_variance(x, y))
    return bayes_threshold(
        sum(zeros) / len(zeros), sum(ones) / len(ones), sigma, len(zeros) / len(x)
    )


def simulate_errors(rules, draw_test, repeats, seed):
    rng = np.random.default_rng(seed)
    rows = []
    for _ in range(repeats):
        x, y = draw_test(rng)
        rows.append(rule_errors(rules, x, y))
    return rows


def paired_difference(a, b):
    m = len(a)
    differences = [a[i] - b[i] for i in range(m)]
    mean = sum(differences) / m
    s = math.sqrt(sum((d - mean) ** 2 for d in differences) / (m - 1))
    return [mean, s / math.sqrt(m)]
