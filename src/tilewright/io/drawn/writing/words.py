"""Each cell of a board in the words that `symbols` reads."""

import numpy as np
from numpy.typing import NDArray

from tilewright.board import STANDARD_TERRAINS, Board
from tilewright.board.brushes import area_masks
from tilewright.board.contents import MaskPlane
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.board.markers import ROUTE_MARKER, STOCK
from tilewright.grid import Cells, Window
from tilewright.io.drawn.fences import FENCE
from tilewright.io.drawn.symbols import (
    COST_PREFIX,
    STOCK_PREFIX,
    WALL_WORD,
    marker_word,
    number_text,
)
from tilewright.scene import Scene

Texts = NDArray[np.object_]


def board_with_routes(scene: Scene) -> Board:
    """The board as text and CSV hold it. The scene's routes replace any that was saved before."""
    if not scene.routes:
        return scene.board
    board = scene.board.copy()
    cells = sorted(cell for route in scene.routes for cell in route.cells[1:-1])
    with board.edit() as edit:
        edit.unmark(ROUTE_MARKER)
        edit.mark(ROUTE_MARKER, Cells(cells))
    return board


def place_of(board: Board) -> Window:
    """Where a board lies on a sheet: at its own addresses, unless they are before A1."""
    window = board.grid.window
    return window.moved(*board.origin) if min(board.origin) >= 0 else window


def describe(
    board: Board,
    bordered: NDArray[np.uint16] | None = None,
    *,
    bare_costs: bool = True,
    with_stock: bool = False,
) -> Texts:
    """The text for every cell.

    `bordered` are the masks of the fences that the file shows as borders, and that need no words.
    With `bare_costs`, a cost is a plain number where that cannot be misread.
    """
    cells = np.full(board.shape, "", object)
    layers = board.layers()
    if bordered is not None and FENCE in layers:
        layers[FENCE] = layers[FENCE] & ~bordered
    _describe_terrain(cells, board, layers)
    for name, places in sorted(board.markers.items()):
        _append(cells, Cells(places).indices, marker_word(name))
    is_bare = bare_costs and _are_costs_plain(cells, board)
    _describe_numbers(cells, board, ENTRY_COST, "" if is_bare else COST_PREFIX)
    if with_stock:
        _describe_numbers(cells, board, STOCK, STOCK_PREFIX)
    return cells


def _append(cells: Texts, place: object, words: str | Texts) -> None:
    earlier = cells[place]  # type: ignore[call-overload]
    earlier[earlier != ""] += " "
    cells[place] = earlier + words  # type: ignore[call-overload]


def _describe_terrain(cells: Texts, board: Board, layers: dict[str, MaskPlane]) -> None:
    grid = board.grid
    for name, masks in layers.items():
        is_implied = np.zeros(board.shape, bool)
        # The user's own terrain always has its mask, as its bare name might be another symbol.
        if board.terrains[name].kind == "area" and name in STANDARD_TERRAINS:
            painted = area_masks(grid, masks != 0, board.edges == "continue")
            is_implied = (masks != 0) & (masks == painted)
            _append(cells, is_implied, WALL_WORD if name == "wall" else name)
        is_stated = (masks != 0) & ~is_implied
        words = [f"{name}:{grid.mask_name(mask)}" for mask in range(1, grid.center_mask + 1)]
        _append(cells, is_stated, np.array(words, object)[masks[is_stated] - 1])


def _are_costs_plain(cells: Texts, board: Board) -> bool:
    """Bare numbers are what people expect, but a 0, or a 1 beside blanks, would read as a wall."""
    if ENTRY_COST not in board.attribute_names:
        return False
    is_priced = board.has_attribute(ENTRY_COST)
    values = board.attribute(ENTRY_COST)[is_priced]
    return bool(
        (np.isfinite(values) & (values > 0)).all()
        and ((is_priced | (cells != "")).all() or (values != 1).all())
    )


def _describe_numbers(cells: Texts, board: Board, attribute: str, prefix: str) -> None:
    if attribute in board.attribute_names:
        is_set = board.has_attribute(attribute)
        values = board.attribute(attribute)[is_set].astype(float).tolist()
        _append(cells, is_set, np.array([prefix + number_text(each) for each in values], object))
