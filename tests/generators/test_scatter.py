import math

import numpy as np
import pytest
from scipy import stats

import tilewright as tw


def test_the_default_is_forest_on_ten_by_ten_flat_hexes():
    board = tw.generate("scatter", seed=1)
    assert (board.grid, list(board.layers())) == (tw.Grid(10, 10, "even-q"), ["forest"])


@pytest.mark.parametrize(("probability", "spread"), [(0, 0), (0.2, 0.01), (1, 0)])
def test_the_share_of_cells_is_the_probability(probability, spread):
    board = tw.generate("scatter", seed=1, rows=150, cols=200, probability=probability)
    assert (board.masks("forest") != 0).mean() == pytest.approx(probability, abs=spread)


def test_masks_are_drawn_evenly_from_all_64():
    masks = tw.generate("scatter", seed=1, rows=150, cols=200, terrain="road").masks("road")
    counts = np.bincount(masks.ravel())[1:]
    assert len(counts) == 64
    assert stats.chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize("probability", [-0.1, 1.5, math.nan])
def test_a_probability_outside_zero_to_one_is_refused(probability):
    with pytest.raises(tw.InputError, match=f"probability cannot be {probability}: .* 0 to 1"):
        tw.generate("scatter", probability=probability)
