from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t

from tilewright._kernels.bits cimport bits_of, cost_of
from tilewright._kernels.block_costs cimport length_of, scaled
from tilewright._kernels.block_frontier cimport Frontier
from tilewright._kernels.graph cimport StepGraph, entry_cost, with_length
from tilewright._kernels.heap cimport Heap
from tilewright._kernels.lattice cimport Pos
from tilewright._kernels.memory cimport CellList
from tilewright._kernels.units cimport WAIT, cell_after


cpdef enum:
    NO_GOAL = -1

cdef enum:
    UNREACHABLE = 0x3FFFFFFF
    PAGE_BITS = 6
    PAGE_CELLS = 64
    # A step changes a cell's estimate by 0, 1 or 2.
    OPEN_ESTIMATES = 3
    SPARE_BITS = 16


cdef struct DistanceTable:
    # For each run of PAGE_CELLS cells, its page in the pool. Page 0 stays empty.
    int32_t* pages
    CellList[3] queues  # by estimate, modulo OPEN_ESTIMATES
    int estimate
    Heap heap  # in place of the queues, on uneven ground
    bint uses_blocks  # in place of the heap
    int64_t radius  # below which blocks have given every cost
    bint is_aimed
    Pos aim


cdef class DistanceTables:
    cdef StepGraph graph
    cdef DistanceTable* tables
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t capacity
    cdef readonly bint is_even
    cdef Frontier frontier  # None unless the ground is uneven, and suits the block search
    cdef list ends  # each table's goals and closed cells
    cdef double wait
    # The least that a step costs, and the least that a diagonal adds to that.
    cdef double straight
    cdef double diagonal_extra
    # On even ground: 1 + a cell's steps. Elsewhere two items for a cell: 1 + the bits of its cost,
    # negated while that may still fall. Both are 0 while nothing is known.
    cdef int32_t* pool
    cdef readonly Py_ssize_t pool_size
    cdef Py_ssize_t pool_capacity
    cdef Py_ssize_t most_items

    cdef int heuristic(self, DistanceTable* table, Pos pos) noexcept nogil
    cdef int add_page(self, DistanceTable* table, int32_t cell) except -1 nogil
    cdef int record(self, DistanceTable* table, int32_t cell, int steps) except -1 nogil
    cdef int resume(self, DistanceTable* table, int32_t wanted) except -1 nogil
    cdef int seed_heap(self, Py_ssize_t goal) except -1
    cdef bint widen(self, Py_ssize_t goal, int32_t wanted) except -1
    cdef close(self, DistanceTable* table, cells)
    cdef int copy_frontier(self, DistanceTable* table) except -1 nogil
    cdef int offer(self, DistanceTable* table, Pos pos, double cost) except -1 nogil
    cdef int make_heap_room(self, DistanceTable* table) except -1 nogil
    cdef double resume_by_cost(self, DistanceTable* table, int32_t wanted) except -1 nogil
    cdef int best_move(self, int goal, int32_t cell) except -1 nogil
    cdef int route_steps(self, int goal, int32_t cell) except -1 nogil


cdef inline int32_t* entry_of(
    DistanceTables tables, DistanceTable* table, int32_t cell
) noexcept nogil:
    cdef Py_ssize_t page = table.pages[cell >> PAGE_BITS]
    return &tables.pool[page << PAGE_BITS | cell & (PAGE_CELLS - 1)]


cdef inline int64_t* cost_entry_of(
    DistanceTables tables, DistanceTable* table, int32_t cell
) noexcept nogil:
    cdef Py_ssize_t page = table.pages[cell >> PAGE_BITS]
    return <int64_t*>&tables.pool[page << PAGE_BITS] + (cell & (PAGE_CELLS - 1))


cdef inline double measured(DistanceTables tables, double cost, int heading) noexcept nogil:
    """A step as the tables count it, so that the same steps in another order have the same sum.

    That is in the block search's integers if it has them, or else with the last bits cleared.
    """
    if tables.frontier is not None:
        return scaled(tables.frontier.costs, cost, length_of(tables.frontier.costs, heading))
    cost = with_length(tables.graph, cost, heading)
    return cost_of(bits_of(cost) & ~<uint64_t>((1 << SPARE_BITS) - 1))


cdef inline double plus_step(
    DistanceTables tables, double rest, int32_t target, int heading
) noexcept nogil:
    """A route's cost with one more step. It always grows, or a unit could walk in circles."""
    cdef double step = measured(tables, entry_cost(tables.graph, target, heading), heading)
    return max(rest + step, cost_of(bits_of(rest) + 1))


cdef inline int steps_to(DistanceTables tables, int goal, int32_t cell) except -1 nogil:
    """On even ground, the fewest steps from a cell to a goal, or UNREACHABLE."""
    if goal == NO_GOAL:
        return 0
    cdef int32_t entry = entry_of(tables, &tables.tables[goal], cell)[0]
    return entry - 1 if entry else tables.resume(&tables.tables[goal], cell)


cdef inline double cost_to(DistanceTables tables, int goal, int32_t cell) except -1 nogil:
    """The least cost from a cell to a goal, or infinity. With no goal, any cell is as good."""
    cdef int steps
    if tables.is_even or goal == NO_GOAL:
        steps = steps_to(tables, goal, cell)
        return INFINITY if steps == UNREACHABLE else steps
    cdef int64_t entry = cost_entry_of(tables, &tables.tables[goal], cell)[0]
    return cost_of(entry - 1) if entry > 0 else tables.resume_by_cost(&tables.tables[goal], cell)


cdef inline double regret_between(
    DistanceTables tables, double here, double there, int32_t target, int heading
) noexcept nogil:
    """`regret` for a step, given the costs to the goal from both of its ends."""
    if tables.is_even:
        return there + 1 - here
    return max(plus_step(tables, there, target, heading) - here, 0.0)


cdef inline double regret(DistanceTables tables, int goal, int32_t cell, int move) except -1 nogil:
    """What a move adds to the cost of a trip from a cell that has the goal in reach.

    Along a cheapest route it is 0, so even the costliest such step is better than a wait.
    """
    if move == WAIT:
        return tables.wait
    cdef int32_t target = cell_after(tables.graph, cell, move)
    cdef double there = cost_to(tables, goal, target)
    if there == INFINITY:
        return INFINITY
    return regret_between(tables, cost_to(tables, goal, cell), there, target, move)
