"""A level by the rules of Rogue 5.4.4: a room in each of 3×3 sectors, joined by bent corridors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tilewright.board import Board, Outline
from tilewright.errors import InputError, whole_number
from tilewright.generators.generator import Generator, option
from tilewright.grid import Cell, Grid, Window
from tilewright.rng import Rng
from tilewright.routing import Movement, Router

SECTORS_PER_SIDE = 3
SECTOR_COUNT = SECTORS_PER_SIDE**2
MOST_MISSING_ROOMS = 3
MOST_EXTRA_LINKS = 4
SMALLEST_ROOM = 4  # each way, walls included
# A sector holds the smallest room and a gap for corridors. The top ones also lose row 0.
FEWEST_ROWS = SECTORS_PER_SIDE * (SMALLEST_ROOM + 2)
FEWEST_COLS = SECTORS_PER_SIDE * (SMALLEST_ROOM + 1) + 1

Link = tuple[int, int]


@dataclass(frozen=True)
class RogueOptions:
    rows: int = option(24, f"Rows of cells, at least {FEWEST_ROWS}.")
    cols: int = option(80, f"Columns of cells, at least {FEWEST_COLS}.")

    def __post_init__(self) -> None:
        rows, cols = whole_number("rows", self.rows), whole_number("cols", self.cols)
        if rows < FEWEST_ROWS or cols < FEWEST_COLS:
            raise InputError(
                f"Nine rooms do not fit in {rows} rows × {cols} cols: "
                f"rogue needs at least {FEWEST_ROWS} rows × {FEWEST_COLS} cols."
            )


class Chamber(NamedTuple):
    """A sector's floor. Where the room is missing, that is one corridor cell: a junction."""

    floor: Window
    is_junction: bool

    def transposed(self) -> "Chamber":
        top, left, bottom, right = self.floor
        return self._replace(floor=Window(left, top, right, bottom))


class Passage(NamedTuple):
    corridor: list[Cell]
    doors: list[Cell]


def build(options: RogueOptions, rng: Rng) -> Board:
    board = Board(Grid(options.rows, options.cols))
    chambers = _place_chambers(board.grid, rng.stage("rooms"))
    links = _link_sectors(rng.stage("links"))
    digging = rng.stage("passages")
    passages = [_dig(chambers, link, digging) for link in links]
    _carve(board, chambers, links, passages)
    _place_stairs(board, chambers, rng.stage("stairs"))
    return board


# Rooms


def _place_chambers(grid: Grid, rng: Rng) -> list[Chamber]:
    missing = rng.shuffled(range(SECTOR_COUNT))[: rng.between(0, MOST_MISSING_ROOMS)]
    height, width = grid.rows // SECTORS_PER_SIDE, (grid.cols - 1) // SECTORS_PER_SIDE
    chambers = []
    for sector in range(SECTOR_COUNT):
        sector_row, sector_col = divmod(sector, SECTORS_PER_SIDE)
        top, left = sector_row * height, sector_col * width + 1
        # A sector's last row and column stay clear of rooms, so corridors always have a gap.
        space = Window(top, left, top + height - 1, left + width - 1)
        chambers.append(_junction(space, rng) if sector in missing else _room(space, rng))
    return chambers


def _junction(space: Window, rng: Rng) -> Chamber:
    row = rng.between(space.top + 1, space.bottom - 1)
    col = rng.between(space.left + 1, space.right - 1)
    return Chamber(Window(row, col, row + 1, col + 1), is_junction=True)


def _room(space: Window, rng: Rng) -> Chamber:
    top, bottom = _span(space.top, space.bottom, rng)
    # Row 0 is the message line. At least one draw in four clears it, so this ends quickly.
    while top == 0:
        top, bottom = _span(space.top, space.bottom, rng)
    left, right = _span(space.left, space.right, rng)
    return Chamber(Window(top + 1, left + 1, bottom - 1, right - 1), is_junction=False)


def _span(low: int, high: int, rng: Rng) -> tuple[int, int]:
    """A room's size along one axis, and then its place."""
    size = rng.between(SMALLEST_ROOM, high - low)
    first = rng.between(low, high - size)
    return first, first + size


# Links between sectors


def _adjacent_sectors(sector: int) -> list[int]:
    row, col = divmod(sector, SECTORS_PER_SIDE)
    around = ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col))
    return [
        next_row * SECTORS_PER_SIDE + next_col
        for next_row, next_col in around
        if 0 <= next_row < SECTORS_PER_SIDE and 0 <= next_col < SECTORS_PER_SIDE
    ]


