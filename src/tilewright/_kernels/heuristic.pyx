"""Heuristics for A*: the cost of crossing open ground, and ALT (Goldberg and Harrelson).

ALT takes its lower bounds from the costs to a few far cells, the landmarks.

A potential is a number on each cell that no step raises by more than the step costs. The cost
from a landmark is one, and so is minus the cost to a landmark.
"""

from tilewright._kernels.block_simd cimport UNREACHED
from tilewright._kernels.graph cimport aligned_zeros

cimport cython

import numpy as np

# A capped potential is still a valid one. Unreached cells get the cap.
HIGHEST_POTENTIAL = UNREACHED


@cython.final
cdef class Landmarks:
    """The caller fills `table` with potentials, as whole multiples of `quantum`.

    Where a route's cost backward differs only by the cost of its ends, the cost from a landmark
    also tells the cost to it. The table is then `is_two_sided`, and holds twice the landmarks.
    It `suits_blocks` if the potentials are the block search's own distances.
    """

    def __init__(self, Py_ssize_t cell_count, double quantum, bint is_two_sided, bint suits_blocks):
        self.potentials = aligned_zeros(cell_count * POTENTIALS_PER_CELL, np.int32)
        self.quantum = quantum
        self.is_two_sided = is_two_sided
        self.suits_blocks = suits_blocks

    @property
    def table(self):
        return np.asarray(self.potentials).reshape(-1, POTENTIALS_PER_CELL)
