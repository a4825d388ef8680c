"""Commands for what stands on a map and what is written on it: markers, furniture, towns, names."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from tilewright.board import Board, Edit, Place, markers
from tilewright.board.attributes import AttributeValue, read_values
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.board.queries import has_numbers
from tilewright.editor.commands.base import Command, RowCol, SomeCells
from tilewright.editor.painting import (
    clear_attributes,
    is_obstacle,
    is_tagged,
    paint,
    tag_flags,
    terrain_flags,
)
from tilewright.editor.selection import FIXTURE_TAGS, Selection, place_of, room_index
from tilewright.errors import InputError, quote, require_choice
from tilewright.generators.world.sketch import NUMBER_ATTRIBUTES
from tilewright.grid import Cells
from tilewright.scene.geography import REGION_ATTRIBUTES

# Placing one of these moves it, where any other marker may lie on many cells.
SINGLE_MARKERS = (markers.START_MARKERS[0], markers.GOAL_MARKERS[0], markers.PARTY_MARKER)
# Tilewright computes with these, so they never turn into text.
NUMBERS_ONLY = (*NUMBER_ATTRIBUTES, ENTRY_COST, markers.STOCK, markers.SIGHT)
FLAGS_ONLY = (markers.ROUGH, markers.DARK, markers.PAVED, markers.REVEALED)
TOWN_TERRAIN = "urban"
# Stricter than float(), which would take the name Nan and the code 1_2.
NUMBER = re.compile(r"[-+]?((?P<whole>\d+)|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|inf)")


class ToggleMarker(Command, tag="toggle_marker"):
    name: str
    cell: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        if board.cell(self.cell) in board.markers.get(self.name, ()):
            edit.unmark(self.name, self.cell)
            return
        if self.name in SINGLE_MARKERS:
            edit.unmark(self.name)
        edit.mark(self.name, self.cell)


class SetAttribute(Command, tag="set_attribute"):
    """A value of None takes the attribute away. Text among numbers turns all of them into text."""

    name: str
    cell: RowCol
    value: bool | int | float | str | None

    def apply(self, board: Board, edit: Edit) -> None:
        name, value = self.name, self.value
        if value is None:
            edit.clear_attribute(name, self.cell)
            return
        if isinstance(value, str) and (
            name in NUMBERS_ONLY or name.startswith(markers.TILE_PREFIXES)
        ):
            raise InputError(f"The {name} is a number, so it cannot be {quote(value)}.")
        if isinstance(value, str) and name in FLAGS_ONLY:
            raise InputError(f"The {name} is true or false, so it cannot be {quote(value)}.")
        if has_numbers(board, name) and not _fits(board, name, value):
            is_set = board.has_attribute(name).copy()
            texts = list(map(as_text, board.attribute(name)[is_set].tolist()))
            edit.clear_attribute(name, is_set)
            edit.set_attribute(name, is_set, texts)
            value = as_text(value)
        edit.set_attribute(name, self.cell, value)


def _fits(board: Board, name: str, value: AttributeValue) -> bool:
    return name in NUMBERS_ONLY or board._contents.attributes[name].can_take(
        read_values(name, value)
    )


def parse_attribute(board: Board, name: str, text: str) -> bool | int | float | str:
    """A typed value is a flag or a number if it looks like one, unless the attribute holds text."""
    is_known = name in board.attribute_names
    if name == markers.NAME or (is_known and board.attribute(name).dtype == object):
        return text
    if not is_known and re.match(r"0\d", text):  # a code such as 007
        return text
    if text.strip().lower() in ("true", "false"):
        return text.strip().lower() == "true"
    number = NUMBER.fullmatch(text.strip())
    if number is None:
        return text
    return int(text) if number["whole"] else float(text)


def as_text(value: AttributeValue) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class SetTitle(Command, tag="set_title"):
    title: str
    subtitle: str
    scale: str

    def apply(self, board: Board, edit: Edit) -> None:
        given = zip(
            (self.title, self.subtitle, self.scale),
            (board.title, board.subtitle, board.cell_scale),
            strict=True,
        )
        title, subtitle, scale = (None if new == old else new for new, old in given)
        edit.set_title(title, subtitle=subtitle, cell=scale)


class Furnish(Command, tag="furnish"):
    piece: str
    cells: SomeCells

    def apply(self, board: Board, edit: Edit) -> None:
        cells = board._addresses.cells(self.cells)
        if not is_clear_floor(board, cells):
            raise no_room_for(self.piece)
        edit.set_attribute(markers.FURNITURE, cells, self.piece)


def no_room_for(piece: str) -> InputError:
    return InputError(f"There is no room for the {piece} there. It needs clear floor.")


def is_clear_floor(board: Board, cells: Cells) -> bool:
    is_taken = terrain_flags(board, cells, is_obstacle) | tag_flags(board, cells, *FIXTURE_TAGS)
    return not (is_taken | board.has_attribute(markers.FURNITURE)[cells.indices]).any()


class AddPlace(Command, tag="add_place"):
    cell: RowCol
    name: str
    icon: str

    def apply(self, board: Board, edit: Edit) -> None:
        edit.add_place(self.cell, self.name, icon=self.icon)


class AddTown(Command, tag="add_town"):
    cell: RowCol
    name: str

    def apply(self, board: Board, edit: Edit) -> None:
        cells = Cells(board.cell(self.cell))
        if terrain_flags(board, cells, is_obstacle).any():
            raise InputError("A town needs ground that can be walked on. Paint land there first.")
        if not is_tagged(board, self.cell, "town"):
            paint(board, edit, TOWN_TERRAIN, cells)
        edit.mark(markers.TOWN_MARKER, cells)
        SetAttribute(markers.NAME, self.cell, self.name).apply(board, edit)


class PaintCountry(Command, tag="paint_country"):
    """The sea belongs to no one. With no name, nor do these cells."""

    name: str
    cells: SomeCells

    def apply(self, board: Board, edit: Edit) -> None:
        cells = board._addresses.cells(Cells(self.cells))
        if not self.name:
            clear_attributes(board, edit, [markers.COUNTRY], cells)
            return
        is_sea = terrain_flags(board, cells, lambda it: "water" in it.tags and it.impassable)
        edit.set_attribute(markers.COUNTRY, cells.array[~is_sea], self.name)


class RenameRegion(Command, tag="rename_region"):
    """A country, sea, range, forest or river, by its `attribute`. With no new name it has none."""

    attribute: str
    old: str
    new: str

    def apply(self, board: Board, edit: Edit) -> None:
        name = self.attribute
        require_choice("kind of region", name, REGION_ATTRIBUTES)
        if name in board.attribute_names:
            is_own = np.asarray(board.attribute(name) == self.old) & board.has_attribute(name)
            edit.clear_attribute(name, is_own)
            if self.new:
                edit.set_attribute(name, is_own, self.new)


class Describe(Command, tag="describe"):
    """Set what is given for a room, a town, a place or a marker."""

    selection: Selection
    name: str | None = None
    note: str | None = None
    icon: str | None = None
    rank: int | None = None
    is_dark: bool | None = None
    is_rough: bool | None = None

    def apply(self, board: Board, edit: Edit) -> None:
        selection, cells = self.selection, self.selection.cells.cells
        if selection.kind == "room":
            edit.describe_room(room_index(board, selection), name=self.name, note=self.note)
        elif self.name == "":
            raise InputError(f"The {selection.kind} needs a name. Type one.")
        elif selection.kind == "marker" and self.name not in (None, selection.name):
            edit.unmark(selection.name, cells)
            if cells[0] not in board.markers.get(str(self.name), ()):
                ToggleMarker(str(self.name), cells[0]).apply(board, edit)
        elif selection.kind in ("town", "place"):
            self._describe_place(board, edit)
        if self.rank is not None:
            edit.set_attribute(markers.FORTIFICATION, cells, self.rank)
        for name, is_set in ((markers.DARK, self.is_dark), (markers.ROUGH, self.is_rough)):
            if is_set:
                edit.set_attribute(name, cells, True)
            elif is_set is not None:
                clear_attributes(board, edit, [name], cells)

    def _describe_place(self, board: Board, edit: Edit) -> None:
        given = {"name": self.name, "note": self.note, "icon": self.icon}
        change_place(
            board, edit, self.selection, **{k: v for k, v in given.items() if v is not None}
        )
        if self.selection.kind == "town" and self.name is not None:
            SetAttribute(markers.NAME, self.selection.cell, self.name).apply(board, edit)


def change_place(board: Board, edit: Edit, selection: Selection, **fields: Any) -> None:
    """A town has a place only while it has an icon, a note or a secret to keep there."""
    old = place_of(board, selection)
    name = str(board.tile(selection.cell).attributes.get(markers.NAME, "")) or "Town"
    new = replace(old or Place(selection.cell, name), **fields)
    if any(each != old and (each.cell, each.name) == (new.cell, new.name) for each in board.places):
        raise InputError(f"There is a place called {quote(new.name)} here already.")
    is_needed = selection.kind == "place" or new.icon or new.note or new.secret
    places = [new if each == old else each for each in board.places] + ([] if old else [new])
    edit.set_places(each for each in places if each is not new or is_needed)
    if selection.kind == "town" and is_needed and not board.has_attribute(markers.NAME)[new.cell]:
        edit.set_attribute(markers.NAME, new.cell, new.name)
