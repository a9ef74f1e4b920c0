"""Model-written right answers, from the released notebook alone, in a fluent style."""

import numpy as np
from scipy.special import logsumexp, softmax
from scipy.stats import norm


def hit_rate(landed, targets, tolerance):
    return np.isclose(landed, targets, rtol=0, atol=tolerance).mean()


def network_outputs(x, u, c, W, b):
    hidden = np.tanh(np.multiply.outer(x, u) + c)
    return hidden, np.einsum("ij,jl->il", hidden, W) + b


def outputs_to_mixture(outputs):
    scores, mus, logs = np.hsplit(outputs, 3)
    return np.exp(scores - logsumexp(scores, axis=1, keepdims=True)), mus, np.exp(logs)


def mixture_nll(y, pis, mus, sigmas):
    return -logsumexp(norm.logpdf(y[:, None], mus, sigmas), b=pis, axis=1).mean()


def numerical_gradient(f, theta, step):
    nudges = step * np.eye(theta.size)
    up, down = (np.apply_along_axis(f, 1, theta + sign * nudges) for sign in (1, -1))
    return (up - down) / (2 * step)


def output_gradient(y, pis, mus, sigmas):
    z = (y[:, None] - mus) / sigmas
    r = softmax(np.log(pis / sigmas) - z**2 / 2, axis=1)
    return np.c_[pis - r, -r * z / sigmas, r * (1 - z**2)] / y.size


def backpropagate(x, hidden, W, G):
    D = np.einsum("ij,il,jl->ij", 1 - hidden**2, G, W)
    du, dc = np.vander(x, 2).T @ D
    return du, dc, hidden.T @ G, G.sum(axis=0)


def highest_mode(grid, pis, mus, sigmas):
    logs = logsumexp(norm.logpdf(grid[:, None, None], mus, sigmas), b=pis, axis=-1)
    return grid[logs.argmax(axis=0)]


def sample_each_row(pis, mus, sigmas, rng):
    chosen = np.argmax(np.log(pis) + rng.gumbel(size=pis.shape), axis=1, keepdims=True)
    return np.take_along_axis(rng.normal(mus, sigmas), chosen, axis=1).ravel()
