from libc.stdint cimport int32_t
from libc.stdlib cimport abs

from tilewright._kernels.bits cimport prefetch
from tilewright._kernels.graph cimport StepGraph, is_four_way
from tilewright._kernels.lattice cimport Offset


# On every layout, the cost of crossing open ground is the larger of two weighted sums of an
# offset's parts: one that holds for mostly vertical offsets, and one for mostly horizontal ones.
cdef struct Heuristic:
    double steep_down
    double steep_right
    double shallow_down
    double shallow_right


cdef inline Heuristic heuristic_for(StepGraph graph, double diagonal_cost) noexcept nogil:
    cdef double step = graph.cheapest
    if graph.lattice.staggers_rows:
        return Heuristic(step, 0, step / 2, step / 2)
    if graph.lattice.staggers_cols:
        return Heuristic(step / 2, step / 2, 0, step)
    if is_four_way(graph):
        return Heuristic(step, step, step, step)
    # Cheap diagonals can zigzag in place of straight steps; two straight steps replace a long one.
    cdef double straight = step * min(diagonal_cost, 1.0)
    cdef double extra = step * min(diagonal_cost, 2.0) - straight
    return Heuristic(straight, extra, extra, straight)


cdef inline double lower_bound(const Heuristic* heuristic, Offset offset) noexcept nogil:
    cdef double down = abs(offset.down)
    cdef double right = abs(offset.right)
    return max(
        heuristic.steep_down * down + heuristic.steep_right * right,
        heuristic.shallow_down * down + heuristic.shallow_right * right,
    )


cdef extern from "block_simd.h":
    enum:
        POTENTIALS_PER_CELL "TW_POTENTIALS"


cdef class Landmarks:
    cdef int32_t[::1] potentials
    cdef double quantum
    cdef readonly bint is_two_sided
    cdef readonly bint suits_blocks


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
