"""The usual frame around a map: a title, rulers of rows and cols, and the legend."""

from collections.abc import Iterable
from functools import cached_property, partial
from itertools import count

import numpy as np
from PIL import Image, ImageDraw

from tilewright.drawing.canvas import Box, Canvas, Sprite, sprite_of
from tilewright.drawing.lettering import draw_text, one_line, text_sprite, text_width
from tilewright.drawing.options import PictureOptions
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import SWATCH, LegendEntry, MapPainter
from tilewright.grid.cell import column_letters, hexcrawl_digits
from tilewright.routing.search import NUMBER_MEANING, STATE_NAMES
from tilewright.scene import captions, palette
from tilewright.scene.heat import Heat
from tilewright.scene.palette import FAINT_INK, INK
from tilewright.scene.scene import ROLES, Pin

# A sprite, and the x and y at which it is blitted.
Placed = tuple[Sprite, int, int]

# Pixels, at zoom 1. The title's heights are measured up from the map.
MARGIN = 28
TITLE_SIZE, TITLE_MIDDLE = 34, 77
SUBTITLE_SIZE, SUBTITLE_MIDDLE = 17, 45
HEADROOM = 108
RULER_SIZE, RULER_GAP = 11, 8
NEATLINE_WIDTH = 1.5
LEGEND_GAP = 16
NARROWEST = 560
# Around a map wider than this the text grows, as it will be seen shrunk to a screen.
SCREEN_WIDTH = 1200
LARGEST_ZOOM = 16
LONGEST_TITLE = 240

# The legend's pixels, at zoom 1.
TEXT_SIZE, SMALL_TEXT_SIZE = 16, 11
RAMP_WIDTH, RAMP_HEIGHT = 240, 16
TEXT_GAP, ENTRY_GAP = 8, 26
LINE_HEIGHT = 42

MAX_PINS_LISTED = 16
LONGEST_NAME = 32


def zoom_for(map_box: Box, scale: float, screen_width: int = SCREEN_WIDTH) -> float:
    """How much to enlarge a frame's text and margins."""
    seen_whole = min(map_box.width, 2 * map_box.height) / screen_width
    return min(max(scale, seen_whole), LARGEST_ZOOM)


class RulerFrame:
    """`page` is the box of the whole picture. The map's top left is pixel (0, 0)."""

    def __init__(self, painter: MapPainter, scale: float, options: PictureOptions) -> None:
        self._painter, board = painter, painter.board
        self._has_a1_rulers = (options.has_a1_rulers or board._is_table) and min(board.origin) >= 0
        self._hexcrawl_digits = hexcrawl_digits(board.shape) if options.hex_numbers else 0
        map_width, map_height = painter.shape.geometry.size
        self._zoom = zoom = zoom_for(painter.box, scale)
        widest_row = text_width(self._row_name(board.grid.rows - 1), RULER_SIZE * zoom)
        self._width = max(map_width, round(NARROWEST * zoom))
        self._legend, legend_height = lay_out_legend(painter, self._width, zoom)
        self._legend_top = map_height + round(LEGEND_GAP * zoom)
        self.page = Box(
            -round((MARGIN + RULER_GAP) * zoom + widest_row),
            -round(HEADROOM * zoom),
            self._width + round((MARGIN + RULER_GAP) * zoom),
            self._legend_top + legend_height + round(LEGEND_GAP * zoom),
        )

    def paint(self, canvas: Canvas) -> None:
        if self._painter.neatline is not None:
            width = max(1, round(NEATLINE_WIDTH * self._zoom))
            canvas.part(self._painter.box.grown(width)).fill(self._painter.neatline)
        if canvas.box.top < 0:
            for line, y in self._headings:
                canvas.blit(line, 0, y)
        self._paint_rulers(canvas)
        for sprite, x, y in self._legend:
            canvas.blit(sprite, x, self._legend_top + y)

    @cached_property
    def _headings(self) -> list[tuple[Sprite, int]]:
        scene, zoom = self._painter.scene, self._zoom
        title, subtitle = (one_line(text, LONGEST_TITLE) for text in captions.headings(scene))
        line = partial(text_sprite, anchor="lm", room=self._width)
        return [
            (line(title, TITLE_SIZE * zoom, INK, "serif bold"), -round(TITLE_MIDDLE * zoom)),
            (
                line(subtitle, SUBTITLE_SIZE * zoom, FAINT_INK, "serif italic"),
                -round(SUBTITLE_MIDDLE * zoom),
            ),
        ]

    def _row_name(self, row: int) -> str:
        if self._hexcrawl_digits:
            return str(row + 1).zfill(self._hexcrawl_digits)
        return str(self._painter.board.origin.row + row + 1 if self._has_a1_rulers else row)

    def _col_name(self, col: int) -> str:
        if self._hexcrawl_digits:
            return self._row_name(col)
        first = self._painter.board.origin.col
        return column_letters(first + col) if self._has_a1_rulers else str(col)

    def _paint_rulers(self, canvas: Canvas) -> None:
        geometry, size = self._painter.shape.geometry, RULER_SIZE * self._zoom
        (rows, cols), (width, height) = geometry.grid.shape, geometry.size
        gap = round(RULER_GAP * self._zoom)
        room = text_width(self._col_name(cols), size) + gap
        near = canvas.box.grown(round(room + size))
        if near.top < 0:
            for col in _ticks(cols, width / cols, room):
                x = round(geometry.center((0, col))[0])
                if near.left <= x < near.right:
                    label = text_sprite(self._col_name(col), size, FAINT_INK, anchor="ms")
                    canvas.blit(label, x, -gap)
        if near.left < 0:
            for row in _ticks(rows, height / rows, size + gap):
                y = round(geometry.center((row, 0))[1])
                if near.top <= y < near.bottom:
                    label = text_sprite(self._row_name(row), size, FAINT_INK, anchor="rm")
                    canvas.blit(label, -gap, y)


