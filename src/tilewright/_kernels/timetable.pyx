"""Who stands on each cell when, and one more unit's quickest way through the gaps.

A way lists a unit's cell for each tick, and the unit stays on its last. The search is A* over safe
intervals (M. Phillips and M. Likhachev, "SIPP", 2011).
"""

from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free
from libc.string cimport memmove

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.goals cimport GoalTables, steps_to
from tilewright._kernels.graph cimport costs_extra
from tilewright._kernels.growth cimport grow, grow_to
from tilewright._kernels.heap cimport empty_heap, heap_pop, heap_push, is_empty
from tilewright._kernels.lattice cimport turned
from tilewright._kernels.units cimport NOBODY, CellList, append_cell, cell_after

cimport cython

import numpy as np


cdef enum:
    NO_VISIT = -1


cdef inline Py_ssize_t first_after(const Diary* diary, int tick) noexcept nogil:
    """The first stay that begins after a tick."""
    cdef Py_ssize_t low = 0
    cdef Py_ssize_t high = diary.count - 1
    cdef Py_ssize_t middle
    while low < high:
        middle = (low + high) >> 1
        if diary.stays[middle].first > tick:
            high = middle
        else:
            low = middle + 1
    return low


cdef inline int gap_opens(const Diary* diary, Py_ssize_t gap) noexcept nogil:
    return diary.stays[gap - 1].last + 1 if gap else 0


cdef inline int insert_stay(Diary* diary, Py_ssize_t place, Stay stay) except -1 nogil:
    if diary.count == diary.capacity:
        diary.stays = <Stay*>grow_to(
            diary.stays, &diary.capacity, 2 * diary.count + 2, sizeof(Stay)
        )
    memmove(diary.stays + place + 1, diary.stays + place, (diary.count - place) * sizeof(Stay))
    diary.stays[place] = stay
    diary.count += 1
    return 0


