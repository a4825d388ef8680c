"""Presses a map's layers of sprites onto a canvas."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.drawing.atlas.art.easel import BREADTH, CELL
from tilewright.drawing.atlas.scenery import plan_layers
from tilewright.drawing.atlas.store import SpriteCache
from tilewright.drawing.canvas import Box, Canvas, Coordinates, Sprite
from tilewright.drawing.shape import CellShape

# How far a sprite may overhang its hex, in hexes, and the pixels that resampling may add.
OVERHANG = (max(-CELL.left, -CELL.top) - BREADTH / 2) / BREADTH
SLACK = 3


class BlitBatch(NamedTuple):
    """One layer: the sprite of each index in `which` goes at its point, in order."""

    sprites: list[Sprite]
    which: NDArray[np.intp]
    xs: Coordinates
    ys: Coordinates


def paint_ground(canvas: Canvas, board: Board, shape: CellShape) -> None:
    for pressing in blit_batches(canvas.box, board, shape):
        canvas.blit_each(*pressing)


def blit_batches(box: Box, board: Board, shape: CellShape) -> Iterator[BlitBatch]:
    overhang = round(OVERHANG * shape.size) + SLACK
    window = shape.cells_around(box, overhang)
    layers, store = plan_layers(board, window), SpriteCache.of(shape.geometry)
    rows, cols = np.mgrid[window.slices]
    xs, ys = (axis.ravel() for axis in shape.corners(rows, cols))
    left, top, right, bottom = box.grown(overhang)
    in_reach = Box(left - shape.geometry.width, top - shape.geometry.height, right, bottom)
    order = np.lexsort((xs, ys))
    order = order[in_reach.holds(xs[order], ys[order])]
    for layer in layers:
        tiles = layer.ravel()
        shown = order[tiles[order] != 0]
        distinct, which = np.unique(tiles[shown], return_inverse=True)
        sprites = [store.sprite(*layers.sprite_of(tile)) for tile in distinct.tolist()]
        yield BlitBatch(sprites, which, xs[shown], ys[shown])
