"""The maps and queries that the races run on. A cost of 0 is a wall."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Costs = NDArray[np.uint8 | np.float64]
Pair = tuple[int, int]
Query = tuple[Pair, Pair]

# The shares of water, and then of ground that costs up to 1, 2 and 3. The rest costs 4.
TERRAIN_QUANTILES = (0.15, 0.45, 0.70, 0.88)
TERRAIN_BLURS = (3, 6, 12, 24)


def scattered_walls(side: int, share: float) -> Costs:
    """Single walls at random, with a clearing in the middle to start from."""
    costs = (np.random.default_rng(1).random((side, side)) >= share).astype(np.uint8)
    middle = side // 2
    costs[middle - 1 : middle + 2, middle - 1 : middle + 2] = 1
    return costs


def speckled_costs(side: int) -> Costs:
    """Costs of 1 to 4 at random."""
    return np.random.default_rng(2).integers(1, 5, (side, side), np.uint8)


def rolling_terrain(side: int) -> Costs:
    """Smooth noise cut into lakes and four kinds of ground."""
    random = np.random.default_rng(3)
    height = sum(
        blur**1.7 * ndimage.gaussian_filter(random.standard_normal((side, side)), blur)
        for blur in TERRAIN_BLURS
    )
    return np.digitize(height, np.quantile(height, TERRAIN_QUANTILES)).astype(np.uint8)


def roads_through_terrain(side: int) -> Costs:
    """Rolling terrain at costs of 1 to 3.25, crossed by straight roads that cost 0.5."""
    costs = np.array([0, 1, 1.25, 2, 3.25])[rolling_terrain(side)]
    rows, cols = np.random.default_rng(6).integers(side, size=(2, side // 64))
    costs[rows] = costs[:, cols] = 0.5
    return costs


def with_terrain(is_open: NDArray[np.bool_]) -> Costs:
    """A map of walls and floor, with rolling terrain's costs on the floor."""
    rows, cols = is_open.shape
    return is_open * np.maximum(rolling_terrain(max(rows, cols)), 1)[:rows, :cols]


def mainland(costs: Costs) -> NDArray[np.bool_]:
    """The largest stretch of ground that four-way moves connect."""
    regions, _ = ndimage.label(costs)
    return regions == np.bincount(regions[regions > 0]).argmax()


def far_queries(costs: Costs, count: int) -> list[Query]:
    """Pairs of cells from anywhere on the mainland."""
    return queries_among(mainland(costs), count)


def queries_among(ground: NDArray[np.bool_], count: int) -> list[Query]:
    cells = np.random.default_rng(5).choice(np.argwhere(ground), (count, 2)).tolist()
    return [(tuple(start), tuple(goal)) for start, goal in cells]


def near_queries(costs: Costs, count: int, distance: int, margin: int) -> list[Query]:
    """Pairs of mainland cells `distance` columns apart, and up to as many rows."""
    random, ground = np.random.default_rng(4), mainland(costs)
    queries: list[Query] = []
    while len(queries) < count:
        row, col = random.integers(margin, len(costs) - margin, 2).tolist()
        goal = (row + int(random.integers(-distance, distance + 1)), col + distance)
        if ground[row, col] and ground[goal]:
            queries.append(((row, col), goal))
    return queries
