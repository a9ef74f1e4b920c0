"""Model-written right answers, from the released notebook alone, in a fluent style."""

import numpy as np
import pandas as pd
from scipy.stats import norm


def read_numeric_file(path):
    frame = pd.read_csv(path, sep=r"\s+", header=None)
    return frame.iloc[:, :-1].to_numpy(), frame.iloc[:, -1].to_numpy()


def class_summaries(X, y, labels):
    groups = pd.DataFrame(X).groupby(np.asarray(y))
    parts = groups.size() / len(y), groups.mean(), groups.std()
    return tuple(part.loc[list(labels)].to_numpy() for part in parts)


def naive_log_likelihood(X, means, variances):
    return norm.logpdf(X[:, None, :], means, np.sqrt(variances)).sum(axis=-1)


def log_evidence(priors, log_likelihood):
    return np.logaddexp.reduce(np.log(priors) + log_likelihood, axis=1)


def naive_bayes_posterior(X, priors, means, variances):
    log_likelihood = naive_log_likelihood(X, means, variances)
    return np.exp(np.log(priors) + log_likelihood - log_evidence(priors, log_likelihood)[:, None])


def naive_bayes_predict(X_train, y_train, X_new):
    labels = pd.unique(y_train)
    priors, means, sigmas = class_summaries(X_train, y_train, labels)
    return labels[(np.log(priors) + naive_log_likelihood(X_new, means, sigmas**2)).argmax(axis=1)]


def error_rate(y_true, y_pred):
    return 1 - np.mean(y_true == y_pred)


def confusion_matrix(y_true, y_pred, labels):
    return pd.crosstab(y_true, y_pred).reindex(index=labels, columns=labels, fill_value=0)


def learning_curve(X, y, percents, classify):
    def errors(cut):
        wrong = classify(X[:cut], y[:cut], X) != y
        return [part.mean() for part in np.split(wrong, [cut])]

    cuts = len(y) * np.asarray(percents) // 100
    return np.column_stack([percents, [errors(cut) for cut in cuts]])


def write_error_table(path, table):
    np.savetxt(path, table, header="percent training test")


def plot_error_table(ax, path):
    frame = pd.read_csv(path, sep=r"\s+", comment="#", names=["percent", "training", "test"])
    frame.plot(x="percent", ax=ax, marker="o", xlabel="training share (%)", ylabel="error rate")
