"""Connects a level's floor into one region, with no diagonal-only gaps, and adds loops."""

import numpy as np

from tilewright.board.markers import CAVE
from tilewright.generators.dungeon.level import CORRIDOR, DOOR, FLOOR, NO_ROOM, WALL, Level
from tilewright.generators.dungeon.shapes import diagonal_gaps
from tilewright.grid import Flags
from tilewright.rng import Rng

THICKEST_WALL = 4
# A shortcut is worthwhile between rooms with more links than this between them.
NEAR_LINKS = 3


class UnionFind:
    """Disjoint sets of the numbers below `count`."""

    def __init__(self, count: int) -> None:
        self._parents = list(range(count))

    def _root(self, member: int) -> int:
        parents = self._parents
        while parents[member] != member:
            parents[member] = parents[parents[member]]
            member = parents[member]
        return member

    def join(self, first: int, second: int) -> bool:
        """Merge their sets, and return whether those were different."""
        first, second = self._root(first), self._root(second)
        self._parents[first] = second
        return first != second


def drop_pockets(level: Level, smallest: int) -> None:
    """Fill the regions of fewer cells than this, except the largest."""
    regions = level.flat.regions(level.is_walkable)
    sizes = np.bincount(regions)
    level.flat_tiles[sizes[regions] < min(smallest, sizes[1:].max(initial=0))] = WALL


def connect_regions(level: Level, tile: int) -> None:
    """Dig the shortest tunnels that join all regions."""
    flat = level.flat
    regions = flat.regions(level.is_walkable)
    if regions.max() < 2:
        return
    rock = flat.bfs(flat.is_inner, np.flatnonzero(regions))
    nearest = rock.sum_to_root(regions)
    beside = flat.across(nearest)
    sides, here = np.nonzero((beside > nearest) & (nearest > 0))
    there = flat.neighbors[here, sides]
    shortest = np.argsort(rock.distances[here] + rock.distances[there], kind="stable")
    here, there = here[shortest], there[shortest]
    _, firsts = np.unique(nearest[here] * (regions.max() + 1) + nearest[there], return_index=True)
    groups = UnionFind(int(regions.max()) + 1)
    for index in np.sort(firsts).tolist():
        ends = int(here[index]), int(there[index])
        if groups.join(int(nearest[ends[0]]), int(nearest[ends[1]])):
            for end in ends:
                level.flat_tiles[rock.path_to_source(end)[:-1]] = tile


def widen_diagonals(level: Level, tile: int, is_protected: Flags | None = None) -> None:
    """At each diagonal gap, dig the upper wall, or the lower if it is protected."""
    while not level.grid.is_hex:
        falling, rising = diagonal_gaps(level.is_walkable.reshape(level.grid.shape))
        if not (falling.any() or rising.any()):
            return
        for gaps, upper_side in ((falling, 1), (rising, 0)):
            rows, cols = np.nonzero(gaps)
            lower = 0 if is_protected is None else is_protected[rows, cols + upper_side]
            level.tiles[rows + lower, cols + (upper_side ^ lower)] = tile


def add_loops(level: Level, share: float, rng: Rng) -> None:
    """Dig through thin walls, between rooms that are near in space but far apart on foot."""
    if not share:
        return
    owners = level.owners()
    # A template has its own doors.
    owners[np.isin(owners, level.template_rooms)] = NO_ROOM
    owners[level.tiles != FLOOR] = NO_ROOM
    seen = set()
    for thickness in range(1, THICKEST_WALL + 1):
        for is_upright in (False, True):
            rooms, tiles = (owners.T, level.tiles.T) if is_upright else (owners, level.tiles)
            for row, col in rng.shuffled(_thin_walls(rooms, tiles == WALL, thickness)):
                pair = rooms.item(row, col - 1), rooms.item(row, col + thickness)
                if pair in seen or (tiles[row - 1 : row + 2, col : col + thickness] != WALL).any():
                    continue
                seen.add(pair)
                if not _are_near(level, *pair) and rng.chance(share):
                    is_rough = level.is_rough.T if is_upright else level.is_rough
                    is_natural = all(level.rooms[index].kind == CAVE for index in pair)
                    tiles[row, col : col + thickness] = CORRIDOR
                    is_rough[row, col : col + thickness] = is_natural
                    tiles[row, col] = CORRIDOR if is_natural else DOOR
                    level.join(*pair)


def _thin_walls(owners: np.ndarray, is_wall: np.ndarray, thickness: int) -> list[list[int]]:
    """Where a wall this thick begins, eastward, with rock above and below it all the way."""
    is_solid = is_wall[:-2] & is_wall[1:-1] & is_wall[2:]
    width = owners.shape[1] - thickness - 1
    west, east = owners[1:-1, :width], owners[1:-1, thickness + 1 :]
    is_thin = (west != NO_ROOM) & (east != NO_ROOM) & (west != east)
    for step in range(1, thickness + 1):
        is_thin &= is_solid[:, step : step + width]
    starts: list[list[int]] = (np.argwhere(is_thin) + 1).tolist()
    return starts


def _are_near(level: Level, first: int, second: int) -> bool:
    reached = {first}
    for _ in range(NEAR_LINKS):
        reached |= {other for index in reached for other in level.rooms[index].links}
    return second in reached
