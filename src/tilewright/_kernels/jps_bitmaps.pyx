"""Bitmaps of where a straight jump must stop, for jump point search.

A jump stops at a blocked cell, or where a wall beside it ends and a route might turn. With those
cells marked ahead of time, a jump crosses 64 cells in one test.
"""

from libc.stdint cimport uint64_t

from tilewright._kernels.bits cimport single_bit
from tilewright._kernels.graph cimport StepGraph, cuts_corners
from tilewright._kernels.lattice cimport index_of, pos_at

cimport cython

import numpy as np


cdef inline Py_ssize_t lane_length(int cells) noexcept nogil:
    return (cells + 2 * PADDING + WORD_BITS - 1) >> WORD_SHIFT


cdef inline void set_free(
    JumpBitmaps maps, Py_ssize_t lane, int along, uint64_t free
) noexcept nogil:
    cdef int position = along + PADDING
    cdef Py_ssize_t index = WORD_KINDS * (lane + (position >> WORD_SHIFT)) + FREE_CELLS
    cdef int bit = position & (WORD_BITS - 1)
    maps.words[index] = maps.words[index] & ~single_bit(bit) | free << bit


@cython.final
cdef class JumpBitmaps:
    def __init__(self, StepGraph graph):
        cdef int rows = graph.lattice.rows
        cdef int cols = graph.lattice.cols
        self.graph = graph
        self.row_length = lane_length(cols)
        self.col_length = lane_length(rows)
        self.first_col = (rows + 2 * PADDING) * self.row_length
        places = self.first_col + (cols + 2 * PADDING) * self.col_length
        self.words = np.zeros(WORD_KINDS * places, np.uint64)
        self.refresh(0, 0, rows, cols)

    def refresh(self, int top, int left, int bottom, int right):
        """Update a window that includes the neighbors of every changed cell."""
        cdef int row, col
        with nogil:
            self.copy_free_cells(top, left, bottom, right)
            for row in range(top, bottom):
                self.mark_stops(row_lane(self, row), self.row_length, left, right)
            for col in range(left, right):
                self.mark_stops(col_lane(self, col), self.col_length, top, bottom)

    cdef void copy_free_cells(self, int top, int left, int bottom, int right) noexcept nogil:
        cdef int strip_left = left
        cdef int row, col
        cdef uint64_t free
        # Narrow strips keep the columns' words in the cache.
        while strip_left < right:
            for row in range(top, bottom):
                for col in range(strip_left, min(strip_left + WORD_BITS, right)):
                    free = self.graph.free[index_of(&self.graph.lattice, pos_at(row, col))]
                    set_free(self, row_lane(self, row), col, free)
                    set_free(self, col_lane(self, col), row, free)
            strip_left += WORD_BITS

    cdef void mark_stops(
        self, Py_ssize_t lane, Py_ssize_t length, int low, int high
    ) noexcept nogil:
        """Mark the stops of one lane from `low` to `high`, and on the padding beside them."""
        cdef Py_ssize_t word, beside
        cdef uint64_t forward, backward, here, before, after
        cdef int side
        for word in range(low >> WORD_SHIFT, ((high + PADDING) >> WORD_SHIFT) + 1):
            forward = backward = ~word_at(self, lane + word, FREE_CELLS)
            for side in range(-1, 2, 2):
                beside = lane + side * length + word
                here = word_at(self, beside, FREE_CELLS)
                before = here << 1
                after = here >> 1
                if word > 0:
                    before |= word_at(self, beside - 1, FREE_CELLS) >> (WORD_BITS - 1)
                if word + 1 < length:
                    after |= word_at(self, beside + 1, FREE_CELLS) << (WORD_BITS - 1)
                if cuts_corners(self.graph):  # turn beside the wall's last cell
                    forward |= ~here & after
                    backward |= ~here & before
                else:  # turn just past it
                    forward |= here & ~before
                    backward |= here & ~after
            self.words[WORD_KINDS * (lane + word) + FORWARD_STOPS] = forward
            self.words[WORD_KINDS * (lane + word) + BACKWARD_STOPS] = backward
