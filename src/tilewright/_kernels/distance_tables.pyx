"""Reverse resumable A*: the steps to many goals, each computed only as far as units ask.

A table is an A* search from its goal toward its unit, which resumes whenever an unknown cell is
asked for (D. Silver, "Cooperative Pathfinding", 2005).
"""

from libc.stdint cimport int32_t
from libc.stdlib cimport abs, calloc, free
from libc.string cimport memset

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.graph cimport StepGraph, entrances, is_four_way
from tilewright._kernels.lattice cimport Offset, Pos, beside, index_of, offset_between, steps_across
from tilewright._kernels.memory cimport CellList, append_cell, make_room
from tilewright._kernels.units cimport NOWHERE, pos_of

cimport cython

import numpy as np


class TablesFull(MemoryError):
    """The tables would hold more cells than they were allowed."""


@cython.final
cdef class DistanceTables:
    """The tables are valid until the graph changes."""

    def __init__(self, StepGraph graph, Py_ssize_t most_cells):
        self.graph = graph
        self.most_cells = most_cells
        make_room(&self.pool, &self.pool_capacity, PAGE_CELLS, sizeof(int32_t))
        memset(self.pool, 0, PAGE_CELLS * sizeof(int32_t))
        self.pool_size = PAGE_CELLS

    def __dealloc__(self):
        cdef Py_ssize_t goal, estimate
        for goal in range(self.count):
            free(self.tables[goal].pages)
            for estimate in range(OPEN_ESTIMATES):
                free(self.tables[goal].queues[estimate].cells)
        free(self.tables)
        free(self.pool)

    def add(self, cells, int32_t toward=NOWHERE, closed=()):
        """Add a table of steps to the nearest of `cells`, avoiding `closed`. Return its number.

        `toward` is the cell that will be looked up first, at which the search aims.
        """
        make_room(&self.tables, &self.capacity, self.count + 1, sizeof(DistanceTable))
        cdef DistanceTable* table = &self.tables[self.count]
        memset(table, 0, sizeof(DistanceTable))
        table.pages = <int32_t*>calloc(
            (self.graph.exits.shape[0] >> PAGE_BITS) + 1, sizeof(int32_t)
        )
        if table.pages == NULL:
            raise MemoryError("Not enough memory for this search.")
        self.count += 1
        table.is_aimed = toward != NOWHERE and len(cells) == 1
        if table.is_aimed:
            table.aim = pos_of(self.graph, toward)
            table.estimate = self.heuristic(table, pos_of(self.graph, cells[0]))
        for cell in closed:
            self.record(table, cell, UNREACHABLE)
        for cell in cells:
            append_cell(&table.queues[table.estimate % OPEN_ESTIMATES], cell)
        return self.count - 1

    def steps(self, const int32_t[::1] goals, const int32_t[::1] cells):
        """For each cell, the steps to the goal that goes with it, or UNREACHABLE."""
        counts = np.empty(cells.shape[0], np.int32)
        cdef int32_t[::1] steps = counts
        cdef Py_ssize_t index
        with nogil:
            for index in range(cells.shape[0]):
                steps[index] = steps_to(self, goals[index], cells[index])
        return counts

    cdef int heuristic(self, DistanceTable* table, Pos pos) noexcept nogil:
        if not table.is_aimed:
            return 0
        cdef Offset offset = offset_between(&self.graph.lattice, pos, table.aim)
        if is_four_way(self.graph):
            return abs(offset.down) + abs(offset.right)
        return steps_across(&self.graph.lattice, offset)

    cdef int record(self, DistanceTable* table, int32_t cell, int steps) except -1 nogil:
        if not table.pages[cell >> PAGE_BITS]:
            if self.pool_size + PAGE_CELLS > self.most_cells:
                with gil:
                    raise TablesFull
            make_room(&self.pool, &self.pool_capacity, self.pool_size + PAGE_CELLS, sizeof(int32_t))
            memset(&self.pool[self.pool_size], 0, PAGE_CELLS * sizeof(int32_t))
            table.pages[cell >> PAGE_BITS] = <int32_t>(self.pool_size >> PAGE_BITS)
            self.pool_size += PAGE_CELLS
        entry_of(self, table, cell)[0] = steps + 1
        return 0

    cdef int resume(self, DistanceTable* table, int32_t wanted) except -1 nogil:
        cdef CellList* queue
        cdef int32_t cell, source
        cdef Pos pos, near
        cdef int steps, estimate
        cdef unsigned int headings
        while table.queues[0].count or table.queues[1].count or table.queues[2].count:
            queue = &table.queues[table.estimate % OPEN_ESTIMATES]
            if not queue.count:
                table.estimate += 1
                continue
            cell = queue.cells[queue.count - 1]
            if entry_of(self, table, cell)[0]:
                queue.count -= 1
                continue
            pos = pos_of(self.graph, cell)
            steps = table.estimate - self.heuristic(table, pos)
            self.record(table, cell, steps)  # if it raises, the cell is still queued
            queue.count -= 1
            headings = entrances(self.graph, pos)
            while headings:
                near = beside(&self.graph.lattice, pos, lowest_bit(headings))
                headings &= headings - 1
                source = <int32_t>index_of(&self.graph.lattice, near)
                if not entry_of(self, table, source)[0]:
                    estimate = steps + 1 + self.heuristic(table, near)
                    append_cell(&table.queues[estimate % OPEN_ESTIMATES], source)
            if cell == wanted:
                return steps
        return UNREACHABLE
