"""LaCAM: a complete search over configurations, each of which gives every unit's cell.

The search is depth first, and PIBT generates each successor. Whenever it returns to a node, it
constrains the highest-priority units to other moves first, so in the end it tries every successor
(K. Okumura, "LaCAM: Search-Based Algorithm for Quick Multi-Agent Pathfinding", 2023).
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.distance_tables cimport cost_to
from tilewright._kernels.memory cimport CellList, append_cell, make_room, resize
from tilewright._kernels.pibt cimport PIBT
from tilewright._kernels.units cimport MAX_MOVES, WAIT, random_below, splitmix64

cimport cython

import numpy as np


cdef enum:
    NO_NODE = -1
    # On reaching a known node, the search restarts with a chance of one in this many.
    REPEATS_PER_RESTART = 1000
    FIRST_SLOTS = 64
    # The fixed effort of expanding a node, in moves of a unit.
    NODE_EFFORT = 4


# Three arrays by unit follow it: the cells, the order of priority, and the choices of move.
cdef struct Node:
    uint64_t hash
    int32_t parent
    # The next attempt constrains this many units. Above the number of units, none is left.
    int32_t constrained


@cython.final
cdef class LaCAM:
    """Plans for the units of `pibt.set_goals`. `order` lists them, highest priority first.

    It ends when all stand on their goals. Given `is_awaited`, it ends when any such unit does.
    """

    cdef PIBT pibt
    cdef int units
    cdef bint ends_at_first
    cdef const uint8_t[::1] is_awaited
    cdef const int32_t[::1] first_order
    cdef char* store
    cdef Py_ssize_t node_size
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t capacity
    cdef int32_t* slots  # an open hash table of nodes
    cdef Py_ssize_t slot_count
    cdef CellList stack
    cdef int32_t nearest  # the node with the fewest units under way
    cdef int fewest_under_way
    cdef readonly bint is_solved

    def __init__(self, PIBT pibt, const int32_t[::1] cells, order, is_awaited=None):
        self.pibt = pibt
        self.units = cells.shape[0]
        self.ends_at_first = is_awaited is not None
        self.is_awaited = is_awaited.view(np.uint8) if self.ends_at_first else None
        self.first_order = order
        self.node_size = (sizeof(Node) + self.units * (2 * sizeof(int32_t) + 1) + 7) // 8 * 8
        self.fewest_under_way = self.units + 1
        self.make_slots(FIRST_SLOTS)
        self.visit(&cells[0], NO_NODE)

    def __dealloc__(self):
        free(self.store)
        free(self.slots)
        free(self.stack.cells)

    @property
    def is_exhausted(self):
        """Whether every node that can be reached has been, and none is a solution."""
        return not self.is_solved and not self.stack.count

    @property
    def bytes_held(self):
        slots = self.slot_count + self.stack.count
        return self.count * self.node_size + slots * sizeof(int32_t)

    def run(self, int64_t effort):
        """Continue for about this many moves of a unit."""
        cdef int64_t limit = self.pibt.effort + effort
        with nogil:
            while self.stack.count and not self.is_solved and self.pibt.effort < limit:
                self.expand(self.stack.cells[self.stack.count - 1])

    def run_attempts(self, int64_t attempts):
        """Continue for this many attempts to generate a successor."""
        with nogil:
            while self.stack.count and not self.is_solved and attempts > 0:
                self.expand(self.stack.cells[self.stack.count - 1])
                attempts -= 1

    def history(self):
        """The cells by tick and unit, up to the solution or else to the best node so far."""
        cdef int32_t node = self.nearest
        cdef Py_ssize_t tick = 0
        while node != NO_NODE:
            node = self.at(node).parent
            tick += 1
        history = np.empty((tick, self.units), np.int32)
        cdef int32_t[:, ::1] cells = history
        node = self.nearest
        while node != NO_NODE:
            tick -= 1
            memcpy(&cells[tick, 0], self.cells_of(node), self.units * sizeof(int32_t))
            node = self.at(node).parent
        return history

    cdef inline Node* at(self, int32_t node) noexcept nogil:
        return <Node*>(self.store + node * self.node_size)

    cdef inline int32_t* cells_of(self, int32_t node) noexcept nogil:
        return <int32_t*>(self.at(node) + 1)

    cdef inline int32_t* order_of(self, int32_t node) noexcept nogil:
        return self.cells_of(node) + self.units

    cdef inline uint8_t* choices_of(self, int32_t node) noexcept nogil:
        return <uint8_t*>(self.order_of(node) + self.units)

    cdef int expand(self, int32_t node) except -1 nogil:
        """Make a node's next attempt at a successor."""
        cdef int constrained = self.at(node).constrained
        if constrained > self.units:
            self.stack.count -= 1
            return 0
        cdef int32_t* order = self.order_of(node)
        cdef int[MAX_MOVES] moves
        cdef int rank = 0
        cdef bint has_successor = False
        self.pibt.effort += NODE_EFFORT
        self.pibt.begin_tick(self.cells_of(node))
        try:
            while rank < constrained:
                self.list_moves(node, rank, moves)
                if not self.pibt.constrain(order[rank], moves[self.choices_of(node)[rank]]):
                    break
                rank += 1
            has_successor = rank == constrained and self.pibt.push_all(order)
        finally:
            self.pibt.end_tick()
        self.choose_next(node, min(rank, constrained - 1))
        return self.visit(&self.pibt.targets[0], node) if has_successor else 0

    cdef int list_moves(self, int32_t node, int rank, int* moves) noexcept nogil:
        """The moves of the unit with this rank, shuffled by the node's hash."""
        cdef int32_t cell = self.cells_of(node)[self.order_of(node)[rank]]
        cdef unsigned int options = self.pibt.graph.exits[cell] | 1 << WAIT
        cdef uint64_t rng = self.at(node).hash + rank
        cdef int count = 0
        cdef int place
        while options:
            place = random_below(&rng, count + 1)
            if place != count:
                moves[count] = moves[place]
            moves[place] = lowest_bit(options)
            options &= options - 1
            count += 1
        return count

    cdef void choose_next(self, int32_t node, int rank) noexcept nogil:
        """Advance the choices like an odometer, skipping all with the same prefix up to `rank`."""
        cdef uint8_t* choices = self.choices_of(node)
        cdef int[MAX_MOVES] moves
        while rank >= 0 and choices[rank] + 1 == self.list_moves(node, rank, moves):
            rank -= 1
        memset(choices + rank + 1, 0, self.at(node).constrained - rank - 1)
        if rank >= 0:
            choices[rank] += 1
        else:
            self.at(node).constrained += 1

    cdef int visit(self, const int32_t* cells, int32_t parent) except -1 nogil:
        cdef uint64_t hash = 0
        cdef int unit
        for unit in range(self.units):
            hash += splitmix64(<uint64_t>unit << 32 | <uint64_t>cells[unit])
        cdef int32_t* slot = self.slot_for(hash, cells)
        cdef int32_t node = slot[0]
        if node != NO_NODE:
            if not random_below(&self.pibt.rng, REPEATS_PER_RESTART):
                node = 0
            return 0 if node == parent else append_cell(&self.stack, node)
        make_room(&self.store, &self.capacity, self.count + 1, self.node_size)
        node = slot[0] = <int32_t>self.count
        self.count += 1
        self.at(node)[0] = Node(hash, parent, 0)
        memcpy(self.cells_of(node), cells, self.units * sizeof(int32_t))
        memset(self.choices_of(node), 0, self.units)
        self.set_priorities(node, &self.first_order[0] if node == 0 else self.order_of(parent))
        if 2 * self.count > self.slot_count:
            self.make_slots(2 * self.slot_count)
        return append_cell(&self.stack, node)

    cdef int set_priorities(self, int32_t node, const int32_t* earlier) except -1 nogil:
        """Put the units longest under way first, and record whether this node is the best yet."""
        cdef int32_t* cells = self.cells_of(node)
        cdef int32_t* order = self.order_of(node)
        cdef int under_way = 0
        cdef int rank, unit, placed
        cdef bint has_arrival = False
        for rank in range(self.units):
            unit = earlier[rank]
            if cost_to(self.pibt.tables, self.pibt.goals[unit], cells[unit]):
                order[under_way] = unit
                under_way += 1
        placed = under_way
        for rank in range(self.units):
            unit = self.first_order[rank]
            if not cost_to(self.pibt.tables, self.pibt.goals[unit], cells[unit]):
                order[placed] = unit
                placed += 1
                has_arrival |= self.ends_at_first and self.is_awaited[unit] != 0
        self.is_solved = has_arrival if self.ends_at_first else not under_way
        if self.is_solved or under_way < self.fewest_under_way:
            self.nearest, self.fewest_under_way = node, under_way
        return 0

    cdef int32_t* slot_for(self, uint64_t hash, const int32_t* cells) noexcept nogil:
        """The slot that holds this node, or else the empty one where it belongs."""
        cdef Py_ssize_t place = hash & (self.slot_count - 1)
        cdef int32_t node = self.slots[place]
        while node != NO_NODE and (
            self.at(node).hash != hash
            or memcmp(self.cells_of(node), cells, self.units * sizeof(int32_t))
        ):
            place = (place + 1) & (self.slot_count - 1)
            node = self.slots[place]
        return &self.slots[place]

    cdef int make_slots(self, Py_ssize_t count) except -1 nogil:
        cdef int32_t node
        resize(&self.slots, &self.slot_count, count, sizeof(int32_t))
        memset(self.slots, NO_NODE, count * sizeof(int32_t))
        for node in range(self.count):
            self.slot_for(self.at(node).hash, self.cells_of(node))[0] = node
        return 0
