"""Model-written right answers, from the released notebook alone, in a beginner's style."""

import math

import numpy as np


def read_numeric_file(path):
    rows = []
    labels = []
    with open(path) as file:
        for line in file:
            numbers = [float(word) for word in line.split()]
            if numbers:
                rows.append(numbers[:-1])
                labels.append(int(numbers[-1]))
    return np.array(rows), np.array(labels)


def class_summaries(X, y, labels):
    priors, means, sigmas = [], [], []
    for label in labels:
        rows = [X[i] for i in range(len(y)) if y[i] == label]
        priors.append(len(rows) / len(y))
        class_means, class_sigmas = [], []
        for j in range(len(X[0])):
            values = [row[j] for row in rows]
            mean = sum(values) / len(values)
            class_means.append(mean)
            class_sigmas.append(math.sqrt(sum((v - mean) ** 2 for v in values) / (len(values) - 1)))
        means.append(class_means)
        sigmas.append(class_sigmas)
    return priors, means, sigmas


def naive_log_likelihood(X, means, variances):
    result = np.zeros((len(X), len(means)))
    for k in range(len(means)):
        terms = np.log(2 * math.pi * variances[k]) + (X - means[k]) ** 2 / variances[k]
        result[:, k] = -0.5 * np.sum(terms, axis=1)
    return result


def log_evidence(priors, log_likelihood):
    result = []
    for row in log_likelihood:
        scores = [math.log(priors[k]) + row[k] for k in range(len(priors))]
        m = max(scores)
        total = 0
        for score in scores:
            total += math.exp(score - m)
        result.append(m + math.log(total))
    return result


def naive_bayes_posterior(X, priors, means, variances):
    log_likelihood = naive_log_likelihood(X, means, variances)
    evidence = log_evidence(priors, log_likelihood)
    result = []
    for i in range(len(X)):
        row = []
        for k in range(len(priors)):
            row.append(math.exp(math.log(priors[k]) + log_likelihood[i][k] - evidence[i]))
        result.append(row)
    return result


def naive_bayes_predict(X_train, y_train, X_new):
    labels = sorted(set(y_train))
    priors, means, sigmas = class_summaries(X_train, y_train, labels)
    posterior = naive_bayes_posterior(X_new, priors, np.array(means), np.array(sigmas) ** 2)
    return [labels[list(row).index(max(row))] for row in posterior]


def error_rate(y_true, y_pred):
    wrong = 0
    for i in range(len(y_true)):
        if y_true[i] != y_pred[i]:
            wrong += 1
    return wrong / len(y_true)


def confusion_matrix(y_true, y_pred, labels):
    labels = list(labels)
    counts = [[0] * len(labels) for _ in labels]
    for i in range(len(y_true)):
        counts[labels.index(y_true[i])][labels.index(y_pred[i])] += 1
    return counts


def learning_curve(X, y, percents, classify):
    table = []
    for percent in percents:
        cut = len(y) * percent // 100
        training = error_rate(y[:cut], classify(X[:cut], y[:cut], X[:cut]))
        test = error_rate(y[cut:], classify(X[:cut], y[:cut], X[cut:]))
        table.append([percent, training, test])
    return table


def write_error_table(path, table):
    with open(path, "w") as file:
        file.write("# percent training test\n")
        for row in table:
            file.write(f"{int(row[0])}\t{row[1]:.4f}\t{row[2]:.4f}\n")


def plot_error_table(ax, path):
    percents, training, test = [], [], []
    with open(path) as file:
        for line in file:
            if line.startswith("#"):
                continue
            words = line.split()
            percents.append(float(words[0]))
            training.append(float(words[1]))
            test.append(float(words[2]))
    ax.plot(percents, training, label="training")
    ax.plot(percents, test, label="test")
    ax.set_xlabel("percent")
    ax.set_ylabel("error")
    ax.legend()
