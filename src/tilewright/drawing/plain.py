"""The plain style: a clear diagram of any board, on squares or hexes."""

import math
from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np

from tilewright.board import Terrain
from tilewright.board.terrain import STANDARD_TERRAINS, UNKNOWN_GLYPH
from tilewright.drawing import marks, pins
from tilewright.drawing.canvas import Box, Canvas, Sprite, Stencil, fade
from tilewright.drawing.frame import SWATCH, listed_pins
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.pen import Pen, fitting_size, text_sprite
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LegendEntry, MapPainter
from tilewright.grid import Grid, Window
from tilewright.scene import Scene, flat, palette
from tilewright.scene.captions import cost_in_words
from tilewright.scene.heat import Heat
from tilewright.scene.palette import (
    FAINT_INK,
    INK,
    PAPER,
    RANGE,
    ROUTE_COLORS,
    WHITE,
    Color,
    color_of,
    ink_on,
    mix,
)
from tilewright.scene.scene import Pin

# At scale 1, cells shrink from the largest size until the map's longer side fits.
LONGEST_SIDE = 2048
LARGEST_SQUARE = 38
LARGEST_HEX = 56


def shape_for(grid: Grid, scale: float) -> CellShape:
    largest = LARGEST_HEX if grid.is_hex else LARGEST_SQUARE
    return CellShape.of_size(grid, scale * max(1, min(largest, LONGEST_SIDE // max(grid.shape))))


class Painter(MapPainter):
    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        self.shape = shape_for(scene.board.grid, options.scale)
        self._scene = scene
        self._ground = Ground(scene, self.shape)
        self._overlays = Overlays(scene, self.shape, numbers=options.numbers)

    def paint(self, canvas: Canvas) -> None:
        self._ground.paint(canvas)
        self._overlays.paint(canvas)

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        return legend_entries(self._scene, zoom)


# Terrain under a wave or a field is faint, so that their colors and numbers show through.
OPACITY_UNDER_HEAT = 0.5


class Ground:
    def __init__(self, scene: Scene, shape: CellShape) -> None:
        self._scene = scene
        self._shape = shape
        self._colors = flat.ground_colors(scene.board)
        if not shape.is_detailed:
            flat.paint_terrain(self._colors, scene.board)
        flat.paint_heat(self._colors, scene)
        self._sprite = cache(self._terrain_sprite)

    @cached_property
    def _grid_lines(self) -> Sprite:
        return grid_sprite(self._shape)

    def paint(self, canvas: Canvas) -> None:
        shape = self._shape
        window = shape.cells_under(canvas.box, shape.size)
        if not window.area:
            return
        floor = canvas.part(Box(0, 0, *shape.geometry.size))
        floor.pixels[..., :3] = shape.rasterize(
            self._colors[window.slices], window, PAPER, floor.box
        )
        if shape.is_detailed:
            canvas.blit(self._grid_lines, *shape.corners(*np.mgrid[window.slices]))
            self._paint_terrain(canvas, window)

    def _paint_terrain(self, canvas: Canvas, window: Window) -> None:
        board, heat = self._scene.board, self._scene.heat
        is_under_heat = np.False_ if heat is None else heat.levels[window.slices] >= 0
        layers = board.layers(window)
        # Sides last, so that a neighbor's wall cannot hide them.
        for name in sorted(layers, key=lambda name: board.terrains[name].kind == "side"):
            # One sprite serves every mask of a solid terrain.
            masks = (
                np.minimum(layers[name], 1)
                if "solid" in board.terrains[name].tags
                else layers[name]
            )
            for faint in (True, False):
                chosen = (masks != 0) & (is_under_heat == faint)
                distinct, which = np.unique(masks[chosen], return_inverse=True)
                sprites = [self._sprite(name, mask, faint) for mask in distinct.tolist()]
                canvas.blit_each(sprites, which, *self._shape.corners_where(chosen, window))

    def _terrain_sprite(self, name: str, mask: int, faint: bool) -> Sprite:
        terrain = self._scene.board.terrains[name]
        sprite = terrain_sprite(self._shape, terrain, mask, lettered=not faint)
        return fade(sprite, OPACITY_UNDER_HEAT) if faint and terrain.kind != "side" else sprite


def legend_entries(scene: Scene, zoom: float) -> Iterator[LegendEntry]:
    board = scene.board
    radius = SWATCH * zoom / 2
    for pin in listed_pins(scene.pins().values()):
        pen = Pen(radius * pins.BADGE_REACH)
        pins.draw_badge(pen, pin, radius)
        yield LegendEntry(pen.sprite(), pin.meaning)
    shape = CellShape.of_size(board.grid, SWATCH * zoom)
    for name in board.layers():
        terrain = board.terrains[name]
        through = 1 | 1 << board.grid.opposite_side(0)
        mask = {"area": board.grid.center_mask, "line": through, "side": 1}[terrain.kind]
        sprite = terrain_sprite(shape, terrain, mask, lettered=True)
        yield LegendEntry(sprite, name.replace("_", " "))
    costs = flat.own_costs(board)
    if costs is not None and np.isfinite(costs).any():
        dearest = cost_in_words(costs[np.isfinite(costs)].max())
        yield LegendEntry(shape.swatch(flat.DEAREST_GROUND), f"cost {dearest}")
    if scene.sight is not None:
        fogged = palette.mix(palette.FLOOR, palette.FOG, palette.FOG_OPACITY)
        yield LegendEntry(shape.swatch(fogged), "out of sight")
    if scene.routes:
        yield LegendEntry(_route_swatch(radius), "route" if len(scene.routes) == 1 else "routes")


def _route_swatch(radius: float) -> Sprite:
    pen = Pen(2 * radius)
    for color, width in ((palette.INK, 0.7), (palette.ROUTE_COLORS[0], 0.42)):
        pen.line([(-1.4 * radius, 0), (1.4 * radius, 0)], radius * width, color)
    return pen.sprite()


# Sizes are shares of a cell's width.
PATCH_INSET = 0.09
RIM_WIDTH = 0.035
GLYPH_SIZE = 0.46
SIDE_WIDTH = 0.16
LINE_WIDTHS = {"super_river": 0.42, "river": 0.24, "rail": 0.1}
USUAL_LINE_WIDTH = 0.13
# A map from a tabletop defines these itself.
SIDE_COLORS = {
    "window": color_of(STANDARD_TERRAINS["water"]),
    "side_door": color_of(STANDARD_TERRAINS["door"]),
}
HATCHES_PER_CELL = 4
# Higher values give patches sharper corners.
PULL_FALLOFF = 7
# Sprites overlap by this many pixels, so that no seam shows between their soft edges.
OVERLAP = 0.6
CENTER = (0.0, 0.0)
UNLETTERED = ("corridor", "water", "shallows")


def terrain_sprite(shape: CellShape, terrain: Terrain, mask: int, *, lettered: bool) -> Sprite:
    color, pen = color_of(terrain), shape.pen()
    sides = [side for side in range(len(shape.spokes)) if mask >> side & 1]
    if terrain.kind == "line":
        _draw_line(pen, shape, sides, color, LINE_WIDTHS.get(terrain.name, USUAL_LINE_WIDTH))
    elif terrain.kind == "side":
        color = SIDE_COLORS.get(terrain.name, color)
        _draw_sides(pen, shape, sides, color, ticked=not terrain.two_way)
    else:
        if "solid" in terrain.tags:
            pen.polygon(shape.grown_outline(1), color)
        else:
            _draw_patch(pen, shape, sides, color)
        if terrain.name == "wall":
            _draw_hatching(pen, shape, mix(color, WHITE, 0.13))
        elif lettered and terrain.name not in UNLETTERED:
            glyph = terrain.name[0] if terrain.glyph == UNKNOWN_GLYPH else terrain.glyph
            ink = mix(color, ink_on(color), 0.75 if "solid" in terrain.tags else 0.5)
            pen.text(CENTER, glyph, shape.size * GLYPH_SIZE, ink, bold="solid" in terrain.tags)
    # Squares meet on pixel boundaries, so they need no overlap.
    pen.clip(shape.grown_outline(OVERLAP if shape.geometry.grid.is_hex else 0))
    return pen.sprite()


def grid_sprite(shape: CellShape) -> Sprite:
    pen = shape.pen()
    pen.loop(shape.outline, max(1, shape.size / 40), WHITE)
    return fade(pen.sprite(), 0.6)


def _draw_patch(pen: Pen, shape: CellShape, sides: list[int], color: Color) -> None:
    """Cover the middle, reach each flagged side, and fill the corner between two of them.

    Every nearby cell pulls on a point, the nearer the harder, and the patch lies where the
    terrain's cells win clearly. Two cells see the same pulls along their border, so they join.
    """
    x, y = pen.points()
    pulls = [
        np.exp(-PULL_FALLOFF * ((x - center_x) ** 2 + (y - center_y) ** 2) / shape.size**2)
        for center_x, center_y in (*shape.spokes, CENTER)
    ]
    inside = sum((pulls[side] for side in sides), pulls[-1])
    outside = sum(pull for side, pull in enumerate(pulls[:-1]) if side not in sides)
    rim = max(1 / shape.size, RIM_WIDTH)
    for shade, inset in ((mix(color, INK, 0.4), PATCH_INSET), (color, PATCH_INSET + rim)):
        pen.fill(inside > outside * math.exp(2 * PULL_FALLOFF * inset), shade)


def _draw_line(pen: Pen, shape: CellShape, sides: list[int], color: Color, share: float) -> None:
    inner, rim = shape.size * share, max(1, shape.size * RIM_WIDTH)
    for shade, width in ((mix(color, INK, 0.4), inner + 2 * rim), (color, inner)):
        if len(sides) < 2:  # an end, or a pond
            pen.dot(CENTER, width / 2 + shape.size * 0.06, shade)
        for side in sides:
            pen.line([CENTER, shape.spokes[side]], width, shade)


def _draw_sides(
    pen: Pen, shape: CellShape, sides: list[int], color: Color, *, ticked: bool
) -> None:
    """A bar just inside each flagged side. Ticks show which cell a one-sided feature belongs to."""
    width = shape.size * SIDE_WIDTH
    if not sides:
        pen.dot(CENTER, width / 2, color)
    for side in sides:
        start, end = shape.edge(side)
        pen.line([start, end], width, color)
        x, y = shape.spokes[side]
        inward = -1.3 * width / math.hypot(x, y)
        for share in (0.25, 0.5, 0.75) if ticked else ():
            foot = (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
            pen.line([foot, (foot[0] + x * inward, foot[1] + y * inward)], width / 3.5, color)


def _draw_hatching(pen: Pen, shape: CellShape, color: Color) -> None:
    """Strokes that run on unbroken into the next wall, along one of the lattice's diagonals."""
    slanted = next(side for side, (x, y) in enumerate(shape.spokes) if x > 0 > y)
    along, across = shape.spokes[slanted], shape.spokes[slanted + 1]
    for stroke in range(-HATCHES_PER_CELL, HATCHES_PER_CELL + 1):
        x, y = (part * stroke / HATCHES_PER_CELL for part in across)
        ends = [(x + reach * along[0], y + reach * along[1]) for reach in (-2, 2)]
        pen.line(ends, max(0.75, shape.size * RIM_WIDTH), color)


# Sizes are shares of a cell's width.
ROUTE_WIDTH = 0.16
CASING_WIDTH = 0.05
RANGE_WIDTH = 0.08
PIN_RADIUS = 0.48
BEAD_RADIUS = 0.35
NUMBER_SIZE = 0.38


class Overlays:
    def __init__(self, scene: Scene, shape: CellShape, *, numbers: bool) -> None:
        self._scene = scene
        self._shape = shape
        self._number_size = marks.number_size(scene.heat, shape, NUMBER_SIZE, marks.NUMBER_ROOM)
        self._traces = [marks.Trace.of(route, shape) for route in scene.routes]
        self._range = scene.range_mask if shape.is_detailed else None
        self._cell_numbers = marks.CellNumbers(shape, FAINT_INK) if numbers else None
        self._pinboard = marks.CellSprites(scene.pins(), shape, self._pin)
        self._route_piece = cache(self._draw_route_piece)
        self._range_edge = cache(self._draw_range_edge)
        self._number = cache(self._letter_number)

    def paint(self, canvas: Canvas) -> None:
        scene, shape = self._scene, self._shape
        if self._cell_numbers:
            self._cell_numbers.paint(canvas)
        window = shape.cells_under(canvas.box, shape.size)
        if self._range is not None and window.area:
            outline = Stencil(canvas.box)
            for side, xs, ys in marks.rim_of(self._range, shape, window):
                outline.cut(self._range_edge(side), xs, ys)
            outline.fill(canvas, RANGE)
        for index, trace in enumerate(self._traces):
            color = ROUTE_COLORS[index % len(ROUTE_COLORS)]
            coats = ((INK, max(0.5, shape.weight * CASING_WIDTH)), (color, 0))
            trace.paint(canvas, shape.reach, self._route_piece, coats)
        if scene.heat is not None and self._number_size is not None:
            self._paint_numbers(canvas, scene.heat, self._number_size)
        self._pinboard.paint(canvas, shape.reach)
        if scene.sight_mask is not None:
            marks.paint_fog(canvas, scene.sight_mask, shape)

    def _draw_range_edge(self, side: int) -> Sprite:
        pen = self._shape.pen(self._shape.size)
        pen.line(self._shape.edge(side), self._shape.size * RANGE_WIDTH, INK)
        return pen.sprite()

    def _draw_route_piece(self, sides: tuple[int, int], casing: float) -> Sprite:
        """Half a step each way, so that a route over a seam leaves one edge for the other."""
        shape = self._shape
        width = max(1, shape.weight * ROUTE_WIDTH)
        pen = shape.pen(shape.size + width + casing)
        for side in set(sides) - {marks.NO_SIDE}:
            x, y = shape.spokes[side]
            pen.line([(0, 0), (x / 2, y / 2)], width + 2 * casing, INK)
        # Beads carry the wave's numbers, which a line would strike out.
        if self._number_size is not None:
            pen.dot((0, 0), shape.size * BEAD_RADIUS + casing, INK)
        return pen.sprite()

    def _paint_numbers(self, canvas: Canvas, heat: Heat, size: float) -> None:
        shape = self._shape
        window = shape.cells_under(canvas.box)
        is_reached = heat.levels[window.slices] >= 0
        for bold in (False, True):
            chosen = is_reached & (self._scene.route_mask[window.slices] == bold)
            values, which = np.unique(heat.values[window.slices][chosen], return_inverse=True)
            sprites = [self._number(heat.text(value), size, bold) for value in values.tolist()]
            xs, ys = shape.corners_where(chosen, window)
            canvas.blit_each(sprites, which, *shape.middles(xs, ys))

    def _letter_number(self, text: str, size: float, bold: bool) -> Sprite:
        fitted = fitting_size(text, size, self._shape.size * marks.NUMBER_ROOM, bold=bold)
        return text_sprite(text, fitted, INK, bold=bold)

    def _pin(self, pin: Pin) -> Sprite:
        shape = self._shape
        radius = shape.weight_of_pin(pin.is_end) * PIN_RADIUS
        pen = shape.pen(math.ceil(radius * pins.BADGE_REACH))
        pins.draw_badge(pen, pin, radius)
        return pen.sprite()
