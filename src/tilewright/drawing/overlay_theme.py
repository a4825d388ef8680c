"""The look of overlays, names and fog, which each style chooses by its `OverlayTheme`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from tilewright.board import markers
from tilewright.drawing.canvas import Canvas, Sprite, fade
from tilewright.drawing.countries import CountryPainter
from tilewright.drawing.curved_text import Ink
from tilewright.drawing.lettering import HALO_WIDTH, fitting_size, text_sprite
from tilewright.drawing.pins import CREAM, DARK, RED, pin_sprite
from tilewright.drawing.shape import CellShape
from tilewright.drawing.tints import TintPainter
from tilewright.routing.search import FRONTIER
from tilewright.scene import palette
from tilewright.scene.palette import FOG, HALO, PAPER, RANGE, SEPIA, WHITE, Color, rgb
from tilewright.scene.scene import Pin, Scene

if TYPE_CHECKING:
    from tilewright.drawing.icons import IconLook

# The sides by which a route enters a cell and leaves it.
Crossing = tuple[int, int]

# Where a route begins or ends, it crosses no side.
NO_SIDE = -1
COORDINATES_SIZE = 0.17  # of a cell's width
SMALLEST_NUMBER = 7  # pixels
SECRET_COLOR, WATER_COLOR = rgb("#8F1430"), rgb("#14456B")
# By attribute. A country's name takes a shade of its tint.
REGION_INKS = {
    markers.COUNTRY: Ink(SEPIA, HALO, 0.1, 0.85),
    markers.SEA_NAME: Ink(WATER_COLOR, rgb("#DCEFF2"), 0.1, 0.85),
    markers.RIVER_NAME: Ink(rgb("#0F4C81"), rgb("#EEF6E8"), 0.13, 0.9),
    markers.RANGE_NAME: Ink(rgb("#4A2C1A"), HALO, 0.15, 0.9, ribbon_opacity=0.4),
    markers.FOREST_NAME: Ink(rgb("#17421F"), rgb("#E9F2CC"), 0.14, 0.9),
}
# Painted seas and forests are dark.
PALE_INKS = {
    markers.SEA_NAME: Ink(rgb("#E2F5F7"), rgb("#1F5C86"), 0.08, 0.7),
    markers.FOREST_NAME: Ink(rgb("#E9F7C4"), rgb("#173A22"), 0.14, 0.85),
}


class OverlayTheme(ABC):
    """The look of the overlays on one scene. Lengths are shares of a cell's width."""

    coordinates_color: Color
    coordinates_halo: Color
    hex_number_size = COORDINATES_SIZE
    # The strokes of a range's outline, from the bottom up: each one's width and color.
    range_strokes: Sequence[tuple[float, Color]]
    route_colors: Sequence[Color]
    casing_color: Color
    casing_width: float
    thinnest_casing: float  # pixels
    number_size: float
    number_room: float
    # Whether a wave or a field is tinted over the map. If not, the style colors its own ground.
    tints_heat = False
    # Whether fog covers the pixels along the map's edge that lie in no cell.
    fogs_notches = False
    # Where rock is drawn as bare paper, a veil over it would be a ragged block.
    dims_explored_rock = True
    outline_opacity = 0.4  # of a numbered cell
    tint_painter, country_painter = TintPainter, CountryPainter
    # Whether, on hexes, the coast winds through the cells and the land fills the map's whole box.
    has_soft_shores = False
    icon_look: "IconLook" = "color"
    label_color, water_label_color, label_halo = SEPIA, WATER_COLOR, HALO
    region_inks: Mapping[str, Ink] = REGION_INKS
    secret_label_color = SECRET_COLOR
    label_halo_width = HALO_WIDTH  # a share of the letters' size
    # Behind several maps side by side. A map's own art may have a paper too dark for their text.
    panels_paper = PAPER

    def __init__(self, scene: Scene, shape: CellShape) -> None:
        self.shape = shape
        # The size in pixels of a wave's numbers, or None if they would be too small to read.
        self.number_pixels: float | None = None
        if scene.numbers is not None:
            widest, room = "8" * scene.numbers.longest_text, shape.size * self.number_room
            size = fitting_size(widest, shape.size * self.number_size, room)
            self.number_pixels = size if size >= SMALLEST_NUMBER else None

    @abstractmethod
    def route_piece(self, crossing: Crossing, casing: float) -> Sprite:
        """One cell's part of a route, widened by `casing` pixels. Only its opacity is used."""

    @abstractmethod
    def number(self, text: str, is_on_route: bool) -> Sprite:
        """A number of a wave or a field, to be blitted at a cell's middle."""

    def number_backdrop(self, is_on_route: bool) -> Sprite | None:
        return None

    @abstractmethod
    def pin(self, pin: Pin) -> Sprite: ...

    def icon_backdrop(self, size: float) -> Sprite | None:
        """What lies under a place's icon of `size` pixels, to be blitted at its middle."""
        return None

    @classmethod
    def search_sprite(cls, shape: CellShape, state: int) -> Sprite:
        """What lies over a cell that a search has visited, or has on its frontier."""
        if state != FRONTIER:
            return fade(shape.tile(palette.VISITED_COLOR), palette.VISITED_OPACITY)
        if not shape.is_detailed:
            return shape.tile(palette.FRONTIER_COLOR)
        pen, ring = shape.pen(), np.multiply(shape.outline, palette.FRONTIER_RING)
        pen.polygon(ring, (*palette.FRONTIER_COLOR, round(255 * palette.FRONTIER_OPACITY)))
        pen.loop(ring, shape.size * palette.FRONTIER_RING_WIDTH, palette.FRONTIER_COLOR)
        return pen.sprite()

    @classmethod
    def veil(cls, shape: CellShape, opacity: float) -> Sprite:
        """What lies over a cell that is out of sight."""
        return fade(shape.tile(FOG), opacity)

    @classmethod
    def finish(cls, canvas: Canvas) -> None:
        """The last step in painting any part of a picture, its frame included."""
        return


