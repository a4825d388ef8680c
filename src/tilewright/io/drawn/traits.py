"""A first classification of a sheet's cells: enough to tell the map from the notes around it."""

from collections.abc import Iterable
from enum import IntFlag, auto

import numpy as np

from tilewright.board.markers import GOAL_MARKERS, START_MARKERS
from tilewright.grid import Flags, Window
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.sheet import FONT, Entry, FontColors, Sheet
from tilewright.io.drawn.symbols import FLOOR, SHORTEST_WORD, WALL, is_word, read_number

# A text in more cells than this is one of the map's symbols, whatever its length.
MAX_COPIES_OF_A_NOTE = 2


class Trait(IntFlag):
    DRAWN = auto()  # any text or fill
    TEXT = auto()
    NOTE = auto()  # text that means nothing to us, such as a title
    UNKNOWN = auto()  # two or more characters that mean nothing to us, be they a note or a symbol
    WORD = auto()  # a known word, which may be a terrain or part of a key
    NUMBER = auto()
    START = auto()
    GOAL = auto()


def traits_of(entry: Entry, legend: Legend) -> Trait:
    """What an entry is, judged by itself alone."""
    if entry.text:
        meaning, traits = legend.read(entry.text), Trait.DRAWN | Trait.TEXT
        if meaning is None and read_number(entry.text) is not None:
            traits |= Trait.NUMBER
        elif meaning is None and len(entry.text) >= SHORTEST_WORD:
            traits |= Trait.NOTE
        elif is_word(entry.text):
            traits |= Trait.WORD
        if meaning is None and len(entry.text) > 1 and not traits & Trait.NUMBER:
            traits |= Trait.UNKNOWN
    else:
        meaning, traits = legend.of_fill(entry.fill), Trait.DRAWN if entry.fill else Trait(0)
        if entry.is_uncalculated:
            traits = Trait.DRAWN | Trait.TEXT
    if meaning is not None and meaning.marks(START_MARKERS):
        traits |= Trait.START
    if meaning is not None and meaning.marks(GOAL_MARKERS):
        traits |= Trait.GOAL
    return traits


class CellTraits:
    """The traits of every cell. Windows and planes here count from the sheet's first cell."""

    def __init__(self, sheet: Sheet, legend: Legend) -> None:
        self.sheet, counts = sheet, sheet.counts()
        self._traits = np.zeros(len(sheet.entries), np.uint8)
        for index in counts:
            self._traits[index] = traits_of(sheet.entries[index], legend)
        indices = {entry: index for index, entry in enumerate(sheet.entries)}
        for index in self.entries_with(Trait.NOTE):
            # A merged block counts once, by its first cell.
            first = indices.get(sheet.entries[index]._replace(is_covered=False), index)
            if counts.get(first, 0) > MAX_COPIES_OF_A_NOTE:
                self._traits[index] ^= np.uint8(Trait.NOTE)
        for index in self._find_captions(legend):
            if counts[index] <= MAX_COPIES_OF_A_NOTE:
                self._traits[index] = Trait.DRAWN | Trait.TEXT | Trait.NOTE
        self._plane = self._traits[sheet.cells]

    def _find_captions(self, legend: Legend) -> list[int]:
        """Start, Goal, Wall and Floor are captions in a key, where symbols stand for those."""
        words = {index: self.sheet.entries[index].text for index in self.entries_with(Trait.WORD)}
        captions = set[int]()
        for end in (Trait.START, Trait.GOAL):
            marked = set(self.entries_with(end))
            if marked - words.keys():
                captions |= marked & words.keys()
        if not captions or legend.is_ours:
            return []
        captions |= {index for index, text in words.items() if legend.read(text) in (WALL, FLOOR)}
        return [index for index in captions if not legend.get(words[index])]

    def entries_with(self, trait: Trait) -> list[int]:
        indices: list[int] = np.flatnonzero(self._traits & int(trait)).tolist()
        return indices

    def where(self, trait: Trait, window: Window | None = None) -> Flags:
        part = self._plane if window is None else self._plane[window.slices]
        return (part & np.uint8(trait)).astype(bool)

    def is_in(self, trait: Trait, window: Window) -> bool:
        return bool(self.where(trait, window).any())

    def texts(self, window: Window) -> list[str]:
        """In reading order."""
        entries = self.sheet.entries
        return [entries[index].text for index in self.sheet.cells[window.slices].ravel().tolist()]

    def numbers(self, window: Window) -> set[float | None]:
        cells = self.sheet.cells[window.slices][self.where(Trait.NUMBER, window)]
        return {read_number(self.sheet.entries[index].text) for index in np.unique(cells).tolist()}


def split_by_font_color(sheet: Sheet, colors: FontColors | None, symbols: Iterable[str]) -> Sheet:
    """For a map that has one symbol in every cell, and tells walls from floor by its color.

    Each color of that symbol becomes an entry of its own, which is then decided as a fill is.
    `symbols` are those of the legend. If one of them is a font color, the map may have other
    symbols too, and the commonest is split.
    """
    if colors is None:
        return sheet
    is_asked_for = any(symbol.casefold().startswith(FONT) for symbol in symbols)
    if not is_asked_for and colors.variety < 2:
        return sheet
    counts, legend, ends = sheet.counts(), Legend({}, "square"), Trait.START | Trait.GOAL
    ground = [index for index in counts if not traits_of(sheet.entries[index], legend) & ends]
    typed = [index for index in ground if sheet.entries[index].text]
    if not typed or (len(ground) > 1 and not is_asked_for):
        return sheet
    symbol = max(typed, key=counts.__getitem__)
    is_symbol, cells = sheet.cells == symbol, sheet.cells.copy()
    inks, numbers = np.unique(colors.within(sheet.window)[is_symbol], return_inverse=True)
    if len(inks) < 2 and not is_asked_for:
        return sheet
    cells[is_symbol] = len(sheet.entries) + numbers
    colored = [sheet.entries[symbol]._replace(fill=FONT + ink) for ink in inks.tolist()]
    return sheet._replace(entries=[*sheet.entries, *colored], cells=cells)
