"""A color and a number for each cell in view. The page draws them over the picture."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.canvas import Box
from tilewright.drawing.shape import CellShape
from tilewright.scene import palette
from tilewright.scene.heat import Heat
from tilewright.studio.painter import Frame, View

Part = tuple[slice, slice]

MOST_CELLS_SENT = 2**18
HEAT_OPACITY = 170
SHADOW, DARKNESS = (24, 26, 38, 150), (24, 26, 38, 255)


class Overlay(NamedTuple):
    """`shade` gives the RGBA and the numbers of a part of the map. NaN is no number."""

    shade: Callable[[Part], tuple[NDArray[np.uint8], NDArray[Any] | None]]


def heat_overlay(heat: Heat) -> Overlay:
    def shade(part: Part) -> tuple[NDArray[np.uint8], NDArray[Any]]:
        levels = heat.levels[part]
        opacity = (levels >= 0)[..., None] * np.uint8(HEAT_OPACITY)
        colors = palette.wave_colors(levels.clip(0), heat.top)
        return np.concatenate([colors, opacity], axis=-1), np.where(
            levels >= 0, heat.values[part], np.nan
        )

    return Overlay(shade)


def fog_overlay(is_seen: NDArray[np.bool_], is_known: NDArray[np.bool_] | None = None) -> Overlay:
    """Cells out of sight are dim, and those that are not even known are black."""
    fogs = np.array([DARKNESS, SHADOW, (0, 0, 0, 0)], np.uint8)

    def shade(part: Part) -> tuple[NDArray[np.uint8], None]:
        known = 1 if is_known is None else is_known[part].astype(int)
        return fogs[np.where(is_seen[part], 2, known)], None

    return Overlay(shade)


def frame_of(overlay: Overlay | None, plan: CellShape, view: View) -> Frame:
    """With half a view to spare on every side. A very large view is sampled."""
    left, top, right, bottom = map(int, view.box)
    spare = max(right - left, bottom - top) // 2
    window = plan.cells_under(Box(left, top, right, bottom), spare)
    if overlay is None or not window.area:
        return Frame({"type": "overlay", "window": None})
    stride = math.ceil(math.sqrt(window.area / MOST_CELLS_SENT))
    colors, numbers = overlay.shade(
        np.s_[window.top : window.bottom : stride, window.left : window.right : stride]
    )
    heading = {"type": "overlay", "window": window, "stride": stride, "shape": colors.shape[:2]}
    return Frame(
        heading, colors.tobytes() + (b"" if numbers is None else numbers.astype("<f4").tobytes())
    )
