"""Rooms grown onto the walls of those before them, with loops and lakes, as in Brogue."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tilewright.board import Outline
from tilewright.board.markers import CAVE, FURNITURE, ROOM
from tilewright.errors import InputError, quote
from tilewright.generators.dungeon import shapes
from tilewright.generators.dungeon.building import Dungeon
from tilewright.generators.dungeon.connectivity import add_loops
from tilewright.generators.dungeon.level import CORRIDOR, DOOR, WALL, Level
from tilewright.generators.dungeon.options import LakeOptions
from tilewright.generators.dungeon.template import Template, TemplateCells
from tilewright.generators.generator import count_option, share_option
from tilewright.grid import Flags
from tilewright.options import option
from tilewright.rng import Rng

Step = tuple[int, int]

HEADINGS: tuple[Step, ...] = ((-1, 0), (0, 1), (1, 0), (0, -1))
BUILT_ROWS, BUILT_COLS = (3, 3, 5, 5, 7), (3, 5, 5, 7, 9)
CAVE_ROWS, CAVE_COLS = (5, 9), (6, 13)
# Shapes are made once and used many times: this many, and more for a larger level.
SHAPE_COUNT, CELLS_PER_SHAPE = 12, 1000
TRIES_PER_WALL = 7
TEMPLATE_CHANCE = 0.3


@dataclass(frozen=True)
class AccretionOptions(LakeOptions):
    lakes: float = share_option(0.1, "About what share of the floor is lakes")
    caves: float = share_option(0.3, "The share of rooms that are caves")
    halls: float = share_option(0.3, "The share of rooms that lie at the end of a hall")
    hall_length: int = count_option(6, "The longest hall, in cells", 3, 30)
    loops: float = share_option(0.7, "The share of worthwhile shortcuts that are dug")
    templates: str | None = option(None, "A text file of rooms of your own, to mix in.")

    def smallest(self) -> tuple[int, int, str]:
        return 11, 15, "Two rooms"


class Shape:
    """A room that can be added, with its floor's top left at (0, 0)."""

    def __init__(self, kind: str, outline: Outline, template: TemplateCells | None = None) -> None:
        self.kind = kind
        self.template = template
        self.origin = outline.window[:2]
        self.outline = outline.moved(-self.origin[0], -self.origin[1])
        self.halo: Flags = shapes.with_halo(outline.mask)

    @cached_property
    def exits(self) -> list[list[Step]]:
        """For each heading, the outermost floor cells that a door may lead on from."""
        floor, template = self.outline.mask, self.template
        (rows, cols), exits = floor.shape, []
        if template is not None:
            window = template.outline.window.slices
            floor = template.is_free[window] & (template.tiles[window] != DOOR)
        for down, right in HEADINGS:
            row, col = rows - 1 if down > 0 else 0, cols - 1 if right > 0 else 0
            cells = [(row, at) for at in range(cols)] if down else [(at, col) for at in range(rows)]
            cells = [cell for cell in cells if floor[cell]]
            if template is not None and template.is_doorway.any():
                top, left = self.origin[0] + down, self.origin[1] + right
                exits.append([(r, c) for r, c in cells if template.is_doorway[r + top, c + left]])
            else:
                exits.append(cells[1:-1] or cells)
        return exits


def dig(level: Level, options: AccretionOptions, rng: Rng) -> None:
    Accretion(level, options, rng).grow()
    add_loops(level, options.loops, rng.stage("loops"))


