"""SIPP: one unit's cheapest path past the reservations of all others.

A path lists a unit's cell for each tick, and the unit stays on its last. The search is A* over the
safe intervals, here called gaps, between reservations (M. Phillips and M. Likhachev, "SIPP", 2011).
On uneven ground the soonest way into a gap need not be the cheapest, so a gap keeps every visit
that no other can match by waiting.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memmove

from tilewright._kernels.bits cimport bits_of, lowest_bit
from tilewright._kernels.distance_tables cimport DistanceTables, cost_to, regret_between, steps_to
from tilewright._kernels.graph cimport costs_extra
from tilewright._kernels.heap cimport empty_heap, heap_pop, heap_push, is_empty
from tilewright._kernels.lattice cimport rotate
from tilewright._kernels.memory cimport CellList, append_cell, make_room, resize
from tilewright._kernels.units cimport NOBODY, cell_after

cimport cython

import numpy as np


cdef enum:
    NO_VISIT = -1
    # A visit's rank: the high bits of its likely delay, then its steps to go, then a diagonal.
    STEP_BITS = 26


cdef inline Py_ssize_t first_after(const Timeline* timeline, int tick) noexcept nogil:
    """The first reservation that begins after a tick."""
    cdef Py_ssize_t low = 0
    cdef Py_ssize_t high = timeline.count - 1
    cdef Py_ssize_t middle
    while low < high:
        middle = (low + high) >> 1
        if timeline.items[middle].first > tick:
            high = middle
        else:
            low = middle + 1
    return low


cdef inline int gap_opens(const Timeline* timeline, Py_ssize_t gap) noexcept nogil:
    return timeline.items[gap - 1].last + 1 if gap else 0


cdef inline int insert_reservation(
    Timeline* timeline, Py_ssize_t place, Reservation reservation
) except -1 nogil:
    if timeline.count == timeline.capacity:
        resize(&timeline.items, &timeline.capacity, 2 * timeline.count + 2, sizeof(Reservation))
    cdef size_t tail = (timeline.count - place) * sizeof(Reservation)
    memmove(timeline.items + place + 1, timeline.items + place, tail)
    timeline.items[place] = reservation
    timeline.count += 1
    return 0


@cython.final
cdef class ReservationTable:
    def __init__(self, DistanceTables tables):
        self.graph = tables.graph
        self.tables = tables
        self.timeline_numbers = np.zeros(self.graph.exits.shape[0], np.int32)

    def __dealloc__(self):
        cdef Py_ssize_t number
        for number in range(self.timeline_count):
            free(self.timelines[number].items)
        free(self.timelines)
        free(self.visits)
        free(self.heap.entries)

    cdef inline Timeline* timeline_of(self, int32_t cell) except NULL nogil:
        """The pointer is valid only until the next call."""
        if not self.timeline_numbers[cell]:
            self.add_timeline(cell)
        return &self.timelines[self.timeline_numbers[cell] - 1]

    cdef int add_timeline(self, int32_t cell) except -1 nogil:
        make_room(
            &self.timelines, &self.timeline_capacity, self.timeline_count + 1, sizeof(Timeline)
        )
        self.timelines[self.timeline_count] = Timeline(NULL, 0, 0)
        insert_reservation(
            &self.timelines[self.timeline_count], 0, Reservation(FOREVER, FOREVER, NOBODY, 0, 0)
        )
        self.timeline_count += 1
        self.timeline_numbers[cell] = <int32_t>self.timeline_count
        return 0

    cdef int unit_on(self, int32_t cell, int tick) noexcept nogil:
        if not self.timeline_numbers[cell]:
            return NOBODY
        cdef Timeline* timeline = &self.timelines[self.timeline_numbers[cell] - 1]
        cdef Py_ssize_t gap = first_after(timeline, tick)
        return timeline.items[gap - 1].unit if tick < gap_opens(timeline, gap) else NOBODY

    cdef int reserve(self, int unit, const CellList* path) except -1 nogil:
        cdef int first = 0
        cdef int tick, last
        cdef Timeline* timeline
        self.effort += path.count
        for tick in range(path.count):
            if tick + 1 == path.count or path.cells[tick + 1] != path.cells[tick]:
                last = FOREVER if tick + 1 == path.count else tick
                timeline = self.timeline_of(path.cells[tick])
                insert_reservation(
                    timeline, first_after(timeline, first), Reservation(first, last, unit, 0, 0)
                )
                first = tick + 1
        return 0

    cdef int cancel(self, const CellList* path) except -1 nogil:
        cdef int tick
        cdef Py_ssize_t gap
        cdef Timeline* timeline
        for tick in range(path.count):
            if tick == 0 or path.cells[tick] != path.cells[tick - 1]:
                timeline = self.timeline_of(path.cells[tick])
                gap = first_after(timeline, tick)
                memmove(
                    timeline.items + gap - 1,
                    timeline.items + gap,
                    (timeline.count - gap) * sizeof(Reservation),
                )
                timeline.count -= 1
        return 0

    cdef double find_path(self, const Trip* trip, CellList* path) except -1 nogil:
        """Fill in a path with little delay, and return that delay. Infinite if none is found."""
        cdef Timeline* timeline = self.timeline_of(trip.end)
        # A unit has arrived only once all others are done with its goal.
        cdef int32_t last_gap = <int32_t>timeline.count - 1
        cdef int earliest = gap_opens(timeline, last_gap)
        cdef double least = cost_to(self.tables, trip.goal, trip.start)
        cdef int32_t index
        cdef Visit* visit
        cdef Visit first = Visit(trip.start, 0, 0, NO_VISIT, NO_VISIT, False, 0)
        if earliest > trip.latest or earliest * self.tables.wait - least > trip.slack:
            return INFINITY
        self.search += 1
        self.visit_count = 0
        empty_heap(&self.heap)
        self.add_visit(&self.timeline_of(trip.start).items[0], &first, 0)
        while not is_empty(&self.heap) and self.visit_count < trip.most_visits:
            index = <int32_t>heap_pop(&self.heap)
            visit = &self.visits[index]
            if visit.is_outdone:
                continue
            if visit.cell == trip.end and visit.gap == last_gap:
                self.trace(index, path)
                return visit.delay
            self.effort += 1
            self.expand(index, trip, earliest)
        return INFINITY

    cdef inline int expand(self, int32_t parent, const Trip* trip, int earliest) except -1 nogil:
        """Try each step from a visit that the trip's slack and its last tick allow."""
        cdef Visit visit = self.visits[parent]
        cdef Reservation next_here = self.timeline_of(visit.cell).items[visit.gap]
        cdef unsigned int exits = self.graph.exits[visit.cell]
        cdef double here = cost_to(self.tables, trip.goal, visit.cell)
        cdef double rest
        cdef Step step
        step.parent = parent
        while exits:
            step.heading = lowest_bit(exits)
            exits &= exits - 1
            step.target = cell_after(self.graph, visit.cell, step.heading)
            if self.tables.is_even:
                step.steps_left = steps_to(self.tables, trip.goal, step.target)
                step.delay = visit.delay + (step.steps_left + 1 - here)
                step.last_tick = min(next_here.first, trip.latest - step.steps_left)
            else:
                rest = cost_to(self.tables, trip.goal, step.target)
                # This is a guess, which ranks visits but rules none out.
                step.steps_left = <int>min(rest * trip.pace, (1 << STEP_BITS) - 1)
                step.delay = visit.delay + regret_between(
                    self.tables, here, rest, step.target, step.heading
                )
                step.last_tick = min(next_here.first, trip.latest)
            if step.delay <= trip.slack and visit.tick < step.last_tick:
                self.visit_gaps(&visit, &next_here, &step, trip.slack, earliest)
        return 0

    cdef inline int visit_gaps(
        self,
        const Visit* visit,
        const Reservation* next_here,
        const Step* step,
        double slack,
        int earliest,
    ) except -1 nogil:
        """Visit each gap of the next cell that opens before the unit must leave this one."""
        cdef bint is_diagonal = costs_extra(self.graph, step.heading)
        cdef Timeline* timeline = self.timeline_of(step.target)
        cdef double wait = self.tables.wait
        cdef Py_ssize_t gap
        cdef Reservation* gap_end
        cdef int tick
        cdef Visit new
        cdef double delay
        cdef uint64_t rank
        for gap in range(first_after(timeline, visit.tick + 1), timeline.count):
            gap_end = &timeline.items[gap]
            tick = max(visit.tick + 1, gap_opens(timeline, gap))
            if tick > step.last_tick:
                break
            while is_diagonal and self.is_crossed(visit.cell, step.heading, tick):
                tick += 1
            delay = step.delay + (tick - visit.tick - 1) * wait
            if delay > slack:
                break
            if tick > step.last_tick or tick >= gap_end.first:
                continue
            if tick == next_here.first == gap_opens(timeline, gap):
                if timeline.items[gap - 1].unit == next_here.unit:
                    continue  # they would swap
            new = Visit(step.target, <int32_t>gap, tick, step.parent, NO_VISIT, False, delay)
            if self.is_worthwhile(gap_end, &new):
                delay += max(earliest - tick - step.steps_left, 0) * wait
                rank = bits_of(delay) >> STEP_BITS << STEP_BITS | <uint64_t>step.steps_left
                self.add_visit(gap_end, &new, rank << 1 | <uint64_t>is_diagonal)
        return 0

    cdef inline bint is_worthwhile(self, Reservation* gap_end, Visit* visit) noexcept nogil:
        """Whether no visit to its gap matches it. If so, it drops those that it matches itself."""
        cdef int32_t* link = &visit.rival
        cdef Visit* rival
        cdef double waited
        visit.rival = gap_end.visit if gap_end.search == self.search else NO_VISIT
        while link[0] != NO_VISIT:
            rival = &self.visits[link[0]]
            waited = rival.delay + (visit.tick - rival.tick) * self.tables.wait
            if rival.tick <= visit.tick and waited <= visit.delay:
                return False
            if rival.tick >= visit.tick and waited >= visit.delay:
                rival.is_outdone, link[0] = True, rival.rival
            else:
                link = &rival.rival
        return True

    cdef bint is_crossed(self, int32_t cell, int heading, int tick) noexcept nogil:
        """Whether a unit takes the other diagonal of the same four squares, to arrive at `tick`."""
        cdef int32_t left = cell_after(self.graph, cell, rotate(heading, -1))
        cdef int32_t right = cell_after(self.graph, cell, rotate(heading, 1))
        cdef int unit = self.unit_on(left, tick - 1)
        if unit != NOBODY and unit == self.unit_on(right, tick):
            return True
        unit = self.unit_on(right, tick - 1)
        return unit != NOBODY and unit == self.unit_on(left, tick)

    cdef inline int add_visit(
        self, Reservation* gap_end, const Visit* visit, uint64_t rank
    ) except -1 nogil:
        gap_end.search, gap_end.visit = self.search, <int32_t>self.visit_count
        make_room(&self.visits, &self.visit_capacity, self.visit_count + 1, sizeof(Visit))
        self.visits[self.visit_count] = visit[0]
        self.visit_count += 1
        return heap_push(&self.heap, rank, self.visit_count - 1)

    cdef int trace(self, int32_t visit, CellList* path) except -1 nogil:
        cdef int tick
        path.count = 0
        for _ in range(self.visits[visit].tick + 1):
            append_cell(path, 0)
        for tick in range(path.count - 1, -1, -1):
            if tick < self.visits[visit].tick:
                visit = self.visits[visit].parent
            path.cells[tick] = self.visits[visit].cell
        return 0