class IllustratedTheme(OverlayTheme):
    """Strong colors with light casings, which stand out against any art."""

    coordinates_color, coordinates_halo = DARK, HALO
    range_strokes = ((0.105, RANGE), (0.045, WHITE))
    route_colors = (RED, *map(rgb, ("#1F3FA8", "#7B2D9B", "#B85C00", "#14141C")))
    casing_color, casing_width, thinnest_casing = CREAM, 0.028, 0.75
    number_size, number_room = 0.23, 0.33
    tints_heat = fogs_notches = has_soft_shores = True
    region_inks = REGION_INKS | PALE_INKS
    route_width, backdrop_radius = 0.075, 0.19
    # A step of a route is this many dashes, each half ink. Between smaller cells it is solid.
    dashes_per_step = 3
    smallest_dashed: float = 24

    def route_piece(self, crossing: Crossing, casing: float) -> Sprite:
        """A curve from side to side, which leaves each at right angles."""
        shape = self.shape
        is_dashed = shape.size >= self.smallest_dashed
        width = max(1.5, shape.route_size * self.route_width * (1 if is_dashed else 1.5))
        start, end = (
            np.zeros(2) if side == NO_SIDE else np.divide(shape.spokes[side], 2)
            for side in crossing
        )
        dashes = self.dashes_per_step if is_dashed and NO_SIDE not in crossing else 1
        along_dash = np.linspace(-0.5, 0.5, 7)[:, None] * (0.5 if is_dashed else 1)
        pen = shape.pen(shape.size + width + casing)
        for dash in range(dashes):
            share = (dash + 0.5 + along_dash) / dashes
            pen.line((1 - share) ** 2 * start + share**2 * end, width + 2 * casing, DARK)
        return pen.sprite()

    def number(self, text: str, is_on_route: bool) -> Sprite:
        size, room = self.shape.size * self.number_size, self.shape.size * self.number_room
        return text_sprite(text, size, CREAM, face="sans bold", room=room)

    def number_backdrop(self, is_on_route: bool) -> Sprite:
        pen, radius = self.shape.pen(), self.shape.size * self.backdrop_radius
        pen.dot((0, 0), radius, RED if is_on_route else (*RANGE, 215))
        return pen.sprite()

    def pin(self, pin: Pin) -> Sprite:
        return pin_sprite(pin, self.shape.pin_size, self.shape.middle)
