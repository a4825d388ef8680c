"""Commands that paint, link, erase and define terrain."""

import base64
from typing import Any

import numpy as np

from tilewright.board import IMPASSABLE, Board, Edit, Terrain, markers
from tilewright.board.pasting import Rim, set_sides
from tilewright.editor.commands.base import Command, RowCol, SomeCells
from tilewright.editor.commands.secrets import hiding_new_ways
from tilewright.editor.painting import (
    clear,
    clear_attributes,
    erase_terrain,
    flood,
    paint,
    remove_towns,
    replace_terrain,
)
from tilewright.errors import InputError, require_choice
from tilewright.grid import Cells, CellSet


class Paint(Command, tag="paint"):
    """Floor that `is_rough` gets the walls of a cave.

    In the journals that 0.1.0 left, it `keeps_contents`, such as markers and rooms, under a wall.
    """

    terrain: str
    cells: SomeCells
    is_rough: bool = False
    keeps_contents: bool = True

    def apply(self, board: Board, edit: Edit) -> None:
        cells = board._addresses.cells(Cells(self.cells))
        _paint(board, edit, self.terrain, cells, keeps_contents=self.keeps_contents)
        if self.is_rough:
            edit.set_attribute(markers.ROUGH, cells, True)


class Fill(Command, tag="fill"):
    """Paint the connected cells that have the same areas as this one."""

    terrain: str
    cell: RowCol
    keeps_contents: bool = True

    def apply(self, board: Board, edit: Edit) -> None:
        start, is_alike = board.cell(self.cell), np.ones(board.shape, bool)
        for name, masks in board.layers().items():
            if board.terrains[name].kind == "area":
                is_alike &= (masks != 0) == bool(masks[start])
        cells = flood(board.grid, is_alike, start)
        _paint(board, edit, self.terrain, cells, keeps_contents=self.keeps_contents)


def _paint(board: Board, edit: Edit, name: str, cells: Cells, *, keeps_contents: bool) -> None:
    if keeps_contents:
        replace_terrain(board, edit, name, cells)
        return
    with hiding_new_ways(board, edit, cells):
        paint(board, edit, name, cells)


class Erase(Command, tag="erase"):
    """Take away all that is on the cells."""

    cells: SomeCells

    def apply(self, board: Board, edit: Edit) -> None:
        cells = board._addresses.cells(Cells(self.cells))
        with hiding_new_ways(board, edit, cells):
            clear(board, edit, CellSet(cells))


class RemoveTerrain(Command, tag="remove_terrain"):
    terrain: str
    cell: RowCol

    def apply(self, board: Board, edit: Edit) -> None:
        terrain, cells = terrain_named(board, self.terrain), CellSet(board.cell(self.cell))
        if "town" in terrain.tags:
            remove_towns(board, edit, cells)
        with hiding_new_ways(board, edit, cells.cells):
            erase_terrain(board, edit, terrain, cells.cells)


class Link(Command, tag="link"):
    """Draw a road or a river through the cells. A river ends at the shore."""

    terrain: str
    cells: SomeCells

    def apply(self, board: Board, edit: Edit) -> None:
        if len(self.cells) > 1:
            edit.link(self.terrain, self.cells)
        elif not board.masks(self.terrain)[board.cell(self.cells[0])]:
            edit.paint(self.terrain, self.cells)
        for name in board.terrains[self.terrain].joins:
            is_area = name in board.terrains and board.terrains[name].kind == "area"
            if is_area and (wet := [cell for cell in self.cells if board.masks(name)[cell]]):
                edit._fill_masks(self.terrain, wet, 0)  # which leaves the links into them


class SetSides(Command, tag="set_sides"):
    """Each is a row, a col and the number of a side. A link or a two-way side has two ends."""

    terrain: str
    sides: list[tuple[int, int, int]]
    is_set: bool = True

    def apply(self, board: Board, edit: Edit) -> None:
        terrain, grid = terrain_named(board, self.terrain), board.grid
        if terrain.kind == "area":
            raise InputError(f"The sides of {terrain.name} follow its neighbors. Paint those.")
        rows, cols, sides = np.reshape(self.sides, (-1, 3)).T
        board._addresses.cells(np.c_[rows, cols])
        *outer, on_map = (
            each[np.arange(len(sides)), sides] for each in grid._neighbor_arrays(rows, cols)
        )
        rim = Rim((rows, cols), (outer[0], outer[1]), sides)
        set_sides(edit, terrain, rim, is_set=self.is_set)
        if terrain.kind == "line" or terrain.two_way:
            back = rim.where(on_map != 0).reversed(grid)
            set_sides(edit, terrain, back, is_set=self.is_set)


class SetMask(Command, tag="set_mask"):
    """Only the journals that 0.1.0 left have it. A mask of 0 takes the terrain away."""

    terrain: str
    cell: RowCol
    mask: int

    def apply(self, board: Board, edit: Edit) -> None:
        if self.mask:
            edit.set_mask(self.terrain, self.cell, self.mask)
        else:
            edit.erase(self.terrain, self.cell)


class SetGround(Command, tag="set_ground"):
    """Each terrain's `masks` and each attribute's `values` on the cells, from a generator."""

    cells: SomeCells
    masks: dict[str, list[int]]
    values: dict[str, list[int | float]]

    def apply(self, board: Board, edit: Edit) -> None:
        cells = Cells(self.cells)
        for name, listed in self.masks.items():
            masks = np.array(listed)
            edit.erase(name, cells)
            if board.terrains[name].kind == "area":
                edit.paint(name, cells.array[masks != 0])
                continue
            for mask in np.unique(masks[masks != 0]).tolist():
                edit.set_mask(name, cells.array[masks == mask], mask)
        for name, values in self.values.items():
            edit.set_attribute(name, cells, values)
        clear_attributes(board, edit, (markers.RANGE_NAME, markers.FOREST_NAME), cells)


class DefineTerrain(Command, tag="define_terrain"):
    """What is left out is as the terrain that it is `like` has it. `sprite` is in base64."""

    name: str
    like: str = ""
    color: str = ""
    sprite: str = ""
    cost: float | None = None
    is_impassable: bool = False
    blocks_sight: bool | None = None

    def apply(self, board: Board, edit: Edit) -> None:
        given = {
            "like": self.like or None,
            "color": self.color or None,
            "sprite": base64.b64decode(self.sprite) or None,
            "cost": IMPASSABLE if self.is_impassable else self.cost,
            "blocks_sight": self.blocks_sight,
        }
        stated: dict[str, Any] = {key: each for key, each in given.items() if each is not None}
        if self.name in board.terrains and not self.like:
            before = board.terrains[self.name]
            stated = {key: getattr(before, key) for key in ("kind", "two_way", "joins")} | stated
        edit.define(Terrain(self.name, **stated), replace=True)


def terrain_named(board: Board, name: str) -> Terrain:
    require_choice("terrain", name, board.terrains)
    return board.terrains[name]
