import collections

import numpy as np
import pytest
from scipy import stats

import tilewright as tw
from tilewright import rng
from tilewright.rng import Rng


def test_the_mixer_is_splitmix64():
    """The first outputs of the published generator from state 0."""
    states = [rng.GOLDEN_GAMMA * count % 2**64 for count in (1, 2, 3)]
    expected = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [rng._mix(state) for state in states] == expected


@pytest.mark.parametrize("count", [1, 6, 1000003, 2**32])
def test_an_array_of_draws_equals_single_draws(count):
    at_once, singly = Rng(5), Rng(5)
    assert at_once.below_each(count, (4, 25)).ravel().tolist() == [
        singly.below(count) for _ in range(100)
    ]
    assert at_once.chance_each(0.3, (50,)).tolist() == [singly.chance(0.3) for _ in range(50)]


def test_stages_are_independent_of_each_other():
    used = Rng(1)
    used.below(10)
    draws = [source.below(2**32) for source in (used.stage("a"), Rng(1).stage("a"))]
    others = [source.below(2**32) for source in (Rng(1).stage("b"), Rng(2).stage("a"))]
    assert draws[0] == draws[1]
    assert len({*draws, *others}) == 3


def test_draws_are_even():
    source = Rng(3)
    assert stats.chisquare(np.bincount(source.below_each(37, (50000,)).astype(int))).pvalue > 0.001
    orders = collections.Counter(tuple(source.shuffled("abcd")) for _ in range(6000))
    assert len(orders) == 24
    assert stats.chisquare(list(orders.values())).pvalue > 0.001


@pytest.mark.parametrize("seed", [-1, 2**64, 1.5, "7"])
def test_bad_seeds_are_refused(seed):
    with pytest.raises(tw.InputError, match="seed"):
        tw.generate("scatter", seed=seed)


@pytest.mark.parametrize("kind", [np.uint8, np.int32, np.int64])
def test_numpy_counts_draw_as_plain_ones_do(kind):
    count = min(np.iinfo(kind).max, 2**32)
    plain, typed = tw.Rng(1), tw.Rng(1)
    assert [typed.below(kind(count)) for _ in range(20)] == [plain.below(count) for _ in range(20)]


def test_a_probability_beyond_its_range_is_certain():
    rng = tw.Rng(1)
    assert not rng.chance_each(-0.1, (20,)).any()
    assert rng.chance_each(5000, (20,)).all()
    assert rng.chance(float("inf"))


def test_draws_that_mean_nothing_are_refused():
    with pytest.raises(tw.InputError, match=r"whole number, not 2\.5"):
        tw.Rng(1).below(2.5)
    with pytest.raises(tw.InputError, match="probability cannot be nan"):
        tw.Rng(1).chance(float("nan"))
