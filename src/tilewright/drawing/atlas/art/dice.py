"""Chance for painters. A sprite's name decides it, so the sprite is the same every time."""

import numpy as np
from numpy.typing import NDArray

from tilewright.rng import Rng

FINENESS = 2**24


class Dice(Rng):
    def __init__(self, *name: object) -> None:
        super().__init__(0, repr(name))

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.below(FINENESS) / FINENESS

    def sway(self, most: float) -> float:
        return self.uniform(-most, most)

    def sways(self, most: float, *shape: int) -> NDArray[np.float64]:
        return (self.below_each(FINENESS, shape) * (2 / FINENESS) - 1) * most
