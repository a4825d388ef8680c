"""Dijkstra's algorithm on a radix heap. It is exact on every map, and its work can stay local."""

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, floor
from libc.stdint cimport int32_t, int64_t, uint8_t

from tilewright._kernels.bits cimport bits_of, lowest_bit
from tilewright._kernels.graph cimport (
    ROUNDING, Occupancy, StepGraph, cheapest_step, costs_extra, entrances, full_step_cost
)
from tilewright._kernels.lattice cimport (
    ALL_HEADINGS, COL_STEP, HEADING_COUNT, ROW_STEP, Lattice, Pos, beside, includes, index_of,
    on_map, opposite, pos_at, shift_of, wraps
)
from tilewright._kernels.radix_queue cimport RadixQueue, dequeue, empty_queue, enqueue, free_queue

cimport cython

import numpy as np

cdef double LARGEST_EXACT_INTEGER = 2.0 ** 52


cdef inline double fast_floor(double value) noexcept nogil:
    """`floor` of a positive number, without a call into the C library."""
    return <double><int64_t>value if value < LARGEST_EXACT_INTEGER else value


@cython.final
cdef class Dijkstra:
    """Scratch space for one field at a time."""

    cdef StepGraph graph
    cdef Occupancy occupancy
    cdef RadixQueue queue
    cdef Bounds bounds
    cdef double[::1] costs
    cdef uint8_t[::1] links
    cdef double buckets_per_cost
    cdef double dearest_step
    cdef double[HEADING_COUNT] step_factors

    def __init__(self, StepGraph graph, Occupancy occupancy):
        self.graph = graph
        self.occupancy = occupancy
        for heading in range(HEADING_COUNT):
            self.step_factors[heading] = graph.diagonal_cost if costs_extra(graph, heading) else 1

    def __dealloc__(self):
        free_queue(&self.queue)

    def spread(
        self,
        const int32_t[:, :] sources,
        const double[:] head_starts,
        Bounds bounds,
        bint toward,
        double budget=INFINITY,
        double dearest_step=INFINITY,
        double quantum=0,
    ):
        """Return the costs and links of the cells in `bounds`.

        Each source begins at its own cost, which is not negative. A `quantum` other than 0 rounds
        every step down to a multiple of it.
        """
        cdef Py_ssize_t index
        cdef Pos pos
        cdef int cols = bounds.cols
        bounds.cols = padded_width(cols)
        costs = np.full((bounds.rows, bounds.cols), np.inf)
        links = np.full((bounds.rows, bounds.cols), NO_LINK, np.uint8)
        self.bounds = bounds
        self.dearest_step = min(dearest_step, DBL_MAX)
        self.costs = costs.reshape(-1)
        self.links = links.reshape(-1)
        # Cells less than one step apart in cost cannot improve each other, so they need no order.
        cdef double width = cheapest_step(self.graph)
        if quantum:
            width = max(floor(width / quantum), 1) * quantum
        self.buckets_per_cost = 1 / width
        try:
            with nogil:
                for index in range(sources.shape[0]):
                    pos = pos_at(sources[index, 0], sources[index, 1])
                    self.relax(pos, head_starts[index], SOURCE)
                self.settle_all(toward, budget, quantum)
        finally:
            empty_queue(&self.queue)
            self.costs = self.links = None
        return costs[:, :cols], links[:, :cols]

    cdef inline int relax(self, Pos pos, double cost, int link) except -1 nogil:
        cdef Py_ssize_t slot = slot_of(&self.bounds, &self.graph.lattice, pos)
        if slot >= 0 and cost < self.costs[slot] and not self.links[slot] & SETTLED:
            self.costs[slot] = cost
            self.links[slot] = link
            enqueue(&self.queue, bits_of(fast_floor(cost * self.buckets_per_cost)), pos)
        return 0

    cdef inline unsigned int promising_headings(
        self, Py_ssize_t cell, Py_ssize_t slot, bint toward, double quantum
    ) noexcept nogil:
        """The headings whose full cost is worth computing. This rules out most without a branch."""
        cdef Py_ssize_t cols = self.bounds.cols
        cdef Py_ssize_t margin = self.graph.lattice.cols + 1
        cdef double spent = self.costs[slot]
        cdef unsigned int headings = 0
        cdef Py_ssize_t other, entered
        cdef double cost
        cdef int heading
        if (
            wraps(&self.graph.lattice)
            or not cols < slot < self.links.shape[0] - cols - 1
            or not margin <= cell < self.graph.exits.shape[0] - margin
        ):
            return ALL_HEADINGS
        if quantum or self.graph.has_side_costs:  # a step may cost less than its cell does
            for heading in range(HEADING_COUNT):
                other = slot + ROW_STEP[heading] * cols + COL_STEP[heading]
                headings |= (self.links[other] < SETTLED) << heading
            return headings
        for heading in range(HEADING_COUNT):
            other = slot + ROW_STEP[heading] * cols + COL_STEP[heading]
            entered = cell if toward else cell + self.graph.cell_steps[heading]
            cost = spent + self.graph.costs[entered] * self.step_factors[heading]
            headings |= (cost < self.costs[other]) << heading
        return headings

    cdef int settle_all(self, bint toward, double budget, double quantum) except -1 nogil:
        cdef Lattice lattice = self.graph.lattice
        cdef Pos pos, other
        cdef Py_ssize_t slot, cell, other_cell
        cdef unsigned int headings
        cdef int heading
        cdef double spent, step
        while dequeue(&self.queue, &pos):
            slot = slot_of(&self.bounds, &lattice, pos)
            if self.links[slot] & SETTLED:
                continue
            self.links[slot] |= SETTLED
            spent = self.costs[slot]
            cell = index_of(&lattice, pos)
            headings = entrances(self.graph, pos) if toward else self.graph.exits[cell]
            headings &= self.promising_headings(cell, slot, toward, quantum)
            while headings:
                heading = lowest_bit(headings)
                headings &= headings - 1
                other = beside(&lattice, pos, heading)
                other_cell = index_of(&lattice, other)
                if toward:
                    step = full_step_cost(
                        self.graph, self.occupancy, other_cell, cell, opposite(heading)
                    )
                else:
                    step = full_step_cost(self.graph, self.occupancy, cell, other_cell, heading)
                if quantum:
                    step = fast_floor(step / quantum) * quantum
                if spent + step <= budget and step <= self.dearest_step:
                    self.relax(other, spent + step, opposite(heading))
        return 0


def fewest_bends(
    StepGraph graph,
    Occupancy occupancy,
    Bounds bounds,
    const double[::1] costs,
    const uint8_t[:, ::1] headings,
    (int, int) goal,
):
    """The cells of a cheapest route with the fewest bends, given the costs from its start.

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
