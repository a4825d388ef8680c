"""A* for small integer costs, on a bucket queue (Dial's algorithm): a bucket for each f-score."""

from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t
from libc.stdlib cimport free

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.graph cimport StepGraph, entry_cost, is_four_way
from tilewright._kernels.heuristic cimport (
    Heuristic, Landmarks, fetch_potentials, heuristic_for, landmark_bound, lower_bound
)
from tilewright._kernels.integer_costs cimport MAX_INTEGER_COST, IntegerCosts
from tilewright._kernels.lattice cimport (
    HEADING_COUNT, SOUTH_EAST, Lattice, Offset, Pos, advance, includes, index_of, is_hex,
    offset_between, on_map, opposite, pos_at, same_pos, shift_of, wraps
)
from tilewright._kernels.memory cimport make_room
from tilewright._kernels.string_pulling cimport PathBuffer

cimport cython

import numpy as np

cdef enum:
    # Without landmarks, a step raises the total by at most its own cost and the cheapest.
    RING_SIZE = 2 * (MAX_INTEGER_COST + 1)


# A cell's best cost so far is stored with its bits inverted. Higher is then better, and zeroed
# memory means "not reached" without being filled.
cdef struct Entry:
    int32_t cell
    uint32_t inverted_cost
    Offset to_goal


cdef struct Bucket:
    Entry* entries
    Py_ssize_t count
    Py_ssize_t capacity


def can_use_integers(StepGraph graph):
    """Whether this search is exact on a graph whenever its costs are integers."""
    cdef bint could_overflow = graph.exits.shape[0] > UINT32_MAX // (MAX_INTEGER_COST + 1)
    if wraps(&graph.lattice) or could_overflow:
        return False
    return is_hex(&graph.lattice) or is_four_way(graph) or graph.diagonal_cost == 1


