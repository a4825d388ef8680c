"""A wave or a field as a heat map: a shade and a number on each cell."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.routing import Field, Wave
from tilewright.scene.palette import WAVE_SHADES


class Heat(NamedTuple):
    """`levels` run from 0 to `top`, and are -1 on the cells that were not reached."""

    levels: NDArray[np.int32]
    top: int
    values: NDArray[Any]
    lowest: float
    highest: float
    is_integer: bool

    @classmethod
    def of(cls, result: Wave | Field) -> "Heat":
        if isinstance(result, Wave):
            return cls(
                levels=result.labels,
                top=result.last_round,
                values=result.labels,
                lowest=0,
                highest=result.last_round,
                is_integer=True,
            )
        costs = result.cost[result.mask]
        lowest, highest = float(costs.min()), float(costs.max())
        levels = np.full(result.grid.shape, -1, np.int32)
        levels[result.mask] = (costs - lowest) / (highest - lowest or 1) * (WAVE_SHADES - 1)
        is_integer = bool((costs == costs.round()).all())
        return cls(levels, WAVE_SHADES - 1, result.cost, lowest, highest, is_integer)

    def text(self, value: float) -> str:
        """A value, short enough for a cell."""
        return f"{value:.0f}" if self.is_integer or abs(value) >= 9.95 else f"{value:.2g}"

    @property
    def longest_text(self) -> int:
        fraction = 0 if self.is_integer else len("0.00" if self.highest < 1 else "0.0")
        return max(len(self.text(self.lowest)), len(self.text(self.highest)), fraction)
