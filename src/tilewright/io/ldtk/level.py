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
from tilewright.grid import Cell, Grid, Window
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
        name, stated = entity["__identifier"], field_values(entity).get(MARKER_FIELD)
        marker = stated if stated and isinstance(stated, str) else ENDS.get(name) or name
        return self.legend.get(name) or Meaning(markers=(marker,))

    def plain_board(self) -> tuple[Board, str]:
        """Without what is stored in the level's field. Also says where its terrain came from."""
        board = stored.blank_board(self.stored, self.grid, self.legend.own_terrains.values())
        builder, own = TerrainBuilder(board), board.own_terrains
        is_blank = np.ones(board.shape, bool)
        for grid in reversed(self.int_grids()):
            used, keys = np.unique(self._sampled(grid), return_inverse=True)
            found = {key: grid.meanings.get(value) for key, value in enumerate(used.tolist())}
            hints = {
                k: [Hint(each.meaning, each.source, own=own)] for k, each in found.items() if each
            }
            builder.add(hints, keys.reshape(board.shape))
            is_blank &= used[keys].reshape(board.shape) == 0
        if of_blank := self.legend.get(""):
            builder.add_cells([Hint(of_blank, "cells with no value", own=own)], is_blank)

        entities = [each for each in self.entities() if each.cell in self.grid]
        covered = defaultdict[tuple[str, Meaning], NDArray[np.bool_]](
            lambda: ~np.ones_like(is_blank)
        )
        marked, is_secret = defaultdict[str, list[Cell]](list), np.zeros_like(is_blank)
        for each in entities:
            if each.meaning.terrains or each.meaning.cost:
                key = each.json["__identifier"], each.meaning._replace(markers=())
                covered[key][each.window.slices] = True
            for name in each.meaning.markers:
                marked[name].append(each.cell)
            fields = {name.casefold(): value for name, value in field_values(each.json).items()}
            is_secret[each.window.slices] |= fields.get(markers.SECRET) is True and not each.place
        for (name, meaning), cells in covered.items():
            builder.add_cells([Hint(meaning, f"entity {quote(name)}", own=own)], cells)
        builder.apply()
        with board.edit() as edit:
            for name, points in marked.items():
                edit.mark(name, points)
            edit.set_places(each.place for each in entities if each.place)
            edit.set_attribute(markers.SECRET, is_secret, True)
        return board, builder.summary()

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
