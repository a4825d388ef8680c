"""Jump point search (Harabor and Grastien): A* for squares that all cost the same.

Of the many equal routes across open ground it follows only one, so it queues just the cells
where a route may have to turn. Each leg of that route is a *sweep* and then a straight *jump*. With
diagonals, a sweep is diagonal, and from each of its cells jumps run along the row and the column.
With four-direction moves, a sweep is vertical and jumps run left and right.
"""

from libc.math cimport round
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs, free

from tilewright._kernels.bits cimport lowest_bit, single_bit
from tilewright._kernels.graph cimport StepGraph, cuts_corners, is_four_way
from tilewright._kernels.heap cimport Heap, empty_heap, heap_pop, heap_push, is_empty
from tilewright._kernels.heuristic cimport Landmarks, landmark_bound
from tilewright._kernels.jps_bitmaps cimport (
    WORD_BITS, WORD_SHIFT, JumpBitmaps, col_lane, is_free_at, row_lane, stop_from
)
from tilewright._kernels.lattice cimport (
    COL_STEP, EAST, HEADING_COUNT, NORTH, ROW_STEP, SOUTH, WEST, Pos, advance, includes, index_of,
    is_diagonal, is_hex, opposite, pos_at, rotate, same_pos, sign, wraps
)
from tilewright._kernels.memory cimport make_room
from tilewright._kernels.string_pulling cimport PathBuffer

cimport cython

import numpy as np

cdef enum:
    # Lengths are integers, so ties are exact. This unit keeps them within 3e-7 of the truth.
    STEP_BITS = 22
    STRAIGHT_STEP = 1 << STEP_BITS
    # The low bits of a key break ties in favor of the node nearest the goal.
    TIE_BITS = 13
    FARTHEST_TIE = (1 << TIE_BITS) - 1
    # A sweep pauses SWEEP_SLACK steps after it stops nearing the goal, and a jump once it is far
    # longer than the trip. Otherwise a short query would scan to the edge of an open map.
    SWEEP_SLACK = 16
    SHORTEST_JUMP_LIMIT = 64
    JUMP_LIMIT_PER_STEP = 4
    MAX_PENDING = 64
    NO_HEADING = HEADING_COUNT
    NO_NODE = -1
    LONGEST_ROUTE = 1 << 27  # in steps, so that keys fit in 64 bits


cdef struct Node:
    int64_t length
    Pos pos
    int32_t parent
    uint8_t heading  # of the last step into it
    bint settled


# A jump point that has been found and not yet queued.
cdef struct JumpPoint:
    int64_t length
    Pos pos
    int heading


cdef inline bint is_between(int start, int middle, int end) noexcept nogil:
    return min(start, end) < middle < max(start, end)


def can_use_jps(StepGraph graph):
    """Whether jump point search is exact on this graph whenever its costs are uniform."""
    if is_hex(&graph.lattice) or wraps(&graph.lattice):
        return False
    return is_four_way(graph) or 1 <= graph.diagonal_cost <= 2


