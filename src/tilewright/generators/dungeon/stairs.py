"""Where the stairs go: far apart, and against a wall where there is one."""

import numpy as np

from tilewright.generators.dungeon.level import DOOR, FLOOR, WALL, Level
from tilewright.generators.dungeon.mesh import Flags, Numbers
from tilewright.rng import Rng

# A goal is at least this far from the start, in percent of the farthest that anything is.
FAR_ENOUGH = 75


def stair_sites(level: Level) -> list[Flags]:
    """Kinds of site, the best first. Stairs stand in a room if there are rooms."""
    mesh = level.mesh
    is_clear = level.is_bare & (mesh.count_around(level.places >= DOOR) == 0)
    walls, is_floor = mesh.count_around(level.places == WALL), level.places == FLOOR
    is_dead_end = walls == mesh.neighbors.shape[1] - 1
    return [
        is_clear & ((is_floor & (walls == 1)) | is_dead_end),
        is_clear & is_floor,
        level.is_bare,
    ]


def choose_start(level: Level, rng: Rng) -> int | None:
    """Far from one end of the level, and so near the other. An end is farthest from anywhere."""
    is_walkable = level.is_walkable
    if not is_walkable.any():
        return None
    anywhere = np.flatnonzero(is_walkable)[rng.below(int(is_walkable.sum()))]
    steps = level.mesh.spread(is_walkable, level.mesh.spread(is_walkable, anywhere).order[-1]).steps
    return choose_far(steps, stair_sites(level))


def choose_far(steps: Numbers, kinds: list[Flags]) -> int | None:
    """The farthest site of the best kind that has one far enough."""
    for is_site in kinds:
        place = int((steps * is_site).argmax())
        if is_site[place] and 0 < FAR_ENOUGH * steps.max() <= 100 * steps[place]:
            return place
    return None
