"""Dijkstra's method: the cost from or to the nearest source, on every cell within a budget."""

from libc.math cimport INFINITY, floor
from libc.stdint cimport int32_t, int64_t, uint8_t

from tilewright._kernels.bits cimport bits_of, lowest_bit
from tilewright._kernels.graph cimport StepGraph, cheapest_step, costs_extra, has_plain_steps
from tilewright._kernels.lattice cimport (
    ALL_HEADINGS, COL_STEP, HEADING_COUNT, ROW_STEP, Lattice, Spot, beside, includes, index_of,
    on_map, opposite, spot_at, wraps
)
from tilewright._kernels.radix_queue cimport RadixQueue, dequeue, empty_queue, enqueue, free_queue
from tilewright._kernels.traffic cimport Traffic, step_price

cimport cython

import numpy as np

cdef double LARGEST_EXACT_WHOLE = 2.0 ** 52


cdef inline double rounded_down(double value) noexcept nogil:
    """`floor` without the call into the C library that it often takes."""
    return <double><int64_t>value if value < LARGEST_EXACT_WHOLE else value


cdef inline unsigned int entrances(StepGraph graph, Spot spot) noexcept nogil:
    """The headings of the neighbors that can step into `spot`."""
    cdef Lattice* lattice = &graph.lattice
    cdef unsigned int headings = 0
    cdef unsigned int exits
    cdef Spot source
    cdef int heading
    if has_plain_steps(graph):
        return graph.exits[index_of(lattice, spot)]
    for heading in range(HEADING_COUNT):
        source = beside(lattice, spot, heading)
        if on_map(lattice, source):
            exits = graph.exits[index_of(lattice, source)]
            headings |= includes(exits, opposite(heading)) << heading
    return headings


@cython.final
cdef class FieldSearch:
    """Scratch space for one field at a time."""

    cdef StepGraph graph
    cdef Traffic traffic
    cdef RadixQueue queue
    cdef Frame frame
    cdef double[::1] costs
    cdef uint8_t[::1] links
    cdef double buckets_per_cost
    cdef double[HEADING_COUNT] step_factors

    def __init__(self, StepGraph graph, Traffic traffic):
        self.graph = graph
        self.traffic = traffic
        for heading in range(HEADING_COUNT):
            self.step_factors[heading] = graph.diagonal_cost if costs_extra(graph, heading) else 1

    def __dealloc__(self):
        free_queue(&self.queue)

    def spread(
        self,
        const int32_t[:, :] sources,
        const double[:] head_starts,
        Frame frame,
        bint toward,
        double budget,
        double quantum,
    ):
        """Return the costs and links of the cells in `frame`.

        Each source begins at its own cost, which is not negative. A `quantum` other than 0 rounds
        every step down to a multiple of it.
        """
        cdef Py_ssize_t index
        cdef Spot spot
        cdef int cols = frame.cols
        frame.cols = padded_width(cols)
        costs = np.full((frame.rows, frame.cols), np.inf)
        links = np.full((frame.rows, frame.cols), NO_LINK, np.uint8)
        self.frame = frame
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
                    spot = spot_at(sources[index, 0], sources[index, 1])
                    self.offer(spot, head_starts[index], SOURCE)
                self.settle_all(toward, budget, quantum)
        finally:
            empty_queue(&self.queue)
            self.costs = self.links = None
        return costs[:, :cols], links[:, :cols]

    cdef inline int offer(self, Spot spot, double cost, int link) except -1 nogil:
        cdef Py_ssize_t place = place_in(&self.frame, &self.graph.lattice, spot)
        if place >= 0 and cost < self.costs[place] and not self.links[place] & SETTLED:
            self.costs[place] = cost
            self.links[place] = link
            enqueue(&self.queue, bits_of(rounded_down(cost * self.buckets_per_cost)), spot)
        return 0

    cdef inline unsigned int promising_headings(
        self, Py_ssize_t cell, Py_ssize_t place, bint toward, double quantum
    ) noexcept nogil:
        """The headings worth pricing in full. This rules out most, with no branch for each."""
        cdef Py_ssize_t cols = self.frame.cols
        cdef Py_ssize_t margin = self.graph.lattice.cols + 1
        cdef double spent = self.costs[place]
        cdef unsigned int headings = 0
        cdef Py_ssize_t other, entered
        cdef double cost
        cdef int heading
        if (
            wraps(&self.graph.lattice)
            or not cols < place < self.links.shape[0] - cols - 1
            or not margin <= cell < self.graph.exits.shape[0] - margin
        ):
            return ALL_HEADINGS
        if quantum or self.graph.has_side_costs:  # a step may cost less than its cell does
            for heading in range(HEADING_COUNT):
                other = place + ROW_STEP[heading] * cols + COL_STEP[heading]
                headings |= (self.links[other] < SETTLED) << heading
            return headings
        for heading in range(HEADING_COUNT):
            other = place + ROW_STEP[heading] * cols + COL_STEP[heading]
            entered = cell if toward else cell + self.graph.cell_steps[heading]
            cost = spent + self.graph.costs[entered] * self.step_factors[heading]
            headings |= (cost < self.costs[other]) << heading
        return headings

    cdef int settle_all(self, bint toward, double budget, double quantum) except -1 nogil:
        cdef Lattice lattice = self.graph.lattice
        cdef Spot spot, other
        cdef Py_ssize_t place, cell, other_cell
        cdef unsigned int headings
        cdef int heading
        cdef double spent, step
        while dequeue(&self.queue, &spot):
            place = place_in(&self.frame, &lattice, spot)
            if self.links[place] & SETTLED:
                continue
            self.links[place] |= SETTLED
            spent = self.costs[place]
            cell = index_of(&lattice, spot)
            headings = entrances(self.graph, spot) if toward else self.graph.exits[cell]
            headings &= self.promising_headings(cell, place, toward, quantum)
            while headings:
                heading = lowest_bit(headings)
                headings &= headings - 1
                other = beside(&lattice, spot, heading)
                other_cell = index_of(&lattice, other)
                if toward:
                    step = step_price(self.graph, self.traffic, other_cell, cell, opposite(heading))
                else:
                    step = step_price(self.graph, self.traffic, cell, other_cell, heading)
                if quantum:
                    step = rounded_down(step / quantum) * quantum
                if spent + step <= budget and step < INFINITY:
                    self.offer(other, spent + step, opposite(heading))
        return 0


def follow_links(
    Lattice lattice, Frame frame, const uint8_t[:, :] links, (int, int) cell, Py_ssize_t most_steps
):
    """The cells from a reached cell to the source that its cost came from, or partway."""
    cdef Spot spot = spot_at(cell[0], cell[1])
    cdef Py_ssize_t place
    cdef int link
    cells = []
    while True:
        cells.append((spot.row, spot.col))
        place = place_in(&frame, &lattice, spot)
        link = links[place // frame.cols, place % frame.cols] & ~SETTLED
        if link >= SOURCE or len(cells) > most_steps:
            return np.array(cells, np.int32)
        spot = beside(&lattice, spot, link)
