"""Model-written right answers, from the released notebook alone, in a beginner's style."""

import math


def hit_rate(landed, targets, tolerance):
    hits = 0
    for i in range(len(landed)):
        if abs(landed[i] - targets[i]) <= tolerance:
            hits += 1
    return hits / len(landed)


def network_outputs(x, u, c, W, b):
    hidden = []
    outputs = []
    for value in x:
        units = [math.tanh(u[j] * value + c[j]) for j in range(len(u))]
        row = []
        for out in range(len(b)):
            total = b[out]
            for j in range(len(u)):
                total += units[j] * W[j][out]
            row.append(total)
        hidden.append(units)
        outputs.append(row)
    return hidden, outputs


def outputs_to_mixture(outputs):
    K = len(outputs[0]) // 3
    pis, mus, sigmas = [], [], []
    for row in outputs:
        biggest = max(row[:K])
        powers = [math.exp(a - biggest) for a in row[:K]]
        pis.append([power / sum(powers) for power in powers])
        mus.append(list(row[K : 2 * K]))
        sigmas.append([math.exp(s) for s in row[2 * K :]])
    return pis, mus, sigmas


def log_joints_of_row(value, pis, mus, sigmas):
    logs = []
    for k in range(len(pis)):
        z = (value - mus[k]) / sigmas[k]
        logs.append(math.log(pis[k]) - math.log(sigmas[k] * math.sqrt(2 * math.pi)) - z * z / 2)
    return logs


def log_of_total(logs):
    biggest = max(logs)
    return biggest + math.log(sum(math.exp(t - biggest) for t in logs))


def mixture_nll(y, pis, mus, sigmas):
    total = 0
    for i in range(len(y)):
        total -= log_of_total(log_joints_of_row(y[i], pis[i], mus[i], sigmas[i]))
    return total / len(y)


def numerical_gradient(f, theta, step):
    slopes = []
    for j in range(len(theta)):
        old = theta[j]
        theta[j] = old + step
        up = f(theta)
        theta[j] = old - step
        down = f(theta)
        theta[j] = old
        slopes.append((up - down) / (2 * step))
    return slopes


def output_gradient(y, pis, mus, sigmas):
    n = len(y)
    rows = []
    for i in range(n):
        logs = log_joints_of_row(y[i], pis[i], mus[i], sigmas[i])
        total = log_of_total(logs)
        scores, means, deviations = [], [], []
        for k in range(len(logs)):
            r = math.exp(logs[k] - total)
            z = (y[i] - mus[i][k]) / sigmas[i][k]
            scores.append((pis[i][k] - r) / n)
            means.append(-r * z / (n * sigmas[i][k]))
            deviations.append(r * (1 - z**2) / n)
        rows.append(scores + means + deviations)
    return rows


def backpropagate(x, hidden, W, G):
    H, m = len(W), len(W[0])
    du, dc, db = [0] * H, [0] * H, [0] * m
    dW = [[0] * m for j in range(H)]
    for i in range(len(x)):
        for out in range(m):
            db[out] += G[i][out]
        for j in range(H):
            back = 0
            for out in range(m):
                dW[j][out] += hidden[i][j] * G[i][out]
                back += G[i][out] * W[j][out]
            D = (1 - hidden[i][j] ** 2) * back
            du[j] += x[i] * D
            dc[j] += D
    return du, dc, dW, db


def highest_mode(grid, pis, mus, sigmas):
    modes = []
    for i in range(len(pis)):
        best, best_density = None, -1
        for value in grid:
            density = 0
            for k in range(len(pis[i])):
                z = (value - mus[i][k]) / sigmas[i][k]
                density += (
                    pis[i][k] * math.exp(-z * z / 2) / (sigmas[i][k] * math.sqrt(2 * math.pi))
                )
            if density > best_density:
                best, best_density = value, density
        modes.append(best)
    return modes


def sample_each_row(pis, mus, sigmas, rng):
    draws = []
    for i in range(len(pis)):
        k = rng.choice(len(pis[i]), p=pis[i])
        draws.append(rng.normal(mus[i][k], sigmas[i][k]))
    return draws
