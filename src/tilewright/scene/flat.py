"""A scene as one color and one glyph for each cell, for text, spreadsheets and small diagrams."""

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.routing import Router
from tilewright.scene import Scene, palette

Part = tuple[slice, slice]
Kinds = tuple[str, ...]

AREAS_AND_LINES = ("area", "line")
EVERYWHERE: Part = (slice(None), slice(None))
COSTLIEST_GROUND = palette.rgb("#B89A6A")
BLOCKED_SHADE = 0.65
COST_DIGITS = range(2, 10)


def ground_colors(
    board: Board, part: Part = EVERYWHERE, span: tuple[float, float] | None = None
) -> NDArray[np.uint8]:
    """Bare floor, darker where a cell has an entry cost of its own.

    The shades cover the costs in `part`, unless the `cost_span` of a larger map is given.
    """
    colors = np.full((*board.has_attribute(ENTRY_COST)[part].shape, 3), palette.FLOOR, np.uint8)
    costs = own_costs(board, part)
    if costs is not None:
        is_priced, weights = _weights(costs)
        least, spread = span or (weights.min(), np.ptp(weights))
        shares = ((weights - least) / (spread or 1)).clip(0, 1)
        colors[:] = colors + shares[..., None] * np.subtract(COSTLIEST_GROUND, palette.FLOOR)
        colors[~is_priced] = palette.WALL_COLOR
    return colors


def _weights(costs: NDArray[np.float64]) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    is_priced = np.isfinite(costs) & (costs > 0)
    return is_priced, np.log(costs, where=is_priced, out=np.zeros(costs.shape))


def cost_span(board: Board) -> tuple[float, float] | None:
    """The least logarithm of a cell's cost, and how much more the greatest is."""
    if (costs := own_costs(board)) is None:
        return None
    weights = _weights(costs)[1]
    return float(weights.min()), float(np.ptp(weights))


def own_costs(board: Board, part: Part = EVERYWHERE) -> NDArray[np.float64] | None:
    """Each cell's base cost, if the board has any other than 1."""
    if ENTRY_COST not in board.attribute_names:
        return None
    return np.where(board.has_attribute(ENTRY_COST)[part], board.attribute(ENTRY_COST)[part], 1.0)


def paint_terrain(
    colors: NDArray[np.uint8], board: Board, part: Part = EVERYWHERE, kinds: Kinds = AREAS_AND_LINES
) -> None:
    """Color each cell as its topmost terrain. Sides are too thin to show."""
    for name, masks in board.layers().items():
        if board.terrains[name].kind in kinds:
            colors[masks[part] != 0] = palette.color_of(board.terrains[name])


def diagram_colors(scene: Scene, kinds: Kinds = AREAS_AND_LINES) -> NDArray[np.uint8]:
    """Ground and terrain. Blocked cells are darkened, or water would look like a wave's blue."""
    colors = ground_colors(scene.board)
    paint_terrain(colors, scene.board, kinds=kinds)
    search = scene.wave or scene.field or next(iter(scene.searches), None)
    if search is not None:
        is_blocked = ~Router(scene.board, search.movement).free_cells()
        wall = np.array(palette.WALL_COLOR)
        colors[is_blocked] = colors[is_blocked] + (wall - colors[is_blocked]) * BLOCKED_SHADE
    return colors


def paint_heat(colors: NDArray[np.uint8], scene: Scene, part: Part = EVERYWHERE) -> None:
    if scene.heat is not None:
        levels = scene.heat.levels[part]
        colors[levels >= 0] = palette.wave_colors(levels[levels >= 0], scene.heat.top)


def paint_tints(colors: NDArray[np.uint8], scene: Scene, part: Part = EVERYWHERE) -> None:
    """Each cell is half its own color, and half the tint's."""
    for tint in scene.tints:
        values = tint._heat.levels[part] if tint._is_heat else tint._values[part]
        keys, which = np.unique(values[values >= 0], return_inverse=True)
        if tint._is_heat:
            shades = palette.wave_colors(keys, tint._heat.top, palette.WARM_COLORS)
        else:
            shades = np.array(list(map(tint._color_of, keys.tolist())), np.uint8).reshape(-1, 3)
        colors[values >= 0] = colors[values >= 0] // 2 + shades[which] // 2


def terrain_glyphs(board: Board, part: Part = EVERYWHERE) -> NDArray[np.str_]:
    """The character of each cell's topmost terrain, or the digit of its entry cost."""
    glyphs = np.full(board.has_attribute(ENTRY_COST)[part].shape, palette.FLOOR_GLYPH)
    costs = own_costs(board, part)
    if costs is not None:
        for digit in COST_DIGITS:
            glyphs[costs == digit] = str(digit)
    for name, masks in board.layers().items():
        if board.terrains[name].kind != "side":
            glyphs[masks[part] != 0] = board.terrains[name].glyph
    return glyphs
