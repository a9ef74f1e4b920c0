"""From posteriors to actions. Classes and actions are numbered from 0, as in the loss matrix."""

import numpy as np

from solutions_pkg.calibration import temper
from solutions_pkg.contracts import shapes
from solutions_pkg.gaussians import gaussian_log_density


@shapes(y="n: positions", actions="n: positions", loss="K A")
def mean_loss(y: np.ndarray, actions: np.ndarray, loss: np.ndarray) -> float:
    """The average loss of the actions, given the true classes: (n,), (n,), (K, A) -> number."""
    if y.max() >= len(loss) or actions.max() >= loss.shape[1]:
        raise ValueError("y and actions must be row and column numbers of loss")
    return float(loss[y, actions].mean())


@shapes(posterior="n K: nonnegative", loss="K A")
def least_risk_actions(posterior: np.ndarray, loss: np.ndarray) -> np.ndarray:
    """The action with the least expected loss, for each row: (n, K), (K, A) -> (n,)."""
    risks = posterior @ loss
    return risks.argmin(axis=1)


@shapes(loss="K A")
def loss_threshold(loss: np.ndarray) -> float:
    """The posterior of class 1 above which action 1 has less risk than action 0."""
    if loss.shape != (2, 2) or loss[0, 1] <= loss[0, 0] or loss[1, 0] <= loss[1, 1]:
        raise ValueError("loss must be 2 by 2, with action k the cheaper one for class k")
    false_alarm = loss[0, 1] - loss[0, 0]
    miss = loss[1, 0] - loss[1, 1]
    return float(false_alarm / (false_alarm + miss))


@shapes(loss="K A", cost="")
def with_reject(loss: np.ndarray, cost: float) -> np.ndarray:
    """The loss matrix with a last action that costs the same for every class: (K, A + 1)."""
    return np.column_stack([loss, np.full(len(loss), cost)])


@shapes(posterior="n K: nonnegative", old_prior="K: positive", new_prior="K: nonnegative")
def shift_priors(posterior: np.ndarray, old_prior: np.ndarray, new_prior: np.ndarray) -> np.ndarray:
    """The posteriors that the same likelihoods give under new priors: (n, K)."""
    weighted = posterior * (new_prior / old_prior)
    total = weighted.sum(axis=1, keepdims=True)
    if not total.all():
        raise ValueError("A row of posterior allows only classes whose new prior is zero")
    return weighted / total


def require_windows(X: np.ndarray) -> None:
    if X.shape[1] != 12 or (X[:, 6:] <= 0).any():
        raise ValueError("A row must hold six means, then six positive variances")


@shapes(X="n d", y="n: positions", loss="K A", X_new="m d")
def choose_actions(X: np.ndarray, y: np.ndarray, loss: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """An action for each new window of activity data, by tempered LDA on log variances."""
    if set(y) != set(range(len(loss))):
        raise ValueError("y must hold every row number of loss, and nothing else")
    require_windows(X)
    require_windows(X_new)
    X, X_new = (np.hstack([rows[:, :6], np.log(rows[:, 6:])]) for rows in (X, X_new))
    priors = np.bincount(y) / len(y)
    means = np.array([X[y == k].mean(axis=0) for k in range(len(priors))])
    pooled = np.cov(X - means[y], rowvar=False)
    log_likelihood = np.column_stack([gaussian_log_density(X_new, mean, pooled) for mean in means])
    posterior = temper(np.log(priors) + log_likelihood, temperature=2)
    return least_risk_actions(posterior, loss)
