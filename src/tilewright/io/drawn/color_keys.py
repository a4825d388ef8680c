"""Finds a color key: swatches with words beside them or on them, apart from the map.

Its words are often start, goal and wall, which would otherwise pass for cells of the map.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tilewright.grid import Flags, Window
from tilewright.io.drawn.geometry import blocks_of, bounding_box, is_ringed
from tilewright.io.drawn.traits import CellTraits, Trait

# How many columns to the right of its swatch a caption may lie, the likeliest first.
CAPTION_OFFSETS = (1, -1, 2, -2, 0)


class ColorKey(NamedTuple):
    """`window` and `cells` count from the sheet's first cell."""

    window: Window
    cells: Flags
    captions: Mapping[str, str]  # by fill


def find_color_key(traits: CellTraits, is_map: Flags) -> ColorKey | None:
    sheet = traits.sheet
    filled = [index for index, entry in enumerate(sheet.entries) if entry.fill]
    if not filled or not traits.entries_with(Trait.WORD | Trait.NOTE):
        return None
    is_caption, is_filled = traits.where(Trait.WORD | Trait.NOTE), sheet.where(filled)
    blocks = blocks_of(is_map)
    for offset in CAPTION_OFFSETS:
        is_sample = is_map & _moved(is_caption, -offset)
        if offset:
            is_sample &= ~is_caption
        # A key is blocks that hold nothing else. White needs no swatch, so a word may stand alone.
        is_other, cells = is_map & ~is_sample & ~is_caption, np.zeros_like(is_map)
        is_paired = is_sample | _moved(is_sample, offset)
        for block in blocks:
            if is_paired[block.slices].any() and not is_other[block.slices].any():
                cells[block.slices] = is_map[block.slices]
        swatches = np.argwhere(is_sample & is_filled & cells & ~_moved(is_map & ~cells, -offset))
        captions = {
            sheet.entries[sheet.cells[row, col]].fill: (
                sheet.entries[sheet.cells[row, col + offset]].text
            )
            for row, col in swatches.tolist()
        }
        window = bounding_box(cells)
        if window and len(captions) == len(swatches):  # no color is explained twice
            key = ColorKey(window, cells, captions)
            if _explains(key, traits, is_map & ~cells):
                return key
    return None


def _explains(key: ColorKey, traits: CellTraits, is_rest: Flags) -> bool:
    """Whether the rest is a map with the key's colors.

    On an open field, the word start may be the start itself, with an obstacle beside it. So there
    it takes several colors, all outside the field, and the ends must be marked in the field too.
    """
    sheet, box = traits.sheet, bounding_box(is_rest)
    if box is None:
        return False
    present = set(np.flatnonzero(np.bincount(sheet.cells[is_rest])).tolist())
    used = {sheet.entries[index].fill for index in present} & key.captions.keys()
    if not used or key.cells[box.slices].any():
        return False
    if is_ringed(is_rest[box.slices]):
        return True
    ends = {sheet.entries[index].text for index in traits.entries_with(Trait.START | Trait.GOAL)}
    return len(used) > 1 and all(
        fill in used for fill, caption in key.captions.items() if caption in ends
    )


def _moved(plane: Flags, right: int) -> Flags:
    room = abs(right)
    return np.pad(plane, ((0, 0), (room, room)))[:, room - right :][:, : plane.shape[1]]
