"""Model-written right answers, from the released notebook alone, in a beginner's style."""

import math

import numpy as np
from scipy.stats import multivariate_normal


def mean_loss(y, actions, loss):
    total = 0
    for i in range(len(y)):
        total += loss[y[i]][actions[i]]
    return total / len(y)


def least_risk_actions(posterior, loss):
    actions = []
    for row in posterior:
        risks = []
        for a in range(len(loss[0])):
            risk = 0
            for k in range(len(row)):
                risk += row[k] * loss[k][a]
            risks.append(risk)
        actions.append(risks.index(min(risks)))
    return actions


def loss_threshold(loss):
    false_alarm = loss[0][1] - loss[0][0]
    miss = loss[1][0] - loss[1][1]
    return false_alarm / (false_alarm + miss)


def roc_points(y, scores):
    positives = list(y).count(1)
    negatives = list(y).count(0)
    fpr = [0]
    tpr = [0]
    for threshold in sorted(set(scores), reverse=True):
        hits = 0
        alarms = 0
        for i in range(len(y)):
            if scores[i] >= threshold:
                if y[i] == 1:
                    hits += 1
                else:
                    alarms += 1
        fpr.append(alarms / negatives)
        tpr.append(hits / positives)
    return fpr, tpr


def roc_area(fpr, tpr):
    area = 0
    for i in range(1, len(fpr)):
        area += (fpr[i] - fpr[i - 1]) * (tpr[i] + tpr[i - 1]) / 2
    return area


def shift_priors(posterior, old_prior, new_prior):
    result = []
    for row in posterior:
        weights = []
        for k in range(len(row)):
            weights.append(row[k] * new_prior[k] / old_prior[k])
        total = sum(weights)
        result.append([w / total for w in weights])
    return result


def with_reject(loss, cost):
    rows = []
    for row in loss:
        new_row = list(row)
        new_row.append(cost)
        rows.append(new_row)
    return rows


def reliability(confidence, correct, edges):
    claimed = []
    achieved = []
    for b in range(len(edges) - 1):
        last = b == len(edges) - 2
        members = []
        for i in range(len(confidence)):
            c = confidence[i]
            if edges[b] <= c < edges[b + 1] or (last and c == edges[b + 1]):
                members.append(i)
        if members:
            claimed.append(sum(confidence[i] for i in members) / len(members))
            achieved.append(sum(1 for i in members if correct[i]) / len(members))
    return claimed, achieved


def temper(scores, temperature):
    result = []
    for row in scores:
        biggest = max(row)
        weights = [math.exp((s - biggest) / temperature) for s in row]
        total = sum(weights)
        result.append([w / total for w in weights])
    return result


def choose_actions(X, y, loss, X_new):
    # QDA on the means and the logs of the variances, tempered as in the lesson.
    X = np.array(X)
    X_new = np.array(X_new)
    for j in range(6, 12):
        X[:, j] = np.log(X[:, j])
        X_new[:, j] = np.log(X_new[:, j])
    scores = np.zeros((len(X_new), 7))
    for k in range(7):
        rows = X[y == k]
        density = multivariate_normal(rows.mean(axis=0), np.cov(rows.T))
        scores[:, k] = density.logpdf(X_new) + math.log(len(rows) / len(X))
    return least_risk_actions(temper(scores, 6), loss)
