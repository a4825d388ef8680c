"""The tiles style: a map from another program, in its own art, under our overlays."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator

from tilewright.drawing.canvas import Box, Canvas
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.overlays import Overlays
from tilewright.drawing.shape import CellShape
from tilewright.drawing.source_art import illustrated
from tilewright.drawing.style import LegendEntry, MapPainter
from tilewright.errors import InputError
from tilewright.grid import Geometry
from tilewright.scene import Scene
from tilewright.scene.palette import PAPER, Color

# Up to this many pixels a cell, overlays are drawn sharp. Beyond, they are enlarged with the art.
LARGEST_PAINTED = 256


class Art(ABC):
    """A file's own picture of a board, at its own size."""

    geometry: Geometry
    paper: Color = PAPER

    @abstractmethod
    def paint(self, canvas: Canvas) -> None: ...


class Painter(MapPainter):
    is_framed_by_default = False

    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        attachment = illustrated(scene.board)
        if scene.is_for_players:
            raise InputError(
                "A file's own art may show secrets, so the players' version is not drawn in the "
                "style tiles. Use another style."
            )
        if attachment is None:
            raise InputError(
                "The style tiles needs an orthogonal or hex map from Tiled, or one from a virtual "
                "tabletop. Use another style."
            )
        self._art = attachment.art()
        own, self.paper = self._art.geometry, self._art.paper
        self._zoom = zoom = max(1, min(math.ceil(options.scale), LARGEST_PAINTED // own.width))
        self.enlargement = options.scale / zoom
        sizes = (zoom * length for length in (own.width, own.height, own.pitch))
        self.shape = CellShape(Geometry(scene.board.grid, *sizes))
        self._overlays = Overlays(scene, self.shape, scene.pins({}), numbers=options.numbers)
        self.shows_heat = self._overlays.shows_heat

    def paint(self, canvas: Canvas) -> None:
        on_map, zoom = canvas.part(self.box), self._zoom
        if on_map.box.is_empty:
            return
        left, top, right, bottom = on_map.box
        small = Canvas.filled(
            Box(left // zoom, top // zoom, -(-right // zoom), -(-bottom // zoom)), self.paper
        )
        self._art.paint(small)
        enlarged = small.pixels.repeat(zoom, axis=0).repeat(zoom, axis=1)
        on_map.pixels[:] = enlarged[
            on_map.box.moved(-small.box.left * zoom, -small.box.top * zoom).slices
        ]
        self._overlays.paint(on_map)
        self._overlays.paint_fog(on_map)

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        return iter(())
