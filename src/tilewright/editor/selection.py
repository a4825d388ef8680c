"""What can be selected: an area, a room, or one thing on a cell, and what belongs to each."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from tilewright.board import Board, Edit, Place, markers
from tilewright.board.furniture import PIECES
from tilewright.board.nearby import block_of
from tilewright.board.queries import has_name_of_cell
from tilewright.board.secrets import secret_corridors
from tilewright.board.terrain import Tag
from tilewright.drawing.ink.contents import pieces_of
from tilewright.editor.painting import TOWN_ATTRIBUTES, clear_attributes, erase_terrain, is_tagged
from tilewright.errors import InputError
from tilewright.grid import Cell, Cells, CellSet
from tilewright.scene.players import is_public_marker

Kind = Literal["area", "room", "town", "place", "marker", "furniture", "fixture"]
FIXTURE_TAGS: tuple[Tag, ...] = ("door", "stairs", "trap")
# Of furniture that was dragged out longer than this, a click selects only a part.
LONGEST_PIECE = 12


class Selection(Struct, frozen=True):
    """`runs` are a row, a first col and the col after the last. `name` is a marker's or place's."""

    kind: Kind
    runs: tuple[tuple[int, int, int], ...]
    name: str = ""

    @classmethod
    def of(cls, kind: Kind, cells: CellSet, name: str = "") -> "Selection":
        top, left = cells.window[:2]
        edges = np.argwhere(np.diff(cells.mask, axis=1, prepend=False, append=False))
        runs = np.c_[edges[::2], edges[1::2, 1]] + (top, left, left)
        return cls(kind, tuple(map(tuple, runs.tolist())), name)

    @property
    def cells(self) -> CellSet:
        parts = [np.c_[np.full(end - col, row), np.arange(col, end)] for row, col, end in self.runs]
        return CellSet(np.concatenate(parts))

    @property
    def cell(self) -> Cell:
        """Its first."""
        return Cell(*self.runs[0][:2])

    @property
    def is_thing(self) -> bool:
        """A thing moves alone, and leaves the ground under it."""
        return self.kind not in ("area", "room")


def things_at(board: Board, cell: Cell) -> Iterator[Selection]:
    """From the top down. The last is the cell itself."""
    alone, tile = CellSet([cell]), board.tile(cell)
    is_town = markers.TOWN_MARKER in tile.markers or (
        markers.NAME in tile.attributes and is_tagged(board, cell, "town")
    )
    for place in board.places:
        if place.cell == cell and not (is_town and has_name_of_cell(board, place)):
            yield Selection.of("place", alone, place.name)
    if is_town:
        yield Selection.of("town", alone)
    for name in tile.markers:
        if name != markers.TOWN_MARKER and not markers.is_lock(name):
            yield Selection.of("marker", alone, name)
    if markers.FURNITURE in tile.attributes:
        yield Selection.of("furniture", piece_at(board, cell))
    if is_tagged(board, cell, *FIXTURE_TAGS):
        yield Selection.of("fixture", alone)
    for room in board.rooms:
        if alone.is_near(room.outline.window) and cell in room.cells:
            yield Selection.of("room", CellSet(room.cells))
    yield Selection.of("area", alone)


def piece_at(board: Board, cell: Cell) -> CellSet:
    """The cells of the piece of furniture that is drawn there."""
    name = str(board.attribute(markers.FURNITURE)[cell])
    if name in PIECES and PIECES[name].size == (1, 1):
        return CellSet([cell])
    window = CellSet([cell]).window.grown(LONGEST_PIECE).within(board.grid.window)
    for (row, col), piece in pieces_of(board._crop_contents(window)):
        cells = CellSet(
            np.argwhere(np.ones((piece.rows, piece.cols))) + np.add((row, col), window[:2])
        )
        if cell in cells:
            return cells
    return CellSet([cell])


def exists(board: Board, selection: Selection) -> bool:
    """An undo or another tab may have taken it away."""
    if selection.kind == "area":
        return board.grid.window.covers(selection.cells.window)
    return selection.cell in board.grid and selection in things_at(board, selection.cell)


def room_index(board: Board, selection: Selection) -> int:
    cells = selection.cells
    for index, room in enumerate(board.rooms):
        if room.outline.window == cells.window and room.cells == cells.cells:
            return index
    raise InputError("That room is no longer there. Select it again.")


def place_of(board: Board, selection: Selection) -> Place | None:
    """The place that is selected, or the one that holds a town's icon and note."""
    here = (place for place in board.places if place.cell == selection.cell)
    if selection.kind == "town":
        return next((place for place in here if has_name_of_cell(board, place)), None)
    return next(
        (each for each in here if selection.kind == "place" and each.name == selection.name), None
    )


def _has_more_to_hide(board: Board, cell: Cell) -> bool:
    """A cell's secret may be that of a passage, or of another thing on it."""
    is_passage = secret_corridors(board, block_of(board, cell)).item()
    return bool(is_passage) or next(things_at(board, cell)).is_thing


class Parts(NamedTuple):
    """What a thing is made of, on its cells."""

    terrains: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    markers: tuple[str, ...] = ()
    place: Place | None = None

    @classmethod
    def of(cls, board: Board, thing: Selection) -> "Parts":
        tile = board.tile(thing.cell)

        def tagged(*tags: Tag) -> tuple[str, ...]:
            return tuple(name for name in tile.terrain if board.terrains[name].tags & set(tags))

        match thing.kind:
            case "town":
                own = (*TOWN_ATTRIBUTES, markers.SECRET)
                return cls(tagged("town"), own, (markers.TOWN_MARKER,), place_of(board, thing))
            case "marker":
                variety = [thing.name] if thing.name in markers.FINDS else []
                secret = [markers.SECRET] if is_public_marker(thing.name) else []
                return cls(attributes=(*variety, *secret), markers=(thing.name,))
            case "furniture":
                return cls(attributes=(markers.FURNITURE, markers.SECRET))
            case "fixture":
                locks = tuple(filter(markers.is_lock, tile.markers))
                return cls(tagged(*FIXTURE_TAGS), (markers.TRAP, markers.SECRET), locks)
        return cls(place=place_of(board, thing))

    def remove(self, board: Board, edit: Edit, cells: Cells) -> None:
        if self.place:
            edit.remove_place(self.place)
        for name in self.terrains:
            erase_terrain(board, edit, board.terrains[name], cells)
        clear_attributes(board, edit, set(self.attributes) - {markers.SECRET}, cells)
        for name in self.markers:
            edit.unmark(name, cells)
        if markers.SECRET in self.attributes:
            bare = [cell for cell in cells if not _has_more_to_hide(board, cell)]
            clear_attributes(board, edit, [markers.SECRET], Cells(bare))

    def isolate(self, piece: Board) -> None:
        """Take all else off a piece that was cropped to the thing."""
        every = CellSet.of_window(piece.grid.window).cells
        with piece.edit() as edit:
            for name in piece.layers().keys() - set(self.terrains):
                edit.erase(name, every)
            for name in set(piece.attribute_names) - set(self.attributes):
                edit.clear_attribute(name, every)
            for name in piece.markers.keys() - set(self.markers):
                edit.unmark(name)
            edit.set_places(
                each for each in piece.places if self.place and each.name == self.place.name
            )
            edit.set_rooms([])
