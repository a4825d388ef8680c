from libc.stdint cimport int32_t


cdef enum:
    POTENTIALS_PER_CELL = 16  # one cache line


cdef class Landmarks:
    cdef int32_t[::1] potentials
    cdef double quantum


cdef inline double landmark_bound(Landmarks marks, Py_ssize_t cell, Py_ssize_t goal) noexcept nogil:
    """A cost that no route from `cell` to `goal` can beat."""
    cdef const int32_t* here = &marks.potentials[POTENTIALS_PER_CELL * cell]
    cdef const int32_t* there = &marks.potentials[POTENTIALS_PER_CELL * goal]
    cdef int32_t rise = 0
    cdef int index
    for index in range(POTENTIALS_PER_CELL):
        rise = max(rise, there[index] - here[index])
    return rise * marks.quantum