@cython.final
cdef class IntegerAStar:
    """Scratch space for one search at a time. `effort` counts the cells that it expanded."""

    cdef StepGraph graph
    cdef IntegerCosts integers
    cdef PathBuffer path
    cdef Landmarks landmarks
    cdef Pos goal
    cdef Py_ssize_t goal_cell
    cdef int goal_shift
    cdef uint32_t[::1] inverted_costs
    cdef int32_t[::1] reached  # the cells to reset afterward
    cdef Py_ssize_t reached_count
    cdef Bucket[RING_SIZE] ring
    # How far a step moves, by the shift of the cell left and the heading.
    cdef Offset[2][HEADING_COUNT] strides
    cdef readonly Py_ssize_t effort

    def __init__(self, StepGraph graph, IntegerCosts integers, PathBuffer path):
        cdef Pos pos
        cdef int parity, heading
        self.graph = graph
        self.integers = integers
        self.path = path
        self.inverted_costs = np.zeros(graph.exits.shape[0], np.uint32)
        self.reached = np.empty(graph.exits.shape[0] + 1, np.int32)
        for heading in range(HEADING_COUNT):
            for parity in range(2):
                pos = pos_at(parity, parity)
                self.strides[shift_of(&graph.lattice, pos)][heading] = offset_between(
                    &graph.lattice, pos, advance(pos, heading, 1)
                )

    def __dealloc__(self):
        cdef int index
        for index in range(RING_SIZE):
            free(self.ring[index].entries)

    def find(
        self, (int, int) start, (int, int) goal, Py_ssize_t effort_limit, Landmarks landmarks
    ):
        """Write the cheapest route to the path buffer. Return whether there is one.

        The search gives up when `effort` reaches `effort_limit`.
        """
        cdef Pos first = pos_at(start[0], start[1])
        cdef bint found
        self.goal = pos_at(goal[0], goal[1])
        self.goal_shift = shift_of(&self.graph.lattice, self.goal)
        self.goal_cell = index_of(&self.graph.lattice, self.goal)
        self.landmarks = landmarks
        self.effort = 0
        try:
            with nogil:
                found = self.path.try_straight_line(first, self.goal)
                found = found or self.search(first, effort_limit)
        finally:
            self.reset()
        return found

    cdef void reset(self) noexcept nogil:
        cdef Py_ssize_t index
        for index in range(self.reached_count):
            self.inverted_costs[self.reached[index]] = 0
        for index in range(RING_SIZE if self.reached_count else 0):
            self.ring[index].count = 0
        self.reached_count = 0

    cdef int search(self, Pos start, Py_ssize_t effort_limit) except -1 nogil:
        cdef Lattice lattice = self.graph.lattice
        cdef Heuristic heuristic = heuristic_for(self.graph, 1)
        cdef Bucket* bucket
        cdef Entry entry
        entry.cell = index_of(&lattice, start)
        entry.inverted_cost = UINT32_MAX
        entry.to_goal = offset_between(&lattice, start, self.goal)
        cdef size_t total = self.f_score(&heuristic, entry)
        cdef Py_ssize_t waiting = 1
        self.reach(entry, total)
        while waiting and self.effort < effort_limit:
            bucket = &self.ring[total % RING_SIZE]
            if bucket.count == 0:
                total += 1
                continue
            bucket.count -= 1
            waiting -= 1
            entry = bucket.entries[bucket.count]
            if entry.inverted_cost != self.inverted_costs[entry.cell]:
                continue  # it was queued again at a lower cost
            if entry.cell == self.goal_cell:
                if <uint32_t>~entry.inverted_cost > total:  # it was clamped to fit in the ring
                    self.reach(entry, self.bucket_of(&heuristic, entry, total))
                    waiting += 1
                    continue
                self.trace_back(start)
                return True
            self.effort += 1
            waiting += self.expand(entry, &heuristic, total)
        return False

    cdef inline size_t f_score(self, const Heuristic* heuristic, Entry entry) noexcept nogil:
        """The f-score: a lower bound on the cost of a route through `entry`."""
        cdef double rest = lower_bound(heuristic, entry.to_goal)
        cdef int excess
        if self.landmarks is not None:
            excess = self.integers.costs[self.goal_cell] - self.integers.costs[entry.cell]
            rest = max(rest, landmark_bound(self.landmarks, entry.cell, self.goal_cell, excess))
        return <uint32_t>~entry.inverted_cost + <int64_t>rest

    cdef inline size_t bucket_of(
        self, const Heuristic* heuristic, Entry entry, size_t now
    ) noexcept nogil:
        """The f-score clamped to the ring, which landmarks can exceed after a one-way step."""
        return min(max(self.f_score(heuristic, entry), now), now + RING_SIZE - 1)

    cdef inline int expand(
        self, Entry entry, const Heuristic* heuristic, size_t now
    ) except -1 nogil:
        """Queue the neighbors that `entry` reaches more cheaply than before, and count them."""
        cdef Lattice* lattice = &self.graph.lattice
        cdef Offset to_goal = entry.to_goal
        cdef int lines_to_goal = to_goal.down if lattice.staggers_rows else to_goal.right
        # Every other line is shifted, so the offset tells this cell's shift without a division.
        cdef Offset* strides = self.strides[self.goal_shift ^ (lines_to_goal & is_hex(lattice))]
        cdef unsigned int improved = self.improving_exits(entry)
        cdef int queued = 0
        cdef int heading, step
        cdef Entry onward
        cdef Py_ssize_t ahead
        while improved:
            heading = lowest_bit(improved)
            improved &= improved - 1
            onward.cell = entry.cell + self.graph.cell_steps[heading]
            if self.graph.has_side_costs:
                step = <int>entry_cost(self.graph, onward.cell, heading)
                onward.inverted_cost = entry.inverted_cost - step
                if onward.inverted_cost <= self.inverted_costs[onward.cell]:
                    continue
            else:
                onward.inverted_cost = entry.inverted_cost - self.integers.costs[onward.cell]
            onward.to_goal.down = to_goal.down - strides[heading].down
            onward.to_goal.right = to_goal.right - strides[heading].right
            self.reach(onward, self.bucket_of(heuristic, onward, now))
            queued += 1
            if self.landmarks is not None:  # the search will most likely go on the same way
                ahead = onward.cell + self.graph.cell_steps[heading]
                ahead = min(max(ahead, 0), self.inverted_costs.shape[0] - 1)
                fetch_potentials(self.landmarks, ahead)
        return queued

    cdef inline unsigned int improving_exits(self, Entry entry) noexcept nogil:
        """The exits that may beat the best way so far, going by each cell's cheapest side.

        A branch on each would be mispredicted often, so this collects bits instead.
        """
        cdef unsigned int exits = self.graph.exits[entry.cell]
        cdef Py_ssize_t margin = self.graph.cell_steps[<int>SOUTH_EAST]
        cdef unsigned int improved = 0
        cdef uint32_t inverted
        cdef Py_ssize_t cell
        cdef int heading
        if margin <= entry.cell < self.inverted_costs.shape[0] - margin:
            for heading in range(HEADING_COUNT):
                cell = entry.cell + self.graph.cell_steps[heading]
                inverted = entry.inverted_cost - self.integers.costs[cell]
                improved |= (inverted > self.inverted_costs[cell]) << heading
        else:  # a heading that is no exit may lead out of the arrays
            for heading in range(HEADING_COUNT):
                cell = entry.cell + self.graph.cell_steps[heading] * includes(exits, heading)
                inverted = entry.inverted_cost - self.integers.costs[cell]
                improved |= (inverted > self.inverted_costs[cell]) << heading
        return improved & exits

    cdef inline int reach(self, Entry entry, size_t total) except -1 nogil:
        cdef Bucket* bucket = &self.ring[total % RING_SIZE]
        self.reached[self.reached_count] = entry.cell
        self.reached_count += self.inverted_costs[entry.cell] == 0
        self.inverted_costs[entry.cell] = entry.inverted_cost
        make_room(&bucket.entries, &bucket.capacity, bucket.count + 1, sizeof(Entry))
        bucket.entries[bucket.count] = entry
        bucket.count += 1
        return 0

    cdef int trace_back(self, Pos start) except -1 nogil:
        """A cell's parent is a neighbor whose cost plus the step is its own."""
        cdef Lattice* lattice = &self.graph.lattice
        cdef Pos pos = self.goal
        cdef Pos source
        cdef Py_ssize_t cell, earlier
        cdef double step
        cdef int heading
        self.path.clear(False)
        self.path.prepend(pos)
        while not same_pos(pos, start):
            cell = index_of(lattice, pos)
            for heading in range(HEADING_COUNT):
                source = advance(pos, opposite(heading), 1)
                earlier = index_of(lattice, source)
                if on_map(lattice, source) and includes(self.graph.exits[earlier], heading):
                    step = entry_cost(self.graph, cell, heading)
                    if self.inverted_costs[earlier] - step == self.inverted_costs[cell]:
                        break
            pos = source
            self.path.prepend(pos)
        self.path.finish(True)
        return 0
