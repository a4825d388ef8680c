"""`Focus`: laying a scene out for a few cells, at a cost that does not grow with the map.

A style reads the cells near the focus from `scene.part`. What depends on the whole map it asks for
with `scene.fact`, which answers from an earlier scene.
"""

from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tilewright.board import Board
from tilewright.board.markers import FURNITURE
from tilewright.grid import Window
from tilewright.scene.geography import Regions

if TYPE_CHECKING:
    from tilewright.scene.scene import Scene

# How far beyond the focus a style may read, in cells.
MARGIN = 8
# Furniture may overhang this many cells.
FURNITURE_REACH = 2

SpriteCaches = dict[Hashable, Callable[..., Any]]


class Focus(NamedTuple):
    """Only the cells of `window` will be painted, and `basis` answers for the whole map.

    A basis itself has neither. It is never painted, but its names are placed.
    """

    window: Window | None
    basis: "Scene | None"
    # Those of the whole map, which take long to find.
    regions: Mapping[str, Regions]
    # They outlive the painter, and serve the next one of the same style and size.
    sprite_caches: SpriteCaches

    def cells_to_read(self, board: Board, margin: int = MARGIN) -> Window:
        if self.window is None:
            return Window(0, 0, 1, 1)
        near = self.window.grown(FURNITURE_REACH).within(board.grid.window)
        return self.window.grown(margin).joined(_with_furniture(board, near).grown(1))


def _with_furniture(board: Board, window: Window) -> Window:
    """Grown to hold all like furniture that adjoins its own, as that may be one long piece."""
    if FURNITURE not in board.attribute_names:
        return window
    is_set, names = board.has_attribute(FURNITURE), board.attribute(FURNITURE)
    on_rim = is_set[window.slices].copy()
    on_rim[1:-1, 1:-1] = False
    stack = [(row, col) for row, col in (np.argwhere(on_rim) + window[:2]).tolist()]
    found, (rows, cols) = set(stack), board.shape
    while stack:
        row, col = stack.pop()
        for cell in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            is_new = cell not in found and 0 <= cell[0] < rows and 0 <= cell[1] < cols
            if is_new and is_set[cell] and names[cell] == names[row, col]:
                found.add(cell)
                stack.append(cell)
    if not found:
        return window
    down, across = zip(*found, strict=True)
    return window.joined(Window(min(down), min(across), max(down) + 1, max(across) + 1))
