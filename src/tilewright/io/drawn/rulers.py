"""Rows and columns that number a map, or give its size."""

from collections.abc import Sequence
from itertools import pairwise

from tilewright.grid.cell import column_letters
from tilewright.io.drawn.symbols import read_number

SHORTEST_RULER = 3


def is_ruler(texts: Sequence[str], *, from_anywhere: bool = False) -> bool:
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


def ruler_span(texts: Sequence[str], *, from_anywhere: bool = False) -> tuple[int, int] | None:
    """Where a line's ruler starts and ends. The corners beside it may hold anything."""
    for skipped in (0, 1):
        filled = [place for place, text in enumerate(texts) if text and place >= skipped]
        if filled and is_ruler(texts[filled[0] : filled[-1] + 1], from_anywhere=from_anywhere):
            return filled[0], filled[-1] + 1
    return None


def stated_size(texts: Sequence[str]) -> tuple[int, int] | None:
    """The two whole numbers of a row that holds nothing else."""
    filled = [place for place, text in enumerate(texts) if text]
    if len(filled) != 2 or filled[1] != filled[0] + 1:
        return None
    first, second = (read_number(texts[place]) or 0 for place in filled)
    is_size = all(number >= 1 and number % 1 == 0 for number in (first, second))
    return (int(first), int(second)) if is_size else None
