# The swap rule. Two units that meet in a corridor cannot pass by pushing. One must back out to a
# fork and lead the other there (K. Okumura, "Improving LaCAM for Scalable Eventually Optimal
# Multi-Agent Pathfinding", 2023).

from libc.stdint cimport int32_t

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.goals cimport NO_GOAL, steps_to
from tilewright._kernels.pushes cimport UNDECIDED, Pusher
from tilewright._kernels.units cimport NOBODY, WAIT, cell_after


cdef enum:
    NO_PARTNER = 8  # in place of the partner's heading
    # A ring of one-way steps would be walked for ever.
    LONGEST_CORRIDOR = 4096


cdef struct Walk:
    int32_t behind
    int32_t here


cdef inline int is_parked_in(Pusher pusher, int32_t cell) except -1 nogil:
    """Whether a cell is a nook that its unit has no wish to leave."""
    cdef unsigned int exits = pusher.graph.exits[cell]
    cdef int unit = pusher.standing[cell] - 1
    if exits & (exits - 1) or unit == NOBODY:
        return False
    return steps_to(pusher.tables, pusher.goals[unit], cell) == 0


cdef inline int walk_on(Pusher pusher, Walk* walk) except -1 nogil:
    """Count the ways onward, and take it if there is just one."""
    cdef unsigned int exits = pusher.graph.exits[walk.here]
    cdef int ways = 0
    cdef int32_t cell
    cdef int32_t onward = walk.here
    pusher.effort += 1
    while exits and ways < 2:
        cell = cell_after(pusher.graph, walk.here, lowest_bit(exits))
        exits &= exits - 1
        if cell != walk.behind and not is_parked_in(pusher, cell):
            ways += 1
            onward = cell
    if ways == 1:
        walk[0] = Walk(walk.here, onward)
    return ways


cdef inline int gain(Pusher pusher, int unit, Walk walk) except? -1 nogil:
    """How much nearer to its goal the last step of a walk brings a unit."""
    cdef int goal = pusher.goals[unit]
    return steps_to(pusher.tables, goal, walk.behind) - steps_to(pusher.tables, goal, walk.here)


cdef inline int must_swap(Pusher pusher, int leader, int pushed, Walk walk) except -1 nogil:
    """Whether pushing along a corridor would only leave each unit in the other's way."""
    cdef int ways = 1
    for _ in range(LONGEST_CORRIDOR):
        if ways != 1 or gain(pusher, leader, walk) <= 0:
            break
        ways = walk_on(pusher, &walk)
    if ways > 1:
        return False
    if pusher.goals[pushed] == NO_GOAL:
        return ways == 0
    if gain(pusher, pushed, walk) >= 0:
        return False
    return ways == 0 or steps_to(pusher.tables, pusher.goals[leader], walk.behind) == 0


cdef inline int leads_to_fork(Pusher pusher, Walk walk) except -1 nogil:
    cdef int32_t first = walk.behind
    cdef int ways
    for _ in range(LONGEST_CORRIDOR):
        ways = walk_on(pusher, &walk)
        if ways != 1 or walk.here == first:
            return ways > 1
    return False


cdef inline int swap_partner(Pusher pusher, int unit, int wish) except -1 nogil:
    """The heading of the unit to lead out of the corridor, given the move that this one wishes."""
    if wish == WAIT:
        return NO_PARTNER
    cdef int32_t cell = pusher.cells[unit]
    cdef int32_t ahead = cell_after(pusher.graph, cell, wish)
    cdef int other = pusher.standing[ahead] - 1
    cdef unsigned int exits = pusher.graph.exits[cell] & ~(1 << wish)
    cdef int heading
    if other != NOBODY and pusher.moves[other] == UNDECIDED:
        if must_swap(pusher, unit, other, Walk(cell, ahead)):
            return wish if leads_to_fork(pusher, Walk(ahead, cell)) else NO_PARTNER
    # At the fork it must stand aside, and not go back in before its partner.
    while exits:
        heading = lowest_bit(exits)
        exits &= exits - 1
        other = pusher.standing[cell_after(pusher.graph, cell, heading)] - 1
        if other == NOBODY or pusher.goals[other] == NO_GOAL:
            continue
        if must_swap(pusher, other, unit, Walk(cell, ahead)):
            return heading if leads_to_fork(pusher, Walk(ahead, cell)) else NO_PARTNER
    return NO_PARTNER
