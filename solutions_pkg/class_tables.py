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
    labels = pd.Series(classes, name="class")
    if labels.empty or labels.hasnans:
        raise ValueError("classes is empty, or has missing labels")
    counts = labels.groupby(labels, observed=True).size()
    return pd.DataFrame({"class": counts.index, "prior": counts.to_numpy() / len(labels)})


def likelihood(data: pd.DataFrame) -> pd.DataFrame:
    """From the columns `x` and `class` to `class`, `mean` and `variance` (divisor n - 1)."""
    require_columns(data, "x", "class")
    x = data["x"].astype(float)
    if data.empty or data["class"].hasnans or not np.isfinite(x.to_numpy()).all():
        raise ValueError("data is empty, or has missing or infinite values")
    groups = x.groupby(data["class"], observed=True)
    means, variances = groups.mean(), groups.var()
    if variances.hasnans:
        raise ValueError(f"Class {variances.isna().idxmax()} has one row, too few for a variance")
    columns = {"class": means.index, "mean": means.to_numpy(), "variance": variances.to_numpy()}
    return pd.DataFrame(columns)


def match_by_class(lik: pd.DataFrame, prior: pd.DataFrame) -> tuple[np.ndarray, ...]:
    """The labels, priors, means and variances of the classes whose prior is not zero."""
    require_columns(lik, "class", "mean", "variance")
    require_columns(prior, "class", "prior")
    labels, prior_of = lik["class"].to_numpy(), dict(zip(prior["class"], prior["prior"]))
    if len(set(labels)) < len(labels) or len(prior_of) < len(prior):
        raise ValueError("A class has more than one row in lik or in prior")
    if odd := [k for k in set(labels) ^ set(prior_of) if prior_of.get(k) != 0]:
        raise ValueError(f"Class {odd[0]} is in only one of lik and prior")
    pis = np.array([prior_of[label] for label in labels], dtype=float)
    if not (pis.any() and np.all(np.isfinite(pis) & (pis >= 0))):
        raise ValueError("The priors must be finite, not negative, and not all zero")
    means, variances = lik["mean"].to_numpy(float), lik["variance"].to_numpy(float)
    kept = np.flatnonzero(pis)
    if unfit := [k for k in kept if not (np.isfinite(means[k]) and 0 < variances[k] < np.inf)]:
        raise ValueError(f"Class {labels[unfit[0]]} needs a finite mean and a positive variance")
    return labels[kept], pis[kept], means[kept], variances[kept]


@shapes(newdat="n")
def myqda(newdat: ArrayLike, lik: pd.DataFrame, prior: pd.DataFrame) -> np.ndarray:
    """The most probable class of each value, from the tables of `likelihood` and `priors`."""
    labels, pis, means, variances = match_by_class(lik, prior)
    z = (np.asarray(newdat)[:, np.newaxis] - means) / np.sqrt(variances)
    scores = np.log(pis) - 0.5 * np.log(variances) - 0.5 * z**2
    if np.isinf(scores).all(axis=1).any():
        raise ValueError("A value is so far from every class that even its log density overflows")
    return labels[scores.argmax(axis=1)]
