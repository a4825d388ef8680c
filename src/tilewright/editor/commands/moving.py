"""Commands that move, paste and delete what is selected."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tilewright.board import OPEN, Board, Edit, Room, markers, pasting
from tilewright.board.rooms import renumbered
from tilewright.editor import digging
from tilewright.editor.commands.base import Command, RowCol
from tilewright.editor.commands.contents import SINGLE_MARKERS, is_clear_floor, no_room_for
from tilewright.editor.commands.secrets import hiding_new_ways, keeping_secret
from tilewright.editor.commands.tiles import follow_tiles, painted_over, turn_tiles
from tilewright.editor.painting import (
    background,
    clear,
    clear_attributes,
    is_cut_from_rock,
    is_obstacle,
    is_tagged,
    overlapping_rooms,
    paint,
    tag_flags,
    terrain_flags,
)
from tilewright.editor.selection import Parts, Selection, room_index
from tilewright.editor.user_tiles import tilesets_of
from tilewright.errors import InputError
from tilewright.grid import Cell, Cells, CellSet, Grid
from tilewright.grid.transform import Transform
from tilewright.io import twmap


class Placing(Struct, frozen=True):
    """Where a clip goes. See `Edit.paste`."""

    anchor: RowCol
    at: RowCol
    turns: int = 0
    mirror: bool = False

    def transform(self, source: Grid, target: Grid) -> Transform:
        return Transform(source, target, self.anchor, self.at, self.turns, self.mirror)


class Clip(NamedTuple):
    """A piece of a map, the selection within it, and the cell of the map at its top left."""

    piece: Board
    selection: Selection
    corner: RowCol
    # What tells the tilesets that its tiles' numbers count in.
    tilesets: object = None

    @classmethod
    def of(cls, board: Board, selection: Selection) -> "Clip":
        cells = selection.cells
        # The margin has a room's doors, and the far halves of fences.
        window = cells.window.grown(0 if selection.is_thing else 1).within(board.grid.window)
        piece = board._crop_contents(window)
        if selection.is_thing:
            Parts.of(board, selection).isolate(piece)
        whole = {n: board.rooms[n] for n in pasting.rooms_within(board.rooms, cells)}
        shift = Transform(board.grid, piece.grid, window[:2], (0, 0))
        own = CellSet(shift.cells(cells.cells))
        with piece.edit() as edit:
            edit.set_title("", subtitle="", cell="")
            edit.clear_attribute(markers.REVEALED, np.ones(piece.shape, bool))
            if not selection.is_thing:
                edit.set_rooms(
                    renumbered({n: pasting.moved_room(it, shift) for n, it in whole.items()})
                )
                pasting.mend_sides(edit, own)
        return cls(
            piece, Selection.of(selection.kind, own, selection.name), window[:2], tilesets_of(board)
        )

    def landing(self, board: Board, placing: Placing) -> Cells:
        """Its cells on a board. Some may be off the map."""
        return placing.transform(self.piece.grid, board.grid).cells(self.selection.cells.cells)

    def put(self, board: Board, edit: Edit, placing: Placing) -> CellSet:
        piece, selection = self.piece, self.selection
        landing = self.landing(board, placing)
        if selection.kind != "area":
            self._make_way(board, edit, CellSet(landing))
        under = pasting.on_map(board.grid, landing)[0]
        with hiding_new_ways(board, edit, under), _keeping_ground(board, edit, piece, under):
            covered = edit.paste(
                piece,
                placing.at,
                cells=selection.cells.cells,
                anchor=placing.anchor,
                turns=placing.turns,
                mirror=placing.mirror,
                over=selection.is_thing,
            )
        if selection.kind == "room":
            digging.wall_in(board, edit, CellSet(covered), CellSet(covered))
        if tile_attributes(piece):
            turn_tiles(board, edit, covered, placing.turns, placing.mirror)
            follow_tiles(board, edit, covered.array[~painted_over(board)[covered.indices]])
        return CellSet(covered)

    def _make_way(self, board: Board, edit: Edit, landing: CellSet) -> None:
        kind, cells = self.selection.kind, landing.cells
        if not board.grid.window.covers(landing.window):
            raise InputError(f"The {kind} does not fit on the map there.")
        if kind == "room" and overlapping_rooms(board, landing):
            raise InputError("That would overlap another room. Leave a wall between them.")
        if kind == "furniture" and not is_clear_floor(board, cells):
            raise no_room_for(kind)
        if kind in ("town", "marker") and terrain_flags(board, cells, is_obstacle).any():
            raise InputError(f"A {kind} needs ground that can be walked on.")
        if kind == "town" and board.has_attribute(markers.NAME)[cells[0]]:
            raise InputError("There is a town there already.")
        for name in self.piece.layers() if self.selection.is_thing else ():
            paint(board, edit, name, cells)


def tile_attributes(board: Board) -> list[str]:
    return [name for name in board.attribute_names if name.startswith(markers.TILE_PREFIXES)]


@contextmanager
def _keeping_ground(board: Board, edit: Edit, piece: Board, cells: Cells) -> Iterator[None]:
    """The fog stays where it is under a paste, and so do a map's tiles if the piece has none."""
    kept = {}
    for name in [markers.REVEALED, *([] if tile_attributes(piece) else tile_attributes(board))]:
        if (is_set := board.has_attribute(name)[cells.indices]).any():
            kept[name] = cells.array[is_set], board.attribute(name)[cells.indices][is_set]
    yield
    for name, (where, values) in kept.items():
        edit.set_attribute(name, where, values)


