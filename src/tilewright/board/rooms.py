"""Rooms, their outlines, which run between floor and walls, and the cuts that shape those."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import loops
from tilewright.board.places import check_note
from tilewright.errors import InputError, quote, require_choice, whole_number
from tilewright.grid import MAX_CELLS, Cell, Cells, CellSet, Window
from tilewright.grid.addresses import read_pair
from tilewright.rng import Rng

FEWEST_CORNERS = 4
MAX_CORNERS = 4096
MAX_CUTS = 500


class Wall(NamedTuple):
    """An edge of an outline: from the corner (row, col), so far down or else so far right."""

    row: int
    col: int
    down: int
    right: int


@dataclass(frozen=True, init=False)
class Outline:
    """A closed loop of horizontal and vertical edges between cells, through its `corners`.

    It never touches or crosses itself, so the cells inside are one connected floor. The corner
    (row, col) is the top left point of the cell (row, col).

    >>> outline = Outline.rectangle(top=1, left=2, rows=8, cols=12)
    >>> outline.area, outline.walls[0]
    (96, Wall(row=1, col=2, down=0, right=12))
    """

    corners: tuple[Cell, ...]

    def __init__(self, corners: Iterable[tuple[int, int]]) -> None:
        object.__setattr__(self, "corners", tuple(map(_read_corner, corners)))
        if not FEWEST_CORNERS <= len(self.corners) <= MAX_CORNERS:
            raise InputError(
                f"An outline needs at least 4 corners and at most {MAX_CORNERS:,}, not "
                f"{len(self.corners):,}."
            )
        for wall in self.walls:
            if (wall.down == 0) == (wall.right == 0):
                raise InputError(
                    f"The outline's edge from {Cell(wall.row, wall.col)} to "
                    f"{Cell(wall.row + wall.down, wall.col + wall.right)} must run along one "
                    "row or one column: add or move a corner."
                )
        _check_apart(self.corners)

    @classmethod
    def _of(cls, loop: Iterable[loops.Corner]) -> "Outline":
        """From a loop that is known to be sound."""
        outline = cls.__new__(cls)
        object.__setattr__(outline, "corners", tuple(map(Cell._make, loop)))
        return outline

    @classmethod
    def rectangle(cls, top: int, left: int, rows: int, cols: int) -> "Outline":
        """The outline around a block of cells, clockwise from its top left."""
        top, left = _read_corner((top, left))
        bottom = top + whole_number("rows", rows, least=1)
        right = left + whole_number("cols", cols, least=1)
        return cls._of([(top, left), (top, right), _read_corner((bottom, right)), (bottom, left)])

    def moved(self, down: int, right: int) -> "Outline":
        """The same shape, this many cells `down` and to the `right`."""
        down, right = _read_corner((down, right))
        return self._of([(row + down, col + right) for row, col in self.corners])

    # Measures

    @property
    def walls(self) -> tuple[Wall, ...]:
        """The edges, each from a corner to the next."""
        ends = (*self.corners[1:], self.corners[0])
        return tuple(
            Wall(start.row, start.col, end.row - start.row, end.col - start.col)
            for start, end in zip(self.corners, ends, strict=True)
        )

    @property
    def area(self) -> int:
        """The number of cells inside."""
        return abs(self._clockwise_area)

    @property
    def _clockwise_area(self) -> int:
        return sum(wall.col * wall.down for wall in self.walls)

    @property
    def perimeter(self) -> int:
        """The length of the walls, in cells' sides."""
        return sum(abs(wall.down) + abs(wall.right) for wall in self.walls)

    @cached_property
    def window(self) -> Window:
        """The smallest window that holds the cells inside."""
        rows, cols = zip(*self.corners, strict=True)
        return Window(min(rows), min(cols), max(rows), max(cols))

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """Which cells of `window` are inside, read-only."""
        top, left, bottom, right = self.window
        # A cell is inside if an odd number of corners lie above it and to its left.
        flips = np.zeros((bottom - top + 1, right - left + 1), bool)
        before, after = self.corners[-1], self.corners[1:] + self.corners[:1]
        for corner, following in zip(self.corners, after, strict=True):
            if (before.row == corner.row) != (corner.row == following.row):
                flips[corner.row - top, corner.col - left] = True
            before = corner
        inside = np.logical_xor.accumulate(np.logical_xor.accumulate(flips), axis=1)[:-1, :-1]
        inside.flags.writeable = False
        return inside

    @cached_property
    def cells(self) -> Cells:
        """The cells inside, in reading order."""
        return Cells(np.argwhere(self.mask) + np.array(self.window[:2]))

    # Cuts

    def notch(
        self, corner: int | tuple[int, int], back: int | None = None, on: int | None = None
    ) -> "Outline":
        """Fold a corner over: a convex one loses `back` × `on` cells, and a concave one gains them.

        `corner` is its index or its (row, col). The fold begins `back` before it and ends `on`
        beyond it, by default halfway along each edge. A cut that would touch is refused.

        >>> Outline.rectangle(0, 0, 8, 12).notch((0, 12)).area
        72
        """
        index, loop = self._index_of(corner), list[loops.Corner](self.corners)
        arriving, leaving = loops.edge_of(loop, index - 1), loops.edge_of(loop, index)
        what = f"A notch at {self.corners[index]}"
        if arriving[:2] == leaving[:2]:
            raise InputError(f"{what} needs a corner, and the outline runs straight on there.")
        if min(arriving[2], leaving[2]) < loops.SHORTEST_FOR_NOTCH:
            raise InputError(f"{what} needs both edges at least 2 long. Choose another corner.")
        back, on = _along("back", back, arriving[2]), _along("on", on, leaving[2])
        return self._unless_touching(loops.notched(loop, index, back, on), what)

    def bay(self, corner: int | tuple[int, int], offset: int, width: int, depth: int) -> "Outline":
        """Push `width` of the edge that leaves a `corner`, from `offset` along it, into the room.

        A negative `depth` pushes it out. A cut that would touch the outline is refused.

        >>> Outline.rectangle(0, 0, 8, 12).bay(0, offset=4, width=3, depth=2).area
        90
        """
        index, loop = self._index_of(corner), list[loops.Corner](self.corners)
        length, what = loops.edge_of(loop, index)[2], f"A bay beyond {self.corners[index]}"
        offset, width = (
            whole_number("offset", offset, least=1),
            whole_number("width", width, least=1),
        )
        if offset + width >= length or not 0 < abs(whole_number("depth", depth)) <= MAX_CELLS:
            raise InputError(
                f"{what} needs a depth other than 0, and an offset and a width that add up to less "
                f"than its edge's {length}."
            )
        inward = depth if self._clockwise_area > 0 else -depth
        return self._unless_touching(loops.bayed(loop, index, offset, width, inward), what)

    def carve(
        self, cuts: int, *, split: str = "halfway", bays: int = 0, seed: int = 0
    ) -> list["Outline"]:
        """Cut `bays` and then `cuts` notches at random. Returns this outline, and each after it.

        `split` is "halfway" or "random". A refused cut is tried again a few times and then given
        up, so the list's length tells how many were made.

        >>> steps = Outline.rectangle(0, 0, 16, 24).carve(10, seed=1)
        >>> len(steps) - 1, len(steps[-1].corners), steps[-1].perimeter
        (10, 24, 80)
        """
        check_cuts(cuts, bays, split)
        loop = list[loops.Corner](self.corners if self._clockwise_area > 0 else self.corners[::-1])
        turns = [
            corner
            for index, corner in enumerate(loop)
            if loops.edge_of(loop, index - 1)[:2] != loops.edge_of(loop, index)[:2]
        ]
        return [self, *map(self._of, loops.random_cuts(turns, cuts, bays, split, Rng(seed)))]

    def _index_of(self, corner: int | tuple[int, int]) -> int:
        pair = read_pair(corner)
        if pair in self.corners:
            return self.corners.index(pair)
        if pair is None and 0 <= whole_number("A corner's index", corner) < len(self.corners):
            return whole_number("A corner's index", corner)
        raise InputError(
            f"The outline has no corner {quote(corner)}: give one of its `corners`, or an index "
            f"from 0 to {len(self.corners) - 1}."
        )

    def _unless_touching(self, loop: loops.Loop | None, what: str) -> "Outline":
        if loop is None:
            raise InputError(f"{what} would make the outline touch or cross itself. Cut less deep.")
        return self._of(loop)


