"""The lines of a text file that are no part of its map: titles, keys, sizes and footers."""

import re
from collections import Counter, deque
from contextlib import suppress
from functools import cached_property

from tilewright.errors import InputError, quote
from tilewright.io.drawn.legend import Legend, legend_of
from tilewright.io.drawn.sheet import parse_range
from tilewright.io.format import ReadOptions

# As "S = start", or "S = start, E = end".
KEY_LINE = re.compile(
    r"\S{1,3}(?: ?[=:] ?| - | +)[^\W\d_]{4,}(?:[,;]? +\S{1,3}(?: ?[=:] ?| - )[^\W\d_]{3,})*"
)
WORDS = re.compile(r"[^\W\d_]{2} [^\W\d_]{2}")
# A size, or the places of a start and a goal.
FEW_NUMBERS = re.compile(r"\(?[0-9]{1,5}(?:[ \t,;x×()]+[0-9]{1,5}){0,5}\)?")
RULE_LINE = re.compile(r"([-=_*`])\1{2,}")
LEVEL_NUMBER = re.compile(r"(#|; ?|# |// ?)[0-9]{1,3}")
LINES_SAMPLED, FEWEST_ROWS = 50, 3
# In a narrower map, a line of two numbers may as well be a row that is cut short.
NARROWEST_BESIDE_A_PAIR = 4


def strip_notes(lines: list[str], options: ReadOptions) -> tuple[list[str], list[str]]:
    """The lines with those of notes emptied, so that all keep their numbers; and the notes."""
    numbers = _Text(lines, legend_of(options)).find_notes()
    window = options.range and parse_range(options.range)
    if window:
        # Other rows of the map stay, as they may show how its cells are spaced.
        lengths = {len(line) for line in lines[window.top : window.bottom] if line.strip()}
        unlike = {number for number, line in enumerate(lines) if len(line) not in lengths}
        outside = ({*numbers, *unlike} if lengths else set()) - {*range(window.top, window.bottom)}
        numbers = [number for number in sorted(outside) if lines[number].strip()]
    kept = list(lines)
    for number in numbers:
        kept[number] = ""
    return kept, [f"{quote(lines[each].strip())} on line {each + 1}" for each in numbers]


def is_prose(line: str, legend: Legend) -> bool:
    """Whether it is a line of a key, or has a word with two letters that are not symbols."""
    return bool(KEY_LINE.fullmatch(line) and len(set(line[-4:])) > 2) or any(
        legend.read(word) is None and sum(legend.read(letter) is None for letter in set(word)) >= 2
        for word in re.findall(r"[^\W\d_]{2,}", line)
    )


