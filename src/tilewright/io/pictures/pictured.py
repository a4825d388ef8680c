"""From the colors of a picture's cells to a board. They are read as a spreadsheet's fills are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilewright.board.colors import code_of
from tilewright.grid import Cell, Window
from tilewright.io.drawn.legend import BORDER_NAME, border_symbol
from tilewright.io.drawn.pipeline import DrawnMap, read_map
from tilewright.io.drawn.sheet import THICK, Entry, Sheet, SheetSource, is_dark, read_range
from tilewright.io.format import ReadOptions
from tilewright.io.pictures.color_names import ColorNames, symbol_of
from tilewright.io.pictures.colors import UNEXPLORED, Palette, is_white
from tilewright.io.pictures.named_sides import with_named_sides
from tilewright.io.pictures.roles import End, sure_ends
from tilewright.io.pictures.thin_walls import ThinWalls
from tilewright.scene.palette import Color
from tilewright.scene.source_art import Placement

ONE_TO_ONE = Placement(corner=(0, 0), across=(1, 0), down=(0, 1))


class PicturedMap(NamedTuple):
    """What a picture shows, cell by cell. `meanings` are what its layout tells of colors.

    `words` stand for colors in place of a fill, so that they are asked about if no legend tells.
    `label_at` gives the shape of what is drawn outside a gate.
    """

    palette: Palette
    ends: Sequence[End]
    placement: Placement = ONE_TO_ONE
    meanings: Mapping[Color, str] = {}
    words: Mapping[int, str] = {}
    lines: ThinWalls = ThinWalls()
    remarks: Sequence[str] = ()
    has_outer_wall: bool = False
    label_at: Callable[[Cell], str] | None = None


def read_cells(pictured: PicturedMap, names: ColorNames, options: ReadOptions) -> DrawnMap:
    hues, colors = [end.hue for end in pictured.ends if end.hue], pictured.palette.colors
    extent = Window(0, 0, *pictured.palette.indices.shape)
    window = extent if options.range is None else read_range(options.range, extent).within(extent)
    if any(window.covers(Window(*end.cell, *np.add(end.cell, 1))) for end in pictured.ends):
        pictured = pictured._replace(ends=sure_ends(pictured.ends, names))
    given = names.for_sheet(colors, hues)
    walls, given = with_named_sides(pictured.lines, given, window)
    sheet = _sheet_of(pictured)._replace(borders=walls)
    usual, remarks = _roles_of_words(pictured.ends, names), list(pictured.remarks)
    # The layout's two meanings hang together, so the user's word on either replaces both.
    if not any(map(names.names, pictured.meanings)):
        usual |= {symbol_of(color): meaning for color, meaning in pictured.meanings.items()}
    if walls and pictured.has_outer_wall and BORDER_NAME not in given:
        usual[border_symbol(THICK)] = "wall"  # a maze's lines are never decoration
    if _is_robots_map(colors) and pictured.placement == ONE_TO_ONE and not names.names(UNEXPLORED):
        usual[code_of(UNEXPLORED)] = "wall"
        remarks.append(f"{code_of(UNEXPLORED)} is the gray of unexplored ground in robots' maps")
    source = SheetSource(sheet.cut(window), extent, is_cropped=True, is_picture=True)
    return read_map(source, replace(options, legend=usual | given)).with_remarks(*remarks)


def _sheet_of(pictured: PicturedMap) -> Sheet:
    entries = [Entry(fill="" if is_white(c) else code_of(c)) for c in pictured.palette.colors]
    for index, word in pictured.words.items():
        entries[index] = Entry(word)
    cells = pictured.palette.indices.astype(np.int32)
    for end in pictured.ends:
        cells[end.cell] = len(entries)
        entries.append(Entry(end.word))
    return Sheet.of_entries(entries, cells, Cell(0, 0))


def _roles_of_words(ends: Sequence[End], names: ColorNames) -> dict[str, str]:
    """A legend for the hues of the ends, but for those that the user has named."""
    known = (end for end in ends if end.role not in ("", end.word))
    return {end.word: end.role for end in known if end.word not in names.hues}


def _is_robots_map(colors: Sequence[Color]) -> bool:
    has_dark = any(is_dark(code_of(color)) for color in colors)
    return UNEXPLORED in colors and has_dark and any(map(is_white, colors))