def _lift(board: Board, edit: Edit, selection: Selection) -> None:
    """Take a selection off the map."""
    cells = selection.cells
    if selection.is_thing:
        Parts.of(board, selection).remove(board, edit, cells.cells)
        return
    is_rock, left = is_cut_from_rock(board), background(board, cells)
    edit.set_rooms(renumbered(dict(pasting.rooms_without(board.rooms, cells))))
    with hiding_new_ways(board, edit, cells.cells):
        clear(board, edit, cells, OPEN if selection.kind == "room" else left)
    if selection.kind == "room":
        digging.fill_in(board, edit, cells, is_rock=is_rock)
    clear_attributes(board, edit, (markers.ROUGH, markers.DARK), cells.cells)
    clear_attributes(board, edit, tile_attributes(board), cells.cells)
    follow_tiles(board, edit, cells.cells)


def _close_exits(board: Board, edit: Edit, room: Selection) -> list[tuple[Cell, Cell | None]]:
    """Lift a room with its doors, and the corridors that then lead nowhere.

    Returns each exit that it had, with the cell that this led to, if any.
    """
    cells, is_rock = room.cells, is_cut_from_rock(board)
    exits = digging.exits_of(board, cells)
    rooms = digging.room_cells(board, cells.window.grown(1))
    doors = [cell for cell, _ in exits if cell not in rooms and is_tagged(board, cell, "door")]
    if doors:
        clear(board, edit, CellSet(doors))
        paint(board, edit, digging.CORRIDOR, Cells(doors))
    _lift(board, edit, room)
    ways: list[tuple[Cell, Cell | None]] = []
    for cell, _ in exits:
        around = Cells(digging.straight_neighbors(board.grid, cell))
        if cell in doors and tag_flags(board, around, "wall").all():
            digging.fill_in(board, edit, CellSet(cell), is_rock=is_rock)
            ways.append((cell, None))
        # One corridor serves for a wide opening.
        elif cell in doors or not any(board.grid.distance(cell, other) == 1 for other, _ in ways):
            ways.append((cell, digging.retract(board, edit, cell, is_rock=is_rock)))
    return ways


class Delete(Command, tag="delete"):
    selection: Selection

    def apply(self, board: Board, edit: Edit) -> None:
        if self.selection.kind == "room":
            _close_exits(board, edit, self.selection)
        else:
            _lift(board, edit, self.selection)


class Move(Command, tag="move"):
    """The anchor counts in the selection's clip. Rooms keep their numbers, and their ways in."""

    selection: Selection
    placing: Placing

    def apply(self, board: Board, edit: Edit) -> None:
        selection, clip, before = self.selection, Clip.of(board, self.selection), board.rooms
        if selection.is_thing:
            _lift(board, edit, selection)
            clip.put(board, edit, self.placing)
            return
        if selection.kind == "area":
            moved = pasting.rooms_within(before, selection.cells)
            _lift(board, edit, selection)
            clip.put(board, edit, self.placing)
            _restore_numbers(board, edit, before, moved)
            return
        index = room_index(board, selection)
        with keeping_secret(board, edit, index):
            ways = _close_exits(board, edit, selection)
            covered = clip.put(board, edit, self.placing)
            for cell, end in ways:
                self._reconnect(board, edit, clip, cell, end, covered)
            if len(board.rooms) != len(before):
                raise InputError("Another room lies within this one. Select both with a box.")
            _restore_numbers(board, edit, before, [index])

    def _reconnect(
        self, board: Board, edit: Edit, clip: Clip, exit_cell: Cell, end: Cell | None, room: CellSet
    ) -> None:
        grid, old = board.grid, Cell(*np.subtract(exit_cell, clip.corner).tolist())
        (doorway,) = self.placing.transform(clip.piece.grid, grid).cells(Cells(old))
        is_reached = end is not None and end in room
        has_wall = doorway in grid and not overlapping_rooms(board, CellSet(doorway))
        if (is_reached or not has_wall) and is_tagged(clip.piece, old, "secret", "locked"):
            raise InputError(
                "Its secret or locked door would have no wall there. Move it less far."
            )
        if is_reached:
            return
        if end is not None:
            nearest = min(room, key=lambda cell: grid.distance(cell, end))
            start = doorway if doorway in grid else nearest
            with hiding_new_ways(board, edit, digging.corridor_bounds(grid, [start, end]).cells):
                digging.dig_corridor(board, edit, start, end, keeps_apart=True)
        if has_wall and is_tagged(clip.piece, old, "door"):
            with _keeping_ground(board, edit, clip.piece, Cells(doorway)):
                edit.paste(clip.piece, doorway, cells=[old], anchor=old)


def _restore_numbers(board: Board, edit: Edit, before: tuple[Room, ...], moved: list[int]) -> None:
    """Pasting put the `moved` rooms last. If every room is still there, they go back."""
    if moved and len(board.rooms) == len(before):
        order = [*sorted(set(range(len(before))) - set(moved)), *moved]
        rooms = sorted(zip(order, board.rooms, strict=True), key=lambda pair: pair[0])
        edit.set_rooms(replace(room, links=before[index].links) for index, room in rooms)


class Paste(Command, tag="paste"):
    """`piece` is a .twmap in base64."""

    piece: str
    selection: Selection
    placing: Placing

    def apply(self, board: Board, edit: Edit) -> None:
        piece = twmap.from_base64(self.piece)
        with piece.edit() as editing:
            for name in set(SINGLE_MARKERS).intersection(board.markers):
                editing.unmark(name)
        Clip(piece, self.selection, (0, 0)).put(board, edit, self.placing)
