"""Where the stairs go: far apart, and against a wall where there is one."""

import numpy as np

from tilewright.board.markers import MAZE
from tilewright.generators.dungeon.level import CORRIDOR, FLOOR, WALL, Level
from tilewright.generators.dungeon.mesh import Numbers
from tilewright.generators.places import Flags
from tilewright.rng import Rng

# A goal is at least this far from the start, in percent of the farthest that anything is.
FAR_ENOUGH = 75
# A level is a maze if it has this many times as much corridor as floor.
MAZE_RATIO = 4


def stair_sites(level: Level) -> list[Flags]:
    """Kinds of site, the best first. Stairs stand in a room, except in a maze."""
    mesh, is_bare = level.mesh, level.is_bare
    is_clear = is_bare & ~level.is_by_door
    walls, is_floor = mesh.count_around(level.places == WALL), level.places == FLOOR
    at_wall = is_clear & is_floor & (walls == 1)
    if (level.places == CORRIDOR).sum() < MAZE_RATIO * is_floor.sum():
        is_in_room = is_floor.reshape(level.grid.shape).copy()
        for room in (room for room in level.rooms if room.kind == MAZE):
            is_in_room[room.outline.window.slices] = True
        return [at_wall, is_clear & is_floor, is_bare & is_in_room.ravel()]
    is_dead_end = is_clear & (walls == mesh.neighbors.shape[1] - 1)
    return [at_wall | is_dead_end, is_clear, is_bare]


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
