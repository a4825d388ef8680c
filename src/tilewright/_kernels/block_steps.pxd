from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from tilewright._kernels.block_costs cimport BlockCosts, length_of, scaled
from tilewright._kernels.block_simd cimport UNREACHED, InstructionSet, Steps
from tilewright._kernels.graph cimport Occupancy, entry_cost_among
from tilewright._kernels.lattice cimport Pos, index_of


# A cell that another unit holds or controls, in the list of one block. Mark 0 ends a list.
cdef struct Mark:
    Pos pos
    Py_ssize_t block
    int slot
    Py_ssize_t following


cdef class BlockSteps:
    cdef const InstructionSet* simd
    cdef BlockCosts costs
    cdef Occupancy occupancy
    cdef int32_t[::1] memory
    cdef Steps* table
    cdef Py_ssize_t[::1] first_marks
    cdef Mark* marks
    cdef Py_ssize_t mark_count
    cdef Py_ssize_t mark_capacity

    cdef bint mark_units(self) except -1
    cdef int mark(self, Pos pos) except -1 nogil
    cdef const Steps* load(self, Py_ssize_t block) noexcept nogil
    cdef void price_around(self, Pos pos, int slot) noexcept nogil


cdef inline int32_t step_between(
    BlockSteps steps, Pos source, Pos target, int heading
) noexcept nogil:
    """The distance of a step that is among the graph's exits."""
    cdef double cost = entry_cost_among(
        steps.costs.graph,
        steps.occupancy,
        index_of(&steps.costs.graph.lattice, source),
        index_of(&steps.costs.graph.lattice, target),
        heading,
    )
    if cost == INFINITY:
        return UNREACHED
    return scaled(steps.costs, cost, length_of(steps.costs, heading))
