"""Every step within one block, as one query sees it: with roads, and among other units."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libc.stdlib cimport free

from tilewright._kernels.block_costs cimport BlockCosts, Copy, Overrides, copies_of
from tilewright._kernels.block_simd cimport (
    BLOCK_AREA, BLOCK_SIDE, UNREACHED, InstructionSet, Steps, tw_avx2, tw_neon, tw_plain, tw_sse41
)
from tilewright._kernels.graph cimport OCCUPIED, Occupancy, aligned_zeros
from tilewright._kernels.lattice cimport (
    COL_STEP, HEADING_COUNT, ROW_STEP, Pos, beside, index_of, opposite, pos_at
)
from tilewright._kernels.memory cimport make_room

cimport cython

import numpy as np

cdef const InstructionSet* BEST_FIRST[4]
BEST_FIRST[:] = [tw_avx2(), tw_sse41(), tw_neon(), tw_plain()]
# The rank of each that this processor can run. A search takes the best that is listed.
INSTRUCTION_SETS = {
    BEST_FIRST[rank].name.decode(): rank for rank in range(4) if BEST_FIRST[rank] != NULL
}


@cython.final
cdef class BlockSteps:
    """Holds the table of one block at a time. Call `mark_units` before each search."""

    def __init__(self, BlockCosts costs, Occupancy occupancy):
        self.simd = BEST_FIRST[<int>min(INSTRUCTION_SETS.values())]
        self.costs = costs
        self.occupancy = occupancy
        self.memory = aligned_zeros(sizeof(Steps) // sizeof(int32_t), np.int32)
        self.memory[:] = UNREACHED
        self.table = <Steps*>&self.memory[0]
        self.first_marks = np.zeros(costs.block_count, np.intp)

    def __dealloc__(self):
        free(self.marks)

    cdef bint mark_units(self) except -1:
        """List the cells that other units hold or control. Return whether their costs fit."""
        cdef const Py_ssize_t[:] cells
        cdef Py_ssize_t index
        cdef int cols = self.costs.cols.size
        while self.mark_count:
            self.first_marks[self.marks[self.mark_count].block] = 0
            self.mark_count -= 1
        if not self.occupancy.is_active:
            return True
        occupied, zones, _ = self.occupancy.flagged
        if len(zones) and not (
            self.costs.is_whole(self.occupancy.zone_cost)
            and (self.occupancy.cap == INFINITY or self.costs.is_whole(self.occupancy.cap))
        ):
            return False
        for cells in (occupied, zones):
            for index in range(cells.shape[0]):
                self.mark(pos_at(cells[index] // cols, cells[index] % cols))
        return True

    cdef int mark(self, Pos pos) except -1 nogil:
        cdef Copy[4] copies
        cdef Py_ssize_t block
        cdef int index
        for index in range(copies_of(self.costs, pos, copies)):
            block = copies[index].block
            make_room(&self.marks, &self.mark_capacity, self.mark_count + 2, sizeof(Mark))
            self.mark_count += 1
            self.marks[self.mark_count] = Mark(
                pos, block, copies[index].slot, self.first_marks[block]
            )
            self.first_marks[block] = self.mark_count
        return 0

    cdef const Steps* load(self, Py_ssize_t block) noexcept nogil:
        cdef const Overrides* overrides = &self.costs.overrides[block]
        cdef const int32_t* packed = &self.costs.packed[block * BLOCK_AREA]
        cdef Py_ssize_t mark = self.first_marks[block] if self.mark_count else 0
        cdef Py_ssize_t index
        self.simd.unpack(self.table, packed, self.costs.straight, self.costs.diagonal)
        for index in range(overrides.count):
            self.table.into[overrides.items[index].heading][overrides.items[index].slot] = (
                overrides.items[index].step
            )
        while mark:
            self.price_around(self.marks[mark].pos, self.marks[mark].slot)
            mark = self.marks[mark].following
        return self.table

    cdef void price_around(self, Pos pos, int slot) noexcept nogil:
        """Price the steps into and out of a marked cell."""
        cdef int32_t* step
        cdef int heading
        cdef Pos other
        if self.occupancy.flags[index_of(&self.costs.graph.lattice, pos)] == OCCUPIED:
            for heading in range(HEADING_COUNT):  # the usual case, which needs no prices
                self.table.into[heading][slot] = UNREACHED
            return
        for heading in range(HEADING_COUNT):
            other = beside(&self.costs.graph.lattice, pos, heading)
            step = &self.table.into[heading][slot]
            if step[0] < UNREACHED:
                step[0] = step_between(self, other, pos, opposite(heading))
            step = &self.table.into[opposite(heading)][slot]
            step += ROW_STEP[heading] * BLOCK_SIDE + COL_STEP[heading]
            if step[0] < UNREACHED:
                step[0] = step_between(self, pos, other, heading)
