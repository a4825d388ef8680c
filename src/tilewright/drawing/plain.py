"""The plain style: a clear diagram of any board, on squares or hexes."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image

from tilewright.board import STANDARD_TERRAINS, Board, Terrain
from tilewright.board.contents import MaskPlane
from tilewright.board.excerpt import Excerpt
from tilewright.board.terrain import UNKNOWN_GLYPH
from tilewright.drawing.canvas import Box, Canvas, Sprite, crop, fade, sprite_of
from tilewright.drawing.frame import listed_pins
from tilewright.drawing.lettering import text_sprite
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.overlay_theme import NO_SIDE, Crossing, OverlayTheme
from tilewright.drawing.overlays import NUMBER_ROOM
from tilewright.drawing.pen import Pen
from tilewright.drawing.pins import BADGE_REACH, draw_badge
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LEAST_EDIT_REACH, SWATCH, LegendEntry, MapPainter
from tilewright.drawing.typefaces import Face
from tilewright.drawing.user_art import fitted, is_opaque, picture_of, stretched
from tilewright.grid import Grid, Window
from tilewright.scene import Scene, flat
from tilewright.scene.captions import cost_in_words
from tilewright.scene.palette import (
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
LARGEST_SQUARE, LARGEST_HEX = 38, 56
# Cells too small for other detail still show their sides, or a maze would have no walls.
SMALLEST_WITH_SIDES = 3
THINNEST_RACE_ROUTE, SMALLEST_RACE_END = 3, 9  # pixels
# Terrain under a wave or a field is faint, so that their colors and numbers show through.
OPACITY_UNDER_HEAT = 0.5
# Shares of a cell's width.
PATCH_INSET, RIM_WIDTH, GLYPH_SIZE, SIDE_WIDTH = 0.09, 0.035, 0.46, 0.16
SIDE_RIVER_WIDTH, BRIDGE_HALF_LENGTH, BRIDGE_HALF_WIDTH = 0.17, 0.19, 0.13
HATCHES_PER_CELL = 4
# The user's picture has the patch's color, more or less, so that is faded under it.
PICTURE_SIZE, OPACITY_UNDER_PICTURE = 0.9, 0.4
# Higher values give patches sharper corners.
PULL_FALLOFF = 7
# Sprites overlap by this many pixels, so that no seam shows between their soft edges.
OVERLAP = 0.6
CENTER = (0.0, 0.0)


class DiagramArt(NamedTuple):
    line_width: float = 0.13
    has_glyph: bool = True
    is_hatched: bool = False
    # For a side, in place of the terrain's own color.
    side_color: Color | None = None


# By `Terrain.art`. Any other terrain has the defaults.
TERRAIN_ART = {
    "river": DiagramArt(line_width=0.24),
    "super_river": DiagramArt(line_width=0.42),
    "rail": DiagramArt(line_width=0.1),
    "water": DiagramArt(has_glyph=False),
    "shallows": DiagramArt(has_glyph=False),
    "corridor": DiagramArt(has_glyph=False),
    "wall": DiagramArt(has_glyph=False, is_hatched=True),
    # A map from a virtual tabletop defines these two itself.
    "window": DiagramArt(side_color=color_of(STANDARD_TERRAINS["water"])),
    "side_door": DiagramArt(side_color=color_of(STANDARD_TERRAINS["door"])),
}


def shape_for(grid: Grid, scale: float) -> CellShape:
    largest = LARGEST_HEX if grid.is_hex else LARGEST_SQUARE
    return CellShape.of_size(grid, scale * max(1, min(largest, LONGEST_SIDE // max(grid.shape))))


class DiagramTheme(OverlayTheme):
    """Light colors with dark casings, and badges for pins."""

    coordinates_color, coordinates_halo = INK, WHITE
    label_color, label_halo = INK, WHITE
    range_strokes = ((0.08, RANGE),)
    route_colors = ROUTE_COLORS
    casing_color, casing_width, thinnest_casing = INK, 0.05, 0.5
    number_size, number_room = 0.38, NUMBER_ROOM
    route_width, bead_radius, pin_radius = 0.16, 0.35, 0.48

    def __init__(self, scene: Scene, shape: CellShape) -> None:
        super().__init__(scene, shape)
        # A race's maps are small, and its routes and their ends must stand out from the frontier.
        self._thinnest_route = THINNEST_RACE_ROUTE if scene.searches else 1
        self._smallest_end = min(SMALLEST_RACE_END, shape.pin_size) if scene.searches else 0

    def route_piece(self, crossing: Crossing, casing: float) -> Sprite:
        """Half a step each way, so that a route over a seam leaves one edge for the other."""
        shape = self.shape
        width = max(self._thinnest_route, shape.route_size * self.route_width)
        pen = shape.pen(shape.size + width + casing)
        for side in set(crossing) - {NO_SIDE}:
            x, y = shape.spokes[side]
            pen.line([CENTER, (x / 2, y / 2)], width + 2 * casing, INK)
        # Beads carry the wave's numbers, which a line would strike out.
        if self.number_pixels is not None:
            pen.dot(CENTER, shape.size * self.bead_radius + casing, INK)
        return pen.sprite()

    def number(self, text: str, is_on_route: bool) -> Sprite:
        assert self.number_pixels is not None
        room = self.shape.size * self.number_room
        face: Face = "sans bold" if is_on_route else "sans"
        return text_sprite(text, self.number_pixels, INK, face, room=room)

    def pin(self, pin: Pin) -> Sprite:
        radius = self.shape.size * self.pin_radius
        if pin.is_end:
            radius = max(self.shape.pin_size * self.pin_radius, self._smallest_end)
        pen = self.shape.pen(math.ceil(radius * BADGE_REACH))
        draw_badge(pen, pin, radius)
        return pen.sprite()


def is_side_river(terrain: Terrain) -> bool:
    return terrain.kind == "side" and "river" in terrain.tags


def on_both_cells(grid: Grid, masks: MaskPlane) -> MaskPlane:
    """Each side is flagged on both of its cells, if it is on either."""
    both = masks.copy()
    for side in range(len(grid.directions)):
        beyond = grid._neighbor_plane(masks, side, outside=0)
        both |= (beyond >> grid._opposite_side(side) & 1) << side
    # The mask C gives way to any side.
    both[both != grid.center_mask] &= grid.center_mask - 1
    return both


class SideRivers:
    """Paints a board's rivers along sides, and the bridges where tracks cross them."""

    def __init__(self, board: Board, shape: CellShape, part: Excerpt | None = None) -> None:
        """If a `part` of the board is given, no other will be painted."""
        part = part or Excerpt(board)
        self._shape, grid = shape, part.board.grid
        layers = {board.terrains[name]: masks for name, masks in part.board.layers().items()}
        self._rivers = {
            terrain: part.spread(on_both_cells(grid, masks))
            for terrain, masks in layers.items()
            if is_side_river(terrain)
        }
        self._tracks = [board.masks(each.name) for each in layers if "track" in each.tags]
        self._stroke = shape.cached("side river", partial(_side_river_stroke, shape))
        self._bridges = shape.cached("bridges", partial(_bridges, shape))

    def paint(self, canvas: Canvas) -> None:
        shape = self._shape
        window = shape.cells_under(canvas.box, shape.size)

        def blit(sprite_for: Callable[[int], Sprite], masks: MaskPlane) -> None:
            chosen = masks != 0
            canvas.blit_by_key(sprite_for, masks[chosen], *shape.corners_where(chosen, window))

        # All the banks come first, so that none crosses the water at a corner.
        for is_bank in (True, False):
            for terrain, masks in self._rivers.items():
                blit(partial(self._stroke, color_of(terrain), is_bank), masks[window.slices])
        for masks, links in product(self._rivers.values(), self._tracks):
            if shape.is_detailed:
                blit(self._bridges, masks[window.slices] & links[window.slices])


