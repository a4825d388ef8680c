"""What every part of a key is written with: its words, and names for cells and distances."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import PurePath
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.board import STANDARD_TERRAINS
from tilewright.board.terrain import Tag
from tilewright.errors import count_of
from tilewright.export.options import KeyOptions
from tilewright.generators.themes.words import BLANK, ThemeWords, Words, read_words, words_for
from tilewright.grid import Cell, Grid
from tilewright.grid.cell import hexcrawl_number
from tilewright.rng import LARGEST_SEED, Rng
from tilewright.scene import Scene, captions
from tilewright.scene.scene import LEVEL_OPTIONS

Row = TypeVar("Row", bound=Hashable)

# Clockwise, by the grid's names for them.
COMPASS = {
    "N": "north",
    "NE": "northeast",
    "E": "east",
    "SE": "southeast",
    "S": "south",
    "SW": "southwest",
    "W": "west",
    "NW": "northwest",
}
POINTS = tuple(COMPASS.values())
HEX_PITCH = math.sqrt(3) / 2
SCALE = re.compile(r"(\d{1,6}(?:\.\d{1,2})?) ?([^\W\d_]+)")


class KeyContext:
    """A handout, which is a key for players or under fog, has only what is on its board."""

    def __init__(self, scene: Scene, options: KeyOptions) -> None:
        board = scene.board
        self.board, self.grid, self._options = board, board.grid, options
        self.is_fogged = scene.fog is not None
        self.is_handout = scene.is_for_players or self.is_fogged
        self.is_dungeon, self.regions = scene.is_dungeon, scene.regions
        if self.is_handout and options.words is not None:
            read_words(options.words)  # a bad file is refused all the same
        found = ThemeWords(Words()) if self.is_handout else words_for(board, options.words)
        self.words, self.theme_room_names, self.generators = found
        self._scale = captions.cell_scale(scene)
        self._uses = Counter[Hashable]()
        # Notes and names have no part in the seed, so that editing them leaves the rest alone.
        if board.recipe is None:
            outline = board.rooms[0].outline.corners if board.rooms else ()
            seed, name, levels = zlib.crc32(repr((board.shape, outline)).encode()), "", []
        else:
            seed, name = board.recipe.seed & LARGEST_SEED, PurePath(board.recipe.generator).stem
            levels = [board.recipe.options.get(option, 1) for option in LEVEL_OPTIONS]
        self.level = captions.level_of(board)
        self.shared_rng = Rng(seed, f"key {name!a}")  # the same on every level of a stack
        self._rng = self.shared_rng.stage(repr(levels))

    # Picking from tables

    def rng(self, purpose: str, subject: object) -> Rng:
        return self._rng.stage(f"{purpose} {subject!a}")

    def pick(self, rows: Sequence[Row], subject: object, *, may_repeat: bool = True) -> Row | None:
        """One of the rows that this key has used least. Each subject starts at its own row."""
        if not rows:
            return None
        first = self.rng("row", subject).below(len(rows))
        row = min((*rows[first:], *rows[:first]), key=self._uses.__getitem__)
        if self._uses[row] and not may_repeat:
            return None
        self._uses[row] += 1
        return row

    def line(
        self, lines: Sequence[str], subject: object, *, may_repeat: bool = True, **blanks: str
    ) -> str:
        """A line with its blanks filled in, or "" if there is none."""
        line = self.pick(lines, subject, may_repeat=may_repeat) or ""
        return BLANK.sub(lambda match: blanks.get(match[1], match[0]), line)

    # The user's terrains

    def own_terrains(self, cell: Cell, tag: Tag) -> list[str]:
        """The names, in words, of those on a cell that have a tag."""
        return [
            name.replace("_", " ")
            for name in self.board.tile(cell).terrain
            if name not in STANDARD_TERRAINS and tag in self.board.terrains[name].tags
        ]

    def door_name(self, cell: Cell, gate: str) -> str:
        """As in "locked door", or for the user's own, "portcullis, a locked door"."""
        own = self.own_terrains(cell, "door")
        return f"{own[0]}, a {gate}" if own and own[0] != gate else gate

    # Cells and distances

    @property
    def cell_noun(self) -> str:
        return "hex" if self.grid.is_hex else "square"

    def cell_name(self, cell: Cell) -> str:
        """As the picture numbers it."""
        if self._options.hex_numbers:
            return hexcrawl_number(cell, self.grid.shape)
        return f"{cell.row},{cell.col}"

    def cell_order(self, cell: Cell, name: str) -> tuple[int, int, str]:
        """A hexcrawl is looked up by number, and a gazetteer by name."""
        col, row = (cell.col, cell.row) if self._options.hex_numbers else (0, 0)
        return col, row, name.casefold()

    @property
    def numbering(self) -> str:
        """How to find a cell by its name."""
        order = "row and then its column, from 0"
        if self._options.hex_numbers:
            order = "column and then its row, from 1"
        return f"A {self.cell_noun} is named by its {order} at the top left. North is up."

    def cells_in_words(self, count: int) -> str:
        is_hexes = self.grid.is_hex and count != 1
        return f"{count:,} hexes" if is_hexes else count_of(count, self.cell_noun)

    def length(self, *counts: int) -> str:
        """One or two numbers of cells in the map's own unit, as in "45 × 25 ft", or else ""."""
        if not (match := SCALE.fullmatch(self._scale.strip())):
            return ""
        each, unit = float(match[1]), match[2]
        if each == 1 and counts != (1,) and re.fullmatch("[a-z]{2,}[a-rt-z]", unit):
            unit = "feet" if unit == "foot" else f"{unit}s"
        return f"{' × '.join(f'{count * each:,.10g}' for count in counts)} {unit}"

    def part_of_map(self, cells: ArrayLike) -> str:
        """Such as "northwest" or "middle"."""
        corners = [(0, 0), (self.grid.rows - 1, self.grid.cols - 1)]
        return part_of(corners, cells)


