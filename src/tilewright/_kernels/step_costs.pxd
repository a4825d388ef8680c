from libc.stdint cimport int32_t, uint64_t

from tilewright._kernels.bits cimport bits_of, cost_of, lowest_bit
from tilewright._kernels.graph cimport StepGraph, entry_cost, with_length
from tilewright._kernels.units cimport WAIT, cell_after


cdef enum:
    SPARE_BITS = 16


cdef inline double step_cost(StepGraph graph, int32_t target, int heading) noexcept nogil:
    """The cost of a legal step into `target`."""
    return with_length(graph, entry_cost(graph, target, heading), heading)


cdef inline double rounded(double cost) noexcept nogil:
    """Clear the last bits, so that the same steps in another order have the very same sum."""
    return cost_of(bits_of(cost) & ~<uint64_t>((1 << SPARE_BITS) - 1))


cdef inline double plus_step(
    StepGraph graph, double rest, int32_t target, int heading
) noexcept nogil:
    """A route's cost with one more step. It always grows, or a unit could walk in circles."""
    return max(rest + rounded(step_cost(graph, target, heading)), cost_of(bits_of(rest) + 1))


cdef inline int move_between(StepGraph graph, int32_t cell, int32_t target) noexcept nogil:
    """The move that a valid plan makes from one cell to the next."""
    cdef unsigned int exits = graph.exits[cell] if target != cell else 0
    while exits:
        if cell_after(graph, cell, lowest_bit(exits)) == target:
            return lowest_bit(exits)
        exits &= exits - 1
    return WAIT
