"""The atlas style: an illustrated map of hexes, autotiled from sheets of sprites.

`art` paints the sprites, `layers` and `autotiling` choose them, and `cache` sizes and keeps them.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Terrain, markers
from tilewright.board.queries import has_numbers, has_tag
from tilewright.drawing.atlas.art import art_of
from tilewright.drawing.atlas.art.catalog import SideRiverArt
from tilewright.drawing.atlas.art.context import BREADTH, SPRITE_BOX
from tilewright.drawing.atlas.autotiling import SNOW_LIES
from tilewright.drawing.atlas.cache import ZOOMS, SpriteCache, geometry_at, lone_hex
from tilewright.drawing.atlas.layers import TileLayers
from tilewright.drawing.canvas import Box, Canvas, Coordinates, Sprite, resize
from tilewright.drawing.compass import compass_place, compass_rose
from tilewright.drawing.frame import listed_pins
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.pen import Pen
from tilewright.drawing.pins import CREAM, RED, pin_sprite
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LegendEntry, MapPainter
from tilewright.grid import Grid, Window
from tilewright.grid.hex_sides import SIDES
from tilewright.scene import Scene, palette

# How far a sprite may overhang its hex, in hexes, and the pixels that resampling may add.
OVERHANG = (max(-SPRITE_BOX.left, -SPRITE_BOX.top) - BREADTH / 2) / BREADTH
SLACK = 3
# How many hexes away an edit may show. Only the sea's depth carries far.
LAND_REACH, WATER_REACH = 3, 5

UNSEEN_PAPER = palette.rgb("#EFE6CF")
ON_BRIDGE = 5  # the penalty for a name that covers one

SWATCH_SIZE = 34  # pixels, at zoom 1
# Swatches are resized from scale 1, whose sprites the map has mostly painted already, or from 2.
LARGEST_FROM_SCALE_1 = 1.3 * BREADTH
# A swatch's masks: a line runs through the hex, and a side terrain along its three lower sides.
SWATCH_MASKS = {"line": 0b010010, "side": 0b011100}


class Painter(MapPainter):
    neatline = palette.SEPIA

    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        scale = min(options.scale, ZOOMS[-1])
        self.enlargement = options.scale / scale
        shape = CellShape(geometry_at(scene.board.grid, scale))
        super().__init__(scene, options, shape, scene.pins_off_towns())
        # A bare or numbered map is for play, where a compass would be in the way.
        is_for_show = (
            self.is_framed and not (options.numbers or options.hex_numbers) and shape.is_detailed
        )
        place = compass_place(scene, self.pins) if is_for_show else None
        self._compass = place and (compass_rose(shape), *shape.geometry.corner(place))

    def paint_map(self, canvas: Canvas) -> None:
        paint_terrain(canvas, self.board, self.shape)
        if self._compass:
            canvas.blit(*self._compass)

    def paint_paper(self, canvas: Canvas) -> None:
        canvas.fill(UNSEEN_PAPER)

    def clutter(self) -> NDArray[np.uint8]:
        board = self.board
        clutter = (has_tag(board, "river") & has_tag(board, "track")) * np.uint8(ON_BRIDGE)
        for name, masks in board.layers().items():
            clutter = np.maximum(
                clutter, (masks != 0) * np.uint8(art_of(board.terrains[name]).clutter)
            )
        return clutter

    def edit_reach(self, window: Window) -> int:
        board = self.board
        near = board.layers(window.grown(1).within(board.grid.window))
        is_by_water = any("water" in board.terrains[name].tags for name in near)
        return WATER_REACH if is_by_water else LAND_REACH

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        scene, board, size = self.scene, self.board, SWATCH_SIZE * zoom
        for pin in listed_pins(self.pins.values()):
            yield LegendEntry(pin_sprite(pin, size), pin.meaning)
        if scene.routes:
            yield LegendEntry(_route_swatch(size), "route" if len(scene.routes) == 1 else "routes")
        is_pointy = board.grid._layout_table.staggers_rows
        for name in board.layers():
            yield LegendEntry(
                _swatch(board.terrains[name], is_pointy, size), name.replace("_", " ")
            )
        if _values_off_peaks(board, markers.PAVED).any():
            yield LegendEntry(_swatch((markers.PAVED, 1), is_pointy, size), "paved")
        if (_values_off_peaks(board, markers.TEMPERATURE) <= SNOW_LIES).any():
            yield LegendEntry(_swatch((markers.TEMPERATURE, SNOW_LIES), is_pointy, size), "snow")


class BlitBatch(NamedTuple):
    """One plane of tiles: the sprite of each index in `which` goes at its point, in order."""

    sprites: list[Sprite]
    which: NDArray[np.intp]
    xs: Coordinates
    ys: Coordinates


def paint_terrain(canvas: Canvas, board: Board, shape: CellShape) -> None:
    for batch in blit_batches(canvas.box, board, shape):
        canvas.blit_each(*batch)


def blit_batches(box: Box, board: Board, shape: CellShape) -> Iterator[BlitBatch]:
    """All the terrain's sprites that may show in a box, from the bottom up."""
    overhang = round(OVERHANG * shape.size) + SLACK
    window = shape.cells_around(box, overhang)
    layers, cache = TileLayers(board, window), SpriteCache.of(shape.geometry)
    rows, cols = np.mgrid[window.slices]
    xs, ys = (axis.ravel() for axis in shape.corners(rows, cols))
    left, top, right, bottom = box.grown(overhang)
    in_reach = Box(left - shape.geometry.width, top - shape.geometry.height, right, bottom)
    order = np.lexsort((xs, ys))
    order = order[in_reach.holds(xs[order], ys[order])]
    for plane in layers:
        tiles = plane.ravel()
        shown = order[tiles[order] != 0]
        distinct, which = np.unique(tiles[shown], return_inverse=True)
        sprites = [cache.sprite(*layers.sprite_of(tile)) for tile in distinct.tolist()]
        yield BlitBatch(sprites, which, xs[shown], ys[shown])


