"""Makes any floor into one region, with no gap that only a diagonal step could pass."""

import numpy as np

from tilewright.generators.dungeon.level import WALL, Level
from tilewright.generators.dungeon.squares import diagonal_gaps
from tilewright.generators.places import Flags


class Groups:
    """Things that are joined, directly or not (a union-find)."""

    def __init__(self, count: int) -> None:
        self._leaders = list(range(count))

    def _leader(self, member: int) -> int:
        leaders = self._leaders
        while leaders[member] != member:
            leaders[member] = leaders[leaders[member]]
            member = leaders[member]
        return member

    def join(self, first: int, second: int) -> bool:
        """Returns whether they were apart."""
        first, second = self._leader(first), self._leader(second)
        self._leaders[first] = second
        return first != second


def drop_pockets(level: Level, smallest: int) -> None:
    """Fill the regions of fewer cells than this, except the largest."""
    regions = level.mesh.regions(level.is_walkable)
    sizes = np.bincount(regions)
    level.places[sizes[regions] < min(smallest, sizes[1:].max(initial=0))] = WALL


def join_regions(level: Level, tile: int) -> None:
    """Dig the shortest tunnels that join all regions."""
    mesh = level.mesh
    regions = mesh.regions(level.is_walkable)
    if regions.max() < 2:
        return
    rock = mesh.spread(mesh.is_inner, np.flatnonzero(regions))
    nearest = rock.inherited(regions)
    beside = mesh.across(nearest)
    sides, here = np.nonzero((beside > nearest) & (nearest > 0))
    there = mesh.by_side[sides, here]
    shortest = np.argsort(rock.steps[here] + rock.steps[there], kind="stable")
    here, there = here[shortest], there[shortest]
    _, firsts = np.unique(nearest[here] * (regions.max() + 1) + nearest[there], return_index=True)
    groups = Groups(int(regions.max()) + 1)
    for index in np.sort(firsts).tolist():
        ends = int(here[index]), int(there[index])
        if groups.join(int(nearest[ends[0]]), int(nearest[ends[1]])):
            for end in ends:
                level.places[rock.way_back(end)[:-1]] = tile


def widen_diagonals(level: Level, tile: int, is_protected: Flags | None = None) -> None:
    """Dig one of the two walls at each such gap: the upper one, unless it is protected."""
    while not level.grid.is_hex:
        falling, rising = diagonal_gaps(level.is_walkable.reshape(level.grid.shape))
        if not (falling.any() or rising.any()):
            return
        for gaps, upper_side in ((falling, 1), (rising, 0)):
            rows, cols = np.nonzero(gaps)
            lower = 0 if is_protected is None else is_protected[rows, cols + upper_side]
            level.tiles[rows + lower, cols + (upper_side ^ lower)] = tile
