"""Rooms that users draw as text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tilewright import files
from tilewright.board import Board, Outline, Room
from tilewright.board.furniture import PIECES
from tilewright.board.markers import FURNITURE, ROOM
from tilewright.errors import InputError, located, quote, require_choice, whole_number
from tilewright.generators.dungeon.level import DOOR, FLOOR, TERRAINS, WALL
from tilewright.generators.dungeon.shapes import diagonal_gaps, dilate_squares, trace_outline
from tilewright.generators.flat_grid import FlatGrid
from tilewright.grid import CellLike, Flags, Grid

SYMBOLS = {
    " ": "wall", "#": "wall", ".": "open", "+": "door", "~": "water", ",": "shallows", "^": "trap",
}  # fmt: skip
MEANINGS = (*PIECES, "wall", "open", "water", "shallows", "lava", "chasm", "trap")
LONGEST_SIDE = 64
HEADING = re.compile(r"\[(.*)\]")
LEGEND_LINE = re.compile(r"(\S)\s*=\s*(\w+)")


@dataclass(frozen=True)
class Template:
    """The `lines` of a room's drawing, with its walls. `legend` gives further symbols a meaning.

    >>> shrine = Template.of('''
    ...     #####
    ...     #s..+
    ...     #####''', legend={"s": "statue"})
    >>> shrine.turned(1).lines
    ('###', '#s#', '#.#', '#.#', '#+#')
    """

    lines: tuple[str, ...]
    legend: tuple[tuple[str, str], ...] = ()
    name: str = ""

    @classmethod
    def of(
        cls,
        text: str,
        *,
        legend: Mapping[str, str] | None = None,
        name: str = "",
        first_line: int = 1,
    ) -> "Template":
        """Read and check the `text` of a drawing, with any `legend`.

        Errors count its lines from `first_line`.
        """
        for what, value in (("drawing", text), ("name", name)):
            if not isinstance(value, str):
                raise InputError(f"A template's {what} must be text, not {quote(value)}.")
        meanings, first_line = _read_legend(legend), whole_number("first_line", first_line)
        lines = [line.rstrip() for line in text.replace("\xa0", " ").splitlines()]
        drawn = [number for number, line in enumerate(lines) if line]
        if not drawn:
            raise InputError(f"Line {first_line}: there is no drawing. Draw a room of # and dots.")
        first_line, lines = first_line + drawn[0], lines[drawn[0] : drawn[-1] + 1]
        for number, line in enumerate(lines, first_line):
            for symbol in (symbol for symbol in line if symbol not in {*SYMBOLS, *meanings}):
                raise InputError(
                    f"Line {number}: unknown symbol {quote(symbol)}. Use # . + ~ , ^ and spaces, "
                    "or say what it is in a line such as 't = table'."
                )
        indent = min(len(line) - len(line.lstrip()) for line in lines if line)
        width = max(map(len, lines))
        if max(len(lines), width - indent) > LONGEST_SIDE:
            raise InputError(
                f"Line {first_line}: a room may be at most {LONGEST_SIDE} cells a side."
            )
        rows = tuple(line.ljust(width)[indent:] for line in lines)
        template = cls(rows, tuple(sorted(meanings.items())), name)
        TemplateCells(template).check(first_line)
        return template

    @staticmethod
    def load(location: files.FilePath) -> list["Template"]:
        """All the rooms of the file at `location`. Each begins with its `[Name]`."""
        path = files.as_path(location)
        with files.naming(path):
            return _read_all(files.decode(files.read_bytes(path)).split("\n"))

    def turned(self, turns: int = 1) -> "Template":
        """Rotated clockwise by this many quarter `turns`."""
        symbols = np.rot90(np.array(list(map(list, self.lines))), -whole_number("turns", turns))
        return replace(self, lines=tuple(map("".join, symbols.tolist())))

    def mirrored(self) -> "Template":
        """With left and right exchanged."""
        return replace(self, lines=tuple(line[::-1] for line in self.lines))

    def place(self, board: Board, corner: CellLike) -> int:
        """Paint it with its top left on the cell `corner`, and add its room.

        Spaces change nothing. Returns the room's index.
        """
        if not isinstance(board, Board):
            raise InputError(f"A template is placed on a Board, not on {quote(board)}.")
        if board.grid.is_hex:
            raise InputError("A template is drawn in squares, and this board has hexes.")
        origin = np.array(board.cell(corner))
        drawn = TemplateCells(self)
        cells = np.argwhere(drawn.symbols != " ") + origin
        with board.edit() as edit:
            edit.paint("open", cells)
            edit.clear_attribute(FURNITURE, cells)
            for tile in np.unique(drawn.tiles).tolist():
                is_drawn = (drawn.tiles == tile) & (drawn.symbols != " ")
                edit.paint(TERRAINS[tile], np.argwhere(is_drawn) + origin)
            for (row, col), piece in drawn.furniture.items():
                edit.set_attribute(FURNITURE, (row + origin[0], col + origin[1]), piece)
            room = Room(ROOM, self.outline.moved(*origin.tolist()), name=self.name)
            edit.set_rooms([*board.rooms, room])
        return len(board.rooms) - 1

    @cached_property
    def outline(self) -> Outline:
        """The outline of the room's inside."""
        return TemplateCells(self).outline


