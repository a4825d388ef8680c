"""Text mazes whose walls lie between cells, drawn with posts and lines as in `+--+` or `o---o`."""

import math
import re
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board.contents import MaskPlane
from tilewright.errors import InputError, Option, quote
from tilewright.grid import Window
from tilewright.io.drawn.assignments import Assignments
from tilewright.io.drawn.legend import legend_of
from tilewright.io.drawn.margins import Extent
from tilewright.io.drawn.pipeline import DrawnMap, assign_meanings, build_board
from tilewright.io.drawn.sheet import THIN, Borders, Sheet, read_range
from tilewright.io.drawn.summary import left_out_remark, summarize
from tilewright.io.drawn.writing.changes import Changes
from tilewright.io.format import ReadOptions
from tilewright.io.text.spacing import changed_symbols, overwrite
from tilewright.scene.palette import FLOOR_GLYPH

POSTS = "+o.*O"
# Box-drawing characters are read as the plain ones that they stand for.
PLAIN = str.maketrans(
    dict.fromkeys(map(chr, range(0x2500, 0x2580)), "+")
    | dict.fromkeys("─━═—–−=", "-")
    | dict.fromkeys("│┃║¦!", "|")
    | {"\xa0": " "}
)
OUTER_WALL = re.compile(rf" *[{POSTS}](?:-+|[ \w@]+)[{POSTS}-].*")
FEWEST_LINES = 3
NORTH, EAST, SOUTH, WEST = 1, 4, 16, 64  # in a square's mask
# Short lines are padded to full length. These limits keep a small file from taking much memory.
SMALL_DRAWING, MAX_PADDED = 2**20, 4


class PostMaze(NamedTuple):
    sheet: Sheet
    notes: list[str]  # the lines above and below it
    corner: tuple[int, int]  # the line and character of its first post
    # The lines and characters from one post to the next. A maze of underscores has no posts.
    spacing: tuple[int, int] | None


def is_wall_mark(symbol: str) -> bool:
    """Whether such a maze would take it for a post or a line."""
    return symbol.translate(PLAIN) in ("+", "-", "|", "_")


def find_post_maze(text: str) -> PostMaze | None:
    """None if the text is not such a maze."""
    if not any(mark in text for mark in "-─━═") or not any(mark in text for mark in "|│┃║"):
        return None
    typed = text.split("\n")
    lines = [line.translate(PLAIN).rstrip() for line in typed]
    walled = [number for number, line in enumerate(lines) if _is_wall_line(line)]
    if len(walled) < 2 or walled[-1] - walled[0] + 1 < FEWEST_LINES:
        return None
    first, last = walled[0], walled[-1]
    for number, line in enumerate(lines):
        if "|" in line and re.match(r" *\|", line) and not first <= number <= last:
            raise InputError(f"Line {number + 1} lies outside the maze's walls. Close them off.")
    indent = min(len(line) - len(line.lstrip()) for line in (lines[first], lines[last]))
    marks = sorted(filter(is_wall_mark, set("".join(typed[first : last + 1]))))
    maze = _Lattice(lines[first : last + 1], indent, first, marks)
    notes = [line.strip() for line in typed[:first] + typed[last + 1 :] if line.strip()]
    return PostMaze(maze.sheet(), notes, (first, indent), maze.spacing)


def read_post_maze(maze: PostMaze, options: ReadOptions) -> DrawnMap:
    """Its extent and its fences are never in doubt, so it skips those steps of the pipeline."""
    if options.layout not in (None, "square"):
        raise InputError(
            "A maze drawn with posts and lines is made of squares: leave out ",
            Option("layout"),
            ".",
        )
    sheet, fences = maze.sheet, [THIN]
    if options.range is not None:
        sheet = sheet.cut(read_range(options.range, sheet.window))
    assignments = assign_meanings(Assignments.of(sheet, legend_of(options)))
    board = build_board(assignments, fences, Extent(sheet.window))
    remarks = [left_out_remark([quote(note) for note in maze.notes])]
    summary = summarize(board, assignments, sheet.window, options, ["lines"], remarks)
    return DrawnMap(board, summary, assignments, sheet.window, fences, bool(maze.notes))


def draw_post_maze(glyphs: NDArray[np.str_], fences: MaskPlane) -> bytes:
    """A new maze, with a wall on each side that has a fence, and all around."""
    across = np.pad(
        (fences[:-1] & SOUTH | fences[1:] & NORTH) != 0, ((1, 1), (0, 0)), constant_values=1
    )
    down = np.pad(
        (fences[:, :-1] & EAST | fences[:, 1:] & WEST) != 0, ((0, 0), (1, 1)), constant_values=1
    )
    lines = ["+" + "".join(walls) for walls in np.where(across, "---+", "   +")]
    for row, (symbols, walls) in enumerate(zip(glyphs, np.where(down, "|", " "), strict=True)):
        cells = (f" {each.replace(FLOOR_GLYPH, ' ')} " for each in symbols)
        lines[row] += "\n|" + "".join(map(str.__add__, cells, walls[1:]))
    return "".join(f"{line}\n" for line in lines).encode()


