"""Finds the map on a sheet, among titles, notes, keys, rulers and stray formatting."""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tilewright.errors import MAX_NAMES_LISTED, InputError, Option, quote
from tilewright.grid import Flags, Window
from tilewright.grid.cell import column_letters
from tilewright.io.drawn.color_keys import ColorKey, find_color_key
from tilewright.io.drawn.geometry import blocks_of, bounding_box, is_ringed
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.sheet import Borders, SheetSource, range_name, range_option
from tilewright.io.drawn.symbols import read_number
from tilewright.io.drawn.traits import CellTraits, Trait

# A sample in a key lies at most this many cells from its caption.
KEY_REACH = 2
# As in "Size: 20 by 30".
MAX_NUMBERS_IN_A_TITLE = 2
# A block with under this share of a map's cells is too small to be a second map.
SECOND_MAP_SHARE = 0.25
# A closed block with under this share of all that is drawn is a hut in a field.
MAIN_SHARE = 1 / 3
SHORTEST_RULER = 3
# A column of remarks may have a few that we know, such as "wall".
MAX_LABEL_LINES, MAX_CELLS_PER_LABEL = 8, 3
ENDS = (Trait.START, Trait.GOAL)


class MapBounds(NamedTuple):
    """Where the map lies in its file, and what else was found there."""

    drawn: Window  # around the map's drawn cells
    stated: Window | None = None  # the extent that rulers or a row of dimensions give
    left_out: tuple[str, ...] = ()  # the names of what was taken not to be map
    is_all_else_above: bool = False
    captions: Mapping[str, str] = {}  # what a color key says of each fill


class _Page(NamedTuple):
    """A sheet's drawn cells, parted into notes and those that may be map."""

    traits: CellTraits
    is_map: Flags
    is_note: Flags
    key: ColorKey | None = None

    def with_notes(self, is_note: Flags) -> "_Page":
        return self._replace(is_map=self.is_map & ~is_note, is_note=self.is_note | is_note)

    def size(self, block: Window) -> int:
        return int(np.count_nonzero(self.is_map[block.slices]))

    def in_file(self, window: Window) -> Window:
        return window.moved(*self.traits.sheet.origin)


class _Labels(NamedTuple):
    """Rulers or a row of dimensions, and the extent that they give the map."""

    name: str
    stated: Window


def find_bounds(source: SheetSource, legend: Legend) -> MapBounds:
    whole_sheet = MapBounds(source.sheet.window, source.sheet.window)
    if source.is_cropped:
        return whole_sheet
    page = _part_notes_from_map(CellTraits(source.sheet, legend))
    page, label_lines = _strip_label_lines(page)
    blocks = blocks_of(page.is_map)
    if not blocks:
        if notes := bounding_box(page.is_note):
            return MapBounds(page.in_file(notes))
        if source.stores_blanks:
            return whole_sheet
        raise InputError(
            "The sheet holds no cells. Draw a map in it, or give its ", Option("range"), "."
        )
    asides = _find_asides(page, blocks)
    drawn, labels = _strip_labels(page, reduce(Window.joined, set(blocks) - set(asides)))
    left_out = [range_name(page.in_file(block)) for block in (*label_lines, *asides)]
    if page.key is not None:
        left_out.append(f"the key in {range_name(page.in_file(page.key.window))}")
    if labels is not None:
        left_out.append(labels.name)
    is_outside = page.traits.where(Trait.DRAWN)
    is_outside[drawn.slices] = False
    return MapBounds(
        drawn=page.in_file(drawn),
        stated=None if labels is None else page.in_file(labels.stated),
        left_out=(*left_out, *_name_notes(page.traits, is_outside)),
        is_all_else_above=not is_outside[drawn.top :].any(),
        captions={} if page.key is None else page.key.captions,
    )


# Titles and notes


def _part_notes_from_map(traits: CellTraits) -> _Page:
    is_note = traits.where(Trait.NOTE)
    page = _Page(traits, traits.where(Trait.DRAWN) & ~is_note, is_note)
    if key := find_color_key(traits, page.is_map):
        page = page.with_notes(key.cells)._replace(key=key)
    if is_note.any():
        page = page.with_notes(_find_title_rows(page))
        page = page.with_notes(_find_key_columns(page))
    if (borders := traits.sheet.borders) is not None:
        return page._replace(is_map=page.is_map | _find_bordered_cells(page, borders))
    return page


