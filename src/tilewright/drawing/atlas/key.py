"""The atlas's entries in the legend. A terrain's swatch is a real map of one hex."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Terrain
from tilewright.board.markers import PAVED, TEMPERATURE
from tilewright.drawing.atlas.art.easel import BREADTH
from tilewright.drawing.atlas.ground import paint_ground
from tilewright.drawing.atlas.pins import shown_pins
from tilewright.drawing.atlas.scenery import SNOW_LIES
from tilewright.drawing.atlas.store import geometry_at, lone_hex
from tilewright.drawing.atlas.vicinity import holds_numbers
from tilewright.drawing.canvas import Box, Canvas, Sprite, resize
from tilewright.drawing.frame import listed_pins
from tilewright.drawing.pen import Pen
from tilewright.drawing.pins import CREAM, RED, pin_sprite
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LegendEntry
from tilewright.grid import Grid
from tilewright.scene import Scene, palette

SWATCH_SIZE = 34  # pixels, at zoom 1
# Swatches are resize from scale 1, whose sprites the map has mostly painted already, or from 2.
LARGEST_FROM_SCALE_1 = 1.3 * BREADTH
# A link through the hex, and three sides along its foot.
THROUGH, FOOT = 0b010010, 0b011100


def legend_entries(scene: Scene, zoom: float) -> Iterator[LegendEntry]:
    board, size = scene.board, SWATCH_SIZE * zoom
    for pin in listed_pins(shown_pins(scene).values()):
        yield LegendEntry(pin_sprite(pin, size), pin.meaning)
    if scene.routes:
        yield LegendEntry(_route_swatch(size), "route" if len(scene.routes) == 1 else "routes")
    lone = lone_hex(board.grid.arrangement.staggers_rows)
    shape = CellShape(geometry_at(lone, 1 if size <= LARGEST_FROM_SCALE_1 else 2))
    for name in board.layers():
        swatch = _swatch(_sample(board.terrains[name], lone), shape, {})
        yield LegendEntry(resize(swatch, size / shape.size), name.replace("_", " "))
    for name, attribute, value in _ground_covers(board):
        swatch = _swatch(Board(lone, edges="continue"), shape, {attribute: value})
        yield LegendEntry(resize(swatch, size / shape.size), name)
    if scene.sight is not None:
        yield LegendEntry(resize(shape.swatch(palette.FOG), size / shape.size), "out of sight")


def _ground_covers(board: Board) -> Iterator[tuple[str, str, int]]:
    """What attributes draw on this map, each with a value that brings it about."""

    def numbers(attribute: str) -> NDArray[Any]:
        if not holds_numbers(board, attribute):
            return np.zeros(0)
        is_peak = (board.masks("alpine") | board.masks("mountains")) != 0
        shown: NDArray[Any] = board.attribute(attribute)[board.has_attribute(attribute) & ~is_peak]
        return shown

    if numbers(PAVED).any():
        yield "paved", PAVED, 1
    if (numbers(TEMPERATURE) <= SNOW_LIES).any():
        yield "snow", TEMPERATURE, SNOW_LIES


def _sample(terrain: Terrain, lone: Grid) -> Board:
    board = Board(lone, terrains=[terrain])
    with board.edit() as edit:
        if terrain.kind == "area":
            edit.paint(terrain.name, (0, 0))
        else:
            edit.set_mask(terrain.name, (0, 0), THROUGH if terrain.kind == "line" else FOOT)
    return board


def _swatch(board: Board, shape: CellShape, attributes: dict[str, int]) -> Sprite:
    geometry = shape.geometry
    with board.edit() as edit:
        for name, value in attributes.items():
            edit.set_attribute(name, (0, 0), value)
    canvas = Canvas.blank(Box(0, 0, geometry.width, geometry.height))
    paint_ground(canvas, board, shape)
    return shape.clip(canvas.pixels)


def _route_swatch(size: float) -> Sprite:
    pen = Pen(1, unit=size)
    for color, width in ((CREAM, 0.2), (RED, 0.12)):
        for middle in (-0.4, 0, 0.4):
            pen.line([(middle - 0.1, 0), (middle + 0.1, 0)], width, color)
    return pen.sprite()
