"""A whole-map field for small whole costs, where a step costs only the cell that it enters.

Every way into a cell then costs the same, so the first to arrive is the best. Nothing is compared
and nothing is queued twice.
"""

from libc.stdint cimport int32_t, uint8_t, uint16_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from tilewright._kernels.bits cimport prefetch
from tilewright._kernels.field cimport NO_LINK, SOURCE, padded_width
from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.growth cimport grow
from tilewright._kernels.lattice cimport (
    COL_STEP, HEADING_COUNT, ROW_STEP, includes, index_of, opposite, spot_at
)
from tilewright._kernels.whole_costs cimport DEAREST_WHOLE_COST, WholeCosts

cimport cython

import numpy as np

cdef enum:
    RING_SIZE = DEAREST_WHOLE_COST + 1
    HEADING_SETS = 1 << 8
    PATCH_CENTER = 1 << 4
    LINK_BITS = 3
    CELLS_AHEAD = 16  # a long front is scattered over far more memory than the cache holds


cdef struct CellList:
    int32_t* cells
    Py_ssize_t count
    Py_ssize_t capacity


cdef inline int make_room(CellList* cells, Py_ssize_t more) except -1 nogil:
    if cells.count + more > cells.capacity:
        cells.cells = <int32_t*>grow(
            cells.cells, &cells.capacity, cells.count + more, sizeof(int32_t)
        )
    return 0


cdef inline int append(CellList* cells, int32_t cell) except -1 nogil:
    make_room(cells, 1)
    cells.cells[cells.count] = cell
    cells.count += 1
    return 0


cdef inline unsigned int three_bits(const uint8_t* bitmap, Py_ssize_t first) noexcept nogil:
    return (bitmap[first >> 3] | bitmap[(first >> 3) + 1] << 8) >> (first & 7) & 7


cdef inline void set_bits(uint8_t* bitmap, Py_ssize_t first, unsigned int bits) noexcept nogil:
    bits <<= first & 7
    bitmap[first >> 3] |= bits
    bitmap[(first >> 3) + 1] |= bits >> 8


@cython.final
cdef class WholeFieldSearch:
    """Scratch space for one field at a time.

    Which neighbors of a cell are new is as good as random, so tables take the place of branches.
    A patch is the 3×3 cells around one, as nine bits in reading order.
    """

    cdef StepGraph graph
    cdef WholeCosts whole
    cdef CellList[RING_SIZE] ring
    cdef CellList touched  # each is a cell shifted left by LINK_BITS, and its link
    cdef uint8_t[1 << 9] headings_of_patch
    cdef uint16_t[HEADING_SETS] patch_of_headings
    cdef uint8_t[HEADING_SETS] heading_counts
    cdef int32_t[HEADING_SETS][HEADING_COUNT] touches  # to add to a shifted cell, packed first

    def __init__(self, StepGraph graph, WholeCosts whole):
        cdef int headings, heading, count, patch
        self.graph = graph
        self.whole = whole
        for headings in range(HEADING_SETS):
            count = patch = 0
            for heading in range(HEADING_COUNT):
                if includes(headings, heading):
                    patch |= 1 << (3 * (ROW_STEP[heading] + 1) + COL_STEP[heading] + 1)
                    self.touches[headings][count] = (
                        graph.cell_steps[heading] * (1 << LINK_BITS) + opposite(heading)
                    )
                    count += 1
            self.patch_of_headings[headings] = patch
            self.heading_counts[headings] = count
            self.headings_of_patch[patch] = self.headings_of_patch[patch | PATCH_CENTER] = headings

    def __dealloc__(self):
        cdef int index
        for index in range(RING_SIZE):
            free(self.ring[index].cells)
        free(self.touched.cells)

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
            self.touch_all(sources, toward, cost_view, link_view, &reached[0])
        return costs[:, :cols], links

    cdef int touch_all(
        self,
        const int32_t[:, :] sources,
        bint toward,
        double[::1] costs,
        uint8_t[::1] links,
        uint8_t* reached,
    ) except -1 nogil:
        """A cell waits until the time that its neighbors are reached.

        Going outward that is its own cost. Going toward the sources its entry cost is added, as it
        is they that enter it.
        """
        cdef uint8_t[::1] entry_costs = self.whole.costs
        cdef unsigned int cols = self.graph.lattice.cols
        cdef Py_ssize_t padding = padded_width(cols) - cols
        cdef Py_ssize_t waiting = sources.shape[0]
        cdef size_t time = 0
        cdef Py_ssize_t index, count
        cdef unsigned int cell, cost
        cdef int32_t* touched
        cdef CellList* due
        for index in range(RING_SIZE):
            self.ring[index].count = 0
        for index in range(sources.shape[0]):
            cell = index_of(&self.graph.lattice, spot_at(sources[index, 0], sources[index, 1]))
            set_bits(reached, cell + cols + 1, 1)
            links[cell] = SOURCE
            costs[cell + padding * (cell // cols)] = 0
            append(&self.ring[entry_costs[cell] * toward], cell)
        while waiting:
            due = &self.ring[time % RING_SIZE]
            count = self.touch_neighbors(due, reached) if due.count else 0
            waiting += count - due.count
            due.count = 0
            touched = self.touched.cells
            for index in range(count):
                cell = touched[min(index + CELLS_AHEAD, count - 1)] >> LINK_BITS
                prefetch(&entry_costs[cell])
                prefetch(&links[cell])
                prefetch(&costs[cell + padding * (cell // cols)])
                cell = touched[index] >> LINK_BITS
                cost = entry_costs[cell]
                links[cell] = touched[index] & (HEADING_COUNT - 1)
                costs[cell + padding * (cell // cols)] = <Py_ssize_t>time + (0 if toward else cost)
                append(&self.ring[(time + cost) % RING_SIZE], cell)
            time += 1
        return 0

    cdef Py_ssize_t touch_neighbors(self, const CellList* due, uint8_t* reached) except -1 nogil:
        """List the neighbors of `due` that were not yet reached, and count them."""
        cdef uint8_t[::1] exits = self.graph.exits
        cdef Py_ssize_t cols = self.graph.lattice.cols
        cdef Py_ssize_t count = 0
        cdef Py_ssize_t index, cell
        cdef int32_t[HEADING_COUNT] touches
        cdef unsigned int patch, fresh
        cdef int row, slot
        make_room(&self.touched, HEADING_COUNT * due.count)
        cdef int32_t* touched = self.touched.cells
        for index in range(due.count):
            prefetch(&exits[due.cells[min(index + CELLS_AHEAD, due.count - 1)]])
            cell = due.cells[index]
            patch = 0
            for row in range(3):
                patch |= three_bits(reached, cell + row * cols) << (3 * row)
            fresh = exits[cell] & ~self.headings_of_patch[patch]
            patch = self.patch_of_headings[fresh]
            for row in range(3):
                set_bits(reached, cell + row * cols, patch >> (3 * row) & 7)
            for slot in range(HEADING_COUNT):
                touches[slot] = <int32_t>(cell << LINK_BITS) + self.touches[fresh][slot]
            memcpy(touched + count, touches, sizeof(touches))
            count += self.heading_counts[fresh]
        return count