class Painter(MapPainter):
    theme = DiagramTheme
    overhangs_edge = True

    def __init__(self, scene: Scene, options: PictureOptions) -> None:
        super().__init__(scene, options, shape_for(scene.board.grid, options.scale), scene.pins())
        part, shape = scene.part, self.shape
        span = None if part.is_whole else scene.fact(flat.cost_span)
        colors = flat.ground_colors(part.board, span=span)
        if not shape.is_detailed:
            flat.paint_terrain(colors, part.board)
        flat.paint_heat(colors, scene, part.window.slices)
        self._colors = part.spread(colors)
        self._terrain_sprite = shape.cached("terrain", self._draw_terrain)
        self._grid_lines = shape.cached("grid", self._draw_grid_lines)
        self._side_rivers = SideRivers(scene.board, shape, part)

    def edit_reach(self, window: Window) -> int:
        return LEAST_EDIT_REACH

    def paint_map(self, canvas: Canvas) -> None:
        shape = self.shape
        window = shape.cells_under(canvas.box, shape.size)
        if window.area:
            floor, colors = canvas.part(self.box), self._colors[window.slices]
            floor.pixels[..., :3] = shape.rasterize(colors, window, PAPER, floor.box)
            if shape.is_detailed:
                canvas.blit(self._grid_lines(), *shape.corners(*np.mgrid[window.slices]))
            if shape.size >= SMALLEST_WITH_SIDES:
                self._paint_terrain(canvas, window)

    def _draw_grid_lines(self) -> Sprite:
        pen = self.shape.pen()
        pen.loop(self.shape.outline, max(1, self.shape.size / 40), WHITE)
        return fade(pen.sprite(), 0.6)

    def _paint_terrain(self, canvas: Canvas, window: Window) -> None:
        layers = {
            self.board.terrains[name]: each for name, each in self.board.layers(window).items()
        }
        # Sides last, so that a neighbor's wall cannot hide them. Only bridges lie over a river.
        sides = [each for each in layers if each.kind == "side"]
        self._paint_layers(canvas, window, {t: m for t, m in layers.items() if t not in sides})
        self._side_rivers.paint(canvas)
        self._paint_layers(canvas, window, {t: layers[t] for t in sides if not is_side_river(t)})

    def _paint_layers(
        self, canvas: Canvas, window: Window, layers: dict[Terrain, MaskPlane]
    ) -> None:
        heat = self.scene.heat
        is_under_heat = np.False_ if heat is None else heat.levels[window.slices] >= 0
        for terrain, stored in layers.items():
            if terrain.kind != "side" and not self.shape.is_detailed:
                continue  # it is in the ground's color
            # One sprite serves every mask of a solid terrain.
            masks = np.minimum(stored, 1) if "solid" in terrain.tags else stored
            for is_faint in (True, False):
                chosen = (masks != 0) & (is_under_heat == is_faint)
                xs, ys = self.shape.corners_where(chosen, window)
                sprite_for = partial(self._terrain_sprite, terrain, is_faint)
                canvas.blit_by_key(sprite_for, masks[chosen], xs, ys)

    def _draw_terrain(self, terrain: Terrain, is_faint: bool, mask: int) -> Sprite:
        sprite = terrain_sprite(self.shape, terrain, mask, lettered=not is_faint)
        return fade(sprite, OPACITY_UNDER_HEAT) if is_faint and terrain.kind != "side" else sprite

    def legend(self, zoom: float) -> Iterator[LegendEntry]:
        scene, board, radius = self.scene, self.board, SWATCH * zoom / 2
        for pin in listed_pins(self.pins.values()):
            pen = Pen(radius * BADGE_REACH)
            draw_badge(pen, pin, radius)
            yield LegendEntry(pen.sprite(), pin.meaning)
        shape = CellShape.of_size(board.grid, SWATCH * zoom)
        masks = {
            "area": board.grid.center_mask,
            "line": 1 | 1 << board.grid._opposite_side(0),
            "side": 1,
        }
        for name in board.layers():
            terrain = board.terrains[name]
            sprite = terrain_sprite(shape, terrain, masks[terrain.kind], lettered=True)
            yield LegendEntry(sprite, name.replace("_", " "))
        costs = flat.own_costs(board)
        if costs is not None and np.isfinite(costs).any():
            highest = cost_in_words(costs[np.isfinite(costs)].max())
            yield LegendEntry(shape.swatch(flat.COSTLIEST_GROUND), f"cost {highest}")
        if scene.routes:
            label = "route" if len(scene.routes) == 1 else "routes"
            yield LegendEntry(_route_swatch(radius), label)


