"""Maps whose cells are too small for symbols: each terrain is a pattern of pixels."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Terrain
from tilewright.board.queries import is_beside
from tilewright.drawing.canvas import Box, Canvas, Sprite
from tilewright.drawing.pen import Pen
from tilewright.drawing.printed.ground import wall_cells
from tilewright.drawing.printed.layers import Look
from tilewright.drawing.printed.own import TerrainMark, marks_for
from tilewright.drawing.printed.pens import Pens
from tilewright.drawing.shape import CellShape
from tilewright.grid import Flags
from tilewright.scene import Scene, flat
from tilewright.scene.palette import BLACK

# Says from x and y which pixels are black. It repeats after `PERIOD` of them.
Pattern = Callable[[Any, Any], Any]

PERIOD = 24
# Pixels. In smaller cells, lines fill the cell and sides do not show.
SMALLEST_WITH_LINES = 3
# In smaller ones, the face of a wall is solid black.
SMALLEST_RULED = 4
BARE, SOLID, ROCK, ROCK_FACE, CHECKERED = range(5)
# The share of its pixels that the densest dither blackens, and the steps to that.
DENSEST, DITHER_STEPS = 0.3, 8


def _stamp(*rows: str) -> Pattern:
    """A tiny picture, repeated as bricks are."""
    picture = np.array([[letter == "#" for letter in row] for row in rows])
    height, width = picture.shape
    return lambda x, y: picture[y % height, (x + y // height % 2 * (width // 2)) % width]


# By name, as the user's own terrains need patterns that tell them from those that they are like.
PATTERNS: dict[str, Pattern] = {
    "water": lambda x, y: (y % 6 == 0) & ((x + y // 6 * 6) % 12 < 8),
    "shallows": _stamp("##....", "......", "......"),
    "sand": _stamp("#...", "....", "....", "...."),
    "tundra": _stamp("#.#.....", ".#......", "........", "........", "........", "........"),
    "ice": _stamp(".#......", "###.....", ".#......", "........", "........", "........"),
    "hills": _stamp(".###....", "#...#...", "........", "........"),
    "mountains": _stamp("..#...", ".#.#..", "#...#.", "......"),
    "alpine": _stamp("..#...", ".###..", "#####.", "......"),
    "volcano": _stamp(".#.#..", ".###..", "#####.", "......"),
    "rocky": _stamp("##....", "##....", "......", "......"),
    "marsh": _stamp("#.#.#...", "#####...", "........", "........", "........", "........"),
    "forest": _stamp(".##...", "#..#..", "#..#..", ".##..."),
    "jungle": _stamp("#.#.", ".#..", ".#..", "...."),
    "light_woods": _stamp(".#......", "#.#.....", ".#......", "........", "........", "........"),
    "croplands": lambda x, y: (x % 3 == 0) & (y % 6 < 4),
    "lava": lambda x, y: ((x + y) % 6 == 0) | ((x - y) % 6 == 0),
    "chasm": lambda x, y: (x % 2 == 0) & (y % 2 == 0),
    "corridor": lambda x, y: (x + y) < 0,
}


def _own_pattern(number: int) -> Pattern:
    """Ruled lines, which the number turns and spaces."""
    across, down = ((1, -1), (1, 0), (0, 1), (1, 2), (2, 1), (1, -2))[number % 6]
    gap = (4, 8, 6)[number // 6 % 3]
    return lambda x, y: (across * x + down * y) % gap == 0


def dither(share: float) -> Pattern:
    """Bayer's ordered dither, from a few dots at 0 to the densest at 1."""
    ranks = np.zeros((1, 1), np.int64)
    for _ in range(3):
        ranks = np.block([[4 * ranks, 4 * ranks + 2], [4 * ranks + 3, 4 * ranks + 1]])
    return lambda x, y: ranks[y % len(ranks), x % len(ranks)] <= share * DENSEST * ranks.size


