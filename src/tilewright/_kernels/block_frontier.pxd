from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t

from tilewright._kernels.block_costs cimport BlockCosts, Copy, home_copy
from tilewright._kernels.block_simd cimport BLOCK_AREA, UNREACHED, Estimates, Rim
from tilewright._kernels.block_steps cimport BlockSteps
from tilewright._kernels.heap cimport Heap
from tilewright._kernels.lattice cimport Pos
from tilewright._kernels.memory cimport CellList


cdef enum:
    # From a distance below this, no step passes the limit.
    HIGHEST_SAFE = UNREACHED - (UNREACHED >> 2)


# What a frontier knows of a block. All zeros is a block that it has not met.
cdef struct Block:
    uint64_t inverted_priority  # 0 unless it waits in the heap
    int32_t page  # where its distances are. Page 0 is all infinite, and is never written
    uint16_t changed_rows


cdef class Frontier:
    cdef BlockSteps steps
    cdef BlockCosts costs
    cdef object memory
    cdef Block* blocks
    cdef int32_t* pages
    cdef CellList met  # the block of each page from 1
    cdef Heap heap
    cdef bint toward
    cdef const Estimates* estimates
    cdef int32_t highest

    cdef void begin(self, bint toward, const Estimates* estimates) noexcept nogil
    cdef int seed(self, Pos pos, int32_t distance) except -1 nogil
    cdef int64_t lowest_key(self) noexcept nogil
    cdef Py_ssize_t visit_next(self) except -1 nogil
    cdef int spread_below(self, int64_t limit) except -1 nogil
    cdef int share_rim(self, Py_ssize_t block, int down, int across, const Rim* rim) except -1 nogil
    cdef int32_t* wake(
        self, Py_ssize_t block, unsigned int changed_rows, uint64_t priority
    ) except NULL nogil


cdef inline int32_t* page_of(Frontier frontier, Py_ssize_t block) noexcept nogil:
    return frontier.pages + <Py_ssize_t>frontier.blocks[block].page * BLOCK_AREA


cdef inline int32_t distance_at(Frontier frontier, Pos pos) noexcept nogil:
    cdef Copy copy = home_copy(frontier.costs, pos)
    return page_of(frontier, copy.block)[copy.slot]
