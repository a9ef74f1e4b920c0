"""Model-written right answers, from the released notebook alone, in a fluent style."""

import numpy as np
import pandas as pd
from scipy.linalg import cho_factor, cho_solve
from scipy.stats import norm


def priors(classes):
    return pd.Series(classes, name="class").value_counts(normalize=True).reset_index(name="prior")


def likelihood(data):
    return data.groupby("class", as_index=False).agg(mean=("x", "mean"), variance=("x", "var"))


def plot_likelihoods(ax, lik, x):
    lines = ax.plot(x, norm.pdf(x[:, None], lik["mean"], np.sqrt(lik["variance"])))
    ax.set(xlabel="$x$", ylabel=r"$p(x \mid k)$")
    ax.legend(lines, lik["class"].astype(str), title="class")


def myqda(newdat, lik, prior):
    model = lik.merge(prior, on="class").set_index("class")
    log_density = norm.logpdf(newdat[:, None], model["mean"], np.sqrt(model["variance"]))
    return (pd.DataFrame(log_density, columns=model.index) + np.log(model["prior"])).idxmax(axis=1)


def accuracy(y_true, y_pred):
    return np.mean(np.asarray(y_true) == np.asarray(y_pred))


def covariance_matrix(X):
    return np.atleast_2d(np.cov(X, rowvar=False))


def gaussian_log_density(X, mean, cov):
    centred = X - mean
    squared = np.einsum("ij,ji->i", centred, cho_solve(cho_factor(cov), centred.T))
    return -0.5 * (np.linalg.slogdet(2 * np.pi * cov)[1] + squared)


def fit_qda(X, y):
    labels, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    means = pd.DataFrame(X).groupby(codes).mean().to_numpy()
    covs = np.stack([covariance_matrix(X[codes == k]) for k in range(len(labels))])
    return labels, counts / len(y), means, covs


def predict_qda(X, labels, prior, means, covs):
    densities = np.column_stack([gaussian_log_density(X, m, c) for m, c in zip(means, covs)])
    return labels[(densities + np.log(prior)).argmax(axis=1)]


def held_out_predictions(classify, X, y, folds):
    masks = folds == np.unique(folds)[:, None]
    predicted = np.concatenate([classify(X[~mask], y[~mask], X[mask]) for mask in masks])
    return predicted[np.argsort(np.nonzero(masks)[1])]


def shrink_covariance(cov, shrinkage):
    return np.where(np.eye(len(cov), dtype=bool), cov, (1 - shrinkage) * cov)
