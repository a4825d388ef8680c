"""A world's places, and the whole-number arithmetic that the stages share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilewright._kernels import noise, priority_flood
from tilewright.generators.places import Flags, Places, Tree
from tilewright.grid import Grid
from tilewright.grid.grid import NOWHERE
from tilewright.grid.hex_sides import SIDES
from tilewright.rng import Rng

# One value for each place.
Numbers = NDArray[np.int64]

FAR = 2**30
# Positions are in hundredths of the step between neighbors.
STEP = 100
LANE = 87
# The top of a ranking, and the standard deviation of noise.
WHOLE = 1000


def best_first(scores: NDArray[Any], among: Flags) -> Numbers:
    """The chosen hexes from the highest score down, and in reading order where equal."""
    hexes = np.flatnonzero(among)
    return hexes[np.argsort(-scores[hexes], kind="stable")].astype(np.int64)


def ranks(values: NDArray[Any], among: Flags) -> Numbers:
    """Each chosen hex's place among them, from 0 for the lowest to under `WHOLE`."""
    rising = best_first(-values, among)
    places = np.zeros(len(values), np.int64)
    places[rising] = np.arange(len(rising), dtype=np.int64) * WHOLE // max(1, len(rising))
    return places


@dataclass(frozen=True, eq=False)
class Flood(Tree):
    """`levels` is `FAR` where it never came."""

    levels: Numbers


class Chart(Places):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self.is_edge: Flags = self.neighbors.min(axis=1) == NOWHERE
        rows, cols = np.divmod(np.arange(self.count, dtype=np.int32), grid.cols)
        stagger = grid.shift(rows, cols) * (STEP // 2)
        if grid.arrangement.staggers_rows:
            xs, ys = cols * STEP + stagger, rows * LANE
        else:
            xs, ys = cols * LANE, rows * STEP + stagger
        self.xs, self.ys = xs.astype(np.int64), ys.astype(np.int64)
        self.width, self.height = int(xs.max()), int(ys.max())

    # Single hexes

    def around(self, place: int) -> list[int]:
        return [other for other in self.neighbors[place].tolist() if other != NOWHERE]

    def side_toward(self, place: int, other: int) -> int:
        side: int = self.neighbors[place].tolist().index(other)
        return side

    def nearby(self, place: int, steps: int) -> Numbers:
        """The hexes whose centers are within about this many steps, in reading order."""
        rows, cols = self.grid.shape
        row, col = self.cell(place)
        span = steps * STEP // LANE + 1
        block = np.add.outer(
            np.arange(max(0, row - span), min(rows, row + span + 1), dtype=np.int64) * cols,
            np.arange(max(0, col - span), min(cols, col + span + 1), dtype=np.int64),
        ).ravel()
        radius = steps * STEP + STEP // 10
        within: Numbers = block[self.squared_gap(block, place) <= radius * radius]
        return within

    def squared_gap(self, places: Numbers, place: int) -> Numbers:
        gap: Numbers = (self.xs[places] - self.xs[place]) ** 2
        gap += (self.ys[places] - self.ys[place]) ** 2
        return gap

    def spaced_out(self, candidates: Numbers, steps: int) -> Iterator[int]:
        """Each candidate in turn that lies farther than `steps` from those before it."""
        is_crowded = np.zeros(self.count, bool)
        for place in candidates.tolist():
            if not is_crowded[place]:
                is_crowded[self.nearby(place, steps)] = True
                yield place

    # The whole map

    def flags(self, places: ArrayLike) -> Flags:
        is_listed = np.zeros(self.count, bool)
        is_listed[np.asarray(places, np.int64)] = True
        return is_listed

    def across(self, values: NDArray[Any], side: int, outside: Any) -> NDArray[Any]:
        """The value of each hex's neighbor on one side."""
        return self.grid.neighbor_plane(self.plane(values), side, outside=outside).ravel()

    def count_around(self, flags: Flags) -> Numbers:
        counts = np.zeros(self.count, np.int8)
        for side in range(SIDES):
            counts += self.across(flags, side, False)
        return counts.astype(np.int64)

    def grown(self, flags: Flags, steps: int = 1) -> Flags:
        for _ in range(steps):
            flags = flags | (self.count_around(flags) > 0)
        return flags

    def without_specks(self, flags: Flags) -> Flags:
        """Drop lone hexes, and fill the holes that are all but surrounded."""
        company = self.count_around(flags)
        return np.where(flags, company > 0, company >= SIDES - 1)

    def smoothed(self, values: Numbers, times: int = 1) -> Numbers:
        for _ in range(times):
            total = values.copy()
            for side in range(SIDES):
                is_off_map = self.neighbors[:, side] == NOWHERE
                total += np.where(is_off_map, values, self.across(values, side, 0))
            values = total // (SIDES + 1)
        return values

    def dice(self, rng: Rng, sides: int) -> Numbers:
        return rng.below_each(sides, (self.count,)).astype(np.int64)

    def noise(self, rng: Rng, wavelength: int, octaves: int = 2) -> Numbers:
        """Smooth noise around 0, whose largest features are `wavelength` apart."""
        xs, ys = self.xs.astype(np.int32), self.ys.astype(np.int32)
        return noise.noise(xs, ys, rng.below(2**32), wavelength, octaves).astype(np.int64)

    def flood(
        self,
        sources: Flags,
        *,
        floors: ArrayLike = 0,
        rises: ArrayLike = 1,
        neighbors: NDArray[np.int32] | None = None,
    ) -> Flood:
        """Each hex's level is its rise above the one it is reached from, and at least its floor."""
        levels, parents, order = priority_flood.priority_flood(
            self.neighbors if neighbors is None else neighbors,
            np.flatnonzero(sources).astype(np.int64),
            np.full(self.count, floors, np.int32),
            np.full(self.count, rises, np.int32),
        )
        return Flood(parents, order, np.where(levels < 0, FAR, levels).astype(np.int64))

    def steps_from(self, sources: Flags) -> Numbers:
        return self.flood(sources).levels
