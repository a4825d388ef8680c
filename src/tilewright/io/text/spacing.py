"""How cells are spaced out in typed lines: finding them, and typing changes into them.

The difficulty is that a space may be floor, or may only keep two cells apart. The bars of a
Markdown table leave no such doubt.
"""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from tilewright.board import STANDARD_TERRAINS
from tilewright.errors import InputError, Message, Option, quote
from tilewright.grid import Cell, a1_name
from tilewright.io.drawn.symbols import (
    MARKER_SYMBOLS,
    TERRAIN_GLYPHS,
    WALL_WORD,
    marker_word,
    read_number,
)
from tilewright.io.drawn.writing.changes import Changes
from tilewright.scene.palette import FLOOR_GLYPH

BLOCKS = "█▓▒"
WHOLE_FLOAT = re.compile(r"[0-9]\.0+(?:e[+-][0-9]+)?")
SPACED = "spaces between cells"
# One character for each of our words that has one. A line is read unlinked, with the mask C.
GLYPHS = {marker_word(name): each for each, name in MARKER_SYMBOLS.items() if len(each) == 1}
GLYPHS |= {name + mask: glyph for glyph, name in TERRAIN_GLYPHS.items() for mask in ("", ":C")}
GLYPHS |= {"": FLOOR_GLYPH, "floor": FLOOR_GLYPH, WALL_WORD: STANDARD_TERRAINS["wall"].glyph}


class Spacing(NamedTuple):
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


def find_cells(lines: list[str], symbols: Container[str], *, keeps_columns: bool) -> Spacing:
    """`symbols` are those of the user's legend. With `keeps_columns`, no margin is trimmed."""
    filled = [line for line in lines if line.strip()]
    if (halved := _halve_doubled_blocks(lines)) is not None:
        return Spacing(_even_out(halved), "two characters to a cell", step=2, width=2)
    if not any(" " in line for line in lines):
        return Spacing(lines)
    if _are_words(filled, symbols):
        return Spacing([line.split() for line in lines], SPACED, _hex_layout(lines), step=None)
    indent = min(map(_indent, filled), default=0)
    if _are_spaced_with_blanks([line[indent:] for line in filled]):
        return Spacing(
            _even_out([line[indent::2] for line in lines]), SPACED, indent=indent, step=2
        )
    _check_no_split_numbers(lines, symbols)
    if keeps_columns:
        return Spacing(lines)
    is_floor_drawn = any(FLOOR_GLYPH in line for line in filled)
    if is_floor_drawn:  # then a margin of spaces is not floor
        width = max(len(line.rstrip()) for line in filled)
        lines = [line[indent:width] for line in lines]
        # But spaces that were typed out to the map's whole width are a row of it.
        whole_row = " " * (width - indent)
        lines = [FLOOR_GLYPH * len(line) if line == whole_row else line for line in lines]
    is_sparse = len(filled) > 2 and not any(line[1::2].strip() for line in filled)
    remark = "every other column is blank, and counts too" if is_sparse else ""
    return Spacing(_even_out(lines), remark, indent=indent if is_floor_drawn else 0)


def _halve_doubled_blocks(lines: list[str]) -> list[str] | None:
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


def _are_words(filled: list[str], symbols: Container[str]) -> bool:
    """Whether every line is the same number of cells, with spaces only between them."""
    count = len(filled[0].split()) if filled else 0
    if count < 2 or any(len(line.split()) != count for line in filled):
        return False
    words = {word for line in filled for word in line.split()}
    # With 1 as a wall, 11 and 1.1 are several cells, but 1.0 and 1.00e+00 are one.
    unnamed = {word for word in words if word[0] not in symbols or WHOLE_FLOAT.fullmatch(word)}
    numbers = {word for word in unnamed if read_number(word) is not None}
    if any(len(word) > 1 and word.lower() != "res" for word in words - numbers):
        return False
    # A wider gap could be blank floor, unless the floor is drawn.
    has_wide_gaps = any("  " in line.strip() for line in filled)
    return not has_wide_gaps or bool(numbers) or FLOOR_GLYPH in words


def _are_spaced_with_blanks(filled: list[str]) -> bool:
    return not any(line[1::2].strip() for line in filled) and any(
        re.search(r"\S \S \S", line) for line in filled
    )


