"""Small pictures for the page's panels: of each terrain, and of the maps that seeds give."""

from typing import Any

from tilewright import api
from tilewright.board import OPEN, Board
from tilewright.drawing.picture import png_of
from tilewright.drawing.registry import FALLBACK_STYLE, STYLES
from tilewright.errors import InputError, require_choice
from tilewright.grid import Grid

SIDE, MIDDLE = 5, (2, 2)
# The swatch is this many cells wide.
SPAN = 1.5
THUMBNAIL_SIDE = 280
# The smallest scale at which the atlas still shows its art.
THUMBNAIL_SCALE = 0.27
MAX_CELLS_PREVIEWED = 2**14


def of_terrain(board: Board, terrain: str, style: str) -> bytes:
    """A swatch, drawn as the map itself is."""
    require_choice("terrain", terrain, board.terrains)
    shown, grid = board.terrains[terrain], Grid(SIDE, SIDE, board.grid.layout)
    sample = Board(grid, terrains=[shown])
    with sample.edit() as edit:
        if "door" in shown.tags and not grid.is_hex:
            edit.paint("wall", [(2, 1), (2, 3)])
        if shown.kind == "line":
            edit.link(terrain, grid.line((2, 0), (2, SIDE - 1)))
        elif shown.kind == "side" and "river" in shown.tags:
            # Along the border with the row that the middle cell has the most sides on.
            row = max((3, 1), key=lambda row: len(_sides_toward(grid, MIDDLE, row)))
            for col in range(SIDE):
                edit.set_mask(terrain, (2, col), "_".join(_sides_toward(grid, (2, col), row)))
        elif shown.kind == "side":
            edit.set_mask(terrain, MIDDLE, "SE_SW" if grid._layout_table.staggers_rows else "S")
        elif terrain != OPEN:
            edit.paint(terrain, MIDDLE)
    require_choice("style", style, STYLES)
    drawn_in = FALLBACK_STYLE if STYLES[style].needs_source_art else style
    picture = api.lay_out(sample, style=drawn_in, frame=False)
    (x, y), half = picture.center(MIDDLE), picture.cell_size * SPAN / 2
    left, top, right, bottom = (round(edge) for edge in (x - half, y - half, x + half, y + half))
    return png_of(picture.draw((left, top, right, bottom)))


def _sides_toward(grid: Grid, cell: tuple[int, int], row: int) -> list[str]:
    """Those whose neighbor is in that row, without a square's diagonals."""
    beside = ((side, grid.neighbor(cell, side)) for side in grid.directions)
    return [
        side for side, to in beside if to and to[0] == row and (grid.is_hex or to[1] == cell[1])
    ]


def of_seed(generator: str, seed: int, options: dict[str, Any]) -> bytes:
    rows, cols = options.get("rows"), options.get("cols")
    if isinstance(rows, int) and isinstance(cols, int) and rows * cols > MAX_CELLS_PREVIEWED:
        raise InputError("This map is too large to preview.")
    board = api.generate(generator, seed=seed, **options)
    image = api.render(board, frame=False, scale=THUMBNAIL_SCALE)
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    return png_of(image)
