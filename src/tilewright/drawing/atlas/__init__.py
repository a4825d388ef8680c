"""The atlas style: an illustrated map of hexes, built from sheets of direction-mask sprites."""

from collections.abc import Iterator

from tilewright.drawing.atlas.ground import paint_ground
from tilewright.drawing.atlas.key import legend_entries
from tilewright.drawing.atlas.overlays import Overlays
from tilewright.drawing.atlas.store import ZOOMS, geometry_at
from tilewright.drawing.canvas import Canvas
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.palette import rgb
from tilewright.drawing.scene import Scene
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LegendEntry, MapPainter
from tilewright.errors import InputError


class Painter(MapPainter):
    neatline = rgb("#33261E")

    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        if not scene.board.grid.is_hex:
            raise InputError("The atlas style draws hexes, and this map has squares: use plain.")
        scale = min(options.scale, ZOOMS[-1])
        self.enlargement = options.scale / scale
        self.shape = CellShape(geometry_at(scene.board.grid, scale))
        self._scene = scene
        self._overlays = Overlays(scene, self.shape, options)

    def paint(self, canvas: Canvas) -> None:
        on_map = canvas.part(self.box)
        if not on_map.box.is_empty:
            paint_ground(on_map, self._scene.board, self.shape)
            self._overlays.paint(on_map)

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        return legend_entries(self._scene, zoom)
