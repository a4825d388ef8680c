"""Chance for painters. A sprite's name decides it, so the sprite is the same every time."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilewright.rng import Rng

FINENESS = 2**24
MIXERS = (0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D)


class Dice(Rng):
    def __init__(self, *name: object) -> None:
        super().__init__(0, repr(name))

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.below(FINENESS) / FINENESS

    def sway(self, most: float) -> float:
        return self.uniform(-most, most)

    def sways(self, most: float, *shape: int) -> NDArray[np.float64]:
        return (self.below_each(FINENESS, shape) * (2 / FINENESS) - 1) * most


def lots(rows: NDArray[Any], cols: NDArray[Any], name: str, count: int) -> NDArray[np.int64]:
    """One of 0 to `count` − 1 for each cell, which depends on its place and the name alone."""
    first, second, third = MIXERS
    mixed = rows.astype(np.int64) * first + cols.astype(np.int64) * second
    word = (mixed + zlib.crc32(name.encode())).astype(np.uint32)
    for mixer in (third, first):
        word = (word ^ word >> 15) * np.uint32(mixer)
    return (word >> 16).astype(np.int64) % count
