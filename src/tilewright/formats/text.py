"""Text maps: a line for each row, and a character for each cell."""

from typing import IO

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.areas import area_masks
from tilewright.board.costs import ENTRY_COST
from tilewright.drawing import PictureOptions, Scene, flat
from tilewright.drawing.palette import FLOOR_GLYPH, LOOKS, ROUTE_GLYPH
from tilewright.errors import InputError
from tilewright.formats import delimited, files, losses
from tilewright.formats.format import Format, Reading, ReadOptions
from tilewright.formats.interpret import interpret
from tilewright.formats.sheet import Sheet, map_window
from tilewright.formats.symbols import MARKER_SYMBOLS
from tilewright.grid import MOST_CELLS, Cell, Cells

MARKER_LETTERS = {name: symbol for symbol, name in MARKER_SYMBOLS.items() if len(symbol) == 1}
MARKER_LETTERS |= {"start": "S", "goal": "G"}
# A cell may be followed by a space or a line end, so no map has more characters than this.
MOST_CHARACTERS = 3 * MOST_CELLS


def read(content: bytes, options: ReadOptions) -> Reading:
    text = files.decode(content)
    if delimited.is_table(text, options):
        return delimited.read(content, options)
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"The file has {len(text):,} characters, and a map has at most {MOST_CELLS:,} cells. "
            "Use a smaller map."
        )
    lines = _without_padding(text.split("\n"), as_drawn=options.range is not None)
    advice = " (an editor may have trimmed spaces, so draw floor as '.')"
    window = map_window(list(map(len, lines)), options.range, advice if " " in text else "")
    rows = [line[window.left : window.right] for line in lines[window.top : window.bottom]]
    rows += [""] * (window.shape[0] - len(rows))
    padded = [row.ljust(window.shape[1]) for row in rows]
    return interpret(Sheet.of_characters(padded, Cell(window.top, window.left)), options)


def _without_padding(lines: list[str], *, as_drawn: bool) -> list[str]:
    """Drop the spaces that are layout, and keep those that are floor."""
    stripped = [line.strip() for line in lines]
    filled = [line for line in stripped if line]
    is_block = len(set(map(len, filled))) == 1
    # Cells with a space between them, and hex rows indented by turns.
    if is_block and len(filled[0]) > 2 and all(map(_is_spaced, filled)):
        return [line[::2] for line in stripped]
    if as_drawn:
        return lines
    # Where dots are the floor, spaces around a block of equal lines cannot be.
    if is_block and any(FLOOR_GLYPH in line for line in filled):
        return stripped
    for candidate in (lines, [line.rstrip() for line in lines]):
        widths = {len(line) for line in candidate if line.strip()}
        if len(widths) == 1:
            return [line if line.strip() or len(line) in widths else "" for line in candidate]
    return lines


def _is_spaced(line: str) -> bool:
    return not line[1::2].strip() and " " not in line[::2]


def write(file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    board = scene.board
    glyphs = flat.terrain_glyphs(board)
    for route in scene.routes:
        glyphs[route.indices] = ROUTE_GLYPH
    for name, cells in board.markers.items():
        if name in MARKER_LETTERS:
            glyphs[Cells(cells).indices] = MARKER_LETTERS[name]
    for row in glyphs:
        file.write(row.view(f"U{len(row)}").item().encode() + b"\n")
    return [
        *_lost_terrain(board, glyphs),
        *losses.listed("the markers", _lost_markers(board, glyphs)),
        *losses.lost_structure(scene, keeps_attributes=_kept_attributes(board, glyphs)),
        *losses.lost_results(scene, keeps_routes=True),
    ]


def _lost_terrain(board: Board, glyphs: NDArray[np.str_]) -> list[str]:
    hidden, reshaped = [], []
    for name, masks in board.layers().items():
        present = masks != 0
        if name not in LOOKS or (glyphs[present] != LOOKS[name].glyph).any():
            hidden.append(name)
        elif board.terrains[name].kind == "line" or not np.array_equal(
            masks, area_masks(board.grid, present, edges_continue=False)
        ):
            reshaped.append(name)
    return losses.listed("some or all of the", hidden) + losses.listed("the masks of", reshaped)


def _lost_markers(board: Board, glyphs: NDArray[np.str_]) -> list[str]:
    return [
        name
        for name, cells in board.markers.items()
        if (glyphs[Cells(cells).indices] != MARKER_LETTERS.get(name, "")).any()
    ]


def _kept_attributes(board: Board, glyphs: NDArray[np.str_]) -> list[str]:
    costs = flat.own_costs(board)
    if costs is None or not np.char.isdigit(glyphs[costs != 1]).all():
        return []
    return [ENTRY_COST]


TEXT = Format("text", (".txt", ".map", ""), read, write)
