"""A Rogue level in that game's own symbols."""

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, markers
from tilewright.drawing import flat
from tilewright.grid import Cell

TERRAINS = {
    "wall": " ", "corridor": "#", "trap": "^", "stairs_up": "%", "stairs_down": "%",
    "door": "+", "secret_door": "+", "locked_door": "+",
}  # fmt: skip
ITEMS = {
    "potion": "!",
    "scroll": "?",
    "food": ":",
    "weapon": ")",
    "armor": "]",
    "ring": "=",
    "stick": "/",
}
MARKERS = {"start": "@", "goal": "%", markers.GOLD: "*", markers.AMULET: ","}
KEY = "k"


def is_rogue(board: Board) -> bool:
    return board.recipe is not None and board.recipe.generator == "rogue" and not board.grid.is_hex


def rogue_glyphs(board: Board, *, shows_gold: bool) -> NDArray[np.str_]:
    glyphs = flat.terrain_glyphs(board)
    for terrain, glyph in TERRAINS.items():
        glyphs[board.masks(terrain) != 0] = glyph
    # Walls are the rock around the rooms' floors: upright beside them, and level elsewhere.
    is_floor = np.pad(~np.isin(glyphs, (" ", "#", "+")), 1)
    # A room is at least two cells wide, which tells its floor from stairs in a maze.
    is_floor &= np.roll(is_floor, 1, axis=1) | np.roll(is_floor, -1, axis=1)
    is_beside, is_rock = is_floor[:, :-2] | is_floor[:, 2:], glyphs == " "
    in_reach = is_beside | is_floor[:, 1:-1]
    glyphs[is_rock & (in_reach[:-2] | in_reach[2:])] = "-"
    glyphs[is_rock & is_beside[1:-1]] = "|"
    for name, cells in board.markers.items():
        for cell in cells:
            if (glyph := glyph_of(board, name, cell)) and (shows_gold or name != markers.GOLD):
                glyphs[cell] = glyph
    return glyphs


def glyph_of(board: Board, marker: str, cell: Cell) -> str:
    """Empty for a marker that Rogue does not know."""
    if marker in (markers.MONSTER, markers.ITEM):
        kind = str(board.tile(cell).attributes.get(marker, ""))
        return ITEMS.get(kind, "?") if marker == markers.ITEM else kind[:1].upper() or "M"
    if markers.is_key_or_lock(marker):
        return KEY if markers.is_key(marker) else "+"
    return MARKERS.get(marker, "")
