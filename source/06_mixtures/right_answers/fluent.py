"""Model-written right answers, from the released notebook alone, in a fluent style."""

import numpy as np
import pandas as pd
from scipy.special import softmax
from scipy.stats import norm


def log_joints(x, pis, mus, sigmas):
    return np.log(pis) + norm(mus, sigmas).logpdf(np.reshape(x, (-1, 1)))


def mixture_of_normals_pdf(x, pis, mus, sigmas):
    return norm(mus, sigmas).pdf(np.reshape(x, (-1, 1))) @ pis


def plot_mixture(ax, x, pis, mus, sigmas):
    parts = pd.DataFrame(pis * norm.pdf(x[:, None], mus, sigmas), index=x).add_prefix("component ")
    parts.assign(mixture=parts.sum(axis=1)).plot(ax=ax, xlabel="$x$", ylabel="$p(x)$")


def plot_weights(ax, pis):
    pd.Series(pis).plot.bar(ax=ax, rot=0, xlabel="$k$", ylabel=r"$\pi_k$")


def sample_mixture(n, pis, mus, sigmas, rng):
    k = rng.permutation(np.repeat(np.arange(len(pis)), rng.multinomial(n, pis)))
    return norm.rvs(mus[k], sigmas[k], size=n, random_state=rng)


def mixture_log_likelihood(x, pis, mus, sigmas):
    return np.logaddexp.reduce(log_joints(x, pis, mus, sigmas), axis=1).sum()


def responsibilities(x, pis, mus, sigmas):
    return softmax(log_joints(x, pis, mus, sigmas), axis=1)


def m_step(x, resp):
    mus = np.array([np.average(x, weights=r) for r in resp.T])
    variances = np.average(np.subtract.outer(x, mus) ** 2, weights=resp, axis=0)
    return resp.mean(axis=0), mus, np.sqrt(variances)


def fit_mixture(x, pis, mus, sigmas, n_steps, min_sigma):
    for _ in range(n_steps):
        pis, mus, sigmas = m_step(x, responsibilities(x, pis, mus, sigmas))
        sigmas = sigmas.clip(min=min_sigma)
    return pis, mus, sigmas


def best_mixture(x, fits):
    return max(fits, key=lambda fit: mixture_log_likelihood(x, *fit))


def mixture_bic(log_likelihood, K, n):
    return (3 * K - 1) * np.log(n) - 2 * log_likelihood
