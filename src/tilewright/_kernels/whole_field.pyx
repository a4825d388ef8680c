"""A whole-map field for small whole costs, where a step costs only the cell that it enters.

Every way into a cell then costs the same, so the first to arrive is the best. Nothing is compared
and nothing is queued twice.
"""

from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport free

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.field cimport NO_LINK, SOURCE, padded_width
from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.growth cimport grow
from tilewright._kernels.lattice cimport HEADING_COUNT, SOUTH_EAST, index_of, opposite, spot_at
from tilewright._kernels.whole_costs cimport DEAREST_WHOLE_COST, WholeCosts

cimport cython

import numpy as np

cdef enum:
    RING_SIZE = DEAREST_WHOLE_COST + 1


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


@cython.final
cdef class WholeFieldSearch:
    """Scratch space for one field at a time."""

    cdef StepGraph graph
    cdef WholeCosts whole
    cdef CellList[RING_SIZE] ring
    cdef CellList touched

    def __init__(self, StepGraph graph, WholeCosts whole):
        self.graph = graph
        self.whole = whole

    def __dealloc__(self):
        cdef int index
        for index in range(RING_SIZE):
            free(self.ring[index].cells)
        free(self.touched.cells)

    def spread(self, const int32_t[:, :] sources, bint toward):
        """Return the costs and links of the whole map."""
        shape = (self.graph.lattice.rows, self.graph.lattice.cols)
        # With a margin at each end, a cell's neighbors can be read without testing for the edge.
        cdef Py_ssize_t margin = self.graph.cell_steps[<int>SOUTH_EAST]
        costs = np.full((shape[0], padded_width(shape[1])), np.inf)
        padded = np.full(self.graph.exits.shape[0] + 2 * margin, NO_LINK, np.uint8)
        cdef double[::1] cost_view = costs.reshape(-1)
        cdef uint8_t[::1] link_view = padded
        with nogil:
            self.touch_all(sources, toward, cost_view, link_view, margin)
        return costs[:, : shape[1]], padded[margin:-margin].reshape(shape)

    cdef int touch_all(
        self,
        const int32_t[:, :] sources,
        bint toward,
        double[::1] costs,
        uint8_t[::1] links,
        Py_ssize_t margin,
    ) except -1 nogil:
        """A cell waits until the time that its neighbors are reached.

        Going outward that is its own cost. Going toward the sources its entry cost is added, as it
        is they that enter it.
        """
        cdef uint8_t[::1] exits = self.graph.exits
        cdef uint8_t[::1] entry_costs = self.whole.costs
        cdef Py_ssize_t[HEADING_COUNT] steps = self.graph.cell_steps
        cdef unsigned int cols = self.graph.lattice.cols
        cdef Py_ssize_t padding = padded_width(cols) - cols
        cdef Py_ssize_t waiting = 0
        cdef size_t time = 0
        cdef Py_ssize_t index, cell, place, count
        cdef int32_t* touched
        cdef CellList* due
        cdef CellList* later
        cdef unsigned int fresh
        cdef int heading
        for index in range(RING_SIZE):
            self.ring[index].count = 0
        for index in range(sources.shape[0]):
            cell = index_of(&self.graph.lattice, spot_at(sources[index, 0], sources[index, 1]))
            links[margin + cell] = SOURCE
            costs[cell + padding * sources[index, 0]] = 0
            later = &self.ring[entry_costs[cell] * toward]
            make_room(later, 1)
            later.cells[later.count] = cell
            later.count += 1
            waiting += 1
        while waiting:
            due = &self.ring[time % RING_SIZE]
            make_room(&self.touched, HEADING_COUNT * due.count)
            touched, count = self.touched.cells, 0
            for index in range(due.count):
                cell = due.cells[index]
                fresh = 0
                for heading in range(HEADING_COUNT):
                    fresh |= (links[margin + cell + steps[heading]] == NO_LINK) << heading
                fresh &= exits[cell]
                while fresh:
                    heading = lowest_bit(fresh)
                    fresh &= fresh - 1
                    links[margin + cell + steps[heading]] = opposite(heading)
                    touched[count] = cell + steps[heading]
                    count += 1
            waiting += count - due.count
            due.count = 0
            # A loop of its own, with no branch to mispredict, lets its cache misses overlap.
            for index in range(count):
                cell = touched[index]
                place = cell + padding * (<unsigned int>cell // cols)
                costs[place] = <Py_ssize_t>time + (0 if toward else entry_costs[cell])
                later = &self.ring[(time + entry_costs[cell]) % RING_SIZE]
                make_room(later, 1)
                later.cells[later.count] = cell
                later.count += 1
            time += 1
        return 0
