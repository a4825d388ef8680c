"""The tileset style: any board in the user's own tiles."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple, cast

import numpy as np
from PIL import Image, ImageOps

from tilewright import files
from tilewright.board import Board, Place, Terrain, markers
from tilewright.board.excerpt import Excerpt
from tilewright.board.queries import has_tag
from tilewright.drawing.canvas import (
    EMPTY_SPRITE,
    Box,
    Canvas,
    Feature,
    Sprite,
    sprite_box,
    sprite_of,
)
from tilewright.drawing.frame import listed_pins
from tilewright.drawing.options import TilesetOptions
from tilewright.drawing.pins import pin_sprite
from tilewright.drawing.shape import CellShape
from tilewright.drawing.stand_ins import remarks_on, stand_in, stand_in_masks
from tilewright.drawing.style import (
    LARGEST_PAINTED,
    LEAST_EDIT_REACH,
    SWATCH,
    LegendEntry,
    MapPainter,
)
from tilewright.errors import located
from tilewright.grid import Cell, Geometry, Window
from tilewright.log import log
from tilewright.scene import Scene
from tilewright.scene.focus import MARGIN
from tilewright.scene.scene import Pin
from tilewright.scene.tile_layers import (
    GROUND,
    Numbers,
    PlacementLayer,
    Subject,
    choose_tiles,
    choose_tiles_in,
    icon_tile,
)
from tilewright.scene.tileset import TRANSPOSED, UserTileset

MAX_LISTED = 48


class Arrangement(NamedTuple):
    geometry: Geometry
    layers: list[PlacementLayer]


def arrange(board: Board, tileset: UserTileset) -> Arrangement:
    """Choose the tiles, and log what the tileset lacks."""
    geometry = _geometry(board, tileset)
    with files.naming(tileset.path):
        layers = choose_tiles(board, tileset.rules)
    # One PDF or GIF lays its map out many times.
    if (note := remarks_on(tileset, board, layers)) and note not in tileset.logged:
        tileset.logged.add(note)
        log.warning(note)
    return Arrangement(geometry, layers)


def _geometry(board: Board, tileset: UserTileset) -> Geometry:
    with files.naming(tileset.path), located("pitch"):
        return tileset.geometry(board.grid)


def _areas_on(board: Board) -> list[Terrain]:
    return [each for each, masks in board._planes() if each.kind == "area" and masks.any()]


class _Blits(NamedTuple):
    """One layer's cells in reading order, and each one's index into `sprites`."""

    shows: str
    sprites: list[Sprite]
    cells: Numbers
    which: Numbers


class Painter(MapPainter):
    is_framed_by_default = names_towns_when_bare = False

    def __init__(self, scene: Scene, options: TilesetOptions) -> None:
        board = self.board = scene.board
        self._tileset = cast(UserTileset, options.tileset)
        own = self._own_geometry = _geometry(board, self._tileset)
        longest = max(own.width, own.height)
        self._zoom = zoom = max(1, min(math.ceil(options.scale), LARGEST_PAINTED // longest))
        self.enlargement = options.scale / zoom
        # How far beyond its cell a tile may show.
        sizes = (max(image.size) for image in self._tileset.images.values())
        overhang = max(sizes, default=0) + max(map(abs, self._tileset.offset))
        self._reach = zoom * max(0, overhang - min(own.width, own.height))
        self._reach_in_cells = math.ceil(self._reach / zoom / min(own.width, own.height, own.pitch))
        shape = CellShape(
            Geometry(board.grid, zoom * own.width, zoom * own.height, zoom * own.pitch)
        )
        super().__init__(scene, options, shape, self._pins(scene))
        self._tile = shape.cached("tile", self._tile_sprite)
        self._stand_in = shape.cached("stand-in", self._stand_in_sprite)
        self._part, layers = self._choose_tiles()
        # Places are drawn with those of every style, over tints and routes.
        self._layers = [self._blits(each) for each in layers if not each.shows.startswith("place")]
        contents = (placed for layer in layers for placed in layer.contents)
        self._shown = [each for each in contents if len(each.cells) and each.subject != GROUND]

    def _choose_tiles(self) -> tuple[Excerpt, list[PlacementLayer]]:
        """What the tileset lacks is not logged for a part of the map."""
        scene, board, tileset = self.scene, self.board, self._tileset
        if scene.focus is None:
            return scene.part, arrange(board, tileset).layers
        part = Excerpt(board, scene.focus.cells_to_read(board, MARGIN + self._reach_in_cells))
        uses = Counter(map(tileset.rules.terrain_key, scene.basis.fact(_areas_on)))
        shared = scene.facts["shared tiles"] = {key for key in uses if key and uses[key] > 1}
        with files.naming(tileset.path):
            return part, choose_tiles_in(part, tileset.rules, shared)

    def edit_reach(self, window: Window) -> int:
        return LEAST_EDIT_REACH + self._reach_in_cells

    def _pins(self, scene: Scene) -> dict[Cell, Pin]:
        """For the markers that no tile shows. A door shows its lock, and houses their town."""
        board, rules = scene.board, self._tileset.rules
        is_door = scene.pinned_part.plane(has_tag, "door")
        is_town = scene.pinned_part.plane(has_tag, "town")
        key_of, tiled_ends = cache(rules.marker_key), set[Cell]()
        varieties = {name: board.attribute(name) for name in board.attribute_names}

        def is_shown(marker: str, cell: Cell) -> bool:
            variety = varieties[marker][cell] if marker in varieties else ""
            if key_of(marker, variety if isinstance(variety, str) else "") is not None:
                if marker in (*markers.START_MARKERS, *markers.GOAL_MARKERS):
                    tiled_ends.add(cell)
                return False
            if markers.is_lock(marker):
                return not is_door[cell]
            return not (marker == markers.TOWN_MARKER and is_town[cell])

        pins = scene.pins(is_shown)
        # A route's own pins would hide the tiles of its start and goal.
        return {cell: pin for cell, pin in pins.items() if not (pin.is_end and cell in tiled_ends)}

    def _enlarged(self, image: Image.Image, left: int, top: int) -> Sprite:
        zoom = self._zoom
        enlarged = image.resize((zoom * image.width, zoom * image.height), Image.Resampling.NEAREST)
        return sprite_of(enlarged, zoom * left, zoom * top)

    def _tile_sprite(self, tile: int) -> Sprite:
        image, (x, y) = self._tileset.images[tile & ~TRANSPOSED], self._tileset.offset
        if tile & TRANSPOSED:
            image = image.transpose(Image.Transpose.TRANSPOSE)
        return self._enlarged(image, x, y + self._own_geometry.height - image.height)

    def _stand_in_sprite(self, subject: Subject, mask: int) -> Sprite:
        return self._enlarged(stand_in(self.board, self._own_geometry, subject, mask), 0, 0)

    def _blits(self, layer: PlacementLayer) -> _Blits:
        sprites, which = list[Sprite](), []
        for placed in layer.contents:
            keys = placed.tiles if placed.key else stand_in_masks(self.board, placed)
            distinct = np.unique(keys)
            which.append(np.searchsorted(distinct, keys) + len(sprites))
            for key in distinct.tolist():
                sprites.append(
                    self._tile(key) if placed.key else self._stand_in(placed.subject, key)
                )
        cells = np.concatenate([placed.cells for placed in layer.contents])
        order = np.argsort(cells, kind="stable")
        return _Blits(layer.shows, sprites, cells[order], np.concatenate(which)[order])

    def paint_map(self, canvas: Canvas) -> None:
        for layer in self._layers:
            canvas.blit_each(layer.sprites, *self._near(layer, canvas.box))

    def features(self, box: Box) -> Iterator[Feature]:
        """A tile of furniture depends on the length of its piece."""
        for layer in (each for each in self._layers if each.shows == "furniture"):
            for index, x, y in zip(*self._near(layer, box), strict=True):
                yield Feature(sprite_box(layer.sprites[index], x, y), layer.sprites[index])
        yield from super().features(box)

    def _near(self, layer: _Blits, box: Box) -> tuple[Numbers, Numbers, Numbers]:
        """The indices and the corners of the sprites that may show in a box, in painting order."""
        shape, grid, (top, left, *_) = self.shape, self._part.board.grid, self._part.window
        window = shape.cells_under(box, self._reach).moved(-top, -left)
        band = slice(*layer.cells.searchsorted(np.multiply(window[::2], grid.cols)))
        rows, cols = np.divmod(layer.cells[band], grid.cols)
        is_near = (cols >= window.left) & (cols < window.right)
        which = layer.which[band][is_near]
        xs, ys = shape.corners(rows[is_near] + top, cols[is_near] + left)
        if grid._layout_table.staggers_cols:  # every other hex of a row lies nearer
            order = np.argsort(ys, kind="stable")
            return which[order], xs[order], ys[order]
        return which, xs, ys

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        size, swatches = round(SWATCH * zoom), dict[str, Image.Image]()
        for placed in self._shown:
            if (name := placed.subject.variety or placed.subject.name) in swatches:
                continue
            if placed.key is None:
                mask = int(stand_in_masks(self.board, placed)[0])
                swatches[name] = stand_in(self.board, self._own_geometry, placed.subject, mask)
            else:
                swatches[name] = self._tileset.images[int(placed.tiles[0]) & ~TRANSPOSED]
        for name, image in islice(swatches.items(), MAX_LISTED):
            swatch = sprite_of(ImageOps.pad(image, (size, size), Image.Resampling.NEAREST))
            yield LegendEntry(swatch, name.replace("_", " "))
        for pin in listed_pins(self.pins.values()):
            yield LegendEntry(pin_sprite(pin, size), pin.meaning)

    def own_icon(self, place: Place) -> Sprite | None:
        rules = self._tileset.rules
        key = rules.key_for(place.icon) if isinstance(place.icon, str) else None
        if key is None:
            return None
        return self._tile(icon_tile(rules, key)) if rules.by_key[key].choices else EMPTY_SPRITE
