# Describes a route's ends to the block search's estimates, in its integers.

from libc.stdint cimport int32_t

from tilewright._kernels.block_costs cimport BlockCosts, scaled
from tilewright._kernels.block_simd cimport MAX_AIMED_CELLS, UNREACHED, Ends, Estimates
from tilewright._kernels.heuristic cimport POTENTIALS_PER_CELL, Heuristic, Landmarks, heuristic_for
from tilewright._kernels.lattice cimport Lattice, Pos, index_of, shift_of


cdef inline int32_t as_distance(BlockCosts costs, double cost) noexcept nogil:
    return <int32_t>(cost / costs.unit * costs.straight + 0.5)


cdef inline void start_estimates(
    Estimates* estimates, BlockCosts costs, Landmarks landmarks
) noexcept nogil:
    """Begin with no ends."""
    cdef const Lattice* lattice = &costs.graph.lattice
    cdef Heuristic heuristic = heuristic_for(costs.graph, <double>costs.diagonal / costs.straight)
    cdef int index
    estimates.ahead.count = estimates.behind.count = 0
    estimates.rows, estimates.cols = lattice.rows, lattice.cols
    estimates.staggers_rows, estimates.staggers_cols = lattice.staggers_rows, lattice.staggers_cols
    estimates.shifted_parity = lattice.shifted_parity
    estimates.height = lattice.rows << lattice.staggers_cols if lattice.wraps_rows else UNREACHED
    estimates.width = lattice.cols << lattice.staggers_rows if lattice.wraps_cols else UNREACHED
    estimates.steep_down = as_distance(costs, heuristic.steep_down)
    estimates.steep_right = as_distance(costs, heuristic.steep_right)
    estimates.shallow_down = as_distance(costs, heuristic.shallow_down)
    estimates.shallow_right = as_distance(costs, heuristic.shallow_right)
    estimates.farthest = UNREACHED // max(
        estimates.steep_down + estimates.steep_right,
        estimates.shallow_down + estimates.shallow_right,
    )
    estimates.potentials = NULL
    if landmarks is not None:
        estimates.potentials = &landmarks.potentials[0]
        estimates.is_two_sided, estimates.straight = landmarks.is_two_sided, costs.straight
        for index in range(POTENTIALS_PER_CELL):
            estimates.lowest_at_goals[index] = UNREACHED
            estimates.highest_before_goals[index] = -UNREACHED


cdef inline void add_end(Ends* ends, const Lattice* lattice, Pos pos) noexcept nogil:
    cdef int shift = shift_of(lattice, pos)
    if ends.count < MAX_AIMED_CELLS:
        ends.down[ends.count] = 2 * pos.row + shift if lattice.staggers_cols else pos.row
        ends.right[ends.count] = 2 * pos.col + shift if lattice.staggers_rows else pos.col
    ends.count += 1


cdef inline void add_goal(Estimates* estimates, BlockCosts costs, Pos pos) noexcept nogil:
    """The landmarks' bounds hold for all goals at once, as they take the worst of each."""
    cdef Py_ssize_t cell = index_of(&costs.graph.lattice, pos)
    cdef int32_t entry, potential
    cdef int index
    add_end(&estimates.ahead, &costs.graph.lattice, pos)
    if estimates.potentials != NULL:
        entry = scaled(costs, costs.graph.costs[cell], costs.straight)
        for index in range(POTENTIALS_PER_CELL):
            potential = estimates.potentials[POTENTIALS_PER_CELL * cell + index]
            estimates.lowest_at_goals[index] = min(estimates.lowest_at_goals[index], potential)
            estimates.highest_before_goals[index] = max(
                estimates.highest_before_goals[index], potential - entry
            )
