"""Chooses landmarks far apart, and measures the map from them."""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.dijkstra import Dijkstra
from tilewright._kernels.graph import StepGraph
from tilewright._kernels.landmarks import Landmarks
from tilewright._kernels.occupancy import Occupancy
from tilewright.board.cost_arrays import CostPlane
from tilewright.grid import Grid

if TYPE_CHECKING:
    from tilewright._kernels.dijkstra import Bounds

# The cost across the map fills this many bits, which leaves room for landmarks farther apart.
SPAN_BITS = 27
# Capping a potential keeps it one. Unreached cells get the cap.
HIGHEST_POTENTIAL = 2**30


def place_landmarks(
    grid: Grid, graph: StepGraph, regions: NDArray[np.int32], has_byte_costs: bool
) -> Landmarks | None:
    """Landmarks for the largest region, where the long searches are."""
    sizes = np.bincount(regions.ravel())[1:]
    if sizes.max(initial=0) < 2:
        return None
    search = Dijkstra(graph, Occupancy(graph, "dearer", 0, 0))
    frame: Bounds = {"top": 0, "left": 0, "rows": grid.rows, "cols": grid.cols}

    def measure(cell: int, *, toward: bool, quantum: float) -> CostPlane:
        source = np.array([divmod(cell, grid.cols)], np.int32)
        return search.spread(source, np.zeros(1), frame, toward, math.inf, quantum)[0].ravel()

    def farthest(costs: CostPlane) -> int:
        return int(np.where(costs < np.inf, costs, -1).argmax())

    nearest = measure(int((regions == sizes.argmax() + 1).argmax()), toward=False, quantum=0)
    span = nearest[farthest(nearest)] or graph.cheapest_step
    # Steps are rounded down to a power of two, so that sums are exact and bounds never too high.
    quantum = 2.0 ** (math.ceil(math.log2(span)) - SPAN_BITS)
    is_two_sided = graph.is_uniform or (has_byte_costs and graph.has_plain_steps and quantum <= 1)
    landmarks = Landmarks(nearest.size, quantum, is_two_sided)
    table = landmarks.table
    for column in range(0, table.shape[1], 1 if is_two_sided else 2):
        landmark = farthest(nearest)
        outward = measure(landmark, toward=False, quantum=quantum)
        table[:, column] = np.minimum(outward / quantum, HIGHEST_POTENTIAL)
        if not is_two_sided:
            inward = measure(landmark, toward=True, quantum=quantum)
            table[:, column + 1] = -np.minimum(inward / quantum, HIGHEST_POTENTIAL)
        nearest = np.minimum(nearest, outward) if column else outward
    return landmarks