@cython.final
cdef class JumpPointSearch:
    """Scratch space for one search at a time. `effort` counts the cells that it visited."""

    cdef StepGraph graph
    cdef JumpBitmaps bitmaps
    cdef PathBuffer path
    cdef bint four_way
    cdef bint cuts_corners
    cdef int64_t diagonal_step
    cdef Landmarks landmarks
    cdef Pos goal
    cdef Py_ssize_t goal_cell
    cdef int jump_limit
    cdef JumpPoint[MAX_PENDING] pending
    cdef Py_ssize_t pending_count
    cdef Heap heap
    cdef Node* nodes
    cdef Py_ssize_t node_count
    cdef Py_ssize_t node_capacity
    # The bits fit in the cache, and spare most lookups in the larger plane of node numbers.
    cdef uint64_t[::1] has_node
    cdef uint32_t[::1] node_of_cell
    cdef readonly Py_ssize_t effort

    def __init__(self, StepGraph graph, JumpBitmaps bitmaps, PathBuffer path):
        self.graph = graph
        self.bitmaps = bitmaps
        self.path = path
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
        """Write the shortest route to the path buffer. Return whether there is one.

        The search gives up when `effort` reaches `effort_limit`.
        """
        cdef Pos first = pos_at(start[0], start[1])
        cdef bint found
        self.goal = pos_at(goal[0], goal[1])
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
        for index in range(self.node_count):
            self.has_node[index_of(&self.graph.lattice, self.nodes[index].pos) >> WORD_SHIFT] = 0
        self.node_count = 0
        empty_heap(&self.heap)
        self.pending_count = 0

    cdef int search(self, Pos start, Py_ssize_t effort_limit) except -1 nogil:
        cdef Py_ssize_t index
        cdef Node node
        cdef unsigned int headings
        cdef int heading
        self.jump_limit = SHORTEST_JUMP_LIMIT + JUMP_LIMIT_PER_STEP * (
            self.estimate(start) >> STEP_BITS
        )
        self.reach(start, 0, NO_NODE, NO_HEADING)
        while not is_empty(&self.heap) and self.effort < effort_limit:
            index = heap_pop(&self.heap)
            node = self.nodes[index]
            if node.settled:
                continue
            if same_pos(node.pos, self.goal):
                self.trace_back(index)
                return True
            self.nodes[index].settled = True
            self.effort += 1
            headings = self.onward_headings(node.pos, node.heading)
            while headings:
                heading = lowest_bit(headings)
                headings &= headings - 1
                if self.is_sweep(heading):
                    self.sweep(node.pos, heading, node.length, index)
                else:
                    self.jump(node.pos, heading, node.length)
            self.queue_pending(index)
        return False

    cdef inline bint is_sweep(self, int heading) noexcept nogil:
        return COL_STEP[heading] == 0 if self.four_way else is_diagonal(heading)

    cdef inline unsigned int exits_of(self, Pos pos) noexcept nogil:
        return self.graph.exits[index_of(&self.graph.lattice, pos)]

    cdef inline int64_t estimate(self, Pos pos) noexcept nogil:
        cdef int64_t down = abs(pos.row - self.goal.row)
        cdef int64_t right = abs(pos.col - self.goal.col)
        cdef int64_t diagonals = min(down, right)
        return STRAIGHT_STEP * (down + right - 2 * diagonals) + self.diagonal_step * diagonals

    cdef inline unsigned int onward_headings(self, Pos pos, int arrival) noexcept nogil:
        """The natural and forced neighbors of `pos`: the exits that pruning keeps."""
        cdef unsigned int exits = self.exits_of(pos)
        if arrival == NO_HEADING:
            return exits
        cdef unsigned int onward = 1 << arrival
        cdef unsigned int exits_behind
        cdef int side, spread
        if self.is_sweep(arrival):
            spread = 2 if self.four_way else 1
            onward |= 1 << rotate(arrival, spread) | 1 << rotate(arrival, -spread)
            return exits & onward | self.forced_turns(exits, arrival)
        if self.cuts_corners:
            return exits & onward | self.forced_turns(exits, arrival)
        exits_behind = self.exits_of(advance(pos, opposite(arrival), 1))
        for side in range(-1, 2, 2):
            onward |= (1 << rotate(arrival, side) | 1 << rotate(arrival, 2 * side)) * (
                not includes(exits_behind, rotate(arrival, 2 * side))
            )
        return exits & onward

    cdef inline unsigned int forced_turns(
        self, unsigned int exits, int arrival
    ) noexcept nogil:
        """The diagonal exits that cut around a wall which the last step has just passed."""
        cdef unsigned int turns = 0
        cdef int sharpness = 1 + is_diagonal(arrival)
        cdef int side
        if self.cuts_corners:
            for side in range(-1, 2, 2):
                if not includes(exits, rotate(arrival, side * (sharpness + 1))):
                    turns |= 1 << rotate(arrival, side * sharpness)
        return exits & turns

    cdef inline int sweep(
        self, Pos pos, int heading, int64_t length, int32_t parent
    ) except -1 nogil:
        cdef int64_t step = STRAIGHT_STEP if self.four_way else self.diagonal_step
        cdef int down = ROW_STEP[heading]
        cdef int right = COL_STEP[heading]
        cdef int nearing = (self.goal.row - pos.row) * down
        if not self.four_way:
            nearing = min(nearing, (self.goal.col - pos.col) * right)
        cdef bint meets_goal = nearing > 0 and same_pos(advance(pos, heading, nearing), self.goal)
        cdef int last_step = nearing if meets_goal else max(nearing, 0) + SWEEP_SLACK
        cdef unsigned int exits
        cdef int steps = 0
        for steps in range(1, last_step + 1):
            pos = pos_at(pos.row + down, pos.col + right)
            length += step
            exits = self.exits_of(pos)
            if self.pending_count > MAX_PENDING - 4 * HEADING_COUNT:  # room for other headings
                self.queue_pending(parent)
            if steps == last_step or self.forced_turns(exits, heading):
                self.add_pending(pos, length, heading, True)
                break
            if self.four_way:
                self.jump_along_row(pos, 1, length)
                self.jump_along_row(pos, -1, length)
            else:
                self.jump_along_row(pos, right, length)
                self.jump_along_col(pos, down, length)
            if not includes(exits, heading):
                break
        self.effort += steps
        return 0

    cdef inline void jump(self, Pos pos, int heading, int64_t length) noexcept nogil:
        if ROW_STEP[heading]:
            self.jump_along_col(pos, ROW_STEP[heading], length)
        else:
            self.jump_along_row(pos, COL_STEP[heading], length)

    cdef inline void jump_along_row(self, Pos pos, int direction, int64_t length) noexcept nogil:
        cdef Py_ssize_t lane = row_lane(self.bitmaps, pos.row)
        cdef int end = stop_from(self.bitmaps, lane, pos.col, direction, self.jump_limit)
        if pos.row == self.goal.row and is_between(pos.col, self.goal.col, end):
            end = self.goal.col
        self.add_pending(
            pos_at(pos.row, end),
            length + <int64_t>abs(end - pos.col) * STRAIGHT_STEP,
            EAST if direction > 0 else WEST,
            is_free_at(self.bitmaps, lane, end),
        )

    cdef inline void jump_along_col(self, Pos pos, int direction, int64_t length) noexcept nogil:
        cdef Py_ssize_t lane = col_lane(self.bitmaps, pos.col)
        cdef int end = stop_from(self.bitmaps, lane, pos.row, direction, self.jump_limit)
        if pos.col == self.goal.col and is_between(pos.row, self.goal.row, end):
            end = self.goal.row
        self.add_pending(
            pos_at(end, pos.col),
            length + <int64_t>abs(end - pos.row) * STRAIGHT_STEP,
            SOUTH if direction > 0 else NORTH,
            is_free_at(self.bitmaps, lane, end),
        )

    cdef inline void add_pending(
        self, Pos pos, int64_t length, int heading, bint is_real
    ) noexcept nogil:
        """Most jumps end at a wall, but which is unpredictable, so this does not branch."""
        self.pending[self.pending_count].pos = pos
        self.pending[self.pending_count].length = length
        self.pending[self.pending_count].heading = heading
        self.pending_count += is_real

    cdef int queue_pending(self, int32_t parent) except -1 nogil:
        cdef Py_ssize_t index
        cdef JumpPoint* point
        for index in range(self.pending_count):
            point = &self.pending[index]
            self.reach(point.pos, point.length, parent, point.heading)
        self.pending_count = 0
        return 0

    cdef inline int reach(
        self, Pos pos, int64_t length, int32_t parent, int heading
    ) except -1 nogil:
        """Queue `pos`, unless it was already reached as cheaply."""
        cdef Py_ssize_t cell = index_of(&self.graph.lattice, pos)
        cdef uint64_t bit = single_bit(cell & (WORD_BITS - 1))
        cdef Py_ssize_t index
        if self.has_node[cell >> WORD_SHIFT] & bit:
            index = self.node_of_cell[cell]
            if self.nodes[index].length <= length:
                return 0
        else:
            index = self.node_count
            make_room(&self.nodes, &self.node_capacity, index + 1, sizeof(Node))
            self.node_count += 1
            self.node_of_cell[cell] = index
            self.has_node[cell >> WORD_SHIFT] |= bit
        cdef Node* node = &self.nodes[index]
        node.length = length
        node.pos = pos
        node.parent = parent
        node.heading = heading
        node.settled = False
        cdef int64_t rest = self.estimate(pos)
        cdef double bound
        if self.landmarks is not None:
            bound = landmark_bound(self.landmarks, cell, self.goal_cell, 0) / self.graph.cheapest
            rest = max(rest, <int64_t>(min(bound, <double>LONGEST_ROUTE) * STRAIGHT_STEP))
        cdef uint64_t key = (length + rest) << TIE_BITS | min(rest >> STEP_BITS, FARTHEST_TIE)
        return heap_push(&self.heap, key, index)

    cdef int trace_back(self, Py_ssize_t index) except -1 nogil:
        cdef Node* node = &self.nodes[index]
        cdef Pos source, elbow
        cdef int down, right, swept
        self.path.clear(False)
        self.path.prepend(node.pos)
        while node.parent != NO_NODE:
            source = self.nodes[node.parent].pos
            down = node.pos.row - source.row
            right = node.pos.col - source.col
            if self.four_way:
                elbow = pos_at(node.pos.row, source.col)
            else:
                swept = min(abs(down), abs(right))
                elbow = pos_at(source.row + swept * sign(down), source.col + swept * sign(right))
            self.path.prepend(elbow)
            self.path.prepend(source)
            node = &self.nodes[node.parent]
        self.path.finish(True)
        return 0
