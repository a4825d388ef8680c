"""Types a board's changes into the lines of a text map."""

import re
from collections import Counter
from collections.abc import Iterator

from tilewright.board import STANDARD_TERRAINS
from tilewright.errors import InputError, quote
from tilewright.grid import Cell, a1_name
from tilewright.io.drawn.changes import Changes
from tilewright.io.drawn.posts import PLAIN, PostMaze
from tilewright.io.drawn.symbols import (
    MARKER_SYMBOLS,
    TERRAIN_GLYPHS,
    WALL_WORD,
    marker_word,
)
from tilewright.io.drawn.typed import BLOCKS, MARKDOWN_RULE, Typed
from tilewright.scene.palette import FLOOR_GLYPH

# One character for each of our words that has one. A line is read unlinked, with the mask C.
GLYPHS = {marker_word(name): each for each, name in MARKER_SYMBOLS.items() if len(each) == 1}
GLYPHS |= {name + mask: glyph for glyph, name in TERRAIN_GLYPHS.items() for mask in ("", ":C")}
GLYPHS |= {"": FLOOR_GLYPH, "floor": FLOOR_GLYPH, WALL_WORD: STANDARD_TERRAINS["wall"].glyph}


def _symbols(changes: Changes, room: int | None) -> Iterator[tuple[Cell, str]]:
    for cell, change in changes.cells.items():
        if change.text is not None:
            symbol = change.text if change.model else GLYPHS.get(change.text, change.text)
            if " " in symbol or (room is not None and len(symbol) > room):
                raise InputError(f"{quote(symbol)} does not fit into the cell {a1_name(*cell)}")
            yield cell, symbol


def _overwritten(line: str, start: int, text: str) -> str:
    return line[:start].ljust(start) + text + line[start + len(text) :]


def retype(lines: list[str], typed: Typed, changes: Changes) -> None:
    for (row, col), symbol in _symbols(changes, None if typed.step is None else 1):
        if row >= len(lines):
            raise InputError(f"the file has no line {row + 1}")
        line = lines[row]
        if typed.step is not None:
            cell = symbol * typed.width if symbol and symbol in BLOCKS else symbol
            lines[row] = _overwritten(
                line, typed.indent + col * typed.step, cell.ljust(typed.width)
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


def retype_posts(lines: list[str], maze: PostMaze, changes: Changes) -> None:
    (top, left), (height, width) = maze.corner, maze.spacing
    marks = Counter("".join(lines[top : top + height * len(maze.sheet.cells) + 1]))
    level, upright = (
        next((mark for mark, _ in marks.most_common() if mark.translate(PLAIN) == plain), plain)
        for plain in "-|"
    )

    def put(line: int, start: int, text: str) -> None:
        lines[top + line] = _overwritten(lines[top + line], left + start, text)

    for (row, col), symbol in _symbols(changes, width - 1):
        for line in range(1, height):
            text = symbol.strip(FLOOR_GLYPH) if line == height // 2 else ""
            put(row * height + line, col * width + 1, text.center(width - 1))
    for ((row, col), side), is_wall in changes.lines.items():
        line, start = (row + (side == 2)) * height, (col + (side == 1)) * width
        if side in (0, 2):
            put(line, start + 1, (level if is_wall else " ") * (width - 1))
        else:
            for offset in range(1, height):
                put(line + offset, start, upright if is_wall else " ")