def _hex_layout(lines: list[str]) -> str | None:
    """The layout of rows that are indented by turns."""
    indents = [_indent(line) for line in lines if line.strip()]
    evens, odds = set(indents[::2]), set(indents[1::2])
    is_aligned_right = len({len(line.rstrip()) for line in lines if line.strip()}) == 1
    if len(evens) == len(odds) == 1 and evens != odds and not is_aligned_right:
        return "odd-r" if indents[1] > indents[0] else "even-r"
    return None


def _check_no_split_numbers(lines: list[str], symbols: Container[str]) -> None:
    for number, line in enumerate(lines, start=1):
        for digits in re.findall(r"(?<= )[0-9]{2,}|(?<![0-9])[0-9]{2,}(?= +\S)", line.strip()):
            if not any(digit in symbols for digit in digits):
                wall = Message(" If each is a wall, add ", Option("wall", digits[0]), ".")
                raise InputError(
                    f"On line {number}, {digits} could be one cell or {len(digits)}. Give every "
                    "line the same number of cells, draw floor as '.', or save the map as CSV.",
                    wall if len(set(digits)) == 1 else "",
                )


def _even_out(lines: list[str]) -> list[str]:
    """Drop stray spaces at the ends of lines, if that is what makes them unequal."""
    for candidate in (lines, [line.rstrip() for line in lines]):
        widths = {len(line) for line in candidate if line.strip()}
        if len(widths) == 1:
            return [line if line.strip() or len(line) in widths else "" for line in candidate]
    return lines


def changed_symbols(changes: Changes, room: int | None) -> Iterator[tuple[Cell, str]]:
    """The new text of each changed cell, which has `room` for so many characters."""
    for cell, change in changes.cells.items():
        if change.text is not None:
            symbol = change.text if change.model else GLYPHS.get(change.text, change.text)
            if " " in symbol or (room is not None and len(symbol) > room):
                raise InputError(f"{quote(symbol)} does not fit into the cell {a1_name(*cell)}")
            yield cell, symbol


def overwrite(line: str, start: int, text: str) -> str:
    return line[:start].ljust(start) + text + line[start + len(text) :]


def retype_cells(lines: list[str], spacing: Spacing, changes: Changes) -> None:
    for (row, col), symbol in changed_symbols(changes, None if spacing.step is None else 1):
        if row >= len(lines):
            raise InputError(f"the file has no line {row + 1}")
        line = lines[row]
        if spacing.step is not None:
            cell = symbol * spacing.width if symbol and symbol in BLOCKS else symbol
            lines[row] = overwrite(
                line, spacing.indent + col * spacing.step, cell.ljust(spacing.width)
            )
            continue
        words = list(re.finditer(r"( *)(\S+)", line))
        if col >= len(words):
            raise InputError(f"line {row + 1} has no cell {col + 1}")
        # Where cells are padded into columns, a longer or shorter one takes from the padding.
        word, is_padded = words[col], "  " in line.strip()
        text = word[1] + symbol
        if is_padded:
            text = (word[1][:1] + symbol).rjust(len(word[0]))
        lines[row] = line[: word.start()] + text + line[word.end() :]


MARKDOWN_RULE = re.compile(r"\|(?: *:?-+:? *\|)+")


def markdown_as_tsv(text: str) -> str | None:
    """The table's rows, less the rule under the first. None if the text is no such table."""
    if not text.lstrip().startswith("|"):
        return None
    rows = [line.strip().split("|") for line in text.split("\n") if line.strip()]
    if len({len(row) for row in rows}) > 1 or any(row[0] or row[-1] for row in rows):
        return None
    kept = [row[1:-1] for row in rows if not MARKDOWN_RULE.fullmatch("|".join(row))]
    return "".join("\t".join(row) + "\n" for row in kept) if len(rows[0]) > 3 else None


def retype_markdown(lines: list[str], changes: Changes) -> None:
    numbers = [
        number
        for number, line in enumerate(lines)
        if line.strip() and not MARKDOWN_RULE.fullmatch(line.strip())
    ]
    for (row, col), change in changes.cells.items():
        fields = lines[numbers[row]].split("|") if row < len(numbers) else []
        if col + 2 >= len(fields):
            raise InputError(f"the table has no cell {a1_name(row, col)}")
        if change.text is not None:
            fields[col + 1] = change.text.center(len(fields[col + 1]))
            lines[numbers[row]] = "|".join(fields)
