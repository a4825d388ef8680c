"""The board: a grid and everything on it."""

import copy
import weakref
from collections.abc import Iterable, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright.board.attributes import TEXT, AttributeValue
from tilewright.board.brushes import area_masks
from tilewright.board.changes import Patch
from tilewright.board.contents import Contents, MaskPlane, mask_dtype
from tilewright.board.edit import Edit
from tilewright.board.entry_costs import ENTRY_COST, read_cost_array
from tilewright.board.markers import CELL_SCALE, SUBTITLE, TITLE, is_key, is_lock, key_to
from tilewright.board.pasting import fill_cropped
from tilewright.board.places import Place
from tilewright.board.rooms import Room
from tilewright.board.source import Attachment, Source
from tilewright.board.terrain import OPEN, STANDARD_TERRAINS, Terrain, tagged
from tilewright.errors import InputError, quote, require_choice, unknown_name, whole_number
from tilewright.grid import AddressBook, Cell, CellLike, Grid, Window
from tilewright.grid.addresses import read_pair
from tilewright.notebook import Displayable


class _TileTerrain(dict[str, int]):
    """A tile's masks, which also know the board's terrains, as a user's own may be a door."""

    known: Mapping[str, Terrain]


class Tile(NamedTuple):
    """What one cell held when it was asked for: its `attributes`, `markers` and `terrain`.

    The last has each terrain's mask by its name, and is empty on open ground.
    """

    cell: Cell
    terrain: dict[str, int]
    attributes: dict[str, AttributeValue]
    markers: tuple[str, ...]

    @property
    def door(self) -> str | None:
        """The shut door here, if any: "door", "secret_door", "locked_door" or one like those."""
        doors = tagged("shut", among=getattr(self.terrain, "known", STANDARD_TERRAINS))
        return next((name for name in reversed(doors) if name in self.terrain), None)

    @property
    def key(self) -> str | None:
        """The marker of the key that lies here, such as "key:1"."""
        return next(filter(is_key, self.markers), None)

    @property
    def needed_key(self) -> str | None:
        """The marker of the key that fits the lock here."""
        return next(map(key_to, filter(is_lock, self.markers)), None)


Array = TypeVar("Array", bound=NDArray[Any])

EDGE_RULES = ("stop", "continue")


class Recipe(NamedTuple):
    """How a board was generated: the `generator`, its `version`, the seed and the `options`.

    The same recipe gives the same board.
    """

    generator: str
    version: int
    seed: int
    options: Mapping[str, Any]


