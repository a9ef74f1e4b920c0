"""Model-written right answers, from the released notebook alone, in a fluent style."""

import numpy as np
from scipy.stats import norm

_catch = [[1.3, 0.91], [0.7, 0.62, 0.9], [0.31, 0.26]]

hand_priors = np.array([2, 3, 2]) / 7
hand_means = np.array([np.mean(lengths) for lengths in _catch])
hand_variances = np.array([np.var(lengths, ddof=1) for lengths in _catch])
hand_densities = norm.pdf(0.82, hand_means, np.sqrt(hand_variances))
hand_posterior = hand_priors * hand_densities / (hand_priors @ hand_densities)


def normal_pdf(x, mu, sigma):
    z = (x - mu) / sigma
    return np.exp(-0.5 * z * z) / np.sqrt(2 * np.pi) / sigma


def class_likelihoods(x, mus, sigmas):
    return normal_pdf(x[:, None], mus, sigmas)


def bayes_posterior(prior, likelihood):
    return likelihood * prior / (likelihood @ prior)[:, None]


def most_probable(scores, labels):
    return labels[scores.argmax(axis=1)]


def decision_boundaries(x, predicted):
    return (x[:-1] + np.diff(x) / 2)[predicted[1:] != predicted[:-1]]


def log_joint(x, mus, sigmas, prior):
    return norm.logpdf(x[:, None], mus, sigmas) + np.log(prior)
