# The A* heuristic: the cost of crossing open ground, which is a lower bound for any route.

from libc.stdlib cimport abs

from tilewright._kernels.graph cimport StepGraph, is_four_way
from tilewright._kernels.lattice cimport Offset


# On every layout that cost is the larger of two weighted sums of an offset's parts: one that
# holds for mostly vertical offsets, and one for mostly horizontal ones.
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
