"""Mazes on squares or hexes: perfect, with one way between any two places, or braided."""

from dataclasses import dataclass

import numpy as np

from tilewright.board import Outline
from tilewright.board.markers import ROOM
from tilewright.errors import InputError, Option
from tilewright.generators.dungeon.building import Dungeon
from tilewright.generators.dungeon.level import CORRIDOR, DOOR, WALL, Level
from tilewright.generators.dungeon.options import DungeonOptions
from tilewright.generators.generator import count_option, layout_option, share_option
from tilewright.grid import Grid, Window
from tilewright.options import option
from tilewright.rng import Rng

# A room takes one square of this side, in cells, and leaves a lane of the maze around it.
PLOT = 8
ROOM_SIDES = (3, 5, 5)
# A common multiple of the possible numbers of ways on, so that each way is as likely.
DRAW_RANGE = 12


@dataclass(frozen=True)
class MazeOptions(DungeonOptions):
    rows: int = option(31, "Rows of cells.")
    cols: int = option(47, "Columns of cells.")
    layout: str = layout_option("square")
    braid: float = share_option(0, "The share of dead ends that are opened into loops")
    rooms: int = count_option(0, "How many rooms to set into a maze of squares", 0, 10_000)

    def check(self) -> None:
        if self.rooms and self.layout != "square":
            raise InputError(
                "A maze of hexes has no rooms: give ", Option("rooms", 0), ", or use squares."
            )

    def smallest(self) -> tuple[int, int, str]:
        if not self.rooms:
            return 5, 5, "A maze's two stairs"
        plot_rows = min(self.rooms, max(1, (self.rows - 3) // PLOT))
        return plot_rows * PLOT + 3, -(-self.rooms // plot_rows) * PLOT + 3, f"{self.rooms} rooms"

    @property
    def grid(self) -> Grid:
        return Grid(self.rows, self.cols, self.layout)


def dig(level: Level, options: MazeOptions, rng: Rng) -> None:
    if level.grid.is_hex:
        _carve_hexes(level, rng)
    else:
        floors = _place_rooms(level, options.rooms, rng.stage("rooms"))
        carve_maze(level, level.interior, rng)
        for floor in floors:
            level.tiles[_doorway(floor, rng)] = DOOR
    if options.braid:
        _braid(level, options.braid, options.locks, rng.stage("braid"))


def _place_rooms(level: Level, count: int, rng: Rng) -> list[Window]:
    if not count:
        return []
    plot_rows, plot_cols = ((side - 3) // PLOT for side in level.grid.shape)
    floors = []
    for plot in sorted(rng.shuffled(range(plot_rows * plot_cols))[:count]):
        rows, cols = rng.choice(ROOM_SIDES), rng.choice(ROOM_SIDES)
        top, left = (
            3 + PLOT * index + 2 * rng.below((PLOT - 1 - side) // 2)
            for index, side in zip(divmod(plot, plot_cols), (rows, cols), strict=True)
        )
        level.add_room(ROOM, Outline.rectangle(top, left, rows, cols))
        floors.append(level.rooms[-1].outline.window)
    return floors


def _doorway(floor: Window, rng: Rng) -> tuple[int, int]:
    row, col = (rng.choice(range(floor[axis], floor[axis + 2], 2)) for axis in (0, 1))
    doors = (floor.top - 1, col), (floor.bottom, col), (row, floor.left - 1), (row, floor.right)
    return rng.choice(doors)


def carve_maze(level: Level, space: Window, rng: Rng) -> None:
    """Depth first from the top left of `space`, through every second square that is rock."""
    tiles = level.tiles[space.slices]
    # A closed border makes checks of bounds needless.
    is_new = np.zeros((tiles.shape[0] + 4, tiles.shape[1] + 4), bool)
    is_new[2:-2:2, 2:-2:2] = tiles[::2, ::2] == WALL
    width, unvisited = is_new.shape[1], is_new.ravel().tolist()
    draws = iter(rng.below_each(DRAW_RANGE, (int(is_new.sum()),)).tolist())
    first = 2 * width + 2
    stack, dug = [first], [first]
    unvisited[first] = False
    while stack:
        node = stack[-1]
        around = (node - 2 * width, node + 2, node + 2 * width, node - 2)
        if ways := [other for other in around if unvisited[other]]:
            other = ways[next(draws) % len(ways)]
            unvisited[other] = False
            stack.append(other)
            dug += ((node + other) // 2, other)
        else:
            stack.pop()
    rows, cols = np.divmod(np.array(dug, np.int64), width)
    tiles[rows - 2, cols - 2] = CORRIDOR


def _carve_hexes(level: Level, rng: Rng) -> None:
    """Depth first, into any hex that touches just one of the maze. So no loop can close."""
    flat = level.flat
    neighbors = flat.neighbors.tolist()
    # The map's edge counts as touched twice already.
    touches = (2 * flat.is_edge).tolist()
    draws = iter(rng.below_each(6, (2 * len(touches) + 1,)).tolist())
    inner = np.flatnonzero(flat.is_inner)
    stack: list[int] = []
    dug, node = [], int(inner[rng.below(len(inner))])
    while True:
        dug.append(node)
        stack.append(node)
        touches[node] = 2
        for other in neighbors[node]:
            touches[other] += 1
        while stack and not (ways := [way for way in neighbors[stack[-1]] if touches[way] == 1]):
            stack.pop()
        if not stack:
            break
        node = ways[next(draws) % len(ways)]
    level.flat_tiles[dug] = CORRIDOR


def _braid(level: Level, share: float, spared: int, rng: Rng) -> None:
    """Open dead ends into loops. Some are left, for locks to guard."""
    flat, tiles = level.flat, level.flat_tiles
    dead_ends = np.flatnonzero((tiles == CORRIDOR) & (flat.count_around(level.is_walkable) == 1))
    count = min(round(share * len(dead_ends)), max(0, len(dead_ends) - 2 * spared))
    sides = flat.sides
    for node in rng.shuffled(dead_ends.tolist())[:count]:
        around = flat.neighbors[node].tolist()
        if sum(tiles.item(other) != WALL for other in around) > 1:
            continue
        back = next(side for side in range(sides) if tiles.item(around[side]) != WALL)
        # Straight on if it can, and never beside the way back, which would make a knot of hexes.
        for turn in (3, 2, 4) if level.grid.is_hex else (2, 1, 3):
            side = (back + turn) % sides
            if _leads_through(level, around[side], side):
                tiles[around[side]] = CORRIDOR
                break


def _leads_through(level: Level, wall: int, side: int) -> bool:
    if not level.flat.is_inner[wall]:
        return False
    beyond = level.flat_tiles[level.flat.neighbors[wall]].tolist()
    ahead = (side - 1, side, (side + 1) % len(beyond)) if level.grid.is_hex else (side,)
    return any(beyond[way] == CORRIDOR for way in ahead)


MAZE = Dungeon(dig).generator(
    name="maze",
    summary="A perfect or braided maze, on squares or hexes.",
    version=1,
    options=MazeOptions,
)
