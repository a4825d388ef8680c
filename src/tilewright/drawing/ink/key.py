"""The entries of an inked level's key. Each swatch is one cell."""

from collections.abc import Iterable, Iterator

import numpy as np

from tilewright.board import Board, Terrain
from tilewright.drawing.canvas import Box, Sprite, crop
from tilewright.drawing.frame import listed_pins
from tilewright.drawing.ink import colors, contents
from tilewright.drawing.ink.contents import Piece, Symbol
from tilewright.drawing.ink.ground import GLOOM, LIQUIDS, SHADOW
from tilewright.drawing.ink.sprites import other_terrain_sprite, piece_sprite, symbol_sprite
from tilewright.drawing.ink.symbols import SYMBOLS
from tilewright.drawing.pins import pin_sprite
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LegendEntry
from tilewright.grid import Grid
from tilewright.scene.palette import mix
from tilewright.scene.scene import Pin

KEY_CELL = 26
MOST_ROOMS_LISTED, MOST_PIECES_LISTED = 90, 24


def cell_at_zoom(zoom: float) -> CellShape:
    return CellShape.of_size(Grid(1, 1), KEY_CELL * zoom)


def pins(shown: Iterable[Pin], cell: CellShape) -> Iterator[LegendEntry]:
    for pin in listed_pins(shown):
        yield LegendEntry(pin_sprite(pin, cell.size), pin.meaning.capitalize())


def symbols(shown: Iterable[Symbol], cell: CellShape) -> Iterator[LegendEntry]:
    names = {symbol.name for symbol in shown}
    for name in SYMBOLS:
        if name in names:
            pixels = crop(symbol_sprite(cell, Symbol(name)), Box(0, 0, cell.size, cell.size))
            yield LegendEntry(cell.clip(pixels), name)


def liquids(board: Board, cell: CellShape) -> Iterator[LegendEntry]:
    places = (np.arange(cell.size + 2, dtype=np.float32) - cell.size / 2 - 0.5) / cell.size
    beyond_shore = np.hypot(places, places[:, None]) - 0.44
    for terrain, coat in LIQUIDS.items():
        if terrain in board.layers():
            yield LegendEntry(Sprite(coat(beyond_shore), 0, 0), terrain.capitalize())


def darkness(cell: CellShape) -> LegendEntry:
    return LegendEntry(cell.swatch(mix(colors.FLOOR, SHADOW, GLOOM / 255)), "Dark room")


def furniture(shown: Iterable[Piece], cell: CellShape) -> Iterator[LegendEntry]:
    small = {piece.name for piece in shown if piece.rows == piece.cols == 1}
    for name in sorted(small)[:MOST_PIECES_LISTED]:
        yield LegendEntry(piece_sprite(cell, Piece(name, 1, 1, 0, 0)), name.capitalize())


def terrains(shown: Iterable[Terrain], cell: CellShape) -> Iterator[LegendEntry]:
    for terrain in shown:
        sprite = other_terrain_sprite(cell, terrain, cell.geometry.grid.mask("E_W"))
        yield LegendEntry(sprite, terrain.name.replace("_", " ").capitalize())


def rooms(board: Board, zoom: float) -> Iterator[LegendEntry]:
    cell = cell_at_zoom(zoom)
    for number, room in enumerate(contents.numbered_rooms(board)[:MOST_ROOMS_LISTED], start=1):
        if room.name:
            yield LegendEntry(symbol_sprite(cell, Symbol("Room", text=str(number))), room.name)
