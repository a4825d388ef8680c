"""A small picture of each terrain, drawn as the map itself is."""

from tilewright import api
from tilewright.board import OPEN, Board
from tilewright.board.terrain import tagged
from tilewright.drawing.options import FALLBACK_STYLE, STYLES
from tilewright.drawing.picture import png_of
from tilewright.errors import require_choice
from tilewright.grid import Grid

SIDE, MIDDLE = 5, (2, 2)
# The swatch is this many cells wide.
SPAN = 1.5


def swatch(board: Board, terrain: str, style: str) -> bytes:
    require_choice("terrain", terrain, board.terrains)
    shown, grid = board.terrains[terrain], Grid(SIDE, SIDE, board.grid.layout)
    sample = Board(grid, terrains=[shown])
    with sample.edit() as edit:
        if terrain in tagged("door") and not grid.is_hex:
            edit.paint("wall", [(2, 1), (2, 3)])
        if shown.kind == "line":
            edit.link(terrain, grid.line((2, 0), (2, SIDE - 1)))
        elif shown.kind == "side":
            edit.set_mask(terrain, MIDDLE, "SE_SW" if grid.arrangement.staggers_rows else "S")
        elif terrain != OPEN:
            edit.paint(terrain, MIDDLE)
    require_choice("style", style, STYLES)
    drawn_in = FALLBACK_STYLE if STYLES[style].needs_source_art else style
    picture = api.lay_out(sample, style=drawn_in, frame=False)
    (x, y), half = picture.center(MIDDLE), picture.cell_size * SPAN / 2
    left, top, right, bottom = (round(edge) for edge in (x - half, y - half, x + half, y + half))
    return png_of(picture.draw((left, top, right, bottom)))