def positions(grid: Grid, cells: ArrayLike) -> NDArray[np.float64]:
    """How far south and east the middles of cells lie, in steps."""
    rows, cols = np.reshape(cells, (-1, 2)).T
    half = grid._shift(rows, cols) / 2
    if grid._layout_table.staggers_cols:
        return np.stack([rows + half, cols * HEX_PITCH], axis=1)
    return np.stack([rows * (HEX_PITCH if grid.is_hex else 1.0), cols + half], axis=1)


def offsets(grid: Grid, start: ArrayLike, ends: ArrayLike) -> NDArray[np.float64]:
    """How far south and east of the middle of `start` each of `ends` lies, by the shorter way."""
    return _across_seams(grid, positions(grid, ends) - positions(grid, start).mean(axis=0))


def _across_seams(grid: Grid, offset: NDArray[np.float64]) -> NDArray[np.float64]:
    around = np.diag(positions(grid, [(2, 0), (0, 2)])) / 2 * grid.shape
    laps = np.round(offset / around) * (grid.wraps_rows, grid.wraps_cols)
    shorter: NDArray[np.float64] = offset - laps * around
    return shorter


def bearing(grid: Grid, start: ArrayLike, end: ArrayLike) -> str:
    """The point of the compass from the middle of some cells to the middle of others."""
    offset = positions(grid, end).mean(axis=0) - positions(grid, start).mean(axis=0)
    south, east = _across_seams(grid, offset).tolist()
    return POINTS[round(math.atan2(east, -south) / math.tau * len(POINTS)) % len(POINTS)]


def part_of(whole: ArrayLike, cells: ArrayLike) -> str:
    """In which third, each way, of the box around `whole` the middle of the cells lies."""
    area, middle = np.reshape(whole, (-1, 2)), np.reshape(cells, (-1, 2)).mean(axis=0)
    low, high = area.min(axis=0), area.max(axis=0) + 1
    row, col = np.clip(3 * (middle + 0.5 - low) // (high - low), 0, 2).astype(int).tolist()
    return ("north", "", "south")[row] + ("west", "", "east")[col] or "middle"
