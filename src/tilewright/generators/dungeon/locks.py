"""Locked doors that each cut something off, and keys that can be fetched in turn."""

from typing import NamedTuple

import numpy as np

from tilewright.board.markers import GOLD, LOCK_PREFIX, key_to
from tilewright.generators.dungeon.level import CORRIDOR, DOOR, FLOOR, LOCKED_DOOR, WALL, Level
from tilewright.generators.dungeon.mesh import Numbers
from tilewright.generators.dungeon.squares import grown
from tilewright.generators.places import Flags
from tilewright.rng import Rng

# The part that a lock opens has at least this many cells of its own, and if it can, this share of
# what an even split would give it.
SMALLEST_ZONE = 4
EVEN_SHARE = 3
# What a place for a lock is worth.
AT_A_DOOR, ON_THE_WAY, LUCK = 400, 200, 300


class Cut(NamedTuple):
    """A place, and the turns of a depth-first search that lie behind it."""

    place: int
    turn: int
    size: int

    def holds(self, other: "Cut") -> bool:
        return self.turn < other.turn <= self.turn + self.size


def lock_doors(level: Level, start: int, count: int, rng: Rng, *, may_dig: bool) -> list[int]:
    """Returns their places, which are fewer than `count` if there was no room for more."""
    if not count:
        return []
    places = _choose_cuts(level, start, count, rng)
    level.places[places] = LOCKED_DOOR
    while may_dig and len(places) < count and (door := _dig_vault(level, rng)) is not None:
        places.append(door)
    return places


def _choose_cuts(level: Level, start: int, count: int, rng: Rng) -> list[int]:
    mesh, is_walkable = level.mesh, level.is_walkable
    turns, sizes = mesh.cut_offs(is_walkable, start)
    places = np.flatnonzero(_is_gateway(level) & (sizes >= SMALLEST_ZONE))
    far_turn = turns[mesh.spread(is_walkable, start).steps.argmax()]
    guards_far_end = (turns[places] < far_turn) & (far_turn <= turns[places] + sizes[places])
    merit = AT_A_DOOR * (level.places[places] == DOOR) + ON_THE_WAY * guards_far_end
    merit += rng.below_each(LUCK, places.shape).astype(np.int64)
    places = places[np.argsort(-merit, kind="stable")]
    cuts = list(map(Cut, places.tolist(), turns[places].tolist(), sizes[places].tolist()))
    whole = Cut(start, -1, int(is_walkable.sum()))
    chosen: list[Cut] = []
    for least in (max(SMALLEST_ZONE, whole.size // (EVEN_SHARE * (count + 1))), SMALLEST_ZONE):
        for cut in cuts:
            if len(chosen) < count and cut.size >= least and cut not in chosen:
                around = min((other for other in (whole, *chosen) if other.holds(cut)), key=_size)
                if min(_own_cells(zone, [*chosen, cut]) for zone in (cut, around)) >= least:
                    chosen.append(cut)
    return [cut.place for cut in chosen]


def _size(cut: Cut) -> int:
    return cut.size


def _own_cells(zone: Cut, cuts: list[Cut]) -> int:
    """The cells behind a cut that are behind no further one."""
    inner = [cut for cut in cuts if zone.holds(cut)]
    outermost = (cut for cut in inner if not any(other.holds(cut) for other in inner))
    return zone.size - sum(cut.size + 1 for cut in outermost)


def _is_gateway(level: Level) -> Flags:
    """Doors, and bare places where one would fit: between two walls, and beside no other."""
    mesh = level.mesh
    is_wall = mesh.across(level.places == WALL)
    fits = (mesh.count_around(level.is_walkable) == 2) & (is_wall.sum(axis=0) == len(is_wall) - 2)
    if not level.grid.is_hex:
        fits &= is_wall[0] == is_wall[2]
    fits &= level.is_bare & ~level.is_by_door
    is_gateway: Flags = fits | (level.places == DOOR)
    return is_gateway


def _dig_vault(level: Level, rng: Rng) -> int | None:
    """A cell of gold in solid rock, behind its own door, where no door would cut anything off."""
    mesh, is_dug = level.mesh, level.tiles != WALL
    is_near = is_dug.ravel() | (mesh.count_around(is_dug) > 0)
    is_solid = mesh.is_inner & ~(is_near if level.grid.is_hex else grown(is_dug).ravel())
    is_approach = level.is_bare & ~level.is_by_door
    may_open = ~is_dug.ravel() & mesh.is_inner & (mesh.count_around(is_dug) == 1)
    may_open &= mesh.count_around(is_approach) == 1
    sides, vaults = np.nonzero(mesh.across(may_open) & is_solid)
    if not len(vaults):
        return None
    index = rng.below(len(vaults))
    vault, door = int(vaults[index]), int(mesh.by_side[sides[index], vaults[index]])
    level.places[[vault, door]] = CORRIDOR, LOCKED_DOOR
    level.markers[GOLD].append(vault)
    return door


def hide_keys(level: Level, start: int, doors: list[int], from_start: Numbers) -> bool:
    """Number the locks from the nearest on, and return whether every key found a place.

    Each lies where the locks before it give access, and if it can, behind the last of them.
    """
    mesh, is_walkable = level.mesh, level.is_walkable
    nearest_first = sorted(doors, key=from_start.item)
    locks = {f"{LOCK_PREFIX}{number}": door for number, door in enumerate(nearest_first, start=1)}
    level.markers.update({name: [door] for name, door in locks.items()})
    is_open, was_reached = level.places != LOCKED_DOOR, np.zeros(len(is_walkable), bool)
    for name, door in locks.items():
        is_reached = mesh.spread(is_walkable & is_open, start).steps >= 0
        detour = np.minimum(mesh.spread(is_walkable, door).steps, from_start).astype(np.int64)
        merit = detour + len(detour) * (2 * ~was_reached + (level.places == FLOOR))
        merit *= is_reached & level.is_bare
        if not merit.any():
            return False
        level.markers[key_to(name)].append(int(merit.argmax()))
        is_open[door], was_reached = True, is_reached
    return True
