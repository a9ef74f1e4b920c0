"""The simulated tennis ball launcher of lesson 8."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import trapezoid
from scipy.stats import norm

LOWEST, HIGHEST = 15, 85  # degrees
SPEED = 20.0  # m/s
GRAVITY = 9.81  # m/s²
DRAG = 0.02  # deceleration over speed squared, per m: about right for a tennis ball
DRIFT = 0.2  # deviation of the landing point, in m for each second in the air
TICK = 0.01  # s
TILTS = np.linspace(LOWEST, HIGHEST, 281)


def fire(angles: ArrayLike, rng: np.random.Generator) -> np.ndarray:
    """Where a ball lands, in metres, for each angle in degrees. The tilt stops at its limits."""
    return rng.normal(*_landing(angles))


def exact_posterior(angles: ArrayLike, distance: float) -> np.ndarray:
    """The density of the angle given the distance, when all angles are tried equally often."""
    total = trapezoid(norm.pdf(distance, *_landing(TILTS)), TILTS)
    possible = np.clip(angles, LOWEST, HIGHEST) == angles
    return possible * norm.pdf(distance, *_landing(angles)) / total


def flight(angle: float) -> tuple[np.ndarray, np.ndarray]:
    """The distances and heights along a shot in still air."""
    path = _paths()[:, np.abs(TILTS - angle).argmin()]
    path = path[: np.argmax(path.imag < 0) + 1]
    return path.real, path.imag


@cache
def _paths() -> np.ndarray:
    """Positions as distance + height * 1j: a row for each tick, a column for each tilt."""

    def acceleration(velocity: np.ndarray) -> np.ndarray:
        return -1j * GRAVITY - DRAG * np.abs(velocity) * velocity

    velocity = SPEED * np.exp(1j * np.radians(TILTS))
    positions = [np.zeros_like(velocity)]
    while positions[-1].imag.max() >= 0:
        halfway = velocity + TICK / 2 * acceleration(velocity)
        positions.append(positions[-1] + TICK * halfway)
        velocity = velocity + TICK * acceleration(halfway)
    return np.array(positions)


def _landing(angles: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the standard deviation of the distance, for each angle."""
    paths, columns = _paths(), np.arange(len(TILTS))
    last = np.argmax(paths.imag < 0, axis=0) - 1
    above, below = paths[last, columns], paths[last + 1, columns]
    part = above.imag / (above.imag - below.imag)
    distances, seconds = (above + part * (below - above)).real, (last + part) * TICK
    angles = np.asarray(angles, float)
    return np.interp(angles, TILTS, distances), DRIFT * np.interp(angles, TILTS, seconds)