def sound_outline(loop: Iterable[loops.Corner]) -> Outline:
    """An outline without the checks, for generators whose loops cannot be faulty."""
    return Outline._of(loop)


def outline_around(cells: Cells) -> Outline:
    """That of the largest connected part of some cells, with any holes in it."""
    inside = CellSet(cells)
    largest = max(map(Outline._of, loops.borders(inside.mask)), key=lambda it: it._clockwise_area)
    first = largest.corners.index(min(largest.corners))
    corners = largest.corners[first:] + largest.corners[:first]
    return Outline(corners).moved(*inside.window[:2])


def check_cuts(cuts: int, bays: int, split: str) -> None:
    require_choice("split", split, loops.SPLITS)
    for name, count in (("cuts", cuts), ("bays", bays)):
        if whole_number(name, count, least=0) > MAX_CUTS:
            raise InputError(f"{name} cannot be {count:,}: give 0 to {MAX_CUTS}.")


def _along(name: str, distance: int | None, length: int) -> int:
    if distance is None:
        return length // 2
    if not 1 <= whole_number(name, distance) < length:
        raise InputError(
            f"{name} cannot be {distance} on an edge of {length}: give 1 to {length - 1}."
        )
    return int(distance)


def _read_corner(corner: object) -> Cell:
    pair = read_pair(corner)
    if pair is None or max(map(abs, pair)) > MAX_CELLS:
        raise InputError(f"{quote(corner)} is not a corner: give two whole numbers as (row, col).")
    return Cell(*pair)


