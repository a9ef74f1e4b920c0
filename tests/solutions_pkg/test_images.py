import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import ndimage

from course import data
from solutions_pkg import centre_digit, crop_and_threshold, drop_constant_pixels


def test_the_bundled_digits_are_centred_already():
    images = data.digits()[0][::10]
    np.testing.assert_array_equal([centre_digit(image) for image in images], images)


@given(st.integers(0, 2**32), st.integers(8, 15), st.integers(8, 15))
def test_centring_moves_the_centre_of_mass_to_the_middle(seed, height, width):
    rng = np.random.default_rng(seed)
    image = np.zeros((height, width))
    top, left = rng.integers(0, 6, 2)
    image[top : top + 3, left : left + 3] = rng.random((3, 3))
    centre = ndimage.center_of_mass(centre_digit(image))
    assert centre == pytest.approx((height // 2, width // 2), abs=0.5)


def test_cropping_and_thresholding():
    images = np.arange(12).reshape(1, 3, 4)
    assert crop_and_threshold(images, 1, 5).tolist() == [[[0, 1]]]
    assert crop_and_threshold(images, 0, 5).shape == (1, 3, 4)


def test_only_the_training_set_decides_which_pixels_go():
    train, test = drop_constant_pixels([[0, 1, 0.1], [0, 2, 0.1]], [[5, 3, 6]])
    assert (train.tolist(), test.tolist()) == ([[1], [2]], [[3]])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: centre_digit(np.zeros((3, 3))), "blank"),
        (lambda: centre_digit([[-1, 1]]), "negative"),
        (lambda: crop_and_threshold(np.ones((1, 4, 6)), 2, 0), "margin is 2"),
        (lambda: crop_and_threshold(np.ones((1, 4, 6)), -1, 0), "margin is -1"),
        (lambda: drop_constant_pixels([[1, 2]], [[1]]), "d is 2 in X_train but 1 in X_test"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
