"""Draws a scene as text. Color is optional: the text reads the same without it."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import chain, groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, markers
from tilewright.board.markers import UNIT_MARKER
from tilewright.errors import whole_number
from tilewright.grid import Cell, Grid
from tilewright.routing.crowds.moves import Moves
from tilewright.routing.search import FRONTIER, STATE_NAMES, VISITED
from tilewright.scene import Scene, flat, palette
from tilewright.scene.palette import Color
from tilewright.scene.scene import Others

# With no terminal to fit, cells are spread out only while lines stay this short.
COMFORTABLE_WIDTH = 120
# A character is about twice as tall as it is wide.
CHARACTER_ASPECT = 2
FLAT_HEX_PITCH = 3
RANGE_GLYPH = "o"
STATE_GLYPHS = {VISITED: "o", FRONTIER: "x"}
OTHERS_GLYPHS: dict[Others, str] = {"avoided": "ø", "enemies": "†"}
PLACE_GLYPH = "¤"
PANEL_GAP = 3
RESET = "\x1b[0m"
# The 256-color palette, which terminals support more widely than true color.
CUBE_LEVELS = (0, 95, 135, 175, 215, 255)
CUBE_START, GRAY_START = 16, 232
GRAY_LEVELS = range(8, 248, 10)
ROGUE_TERRAINS = {
    "wall": " ", "corridor": "#", "trap": "^", "stairs_up": "%", "stairs_down": "%",
    "door": "+", "secret_door": "+", "locked_door": "+",
}  # fmt: skip
ROGUE_ITEMS = {
    "potion": "!",
    "scroll": "?",
    "food": ":",
    "weapon": ")",
    "armor": "]",
    "ring": "=",
    "stick": "/",
}
ROGUE_MARKERS = {"start": "@", "goal": "%", markers.GOLD: "*", markers.AMULET: ","}
ROGUE_KEY = "k"


class _Fit(NamedTuple):
    """It is drawn with `pitch` characters for each block of `row_step` × `col_step` cells."""

    pitch: int
    row_step: int = 1
    col_step: int = 1
    shows_numbers: bool = False

    @property
    def is_shrunk(self) -> bool:
        return self.col_step > 1


class _TextCell(NamedTuple):
    text: str
    color: Color | None


def draw_text(scene: Scene, *, color: bool = False, width: int | None = None) -> str:
    width = None if width is None else whole_number("width", width, least=2)
    scene = scene.under_fog()
    fit = _fit(scene, width)
    if scene.searches:
        drawn = _panels(scene, fit, width or COMFORTABLE_WIDTH)
    else:
        drawn = _lines(scene.board.grid, fit, *_texts_and_colors(scene, fit))
    lines = [
        _with_escapes(cells) if color else "".join(cell.text for cell in cells).rstrip()
        for cells in drawn
    ]
    if scene.searches:
        key = (f"{STATE_GLYPHS[state]} {name}" for state, name in STATE_NAMES.items())
        lines.append(f"({', '.join(key)}, {palette.ROUTE_GLYPH} route)")
    if fit.is_shrunk:
        lines.append(f"(1 character = {fit.row_step}×{fit.col_step} cells)")
    hidden = [name for name in scene.board.layers() if scene.board.terrains[name].kind == "side"]
    if scene.heat is not None and not fit.shows_numbers:
        hidden.append("the wave's numbers" if scene.wave else "the costs")
    if scene.tints and not color:
        hidden.append("the tint")
    if hidden:
        lines.append(f"(not shown: {', '.join(hidden)})")
    return "\n".join(lines)


def _panels(scene: Scene, fit: _Fit, width: int) -> Iterator[list[_TextCell]]:
    """Each search's map under its name, as many side by side as fit."""
    panels = [
        [
            [_TextCell(search._kind.title, None)],
            *_lines(scene.board.grid, fit, *_texts_and_colors(scene.panel(search), fit)),
        ]
        for search in scene.searches
    ]
    pitch = max(_length(line) for panel in panels for line in panel) + PANEL_GAP
    in_a_row = max(1, (width + PANEL_GAP) // pitch)
    in_a_row = math.ceil(len(panels) / math.ceil(len(panels) / in_a_row))  # so that rows are even
    for first in range(0, len(panels), in_a_row):
        if first:
            yield []
        for *left, last in zip(*panels[first : first + in_a_row], strict=True):
            padded = ([*line, _TextCell(" " * (pitch - _length(line)), None)] for line in left)
            yield [*chain.from_iterable(padded), *last]


def _length(line: list[_TextCell]) -> int:
    return sum(len(cell.text) for cell in line)


def _fit(scene: Scene, width: int | None) -> _Fit:
    grid = scene.board.grid
    staggers_rows = grid._layout_table.staggers_rows

    def fits(pitch: int, room: float) -> bool:
        return pitch * grid.cols + (pitch // 2 if staggers_rows else 0) <= room

    usual = FLAT_HEX_PITCH if grid._layout_table.staggers_cols else CHARACTER_ASPECT
    usual = 1 if _is_rogue(scene.board) else usual
    if scene.heat is not None:
        # Room for a label, the route's star and a space; even, if rows shift by half.
        pitch = scene.heat.longest_text + 2
        if staggers_rows:
            pitch += pitch % 2
        if fits(pitch, width or math.inf):
            return _Fit(pitch, shows_numbers=True)
        if fits(pitch - 1, width or math.inf) and not staggers_rows:
            return _Fit(pitch - 1, shows_numbers=True)
    if fits(usual, width or (math.inf if grid.is_hex else COMFORTABLE_WIDTH)):
        return _Fit(usual)
    step = math.ceil(grid.cols / (width or grid.cols))
    return _Fit(1, CHARACTER_ASPECT * step, step) if step > 1 else _Fit(1)


def _texts_and_colors(scene: Scene, fit: _Fit) -> tuple[list[list[str]], NDArray[np.uint8]]:
    """The text and the color of each cell shown."""
    part = (slice(None, None, fit.row_step), slice(None, None, fit.col_step))
    board, is_rogue = scene.board, _is_rogue(scene.board)
    if is_rogue:  # gold has the same symbol as a route
        glyphs = _rogue_glyphs(board, shows_gold=not scene.routes)[part]
        pins = scene.pins(lambda name, cell: not _rogue_glyph(board, name, cell))
    else:
        glyphs, pins = flat.terrain_glyphs(board, part), scene.pins()
    texts = glyphs.astype(object)
    colors = flat.ground_colors(board, part)
    flat.paint_terrain(colors, board, part)
    flat.paint_tints(colors, scene, part)
    flat.paint_heat(colors, scene, part)
    is_numbered = np.zeros(texts.shape, bool)
    if scene.heat is not None:
        is_reached = scene.heat.levels[part] >= 0
        if fit.shows_numbers:
            is_numbered = is_reached
            texts[is_reached] = list(map(scene.heat.text, scene.heat.values[is_reached].tolist()))
        elif scene.field is not None and scene.field.budget < math.inf:
            texts[is_reached] = RANGE_GLYPH
    for search in scene.searches:
        states = search._states()[part]
        for state, glyph in STATE_GLYPHS.items():
            texts[states == state] = glyph
        ground, opacity = colors[states == VISITED], palette.VISITED_OPACITY
        colors[states == VISITED] = ground + np.subtract(palette.VISITED_COLOR, ground) * opacity
        colors[states == FRONTIER] = palette.FRONTIER_COLOR
    for index, route in enumerate(scene.routes):
        rows, cols = route.indices
        place = rows // fit.row_step, cols // fit.col_step
        texts[place] = palette.ROUTE_GLYPH + np.where(is_numbered[place], texts[place], "")
        colors[place] = palette.ROUTE_COLORS[index % len(palette.ROUTE_COLORS)]
    if scene.moves is not None:
        _mark_moves(texts, colors, scene.moves, fit)
    for kind, glyph in OTHERS_GLYPHS.items():
        texts[scene.others(kind)[part]] = glyph
    for row, col in (each.cell for each in board.places):
        texts[row // fit.row_step, col // fit.col_step] = PLACE_GLYPH
    for (row, col), pin in pins.items():
        spot = row // fit.row_step, col // fit.col_step
        label = pin.label if len(pin.label) <= fit.pitch else pin.label[0]
        is_rogues_own = is_rogue and glyphs[spot] in ("@", "%")  # the hero and the stairs
        texts[spot], colors[spot] = str(glyphs[spot]) if is_rogues_own else label, palette.WHITE
    is_blank = ~scene.is_known[part]
    if scene.dim_mask is not None and scene.fog is None:
        is_blank = scene.dim_mask[part]
    elif scene.dim_mask is not None:
        is_dim = scene.dim_mask[part]
        colors[is_dim] = colors[is_dim] // 2 + np.array(palette.FOG) // 2
    texts[is_blank], colors[is_blank] = "", palette.FOG
    align = str.rjust if fit.shows_numbers else str.ljust
    return [[align(text, fit.pitch) for text in row] for row in texts.tolist()], colors


def _mark_moves(texts: NDArray[Any], colors: NDArray[np.uint8], moves: Moves, fit: _Fit) -> None:
    """The units at their starts, and their trails if those are few enough to follow."""
    rows, cols = (moves.array // (fit.row_step, fit.col_step)).T
    own_colors = np.array(palette.ROUTE_COLORS)[np.arange(moves.units) % len(palette.ROUTE_COLORS)]
    if moves.units <= len(palette.ROUTE_COLORS):
        texts[rows, cols], colors[rows, cols] = palette.ROUTE_GLYPH, own_colors[:, None]
    texts[rows[:, 0], cols[:, 0]], colors[rows[:, 0], cols[:, 0]] = UNIT_MARKER, own_colors


def _lines(
    grid: Grid, fit: _Fit, texts: list[list[str]], colors: NDArray[np.uint8]
) -> Iterator[list[_TextCell]]:
    """Lay the cells out, with hexes staggered."""
    rows = (
        [_TextCell(text, (red, green, blue)) for text, (red, green, blue) in zip(*row, strict=True)]
        for row in zip(texts, map(np.ndarray.tolist, colors), strict=True)
    )
    if fit.is_shrunk or not grid._layout_table.staggers_cols:
        for index, cells in enumerate(rows):
            indent = grid._shift(index, 0) * (fit.pitch // 2)
            yield [_TextCell(" " * indent, None), *cells] if indent else cells
        return
    # A flat hex is two lines tall: its text, and then only its color.
    gap = " " * fit.pitch
    above = [_TextCell(gap, None)] * grid.cols
    for cells in [*rows, [_TextCell(gap, None)] * grid.cols]:
        tails = [_TextCell(gap, cell.color) for cell in cells]
        yield [above[col] if grid._shift(0, col) else cell for col, cell in enumerate(cells)]
        if cells[0].color is not None:
            yield [cell if grid._shift(0, col) else tails[col] for col, cell in enumerate(cells)]
        above = tails


def _with_escapes(cells: list[_TextCell]) -> str:
    runs = groupby(cells, key=lambda cell: _escape(cell.color))
    return "".join(escape + "".join(cell.text for cell in run) for escape, run in runs) + RESET


@cache
def _escape(background: Color | None) -> str:
    if background is None:
        return RESET
    ink = palette.ink_on(background)
    if ink != palette.INK:  # glyphs on dark ground recede, so that walls read as a mass
        ink = palette.mix(background, ink, 0.25)
    return f"\x1b[48;5;{_color_number(background)};38;5;{_color_number(ink)}m"


def _color_number(color: Color) -> int:
    """The nearest color of the 256-color palette."""
    red, green, blue = (
        min(range(len(CUBE_LEVELS)), key=lambda level: abs(CUBE_LEVELS[level] - part))
        for part in color
    )
    choices = {
        CUBE_START + 36 * red + 6 * green + blue: [CUBE_LEVELS[n] for n in (red, green, blue)]
    }
    choices |= {GRAY_START + index: [level] * 3 for index, level in enumerate(GRAY_LEVELS)}
    return min(choices, key=lambda number: math.dist(choices[number], color))


# A level of the generator rogue, in that game's own symbols


def _is_rogue(board: Board) -> bool:
    return board.recipe is not None and board.recipe.generator == "rogue" and not board.grid.is_hex


def _rogue_glyphs(board: Board, *, shows_gold: bool) -> NDArray[np.str_]:
    glyphs = flat.terrain_glyphs(board)
    for terrain, glyph in ROGUE_TERRAINS.items():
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
            if (glyph := _rogue_glyph(board, name, cell)) and (shows_gold or name != markers.GOLD):
                glyphs[cell] = glyph
    return glyphs


def _rogue_glyph(board: Board, marker: str, cell: Cell) -> str:
    """Empty for a marker that Rogue does not know."""
    if marker in (markers.MONSTER, markers.ITEM):
        kind = str(board.tile(cell).attributes.get(marker, ""))
        return ROGUE_ITEMS.get(kind, "?") if marker == markers.ITEM else kind[:1].upper() or "M"
    if markers.is_key_or_lock(marker):
        return ROGUE_KEY if markers.is_key(marker) else "+"
    return ROGUE_MARKERS.get(marker, "")
