"""A* for small whole costs. A ring of buckets, one for each total, takes the place of a heap."""

from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t
from libc.stdlib cimport free

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.graph cimport StepGraph, entry_cost, is_four_way
from tilewright._kernels.growth cimport grow
from tilewright._kernels.landmarks cimport Landmarks, fetch_potentials, landmark_bound
from tilewright._kernels.lattice cimport (
    HEADING_COUNT, SOUTH_EAST, Lattice, Offset, Spot, includes, index_of,
    is_hex, moved, offset_between, on_map, opposite, same_spot, shift_of, spot_at, wraps
)
from tilewright._kernels.metric cimport Metric, least_cost, metric_of
from tilewright._kernels.trail cimport Trail
from tilewright._kernels.whole_costs cimport DEAREST_WHOLE_COST, WholeCosts

cimport cython

import numpy as np

cdef enum:
    # Without landmarks, a step raises the total by at most its own cost and the cheapest.
    RING_SIZE = 2 * (DEAREST_WHOLE_COST + 1)


# A cell's merit is the complement of its best cost so far. Higher is better, and freshly
# allocated memory already says "not reached".
cdef struct Entry:
    int32_t cell
    uint32_t merit
    Offset to_goal


cdef struct Bucket:
    Entry* entries
    Py_ssize_t count
    Py_ssize_t capacity


def can_use_buckets(StepGraph graph):
    """Whether this search is exact on a graph whenever its costs are whole."""
    cdef bint could_overflow = graph.exits.shape[0] > UINT32_MAX // (DEAREST_WHOLE_COST + 1)
    if wraps(&graph.lattice) or could_overflow:
        return False
    return is_hex(&graph.lattice) or is_four_way(graph) or graph.diagonal_cost == 1