@cython.final
cdef class Timetable:
    def __init__(self, GoalTables tables):
        self.graph = tables.graph
        self.tables = tables
        self.diary_numbers = np.zeros(self.graph.exits.shape[0], np.int32)

    def __dealloc__(self):
        cdef Py_ssize_t number
        for number in range(self.diary_count):
            free(self.diaries[number].stays)
        free(self.diaries)
        free(self.visits)
        free(self.heap.entries)

    cdef Diary* diary_of(self, int32_t cell) except NULL nogil:
        """It holds only until another cell's is asked for."""
        if not self.diary_numbers[cell]:
            if self.diary_count == self.diary_capacity:
                self.diaries = <Diary*>grow(
                    self.diaries, &self.diary_capacity, self.diary_count + 1, sizeof(Diary)
                )
            self.diaries[self.diary_count] = Diary(NULL, 0, 0)
            insert_stay(&self.diaries[self.diary_count], 0, Stay(FOREVER, FOREVER, NOBODY, 0, 0))
            self.diary_count += 1
            self.diary_numbers[cell] = <int32_t>self.diary_count
        return &self.diaries[self.diary_numbers[cell] - 1]

    cdef int unit_on(self, int32_t cell, int tick) noexcept nogil:
        if not self.diary_numbers[cell]:
            return NOBODY
        cdef Diary* diary = &self.diaries[self.diary_numbers[cell] - 1]
        cdef Py_ssize_t gap = first_after(diary, tick)
        return diary.stays[gap - 1].unit if tick < gap_opens(diary, gap) else NOBODY

    cdef int book(self, int unit, const CellList* way) except -1 nogil:
        cdef int first = 0
        cdef int tick, last
        cdef Diary* diary
        self.effort += way.count
        for tick in range(way.count):
            if tick + 1 == way.count or way.cells[tick + 1] != way.cells[tick]:
                last = FOREVER if tick + 1 == way.count else tick
                diary = self.diary_of(way.cells[tick])
                insert_stay(diary, first_after(diary, first), Stay(first, last, unit, 0, 0))
                first = tick + 1
        return 0

    cdef int cancel(self, const CellList* way) except -1 nogil:
        cdef int tick
        cdef Py_ssize_t gap
        cdef Diary* diary
        for tick in range(way.count):
            if tick == 0 or way.cells[tick] != way.cells[tick - 1]:
                diary = self.diary_of(way.cells[tick])
                gap = first_after(diary, tick)
                memmove(
                    diary.stays + gap - 1, diary.stays + gap, (diary.count - gap) * sizeof(Stay)
                )
                diary.count -= 1
        return 0

    cdef int find_way(
        self, int32_t start, int goal, int32_t end, int latest, CellList* way
    ) except -1 nogil:
        """Fill in the way that arrives soonest, if one arrives by the tick `latest`."""
        cdef Diary* diary = self.diary_of(end)
        # A unit has arrived only once all others are done with its goal.
        cdef int32_t last_gap = <int32_t>diary.count - 1
        cdef int earliest = gap_opens(diary, last_gap)
        cdef int32_t index
        cdef Visit visit
        cdef unsigned int exits
        if earliest > latest:
            return False
        self.search += 1
        self.visit_count = 0
        empty_heap(&self.heap)
        self.add_visit(Visit(start, 0, 0, NO_VISIT), 0)
        while not is_empty(&self.heap):
            index = <int32_t>heap_pop(&self.heap)
            visit = self.visits[index]
            if self.diary_of(visit.cell).stays[visit.gap].reached < visit.tick:
                continue
            if visit.cell == end and visit.gap == last_gap:
                self.trace(index, way)
                return True
            self.effort += 1
            exits = self.graph.exits[visit.cell]
            while exits:
                self.step_from(index, lowest_bit(exits), goal, earliest, latest)
                exits &= exits - 1
        return False

    cdef int step_from(
        self, int32_t parent, int heading, int goal, int earliest, int latest
    ) except -1 nogil:
        """Visit each gap of the next cell that opens before the unit must leave this one."""
        cdef Visit visit = self.visits[parent]
        cdef Stay next_here = self.diary_of(visit.cell).stays[visit.gap]
        cdef int32_t target = cell_after(self.graph, visit.cell, heading)
        cdef int steps = steps_to(self.tables, goal, target)
        cdef int last_tick = min(next_here.first, latest - steps)
        if visit.tick >= last_tick:
            return 0
        cdef bint is_diagonal = costs_extra(self.graph, heading)
        cdef Diary* diary = self.diary_of(target)
        cdef Py_ssize_t gap
        cdef Stay* closer
        cdef int tick
        cdef int64_t rank
        for gap in range(first_after(diary, visit.tick + 1), diary.count):
            closer = &diary.stays[gap]
            tick = max(visit.tick + 1, gap_opens(diary, gap))
            if tick > last_tick:
                break
            while is_diagonal and self.is_crossed(visit.cell, heading, tick):
                tick += 1
            if tick > last_tick or tick >= closer.first:
                continue
            if tick == next_here.first and self.unit_on(target, tick - 1) == next_here.unit:
                continue  # they would swap
            if closer.search != self.search or tick < closer.reached:
                rank = <int64_t>max(tick + steps, earliest) << 32 | <int64_t>steps << 1
                self.add_visit(Visit(target, <int32_t>gap, tick, parent), rank | is_diagonal)
        return 0

    cdef bint is_crossed(self, int32_t cell, int heading, int tick) noexcept nogil:
        """Whether a unit takes the other diagonal of the same four squares, to arrive at `tick`."""
        cdef int32_t left = cell_after(self.graph, cell, turned(heading, -1))
        cdef int32_t right = cell_after(self.graph, cell, turned(heading, 1))
        cdef int unit = self.unit_on(left, tick - 1)
        if unit != NOBODY and unit == self.unit_on(right, tick):
            return True
        unit = self.unit_on(right, tick - 1)
        return unit != NOBODY and unit == self.unit_on(left, tick)

    cdef int add_visit(self, Visit visit, int64_t rank) except -1 nogil:
        cdef Stay* closer = &self.diary_of(visit.cell).stays[visit.gap]
        closer.search, closer.reached = self.search, visit.tick
        if self.visit_count == self.visit_capacity:
            self.visits = <Visit*>grow(
                self.visits, &self.visit_capacity, self.visit_count + 1, sizeof(Visit)
            )
        self.visits[self.visit_count] = visit
        self.visit_count += 1
        return heap_push(&self.heap, rank, self.visit_count - 1)

    cdef int trace(self, int32_t visit, CellList* way) except -1 nogil:
        cdef int tick
        way.count = 0
        for _ in range(self.visits[visit].tick + 1):
            append_cell(way, 0)
        for tick in range(way.count - 1, -1, -1):
            if tick < self.visits[visit].tick:
                visit = self.visits[visit].parent
            way.cells[tick] = self.visits[visit].cell
        return 0
