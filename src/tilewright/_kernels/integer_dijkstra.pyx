"""Dijkstra's algorithm over a whole map with small integer costs, on a bucket queue.

A step costs only the cell that it enters, so the first step to reach a cell is the best. No costs
are compared, and nothing is queued twice.
"""

from libc.stdint cimport int32_t, uint8_t, uint16_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from tilewright._kernels.bits cimport prefetch
from tilewright._kernels.dijkstra cimport NO_LINK, SOURCE, padded_width
from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.integer_costs cimport MAX_INTEGER_COST, IntegerCosts
from tilewright._kernels.lattice cimport (
    COL_STEP, HEADING_COUNT, ROW_STEP, includes, index_of, opposite, pos_at
)
from tilewright._kernels.memory cimport CellList, append_cell, make_room

cimport cython

import numpy as np

cdef enum:
    RING_SIZE = MAX_INTEGER_COST + 1
    HEADING_SETS = 1 << 8
    SQUARE_CENTER = 1 << 4
    LINK_BITS = 3
    CELLS_AHEAD = 16  # a long front is scattered over far more memory than the cache holds


cdef inline unsigned int three_bits(const uint8_t* bitmap, Py_ssize_t first) noexcept nogil:
    return (bitmap[first >> 3] | bitmap[(first >> 3) + 1] << 8) >> (first & 7) & 7


cdef inline void set_bits(uint8_t* bitmap, Py_ssize_t first, unsigned int bits) noexcept nogil:
    bits <<= first & 7
    bitmap[first >> 3] |= bits
    bitmap[(first >> 3) + 1] |= bits >> 8


@cython.final
cdef class IntegerDijkstra:
    """Scratch space for one field at a time.

    Branches on which neighbors are new would be mispredicted, so lookup tables replace them.
    A `square` is the 3×3 cells around one, as nine bits in reading order.
    """

    cdef StepGraph graph
    cdef IntegerCosts integers
    cdef CellList[RING_SIZE] ring
    cdef CellList discovered  # each is a cell shifted left by LINK_BITS, and its link
    cdef uint8_t[1 << 9] square_headings
    cdef uint16_t[HEADING_SETS] heading_squares
    cdef uint8_t[HEADING_SETS] heading_counts
    cdef int32_t[HEADING_SETS][HEADING_COUNT] offsets  # to add to a shifted cell, packed first

    def __init__(self, StepGraph graph, IntegerCosts integers):
        cdef int headings, heading, count, square
        self.graph = graph
        self.integers = integers
        for headings in range(HEADING_SETS):
            count = square = 0
            for heading in range(HEADING_COUNT):
                if includes(headings, heading):
                    square |= 1 << (3 * (ROW_STEP[heading] + 1) + COL_STEP[heading] + 1)
                    self.offsets[headings][count] = (
                        graph.cell_steps[heading] * (1 << LINK_BITS) + opposite(heading)
                    )
                    count += 1
            self.heading_squares[headings] = square
            self.heading_counts[headings] = count
            self.square_headings[square] = self.square_headings[square | SQUARE_CENTER] = headings

    def __dealloc__(self):
        cdef int index
        for index in range(RING_SIZE):
            free(self.ring[index].cells)
        free(self.discovered.cells)

    def spread(self, const int32_t[:, :] sources, bint toward):
        """Return the costs and links of the whole map."""
        cdef int rows = self.graph.lattice.rows
        cdef int cols = self.graph.lattice.cols
        costs = np.full((rows, padded_width(cols)), np.inf)
        links = np.full((rows, cols), NO_LINK, np.uint8)
        cdef double[::1] cost_view = costs.reshape(-1)
        cdef uint8_t[::1] link_view = links.reshape(-1)
        # A bit for each cell, after a margin of one row and one cell, and with as much at the end.
        cdef uint8_t[::1] reached = np.zeros((links.size + 2 * cols + 2) // 8 + 3, np.uint8)
        with nogil:
            self.settle_all(sources, toward, cost_view, link_view, &reached[0])
        return costs[:, :cols], links

    cdef int settle_all(
        self,
        const int32_t[:, :] sources,
        bint toward,
        double[::1] costs,
        uint8_t[::1] links,
        uint8_t* reached,
    ) except -1 nogil:
        """A cell is queued for the time at which its neighbors are reached.

        Going outward, that is its own cost. Going toward the sources, its entry cost is added,
        because the neighbors step into it.
        """
        cdef uint8_t[::1] entry_costs = self.integers.costs
        cdef unsigned int cols = self.graph.lattice.cols
        cdef Py_ssize_t padding = padded_width(cols) - cols
        cdef Py_ssize_t waiting = sources.shape[0]
        cdef size_t time = 0
        cdef Py_ssize_t index, count
        cdef unsigned int cell, cost
        cdef int32_t* discovered
        cdef CellList* due
        for index in range(RING_SIZE):
            self.ring[index].count = 0
        for index in range(sources.shape[0]):
            cell = index_of(&self.graph.lattice, pos_at(sources[index, 0], sources[index, 1]))
            set_bits(reached, cell + cols + 1, 1)
            links[cell] = SOURCE
            costs[cell + padding * (cell // cols)] = 0
            append_cell(&self.ring[entry_costs[cell] * toward], cell)
        while waiting:
            due = &self.ring[time % RING_SIZE]
            count = self.discover_neighbors(due, reached) if due.count else 0
            waiting += count - due.count
            due.count = 0
            discovered = self.discovered.cells
            for index in range(count):
                cell = discovered[min(index + CELLS_AHEAD, count - 1)] >> LINK_BITS
                prefetch(&entry_costs[cell])
                prefetch(&links[cell])
                prefetch(&costs[cell + padding * (cell // cols)])
                cell = discovered[index] >> LINK_BITS
                cost = entry_costs[cell]
                links[cell] = discovered[index] & (HEADING_COUNT - 1)
                costs[cell + padding * (cell // cols)] = <Py_ssize_t>time + (0 if toward else cost)
                append_cell(&self.ring[(time + cost) % RING_SIZE], cell)
            time += 1
        return 0

    cdef Py_ssize_t discover_neighbors(self, const CellList* due, uint8_t* reached) except -1 nogil:
        """List the neighbors of `due` that were not yet reached, and count them."""
        cdef uint8_t[::1] exits = self.graph.exits
        cdef Py_ssize_t cols = self.graph.lattice.cols
        cdef Py_ssize_t count = 0
        cdef Py_ssize_t index, cell
        cdef int32_t[HEADING_COUNT] offsets
        cdef unsigned int square, fresh
        cdef int row, slot
        cdef Py_ssize_t most = HEADING_COUNT * due.count
        make_room(&self.discovered.cells, &self.discovered.capacity, most, sizeof(int32_t))
        cdef int32_t* discovered = self.discovered.cells
        for index in range(due.count):
            prefetch(&exits[due.cells[min(index + CELLS_AHEAD, due.count - 1)]])
            cell = due.cells[index]
            square = 0
            for row in range(3):
                square |= three_bits(reached, cell + row * cols) << (3 * row)
            fresh = exits[cell] & ~self.square_headings[square]
            square = self.heading_squares[fresh]
            for row in range(3):
                set_bits(reached, cell + row * cols, square >> (3 * row) & 7)
            for slot in range(HEADING_COUNT):
                offsets[slot] = <int32_t>(cell << LINK_BITS) + self.offsets[fresh][slot]
            memcpy(discovered + count, offsets, sizeof(offsets))
            count += self.heading_counts[fresh]
        return count
