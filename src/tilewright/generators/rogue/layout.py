"""Rogue's rooms, mazes and corridors."""

from typing import NamedTuple

import numpy as np

from tilewright.board import Outline
from tilewright.board.markers import JUNCTION, MAZE, ROOM
from tilewright.generators.dungeon.lattice import carve_lattice
from tilewright.generators.dungeon.level import CORRIDOR, DOOR, FLOOR, Chamber, Level
from tilewright.generators.dungeon.mending import widen_diagonals
from tilewright.generators.dungeon.squares import grown
from tilewright.generators.rogue.options import SMALLEST_ROOM, RogueOptions
from tilewright.grid import Window
from tilewright.rng import Rng

MOST_MISSING_ROOMS = 3
MOST_EXTRA_LINKS = 4
MAZE_CHANCE = 1 / 15  # of a dark room

Link = tuple[int, int]


class Sector(NamedTuple):
    """What a sector holds. Where the room is missing, the floor is one corridor cell."""

    kind: str
    floor: Window

    def transposed(self) -> "Sector":
        top, left, bottom, right = self.floor
        return self._replace(floor=Window(left, top, right, bottom))

    def exit_row(self, rng: Rng) -> int:
        return rng.choice(range(self.floor.top, self.floor.bottom, 2 if self.kind == MAZE else 1))


def dig(options: RogueOptions, rng: Rng) -> Level:
    level = Level(options.grid)
    sectors = _fill_sectors(level, options, rng.stage("rooms"))
    digging = rng.stage("passages")
    for first, second in _link_sectors(options, rng.stage("links")):
        if first // options.sector_cols == second // options.sector_cols:
            _dig_eastward(level.tiles, sectors[first], sectors[second], digging)
        else:
            north, south = sectors[first].transposed(), sectors[second].transposed()
            _dig_eastward(level.tiles.T, north, south, digging)
        level.join(first, second)
    widen_diagonals(level, CORRIDOR, is_protected=grown(level.tiles == FLOOR))
    return level


# Rooms


def _fill_sectors(level: Level, options: RogueOptions, rng: Rng) -> list[Sector]:
    count = rng.between(0, options.scaled(MOST_MISSING_ROOMS))
    missing = set(rng.shuffled(range(options.sectors))[:count])
    height, width = options.rows // options.sector_rows, (options.cols - 1) // options.sector_cols
    sectors = []
    for index in range(options.sectors):
        sector_row, sector_col = divmod(index, options.sector_cols)
        top, left = sector_row * height, sector_col * width + 1
        # A sector's last row and column stay clear of rooms, so corridors always have a gap.
        space = Window(top, left, top + height - 1, left + width - 1)
        is_dark = index not in missing and rng.chance(options.gloom)
        if index in missing:
            sector = _junction(space, rng)
            level.tiles[sector.floor.slices] = CORRIDOR
        elif is_dark and rng.chance(MAZE_CHANCE):
            sector = _maze(space)
            carve_lattice(level, sector.floor, rng)
        else:
            sector = _room(space, rng)
            level.tiles[sector.floor.slices] = FLOOR
            level.is_dark[sector.floor.slices] = is_dark
        top, left, *_ = sector.floor
        level.rooms.append(Chamber(sector.kind, Outline.rectangle(top, left, *sector.floor.shape)))
        sectors.append(sector)
    return sectors


def _junction(space: Window, rng: Rng) -> Sector:
    row = rng.between(space.top + 1, space.bottom - 2)
    col = rng.between(space.left + 1, space.right - 2)
    return Sector(JUNCTION, Window(row, col, row + 1, col + 1))


def _maze(space: Window) -> Sector:
    """As large as the largest room's floor, less a row or col to end on the maze's lattice."""
    rows, cols = ((side - 3) | 1 for side in space.shape)
    top, left = space.top + 1, space.left + 1
    return Sector(MAZE, Window(top, left, top + rows, left + cols))


def _room(space: Window, rng: Rng) -> Sector:
    top, bottom = _span(space.top, space.bottom, rng)
    # Row 0 is the message line. At least one draw in four clears it, so this ends quickly.
    while top == 0:
        top, bottom = _span(space.top, space.bottom, rng)
    left, right = _span(space.left, space.right, rng)
    return Sector(ROOM, Window(top + 1, left + 1, bottom - 1, right - 1))


def _span(low: int, high: int, rng: Rng) -> tuple[int, int]:
    """A room's size along one axis, and then its place."""
    size = rng.between(SMALLEST_ROOM, high - low)
    first = rng.between(low, high - size)
    return first, first + size


# Links and passages


def _link_sectors(options: RogueOptions, rng: Rng) -> list[Link]:
    """A spanning tree and a few more links, each with its lower sector first."""

    def beside(sector: int) -> list[int]:
        row, col = divmod(sector, options.sector_cols)
        return [
            next_row * options.sector_cols + next_col
            for next_row, next_col in (
                (row - 1, col),
                (row, col - 1),
                (row, col + 1),
                (row + 1, col),
            )
            if 0 <= next_row < options.sector_rows and 0 <= next_col < options.sector_cols
        ]

    def link(first: int, second: int) -> Link:
        return min(first, second), max(first, second)

    waiting = [rng.below(options.sectors)]
    reached = set(waiting)
    links: dict[Link, None] = {}  # a set that keeps its order
    while waiting:
        index = rng.below(len(waiting))
        waiting[index], waiting[-1] = waiting[-1], waiting[index]
        sector = waiting.pop()
        for other in rng.shuffled([other for other in beside(sector) if other not in reached]):
            reached.add(other)
            waiting.append(other)
            links[link(sector, other)] = None
    for _ in range(rng.between(0, options.scaled(MOST_EXTRA_LINKS))):
        sector = rng.below(options.sectors)
        if unused := [other for other in beside(sector) if link(sector, other) not in links]:
            links[link(sector, rng.choice(unused))] = None
    return list(links)


def _dig_eastward(tiles: np.ndarray, west: Sector, east: Sector, rng: Rng) -> None:
    """From one facing wall to the other: straight, one sideways run, and straight again."""
    first_row, last_row = west.exit_row(rng), east.exit_row(rng)
    first_col, last_col = west.floor.right, east.floor.left - 1
    turn = rng.between(first_col + (west.kind != JUNCTION), last_col - (east.kind != JUNCTION))
    upper, lower = sorted((first_row, last_row))
    tiles[first_row, first_col:turn] = CORRIDOR
    tiles[upper : lower + 1, turn] = CORRIDOR
    tiles[last_row, turn : last_col + 1] = CORRIDOR
    for sector, door in ((west, (first_row, first_col)), (east, (last_row, last_col))):
        if sector.kind == ROOM:
            tiles[door] = DOOR
