"""A complete search over lineups, each of which gives every unit's cell.

It goes depth first, and pushing makes each next lineup. Whenever it returns to a lineup, it
commands the most urgent units to other moves before pushing, so in the end it tries every
successor (K. Okumura, "LaCAM: Search-Based Algorithm for Quick Multi-Agent Pathfinding", 2023).
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.goals cimport steps_to
from tilewright._kernels.growth cimport grow, grow_to
from tilewright._kernels.pushes cimport Pusher
from tilewright._kernels.units cimport (
    MOST_MOVES, WAIT, CellList, append_cell, roll_below, scrambled
)

cimport cython

import numpy as np


cdef enum:
    NO_LINEUP = -1
    # Now and then a search that goes in circles begins again at the start.
    REPEATS_PER_RESTART = 1000
    FIRST_SLOTS = 64
    # What a lineup costs beyond its units, in the same measure of effort.
    LINEUP_EFFORT = 4


# Three arrays by unit follow it: the cells, the order of urgency, and the choices of move.
cdef struct Lineup:
    uint64_t hash
    int32_t parent
    # The next attempt commands this many units. Past the number of units, all has been tried.
    int32_t commanded


@cython.final
cdef class LineupSearch:
    """For the units that `pusher` has enlisted. `order` lists them, the most urgent first.

    It ends when all stand on their goals. Given `is_awaited`, it ends when any such unit does.
    """

    cdef Pusher pusher
    cdef int units
    cdef bint ends_at_first
    cdef const uint8_t[::1] is_awaited
    cdef const int32_t[::1] first_order
    cdef char* store
    cdef Py_ssize_t lineup_size
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t capacity
    cdef int32_t* slots  # an open hash table of lineups
    cdef Py_ssize_t slot_count
    cdef CellList stack
    cdef int32_t nearest  # the lineup with the fewest units under way
    cdef int fewest_under_way
    cdef readonly bint is_solved

    def __init__(self, Pusher pusher, const int32_t[::1] cells, order, is_awaited=None):
        self.pusher = pusher
        self.units = cells.shape[0]
        self.ends_at_first = is_awaited is not None
        self.is_awaited = is_awaited.view(np.uint8) if self.ends_at_first else None
        self.first_order = order
        self.lineup_size = (sizeof(Lineup) + self.units * (2 * sizeof(int32_t) + 1) + 7) // 8 * 8
        self.fewest_under_way = self.units + 1
        self.make_slots(FIRST_SLOTS)
        self.visit(&cells[0], NO_LINEUP)

    def __dealloc__(self):
        free(self.store)
        free(self.slots)
        free(self.stack.cells)

    @property
    def is_exhausted(self):
        """Whether every lineup that can be reached has been, and none will do."""
        return not self.is_solved and not self.stack.count

    @property
    def bytes_held(self):
        slots = self.slot_count + self.stack.count
        return self.count * self.lineup_size + slots * sizeof(int32_t)

    def run(self, int64_t effort):
        """Search on for about this many moves of a unit."""
        cdef int64_t limit = self.pusher.effort + effort
        with nogil:
            while self.stack.count and not self.is_solved and self.pusher.effort < limit:
                self.expand(self.stack.cells[self.stack.count - 1])

    def probe(self, int64_t attempts):
        """Search on for this many attempts at a tick."""
        with nogil:
            while self.stack.count and not self.is_solved and attempts > 0:
                self.expand(self.stack.cells[self.stack.count - 1])
                attempts -= 1

    def history(self):
        """The cells by tick and unit, up to the solution or else to the nearest miss."""
        cdef int32_t lineup = self.nearest
        cdef Py_ssize_t tick = 0
        while lineup != NO_LINEUP:
            lineup = self.at(lineup).parent
            tick += 1
        history = np.empty((tick, self.units), np.int32)
        cdef int32_t[:, ::1] cells = history
        lineup = self.nearest
        while lineup != NO_LINEUP:
            tick -= 1
            memcpy(&cells[tick, 0], self.cells_of(lineup), self.units * sizeof(int32_t))
            lineup = self.at(lineup).parent
        return history

    cdef inline Lineup* at(self, int32_t lineup) noexcept nogil:
        return <Lineup*>(self.store + lineup * self.lineup_size)

    cdef inline int32_t* cells_of(self, int32_t lineup) noexcept nogil:
        return <int32_t*>(self.at(lineup) + 1)

    cdef inline int32_t* order_of(self, int32_t lineup) noexcept nogil:
        return self.cells_of(lineup) + self.units

    cdef inline uint8_t* choices_of(self, int32_t lineup) noexcept nogil:
        return <uint8_t*>(self.order_of(lineup) + self.units)

    cdef int expand(self, int32_t lineup) except -1 nogil:
        """Make a lineup's next attempt at a successor."""
        cdef int commanded = self.at(lineup).commanded
        if commanded > self.units:
            self.stack.count -= 1
            return 0
        cdef int32_t* order = self.order_of(lineup)
        cdef int[MOST_MOVES] moves
        cdef int rank = 0
        cdef bint has_successor = False
        self.pusher.effort += LINEUP_EFFORT
        self.pusher.line_up(self.cells_of(lineup))
        try:
            while rank < commanded:
                self.list_moves(lineup, rank, moves)
                if not self.pusher.command(order[rank], moves[self.choices_of(lineup)[rank]]):
                    break
                rank += 1
            has_successor = rank == commanded and self.pusher.push_all(order)
        finally:
            self.pusher.dismiss()
        self.choose_next(lineup, min(rank, commanded - 1))
        return self.visit(&self.pusher.targets[0], lineup) if has_successor else 0

    cdef int list_moves(self, int32_t lineup, int rank, int* moves) noexcept nogil:
        """The moves of the unit with this rank, in a shuffle that is the lineup's own."""
        cdef int32_t cell = self.cells_of(lineup)[self.order_of(lineup)[rank]]
        cdef unsigned int options = self.pusher.graph.exits[cell] | 1 << WAIT
        cdef uint64_t dice = self.at(lineup).hash + rank
        cdef int count = 0
        cdef int place
        while options:
            place = roll_below(&dice, count + 1)
            if place != count:
                moves[count] = moves[place]
            moves[place] = lowest_bit(options)
            options &= options - 1
            count += 1
        return count

    cdef void choose_next(self, int32_t lineup, int rank) noexcept nogil:
        """Turn the choices on like an odometer, past all that begin as they do up to `rank`."""
        cdef uint8_t* choices = self.choices_of(lineup)
        cdef int[MOST_MOVES] moves
        while rank >= 0 and choices[rank] + 1 == self.list_moves(lineup, rank, moves):
            rank -= 1
        memset(choices + rank + 1, 0, self.at(lineup).commanded - rank - 1)
        if rank >= 0:
            choices[rank] += 1
        else:
            self.at(lineup).commanded += 1

    cdef int visit(self, const int32_t* cells, int32_t parent) except -1 nogil:
        cdef uint64_t hash = 0
        cdef int unit
        for unit in range(self.units):
            hash += scrambled(<uint64_t>unit << 32 | <uint64_t>cells[unit])
        cdef int32_t* slot = self.slot_for(hash, cells)
        cdef int32_t lineup = slot[0]
        if lineup != NO_LINEUP:
            if not roll_below(&self.pusher.dice, REPEATS_PER_RESTART):
                lineup = 0
            return 0 if lineup == parent else append_cell(&self.stack, lineup)
        if self.count == self.capacity:
            self.store = <char*>grow(self.store, &self.capacity, self.count + 1, self.lineup_size)
        lineup = slot[0] = <int32_t>self.count
        self.count += 1
        self.at(lineup)[0] = Lineup(hash, parent, 0)
        memcpy(self.cells_of(lineup), cells, self.units * sizeof(int32_t))
        memset(self.choices_of(lineup), 0, self.units)
        self.put_in_order(lineup, &self.first_order[0] if lineup == 0 else self.order_of(parent))
        if 2 * self.count > self.slot_count:
            self.make_slots(2 * self.slot_count)
        return append_cell(&self.stack, lineup)

    cdef int put_in_order(self, int32_t lineup, const int32_t* earlier) except -1 nogil:
        """Whoever has been under way the longest goes first. Note how near the end this is."""
        cdef int32_t* cells = self.cells_of(lineup)
        cdef int32_t* order = self.order_of(lineup)
        cdef int under_way = 0
        cdef int rank, unit, placed
        cdef bint has_arrival = False
        for rank in range(self.units):
            unit = earlier[rank]
            if steps_to(self.pusher.tables, self.pusher.goals[unit], cells[unit]):
                order[under_way] = unit
                under_way += 1
        placed = under_way
        for rank in range(self.units):
            unit = self.first_order[rank]
            if not steps_to(self.pusher.tables, self.pusher.goals[unit], cells[unit]):
                order[placed] = unit
                placed += 1
                has_arrival |= self.ends_at_first and self.is_awaited[unit] != 0
        self.is_solved = has_arrival if self.ends_at_first else not under_way
        if self.is_solved or under_way < self.fewest_under_way:
            self.nearest, self.fewest_under_way = lineup, under_way
        return 0

    cdef int32_t* slot_for(self, uint64_t hash, const int32_t* cells) noexcept nogil:
        """The slot that holds this lineup, or else the empty one where it belongs."""
        cdef Py_ssize_t place = hash & (self.slot_count - 1)
        cdef int32_t lineup = self.slots[place]
        while lineup != NO_LINEUP and (
            self.at(lineup).hash != hash
            or memcmp(self.cells_of(lineup), cells, self.units * sizeof(int32_t))
        ):
            place = (place + 1) & (self.slot_count - 1)
            lineup = self.slots[place]
        return &self.slots[place]

    cdef int make_slots(self, Py_ssize_t count) except -1 nogil:
        cdef int32_t lineup
        self.slots = <int32_t*>grow_to(self.slots, &self.slot_count, count, sizeof(int32_t))
        memset(self.slots, NO_LINEUP, count * sizeof(int32_t))
        for lineup in range(self.count):
            self.slot_for(self.at(lineup).hash, self.cells_of(lineup))[0] = lineup
        return 0
