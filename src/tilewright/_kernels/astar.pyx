"""A* over entry costs: the search that is right for every map."""

from libc.math cimport INFINITY, frexp, ldexp, round
from libc.stdint cimport UINT64_MAX, int32_t, uint8_t, uint64_t
from libc.stdlib cimport free

from tilewright._kernels.bits cimport bits_of, cost_of, lowest_bit
from tilewright._kernels.graph cimport StepGraph, costs_extra
from tilewright._kernels.growth cimport grow
from tilewright._kernels.landmarks cimport Landmarks, landmark_bound
from tilewright._kernels.lattice cimport (
    HEADING_COUNT, Lattice, Offset, Spot, beside, index_of, offset_between, opposite, same_spot,
    spot_at
)
from tilewright._kernels.metric cimport Metric, least_cost, metric_of
from tilewright._kernels.radix_queue cimport RadixQueue, dequeue, empty_queue, enqueue, free_queue
from tilewright._kernels.traffic cimport hindered_entry_cost
from tilewright._kernels.trail cimport Trail

cimport cython

import numpy as np

cdef enum:
    # With more goals than this, estimating costs more than it saves, and the search is Dijkstra's.
    MOST_GOALS_AIMED_AT = 16
    # Whole costs times a factor of this precision add up exactly, so equal routes really tie.
    DIAGONAL_BITS = 28

# A cell's merit is the complement of the bits of its best cost so far. Higher is better, and
# freshly allocated memory already says "not reached".
cdef uint64_t NOT_REACHED = 0
cdef uint64_t SETTLED = UINT64_MAX


