"""Brings a board's terrain and costs up to date with the tiles that an edit has changed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Edit
from tilewright.board.changes import AttributeChange, Selection, windows_over
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.board.queries import is_beside
from tilewright.editor.user_tiles import tiled_source
from tilewright.grid import Flags, Window
from tilewright.io.tiled.layers import flips_attribute, with_flips
from tilewright.io.tiled.meaning import TileMeanings, within
from tilewright.scene.source_art import differing_in


def update_terrain(board: Board, edit: Edit, cells: NDArray[Any], since: int) -> None:
    """`cells` take what their tiles mean. Others follow too, unless they were painted over.

    The tiles were changed by the edit's changes from the index `since` on.
    """
    source = tiled_source(board)
    assert source is not None
    meanings = source.meanings
    names = {*meanings.layers, *map(flips_attribute, meanings.layers)}
    changes = [
        change
        for change in edit._changes[since:]
        if isinstance(change, AttributeChange) and change.name in names
    ]
    if changes:
        board.attachments[source.format] = source.with_terrain_up_to_date()
    retiled = [_rows_and_cols(each.selection) for each in changes if each.name in meanings.layers]
    rows, cols = np.hstack([cells.T, *retiled])
    for window in windows_over((rows, cols)):
        _update_around(board, edit, meanings, window, cells, changes)


def _update_around(
    board: Board,
    edit: Edit,
    meanings: TileMeanings,
    window: Window,
    cells: NDArray[Any],
    changes: Sequence[AttributeChange],
) -> None:
    near = meanings.around(window)
    context = meanings.around(near)
    new = meanings.read(context, meanings.tiles_on(board, context))
    earlier = {
        name: with_flips(
            *(_before(board, n, context, changes) for n in (name, flips_attribute(name)))
        )
        for name in meanings.layers
    }
    old, whole = meanings.read(context, earlier), new.grid.window
    is_stroke, is_near = np.zeros((2, *context.shape), bool)
    is_stroke[_inside(cells.T, context)[0]] = True
    is_near[within(near, context).slices] = True

    # Moving a road unlinks its neighbors, so links do not tell whether a cell was painted over.
    follows = ~differing_in(old, whole, board, context, ignores_links=True)
    follows &= differing_in(old, whole, new, whole) | is_beside(new.grid, is_stroke, corners=True)
    _copy_terrain(board, edit, new, context, is_near & (is_stroke | follows))

    present, wanted = _costs(board, context), _costs(new, whole)
    is_stale = is_near & (present != wanted) & (is_stroke | (present == _costs(old, whole)))
    if (is_free := is_stale & (wanted == 0)).any():
        edit.clear_attribute(ENTRY_COST, np.argwhere(is_free) + context[:2])
    if (is_priced := is_stale & (wanted != 0)).any():
        edit.set_attribute(ENTRY_COST, np.argwhere(is_priced) + context[:2], wanted[is_priced])


def _copy_terrain(board: Board, edit: Edit, part: Board, window: Window, cells: Flags) -> None:
    """From a board that covers the window, on some of its cells."""
    for terrain in part.own_terrains:
        if terrain.name not in (each.name for each in board.own_terrains):
            edit.define(terrain)
    present, wanted = board.layers(window), part.layers()
    blank = np.zeros(window.shape, np.uint16)
    for name in dict.fromkeys([*present, *wanted]):
        before, after = present.get(name, blank), wanted.get(name, blank)
        is_area = board.terrains[name].kind == "area"
        if is_area:
            before, after = before != 0, after != 0
        is_stale = cells & (before != after)
        for mask in np.unique(after[is_stale]).tolist():
            chosen = np.argwhere(is_stale & (after == mask)) + window[:2]
            if is_area:
                (edit.paint if mask else edit.erase)(name, chosen)
            else:
                edit._fill_masks(name, chosen, mask)  # which takes 0, and unlinks no neighbor


def _costs(board: Board, window: Window) -> NDArray[Any]:
    if ENTRY_COST not in board.attribute_names:
        return np.zeros(window.shape)
    return board.attribute(ENTRY_COST)[window.slices]


def _before(
    board: Board, name: str, window: Window, changes: Sequence[AttributeChange]
) -> NDArray[np.int64]:
    """An attribute in a window, as it was before the changes."""
    values = np.zeros(window.shape, np.int64)
    if name in board.attribute_names:
        values[:] = board.attribute(name)[window.slices]
    for change in (each for each in reversed(changes) if each.name == name):
        place, is_inside = _inside(_rows_and_cols(change.selection), window)
        values[place] = change.before.values.ravel()[is_inside]
    return values


def _rows_and_cols(selection: Selection) -> NDArray[Any]:
    if isinstance(selection, np.ndarray):
        return np.array(selection.nonzero())
    if isinstance(selection[0], slice):
        return np.mgrid[selection].reshape(2, -1)
    return np.array(selection)


def _inside(cells: NDArray[Any], window: Window) -> tuple[tuple[Any, Any], Flags]:
    """Of rows and cols: the places in a window of those that lie in it, and which those are."""
    (rows, cols), (top, left, bottom, right) = cells, window
    is_inside = (rows >= top) & (rows < bottom) & (cols >= left) & (cols < right)
    return (rows[is_inside] - top, cols[is_inside] - left), is_inside
