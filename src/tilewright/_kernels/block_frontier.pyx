"""Distances that spread block by block, each block being relaxed in vector registers.

A heap orders the blocks by their key: the least distance, plus any estimate, that has improved on
their rim. A visit brings a block to its fixed point, and hands what improved on its rim to the
blocks that share it. So a block may be visited again, but every cell whose key would be below the
lowest in the heap has its final distance.
"""

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from tilewright._kernels.bits cimport prefetch
from tilewright._kernels.block_costs cimport (
    STRIDE, Copy, Lane, block_at, copies_of, last_lane, twin_lane
)
from tilewright._kernels.block_simd cimport (
    BLOCK_AREA, BLOCK_SIDE, MARGIN, UNREACHED, Estimates, Rim
)
from tilewright._kernels.block_steps cimport BlockSteps
from tilewright._kernels.graph cimport aligned_zeros
from tilewright._kernels.heap cimport empty_heap, heap_pop, heap_push, is_empty, lowest_entry
from tilewright._kernels.lattice cimport Pos, includes
from tilewright._kernels.memory cimport append_cell

cimport cython

import numpy as np

# The sides of a rim.
cdef enum:
    TOP
    RIGHT
    BOTTOM
    LEFT


cdef inline void improve(int32_t* distance, int32_t offer) noexcept nogil:
    distance[0] = min(distance[0], offer)


@cython.final
cdef class Frontier:
    """Scratch space for one search at a time. `highest` is at least every finite distance."""

    def __init__(self, BlockSteps steps):
        self.steps = steps
        self.costs = steps.costs
        # Pages are handed out in order, so one search after another uses the same warm memory.
        cdef int32_t[::1] pages = aligned_zeros(
            (self.costs.block_count + 1) * BLOCK_AREA + 2 * MARGIN, np.int32
        )
        cdef uint8_t[::1] blocks = aligned_zeros(self.costs.block_count * sizeof(Block), np.uint8)
        pages[:MARGIN + BLOCK_AREA] = UNREACHED
        self.memory = pages, blocks
        self.pages = &pages[MARGIN]
        self.blocks = <Block*>&blocks[0]

    def __dealloc__(self):
        free(self.met.cells)
        free(self.heap.entries)

    cdef void begin(self, bint toward, const Estimates* estimates) noexcept nogil:
        """Forget the last search. `estimates` may be NULL."""
        cdef Py_ssize_t index
        for index in range(self.met.count):
            memset(&self.blocks[self.met.cells[index]], 0, sizeof(Block))
        empty_heap(&self.heap)
        self.met.count = self.highest = 0
        self.toward, self.estimates = toward, estimates

    cdef int seed(self, Pos pos, int32_t distance) except -1 nogil:
        cdef Copy[4] copies
        cdef int32_t* page
        cdef int index, slot
        for index in range(copies_of(self.costs, pos, copies)):
            slot = copies[index].slot
            page = self.wake(copies[index].block, 1 << slot // BLOCK_SIDE, <uint64_t>distance << 32)
            improve(&page[slot], distance)
        return 0

    cdef int64_t lowest_key(self) noexcept nogil:
        """It is INT64_MAX once no block waits. Entries that were overtaken are dropped here."""
        while not is_empty(&self.heap):
            entry = lowest_entry(&self.heap)
            if self.blocks[entry.item].inverted_priority == ~entry.key:
                return entry.key >> 32
            heap_pop(&self.heap)
        return INT64_MAX

    cdef int spread_below(self, int64_t limit) except -1 nogil:
        while self.lowest_key() < limit:
            self.visit_next()
        return 0

    cdef Py_ssize_t visit_next(self) except -1 nogil:
        """Relax the block whose key `lowest_key` has just given, and return it."""
        cdef Py_ssize_t block = heap_pop(&self.heap)
        cdef Block* state = &self.blocks[block]
        cdef int down = <unsigned int>block // <unsigned int>self.costs.cols.blocks
        cdef int across = <unsigned int>block % <unsigned int>self.costs.cols.blocks
        cdef Rim rim
        self.steps.simd.relax(
            page_of(self, block), self.steps.load(block), self.toward, state.changed_rows,
            last_lane(&self.costs.rows, down), last_lane(&self.costs.cols, across), &rim
        )
        state.inverted_priority = state.changed_rows = 0
        self.highest = max(self.highest, rim.highest)
        self.share_rim(block, down, across, &rim)
        return block

    cdef int share_rim(
        self, Py_ssize_t block, int down, int across, const Rim* rim
    ) except -1 nogil:
        """Copy what improved to the eight blocks around, so that a cell's copies always agree."""
        cdef int last_row = last_lane(&self.costs.rows, down)
        cdef int last_col = last_lane(&self.costs.cols, across)
        cdef int side, row, col, lane, corner
        cdef const int32_t* packed
        cdef unsigned int cells
        cdef uint64_t priority
        cdef int32_t* page
        cdef Lane twin, aside
        for side in range(4):
            cells = rim.improved[side]
            if side == LEFT or side == RIGHT:
                twin = twin_lane(&self.costs.cols, across, side == RIGHT)
            else:
                twin = twin_lane(&self.costs.rows, down, side == BOTTOM)
            if not cells or twin.block < 0:
                continue
            row, col = last_row if side == BOTTOM else 0, last_col if side == RIGHT else 0
            packed = &self.costs.packed[block * BLOCK_AREA + row * BLOCK_SIDE + col]
            row, col = down * STRIDE + row, across * STRIDE + col
            priority = self.steps.simd.priority(rim, side, cells, row, col, packed, self.estimates)
            if side == LEFT or side == RIGHT:
                page = self.wake(block_at(self.costs, down, twin.block), cells, priority)
                for lane in range(BLOCK_SIDE):
                    improve(&page[lane * BLOCK_SIDE + twin.lane], rim.distances[side][lane])
                continue
            page = self.wake(block_at(self.costs, twin.block, across), 1 << twin.lane, priority)
            for lane in range(BLOCK_SIDE):
                improve(&page[twin.lane * BLOCK_SIDE + lane], rim.distances[side][lane])
            for corner in range(2):
                lane = last_col if corner else 0
                aside = twin_lane(&self.costs.cols, across, corner)
                if includes(cells, lane) and aside.block >= 0:
                    priority = self.steps.simd.priority(
                        rim, side, 1 << lane, row, col, packed, self.estimates
                    )
                    page = self.wake(
                        block_at(self.costs, twin.block, aside.block), 1 << twin.lane, priority
                    )
                    improve(&page[twin.lane * BLOCK_SIDE + aside.lane], rim.distances[side][lane])
        return 0

    cdef int32_t* wake(
        self, Py_ssize_t block, unsigned int changed_rows, uint64_t priority
    ) except NULL nogil:
        """Queue a block, and return its distances for the caller to improve."""
        cdef Block* state = &self.blocks[block]
        cdef int row
        if not state.page:
            append_cell(&self.met, block)
            state.page = self.met.count
            memcpy(page_of(self, block), self.pages, BLOCK_AREA * sizeof(int32_t))
            for row in range(BLOCK_SIDE):
                prefetch(&self.costs.packed[block * BLOCK_AREA + row * BLOCK_SIDE])
        state.changed_rows |= changed_rows
        if ~priority > state.inverted_priority:
            state.inverted_priority = ~priority
            heap_push(&self.heap, priority, block)
        return page_of(self, block)
