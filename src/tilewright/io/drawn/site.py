"""Finds the map on a sheet, among titles, notes, keys, rulers and stray formatting."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from tilewright.errors import MOST_NAMES_LISTED, quote
from tilewright.grid import Window
from tilewright.io.ambiguity import either_range
from tilewright.io.drawn import rulers
from tilewright.io.drawn.blocks import blocks_of, bordered_cells, bounds, is_ringed
from tilewright.io.drawn.census import Census, Trait
from tilewright.io.drawn.sheet import range_name

# A key's sample lies at most this many cells from its caption.
KEY_REACH = 2
# Numbers in a title's row, as in "Size: 20 by 30".
MOST_NUMBERS_IN_A_TITLE = 2
# Beside a map, a block with under this share of its cells is too small to be another map.
ASIDE_SHARE = 0.25
# A closed block with less of all that is drawn is a hut in a field.
MAIN_SHARE = 1 / 3
ENDS = (Trait.START, Trait.GOAL)


class Site(NamedTuple):
    """`drawn` is the window around the map's drawn cells.

    `stated` is the extent that rulers or a row of dimensions give. `left_out` names what was taken
    not to be map, and `is_under_its_notes` tells whether all of that lies above it.
    """

    drawn: Window
    stated: Window | None = None
    left_out: tuple[str, ...] = ()
    is_under_its_notes: bool = False


def find_site(census: Census) -> Site | None:
    """None if nothing is drawn."""
    return _Finder(census).find()


class _Finder:
    def __init__(self, census: Census) -> None:
        self._census = census
        self._is_note = census.where(Trait.NOTE)
        self._is_map = census.where(Trait.DRAWN) & ~self._is_note
        self._left_out: list[str] = []

    def find(self) -> Site | None:
        sheet = self._census.sheet
        if self._is_note.any():
            self._join_titles()
            self._join_key_columns()
        if sheet.borders is not None:
            self._is_map |= bordered_cells(sheet.borders, self._is_map, self._is_note)
        blocks = blocks_of(self._is_map)
        if not blocks:
            everything = bounds(self._is_note)
            return everything and Site(self._in_file(everything))
        whole = reduce(Window.joined, self._map_blocks(blocks))
        drawn, stated = self._without_labels(whole)
        self._leave_out_notes(drawn)
        is_aside = self._census.where(Trait.DRAWN)
        is_aside[drawn.slices] = False
        places = self._in_file(drawn), stated and self._in_file(stated)
        return Site(*places, tuple(self._left_out), not is_aside[drawn.top :].any())

    def _in_file(self, window: Window) -> Window:
        return window.moved(*self._census.sheet.origin)

    def _name(self, window: Window) -> str:
        return range_name(self._in_file(window))

    # Titles and notes

    def _join_titles(self) -> None:
        """A title's band of color, and a number or two after it, are part of the title.

        So is a key that runs along a row, with a caption for each sample.
        """
        census, sheet = self._census, self._census.sheet
        has_note = self._is_note.any(axis=1)
        elsewhere = np.flatnonzero(np.bincount(sheet.cells[~has_note].ravel()))
        bands = {sheet.entries[index].fill for index in census.having(Trait.NOTE)}
        bands -= {sheet.entries[index].fill for index in elsewhere.tolist()} | {""}
        is_band = sheet.where(
            index for index, entry in enumerate(sheet.entries) if entry.fill in bands
        )
        is_band &= ~census.where(Trait.TEXT)
        is_number = census.where(Trait.NUMBER)
        for row in np.flatnonzero(has_note).tolist():
            rest = self._is_map[row] & ~is_band[row]
            beside = self._is_map[max(row - 1, 0) : row + 2].sum(axis=1).max()
            count = rest.sum()
            is_few = count <= MOST_NUMBERS_IN_A_TITLE and (count == beside or 2 * count < beside)
            is_key = count > 1 and any(
                np.roll(self._is_note[row], shift)[rest].all() for shift in (-1, 1)
            )
            if not count or is_key or (is_few and is_number[row][rest].all()):
                self._is_note[row] |= self._is_map[row]
                self._is_map[row] = False

    def _join_key_columns(self) -> None:
        """The same for a key that runs down a column, and has a marker that the map has too."""
        has_caption = np.roll(self._is_note, -1, axis=1)
        is_end = self._census.where(Trait.START)
        for col in np.flatnonzero((self._is_map & has_caption & is_end).any(axis=0)).tolist():
            samples = self._is_map[:, col]
            if has_caption[samples, col].all() and np.delete(is_end, col, axis=1).any():
                self._is_note[:, col] |= samples
                self._is_map[:, col] = False

    def _leave_out_notes(self, drawn: Window) -> None:
        is_outside = self._census.where(Trait.NOTE)
        sheet = self._census.sheet
        is_outside &= ~sheet.where(i for i, entry in enumerate(sheet.entries) if entry.is_spread)
        is_outside[drawn.slices] = False
        for row, col in np.argwhere(is_outside)[: MOST_NAMES_LISTED + 1].tolist():
            cell = Window(row, col, row + 1, col + 1)
            self._left_out.append(f"{quote(self._census.texts(cell)[0])} at {self._name(cell)}")

    # Blocks

    def _count(self, block: Window) -> int:
        return int(np.count_nonzero(self._is_map[block.slices]))

    def _holds(self, block: Window, trait: Trait) -> bool:
        return bool(self._census.where(trait, block).any())

    def _map_blocks(self, blocks: list[Window]) -> list[Window]:
        """An open field is many blocks. A map with a closed rim is one, and the rest are asides."""
        if len(blocks) == 1:
            return blocks
        main = max(blocks, key=self._count)
        is_whole = (
            is_ringed(self._is_map[main.slices])
            and self._count(main) >= MAIN_SHARE * self._is_map.sum()
            and all(self._holds(main, end) or not self._census.having(end) for end in ENDS)
        )
        if is_whole:
            asides = [block for block in blocks if block != main]
            self._refuse_rivals(main, asides)
        else:
            asides = self._keys(blocks)
        self._left_out += map(self._name, asides)
        left_out = set(asides)
        return [block for block in blocks if block not in left_out]

    def _refuse_rivals(self, main: Window, others: list[Window]) -> None:
        for block in others:
            is_small = self._count(block) < ASIDE_SHARE * self._count(main)
            is_aside = self._holds(block, Trait.WORD) or not self._holds(block, Trait.TEXT)
            is_ruler = 1 in block.shape and rulers.is_ruler(self._census.texts(block))
            if not ((is_small and is_aside) or is_ruler or self._is_key(block)):
                whole = self._name(reduce(Window.joined, others, main))
                chosen = self._name(self._without_labels(main)[0])
                raise either_range(
                    f"There seems to be a map in {chosen}, and more is drawn in "
                    f"{self._name(block)}. Add --range {chosen} to read the first alone, or "
                    f"--range {whole} if it is all one map.",
                    chosen,
                    whole,
                )

    def _keys(self, blocks: list[Window]) -> list[Window]:
        """A start with a note beside it looks like a key too, unless there is another start."""
        keys = [block for block in blocks if self._is_key(block)]
        rest = set(blocks) - set(keys)
        for end in ENDS if keys else ():
            if not any(self._holds(block, end) for block in rest):
                keys = [block for block in keys if not self._holds(block, end)]
        return keys if rest else []

    def _is_key(self, block: Window) -> bool:
        """Whether each row is a sample with a caption."""
        if block.shape[1] > KEY_REACH:
            return False
        top, left, bottom, right = block
        near = Window(top, max(left - KEY_REACH, 0), bottom, right + KEY_REACH)
        has_note = self._is_note[near.slices].any(axis=1)
        is_word = self._census.where(Trait.WORD, block)
        is_named = is_word[:, -1] & ~is_word[:, 0] & self._is_map[top:bottom, left]
        return bool((has_note | is_named).all() and (has_note.any() or len(is_named) > 1))

    # Rulers and dimensions

    def _without_labels(self, whole: Window) -> tuple[Window, Window | None]:
        """What is drawn inside any labels, and the extent that they state."""
        stated = self._inside_rulers(whole) or self._under_dimensions(whole)
        if stated is None:
            return whole, None
        inner = bounds(self._is_map[stated.slices])
        return (inner.moved(stated.top, stated.left) if inner else stated), stated

    def _inside_rulers(self, whole: Window) -> Window | None:
        top, left, bottom, right = whole
        lines = {
            "top": whole._replace(bottom=top + 1),
            "left": whole._replace(right=left + 1),
            "bottom": whole._replace(top=bottom - 1),
            "right": whole._replace(left=right - 1),
        }
        if min(whole.shape) < 2:
            return None
        texts = {side: self._census.texts(line) for side, line in lines.items()}
        is_pair = not texts["top"][0] and all(
            rulers.ruler_span(texts[side], from_anywhere=True) for side in ("top", "left")
        )
        ruled = [
            side
            for side, line in texts.items()
            if rulers.ruler_span(line, from_anywhere=is_pair)
            or (is_pair and rulers.ruler_span(line[:-1], from_anywhere=True))
        ]
        inside = Window(
            top + ("top" in ruled),
            left + ("left" in ruled),
            bottom - ("bottom" in ruled),
            right - ("right" in ruled),
        )
        if not ruled or min(inside.shape) < 1:
            return None
        is_lettered = not any(self._holds(lines[side], Trait.NUMBER) for side in ruled)
        if not (is_pair or is_lettered):
            self._refuse_among_costs(inside, whole, f"The numbers along the {' and '.join(ruled)}")
        self._left_out.append("the rulers" if len(ruled) > 1 else "the ruler")
        return inside

    def _under_dimensions(self, whole: Window) -> Window | None:
        first_row = whole._replace(bottom=whole.top + 1)
        texts = self._census.texts(first_row)
        size = rulers.stated_size(texts)
        body = bounds(self._is_map[whole.top + 1 : whole.bottom, whole.left : whole.right])
        if size is None or body is None:
            return None
        body = body.moved(whole.top + 1, whole.left)
        left = whole.left + next(place for place, text in enumerate(texts) if text)
        covered = self._census.sheet.cells.shape
        fitting = [
            window
            for rows, cols in dict.fromkeys((size, size[::-1]))
            for window in (
                Window(whole.top + 1, left, whole.top + 1 + rows, left + cols),
                Window(body.top, body.left, body.top + rows, body.left + cols),
            )
            if window.covers(body)
            and (window.bottom in (body.bottom, covered[0]))
            and (window.right in (body.right, covered[1]))
        ]
        if not fitting:
            return None
        self._refuse_among_costs(fitting[0], whole, "The numbers in the first row")
        self._left_out.append(f"the dimensions in row {self._in_file(first_row).bottom}")
        return fitting[0]

    def _refuse_among_costs(self, inside: Window, whole: Window, labels: str) -> None:
        numbers = self._census.numbers(inside)
        is_filled = self._is_map[inside.slices].all()
        if numbers - {0, 1} or (numbers == {1} and is_filled):
            narrow, wide = self._name(inside), self._name(whole)
            raise either_range(
                f"{labels} look like labels, but may be costs. Add --range {narrow} "
                f"to leave them out, or --range {wide} to read them as cells.",
                narrow,
                wide,
            )
