"""The ink style as square tiles that fit together in any arrangement."""

import numpy as np

from tilewright.board import Board, Terrain
from tilewright.drawing.canvas import Box, Canvas, Sprite, fade, sprite_of
from tilewright.drawing.ink import colors
from tilewright.drawing.ink.ground import LIQUIDS, Ground
from tilewright.drawing.ink.sprites import other_terrain_sprite
from tilewright.drawing.shape import CellShape
from tilewright.grid.layouts import COMPASS_STEPS

FLOORS = 8
# A tile is painted in the middle of a small map this many cells wide.
SAMPLE = 5
CORRIDOR_OPACITY = 0.35
# Shares of a cell.
SHORE_INSET = 0.06
POOL = ("shallows", "water")


def _painted(is_wall: np.ndarray, size: int, row: int, col: int) -> Sprite:
    board = Board.from_costs(~is_wall)
    canvas = Canvas.filled(Box(0, 0, size, size).moved(col * size, row * size), colors.PAPER)
    Ground(board, CellShape.of_size(board.grid, size)).paint(canvas, lambda floor: None)
    return Sprite(canvas.pixels, 0, 0)


def floor_tile(size: int, variant: int) -> Sprite:
    middle = SAMPLE // 2
    return _painted(np.zeros((SAMPLE, SAMPLE + FLOORS), bool), size, middle, middle + variant)


def wall_tile(size: int, mask: int) -> Sprite:
    is_wall, middle = np.ones((SAMPLE, SAMPLE), bool), SAMPLE // 2
    for side, (down, right) in enumerate(COMPASS_STEPS):
        is_wall[middle + down, middle + right] = mask >> side & 1
    # A corner beside an open side is open too, so that the wall's face runs on to the tile's edge.
    for down, right in COMPASS_STEPS[1::2]:
        beside = is_wall[middle + down, middle], is_wall[middle, middle + right]
        is_wall[middle + down, middle + right] &= all(beside)
    return _painted(is_wall, size, middle, middle)


def terrain_tile(shape: CellShape, terrain: Terrain, mask: int, pool: int) -> Sprite:
    """Water and shallows share one shore, which is open on the sides of `pool`."""
    if terrain.name in LIQUIDS:
        canvas = Canvas.blank(Box(0, 0, shape.size, shape.size))
        coats = {"shallows": pool} if terrain.name in POOL else {}
        for name, sides in reversed(({terrain.name: mask} | coats).items()):
            canvas.blit(Sprite(LIQUIDS[name](_beyond_the_shore(shape.size, sides)), 0, 0), 0, 0)
        return sprite_of(canvas.image())
    if terrain.name == "corridor":
        return fade(shape.tile(colors.SHADE), CORRIDOR_OPACITY)
    return other_terrain_sprite(shape, terrain, mask)


def _beyond_the_shore(size: int, mask: int) -> np.ndarray:
    """Each pixel's distance outside a pool that goes on through these sides, in cells."""
    places = (np.arange(size) + 0.5) / size - 0.5
    xs, ys, depth = places[None], places[:, None], np.full((size, size), 1.0)
    for side, (down, right) in enumerate(COMPASS_STEPS):
        if not mask >> side & 1:
            across, along = (
                np.maximum(np.abs(at - step) - 0.5, 0) for at, step in ((xs, right), (ys, down))
            )
            depth = np.minimum(depth, np.hypot(across, along))
    distances: np.ndarray = SHORE_INSET - depth
    return distances
