"""A depth-first maze on squares, whose crossings lie two cells apart."""

import numpy as np

from tilewright.generators.dungeon.level import CORRIDOR, WALL, Level
from tilewright.grid import Window
from tilewright.rng import Rng

# A common multiple of the numbers of ways on, so that each is as likely.
TURNS = 12


def carve_lattice(level: Level, space: Window, rng: Rng) -> None:
    """From the top left of `space`, through every crossing that is still rock."""
    tiles = level.tiles[space.slices]
    # A closed rim spares every check of bounds.
    is_new = np.zeros((tiles.shape[0] + 4, tiles.shape[1] + 4), bool)
    is_new[2:-2:2, 2:-2:2] = tiles[::2, ::2] == WALL
    width, unvisited = is_new.shape[1], is_new.ravel().tolist()
    turns = iter(rng.below_each(TURNS, (int(is_new.sum()),)).tolist())
    first = 2 * width + 2
    trail, dug = [first], [first]
    unvisited[first] = False
    while trail:
        place = trail[-1]
        around = (place - 2 * width, place + 2, place + 2 * width, place - 2)
        if ways := [other for other in around if unvisited[other]]:
            other = ways[next(turns) % len(ways)]
            unvisited[other] = False
            trail.append(other)
            dug += ((place + other) // 2, other)
        else:
            trail.pop()
    rows, cols = np.divmod(np.array(dug, np.int64), width)
    tiles[rows - 2, cols - 2] = CORRIDOR
