"""Large neighborhood search, which shortens a plan for units of one cell.

It removes a late unit and a few that block it from the reservation table, and replans them one by
one. The new paths are kept unless the sum of the delays would grow (J. Li and others, "Anytime
Multi-Agent Path Finding via Large Neighborhood Search", 2021). A unit's delay is what its steps and
waits cost beyond its cheapest route. On even ground, that is how many ticks it is late.
"""

from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint64_t
from libc.stdlib cimport calloc, free

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.distance_tables cimport DistanceTables, cost_to, regret
from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.memory cimport CellList, append_cell
from tilewright._kernels.sipp cimport ReservationTable, Timeline, Trip
from tilewright._kernels.step_costs cimport move_between
from tilewright._kernels.units cimport NOBODY, WAIT, cell_after, random_below

cimport cython

import numpy as np


cdef enum:
    LARGEST_GROUP = 8
    WALKS_PER_GROUP = 3
    # It has converged after this many failed attempts in a row for each unit.
    ATTEMPTS_PER_UNIT = 30
    # One costly step is slack enough to search a whole map, so uneven ground limits a search.
    VISITS_PER_TICK = 64
    SPARE_VISITS = 4096


@cython.final
cdef class LNS:
    """`history` is a valid plan, by tick and unit.

    On even ground no unit will arrive after its last tick. Elsewhere a cheaper plan may take
    longer, up to `most_ticks`.
    """

    cdef StepGraph graph
    cdef DistanceTables tables
    cdef ReservationTable table
    cdef const int32_t[::1] goals
    cdef int32_t[::1] steps  # each unit's, if it were alone
    cdef double[::1] delays
    cdef int units
    cdef int last_tick
    cdef CellList* paths
    cdef CellList[LARGEST_GROUP] new_paths
    cdef int[LARGEST_GROUP] group
    cdef int group_size
    cdef int late_units
    cdef int64_t failures
    cdef uint64_t rng

    def __init__(
        self,
        DistanceTables tables,
        goals,
        const int32_t[:, ::1] history,
        uint64_t seed,
        int most_ticks,
    ):
        cdef int unit, tick, arrival
        self.graph, self.tables, self.table = tables.graph, tables, ReservationTable(tables)
        self.goals, self.rng = goals, seed
        self.steps, self.delays = np.empty_like(goals), np.zeros(len(goals))
        self.last_tick = history.shape[0] - 1
        if not tables.is_even:
            self.last_tick = max(self.last_tick, most_ticks)
        self.paths = <CellList*>calloc(history.shape[1], sizeof(CellList))
        if self.paths == NULL:
            raise MemoryError("Not enough memory for this search.")
        self.units = history.shape[1]
        for unit in range(self.units):
            arrival = history.shape[0] - 1
            while arrival and history[arrival - 1, unit] == history[arrival, unit]:
                arrival -= 1
            for tick in range(arrival + 1):
                append_cell(&self.paths[unit], history[tick, unit])
            self.table.reserve(unit, &self.paths[unit])
            self.steps[unit] = tables.route_steps(self.goals[unit], history[0, unit])
            self.set_delay(unit, self.delay_until(unit, arrival))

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
        return not self.late_units or self.failures >= ATTEMPTS_PER_UNIT * <int64_t>self.units

    cdef inline int arrival_of(self, int unit) noexcept nogil:
        return <int>self.paths[unit].count - 1

    cdef inline void set_delay(self, int unit, double delay) noexcept nogil:
        self.late_units += (delay > 0) - (self.delays[unit] > 0)
        self.delays[unit] = delay

    cdef double delay_until(self, int unit, int last_tick) except -1 nogil:
        cdef const int32_t* cells = self.paths[unit].cells
        cdef int goal = self.goals[unit]
        cdef double delay = 0
        cdef int tick, move
        if self.tables.is_even:
            return last_tick + cost_to(self.tables, goal, cells[last_tick]) - self.steps[unit]
        for tick in range(last_tick):
            move = move_between(self.graph, cells[tick], cells[tick + 1])
            delay += regret(self.tables, goal, cells[tick], move)
        return delay

    cdef int choose_group(self) except -1 nogil:
        cdef int late = random_below(&self.rng, self.units)
        cdef int wanted = 1 + random_below(&self.rng, LARGEST_GROUP)
        cdef int index, other
        while not self.delays[late]:
            late = (late + 1) % self.units
        self.group_size = 0
        self.add_to_group(late, wanted)
        # The last units to cross its goal are the ones that keep it from stopping there.
        cdef int32_t goal_cell = self.paths[late].cells[self.arrival_of(late)]
        cdef Timeline* timeline = self.table.timeline_of(goal_cell)
        index = <int>timeline.count - 3
        while index >= 0 and timeline.items[index].last >= self.steps[late]:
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
        """Add the units met on a random walk by which `unit` could still have less delay."""
        cdef int arrival = self.arrival_of(unit)
        cdef int tick = random_below(&self.rng, arrival + 1)
        cdef int32_t cell = self.paths[unit].cells[tick]
        cdef double slack = self.delays[unit] - self.delay_until(unit, tick)
        cdef unsigned int options, seen
        cdef int move
        cdef int chosen = WAIT
        while self.group_size < wanted and tick < arrival:
            tick += 1
            options, seen = self.graph.exits[cell] | 1 << WAIT, 0
            while options:
                move = lowest_bit(options)
                options &= options - 1
                if regret(self.tables, self.goals[unit], cell, move) < slack:
                    seen += 1
                    chosen = chosen if random_below(&self.rng, seen) else move
            if not seen:
                break
            slack -= regret(self.tables, self.goals[unit], cell, chosen)
            cell = cell_after(self.graph, cell, chosen)
            self.table.effort += 1
            self.add_to_group(self.table.unit_on(cell, tick), wanted)
            self.add_to_group(self.table.unit_on(cell, tick - 1), wanted)
        return 0

    cdef double replan(self, int unit, double slack, CellList* new_path) except -1 nogil:
        """Find a unit a new path within the slack, and return its delay, or else infinity."""
        cdef CellList* path = &self.paths[unit]
        cdef Trip trip
        trip.start, trip.end = path.cells[0], path.cells[path.count - 1]
        trip.goal, trip.latest, trip.slack = self.goals[unit], self.last_tick, slack
        trip.pace, trip.most_visits = 1, INT32_MAX
        if not self.tables.is_even:
            trip.pace = max(self.steps[unit], 1) / max(
                cost_to(self.tables, trip.goal, trip.start), self.tables.wait
            )
            trip.most_visits = VISITS_PER_TICK * path.count + SPARE_VISITS
        return self.table.find_path(&trip, new_path)

    cdef int replan_group(self) except -1 nogil:
        cdef double slack = 0  # the delay that the group may still use
        cdef double[LARGEST_GROUP] delays
        cdef int index, unit
        cdef int planned = 0
        for index in range(self.group_size):
            self.table.cancel(&self.paths[self.group[index]])
            slack += self.delays[self.group[index]]
        while planned < self.group_size:
            unit = self.group[planned]
            delays[planned] = self.replan(unit, slack, &self.new_paths[planned])
            if delays[planned] == INFINITY:
                break
            self.table.reserve(unit, &self.new_paths[planned])
            slack -= delays[planned]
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
            self.set_delay(unit, delays[index])
        if slack:
            self.failures = 0
        return 0