def _ticks(cells: int, pixels_per_cell: float, room: float) -> range:
    """Every cell's number if they fit, or else sparse round ones."""
    if pixels_per_cell >= room:
        return range(cells)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return range(0, cells, next(step for step in steps if step * pixels_per_cell >= 2 * room))


def lay_out_legend(painter: MapPainter, width: int, zoom: float) -> tuple[list[Placed], int]:
    """The scale of a wave's colors and the style's entries in lines, and their height."""
    scene, entries = painter.scene, [*painter.legend(zoom), *painter.common_legend(zoom)]
    if scene.heat is not None and painter.overlays.shows_heat:
        entries.insert(0, LegendEntry(_heat_ramp(scene.heat, captions.heat_meaning(scene), zoom)))
    if scene.searches:
        shape = CellShape.of_size(scene.board.grid, SWATCH * zoom)
        if painter.overlays.shows_numbers:
            entries.insert(0, LegendEntry(text_sprite("12", TEXT_SIZE * zoom, INK), NUMBER_MEANING))
        entries[:0] = (
            LegendEntry(painter.theme.search_sprite(shape, state), name)
            for state, name in STATE_NAMES.items()
        )
    placed: list[Placed] = []
    x, line = 0, 0
    for swatch, text in entries:
        name = one_line(text, LONGEST_NAME)
        label = text_sprite(name, TEXT_SIZE * zoom, INK, "serif", anchor="lm")
        swatch_height, swatch_width = swatch.pixels.shape[:2]
        indent = swatch_width + round(TEXT_GAP * zoom)
        length = indent + label.pixels.shape[1]
        if x and x + length > width:
            x, line = 0, line + 1
        y = round((line + 0.5) * LINE_HEIGHT * zoom)
        placed.append((swatch, x - swatch.left, y - swatch.top - swatch_height // 2))
        placed.append((label, x + indent, y))
        x += length + round(ENTRY_GAP * zoom)
    return placed, round((line + 1) * LINE_HEIGHT * zoom) if placed else 0


def listed_pins(pins: Iterable[Pin]) -> list[Pin]:
    """The pins that a legend has room for, the most important first."""
    return sorted(dict.fromkeys(pins), key=lambda pin: ROLES.index(pin.role))[:MAX_PINS_LISTED]


def _heat_ramp(heat: Heat, meaning: str, zoom: float) -> Sprite:
    """A bar of the colors, with the lowest and highest value written under it."""
    width, height = max(1, round(RAMP_WIDTH * zoom)), max(1, round(RAMP_HEIGHT * zoom))
    labels = np.arange(width) * (heat.top + 1) // width
    bar = np.tile(palette.wave_colors(labels, heat.top), (height, 1, 1))
    image = Image.new("RGBA", (width, 2 * height + 2), (*FAINT_INK, 0))
    image.paste(Image.fromarray(bar))
    size, line = SMALL_TEXT_SIZE * zoom, 1.6 * height
    for text, x, anchor in (
        (heat.text(heat.lowest), 0, "lm"),
        (one_line(meaning, LONGEST_NAME), width / 2, "mm"),
        (heat.text(heat.highest), width, "rm"),
    ):
        draw_text(ImageDraw.Draw(image), (x, line), text, size, FAINT_INK, anchor=anchor)
    return sprite_of(image)
