"""The first stage: where land ends and water begins."""

import math
from typing import NamedTuple

import numpy as np

from tilewright.generators.places import Flags
from tilewright.generators.world.chart import STEP, WHOLE, Chart, Numbers, best_first
from tilewright.grid.hex_sides import SIDES
from tilewright.log import log
from tilewright.rng import Rng

# The coast has no detail finer than this: it would look like speckle.
FINEST_COAST = 3 * STEP
SKERRIES = 12 * STEP
AMPLE_WATER = 60  # percent
LAKE_COUNTRY = 11 * STEP
# Tidying the coast changes the amount of water, so the level is set again this many times.
LEVELINGS = 4


class Land(NamedTuple):
    """The sea is the water that reaches the map's edge. The rest is lakes."""

    is_water: Flags
    is_sea: Flags

    @property
    def is_dry(self) -> Flags:
        return ~self.is_water

    @property
    def is_lake(self) -> Flags:
        return self.is_water & ~self.is_sea


def raise_land(chart: Chart, shape: str, water_share: float, rng: Rng) -> Land:
    sinking = best_first(
        -SHAPES[shape](chart, round(100 * water_share), rng), np.ones(chart.count, bool)
    )
    wanted = sunk = round(water_share * chart.count)
    tries = []
    for _ in range(LEVELINGS):
        tries.append(_tidied(chart, chart.flags(sinking[:sunk])))
        sunk = max(0, sunk + wanted - int(tries[-1].sum()))
    is_water = min(tries, key=lambda flags: abs(int(flags.sum()) - wanted))
    if shape == "inland":
        return Land(is_water, np.zeros(chart.count, bool))
    if shape == "islands" and chart.regions(~is_water).max() < 2:
        log.warning("So little water leaves one landmass. Ask for more to get islands.")
    waters = chart.regions(is_water)
    return Land(is_water, is_water & np.isin(waters, waters[chart.is_edge]))


def _tidied(chart: Chart, is_water: Flags) -> Flags:
    """Without puddles, lone rocks, or spits and inlets one hex wide at their tips."""
    wet_sides = chart.count_around(is_water)
    dry_sides = chart.count_around(~is_water)
    return np.where(is_water, wet_sides > dry_sides // (SIDES - 1), dry_sides == 0)


def _continent(chart: Chart, percent_wet: int, rng: Rng) -> Numbers:
    breadth = math.isqrt(chart.width * chart.height)
    return _ragged(chart, rng, breadth * 4 // 10) - 2 * _outwardness(chart) - _rim(chart)


def _islands(chart: Chart, percent_wet: int, rng: Rng) -> Numbers:
    """Straits follow the zero line of a second noise, which cuts the land into pieces."""
    size = math.isqrt(min(chart.width, chart.height) * 9 * STEP)
    wavering = chart.noise(rng, size, 1) + chart.noise(rng, 2 * FINEST_COAST) // 7
    straits = np.minimum(np.abs(wavering), 6 * WHOLE // 10)
    # Scarce water goes to the straits, and not to the open sea around the map.
    plenty = min(percent_wet, AMPLE_WATER) ** 2
    shores = (_ragged(chart, rng, size * 2 // 3) - 3 * _rim(chart)) * plenty // AMPLE_WATER**2
    height: Numbers = shores + 8 * straits
    return height


def _inland(chart: Chart, percent_wet: int, rng: Rng) -> Numbers:
    return chart.noise(rng, LAKE_COUNTRY, 3) + _rim(chart) // 3


SHAPES = {"continent": _continent, "islands": _islands, "inland": _inland}


def _ragged(chart: Chart, rng: Rng, wavelength: int) -> Numbers:
    """Broad lobes, with bays and capes on them."""
    octaves = max(1, (wavelength // FINEST_COAST).bit_length())
    bays = chart.noise(rng, max(FINEST_COAST, wavelength // 3), max(1, octaves - 1))
    height = chart.noise(rng, wavelength, octaves) + bays * 4 // 10
    if wavelength > 2 * SKERRIES:  # or a large world's coast would be smooth, with no islands
        height += chart.noise(rng, SKERRIES, 3) // 4
    return height


def _outwardness(chart: Chart) -> Numbers:
    """0 in the middle of the map, and `WHOLE` on the ellipse that touches its edges."""
    across = (2 * chart.xs - chart.width) * WHOLE // chart.width
    down = (2 * chart.ys - chart.height) * WHOLE // chart.height
    outwardness: Numbers = (across * across + down * down) // WHOLE
    return outwardness


def _rim(chart: Chart) -> Numbers:
    """0 over most of the map, rising steeply to its edges."""
    to_side = np.minimum(chart.xs, chart.width - chart.xs)
    to_edge = np.minimum(to_side, np.minimum(chart.ys, chart.height - chart.ys))
    margin = min(chart.width, chart.height) // 7
    closeness = np.maximum(0, margin - to_edge) * WHOLE // margin
    rim: Numbers = 2 * closeness * closeness // WHOLE
    return rim
