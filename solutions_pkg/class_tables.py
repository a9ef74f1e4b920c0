"""The Bayes classifier for one feature, with its priors and likelihoods kept in data frames."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from solutions_pkg.contracts import shapes


def require_columns(table: pd.DataFrame, *names: str) -> None:
    if not isinstance(table, pd.DataFrame) or not set(names) <= set(table.columns):
        raise ValueError(f"Expected a data frame with the columns {', '.join(names)}")


def priors(classes: ArrayLike) -> pd.DataFrame:
    """Each class's share of the labels, in the columns `class` and `prior`."""
    labels = pd.Series(classes)
    if labels.empty or labels.hasnans:
        raise ValueError("classes is empty, or has missing labels")
    shares = labels.groupby(labels, observed=True).size() / len(labels)
    return pd.DataFrame({"class": shares.index, "prior": shares.to_numpy()})


def likelihood(data: pd.DataFrame) -> pd.DataFrame:
    """From the columns `x` and `class` to `class`, `mean` and `variance` (divisor n - 1)."""
    require_columns(data, "x", "class")
    if data.empty or data["class"].hasnans or not np.isfinite(data["x"].to_numpy(float)).all():
        raise ValueError("data is empty, or has missing or infinite values")
    groups = data["x"].astype(float).groupby(data["class"], observed=True)
    table = pd.DataFrame({"mean": groups.mean(), "variance": groups.var()})
    if table["variance"].hasnans:
        raise ValueError(f"Class {groups.size().idxmin()} has one row, too few for a variance")
    return table.reset_index()


def require_matching_tables(lik: pd.DataFrame, prior: pd.DataFrame) -> None:
    require_columns(lik, "class", "mean", "variance")
    require_columns(prior, "class", "prior")
    labels, prior_of = set(lik["class"]), dict(zip(prior["class"], prior["prior"]))
    if len(labels) < len(lik) or len(prior_of) < len(prior):
        raise ValueError("A class has more than one row in lik or in prior")
    if odd := [k for k in labels ^ set(prior_of) if prior_of.get(k) != 0]:
        raise ValueError(f"Class {odd[0]} is in only one of lik and prior")
    pis = prior["prior"].to_numpy(float)
    if not (pis.any() and np.all(np.isfinite(pis) & (pis >= 0))):
        raise ValueError("The priors must be finite, not negative, and not all zero")
    for label, mean, variance in zip(lik["class"], lik["mean"], lik["variance"]):
        if prior_of[label] and not (np.isfinite(mean) and 0 < variance < np.inf):
            raise ValueError(f"Class {label} needs a finite mean and a positive variance")


def match_by_class(lik: pd.DataFrame, prior: pd.DataFrame) -> tuple[np.ndarray, ...]:
    """The labels, priors, means and variances of the classes whose prior is not zero."""
    require_matching_tables(lik, prior)
    table = lik[["class", "mean", "variance"]].merge(prior[["class", "prior"]], on="class")
    possible = table[table["prior"] > 0]
    pis, means, variances = possible[["prior", "mean", "variance"]].to_numpy(float).T
    return possible["class"].to_numpy(), pis, means, variances


@shapes(newdat="n")
def myqda(newdat: np.ndarray, lik: pd.DataFrame, prior: pd.DataFrame) -> np.ndarray:
    """The most probable class of each value, from the tables of `likelihood` and `priors`."""
    labels, pis, means, variances = match_by_class(lik, prior)
    z = (newdat[:, np.newaxis] - means) / np.sqrt(variances)
    scores = np.log(pis) - 0.5 * np.log(variances) - 0.5 * z**2
    if np.isinf(scores).all(axis=1).any():
        raise ValueError("A value is so far from every class that even its log density overflows")
    return labels[scores.argmax(axis=1)]
