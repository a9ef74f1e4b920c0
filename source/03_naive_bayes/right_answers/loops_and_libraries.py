"""Model-written right answers, with loops and with libraries, by the lesson's writer."""

import numpy as np
import pandas as pd
from scipy.special import logsumexp, softmax
from scipy.stats import norm


def read_numeric_file(path):
    frame = pd.read_csv(path, sep=r"\s+", header=None)
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def class_summaries(X, y, labels):
    groups = pd.DataFrame(X).groupby(y)
    return groups.size()[labels] / len(y), groups.mean().loc[labels], groups.std().loc[labels]


def naive_log_likelihood(X, means, variances):
    return [[norm.logpdf(x, m, np.sqrt(v)).sum() for m, v in zip(means, variances)] for x in X]


def log_evidence(priors, log_likelihood):
    return logsumexp(log_likelihood, b=priors, axis=1)


def naive_bayes_posterior(X, priors, means, variances):
    return softmax(np.log(priors) + naive_log_likelihood(X, means, variances), axis=1)


def naive_bayes_predict(X_train, y_train, X_new):
    labels = np.array(list(dict.fromkeys(y_train)))
    priors, means, sigmas = class_summaries(X_train, y_train, labels)
    return [labels[np.argmax(p)] for p in naive_bayes_posterior(X_new, priors, means, sigmas**2)]


def error_rate(y_true, y_pred):
    return sum(a != b for a, b in zip(y_true, y_pred)) / len(y_true)


def confusion_matrix(y_true, y_pred, labels):
    return pd.crosstab(y_true, y_pred).reindex(index=labels, columns=labels, fill_value=0)


def learning_curve(X, y, percents, classify):
    rows = []
    for percent in percents:
        cut = int(percent / 100 * len(X))
        wrong = classify(X[:cut], y[:cut], X) != y
        rows.append((percent, wrong[:cut].mean(), wrong[cut:].mean()))
    return pd.DataFrame(rows, columns=["percent", "train", "test"])


def write_error_table(path, table):
    with open(path, "w") as file:
        for percent, training, test in table:
            file.write(f"{percent:.0f}\t{training:.4f}\t{test:.4f}\n")


def plot_error_table(ax, path):
    frame = pd.read_csv(path, sep=r"\s+", comment="#", names=["%", "Training error", "Test error"])
    frame.plot(x="%", ax=ax, ylabel="error")
