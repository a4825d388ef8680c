"""Commands that paint a Tiled map with its own tiles."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Edit
from tilewright.editor.commands.base import Command, RowCol, SomeCells
from tilewright.editor.commands.secrets import hiding_new_ways
from tilewright.editor.painting import flood
from tilewright.editor.tile_terrain import update_terrain
from tilewright.editor.user_tiles import (
    ERASER,
    MapTiles,
    brush_at,
    map_tiles,
    palette_of,
    tiled_source,
)
from tilewright.errors import InputError, quote
from tilewright.grid import Cells, CellsLike
from tilewright.io.tiled import gids, wang
from tilewright.io.tiled.layers import read_gids, write_gids


class PaintTiles(Command, tag="paint_tiles"):
    """With no `layer`, it paints the brush's usual one, or erases each cell's topmost tile."""

    brush: str
    layer: str
    cells: SomeCells

    def apply(self, board: Board, edit: Edit) -> None:
        _paint(board, edit, self.brush, self.layer, _distinct(board, self.cells))


class FillTiles(Command, tag="fill_tiles"):
    """Paint the connected cells with this one's tile. To a terrain brush, variants are alike."""

    brush: str
    layer: str
    cell: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        tiles, cell = map_tiles(board), board.cell(self.cell)
        if self.brush != ERASER or self.layer:
            layer = _chosen_layer(tiles, self.brush, self.layer)
        elif topmost := brush_at(board, cell):
            layer = topmost[1]
        else:
            return
        for start in map(tuple, tiles.cells_on(layer, np.array([cell]))):
            used, keys = gids.unique(read_gids(board, layer) & np.uint32(gids.ID_BITS))
            kinds: list[object] = used.tolist()
            if brush := tiles.wang_brushes.get(self.brush):
                kinds = [brush.tiles.colors_of(gid) or gid for gid in used.tolist()]
            is_alike = np.array([kind == kinds[keys[start]] for kind in kinds])[keys]
            cells = flood(board.grid, is_alike, start).array + tiles.offsets[layer]
            _paint(board, edit, self.brush, layer, cells)


def follow_tiles(board: Board, edit: Edit, cells: CellsLike) -> None:
    """Give cells the terrain and the cost that their tiles mean, once `edit` has changed those.

    It does nothing on a board with no tile layers.
    """
    if source := tiled_source(board):
        listed = _distinct(board, cells)
        for layer in source.meanings.layers:  # a cell with no tile holds 0, as when it is read
            present = read_gids(board, layer, tuple(listed.T))
            if palette_of(board):
                map_tiles(board).check_own(present)
            write_gids(edit, layer, listed, present)
        update_terrain(board, edit, listed, since=0)


def turn_tiles(board: Board, edit: Edit, cells: CellsLike, turns: int, is_mirrored: bool) -> None:
    """Mirror each tile left to right, and then turn it clockwise by quarters, or on hexes sixths.

    Call `follow_tiles` afterwards, as a tile's collision shapes turn with it.
    """
    if source := tiled_source(board):
        listed = _distinct(board, cells)
        for layer in source.meanings.layers:
            used, keys = np.unique(read_gids(board, layer, tuple(listed.T)), return_inverse=True)
            turned = [gids.turned(gid, turns, is_mirrored, board.grid) for gid in used.tolist()]
            write_gids(edit, layer, listed, np.array(turned, np.uint32)[keys])


def painted_over(board: Board) -> NDArray[np.bool_]:
    """The cells that were painted with our terrains, which `follow_tiles` would replace."""
    source = tiled_source(board)
    return source.painted_over(board, board.grid.window) if source else np.zeros(board.shape, bool)


def _distinct(board: Board, cells: CellsLike) -> NDArray[Any]:
    rows, cols = board._addresses.cells(cells).array.astype(np.intp).T
    return np.stack(np.divmod(np.unique(rows * board.grid.cols + cols), board.grid.cols), axis=1)


def _chosen_layer(tiles: MapTiles, brush: str, layer: str) -> str:
    if layer and layer not in tiles.palette.layers:
        raise InputError(f"This map has no layer {quote(layer)}. Pick one from the palette.")
    return layer or tiles.usual_layer(brush)


def _paint(board: Board, edit: Edit, brush: str, layer: str, cells: NDArray[Any]) -> None:
    """`cells` are where the tiles are to show, which on a layer with an offset is not their own."""
    tiles, since = map_tiles(board), len(edit._changes)
    gid = tiles.gid_of(brush)
    if gid or layer:
        layer = _chosen_layer(tiles, brush, layer)
        places = tiles.cells_on(layer, cells)
        painted = np.full(len(places), gid, np.uint32)
        if len(places) and (terrain := tiles.wang_brushes.get(brush)):
            places, painted = wang.paint(
                terrain.tiles,
                terrain.color,
                places,
                board.grid,
                lambda cell: int(read_gids(board, layer, cell)),
            )
        is_new = painted != read_gids(board, layer, tuple(places.T))
        if is_new.any():
            write_gids(edit, layer, places[is_new], painted[is_new])
    else:
        _erase_topmost(board, edit, tiles, cells)
    on_map = cells[((cells >= 0) & (cells < board.shape)).all(axis=1)]
    with hiding_new_ways(board, edit, Cells(on_map)):
        update_terrain(board, edit, on_map, since)


def _erase_topmost(board: Board, edit: Edit, tiles: MapTiles, cells: NDArray[Any]) -> None:
    for layer in reversed(tiles.visible_layers):
        places = tiles.cells_on(layer, cells)
        erased = places[read_gids(board, layer, tuple(places.T)) != 0]
        if len(erased):
            write_gids(edit, layer, erased, np.zeros(len(erased), np.uint32))
            numbering = (board.grid.cols, 1)
            cells = cells[~np.isin(cells @ numbering, (erased + tiles.offsets[layer]) @ numbering)]
