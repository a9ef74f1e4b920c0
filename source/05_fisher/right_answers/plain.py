"""Model-written right answers, from the released notebook alone, in a beginner's style."""

import math

import numpy as np
from scipy.stats import multivariate_normal


def fisher_ratio(X, y, w):
    groups = {}
    for row, label in zip(X, y):
        z = sum(row[j] * w[j] for j in range(len(w)))
        groups.setdefault(label, []).append(z)
    overall = sum(sum(group) for group in groups.values()) / len(y)
    between = 0
    within = 0
    for group in groups.values():
        mean = sum(group) / len(group)
        between += len(group) * (mean - overall) ** 2
        for z in group:
            within += (z - mean) ** 2
    return between / within


def scatter_matrices(X, y):
    d = X.shape[1]
    Sw = np.zeros((d, d))
    Sb = np.zeros((d, d))
    for label in set(y):
        rows = X[y == label]
        mean = rows.mean(axis=0)
        Sw += (rows - mean).T @ (rows - mean)
        gap = (mean - X.mean(axis=0)).reshape(d, 1)
        Sb += len(rows) * gap @ gap.T
    return [Sw, Sb]


def two_class_direction(Sw, mean0, mean1):
    return list(np.linalg.inv(Sw) @ (mean1 - mean0))


def whitening(Sw):
    d = len(Sw)
    c = []
    for j in range(d):
        if Sw[j][j] == 0:
            c.append(0)
        else:
            c.append(1 / math.sqrt(Sw[j][j]))
    scaled = np.zeros((d, d))
    for i in range(d):
        for j in range(d):
            scaled[i, j] = Sw[i][j] * c[i] * c[j]
    values, vectors = np.linalg.eigh(scaled)
    columns = []
    for i in range(d):
        if values[i] > 1e-10:
            columns.append(vectors[:, i] / math.sqrt(values[i]))
    T = np.array(columns).T
    for j in range(d):
        T[j] = T[j] * c[j]
    return T


def directions_from(Sw, Sb, n):
    T = whitening(Sw)
    values, vectors = np.linalg.eigh(T.T @ Sb @ T)
    columns = []
    for i in range(min(n, len(values))):
        columns.append(T @ vectors[:, -1 - i])
    return np.array(columns).T


def fisher_directions(X, y, n):
    Sw, Sb = scatter_matrices(X, y)
    return directions_from(Sw, Sb, n)


class LDAModel:
    def __init__(self, X, y, shrinkage=0.0):
        self.labels = list(set(y))
        Sw, Sb = scatter_matrices(X, y)
        d = len(Sw)
        average = sum(Sw[j, j] for j in range(d)) / d
        Sw = (1 - shrinkage) * Sw + shrinkage * average * np.eye(d)
        self.W = directions_from(Sw, Sb, len(self.labels) - 1)
        Z = X @ self.W
        self.fits = []
        for label in self.labels:
            rows = Z[y == label]
            self.fits.append((len(rows) / len(Z), rows.mean(axis=0), np.cov(rows.T)))

    def project(self, X):
        return X @ self.W

    def classify(self, X):
        answers = []
        for z in self.project(X):
            scores = []
            for prior, mean, cov in self.fits:
                scores.append(math.log(prior) + multivariate_normal.logpdf(z, mean, cov))
            answers.append(self.labels[scores.index(max(scores))])
        return answers


def centre_digit(image):
    height, width = image.shape
    total = 0
    row = 0
    column = 0
    for i in range(height):
        for j in range(width):
            total += image[i, j]
            row += i * image[i, j]
            column += j * image[i, j]
    moved = np.roll(image, height // 2 - round(row / total), axis=0)
    return np.roll(moved, width // 2 - round(column / total), axis=1)


def crop_and_threshold(images, margin, level):
    result = []
    for image in images:
        height, width = image.shape
        picture = []
        for i in range(margin, height - margin):
            picture.append(
                [1.0 if image[i, j] > level else 0.0 for j in range(margin, width - margin)]
            )
        result.append(picture)
    return result


def drop_constant_pixels(X_train, X_test):
    keep = []
    for j in range(X_train.shape[1]):
        if len(set(X_train[:, j])) > 1:
            keep.append(j)
    return X_train[:, keep], X_test[:, keep]


def precision_recall_f1(confusion):
    precisions = []
    recalls = []
    scores = []
    for k in range(len(confusion)):
        called = sum(row[k] for row in confusion)
        truly = sum(confusion[k])
        p = confusion[k][k] / called if called > 0 else 0
        r = confusion[k][k] / truly if truly > 0 else 0
        precisions.append(p)
        recalls.append(r)
        scores.append(2 * p * r / (p + r) if p + r > 0 else 0)
    return precisions, recalls, scores