def check_not_prose(lines: list[str], legend: Legend) -> None:
    """For a text that did not read as a map. A question on each of its letters would not help."""
    filled = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    sample = filled[:: len(filled) // LINES_SAMPLED + 1]
    wordy = [(number, line) for number, line in sample if is_prose(line, legend)]
    # A map that is drawn in letters has equally long rows, and one under a long title has a few.
    lengths = Counter(len(line) for _, line in sample if not WORDS.search(line))
    row_count = max(lengths.values(), default=0)
    if 2 * len(wordy) > len(sample) and row_count < max(FEWEST_ROWS, len(sample) / 4):
        number, line = wordy[0]
        raise InputError(
            f"The file holds words and no map: line {number} is {quote(line)}. A text map has a "
            "line for each row, and a symbol for each cell, such as # for a wall."
        ) from None


class _Text:
    """Notes are looked for from the top and the bottom inward, and after each empty line."""

    def __init__(self, lines: list[str], legend: Legend) -> None:
        self._lines, self._legend = lines, legend
        self._left = deque(number for number, line in enumerate(lines) if line.strip())

    def find_notes(self) -> list[int]:
        lines, left, notes = self._lines, self._left, list[int]()
        for edge in (0, -1):
            while len(left) > 1 and self._is_outer_note(edge):
                notes.append(left[edge])
                del left[edge]
        inner = set[int]()
        for number in list(left)[1:-1]:
            is_apart = not lines[number - 1].strip() or number - 1 in inner
            if (is_apart or not lines[number + 1].strip()) and self._is_foreign_prose(number):
                inner.add(number)
        return notes + sorted(inner)

    @cached_property
    def _rows(self) -> list[str]:
        """Some of the lines of the commonest length, which are taken to be the map's."""
        filled = [line.rstrip() for line in self._lines if line.strip()]
        sample = filled[:: len(filled) // LINES_SAMPLED + 1]
        drawn = [line for line in sample if not (WORDS.search(line) or KEY_LINE.fullmatch(line))]
        lengths = Counter(map(len, drawn or sample))
        length = max(lengths, key=lambda each: (lengths[each] * each, each))
        return [line for line in drawn or sample if len(line) == length]

    def _foreign_share(self, line: str) -> float:
        """How much of a line is in symbols that the map's other rows lack."""
        others = list(self._rows)
        with suppress(ValueError):
            others.remove(line.rstrip())
        symbols, own = set("".join(others)), line.replace(" ", "")
        return sum(each not in symbols for each in own) / len(own) if others else 0

    @cached_property
    def _is_drawn_in_letters(self) -> bool:
        """Then every row would pass for a word."""
        return 2 * sum(is_prose(row, self._legend) for row in self._rows) >= len(self._rows)

    def _is_foreign_prose(self, number: int) -> bool:
        line = self._lines[number]
        is_wordy = is_prose(line.strip(), self._legend) and not self._is_drawn_in_letters
        return is_wordy and self._foreign_share(line) > 1 / 2

    def _is_outer_note(self, edge: int) -> bool:
        number, inward = self._left[edge], -1 if edge else 1
        typed, line = self._lines[number], self._lines[number].strip()
        is_unlike = len(typed) != len(self._lines[number + inward])
        if FEW_NUMBERS.fullmatch(line):
            return self._are_numbers_a_note(typed, edge)
        if RULE_LINE.fullmatch(line) and not self._legend.read(line[0]):
            is_underline = edge == 0 and number > 0 and len(self._lines[number - 1]) == len(typed)
            is_odd = is_unlike and len(line) != len(self._rows[0].strip())
            return (is_underline or is_odd) and self._foreign_share(line) == 1
        if not is_prose(line, self._legend):
            return is_unlike and bool(LEVEL_NUMBER.fullmatch(line)) and len(self._rows[0]) > 4
        if is_unlike or "=" in line:
            return True
        # It fits onto the map, so any of the map's walls or floor in it make it a row.
        beside = self._lines[number + inward]
        has_signs = any(each in beside and not (each.isalnum() or each.isspace()) for each in line)
        return not has_signs and self._is_foreign_prose(number)

    def _are_numbers_a_note(self, typed: str, edge: int) -> bool:
        """They are if they give the map's size, or could not be a row of it."""
        numbers, rows = [int(each) for each in re.findall("[0-9]+", typed)], self._rows
        if edge == 0 and self._left[0] < LINES_SAMPLED and self._is_size(numbers):
            return True
        symbols = set("".join(row for row in rows if row != typed.rstrip()))
        if symbols and set(typed) & set(",;()") - symbols:
            return True
        is_as_long = len(typed) >= len(rows[0])
        if is_as_long or len(numbers) == len(rows[0].split()) > 1 or len(rows) < FEWEST_ROWS:
            return False
        if len(numbers) == 2 and len(rows[0].replace(" ", "")) >= NARROWEST_BESIDE_A_PAIR:
            return True
        return symbols.isdisjoint("23456789") and self._foreign_share(typed) > 0

    def _is_size(self, numbers: list[int]) -> bool:
        """Its height and width in either order, or one of those."""
        body = self._lines[self._left[1] : self._left[-1] + 1]
        if len(numbers) > 2 or (len(numbers) == 2 and len(body[0].split()) == 2):
            return False
        widths = {max(map(len, body)), max(len(other.split()) for other in body)}
        if len(numbers) == 2:
            return any(sorted(numbers) == sorted((len(body), width)) for width in widths)
        is_shorter = len(self._lines[self._left[0]]) < len(self._rows[0]) - 1
        return is_shorter and numbers[0] in {len(self._rows), len(body), *widths} - {1}
