"""Improves a plan for units of one cell.

It takes a late unit and a few that are in its way out of the timetable, and finds them new ways one
by one. Those stand unless the sum of the arrivals would grow (J. Li and others, "Anytime
Multi-Agent Path Finding via Large Neighborhood Search", 2021).
"""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport calloc, free

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.goals cimport GoalTables, steps_to
from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.timetable cimport Diary, Timetable
from tilewright._kernels.units cimport (
    NOBODY, NOWHERE, WAIT, CellList, append_cell, cell_after, roll_below
)

cimport cython

import numpy as np


cdef enum:
    LARGEST_GROUP = 8
    WALKS_PER_GROUP = 3
    # It has settled once each unit has had about this many vain attempts in a row.
    PATIENCE = 30


@cython.final
cdef class Improver:
    """`history` is a valid plan, by tick and unit. No unit will arrive after its last tick."""

    cdef StepGraph graph
    cdef GoalTables tables
    cdef Timetable timetable
    cdef const int32_t[::1] goals
    cdef int32_t[::1] least  # each unit's steps, were it alone
    cdef int units
    cdef int last_tick
    cdef CellList* ways
    cdef CellList[LARGEST_GROUP] drafts
    cdef int[LARGEST_GROUP] group
    cdef int group_size
    cdef int64_t delay
    cdef int64_t vain_attempts
    cdef uint64_t dice

    def __init__(self, GoalTables tables, goals, const int32_t[:, ::1] history, uint64_t seed):
        cdef int unit, tick, arrival
        self.graph, self.tables, self.timetable = tables.graph, tables, Timetable(tables)
        self.goals, self.least = goals, tables.steps(goals, history[0])
        self.last_tick, self.dice = history.shape[0] - 1, seed
        self.ways = <CellList*>calloc(history.shape[1], sizeof(CellList))
        if self.ways == NULL:
            raise MemoryError("Not enough memory for this search.")
        self.units = history.shape[1]
        for unit in range(self.units):
            arrival = self.last_tick
            while arrival and history[arrival - 1, unit] == history[arrival, unit]:
                arrival -= 1
            for tick in range(arrival + 1):
                append_cell(&self.ways[unit], history[tick, unit])
            self.timetable.book(unit, &self.ways[unit])
            self.delay += self.delay_of(unit)

    def __dealloc__(self):
        cdef int index
        for index in range(self.units):
            free(self.ways[index].cells)
        for index in range(LARGEST_GROUP):
            free(self.drafts[index].cells)
        free(self.ways)

    @property
    def has_settled(self):
        return self.is_settled()

    def run(self, int64_t effort):
        """Go on for about this many steps of searching."""
        cdef int64_t limit = self.timetable.effort + effort
        with nogil:
            while not self.is_settled() and self.timetable.effort < limit:
                self.choose_group()
                self.replan_group()

    def history(self):
        cdef int unit, tick
        cdef Py_ssize_t ticks = 0
        for unit in range(self.units):
            ticks = max(ticks, self.ways[unit].count)
        history = np.empty((ticks, self.units), np.int32)
        cdef int32_t[:, ::1] cells = history
        for tick in range(ticks):
            for unit in range(self.units):
                cells[tick, unit] = self.ways[unit].cells[min(tick, self.arrival_of(unit))]
        return history

    cdef inline bint is_settled(self) noexcept nogil:
        return not self.delay or self.vain_attempts >= PATIENCE * <int64_t>self.units

    cdef inline int arrival_of(self, int unit) noexcept nogil:
        return <int>self.ways[unit].count - 1

    cdef inline int delay_of(self, int unit) noexcept nogil:
        return self.arrival_of(unit) - self.least[unit]

    cdef int choose_group(self) except -1 nogil:
        cdef int late = roll_below(&self.dice, self.units)
        cdef int wanted = 1 + roll_below(&self.dice, LARGEST_GROUP)
        cdef int index, other
        while not self.delay_of(late):
            late = (late + 1) % self.units
        self.group_size = 0
        self.admit(late, wanted)
        # Whoever passes its goal last keeps it from settling there.
        cdef Diary* diary = self.timetable.diary_of(self.ways[late].cells[self.arrival_of(late)])
        index = <int>diary.count - 3
        while index >= 0 and diary.stays[index].last >= self.least[late]:
            if self.group_size > wanted // 2:
                break
            self.admit(diary.stays[index].unit, wanted)
            index -= 1
        for _ in range(WALKS_PER_GROUP):
            self.admit_those_met(self.group[roll_below(&self.dice, self.group_size)], wanted)
        for index in range(1, self.group_size):
            other = roll_below(&self.dice, index + 1)
            self.group[index], self.group[other] = self.group[other], self.group[index]
        return 0

    cdef void admit(self, int unit, int wanted) noexcept nogil:
        cdef int index
        if unit == NOBODY or self.group_size == wanted:
            return
        for index in range(self.group_size):
            if self.group[index] == unit:
                return
        self.group[self.group_size] = unit
        self.group_size += 1

    cdef int admit_those_met(self, int unit, int wanted) except -1 nogil:
        """Wander off a unit's way, by moves after which it could still arrive sooner."""
        cdef int arrival = self.arrival_of(unit)
        cdef int tick = roll_below(&self.dice, arrival + 1)
        cdef int32_t cell = self.ways[unit].cells[tick]
        cdef int32_t target, chosen
        cdef unsigned int options, seen
        while self.group_size < wanted:
            tick += 1
            options, seen, chosen = self.graph.exits[cell] | 1 << WAIT, 0, NOWHERE
            while options:
                target = cell_after(self.graph, cell, lowest_bit(options))
                options &= options - 1
                if tick + steps_to(self.tables, self.goals[unit], target) < arrival:
                    seen += 1
                    chosen = chosen if roll_below(&self.dice, seen) else target
            if chosen == NOWHERE:
                break
            cell = chosen
            self.timetable.effort += 1
            self.admit(self.timetable.unit_on(cell, tick), wanted)
            self.admit(self.timetable.unit_on(cell, tick - 1), wanted)
        return 0

    cdef int replan_group(self) except -1 nogil:
        cdef int64_t slack = 0  # the delay that the group may still use
        cdef int index, unit
        cdef int planned = 0
        cdef CellList* way
        for index in range(self.group_size):
            self.timetable.cancel(&self.ways[self.group[index]])
            slack += self.delay_of(self.group[index])
        while planned < self.group_size:
            unit = self.group[planned]
            way = &self.ways[unit]
            if not self.timetable.find_way(
                way.cells[0],
                self.goals[unit],
                way.cells[way.count - 1],
                <int>min(self.least[unit] + slack, self.last_tick),
                &self.drafts[planned],
            ):
                break
            self.timetable.book(unit, &self.drafts[planned])
            slack -= self.drafts[planned].count - 1 - self.least[unit]
            planned += 1
        self.vain_attempts += 1
        if planned < self.group_size:
            for index in range(planned):
                self.timetable.cancel(&self.drafts[index])
            for index in range(self.group_size):
                self.timetable.book(self.group[index], &self.ways[self.group[index]])
            return 0
        for index in range(self.group_size):
            unit = self.group[index]
            self.ways[unit], self.drafts[index] = self.drafts[index], self.ways[unit]
        if slack:
            self.delay -= slack
            self.vain_attempts = 0
        return 0
