"""Model-written right answers, from the released notebook alone, in a beginner's style."""

import math


def bell(value, mu, sigma):
    return math.exp(-((value - mu) ** 2) / (2 * sigma**2)) / (sigma * math.sqrt(2 * math.pi))


def log_joints(value, pis, mus, sigmas):
    row = []
    for k in range(len(pis)):
        z = (value - mus[k]) / sigmas[k]
        row.append(math.log(pis[k]) - z * z / 2 - math.log(sigmas[k] * math.sqrt(2 * math.pi)))
    return row


def log_of_sum(row):
    top = max(row)
    return top + math.log(sum(math.exp(a - top) for a in row))


def mixture_of_normals_pdf(x, pis, mus, sigmas):
    densities = []
    for value in x:
        total = 0
        for k in range(len(pis)):
            total += pis[k] * bell(value, mus[k], sigmas[k])
        densities.append(total)
    return densities


def plot_mixture(ax, x, pis, mus, sigmas):
    for k in range(len(pis)):
        ax.plot(x, [pis[k] * bell(value, mus[k], sigmas[k]) for value in x])
    ax.plot(x, mixture_of_normals_pdf(x, pis, mus, sigmas), label="mixture")
    ax.legend()
    ax.set_xlabel("x")
    ax.set_ylabel("density")


def plot_weights(ax, pis):
    for k in range(len(pis)):
        ax.bar(k + 1, pis[k])
    ax.set_xlabel("component")
    ax.set_ylabel("probability")


def sample_mixture(n, pis, mus, sigmas, rng):
    draws = []
    for _ in range(n):
        k = rng.choice(len(pis), p=pis)
        draws.append(rng.normal(mus[k], sigmas[k]))
    return draws


def mixture_log_likelihood(x, pis, mus, sigmas):
    total = 0
    for value in x:
        total += log_of_sum(log_joints(value, pis, mus, sigmas))
    return total


def responsibilities(x, pis, mus, sigmas):
    table = []
    for value in x:
        row = log_joints(value, pis, mus, sigmas)
        total = log_of_sum(row)
        table.append([math.exp(a - total) for a in row])
    return table


def m_step(x, resp):
    n = len(x)
    pis, mus, sigmas = [], [], []
    for k in range(len(resp[0])):
        held = sum(resp[i][k] for i in range(n))
        mu = sum(resp[i][k] * x[i] for i in range(n)) / held
        variance = sum(resp[i][k] * (x[i] - mu) ** 2 for i in range(n)) / held
        pis.append(held / n)
        mus.append(mu)
        sigmas.append(math.sqrt(variance))
    return pis, mus, sigmas


def fit_mixture(x, pis, mus, sigmas, n_steps, min_sigma):
    for _ in range(n_steps):
        resp = responsibilities(x, pis, mus, sigmas)
        pis, mus, sigmas = m_step(x, resp)
        for k in range(len(sigmas)):
            if sigmas[k] < min_sigma:
                sigmas[k] = min_sigma
    return pis, mus, sigmas


def best_mixture(x, fits):
    best = fits[0]
    for fit in fits:
        if mixture_log_likelihood(x, *fit) > mixture_log_likelihood(x, *best):
            best = fit
    return best


def mixture_bic(log_likelihood, K, n):
    m = K + K + (K - 1)
    return m * math.log(n) - 2 * log_likelihood
