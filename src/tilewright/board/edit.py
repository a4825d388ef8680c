"""The one way to change a board."""

import dataclasses
from collections.abc import Iterable
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.board import brushes, pasting
from tilewright.board.attributes import TEXT, AttributePlane, AttributeValue, read_values
from tilewright.board.changes import (
    AttributeChange,
    Change,
    DefinitionChange,
    ListChange,
    MarkerChange,
    Patch,
    Selection,
    windows_over,
)
from tilewright.board.contents import Contents
from tilewright.board.entry_costs import ENTRY_COST, bad_entry_cost, is_entry_cost
from tilewright.board.markers import CELL_SCALE, SUBTITLE, TITLE, Ranks, is_lock
from tilewright.board.places import Place
from tilewright.board.rooms import Outline, Room
from tilewright.board.terrain import OPEN, OPEN_DOOR, STANDARD_TERRAINS, Terrain, tagged
from tilewright.errors import (
    InputError,
    count_of,
    quote,
    require_choice,
    unknown_name,
    whole_number,
)
from tilewright.grid import AddressBook, Cell, CellLike, Cells, CellSet, CellsLike, MaskLike
from tilewright.grid.addresses import read_pair
from tilewright.grid.transform import Transform

if TYPE_CHECKING:
    from tilewright.board.board import Board


