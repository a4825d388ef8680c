"""Finds where a scene differs from the one that was shown before it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Place, Room
from tilewright.board.changes import windows_over
from tilewright.board.difference import differing
from tilewright.grid import Cell, Flags, Window
from tilewright.scene.scene import Scene

# So many changed cells get a window for each square of BLOCK cells a side that holds any.
MOST_CELLS_FOLLOWED, BLOCK = 500, 8


class Changes(NamedTuple):
    """`windows` cover the cells that differ in terrain, attributes, markers, places or fog.

    There are none if only rooms differ. They mean nothing unless the scenes `are_comparable`.
    """

    windows: list[Window]
    are_comparable: bool = True
    # Whether it is the same board, and only its terrain and attributes differ.
    are_in_planes: bool = False


class _Snapshot(NamedTuple):
    """Enough to tell that a board was edited. Unchanged parts compare by identity, at no cost."""

    version: int
    markers: dict[str, tuple[Cell, ...]]
    places: tuple[Place, ...]
    rooms: tuple[Room, ...]
    terrains: object
    attribute_types: dict[str, np.dtype[Any]]

    @classmethod
    def of(cls, board: Board) -> "_Snapshot":
        types = {name: board.attribute(name).dtype for name in board.attribute_names}
        markers, terrains = dict(board.markers.items()), board._contents.terrains
        return cls(board.version, markers, board.places, board.rooms, terrains, types)


class ChangeTracker:
    """`shown` is the latest scene, under its fog."""

    def __init__(self, scene: Scene) -> None:
        self._take(scene)

    def _take(self, scene: Scene) -> None:
        self.shown = scene.under_fog()
        self._given, self._given_state = scene, _Snapshot.of(scene.board)
        self._shown_state = _Snapshot.of(self.shown.board)

    def changes(self, scene: Scene) -> Changes | None:
        """Since the last call, or None if it is the same scene and its board was not edited."""
        if scene is self._given and _Snapshot.of(scene.board) == self._given_state:
            return None
        old, before = self.shown, self._shown_state
        self._take(scene)
        new, after = self.shown, self._shown_state
        if before.terrains != after.terrains or not _are_comparable(old, new):
            return Changes([], are_comparable=False)
        # A wider type changes the text of every number.
        types = before.attribute_types.items()
        if any(after.attribute_types.get(name, each) != each for name, each in types):
            return Changes([new.board.grid.window])
        windows = old.board.changes_since(before.version)[1]
        if new.board is not old.board:
            windows += _windows_over(np.argwhere(_differing_cells(old, new)))
        if cells := list(_moved_cells(before, after)):
            windows += _windows_over(np.array(cells))
        are_in_planes = new.board is old.board and not cells and before.rooms == after.rooms
        return Changes(windows, are_in_planes=are_in_planes)


def _windows_over(cells: NDArray[np.intp]) -> list[Window]:
    """A few cells are followed closely, so that a moved marker does not spoil all on its way."""
    if len(cells) > MOST_CELLS_FOLLOWED:
        return windows_over((cells[:, 0], cells[:, 1]))
    by_block: dict[tuple[int, int], Window] = {}
    for row, col in cells.tolist():
        key, window = (row // BLOCK, col // BLOCK), Window(row, col, row + 1, col + 1)
        by_block[key] = window.joined(by_block.get(key, window))
    return list(by_block.values())


def _are_comparable(old: Scene, new: Scene) -> bool:
    """A wave's colors or a tint's may change all over the map with any cell that is shown."""
    if _results(old) or _results(new):
        is_same = list(map(id, _results(old))) == list(map(id, _results(new)))
        return is_same and old.board is new.board
    first, second = (
        (each.board.grid, each.board.edges, each.is_for_players, each.is_under_fog)
        for each in (old, new)
    )
    return first == second


def _results(scene: Scene) -> list[object]:
    single = (scene.wave, scene.field, scene.sight, scene.moves)
    return [*scene.routes, *scene.searches, *scene.tints, *(x for x in single if x is not None)]


def _differing_cells(old: Scene, new: Scene) -> Flags:
    first, second = old.board, new.board
    differs = differing(first, second, is_exact=True)
    for name in {*first.attribute_names, *second.attribute_names}:
        was_set, is_set = first.has_attribute(name), second.has_attribute(name)
        differs |= was_set != is_set
        if (on_both := was_set & is_set).any():
            differs[on_both] |= first.attribute(name)[on_both] != second.attribute(name)[on_both]
    if old.fog is not None and new.fog is not None:
        differs |= (old.fog.is_seen != new.fog.is_seen) | (old.fog.is_known != new.fog.is_known)
    return differs


def _moved_cells(before: _Snapshot, after: _Snapshot) -> Iterator[Cell]:
    """Where a marker or a place came, went or changed."""
    for name in before.markers.keys() | after.markers.keys():
        was_on, is_on = before.markers.get(name, ()), after.markers.get(name, ())
        if was_on is not is_on:
            earlier, later = set(was_on), set(is_on)
            yield from (*(later - earlier), *(earlier - later))
    if before.places is not after.places:
        yield from (place.cell for place in set(before.places).symmetric_difference(after.places))