def _route_swatch(radius: float) -> Sprite:
    pen = Pen(2 * radius)
    for color, width in ((INK, 0.7), (ROUTE_COLORS[0], 0.42)):
        pen.line([(-1.4 * radius, 0), (1.4 * radius, 0)], radius * width, color)
    return pen.sprite()


def terrain_sprite(shape: CellShape, terrain: Terrain, mask: int, *, lettered: bool) -> Sprite:
    """One terrain with one mask. If `lettered`, an area carries its glyph."""
    art, color, pen = TERRAIN_ART.get(terrain.art, DiagramArt()), color_of(terrain), shape.pen()
    picture = picture_of(terrain) if terrain.kind == "area" else None
    sides, is_solid = shape.sides_in(mask), "solid" in terrain.tags
    if terrain.kind == "line":
        _draw_line(pen, shape, sides, color, art.line_width)
    elif is_side_river(terrain):
        for is_bank in (True, False):
            _draw_side_river(pen, shape, sides, color, is_bank=is_bank)
    elif terrain.kind == "side":
        _draw_sides(pen, shape, sides, art.side_color or color, ticked=not terrain.two_way)
    else:
        if is_solid:
            pen.polygon(shape.grown_outline(1), color)
        else:
            _draw_patch(pen, shape, sides, color)
        if art.is_hatched:
            _draw_hatching(pen, shape, mix(color, WHITE, 0.13))
        if lettered and art.has_glyph and picture is None:
            glyph = terrain.name[0] if terrain.glyph == UNKNOWN_GLYPH else terrain.glyph
            ink = mix(color, ink_on(color), 0.75 if is_solid else 0.5)
            pen.text(
                CENTER, glyph, shape.size * GLYPH_SIZE, ink, "sans bold" if is_solid else "sans"
            )
    # Squares meet on pixel boundaries, so they need no overlap.
    pen.clip(shape.grown_outline(OVERLAP if shape.geometry.grid.is_hex else 0))
    return pen.sprite() if picture is None else _with_picture(pen.sprite(), shape, picture)


