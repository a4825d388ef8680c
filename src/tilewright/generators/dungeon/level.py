"""A level while it is being dug: one tile on each cell, and its rooms and contents."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from tilewright.board import Board, Outline, Room
from tilewright.board.attributes import AttributeValue
from tilewright.board.brushes import sides_alike
from tilewright.board.markers import CAVE, DARK, FURNITURE, ROUGH
from tilewright.board.terrain import tagged
from tilewright.generators.flat_grid import FlatGrid, Numbers
from tilewright.grid import Flags, Grid, Window

LIQUIDS = tagged("hazard")
# A tile is an index into this. Tiles from `FLOOR` on are walkable, and from `DOOR` on are doors.
TERRAINS = (
    *("wall", *LIQUIDS),
    *("open", "corridor", "shallows", "trap", "stairs_up", "stairs_down"),
    *("door", "secret_door", "locked_door"),
)
WALL, FLOOR, CORRIDOR = map(TERRAINS.index, ("wall", "open", "corridor"))
SHALLOWS, TRAP = map(TERRAINS.index, ("shallows", "trap"))
STAIRS_UP, STAIRS_DOWN = map(TERRAINS.index, ("stairs_up", "stairs_down"))
DOOR, SECRET_DOOR, LOCKED_DOOR = map(TERRAINS.index, ("door", "secret_door", "locked_door"))
NO_ROOM = -1


@dataclass
class DraftRoom:
    """A room that may still gain links and a name."""

    kind: str
    outline: Outline
    links: set[int] = field(default_factory=set)
    name: str = ""
    is_template: bool = False


class Level:
    """It begins as solid rock. `flat_tiles` is a view of `tiles` by node."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.flat = FlatGrid.of(grid)
        self.interior = Window(1, 1, grid.rows - 1, grid.cols - 1)  # all but the outer wall
        self.tiles = np.full(grid.shape, WALL, np.uint8)
        self.flat_tiles = self.tiles.reshape(-1)
        self.is_rough = np.zeros(grid.shape, bool)
        self.is_dark = np.zeros(grid.shape, bool)
        self.rooms: list[DraftRoom] = []
        self.markers: dict[str, list[int]] = defaultdict(list)
        self.attributes: dict[str, dict[int, AttributeValue]] = defaultdict(dict)
        self.rails: list[list[int]] = []

    @property
    def is_walkable(self) -> Flags:
        return self.flat_tiles >= FLOOR

    @property
    def is_bare(self) -> Flags:
        """Floor or corridor with no marker or furniture on it."""
        is_bare: Flags = (self.flat_tiles == FLOOR) | (self.flat_tiles == CORRIDOR)
        for taken in (*self.markers.values(), list(self.attributes.get(FURNITURE, ()))):
            is_bare[taken] = False
        return is_bare

    @property
    def is_by_door(self) -> Flags:
        return self.flat.touches(self.flat_tiles >= DOOR)

    @property
    def template_rooms(self) -> list[int]:
        """The indices of the rooms from templates, which are left as their author drew them."""
        return [index for index, room in enumerate(self.rooms) if room.is_template]

    def add_room(self, kind: str, outline: Outline) -> int:
        """Dig a room's floor, and return its index. A cave is rough."""
        box = outline.window.slices
        self.tiles[box][outline.mask] = FLOOR
        if kind == CAVE:
            self.is_rough[box] |= outline.mask
        self.rooms.append(DraftRoom(kind, outline))
        return len(self.rooms) - 1

    def owners(self) -> Numbers:
        """A plane of each cell's room, or `NO_ROOM`."""
        owners = np.full(self.grid.shape, NO_ROOM, np.int32)
        for index, room in enumerate(self.rooms):
            owners[room.outline.window.slices][room.outline.mask] = index
        return owners

    def join(self, first: int, second: int) -> None:
        self.rooms[first].links.add(second)
        self.rooms[second].links.add(first)

    def board(self) -> Board:
        board, cell = Board(self.grid), self.flat.cell
        masks = sides_alike(self.grid, self.tiles)
        with board.edit() as edit:
            for tile in np.flatnonzero(np.bincount(self.flat_tiles)).tolist():
                if tile != FLOOR:
                    edit.set_masks(TERRAINS[tile], masks * (self.tiles == tile))
            for rail in self.rails:
                edit.link("rail", list(map(cell, rail)))
            for name, flags in ((ROUGH, self.is_rough), (DARK, self.is_dark)):
                if flags.any():
                    edit.set_attributes(name, flags & (self.tiles != WALL))
            for name, values in self.attributes.items():
                if values:
                    edit.set_attribute(name, list(map(cell, values)), list(values.values()))
            for name, nodes in self.markers.items():
                edit.mark(name, list(map(cell, nodes)))
            edit.set_rooms(
                Room(room.kind, room.outline, tuple(room.links), room.name) for room in self.rooms
            )
        return board
