"""A level by the rules of Rogue 5.4.4: a room in each sector, joined by bent corridors."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from tilewright.board import Outline, markers
from tilewright.board.markers import JUNCTION, MAZE, ROOM
from tilewright.errors import InputError, OptionName, whole_number
from tilewright.generators.dungeon.building import Dungeon
from tilewright.generators.dungeon.connectivity import widen_diagonals
from tilewright.generators.dungeon.level import (
    CORRIDOR,
    DOOR,
    FLOOR,
    SECRET_DOOR,
    TRAP,
    DraftRoom,
    Level,
)
from tilewright.generators.dungeon.options import DungeonOptions
from tilewright.generators.dungeon.shapes import dilate_squares
from tilewright.generators.generator import count_option
from tilewright.generators.maze import carve_maze
from tilewright.grid import Window
from tilewright.options import option
from tilewright.rng import Rng

SMALLEST_ROOM = 4  # each way, walls included
USUAL_SECTORS = 9
DEEPEST = 1000
DARKEST_FROM = 11
MAX_MISSING_ROOMS = 3
MAX_EXTRA_LINKS = 4
MAZE_CHANCE = 1 / 15  # of a dark room

Link = tuple[int, int]


@dataclass(frozen=True)
class RogueOptions(DungeonOptions):
    rows: int = option(24, "Rows of cells.")
    cols: int = option(80, "Columns of cells.")
    depth: int = count_option(1, "Deeper is darker, with more secrets, traps and gold", 1, DEEPEST)
    sector_rows: int = option(3, "Rows of sectors, each with at most one room.")
    sector_cols: int = option(3, "Columns of sectors.")

    def check(self) -> None:
        for name in ("sector_rows", "sector_cols"):
            whole_number(OptionName(name), getattr(self, name), least=1)
        if self.sectors < 2:
            raise InputError("One sector is too few: give 2 or more sector_rows or sector_cols.")

    def smallest(self) -> tuple[int, int, str]:
        """A sector holds the smallest room and a gap for corridors. The top ones lose row 0."""
        rows, cols = self.sector_rows * (SMALLEST_ROOM + 2), self.sector_cols * (SMALLEST_ROOM + 1)
        return rows, cols + 1, f"{self.sectors:,} rooms"

    def deeper(self) -> Self:
        return replace(self, depth=min(DEEPEST, self.depth + 1))

    @property
    def sectors(self) -> int:
        return self.sector_rows * self.sector_cols

    @property
    def darkness(self) -> float:
        """The chance that a room is dark. Mazes and secrets grow with it."""
        return min(1, (self.depth - 1) / (DARKEST_FROM - 1))

    def scale_count(self, count: int) -> int:
        """A count that Rogue gives for nine sectors, for this many."""
        return count * self.sectors // USUAL_SECTORS


class Sector(NamedTuple):
    """What a sector holds. Where the room is missing, the floor is one corridor cell."""

    kind: str
    floor: Window

    def transposed(self) -> "Sector":
        top, left, bottom, right = self.floor
        return self._replace(floor=Window(left, top, right, bottom))

    def exit_row(self, rng: Rng) -> int:
        return rng.choice(range(self.floor.top, self.floor.bottom, 2 if self.kind == MAZE else 1))


def dig(level: Level, options: RogueOptions, rng: Rng) -> None:
    sectors = _fill_sectors(level, options, rng.stage("rooms"))
    digging = rng.stage("passages")
    for first, second in _link_sectors(options, rng.stage("links")):
        if first // options.sector_cols == second // options.sector_cols:
            _dig_corridor(level.tiles, sectors[first], sectors[second], digging)
        else:
            north, south = sectors[first].transposed(), sectors[second].transposed()
            _dig_corridor(level.tiles.T, north, south, digging)
        level.join(first, second)
    widen_diagonals(level, CORRIDOR, is_protected=dilate_squares(level.tiles == FLOOR))


# Rooms


def _fill_sectors(level: Level, options: RogueOptions, rng: Rng) -> list[Sector]:
    count = rng.between(0, options.scale_count(MAX_MISSING_ROOMS))
    missing = set(rng.shuffled(range(options.sectors))[:count])
    height, width = options.rows // options.sector_rows, (options.cols - 1) // options.sector_cols
    sectors = []
    for index in range(options.sectors):
        sector_row, sector_col = divmod(index, options.sector_cols)
        top, left = sector_row * height, sector_col * width + 1
        # A sector's last row and column stay clear of rooms, so corridors always have a gap.
        space = Window(top, left, top + height - 1, left + width - 1)
        is_dark = index not in missing and rng.chance(options.darkness)
        if index in missing:
            sector = _junction(space, rng)
            level.tiles[sector.floor.slices] = CORRIDOR
        elif is_dark and rng.chance(MAZE_CHANCE):
            sector = _maze(space)
            carve_maze(level, sector.floor, rng)
        else:
            sector = _room(space, rng)
            level.tiles[sector.floor.slices] = FLOOR
            level.is_dark[sector.floor.slices] = is_dark
        outline = Outline.rectangle(sector.floor.top, sector.floor.left, *sector.floor.shape)
        level.rooms.append(DraftRoom(sector.kind, outline))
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
        around = (row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)
        return [
            next_row * options.sector_cols + next_col
            for next_row, next_col in around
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
    for _ in range(rng.between(0, options.scale_count(MAX_EXTRA_LINKS))):
        sector = rng.below(options.sectors)
        if unused := [other for other in beside(sector) if link(sector, other) not in links]:
            links[link(sector, rng.choice(unused))] = None
    return list(links)


def _dig_corridor(tiles: np.ndarray, west: Sector, east: Sector, rng: Rng) -> None:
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


# Contents: secrets, gold, monsters, items and traps

# The shares of doors and of corridor cells that are secret, at full darkness.
SECRET_DOORS, SECRET_CORRIDORS = 1 / 5, 1 / 40
GOLD_CHANCE = 0.5
GUARD_CHANCE, MONSTER_CHANCE = 0.8, 0.25  # in a room with gold, and in one without
ITEM_TRIES, ITEM_CHANCE = 9, 0.36
ITEM_ODDS = {"potion": 26, "scroll": 36, "food": 16, "weapon": 7, "armor": 7, "ring": 4, "stick": 4}
ITEMS = [name for name, odds in ITEM_ODDS.items() for _ in range(odds)]
TREASURE_ROOM_CHANCE, TREASURES = 1 / 20, (2, 9)
AMULET_DEPTH = 26
MAX_TRAPS = 10
TRAPS = "trapdoor, arrow, sleeping gas, bear trap, teleport, dart, rust, mysterious"
# From the weakest up.
MONSTERS = (
    "kestrel, emu, bat, snake, hobgoblin, ice monster, rattlesnake, orc, zombie, leprechaun, "
    "centaur, quagga, aquator, nymph, yeti, flytrap, troll, wraith, phantom, xeroc, unicorn, "
    "medusa, vampire, griffin, jabberwock, dragon"
)
# Monsters come from this many places below and above the depth in that list.
WEAKER, STRONGER = 6, 3
# A rank beyond either end of the list is drawn again from this many at that end.
AT_EACH_END = 5


class Stocker:
    """Puts things on free cells of rooms, so that no two share one."""

    def __init__(self, level: Level, depth: int, rng: Rng) -> None:
        self._level, self._depth, self._rng = level, depth, rng
        nodes = np.arange(level.tiles.size).reshape(level.grid.shape)
        is_bare = level.is_bare.reshape(level.grid.shape)
        windows = [room.outline.window for room in level.rooms if room.kind != JUNCTION]
        self.rooms: list[list[int]] = [
            nodes[window.slices][is_bare[window.slices]].tolist() for window in windows
        ]

    def _take(self, room: list[int]) -> int | None:
        return room.pop(self._rng.below(len(room))) if room else None

    def put(self, marker: str, room: list[int], what: int | str | None = None) -> None:
        """Mark a free cell. `what` goes into the attribute that has the marker's name."""
        if (node := self._take(room)) is not None:
            self._level.markers[marker].append(node)
            if what is not None:
                self._level.attributes[marker][node] = what

    def add_monster(self, room: list[int], deeper: int = 0) -> None:
        names, rng = MONSTERS.split(", "), self._rng
        rank = self._depth + deeper + rng.between(-WEAKER, STRONGER)
        if not 0 <= rank < len(names):
            rank = rng.below(AT_EACH_END) + (len(names) - AT_EACH_END if rank > 0 else 0)
        self.put(markers.MONSTER, room, names[rank])

    def add_item(self, room: list[int]) -> None:
        self.put(markers.ITEM, room, self._rng.choice(ITEMS))

    def add_trap(self) -> None:
        floors = [room for room in self.rooms if room and self._level.flat_tiles[room[0]] == FLOOR]
        if floors and (node := self._take(self._rng.choice(floors))) is not None:
            self._level.flat_tiles[node] = TRAP
            self._level.attributes[markers.TRAP][node] = self._rng.choice(TRAPS.split(", "))