def _with_picture(patch: Sprite, shape: CellShape, picture: Image.Image) -> Sprite:
    """An opaque picture fills the patch. Any other stands on it."""
    box = Box(0, 0, shape.geometry.width, shape.geometry.height)
    image = Image.fromarray(crop(patch, box))
    if is_opaque(picture):
        filled = stretched(picture, box.width, box.height)
        filled.putalpha(image.getchannel("A"))
        return sprite_of(filled)
    image.putalpha(image.getchannel("A").point(lambda alpha: alpha * OPACITY_UNDER_PICTURE))
    small = fitted(picture, shape.size * PICTURE_SIZE, shape.size * PICTURE_SIZE)
    image.alpha_composite(small, ((box.width - small.width) // 2, (box.height - small.height) // 2))
    return sprite_of(image)


def _draw_patch(pen: Pen, shape: CellShape, sides: list[int], color: Color) -> None:
    """Cover the middle, reach each flagged side, and fill the corner between two of them.

    These are metaballs: each nearby cell pulls on a point, and the patch lies where the
    terrain's cells pull hardest. Two cells see the same pulls along their border, so they join.
    """
    x, y = pen.sample_points()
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
        if not ticked:
            continue
        for share in (0.25, 0.5, 0.75):
            foot = (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
            pen.line([foot, (foot[0] + x * inward, foot[1] + y * inward)], width / 3.5, color)


def _draw_side_river(
    pen: Pen, shape: CellShape, sides: list[int], color: Color, *, is_bank: bool
) -> None:
    width = max(1, shape.size * SIDE_RIVER_WIDTH)
    if is_bank:
        color, width = mix(color, INK, 0.4), width + 2 * shape.size * RIM_WIDTH
    if not sides:
        pen.dot(CENTER, width / 2 + shape.size * 0.06, color)
    for side in sides:
        pen.line(shape.edge(side), width, color)


def _side_river_stroke(shape: CellShape, color: Color, is_bank: bool, mask: int) -> Sprite:
    pen = shape.pen(shape.size)
    _draw_side_river(pen, shape, shape.sides_in(mask), color, is_bank=is_bank)
    return pen.sprite()


def _bridges(shape: CellShape, mask: int) -> Sprite:
    """A deck between two parapets, across each flagged side."""
    pen = shape.pen(shape.size)
    for side in shape.sides_in(mask):
        middle = np.divide(shape.spokes[side], 2)
        along = middle / np.hypot(*middle) * shape.size
        ends = middle + np.outer((-1, 1), along * BRIDGE_HALF_LENGTH)
        aside = along[::-1] * (1, -1) * BRIDGE_HALF_WIDTH
        pen.polygon([*(ends + aside), *(ends - aside)[::-1]], PAPER)
        for parapet in (ends + aside, ends - aside):
            pen.line(parapet, max(1, 1.3 * shape.size * RIM_WIDTH), INK)
    return pen.sprite()


def _draw_hatching(pen: Pen, shape: CellShape, color: Color) -> None:
    """Strokes that run on unbroken into the next wall, along one of the lattice's diagonals."""
    slanted = next(side for side, (x, y) in enumerate(shape.spokes) if x > 0 > y)
    along, across = shape.spokes[slanted], shape.spokes[slanted + 1]
    for stroke in range(-HATCHES_PER_CELL, HATCHES_PER_CELL + 1):
        x, y = (part * stroke / HATCHES_PER_CELL for part in across)
        ends = [(x + reach * along[0], y + reach * along[1]) for reach in (-2, 2)]
        pen.line(ends, max(0.75, shape.size * RIM_WIDTH), color)
