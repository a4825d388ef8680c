"""The ink style's one table of terrain art, for pictures, the legend and Tiled maps alike."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tilewright.board import Board, Terrain
from tilewright.board.brushes import area_masks
from tilewright.board.colors import code_of
from tilewright.board.contents import MaskPlane
from tilewright.board.terrain import painting_rank
from tilewright.drawing.canvas import Sprite
from tilewright.drawing.ink import symbols
from tilewright.drawing.ink.sketch import FAINT_INK, WOOD, Sketch
from tilewright.drawing.ink.symbols import SymbolArt
from tilewright.drawing.plain import terrain_sprite
from tilewright.drawing.procedural import ColorRamp, shade
from tilewright.drawing.shape import CellShape
from tilewright.scene import Scene
from tilewright.scene.palette import rgb

GAUGE = 0.16  # half the gap between rails, in cells
STAIRS_RIM = [(-0.44, -0.44), (0.44, -0.44), (0.44, 0.44), (-0.44, 0.44), (-0.44, -0.44)]


class Liquid(NamedTuple):
    """`ramp` gives its color by the distance outside its shore, in cells."""

    ramp: ColorRamp
    # Shallows lie under all water, as its shore. What is not water is a pit, with no flagstones.
    is_water: bool = False


class CellArt(NamedTuple):
    """A sprite on each of the terrain's cells, given its mask."""

    paint: Callable[[CellShape, Terrain, int], Sprite]


# None is for walls and corridors, which show only in the outline of the floor.
TerrainArt = Liquid | CellArt | SymbolArt | None


def _rimmed_ramp(*stops: tuple[float, str], rim: str) -> ColorRamp:
    return ColorRamp(*stops, (-0.045, stops[-1][1]), (-0.02, rim), (0.02, rim), (0.045, rim, 0))


def _paint_plain(shape: CellShape, terrain: Terrain, mask: int) -> Sprite:
    return terrain_sprite(shape, terrain, mask, lettered=True)


def _paint_rails(shape: CellShape, terrain: Terrain, mask: int) -> Sprite:
    sides = shape.sides_in(mask)
    if not sides:
        return _paint_plain(shape, terrain, mask)
    sketch = Sketch.on_cell(shape)
    ends = [np.divide(shape.spokes[side], 2 * shape.size) for side in sides]
    for start, end in zip(ends, ends[1:] or [np.zeros(2)], strict=False):
        share = np.linspace(0, 1, 13)[:, None]
        track = (1 - share) ** 2 * start + share**2 * end
        heading = 2 * share * end - 2 * (1 - share) * start + 1e-9 * (end - start)
        aside = heading[:, ::-1] * (1, -1) / np.hypot(*heading.T)[:, None] * GAUGE
        for middle, reach in zip(track[2::4], 1.7 * aside[2::4], strict=True):  # the sleepers
            for width, color in ((0.13, FAINT_INK), (0.07, WOOD)):
                sketch.line(middle - reach, middle + reach, width=width, color=color)
        for sign in (-1, 1):
            sketch.line(*(track + sign * aside), width=0.04)
    return sketch.pen.sprite()


SHALLOWS = Liquid(
    _rimmed_ramp(
        (-1, "#A5CDD0"),
        (-0.34, "#B2D5D5"),
        (-0.31, "#7FAEB5"),
        (-0.28, "#B6D8D7"),
        (-0.1, "#CFE5E0"),
        rim="#2F5560",
    ),
    is_water=True,
)
WATER = ColorRamp(
    (-1, "#7FB3C0"), (-0.2, "#8BBCC6"), (-0.03, "#97C4CB"), (0, "#5C909C"), (0.04, "#5C909C", 0)
)
LAVA = _rimmed_ramp((-1, "#F6C453"), (-0.5, "#EE9440"), (-0.15, "#D9622F"), rim="#3A2420")
CHASM = _rimmed_ramp((-1, "#3A322C"), (-0.5, "#5C5042"), (-0.1, "#A3937A"), rim="#2A2420")

# By `Terrain.art`, from the bottom up. Of two symbols on one cell, only the later is drawn.
TERRAIN_ART: dict[str, TerrainArt] = {
    "wall": None,
    "corridor": None,
    "shallows": SHALLOWS,
    "water": Liquid(WATER, is_water=True),
    "lava": Liquid(LAVA),
    "chasm": Liquid(CHASM),
    "rail": CellArt(_paint_rails),
    "trap": symbols.trap,
    "door": symbols.door,
    "open_door": symbols.open_door,
    "locked_door": symbols.locked_door,
    "secret_door": symbols.secret_door,
    "stairs_up": symbols.stairs_up,
    "stairs_down": symbols.stairs_down,
}
# Any other terrain looks as it does in the plain style.
PLAIN = CellArt(_paint_plain)


def art_of(terrain: Terrain) -> TerrainArt:
    art = TERRAIN_ART.get(terrain.art, PLAIN)
    return _own_art(terrain, art) if terrain._has_own_look else art


@lru_cache(maxsize=256)
def _own_art(terrain: Terrain, model: TerrainArt) -> TerrainArt:
    """A pool or a symbol takes the user's color. Anything else is drawn as in the plain style."""
    if terrain._picture or not isinstance(model, Liquid | SymbolArt):
        return PLAIN
    color = rgb(terrain.color)
    if isinstance(model, Liquid):
        deep, pale, rim = (code_of(shade(color, light)) for light in (1, 1.15, 0.45))
        return model._replace(ramp=_rimmed_ramp((-0.6, deep), (-0.1, pale), rim=rim))

    def paint(sketch: Sketch, text: str) -> None:
        sketch.box(0, 0, 0.46, 0.46, color, rim=0)
        model.paint(sketch, text)
        if "stairs" in terrain.tags:  # whose steps cover the box
            sketch.line(*STAIRS_RIM, width=0.12, color=color)

    return model._replace(label=terrain.name.replace("_", " ").capitalize(), paint=paint)


def terrain_layers(board: Board) -> dict[Terrain, TerrainArt]:
    """The terrains that are on a board, with their art.

    Those of one sort of art come in the order that they are drawn: that of the table, but for
    `CellArt`, which keeps the board's painting order.
    """
    ranks = {
        name: rank
        for rank, (name, art) in enumerate(TERRAIN_ART.items())
        if not isinstance(art, CellArt)
    }
    present = [board.terrains[name] for name in board.layers()]
    present.sort(key=lambda terrain: ranks.get(terrain.art, len(TERRAIN_ART)))
    return {terrain: art_of(terrain) for terrain in present}


def masks_clear_of_liquids(scene: Scene, terrain: Terrain) -> MaskPlane:
    """Liquids are drawn first, so an area must leave out those that lie over it."""
    board, part = scene.board, scene.part
    if terrain.kind != "area" or not (liquids := scene.fact(_liquids_over, terrain)):
        return board.masks(terrain.name)
    is_clear = part.board.masks(terrain.name) != 0
    for name in liquids:
        is_clear &= part.board.masks(name) == 0
    return part.spread(area_masks(part.board.grid, is_clear, board.edges == "continue"))


def _liquids_over(board: Board, terrain: Terrain) -> list[str]:
    """Those that cover some of its cells."""
    return [
        other.name
        for other, masks in board._planes()
        if isinstance(art_of(other), Liquid)
        and painting_rank(other) > painting_rank(terrain)
        and np.logical_and(board.masks(terrain.name), masks).any()
    ]