class Edit:
    """A group of changes, made by `with board.edit() as edit:`.

    Changes show on the board at once. If the block raises, all of them are taken back. Wherever
    cells are wanted, give one, several, a marker's name, or an array of booleans over the map.
    """

    def __init__(self, contents: Contents, addresses: AddressBook) -> None:
        self._contents = contents
        self._addresses = addresses
        self._changes: list[Change] = []
        self._is_open = False

    def __enter__(self) -> Self:
        if self._contents.is_being_edited:
            raise InputError("This board is already being edited: use the edit that is open.")
        self._changes = []
        self._is_open = self._contents.is_being_edited = True
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None
    ) -> None:
        self._is_open = self._contents.is_being_edited = False
        if kind is not None:
            for change in reversed(self._changes):
                self._write(change.inverse())
            self._changes = []

    def __repr__(self) -> str:
        return (
            f"<Edit of {count_of(len(self._changes), 'change')}{', open' if self._is_open else ''}>"
        )

    @property
    def patch(self) -> Patch:
        """What this edit did, for `board.undo`."""
        return Patch(self._contents.grid, self._changes)

    def _replay(self, patch: Patch) -> None:
        """Make a patch's changes, if the board still holds what each of them replaced."""
        if patch.grid != self._contents.grid:
            raise InputError(f"This patch was made on {patch.grid}, not on {self._contents.grid}.")
        for change in patch._changes:
            if not change.fits(self._contents):
                raise InputError(
                    f"This patch does not fit: the {change.subject} has changed since. "
                    "Undo later edits first, and undo or redo each patch only once."
                )
            self._make(change)

    # Terrain

    def define(self, terrain: Terrain, *, replace: bool = False) -> None:
        """Add a terrain of your own to this board. It replaces a standard one of its name.

        With `replace`, it may also replace one of your own.
        """
        if not isinstance(terrain, Terrain):
            raise InputError(f"{quote(terrain)} is not a terrain: give a tw.Terrain(name, ...).")
        name, contents = terrain.name, self._contents
        existing = contents.terrains.get(name)
        if existing == terrain:
            return
        if name == OPEN:
            raise InputError(
                f"The terrain {name!r} is the bare ground, which cannot be replaced: choose "
                "another name, and paint that over the map."
            )
        if not (replace or existing == STANDARD_TERRAINS.get(name)):
            raise InputError(
                f"The terrain {name!r} already exists: choose another name, or add replace=True."
            )
        place = None if existing is None else contents.grid.window.slices
        change = DefinitionChange(name, existing, terrain, place)
        if not change.fits(contents):
            raise InputError(
                f"The terrain {name!r} is already on the map as another kind than "
                f"{terrain.kind!r}: erase it first, or choose another name."
            )
        self._make(change)

    def paint(self, terrain: str | Terrain, cells: CellsLike) -> None:
        """Add a terrain to cells, over whatever they hold. Painting "open" clears them.

        An area joins up with its neighbors. A line is left unlinked: `link` joins it.
        """
        painted, stroke = self._terrain(terrain), self._stroke(cells)
        if painted.name == OPEN:
            for name in list(self._contents.masks):
                self.erase(name, stroke)
        elif painted.kind == "area":
            self._make(brushes.paint_area(self._contents, painted.name, stroke, present=True))
        elif painted.kind == "line":
            dots = self._addresses.cells(stroke)
            self._make(brushes.paint_dots(self._contents, painted.name, dots))
        else:
            raise InputError(
                f"{painted.name} runs along sides, so it cannot be painted: "
                f"name them with set_mask({painted.name!r}, cell, sides)."
            )

    def erase(self, terrain: str | Terrain, cells: CellsLike) -> None:
        """Remove a terrain from cells. The neighbors' masks and links follow."""
        erased, stroke = self._stored_terrain(terrain), self._stroke(cells)
        if erased.kind == "area":
            self._make(brushes.paint_area(self._contents, erased.name, stroke, present=False))
        elif erased.kind == "line":
            for change in brushes.erase_line(self._contents, erased, self._addresses.cells(stroke)):
                self._make(change)
        else:
            self._fill_masks(erased.name, stroke, 0)

    def link(self, terrain: str | Terrain, cells: CellsLike) -> None:
        """Run a line terrain through a chain of neighboring cells."""
        self._link(terrain, cells, linked=True)

    def unlink(self, terrain: str | Terrain, cells: CellsLike) -> None:
        """Break the links along a chain of cells. A cell left with none keeps the mask C."""
        self._link(terrain, cells, linked=False)

    def set_mask(self, terrain: str | Terrain, cells: CellsLike, mask: MaskLike) -> None:
        """Give cells exactly this mask, by name or number. Their neighbors do not follow."""
        name = self._stored_terrain(terrain).name
        self._fill_masks(name, cells, self._contents.grid.mask(mask))

    def set_masks(self, terrain: str | Terrain, masks: ArrayLike) -> None:
        """Replace a terrain's whole plane of `masks`. Zero is absent."""
        name, grid = self._stored_terrain(terrain).name, self._contents.grid
        plane = np.asarray(masks)
        if plane.shape != grid.shape or plane.dtype.kind not in "iu":
            raise InputError(
                f"The masks of {name} must be whole numbers of shape {grid.shape}, "
                f"not {plane.dtype} of shape {plane.shape}."
            )
        if plane.min() < 0 or plane.max() > grid.center_mask:
            cell = Cell(*np.argwhere((plane < 0) | (plane > grid.center_mask))[0].tolist())
            raise InputError(
                f"The mask of {name} at {cell} is {plane[cell]}: use 0 to {grid.center_mask}."
            )
        self._make(brushes.replace_masks(self._contents, name, grid.window.slices, plane))

    def open_door(self, cell: CellLike) -> None:
        """Turn a shut door of any kind into an `open_door`, and take off its lock."""
        place, contents = self._addresses.cell(cell), self._contents
        shut = [
            name
            for name in tagged("shut", among=contents.terrains)
            if name in contents.masks and contents.masks[name][place]
        ]
        if not shut:
            raise InputError(f"There is no shut door on {place}. A tile's .door tells of one.")
        for name in shut:
            self.erase(name, place)
        self.paint(OPEN_DOOR, place)
        for name in filter(is_lock, contents.markers.names_on(place)):
            self.unmark(name, place)

    def _link(self, terrain: str | Terrain, cells: CellsLike, *, linked: bool) -> None:
        line = self._terrain(terrain)
        if line.kind != "line":
            raise InputError(
                f"{line.name} is not a line terrain, so it has no links: "
                f"use {'paint' if line.kind == 'area' else 'set_mask'} or erase."
            )
        chain = self._addresses.cells(cells)
        self._make(brushes.link_chain(self._contents, line.name, chain, linked=linked))

    def _fill_masks(self, terrain: str, cells: CellsLike, mask: int) -> None:
        place = brushes.selection_of(self._contents.grid, self._addresses.cells(cells))
        masks = np.full(len(place[0]), mask, np.uint16)
        self._make(brushes.replace_masks(self._contents, terrain, place, masks))

    def _terrain(self, terrain: str | Terrain) -> Terrain:
        if isinstance(terrain, Terrain):
            self.define(terrain)
            return terrain
        require_choice("terrain", terrain, self._contents.terrains)
        return self._contents.terrains[terrain]

    def _stored_terrain(self, terrain: str | Terrain) -> Terrain:
        stored = self._terrain(terrain)
        if stored.name == OPEN:
            raise InputError(
                "Open ground is the absence of other terrain, so it has no mask to change: "
                "paint 'open' to clear cells, or paint another terrain to cover it."
            )
        return stored

    def _stroke(self, cells: CellsLike) -> Cells | NDArray[np.bool_]:
        if isinstance(cells, np.ndarray) and cells.dtype == bool:
            return self._addresses.selection(cells)
        return self._addresses.cells(cells)

    # Pasting

    def paste(
        self,
        source: "Board",
        at: CellLike,
        *,
        cells: CellsLike | None = None,
        anchor: CellLike = (0, 0),
        turns: int = 0,
        mirror: bool = False,
        over: bool = False,
    ) -> Cells:
        """Copy the board `source`, or some of its `cells`, so that its cell `anchor` lands `at`.

        About that cell, `mirror` swaps left and right, and then `turns` turn it clockwise, by
        quarters or on hexes by sixths. Terrain, attributes, markers, places and whole rooms replace
        what was there, or lie `over` it. What falls off the map is left out. Returns the cells that
        were covered.

        >>> from tilewright import Board, Grid
        >>> road, board = Board(Grid(1, 3)), Board(Grid(4, 4))
        >>> with road.edit() as edit:
        ...     edit.link("road", [(0, 0), (0, 1), (0, 2)])
        >>> with board.edit() as edit:
        ...     edit.paste(road, (1, 2), turns=1)
        Cells([(1, 2), (2, 2), (3, 2)])
        >>> board.grid.mask_name(board.tile((2, 2)).terrain["road"])
        'N_S'
        """
        grid = self._contents.grid
        if not isinstance(getattr(source, "_contents", None), Contents):
            raise InputError(f"Cannot paste {quote(source)}: give a Board, as from board.crop.")
        if source.grid.directions != grid.directions:
            raise InputError(
                f"A piece of a map in the layout {source.grid.layout} does not fit one in the "
                f"layout {grid.layout}, as their cells have other shapes."
            )
        transform = Transform(
            source.grid,
            grid,
            read_pair(anchor) or source.cell(anchor),
            read_pair(at) or self._addresses.cell(at),
            whole_number("turns", turns),
            bool(mirror),
        )
        if cells is None:
            chosen = CellSet.of_window(source.grid.window)
        else:
            chosen = CellSet(source._addresses.cells(cells))
        if source._contents is self._contents:
            source = source.copy()
        return pasting.paste(self, source, chosen, transform, over=over)

    # Attributes

    def set_attribute(self, name: str, cells: CellsLike, value: AttributeValue | ArrayLike) -> None:
        """Give cells a `value`: one for all, or a list with one for each.

        An attribute holds numbers or text, not both.
        """
        listed = self._addresses.cells(cells)
        values = read_values(name, value)
        if values.shape not in ((), (len(listed),)):
            raise InputError(
                f"The attribute {name!r} got values of shape {values.shape} for {len(listed)} "
                "cells: give one value, or one for each cell."
            )
        # Of a cell listed twice, the last value counts.
        rows, cols = listed.array[::-1].astype(np.intp).T
        _, lasts = np.unique(rows * self._contents.grid.cols + cols, return_index=True)
        values = np.broadcast_to(values, len(listed))[::-1]
        self._write_attribute(name, (rows[lasts], cols[lasts]), values[lasts])

    def set_attributes(self, name: str, values: ArrayLike) -> None:
        """Give every cell an attribute, from `values` in an array of the map's shape."""
        plane, grid = read_values(name, values), self._contents.grid
        if plane.shape != grid.shape:
            raise InputError(
                f"The attribute {name!r} needs an array of shape {grid.shape}, not {plane.shape}."
            )
        self._write_attribute(name, grid.window.slices, plane)

    def clear_attribute(self, name: str, cells: CellsLike) -> None:
        """Take an attribute off cells."""
        place = brushes.selection_of(self._contents.grid, self._addresses.cells(cells))
        plane = self._contents.attributes.get(name)
        if plane is not None:
            blank = AttributePlane.blank(place[0].shape, plane.values.dtype)
            self._make(AttributeChange(name, place, plane.at(place), blank))

    def _write_attribute(self, name: str, place: Selection, values: NDArray[Any]) -> None:
        _check_name("an attribute", name)
        if values.size == 0:
            return
        if name == ENTRY_COST:
            self._check_entry_costs(place, values)
        plane, dtype = self._contents.attributes.get(name), values.dtype
        if plane is not None and not plane.can_take(values):
            held = "text" if plane.holds_text else f"{plane.values.dtype} numbers"
            raise InputError(
                f"The attribute {name!r} holds {held}, and cannot keep both them and "
                f"{quote(values.item(0))} exactly: use another attribute for that."
            )
        if plane is not None and plane.holds_text == (dtype == TEXT):
            dtype = np.promote_types(plane.values.dtype, dtype)
        before = AttributePlane.blank(values.shape, dtype) if plane is None else plane.at(place)
        after = AttributePlane(values.astype(dtype), np.ones(values.shape, bool))
        self._make(AttributeChange(name, place, before, after))

    def _check_entry_costs(self, place: Selection, values: NDArray[Any]) -> None:
        is_usable = np.zeros(values.shape, bool) if values.dtype == TEXT else is_entry_cost(values)
        if not is_usable.all():
            index = int(is_usable.argmin())
            rows, cols = np.indices(self._contents.grid.shape, sparse=True)
            row, col = (axis[place].item(index) for axis in np.broadcast_arrays(rows, cols))
            raise bad_entry_cost(values.item(index), Cell(row, col))

    # Markers

    def mark(self, name: str, cells: CellsLike) -> None:
        """Put a marker on cells, besides those that have it."""
        _check_name("a marker", name)
        table = self._contents.markers
        marked, listed = table.ranks(name), dict.fromkeys(self._addresses.cells(cells))
        fresh = (cell for cell in listed if cell not in marked)
        self._exchange(name, {}, {cell: rank for rank, cell in enumerate(fresh, table.next_rank)})

    def unmark(self, name: str, cells: CellsLike | None = None) -> None:
        """Take a marker off these cells, or off all."""
        marked = self._contents.markers.ranks(name)
        listed = marked if cells is None else self._addresses.cells(cells)
        self._exchange(name, {cell: marked[cell] for cell in listed if cell in marked}, {})

    def move(self, name: str, to: CellLike, *, origin: CellLike | None = None) -> None:
        """Move a marker `to` a cell. If it is on several, `origin` says which of them moves."""
        require_choice("marker", name, self._contents.markers)
        marked, target = self._contents.markers.ranks(name), self._addresses.cell(to)
        source = self._addresses.cell(name if origin is None else origin)
        if source not in marked:
            raise InputError(f"The marker {name!r} is not on {source}: give one of its cells.")
        if target != source and target in marked:
            raise InputError(f"The marker {name!r} is already on {target}: choose another cell.")
        if target != source:
            self._exchange(name, {source: marked[source]}, {target: marked[source]})

    def _exchange(self, name: str, removed: Ranks, added: Ranks) -> None:
        if removed or added:
            self._make(MarkerChange(name, self._contents.markers.checksum(name), removed, added))

    # The title and places

    def set_title(
        self, title: str | None = None, *, subtitle: str | None = None, cell: str | None = None
    ) -> None:
        """Give the map a `title`, a `subtitle` and a scale.

        `cell` is the width of one, as in "6 miles". A text that is left out stays as it is, and ""
        removes it.
        """
        for name, text in ((TITLE, title), (SUBTITLE, subtitle), (CELL_SCALE, cell)):
            if text is None:
                continue
            if not isinstance(text, str):
                example = ', as in "6 miles"' if name == CELL_SCALE else ""
                raise InputError(f"The {name} cannot be {quote(text)}: give text{example}.")
            # A title that lies elsewhere may be what the user calls that cell.
            holder, starts = self._contents.text_cell(name), self._contents.markers.get("start", ())
            if holder is not None and (not text or holder in starts):
                self.clear_attribute(name, holder)
            if text:
                self.set_attribute(name, (0, 0), text)

    def add_place(
        self, cell: CellLike, name: str, *, icon: Any = None, note: str = "", secret: bool = False
    ) -> Place:
        """Put a place with a `name` on a cell, and return it. See `Place` for the `icon`.

        Its `note` is for the game master, and so is all of it if it is `secret`. It replaces any
        place of that name on that cell.
        """
        place = Place(self._addresses.cell(cell), name, icon=icon, note=note, secret=secret)
        listed = self._contents.places.items
        index = self._contents.place_numbers.get((place.cell, name), len(listed))
        before = tuple(listed[index : index + 1])
        self._make(ListChange("places", index, len(listed) - index - len(before), before, (place,)))
        return place

    def remove_place(self, place: str | Place) -> None:
        """Take away a `place`, or all those of a name."""
        places = self._contents.places.snapshot()
        kept = [each for each in places if place not in (each, each.name)]
        if len(kept) == len(places):
            raise unknown_name("place", place, (each.name for each in places))
        self.set_places(kept)

    def set_places(self, places: Iterable[Place]) -> None:
        """Replace all the `places`."""
        listed = tuple(places)
        for place in listed:
            if not isinstance(place, Place):
                raise InputError(f"{quote(place)} is not a place: give a tw.Place(cell, name).")
            self._addresses.pair(place.cell)
        if listed != (before := self._contents.places.snapshot()):
            self._make(ListChange("places", 0, 0, before, listed))

    # Rooms

    def add_room(self, kind: str, outline: Outline, *, name: str = "", note: str = "") -> int:
        """Record a room of a `kind`, such as "cave", and an `outline`. Returns its index.

        It may have a `name` and a `note`. It paints nothing.
        """
        index, room = len(self._contents.rooms.items), Room(kind, outline, (), name, note)
        self._check_room_fits(room)
        self._make(ListChange("rooms", index, 0, (), (room,)))
        return index

    def describe_room(
        self, index: int, *, name: str | None = None, note: str | None = None
    ) -> None:
        """Give the room at an `index` of `board.rooms` a `name`, a `note` or both."""
        self._check_room_index(index, len(self._contents.rooms.items))
        given = {key: text for key, text in (("name", name), ("note", note)) if text is not None}
        self._change_room(int(index), **given)

    def _change_room(self, index: int, **fields: Any) -> None:
        rooms = self._contents.rooms.items
        changed = dataclasses.replace(rooms[index], **fields)
        self._make(ListChange("rooms", index, len(rooms) - index - 1, (rooms[index],), (changed,)))

    def join_rooms(self, first: int, second: int) -> None:
        """Record that a passage joins the rooms with the indices `first` and `second`."""
        rooms = self._contents.rooms.items
        for index in (first, second):
            self._check_room_index(index, len(rooms))
        for index, other in ((int(first), second), (int(second), first)):
            self._change_room(index, links=(*rooms[index].links, other))

    def set_rooms(self, rooms: Iterable[Room]) -> None:
        """Replace all the `rooms`."""
        listed = tuple(rooms)
        for room in listed:
            self._check_room_fits(room)
            for link in room.links:
                self._check_room_index(link, len(listed))
        self._make(ListChange("rooms", 0, 0, self._contents.rooms.snapshot(), listed))

    def _check_room_fits(self, room: Room) -> None:
        if not isinstance(room, Room):
            raise InputError(f"{quote(room)} is not a room: give a tw.Room(kind, outline).")
        top, left, bottom, right = room.outline.window
        self._addresses.pair((top, left))
        self._addresses.pair((bottom - 1, right - 1))

    @staticmethod
    def _check_room_index(index: int, room_count: int) -> None:
        if whole_number("A room's index", index, least=0) >= room_count:
            raise InputError(f"There is no room {index}: the {room_count} rooms count from 0.")

    def _make(self, change: Change) -> None:
        if not self._is_open:
            raise InputError("This edit is not open: make changes inside `with board.edit()`.")
        # Listed first, so that a change cut short by Ctrl-C is taken back too.
        self._changes.append(change)
        self._write(change)

    def _write(self, change: Change) -> None:
        change.apply(self._contents)
        if change.selection is not None:
            self._contents.note_change(windows_over(change.selection))


def _check_name(what: str, name: object) -> None:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"{quote(name)} cannot name {what}: give some text.")
