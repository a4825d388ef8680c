"""Whether the blank cells around a drawing are part of the map.

They are floor in an open field, but would let a route walk around a maze. The rows of
`EXTENT_RULES` look for signs of where the map ends, and the first to find one decides. Where none
does, and it matters, the route itself is tried with and without the margin.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tilewright.errors import InputError, Message, Option
from tilewright.grid import Cell, CellLike, Flags, Window
from tilewright.grid.addresses import read_pair, read_typed_pair
from tilewright.grid.cell import parse_a1
from tilewright.io.drawn.assignments import Assignments
from tilewright.io.drawn.bounds import MapBounds
from tilewright.io.drawn.geometry import (
    FOUR_WAY,
    KING,
    Endpoints,
    bounding_box,
    is_framed,
    is_ringed,
    rim_sides,
)
from tilewright.io.drawn.sheet import (
    BLANK_INDEX,
    Borders,
    Sheet,
    SheetSource,
    cell_window,
    range_name,
    range_option,
)
from tilewright.io.drawn.symbols import FLOOR
from tilewright.io.format import ReadOptions
from tilewright.routing import Movement

# On a workbook's open field, a named start or goal may lie this far beyond all that is drawn.
ENDPOINT_REACH = 256
# A workbook's open field that begins this near to A1 is taken to begin there.
NEAR_THE_CORNER = 16


class Extent(NamedTuple):
    """The part of the file that becomes the board."""

    window: Window
    remark: str = ""
    outside_wall: Flags | None = None  # its blank cells beyond the outer wall, which become wall


class _Drawing(NamedTuple):
    """All that is known of a map when its extent is chosen."""

    state: Assignments
    fences: list[int]
    bounds: MapBounds
    source: SheetSource

    @property
    def window(self) -> Window:
        return self.state.sheet.window

    @property
    def with_margin(self) -> Window:
        """The drawing, and the blank cells of the file that no note lays claim to."""
        if not self.bounds.left_out:
            return self.source.used.joined(self.window)
        if self.source.stores_blanks and self.bounds.is_all_else_above:
            return self.source.used._replace(top=self.window.top).joined(self.window)
        return self.window


def place_endpoints(
    sheet: Sheet, bounds: MapBounds, source: SheetSource, options: ReadOptions
) -> tuple[Sheet, Cell | None, Cell | None]:
    """The cells of the start and goal that the user named. An open field grows to take them in."""
    window = allowed = counted_from = sheet.window
    if not (is_ringed(sheet.cells != BLANK_INDEX) or is_framed(sheet.borders)):
        counted_from = bounds.stated or (window if bounds.left_out else source.used)
        allowed = bounds.stated or (
            source.used if source.stores_blanks else window.grown(ENDPOINT_REACH)
        )
    named = [_cell_in_file(address, counted_from) for address in (options.start, options.goal)]
    named = [cell if cell and allowed.covers(cell_window(*cell)) else None for cell in named]
    for cell in filter(None, named):
        window = window.joined(cell_window(*cell))
    start, goal = (cell and Cell(cell.row - window.top, cell.col - window.left) for cell in named)
    return sheet.cut(window), start, goal


def _cell_in_file(address: CellLike | None, counted_from: Window) -> Cell | None:
    """None for a marker's name, as markers are found with the other symbols."""
    pair = read_typed_pair(address) if isinstance(address, str) else read_pair(address)
    if pair is not None:
        cell: Cell | None = Cell(counted_from.top + pair[0], counted_from.left + pair[1])
    else:
        cell = parse_a1(address) if isinstance(address, str) else None
    return cell if cell is not None and min(cell) >= 0 else None


def choose_extent(
    state: Assignments, fences: list[int], bounds: MapBounds, source: SheetSource
) -> Extent:
    drawing = _Drawing(state, fences, bounds, source)
    if source.is_cropped:
        return Extent(drawing.window)
    for rule in EXTENT_RULES:
        if extent := rule(drawing):
            return extent
    if source.stores_blanks and not bounds.left_out:
        return _try_the_stored_margin(drawing)
    return _try_a_margin_of_one(drawing)


# Signs of where the map ends


def an_outer_wall_within_the_drawing(drawing: _Drawing) -> Extent | None:
    """Nothing may lie outside it but blank floor, and a start or goal just before a gate."""
    state, sheet = drawing.state, drawing.state.sheet
    walls = _find_outer_wall(state, drawing.fences)
    if walls is None or walls.shape == sheet.cells.shape:
        return None
    is_outside = np.ones(sheet.cells.shape, bool)
    is_outside[walls.slices] = False
    is_cost = sheet.where(i for i, meaning in state.meanings.items() if meaning.cost is not None)
    if is_cost.any() and not is_cost[walls.slices].any():
        raise InputError(
            "Numbers lie outside the outer wall, and may be labels or sums. Add ",
            range_option(walls.moved(*sheet.origin)),
            " to leave them out, or ",
            range_option(sheet.window),
            " to read them as costs.",
        )
    is_end = state.endpoints.cells & is_outside
    is_blank = sheet.where(index for index in state.entries_meaning(FLOOR) if not state.text(index))
    if (is_outside & ~is_blank & ~is_end).any():
        return None
    window = walls
    for row, col in np.argwhere(is_end).tolist():
        gate = np.clip((row, col), (walls.top, walls.left), (walls.bottom - 1, walls.right - 1))
        if state.is_wall[tuple(gate)] or np.abs(gate - (row, col)).sum() > 1:
            return None
        window = window.joined(cell_window(row, col))
    beyond = (is_outside & ~is_end)[window.slices]
    if not beyond.any():
        return Extent(window.moved(*sheet.origin))
    remark = "the blank cells outside the outer wall are wall too"
    return Extent(window.moved(*sheet.origin), remark, outside_wall=beyond)


