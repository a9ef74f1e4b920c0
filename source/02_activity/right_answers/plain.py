"""Model-written right answers, from the released notebook alone, in a beginner's style."""

import math

import numpy as np
import pandas as pd
from scipy.stats import norm


def priors(classes):
    counts = {}
    for label in classes:
        counts[label] = counts.get(label, 0) + 1
    shares = [count / len(classes) for count in counts.values()]
    return pd.DataFrame({"class": list(counts), "prior": shares})


def likelihood(data):
    names, means, variances = [], [], []
    for name in set(data["class"]):
        values = [x for x, label in zip(data["x"], data["class"]) if label == name]
        mean = sum(values) / len(values)
        names.append(name)
        means.append(mean)
        variances.append(sum((x - mean) ** 2 for x in values) / (len(values) - 1))
    return pd.DataFrame({"class": names, "mean": means, "variance": variances})


def plot_likelihoods(ax, lik, x):
    for i in range(len(lik)):
        heights = norm.pdf(x, lik["mean"][i], math.sqrt(lik["variance"][i]))
        ax.plot(x, heights, label=lik["class"][i])
    ax.set_xlabel("x")
    ax.set_ylabel("density")
    ax.legend()


def myqda(newdat, lik, prior):
    prior_of = {}
    for i in range(len(prior)):
        prior_of[prior["class"][i]] = prior["prior"][i]
    names = list(lik["class"])
    means = list(lik["mean"])
    variances = list(lik["variance"])
    answers = []
    for x in newdat:
        scores = []
        for k in range(len(names)):
            score = math.log(prior_of[names[k]]) - 0.5 * math.log(variances[k])
            scores.append(score - (x - means[k]) ** 2 / (2 * variances[k]))
        answers.append(names[scores.index(max(scores))])
    return answers


def accuracy(y_true, y_pred):
    right = 0
    for i in range(len(y_true)):
        if y_true[i] == y_pred[i]:
            right += 1
    return right / len(y_true)


def covariance_matrix(X):
    n, d = X.shape
    means = [sum(X[:, j]) / n for j in range(d)]
    cov = []
    for j in range(d):
        row = []
        for m in range(d):
            total = 0
            for i in range(n):
                total += (X[i, j] - means[j]) * (X[i, m] - means[m])
            row.append(total / (n - 1))
        cov.append(row)
    return cov


def gaussian_log_density(X, mean, cov):
    inverse = np.linalg.inv(cov)
    L = np.linalg.cholesky(cov)
    log_det = 0
    for j in range(len(mean)):
        log_det += 2 * math.log(L[j][j])
    result = []
    for x in X:
        squared = (x - mean) @ inverse @ (x - mean)
        result.append(-0.5 * (len(mean) * math.log(2 * math.pi) + log_det + squared))
    return result


def fit_qda(X, y):
    labels = sorted(set(y))
    prior, means, covs = [], [], []
    for label in labels:
        rows = X[y == label]
        prior.append(len(rows) / len(X))
        means.append(sum(rows) / len(rows))
        covs.append(covariance_matrix(rows))
    return labels, prior, means, covs


def predict_qda(X, labels, prior, means, covs):
    densities = [gaussian_log_density(X, means[k], covs[k]) for k in range(len(labels))]
    answers = []
    for i in range(len(X)):
        scores = [math.log(prior[k]) + densities[k][i] for k in range(len(labels))]
        answers.append(labels[scores.index(max(scores))])
    return answers


def held_out_predictions(classify, X, y, folds):
    answers = [None] * len(y)
    for fold in set(folds):
        test = [i for i in range(len(y)) if folds[i] == fold]
        train = [i for i in range(len(y)) if folds[i] != fold]
        predicted = classify(X[train], y[train], X[test])
        for i, label in zip(test, predicted):
            answers[i] = label
    return answers


def shrink_covariance(cov, shrinkage):
    result = []
    for j in range(len(cov)):
        row = []
        for m in range(len(cov)):
            if j == m:
                row.append(cov[j][m])
            else:
                row.append((1 - shrinkage) * cov[j][m])
        result.append(row)
    return result