@lru_cache(maxsize=256)
def _swatch(ground: Terrain | tuple[str, int], is_pointy: bool, size: float) -> Sprite:
    """A map of one hex, with a terrain or with an attribute's value."""
    grid = lone_hex(is_pointy)
    # A hex has only half of a river along its sides, so that is seen in a larger map.
    is_side_river = isinstance(ground, Terrain) and isinstance(art_of(ground), SideRiverArt)
    if is_side_river:
        grid = Grid(3, 3, grid.layout)
    sample = Board(grid, edges="stop" if isinstance(ground, Terrain) else "continue")
    with sample.edit() as edit:
        if not isinstance(ground, Terrain):
            edit.set_attribute(ground[0], (0, 0), ground[1])
        elif ground.kind == "area":
            edit.paint(ground, (0, 0))
        else:
            edit.set_mask(ground, (1, 1) if is_side_river else (0, 0), SWATCH_MASKS[ground.kind])
    shape = CellShape(geometry_at(grid, 1 if size <= LARGEST_FROM_SCALE_1 else 2))
    box = Box(0, 0, shape.geometry.width, shape.geometry.height)
    if is_side_river:
        x, y = shape.spokes[SIDES // 2]
        box = box.moved(*shape.geometry.corner((1, 1))).moved(x // 3, y // 3)
    canvas = Canvas.blank(box)
    paint_terrain(canvas, sample, shape)
    return resize(shape.clip(canvas.pixels), size / shape.size)


def _values_off_peaks(board: Board, attribute: str) -> NDArray[Any]:
    """An attribute's numbers, except on peaks, which hide the ground."""
    if not has_numbers(board, attribute):
        return np.zeros(0)
    is_peak = has_tag(board, "peak")
    values: NDArray[Any] = board.attribute(attribute)[board.has_attribute(attribute) & ~is_peak]
    return values


def _route_swatch(size: float) -> Sprite:
    pen = Pen(1, unit=size)
    for color, width in ((CREAM, 0.2), (RED, 0.12)):
        for middle in (-0.4, 0, 0.4):
            pen.line([(middle - 0.1, 0), (middle + 0.1, 0)], width, color)
    return pen.sprite()
