"""A small picture of a board or a result, for a notebook."""

from typing import Any

from tilewright.board import Board
from tilewright.drawing.options import SCALE_RANGE, PictureOptions
from tilewright.drawing.picture import png_of
from tilewright.drawing.registry import lay_out
from tilewright.grid import Grid
from tilewright.log import collected_notes
from tilewright.scene import Scene

LONGEST_SIDE = 900
# A larger map would keep its user waiting, so it shows as text alone.
MOST_CELLS = 2**20


def preview(grid: Grid, source: Any, *results: object) -> bytes | None:
    """A PNG. `source` is a board, an array of costs, or None for open ground."""
    if grid.window.area > MOST_CELLS:
        return None
    if source is None:
        source = Board(grid)
    elif not isinstance(source, Board):
        source = Board.from_costs(source, grid.layout, grid.wrap)
    scene = Scene.of(source, results)
    with collected_notes():
        scale = LONGEST_SIDE / max(lay_out(scene, PictureOptions(frame=False)).size)
        picture = lay_out(scene, PictureOptions(scale=min(max(scale, SCALE_RANGE[0]), 1)))
    return png_of(picture.draw())