def _find_title_rows(page: _Page) -> Flags:
    """The cells that go with a note in their row.

    They are its band of color, a number or two after it, or the samples of a key that runs along
    the row with a caption for each.
    """
    traits, sheet, is_map = page.traits, page.traits.sheet, page.is_map.copy()
    has_note = page.is_note.any(axis=1)
    elsewhere = np.flatnonzero(np.bincount(sheet.cells[~has_note].ravel()))
    bands = {sheet.entries[index].fill for index in traits.entries_with(Trait.NOTE)}
    bands -= {sheet.entries[index].fill for index in elsewhere.tolist()} | {""}
    is_band = sheet.where(i for i, entry in enumerate(sheet.entries) if entry.fill in bands)
    is_band &= ~traits.where(Trait.TEXT)
    is_number = traits.where(Trait.NUMBER)
    for row in np.flatnonzero(has_note).tolist():
        rest = is_map[row] & ~is_band[row]
        count, most_nearby = rest.sum(), is_map[max(row - 1, 0) : row + 2].sum(axis=1).max()
        is_few = count <= MAX_NUMBERS_IN_A_TITLE and (
            count == most_nearby or 2 * count < most_nearby
        )
        is_key = count > 1 and any(np.roll(page.is_note[row], by)[rest].all() for by in (-1, 1))
        if not count or is_key or (is_few and is_number[row][rest].all()):
            is_map[row] = False
    return page.is_map & ~is_map


def _find_key_columns(page: _Page) -> Flags:
    """The samples of a key that runs down a column, and shows a start that the map has too."""
    has_caption, is_start = np.roll(page.is_note, -1, axis=1), page.traits.where(Trait.START)
    is_key = np.zeros_like(page.is_map)
    for col in np.flatnonzero((page.is_map & has_caption & is_start).any(axis=0)).tolist():
        samples = page.is_map[:, col]
        if has_caption[samples, col].all() and np.delete(is_start, col, axis=1).any():
            is_key[:, col] = samples
    return is_key


def _strip_label_lines(page: _Page) -> tuple[_Page, list[Window]]:
    """Takes off the outer rows and columns of headings or remarks, such as V1, V2, V3."""
    lines: list[Window] = []
    while (page.is_map & page.traits.where(Trait.UNKNOWN)).any():
        whole = bounding_box(page.is_map)
        outer = _outer_lines(whole).values() if whole and min(whole.shape) > SHORTEST_RULER else ()
        line = next((each for each in outer if _holds_labels(page, each)), None)
        if line is None or len(lines) == MAX_LABEL_LINES:
            break
        is_label = np.zeros_like(page.is_map)
        is_label[line.slices] = page.is_map[line.slices]
        page, lines = page.with_notes(is_label), [*lines, line]
    return page, lines


def _holds_labels(page: _Page, line: Window) -> bool:
    """Whether it has several unknown texts and little else, and nothing that the map has too."""
    traits, cells = page.traits, page.traits.sheet.cells
    is_rest = page.is_map.copy()
    is_rest[line.slices] = False
    own = cells[line.slices][traits.where(Trait.DRAWN, line)]
    unknown = cells[line.slices][traits.where(Trait.UNKNOWN, line)]
    if len(set(unknown.tolist())) < 2 or np.isin(own, cells[is_rest]).any():
        return False
    keeps_ends = all(traits.where(end)[is_rest].any() for end in ENDS if traits.is_in(end, line))
    return keeps_ends and len(own) <= MAX_CELLS_PER_LABEL * len(unknown)


def _outer_lines(whole: Window) -> dict[str, Window]:
    top, left, bottom, right = whole
    return {
        "top": whole._replace(bottom=top + 1),
        "left": whole._replace(right=left + 1),
        "bottom": whole._replace(top=bottom - 1),
        "right": whole._replace(left=right - 1),
    }


