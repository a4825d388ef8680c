"""What lies over the map: a range's outline, routes, numbers, markers and the fog of sight."""

import math
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from tilewright.drawing.heat import Heat
from tilewright.drawing.palette import FOG, FOG_OPACITY, INK, RANGE, ROUTE_COLORS, Color
from tilewright.drawing.pen import Stamp, fitting_size, font, press_as_one
from tilewright.drawing.plain import pins
from tilewright.drawing.plain.ground import pixels_of
from tilewright.drawing.plain.shape import CellShape
from tilewright.drawing.scene import Pin, Scene
from tilewright.routing import Field, Route

# Sizes are shares of a cell's width.
ROUTE_WIDTH = 0.16
CASING_WIDTH = 0.05
RANGE_WIDTH = 0.08
PIN_RADIUS = 0.48
BEAD_RADIUS = 0.35
NUMBER_SIZE = 0.38
NUMBER_ROOM = 0.66
SMALLEST_NUMBER = 7  # pixels
# A route and its ends must be found even on the largest map, so these are shares of the map.
LEAST_ROUTE_WEIGHT = 1 / 64
END_PIN_RADIUS = 1 / 100
# A longer route is one hard-edged line, which is far quicker than a stamp for each step.
LONGEST_SMOOTH_ROUTE = 100_000


def draw_overlays(
    picture: Image.Image, scene: Scene, shape: CellShape, corner: tuple[int, int]
) -> None:
    number_size = _number_size(scene.heat, shape)
    if scene.field is not None and scene.field.budget < math.inf and shape.is_detailed:
        _draw_range_outline(picture, scene.field, shape, corner)
    for index, route in enumerate(scene.routes):
        color = ROUTE_COLORS[index % len(ROUTE_COLORS)]
        _draw_route(picture, route, color, shape, corner, beaded=number_size is not None)
    if scene.heat is not None and number_size is not None:
        _draw_numbers(picture, scene, scene.heat, number_size, shape, corner)
    _draw_pins(picture, scene, shape, corner)
    if scene.sight is not None:
        fog = ~scene.sight.mask * np.uint8(255 * FOG_OPACITY)
        for opacity, place in pixels_of(fog, 0, shape.geometry, corner):
            picture.paste(FOG, place, opacity)


def _number_size(heat: Heat | None, shape: CellShape) -> float | None:
    """The size of the numbers in cells, or None if they would be too small to read."""
    if heat is None:
        return None
    size = fitting_size("8" * heat.longest_text, shape.size * NUMBER_SIZE, shape.size * NUMBER_ROOM)
    return size if size >= SMALLEST_NUMBER else None


def _draw_range_outline(
    picture: Image.Image, field: Field, shape: CellShape, corner: tuple[int, int]
) -> None:
    grid, pressings = field.grid, []
    for side in range(len(grid.directions)):
        if not grid.is_diagonal(side):
            pen = shape.pen(shape.size)
            pen.line(shape.edge(side), shape.size * RANGE_WIDTH, INK)
            is_rim = field.mask & ~grid.neighbor_plane(field.mask, side, outside=False)
            stamp, (rows, cols) = pen.stamp(), np.nonzero(is_rim)
            pressings += [(stamp, place) for place in shape.places(rows, cols, corner)]
    press_as_one(picture, pressings, RANGE)


def _draw_route(
    picture: Image.Image,
    route: Route,
    color: Color,
    shape: CellShape,
    corner: tuple[int, int],
    *,
    beaded: bool,
) -> None:
    """A line with a dark casing. Beads carry the wave's numbers, which a line would strike out."""
    places = list(shape.places(*route.indices, corner))
    # On small cells the line is drawn as for larger ones, or it would vanish.
    weight = max(shape.size, min(shape.geometry.size) * LEAST_ROUTE_WEIGHT)
    width, casing = max(1, weight * ROUTE_WIDTH), max(0.5, weight * CASING_WIDTH)
    if route.steps > LONGEST_SMOOTH_ROUTE and route.grid.wrap == "none":
        middle = shape.size // 2
        centers = [(x + middle, y + middle) for x, y in places]
        ImageDraw.Draw(picture).line(centers, color, middle + 1)
        return

    @cache
    def stamp(side_in: int, side_out: int, extra: float) -> Stamp:
        # Half a step each way, so that a route over a seam runs off one edge and in at the other.
        pen = shape.pen(shape.size + width + casing)
        for side in {side_in, side_out} - {-1}:
            x, y = shape.spokes[side]
            pen.line([(0, 0), (x / 2, y / 2)], width + 2 * extra, INK)
        if beaded:
            pen.dot((0, 0), shape.size * BEAD_RADIUS + extra, INK)
        return pen.stamp()

    crossings = list(zip(*_sides_crossed(route), strict=True))
    for shade, extra in ((INK, casing), (color, 0)):
        stamps = (stamp(side_in, side_out, extra) for side_in, side_out in crossings)
        press_as_one(picture, zip(stamps, places, strict=True), shade)


def _sides_crossed(route: Route) -> tuple[list[int], list[int]]:
    """The side by which the route enters and leaves each cell; -1 at its ends."""
    grid = route.grid
    sides = grid.sides_along(*route.indices).tolist()
    return [-1, *map(grid.opposite_side, sides)], [*sides, -1]


def _draw_numbers(
    picture: Image.Image,
    scene: Scene,
    heat: Heat,
    size: float,
    shape: CellShape,
    corner: tuple[int, int],
) -> None:
    is_on_route = np.zeros(scene.board.shape, bool)
    for route in scene.routes:
        is_on_route[route.indices] = True
    geometry = shape.geometry

    @cache
    def stamp(label: str, bold: bool) -> Stamp:
        # Lettered at its final size, where the font's hinting keeps small digits crisp.
        image = Image.new("RGBA", (geometry.width, geometry.height), (*INK, 0))
        fitted = fitting_size(label, size, shape.size * NUMBER_ROOM, bold=bold)
        middle = (geometry.width / 2, geometry.height / 2)
        ImageDraw.Draw(image).text(middle, label, INK, font(fitted, bold=bold), anchor="mm")
        return Stamp(image, 0, 0)

    rows, cols = np.nonzero(heat.levels >= 0)
    labels, bolds = (
        map(heat.text, heat.values[rows, cols].tolist()),
        is_on_route[rows, cols].tolist(),
    )
    for place, label, bold in zip(shape.places(rows, cols, corner), labels, bolds, strict=True):
        stamp(label, bold).press(picture, *place)


def _draw_pins(
    picture: Image.Image, scene: Scene, shape: CellShape, corner: tuple[int, int]
) -> None:
    @cache
    def stamp(pin: Pin) -> Stamp:
        radius = shape.size * PIN_RADIUS
        if pin.role in ("start", "goal"):
            radius = max(radius, min(shape.geometry.size) * END_PIN_RADIUS)
        pen = shape.pen(radius * pins.REACH)
        pins.draw_pin(pen, pin, radius)
        return pen.stamp()

    for cell, pin in scene.pins().items():
        x, y = shape.geometry.corner(cell)
        stamp(pin).press(picture, x + corner[0], y + corner[1])
