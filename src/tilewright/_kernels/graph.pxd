from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t

from tilewright._kernels.lattice cimport (
    HEADING_COUNT, Lattice, Pos, beside, includes, index_of, is_diagonal, is_hex, on_map, opposite
)


# What a diagonal step needs of the two cells beside it.
cdef enum DiagonalRule:
    BOTH_FREE
    ONE_FREE
    ALWAYS
    NEVER


cdef class StepGraph:
    cdef Lattice lattice
    cdef DiagonalRule rule
    cdef double diagonal_cost
    cdef uint8_t[2] headings_by_shift
    cdef Py_ssize_t[8] cell_steps  # how each heading changes a cell's index, away from seams

    # Planes that the caller fills.
    cdef double[::1] costs
    cdef int32_t[::1] side_cost_rows
    cdef double[:, ::1] side_costs
    cdef uint8_t[::1] closed_entries
    cdef uint8_t[::1] closed_exits
    cdef uint8_t[::1] bridges
    cdef bint has_side_costs
    cdef bint has_closed_sides
    cdef bint has_bridges

    # Derived from them.
    cdef uint8_t[::1] free
    cdef uint8_t[::1] exits
    cdef double[::1] cheapest_in_row
    cdef double[::1] highest_in_row  # infinite if a cell's cost depends on its side
    cdef uint8_t[::1] is_plain_row  # it has no such cell, closed side or bridge
    cdef double cheapest
    cdef readonly bint is_uniform

    cdef void scan_row(self, int row) noexcept nogil
    cdef bint is_closed(self, Pos pos, int heading) noexcept nogil
    cdef bint is_detour_open(self, Pos pos, int first, int second) noexcept nogil
    cdef uint8_t exits_of(self, Pos pos) noexcept nogil
    cdef void update_plain_run(self, int row, int left, int right) noexcept nogil


# What a cell holds, one bit each.
cdef enum:
    OCCUPIED = 1
    IN_ZONE = 2
    ORIGIN = 4

cdef enum ZoneRule:
    COSTLIER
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


cdef aligned_zeros(Py_ssize_t count, dtype)


cdef inline double entry_cost(StepGraph graph, Py_ssize_t cell, int heading) noexcept nogil:
    """The cost of entering `cell` along `heading`, before any factor for diagonals."""
    if graph.has_side_costs and graph.side_cost_rows[cell]:
        return graph.side_costs[graph.side_cost_rows[cell], opposite(heading)]
    return graph.costs[cell]


cdef inline bint costs_extra(StepGraph graph, int heading) noexcept nogil:
    """Whether a step along `heading` is multiplied by the diagonal cost."""
    return is_diagonal(heading) & (not is_hex(&graph.lattice))


cdef inline double with_length(StepGraph graph, double cost, int heading) noexcept nogil:
    return cost * graph.diagonal_cost if costs_extra(graph, heading) else cost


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
    return with_length(graph, entry_cost_among(graph, occupancy, source, target, heading), heading)


cdef inline bint is_four_way(StepGraph graph) noexcept nogil:
    return graph.rule == NEVER and not is_hex(&graph.lattice)


cdef inline bint cuts_corners(StepGraph graph) noexcept nogil:
    return graph.rule == ONE_FREE or graph.rule == ALWAYS


cdef inline double cheapest_step(StepGraph graph) noexcept nogil:
    if is_hex(&graph.lattice) or is_four_way(graph):
        return graph.cheapest
    return graph.cheapest * min(graph.diagonal_cost, 1.0)


cdef inline bint has_plain_steps(StepGraph graph) noexcept nogil:
    """Whether every step can be taken back, and no cell's cost depends on its side."""
    return not (graph.has_side_costs or graph.has_closed_sides)


cdef inline unsigned int entrances(StepGraph graph, Pos pos) noexcept nogil:
    """The headings of the neighbors that can step into `pos`."""
    cdef Lattice* lattice = &graph.lattice
    cdef unsigned int headings = 0
    cdef unsigned int exits
    cdef Pos source
    cdef int heading
    if has_plain_steps(graph):
        return graph.exits[index_of(lattice, pos)]
    for heading in range(HEADING_COUNT):
        source = beside(lattice, pos, heading)
        if on_map(lattice, source):
            exits = graph.exits[index_of(lattice, source)]
            headings |= includes(exits, opposite(heading)) << heading
    return headings


cdef extern from *:
    # Costs that differ by less than this share are the same sum in another order.
    const double ROUNDING "1e-12"
