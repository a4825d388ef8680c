from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from tilewright._kernels.graph cimport StepGraph, costs_extra, entry_cost


# What a cell holds, one bit each.
cdef enum:
    OCCUPIED = 1
    IN_ZONE = 2
    ORIGIN = 4

cdef enum ZoneRule:
    DEARER
    STOP
    NO_SLIDING


cdef class Occupancy:
    cdef StepGraph graph
    cdef uint8_t[::1] flags
    cdef public bint is_active
    cdef ZoneRule rule
    cdef double zone_cost
    cdef double cap
    cdef object plane
    cdef tuple flagged


cdef inline double entry_cost_among(
    StepGraph graph, Occupancy occupancy, Py_ssize_t source, Py_ssize_t target, int heading
) noexcept nogil:
    """`entry_cost` among other units, and infinite where they forbid the step."""
    cdef double cost = entry_cost(graph, target, heading)
    if not occupancy.is_active:
        return cost
    cdef uint8_t here = occupancy.flags[source]
    cdef uint8_t there = occupancy.flags[target]
    if there & OCCUPIED:
        return INFINITY
    if occupancy.rule == STOP:
        return INFINITY if here & IN_ZONE and not here & ORIGIN else cost
    if occupancy.rule == NO_SLIDING:
        return INFINITY if here & there & IN_ZONE else cost
    return max(cost, min(cost + occupancy.zone_cost, occupancy.cap)) if there & IN_ZONE else cost


cdef inline double full_step_cost(
    StepGraph graph, Occupancy occupancy, Py_ssize_t source, Py_ssize_t target, int heading
) noexcept nogil:
    """The full cost of a step that is among the graph's exits."""
    cdef double cost = entry_cost_among(graph, occupancy, source, target, heading)
    return cost * graph.diagonal_cost if costs_extra(graph, heading) else cost
