"""Preparing pictures of digits for a classifier. 0 is paper, and larger values are ink."""

import numpy as np

from solutions_pkg.contracts import shapes


@shapes(image="height width: nonnegative")
def centre_digit(image: np.ndarray) -> np.ndarray:
    """The image moved by whole pixels, to put its centre of mass at (height // 2, width // 2)."""
    if not image.any():
        raise ValueError("image is blank, so it has no centre of mass")
    height, width = image.shape
    row = np.average(np.arange(height), weights=image.sum(axis=1))
    column = np.average(np.arange(width), weights=image.sum(axis=0))
    return np.roll(image, (height // 2 - round(row), width // 2 - round(column)), axis=(0, 1))


@shapes(images="n height width", level="")
def crop_and_threshold(images: np.ndarray, margin: int, level: float) -> np.ndarray:
    """The images less `margin` pixels on each side, with 1 where above `level` and 0 elsewhere."""
    _, height, width = images.shape
    if not 0 <= 2 * margin < min(height, width):
        raise ValueError(f"margin is {margin}, but must be 0 or more and leave some pixels")
    cropped = images[:, margin : height - margin, margin : width - margin]
    return (cropped > level).astype(float)


@shapes(X_train="n d", X_test="m d")
def drop_constant_pixels(X_train: np.ndarray, X_test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both tables, less the columns that are constant in the training set."""
    varies = X_train.max(axis=0) > X_train.min(axis=0)
    return X_train[:, varies], X_test[:, varies]
