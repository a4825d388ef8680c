"""Right answers, from SciPy's Dijkstra on an explicit graph, and a judge of routes.

A rule is "king" (any diagonal, at cost 1), "3:2" (any diagonal, at 1.5), "octile" (no corner cut,
at √2) or "hex" (odd-r).
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse import csgraph

from benchmarks.maps import Costs, Pair, Query

STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def step_costs(costs: Costs, rule: str, rows: NDArray, cols: NDArray, down, right) -> NDArray:
    """What it costs to step from each cell by (down, right); 0 where that is not allowed."""
    padded = np.pad(costs, 1)
    rows, cols = rows + 1, cols + 1
    entered = padded[rows + down, cols + right] * (padded[rows, cols] > 0)
    is_diagonal = (down != 0) & (right != 0)
    if rule == "octile":
        is_clear = (padded[rows + down, cols] > 0) & (padded[rows, cols + right] > 0)
        return entered * np.where(is_diagonal, is_clear * math.sqrt(2), 1)
    if rule == "hex":
        is_odd_row = rows % 2 == 0  # the padding added one
        return entered * np.where(is_diagonal, is_odd_row == (right > 0), 1)
    return entered * np.where(is_diagonal, 1.5, 1) if rule == "3:2" else entered


def explicit_graph(costs: Costs, rule: str) -> sparse.csr_matrix:
    rows, cols = np.indices(costs.shape)
    sources, targets, weights = [], [], []
    for down, right in STEPS:
        prices = step_costs(costs, rule, rows, cols, down, right).ravel()
        allowed = np.flatnonzero(prices)
        sources.append(allowed)
        targets.append(allowed + down * costs.shape[1] + right)
        weights.append(prices[allowed].astype(float))
    edges = (np.concatenate(sources), np.concatenate(targets))
    return sparse.csr_matrix((np.concatenate(weights), edges), (costs.size, costs.size))


def distances(graph: sparse.csr_matrix, shape: Pair, start: Pair) -> NDArray[np.float64]:
    return csgraph.dijkstra(graph, indices=np.ravel_multi_index(start, shape)).reshape(shape)


def best_costs(costs: Costs, rule: str, queries: Sequence[Query]) -> list[float]:
    graph = explicit_graph(costs, rule)
    return [distances(graph, costs.shape, start)[goal] for start, goal in queries]


def best_nearby_cost(costs: Costs, rule: str, query: Query, margin: int) -> float:
    """The same for a short query, from the part of the map within `margin` of its start."""
    (row, col), goal = query
    part = costs[row - margin : row + margin, col - margin : col + margin]
    moved = ((margin, margin), (goal[0] - row + margin, goal[1] - col + margin))
    return best_costs(part, rule, [moved])[0]


def walked_cost(costs: Costs, rule: str, query: Query, cells: ArrayLike | None) -> float:
    """The cost of a route; infinite if there is none, and NaN if it breaks a rule."""
    if cells is None or len(cells) == 0:
        return math.inf
    path = np.asarray(cells, int)
    steps = np.diff(path, axis=0)
    if (tuple(path[0]), tuple(path[-1])) != query or (np.abs(steps).max(axis=1) != 1).any():
        return math.nan
    prices = step_costs(costs, rule, *path[:-1].T, *steps.T)
    return float(prices.sum()) if prices.all() else math.nan
