"""Model-written right answers, from the released notebook alone, in a fluent style."""

import numpy as np
import pandas as pd
from scipy import linalg, ndimage
from scipy.stats import multivariate_normal


def fisher_ratio(X, y, w):
    z = pd.Series(X @ w)
    fitted = z.groupby(y).transform("mean")
    return fitted.var() / (z - fitted).var()


def scatter_matrices(X, y):
    fitted = pd.DataFrame(X).groupby(y).transform("mean").to_numpy()
    within, between = X - fitted, fitted - X.mean(axis=0)
    return within.T @ within, between.T @ between


def two_class_direction(Sw, mean0, mean1):
    w = np.linalg.solve(Sw, mean0 - mean1)
    return w / np.linalg.norm(w)


def whitening(Sw):
    spread = np.sqrt(np.diag(Sw))
    c = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
    U, s, _ = np.linalg.svd(Sw * np.outer(c, c), hermitian=True)
    return c[:, None] * U[:, s > 1e-10] / np.sqrt(s[s > 1e-10])


def leading(Sw, Sb, n):
    T = whitening(Sw)
    W = T @ linalg.eigh(T.T @ Sb @ T)[1][:, ::-1][:, :n]
    return W / np.linalg.norm(W, axis=0)


def fisher_directions(X, y, n):
    return leading(*scatter_matrices(X, y), n)


class LDAModel:
    def __init__(self, X, y, shrinkage=0.0):
        self.labels, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        Sw, Sb = scatter_matrices(X, y)
        Sw = (1 - shrinkage) * Sw + shrinkage * Sw.diagonal().mean() * np.eye(len(Sw))
        self.origin, self.W = X.mean(axis=0), leading(Sw, Sb, len(counts) - 1)
        self.log_priors = np.log(counts / len(y))
        groups = pd.DataFrame(self.project(X)).groupby(codes)
        self.gaussians = [multivariate_normal(Z.mean(), Z.cov()) for _, Z in groups]

    def project(self, X):
        return (X - self.origin) @ self.W

    def classify(self, X):
        Z = self.project(X)
        scores = np.column_stack([gaussian.logpdf(Z) for gaussian in self.gaussians])
        return self.labels[(scores + self.log_priors).argmax(axis=1)]


def centre_digit(image):
    shift = np.array(image.shape) // 2 - np.rint(ndimage.center_of_mass(image))
    return ndimage.shift(image, shift, order=0)


def crop_and_threshold(images, margin, level):
    inner = slice(margin, -margin or None)
    return np.where(images[:, inner, inner] > level, 1.0, 0.0)


def drop_constant_pixels(X_train, X_test):
    varies = np.ptp(X_train, axis=0) > 0
    return X_train[:, varies], X_test[:, varies]


def precision_recall_f1(confusion):
    hits, called, truly = np.diag(confusion), confusion.sum(axis=0), confusion.sum(axis=1)
    with np.errstate(invalid="ignore"):
        return np.nan_to_num([hits / called, hits / truly, 2 * hits / (called + truly)])
