"""Small pictures for the page's panels: of all that can be painted, and of seeds' maps."""

from collections.abc import Iterable, Mapping
from typing import Any

from PIL import Image

from tilewright import api
from tilewright.board import ICONS, OPEN, Board
from tilewright.board.furniture import PIECES
from tilewright.board.markers import FURNITURE
from tilewright.drawing.icons import icon_sprite
from tilewright.drawing.picture import Picture, png_of
from tilewright.drawing.registry import FALLBACK_STYLE, STYLES
from tilewright.editor import user_tiles
from tilewright.errors import InputError, require_choice
from tilewright.grid import CellSet, Grid, Window
from tilewright.log import collected_notes

SIDE, MIDDLE = 5, (2, 2)
# The swatch is this many cells wide.
SPAN = 1.5
ICON_SIDE, THUMBNAIL_SIDE = 64, 280
# The smallest scale at which the atlas still shows its art.
THUMBNAIL_SCALE = 0.27
MAX_CELLS_PREVIEWED = 2**14


def swatch(board: Board, query: Mapping[str, str]) -> bytes:
    """The PNG of the `tile`, `sheet`, `icon`, `piece` or `terrain` that the query names."""
    style = query.get("style", "")
    if "tile" in query:
        return user_tiles.brush_picture(board, query["tile"])
    if "sheet" in query:
        return user_tiles.sheet_picture(
            board, int(query["sheet"]) if query["sheet"].isdecimal() else -1
        )
    if "icon" in query:
        require_choice("icon", query["icon"], ICONS)
        return png_of(Image.fromarray(icon_sprite(query["icon"], ICON_SIDE, "color").pixels))
    if "piece" in query:
        return _of_piece(board, query["piece"], style)
    return of_terrain(board, query.get("terrain", ""), style)


def _of_piece(board: Board, piece: str, style: str) -> bytes:
    require_choice("piece of furniture", piece, PIECES)
    rows, cols = (1, 1) if board.grid.is_hex else PIECES[piece].size
    sample = Board(Grid(SIDE, SIDE, board.grid.layout))
    cells = CellSet.of_window(Window(1, 1, 1 + rows, 1 + cols)).cells
    with sample.edit() as edit:
        edit.set_attribute(FURNITURE, cells, piece)
    picture = _lay_out(sample, board, style if style in ("print", "tileset") else "ink")
    return _cut_out(picture, picture.centers(cells.array).mean(axis=0), max(rows, cols) + 0.2)


def _lay_out(sample: Board, board: Board, style: str) -> Picture:
    require_choice("style", style, STYLES)
    if style == "tileset":
        with collected_notes():  # of what the tileset lacks, which the swatch shows
            return api.lay_out(sample, tileset=user_tiles.tileset_of(board), frame=False, scale=2)
    return api.lay_out(
        sample, style=FALLBACK_STYLE if STYLES[style].needs_source_art else style, frame=False
    )


def _cut_out(picture: Picture, middle: Iterable[float], cells: float) -> bytes:
    (x, y), half = middle, picture.cell_size * cells / 2
    left, top, right, bottom = (round(edge) for edge in (x - half, y - half, x + half, y + half))
    return png_of(picture.draw((left, top, right, bottom)))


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
    picture = _lay_out(sample, board, style)
    return _cut_out(picture, picture.center(MIDDLE), SPAN)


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
