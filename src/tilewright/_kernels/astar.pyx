"""A* on a radix heap. It is exact on every map, and is used where no faster kernel applies.

It also finds the fewest turns, by searching on the time of turn_clock.pxd in place of the cost.
"""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.math cimport INFINITY, frexp, ldexp, round
from libc.stdint cimport UINT64_MAX, int32_t, uint8_t, uint64_t
from libc.stdlib cimport free

from tilewright._kernels.bits cimport bits_of, cost_of, lowest_bit
from tilewright._kernels.block_simd cimport MAX_AIMED_CELLS
from tilewright._kernels.graph cimport (
    ROUNDING, StepGraph, costs_extra, entry_cost_among, full_step_cost
)
from tilewright._kernels.heuristic cimport (
    Heuristic, Landmarks, heuristic_for, landmark_bound, lower_bound
)
from tilewright._kernels.lattice cimport (
    HEADING_COUNT, Lattice, Offset, Pos, beside, index_of, offset_between, opposite, pos_at,
    same_pos
)
from tilewright._kernels.memory cimport make_room
from tilewright._kernels.radix_queue cimport RadixQueue, dequeue, empty_queue, enqueue, free_queue
from tilewright._kernels.string_pulling cimport PathBuffer
from tilewright._kernels.turn_clock cimport TurnClock, time_after, turn_clock

cimport cython

import numpy as np

cdef enum:
    # Integer costs times a factor of this precision add up exactly, so equal routes really tie.
    DIAGONAL_BITS = 28

# What a cell is to the search, one bit each.
cdef enum:
    GOAL = 1
    HALT = 2

# A cell's best cost so far is stored with its bits inverted. Higher is then better, and zeroed
# memory means "not reached" without being filled.
cdef uint64_t NOT_REACHED = 0
cdef uint64_t SETTLED = UINT64_MAX
# As a multiple of the cheapest route's cost.
cdef double LONGEST_TURN = 1e9


