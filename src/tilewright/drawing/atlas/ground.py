"""Presses a map's layers of sprites onto a canvas."""

import numpy as np

from tilewright.board import Board
from tilewright.drawing.atlas.art.easel import BREADTH, CELL
from tilewright.drawing.atlas.scenery import plan_layers
from tilewright.drawing.atlas.store import Store
from tilewright.drawing.canvas import Box, Canvas
from tilewright.drawing.shape import CellShape

# How far a sprite may overhang its hex, in hexes, with a pixel or two for resampling.
OVERHANG = (max(-CELL.left, -CELL.top) - BREADTH / 2) / BREADTH
SLACK = 3


def paint_ground(canvas: Canvas, board: Board, shape: CellShape) -> None:
    overhang = round(OVERHANG * shape.size) + SLACK
    window = shape.cells_around(canvas.box, overhang)
    layers, store = plan_layers(board, window), Store.of(shape.geometry)
    rows, cols = np.mgrid[window.slices]
    xs, ys = (axis.ravel() for axis in shape.corners(rows, cols))
    left, top, right, bottom = canvas.box.grown(overhang)
    in_reach = Box(left - shape.geometry.width, top - shape.geometry.height, right, bottom)
    order = np.lexsort((xs, ys))
    order = order[in_reach.holds(xs[order], ys[order])]
    for layer in layers:
        tiles = layer.ravel()
        shown = order[tiles[order] != 0]
        canvas.press_by_key(
            lambda tile: store.sprite(*layers.sprite_of(tile)), tiles[shown], xs[shown], ys[shown]
        )
