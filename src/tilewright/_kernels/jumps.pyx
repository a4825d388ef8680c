"""Jump point search (Harabor and Grastien): A* for squares that all cost the same.

Of the many equal routes across open ground it follows only one, so it queues just the cells
where a route may have to turn. That one route *sweeps* first and *dashes* after. With diagonals,
a sweep is diagonal and dashes run along its two parts. With four-way moves, a sweep is vertical
and dashes run left and right.
"""

from libc.math cimport round
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs, free

from tilewright._kernels.bits cimport lowest_bit, single_bit
from tilewright._kernels.graph cimport StepGraph, cuts_corners, is_four_way
from tilewright._kernels.growth cimport grow
from tilewright._kernels.heap cimport Heap, empty_heap, heap_pop, heap_push, is_empty
from tilewright._kernels.landmarks cimport Landmarks, landmark_bound
from tilewright._kernels.lattice cimport (
    COL_STEP, EAST, HEADING_COUNT, NORTH, ROW_STEP, SOUTH, WEST, Spot, includes, index_of,
    is_diagonal, is_hex, moved, opposite, same_spot, sign, spot_at, turned, wraps
)
from tilewright._kernels.stops cimport (
    WORD_BITS, WORD_SHIFT, StopMaps, col_lane, is_free_at, row_lane, stop_from
)
from tilewright._kernels.trail cimport Trail

cimport cython

import numpy as np

cdef enum:
    # Lengths are integers, so ties are exact. This unit keeps them within 3e-7 of the truth.
    STEP_BITS = 22
    STRAIGHT_STEP = 1 << STEP_BITS
    # The low bits of a key send the node nearest the goal first among equals.
    TIE_BITS = 13
    FARTHEST_TIE = (1 << TIE_BITS) - 1
    # A sweep pauses SWEEP_SLACK steps after it stops nearing the goal, and a dash once it is far
    # longer than the trip. Otherwise a short query would scan to the edge of an open map.
    SWEEP_SLACK = 16
    SHORTEST_DASH_LIMIT = 64
    DASH_LIMIT_PER_STEP = 4
    MOST_FINDS = 64
    NO_HEADING = HEADING_COUNT
    NO_NODE = -1
    LONGEST_ROUTE = 1 << 27  # in steps, so that keys fit in 64 bits


cdef struct Node:
    int64_t length
    Spot spot
    int32_t parent
    uint8_t heading  # of the last step into it
    bint settled


# A jump point that has been found and not yet queued.
cdef struct Find:
    int64_t length
    Spot spot
    int heading


cdef inline bint is_between(int start, int middle, int end) noexcept nogil:
    return min(start, end) < middle < max(start, end)


def can_jump(StepGraph graph):
    """Whether jump point search is exact on this graph whenever its costs are uniform."""
    if is_hex(&graph.lattice) or wraps(&graph.lattice):
        return False
    return is_four_way(graph) or 1 <= graph.diagonal_cost <= 2


