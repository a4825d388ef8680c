"""Finds the cells in typed lines, where a space may be floor or may only keep cells apart."""

import re
from collections import deque
from collections.abc import Container, Sequence
from typing import NamedTuple

from tilewright.errors import InputError, quote
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.symbols import read_number
from tilewright.scene.palette import FLOOR_GLYPH

KEY_LINE = re.compile(r"\S{1,3}(?: ?[=:] ?| - | +)[^\W\d_]{4,}")
MARKDOWN_RULE = re.compile(r"\|(?: *:?-+:? *\|)+")
BLOCKS = "█▓▒"
SPACED = "spaces between cells"


class Typed(NamedTuple):
    """The cells of each line of the file, and the hex layout if the lines are indented as one.

    Cells are `width` characters wide, and begin every `step` from `indent`. With no step, they are
    the words of their line.
    """

    rows: Sequence[str] | Sequence[list[str]]
    remark: str = ""
    layout: str | None = None
    indent: int = 0
    step: int | None = 1
    width: int = 1


def without_prose(lines: list[str], legend: Legend) -> tuple[list[str], list[str]]:
    """Empty the lines above and below a map that are titles, notes or its size, and name them."""
    filled = deque(number for number, line in enumerate(lines) if line.strip())
    kept, notes = list(lines), []
    for edge in (0, -1):
        while len(filled) > 1:
            number = filled[edge]
            line = lines[number].strip()
            is_unlike = len(lines[number]) != len(lines[number + (-1 if edge else 1)])
            is_unlike |= "=" in line
            is_size = edge == 0 and _states_size(line, lines, slice(filled[1], filled[-1] + 1))
            if not (is_size or (is_unlike and _is_prose(line, legend))):
                break
            notes.append(f"{quote(line)} on line {number + 1}")
            kept[number] = ""
            del filled[edge]
    return kept, notes


def _is_prose(line: str, legend: Legend) -> bool:
    """Whether it is a line of a key, or has a word of which two letters are no symbol."""
    return bool(KEY_LINE.fullmatch(line) and len(set(line[-4:])) > 2) or any(
        legend.read(word) is None and sum(legend.read(letter) is None for letter in set(word)) >= 2
        for word in re.findall(r"[^\W\d_]{2,}", line)
    )


def _states_size(line: str, lines: list[str], rest: slice) -> bool:
    numbers = re.fullmatch(r"([0-9]{1,5})[ x×]+([0-9]{1,5})", line)
    if numbers is None or len(lines[rest.start].split()) == 2:
        return False
    body = lines[rest]
    widths = {max(map(len, body)), max(len(other.split()) for other in body)}
    return any(sorted(map(int, numbers.groups())) == sorted((len(body), width)) for width in widths)


def find_cells(lines: list[str], explained: Container[str], *, as_drawn: bool) -> Typed:
    """`explained` are the symbols in the user's legend. `as_drawn` keeps every column in place."""
    filled = [line for line in lines if line.strip()]
    if (halved := _halved(lines)) is not None:
        return Typed(_evened(halved), "two characters to a cell", step=2, width=2)
    if not any(" " in line for line in lines):
        return Typed(lines)
    if _are_words(filled, explained):
        return Typed([line.split() for line in lines], SPACED, _stagger(lines), step=None)
    indent = min(map(_indent, filled), default=0)
    if _are_spaced_with_blanks([line[indent:] for line in filled]):
        return Typed(_evened([line[indent::2] for line in lines]), SPACED, indent=indent, step=2)
    _refuse_split_numbers(lines, explained)
    if as_drawn:
        return Typed(lines)
    is_floor_drawn = any(FLOOR_GLYPH in line for line in filled)
    if is_floor_drawn:  # then a margin of spaces is not floor
        width = max(len(line.rstrip()) for line in filled)
        lines = [line[indent:width] for line in lines]
        # But spaces that were typed out to the map's whole width are a row of it.
        whole_row = " " * (width - indent)
        lines = [FLOOR_GLYPH * len(line) if line == whole_row else line for line in lines]
    is_sparse = len(filled) > 2 and not any(line[1::2].strip() for line in filled)
    remark = "every other column is blank, and counts too" if is_sparse else ""
    return Typed(_evened(lines), remark, indent=indent if is_floor_drawn else 0)


def _halved(lines: list[str]) -> list[str] | None:
    """Terminal mazes double their blocks, to make cells square. A marker takes either half."""
    if not any(block in line for line in lines for block in BLOCKS):
        return None
    halved = []
    for line in lines:
        pairs = [set(line[place : place + 2].ljust(2)) for place in range(0, len(line), 2)]
        if any(len(pair) > 1 and (" " not in pair or pair & set(BLOCKS)) for pair in pairs):
            return None
        halved.append("".join(max(pair) for pair in pairs))
    return halved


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
        for digits in re.findall(r"(?<= )[0-9]{2,}|(?<![0-9])[0-9]{2,}(?= +\S)", line.strip()):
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
