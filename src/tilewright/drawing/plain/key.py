"""The plain style's entries in the legend: markers, terrains and overlays."""

from collections.abc import Iterator

import numpy as np

from tilewright.drawing import badges, flat
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.captions import cost_in_words
from tilewright.drawing.legend import SWATCH, listed_pins
from tilewright.drawing.pen import Pen
from tilewright.drawing.plain.sprites import terrain_sprite
from tilewright.drawing.shape import CellShape
from tilewright.drawing.style import LegendEntry
from tilewright.scene import Scene, palette


def legend_entries(scene: Scene, zoom: float) -> Iterator[LegendEntry]:
    board = scene.board
    radius = SWATCH * zoom / 2
    for pin in listed_pins(scene.pins().values()):
        pen = Pen(radius * badges.REACH)
        badges.draw_pin(pen, pin, radius)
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
        fogged = palette.mixed(palette.FLOOR, palette.FOG, palette.FOG_OPACITY)
        yield LegendEntry(shape.swatch(fogged), "out of sight")
    if scene.routes:
        yield LegendEntry(_route_swatch(radius), "route" if len(scene.routes) == 1 else "routes")


def _route_swatch(radius: float) -> Sprite:
    pen = Pen(2 * radius)
    for color, width in ((palette.INK, 0.7), (palette.ROUTE_COLORS[0], 0.42)):
        pen.line([(-1.4 * radius, 0), (1.4 * radius, 0)], radius * width, color)
    return pen.sprite()
