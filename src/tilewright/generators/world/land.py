"""A world's first stage: the coast and the lakes."""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from tilewright.generators.flat_grid import (
    ONE,
    STEP,
    FlatGrid,
    Numbers,
    best_first,
    isqrt,
    rising_order,
)
from tilewright.grid import Flags
from tilewright.grid.hex_sides import SIDES
from tilewright.log import log
from tilewright.rng import Rng

# The coast has no detail finer than this: it would look like speckle.
FINEST_COAST = 3 * STEP
ISLET_LENGTH = 12 * STEP
AMPLE_WATER = 60  # percent
LAKE_COUNTRY = 11 * STEP
# Tidying the coast changes the amount of water, so the level is set again this many times.
SEA_LEVEL_TRIES = 4
# A lake that covers one part in this many of a planet or a sketch is a sea, where rivers end.
MAP_PER_INNER_SEA = 25
CONTINENTS = (3, 5)
HEXES_PER_MORE_CONTINENTS = 20_000


class Land(NamedTuple):
    """The sea is the water that reaches the map's edge, and any inner sea. The rest is lakes."""

    is_water: Flags
    is_sea: Flags

    @property
    def is_dry(self) -> Flags:
        return ~self.is_water

    @property
    def is_lake(self) -> Flags:
        return self.is_water & ~self.is_sea


def make_land(flat: FlatGrid, shape: str, water_share: float, rng: Rng) -> Land:
    is_planet = flat.grid.wraps_cols
    heights = (PLANETS if is_planet else SHAPES)[shape](flat, round(100 * water_share), rng)
    is_water = submerge(flat, heights, water_share)
    if shape == "inland":
        # A planet's edges are its poles, so its rivers end in its lakes.
        return Land(is_water, is_water & is_planet)
    if shape == "islands" and flat.regions(~is_water).max() < 2:
        log.warning("So little water leaves one landmass. Ask for more to get islands.")
    return land_around(flat, is_water, has_inner_seas=is_planet)


def submerge(flat: FlatGrid, heights: Numbers, water_share: float) -> Flags:
    """Put the lowest ground under water."""
    sinking = rising_order(heights)
    wanted = sunk = round(water_share * flat.count)
    tries = []
    for _ in range(SEA_LEVEL_TRIES):
        tries.append(_tidy_coast(flat, flat.flags(sinking[:sunk])))
        sunk = max(0, sunk + wanted - int(tries[-1].sum()))
    return min(tries, key=lambda flags: abs(int(flags.sum()) - wanted))


def land_around(flat: FlatGrid, is_water: Flags, *, has_inner_seas: bool) -> Land:
    waters = flat.regions(is_water)
    is_sea = np.isin(waters, waters[flat.is_edge])
    if has_inner_seas:
        is_sea |= np.bincount(waters)[waters] * MAP_PER_INNER_SEA >= flat.count
    return Land(is_water, is_water & is_sea)