def retype_posts(lines: list[str], maze: PostMaze, changes: Changes) -> None:
    if maze.spacing is None:
        if changes.cells or changes.lines:
            raise InputError("a maze of underscores has no room in its cells")
        return
    (top, left), (height, width) = maze.corner, maze.spacing
    marks = Counter("".join(lines[top : top + height * len(maze.sheet.cells) + 1]))
    level, upright = (
        next((mark for mark, _ in marks.most_common() if mark.translate(PLAIN) == plain), plain)
        for plain in "-|"
    )

    def put(line: int, start: int, text: str) -> None:
        lines[top + line] = overwrite(lines[top + line], left + start, text)

    for (row, col), symbol in changed_symbols(changes, width - 1):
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


def _is_wall_line(line: str) -> bool:
    return bool(OUTER_WALL.fullmatch(line)) and "-" in line and not re.search(r"[^\W_o]{6}", line)


class _Lattice:
    """Posts stand every `width` characters and every `height` lines."""

    def __init__(
        self, lines: list[str], indent: int, first_number: int, wall_marks: list[str]
    ) -> None:
        self._first_number, self._wall_marks = first_number, wall_marks
        self._post = lines[0].lstrip()[0]
        length = max(len(lines[0]), len(lines[-1])) - indent
        if len(lines) * length > max(SMALL_DRAWING, MAX_PADDED * sum(map(len, lines))):
            shortest = min(range(len(lines)), key=lambda number: len(lines[number]))
            raise self._error(shortest, f"the maze stops far short of its {length:,} characters")
        self._margins = [(line[:indent], line[indent + length :]) for line in lines]
        self._lines = [line[indent : indent + length].ljust(length) for line in lines]
        is_level = ["-" in line or line[0] == self._post for line in self._lines]
        uprights = {
            place
            for line, level in zip(self._lines, is_level, strict=True)
            for place, mark in enumerate(line)
            if mark == "|" or (level and mark == self._post)
        }
        self._width = math.gcd(*uprights, length - 1)
        self._height = math.gcd(*np.flatnonzero(is_level).tolist())
        if self._width < 2:
            raise self._misaligned_wall(uprights)
        if self._height < 2:
            pair = next(
                n for n in range(1, len(lines)) if is_level[n] and (n % 2 or is_level[n - 1])
            )
            raise self._cells_or_lines(pair, "walls and cells should take turns, line by line")

    @property
    def spacing(self) -> tuple[int, int]:
        return self._height, self._width

    def _error(self, number: int, problem: str) -> InputError:
        return InputError(f"On line {self._first_number + number + 1}, {problem}. Redraw it.")

    def _cells_or_lines(self, number: int, problem: str) -> InputError:
        return InputError(
            f"On line {self._first_number + number + 1}, {problem}. Redraw it, or if each "
            "character is a cell, add ",
            Option("wall", ",".join(self._wall_marks)),
            ".",
        )

    def _misaligned_wall(self, uprights: set[int]) -> InputError:
        usual = {place for place, mark in enumerate(self._lines[0]) if mark == self._post}
        place = min(uprights - usual or uprights - {0})
        number = next(n for n, line in enumerate(self._lines) if line[place] in ("|", self._post))
        return self._error(
            number, f"the wall at character {place + 1} is not in line with the posts"
        )

    def _check_tall_cell_walls(self, number: int) -> None:
        """A tall cell has the same walls on each line. If not, each character is likely a cell."""
        first = number - number % self._height + 1
        here, above = (self._lines[n][self._width : -1 : self._width] for n in (number, first))
        if any({a, b} == {"|", " "} for a, b in zip(here, above, strict=True)):
            raise self._cells_or_lines(number, "a wall between two cells is half wall and half gap")

    def sheet(self) -> Sheet:
        width, height, lines = self._width, self._height, self._lines
        rows, cols = (len(lines) - 1) // height, (len(lines[0]) - 1) // width
        borders, texts = Borders.none(rows, cols), [[""] * cols for _ in range(rows)]
        for number, line in enumerate(lines):
            row, is_level = min(number // height, rows - 1), number % height == 0
            before, after = (margin.strip() for margin in self._margins[number])
            if "|" in before + after or (self._post in after[:1] and is_level):
                raise self._error(number, "the wall runs past the end of the first line")
            for col in range(cols):
                part = line[col * width + 1 : (col + 1) * width]
                if is_level and "-" in part:
                    if part.strip("-"):
                        raise self._error(number, f"{quote(part)} is half wall and half gap")
                    borders.across[number // height, col] = THIN
                elif not is_level or number in (0, len(lines) - 1):  # a marker in a gate
                    texts[row][col] += f" {part.strip()}"
            if not is_level:
                self._check_tall_cell_walls(number)
                borders.down[row] |= np.uint8(THIN) * (np.array(list(line[::width])) == "|")
                for col, gate in ((0, line[0]), (-1, line[-1])):
                    texts[row][col] += f" {gate.strip('|')}"
        symbols = [[_one_symbol(text) for text in row] for row in texts]
        return Sheet.of_rows(symbols, Window(0, 0, rows, cols))._replace(borders=borders)


def _one_symbol(text: str) -> str:
    """A cell is several characters wide, so its symbol may be repeated, as in ###."""
    words = (
        word[0] if len(set(word)) == 1 and not word.isdigit() else word for word in text.split()
    )
    return " ".join(dict.fromkeys(words))
