"""What every style draws over its map: tints, waves, fields, searches, ranges, routes and pins.

`Overlays` knows where each goes, and in what order. An `OverlayTheme` gives their look.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache, cached_property, partial
from itertools import cycle
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.canvas import Box, Canvas, Coordinates, Feature, Sprite, fade, sprite_box
from tilewright.drawing.countries import CountryPainter
from tilewright.drawing.lettering import fitting_size, text_sprite
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.overlay_theme import (
    COORDINATES_SIZE,
    NO_SIDE,
    SMALLEST_NUMBER,
    Crossing,
    OverlayTheme,
)
from tilewright.drawing.pins import (
    CREAM,
    DARK,
    NOMINAL_CELL,
    avoided_sprite,
    enemy_sprite,
    turn_sprite,
)
from tilewright.drawing.shape import CellShape
from tilewright.grid import Cell, Window
from tilewright.grid.block import Block
from tilewright.grid.cell import hexcrawl_digits
from tilewright.routing import Route
from tilewright.routing.search import STATE_NAMES
from tilewright.scene import palette
from tilewright.scene.scene import Pin, Scene

Item = TypeVar("Item", bound=Hashable)

# Shares of a cell's width.
NUMBER_ROOM = 0.66
COORDINATES_HEIGHT, OUTLINE_WIDTH = 0.33, 0.018
HEAT_SHADES = 32
HEAT_OPACITY, RANGE_OPACITY = 0.5, 0.28


class Overlays:
    """To add an overlay, write a method that paints it, and call that in `paint`."""

    def __init__(
        self, scene: Scene, theme: OverlayTheme, pins: Mapping[Cell, Pin], options: PictureOptions
    ) -> None:
        self._scene, self._theme, self._shape = scene, theme, theme.shape
        self._has_coordinates = options.numbers or options.hex_numbers
        self._has_hex_numbers = options.hex_numbers
        self._outlines_all = options.hex_numbers and theme.tints_heat and scene.board.grid.is_hex
        self._routes = [_RouteCells.of(route, scene, theme.shape) for route in scene.routes]
        self.tints = [theme.tint_painter(tint, theme.shape) for tint in scene.tints]
        self._has_borders = options.borders
        self._turns = CellSprites(scene.turn_ends, theme.shape, self._draw_turn)
        # The name, cells and painter of each kind of cell that a route or a field keeps out of.
        others = (
            ("avoided", scene.others("avoided"), avoided_sprite),
            ("enemy", scene.others("enemies"), enemy_sprite),
        )
        self._others = [kind for kind in others if scene.has_search and kind[1].any()]
        self._pins = CellSprites(pins, theme.shape, theme.shape.cached("pin", theme.pin))
        # Whether a wave or a field has the colors that the legend explains. A range is tinted with
        # one light color instead, unless it is too small to carry its numbers.
        self.shows_heat = (
            not theme.tints_heat or scene.range_mask is None or theme.number_pixels is None
        )
        self.shows_numbers = theme.number_pixels is not None
        self._states = [search._states() for search in scene.searches]
        self._search_sprite = cache(partial(theme.search_sprite, self._shape))
        self._heat_tile = cache(self._draw_heat_tile)
        self._coordinate = cache(self._draw_coordinate)
        self._range_edge = cache(self._draw_range_edge)
        self._route_piece = cache(theme.route_piece)
        self._number = cache(theme.number)
        self._number_backdrop = cache(theme.number_backdrop)

    @cached_property
    def countries(self) -> CountryPainter | None:
        scene, theme = self._scene, self._theme
        if not self._has_borders or scene.countries is None:
            return None
        is_soft = theme.has_soft_shores and scene.board.grid.is_hex
        return theme.country_painter(scene, self._shape, has_soft_shores=is_soft)

    def paint(self, canvas: Canvas, paint_icons: Callable[[Canvas], None]) -> None:
        """Icons lie over the colors of the ground, and under routes and pins."""
        window = self._shape.cells_under(canvas.box, self._shape.size)
        if self.countries:
            self.countries.paint(canvas)
        if window.area:
            for tint in self.tints:
                tint.paint(canvas, window)
            self._paint_heat(canvas, window)
            self._paint_search(canvas, window)
            self._paint_outlines(canvas, window)
            self._paint_range(canvas, window)
        paint_icons(canvas)
        self._paint_coordinates(canvas, window)
        for _, is_there, draw in self._others:
            sprite = draw(self._shape.size, self._shape.middle)
            canvas.blit(sprite, *self._shape.corners_where(is_there[window.slices], window))
        self._paint_routes(canvas)
        self._paint_numbers(canvas, window)
        self._pins.paint(canvas, self._shape.reach)

    def features(self, box: Box) -> Iterator[Feature]:
        return self._pins.features(box, self._shape.reach)

    def paint_turns(self, canvas: Canvas) -> None:
        """They lie over all that a style adds to a route."""
        self._turns.paint(canvas, self._shape.reach)

    def legend(self, shape: CellShape) -> Iterator[tuple[Sprite, str]]:
        """What no style explains by itself, in swatches of this shape."""
        if self._scene.turn_ends:
            yield turn_sprite(1, 1.5 * shape.size, (0, 0)), "end of a turn"
        for name, _, draw in self._others:
            yield draw(shape.size), name
        for tint in filter(None, (*self.tints, self.countries)):
            yield from tint.legend(shape)

    def _draw_turn(self, number: int) -> Sprite:
        size = self._shape.route_size  # on small cells it is larger, so as to be read
        return turn_sprite(number, max(size, min(1.4 * size, NOMINAL_CELL)), self._shape.middle)

    def _paint_heat(self, canvas: Canvas, window: Window) -> None:
        heat = self._scene.heat
        if heat is not None and self._theme.tints_heat:
            levels = heat.levels[window.slices].astype(np.int64)
            shades = levels[levels >= 0] * (HEAT_SHADES - 1) // max(heat.top, 1)
            xs, ys = self._shape.corners_where(levels >= 0, window)
            canvas.blit_by_key(self._heat_tile, shades, xs, ys)

    def _draw_heat_tile(self, shade: int) -> Sprite:
        if not self.shows_heat:
            return fade(self._shape.tile(CREAM), RANGE_OPACITY)
        red, green, blue = palette.wave_colors(shade, HEAT_SHADES - 1).tolist()
        return fade(self._shape.tile((red, green, blue)), HEAT_OPACITY)

    def _paint_search(self, canvas: Canvas, window: Window) -> None:
        for states in self._states:
            for state in STATE_NAMES:
                corners = self._shape.corners_where(states[window.slices] == state, window)
                canvas.blit(self._search_sprite(state), *corners)

    def _paint_outlines(self, canvas: Canvas, window: Window) -> None:
        """A number is no use without its cell's outline, which fog and forests hide."""
        if self._has_coordinates:
            is_outlined = ~self._scene.is_known[window.slices] | self._outlines_all
            canvas.blit(self._outline, *self._shape.corners_where(is_outlined, window))

    def _paint_coordinates(self, canvas: Canvas, window: Window) -> None:
        """Each cell's number, written small at its top, as on a wargame's map."""
        if not (self._has_coordinates and window.area):
            return
        shape, geometry, share = self._shape, self._shape.geometry, COORDINATES_SIZE
        digits, longest = 0, ",".join(str(count - 1) for count in geometry.grid.shape)
        if self._has_hex_numbers:
            digits, share = hexcrawl_digits(geometry.grid.shape), self._theme.hex_number_size
            longest = "00" * digits
        wanted = max(shape.size * share, SMALLEST_NUMBER)
        size = fitting_size(longest, wanted, shape.size * NUMBER_ROOM)
        if size >= SMALLEST_NUMBER - 1:
            rows, cols = np.mgrid[window.slices]
            xs, ys = shape.corners(rows, cols)
            xs += geometry.width // 2 + (0 if digits else round(size / 6))  # centers the comma
            ys += round(geometry.height / 2 - shape.size * COORDINATES_HEIGHT)
            # The two halves are separate sprites, so a map needs rows + cols, not their product.
            padded = f"{{:0{digits}}}"
            halves = (
                ((cols + 1, padded), (rows + 1, padded))
                if digits
                else ((rows, "{},"), (cols, "{}"))
            )
            for (numbers, form), anchor in zip(halves, ("rm", "lm"), strict=True):
                canvas.blit_by_key(partial(self._coordinate, form, size, anchor), numbers, xs, ys)

    @cached_property
    def _outline(self) -> Sprite:
        pen, corners = self._shape.pen(), self._shape.outline
        pen.line(corners[: len(corners) // 2 + 1], self._shape.size * OUTLINE_WIDTH, DARK)
        return fade(pen.sprite(), self._theme.outline_opacity)

    def _draw_coordinate(self, form: str, size: float, anchor: str, number: int) -> Sprite:
        color, halo = self._theme.coordinates_color, self._theme.coordinates_halo
        return text_sprite(form.format(number), size, color, anchor=anchor, halo=halo)

    def _paint_range(self, canvas: Canvas, window: Window) -> None:
        if self._scene.range_mask is not None and self._shape.is_detailed:
            border = list(_border_of(self._scene.range_mask, self._shape, window))
            for width, color in self._theme.range_strokes:
                edges = [(self._range_edge(side, width), xs, ys) for side, xs, ys in border]
                canvas.fill_union(color, edges)

    def _draw_range_edge(self, side: int, width: float) -> Sprite:
        pen = self._shape.pen(self._shape.size)
        pen.line(self._shape.edge(side), self._shape.size * width, DARK)
        return pen.sprite()

    def _paint_routes(self, canvas: Canvas) -> None:
        theme = self._theme
        casing = max(theme.thinnest_casing, self._shape.route_size * theme.casing_width)
        for route, color in zip(self._routes, cycle(theme.route_colors)):
            pieces = list(route.pieces_in(canvas.box.grown(self._shape.reach)))
            for ink, widening in ((theme.casing_color, casing), (color, 0)):
                strokes = [(self._route_piece(way, widening), xs, ys) for way, xs, ys in pieces]
                canvas.fill_union(ink, strokes)

    def _paint_numbers(self, canvas: Canvas, window: Window) -> None:
        heat, shape = self._scene.numbers, self._shape
        if heat is None or self._theme.number_pixels is None:
            return
        is_reached = heat.levels[window.slices] >= 0
        for is_on_route in (False, True):
            chosen = is_reached & (self._scene.route_mask[window.slices] == is_on_route)
            xs, ys = shape.corners_where(chosen, window)
            if backdrop := self._number_backdrop(is_on_route):
                canvas.blit(backdrop, xs, ys)
            values, which = np.unique(heat.values[window.slices][chosen], return_inverse=True)
            numbers = [self._number(heat.text(value), is_on_route) for value in values.tolist()]
            canvas.blit_each(numbers, which, *shape.middles(xs, ys))


class CellSprites(Generic[Item]):
    """Things on cells. Each one's sprite is drawn when it first comes into view."""

    def __init__(
        self, items: Mapping[Cell, Item], shape: CellShape, sprite_for: Callable[[Item], Sprite]
    ) -> None:
        self._items = list(items.values())
        self._xs, self._ys = shape.corners(*np.array(list(items), np.int64).reshape(-1, 2).T)
        self._sprite_for = cache(sprite_for)

    def paint(self, canvas: Canvas, reach: int) -> None:
        """`reach` is the farthest that a sprite extends from its cell's corner."""
        near = np.flatnonzero(canvas.box.grown(reach).holds(self._xs, self._ys))
        sprites = [self._sprite_for(self._items[index]) for index in near.tolist()]
        canvas.blit_each(sprites, np.arange(len(near)), self._xs[near], self._ys[near])

    def features(self, box: Box, reach: int) -> Iterator[Feature]:
        for index in np.flatnonzero(box.grown(reach).holds(self._xs, self._ys)).tolist():
            item = self._items[index]
            yield Feature(
                sprite_box(self._sprite_for(item), self._xs[index], self._ys[index]), item
            )


class _RouteCells(NamedTuple):
    """The corner of each cell of a route, and the route's crossing of that cell."""

    xs: Coordinates
    ys: Coordinates
    crossings: Coordinates

    @classmethod
    def of(cls, route: Route, scene: Scene, shape: CellShape) -> "_RouteCells":
        exits = route.grid._sides_along(*route.indices)
        entries = np.insert(route.grid._opposite_side(exits), 0, NO_SIDE)
        crossings = np.stack([entries, np.append(exits, NO_SIDE)], axis=1)
        is_known = scene.is_known[route.indices]
        return cls(*shape.corners(*route.array[is_known].T), crossings[is_known])

    def pieces_in(self, box: Box) -> Iterator[tuple[Crossing, Coordinates, Coordinates]]:
        """Each crossing among the cells whose corner is in `box`, and those cells' corners."""
        near = box.holds(self.xs, self.ys)
        xs, ys = self.xs[near], self.ys[near]
        distinct, which = np.unique(self.crossings[near], axis=0, return_inverse=True)
        for index, (way_in, way_out) in enumerate(distinct.tolist()):
            chosen = which.ravel() == index
            yield (way_in, way_out), xs[chosen], ys[chosen]


def _border_of(
    is_inside: NDArray[np.bool_], shape: CellShape, window: Window
) -> Iterator[tuple[int, Coordinates, Coordinates]]:
    """For each side, the corners of the cells in `window` where a region ends at that side."""
    grid = shape.geometry.grid
    block = Block(grid, window, 1)
    part = block.take(is_inside, False)
    for side, steps in enumerate(zip(*grid._layout_table.steps_by_shift, strict=True)):
        if not grid._is_diagonal(side):
            yield side, *shape.corners_where(block.at(part) & ~block.at(part, *steps), window)
