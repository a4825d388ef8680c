"""Text whose lines differ in length: what the cells are that the short ones lack.

An editor trims the spaces at the end of a line, so such a cell may be floor. It may also lie beyond
the outer wall, or have been lost in copying. It is wall where nothing could step onto it anyway,
and no row seems to have slipped. Elsewhere reading asks.
"""

import numpy as np

from tilewright.errors import InputError, Message, Option, count_of, listing
from tilewright.grid import Flags, Window
from tilewright.io.drawn.assignments import Assignments
from tilewright.io.drawn.geometry import FOUR_WAY, KING, is_ringed
from tilewright.io.drawn.sheet import BLANK_INDEX, MISSING, Sheet, SheetSource, range_option
from tilewright.io.drawn.symbols import FLOOR, WALL, Meaning

# With more rows of another length, the map is drawn in a shape of its own.
MAX_ODD_SHARE = 1 / 4


def trim_used_range(source: SheetSource, drawn: Window, *, has_notes: bool) -> SheetSource:
    """The blank cells to the right of a drawing count as far as most of its lines have them."""
    if source.is_cropped or not source.row_lengths:
        return source
    body = drawn if has_notes else source.used
    lengths = np.array(source.row_lengths[body.top : body.bottom])
    beside = source.sheet.cut(body._replace(left=0, right=source.sheet.window.right))
    judged = lengths[(lengths > 0) & ~beside.cells[:, drawn.right :].any(axis=1)]
    commonest = int(np.bincount(judged, minlength=1).argmax())
    return source._replace(used=source.used._replace(right=max(drawn.right, commonest)))


def mark_missing_cells(sheet: Sheet, drawn: Window, source: SheetSource) -> Sheet:
    """Cells beyond all of the file's lines stay blank, as only a range can ask for those."""
    inside = sheet.window._replace(top=drawn.top, bottom=drawn.bottom).within(source.used)
    lengths = np.array(source.row_lengths[inside.top : inside.bottom])
    if not len(lengths) or lengths.min() >= source.used.right:
        return sheet
    # An open field may reach as far as its blank cells do.
    if not source.is_cropped and not is_ringed(sheet.cells != BLANK_INDEX):
        inside = inside._replace(right=source.used.right)
        sheet = sheet.cut(sheet.window.joined(inside))
    cells = sheet.cells.copy()
    part = cells[inside.moved(-sheet.origin.row, -sheet.origin.col).slices]
    part[np.arange(inside.left, inside.right) >= lengths[:, None]] = len(sheet.entries)
    return sheet._replace(entries=[*sheet.entries, MISSING], cells=cells)


def decide_missing_cells(state: Assignments, source: SheetSource) -> Assignments:
    """For after the other entries have their meanings."""
    if not state.missing:
        return state
    meaning = state.legend.get(MISSING.text) or _evident_meaning(state, source)
    if meaning is None:
        raise _wall_or_floor(state, source)
    return state.decide(dict.fromkeys(state.missing, meaning))


def missing_remark(state: Assignments) -> str:
    if not state.missing:
        return ""
    lines = [str(row + 1) for row in _short_rows(state)]
    if len(lines) == 1:
        return f"line {lines[0]} is short, and has missing cells"
    return f"lines {listing(lines)} are short, and have missing cells"


def _evident_meaning(state: Assignments, source: SheetSource) -> Meaning | None:
    is_missing = state.sheet.where(state.missing)
    if state.blank_meaning == WALL:
        return WALL
    # The user has said that the range is all map, and what a file lacks of a range is blank.
    if source.is_cropped:
        is_evident = BLANK_INDEX in state.counts or not _shortens_the_route(state, is_missing)
        return state.blank_meaning if is_evident else None
    in_reach = _in_reach(state)
    if (_beside(is_missing) & in_reach).any() or in_reach[_odd_rows(is_missing)].any():
        return None
    return WALL


def _odd_rows(is_missing: Flags) -> Flags:
    """Where most rows are equally long, another may have lost a wall, or have its walls shifted."""
    lacking = is_missing.sum(axis=1)
    is_odd: Flags = lacking != np.bincount(lacking).argmax()
    return is_odd if is_odd.mean() <= MAX_ODD_SHARE else np.zeros_like(is_odd)


def _shortens_the_route(state: Assignments, is_missing: Flags) -> bool:
    ends, is_open = state.endpoints, ~state.is_wall
    return ends.are_known and any(
        ends.steps_over(is_open | is_missing, movement) < ends.steps_over(is_open, movement)
        for movement in (FOUR_WAY, KING)
    )


def _beside(plane: Flags) -> Flags:
    around = np.pad(plane, 1)
    beside: Flags = around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]
    return beside


def _in_reach(state: Assignments) -> Flags:
    """The open cells that are joined to a start or a goal. All of them, if the map has neither."""
    ends, is_open = state.endpoints, ~state.is_wall
    if not ends.cells.any():
        return is_open
    regions = ends.regions(is_open)
    return np.isin(regions, regions[ends.cells]) & is_open


def _short_rows(state: Assignments) -> list[int]:
    rows = np.flatnonzero(state.sheet.where(state.missing).any(axis=1)) + state.sheet.origin.row
    short: list[int] = rows.tolist()
    return short


def _wall_or_floor(state: Assignments, source: SheetSource) -> InputError:
    window, short = state.sheet.window, _short_rows(state)
    full = sorted(set(range(window.top, window.bottom)) - set(short))
    length = source.row_lengths[short[0]]
    problem = f"Line {short[0] + 1} has {count_of(length, 'cell')}, but "
    if full:
        problem += f"line {full[0] + 1} has {source.row_lengths[full[0]]}"
    else:
        problem += f"the map is {window.right} wide"
    answers = [
        Message(Option("wall", MISSING.text), " if the missing cells are wall"),
        Message(Option("legend", f"{MISSING.text}=floor"), " if the missing cells are floor"),
    ]
    # Where blanks are floor and no line ends in one, those at the ends were trimmed.
    if state.meanings.get(BLANK_INDEX) == FLOOR:
        answers.reverse()
    if _are_only_headings(state, source, full):
        body = window._replace(top=full[0], bottom=full[-1] + 1)
        answers.insert(0, Message(range_option(body), " if the short lines are no part of the map"))
    choices = [part for answer in answers for part in (", or ", answer)][1:]
    fix = "Make every row the same length" if length else "Delete that line"
    return InputError(f"{problem}. {fix}, or add ", *choices, ".")


def _are_only_headings(state: Assignments, source: SheetSource, full: list[int]) -> bool:
    """Whether the short lines lie above and below the others, and have no start or goal."""
    if len(full) < 2 or full[-1] - full[0] >= len(full) or source.is_cropped:
        return False
    is_short = state.sheet.where(state.missing).any(axis=1)
    return BLANK_INDEX not in state.counts and not state.endpoints.cells[is_short].any()
