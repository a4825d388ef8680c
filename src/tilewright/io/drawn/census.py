"""A first look at each entry of a sheet: enough to tell the map from what lies around it."""

from enum import IntFlag, auto

import numpy as np
from numpy.typing import NDArray

from tilewright.board.markers import GOAL_MARKERS, START_MARKERS
from tilewright.grid import Window
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.sheet import Entry, Sheet
from tilewright.io.drawn.symbols import FLOOR, WALL, is_word, read_number

SHORTEST_NOTE = 3
# A text in more places than this is one of the map's symbols, whatever its length.
MOST_PLACES_OF_A_NOTE = 2


class Trait(IntFlag):
    DRAWN = auto()
    TEXT = auto()
    NOTE = auto()  # text that means nothing to us, such as a title
    WORD = auto()  # a known word, which may be a terrain or part of a key
    NUMBER = auto()
    START = auto()
    GOAL = auto()


class Census:
    """Windows and planes here count from the sheet's own first cell."""

    def __init__(self, sheet: Sheet, legend: Legend) -> None:
        self.sheet = sheet
        self.counts = sheet.counts()
        self.traits = np.zeros(len(sheet.entries), np.uint8)
        for index in self.counts:
            self.traits[index] = traits_of(sheet.entries[index], legend)
        numbers = {entry: index for index, entry in enumerate(sheet.entries)}
        for index in self.having(Trait.NOTE):
            first = numbers.get(sheet.entries[index]._replace(is_spread=False), index)
            if self.counts.get(first, 0) > MOST_PLACES_OF_A_NOTE:
                self.traits[index] ^= np.uint8(Trait.NOTE)
        self._take_captions_for_notes(legend)
        self._plane = self.traits[sheet.cells]

    def _take_captions_for_notes(self, legend: Legend) -> None:
        """Start, Goal, Wall and Floor are captions where symbols stand for those."""
        words = set(self.having(Trait.WORD))
        ends = [set(self.having(end)) for end in (Trait.START, Trait.GOAL)]
        captions = {index for marked in ends if marked - words for index in marked & words}
        if captions:
            texts = ((index, self.sheet.entries[index].text) for index in words)
            captions |= {index for index, text in texts if legend.read(text) in (WALL, FLOOR)}
        for index in captions:
            is_rare = self.counts[index] <= MOST_PLACES_OF_A_NOTE
            if is_rare and not legend.is_own and not legend.get(self.sheet.entries[index].text):
                self.traits[index] = Trait.DRAWN | Trait.TEXT | Trait.NOTE

    def having(self, trait: Trait) -> list[int]:
        """The entries that have a trait."""
        indices: list[int] = np.flatnonzero(self.traits & int(trait)).tolist()
        return indices

    def where(self, trait: Trait, window: Window | None = None) -> NDArray[np.bool_]:
        part = self._plane if window is None else self._plane[window.slices]
        return (part & np.uint8(trait)).astype(bool)

    def texts(self, window: Window) -> list[str]:
        """In reading order."""
        entries = self.sheet.entries
        return [entries[index].text for index in self.sheet.cells[window.slices].ravel().tolist()]

    def numbers(self, window: Window) -> set[float | None]:
        cells = self.sheet.cells[window.slices][self.where(Trait.NUMBER, window)]
        return {read_number(self.sheet.entries[index].text) for index in np.unique(cells).tolist()}


def traits_of(entry: Entry, legend: Legend) -> int:
    text = entry.text
    if not text:
        meaning = legend.of_fill(entry.fill)
        traits = Trait.DRAWN if entry.fill else Trait(0)
        if entry.is_pending:
            traits = Trait.DRAWN | Trait.TEXT
    else:
        meaning, traits = legend.read(text), Trait.DRAWN | Trait.TEXT
        if meaning is None and read_number(text) is not None:
            return traits | Trait.NUMBER
        if meaning is None and len(text) >= SHORTEST_NOTE:
            traits |= Trait.NOTE
        elif is_word(text):
            traits |= Trait.WORD
    for trait, names in ((Trait.START, START_MARKERS), (Trait.GOAL, GOAL_MARKERS)):
        if meaning is not None and any(name in names for name in meaning.markers):
            traits |= trait
    return traits