def _check_apart(corners: tuple[Cell, ...]) -> None:
    """Only edges that follow one another may meet."""
    starts = np.array(corners, np.int64)
    ends = np.roll(starts, -1, axis=0)
    (tops, lefts), (bottoms, rights) = np.minimum(starts, ends).T, np.maximum(starts, ends).T
    reaches = (tops[:, None] <= bottoms) & (lefts[:, None] <= rights)
    meets = np.triu(reaches & reaches.T, 2)
    meets[0, -1] = False
    if meets.any():
        first, second = np.argwhere(meets)[0].tolist()
        raise InputError(
            f"The outline's edges from {corners[first]} and from {corners[second]} touch or cross. "
            "Move a corner, so that the floor inside is one piece."
        )


@dataclass(frozen=True)
class Room:
    """A part of a level: its `kind`, such as "room" or "cave", its `outline` and its `name`.

    `links` are the indices in `board.rooms` of those that it is joined to. The `note` is for the
    game master alone.
    """

    kind: str
    outline: Outline
    links: tuple[int, ...] = ()
    name: str = ""
    note: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or not isinstance(self.outline, Outline):
            raise InputError(
                f"A room needs a kind as text and an Outline, not {quote(self.kind)} and "
                f"{quote(self.outline)}."
            )
        if not isinstance(self.name, str):
            raise InputError(f"A room's name must be text, not {quote(self.name)}.")
        check_note(f"the room {quote(self.name or self.kind)}", self.note)
        links = {whole_number("A room's link", link, least=0) for link in self.links}
        object.__setattr__(self, "links", tuple(sorted(links)))

    @property
    def cells(self) -> Cells:
        """The room's floor."""
        return self.outline.cells


def cut_to(room: Room, cells: Cells) -> Room | None:
    """The same room on other cells, or None if there are none."""
    if cells == room.cells:
        return room
    return replace(room, outline=outline_around(cells)) if cells else None


def renumbered(rooms: Mapping[int, Room | None], first: int = 0) -> list[Room]:
    """Rooms by their old indices, as a list that begins at `first`. Links to others are dropped."""
    kept = {old: room for old, room in rooms.items() if room is not None}
    indices = {old: new for new, old in enumerate(kept, first)}
    listed = []
    for room in kept.values():
        links = tuple(indices[link] for link in room.links if link in indices)
        listed.append(room if links == room.links else replace(room, links=links))
    return listed
