"""What a level's IntGrids and entities say, as a board."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Place, markers
from tilewright.board.places import ICONS
from tilewright.errors import InputError, listing, quote
from tilewright.grid import Cell, Flags, Grid, Window
from tilewright.io.drawn.legend import BLANK_NAME, Legend
from tilewright.io.drawn.symbols import FLOOR, Meaning
from tilewright.io.format import ReadOptions
from tilewright.io.ldtk import stored
from tilewright.io.ldtk.project import Project, field_values, layers_of
from tilewright.io.ldtk.values import ValueMeaning, meanings_of
from tilewright.io.parsing import Json
from tilewright.io.tiled.hints import Hint
from tilewright.io.tiled.terrain_builder import TerrainBuilder

# An entity with this tag is a place. One with this field is the marker that the field names.
PLACE_TAG, MARKER_FIELD = "tilewright_place", "tilewright_marker"
# LDtk capitalizes the names of entities.
ENDS = {"Start": "start", "Goal": "goal"}

Values = NDArray[np.int64]


class IntGrid(NamedTuple):
    layer: Json
    meanings: dict[int, ValueMeaning]

    @property
    def values(self) -> Values:
        return np.array(self.layer["intGridCsv"], np.int64).reshape(self.layer["__cHei"], -1)


class Entity(NamedTuple):
    """Its `cell` is that of its pivot, and may lie off the map."""

    json: Json
    layer: Json
    cell: Cell
    window: Window
    meaning: Meaning
    place: Place | None


class Level:
    """Its cells are those of the finest IntGrid that means anything, and `size` pixels wide."""

    def __init__(self, project: Project, json: Json, options: ReadOptions) -> None:
        self.project, self.json, self.stored = project, json, stored.read(json)
        own = self.stored.saved.own_terrains if self.stored else ()
        self.legend = Legend(options.legend, "square", (*own, *options.terrains))
        grids = self.int_grids()
        telling = [g for g in grids if any(v.meaning != FLOOR for v in g.meanings.values())]
        layers = [each.layer for each in telling or grids] or json["layerInstances"]
        sizes = (layer["__gridSize"] for layer in layers)
        self.size: int = min(sizes, default=project.json["defaultGridSize"])
        self.grid = Grid(*(math.ceil(json[key] / self.size) for key in ("pxHei", "pxWid")))

    def int_grids(self) -> list[IntGrid]:
        """From the top down."""
        return [
            IntGrid(layer, meanings_of(self.project.definition_of(layer), self.legend))
            for layer in layers_of(self.json, "IntGrid")
        ]

    def entities(self) -> Iterator[Entity]:
        for layer in layers_of(self.json, "Entities"):
            offset = np.array([layer["__pxTotalOffsetY"], layer["__pxTotalOffsetX"]])
            for json in layer["entityInstances"]:
                pivot, point = np.array(json["__pivot"][::-1]), offset + json["px"][::-1]
                size = np.array([json["height"], json["width"]])
                # A pivot on an entity's bottom or right edge lies on the next cell's border.
                cell = Cell(*((point - (pivot == 1)) // self.size).tolist())
                corners = np.array([point - pivot * size, point + (1 - pivot) * size]) / self.size
                covered = Window(*np.ceil(corners - 0.5).astype(int).ravel().tolist())
                window = covered if covered.area > 0 else Window(*cell, cell.row + 1, cell.col + 1)
                place = _place_of(json, cell) if PLACE_TAG in json.get("__tags", ()) else None
                meaning = FLOOR if place else self._meaning_of(json)
                yield Entity(json, layer, cell, window.within(self.grid.window), meaning, place)

    def _meaning_of(self, entity: Json) -> Meaning:
        name = entity["__identifier"]
        marker = marker_of(name, field_values(entity).get(MARKER_FIELD))
        return self.legend.get(name) or Meaning(markers=(marker,))

    def plain_board(self, saved: Board | None = None) -> tuple[Board, str]:
        """Without what is stored in the level's field. Also says where its terrain came from.

        It has the settings of the `saved` board, which is by default the one in that field.
        """
        if saved is None and self.stored is not None:
            saved = self.stored.saved
        board = stored.blank_board(saved, self.grid, self.legend.own_terrains.values())
        builder = TerrainBuilder(board)
        entities = [each for each in self.entities() if each.cell in self.grid]
        self._add_values(builder, board)
        _add_entity_terrain(builder, board, entities)
        builder.apply()
        _add_markers(board, entities)
        return board, builder.summary()

    def _add_values(self, builder: TerrainBuilder, board: Board) -> None:
        is_blank, own = np.ones(board.shape, bool), board.own_terrains
        for grid in reversed(self.int_grids()):
            values = self._sampled(grid)
            used, keys = np.unique(values, return_inverse=True)
            hints = {
                key: [Hint(each.meaning, each.source, own=own)]
                for key, each in enumerate(map(grid.meanings.get, used.tolist()))
                if each
            }
            builder.add(hints, keys.reshape(board.shape))
            is_blank &= values == 0
        if of_blank := self.legend.get(""):
            builder.add_cells([Hint(of_blank, "cells with no value", own=own)], is_blank)

    def _sampled(self, grid: IntGrid) -> Values:
        """Its value at the middle of each of our cells."""
        layer, values, indices = grid.layer, np.pad(grid.values, (0, 1)), []
        for count, axis, length in zip(self.grid.shape, "YX", values.shape, strict=True):
            middles = (
                np.arange(count) * self.size + self.size // 2 - layer[f"__pxTotalOffset{axis}"]
            )
            indices.append((middles // layer["__gridSize"]).clip(-1, length - 1))
        return values[np.ix_(*indices)]

    def guesses(self) -> list[ValueMeaning]:
        """The values in use whose names leave their meaning open."""
        return [
            each
            for grid in self.int_grids()
            for value, each in grid.meanings.items()
            if each.is_guess and value in grid.layer["intGridCsv"]
        ]

    def refuse_unused(self, legend: dict[str, str]) -> None:
        """A name that matches nothing is mistyped, and ignoring it would leave the walls out."""
        found = [each.names for grid in self.int_grids() for each in grid.meanings.values()]
        found += [[each.json["__identifier"]] for each in self.entities()]
        known = {name.casefold() for names in found for name in names} | {BLANK_NAME}
        for symbol in legend:
            if symbol.casefold() not in known:
                choices = listing(dict.fromkeys(quote(names[0]) for names in found), 20)
                raise InputError(
                    f"No value, layer or entity of the level is called {quote(symbol)}. "
                    + (f"Give one of {choices}." if found else "Add an IntGrid in LDtk.")
                )


def marker_of(identifier: str, stated: object = None) -> str:
    """`stated` is the value of an entity's `MARKER_FIELD`."""
    return stated if stated and isinstance(stated, str) else ENDS.get(identifier, identifier)


