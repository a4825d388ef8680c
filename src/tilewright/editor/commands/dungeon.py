"""Commands that build a dungeon: rooms, corridors, doors and locks."""

from itertools import count

from tilewright.board import OPEN, Board, Edit, Outline, markers
from tilewright.board.queries import has_numbers
from tilewright.board.rooms import outline_around
from tilewright.editor import digging
from tilewright.editor.commands.base import Command, RowCol, SomeCells
from tilewright.editor.commands.secrets import hiding_new_ways, keeping_secret
from tilewright.editor.digging import CORRIDOR, DOOR, LOCKED_DOOR
from tilewright.editor.painting import (
    clear_attributes,
    is_cut_from_rock,
    is_obstacle,
    is_tagged,
    overlapping_rooms,
    paint,
    terrain_flags,
)
from tilewright.errors import InputError
from tilewright.grid import Cell, Cells, CellSet

SMALLEST_ROOM = 2


class AddRoom(Command, tag="add_room"):
    """Clear the floor between two corner cells. A room that it overlaps grows by it."""

    first: RowCol
    last: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        window = CellSet([board.cell(self.first), board.cell(self.last)]).window
        cells = CellSet.of_window(window)
        overlapped = overlapping_rooms(board, cells)
        if len(overlapped) > 1:
            raise InputError("That would overlap two rooms. To join them, use the Corridor tool.")
        if overlapped:
            joined = Cells([*cells, *board.rooms[overlapped[0]].cells])
            reshape_room(board, edit, overlapped[0], outline_around(joined))
            return
        if min(window.shape) < SMALLEST_ROOM:
            raise InputError(
                "Drag across the cells of a new room, or click a room's corner to notch it."
            )
        with hiding_new_ways(board, edit, cells.cells):
            digging.dig_floor(board, edit, cells, cells)
        edit.add_room(markers.ROOM, Outline.rectangle(*window[:2], *window.shape))


class NotchRoom(Command, tag="notch_room"):
    index: int
    corner: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        outline = _outline_of(board, self.index)
        try:
            notched = outline.notch(self.corner)
        except InputError:
            raise InputError("That corner is too tight to notch. Choose another.") from None
        reshape_room(board, edit, self.index, notched)


class ResizeRoom(Command, tag="resize_room"):
    """Push some of its `walls`, each as far as `by` goes across it."""

    index: int
    walls: list[int]
    by: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        before = _outline_of(board, self.index)
        corners, (down, right) = [list(corner) for corner in before.corners], self.by
        for number in {number % len(corners) for number in self.walls}:
            axis, distance = (0, down) if before.walls[number].right else (1, right)
            for end in (number, (number + 1) % len(corners)):
                moved = before.corners[end][axis] + distance
                corners[end][axis] = min(max(moved, 0), board.shape[axis])
        distinct = [
            (row, col) for n, (row, col) in enumerate(corners) if [row, col] != corners[n - 1]
        ]
        try:
            after = Outline(distinct)
        except InputError:
            after = None
        if after is None or after._clockwise_area * before._clockwise_area <= 0:
            raise InputError("A wall cannot pass another wall of its room. Drag it less far.")
        reshape_room(board, edit, self.index, outline_around(after.cells))


def _outline_of(board: Board, index: int) -> Outline:
    if not 0 <= index < len(board.rooms):
        raise InputError("That room is no longer there. Select it again.")
    return board.rooms[index].outline


def reshape_room(board: Board, edit: Edit, index: int, outline: Outline) -> None:
    """Its doors go with its walls, and every way into it still leads there."""
    room, is_rock = board.rooms[index], is_cut_from_rock(board)
    before, after = CellSet(room.cells), CellSet(outline.cells)
    gained = CellSet([cell for cell in after if cell not in before])
    lost = CellSet([cell for cell in before if cell not in after])
    if set(overlapping_rooms(board, gained)) - {index}:
        raise InputError("That would overlap another room. Leave a wall between them.")
    exits = {
        (cell, side): board._crop_contents(CellSet(cell).window)
        for cell, side in digging.exits_of(board, before)
        if cell in after or not after.among(digging.straight_neighbors(board.grid, cell))
    }
    around = digging.corridor_bounds(board.grid, [*before, *after, *(cell for cell, _ in exits)])
    with hiding_new_ways(board, edit, around.cells), keeping_secret(board, edit, index):
        edit._change_room(index, outline=outline)
        digging.fill_in(board, edit, lost, is_rock=is_rock)
        digging.dig_floor(board, edit, gained, after)
        for name in (markers.ROUGH, markers.DARK, markers.SECRET):
            if has_numbers(board, name) and board.attribute(name)[room.cells.indices].all():
                edit.set_attribute(name, gained.cells, True)
        for (cell, side), held in exits.items():
            _move_exit(board, edit, cell, side, held, after)


