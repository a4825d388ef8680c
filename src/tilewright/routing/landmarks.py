"""Chooses landmarks far apart, and measures the costs from and to them."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.block_costs import BlockCosts
from tilewright._kernels.block_search import BlockSearch
from tilewright._kernels.dijkstra import Dijkstra
from tilewright._kernels.graph import Occupancy, StepGraph
from tilewright._kernels.heuristic import HIGHEST_POTENTIAL, Landmarks
from tilewright._kernels.string_pulling import PathBuffer
from tilewright.board.entry_costs import CostPlane

if TYPE_CHECKING:
    from tilewright._kernels.dijkstra import Bounds

# The cost across the map fills this many bits, which leaves room for landmarks farther apart.
SPAN_BITS = 27

Potentials = NDArray[np.int32]
# Given a cell and whether to go toward it, returns every cell's cost as a multiple of a quantum.
Measure = Callable[[tuple[int, int], bool], Potentials]


def place_landmarks(
    graph: StepGraph, blocks: BlockCosts, regions: NDArray[np.int32]
) -> Landmarks | None:
    """Each landmark is the cell of the largest region that is farthest from those before it."""
    sizes = np.bincount(regions.ravel())[1:]
    if sizes.max(initial=0) < 2:
        return None
    first = divmod(int((regions == sizes.argmax() + 1).argmax()), regions.shape[1])
    nobody = Occupancy(graph, "dearer", 0, 0)
    if blocks.is_valid:
        measure = BlockSearch(blocks, PathBuffer(graph, nobody)).potentials
        is_two_sided = graph.is_uniform or (blocks.has_equal_lengths and graph.has_plain_steps)
        with suppress(OverflowError):
            landmarks = Landmarks(regions.size, blocks.quantum, is_two_sided, suits_blocks=True)
            return _filled(landmarks, measure, first, regions.shape)
    rounded, quantum = _rounded_dijkstra(graph, nobody, first)
    landmarks = Landmarks(regions.size, quantum, graph.is_uniform, suits_blocks=False)
    return _filled(landmarks, rounded, first, regions.shape)


def _filled(
    landmarks: Landmarks, measure: Measure, first: tuple[int, int], shape: tuple[int, ...]
) -> Landmarks:
    # Writing one column of the table at a time would miss the cache on every cell. So each row of
    # the map first holds its potentials landmark by landmark, and is transposed at the end.
    rows, cols = shape
    table = landmarks.table.reshape(rows, -1, cols)
    nearest = measure(first, False) % HIGHEST_POTENTIAL  # so that unreached cells count as near
    for column in range(0, table.shape[1], 1 if landmarks.is_two_sided else 2):
        landmark = divmod(int(nearest.argmax()), cols)
        table[:, column] = outward = measure(landmark, False)
        if not landmarks.is_two_sided:
            table[:, column + 1] = -measure(landmark, True)
        nearest = np.minimum(nearest, outward) if column else outward % HIGHEST_POTENTIAL
    for row in table:
        row.ravel()[:] = row.T.ravel()
    return landmarks


def _rounded_dijkstra(
    graph: StepGraph, occupancy: Occupancy, first: tuple[int, int]
) -> tuple[Measure, float]:
    """Steps are rounded down to a power of two, so that sums are exact and no bound too high."""
    search, (rows, cols) = Dijkstra(graph, occupancy), graph.free_cells.shape
    bounds: Bounds = {"top": 0, "left": 0, "rows": rows, "cols": cols}

    def spread(cell: tuple[int, int], toward: bool, quantum: float) -> CostPlane:
        source = np.array([cell], np.int32)
        return search.spread(source, np.zeros(1), bounds, toward, quantum=quantum)[0]

    costs = spread(first, False, 0)
    span = costs[costs < np.inf].max() or graph.cheapest_step
    quantum = 2.0 ** (math.ceil(math.log2(span)) - SPAN_BITS)

    def measure(cell: tuple[int, int], toward: bool) -> Potentials:
        multiples = spread(cell, toward, quantum) / quantum
        return np.minimum(multiples, HIGHEST_POTENTIAL).astype(np.int32)

    return measure, quantum
