"""Finds the cells in typed lines, where a space may be floor or may only keep cells apart."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from tilewright.drawing.palette import FLOOR_GLYPH
from tilewright.errors import InputError
from tilewright.formats.symbols import read_number


class Typed(NamedTuple):
    """The cells of each line of the file, and the hex layout if the lines are indented as one."""

    rows: Sequence[str] | Sequence[list[str]]
    is_spaced: bool = False
    layout: str | None = None


def find_cells(lines: list[str], explained: Container[str], *, as_drawn: bool) -> Typed:
    """`explained` are the symbols in the user's legend. `as_drawn` keeps every column in place."""
    filled = [line for line in lines if line.strip()]
    if not any(" " in line for line in lines):
        return Typed(lines)
    if _are_words(filled, explained):
        return Typed([line.split() for line in lines], True, _stagger(lines))
    indent = min(map(_indent, filled), default=0)
    if _are_spaced_with_blanks([line[indent:] for line in filled]):
        return Typed(_evened([line[indent::2] for line in lines]), is_spaced=True)
    _refuse_split_numbers(lines, explained)
    if as_drawn:
        return Typed(lines)
    if any(FLOOR_GLYPH in line for line in filled):  # then a margin of spaces is not floor
        width = max(len(line.rstrip()) for line in filled)
        lines = [line[indent:width] for line in lines]
    return Typed(_evened(lines))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _are_words(filled: list[str], explained: Container[str]) -> bool:
    """Whether every line is the same number of cells, with spaces only between them."""
    count = len(filled[0].split()) if filled else 0
    if count < 2 or any(len(line.split()) != count for line in filled):
        return False
    words = {word for line in filled for word in line.split()}
    numbers = {word for word in words if read_number(word) is not None and word[0] not in explained}
    if any(len(word) > 1 and word.lower() != "res" for word in words - numbers):
        return False
    # A wider gap could be blank floor, unless the floor is drawn.
    has_wide_gaps = any("  " in line.strip() for line in filled)
    return not has_wide_gaps or bool(numbers) or FLOOR_GLYPH in words


def _are_spaced_with_blanks(filled: list[str]) -> bool:
    return not any(line[1::2].strip() for line in filled) and any(
        re.search(r"\S \S \S", line) for line in filled
    )


def _stagger(lines: list[str]) -> str | None:
    """The layout of rows that are indented by turns."""
    indents = [_indent(line) for line in lines if line.strip()]
    evens, odds = set(indents[::2]), set(indents[1::2])
    is_aligned_right = len({len(line.rstrip()) for line in lines if line.strip()}) == 1
    if len(evens) == len(odds) == 1 and evens != odds and not is_aligned_right:
        return "odd-r" if indents[1] > indents[0] else "even-r"
    return None


def _refuse_split_numbers(lines: list[str], explained: Container[str]) -> None:
    for number, line in enumerate(lines, start=1):
        for digits in re.findall(r"(?<= )[0-9]{2,}|[0-9]{2,}(?= +\S)", line.strip()):
            if not any(digit in explained for digit in digits):
                raise InputError(
                    f"On line {number}, {digits} could be one cell or {len(digits)}. Give every "
                    "line the same number of cells, draw floor as '.', or save the map as CSV."
                )


def _evened(lines: list[str]) -> list[str]:
    """Drop stray spaces at the ends of lines, if that is what makes them unequal."""
    for candidate in (lines, [line.rstrip() for line in lines]):
        widths = {len(line) for line in candidate if line.strip()}
        if len(widths) == 1:
            return [line if line.strip() or len(line) in widths else "" for line in candidate]
    return lines
