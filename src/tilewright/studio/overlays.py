"""The colors and numbers that lie over the map's cells: heat, fog, and what players do not see."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.board.secrets import secret_features
from tilewright.drawing.canvas import Box
from tilewright.drawing.shape import CellShape
from tilewright.editor import table
from tilewright.editor.trips import Answer
from tilewright.errors import InputError
from tilewright.grid import Flags
from tilewright.routing import Field, Wave
from tilewright.scene import palette
from tilewright.scene.heat import Heat
from tilewright.scene.players import players_view, secret_ways
from tilewright.sight import Sight
from tilewright.studio.messages import Frame, Json, View

Slices = tuple[slice, slice]
# Gives the RGBA of each cell in a part of the map, and any numbers. NaN is no number.
Shader = Callable[[Slices], tuple[NDArray[np.uint8], NDArray[Any] | None]]

MAX_CELLS_SHADED = 2**18
HEAT_OPACITY, LEGEND_COLORS = 170, 8
# For cells that were never seen, that are out of sight, and that are in sight.
FOG_COLORS = np.array([(24, 26, 38, 255), (24, 26, 38, 150), (0, 0, 0, 0)], np.uint8)
# What marks cells for the game master, who still sees through it.
VEIL, SECRET_TINT = (24, 26, 38, 140), (150, 80, 220, 105)


def shader_of(answer: Answer) -> tuple[Shader | None, Json | None]:
    """With the legend of its colors, if it needs one."""
    for result in answer.results:
        if isinstance(result, Sight):
            return fog_shader(result.mask), None
        if isinstance(result, Wave | Field):
            heat = Heat.of(result)
            colors = palette.wave_colors(range(LEGEND_COLORS), LEGEND_COLORS - 1)
            return _heat_shader(heat), {
                "label": "Steps" if isinstance(result, Wave) else "Cost",
                "ends": [heat.text(heat.lowest), heat.text(heat.highest)],
                "colors": [f"#{bytes(color).hex()}" for color in colors],
            }
    return None, None


def _heat_shader(heat: Heat) -> Shader:
    def shade(part: Slices) -> tuple[NDArray[np.uint8], NDArray[Any]]:
        levels = heat.levels[part]
        opacity = (levels >= 0)[..., None] * np.uint8(HEAT_OPACITY)
        colors = np.concatenate([palette.wave_colors(levels.clip(0), heat.top), opacity], axis=-1)
        return colors, np.where(levels >= 0, heat.values[part], np.nan)

    return shade


def fog_shader(is_seen: Flags, is_known: Flags | None = None) -> Shader:
    def shade(part: Slices) -> tuple[NDArray[np.uint8], None]:
        known = 1 if is_known is None else is_known[part].astype(int)
        return FOG_COLORS[np.where(is_seen[part], 2, known)], None

    return shade


def _tint(is_tinted: Flags, color: tuple[int, ...]) -> Shader:
    return lambda part: (np.where(is_tinted[part][..., None], color, 0).astype(np.uint8), None)


def veil_shader(board: Board) -> Shader | None:
    revealed = table.revealed_cells(board)
    return None if revealed is None else _tint(~revealed, VEIL)


def secrets_shader(board: Board) -> Shader:
    try:
        is_hidden = players_view(board).is_hidden.copy()
    except InputError:  # nothing says yet where players come in, which the problems tell
        is_hidden = secret_ways(board)
    for place in board.places:
        is_hidden[place.cell] |= place.secret
    return _tint(is_hidden | secret_features(board), SECRET_TINT)


def overlay_frame(shader: Shader | None, shape: CellShape, view: View) -> Frame:
    """The cells in view, with half a view to spare on every side. A very large view is sampled."""
    left, top, right, bottom = map(int, view.box)
    spare = max(right - left, bottom - top) // 2
    window = shape.cells_under(Box(left, top, right, bottom), spare)
    if shader is None or not window.area:
        return Frame({"type": "overlay", "window": None})
    stride = math.ceil(math.sqrt(window.area / MAX_CELLS_SHADED))
    colors, numbers = shader(
        np.s_[window.top : window.bottom : stride, window.left : window.right : stride]
    )
    header = {"type": "overlay", "window": window, "stride": stride, "shape": colors.shape[:2]}
    payload = colors.tobytes() + (b"" if numbers is None else numbers.astype("<f4").tobytes())
    return Frame(header, payload)
