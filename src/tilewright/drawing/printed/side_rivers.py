"""Rivers along the sides of hexes or squares: rounded at the corners, with springs and bridges.

Each cell draws the halves of its own sides, and rounds its own corners.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tilewright.drawing.canvas import Sprite
from tilewright.drawing.ink.contours import Points
from tilewright.drawing.ink.sketch import MIDDLE
from tilewright.drawing.pen import bezier
from tilewright.drawing.plain import on_both_cells
from tilewright.drawing.printed.land import BoardWindow, Plane
from tilewright.drawing.printed.lines import (
    BRIDGE_HALF_LENGTH,
    RIVER,
    RUN_ON,
    SPRING,
    WIDE_RIVER,
    draw_decks,
)
from tilewright.drawing.printed.pens import Pens
from tilewright.drawing.shape import CellShape
from tilewright.grid import Flags, Grid
from tilewright.scene.palette import BLACK

# What a river does at the end of a side, if it does not turn around this cell's corner.
ENDS, RUNS_OUT, GOES_STRAIGHT, TURNS_AWAY = range(4)
POINTS_PER_BEND = 9
# A little wider than a river through the middle, as the grid runs along it. In cells.
WIDTH = 1.2 * RIVER


def flagged_sides(land: BoardWindow) -> Plane:
    masks = land.union(lambda look: look.is_side_river)
    if not masks.any():
        return masks
    return on_both_cells(land.grid, masks * land.is_in_world)


def _half_sides(grid: Grid) -> Iterator[tuple[int, int]]:
    """Each end of each side: that side, and the one that it meets there."""
    sides = list(grid._straight_sides)
    for side, after in pairwise([*sides, sides[0]]):
        yield from ((side, after), (after, side))


def arms_of(land: BoardWindow, sides: Plane, is_wet: Flags) -> Plane:
    """On a last axis, each cell's mask and what the river does at each of `_half_sides`."""
    grid, planes = land.grid, [sides]
    is_outlet = is_wet | ~land.is_in_world
    for side, other in _half_sides(grid):
        across, ahead = (grid._neighbor_plane(sides, each, outside=0) for each in (side, other))
        # Between hexes no side goes straight on, and the third side at a corner turns away.
        away = (2 * other - side) % len(grid.directions) if grid.is_hex else other
        choices = {
            GOES_STRAIGHT: (ahead >> side & 1 != 0) & (not grid.is_hex),
            TURNS_AWAY: across >> away & 1 != 0,
            RUNS_OUT: grid._neighbor_plane(is_outlet, other, outside=False),
        }
        planes.append(np.select(list(choices.values()), list(choices), ENDS) * (sides >> side & 1))
    return np.stack(planes, axis=-1)


def _middle(shape: CellShape, side: int) -> Points:
    middle: Points = np.divide(shape.spokes[side], 2 * shape.size)
    return middle


def course_sprite(pens: Pens, mask: int, *arms: int) -> Sprite:
    shape, sketch = pens.shape, pens.on_cell(1.3)
    grid = shape.geometry.grid
    if mask == grid.center_mask:
        sketch.disc(MIDDLE, WIDE_RIVER / 2, BLACK, rim=0)
    for side in filter(grid._is_diagonal, shape.sides_in(mask)):
        sketch.line(*np.divide(shape.edge(side), shape.size), width=WIDTH)
    for (side, other), arm in zip(_half_sides(grid), arms, strict=True):
        if not mask >> side & 1:
            continue
        start, turned = _middle(shape, side), _middle(shape, other)
        corner = max(np.divide(shape.edge(side), shape.size), key=lambda end: end @ turned)
        turns = mask >> other & 1
        if turns:
            sketch.line(*bezier(start, corner, turned, POINTS_PER_BEND), width=WIDTH)
        if arm == GOES_STRAIGHT:
            sketch.line(start, corner, width=WIDTH)
        elif arm == RUNS_OUT and not turns:
            onward = (corner - start) / np.hypot(*(corner - start))
            sketch.line(start, corner + RUN_ON * onward, width=WIDTH)
        elif arm == ENDS and not turns:
            steps = pairwise(np.linspace(start, corner, POINTS_PER_BEND))
            for ends, width in zip(
                steps, np.linspace(WIDTH, SPRING, POINTS_PER_BEND - 1), strict=True
            ):
                sketch.line(*ends, width=width)
    return sketch.pen.sprite()


def bridge_sprite(pens: Pens, mask: int) -> Sprite:
    sketch = pens.on_cell(1.2)
    for side in pens.shape.sides_in(mask):
        middle = _middle(pens.shape, side)
        reach = middle / np.hypot(*middle) * (BRIDGE_HALF_LENGTH + WIDTH / 2)
        draw_decks(sketch, [np.array([middle - reach, middle + reach])], has_wings=True)
    return sketch.pen.sprite()


def obstacles(shape: CellShape, mask: int) -> Points:
    """Circles that scenery must keep out of, as rows of x, y and radius."""
    points = [np.linspace(*shape.edge(side), POINTS_PER_BEND) for side in shape.sides_in(mask)]
    return np.insert(np.reshape(points, (-1, 2)) / shape.size, 2, WIDTH, axis=1)