class TemplateCells:
    """What each cell of a template holds, as arrays."""

    def __init__(self, template: Template) -> None:
        self.name = template.name
        self.symbols = np.array([list(line) for line in template.lines])
        tile_of = {
            symbol: FLOOR if name in PIECES else TERRAINS.index(name)
            for symbol, name in (SYMBOLS | dict(template.legend)).items()
        }
        self.tiles = np.array([[tile_of[each] for each in line] for line in template.lines])
        self.furniture = {
            (row, col): name
            for symbol, name in template.legend
            if name in PIECES
            for row, col in np.argwhere(self.symbols == symbol).tolist()
        }
        # The doors in the drawing's outermost rows and cols, by which the room may be joined.
        self.is_doorway: Flags = self.tiles == DOOR
        self.is_doorway[1:-1, 1:-1] = False
        self.is_inside: Flags = (self.tiles != WALL) & ~self.is_doorway
        # Walkable, and with no furniture.
        self.is_free: Flags = self.is_inside & (self.tiles >= FLOOR)
        for cell in self.furniture:
            self.is_free[cell] = False

    @cached_property
    def outline(self) -> Outline:
        return trace_outline(self.is_inside)

    def check(self, first_line: int) -> None:
        def refuse(where: Flags, problem: str) -> None:
            if where.any():
                row, col = np.argwhere(where)[0].tolist()
                raise InputError(f"Line {first_line + row}, cell {col + 1}: {problem}")

        is_walkable = self.is_inside & (self.tiles >= FLOOR)
        if not self.is_free.any():
            raise InputError(f"Line {first_line}: the room has no floor. Draw some with dots.")
        is_outside = np.pad(self.symbols == " ", 1, constant_values=True)
        is_beside_outside = dilate_squares(is_outside)[1:-1, 1:-1]
        refuse(self.is_inside & is_beside_outside, "the room is open. Wall it with #.")
        for gaps in (*diagonal_gaps(self.is_inside), *diagonal_gaps(is_walkable)):
            refuse(gaps, "two cells touch only at a corner. Open or fill one beside them.")
        flat = FlatGrid(Grid(*self.tiles.shape))
        for is_open in (self.is_inside, is_walkable, self.is_free):
            regions = flat.regions(is_open).reshape(is_open.shape)
            refuse(regions > 1, "this floor is cut off from the rest. Clear a way to it.")
        walls, frees = (flat.across(flags) for flags in (self.tiles == WALL, self.is_free))
        ways_on = 2 - self.is_doorway.ravel()
        fits = (walls[0] & walls[2] | walls[1] & walls[3]) & (frees.sum(axis=0) == ways_on)
        fits = fits.reshape(self.tiles.shape)
        refuse((self.tiles == DOOR) & ~fits, "a door needs a wall on each side, and free floor.")


def _read_legend(legend: Mapping[str, str] | None) -> dict[str, str]:
    advice = "Give each symbol its meaning, as in {'t': 'table'}."
    try:
        meanings = dict(legend or {})
    except (TypeError, ValueError):
        raise InputError(f"The legend cannot be {quote(legend)}. {advice}") from None
    for symbol, meaning in meanings.items():
        if not isinstance(symbol, str):
            raise InputError(f"The legend's symbol {quote(symbol)} is not text. {advice}")
        require_choice("piece of furniture or terrain", meaning, MEANINGS)
    return meanings


def _read_all(lines: list[str]) -> list[Template]:
    starts = [number for number, line in enumerate(lines) if HEADING.fullmatch(line.strip())]
    if not starts or any(_is_drawing(line) for line in lines[: starts[0]]):
        starts.insert(0, -1)
    shared = _legend_of(lines[: max(0, starts[0])], 1)
    templates = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        block = lines[start + 1 : end]
        name = lines[start].strip()[1:-1].strip() if start >= 0 else ""
        drawing = "\n".join(line if _is_drawing(line) else "" for line in block)
        legend = shared | _legend_of(block, start + 2)
        templates.append(Template.of(drawing, legend=legend, name=name, first_line=start + 2))
    return templates


def _is_drawing(line: str) -> bool:
    return bool(line.strip()) and not LEGEND_LINE.fullmatch(line.strip())


def _legend_of(lines: list[str], first_line: int) -> dict[str, str]:
    legend = {}
    for number, line in enumerate(lines, first_line):
        if entry := LEGEND_LINE.fullmatch(line.strip()):
            with located(f"Line {number}"):
                require_choice("piece of furniture or terrain", entry[2], MEANINGS)
            legend[entry[1]] = entry[2]
    return legend
