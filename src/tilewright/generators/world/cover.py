"""What grows or lies on each hex, by its height, rain and warmth; and where cliffs are."""

from typing import NamedTuple

import numpy as np

from tilewright.generators.flat_grid import FAR, ONE, STEP, FlatGrid, Numbers, ranks
from tilewright.generators.world.climate import Climate
from tilewright.generators.world.land import Land
from tilewright.generators.world.relief import ALPINE, FOOTHILLS, Relief
from tilewright.generators.world.rivers import RiverNetwork
from tilewright.generators.world.sketch import Sketch
from tilewright.grid import Flags
from tilewright.rng import Rng

# The hexes of each area terrain. Later stages clear and add to it.
Cover = dict[str, Flags]

# Points of moisture.
DESERT = 12
BADLANDS = 21
WOODLAND = 52
FOREST = 66
SWAMP = 50
# Degrees Celsius. Dry ground any colder is stony.
COLDEST_DESERT = 5
# In a climate that has them: tundra up to this, trees down to this, and jungle from this.
TUNDRA, COLDEST_WOODS, JUNGLE = 0, -2, 23
# These lie under hills, towns and roads, and so are never cleared.
FROZEN_GROUND = ("tundra", "ice")
GROVE_LENGTH = 5 * STEP
GROVE_SWAY = 19
# Noise must pass these for a copse in open country, a glade, a field of stones and a marsh.
RAREST_COPSE = 1650
RAREST_GLADE = 1250
RAREST_STONES = 500
RAREST_MARSH = 800
# Marshes lie in this lowest share of the land, out of `ONE`.
LOWLAND = 450
STEEP_DROP = 230  # meters, for an escarpment


class Geography(NamedTuple):
    """The results of the first stages, on which cover, towns and roads are laid."""

    flat: FlatGrid
    sketch: Sketch
    land: Land
    relief: Relief
    climate: Climate
    rivers: RiverNetwork
    cliffs: Numbers


