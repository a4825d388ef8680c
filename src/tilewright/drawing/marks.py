"""Where a scene's results and markers fall among the cells, for every style to draw its own way."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cache
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.canvas import Box, Canvas, Coordinates, Sprite, Stencil
from tilewright.drawing.pen import fitting_size, text_sprite
from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell, Window
from tilewright.grid.block import Block
from tilewright.routing import Route
from tilewright.scene.heat import Heat
from tilewright.scene.palette import FOG, FOG_OPACITY, Color

Pinned = TypeVar("Pinned", bound=Hashable)

# Where a route begins or ends, it crosses no side.
NO_SIDE = -1
# Shares of a cell's width.
NUMBER_ROOM = 0.66
HEX_NUMBER_SIZE = 0.17
HEX_NUMBER_HEIGHT = 0.33
SMALLEST_NUMBER = 7  # pixels


class Trace(NamedTuple):
    """The corner of each cell of a route, and the sides by which the route enters and leaves."""

    xs: Coordinates
    ys: Coordinates
    crossings: Coordinates

    @classmethod
    def of(cls, route: Route, shape: CellShape) -> "Trace":
        exits = route.grid.sides_along(*route.indices)
        entries = np.insert(route.grid.opposite_side(exits), 0, NO_SIDE)
        crossings = np.stack([entries, np.append(exits, NO_SIDE)], axis=1)
        return cls(*shape.corners(*route.indices), crossings)

    def _pieces(self, box: Box) -> Iterator[tuple[tuple[int, int], Coordinates, Coordinates]]:
        """Each pair of sides crossed by cells whose corner is in `box`, and those corners."""
        near = box.holds(self.xs, self.ys)
        xs, ys = self.xs[near], self.ys[near]
        pairs, which = np.unique(self.crossings[near], axis=0, return_inverse=True)
        for index, (entry, way_out) in enumerate(pairs.tolist()):
            chosen = which.ravel() == index
            yield (entry, way_out), xs[chosen], ys[chosen]

    def paint(
        self,
        canvas: Canvas,
        reach: int,
        piece: Callable[[tuple[int, int], float], Sprite],
        coats: Iterable[tuple[Color, float]],
    ) -> None:
        """Each coat is a color and the width of a casing. `piece` draws one cell's part of it."""
        pieces = list(self._pieces(canvas.box.grown(reach)))
        for color, casing in coats if pieces else ():
            line = Stencil(canvas.box)
            for sides, xs, ys in pieces:
                line.cut(piece(sides, casing), xs, ys)
            line.fill(canvas, color)


class CellSprites(Generic[Pinned]):
    """Things on cells, with their sprites, which are drawn when they are first seen."""

    def __init__(
        self, pins: Mapping[Cell, Pinned], shape: CellShape, sprite_for: Callable[[Pinned], Sprite]
    ) -> None:
        self.pins = list(pins.values())
        self._xs, self._ys = shape.corners(*np.array(list(pins), np.int64).reshape(-1, 2).T)
        self._sprite_for = cache(sprite_for)

    def paint(self, canvas: Canvas, reach: int) -> None:
        """`reach` is the farthest that a sprite extends from its cell's corner."""
        near = np.flatnonzero(canvas.box.grown(reach).holds(self._xs, self._ys))
        sprites = [self._sprite_for(self.pins[index]) for index in near.tolist()]
        canvas.blit_each(sprites, np.arange(len(near)), self._xs[near], self._ys[near])


def rim_of(
    is_inside: NDArray[np.bool_], shape: CellShape, window: Window
) -> Iterator[tuple[int, Coordinates, Coordinates]]:
    """For each side, the corners of the cells in `window` where a region ends at that side."""
    grid = shape.geometry.grid
    block = Block(grid, window, 1)
    part = block.take(is_inside, False)
    for side, steps in enumerate(zip(*grid.arrangement.steps_by_shift, strict=True)):
        if not grid.is_diagonal(side):
            yield side, *shape.corners_where(block.at(part) & ~block.at(part, *steps), window)


def number_size(heat: Heat | None, shape: CellShape, share: float, room: float) -> float | None:
    """The size of a wave's numbers, or None if they would be too small to read."""
    if heat is None:
        return None
    size = fitting_size("8" * heat.longest_text, shape.size * share, shape.size * room)
    return size if size >= SMALLEST_NUMBER else None


def paint_fog(
    canvas: Canvas, is_seen: NDArray[np.bool_], shape: CellShape, *, over_notches: bool = False
) -> None:
    """The notches are the pixels along the map's edge that lie in no cell."""
    window, thick = shape.cells_under(canvas.box), int(255 * FOG_OPACITY)
    fog = ~is_seen[window.slices] * np.uint8(thick)
    canvas.tint(FOG, shape.rasterize(fog, window, thick * over_notches, canvas.box))


class CellNumbers:
    """Each cell's row and col, written small at its top, as on a wargame's map."""

    def __init__(self, shape: CellShape, color: Color, halo: Color | None = None) -> None:
        self._shape = shape
        longest = ",".join(str(count - 1) for count in shape.geometry.grid.shape)
        wanted = max(shape.size * HEX_NUMBER_SIZE, SMALLEST_NUMBER)
        self._size = fitting_size(longest, wanted, shape.size * NUMBER_ROOM)

        # The two halves are lettered apart, so a map needs rows + cols sprites, not their product.
        @cache
        def half(text: str, anchor: str) -> Sprite:
            return text_sprite(text, self._size, color, anchor=anchor, halo=halo)

        self._half = half

    def paint(self, canvas: Canvas) -> None:
        shape, geometry = self._shape, self._shape.geometry
        window = shape.cells_under(canvas.box, shape.size)
        if self._size >= SMALLEST_NUMBER - 1 and window.area:
            rows, cols = np.mgrid[window.slices]
            xs, ys = shape.corners(rows, cols)
            xs += geometry.width // 2 + round(self._size / 6)  # centers the comma
            ys += round(geometry.height / 2 - shape.size * HEX_NUMBER_HEIGHT)
            canvas.blit_by_key(lambda row: self._half(f"{row},", "rm"), rows, xs, ys)
            canvas.blit_by_key(lambda col: self._half(str(col), "lm"), cols, xs, ys)
