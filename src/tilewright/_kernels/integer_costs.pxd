from libc.stdint cimport uint8_t

from tilewright._kernels.graph cimport StepGraph


cdef enum:
    MAX_INTEGER_COST = 127


cdef class IntegerCosts:
    cdef StepGraph graph
    cdef uint8_t[::1] costs  # of each cell's cheapest side
    cdef readonly Py_ssize_t non_integers