@cython.final
cdef class WeightedSearch:
    """Scratch space for one search at a time. `effort` counts the cells that the last settled."""

    cdef StepGraph graph
    cdef Trail trail
    cdef double diagonal_cost
    cdef Metric metric
    cdef Landmarks landmarks
    cdef double[HEADING_COUNT] step_factors
    cdef uint64_t[::1] merits
    cdef uint8_t[::1] arrivals  # the heading of the best step into each reached cell
    cdef uint8_t[::1] is_goal
    cdef Spot[MOST_GOALS_AIMED_AT] aims
    cdef int aim_count
    cdef RadixQueue queue
    cdef int32_t* reached  # the cells to wipe afterward
    cdef Py_ssize_t reached_count
    cdef Py_ssize_t reached_capacity
    cdef readonly Py_ssize_t effort

    def __init__(self, StepGraph graph, Trail trail):
        cdef int exponent, heading
        cdef double fraction = frexp(graph.diagonal_cost, &exponent)
        self.graph = graph
        self.trail = trail
        self.diagonal_cost = ldexp(round(ldexp(fraction, DIAGONAL_BITS)), exponent - DIAGONAL_BITS)
        for heading in range(HEADING_COUNT):
            self.step_factors[heading] = self.diagonal_cost if costs_extra(graph, heading) else 1
        self.merits = np.zeros(graph.exits.shape[0], np.uint64)
        self.arrivals = np.empty(graph.exits.shape[0], np.uint8)
        self.is_goal = np.zeros(graph.exits.shape[0], np.uint8)

    def __dealloc__(self):
        free_queue(&self.queue)
        free(self.reached)

    def find(self, (int, int) start, goals, Py_ssize_t effort_limit, Landmarks landmarks):
        """Leave the cheapest route to any of `goals` in the trail, and say if there was one.

        The search also stops, empty-handed, when `effort` reaches `effort_limit`.
        """
        cdef Spot first = spot_at(start[0], start[1])
        cdef bint one_goal = len(goals) == 1
        cdef bint found
        self.landmarks = landmarks
        try:
            self.mark_goals(goals, True)
            with nogil:
                self.effort = 0
                found = one_goal and self.trail.try_straight_line(first, self.aims[0])
                found = found or self.search(first, effort_limit)
        finally:
            self.wipe()
            self.mark_goals(goals, False)
        return found

    cdef mark_goals(self, goals, bint wanted):
        cdef int row, col
        cdef bint aimed = wanted and len(goals) <= MOST_GOALS_AIMED_AT
        self.aim_count = 0
        for row, col in goals:
            self.is_goal[index_of(&self.graph.lattice, spot_at(row, col))] = wanted
            if aimed:
                self.aims[self.aim_count] = spot_at(row, col)
                self.aim_count += 1

    cdef void wipe(self) noexcept nogil:
        cdef Py_ssize_t index
        for index in range(self.reached_count):
            self.merits[self.reached[index]] = NOT_REACHED
        self.reached_count = 0
        empty_queue(&self.queue)

    cdef inline double estimate(self, Spot spot) noexcept nogil:
        """A cost that the rest of the route cannot beat."""
        cdef double nearest = INFINITY if self.aim_count else 0
        cdef Offset offset
        cdef Py_ssize_t cell, goal
        cdef double least, excess
        cdef int aim
        for aim in range(self.aim_count):
            offset = offset_between(&self.graph.lattice, spot, self.aims[aim])
            least = least_cost(&self.metric, offset)
            if self.landmarks is not None:
                cell = index_of(&self.graph.lattice, spot)
                goal = index_of(&self.graph.lattice, self.aims[aim])
                excess = self.graph.costs[goal] - self.graph.costs[cell]
                least = max(least, landmark_bound(self.landmarks, cell, goal, excess))
            nearest = min(nearest, least)
        return nearest

    cdef inline int reach(self, Spot spot, double cost, int heading) except -1 nogil:
        """Record a better way into `spot`."""
        cdef Py_ssize_t cell = index_of(&self.graph.lattice, spot)
        if self.reached_count == self.reached_capacity:
            self.reached = <int32_t*>grow(
                self.reached, &self.reached_capacity, self.reached_count + 1, sizeof(int32_t)
            )
        self.reached[self.reached_count] = cell
        self.reached_count += self.merits[cell] == NOT_REACHED
        self.merits[cell] = ~bits_of(cost)
        self.arrivals[cell] = heading
        return enqueue(&self.queue, bits_of(cost + self.estimate(spot)), spot)

    cdef int search(self, Spot start, Py_ssize_t effort_limit) except -1 nogil:
        cdef Lattice lattice = self.graph.lattice
        cdef Spot spot, target
        cdef Py_ssize_t cell, entered
        cdef unsigned int exits
        cdef int heading
        cdef double spent, cost
        self.metric = metric_of(self.graph, self.diagonal_cost)
        self.reach(start, 0, 0)
        while self.effort < effort_limit and dequeue(&self.queue, &spot):
            cell = index_of(&lattice, spot)
            # The start looks settled from the outset, as a cost of zero cannot be bettered.
            if self.merits[cell] == SETTLED and self.effort > 0:
                continue
            if self.is_goal[cell]:
                self.trace_back(start, spot)
                return True
            spent = cost_of(~self.merits[cell])
            self.merits[cell] = SETTLED
            self.effort += 1
            exits = self.graph.exits[cell]
            while exits:
                heading = lowest_bit(exits)
                exits &= exits - 1
                target = beside(&lattice, spot, heading)
                entered = index_of(&lattice, target)
                cost = spent + self.step_factors[heading] * hindered_entry_cost(
                    self.graph, self.trail.traffic, cell, entered, heading
                )
                if ~bits_of(cost) > self.merits[entered] and cost < INFINITY:
                    self.reach(target, cost, heading)
        return False

    cdef int trace_back(self, Spot start, Spot goal) except -1 nogil:
        cdef Lattice* lattice = &self.graph.lattice
        cdef Spot spot = goal
        self.trail.clear(False)
        self.trail.add_earlier(spot)
        while not same_spot(spot, start):
            spot = beside(lattice, spot, opposite(self.arrivals[index_of(lattice, spot)]))
            self.trail.add_earlier(spot)
        self.trail.finish(True)
        return 0
