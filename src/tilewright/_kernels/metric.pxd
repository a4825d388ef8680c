# The cost of crossing open ground, which no route can beat. Searches aim with it.

from libc.stdlib cimport abs

from tilewright._kernels.graph cimport StepGraph, is_four_way
from tilewright._kernels.lattice cimport Offset


# On every layout that cost is the larger of two weighted sums of an offset's parts: one that
# holds for mostly vertical offsets, and one for mostly horizontal ones.
cdef struct Metric:
    double steep_down
    double steep_right
    double shallow_down
    double shallow_right


cdef inline Metric metric_of(StepGraph graph, double diagonal_cost) noexcept nogil:
    cdef double step = graph.cheapest
    if graph.lattice.staggers_rows:
        return Metric(step, 0, step / 2, step / 2)
    if graph.lattice.staggers_cols:
        return Metric(step / 2, step / 2, 0, step)
    if is_four_way(graph):
        return Metric(step, step, step, step)
    # Cheap diagonals can zigzag in place of straight steps; two straight steps replace a dear one.
    cdef double straight = step * min(diagonal_cost, 1.0)
    cdef double extra = step * min(diagonal_cost, 2.0) - straight
    return Metric(straight, extra, extra, straight)


cdef inline double least_cost(const Metric* metric, Offset offset) noexcept nogil:
    cdef double down = abs(offset.down)
    cdef double right = abs(offset.right)
    return max(
        metric.steep_down * down + metric.steep_right * right,
        metric.shallow_down * down + metric.shallow_right * right,
    )
