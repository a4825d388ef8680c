from libc.stdint cimport int32_t

from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport Pos
from tilewright._kernels.memory cimport CellList


cpdef enum:
    NO_GOAL = -1
    UNREACHABLE = 0x3FFFFFFF

cdef enum:
    PAGE_BITS = 6
    PAGE_CELLS = 64
    # A step changes a cell's estimate by 0, 1 or 2.
    OPEN_ESTIMATES = 3


cdef struct DistanceTable:
    # For each run of PAGE_CELLS cells, its page in the pool. Page 0 stays empty.
    int32_t* pages
    CellList[3] queues  # by estimate, modulo OPEN_ESTIMATES
    int estimate
    bint is_aimed
    Pos aim


cdef class DistanceTables:
    cdef StepGraph graph
    cdef DistanceTable* tables
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t capacity
    # 1 + a cell's steps, or 0 while they are unknown.
    cdef int32_t* pool
    cdef readonly Py_ssize_t pool_size
    cdef Py_ssize_t pool_capacity
    cdef Py_ssize_t most_cells

    cdef int heuristic(self, DistanceTable* table, Pos pos) noexcept nogil
    cdef int record(self, DistanceTable* table, int32_t cell, int steps) except -1 nogil
    cdef int resume(self, DistanceTable* table, int32_t wanted) except -1 nogil


cdef inline int32_t* entry_of(
    DistanceTables tables, DistanceTable* table, int32_t cell
) noexcept nogil:
    cdef Py_ssize_t page = table.pages[cell >> PAGE_BITS]
    return &tables.pool[page << PAGE_BITS | cell & (PAGE_CELLS - 1)]


cdef inline int steps_to(DistanceTables tables, int goal, int32_t cell) except -1 nogil:
    """The fewest steps from a cell to a goal, or UNREACHABLE. With no goal, any cell is as good."""
    if goal == NO_GOAL:
        return 0
    cdef int32_t entry = entry_of(tables, &tables.tables[goal], cell)[0]
    return entry - 1 if entry else tables.resume(&tables.tables[goal], cell)
