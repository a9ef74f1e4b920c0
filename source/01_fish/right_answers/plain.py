"""Model-written right answers, from the released notebook alone, in a beginner's style."""

import math

import numpy as np

hand_priors = [0.286, 0.429, 0.286]
hand_means = [1.11, 0.74, 0.285]
hand_variances = [0.0761, 0.0208, 0.00125]
hand_densities = [0.848, 2.37, 0]
hand_posterior = [0.192, 0.808, 0]


def normal_pdf(x, mu, sigma):
    front = 1 / (sigma * math.sqrt(2 * math.pi))
    return front * math.e ** (-((x - mu) ** 2) / (2 * sigma**2))


def class_likelihoods(x, mus, sigmas):
    table = []
    for length in x:
        row = []
        for k in range(len(mus)):
            row.append(normal_pdf(length, mus[k], sigmas[k]))
        table.append(row)
    return table


def bayes_posterior(prior, likelihood):
    table = []
    for row in likelihood:
        joint = []
        for k in range(len(prior)):
            joint.append(prior[k] * row[k])
        total = sum(joint)
        table.append([value / total for value in joint])
    return table


def most_probable(scores, labels):
    names = []
    for row in scores:
        best = 0
        for k in range(len(row)):
            if row[k] > row[best]:
                best = k
        names.append(labels[best])
    return names


def decision_boundaries(x, predicted):
    found = []
    for i in range(len(x) - 1):
        if predicted[i] != predicted[i + 1]:
            found.append((x[i] + x[i + 1]) / 2)
    return found


def log_joint(x, mus, sigmas, prior):
    table = np.zeros((len(x), len(mus)))
    for i in range(len(x)):
        for k in range(len(mus)):
            value = math.log(prior[k]) - math.log(sigmas[k]) - 0.5 * math.log(2 * math.pi)
            table[i][k] = value - (x[i] - mus[k]) ** 2 / (2 * sigmas[k] ** 2)
    return table
