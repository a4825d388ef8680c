"""Where the stairs go: far apart, and against a wall where there is one."""

import numpy as np

from tilewright.generators.dungeon.level import DOOR, FLOOR, WALL, Level
from tilewright.generators.dungeon.mesh import Flags, Numbers
from tilewright.rng import Rng

# A goal is at least this far from the start, in percent of the farthest that anything is.
FAR_ENOUGH = 60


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
    """As far as can be from some place drawn at random, and so near one end of the level."""
    walkable = np.flatnonzero(level.is_walkable)
    if not len(walkable):
        return None
    steps = level.mesh.spread(level.is_walkable, walkable[rng.below(len(walkable))]).steps
    return choose_far(steps, stair_sites(level))


def choose_far(steps: Numbers, kinds: list[Flags]) -> int | None:
    """The farthest site of the best kind that has one far enough."""
    for is_site in kinds:
        place = int((steps * is_site).argmax())
        if is_site[place] and 0 < FAR_ENOUGH * steps.max() <= 100 * steps[place]:
            return place
    return None