class Board(Displayable):
    """A map: a plane of masks for each terrain, attributes, markers, rooms and places.

    `terrains` adds your own to the standard set. With `edges="continue"`, areas at the map's edge
    are masked as if they went on beyond it. `origin` is where cell (0, 0) lay in the sheet that the
    map was cut from, and A1 notation counts it in. On a `four_way` board, such as a maze whose
    walls lie between its cells, there are no diagonal steps unless a movement is given.

    `recipe` says how it was generated, and `source` which file it was read from. `attachments` are
    the documents that it came from, by format. None of these three counts in `==`.

    >>> board = Board(Grid(5, 5, "even-q"))
    >>> with board.edit() as edit:
    ...     edit.paint("forest", (2, 2))
    ...     edit.link("road", [(1, 2), (2, 2), (3, 3)])
    >>> board.tile((2, 2)).terrain
    {'forest': 64, 'road': 5}
    >>> board.undo(edit.patch)
    >>> board.tile((2, 2)).terrain
    {}
    """

    def __init__(
        self,
        grid: Grid,
        *,
        terrains: Iterable[Terrain] = (),
        edges: str = "stop",
        origin: tuple[int, int] = (0, 0),
        four_way: bool = False,
    ) -> None:
        if not isinstance(grid, Grid):
            raise InputError(f"A board needs a tw.Grid(rows, cols), not {quote(grid)}.")
        require_choice("edge rule", edges, EDGE_RULES)
        corner = read_pair(origin)
        if corner is None:
            raise InputError(f"The origin must be (row, col), not {quote(origin)}.")
        self._origin = Cell(*corner)
        self._contents = Contents(grid, edges_continue=edges == "continue")
        self.recipe: Recipe | None = None
        self.source: Source | None = None
        self.attachments: dict[str, Attachment] = {}  # by format
        self._four_way = bool(four_way)
        with self.edit() as edit:
            for terrain in terrains:
                edit.define(terrain)

    @classmethod
    def from_costs(cls, costs: ArrayLike, layout: str = "square", wrap: str = "none") -> "Board":
        """A board that routes as the array `costs` does, by walls and `entry_cost`."""
        plane = read_cost_array(costs)
        board = cls(Grid(plane.shape[0], plane.shape[1], layout, wrap))
        is_priced = np.isfinite(plane) & (plane != 1)
        with board.edit() as edit:
            edit.paint("wall", np.isinf(plane))
            edit.set_attribute(ENTRY_COST, is_priced, plane[is_priced])
        return board

    # Shape and addresses

    @property
    def grid(self) -> Grid:
        return self._contents.grid

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, cols), as NumPy gives it."""
        return self.grid.shape

    @property
    def origin(self) -> Cell:
        return self._origin

    @property
    def edges(self) -> str:
        return "continue" if self._contents.edges_continue else "stop"

    @property
    def four_way(self) -> bool:
        return self._four_way

    @property
    def _addresses(self) -> AddressBook:
        """The reader of this board's cell addresses. It follows the markers as they change."""
        contents = self._contents
        # Results keep the book, and must not keep the whole map alive with it.
        places = partial(_named_cells, weakref.ref(contents))
        return AddressBook(
            *self.shape,
            self._origin,
            contents.markers,
            contents.markers.names_ever_used,
            places,
            self._is_table,
        )

    @property
    def _is_table(self) -> bool:
        """Whether it came from a spreadsheet, so that its cells are best called by A1 names."""
        return self.source is not None and self.source.is_table and min(self._origin) >= 0

    def cell(self, cell: CellLike) -> Cell:
        """Read (row, col), a marker's name or A1 notation, and refuse a cell off the map."""
        return self._addresses.cell(cell)

    def a1(self, cell: CellLike) -> str:
        """A cell's name in A1 notation."""
        return self._addresses.a1(cell)

    # Contents

    @property
    def terrains(self) -> Mapping[str, Terrain]:
        """Every terrain that this board knows, used or not, in painting order."""
        return MappingProxyType(self._contents.terrains)

    @property
    def own_terrains(self) -> tuple[Terrain, ...]:
        """Those that this board defines itself, whether or not a standard one has the name."""
        terrains = self._contents.terrains
        return tuple(each for name, each in terrains.items() if each != STANDARD_TERRAINS.get(name))

    @property
    def markers(self) -> Mapping[str, tuple[Cell, ...]]:
        """The cells of each marker, in the order they were marked."""
        return MappingProxyType(self._contents.markers)

    @property
    def rooms(self) -> tuple[Room, ...]:
        """In the order in which they were added. Their `links` count in that order."""
        return self._contents.rooms.snapshot()

    @property
    def places(self) -> tuple[Place, ...]:
        """In the order in which they were added."""
        return self._contents.places.snapshot()

    @property
    def title(self) -> str:
        """The attribute `title` of the cell (0, 0) or of the only cell that has one, or ""."""
        return self._map_text(TITLE)

    @property
    def subtitle(self) -> str:
        """The attribute `subtitle` of the cell (0, 0), or ""."""
        return self._map_text(SUBTITLE)

    @property
    def cell_scale(self) -> str:
        """The same for `cell_scale`: the width of a cell in words, such as "6 miles"."""
        return self._map_text(CELL_SCALE)

    def _map_text(self, name: str) -> str:
        cell = self._contents.text_cell(name)
        return "" if cell is None else str(self.attribute(name)[cell])

    @property
    def attribute_names(self) -> tuple[str, ...]:
        """The attributes that some cell has."""
        return tuple(sorted(self._contents.attributes))

    def tile(self, cell: CellLike) -> Tile:
        """All that one cell holds: its terrains, attributes and markers."""
        place, contents = self.cell(cell), self._contents
        present = [(each, mask) for each, plane in self._planes() if (mask := plane.item(place))]
        terrain = _TileTerrain((each.name, mask) for each, mask in present)
        terrain.known = {each.name: each for each, _ in present}
        attributes = {
            name: plane.values.item(place)
            for name, plane in contents.attributes.copy().items()
            if plane.is_set[place]
        }
        return Tile(place, terrain, attributes, contents.markers.names_on(place))

    def masks(self, terrain: str) -> MaskPlane:
        """A terrain's mask on every cell, read-only, and zero where it is absent."""
        require_choice("terrain", terrain, self.terrains)
        if terrain == OPEN:
            is_open = np.ones(self.shape, bool)
            for _, plane in self._planes():
                is_open &= plane == 0
            return _read_only(area_masks(self.grid, is_open, self._contents.edges_continue))
        masks = self._contents.masks.get(terrain)
        return _read_only(np.zeros(self.shape, mask_dtype(self.grid)) if masks is None else masks)

    def layers(self, window: tuple[int, int, int, int] | None = None) -> dict[str, MaskPlane]:
        """The masks of each terrain present on the map, or in a `Window`, in painting order."""
        place = Window(*(window or self.grid.window)).slices
        parts = ((each.name, plane[place]) for each, plane in self._planes())
        return {name: _read_only(part) for name, part in parts if part.any()}

    def attribute(self, name: str) -> NDArray[Any]:
        """An attribute on every cell, read-only. Cells without it hold 0, False or ""."""
        if plane := self._contents.attributes.get(name):
            return _read_only(plane.values)
        if name not in self._contents.attribute_types:
            raise unknown_name("attribute", name, self.attribute_names)
        dtype = self._contents.attribute_types[name]
        return np.broadcast_to(np.array("" if dtype == TEXT else 0, dtype), self.shape)

    def has_attribute(self, name: str) -> NDArray[np.bool_]:
        """Which cells have an attribute, read-only."""
        plane = self._contents.attributes.get(name)
        return np.broadcast_to(False, self.shape) if plane is None else _read_only(plane.is_set)

    def _planes(self) -> list[tuple[Terrain, MaskPlane]]:
        """Each terrain that has ever been painted, with its masks, in painting order."""
        planes, terrains = self._contents.masks.copy(), self._contents.terrains
        return [(each, planes[name]) for name, each in terrains.items() if name in planes]

    # Changes

    def edit(self) -> Edit:
        """Open an edit, for use in a `with` block. It happens whole or not at all."""
        return Edit(self._contents, self._addresses)

    def undo(self, patch: Patch) -> None:
        """Revert an edit. It is refused, whole, if a later edit changed the same things."""
        self.redo(patch.inverse() if isinstance(patch, Patch) else patch)

    def redo(self, patch: Patch) -> None:
        """Repeat an edit that was undone."""
        if not isinstance(patch, Patch):
            raise InputError(f"{quote(patch)} is not a patch: give edit.patch.")
        with self.edit() as edit:
            edit._replay(patch)

    @property
    def version(self) -> int:
        """A number that grows whenever terrain or attributes change."""
        return self._contents.version

    def changes_since(self, version: int) -> tuple[int, list[Window]]:
        """The present version, and windows that cover every cell changed after `version`."""
        return self._contents.changes_since(version)

    def _set_source(self, source: Source) -> None:
        """Note that the board, as it now is, is what a file holds."""
        self.source = source._replace(state=self._state())

    @property
    def _unchanged_source(self) -> Source | None:
        """The board's file, unless the board has been edited since."""
        return self.source if self.source and self.source.state == self._state() else None

    def _state(self) -> tuple[object, ...]:
        markers = dict(self.markers.items())
        return self.version, markers, self.rooms, self.places, len(self.terrains)

    # As a value

    def copy(self) -> "Board":
        """An equal board that shares nothing with this one."""
        copied = copy.deepcopy(self)
        copied._contents.is_being_edited = False
        return copied

    __copy__ = copy

    def crop(self, window: tuple[int, int, int, int], *, fill: str = OPEN) -> "Board":
        """A new board of a `Window` of this one: its top, left, bottom and right.

        The window may reach beyond the map, which resizes it, and the new cells get the terrain
        `fill`. Hexes keep their neighbors, so an odd shift turns an even layout into an odd one.
        A room that is cut keeps its largest part.

        >>> Board(Grid(5, 5)).crop((1, 1, 4, 9), fill="water")
        <Board 3×8 square: water>
        """
        new = self._crop_contents(window, fill)
        new.recipe = self.recipe
        attached = (
            (name, each.cropped(Window(*window))) for name, each in self.attachments.items()
        )
        new.attachments = {name: each for name, each in attached if each is not None}
        return new

    def _crop_contents(self, window: tuple[int, int, int, int], fill: str = OPEN) -> "Board":
        """Without the recipe, or the attachments, which may be slow to crop."""
        if not isinstance(window, tuple | list) or len(window) != len(Window._fields):
            raise InputError(f"Cannot crop to {quote(window)}: give (top, left, bottom, right).")
        part = Window(*(whole_number("Each edge of the window", edge) for edge in window))
        old = self.grid
        if not part.within(old.window).area:
            raise InputError(
                f"The window {tuple(part)} holds no cell of this map of {old.rows} rows × "
                f"{old.cols} cols. Give top, left, bottom and right, each pair in rising order."
            )
        require_choice("terrain", fill, self.terrains)
        wrap = old._wrap_of_part(part[::2] == (0, old.rows), part[1::2] == (0, old.cols))
        new = Board(
            Grid(*part.shape, old._layout_from(part.top, part.left), wrap),
            terrains=self.own_terrains,
            edges=self.edges,
            # Once cells have moved, their names in the old sheet mean nothing.
            origin=self.origin if part[:2] == (0, 0) else (0, 0),
            four_way=self.four_way,
        )
        fill_cropped(new, self, part, fill)
        return new

    def __eq__(self, other: object) -> bool:
        """Whether the contents are the same, but for recipes, attachments and markers' order."""
        if not isinstance(other, Board):
            return NotImplemented
        if self._all_but_planes() != other._all_but_planes():
            return False
        return all(
            np.array_equal(plane, other.masks(name)) for name, plane in self.layers().items()
        ) and all(
            self._contents.attributes[name].equals(other._contents.attributes[name])
            for name in self.attribute_names
        )

    def _all_but_planes(self) -> tuple[object, ...]:
        terrains = {self.terrains[name] for name in self.layers()}
        markers = {name: set(cells) for name, cells in self.markers.items()}
        frame = (self.grid, self.origin, self.edges, self.four_way)
        return frame, terrains, markers, self.attribute_names, self.rooms, self.places

    def _underlying_map(self) -> "Board":
        return self

    def __repr__(self) -> str:
        terrain = ", ".join(self.layers()) or OPEN
        return f"<Board {self.grid.rows}×{self.grid.cols} {self.grid.layout}: {terrain}>"


def _named_cells(source: "weakref.ref[Contents]") -> dict[str, tuple[Cell, ...]]:
    contents = source()
    return {} if contents is None else contents.named_cells()


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view
