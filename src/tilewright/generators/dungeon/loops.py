"""Shortcuts through thin walls, between rooms that are near in space but far apart on foot."""

import numpy as np

from tilewright.board.markers import CAVE
from tilewright.generators.dungeon.level import CORRIDOR, DOOR, FLOOR, NO_ROOM, WALL, Level
from tilewright.rng import Rng

THICKEST_WALL = 4
# A shortcut is worthwhile between rooms with more links than this between them.
NEAR_LINKS = 3


def add_loops(level: Level, share: float, rng: Rng) -> None:
    owners = level.owners()
    # A template has its own doors.
    owners[np.isin(owners, level.drawn_rooms)] = NO_ROOM
    owners[level.tiles != FLOOR] = NO_ROOM
    seen = set()
    for thickness in range(1, THICKEST_WALL + 1) if share else ():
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
