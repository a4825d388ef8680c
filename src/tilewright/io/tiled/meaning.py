"""The terrain that any part of someone else's map would be read as, with other tiles on it."""

import copy
import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.changes import windows_over
from tilewright.grid import Flags, Window
from tilewright.io.format import ReadOptions
from tilewright.io.tiled import edit_layer, shapes
from tilewright.io.tiled.document import Layer, ObjectLayer, TiledMap, TiledObject
from tilewright.io.tiled.gids import Gids
from tilewright.io.tiled.inference import TerrainInference, cell_offset
from tilewright.io.tiled.layers import layers_by_attribute, read_gids
from tilewright.log import collected_notes
from tilewright.scene.source_art import differing_in

# A road's links and a thin wall's closed steps depend on tiles up to this many cells away.
LINK_REACH = 2


class TileMeanings:
    """`layers` are the map's own, by their attributes. The layer of edits counts for nothing here.

    Windows count in the board's cells.
    """

    def __init__(self, document: TiledMap, options: ReadOptions) -> None:
        self.document, self._options = edit_layer.without_edits(document), options
        self.layers = layers_by_attribute(self.document)

    @cached_property
    def _whole(self) -> tuple[Board, TerrainInference]:
        board = Board(self.document.grid, terrains=self._options.terrains)
        with collected_notes():
            return board, TerrainInference(board, self.document, self._options)

    @cached_property
    def reach(self) -> int:
        """How many cells away a tile may change the terrain."""
        document, pixels = self.document, 0.0
        for first_gid, tileset in zip(document.first_gids, document.tilesets, strict=True):
            for tile_id, tile in tileset.tiles.items():
                if (
                    tile.objectgroup.objects
                    and document.find_tile(first_gid + tile_id)[0] is tileset
                ):
                    outlines = shapes.tile_outlines(first_gid + tile_id, document)
                    # A flip may take a shape to the far end of a large tile.
                    size = shapes.tile_size(tileset, tile_id).max()
                    pixels = max([pixels, size, *(np.abs(each.points).max() for each in outlines)])
        shifts = [abs(n) for layer in self.layers.values() for n in cell_offset(layer, document)]
        cells = math.ceil(pixels / max(1, document.projection.spacing.min()))
        return cells + max(shifts, default=0) + LINK_REACH

    def around(self, window: Window) -> Window:
        return window.grown(self.reach).within(self.document.grid.window)

    def gids_on(self, board: Board, attribute: str, window: Window) -> Gids:
        """A board that lacks the layer has the file's tiles."""
        if attribute not in board.attribute_names:
            return self.layers[attribute].gids[window.slices]
        return read_gids(board, attribute, window.slices)

    def tiles_on(self, board: Board, window: Window) -> dict[str, Gids]:
        return {name: self.gids_on(board, name, window) for name in self.layers}

    def read(self, window: Window, tiles: Mapping[str, Gids]) -> Board:
        """A board of the window's size. Within `reach` of its cut edges it may be wrong."""
        part, whole = copy.copy(self.document), self.document.window
        part.window = window.moved(whole.top, whole.left)
        part.grid = part.projection.grid_over(part.window)
        parts: dict[Layer, Layer] = {
            layer: replace(layer, gids=tiles[name]) for name, layer in self.layers.items()
        }
        near = part.window.grown(LINK_REACH)
        first, last = (part.projection.geometry.corners(*cell) for cell in (near[:2], near[2:]))
        for layer, boxes in self._object_boxes.items():
            is_near = ((boxes[:, 0] <= last) & (boxes[:, 1] >= first)).all(axis=1)
            objects = tuple(layer.objects[index] for index in np.flatnonzero(is_near))
            parts[layer] = replace(layer, objects=objects)
        part.layers = [parts.get(layer, layer) for layer in part.layers]
        board = Board(part.grid, terrains=self._options.terrains)
        self._whole[1].read_part(board, part)
        return board

    @cached_property
    def _object_boxes(self) -> dict[ObjectLayer, NDArray[np.float64]]:
        """Each object's least and greatest x and y, so that a part reads only those near it."""
        return {
            layer: np.array(list(map(_box_around, layer.objects)))
            for layer in self.document.object_layers
            if layer.objects
        }

    def painted_over(
        self, board: Board, window: Window, tiles_from: Board, *, may_lag: bool
    ) -> Flags:
        """The window's cells whose terrain is not what their tiles and objects mean.

        If terrain `may_lag` behind the tiles, a new tile over the old terrain is no such cell.
        """
        is_painted, near = differing_in(self._whole[0], window, board, window), self.around(window)
        is_retiled = np.zeros(near.shape, bool)
        for name, gids in self.tiles_on(tiles_from, near).items():
            is_retiled |= gids != self.layers[name].gids[near.slices]
        is_lagging = ~is_painted & is_retiled[within(window, near).slices]
        rows, cols = is_retiled.nonzero()
        for retiled in windows_over((rows + near.top, cols + near.left)):
            changed = self.around(retiled).within(window)
            context = self.around(changed)
            meant = self.read(context, self.tiles_on(tiles_from, context))
            is_painted[within(changed, window).slices] = differing_in(
                meant, within(changed, context), board, changed
            )
        return is_painted & ~is_lagging if may_lag else is_painted


def within(window: Window, outer: Window) -> Window:
    """Counted from the corner of `outer`."""
    return window.moved(-outer.top, -outer.left)


def _box_around(item: TiledObject) -> NDArray[np.float64]:
    points = shapes.object_points(item)
    if item.tileset is not None:
        outlines = shapes.object_outlines(item, uses_tile_shapes=True)
        points = np.vstack([points, *(each.points for each in outlines)])
    return np.array([points.min(axis=0), points.max(axis=0)])
