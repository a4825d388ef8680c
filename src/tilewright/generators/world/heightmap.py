"""A world's land and relief from the user's heights, in place of the stages that invent them."""

import numpy as np

from tilewright.board import Board, markers
from tilewright.generators.flat_grid import ONE, FlatGrid, Numbers
from tilewright.generators.world.land import Land, land_around, submerge
from tilewright.generators.world.options import MAX_WATER
from tilewright.generators.world.relief import (
    ALPINE,
    BUMP,
    BUMP_LENGTH,
    FOOTHILLS,
    HIGHEST,
    MOUNTAINS,
    Relief,
    drawn_ranges,
    with_passes,
)
from tilewright.generators.world.sketch import Sketch
from tilewright.grid import Flags
from tilewright.rng import Rng

# Heights have no known unit, so each kind of ground begins above a percentage of the land.
METERS_AT_PERCENT = {0: 1, 68: FOOTHILLS, 84: MOUNTAINS, 95: ALPINE, 100: HIGHEST}
# A level floor that covers this share of the map was drawn as the sea.
SMALLEST_SEA_FLOOR = 0.05


def heights_of(heightmap: Board) -> Numbers:
    return heightmap.attribute(markers.HEIGHT).ravel().astype(np.int64)


def natural_sea(heights: Numbers) -> Flags | None:
    """The ground below 0, or else a level floor. None if the heights show no sea."""
    for is_sea in (heights < 0, heights == heights.min()):
        if SMALLEST_SEA_FLOOR <= is_sea.mean() <= MAX_WATER:
            return is_sea
    return None


def land_from(flat: FlatGrid, heights: Numbers, water_share: float, sketch: Sketch) -> Land:
    # Of equal heights, those farthest from higher ground go under first.
    from_slopes = flat.steps_from(flat.across(heights).max(axis=0) > heights)
    order = np.unique(heights, return_inverse=True)[1] * flat.count
    is_water = submerge(flat, order - np.minimum(from_slopes, flat.count - 1), water_share)
    return land_with(flat, is_water, sketch)


def land_with(flat: FlatGrid, is_water: Flags, sketch: Sketch) -> Land:
    """Whatever the sketch has on it stays dry."""
    return land_around(flat, is_water & ~sketch.is_drawn_on, has_inner_seas=True)


def relief_from(flat: FlatGrid, land: Land, heights: Numbers, sketch: Sketch, rng: Rng) -> Relief:
    """Higher ground stays higher, and the highest of it is hills, mountains and alpine."""
    on_land = np.sort(heights[land.is_dry])
    percents, meters = np.array(list(METERS_AT_PERCENT.items()), np.int64).T
    bounds = on_land[percents * (len(on_land) - 1) // 100]
    # A height that equals a bound belongs below it, so that a level plain is never split.
    band = np.clip(np.searchsorted(bounds, heights) - 1, 0, len(bounds) - 2)
    rise = np.maximum(heights - bounds[band], 0) * (np.diff(meters)[band] - 1)
    ground = (meters[band] + rise // np.maximum(np.diff(bounds)[band], 1)) * land.is_dry
    is_free = ~sketch.is_drawn_on
    uplift = with_passes(flat, ground * (ground >= FOOTHILLS) * is_free, sketch)
    if sketch.is_peak.any():
        uplift = np.maximum(uplift, drawn_ranges(flat, sketch, rng) * sketch.is_peak)
    # On a smooth slope, rivers would run straight and side by side.
    ground += flat.noise(rng.stage("bumps"), BUMP_LENGTH) * BUMP // ONE
    return Relief(
        np.maximum(ground, uplift).clip(1) * land.is_dry, uplift, np.zeros(flat.count, bool)
    )