def _link_sectors(rng: Rng) -> list[Link]:
    """A spanning tree and a few more links, each with its lower sector first."""

    def unreached_beside(sector: int) -> list[int]:
        return [other for other in _adjacent_sectors(sector) if other not in reached]

    def link(first: int, second: int) -> Link:
        return min(first, second), max(first, second)

    reached = [rng.below(SECTOR_COUNT)]
    links: list[Link] = []
    while len(reached) < SECTOR_COUNT:
        sector = rng.choice([sector for sector in reached if unreached_beside(sector)])
        for other in rng.shuffled(unreached_beside(sector)):
            reached.append(other)
            links.append(link(sector, other))
    for _ in range(rng.between(0, MOST_EXTRA_LINKS)):
        sector = rng.below(SECTOR_COUNT)
        possible = (link(sector, other) for other in _adjacent_sectors(sector))
        unused = [candidate for candidate in possible if candidate not in links]
        if unused:
            links.append(rng.choice(unused))
    return links


# Passages


def _dig(chambers: list[Chamber], link: Link, rng: Rng) -> Passage:
    first, second = (chambers[sector] for sector in link)
    if link[1] == link[0] + 1:
        return _dig_eastward(first, second, rng)
    turned = _dig_eastward(first.transposed(), second.transposed(), rng)
    return Passage(*([Cell(col, row) for row, col in cells] for cells in turned))


def _dig_eastward(west: Chamber, east: Chamber, rng: Rng) -> Passage:
    """From one facing wall to the other: straight, one sideways run, and straight again."""
    start = Cell(rng.between(west.floor.top, west.floor.bottom - 1), west.floor.right)
    end = Cell(rng.between(east.floor.top, east.floor.bottom - 1), east.floor.left - 1)
    doors = [cell for cell, room in ((start, west), (end, east)) if not room.is_junction]
    first_col = start.col if west.is_junction else start.col + 1
    last_col = end.col if east.is_junction else end.col - 1
    turn = rng.between(first_col, last_col)
    upper, lower = sorted((start.row, end.row))
    corridor = [Cell(start.row, col) for col in range(first_col, turn)]
    corridor += [Cell(row, turn) for row in range(upper, lower + 1)]
    corridor += [Cell(end.row, col) for col in range(turn + 1, last_col + 1)]
    return Passage(corridor, doors)


# The board


def _carve(
    board: Board, chambers: list[Chamber], links: list[Link], passages: list[Passage]
) -> None:
    floors, corridors, doors = np.zeros((3, *board.shape), bool)
    for chamber in chambers:
        (corridors if chamber.is_junction else floors)[chamber.floor.slices] = True
    for passage in passages:
        for cell in passage.corridor:
            corridors[cell] = True
        for cell in passage.doors:
            doors[cell] = True
    with board.edit() as edit:
        edit.paint("wall", ~(floors | corridors | doors))
        edit.paint("corridor", corridors)
        edit.paint("door", doors)
        for floor, is_junction in chambers:
            outline = Outline.rectangle(floor.top, floor.left, *floor.shape)
            edit.add_room("junction" if is_junction else "room", outline)
        for link in links:
            edit.join_rooms(*link)


def _place_stairs(board: Board, chambers: list[Chamber], rng: Rng) -> None:
    """Rogue may put both in one room. Here the way down is in the room farthest from the start."""

    def somewhere_in(floor: Window) -> Cell:
        return Cell(
            rng.between(floor.top, floor.bottom - 1), rng.between(floor.left, floor.right - 1)
        )

    floors = [chamber.floor for chamber in chambers if not chamber.is_junction]
    start = somewhere_in(rng.choice(floors))
    steps = Router(board, Movement(diagonals="never")).wave(start).labels
    goal = somewhere_in(max(floors, key=lambda floor: steps[floor.slices].min()))
    with board.edit() as edit:
        edit.paint("stairs_up", start)
        edit.mark("start", start)
        edit.paint("stairs_down", goal)
        edit.mark("goal", goal)


ROGUE = Generator(
    name="rogue",
    summary="A level as in Rogue: up to nine rooms, bent corridors, doors and stairs.",
    version=1,
    options=RogueOptions,
    build=build,
)
