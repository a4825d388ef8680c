"""Large neighborhood search, which shortens a plan for units of one cell.

It removes a late unit and a few that block it from the reservation table, and replans them one by
one. The new paths are kept unless the sum of the arrival times would grow (J. Li and others,
"Anytime Multi-Agent Path Finding via Large Neighborhood Search", 2021).
"""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport calloc, free

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.distance_tables cimport DistanceTables, steps_to
from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.memory cimport CellList, append_cell
from tilewright._kernels.sipp cimport ReservationTable, Timeline
from tilewright._kernels.units cimport NOBODY, NOWHERE, WAIT, cell_after, random_below

cimport cython

import numpy as np


cdef enum:
    LARGEST_GROUP = 8
    WALKS_PER_GROUP = 3
    # It has converged after this many failed attempts in a row for each unit.
    ATTEMPTS_PER_UNIT = 30


@cython.final
cdef class LNS:
    """`history` is a valid plan, by tick and unit. No unit will arrive after its last tick."""

    cdef StepGraph graph
    cdef DistanceTables tables
    cdef ReservationTable table
    cdef const int32_t[::1] goals
    cdef int32_t[::1] least  # each unit's steps, if it were alone
    cdef int units
    cdef int last_tick
    cdef CellList* paths
    cdef CellList[LARGEST_GROUP] new_paths
    cdef int[LARGEST_GROUP] group
    cdef int group_size
    cdef int64_t delay
    cdef int64_t failures
    cdef uint64_t rng

    def __init__(self, DistanceTables tables, goals, const int32_t[:, ::1] history, uint64_t seed):
        cdef int unit, tick, arrival
        self.graph, self.tables, self.table = tables.graph, tables, ReservationTable(tables)
        self.goals, self.least = goals, tables.steps(goals, history[0])
        self.last_tick, self.rng = history.shape[0] - 1, seed
        self.paths = <CellList*>calloc(history.shape[1], sizeof(CellList))
        if self.paths == NULL:
            raise MemoryError("Not enough memory for this search.")
        self.units = history.shape[1]
        for unit in range(self.units):
            arrival = self.last_tick
            while arrival and history[arrival - 1, unit] == history[arrival, unit]:
                arrival -= 1
            for tick in range(arrival + 1):
                append_cell(&self.paths[unit], history[tick, unit])
            self.table.reserve(unit, &self.paths[unit])
            self.delay += self.delay_of(unit)

    def __dealloc__(self):
        cdef int index
        for index in range(self.units):
            free(self.paths[index].cells)
        for index in range(LARGEST_GROUP):
            free(self.new_paths[index].cells)
        free(self.paths)

    @property
    def has_converged(self):
        return self.is_converged()

    def run(self, int64_t effort):
        """Continue for about this many steps of searching."""
        cdef int64_t limit = self.table.effort + effort
        with nogil:
            while not self.is_converged() and self.table.effort < limit:
                self.choose_group()
                self.replan_group()

    def history(self):
        cdef int unit, tick
        cdef Py_ssize_t ticks = 0
        for unit in range(self.units):
            ticks = max(ticks, self.paths[unit].count)
        history = np.empty((ticks, self.units), np.int32)
        cdef int32_t[:, ::1] cells = history
        for tick in range(ticks):
            for unit in range(self.units):
                cells[tick, unit] = self.paths[unit].cells[min(tick, self.arrival_of(unit))]
        return history

    cdef inline bint is_converged(self) noexcept nogil:
        return not self.delay or self.failures >= ATTEMPTS_PER_UNIT * <int64_t>self.units

    cdef inline int arrival_of(self, int unit) noexcept nogil:
        return <int>self.paths[unit].count - 1

    cdef inline int delay_of(self, int unit) noexcept nogil:
        return self.arrival_of(unit) - self.least[unit]

    cdef int choose_group(self) except -1 nogil:
        cdef int late = random_below(&self.rng, self.units)
        cdef int wanted = 1 + random_below(&self.rng, LARGEST_GROUP)
        cdef int index, other
        while not self.delay_of(late):
            late = (late + 1) % self.units
        self.group_size = 0
        self.add_to_group(late, wanted)
        # The last units to cross its goal are the ones that keep it from stopping there.
        cdef int32_t goal_cell = self.paths[late].cells[self.arrival_of(late)]
        cdef Timeline* timeline = self.table.timeline_of(goal_cell)
        index = <int>timeline.count - 3
        while index >= 0 and timeline.items[index].last >= self.least[late]:
            if self.group_size > wanted // 2:
                break
            self.add_to_group(timeline.items[index].unit, wanted)
            index -= 1
        for _ in range(WALKS_PER_GROUP):
            self.add_blockers(self.group[random_below(&self.rng, self.group_size)], wanted)
        for index in range(1, self.group_size):
            other = random_below(&self.rng, index + 1)
            self.group[index], self.group[other] = self.group[other], self.group[index]
        return 0

    cdef void add_to_group(self, int unit, int wanted) noexcept nogil:
        cdef int index
        if unit == NOBODY or self.group_size == wanted:
            return
        for index in range(self.group_size):
            if self.group[index] == unit:
                return
        self.group[self.group_size] = unit
        self.group_size += 1

    cdef int add_blockers(self, int unit, int wanted) except -1 nogil:
        """Add the units met on a random walk by which `unit` could still arrive sooner."""
        cdef int arrival = self.arrival_of(unit)
        cdef int tick = random_below(&self.rng, arrival + 1)
        cdef int32_t cell = self.paths[unit].cells[tick]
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
                    chosen = chosen if random_below(&self.rng, seen) else target
            if chosen == NOWHERE:
                break
            cell = chosen
            self.table.effort += 1
            self.add_to_group(self.table.unit_on(cell, tick), wanted)
            self.add_to_group(self.table.unit_on(cell, tick - 1), wanted)
        return 0

    cdef int replan_group(self) except -1 nogil:
        cdef int64_t slack = 0  # the delay that the group may still use
        cdef int index, unit
        cdef int planned = 0
        cdef CellList* path
        for index in range(self.group_size):
            self.table.cancel(&self.paths[self.group[index]])
            slack += self.delay_of(self.group[index])
        while planned < self.group_size:
            unit = self.group[planned]
            path = &self.paths[unit]
            if not self.table.find_path(
                path.cells[0],
                self.goals[unit],
                path.cells[path.count - 1],
                <int>min(self.least[unit] + slack, self.last_tick),
                &self.new_paths[planned],
            ):
                break
            self.table.reserve(unit, &self.new_paths[planned])
            slack -= self.new_paths[planned].count - 1 - self.least[unit]
            planned += 1
        self.failures += 1
        if planned < self.group_size:
            for index in range(planned):
                self.table.cancel(&self.new_paths[index])
            for index in range(self.group_size):
                self.table.reserve(self.group[index], &self.paths[self.group[index]])
            return 0
        for index in range(self.group_size):
            unit = self.group[index]
            self.paths[unit], self.new_paths[index] = self.new_paths[index], self.paths[unit]
        if slack:
            self.delay -= slack
            self.failures = 0
        return 0