def make_cover(geography: Geography, rng: Rng) -> Cover:
    """Forests and deserts are made up only if the sketch has none."""
    flat, sketch, land, relief, climate, rivers, cliffs = geography
    moisture = climate.moisture
    is_free = land.is_dry & ~relief.is_peak & ~sketch.is_painted

    def claim(is_suited: Flags) -> Flags:
        """Take the suitable hexes that no terrain has yet, without specks."""
        patch = flat.despeckle(is_suited & is_free) & is_free
        is_free[patch] = False
        return patch

    def patches(name: str, wavelength: int, rarity: int, among: Flags) -> Flags:
        is_patch = np.zeros(flat.count, bool)
        is_patch[among] = flat.noise(rng.stage(name), wavelength, at=among) > rarity
        return is_patch

    lushness = moisture + flat.noise(rng.stage("groves"), GROVE_LENGTH) * GROVE_SWAY // ONE
    is_wooded = flat.despeckle(lushness >= FOREST) & ~sketch.areas_like("forest", "jungle").any()
    is_hills = claim(relief.is_hilly & ~rivers.is_watered)
    is_frozen = flat.despeckle(climate.temperature <= TUNDRA) & climate.is_extreme
    is_treeless = is_frozen & ~(is_wooded & (climate.temperature >= COLDEST_WOODS))
    is_wooded &= ~is_treeless
    is_free &= ~is_treeless
    is_low = (ranks(rivers.height, land.is_dry) < LOWLAND) & ~flat.dilate(cliffs > 0)
    is_soaked = flat.dilate(rivers.is_watered | land.is_lake, 2) & (moisture >= SWAMP) & ~is_frozen
    is_marsh = claim(patches("marsh", 4 * STEP, RAREST_MARSH, is_low & is_soaked & is_free))
    is_free &= ~rivers.is_river
    is_parched = (moisture < DESERT) & (climate.temperature >= COLDEST_DESERT)
    is_parched &= ~sketch.areas_like("sand").any()
    is_sand = claim(is_parched & ~rivers.is_watered)
    is_rocky = claim(patches("stones", 3 * STEP, RAREST_STONES, moisture < BADLANDS))
    is_free &= ~flat.dilate(cliffs > 0)  # trees would hide the cliff
    is_forest = claim(is_wooded)
    is_glade = patches("glades", 5 * STEP // 2, RAREST_GLADE, is_forest)
    is_copse = patches("copses", 2 * STEP, RAREST_COPSE, is_free & (moisture > BADLANDS))
    is_forest_edge = patches("edges", 2 * STEP, -ONE // 4, is_free & (lushness >= WOODLAND))
    is_alpine = (relief.uplift >= ALPINE) & ~sketch.is_hidden
    wild = {
        "water": land.is_water,
        "alpine": is_alpine,
        "mountains": relief.is_peak & ~is_alpine,
        "hills": is_hills,
        "marsh": is_marsh,
        "sand": is_sand | ((is_hills | relief.is_peak) & is_parched & climate.is_extreme),
        "rocky": is_rocky,
        "forest": is_forest & ~is_glade,
        "light_woods": is_copse | is_forest_edge | (is_hills & is_wooded) | is_glade,
    }
    cover = {name: flags & ~sketch.is_painted | sketch.area(name) for name, flags in wild.items()}
    cover |= {name: sketch.area(name) for name in ("jungle", "croplands", "urban")}
    replace_cover(cover, "alpine", is_alpine & sketch.may_be_alpine & sketch.is_peak)
    is_hot = flat.despeckle(climate.temperature >= JUNGLE) & climate.is_extreme
    # Unlike a forest, it closes over hills and small rivers.
    is_overgrown = is_wooded & (is_hills | rivers.is_river & ~rivers.is_super) & ~is_marsh
    is_jungle = is_hot & (cover["forest"] | is_overgrown & ~sketch.is_painted)
    cover["forest"] &= ~is_jungle
    cover["light_woods"] &= ~is_jungle | sketch.is_painted
    cover["jungle"] |= is_jungle
    return cover | _frozen_ground(geography, is_frozen)


def _frozen_ground(geography: Geography, is_frozen: Flags) -> Cover:
    """The sea freezes too. Peaks carry their own snow, unless they stand in frozen land."""
    flat, sketch, land = geography.flat, geography.sketch, geography.land
    relief, climate = geography.relief, geography.climate
    is_frozen = is_frozen & flat.dilate(is_frozen & ~relief.is_peak, 2) & ~sketch.is_own
    is_frozen &= ~sketch.areas_like("sand", "marsh", "shallows", *FROZEN_GROUND)
    is_ice = flat.despeckle(climate.is_icy) & is_frozen
    return {
        "tundra": is_frozen & land.is_dry & ~is_ice | sketch.area("tundra"),
        "ice": is_ice | sketch.area("ice"),
    }


def replace_cover(cover: Cover, terrain: str, where: Flags) -> None:
    """Make this the only terrain on some hexes, but for frozen ground."""
    for name in cover.keys() - FROZEN_GROUND:
        cover[name] = cover[name] & ~where
    cover[terrain] = cover[terrain] | where


def find_escarpments(
    flat: FlatGrid, sketch: Sketch, relief: Relief, rivers: RiverNetwork
) -> Numbers:
    """Masks of the sides where level ground drops steeply. Hills and mountains have none."""
    masks = np.zeros(flat.count, np.int64)
    for side, beyond in enumerate(flat.across(rivers.height, FAR)):
        drop = rivers.height - beyond
        masks |= (drop >= STEEP_DROP).astype(np.int64) << side
    is_top = (masks > 0) & ~flat.dilate(relief.uplift >= FOOTHILLS) & ~rivers.is_watered
    is_top &= ~sketch.is_drawn_on
    # A cliff on one hex alone would look like a crack.
    return masks * (is_top & flat.touches(is_top))
