# The swap rule. Two units that meet in a corridor cannot pass by pushing. One must back out to a
# fork and lead the other there (K. Okumura, "Improving LaCAM for Scalable Eventually Optimal
# Multi-Agent Pathfinding", 2023).

from libc.stdint cimport int32_t

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.distance_tables cimport NO_GOAL, cost_to
from tilewright._kernels.pibt cimport UNDECIDED, PIBT
from tilewright._kernels.units cimport NOBODY, WAIT, cell_after


cdef enum:
    NO_PARTNER = 8  # in place of the partner's heading
    # A ring of one-way steps would be walked for ever.
    LONGEST_CORRIDOR = 4096


cdef struct Walk:
    int32_t behind
    int32_t here


cdef inline int is_parked_in(PIBT pibt, int32_t cell) except -1 nogil:
    """Whether a cell is a dead end that holds a unit at its goal."""
    cdef unsigned int exits = pibt.graph.exits[cell]
    cdef int unit = pibt.unit_now[cell] - 1
    if exits & (exits - 1) or unit == NOBODY:
        return False
    return cost_to(pibt.tables, pibt.goals[unit], cell) == 0


cdef inline int walk_on(PIBT pibt, Walk* walk) except -1 nogil:
    """Count the ways onward, up to two. If there is just one, step along it."""
    cdef unsigned int exits = pibt.graph.exits[walk.here]
    cdef int ways = 0
    cdef int32_t cell
    cdef int32_t onward = walk.here
    pibt.effort += 1
    while exits and ways < 2:
        cell = cell_after(pibt.graph, walk.here, lowest_bit(exits))
        exits &= exits - 1
        if cell != walk.behind and not is_parked_in(pibt, cell):
            ways += 1
            onward = cell
    if ways == 1:
        walk[0] = Walk(walk.here, onward)
    return ways


cdef inline int is_nearer(PIBT pibt, int unit, int32_t cell, int32_t other) except -1 nogil:
    """Whether a unit's goal is nearer from `cell` than from `other`."""
    cdef int goal = pibt.goals[unit]
    return cost_to(pibt.tables, goal, cell) < cost_to(pibt.tables, goal, other)


cdef inline int must_swap(PIBT pibt, int leader, int pushed, Walk walk) except -1 nogil:
    """Whether pushing along a corridor would only leave each unit in the other's way."""
    cdef int ways = 1
    for _ in range(LONGEST_CORRIDOR):
        if ways != 1 or not is_nearer(pibt, leader, walk.here, walk.behind):
            break
        ways = walk_on(pibt, &walk)
    if ways > 1:
        return False
    if pibt.goals[pushed] == NO_GOAL:
        return ways == 0
    if not is_nearer(pibt, pushed, walk.behind, walk.here):
        return False
    return ways == 0 or cost_to(pibt.tables, pibt.goals[leader], walk.behind) == 0


cdef inline int leads_to_fork(PIBT pibt, Walk walk) except -1 nogil:
    cdef int32_t first = walk.behind
    cdef int ways
    for _ in range(LONGEST_CORRIDOR):
        ways = walk_on(pibt, &walk)
        if ways != 1 or walk.here == first:
            return ways > 1
    return False


cdef inline int swap_partner(PIBT pibt, int unit, int best_move) except -1 nogil:
    """The heading of the unit to lead out of the corridor, given this one's best move."""
    if best_move == WAIT:
        return NO_PARTNER
    cdef int32_t cell = pibt.cells[unit]
    cdef int32_t ahead = cell_after(pibt.graph, cell, best_move)
    cdef int other = pibt.unit_now[ahead] - 1
    cdef unsigned int exits = pibt.graph.exits[cell] & ~(1 << best_move)
    cdef int heading
    if other != NOBODY and pibt.moves[other] == UNDECIDED:
        if must_swap(pibt, unit, other, Walk(cell, ahead)):
            return best_move if leads_to_fork(pibt, Walk(ahead, cell)) else NO_PARTNER
    # At the fork it must stand aside, and not go back in before its partner.
    while exits:
        heading = lowest_bit(exits)
        exits &= exits - 1
        other = pibt.unit_now[cell_after(pibt.graph, cell, heading)] - 1
        if other == NOBODY or pibt.goals[other] == NO_GOAL:
            continue
        if must_swap(pibt, other, unit, Walk(cell, ahead)):
            return heading if leads_to_fork(pibt, Walk(ahead, cell)) else NO_PARTNER
    return NO_PARTNER
