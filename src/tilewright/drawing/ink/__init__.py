"""The ink style: a dungeon as a game master draws it, with hatched rock, furniture and a key."""

from collections.abc import Iterator
from functools import cache, partial

from tilewright.board import Board
from tilewright.drawing import marks
from tilewright.drawing.canvas import Canvas
from tilewright.drawing.frame import zoom_for
from tilewright.drawing.ink import colors, contents, key, textures
from tilewright.drawing.ink.ground import LIQUIDS, Ground
from tilewright.drawing.ink.page import Page
from tilewright.drawing.ink.sprites import other_terrain_sprite, piece_sprite, symbol_sprite
from tilewright.drawing.options import SQUARE_SIZE, PictureOptions
from tilewright.drawing.overlays import Overlays
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LegendEntry, MapPainter
from tilewright.grid import Cell, Grid
from tilewright.scene import Scene

# At scale 1 a cell is SQUARE_SIZE wide, or less so that the map's longer side fits.
SMALLEST_CELL, LONGEST_SIDE = 4, 8192
LARGEST_PAINTED = 256
# Painted a block at a time, so that the planes of numbers stay in the processor's cache.
BLOCK = 512
BUILT_IN = (*contents.DOORS.values(), *contents.STAIRS.values())
OWN_TERRAINS = ("wall", "corridor", "trap", *LIQUIDS, *contents.DOORS, *contents.STAIRS)


def cell_size(grid: Grid) -> int:
    return max(SMALLEST_CELL, min(SQUARE_SIZE, LONGEST_SIDE // max(grid.shape)))


class Painter(MapPainter):
    paper = colors.PAPER

    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        self._scene = scene
        self._board = board = scene.board
        size = options.scale * cell_size(board.grid)
        self.enlargement = max(1, size / LARGEST_PAINTED)
        self.shape = shape = CellShape.of_size(board.grid, min(size, LARGEST_PAINTED))
        self._ground = Ground(board, shape)
        self._pins = scene.pins(_unexplained_markers(board))
        self._overlays = Overlays(scene, shape, self._pins, numbers=options.numbers)
        self._symbols = contents.symbols_of(board, shape)
        numbers = (
            contents.room_numbers(board, [*self._symbols, *self._pins]) if shape.is_detailed else {}
        )
        # Doors and stairs are cut off by the walls. What has to be read lies over any route.
        built = {cell: symbol for cell, symbol in self._symbols.items() if symbol.name in BUILT_IN}
        read = {cell: symbol for cell, symbol in self._symbols.items() if cell not in built}
        self._fixtures = marks.CellSprites(built, shape, partial(symbol_sprite, shape))
        self._marks = marks.CellSprites(read | numbers, shape, partial(symbol_sprite, shape))
        self._pieces = dict(contents.pieces_of(board))
        self._furniture = marks.CellSprites(self._pieces, shape, partial(piece_sprite, shape))
        self._longest_piece = max(
            (max(piece.rows, piece.cols) for piece in self._pieces.values()), default=1
        )
        self._others = [name for name in board.layers() if name not in OWN_TERRAINS]
        self._other_sprite = cache(partial(other_terrain_sprite, shape))

    def paint(self, canvas: Canvas) -> None:
        on_map = canvas.part(self.box)
        if not on_map.box.is_empty:
            on_map.pixels[:] = textures.repeated(textures.paper(), on_map.box)
            for block in on_map.box.blocks(max(BLOCK, 6 * self.shape.size)):
                self._ground.paint(on_map.part(block), self._furnish)
            self._overlays.paint(on_map)
            self._marks.paint(on_map, 2 * self.shape.size + 2)
            self._overlays.paint_fog(on_map)

    def _furnish(self, floor: Canvas) -> None:
        board, shape = self._board, self.shape
        window = shape.cells_under(floor.box, shape.size)
        for name in self._others:
            masks = board.masks(name)[window.slices]
            sprite_for = partial(self._other_sprite, board.terrains[name])
            xs, ys = shape.corners_where(masks != 0, window)
            floor.blit_by_key(sprite_for, masks[masks != 0], xs, ys)
        self._furniture.paint(floor, (self._longest_piece + 1) * shape.size + 2)
        self._fixtures.paint(floor, 2 * shape.size + 2)

    def own_frame(self, scale: float) -> Page:
        zoom = zoom_for(self.box, scale, screen_width=1600)
        keys = [list(self.legend(zoom)), list(key.rooms(self._board, zoom))]
        return Page(self._scene, self.box, keys, zoom)

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        cell = key.cell_at_zoom(zoom)
        yield from key.pins(self._pins.values(), cell)
        yield from key.symbols(self._symbols.values(), cell)
        yield from key.liquids(self._board, cell)
        if self._ground.is_dark.any():
            yield key.darkness(cell)
        yield from key.furniture(self._pieces.values(), cell)
        yield from key.terrains((self._board.terrains[name] for name in self._others), cell)


def _unexplained_markers(board: Board) -> dict[str, list[Cell]]:
    return {
        name: [cell for cell in cells if not contents.is_drawn_as_symbol(board, name, cell)]
        for name, cells in board.markers.items()
    }
