"""The legend under a map: the wave's color scale, and then the style's own entries."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw

from tilewright.drawing.canvas import Canvas, Sprite, sprite_of
from tilewright.drawing.captions import heat_meaning
from tilewright.drawing.lettering import font, lettered, one_line
from tilewright.drawing.style import LegendEntry, MapPainter
from tilewright.scene import palette
from tilewright.scene.heat import Heat
from tilewright.scene.scene import ROLES, Pin, Scene

# Pixels, at zoom 1.
TEXT_SIZE, SMALL_TEXT_SIZE = 14, 11
SWATCH = 26
RAMP_WIDTH, RAMP_HEIGHT = 240, 16
TEXT_GAP, ENTRY_GAP = 8, 26
LINE_HEIGHT = 42

MOST_PINS_LISTED = 16
LONGEST_NAME = 24


class Legend:
    """Entries flow left to right in lines of at most `width`."""

    def __init__(self, scene: Scene, painter: MapPainter, width: int, zoom: float) -> None:
        entries = list(painter.legend(zoom))
        if scene.heat is not None and painter.shows_heat:
            entries.insert(0, LegendEntry(_heat_ramp(scene.heat, heat_meaning(scene), zoom)))
        self._placed: list[tuple[Sprite, int, int]] = []
        x, line = 0, 0
        for swatch, text in entries:
            name = one_line(text, LONGEST_NAME)
            label = lettered(name, TEXT_SIZE * zoom, palette.INK, anchor="lm")
            swatch_height, swatch_width = swatch.pixels.shape[:2]
            indent = swatch_width + round(TEXT_GAP * zoom)
            length = indent + label.pixels.shape[1]
            if x and x + length > width:
                x, line = 0, line + 1
            y = round((line + 0.5) * LINE_HEIGHT * zoom)
            self._placed.append((swatch, x - swatch.left, y - swatch.top - swatch_height // 2))
            self._placed.append((label, x + indent, y))
            x += length + round(ENTRY_GAP * zoom)
        self.height = round((line + 1) * LINE_HEIGHT * zoom) if self._placed else 0

    def paint(self, canvas: Canvas, top: int) -> None:
        for sprite, x, y in self._placed:
            canvas.press(sprite, x, top + y)


def listed_pins(pins: Iterable[Pin]) -> list[Pin]:
    """The pins that a legend has room for, the most important first."""
    return sorted(dict.fromkeys(pins), key=lambda pin: ROLES.index(pin.role))[:MOST_PINS_LISTED]


def _heat_ramp(heat: Heat, meaning: str, zoom: float) -> Sprite:
    """A bar of the colors, with the lowest and highest value written under it."""
    width, height = max(1, round(RAMP_WIDTH * zoom)), max(1, round(RAMP_HEIGHT * zoom))
    labels = np.arange(width) * (heat.top + 1) // width
    bar = np.tile(palette.wave_colors(labels, heat.top), (height, 1, 1))
    image = Image.new("RGBA", (width, 2 * height + 2), (*palette.FAINT_INK, 0))
    image.paste(Image.fromarray(bar))
    lettering, line = font(SMALL_TEXT_SIZE * zoom), 1.6 * height
    for text, x, anchor in (
        (heat.text(heat.lowest), 0, "lm"),
        (one_line(meaning, LONGEST_NAME), width / 2, "mm"),
        (heat.text(heat.highest), width, "rm"),
    ):
        ImageDraw.Draw(image).text((x, line), text, palette.FAINT_INK, lettering, anchor=anchor)
    return sprite_of(image)
