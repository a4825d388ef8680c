"""The legend under a map: the wave's color scale, then markers, terrains and routes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from tilewright.drawing import flat, palette
from tilewright.drawing.captions import cost_in_words, heat_meaning
from tilewright.drawing.heat import Heat
from tilewright.drawing.pen import Pen, Stamp, font
from tilewright.drawing.plain import pins
from tilewright.drawing.plain.shape import CellShape
from tilewright.drawing.plain.sprites import terrain_sprite
from tilewright.drawing.scene import ROLES, Scene

# Pixels, at zoom 1.
TEXT_SIZE, SMALL_TEXT_SIZE = 14, 11
SWATCH = 26
RAMP_WIDTH, RAMP_HEIGHT = 240, 16
TEXT_GAP, ENTRY_GAP = 8, 26
LINE_HEIGHT = 42

MOST_MARKERS_LISTED = 16
LONGEST_NAME = 24


class Entry(NamedTuple):
    picture: Stamp
    text: str = ""


class Legend:
    """Entries flow left to right in lines of at most `width`."""

    def __init__(self, scene: Scene, width: int, zoom: float) -> None:
        self._zoom = zoom
        self._font = font(TEXT_SIZE * zoom)
        self._placed: list[tuple[Entry, int, int]] = []
        x, line = 0.0, 0
        for entry in _entries(scene, zoom):
            length = entry.picture.image.width + TEXT_GAP * zoom + self._font.getlength(entry.text)
            if x and x + length > width:
                x, line = 0, line + 1
            self._placed.append((entry, round(x), round((line + 0.5) * LINE_HEIGHT * zoom)))
            x += length + ENTRY_GAP * zoom
        self.height = round((line + 1) * LINE_HEIGHT * zoom) if self._placed else 0

    def draw(self, picture: Image.Image, left: int, top: int) -> None:
        for (stamp, text), x, y in self._placed:
            image = stamp.image
            picture.paste(image, (left + x, top + y - image.height // 2), image)
            after = (left + x + image.width + TEXT_GAP * self._zoom, top + y)
            ImageDraw.Draw(picture).text(after, text, palette.INK, self._font, anchor="lm")


def _entries(scene: Scene, zoom: float) -> Iterator[Entry]:
    board = scene.board
    if scene.heat is not None:
        yield Entry(_heat_ramp(scene.heat, heat_meaning(scene), zoom))
    radius = SWATCH * zoom / 2
    shown = sorted(dict.fromkeys(scene.pins().values()), key=lambda pin: ROLES.index(pin.role))
    for pin in shown[:MOST_MARKERS_LISTED]:
        pen = Pen(radius * pins.REACH)
        pins.draw_pin(pen, pin, radius)
        yield Entry(pen.stamp(), _shortened(pin.meaning))
    shape = CellShape.of_size(board.grid, SWATCH * zoom)
    for name in board.layers():
        terrain = board.terrains[name]
        through = 1 | 1 << board.grid.opposite_side(0)
        mask = {"area": board.grid.center_mask, "line": through, "side": 1}[terrain.kind]
        sprite = terrain_sprite(shape, terrain, mask, lettered=True)
        yield Entry(sprite, _shortened(name.replace("_", " ")))
    costs = flat.own_costs(board)
    if costs is not None and np.isfinite(costs).any():
        pen = shape.pen()
        pen.polygon(shape.outline, flat.DEAREST_GROUND)
        yield Entry(pen.stamp(), f"cost {cost_in_words(costs[np.isfinite(costs)].max())}")
    if scene.sight is not None:
        pen = shape.pen()
        pen.polygon(shape.outline, palette.mixed(palette.FLOOR, palette.FOG, palette.FOG_OPACITY))
        yield Entry(pen.stamp(), "out of sight")
    if scene.routes:
        yield Entry(_route_swatch(radius), "route" if len(scene.routes) == 1 else "routes")


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def _route_swatch(radius: float) -> Stamp:
    pen = Pen(2 * radius)
    for color, width in ((palette.INK, 0.7), (palette.ROUTE_COLORS[0], 0.42)):
        pen.line([(-1.4 * radius, 0), (1.4 * radius, 0)], radius * width, color)
    return pen.stamp()


def _heat_ramp(heat: Heat, meaning: str, zoom: float) -> Stamp:
    """A bar of the colors, with the lowest and highest value written under it."""
    width, height = max(1, round(RAMP_WIDTH * zoom)), max(1, round(RAMP_HEIGHT * zoom))
    labels = np.arange(width) * (heat.top + 1) // width
    bar = np.tile(palette.wave_colors(labels, heat.top), (height, 1, 1))
    image = Image.new("RGBA", (width, 2 * height + 2), palette.PAPER)
    image.paste(Image.fromarray(bar))
    lettering, line = font(SMALL_TEXT_SIZE * zoom), 1.6 * height
    texts = ((heat.text(heat.lowest), 0, "lm"), (_shortened(meaning), width / 2, "mm"))
    for text, x, anchor in (*texts, (heat.text(heat.highest), width, "rm")):
        ImageDraw.Draw(image).text((x, line), text, palette.FAINT_INK, lettering, anchor=anchor)
    return Stamp(image, 0, 0)
