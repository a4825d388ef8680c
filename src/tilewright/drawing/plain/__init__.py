"""The plain style: a clear diagram of any board, on squares or hexes."""

from collections.abc import Iterator

from tilewright.drawing.canvas import Canvas
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.plain.ground import Ground
from tilewright.drawing.plain.key import legend_entries
from tilewright.drawing.plain.overlays import Overlays
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LegendEntry, MapPainter
from tilewright.grid import Grid
from tilewright.scene import Scene

# At scale 1, cells shrink from the largest size until the map's longer side fits.
LONGEST_SIDE = 2048
LARGEST_SQUARE = 38
LARGEST_HEX = 56


def shape_for(grid: Grid, scale: float) -> CellShape:
    largest = LARGEST_HEX if grid.is_hex else LARGEST_SQUARE
    return CellShape.of_size(grid, scale * max(1, min(largest, LONGEST_SIDE // max(grid.shape))))


class Painter(MapPainter):
    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        self.shape = shape_for(scene.board.grid, options.scale)
        self._scene = scene
        self._ground = Ground(scene, self.shape)
        self._overlays = Overlays(scene, self.shape, numbers=options.numbers)

    def paint(self, canvas: Canvas) -> None:
        self._ground.paint(canvas)
        self._overlays.paint(canvas)

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        return legend_entries(self._scene, zoom)
