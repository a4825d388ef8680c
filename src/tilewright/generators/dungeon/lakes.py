"""Lakes in a level's floor. One that would disconnect the level is left out."""

import numpy as np

from tilewright.board.terrain import tagged
from tilewright.generators.dungeon.level import FLOOR, NO_ROOM, SHALLOWS, TERRAINS, Level
from tilewright.generators.dungeon.options import LakeOptions
from tilewright.generators.dungeon.shapes import diagonal_gaps
from tilewright.generators.flat_grid import FlatGrid, Numbers
from tilewright.grid import Flags, Grid, Window
from tilewright.rng import Rng

RADII = (3, 8)  # in half cells
POOLS_PER_LAKE = 3
SMALLEST_LAKE = 5
CELLS_PER_TRY = 7
# A way around a lake is looked for this far from its middle.
SURROUNDINGS = 13


def fill_lakes(level: Level, options: LakeOptions, rng: Rng) -> None:
    is_floor = level.flat_tiles == FLOOR
    wanted = round(options.lakes * int(is_floor.sum()))
    if not wanted:
        return
    # Lakes keep off doorways, corridors' ends and users' templates, and favor caves.
    is_way_in = level.is_walkable & ~is_floor
    may_flood = level.is_bare & is_floor & ~level.flat.touches(is_way_in)
    owners = level.owners()
    may_flood &= ~np.isin(owners.ravel(), level.template_rooms)
    in_caves = may_flood & level.is_rough.ravel()
    sites = np.flatnonzero(in_caves if in_caves.sum() > wanted else may_flood)
    if not len(sites):
        return
    liquid = TERRAINS.index(options.liquid)
    for _ in range(wanted // CELLS_PER_TRY + POOLS_PER_LAKE):
        if wanted > 0:
            center = int(sites[rng.below(len(sites))])
            wanted -= _try_lake(level, center, may_flood, owners, liquid, rng)


def _try_lake(
    level: Level, center: int, may_flood: Flags, owners: Numbers, liquid: int, rng: Rng
) -> int:
    """Add a lake if it does no harm, and return how many cells it covers."""
    row, col = level.flat.cell(center)
    # An even corner keeps the stagger of hexes.
    top, left = ((line - SURROUNDINGS) // 2 * 2 for line in (row, col))
    window = Window(top, left, row + SURROUNDINGS, col + SURROUNDINGS).within(level.grid.window)
    tiles, flat = level.tiles[window.slices], FlatGrid.of(Grid(*window.shape, level.grid.layout))
    is_free = may_flood.reshape(level.grid.shape)[window.slices] & (tiles == FLOOR)
    is_lake = (_blob(window, row, col, rng) & is_free).ravel()
    # Beside another lake, the two would be striped with shallows.
    if (is_lake & flat.touches((tiles == liquid) | (tiles == SHALLOWS))).any():
        return 0
    bodies = flat.regions(is_lake)
    is_lake &= bodies == bodies[(row - window.top) * window.shape[1] + col - window.left]
    is_walkable = (tiles >= FLOOR).ravel()
    # Water deepens away from its shores. Lava and chasms have no shallows.
    is_shore = flat.touches(is_walkable & ~is_lake)
    is_deep = is_lake & ~is_shore if TERRAINS[liquid] in tagged("water") else is_lake
    is_left = is_walkable & ~is_deep
    if is_lake.sum() < SMALLEST_LAKE or not is_deep.any():
        return 0
    before, after = flat.regions(is_walkable), flat.regions(is_left)
    if not after.max() == before.max() == len(np.unique(before[is_left])):
        return 0
    if not level.grid.is_hex and np.any(diagonal_gaps(is_left.reshape(window.shape))):
        return 0
    # Every room that it touches keeps some dry floor.
    rooms = owners[window.slices].ravel()
    touched = set(rooms[is_lake].tolist()) - {NO_ROOM}
    if not touched <= set(rooms[(tiles == FLOOR).ravel() & ~is_lake].tolist()):
        return 0
    tiles[is_lake.reshape(window.shape)] = SHALLOWS
    tiles[is_deep.reshape(window.shape)] = liquid
    return int(is_lake.sum())


def _blob(window: Window, row: int, col: int, rng: Rng) -> Flags:
    """A lake's shape: a few overlapping ovals."""
    rows, cols = np.ogrid[window.slices]
    is_inside = np.zeros(window.shape, bool)
    for _ in range(POOLS_PER_LAKE):
        tall, wide = rng.between(*RADII), rng.between(*RADII)
        down, across = 2 * (rows - row) * wide, 2 * (cols - col) * tall
        is_inside |= down**2 + across**2 < (tall * wide) ** 2
        row, col = row + rng.between(-2, 2), col + rng.between(-3, 3)
    return is_inside
