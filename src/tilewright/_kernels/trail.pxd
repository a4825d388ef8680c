from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport Line, Spot
from tilewright._kernels.traffic cimport Traffic


cdef struct Waypoint:
    Spot spot
    double spent  # the length of the route up to here
    Py_ssize_t step  # its place among the steps, once they are laid


cdef struct Step:
    Spot spot
    int heading  # of the move into it


cdef class Trail:
    cdef StepGraph graph
    cdef Traffic traffic
    cdef bint counts_steps
    cdef bint is_even  # whether all cells count alike
    cdef Waypoint* waypoints
    cdef Py_ssize_t count
    cdef Py_ssize_t capacity
    cdef Step* steps  # the start comes first
    cdef Py_ssize_t last_step
    cdef Py_ssize_t step_capacity

    # For searches.
    cdef void clear(self, bint counts_steps) noexcept nogil
    cdef int add_earlier(self, Spot spot) except -1 nogil
    cdef int try_straight_line(self, Spot start, Spot goal) except -1 nogil
    cdef int finish(self, bint straighten) except -1 nogil

    cdef void take_shortcuts(self) noexcept nogil
    cdef Py_ssize_t farthest_shortcut(self, Py_ssize_t anchor) noexcept nogil
    cdef bint is_shortcut(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef int lay_steps(self) except -1 nogil
    cdef void lay_line(self, Line* line, Py_ssize_t first) noexcept nogil
    cdef void ease(self, Py_ssize_t low, Py_ssize_t bend, Py_ssize_t high, int tries) noexcept nogil
    cdef bint could_redraw(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef void redraw(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
    cdef bint is_in_the_open(self, Spot spot) noexcept nogil
    cdef double even_length(self, const Line* line) noexcept nogil
    cdef double walked_length(self, Spot start, Spot end, double limit) noexcept nogil
    cdef double cost_between(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil
