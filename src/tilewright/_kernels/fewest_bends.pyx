"""Among the cheapest routes, one with the fewest bends."""

from libc.stdint cimport int32_t, uint8_t

from tilewright._kernels.dijkstra cimport Bounds, slot_of
from tilewright._kernels.graph cimport ROUNDING, StepGraph
from tilewright._kernels.lattice cimport (
    Lattice, Pos, beside, includes, index_of, on_map, opposite, pos_at, shift_of
)
from tilewright._kernels.occupancy cimport Occupancy, full_step_cost

import numpy as np


def fewest_bends(
    StepGraph graph,
    Occupancy occupancy,
    Bounds bounds,
    const double[::1] costs,
    const uint8_t[:, ::1] headings,
    (int, int) goal,
):
    """Return the cells of the route, given the costs from its start.

    `headings` gives each direction's heading, by shift. The search is breadth-first on straight
    runs: it looks back from the goal along every step that a cheapest route may take.
    """
    cdef Lattice lattice = graph.lattice
    cdef uint8_t[::1] crossed = np.zeros(costs.shape[0], np.uint8)  # a bit for each direction
    cdef uint8_t[::1] onward = np.empty(costs.shape[0], np.uint8)  # the way to the next bend
    cdef int32_t[::1] runs = np.empty(costs.shape[0], np.int32)  # and the steps to it
    cdef int32_t[:, ::1] queue = np.empty((costs.shape[0], 2), np.int32)
    cdef Py_ssize_t taken = 0
    cdef Py_ssize_t queued = 1
    cdef Py_ssize_t directions = headings.shape[1]
    cdef Py_ssize_t cell, slot, earlier, direction
    cdef Pos pos, source
    cdef int heading, run
    cdef double step
    queue[0, 0], queue[0, 1] = goal
    slot = slot_of(&bounds, &lattice, pos_at(goal[0], goal[1]))
    crossed[slot], runs[slot] = 0xFF, 0
    with nogil:
        while costs[slot_of(&bounds, &lattice, pos_at(queue[taken, 0], queue[taken, 1]))] > 0:
            for direction in range(directions):
                pos, run = pos_at(queue[taken, 0], queue[taken, 1]), 0
                while True:
                    heading = headings[shift_of(&lattice, pos), direction]
                    source = beside(&lattice, pos, heading)
                    earlier = slot_of(&bounds, &lattice, source) if on_map(&lattice, source) else -1
                    if earlier < 0 or includes(crossed[earlier], direction):
                        break
                    heading = opposite(heading)
                    if not includes(graph.exits[index_of(&lattice, source)], heading):
                        break
                    cell = index_of(&lattice, pos)
                    step = full_step_cost(
                        graph, occupancy, index_of(&lattice, source), cell, heading
                    )
                    slot = slot_of(&bounds, &lattice, pos)
                    if costs[earlier] + step > costs[slot] * (1 + ROUNDING):
                        break
                    run += 1
                    if not crossed[earlier]:
                        onward[earlier] = (direction + directions // 2) % directions
                        runs[earlier] = run
                        queue[queued, 0], queue[queued, 1] = source.row, source.col
                        queued += 1
                    crossed[earlier] |= 1 << direction
                    pos = source
            taken += 1

    pos = pos_at(queue[taken, 0], queue[taken, 1])
    slot = slot_of(&bounds, &lattice, pos)
    cells = [(pos.row, pos.col)]
    while runs[slot]:
        for _ in range(runs[slot]):
            pos = beside(&lattice, pos, headings[shift_of(&lattice, pos), onward[slot]])
            cells.append((pos.row, pos.col))
        slot = slot_of(&bounds, &lattice, pos)
    return np.array(cells, np.int32)
