from libc.stdint cimport uint64_t

from tilewright._kernels.bits cimport highest_bit, lowest_bit
from tilewright._kernels.graph cimport StepGraph


# Rows and columns are both "lanes" of bits. One blocked cell pads each end of a lane, and one
# blocked lane pads each side of the map, so a scan needs no test for the edge.
cdef enum:
    PADDING = 1
    WORD_SHIFT = 6
    WORD_BITS = 64

# The words kept for each 64 cells of a lane, side by side so that they share a cache line.
cdef enum:
    FREE_CELLS = 0
    FORWARD_STOPS = 1  # going east or south
    BACKWARD_STOPS = 2
    WORD_KINDS = 3


cdef class JumpBitmaps:
    cdef StepGraph graph
    cdef uint64_t[::1] words
    cdef Py_ssize_t row_length  # in words of each kind
    cdef Py_ssize_t col_length
    cdef Py_ssize_t first_col  # the columns' words follow the rows'

    cdef void copy_free_cells(self, int top, int left, int bottom, int right) noexcept nogil
    cdef void mark_stops(self, Py_ssize_t lane, Py_ssize_t length, int low, int high) noexcept nogil


cdef inline Py_ssize_t row_lane(JumpBitmaps maps, int row) noexcept nogil:
    return (row + PADDING) * maps.row_length


cdef inline Py_ssize_t col_lane(JumpBitmaps maps, int col) noexcept nogil:
    return maps.first_col + (col + PADDING) * maps.col_length


cdef inline uint64_t word_at(JumpBitmaps maps, Py_ssize_t place, int kind) noexcept nogil:
    return maps.words[WORD_KINDS * place + kind]


cdef inline int steps_forward(
    JumpBitmaps maps, Py_ssize_t lane, int position, int limit
) noexcept nogil:
    """How far it is forward from `position` to a stop, or to a pause soon after `limit` cells."""
    cdef int first = position + PADDING + 1
    cdef Py_ssize_t word = lane + (first >> WORD_SHIFT)
    cdef int bit = first & (WORD_BITS - 1)
    cdef int steps = 1
    cdef uint64_t stops
    while True:
        # Joining two words makes the first test succeed wherever in a word the jump begins.
        stops = word_at(maps, word, FORWARD_STOPS) >> bit
        stops |= word_at(maps, word + 1, FORWARD_STOPS) << 1 << (WORD_BITS - 1 - bit)
        if stops:
            return steps + lowest_bit(stops)
        if steps > limit:
            return steps
        steps += WORD_BITS
        word += 1


cdef inline int steps_backward(
    JumpBitmaps maps, Py_ssize_t lane, int position, int limit
) noexcept nogil:
    """`steps_forward`, going backward."""
    cdef int first = position + PADDING - 1
    cdef Py_ssize_t word = lane + (first >> WORD_SHIFT)
    cdef int bit = first & (WORD_BITS - 1)
    cdef int steps = 1
    cdef uint64_t stops
    while True:
        stops = word_at(maps, word, BACKWARD_STOPS) << (WORD_BITS - 1 - bit)
        stops |= word_at(maps, word - 1, BACKWARD_STOPS) >> 1 >> bit
        if stops:
            return steps + WORD_BITS - 1 - highest_bit(stops)
        if steps > limit:
            return steps
        steps += WORD_BITS
        word -= 1


cdef inline int stop_from(
    JumpBitmaps maps, Py_ssize_t lane, int position, int direction, int limit
) noexcept nogil:
    """Where a jump from `position` ends, going forward if `direction` is 1 or backward if -1."""
    if direction > 0:
        return position + steps_forward(maps, lane, position, limit)
    return position - steps_backward(maps, lane, position, limit)


cdef inline bint is_free_at(JumpBitmaps maps, Py_ssize_t lane, int position) noexcept nogil:
    position += PADDING
    cdef uint64_t cells = word_at(maps, lane + (position >> WORD_SHIFT), FREE_CELLS)
    return (cells >> (position & (WORD_BITS - 1))) & 1
