"""Text maps: a line for each row, and a character for each cell."""

from dataclasses import replace
from typing import IO

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.areas import area_masks
from tilewright.board.costs import ENTRY_COST
from tilewright.drawing import PictureOptions, Scene, flat
from tilewright.drawing.palette import LOOKS
from tilewright.errors import InputError
from tilewright.formats import delimited, losses
from tilewright.formats.drawn.lines import decoded, read_lines
from tilewright.formats.drawn.posts import read_posts
from tilewright.formats.drawn.reading import legend_of, read_posted
from tilewright.formats.drawn.symbols import MARKER_SYMBOLS, ROUTE_SYMBOL
from tilewright.formats.drawn.typed import find_cells, without_prose
from tilewright.formats.format import Reading, ReadOptions
from tilewright.formats.wording import listing
from tilewright.grid import MOST_CELLS, Cells

MARKER_LETTERS = {name: symbol for symbol, name in MARKER_SYMBOLS.items() if len(symbol) == 1}
MARKER_LETTERS |= {"start": "S", "goal": "G"}
# A cell may be followed by a space or a line end, so no map has more characters than this.
MOST_CHARACTERS = 3 * MOST_CELLS


def read(content: bytes, options: ReadOptions) -> Reading:
    text = decoded(content)
    if table := delimited.from_markdown(text):
        return delimited.read(table.encode(), options)
    if delimited.is_table(text, options):
        return delimited.read(content, options)
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"The file has {len(text):,} characters, and a map has at most {MOST_CELLS:,} cells. "
            "Use a smaller map."
        )
    if not options.legend.keys() & set("-|+") and (maze := read_posts(text)):
        return read_posted(maze.sheet, maze.notes, options)
    lines, notes = text.split("\n"), list[str]()
    if options.range is None:
        lines, notes = without_prose(lines, legend_of(options))
    rows, remark, drawn_layout = find_cells(
        lines, options.legend, as_drawn=options.range is not None
    )
    if drawn_layout is not None and options.range is None:
        if options.layout not in (None, drawn_layout, "square"):
            raise InputError(
                f"The rows are indented as {drawn_layout} hexes, not {options.layout}. "
                "Leave out --layout, or indent the other rows."
            )
        options = replace(options, layout=options.layout or drawn_layout)
    advice = ", drawing floor as '.' if an editor trims spaces" if " " in text else ""
    board, understood = read_lines(rows, list(map(len, rows)), options, advice)
    remarks = [remark, f"left out {listing(notes)}" * bool(notes)]
    return Reading(board, "; ".join(filter(None, [understood, *remarks])))


def write(file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    board = scene.board
    glyphs = flat.terrain_glyphs(board)
    for route in scene.routes:
        glyphs[route.indices] = ROUTE_SYMBOL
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
