"""Caves made by notching rectangles, joined by passages that bend."""

from dataclasses import dataclass

from tilewright.board.loops import SPLITS
from tilewright.board.markers import CAVE
from tilewright.board.rooms import check_cuts
from tilewright.generators.dungeon import shapes
from tilewright.generators.dungeon.building import Dungeon
from tilewright.generators.dungeon.level import Level
from tilewright.generators.dungeon.options import LakeOptions
from tilewright.generators.dungeon.partition import (
    WALLS,
    Partition,
    Passages,
    place_within,
    space_for_two_boxes,
)
from tilewright.generators.generator import count_option, share_option
from tilewright.options import option
from tilewright.rng import Rng


@dataclass(frozen=True)
class NotchedOptions(LakeOptions):
    cuts: int = option(8, "How many notches each room gets, as far as they fit.")
    split: str = option("halfway", "Where a notch cuts each edge: halfway or random.", SPLITS)
    bays: int = option(1, "How many bays each room gets, as far as they fit.")
    size: int = count_option(6, "The fewest rows that a room has room for", 4, 40)
    loops: float = share_option(0.4, "The share of spare borders that get a passage too")

    def check(self) -> None:
        check_cuts(self.cuts, self.bays, self.split)

    def smallest(self) -> tuple[int, int, str]:
        return *space_for_two_boxes(self.size + WALLS), f"Two rooms of size {self.size}"


def dig(level: Level, options: NotchedOptions, rng: Rng) -> None:
    partition = Partition(level.grid.window, options.size + WALLS, 0, rng)
    for box in partition.boxes:
        rows, cols = (side - WALLS - rng.below(side // 5) for side in box.shape)
        outline = shapes.random_notched_room(
            rows, cols, options.cuts, options.bays, options.split, rng
        )
        level.add_room(CAVE, outline.moved(*place_within(box, rows, cols, rng)))
    passages = Passages(level, rng, caves_have_doors=True)
    for border in partition.choose_borders(options.loops, options.locks, rng):
        passages.dig(border)


NOTCHED = Dungeon(dig).generator(
    name="notched",
    summary="Caves cut from rectangles by notches, joined by bent passages with doors.",
    version=1,
    options=NotchedOptions,
)
