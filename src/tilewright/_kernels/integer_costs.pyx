"""Entry costs as single bytes, for maps whose costs are all small integers."""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from tilewright._kernels.graph cimport StepGraph, entry_cost
from tilewright._kernels.lattice cimport HEADING_COUNT, index_of, pos_at

cimport cython

import numpy as np

cdef enum:
    BLOCKED = MAX_INTEGER_COST + 1
    NON_INTEGER = 255


cdef inline uint8_t as_byte(double cost) noexcept nogil:
    cdef uint8_t truncated = <uint8_t>min(cost, <double>MAX_INTEGER_COST)
    if cost == INFINITY:
        return BLOCKED
    return truncated if truncated == cost else NON_INTEGER


cdef inline uint8_t cheapest_side(StepGraph graph, Py_ssize_t cell) noexcept nogil:
    cdef uint8_t cheapest = BLOCKED
    cdef uint8_t cost
    cdef int heading
    for heading in range(HEADING_COUNT):
        cost = as_byte(entry_cost(graph, cell, heading))
        if cost == NON_INTEGER:
            return NON_INTEGER
        cheapest = min(cheapest, cost)
    return cheapest


@cython.final
cdef class IntegerCosts:
    """The bytes are valid only while `non_integers`, a count of cells, is zero."""

    def __init__(self, StepGraph graph):
        self.graph = graph
        self.costs = np.zeros(graph.exits.shape[0], np.uint8)
        self.refresh(0, 0, graph.lattice.rows, graph.lattice.cols)

    def refresh(self, int top, int left, int bottom, int right):
        """Copy the graph's costs in a window."""
        cdef Py_ssize_t non_integers = self.non_integers
        cdef Py_ssize_t first, cell
        cdef int row
        cdef uint8_t cost
        with nogil:
            for row in range(top, bottom):
                first = index_of(&self.graph.lattice, pos_at(row, 0))
                for cell in range(first + left, first + right):
                    if self.graph.has_side_costs and self.graph.side_cost_rows[cell]:
                        cost = cheapest_side(self.graph, cell)
                    else:
                        cost = as_byte(self.graph.costs[cell])
                    non_integers += (cost == NON_INTEGER) - (self.costs[cell] == NON_INTEGER)
                    self.costs[cell] = cost
        self.non_integers = non_integers
