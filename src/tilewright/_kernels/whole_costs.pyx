"""Entry costs as single bytes, for maps whose costs are all small whole numbers."""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from tilewright._kernels.graph cimport StepGraph, entry_cost
from tilewright._kernels.lattice cimport HEADING_COUNT, index_of, spot_at

cimport cython

import numpy as np

cdef enum:
    BLOCKED = DEAREST_WHOLE_COST + 1
    MISFIT = 255


cdef inline uint8_t as_byte(double cost) noexcept nogil:
    cdef uint8_t whole = <uint8_t>min(cost, <double>DEAREST_WHOLE_COST)
    if cost == INFINITY:
        return BLOCKED
    return whole if whole == cost else MISFIT


cdef inline uint8_t cheapest_side(StepGraph graph, Py_ssize_t cell) noexcept nogil:
    cdef uint8_t cheapest = BLOCKED
    cdef uint8_t cost
    cdef int heading
    for heading in range(HEADING_COUNT):
        cost = as_byte(entry_cost(graph, cell, heading))
        if cost == MISFIT:
            return MISFIT
        cheapest = min(cheapest, cost)
    return cheapest


@cython.final
cdef class WholeCosts:
    """`misfits` counts the cells with any other cost. The bytes serve only while it is zero."""

    def __init__(self, StepGraph graph):
        self.graph = graph
        self.costs = np.zeros(graph.exits.shape[0], np.uint8)
        self.refresh(0, 0, graph.lattice.rows, graph.lattice.cols)

    def refresh(self, int top, int left, int bottom, int right):
        """Follow the graph's costs in a window."""
        cdef Py_ssize_t misfits = self.misfits
        cdef Py_ssize_t first, cell
        cdef int row
        cdef uint8_t cost
        with nogil:
            for row in range(top, bottom):
                first = index_of(&self.graph.lattice, spot_at(row, 0))
                for cell in range(first + left, first + right):
                    if self.graph.has_side_costs and self.graph.side_cost_rows[cell]:
                        cost = cheapest_side(self.graph, cell)
                    else:
                        cost = as_byte(self.graph.costs[cell])
                    misfits += (cost == MISFIT) - (self.costs[cell] == MISFIT)
                    self.costs[cell] = cost
        self.misfits = misfits
