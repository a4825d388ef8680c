"""Checks that every style of picture must pass."""

import numpy as np


def assert_windows_match_the_whole(picture, count):
    whole, (width, height) = picture.draw(), picture.size
    random = np.random.default_rng(1)
    for _ in range(count):
        left, right = sorted(random.choice(width + 1, 2, replace=False).tolist())
        top, bottom = sorted(random.choice(height + 1, 2, replace=False).tolist())
        window = (left, top, right, bottom)
        assert picture.draw(window).tobytes() == whole.crop(window).tobytes(), window
