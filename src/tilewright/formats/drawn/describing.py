"""Each cell of a board in the words that `symbols` reads."""

from collections.abc import Container

import numpy as np
from numpy.typing import NDArray

from tilewright.board import STANDARD_TERRAINS, Board
from tilewright.board.areas import area_masks
from tilewright.board.costs import ENTRY_COST
from tilewright.board.markers import ROUTE_MARKER
from tilewright.drawing import Scene, flat
from tilewright.formats.drawn.symbols import COST_PREFIX, WALL_WORD, marker_word, number_text
from tilewright.grid import Cells

Texts = NDArray[np.object_]


def describe(scene: Scene, *, unsaid: Container[str] = ()) -> Texts:
    """`unsaid` are terrains that the file shows in another way."""
    board = scene.board
    cells = np.full(board.shape, "", object)
    _describe_terrain(cells, board, unsaid)
    for name, places in board.markers.items():
        _append(cells, Cells(places).indices, marker_word(name))
    for route in scene.routes:
        _append(cells, route.cells[1:-1].indices, marker_word(ROUTE_MARKER))
    _describe_costs(cells, board)
    return cells


def _append(cells: Texts, place: object, words: str | Texts) -> None:
    earlier = cells[place]  # type: ignore[call-overload]
    earlier[earlier != ""] += " "
    cells[place] = earlier + words  # type: ignore[call-overload]


def _describe_terrain(cells: Texts, board: Board, unsaid: Container[str]) -> None:
    grid = board.grid
    for name, masks in board.layers().items():
        if name in unsaid:
            continue
        is_implied = np.zeros(board.shape, bool)
        # The user's own terrain always has its mask, as its bare name might be another symbol.
        if board.terrains[name].kind == "area" and name in STANDARD_TERRAINS:
            painted = area_masks(grid, masks != 0, board.edges == "continue")
            is_implied = (masks != 0) & (masks == painted)
            _append(cells, is_implied, WALL_WORD if name == "wall" else name)
        is_stated = (masks != 0) & ~is_implied
        words = [f"{name}:{grid.mask_name(mask)}" for mask in range(1, grid.center_mask + 1)]
        _append(cells, is_stated, np.array(words, object)[masks[is_stated] - 1])


def _describe_costs(cells: Texts, board: Board) -> None:
    costs = flat.own_costs(board)
    if costs is None:
        return
    is_priced = board.has_attribute(ENTRY_COST)
    values = costs[is_priced]
    # Bare numbers are what people expect, but a 0, or a 1 beside blanks, would read as a wall.
    is_plain = (np.isfinite(values) & (values > 0)).all() and (
        (is_priced | (cells != "")).all() or (values != 1).all()
    )
    prefix = "" if is_plain else COST_PREFIX
    words = [prefix + number_text(value) for value in values.tolist()]
    _append(cells, is_priced, np.array(words, object))
