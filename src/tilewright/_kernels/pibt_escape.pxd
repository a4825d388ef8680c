# What it costs a pushed unit to get out of the way, on uneven ground.
#
# On a road, backing away is always cheaper than one step off it. But the leader then pushes again,
# so a unit that looked only one step ahead would be driven along the whole road, and back.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.distance_tables cimport NO_GOAL, regret
from tilewright._kernels.pibt cimport PIBT
from tilewright._kernels.pibt_swap cimport LONGEST_CORRIDOR, Walk
from tilewright._kernels.units cimport WAIT, cell_after


cdef inline double escape_cost(PIBT pibt, int unit, int leader, Walk walk) except -1 nogil:
    """The least regret with which a unit, driven along the leader's route, can leave it."""
    cdef int goal = pibt.goals[unit]
    cdef double least = INFINITY
    cdef double spent = 0
    cdef double best, second, loss
    cdef unsigned int exits
    cdef int onward, move
    cdef bint is_leaving
    for _ in range(LONGEST_CORRIDOR):
        pibt.effort += 1
        onward = pibt.tables.best_move(pibt.goals[leader], walk.here)
        exits = pibt.graph.exits[walk.here] & ~(1 << onward)
        best = second = INFINITY
        while exits:
            move = lowest_bit(exits)
            exits &= exits - 1
            if cell_after(pibt.graph, walk.here, move) != walk.behind:
                loss = regret(pibt.tables, goal, walk.here, move)
                best, second = min(best, loss), min(second, max(best, loss))
        if onward == WAIT:
            # The leader stays here. To come back past it, the unit needs a place for each of them.
            is_leaving = goal == NO_GOAL or best < pibt.tables.wait
            return min(least, spent + (best if is_leaving else second))
        least = min(least, spent + best)
        spent += regret(pibt.tables, goal, walk.here, onward)
        if spent >= least:
            break
        walk = Walk(walk.here, cell_after(pibt.graph, walk.here, onward))
    return least