def _tiles(patterns: list[Pattern]) -> Flags:
    y, x = np.indices((PERIOD, PERIOD))
    return np.array([pattern(x, y) for pattern in patterns])


def _ink(tiles: Flags, numbers: NDArray[Any], box: Box) -> Flags:
    """Each pixel of a box, from the tile with its number."""
    ys, xs = (axis % PERIOD for axis in np.ogrid[box.slices])
    places = numbers.astype(np.int32) * PERIOD**2 + (ys * PERIOD + xs).astype(np.int32)
    is_ink: Flags = tiles.take(places)
    return is_ink


def pattern_swatch(pattern: Pattern, side: int) -> Sprite:
    is_ink = pattern(*np.indices((side, side))[::-1]) | np.pad(
        np.zeros((side - 2,) * 2, bool), 1, constant_values=True
    )
    return Sprite(np.dstack([~is_ink] * 3 + [np.ones_like(is_ink)]) * np.uint8(255), 0, 0)


def paint_dither(canvas: Canvas, shape: CellShape, levels: NDArray[Any], top: int) -> None:
    """Denser where the level of a cell is higher, and nothing where it is below 0."""
    window = shape.cells_under(canvas.box)
    part = levels[window.slices].astype(np.int64)
    steps = np.where(part >= 0, 1 + part * DITHER_STEPS // max(top, 1), 0).astype(np.uint8)
    shades = [dither(step / DITHER_STEPS) for step in range(DITHER_STEPS + 1)]
    tiles = _tiles([dither(-1), *shades])
    is_ink = _ink(tiles, shape.rasterize(steps, window, 0, canvas.box), canvas.box)
    canvas.tint(BLACK, is_ink * np.uint8(255))


class MiniaturePainter:
    def __init__(self, scene: Scene, looks: dict[Terrain, Look], pens: Pens) -> None:
        self._scene, self._board, self._pens = scene, scene.board, pens
        board = scene.part.board
        self._has_lines = pens.shape.size >= SMALLEST_WITH_LINES
        self._strokes = [each for each in looks if each.kind != "area" and self._has_lines]
        self._stroke = pens.shape.cached("stroke", self._draw_stroke)
        self._patterns: list[Pattern] = [
            dither(-1),
            lambda x, y: x + y >= 0,
            lambda x, y: (x + y) % 12 == 0,
            lambda x, y: (x + y) % 4 == 0,
            lambda x, y: (x + y) % 2 == 0,
        ]
        self._entries: list[tuple[int, str]] = []
        self._numbers = np.zeros(board.shape, np.uint8)
        self._is_outlined = np.zeros(256, bool)
        self._add_costs()
        self._add_terrains(looks)
        is_wall = wall_cells(board, looks)
        if is_wall.any():
            face = ROCK_FACE if pens.shape.size >= SMALLEST_RULED else SOLID
            self._numbers[is_wall] = ROCK
            self._numbers[is_wall & is_beside(board.grid, ~is_wall, corners=True)] = face
            self._is_outlined[[ROCK, ROCK_FACE]] = face == ROCK_FACE
            self._entries.append((face, "wall"))
        self._numbers = scene.part.spread(self._numbers)
        self._tiles = _tiles(self._patterns)

    def _add(self, pattern: Pattern) -> int:
        """Returns its number. Once all of those are taken, further terrains are solid."""
        if len(self._patterns) == len(self._is_outlined):
            return SOLID
        self._patterns.append(pattern)
        return len(self._patterns) - 1

    def _add_costs(self) -> None:
        least, spread = self._scene.fact(_span_of_priced)
        if (costs := flat.own_costs(self._scene.part.board)) is None:
            return
        is_priced = np.isfinite(costs) & (costs > 0)
        if spread:
            steps = np.rint(((np.log(costs[is_priced]) - least) / spread).clip(0, 1) * DITHER_STEPS)
            shades = [self._add(dither(step / DITHER_STEPS)) for step in range(1, DITHER_STEPS + 1)]
            self._numbers[is_priced] = np.take([BARE, *shades], steps.astype(np.intp))
            self._entries.append((shades[-1], "costliest"))

    def _add_terrains(self, looks: dict[Terrain, Look]) -> None:
        marks = self._scene.fact(_own_marks)
        for name, masks in self._scene.part.board.layers().items():
            terrain = self._board.terrains[name]
            if terrain.kind == "side" or terrain in self._strokes or looks[terrain].is_wall:
                continue
            # Doors and stairs must not look like the wall.
            number = CHECKERED if looks[terrain].has_symbol else SOLID
            if terrain.kind == "area" and name in marks:
                number = self._add(_own_pattern(marks[name].number))
            elif terrain.kind == "area" and name in PATTERNS:
                number = self._add(PATTERNS[name])
            self._is_outlined[number] = looks[terrain].shore is not None and number != SOLID
            self._numbers[masks != 0] = number
            if "corridor" not in terrain.tags:
                self._entries.append((number, name.replace("_", " ")))

    def paint(self, canvas: Canvas, furnish: object = None) -> None:
        """Furniture would not show, so it is left out."""
        shape = self._pens.shape
        on_map = canvas.part(Box(0, 0, *shape.geometry.size))
        if not on_map.box.is_empty:
            box = on_map.box._replace(right=on_map.box.right + 1, bottom=on_map.box.bottom + 1)
            window = shape.cells_around(box)
            rows, cols = np.ogrid[window.slices]
            last_row, last_col = np.subtract(self._board.shape, 1)
            part = self._numbers[rows.clip(0, last_row), cols.clip(0, last_col)]
            numbers = shape.rasterize(part, window, BARE, box)
            is_ink, is_inside = (
                _ink(self._tiles, numbers[:-1, :-1], on_map.box),
                self._is_outlined[numbers],
            )
            for beside in (is_inside[1:, :-1], is_inside[:-1, 1:]):
                is_ink |= is_inside[:-1, :-1] != beside
            on_map.tint(BLACK, is_ink * np.uint8(255))
        window = shape.cells_under(canvas.box, shape.size)
        for terrain in self._strokes:
            masks = self._board.masks(terrain.name)[window.slices]
            corners = shape.corners_where(masks != 0, window)
            canvas.blit_by_key(partial(self._stroke, terrain), masks[masks != 0], *corners)

    def _draw_stroke(self, terrain: Terrain, mask: int) -> Sprite:
        shape = self._pens.shape
        pen, width = shape.pen(shape.size), _stroke_width(terrain)
        for side in shape.sides_in(mask):
            spoke = [(0, 0), np.divide(shape.spokes[side], 2)]
            pen.line(shape.edge(side) if terrain.kind == "side" else spoke, width, BLACK)
        return pen.sprite()

    def legend(self, side: int) -> Iterator[tuple[Sprite, str]]:
        for number, name in self._entries:
            yield pattern_swatch(self._patterns[number], side), name
        for terrain in self._strokes:
            pen = Pen(side)
            pen.line([(-side / 2, 0), (side / 2, 0)], _stroke_width(terrain), BLACK)
            yield pen.sprite(), terrain.name.replace("_", " ")


def _span_of_priced(board: Board) -> tuple[float, float]:
    """The least logarithm of the cost of a cell that can be entered, and how much more the most."""
    if (costs := flat.own_costs(board)) is None:
        return 0, 0
    weights = np.log(costs[np.isfinite(costs) & (costs > 0)])
    return (float(weights.min()), float(np.ptp(weights))) if len(weights) else (0, 0)


def _own_marks(board: Board) -> dict[str, TerrainMark]:
    own = ((each, masks) for each, masks in board._planes() if _is_own(each))
    return marks_for(each.name for each, masks in own if each.name not in PATTERNS and masks.any())


def _stroke_width(terrain: Terrain) -> float:
    """In pixels."""
    return 1.7 if "river" in terrain.tags else 1.1


def _is_own(terrain: Terrain) -> bool:
    return bool(terrain.like) or not terrain.tags