def _find_bordered_cells(page: _Page, borders: Borders) -> Flags:
    """The cells within each group of lines. Lines that box or underline a note do not count."""
    (rows, cols), near_note = page.is_note.shape, np.pad(page.is_note, 1)
    across = (borders.across > 0) & ~near_note[:-1, 1:-1] & ~near_note[1:, 1:-1]
    down = (borders.down > 0) & ~near_note[1:-1, :-1] & ~near_note[1:-1, 1:]
    # Corners are at even places of this lattice, and lines join them.
    lattice = np.zeros((2 * rows + 1, 2 * cols + 1), bool)
    for start in range(3):
        lattice[::2, start : start + 2 * cols : 2] |= across
        lattice[start : start + 2 * rows : 2, ::2] |= down
    content = bounding_box(page.is_map) or Window(0, 0, rows, cols)
    is_inside = np.zeros((rows, cols), bool)
    for block in blocks_of(lattice):
        top, left, bottom, right = (edge // 2 for edge in block)
        if top == bottom and page.is_note[max(top - 1, 0) : top + 1].any():
            continue
        # A lone straight line has no inside, so it takes the cells that face the rest of the map.
        if top == bottom:
            top, bottom = (top - 1, top) if top > content.top else (top, top + 1)
        if left == right:
            left, right = (left - 1, left) if left > content.left else (left, left + 1)
        is_inside[top:bottom, left:right] = True
    return is_inside


def _name_notes(traits: CellTraits, is_outside: Flags) -> list[str]:
    sheet = traits.sheet
    is_first = sheet.where(
        i for i in traits.entries_with(Trait.NOTE) if not sheet.entries[i].is_covered
    )
    return [
        f"{quote(sheet.entries[sheet.cells[row, col]].text)} at {sheet.address(row, col)}"
        for row, col in np.argwhere(is_first & is_outside)[: MAX_NAMES_LISTED + 1].tolist()
    ]


# Blocks beside the map


def _find_asides(page: _Page, blocks: list[Window]) -> list[Window]:
    """The blocks that are not map. An open field is many blocks, but a closed map is only one."""
    if len(blocks) == 1:
        return []
    traits, main = page.traits, max(blocks, key=page.size)
    is_closed = (
        is_ringed(page.is_map[main.slices])
        and page.size(main) >= MAIN_SHARE * page.is_map.sum()
        and all(traits.is_in(end, main) or not traits.entries_with(end) for end in ENDS)
    )
    if not is_closed:
        return _find_keys(page, blocks)
    others = [block for block in blocks if block != main]
    for block in others:
        if _could_be_a_map(page, block, main):
            chosen = page.in_file(_strip_labels(page, main)[0])
            raise InputError(
                f"There seems to be a map in {range_name(chosen)}, and more is drawn in "
                f"{range_name(page.in_file(block))}. Add ",
                range_option(chosen),
                " to read the first alone, or ",
                range_option(page.in_file(reduce(Window.joined, blocks))),
                " if it is all one map.",
            )
    return others


def _could_be_a_map(page: _Page, block: Window, main: Window) -> bool:
    traits = page.traits
    is_small = page.size(block) < SECOND_MAP_SHARE * page.size(main)
    has_symbols = traits.is_in(Trait.TEXT, block) and not traits.is_in(Trait.WORD, block)
    is_ruler = 1 in block.shape and _is_ruler(traits.texts(block))
    return (has_symbols or not is_small) and not is_ruler and not _is_key(page, block)


def _find_keys(page: _Page, blocks: list[Window]) -> list[Window]:
    """A start with a note beside it looks like a key too, but is none if it is the only start."""
    keys = [block for block in blocks if _is_key(page, block)]
    rest = set(blocks) - set(keys)
    if not keys or not rest:
        return []
    for end in ENDS:
        if not any(page.traits.is_in(end, block) for block in rest):
            keys = [block for block in keys if not page.traits.is_in(end, block)]
    return keys


def _is_key(page: _Page, block: Window) -> bool:
    """Whether each of its rows is a sample with a caption."""
    if block.shape[1] > KEY_REACH:
        return False
    top, left, bottom, right = block
    near = Window(top, max(left - KEY_REACH, 0), bottom, right + KEY_REACH)
    has_note = page.is_note[near.slices].any(axis=1)
    is_word = page.traits.where(Trait.WORD, block)
    is_named = is_word[:, -1] & ~is_word[:, 0] & page.is_map[top:bottom, left]
    return bool((has_note | is_named).all() and (has_note.any() or len(is_named) > 1))


# Rulers and dimensions


def _strip_labels(page: _Page, whole: Window) -> tuple[Window, _Labels | None]:
    """The window of what is drawn inside any labels, and those labels."""
    labels = _find_rulers(page, whole) or _find_dimensions(page, whole)
    if labels is None:
        return whole, None
    stated = labels.stated
    inner = bounding_box(page.is_map[stated.slices])
    return (inner.moved(stated.top, stated.left) if inner else stated), labels


def _find_rulers(page: _Page, whole: Window) -> _Labels | None:
    if min(whole.shape) < 2:
        return None
    top, left, bottom, right = whole
    lines = _outer_lines(whole)
    texts = {side: page.traits.texts(line) for side, line in lines.items()}
    # Two rulers that meet in a blank corner are beyond doubt, whatever number they begin with.
    is_pair = not texts["top"][0] and all(
        _holds_ruler(texts[side], from_anywhere=True) for side in ("top", "left")
    )
    ruled = [
        side
        for side, line in texts.items()
        if _holds_ruler(line, from_anywhere=is_pair)
        or (is_pair and _holds_ruler(line[:-1], from_anywhere=True))
    ]
    inside = Window(
        top + ("top" in ruled),
        left + ("left" in ruled),
        bottom - ("bottom" in ruled),
        right - ("right" in ruled),
    )
    if not ruled or min(inside.shape) < 1:
        return None
    if not is_pair and any(page.traits.is_in(Trait.NUMBER, lines[side]) for side in ruled):
        _check_not_costs(page, inside, whole, f"The numbers along the {' and '.join(ruled)}")
    return _Labels("the rulers" if len(ruled) > 1 else "the ruler", inside)


def _holds_ruler(texts: Sequence[str], *, from_anywhere: bool) -> bool:
    """Whether a line is a ruler between blanks. The corner before it may hold anything."""
    for line in (texts, texts[1:]):
        filled = [place for place, text in enumerate(line) if text]
        if filled and _is_ruler(line[filled[0] : filled[-1] + 1], from_anywhere=from_anywhere):
            return True
    return False


def _is_ruler(texts: Sequence[str], *, from_anywhere: bool = False) -> bool:
    """Whether texts count by ones, up or down, or run A, B, C. Digits may wrap from 9 to 0."""
    if len(texts) < SHORTEST_RULER:
        return False
    if all(text.upper() == column_letters(place) for place, text in enumerate(texts)):
        return True
    numbers = []
    for text in texts:
        if (number := read_number(text)) is None:
            return False
        numbers.append(number)
    return any(
        (from_anywhere or run[0] in (0, 1))
        and all(after == before + 1 or (before, after) == (9, 0) for before, after in pairwise(run))
        for run in (numbers, numbers[::-1])
    )


def _find_dimensions(page: _Page, whole: Window) -> _Labels | None:
    """A first row that holds nothing but the map's height and width, in either order."""
    first_row, rest = whole._replace(bottom=whole.top + 1), whole._replace(top=whole.top + 1)
    texts = page.traits.texts(first_row)
    filled = [place for place, text in enumerate(texts) if text]
    if len(filled) != 2 or filled[1] != filled[0] + 1:
        return None
    size = [read_number(texts[place]) or 0 for place in filled]
    body = bounding_box(page.is_map[rest.slices])
    if body is None or not all(number >= 1 and number % 1 == 0 for number in size):
        return None
    body, (last_row, last_col) = body.moved(rest.top, rest.left), page.is_map.shape
    for rows, cols in (size, size[::-1]):
        for top, left in ((rest.top, rest.left + filled[0]), (body.top, body.left)):
            stated = Window(top, left, top + int(rows), left + int(cols))
            fits = stated.bottom in (body.bottom, last_row) and stated.covers(body)
            if fits and stated.right in (body.right, last_col):
                _check_not_costs(page, stated, whole, "The numbers in the first row")
                return _Labels(f"the dimensions in row {page.in_file(first_row).bottom}", stated)
    return None


def _check_not_costs(page: _Page, inside: Window, whole: Window, subject: str) -> None:
    """Beside a map of costs, numbers that look like labels may be costs too."""
    numbers = page.traits.numbers(inside)
    if numbers - {0, 1} or (numbers == {1} and page.is_map[inside.slices].all()):
        raise InputError(
            f"{subject} look like labels, but may be costs. Add ",
            range_option(page.in_file(inside)),
            " to leave them out, or ",
            range_option(page.in_file(whole)),
            " to read them as cells.",
        )
