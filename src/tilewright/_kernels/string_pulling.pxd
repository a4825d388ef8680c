from tilewright._kernels.graph cimport Occupancy, StepGraph
from tilewright._kernels.lattice cimport Line, Pos


cdef struct Waypoint:
    Pos pos
    double spent  # the length of the route up to here
    Py_ssize_t step  # its place among the steps, once they are written


cdef struct Step:
    Pos pos
    int heading  # of the move into it


cdef class PathBuffer:
    cdef StepGraph graph
    cdef Occupancy occupancy
    cdef bint counts_steps
    cdef bint is_uniform  # whether all cells count alike
    cdef Waypoint* waypoints
    cdef Py_ssize_t count
    cdef Py_ssize_t capacity
    cdef Step* steps  # the start comes first
    cdef Py_ssize_t last_step
    cdef Py_ssize_t step_capacity

    # For searches.
    cdef void clear(self, bint counts_steps) noexcept nogil
    cdef int prepend(self, Pos pos) except -1 nogil
    cdef int try_straight_line(self, Pos start, Pos goal) except -1 nogil
    cdef void reverse(self) noexcept nogil
    cdef int finish(self, bint straighten) except -1 nogil

    cdef void take_shortcuts(self) noexcept nogil
    cdef Py_ssize_t farthest_shortcut(self, Py_ssize_t anchor) noexcept nogil
    cdef bint is_shortcut(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef int write_steps(self) except -1 nogil
    cdef void write_line(self, Line* line, Py_ssize_t first) noexcept nogil
    cdef void cut_bend(
        self, Py_ssize_t low, Py_ssize_t bend, Py_ssize_t high, int tries
    ) noexcept nogil
    cdef bint could_redraw(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef void redraw(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef bint is_in_the_open(self, Pos pos) noexcept nogil
    cdef double uniform_length(self, const Line* line) noexcept nogil
    cdef double walked_length(self, Pos start, Pos end, double limit) noexcept nogil
    cdef double cost_between(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