def _move_exit(board: Board, edit: Edit, cell: Cell, side: int, held: Board, room: CellSet) -> None:
    """To the wall of a room that swallowed it or left it behind. `held` is what it had."""
    doorway = _doorway_in_line(board, cell, side, room)
    if cell not in room:
        nearest = min(room, key=lambda other: board.grid.distance(other, cell))
        digging.dig_corridor(board, edit, cell, doorway or nearest, keeps_apart=False)
    if not (is_tagged(held, (0, 0), "door") or markers.SECRET in held.attribute_names):
        return
    if doorway is None or is_tagged(board, doorway, "wall"):
        if cell in room:
            raise InputError("That would leave a door of this room with no wall. Drag it less far.")
        return
    clear_attributes(board, edit, [markers.SECRET], Cells(cell))
    paint(board, edit, OPEN, Cells([cell, doorway]))
    if cell not in room:
        paint(board, edit, CORRIDOR, Cells(cell))
    for name in held.layers():
        edit.paint(name, doorway)
    for name in filter(markers.is_lock, held.markers):
        edit.unmark(name, cell)
        edit.mark(name, doorway)
    if markers.SECRET in held.attribute_names:
        edit.set_attribute(markers.SECRET, doorway, held.attribute(markers.SECRET).item())


def _doorway_in_line(board: Board, cell: Cell, outward: int, room: CellSet) -> Cell | None:
    """The cell just outside a room, straight out from an earlier exit or straight in from it."""
    grid, was_swallowed = board.grid, cell in room
    side = outward if was_swallowed else grid._opposite_side(outward)
    for _ in range(max(grid.shape)):
        other = grid._across(cell, side)
        if other is None:
            break
        if (other in room) != was_swallowed:
            return other if was_swallowed else cell
        cell = other
    return None


class DigCorridor(Command, tag="dig_corridor"):
    first: RowCol
    last: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        first, last = board.cell(self.first), board.cell(self.last)
        if first != last:
            first, last = (
                digging.snapped_to_floor(board, *ends) for ends in ((first, last), (last, first))
            )
        with hiding_new_ways(board, edit, digging.corridor_bounds(board.grid, [first, last]).cells):
            digging.dig_corridor(board, edit, first, last, keeps_apart=False)


class SetDoor(Command, tag="set_door"):
    """With no terrain, an open doorway is left."""

    terrain: str
    cells: SomeCells

    def apply(self, board: Board, edit: Edit) -> None:
        cells = board._addresses.cells(self.cells)
        locks = {
            name: cell
            for cell in cells
            for name in board.tile(cell).markers
            if markers.is_lock(name)
        }
        with hiding_new_ways(board, edit, cells):
            paint(board, edit, OPEN, cells)
            paint(board, edit, self.terrain or CORRIDOR, cells)
        for name in locks:
            if is_tagged(board, cells[0], "locked", "secret"):
                edit.mark(name, cells)
            else:
                _remove_lock(board, edit, name, cells)


class ToggleLock(Command, tag="toggle_lock"):
    """Lock a door with a new number, or unlock it and take its key away."""

    cells: SomeCells

    def apply(self, board: Board, edit: Edit) -> None:
        cells = board._addresses.cells(self.cells)
        locks = list(filter(markers.is_lock, board.tile(cells[0]).markers))
        for name in locks:
            _remove_lock(board, edit, name, cells)
        if not is_tagged(board, cells[0], "secret"):
            paint(board, edit, OPEN, cells)
            paint(board, edit, DOOR if locks else LOCKED_DOOR, cells)
        if not locks:
            names = (f"{markers.LOCK_PREFIX}{number}" for number in count(1))
            edit.mark(next(name for name in names if name not in board.markers), cells)


def _remove_lock(board: Board, edit: Edit, name: str, cells: Cells) -> None:
    edit.unmark(name, cells)
    if name not in board.markers:
        edit.unmark(markers.key_to(name))


class PutKey(Command, tag="put_key"):
    """That of a lock which has none, or else move the latest lock's."""

    cell: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        keys = [markers.key_to(name) for name in board.markers if markers.is_lock(name)]
        if not keys:
            raise InputError("Click a door first, to lock it. Then click where its key lies.")
        if terrain_flags(board, Cells(board.cell(self.cell)), is_obstacle).any():
            raise InputError("A key must lie on the floor. To lock a door, click the door.")
        key = max(keys, key=lambda key: (key not in board.markers, len(key), key))
        edit.unmark(key)
        edit.mark(key, self.cell)
