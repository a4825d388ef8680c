"""Changes a level's IntGrids to a board's terrain, with the values that the project has for it."""

import numpy as np

from tilewright.board import OPEN, Board, Terrain
from tilewright.board.terrain import WALL
from tilewright.export.ldtk.definitions import Definitions
from tilewright.grid import Flags
from tilewright.io.drawn.symbols import FLOOR, Meaning
from tilewright.io.ldtk.level import IntGrid, Level
from tilewright.io.ldtk.project import is_ours
from tilewright.io.parsing import Json

TERRAIN_LAYER = "Terrain"


def add_int_grid(definitions: Definitions, name: str, size: int) -> int:
    """It lies under the art, and shows only while it is selected. Returns its uid."""
    return int(definitions.add_layer(name, "IntGrid", size, on_top=False, inactiveOpacity=0)["uid"])


def add_value(definition: Json, name: str, color: str, value: int | None = None) -> None:
    """Unless the layer has that name or that value."""
    values = definition["intGridValues"]
    if not any(name == each.get("identifier") or value == each["value"] for each in values):
        value = value or max((each["value"] for each in values), default=0) + 1
        values.append(
            {"value": value, "identifier": name, "color": color, "tile": None, "groupUid": 0}
        )


class IntGridEditor:
    """A terrain that no IntGrid has a value or room for goes to one of our own."""

    def __init__(self, level: Level, definitions: Definitions) -> None:
        self._level, self._definitions = level, definitions

    def update(self, board: Board) -> None:
        before, _ = self._level.plain_board()
        names = [name for name in board.terrains if name in {**before.layers(), **board.layers()}]
        filling = [name for name in names if board.terrains[name].kind != "side"]
        is_changed = np.zeros(board.shape, bool)
        for name in filling:
            had, has = before.masks(name) != 0, board.masks(name) != 0
            self._erase(name, had & ~has)
            is_changed |= had != has
        # Ours are filled anew there, as a wall must come first for the rules to draw it.
        for grid in filter(self._is_terrain_grid, self._grids()):
            grid.layer["intGridCsv"] = np.where(is_changed, 0, grid.values).ravel().tolist()
        left, _ = self._level.plain_board()
        for name in sorted(filling, key=lambda name: (name != WALL, -filling.index(name))):
            self._paint(board.terrains[name], (board.masks(name) != 0) & (left.masks(name) == 0))
        for name in names:
            if name not in filling and not np.array_equal(before.masks(name), board.masks(name)):
                self._set_sides(board.terrains[name], board)

    def _is_terrain_grid(self, grid: IntGrid) -> bool:
        definition = self._level.project.definition_of(grid.layer)
        return is_ours(definition) and definition["identifier"].startswith(TERRAIN_LAYER)

    def _grids(self) -> list[IntGrid]:
        """Those whose cells are the board's."""
        level = self._level
        return [
            each
            for each in level.int_grids()
            if (each.layer["__gridSize"], each.values.shape) == (level.size, level.grid.shape)
            and not (each.layer["__pxTotalOffsetX"] or each.layer["__pxTotalOffsetY"])
        ]

    def _erase(self, name: str, cells: Flags) -> None:
        """A project that has a value for floor gets that."""
        for grid in self._grids() if cells.any() else ():
            values, floors = grid.values, _floor_values(grid)
            own = [v for v, each in grid.meanings.items() if name in dict(each.meaning.terrains)]
            commonest = max(floors, key=lambda floor: np.count_nonzero(values == floor))
            values[cells & np.isin(values, own)] = commonest
            grid.layer["intGridCsv"] = values.ravel().tolist()

    def _paint(self, terrain: Terrain, cells: Flags) -> None:
        if not cells.any():
            return
        for grid in self._grids():
            cells = cells & ~self._paint_on(grid, terrain, cells)
        if cells.any():
            self._paint_on(self._new_grid(TERRAIN_LAYER), terrain, cells)

    def _paint_on(self, grid: IntGrid, terrain: Terrain, cells: Flags) -> Flags:
        """Returns the cells that it had room for."""
        definition, values = self._level.project.definition_of(grid.layer), grid.values
        is_free = cells & np.isin(values, _floor_values(grid))
        if self._is_terrain_grid(grid) and is_free.any():
            add_value(definition, terrain.name, terrain.color)
            grid = next(each for each in self._grids() if each.layer is grid.layer)
        wanted = Meaning(terrains=((terrain.name, None),))
        own = [value for value, each in grid.meanings.items() if each.meaning == wanted]
        if not own:
            return np.zeros_like(cells)
        values[is_free] = max(own, key=lambda value: np.count_nonzero(values == value))
        grid.layer["intGridCsv"] = values.ravel().tolist()
        return is_free

    def _set_sides(self, terrain: Terrain, board: Board) -> None:
        """It has an IntGrid of its own, whose values are its masks."""
        if not terrain.name.isascii():  # the layer could not have that name
            return
        named = (each for each in self._grids() if each.layer["__identifier"] == terrain.name)
        layer = (next(named, None) or self._new_grid(terrain.name)).layer
        definition, masks = self._level.project.definition_of(layer), board.masks(terrain.name)
        if is_ours(definition):
            for mask in np.unique(masks[masks != 0]).tolist():
                add_value(definition, board.grid.mask_name(mask), terrain.color, mask)
            layer["intGridCsv"] = masks.ravel().tolist()

    def _new_grid(self, name: str) -> IntGrid:
        add_int_grid(self._definitions, name, self._level.size)
        return self._grids()[-1]


def _floor_values(grid: IntGrid) -> list[int]:
    return [0, *(value for value, each in grid.meanings.items() if each.meaning == FLOOR)]


def paintable_terrains(board: Board) -> list[Terrain]:
    """Those that an IntGrid can hold, with the walls as its first value."""
    terrains = (
        each for each in board.terrains.values() if each.kind != "side" and each.name != OPEN
    )
    return sorted(terrains, key=lambda each: each.name != WALL)
