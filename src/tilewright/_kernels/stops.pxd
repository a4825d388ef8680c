from libc.stdint cimport uint64_t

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


cdef class StopMaps:
    cdef StepGraph graph
    cdef uint64_t[::1] words
    cdef Py_ssize_t row_length  # in words of each kind
    cdef Py_ssize_t col_length
    cdef Py_ssize_t first_col  # the columns' words follow the rows'

    cdef void copy_free_cells(self, int top, int left, int bottom, int right) noexcept nogil
    cdef void mark_stops(self, Py_ssize_t lane, Py_ssize_t length, int low, int high) noexcept nogil


cdef inline Py_ssize_t row_lane(StopMaps maps, int row) noexcept nogil:
    return (row + PADDING) * maps.row_length


cdef inline Py_ssize_t col_lane(StopMaps maps, int col) noexcept nogil:
    return maps.first_col + (col + PADDING) * maps.col_length


cdef inline uint64_t word_at(StopMaps maps, Py_ssize_t place, int kind) noexcept nogil:
    return maps.words[WORD_KINDS * place + kind]
