"""The ink style: a dungeon as a game master draws it, with hatched rock and furniture."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

import numpy as np

from tilewright.board import Terrain
from tilewright.board.queries import numbered_rooms
from tilewright.drawing.canvas import Box, Canvas, Feature, Sprite, crop
from tilewright.drawing.frame import listed_pins, zoom_for
from tilewright.drawing.ink import contents, sketch
from tilewright.drawing.ink.contents import PlacedPiece
from tilewright.drawing.ink.frame import InkFrame
from tilewright.drawing.ink.furniture import piece_sprite
from tilewright.drawing.ink.ground import (
    DARKNESS_OPACITY,
    SHADOW,
    GroundPainter,
    paper_texture,
    tile_over,
)
from tilewright.drawing.ink.layers import CellArt, Liquid, masks_clear_of_liquids, terrain_layers
from tilewright.drawing.ink.room_numbers import room_numbers
from tilewright.drawing.ink.symbols import SYMBOL_ART, Symbol, room_number, symbol_sprite
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.overlay_theme import IllustratedTheme
from tilewright.drawing.overlays import CellSprites
from tilewright.drawing.pins import pin_sprite
from tilewright.drawing.plain import SideRivers, is_side_river
from tilewright.drawing.registry import SQUARE_SIZE
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LARGEST_PAINTED, SWATCH, LegendEntry, MapPainter
from tilewright.grid import Cell, Grid
from tilewright.scene import Scene
from tilewright.scene.palette import mix

# At scale 1 a cell is SQUARE_SIZE wide, or less so that the map's longer side fits.
SMALLEST_CELL, LONGEST_SIDE = 4, 8192
# Painted a block at a time, so that the arrays of distances stay in the processor's cache.
BLOCK = 512
MAX_ROOMS_LISTED, MAX_PIECES_LISTED = 90, 24

Depth = Literal["under the rock", "on the floor", "over the rock"]


def cell_size(grid: Grid) -> int:
    return max(SMALLEST_CELL, min(SQUARE_SIZE, LONGEST_SIDE // max(grid.shape)))


class InkTheme(IllustratedTheme):
    icon_look, dims_explored_rock = "ink", False
    label_color, label_halo = sketch.INK, sketch.FLOOR


class Painter(MapPainter):
    theme = InkTheme
    paper = sketch.PAPER

    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        board, size = scene.board, options.scale * cell_size(scene.board.grid)
        self.enlargement = max(1, size / LARGEST_PAINTED)
        shape = CellShape.of_size(board.grid, min(size, LARGEST_PAINTED))
        super().__init__(scene, options, shape, contents.pins_of(scene))
        self._ground = GroundPainter(board, shape, scene.part)
        self._layers = terrain_layers(scene.part.board)
        self._cell_sprites = {
            terrain.name: shape.cached(terrain, partial(art.paint, shape, terrain))
            for terrain, art in self._layers.items()
            if isinstance(art, CellArt) and not is_side_river(terrain)
        }
        self._side_rivers = SideRivers(board, shape, scene.part)
        self._masks = {
            name: masks_clear_of_liquids(scene, board.terrains[name]) for name in self._cell_sprites
        }
        self._symbols = contents.symbols_of(scene.part, shape)
        # Fixtures are cut off by the walls. The other symbols must be read, so lie over any route.
        fixtures = {cell: each for cell, each in self._symbols.items() if each.art.is_fixture}
        notes = {cell: each for cell, each in self._symbols.items() if not each.art.is_fixture}
        if shape.is_detailed:
            notes |= room_numbers(scene, [*self._symbols, *self.pins], self._taken_in)
        draw_symbol = shape.cached("symbol", partial(symbol_sprite, shape))
        self._fixtures = CellSprites(fixtures, shape, draw_symbol)
        self._notes = CellSprites(notes, shape, draw_symbol)
        self._pieces = contents.pieces_to_draw(scene)
        draw_piece = shape.cached("piece", partial(piece_sprite, shape))
        self._furniture = CellSprites(self._pieces, shape, draw_piece)
        longest = max((max(piece.rows, piece.cols) for piece in self._pieces.values()), default=1)
        self._piece_reach, self._symbol_reach = (longest + 1) * shape.size + 2, 2 * shape.size + 2

    def _taken_in(self, scene: Scene) -> list[Cell]:
        return [*contents.symbols_of(scene.part, self.shape), *contents.pins_of(scene)]

    def features(self, box: Box) -> Iterator[Feature]:
        yield from self._furniture.features(box, self._piece_reach)
        yield from self._notes.features(box, self._symbol_reach)
        yield from super().features(box)

    def paint_map(self, canvas: Canvas) -> None:
        self.paint_paper(canvas)
        self._paint_cells(canvas, "under the rock")
        for block in canvas.box.blocks(max(BLOCK, 6 * self.shape.size)):
            self._ground.paint(canvas.part(block), self._furnish)
        self._paint_cells(canvas, "over the rock")

    def paint_paper(self, canvas: Canvas) -> None:
        canvas.pixels[:] = tile_over(paper_texture(), canvas.box)

    def paint_labels(self, canvas: Canvas) -> None:
        self._notes.paint(canvas, self._symbol_reach)

    def _paint_cells(self, canvas: Canvas, depth: Depth) -> None:
        shape = self.shape
        window = shape.cells_under(canvas.box, shape.size)
        for name, sprite_for in self._cell_sprites.items():
            if _depth_of(self.board.terrains[name]) == depth:
                masks = self._masks[name][window.slices]
                canvas.blit_by_key(
                    sprite_for, masks[masks != 0], *shape.corners_where(masks != 0, window)
                )

    def _furnish(self, floor: Canvas) -> None:
        self._paint_cells(floor, "on the floor")
        self._side_rivers.paint(floor)
        self._furniture.paint(floor, self._piece_reach)
        self._fixtures.paint(floor, self._symbol_reach)

    def own_frame(self, scale: float) -> InkFrame:
        zoom = zoom_for(self.box, scale, screen_width=1600)
        legends = [[*self.legend(zoom), *self.common_legend(zoom)], list(self._room_legend(zoom))]
        return InkFrame(self.scene, self.box, legends, zoom)

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        cell = _swatch_shape(zoom)
        for pin in listed_pins(self.pins.values()):
            yield LegendEntry(pin_sprite(pin, cell.size), pin.meaning.capitalize())
        in_use = dict.fromkeys(each.art for each in self._symbols.values())
        for symbol in dict.fromkeys([*SYMBOL_ART, *in_use]):
            if symbol in in_use:
                pixels = crop(symbol_sprite(cell, Symbol(symbol)), Box(0, 0, cell.size, cell.size))
                yield LegendEntry(cell.clip(pixels), symbol.label)
        for terrain, art in self._layers.items():
            if isinstance(art, Liquid):
                yield LegendEntry(_pool_swatch(art, cell.size), _label(terrain))
        if self._ground.is_dark.any():
            dark_floor = mix(sketch.FLOOR, SHADOW, DARKNESS_OPACITY / 255)
            yield LegendEntry(cell.swatch(dark_floor), "Dark room")
        small = {piece.name for piece in self._pieces.values() if piece.rows == piece.cols == 1}
        for name in sorted(small)[:MAX_PIECES_LISTED]:
            piece = PlacedPiece(name, rows=1, cols=1, turns=0, variant=0)
            yield LegendEntry(piece_sprite(cell, piece), name.capitalize())
        for terrain, art in self._layers.items():
            if isinstance(art, CellArt):
                sprite = art.paint(cell, terrain, cell.geometry.grid.mask("E_W"))
                yield LegendEntry(sprite, _label(terrain))

    def _room_legend(self, zoom: float) -> Iterator[LegendEntry]:
        cell, rooms = _swatch_shape(zoom), numbered_rooms(self.board)
        for number, room in enumerate(rooms[:MAX_ROOMS_LISTED], start=1):
            if room.name:
                badge = symbol_sprite(cell, Symbol(room_number, text=str(number)))
                yield LegendEntry(badge, room.name)


def _depth_of(terrain: Terrain) -> Depth:
    """A wall's own color shows through the outline and the hatching. Its picture covers them."""
    if "wall" not in terrain.tags:
        return "on the floor"
    return "over the rock" if terrain._picture else "under the rock"


def _swatch_shape(zoom: float) -> CellShape:
    return CellShape.of_size(Grid(1, 1), SWATCH * zoom)


def _pool_swatch(liquid: Liquid, size: int) -> Sprite:
    places = (np.arange(size + 2, dtype=np.float32) - size / 2 - 0.5) / size
    return Sprite(liquid.ramp(np.hypot(places, places[:, None]) - 0.44), 0, 0)


def _label(terrain: Terrain) -> str:
    return terrain.name.replace("_", " ").capitalize()
