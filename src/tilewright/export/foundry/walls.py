"""A level's walls and doors, as Foundry's segments. Points are (x, y), in widths of a cell."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tilewright.board import Board, Terrain
from tilewright.board.queries import cells_where, has_tag, locked_doors
from tilewright.drawing.ink.contours import Points, Walls
from tilewright.drawing.shape import CellShape
from tilewright.export.foundry.disguise import Disguise, walled_cells
from tilewright.export.tabletop.fixtures import cells_with, pillar_outline
from tilewright.grid import Cell, Flags

# Foundry's numbers.
PASSES, BLOCKS = 0, 20
NO_DOOR, DOOR, SECRET_DOOR = range(3)
CLOSED, OPEN, LOCKED = range(3)


class Segment(NamedTuple):
    """Every one stops movement. What stops `sight` stops light and sound too."""

    ends: Points
    sight: int = BLOCKS
    door: int = NO_DOOR
    state: int = CLOSED


def segments_of(board: Board, shown: Disguise, shape: CellShape) -> Iterator[Segment]:
    """`board` has the secrets. The walls follow the picture, which is of `shown`."""
    walls = Walls(shown.board, shape, walled_cells(shown.board))
    pillars = cells_with(shown.board, "pillar")
    rings = (pillar_outline() + walls.middle(cell) for cell in pillars)
    for line in (*walls.lines(gaps=shown.is_entrance), *rings):
        yield from (Segment(np.array(ends)) for ends in pairwise(line))
    is_locked, is_shut = locked_doors(board), has_tag(board, "shut")
    for cell in cells_where(has_tag(board, "door") & ~shown.is_entrance):
        state = LOCKED if is_locked[cell] else CLOSED if is_shut[cell] else OPEN
        yield Segment(walls.door(cell), door=DOOR, state=state)
    yield from _secret_doors(shown, walls, is_locked)
    yield from _side_terrains(board, walls, shown.is_entrance)


def _secret_doors(shown: Disguise, walls: Walls, is_locked: Flags) -> Iterator[Segment]:
    """A door lies flush in each face of the rock, as a recess would give it away.

    The cell's other sides are walls, which end where the faces do, even in a cave's rounded wall.
    """
    grid, faces = shown.board.grid, walls.faces(shown.is_entrance)
    moved = {
        tuple(corner.round(3)): end
        for (cell, side), ends in faces.items()
        for corner, end in zip(walls.side(cell, side), ends, strict=True)
    }
    for cell in cells_where(shown.is_entrance):
        beyond = {side: grid.neighbor(cell, grid.directions[side]) for side in grid._straight_sides}
        own = [side for side in beyond if (cell, side) in faces]
        outer = [side for side in own if not shown.is_passage[beyond[side]]]
        for side, other in beyond.items():
            if side in (outer or own):
                state = LOCKED if is_locked[cell] else CLOSED
                yield Segment(faces[cell, side], door=SECRET_DOOR, state=state)
            elif side not in own and not (other and shown.is_entrance[other]):
                corners = walls.side(cell, side)
                yield Segment(np.array([moved.get(tuple(at.round(3)), at) for at in corners]))


def _side_terrains(board: Board, walls: Walls, is_entrance: Flags) -> Iterator[Segment]:
    """A side that both of its cells flag is one segment.

    A door on a secret door's cell is left out, as its icon would show on the rock.
    """
    for name, masks in board.layers().items():
        if (kind := segment_for(board.terrains[name])) is None:
            continue
        grid = board.grid
        for side in grid._straight_sides:
            is_flagged, back = masks >> side & 1, grid._opposite_side(side)
            if side > back:
                is_flagged &= ~grid._neighbor_plane(masks >> back & 1, side, outside=0)
            if kind.door:
                is_flagged *= ~(
                    is_entrance | grid._neighbor_plane(is_entrance, side, outside=False)
                )
            for row, col in np.argwhere(is_flagged).tolist():
                yield kind._replace(ends=walls.side(Cell(row, col), side))


def segment_for(terrain: Terrain) -> Segment | None:
    """A wall, a window or a door. Foundry has nothing for a side that is only slow or one-way."""
    nowhere = np.zeros((2, 2))
    if terrain.kind != "side":
        return None
    if terrain.blocks_sight:
        return Segment(nowhere, door=NO_DOOR if terrain.impassable else DOOR)
    return Segment(nowhere, sight=PASSES) if terrain.impassable and terrain.two_way else None