def _add_entity_terrain(builder: TerrainBuilder, board: Board, entities: list[Entity]) -> None:
    """Only a legend gives an entity any."""
    covered = defaultdict[tuple[str, Meaning], Flags](lambda: np.zeros(board.shape, bool))
    for each in entities:
        if each.meaning.terrains or each.meaning.cost:
            key = each.json["__identifier"], each.meaning._replace(markers=())
            covered[key][each.window.slices] = True
    for (name, meaning), cells in covered.items():
        builder.add_cells([Hint(meaning, f"entity {quote(name)}", own=board.own_terrains)], cells)


def _add_markers(board: Board, entities: list[Entity]) -> None:
    marked, is_secret = defaultdict[str, list[Cell]](list), np.zeros(board.shape, bool)
    for each in entities:
        for name in each.meaning.markers:
            marked[name].append(each.cell)
        fields = {name.casefold(): value for name, value in field_values(each.json).items()}
        if fields.get(markers.SECRET) is True and not each.place:
            is_secret[each.window.slices] = True
    with board.edit() as edit:
        for name, cells in marked.items():
            edit.mark(name, cells)
        edit.set_places(each.place for each in entities if each.place)
        edit.set_attribute(markers.SECRET, is_secret, True)


def _place_of(entity: Json, cell: Cell) -> Place:
    """One that was added in LDtk may have no name yet."""
    values = {key: str(each or "") for key, each in field_values(entity).items()}
    name, icon = values.get("name", ""), values.get("icon", "").strip().lower()
    return Place(
        cell,
        name if name.strip() else "place",
        icon=icon if icon in ICONS else None,
        note=values.get("note", ""),
        secret=bool(values.get("secret")),
    )
