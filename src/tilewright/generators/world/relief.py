"""Mountain ranges, their foothills, lone hills and plateaus."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from tilewright.board import markers
from tilewright.generators.flat_grid import ONE, STEP, FlatGrid, Numbers, best_first, first_of_each
from tilewright.generators.world.land import Land
from tilewright.generators.world.sketch import Sketch
from tilewright.grid import Flags
from tilewright.grid.grid import NOWHERE
from tilewright.grid.hex_sides import SIDES, opposite
from tilewright.rng import Rng

# Meters that the ground is lifted above the plain.
FOOTHILLS = 350
MOUNTAINS = 1000
ALPINE = 1800
CREST = (1650, 2400)
# A range longer than this swells into massifs, by up to this much.
LONG_RANGE, MASSIF, MASSIF_LENGTH = 26, 950, 18 * STEP
HIGHEST = CREST[1] + MASSIF
FALL_PER_STEP = (560, 1150)
TAPER_PER_STEP = 300
PLATEAU = 380
# A drawn range rises by this much with each step into it, up to so many steps.
RISE_IN_RANGE, DEEPEST_IN_RANGE = 380, 3
SUMMIT_SPACING = 2

LAND_PER_RANGE = 420
LAND_PER_PLATEAU = 900
# A range curls steadily, and swerves by chance at each step. `ONE` is a turn to the next side.
FULL_CURL, STEPS_PER_CURL, SWERVE = 2 * ONE, (8, 14), 300
SPUR_CHANCE = 0.12
SPUR_LENGTH = (2, 4)
HILL_COUNTRY = 6 * STEP
RAREST_HILLS = 1500

# The plain rises from the coast, and rolls, so that rivers gather in its valleys.
RISE_FROM_COAST = 70
ROLL = 55
ROLL_LENGTH = 7 * STEP
BUMP, BUMP_LENGTH = 24, 3 * STEP
# It dips toward each lake, over this many steps and by this much at each.
BASIN_WIDTH, BASIN_SLOPE = 6, 22
INLAND_BASE = 250
INLAND_TILT = 16  # for each step
MAX_INLAND_FALL = 800  # or a large region would rise into the snow


class Relief(NamedTuple):
    """`ground` is the height before water has shaped it."""

    ground: Numbers
    uplift: Numbers
    is_plateau: Flags

    @property
    def is_peak(self) -> Flags:
        return self.uplift >= MOUNTAINS

    @property
    def is_hilly(self) -> Flags:
        return (self.uplift >= FOOTHILLS) & ~self.is_peak


def make_relief(flat: FlatGrid, land: Land, sketch: Sketch, rng: Rng) -> Relief:
    """Ranges are made up only if the sketch has none."""
    to_water = np.minimum(flat.steps_from(land.is_water), max(flat.grid.shape))
    is_drawn_on = sketch.is_drawn_on & land.is_dry
    if sketch.is_peak.any():
        uplift = drawn_ranges(flat, sketch, rng.stage("ranges"))
    else:
        has_room = (to_water >= min(2, to_water.max())) & ~flat.dilate(is_drawn_on)
        uplift = _ranges(flat, land, to_water, has_room, rng.stage("ranges"))
    is_downs = flat.noise(rng.stage("hills"), HILL_COUNTRY) > RAREST_HILLS
    uplift = np.maximum(uplift, flat.despeckle(is_downs) * FOOTHILLS) * land.is_dry
    uplift[is_drawn_on & ~sketch.is_peak] = 0
    uplift = np.maximum(uplift, sketch.areas_like("hills") * land.is_dry * FOOTHILLS)
    is_level = (to_water > 1) & ~flat.dilate((uplift >= FOOTHILLS) | is_drawn_on) & ~flat.is_edge
    is_plateau = _plateaus(flat, is_level, int(land.is_dry.sum()), rng.stage("plateaus"))
    apron = flat.blur(uplift, 4) // 3
    ground = _plain(flat, land, rng.stage("plain")) + apron + uplift + is_plateau * PLATEAU
    given = sketch.numbers_or(markers.HEIGHT, np.zeros_like(ground))
    ground = np.where(sketch.has_height, np.maximum(given, uplift * sketch.is_peak), ground)
    return Relief(np.maximum(ground, 1) * land.is_dry, uplift, is_plateau)


def drawn_ranges(flat: FlatGrid, sketch: Sketch, rng: Rng) -> Numbers:
    """The uplift of the sketch's mountains, which rise toward their middles, and of foothills."""
    depth = np.minimum(flat.steps_from(~sketch.is_peak), DEEPEST_IN_RANGE)
    roughness = flat.noise(rng, 3 * STEP)
    peaks = np.clip(MOUNTAINS + depth * RISE_IN_RANGE + roughness // 2, MOUNTAINS, HIGHEST)
    is_skirt = flat.dilate(sketch.is_peak) | (flat.dilate(sketch.is_peak, 2) & (roughness > 0))
    is_skirt &= flat.noise(rng, 4 * STEP) > -ONE
    uplift = with_passes(flat, np.where(sketch.is_peak, peaks, is_skirt * FOOTHILLS), sketch)
    # A range too thin to have a middle gets lone summits, which can be walked around.
    is_open = ~(sketch.is_water | sketch.is_blocked | (uplift >= ALPINE))
    may_rise = sketch.is_peak & (flat.count_around(sketch.is_peak) > 2) & sketch.may_be_alpine
    may_rise &= flat.count_around(is_open) == SIDES
    uplift[list(flat.space_out(best_first(roughness, may_rise), SUMMIT_SPACING))] = ALPINE
    return np.where(sketch.areas_like("alpine"), np.maximum(uplift, ALPINE), uplift)


def with_passes(flat: FlatGrid, uplift: Numbers, sketch: Sketch) -> Numbers:
    """Keep alpine ground within a rim of mountains, so that it never cuts the land in two."""
    is_inner = flat.count_around((uplift >= MOUNTAINS) & ~sketch.is_blocked) == SIDES
    is_high = (uplift >= ALPINE) & is_inner & sketch.may_be_alpine
    # A hollow that it would close in is no use to anyone, so the ring around it opens.
    valleys = flat.regions(~is_high)
    is_closed_in = ~np.isin(valleys, [0, *np.unique(valleys[~is_inner]).tolist()])
    ways_out = flat.bfs(np.ones(flat.count, bool), np.flatnonzero(~is_inner))
    firsts = first_of_each(valleys, np.flatnonzero(is_closed_in))
    is_high &= ways_out.sum_subtrees(flat.flags(firsts)) == 0
    return np.where(is_high, uplift, np.minimum(uplift, ALPINE - 1))


def _plain(flat: FlatGrid, land: Land, rng: Rng) -> Numbers:
    roll = (flat.noise(rng, ROLL_LENGTH) * ROLL + flat.noise(rng, BUMP_LENGTH) * BUMP) // ONE
    roll -= np.maximum(0, BASIN_WIDTH - flat.steps_from(land.is_lake)) * BASIN_SLOPE
    if land.is_sea.any():
        steps = flat.steps_from(land.is_sea)
        roots = np.array([math.isqrt(step * ONE**2) for step in range(steps.max() + 1)], np.int64)
        return roots[steps] * RISE_FROM_COAST // ONE + roll
    # With no sea, the land is a broad valley that falls toward one edge.
    along, aside = rng.shuffled(flat.centers)
    if flat.grid.wraps_cols:
        along, aside = flat.centers[1], np.zeros(flat.count, np.int64)
    downhill = along if rng.chance(0.5) else along.max() - along
    slope = downhill + np.abs(aside - aside.max() // 2) * 2 // 3
    fall = min(MAX_INLAND_FALL, int(slope.max()) * INLAND_TILT // STEP)
    plain: Numbers = INLAND_BASE + slope * fall // int(slope.max()) + roll
    return plain


def _ranges(flat: FlatGrid, land: Land, to_water: Numbers, has_room: Flags, rng: Rng) -> Numbers:
    """Crests are walked across the land, and the ground falls away from them."""
    area = int(land.is_dry.sum())
    # Larger worlds have longer ranges, and so fewer for their area.
    length = min(max(math.isqrt(area) * 7 // 10, 4), 24 + math.isqrt(area) // 12)
    count = max(1, area // max(LAND_PER_RANGE, length * 18))
    fitness = np.minimum(to_water, 4) * ONE // 3 + flat.white_noise(rng, ONE)
    crests = np.zeros(flat.count, np.int64)
    origins = flat.space_out(best_first(fitness, has_room), length * 2 // 3)
    for origin in islice(origins, count + rng.below(2)):
        reach = rng.between(length * 3 // 5, length * 3 // 2)
        for node, height in _range_from(flat, origin, reach, has_room, rng):
            crests[node] = max(crests[node], height)
    if length > LONG_RANGE:
        is_high = crests >= CREST[0]
        swell = np.clip(flat.noise(rng, MASSIF_LENGTH, at=is_high), -ONE * 2 // 3, ONE)
        crests[is_high] += swell * MASSIF // ONE
    gentlest, steepest = FALL_PER_STEP
    steepness = np.clip(flat.noise(rng, 4 * STEP) + ONE, 0, 2 * ONE)
    falls = gentlest + steepness * (steepest - gentlest) // (2 * ONE)
    floors = (HIGHEST - crests) * (crests > 0)
    depths = flat.flood(crests > 0, floors=floors, rises=falls, limit=HIGHEST).distances
    uplift = np.maximum(0, HIGHEST - depths)
    # Foothills reach farther out in some places than the slope alone would take them.
    is_skirt = flat.dilate(uplift >= MOUNTAINS, 2) & (steepness < ONE)
    skirted: Numbers = np.maximum(uplift, is_skirt * FOOTHILLS)
    return skirted


def _range_from(
    flat: FlatGrid, origin: int, length: int, has_room: Flags, rng: Rng
) -> Iterator[tuple[int, int]]:
    """The hexes of one crest and its spurs, with their heights."""
    heading = rng.below(SIDES)
    one_way = _walk(flat, origin, heading, length // 2, has_room, rng)
    other_way = _walk(flat, origin, opposite(heading), length - len(one_way), has_room, rng)
    crest = [*reversed(one_way), origin, *other_way]
    for index, node in enumerate(crest):
        from_end = min(index, len(crest) - 1 - index)
        height = min(rng.between(*CREST), MOUNTAINS + (from_end + 1) * TAPER_PER_STEP)
        yield node, height
        if rng.chance(SPUR_CHANCE):
            aside = (heading + rng.choice((1, 2, 4, 5))) % SIDES
            spur = _walk(flat, node, aside, rng.between(*SPUR_LENGTH), has_room, rng)
            for step, spur_node in enumerate(spur, start=1):
                yield spur_node, max(FOOTHILLS, height - step * TAPER_PER_STEP)


def _walk(flat: FlatGrid, node: int, side: int, steps: int, has_room: Flags, rng: Rng) -> list[int]:
    """A curving line, which never strays more than one side from its first heading."""
    walked, bearing = [], rng.between(-ONE // 2, ONE // 2)
    curl = rng.choice((-1, 1)) * FULL_CURL // max(steps, rng.between(*STEPS_PER_CURL))
    for _ in range(steps):
        bearing += curl + rng.between(-SWERVE, SWERVE)
        if abs(bearing) > ONE:
            bearing, curl = (ONE, -abs(curl)) if bearing > 0 else (-ONE, abs(curl))
        turn = (bearing + rng.below(ONE)) // ONE
        ways = (int(flat.neighbors[node, (side + way) % SIDES]) for way in (turn, 0, 1, -1))
        node = next((way for way in ways if way != NOWHERE and has_room[way]), NOWHERE)
        if node == NOWHERE:
            break
        walked.append(node)
    return walked


def _plateaus(flat: FlatGrid, is_level: Flags, land_area: int, rng: Rng) -> Flags:
    """Each is a few triangles of hexes, so that its rim has no thin spikes."""
    is_plateau = np.zeros(flat.count, bool)
    is_roomy = is_level & (flat.count_around(is_level) == SIDES)
    count = (land_area + rng.below(LAND_PER_PLATEAU)) // LAND_PER_PLATEAU
    sites = flat.space_out(best_first(flat.white_noise(rng, ONE), is_roomy), 9)
    for site in islice(sites, count):
        node = site
        for _ in range(rng.between(2, 5)):
            side = rng.below(SIDES)
            pair = flat.neighbors[node, [side, (side + 1) % SIDES]].tolist()
            is_plateau[[node, *pair]] = True
            node = next((other for other in pair if is_roomy[other]), node)
    return flat.despeckle(is_plateau) & is_level
