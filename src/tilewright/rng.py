"""Seeded integer randomness that is the same on every platform and NumPy version.

Draw number n of a stream is a pure function of the stream's key and n (the SplitMix64 mixer), so
a whole array of draws equals the same draws made one by one. Each stage of a generator has its
own stream, so a change to one stage leaves the others' draws alone.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, whole_number

Item = TypeVar("Item")
Word = TypeVar("Word", int, NDArray[Any])

WORD_MASK = 2**64 - 1
LARGEST_SEED = WORD_MASK
LARGEST_RANGE = 2**32
GOLDEN_GAMMA = 0x9E3779B97F4A7C15
MIX_MULTIPLIERS = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
# A chance is decided on as many bits as a float holds exactly.
CHANCE_BITS = 53


def _mix(state: Word) -> Word:
    state = (state ^ (state >> 30)) * MIX_MULTIPLIERS[0] & WORD_MASK
    state = (state ^ (state >> 27)) * MIX_MULTIPLIERS[1] & WORD_MASK
    mixed: Word = state ^ (state >> 31)
    return mixed


def _scale(word: Word, count: int) -> Word:
    """The integer part of word × count / 2⁶⁴, in halves so that 64 bits are enough."""
    if type(count) is not int:  # a NumPy integer would overflow
        count = whole_number("The number of values to draw from", count)
    if not 1 <= count <= LARGEST_RANGE:
        raise InputError(f"Cannot draw one of {count} values: give 1 to {LARGEST_RANGE}.")
    scaled: Word = ((word >> 32) * count + ((word & 0xFFFFFFFF) * count >> 32)) >> 32
    return scaled


def _threshold(probability: float) -> int:
    if not 0 <= probability <= 1:
        if math.isnan(probability):
            raise InputError("A probability cannot be nan: give a number from 0 to 1.")
        probability = 1 if probability > 1 else 0
    return int(math.ldexp(probability, CHANCE_BITS))


class Rng:
    """A stream of random draws.

    >>> rooms = Rng(7).stage("rooms")
    >>> rooms.between(1, 6) == Rng(7).stage("rooms").between(1, 6)
    True
    """

    def __init__(self, seed: int, stage: str = "") -> None:
        self.seed = whole_number("The seed", seed, least=0)
        if self.seed > LARGEST_SEED:
            raise InputError(f"The seed {seed} is too large: use 0 to {LARGEST_SEED}.")
        self._stage = stage
        import hashlib  # slow to import, and programs that only route do not need it

        digest = hashlib.blake2b(f"{self.seed}{stage}".encode(), digest_size=8).digest()
        self._state = int.from_bytes(digest, "little")

    def stage(self, name: str) -> "Rng":
        """A separate stream, the same however much has been drawn from this one."""
        return Rng(self.seed, f"{self._stage}/{name}")

    def below(self, count: int) -> int:
        """One of 0 to `count` − 1."""
        return _scale(self._word(), count)

    def between(self, low: int, high: int) -> int:
        """One of `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def chance(self, probability: float) -> bool:
        """True with this `probability`."""
        return self._word() >> (64 - CHANCE_BITS) < _threshold(probability)

    def choice(self, items: Sequence[Item]) -> Item:
        """One of `items`."""
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        """`items` in a random order."""
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order

    def below_each(self, count: int, shape: tuple[int, ...]) -> NDArray[np.uint64]:
        """An array of `shape`, of draws below `count`, in reading order."""
        return _scale(self._words(shape), count)

    def chance_each(self, probability: float, shape: tuple[int, ...]) -> NDArray[np.bool_]:
        """An array of `shape`, of draws that are true with this `probability`, in reading order."""
        return self._words(shape) >> (64 - CHANCE_BITS) < np.uint64(_threshold(probability))

    def __repr__(self) -> str:
        stage = f", stage {self._stage[1:]}" if self._stage else ""
        return f"<Rng of seed {self.seed}{stage}>"

    def _word(self) -> int:
        self._state = (self._state + GOLDEN_GAMMA) & WORD_MASK
        return _mix(self._state)

    def _words(self, shape: tuple[int, ...]) -> NDArray[np.uint64]:
        count = math.prod(shape)
        counters = np.arange(1, count + 1, dtype=np.uint64)
        states = counters * np.uint64(GOLDEN_GAMMA) + np.uint64(self._state)
        self._state = (self._state + count * GOLDEN_GAMMA) & WORD_MASK
        return _mix(states).reshape(shape)
