"""Counts the steps to many goals, each only as far as units ask.

A table is an A* search from its goal toward its unit, which resumes whenever an unknown cell is
asked for (D. Silver, "Cooperative Pathfinding", 2005).
"""

from libc.stdint cimport int32_t
from libc.stdlib cimport abs, calloc, free
from libc.string cimport memset

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.graph cimport StepGraph, has_plain_steps, is_four_way
from tilewright._kernels.growth cimport grow
from tilewright._kernels.lattice cimport (
    HEADING_COUNT, Offset, Spot, beside, includes, index_of, offset_between, on_map, opposite,
    steps_across
)
from tilewright._kernels.units cimport NOWHERE, CellList, append_cell, spot_of

cimport cython

import numpy as np

UNREACHABLE = FAR
WITHOUT_GOAL = NO_GOAL


class TablesFull(MemoryError):
    """The tables would hold more cells than they were allowed."""


@cython.final
cdef class GoalTables:
    """They are right only as long as the graph does not change."""

    def __init__(self, StepGraph graph, Py_ssize_t most_cells):
        self.graph = graph
        self.most_cells = most_cells
        self.pool = <int32_t*>grow(NULL, &self.pool_capacity, PAGE_CELLS, sizeof(int32_t))
        memset(self.pool, 0, PAGE_CELLS * sizeof(int32_t))
        self.pool_size = PAGE_CELLS

    def __dealloc__(self):
        cdef Py_ssize_t goal, estimate
        for goal in range(self.count):
            free(self.tables[goal].pages)
            for estimate in range(OPEN_ESTIMATES):
                free(self.tables[goal].waiting[estimate].cells)
        free(self.tables)
        free(self.pool)

    def add(self, cells, int32_t toward=NOWHERE, closed=()):
        """Number a goal, which is any of `cells`, and to which no way leads through `closed`.

        `toward` is where it will be asked for first.
        """
        if self.count == self.capacity:
            self.tables = <GoalTable*>grow(
                self.tables, &self.capacity, self.count + 1, sizeof(GoalTable)
            )
        cdef GoalTable* table = &self.tables[self.count]
        memset(table, 0, sizeof(GoalTable))
        table.pages = <int32_t*>calloc(
            (self.graph.exits.shape[0] >> PAGE_BITS) + 1, sizeof(int32_t)
        )
        if table.pages == NULL:
            raise MemoryError("Not enough memory for this search.")
        self.count += 1
        table.is_aimed = toward != NOWHERE and len(cells) == 1
        if table.is_aimed:
            table.aim = spot_of(self.graph, toward)
            table.estimate = self.guess(table, spot_of(self.graph, cells[0]))
        for cell in closed:
            self.record(table, cell, FAR)
        for cell in cells:
            append_cell(&table.waiting[table.estimate % OPEN_ESTIMATES], cell)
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

    cdef int guess(self, GoalTable* table, Spot spot) noexcept nogil:
        if not table.is_aimed:
            return 0
        cdef Offset offset = offset_between(&self.graph.lattice, spot, table.aim)
        if is_four_way(self.graph):
            return abs(offset.down) + abs(offset.right)
        return steps_across(&self.graph.lattice, offset)

    cdef int record(self, GoalTable* table, int32_t cell, int steps) except -1 nogil:
        if not table.pages[cell >> PAGE_BITS]:
            if self.pool_size + PAGE_CELLS > self.most_cells:
                with gil:
                    raise TablesFull
            if self.pool_size + PAGE_CELLS > self.pool_capacity:
                self.pool = <int32_t*>grow(
                    self.pool, &self.pool_capacity, self.pool_size + PAGE_CELLS, sizeof(int32_t)
                )
            memset(&self.pool[self.pool_size], 0, PAGE_CELLS * sizeof(int32_t))
            table.pages[cell >> PAGE_BITS] = <int32_t>(self.pool_size >> PAGE_BITS)
            self.pool_size += PAGE_CELLS
        entry_of(self, table, cell)[0] = steps + 1
        return 0

    cdef unsigned int entrances(self, int32_t cell, Spot spot) noexcept nogil:
        """The headings of the cells from which this one can be entered."""
        if has_plain_steps(self.graph):
            return self.graph.exits[cell]
        cdef unsigned int headings = 0
        cdef int heading
        cdef Spot source
        for heading in range(HEADING_COUNT):
            source = beside(&self.graph.lattice, spot, heading)
            if on_map(&self.graph.lattice, source) and includes(
                self.graph.exits[index_of(&self.graph.lattice, source)], opposite(heading)
            ):
                headings |= 1 << heading
        return headings

    cdef int settle(self, GoalTable* table, int32_t wanted) except -1 nogil:
        cdef CellList* waiting
        cdef int32_t cell, source
        cdef Spot spot, near
        cdef int steps, estimate
        cdef unsigned int headings
        while table.waiting[0].count or table.waiting[1].count or table.waiting[2].count:
            waiting = &table.waiting[table.estimate % OPEN_ESTIMATES]
            if not waiting.count:
                table.estimate += 1
                continue
            cell = waiting.cells[waiting.count - 1]
            if entry_of(self, table, cell)[0]:
                waiting.count -= 1
                continue
            spot = spot_of(self.graph, cell)
            steps = table.estimate - self.guess(table, spot)
            self.record(table, cell, steps)  # if it raises, the cell is still waiting
            waiting.count -= 1
            headings = self.entrances(cell, spot)
            while headings:
                near = beside(&self.graph.lattice, spot, lowest_bit(headings))
                headings &= headings - 1
                source = <int32_t>index_of(&self.graph.lattice, near)
                if not entry_of(self, table, source)[0]:
                    estimate = steps + 1 + self.guess(table, near)
                    append_cell(&table.waiting[estimate % OPEN_ESTIMATES], source)
            if cell == wanted:
                return steps
        return FAR