@cython.final
cdef class AStar:
    """Scratch space for one search at a time. `effort` counts the cells that it expanded."""

    cdef StepGraph graph
    cdef PathBuffer path
    cdef Heuristic heuristic
    cdef Landmarks landmarks
    cdef double[HEADING_COUNT] step_factors
    cdef uint64_t[::1] inverted_costs
    cdef uint8_t[::1] arrivals  # the heading of the best step into each reached cell
    cdef uint8_t[::1] roles
    cdef TurnClock clock
    cdef Pos[MAX_AIMED_CELLS] targets
    cdef int target_count
    cdef Pos goal  # the one that was reached
    cdef double goal_cost
    cdef RadixQueue queue
    cdef int32_t* reached  # the cells to reset afterward
    cdef Py_ssize_t reached_count
    cdef Py_ssize_t reached_capacity
    cdef readonly Py_ssize_t effort

    def __init__(self, StepGraph graph, PathBuffer path):
        self.graph = graph
        self.path = path
        self.inverted_costs = np.zeros(graph.exits.shape[0], np.uint64)
        self.arrivals = np.empty(graph.exits.shape[0], np.uint8)
        self.roles = np.zeros(graph.exits.shape[0], np.uint8)

    def __dealloc__(self):
        free_queue(&self.queue)
        free(self.reached)

    def find(self, (int, int) start, goals, Py_ssize_t effort_limit, Landmarks landmarks):
        """Write the cheapest route to any of `goals` to `path`. Return whether there is one.

        The search gives up when `effort` reaches `effort_limit`.
        """
        cdef Pos first = pos_at(start[0], start[1])
        cdef bint one_goal = len(goals) == 1
        cdef int exponent
        cdef double fraction = frexp(self.graph.diagonal_cost, &exponent)
        cdef double digits = round(ldexp(fraction, DIAGONAL_BITS))
        cdef bint found
        try:
            self.begin(goals, landmarks, ldexp(digits, exponent - DIAGONAL_BITS), 0)
            with nogil:
                found = one_goal and self.path.try_straight_line(first, self.targets[0])
                if not found and self.search(first, effort_limit):
                    self.trace_back(first, True)
                    found = True
        finally:
            self.reset()
            self.mark_goals(goals, False)
        return found

    def find_fewest_turns(
        self, (int, int) start, goals, double points, halts, Landmarks landmarks
    ):
        """Replace the cheapest route in `path` with one that takes less time, if any does.

        Return whether there is a route. A turn also ends on each of `halts`, by its index.
        """
        cdef Pos first = pos_at(start[0], start[1])
        cdef double cost = self.path.cost_between(0, self.path.last_step)
        cdef double time
        cdef bint found = True
        roles = np.asarray(self.roles)
        try:
            # Far longer turns would leave no precision for the points spent.
            self.begin(goals, landmarks, self.graph.diagonal_cost, min(points, LONGEST_TURN * cost))
            roles[halts] |= HALT
            self.roles[index_of(&self.graph.lattice, first)] &= GOAL
            with nogil:
                time = self.time_of_path()
                if time > self.clock.allowed:
                    found = self.search(first, PY_SSIZE_T_MAX)
                    if found and time > self.goal_cost * (1 + ROUNDING):
                        self.trace_back(first, True)
                        # A straighter route of the same cost may waste more points.
                        if self.time_of_path() > self.goal_cost * (1 + ROUNDING):
                            self.trace_back(first, False)
        finally:
            self.reset()
            self.mark_goals(goals, False)
            roles[halts] = 0
        return found

    cdef begin(self, goals, Landmarks landmarks, double diagonal_cost, double points):
        cdef int heading
        for heading in range(HEADING_COUNT):
            self.step_factors[heading] = diagonal_cost if costs_extra(self.graph, heading) else 1
        self.heuristic = heuristic_for(self.graph, diagonal_cost)
        self.landmarks, self.clock, self.effort = landmarks, turn_clock(points), 0
        self.mark_goals(goals, True)

    cdef mark_goals(self, goals, bint wanted):
        cdef int row, col
        cdef bint has_heuristic = wanted and len(goals) <= MAX_AIMED_CELLS
        self.target_count = 0
        for row, col in goals:
            self.roles[index_of(&self.graph.lattice, pos_at(row, col))] = GOAL if wanted else 0
            if has_heuristic:
                self.targets[self.target_count] = pos_at(row, col)
                self.target_count += 1

    cdef double time_of_path(self) noexcept nogil:
        cdef const Lattice* lattice = &self.graph.lattice
        cdef double time = 0
        cdef double step
        cdef Py_ssize_t index, cell, entered
        for index in range(self.path.last_step):
            cell = index_of(lattice, self.path.steps[index].pos)
            entered = index_of(lattice, self.path.steps[index + 1].pos)
            step = full_step_cost(
                self.graph, self.path.occupancy, cell, entered, self.path.steps[index + 1].heading
            )
            time = time_after(&self.clock, time, step, self.roles[cell] & HALT)
        return time

    cdef void reset(self) noexcept nogil:
        cdef Py_ssize_t index
        for index in range(self.reached_count):
            self.inverted_costs[self.reached[index]] = NOT_REACHED
        self.reached_count = 0
        empty_queue(&self.queue)

    cdef inline double estimate(self, Pos pos) noexcept nogil:
        """The heuristic: a lower bound on the cost from `pos` to the nearest goal."""
        cdef double nearest = INFINITY if self.target_count else 0
        cdef Offset offset
        cdef Py_ssize_t cell, goal
        cdef double least, excess
        cdef int index
        for index in range(self.target_count):
            offset = offset_between(&self.graph.lattice, pos, self.targets[index])
            least = lower_bound(&self.heuristic, offset)
            if self.landmarks is not None:
                cell = index_of(&self.graph.lattice, pos)
                goal = index_of(&self.graph.lattice, self.targets[index])
                excess = self.graph.costs[goal] - self.graph.costs[cell]
                least = max(least, landmark_bound(self.landmarks, cell, goal, excess))
            nearest = min(nearest, least)
        return nearest

    cdef inline int reach(self, Pos pos, double cost, int heading) except -1 nogil:
        """Record a cheaper path to `pos`, and queue it."""
        cdef Py_ssize_t cell = index_of(&self.graph.lattice, pos)
        make_room(&self.reached, &self.reached_capacity, self.reached_count + 1, sizeof(int32_t))
        self.reached[self.reached_count] = cell
        self.reached_count += self.inverted_costs[cell] == NOT_REACHED
        self.inverted_costs[cell] = ~bits_of(cost)
        self.arrivals[cell] = heading
        return enqueue(&self.queue, bits_of(cost + self.estimate(pos)), pos)

    cdef int search(self, Pos start, Py_ssize_t effort_limit) except -1 nogil:
        cdef Lattice lattice = self.graph.lattice
        cdef Pos pos, target
        cdef Py_ssize_t cell, entered
        cdef unsigned int exits
        cdef int heading
        cdef double spent, step, cost
        self.reach(start, 0, 0)
        while self.effort < effort_limit and dequeue(&self.queue, &pos):
            cell = index_of(&lattice, pos)
            # The start looks settled from the outset, as a cost of zero cannot be bettered.
            if self.inverted_costs[cell] == SETTLED and self.effort > 0:
                continue
            spent = cost_of(~self.inverted_costs[cell])
            if self.roles[cell] & GOAL:
                self.goal, self.goal_cost = pos, spent
                return True
            self.inverted_costs[cell] = SETTLED
            self.effort += 1
            exits = self.graph.exits[cell]
            while exits:
                heading = lowest_bit(exits)
                exits &= exits - 1
                target = beside(&lattice, pos, heading)
                entered = index_of(&lattice, target)
                step = self.step_factors[heading] * entry_cost_among(
                    self.graph, self.path.occupancy, cell, entered, heading
                )
                cost = spent + step
                if self.clock.allowed:
                    cost = time_after(&self.clock, spent, step, self.roles[cell] & HALT)
                if ~bits_of(cost) > self.inverted_costs[entered] and cost < INFINITY:
                    self.reach(target, cost, heading)
        return False

    cdef int trace_back(self, Pos start, bint straighten) except -1 nogil:
        cdef Lattice* lattice = &self.graph.lattice
        cdef Pos pos = self.goal
        self.path.clear(False)
        self.path.prepend(pos)
        while not same_pos(pos, start):
            pos = beside(lattice, pos, opposite(self.arrivals[index_of(lattice, pos)]))
            self.path.prepend(pos)
        return self.path.finish(straighten)
