"""Draws with a folder of a user's own sheets, in the classic layout, pixel for pixel."""

from collections.abc import Iterator

import numpy as np

from tilewright.board import OPEN
from tilewright.drawing.canvas import Canvas, Sprite, image_of, resized, sprite_of
from tilewright.drawing.classic.tile_set import TileSet
from tilewright.drawing.legend import SWATCH
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.overlays import Overlays
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LegendEntry, MapPainter
from tilewright.files import as_path
from tilewright.scene import Scene

BLACK = (0, 0, 0)
# Open ground has one sprite, the sheet's first.
OPEN_MASK = 1
SWATCH_MASKS = {"area": 63, "line": 9, "side": 8}


class Painter(MapPainter):
    is_framed_by_default = False

    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        assert options.sheets is not None
        self._board = board = scene.board
        self._terrains = [OPEN, *board.layers()]
        self._tiles = TileSet(as_path(options.sheets), self._terrains, board.grid, options.pitch)
        self.shape = CellShape(self._tiles.geometry)
        self.enlargement = options.scale
        self._overlays = Overlays(scene, self.shape, scene.pins({}), numbers=options.numbers)
        self.shows_heat = self._overlays.shows_heat

    def paint(self, canvas: Canvas) -> None:
        on_map = canvas.part(self.box)
        if not on_map.box.is_empty:
            on_map.fill(BLACK)
            self._paint_cells(on_map)
            self._overlays.paint(on_map)
            self._overlays.paint_fog(on_map)

    def _paint_cells(self, canvas: Canvas) -> None:
        """One cell after another in reading order, each with all its terrains."""
        window = self.shape.cells_under(canvas.box)
        planes = [self._board.masks(name)[window.slices] for name in self._terrains[1:]]
        masks = np.stack([np.full(window.shape, OPEN_MASK), *planes], axis=-1).astype(np.int64)
        rows, cols, layers = np.nonzero(masks)
        count = len(self._terrains)
        canvas.press_by_key(
            lambda key: self._tiles.sprite(self._terrains[key % count], key // count),
            masks[rows, cols, layers] * count + layers,
            *self.shape.corners(rows + window.top, cols + window.left),
        )

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        for name in self._terrains[1:]:
            yield LegendEntry(self._swatch(name, zoom), name.replace("_", " "))

    def _swatch(self, terrain: str, zoom: float) -> Sprite:
        mask = SWATCH_MASKS[self._board.terrains[terrain].kind]
        image = image_of(self._tiles.sprite(OPEN, OPEN_MASK)).copy()
        image.alpha_composite(image_of(self._tiles.sprite(terrain, mask)))
        return resized(sprite_of(image), SWATCH * zoom / image.height)
