"""Numbers over a map as shades: a wave, a field, a search, or the user's own."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.grid import Flags
from tilewright.routing import Field, Wave
from tilewright.routing.search import VISITED, Search
from tilewright.scene.palette import WAVE_SHADES


class Heat(NamedTuple):
    """A heat map: a shade and a number on each cell.

    `levels` run from 0 to `top`, and are -1 on the cells that were not reached.
    """

    levels: NDArray[np.int32]
    top: int
    values: NDArray[Any]
    lowest: float
    highest: float
    is_integer: bool

    @classmethod
    def of(cls, result: Wave | Field | Search, within: Flags | None = None) -> "Heat":
        """Cells that are not `within` count as not reached, even for the range of the shades."""
        if isinstance(result, Wave):
            labels = result.labels if within is None else np.where(within, result.labels, -1)
            last = result.last_round if within is None else max(int(labels.max()), 0)
            return cls(labels, last, labels, lowest=0, highest=last, is_integer=True)
        if isinstance(result, Field):
            values, mask = result.cost, result.mask
        else:
            values, mask = result._priorities(), result._states() == VISITED
        return cls.of_values(values, mask if within is None else mask & within)

    @classmethod
    def of_values(cls, values: NDArray[Any], mask: Flags) -> "Heat":
        shown = values[mask]
        lowest, highest = (float(shown.min()), float(shown.max())) if len(shown) else (0.0, 0.0)
        levels = np.full(mask.shape, -1, np.int32)
        # Halved, as the span of two huge numbers may be too large for a float.
        shares = (shown / 2 - lowest / 2) / (highest / 2 - lowest / 2 or 1)
        levels[mask] = shares * (WAVE_SHADES - 1)
        is_integer = bool((shown == shown.round()).all())
        return cls(levels, WAVE_SHADES - 1, values, lowest, highest, is_integer)

    def text(self, value: float) -> str:
        return f"{value:.0f}" if self.is_integer else short_number(value)

    @property
    def longest_text(self) -> int:
        fraction = 0 if self.is_integer else len("0.00" if self.highest < 1 else "0.0")
        return max(len(self.text(self.lowest)), len(self.text(self.highest)), fraction)


def short_number(value: float) -> str:
    """Short enough for a cell."""
    return f"{value:.0f}" if abs(value) >= 9.95 else f"{value:.2g}"
