"""Locks and keys: each door cuts off part of the level, and the keys can be fetched in turn."""

from operator import attrgetter
from typing import NamedTuple

import numpy as np

from tilewright.board.markers import GOLD, LOCK_PREFIX, key_to
from tilewright.generators.dungeon.level import CORRIDOR, DOOR, FLOOR, LOCKED_DOOR, WALL, Level
from tilewright.generators.dungeon.shapes import dilate_squares
from tilewright.generators.flat_grid import Numbers
from tilewright.grid import Flags
from tilewright.rng import Rng

# The zone behind a lock has at least SMALLEST_ZONE cells of its own. If possible, it has at least
# an even split of the level divided by EVEN_SHARE.
SMALLEST_ZONE = 4
EVEN_SHARE = 3
# The scores of a place for a lock: for a door, for guarding the far end, and by chance.
AT_A_DOOR, ON_THE_WAY, LUCK = 400, 200, 300


class Cut(NamedTuple):
    """An articulation point. The `size` nodes behind it follow it in depth-first preorder."""

    node: int
    preorder: int
    size: int

    def contains(self, other: "Cut") -> bool:
        return self.preorder < other.preorder <= self.preorder + self.size


def lock_doors(level: Level, start: int, count: int, rng: Rng, *, may_dig: bool) -> list[int]:
    """Lock up to `count` doors, as many as there is room for, and return their nodes."""
    if not count:
        return []
    nodes = _choose_cuts(level, start, count, rng)
    level.flat_tiles[nodes] = LOCKED_DOOR
    while may_dig and len(nodes) < count and (door := _dig_vault(level, rng)) is not None:
        nodes.append(door)
    return nodes


def _choose_cuts(level: Level, start: int, count: int, rng: Rng) -> list[int]:
    flat, is_walkable = level.flat, level.is_walkable
    preorders, sizes = flat.articulation_points(is_walkable, start)
    nodes = np.flatnonzero(_is_gateway(level) & (sizes >= SMALLEST_ZONE))
    far_preorder = preorders[flat.bfs(is_walkable, start).distances.argmax()]
    guards_far_end = (preorders[nodes] < far_preorder) & (
        far_preorder <= preorders[nodes] + sizes[nodes]
    )
    score = AT_A_DOOR * (level.flat_tiles[nodes] == DOOR) + ON_THE_WAY * guards_far_end
    score += rng.below_each(LUCK, nodes.shape).astype(np.int64)
    nodes = nodes[np.argsort(-score, kind="stable")]
    cuts = list(map(Cut, nodes.tolist(), preorders[nodes].tolist(), sizes[nodes].tolist()))
    root = Cut(start, -1, int(is_walkable.sum()))
    chosen: list[Cut] = []
    for least in (max(SMALLEST_ZONE, root.size // (EVEN_SHARE * (count + 1))), SMALLEST_ZONE):
        for cut in cuts:
            if len(chosen) < count and cut.size >= least and cut not in chosen:
                around = min(
                    (other for other in (root, *chosen) if other.contains(cut)),
                    key=attrgetter("size"),
                )
                if min(_own_cells(zone, [*chosen, cut]) for zone in (cut, around)) >= least:
                    chosen.append(cut)
    return [cut.node for cut in chosen]


def _own_cells(zone: Cut, cuts: list[Cut]) -> int:
    """The cells behind a cut that are behind no further one."""
    inner = [cut for cut in cuts if zone.contains(cut)]
    outermost = (cut for cut in inner if not any(other.contains(cut) for other in inner))
    return zone.size - sum(cut.size + 1 for cut in outermost)


def _is_gateway(level: Level) -> Flags:
    """Doors, and bare places where one would fit: between two walls, and beside no other."""
    flat = level.flat
    is_wall = flat.across(level.flat_tiles == WALL)
    fits = (flat.count_around(level.is_walkable) == 2) & (is_wall.sum(axis=0) == len(is_wall) - 2)
    if not level.grid.is_hex:
        fits &= is_wall[0] == is_wall[2]
    fits &= level.is_bare & ~level.is_by_door
    is_gateway: Flags = fits | (level.flat_tiles == DOOR)
    return is_gateway


def _dig_vault(level: Level, rng: Rng) -> int | None:
    """Dig a cell of gold behind a new door, for a level with no door that cuts anything off."""
    flat, is_dug = level.flat, level.tiles != WALL
    is_near = flat.dilate(is_dug.ravel())
    is_solid = flat.is_inner & ~(is_near if level.grid.is_hex else dilate_squares(is_dug).ravel())
    is_approach = level.is_bare & ~level.is_by_door
    may_open = ~is_dug.ravel() & flat.is_inner & (flat.count_around(is_dug) == 1)
    may_open &= flat.count_around(is_approach) == 1
    sides, vaults = np.nonzero(flat.across(may_open) & is_solid)
    if not len(vaults):
        return None
    index = rng.below(len(vaults))
    vault, door = int(vaults[index]), int(flat.neighbors[vaults[index], sides[index]])
    level.flat_tiles[[vault, door]] = CORRIDOR, LOCKED_DOOR
    level.markers[GOLD].append(vault)
    return door


def hide_keys(level: Level, start: int, doors: list[int], from_start: Numbers) -> bool:
    """Number the locks from the nearest on, and return whether every key found a place.

    Each key can be reached with the earlier keys, and if possible lies behind the last lock.
    """
    flat, is_walkable = level.flat, level.is_walkable
    nearest_first = sorted(doors, key=from_start.item)
    locks = {f"{LOCK_PREFIX}{number}": door for number, door in enumerate(nearest_first, start=1)}
    level.markers.update({name: [door] for name, door in locks.items()})
    is_open, was_reached = level.flat_tiles != LOCKED_DOOR, np.zeros(len(is_walkable), bool)
    for name, door in locks.items():
        is_reached = flat.bfs(is_walkable & is_open, start).distances >= 0
        detour = np.minimum(flat.bfs(is_walkable, door).distances, from_start).astype(np.int64)
        score = detour + len(detour) * (2 * ~was_reached + (level.flat_tiles == FLOOR))
        score *= is_reached & level.is_bare
        if not score.any():
            return False
        level.markers[key_to(name)].append(int(score.argmax()))
        is_open[door], was_reached = True, is_reached
    return True
