"""Among the cheapest routes, one with the fewest bends."""

from libc.stdint cimport int32_t, uint8_t

from tilewright._kernels.field cimport Frame, place_in
from tilewright._kernels.graph cimport ROUNDING, StepGraph
from tilewright._kernels.lattice cimport (
    Lattice, Spot, beside, includes, index_of, on_map, opposite, shift_of, spot_at
)
from tilewright._kernels.traffic cimport Traffic, step_price

import numpy as np


def fewest_bends(
    StepGraph graph,
    Traffic traffic,
    Frame frame,
    const double[::1] costs,
    const uint8_t[:, ::1] headings,
    (int, int) goal,
):
    """The cells of such a route, given the costs from its start.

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
    cdef Py_ssize_t cell, place, earlier, direction
    cdef Spot spot, source
    cdef int heading, run
    cdef double step
    queue[0, 0], queue[0, 1] = goal
    place = place_in(&frame, &lattice, spot_at(goal[0], goal[1]))
    crossed[place], runs[place] = 0xFF, 0
    with nogil:
        while costs[place_in(&frame, &lattice, spot_at(queue[taken, 0], queue[taken, 1]))] > 0:
            for direction in range(directions):
                spot, run = spot_at(queue[taken, 0], queue[taken, 1]), 0
                while True:
                    heading = headings[shift_of(&lattice, spot), direction]
                    source = beside(&lattice, spot, heading)
                    earlier = place_in(&frame, &lattice, source) if on_map(&lattice, source) else -1
                    if earlier < 0 or includes(crossed[earlier], direction):
                        break
                    heading = opposite(heading)
                    if not includes(graph.exits[index_of(&lattice, source)], heading):
                        break
                    cell = index_of(&lattice, spot)
                    step = step_price(graph, traffic, index_of(&lattice, source), cell, heading)
                    place = place_in(&frame, &lattice, spot)
                    if costs[earlier] + step > costs[place] * (1 + ROUNDING):
                        break
                    run += 1
                    if not crossed[earlier]:
                        onward[earlier] = (direction + directions // 2) % directions
                        runs[earlier] = run
                        queue[queued, 0], queue[queued, 1] = source.row, source.col
                        queued += 1
                    crossed[earlier] |= 1 << direction
                    spot = source
            taken += 1

    spot = spot_at(queue[taken, 0], queue[taken, 1])
    place = place_in(&frame, &lattice, spot)
    cells = [(spot.row, spot.col)]
    while runs[place]:
        for _ in range(runs[place]):
            spot = beside(&lattice, spot, headings[shift_of(&lattice, spot), onward[place]])
            cells.append((spot.row, spot.col))
        place = place_in(&frame, &lattice, spot)
    return np.array(cells, np.int32)