@cython.final
cdef class JumpSearch:
    """Scratch space for one search at a time. `effort` counts the cells that the last visited."""

    cdef StepGraph graph
    cdef StopMaps stops
    cdef Trail trail
    cdef bint four_way
    cdef bint cuts_corners
    cdef int64_t diagonal_step
    cdef Landmarks landmarks
    cdef Spot goal
    cdef Py_ssize_t goal_cell
    cdef int dash_limit
    cdef Find[MOST_FINDS] finds
    cdef Py_ssize_t find_count
    cdef Heap heap
    cdef Node* nodes
    cdef Py_ssize_t node_count
    cdef Py_ssize_t node_capacity
    # The bits fit in the cache, and spare most lookups in the larger plane of node numbers.
    cdef uint64_t[::1] has_node
    cdef uint32_t[::1] node_of_cell
    cdef readonly Py_ssize_t effort

    def __init__(self, StepGraph graph, StopMaps stops, Trail trail):
        self.graph = graph
        self.stops = stops
        self.trail = trail
        self.four_way = is_four_way(graph)
        self.cuts_corners = cuts_corners(graph)
        self.diagonal_step = 2 * STRAIGHT_STEP
        if not self.four_way:
            # Pruning needs a diagonal strictly between one step and two. A single unit off the
            # bound only decides ties.
            self.diagonal_step = min(
                max(<int64_t>round(graph.diagonal_cost * STRAIGHT_STEP), STRAIGHT_STEP + 1),
                2 * STRAIGHT_STEP - 1,
            )
        self.node_of_cell = np.empty(graph.exits.shape[0], np.uint32)
        self.has_node = np.zeros(graph.exits.shape[0] // WORD_BITS + 1, np.uint64)

    def __dealloc__(self):
        free(self.heap.entries)
        free(self.nodes)

    def find(
        self, (int, int) start, (int, int) goal, Py_ssize_t effort_limit, Landmarks landmarks
    ):
        """Leave the shortest route in the trail, and say if there was one.

        The search also stops, empty-handed, when `effort` reaches `effort_limit`.
        """
        cdef Spot first = spot_at(start[0], start[1])
        cdef bint found
        self.goal = spot_at(goal[0], goal[1])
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
        for index in range(self.node_count):
            self.has_node[index_of(&self.graph.lattice, self.nodes[index].spot) >> WORD_SHIFT] = 0
        self.node_count = 0
        empty_heap(&self.heap)
        self.find_count = 0

    cdef int search(self, Spot start, Py_ssize_t effort_limit) except -1 nogil:
        cdef Py_ssize_t index
        cdef Node node
        cdef unsigned int headings
        cdef int heading
        self.dash_limit = SHORTEST_DASH_LIMIT + DASH_LIMIT_PER_STEP * (
            self.estimate(start) >> STEP_BITS
        )
        self.reach(start, 0, NO_NODE, NO_HEADING)
        while not is_empty(&self.heap) and self.effort < effort_limit:
            index = heap_pop(&self.heap)
            node = self.nodes[index]
            if node.settled:
                continue
            if same_spot(node.spot, self.goal):
                self.trace_back(index)
                return True
            self.nodes[index].settled = True
            self.effort += 1
            headings = self.onward_headings(node.spot, node.heading)
            while headings:
                heading = lowest_bit(headings)
                headings &= headings - 1
                if self.is_sweep(heading):
                    self.sweep(node.spot, heading, node.length, index)
                else:
                    self.dash(node.spot, heading, node.length)
            self.queue_finds(index)
        return False

    cdef inline bint is_sweep(self, int heading) noexcept nogil:
        return COL_STEP[heading] == 0 if self.four_way else is_diagonal(heading)

    cdef inline unsigned int exits_of(self, Spot spot) noexcept nogil:
        return self.graph.exits[index_of(&self.graph.lattice, spot)]

    cdef inline int64_t estimate(self, Spot spot) noexcept nogil:
        cdef int64_t down = abs(spot.row - self.goal.row)
        cdef int64_t right = abs(spot.col - self.goal.col)
        cdef int64_t diagonals = min(down, right)
        return STRAIGHT_STEP * (down + right - 2 * diagonals) + self.diagonal_step * diagonals

    cdef inline unsigned int onward_headings(self, Spot spot, int arrival) noexcept nogil:
        """The exits of `spot` that no equally good route takes without coming here."""
        cdef unsigned int exits = self.exits_of(spot)
        if arrival == NO_HEADING:
            return exits
        cdef unsigned int onward = 1 << arrival
        cdef unsigned int exits_behind
        cdef int hand, spread
        if self.is_sweep(arrival):
            spread = 2 if self.four_way else 1
            onward |= 1 << turned(arrival, spread) | 1 << turned(arrival, -spread)
            return exits & onward | self.turns_around_corners(exits, arrival)
        if self.cuts_corners:
            return exits & onward | self.turns_around_corners(exits, arrival)
        exits_behind = self.exits_of(moved(spot, opposite(arrival), 1))
        for hand in range(-1, 2, 2):
            onward |= (1 << turned(arrival, hand) | 1 << turned(arrival, 2 * hand)) * (
                not includes(exits_behind, turned(arrival, 2 * hand))
            )
        return exits & onward

    cdef inline unsigned int turns_around_corners(
        self, unsigned int exits, int arrival
    ) noexcept nogil:
        """The diagonal exits that cut around a wall which the last step has just passed."""
        cdef unsigned int turns = 0
        cdef int sharpness = 1 + is_diagonal(arrival)
        cdef int hand
        if self.cuts_corners:
            for hand in range(-1, 2, 2):
                if not includes(exits, turned(arrival, hand * (sharpness + 1))):
                    turns |= 1 << turned(arrival, hand * sharpness)
        return exits & turns

    cdef inline int sweep(
        self, Spot spot, int heading, int64_t length, int32_t parent
    ) except -1 nogil:
        cdef int64_t step = STRAIGHT_STEP if self.four_way else self.diagonal_step
        cdef int down = ROW_STEP[heading]
        cdef int right = COL_STEP[heading]
        cdef int nearing = (self.goal.row - spot.row) * down
        if not self.four_way:
            nearing = min(nearing, (self.goal.col - spot.col) * right)
        cdef bint meets_goal = nearing > 0 and same_spot(moved(spot, heading, nearing), self.goal)
        cdef int last_step = nearing if meets_goal else max(nearing, 0) + SWEEP_SLACK
        cdef unsigned int exits
        cdef int steps = 0
        for steps in range(1, last_step + 1):
            spot = spot_at(spot.row + down, spot.col + right)
            length += step
            exits = self.exits_of(spot)
            if self.find_count > MOST_FINDS - 4 * HEADING_COUNT:  # leave room for other headings
                self.queue_finds(parent)
            if steps == last_step or self.turns_around_corners(exits, heading):
                self.note_find(spot, length, heading, True)
                break
            if self.four_way:
                self.dash_along_row(spot, 1, length)
                self.dash_along_row(spot, -1, length)
            else:
                self.dash_along_row(spot, right, length)
                self.dash_along_col(spot, down, length)
            if not includes(exits, heading):
                break
        self.effort += steps
        return 0

    cdef inline void dash(self, Spot spot, int heading, int64_t length) noexcept nogil:
        if ROW_STEP[heading]:
            self.dash_along_col(spot, ROW_STEP[heading], length)
        else:
            self.dash_along_row(spot, COL_STEP[heading], length)

    cdef inline void dash_along_row(self, Spot spot, int way, int64_t length) noexcept nogil:
        cdef Py_ssize_t lane = row_lane(self.stops, spot.row)
        cdef int end = stop_from(self.stops, lane, spot.col, way, self.dash_limit)
        if spot.row == self.goal.row and is_between(spot.col, self.goal.col, end):
            end = self.goal.col
        self.note_find(
            spot_at(spot.row, end),
            length + <int64_t>abs(end - spot.col) * STRAIGHT_STEP,
            EAST if way > 0 else WEST,
            is_free_at(self.stops, lane, end),
        )

    cdef inline void dash_along_col(self, Spot spot, int way, int64_t length) noexcept nogil:
        cdef Py_ssize_t lane = col_lane(self.stops, spot.col)
        cdef int end = stop_from(self.stops, lane, spot.row, way, self.dash_limit)
        if spot.col == self.goal.col and is_between(spot.row, self.goal.row, end):
            end = self.goal.row
        self.note_find(
            spot_at(end, spot.col),
            length + <int64_t>abs(end - spot.row) * STRAIGHT_STEP,
            SOUTH if way > 0 else NORTH,
            is_free_at(self.stops, lane, end),
        )

    cdef inline void note_find(
        self, Spot spot, int64_t length, int heading, bint is_real
    ) noexcept nogil:
        """Most dashes end at a wall, but which is unpredictable, so this does not branch."""
        self.finds[self.find_count].spot = spot
        self.finds[self.find_count].length = length
        self.finds[self.find_count].heading = heading
        self.find_count += is_real

    cdef int queue_finds(self, int32_t parent) except -1 nogil:
        cdef Py_ssize_t index
        cdef Find* find
        for index in range(self.find_count):
            find = &self.finds[index]
            self.reach(find.spot, find.length, parent, find.heading)
        self.find_count = 0
        return 0

    cdef inline int reach(
        self, Spot spot, int64_t length, int32_t parent, int heading
    ) except -1 nogil:
        """Queue `spot`, unless it was already reached as cheaply."""
        cdef Py_ssize_t cell = index_of(&self.graph.lattice, spot)
        cdef uint64_t bit = single_bit(cell & (WORD_BITS - 1))
        cdef Py_ssize_t index
        if self.has_node[cell >> WORD_SHIFT] & bit:
            index = self.node_of_cell[cell]
            if self.nodes[index].length <= length:
                return 0
        else:
            index = self.node_count
            if index == self.node_capacity:
                self.nodes = <Node*>grow(self.nodes, &self.node_capacity, index + 1, sizeof(Node))
            self.node_count += 1
            self.node_of_cell[cell] = index
            self.has_node[cell >> WORD_SHIFT] |= bit
        cdef Node* node = &self.nodes[index]
        node.length = length
        node.spot = spot
        node.parent = parent
        node.heading = heading
        node.settled = False
        cdef int64_t rest = self.estimate(spot)
        cdef double bound
        if self.landmarks is not None:
            bound = landmark_bound(self.landmarks, cell, self.goal_cell, 0) / self.graph.cheapest
            rest = max(rest, <int64_t>(min(bound, <double>LONGEST_ROUTE) * STRAIGHT_STEP))
        cdef uint64_t key = (length + rest) << TIE_BITS | min(rest >> STEP_BITS, FARTHEST_TIE)
        return heap_push(&self.heap, key, index)

    cdef int trace_back(self, Py_ssize_t index) except -1 nogil:
        cdef Node* node = &self.nodes[index]
        cdef Spot source, elbow
        cdef int down, right, swept
        self.trail.clear(False)
        self.trail.add_earlier(node.spot)
        while node.parent != NO_NODE:
            source = self.nodes[node.parent].spot
            down = node.spot.row - source.row
            right = node.spot.col - source.col
            if self.four_way:
                elbow = spot_at(node.spot.row, source.col)
            else:
                swept = min(abs(down), abs(right))
                elbow = spot_at(source.row + swept * sign(down), source.col + swept * sign(right))
            self.trail.add_earlier(elbow)
            self.trail.add_earlier(source)
            node = &self.nodes[node.parent]
        self.trail.finish(True)
        return 0
