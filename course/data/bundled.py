"""The small data sets that come with the course. Credits are in files/LICENSES.txt."""

from pathlib import Path

import numpy as np
import pandas as pd

FILES = Path(__file__).parent / "files"


def fish() -> dict[str, np.ndarray]:
    """Lengths in metres of seven fish, by species. A made-up catch, small enough for pencil."""
    return {
        "sea bass": np.array([1.3, 0.91]),
        "salmon": np.array([0.7, 0.62, 0.9]),
        "herring": np.array([0.31, 0.26]),
    }


def activity() -> pd.DataFrame:
    """1,833 windows of smartwatch data: 12 features, `subject` (1 to 10) and `class`.

    A window is 128 samples at 50 Hz. The features are the mean and the variance of each axis of
    the accelerometer (in g) and the gyroscope (in rad/s). The classes are 7 shoulder exercises.
    """
    return pd.read_csv(FILES / "activity.csv")


def activity_signals() -> pd.DataFrame:
    """Ten seconds of raw samples of each shoulder exercise: 6 axes, `seconds` and `class`."""
    return pd.read_csv(FILES / "activity_signals.csv")


def tumours() -> pd.DataFrame:
    """569 breast biopsies: 12 measurements of cell nuclei, and `class` (benign or malignant)."""
    return pd.read_csv(FILES / "tumours.csv")


def iris() -> pd.DataFrame:
    """150 flowers: 4 measurements in centimetres, and `class` (the species)."""
    return pd.read_csv(FILES / "iris.csv")


def penguins() -> pd.DataFrame:
    """342 penguins: `flipper_length_mm` and `species`."""
    return pd.read_csv(FILES / "penguins.csv")


def digits() -> tuple[np.ndarray, np.ndarray]:
    """5,000 MNIST images (n, 28, 28), from 0 to 255, and their labels (n,), sorted by label."""
    with np.load(FILES / "digits.npz") as stored:
        return stored["images"], stored["labels"]