@cython.final
cdef class BucketSearch:
    """Scratch space for one search at a time. `effort` counts the cells that the last settled."""

    cdef StepGraph graph
    cdef WholeCosts whole
    cdef Trail trail
    cdef Landmarks landmarks
    cdef Spot goal
    cdef Py_ssize_t goal_cell
    cdef int goal_shift
    cdef uint32_t[::1] merits
    cdef int32_t[::1] reached  # the cells to wipe afterward
    cdef Py_ssize_t reached_count
    cdef Bucket[RING_SIZE] ring
    # How far a step moves, by the shift of the cell left and the heading.
    cdef Offset[2][HEADING_COUNT] strides
    cdef readonly Py_ssize_t effort

    def __init__(self, StepGraph graph, WholeCosts whole, Trail trail):
        cdef Spot spot
        cdef int parity, heading
        self.graph = graph
        self.whole = whole
        self.trail = trail
        self.merits = np.zeros(graph.exits.shape[0], np.uint32)
        self.reached = np.empty(graph.exits.shape[0] + 1, np.int32)
        for heading in range(HEADING_COUNT):
            for parity in range(2):
                spot = spot_at(parity, parity)
                self.strides[shift_of(&graph.lattice, spot)][heading] = offset_between(
                    &graph.lattice, spot, moved(spot, heading, 1)
                )

    def __dealloc__(self):
        cdef int index
        for index in range(RING_SIZE):
            free(self.ring[index].entries)

    def find(
        self, (int, int) start, (int, int) goal, Py_ssize_t effort_limit, Landmarks landmarks
    ):
        """Leave the cheapest route in the trail, and say if there was one.

        The search also stops, empty-handed, when `effort` reaches `effort_limit`.
        """
        cdef Spot first = spot_at(start[0], start[1])
        cdef bint found
        self.goal = spot_at(goal[0], goal[1])
        self.goal_shift = shift_of(&self.graph.lattice, self.goal)
        self.goal_cell = index_of(&self.graph.lattice, self.goal)
        self.landmarks = landmarks
        self.effort = 0
        try:
            with nogil:
                found = self.trail.try_straight_line(first, self.goal)
                found = found or self.search(first, effort_limit)
        finally:
            self.wipe()
        return found

    cdef void wipe(self) noexcept nogil:
        cdef Py_ssize_t index
        for index in range(self.reached_count):
            self.merits[self.reached[index]] = 0
        for index in range(RING_SIZE if self.reached_count else 0):
            self.ring[index].count = 0
        self.reached_count = 0

    cdef int search(self, Spot start, Py_ssize_t effort_limit) except -1 nogil:
        cdef Lattice lattice = self.graph.lattice
        cdef Metric metric = metric_of(self.graph, 1)
        cdef Bucket* bucket
        cdef Entry entry
        entry.cell = index_of(&lattice, start)
        entry.merit = UINT32_MAX
        entry.to_goal = offset_between(&lattice, start, self.goal)
        cdef size_t total = self.least_total(&metric, entry)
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
            if entry.merit != self.merits[entry.cell]:  # a better way came later
                continue
            if entry.cell == self.goal_cell:
                if <uint32_t>~entry.merit > total:  # it was queued early, to fit in the ring
                    self.reach(entry, self.total_of(&metric, entry, total))
                    waiting += 1
                    continue
                self.trace_back(start)
                return True
            self.effort += 1
            waiting += self.expand(entry, &metric, total)
        return False

    cdef inline size_t least_total(self, const Metric* metric, Entry entry) noexcept nogil:
        """The least that a route by way of `entry` can cost."""
        cdef double rest = least_cost(metric, entry.to_goal)
        cdef int excess
        if self.landmarks is not None:
            excess = self.whole.costs[self.goal_cell] - self.whole.costs[entry.cell]
            rest = max(rest, landmark_bound(self.landmarks, entry.cell, self.goal_cell, excess))
        return <uint32_t>~entry.merit + <int64_t>rest

    cdef inline size_t total_of(self, const Metric* metric, Entry entry, size_t now) noexcept nogil:
        """The same, kept within the ring. Past a one-way step, landmarks can leap beyond it."""
        return min(max(self.least_total(metric, entry), now), now + RING_SIZE - 1)

    cdef inline int expand(self, Entry entry, const Metric* metric, size_t now) except -1 nogil:
        """Queue the neighbors that `entry` reaches more cheaply than before, and count them."""
        cdef Lattice* lattice = &self.graph.lattice
        cdef Offset to_goal = entry.to_goal
        cdef int lines_to_goal = to_goal.down if lattice.staggers_rows else to_goal.right
        # Lines are shifted by turns, so the offset tells this cell's shift without a division.
        cdef Offset* strides = self.strides[self.goal_shift ^ (lines_to_goal & is_hex(lattice))]
        cdef unsigned int improved = self.improving_exits(entry)
        cdef int queued = 0
        cdef int heading
        cdef Entry onward
        cdef Py_ssize_t ahead
        while improved:
            heading = lowest_bit(improved)
            improved &= improved - 1
            onward.cell = entry.cell + self.graph.cell_steps[heading]
            if self.graph.has_side_costs:
                onward.merit = entry.merit - <int>entry_cost(self.graph, onward.cell, heading)
                if onward.merit <= self.merits[onward.cell]:
                    continue
            else:
                onward.merit = entry.merit - self.whole.costs[onward.cell]
            onward.to_goal.down = to_goal.down - strides[heading].down
            onward.to_goal.right = to_goal.right - strides[heading].right
            self.reach(onward, self.total_of(metric, onward, now))
            queued += 1
            if self.landmarks is not None:  # the search will most likely go on the same way
                ahead = onward.cell + self.graph.cell_steps[heading]
                fetch_potentials(self.landmarks, min(max(ahead, 0), self.merits.shape[0] - 1))
        return queued

    cdef inline unsigned int improving_exits(self, Entry entry) noexcept nogil:
        """The exits that may beat the best way so far, going by each cell's cheapest side.

        Whether one does is as good as random, so this collects bits in place of branching.
        """
        cdef unsigned int exits = self.graph.exits[entry.cell]
        cdef Py_ssize_t margin = self.graph.cell_steps[<int>SOUTH_EAST]
        cdef unsigned int improved = 0
        cdef Py_ssize_t cell
        cdef int heading
        if margin <= entry.cell < self.merits.shape[0] - margin:
            for heading in range(HEADING_COUNT):
                cell = entry.cell + self.graph.cell_steps[heading]
                improved |= (entry.merit - self.whole.costs[cell] > self.merits[cell]) << heading
        else:  # a heading that is no exit may lead out of the arrays
            for heading in range(HEADING_COUNT):
                cell = entry.cell + self.graph.cell_steps[heading] * includes(exits, heading)
                improved |= (entry.merit - self.whole.costs[cell] > self.merits[cell]) << heading
        return improved & exits

    cdef inline int reach(self, Entry entry, size_t total) except -1 nogil:
        cdef Bucket* bucket = &self.ring[total % RING_SIZE]
        self.reached[self.reached_count] = entry.cell
        self.reached_count += self.merits[entry.cell] == 0
        self.merits[entry.cell] = entry.merit
        if bucket.count == bucket.capacity:
            bucket.entries = <Entry*>grow(
                bucket.entries, &bucket.capacity, bucket.count + 1, sizeof(Entry)
            )
        bucket.entries[bucket.count] = entry
        bucket.count += 1
        return 0

    cdef int trace_back(self, Spot start) except -1 nogil:
        """Whole costs are exact, so the way back is to any cell whose cost explains this one's."""
        cdef Lattice* lattice = &self.graph.lattice
        cdef Spot spot = self.goal
        cdef Spot source
        cdef Py_ssize_t cell, earlier
        cdef double step
        cdef int heading
        self.trail.clear(False)
        self.trail.add_earlier(spot)
        while not same_spot(spot, start):
            cell = index_of(lattice, spot)
            for heading in range(HEADING_COUNT):
                source = moved(spot, opposite(heading), 1)
                earlier = index_of(lattice, source)
                if on_map(lattice, source) and includes(self.graph.exits[earlier], heading):
                    step = entry_cost(self.graph, cell, heading)
                    if self.merits[earlier] - step == self.merits[cell]:
                        break
            spot = source
            self.trail.add_earlier(spot)
        self.trail.finish(True)
        return 0