class Accretion:
    def __init__(self, level: Level, options: AccretionOptions, rng: Rng) -> None:
        self._level = level
        self._options = options
        self._rng = rng
        self._is_dug = np.zeros(level.grid.shape, bool)
        # Walls that have not been tried: a room, a heading, and the floor cell at the wall.
        self._walls: list[tuple[int, int, Step]] = []
        count = SHAPE_COUNT + level.grid.window.area // CELLS_PER_SHAPE
        self._built = [
            Shape(ROOM, shapes.random_room(rng.choice(BUILT_ROWS), rng.choice(BUILT_COLS), rng))
            for _ in range(count)
        ]
        self._caves = [
            Shape(CAVE, shapes.random_cave(rng.between(*CAVE_ROWS), rng.between(*CAVE_COLS), rng))
            for _ in range(count if options.caves else 0)
        ]
        self._templates = _all_orientations(_load_templates(options))

    def grow(self) -> None:
        rng, (rows, cols) = self._rng, self._level.grid.shape
        templates = rng.shuffled(self._templates)
        for shape in [*templates, *(self._any_shape() for _ in range(TRIES_PER_WALL))]:
            height, width = shape.outline.window.shape
            corner = (rows - height) // 2, (cols - width) // 2
            if self._fits(shape, corner):
                self._add(shape, corner)
                break
        while self._walls:
            index = rng.below(len(self._walls))
            self._walls[index], self._walls[-1] = self._walls[-1], self._walls[index]
            wall = self._walls.pop()
            for _ in range(TRIES_PER_WALL):
                if self._try_room(*wall):
                    break

    def _any_shape(self) -> Shape:
        rng = self._rng
        if self._templates and rng.chance(TEMPLATE_CHANCE):
            return rng.choice(self._templates)
        return rng.choice(self._caves if rng.chance(self._options.caves) else self._built)

    def _fits(self, shape: Shape, corner: Step) -> bool:
        (top, left), (rows, cols) = corner, shape.halo.shape
        around = self._is_dug[max(0, top - 1) : top - 1 + rows, max(0, left - 1) : left - 1 + cols]
        return min(corner) >= 1 and around.shape == (rows, cols) and not (around & shape.halo).any()

    def _try_room(self, parent: int, heading: int, exit_cell: Step) -> bool:
        rng, options, shape = self._rng, self._options, self._any_shape()
        (row, col), (down, right) = exit_cell, HEADINGS[heading]
        entries = shape.exits[heading - 2]
        if not entries:
            return False
        length = rng.between(3, options.hall_length) if rng.chance(options.halls) else 1
        entry = rng.choice(entries)
        corner = row + down * (length + 1) - entry[0], col + right * (length + 1) - entry[1]
        if not self._fits(shape, corner):
            return False
        hall = [(row + down * step, col + right * step) for step in range(1, length + 1)]
        (top, left), (bottom, last) = sorted((hall[0], hall[-1]))
        wide, tall = abs(down), abs(right)
        if self._is_dug[top - tall : bottom + 1 + tall, left - wide : last + 1 + wide].any():
            return False
        self._level.join(parent, self._add(shape, corner))
        self._dig_hall(hall, self._level.rooms[parent].kind, shape.kind)
        return True

    def _dig_hall(self, hall: list[Step], *kinds: str) -> None:
        """The hall has a door at each end that is a built room. Between two caves it is rough."""
        level = self._level
        for cell in hall:
            level.tiles[cell], level.is_rough[cell] = CORRIDOR, kinds == (CAVE, CAVE)
            self._is_dug[cell] = True
        for kind, end in zip(kinds, (hall[0], hall[-1]), strict=True):
            if kind != CAVE:
                level.tiles[end] = DOOR

    def _add(self, shape: Shape, corner: Step) -> int:
        level, outline = self._level, shape.outline.moved(*corner)
        index = level.add_room(shape.kind, outline)
        self._is_dug[outline.window.slices] |= outline.mask
        if shape.template is not None:
            _stamp(level, shape.template, index)
        for heading, exits in enumerate(shape.exits):
            if exits:
                row, col = self._rng.choice(exits)
                self._walls.append((index, heading, (row + corner[0], col + corner[1])))
        return index


def _load_templates(options: AccretionOptions) -> list[Template]:
    templates = [] if options.templates is None else Template.load(options.templates)
    for template in templates:
        if not any(Shape(ROOM, template.outline, TemplateCells(template)).exits):
            raise InputError(
                f"{options.templates}: the room {quote(template.name)} cannot be joined to others. "
                "Draw a + in its outer wall, or leave free floor along that wall."
            )
        fewest_rows, fewest_cols, _ = options.smallest()
        short, long = sorted(side + 2 for side in template.outline.window.shape)
        if short > min(options.rows, options.cols) or long > max(options.rows, options.cols):
            raise InputError(
                f"{options.templates}: the room {quote(template.name)} does not fit in "
                f"{options.rows} rows × {options.cols} cols. It needs at least "
                f"{max(short, fewest_rows)} rows × {max(long, fewest_cols)} cols."
            )
    return templates


def _all_orientations(templates: list[Template]) -> list[Shape]:
    variants = (
        side.turned(turns)
        for template in templates
        for side in (template, template.mirrored())
        for turns in range(4)
    )
    return [Shape(ROOM, cells.outline, cells) for cells in map(TemplateCells, variants)]


def _stamp(level: Level, template: TemplateCells, index: int) -> None:
    room, drawn = level.rooms[index], template.outline.window
    window = room.outline.window
    inside = np.where(template.is_inside, template.tiles, WALL)[drawn.slices]
    np.copyto(level.tiles[window.slices], inside, casting="unsafe", where=room.outline.mask)
    for (row, col), piece in template.furniture.items():
        node = (row - drawn.top + window.top) * level.grid.cols + col - drawn.left + window.left
        level.attributes[FURNITURE][node] = piece
    room.name, room.is_template = template.name, True


ACCRETION = Dungeon(dig).generator(
    name="accretion",
    summary="Rooms and caves grown onto each other's doors, with loops and lakes.",
    version=1,
    options=AccretionOptions,
)
