"""What many units pay: whether the ground is even, the cost of a wait, and a plan's sum."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.graph cimport StepGraph, cheapest_step, entrances, entry_cost
from tilewright._kernels.lattice cimport opposite
from tilewright._kernels.units cimport WAIT, pos_of

import numpy as np


cdef inline bint differs(double cost, double* usual) noexcept nogil:
    """Whether a passable cost is unlike the first one, which `usual` keeps."""
    if cost == usual[0] or cost == INFINITY:
        return False
    if usual[0] == INFINITY:
        usual[0] = cost
    return cost != usual[0]


def is_even(StepGraph graph):
    """Whether all passable ground costs the same. Sides by which no step enters do not count."""
    if graph.is_uniform:
        return True
    cdef double usual = INFINITY
    cdef int32_t cell
    cdef int row
    cdef unsigned int sides
    for row in range(graph.lattice.rows):
        # The graph knows the range of each row that has no cost by side.
        if graph.highest_in_row[row] < INFINITY:
            if differs(graph.cheapest_in_row[row], &usual) or graph.highest_in_row[row] > usual:
                return False
            continue
        for cell in range(row * graph.lattice.cols, (row + 1) * graph.lattice.cols):
            if not graph.side_cost_rows[cell]:
                if differs(graph.costs[cell], &usual):
                    return False
                continue
            sides = entrances(graph, pos_of(graph, cell))
            while sides:
                if differs(entry_cost(graph, cell, opposite(lowest_bit(sides))), &usual):
                    return False
                sides &= sides - 1
    return True


def cheapest_legal_step(StepGraph graph):
    """Its cost, which is also that of a wait. It is infinite if there is no step."""
    cdef double factor = cheapest_step(graph) / graph.cheapest
    cdef double least = INFINITY
    cdef int32_t cell
    cdef int row
    cdef unsigned int sides
    # The rows that may hold the cheapest step come first, so that most are never read.
    for row in np.argsort(graph.cheapest_in_row).tolist():
        for cell in range(row * graph.lattice.cols, (row + 1) * graph.lattice.cols):
            if not graph.cheapest_in_row[row] * factor < least:
                return least
            sides = entrances(graph, pos_of(graph, cell))
            while sides:
                least = min(least, step_cost(graph, cell, opposite(lowest_bit(sides))))
                sides &= sides - 1
    return least


def summed_cost(StepGraph graph, double wait, const int32_t[:, ::1] history):
    """What the units of a plan pay for their steps, and for the waits before their last steps."""
    cdef double total = 0
    cdef Py_ssize_t tick, unit
    cdef int32_t target
    cdef int move
    cdef bint is_under_way
    with nogil:
        for unit in range(history.shape[1]):
            is_under_way = False
            for tick in range(history.shape[0] - 1, 0, -1):
                target = history[tick, unit]
                move = move_between(graph, history[tick - 1, unit], target)
                if move != WAIT:
                    total += step_cost(graph, target, move)
                    is_under_way = True
                elif is_under_way:
                    total += wait
    return total
