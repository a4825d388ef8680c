from libc.stdint cimport int32_t

from tilewright._kernels.bits cimport prefetch


cdef enum:
    POTENTIALS_PER_CELL = 16  # one cache line


cdef class Landmarks:
    cdef int32_t[::1] potentials
    cdef double quantum
    cdef bint is_two_sided


cdef inline double landmark_bound(
    Landmarks marks, Py_ssize_t cell, Py_ssize_t goal, double goal_excess
) noexcept nogil:
    """A lower bound on the cost from `cell` to `goal`.

    `goal_excess` is how much more it costs to enter the goal than to enter the cell.
    """
    cdef const int32_t* here = &marks.potentials[POTENTIALS_PER_CELL * cell]
    cdef const int32_t* there = &marks.potentials[POTENTIALS_PER_CELL * goal]
    cdef int32_t rise = 0
    cdef int32_t fall = 0
    cdef int index
    for index in range(POTENTIALS_PER_CELL):
        rise = max(rise, there[index] - here[index])
        fall = max(fall, here[index] - there[index])
    if marks.is_two_sided:
        return max(rise * marks.quantum, fall * marks.quantum + goal_excess)
    return rise * marks.quantum


cdef inline void fetch_potentials(Landmarks marks, Py_ssize_t cell) noexcept nogil:
    prefetch(&marks.potentials[POTENTIALS_PER_CELL * cell])
