"""Infers terrain from the layers of a map that someone made in Tiled, and warns of its guesses."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.errors import InputError, Message, Option, count_of, listing, quote
from tilewright.grid import Flags, Window
from tilewright.io.drawn.legend import BLANK_NAME, Legend
from tilewright.io.drawn.symbols import FLOOR, WALL
from tilewright.io.format import ReadOptions
from tilewright.io.tiled import gids, shapes
from tilewright.io.tiled.document import Layer, ObjectLayer, TiledMap, TiledObject, TileLayer
from tilewright.io.tiled.gids import ID_BITS, Gids
from tilewright.io.tiled.hints import COLLISION_SHAPES, Hint, LayerHints, classify_element
from tilewright.io.tiled.objects import is_feature, is_hidden, is_overlay, set_secret
from tilewright.io.tiled.terrain_builder import TerrainBuilder, blocked_cells
from tilewright.io.tiled.vocabulary import Verdict, classify, is_walkable_area, may_be_land
from tilewright.log import log

MAX_NAMES_LISTED = 20
# An object that is called so may be a wall, whatever its layer is called.
SUSPECT_VERDICTS = (Verdict.UNCLEAR, Verdict.LIKELY_WALL)


def infer_terrain(board: Board, document: TiledMap, options: ReadOptions) -> Message:
    """Add what the map's layers mean to the board, and say in words how that was found."""
    return TerrainInference(board, document, options).summary


class TerrainInference:
    """One reading of a whole map, by which its parts can be read again."""

    def __init__(self, board: Board, document: TiledMap, options: ReadOptions) -> None:
        self._options = options
        self._legend = Legend(options.legend, board.grid.layout, options.terrains)
        reader = _LayerReader(board, document, options, self._legend)
        # Each layer's hints, and whether it lies over a sea that fills the map.
        self._layers: list[tuple[LayerHints, bool]] = []
        for layer in document.layers:
            self._layers.append((hints := LayerHints(self._legend, layer), reader.is_all_sea))
            reader.read(layer, hints)
        if not options.is_repeated:
            reader.refuse_unused_legend()
        self._is_enclosed = reader.is_enclosed
        reader.finish(is_enclosed=self._is_enclosed)
        self.summary = reader.report()

    def read_part(self, board: Board, part: TiledMap) -> None:
        """Read a window of the same layers. What only the whole map tells stays as it was found."""
        reader = _LayerReader(board, part, self._options, self._legend)
        for layer, (hints, is_over_sea) in zip(part.layers, self._layers, strict=True):
            reader.is_all_sea = is_over_sea
            reader.read(layer, hints)
        reader.finish(is_enclosed=self._is_enclosed)


class _LayerReader:
    def __init__(
        self, board: Board, document: TiledMap, options: ReadOptions, legend: Legend
    ) -> None:
        self._board, self._document, self._options, self._legend = board, document, options, legend
        self._has_closed_cells = False
        self._builder = TerrainBuilder(board)
        self._is_empty = np.ones(board.shape, bool)
        self.is_all_sea = False
        self._has_hidden_feature = np.zeros(board.shape, bool)
        self._legend_keys = {BLANK_NAME}
        # The cells of the layers called Walkable, by name.
        self._walkable: dict[str, Flags] = {}
        # What may have been misread, by its name for a legend. Floor has its cells' flat indices.
        self._guessed_walls: list[str] = []
        self._guessed_floor: defaultdict[str, list[NDArray[np.intp]]] = defaultdict(list)
        self._unmarked_tiles: defaultdict[str, list[NDArray[np.intp]]] = defaultdict(list)

    def read(self, layer: Layer, hints: LayerHints) -> None:
        has_contents = False
        if isinstance(layer, TileLayer):
            self._read_tiles(layer, hints)
            has_contents = bool(layer.gids.any())
        elif isinstance(layer, ObjectLayer):
            self._read_objects(layer, hints)
            has_contents = bool(layer.objects)
        if hints.is_guessed_wall and has_contents:
            self._guessed_walls.append(layer.name)
        self._guessed_walls += hints.guessed_walls
        self._legend_keys |= hints.legend_keys

    @property
    def is_enclosed(self) -> bool:
        """Some games mark where one can walk, and nothing else."""
        is_foreign = not self._document.is_ours
        return bool(self._walkable) and is_foreign and not self._builder.has_obstacles

    def finish(self, *, is_enclosed: bool) -> None:
        if of_empty := self._legend.get(""):
            self._builder.add_cells([Hint(of_empty, "cells with no tile")], self._is_empty)
        elif is_enclosed:
            self._close_around_walkable()
        self._builder.apply()
        set_secret(self._board, self._has_hidden_feature)

    def report(self) -> Message:
        self._warn_of_guesses()
        summary, empty = self._builder.summary(), int(np.count_nonzero(self._is_empty))
        if self._legend.get("") or not empty or not self._document.tile_layers:
            return Message(summary)
        remark = f"; {count_of(empty, 'cell')} with no tile, which "
        return Message(summary, remark, Option("wall", BLANK_NAME), " would close")

    # Tile layers

    def _read_tiles(self, layer: TileLayer, hints: LayerHints) -> None:
        cells = _apply_offset(layer, self._document)
        used, keys = gids.unique(cells)
        found = {
            key: hints.of_tile(gid & ID_BITS, *self._document.find_tile(gid))
            for key, gid in enumerate(used.tolist())
            if gid & ID_BITS
        }
        has_tile = cells & np.uint32(ID_BITS) != 0
        if self.is_all_sea and may_be_land(layer.name):
            land = Hint(FLOOR, f"layer {quote(layer.name)}", is_ground=True)
            self._builder.add_cells([land], has_tile)
        if any(found.values()):
            self._add_tiles(found, used, keys)
        blocks = [any(hint.blocks for hint in each) for each in found.values()]
        self.is_all_sea |= bool(has_tile.all()) and all(blocks) and hints.is_blocking
        self._note_walkable(layer, hints, has_tile)

        is_unclear = hints.is_unclear and not self._is_backdrop(layer, has_tile, any(blocks))
        by_class, by_layer = defaultdict[str, list[int]](list), []
        for key in [key for key, each in found.items() if all(hint.is_ground for hint in each)]:
            class_name = self._document.tile(int(used[key])).class_name
            if classify(class_name) == Verdict.UNCLEAR:
                by_class[class_name].append(key)
            elif is_unclear:
                by_layer.append(key)
        for name, chosen in by_class.items():
            self._guessed_floor[name].append(np.flatnonzero(np.isin(keys, chosen)))
        if by_layer:
            notes = self._unmarked_tiles if any(blocks) else self._guessed_floor
            notes[layer.name].append(np.flatnonzero(np.isin(keys, by_layer)))
        self._is_empty &= ~has_tile

    def _is_backdrop(self, layer: Layer, has_tile: Flags, marks_walls: bool) -> bool:
        """A layer that fills the map cannot be all walls.

        The lowest is the floor if it covers half the map, or if some of its tiles are marked walls.
        """
        is_lowest = self._is_empty.all() and classify(layer.name) != Verdict.UNCLEAR
        return bool(has_tile.all() or (is_lowest and (marks_walls or has_tile.mean() >= 1 / 2)))

    def _add_tiles(self, found: dict[int, list[Hint]], used: Gids, keys: NDArray[np.intp]) -> None:
        """A tile whose shapes simply fill its cell is a wall. Other shapes are traced."""
        traced = {}
        for key in [key for key, hints in found.items() if COLLISION_SHAPES in hints]:
            outlines = shapes.tile_outlines(int(used[key]), self._document)
            is_wall = shapes.covers_middle(outlines)
            if not is_wall:
                found[key] = [hint for hint in found[key] if hint != COLLISION_SHAPES]
            if not (is_wall and shapes.is_within_cell(outlines, self._document)):
                traced[key] = outlines
        self._builder.add(found, keys)
        if traced:
            coverage, by_key = shapes.MapCoverage(self._document), np.argsort(keys, axis=None)
            starts = np.r_[0, np.bincount(keys.ravel()).cumsum()]
            for key, outlines in traced.items():
                coverage.add_tiles(outlines, by_key[starts[key] : starts[key + 1]])
            self._builder.add_shapes([COLLISION_SHAPES], coverage)

    # Object layers

    def _read_objects(self, layer: ObjectLayer, hints: LayerHints) -> None:
        by_hints, geometry = defaultdict(list), self._document.projection.geometry
        is_area = np.zeros(self._board.shape, bool)
        for item in layer.objects:
            if is_overlay(item) or item.data.text:
                continue
            width, height = np.ptp(shapes.object_points(item), axis=0).round(3)
            is_small = width <= geometry.width and height <= geometry.height
            has_extent = bool(width or height)
            if found := hints.of_object(item, is_small=is_small, has_extent=has_extent):
                by_hints[tuple(found)].append(item)
                if is_hidden(item, layer, self._document) and _has_feature(found):
                    shapes.flag_cells(item, self._document, self._has_hidden_feature)
            if has_extent and all(hint.is_ground for hint in found):
                self._note_if_unclear(item, layer, hints)
            if has_extent and is_walkable_area(layer.name):
                shapes.flag_cells(item, self._document, is_area)
        for shared, objects in by_hints.items():
            self._add_objects(list(shared), objects)
        self._note_walkable(layer, hints, is_area)

    def _add_objects(self, hints: list[Hint], objects: Sequence[TiledObject]) -> None:
        blocks, uses_tile_shapes = any(hint.blocks for hint in hints), COLLISION_SHAPES in hints
        is_covered, outlines = np.zeros(self._board.shape, bool), list[shapes.Polyline]()
        for item in objects:
            if blocks and not shapes.is_point(item, self._document):
                outlines += shapes.object_outlines(item, uses_tile_shapes=uses_tile_shapes)
            else:
                shapes.flag_cells(item, self._document, is_covered)
        self._builder.add_cells(hints, is_covered)
        if outlines:
            coverage = shapes.MapCoverage(self._document)
            coverage.add_objects(outlines)
            self._builder.add_shapes(hints, coverage)

    def _note_if_unclear(self, item: TiledObject, layer: Layer, hints: LayerHints) -> None:
        verdict, name = classify_element(item.data), item.data.name or item.data.class_name
        is_suspect = verdict in SUSPECT_VERDICTS
        says_nothing = verdict in (Verdict.BLANK, Verdict.UNKNOWN)
        blames_object = name and (is_suspect or (verdict == Verdict.UNKNOWN and hints.is_blocking))
        if not blames_object:
            if not (hints.is_unclear and (is_suspect or says_nothing)):
                return
            name = layer.name
        cell = np.array([shapes.object_cell(item, self._document)]).T
        self._guessed_floor[name].append(np.ravel_multi_index(cell, self._board.shape, mode="clip"))

    # The whole map

    def _note_walkable(self, layer: Layer, hints: LayerHints, cells: Flags) -> None:
        if is_walkable_area(layer.name) and not hints.is_in_legend and cells.any():
            self._walkable[layer.name] = self._walkable.get(layer.name, np.False_) | cells

    @property
    def _outside_walkable(self) -> str:
        return f"the cells outside {listing(map(quote, self._walkable))}"

    def _close_around_walkable(self) -> None:
        is_outside = np.ones(self._board.shape, bool)
        for is_walkable in self._walkable.values():
            is_outside &= ~is_walkable
        self._builder.add_cells([Hint(WALL, self._outside_walkable)], is_outside)
        self._is_empty &= ~is_outside
        self._has_closed_cells = bool(is_outside.any())

    def refuse_unused_legend(self) -> None:
        """A name that matches nothing is mistyped, and ignoring it would leave the walls out."""
        known = set(map(str.casefold, self._legend_keys))
        names = sorted(key for key in self._legend_keys - {BLANK_NAME} if not key.isdecimal())
        for symbol in self._options.legend:
            if symbol.casefold() not in known:
                raise InputError(
                    f"No tile, layer, class or property on the map is called {quote(symbol)}. Give "
                    f"a tile's global id, or one of {_list_names(names)}."
                )

    def _warn_of_guesses(self) -> None:
        if self._has_closed_cells:
            self._warn(
                f"took {self._outside_walkable} as wall, as nothing else blocks. If they are "
                "floor, add ",
                Option("legend", f"{next(iter(self._walkable))}=floor"),
                ".",
            )
        if names := self._on_free_cells(self._guessed_floor):
            self._warn(
                f"took {_list_names(names)} as floor, but the name does not tell. Add ",
                Option("wall", names[0]),
                " for each that blocks.",
            )
        if names := self._on_free_cells(self._unmarked_tiles):
            self._warn(
                f"only some tiles of {_list_names(names)} say that they block, so took the others "
                "as floor. Add ",
                Option("wall", names[0]),
                " for each layer that blocks as a whole.",
            )
        if self._guessed_walls:
            self._warn(
                f"took {listing(map(quote, self._guessed_walls))} as wall, but the name is "
                "unclear. For each that does not block, add a property collides that is false in "
                "Tiled, or ",
                Option("legend", "NAME=floor"),
                ".",
            )

    def _on_free_cells(self, guesses: dict[str, list[NDArray[np.intp]]]) -> list[str]:
        """What lies wholly on blocked cells changes no answer, whatever it is."""
        if not guesses:
            return []
        is_free = ~blocked_cells(self._board).ravel()
        return [name for name, cells in guesses.items() if is_free[np.concatenate(cells)].any()]

    def _warn(self, *parts: str | Option) -> None:
        log.warning(Message(f"{self._options.name}: ", *parts))


def _has_feature(hints: list[Hint]) -> bool:
    """Hidden walls and water are usual, as games draw those with tiles, and so are no secret."""
    return any(is_feature(terrain) for hint in hints for terrain in hint.terrains)


def _list_names(names: list[str]) -> str:
    return ", ".join(map(quote, names[:MAX_NAMES_LISTED]))


def cell_offset(layer: TileLayer, document: TiledMap) -> tuple[int, int]:
    """On an orthogonal map, an offset moves a layer's tiles by these rows and cols."""
    if not (document.projection.is_orthogonal and any(layer.offset)):
        return 0, 0
    shifts = np.array(layer.offset) / document.projection.spacing
    right, down = (np.sign(shifts) * np.ceil(np.abs(shifts) - 0.5)).astype(int).tolist()
    return down, right


def _apply_offset(layer: TileLayer, document: TiledMap) -> Gids:
    down, right = cell_offset(layer, document)
    if not (down or right):
        return layer.gids
    whole = Window(0, 0, *layer.gids.shape)
    moved, target = np.zeros_like(layer.gids), whole.moved(down, right).within(whole)
    if target.area:
        moved[target.slices] = layer.gids[target.moved(-down, -right).slices]
    return moved
