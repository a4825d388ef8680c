from libc.stdint cimport int32_t

from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport Spot


cdef struct Waypoint:
    Spot spot
    double spent  # the length of the route up to here


cdef class Trail:
    cdef StepGraph graph
    cdef Waypoint* waypoints
    cdef Py_ssize_t count
    cdef Py_ssize_t capacity
    cdef bint counts_steps

    cdef void clear(self, bint counts_steps) noexcept nogil
    cdef int add_earlier(self, Spot spot) except -1 nogil
    cdef int try_straight_line(self, Spot start, Spot goal) except -1 nogil
    cdef void finish(self, bint straighten) noexcept nogil

    cdef bint is_in_the_open(self, Spot spot) noexcept nogil
    cdef void slide(self, Py_ssize_t index, Spot toward) noexcept nogil
    cdef double legal_length(self, Spot start, Spot end) noexcept nogil
    cdef double even_length(self, Spot start, Spot end) noexcept nogil
    cdef double walked_length(self, Spot start, Spot end, double limit) noexcept nogil
    cdef bint is_shortcut(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef Py_ssize_t farthest_shortcut(self, Py_ssize_t anchor) noexcept nogil
    cdef Py_ssize_t count_steps(self) noexcept nogil
    cdef double write_cells(self, int32_t* coordinates) noexcept nogil