def _tidy_coast(flat: FlatGrid, is_water: Flags) -> Flags:
    """Remove puddles, lone rocks, and spits and inlets one hex wide at their tips."""
    wet_sides = flat.count_around(is_water)
    dry_sides = flat.count_around(~is_water)
    return np.where(is_water, wet_sides > dry_sides // (SIDES - 1), dry_sides == 0)


def _continent(flat: FlatGrid, percent_wet: int, rng: Rng) -> Numbers:
    breadth = math.isqrt(math.prod(flat.extent))
    return _coast_noise(flat, rng, breadth * 4 // 10) - 2 * _distance_from_middle(flat) - _rim(flat)


def _islands(flat: FlatGrid, percent_wet: int, rng: Rng) -> Numbers:
    """Straits follow the zero line of a second noise, which cuts the land into pieces."""
    size = math.isqrt(min(flat.extent) * 9 * STEP)
    wavering = flat.noise(rng, size, 1) + flat.noise(rng, 2 * FINEST_COAST) // 7
    straits = np.minimum(np.abs(wavering), 6 * ONE // 10)
    # Scarce water goes to the straits, and not to the open sea around the map.
    plenty = min(percent_wet, AMPLE_WATER) ** 2
    shores = (_coast_noise(flat, rng, size * 2 // 3) - 3 * _rim(flat)) * plenty // AMPLE_WATER**2
    height: Numbers = shores + 8 * straits
    return height


def _inland(flat: FlatGrid, percent_wet: int, rng: Rng) -> Numbers:
    return flat.noise(rng, LAKE_COUNTRY, 3) + _rim(flat) // 3


def _continents(flat: FlatGrid, percent_wet: int, rng: Rng) -> Numbers:
    """Each lies around a center, and oceans follow the wavering lines halfway between those."""
    (xs, ys), (_, height) = flat.centers, flat.extent
    count = rng.between(*CONTINENTS) + min(2, flat.count // HEXES_PER_MORE_CONTINENTS)
    breadth = math.isqrt(flat.girth * height // count)
    is_off_poles = np.abs(2 * ys - height) <= height * 6 // 10
    shuffled = best_first(flat.white_noise(rng, ONE), is_off_poles)
    centers = islice(flat.space_out(shuffled, breadth * 7 // 10 // STEP), count)
    xs, ys = (axis + flat.noise(rng, breadth, 4) * breadth // (8 * ONE) for axis in (xs, ys))
    nearest, second = np.full((2, flat.count), 2 * breadth, np.int64)
    for center in centers:
        handicap = rng.below(breadth // 5 + 1)  # so that they differ in size
        distance = isqrt(flat.squared_distances(center, xs, ys)) + handicap
        second = np.minimum(second, np.maximum(nearest, distance))
        nearest = np.minimum(nearest, distance)
    oceans = np.maximum(0, ONE - (second - nearest) * ONE * 5 // (2 * breadth))
    coasts = _coast_noise(flat, rng, breadth * 4 // 10)
    heights: Numbers = (
        coasts - 6 * oceans * oceans // ONE - 2 * nearest * ONE // breadth - 2 * _rim(flat)
    )
    return heights


SHAPES = {"continent": _continent, "islands": _islands, "inland": _inland}
PLANETS = SHAPES | {"continent": _continents}


def _coast_noise(flat: FlatGrid, rng: Rng, wavelength: int) -> Numbers:
    """Broad lobes, with bays and capes on them."""
    octaves = max(1, (wavelength // FINEST_COAST).bit_length())
    bays = flat.noise(rng, max(FINEST_COAST, wavelength // 3), max(1, octaves - 1))
    height = flat.noise(rng, wavelength, octaves) + bays * 4 // 10
    if wavelength > 2 * ISLET_LENGTH:  # or a large world's coast would be smooth, with no islands
        height += flat.noise(rng, ISLET_LENGTH, 3) // 4
    return height


def _distance_from_middle(flat: FlatGrid) -> Numbers:
    """0 in the middle of the map, and `ONE` on the ellipse that touches its edges."""
    (xs, ys), (width, height) = flat.centers, flat.extent
    across = (2 * xs - width) * ONE // width
    down = (2 * ys - height) * ONE // height
    outwardness: Numbers = (across * across + down * down) // ONE
    return outwardness


def _rim(flat: FlatGrid) -> Numbers:
    """0 over most of the map, rising steeply to its edges."""
    (xs, ys), (width, height) = flat.centers, flat.extent
    to_edge = np.minimum(ys, height - ys)
    if not flat.grid.wraps_cols:
        to_edge = np.minimum(to_edge, np.minimum(xs, width - xs))
    margin = min(flat.extent) // 7
    closeness = np.maximum(0, margin - to_edge) * ONE // margin
    rim: Numbers = 2 * closeness * closeness // ONE
    return rim