def _find_outer_wall(state: Assignments, fences: list[int]) -> Window | None:
    """The window that fences frame, or if there are none, that walls ring."""
    if not fences or state.sheet.borders is None:
        box = bounding_box(state.is_wall)
        return box if box and is_ringed(state.is_wall[box.slices]) else None
    across, down = (np.isin(lines, fences) for lines in state.sheet.borders)
    wide, tall = bounding_box(across), bounding_box(down)
    if wide is None or tall is None:
        return None
    window = Window(wide.top, tall.left, wide.bottom - 1, tall.right - 1)
    if window != Window(tall.top, wide.left, tall.bottom, wide.right):
        return None
    rim = Borders(across[wide.slices].view(np.uint8), down[tall.slices].view(np.uint8))
    return window if is_framed(rim) else None


def a_visible_edge(drawing: _Drawing) -> Extent | None:
    """A wall or frame runs around the drawing, or blank cells are not its floor."""
    state = drawing.state
    is_all_floor_drawn = BLANK_INDEX not in state.counts and state.has_ground
    is_closed = is_ringed(state.is_wall) or is_framed(state.sheet.borders)
    if is_closed or is_all_floor_drawn or state.blank_meaning != FLOOR:
        return Extent(drawing.window)
    return None


def rulers_or_dimensions(drawing: _Drawing) -> Extent | None:
    stated = drawing.bounds.stated
    return None if stated is None else Extent(stated.joined(drawing.window))


def a_maze_of_fences(drawing: _Drawing) -> Extent | None:
    return Extent(drawing.window) if drawing.fences else None


def a_field_of_hexes(drawing: _Drawing) -> Extent | None:
    """No other window is tried, as it might be staggered the other way."""
    return Extent(drawing.with_margin) if drawing.state.legend.grid.is_hex else None


def no_wall_at_the_edge(drawing: _Drawing) -> Extent | None:
    """Then a margin changes no route."""
    if any(side.any() for side in rim_sides(drawing.state.is_wall)):
        return None
    is_near = max(drawing.window.top, drawing.window.left) <= NEAR_THE_CORNER
    if is_near and not drawing.bounds.left_out and not drawing.source.stores_blanks:
        return Extent(drawing.with_margin._replace(top=0, left=0))
    return Extent(drawing.with_margin)


EXTENT_RULES: tuple[Callable[[_Drawing], Extent | None], ...] = (
    an_outer_wall_within_the_drawing,
    a_visible_edge,
    rulers_or_dimensions,
    a_maze_of_fences,
    a_field_of_hexes,
    no_wall_at_the_edge,
)


# Trying the route


def _try_the_stored_margin(drawing: _Drawing) -> Extent:
    drawn, stored = drawing.window, drawing.with_margin
    if not _shortens_the_route(drawing, stored):
        return Extent(stored)
    # A spreadsheet saves the blank cells before a map, but those after it only if they are meant.
    is_only_before = (stored.bottom, stored.right) == (drawn.bottom, drawn.right)
    if is_only_before and _count_steps(drawing, drawn, FOUR_WAY) < math.inf:
        raise _ask_for_range(drawn, stored)
    return Extent(stored, _remark_on_leaving("the route may leave", drawn))


def _try_a_margin_of_one(drawing: _Drawing) -> Extent:
    """For a sheet that goes on for ever, or whose blank cells may belong to its notes."""
    drawn, with_margin, source = drawing.window, drawing.with_margin, drawing.source
    around = drawn.grown(1)
    around = around._replace(top=max(around.top, 0), left=max(around.left, 0))
    widest = with_margin.joined(around.within(source.used) if source.stores_blanks else around)
    if not _shortens_the_route(drawing, widest):
        return Extent(with_margin)
    if _count_steps(drawing, drawn, KING) < math.inf:
        return Extent(drawn, Message(range_option(widest), " would open a way around it"))
    if _count_steps(drawing, with_margin, KING) < math.inf:
        return Extent(with_margin, _remark_on_leaving("the route leaves", drawn))
    raise _ask_for_range(drawn, widest)


def _shortens_the_route(drawing: _Drawing, wider: Window) -> bool:
    return wider != drawing.window and any(
        _count_steps(drawing, wider, movement) < _count_steps(drawing, drawing.window, movement)
        for movement in (KING, FOUR_WAY)
    )


def _count_steps(drawing: _Drawing, window: Window, movement: Movement) -> float:
    """From start to goal, if the map filled this window. Infinite if there is no such route."""
    ends, drawn = drawing.state.endpoints, drawing.window
    if not ends.are_known:
        return math.inf
    margins = (
        (drawn.top - window.top, window.bottom - drawn.bottom),
        (drawn.left - window.left, window.right - drawn.right),
    )
    padded = Endpoints(ends.layout, np.pad(ends.starts, margins), np.pad(ends.goals, margins))
    return padded.steps_over(~np.pad(drawing.state.is_wall, margins), movement)


def _remark_on_leaving(subject: str, drawn: Window) -> Message:
    return Message(f"{subject} {range_name(drawn)}, which ", Option("range"), " would forbid")


def _ask_for_range(drawn: Window, wider: Window) -> InputError:
    return InputError(
        "The map has no outer wall, and a route could walk around it over the blank cells. Add ",
        range_option(wider),
        " to allow that, or ",
        range_option(drawn),
        " to forbid it.",
    )
