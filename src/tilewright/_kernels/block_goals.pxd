# Describes a route's goals to the block search's estimates, in its integers.

from libc.stdint cimport int32_t

from tilewright._kernels.block_costs cimport BlockCosts, scaled
from tilewright._kernels.block_simd cimport MAX_AIMED_GOALS, UNREACHED, Goals
from tilewright._kernels.heuristic cimport POTENTIALS_PER_CELL, Heuristic, Landmarks, heuristic_for
from tilewright._kernels.lattice cimport Lattice, Pos, index_of, shift_of


cdef inline int32_t as_distance(BlockCosts costs, double cost) noexcept nogil:
    return <int32_t>(cost / costs.unit * costs.straight + 0.5)


cdef inline void start_goals(
    Goals* goals, BlockCosts costs, Landmarks landmarks, Py_ssize_t count
) noexcept nogil:
    """Call `add_goal` for each of the `count` goals next."""
    cdef const Lattice* lattice = &costs.graph.lattice
    cdef Heuristic heuristic = heuristic_for(costs.graph, <double>costs.diagonal / costs.straight)
    cdef int index
    # With more goals than it can aim at, the search has no estimate for open ground.
    goals.goal_count = 0 if count <= MAX_AIMED_GOALS else -1
    goals.rows, goals.cols = lattice.rows, lattice.cols
    goals.staggers_rows, goals.staggers_cols = lattice.staggers_rows, lattice.staggers_cols
    goals.shifted_parity = lattice.shifted_parity
    goals.height = lattice.rows << lattice.staggers_cols if lattice.wraps_rows else UNREACHED
    goals.width = lattice.cols << lattice.staggers_rows if lattice.wraps_cols else UNREACHED
    goals.steep_down = as_distance(costs, heuristic.steep_down)
    goals.steep_right = as_distance(costs, heuristic.steep_right)
    goals.shallow_down = as_distance(costs, heuristic.shallow_down)
    goals.shallow_right = as_distance(costs, heuristic.shallow_right)
    goals.farthest = UNREACHED // max(
        goals.steep_down + goals.steep_right, goals.shallow_down + goals.shallow_right
    )
    goals.potentials = NULL
    if landmarks is not None:
        goals.potentials, goals.is_two_sided = &landmarks.potentials[0], landmarks.is_two_sided
        goals.straight = costs.straight
        for index in range(POTENTIALS_PER_CELL):
            goals.lowest_at_goals[index] = UNREACHED
            goals.highest_before_goals[index] = -UNREACHED


cdef inline void add_goal(Goals* goals, BlockCosts costs, Pos pos) noexcept nogil:
    """The landmarks' bounds hold for all goals at once, as they take the worst of each."""
    cdef const Lattice* lattice = &costs.graph.lattice
    cdef Py_ssize_t cell = index_of(lattice, pos)
    cdef int shift = shift_of(lattice, pos)
    cdef int32_t entry, potential
    cdef int index
    if goals.goal_count >= 0:
        goals.goal_down[goals.goal_count] = 2 * pos.row + shift if goals.staggers_cols else pos.row
        goals.goal_right[goals.goal_count] = 2 * pos.col + shift if goals.staggers_rows else pos.col
        goals.goal_count += 1
    if goals.potentials != NULL:
        entry = scaled(costs, costs.graph.costs[cell], costs.straight)
        for index in range(POTENTIALS_PER_CELL):
            potential = goals.potentials[POTENTIALS_PER_CELL * cell + index]
            goals.lowest_at_goals[index] = min(goals.lowest_at_goals[index], potential)
            goals.highest_before_goals[index] = max(
                goals.highest_before_goals[index], potential - entry
            )