def stock(level: Level, options: RogueOptions, rng: Rng) -> None:
    stocker, depth = Stocker(level, options.depth, rng), options.depth
    if depth >= AMULET_DEPTH:
        stocker.put(markers.AMULET, max(rng.shuffled(stocker.rooms), key=bool))
    for room in stocker.rooms:
        has_gold = rng.chance(GOLD_CHANCE)
        if has_gold:
            stocker.put(markers.GOLD, room, rng.between(2, 51 + 10 * depth))
        if rng.chance(GUARD_CHANCE if has_gold else MONSTER_CHANCE):
            stocker.add_monster(room)
    for _ in range(options.scale_count(ITEM_TRIES)):
        if rng.chance(ITEM_CHANCE):
            stocker.add_item(rng.choice(stocker.rooms))
    if rng.chance(TREASURE_ROOM_CHANCE):
        room = rng.choice(stocker.rooms)
        for _ in range(min(rng.between(*TREASURES), len(room) // 2)):
            stocker.add_item(room)
            stocker.add_monster(room, deeper=1)
    if rng.chance(min(1, depth / 10)):
        for _ in range(min(MAX_TRAPS, rng.between(1, max(1, depth // 4)))):
            stocker.add_trap()
    if options.darkness:
        _add_secrets(level, options.darkness, rng.stage("secrets"))


def _add_secrets(level: Level, darkness: float, rng: Rng) -> None:
    doors = np.flatnonzero(level.flat_tiles == DOOR)
    level.flat_tiles[doors[rng.chance_each(darkness * SECRET_DOORS, doors.shape)]] = SECRET_DOOR
    corridors = np.flatnonzero(level.is_bare & (level.flat_tiles == CORRIDOR))
    hidden = corridors[rng.chance_each(darkness * SECRET_CORRIDORS, corridors.shape)]
    level.attributes[markers.SECRET].update(dict.fromkeys(hidden.tolist(), True))


ROGUE = Dungeon(dig, stock).generator(
    name="rogue",
    summary="A level as in Rogue: rooms in sectors, secrets, traps, gold, items and monsters.",
    version=2,
    options=RogueOptions,
)
