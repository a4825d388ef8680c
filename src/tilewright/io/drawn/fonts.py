"""Maps that have one symbol in every cell, and tell walls from floor by its color."""

from collections.abc import Iterable

import numpy as np

from tilewright.io.drawn.census import Trait, traits_of
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.page import Page
from tilewright.io.drawn.sheet import FONT, Sheet


def with_font_colors(page: Page, sheet: Sheet, explained: Iterable[str]) -> Sheet:
    """Each color of that symbol becomes a look of its own, which is settled as a fill is.

    `explained` are the symbols of the legend. If it names a font color, the map may have more.
    """
    is_asked_for = any(symbol.casefold().startswith(FONT) for symbol in explained)
    if not is_asked_for and len({look.ink for look in page.looks if look.ink}) < 2:
        return sheet
    counts, legend = sheet.counts(), Legend({}, "square")
    ground = [
        index
        for index in counts
        if not traits_of(sheet.entries[index], legend) & (Trait.START | Trait.GOAL)
    ]
    typed = [index for index in ground if sheet.entries[index].text]
    if not typed or (len(ground) > 1 and not is_asked_for):
        return sheet
    symbol = max(typed, key=counts.__getitem__)
    is_symbol, cells = sheet.cells == symbol, sheet.cells.copy()
    inks, numbers = np.unique(page.inks(sheet.window)[is_symbol], return_inverse=True)
    if len(inks) < 2 and not is_asked_for:
        return sheet
    cells[is_symbol] = len(sheet.entries) + numbers
    colored = [sheet.entries[symbol]._replace(fill=FONT + ink) for ink in inks.tolist()]
    return sheet._replace(entries=[*sheet.entries, *colored], cells=cells)
