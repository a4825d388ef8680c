"""The atlas style: an illustrated map of hexes, built from sheets of direction-mask sprites."""

from collections.abc import Iterator

from tilewright.drawing.atlas.compass import compass_place, compass_rose
from tilewright.drawing.atlas.ground import paint_ground
from tilewright.drawing.atlas.key import legend_entries
from tilewright.drawing.atlas.labels import Labels
from tilewright.drawing.atlas.pins import shown_pins
from tilewright.drawing.atlas.store import ZOOMS, geometry_at
from tilewright.drawing.canvas import Canvas
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.overlays import Overlays
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LegendEntry, MapPainter
from tilewright.errors import InputError
from tilewright.scene import Scene
from tilewright.scene.palette import SEPIA


class Painter(MapPainter):
    neatline = SEPIA

    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        if not scene.board.grid.is_hex:
            raise InputError("The atlas draws hexes, and this map has squares: use ink or plain.")
        scale = min(options.scale, ZOOMS[-1])
        self.enlargement = options.scale / scale
        self.shape = CellShape(geometry_at(scene.board.grid, scale))
        self._scene = scene
        pins = shown_pins(scene)
        self._overlays = Overlays(scene, self.shape, pins, numbers=options.numbers)
        self.shows_heat = self._overlays.shows_heat
        self._labels = Labels(scene, self.shape, pins)
        # A bare or numbered map is for play, where a compass would be in the way.
        is_for_show = options.frame is not False and not options.numbers and self.shape.is_detailed
        place = compass_place(scene, pins) if is_for_show else None
        self._compass = place and (compass_rose(self.shape), *self.shape.geometry.corner(place))

    def paint(self, canvas: Canvas) -> None:
        on_map = canvas.part(self.box)
        if not on_map.box.is_empty:
            paint_ground(on_map, self._scene.board, self.shape)
            if self._compass:
                on_map.blit(*self._compass)
            self._overlays.paint(on_map)
            self._labels.paint(on_map)
            self._overlays.paint_fog(on_map)

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        return legend_entries(self._scene, zoom)
