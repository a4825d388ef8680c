"""Binary space partition: the level is cut into boxes, with a room in each."""

from dataclasses import dataclass

from tilewright.board import Outline
from tilewright.board.markers import CAVE, ROOM
from tilewright.errors import InputError, quote
from tilewright.generators.dungeon import shapes
from tilewright.generators.dungeon.building import Dungeon
from tilewright.generators.dungeon.level import DOOR, Level
from tilewright.generators.dungeon.options import LakeOptions
from tilewright.generators.dungeon.partition import (
    CANAL_WIDTH,
    WALLS,
    Border,
    Partition,
    Passages,
    dig_canals,
    place_within,
    space_for_two_boxes,
)
from tilewright.generators.generator import count_option, share_option
from tilewright.grid import Window
from tilewright.options import option
from tilewright.rng import Rng

# A room's side is at least this much of what its box allows, in percent.
LEAST_FILL = 60


@dataclass(frozen=True)
class BspOptions(LakeOptions):
    size: int = count_option(5, "The fewest rows of floor that a box has room for", 3, 40)
    loops: float = share_option(0.3, "The share of spare borders that get a passage too")
    caves: float = share_option(0, "The share of rooms that are caves")
    canals: int = count_option(0, "How many rounds of cuts become canals", 0, 8)
    packed: bool = option(False, "Rooms fill their boxes and share walls, as in a building.")

    def check(self) -> None:
        if not isinstance(self.packed, bool):
            raise InputError(f"packed must be true or false, not {quote(self.packed)}.")
        if self.packed and (self.caves or self.canals):
            raise InputError(
                "Packed rooms leave no space for caves or canals: drop one or the other."
            )

    def smallest(self) -> tuple[int, int, str]:
        rows, cols = space_for_two_boxes(self.size + WALLS, CANAL_WIDTH if self.canals else 1)
        if self.packed:
            rows, cols = (side + WALLS for side in space_for_two_boxes(self.size))
        return rows, cols, f"Two rooms of size {self.size}"


def dig(level: Level, options: BspOptions, rng: Rng) -> None:
    if options.packed:
        _dig_packed(level, options, rng)
    else:
        _dig_apart(level, options, rng)


def _dig_apart(level: Level, options: BspOptions, rng: Rng) -> None:
    partition = Partition(level.grid.window, options.size + WALLS, options.canals, rng)
    for box in partition.boxes:
        most_rows, most_cols = (side - WALLS for side in box.shape)
        if rng.chance(options.caves):
            kind, outline = CAVE, shapes.random_cave(most_rows, most_cols, rng)
        else:
            kind, outline = (
                ROOM,
                shapes.random_room(_side(most_rows, rng), _side(most_cols, rng), rng),
            )
        level.add_room(kind, outline.moved(*place_within(box, *outline.window.shape, rng)))
    dig_canals(level, partition.canals)
    passages = Passages(level, rng)
    for border in partition.choose_borders(options.loops, options.locks, rng):
        passages.dig(border)


def _side(most: int, rng: Rng) -> int:
    """An odd length, so that a room has a middle for its furniture."""
    return (rng.between(min(most, max(3, most * LEAST_FILL // 100 + 1)), most) - 1) | 1


def _dig_packed(level: Level, options: BspOptions, rng: Rng) -> None:
    """Rooms fill their boxes, and the gutters between them are the walls."""
    partition = Partition(level.interior, options.size, 0, rng)
    for box in partition.boxes:
        level.add_room(ROOM, Outline.rectangle(box.top, box.left, *box.shape))
    for border in partition.choose_borders(options.loops, options.locks, rng):
        level.tiles[_door_in(border, partition.boxes, rng)] = DOOR
        level.join(border.first, border.second)


def _door_in(border: Border, boxes: list[Window], rng: Rng) -> tuple[int, int]:
    along = 0 if border.is_upright else 1
    first, second = boxes[border.first], boxes[border.second]
    shared = range(max(first[along], second[along]), min(first[along + 2], second[along + 2]))
    place = rng.choice(shared[1:-1] or shared)
    return (place, border.line) if border.is_upright else (border.line, place)


BSP = Dungeon(dig).generator(
    name="bsp",
    summary="Rooms in a space that is cut in two again and again, joined by passages.",
    version=1,
    options=BspOptions,
)
