"""The compass rose on a world's open sea."""

import math
from collections.abc import Iterable

import numpy as np

from tilewright.board import STANDARD_TERRAINS, Board, Terrain, markers
from tilewright.board.queries import has_tag, has_terrain
from tilewright.board.terrain import painting_rank
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.pen import Pen, Point, circle_points
from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell, Flags
from tilewright.grid.hex_sides import SIDES
from tilewright.scene import Scene
from tilewright.scene.palette import BLACK, HALO, WHITE, rgb

LIGHT, DARK, RING = HALO, rgb("#1B4A6B"), (*rgb("#DCEFF2"), 190)
# Shares of a hex's width.
LONG_POINT, SHORT_POINT, WAIST, RING_RADIUS = 1, 0.58, 0.15, 0.64
LETTER_SIZE, LETTER_HEIGHT, LINE_WIDTH = 0.36, 1.24, 0.028
COMPASS_REACH = LETTER_HEIGHT + LETTER_SIZE
# It needs this many rings of empty sea around it, and is best this far in from the corner.
SEA_ROOM = 2
FROM_CORNER = 3


def compass_place(scene: Scene, taken: Iterable[Cell]) -> Cell | None:
    board, grid = scene.board, scene.board.grid
    is_sea = has_terrain(board, lambda terrain: terrain.art == "water")
    is_clear = is_sea & scene.is_known & ~has_tag(board, "track") & ~scene.route_mask
    is_clear &= ~board.has_attribute(markers.NAME) & ~is_covered_water(board)
    if scene.heat is not None:
        is_clear &= scene.heat.levels < 0
    for cell in (*taken, *(place.cell for place in board.places)):
        is_clear[cell] = False
    for _ in range(SEA_ROOM):
        around = [grid._neighbor_plane(is_clear, side, outside=False) for side in range(SIDES)]
        is_clear = np.all([is_clear, *around], axis=0)
    rows, cols = np.nonzero(is_clear)
    if not len(rows):
        return None
    gaps = [
        np.abs(np.minimum(places, count - 1 - places) - FROM_CORNER)
        for places, count in ((rows, grid.rows), (cols, grid.cols))
    ]
    best = int((gaps[0] + gaps[1]).argmin())
    is_near_edge = min(gap[best] for gap in gaps) <= FROM_CORNER
    return Cell(int(rows[best]), int(cols[best])) if is_near_edge else None


def is_covered_water(board: Board) -> Flags:
    """Where pale letters would be lost, as on pack ice."""

    def lies_on_water(terrain: Terrain) -> bool:
        is_later = painting_rank(terrain) > painting_rank(STANDARD_TERRAINS["water"])
        return is_later and terrain.kind == "area" and "water" not in terrain.tags

    return has_tag(board, "water") & has_terrain(board, lies_on_water)


def compass_rose(shape: CellShape, *, is_monochrome: bool = False) -> Sprite:
    """To be blitted at a hex's corner."""
    pen = Pen(1.6, shape.middle, shape.size)
    light, dark, ring = (WHITE, BLACK, BLACK) if is_monochrome else (LIGHT, DARK, RING)
    if is_monochrome:  # among black symbols
        pen.dot((0, 0), LETTER_HEIGHT + LETTER_SIZE / 2, WHITE)
    pen.loop(circle_points(72, RING_RADIUS), LINE_WIDTH, ring)
    for first, length in ((45, SHORT_POINT), (0, LONG_POINT)):
        for bearing in range(first, 360, 90):
            for turn, color in ((-45, light), (45, dark)):
                barb = _toward(bearing + turn, WAIST * math.sqrt(2))
                pen.polygon(half := [(0, 0), _toward(bearing, length), barb], color)
                if is_monochrome:
                    pen.loop(half, LINE_WIDTH, BLACK)
    pen.text((0, -LETTER_HEIGHT), "N", LETTER_SIZE, dark if is_monochrome else light, "serif bold")
    return pen.sprite()


def _toward(degrees: float, distance: float) -> Point:
    return distance * math.sin(math.radians(degrees)), -distance * math.cos(math.radians(degrees))
