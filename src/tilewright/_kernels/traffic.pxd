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


cdef class Traffic:
    cdef StepGraph graph
    cdef uint8_t[::1] flags
    cdef public bint is_active
    cdef ZoneRule rule
    cdef double zone_cost
    cdef double cap
    cdef object plane
    cdef tuple flagged


cdef inline double hindered_entry_cost(
    StepGraph graph, Traffic traffic, Py_ssize_t source, Py_ssize_t target, int heading
) noexcept nogil:
    """The same as `entry_cost` among other units, and infinite where they forbid the step."""
    cdef double cost = entry_cost(graph, target, heading)
    if not traffic.is_active:
        return cost
    cdef uint8_t here = traffic.flags[source]
    cdef uint8_t there = traffic.flags[target]
    if there & OCCUPIED:
        return INFINITY
    if traffic.rule == STOP:
        return INFINITY if here & IN_ZONE and not here & ORIGIN else cost
    if traffic.rule == NO_SLIDING:
        return INFINITY if here & there & IN_ZONE else cost
    return max(cost, min(cost + traffic.zone_cost, traffic.cap)) if there & IN_ZONE else cost


cdef inline double step_price(
    StepGraph graph, Traffic traffic, Py_ssize_t source, Py_ssize_t target, int heading
) noexcept nogil:
    """The whole cost of a step that is among the graph's exits."""
    cdef double cost = hindered_entry_cost(graph, traffic, source, target, heading)
    return cost * graph.diagonal_cost if costs_extra(graph, heading) else cost
