from libc.stdint cimport int32_t

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.graph cimport StepGraph, entry_cost, with_length
from tilewright._kernels.units cimport WAIT, cell_after


cdef inline double step_cost(StepGraph graph, int32_t target, int heading) noexcept nogil:
    """The cost of a legal step into `target`."""
    return with_length(graph, entry_cost(graph, target, heading), heading)


cdef inline int move_between(StepGraph graph, int32_t cell, int32_t target) noexcept nogil:
    """The move that a valid plan makes from one cell to the next."""
    cdef unsigned int exits = graph.exits[cell] if target != cell else 0
    while exits:
        if cell_after(graph, cell, lowest_bit(exits)) == target:
            return lowest_bit(exits)
        exits &= exits - 1
    return WAIT
