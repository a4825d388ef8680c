"""Reverse resumable A*: the costs to many goals, each computed only as far as units ask.

A table is an A* search from its goal toward its unit, which resumes whenever an unknown cell is
asked for (D. Silver, "Cooperative Pathfinding", 2005). On even ground every step and every wait
counts as 1, whatever it costs. Elsewhere costs are doubles, in which no map's sums can overflow.

On uneven ground A* aims poorly, so while memory allows, the block search fills a table instead.
It spreads a little past the cell that is asked for, and starts over, wider, for one beyond that.
"""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int32_t, int64_t
from libc.stdlib cimport abs, calloc, free
from libc.string cimport memset

from tilewright._kernels.bits cimport bits_of, cost_of, lowest_bit
from tilewright._kernels.block_costs cimport BlockCosts, place_of
from tilewright._kernels.block_frontier cimport HIGHEST_SAFE, Frontier, distance_at, page_of
from tilewright._kernels.block_simd cimport BLOCK_AREA
from tilewright._kernels.block_steps cimport BlockSteps
from tilewright._kernels.graph cimport Occupancy, StepGraph, entrances, is_four_way
from tilewright._kernels.heap cimport Heap, HeapEntry, heap_pop, heap_push, is_empty, sift_up
from tilewright._kernels.lattice cimport (
    HEADING_COUNT, NORTH, NORTH_EAST, Lattice, Offset, Pos, beside, index_of, is_hex,
    offset_between, opposite, steps_across
)
from tilewright._kernels.memory cimport CellList, append_cell, make_room, resize
from tilewright._kernels.units cimport NOWHERE, WAIT, cell_after, pos_of

cimport cython

import numpy as np

cdef enum:
    MARGIN_STEPS = 8


class TablesFull(MemoryError):
    """The tables would take more memory than they were allowed."""


@cython.final
cdef class DistanceTables:
    """The tables are valid until the graph changes, and hold at most `most_items` of four bytes.

    `wait` is the cost of a wait on uneven ground. Without it, the ground is taken to be even.
    """

    def __init__(self, StepGraph graph, Py_ssize_t most_items, wait=None, BlockCosts blocks=None):
        self.graph = graph
        self.most_items = most_items
        self.is_even = wait is None
        self.ends = []
        if self.is_even:
            self.wait = 1
        elif blocks is not None and blocks.is_valid:
            self.frontier = Frontier(BlockSteps(blocks, Occupancy(graph, "dearer", 0, 0)))
            self.wait = round(wait * blocks.per_unit * blocks.straight, 0)
        else:
            self.wait = measured(self, wait, NORTH)
        self.straight = measured(self, graph.cheapest, NORTH)
        if not (is_hex(&graph.lattice) or is_four_way(graph)):
            diagonal = measured(self, graph.cheapest, NORTH_EAST)
            self.straight = min(self.straight, diagonal)
            self.diagonal_extra = min(diagonal - self.straight, self.straight)
        self.pool_size = PAGE_CELLS if self.is_even else 2 * PAGE_CELLS
        make_room(&self.pool, &self.pool_capacity, self.pool_size, sizeof(int32_t))
        memset(self.pool, 0, self.pool_size * sizeof(int32_t))

    def __dealloc__(self):
        cdef Py_ssize_t goal, estimate
        for goal in range(self.count):
            free(self.tables[goal].pages)
            free(self.tables[goal].heap.entries)
            for estimate in range(OPEN_ESTIMATES):
                free(self.tables[goal].queues[estimate].cells)
        free(self.tables)
        free(self.pool)

    def add(self, cells, int32_t toward=NOWHERE, closed=()):
        """Add a table of costs to the nearest of `cells`, avoiding `closed`. Return its number.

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
        self.ends.append((cells, closed))
        self.count += 1
        table.is_aimed = toward != NOWHERE and len(cells) == 1
        if table.is_aimed:
            table.aim = pos_of(self.graph, toward)
            table.estimate = self.heuristic(table, pos_of(self.graph, cells[0]))
        if self.is_even:
            for cell in closed:
                self.record(table, cell, UNREACHABLE)
            for cell in cells:
                append_cell(&table.queues[table.estimate % OPEN_ESTIMATES], cell)
        elif self.frontier is None:
            self.seed_heap(self.count - 1)
        else:
            table.uses_blocks = True
        return self.count - 1

    def costs(self, const int32_t[::1] goals, const int32_t[::1] cells):
        """For each cell, the cost to the goal that goes with it, or infinity."""
        found = np.empty(cells.shape[0])
        cdef double[::1] costs = found
        cdef Py_ssize_t index
        with nogil:
            for index in range(cells.shape[0]):
                costs[index] = cost_to(self, goals[index], cells[index])
        return found

    def steps(self, int goal, int32_t cell):
        """The steps of a cheapest route to a goal, or None if it is out of reach."""
        cdef double cost
        with nogil:
            cost = cost_to(self, goal, cell)
        return self.route_steps(goal, cell) if cost < INFINITY else None

    cdef int route_steps(self, int goal, int32_t cell) except -1 nogil:
        if self.is_even:
            return steps_to(self, goal, cell)
        cdef int steps = 0
        cdef int move = self.best_move(goal, cell)
        while move != WAIT:
            steps += 1
            cell = cell_after(self.graph, cell, move)
            move = self.best_move(goal, cell)
        return steps

    cdef int best_move(self, int goal, int32_t cell) except -1 nogil:
        """On uneven ground, the first move of a cheapest route. WAIT if there is none to make."""
        cdef double here = cost_to(self, goal, cell)
        cdef unsigned int exits = self.graph.exits[cell] if 0 < here < INFINITY else 0
        cdef int32_t target
        cdef int64_t entry
        cdef int move
        while exits:
            move = lowest_bit(exits)
            exits &= exits - 1
            target = cell_after(self.graph, cell, move)
            # The search came by some neighbor, so it need not resume for the others.
            entry = cost_entry_of(self, &self.tables[goal], target)[0]
            if entry > 0 and not regret_between(self, here, cost_of(entry - 1), target, move):
                return move
        return WAIT

    cdef int heuristic(self, DistanceTable* table, Pos pos) noexcept nogil:
        if not table.is_aimed:
            return 0
        cdef Offset offset = offset_between(&self.graph.lattice, pos, table.aim)
        if is_four_way(self.graph):
            return abs(offset.down) + abs(offset.right)
        return steps_across(&self.graph.lattice, offset)

    cdef inline int add_page(self, DistanceTable* table, int32_t cell) except -1 nogil:
        """Give a cell its page, unless it has one."""
        if table.pages[cell >> PAGE_BITS]:
            return 0
        cdef Py_ssize_t items = PAGE_CELLS if self.is_even else 2 * PAGE_CELLS
        if self.pool_size + items > self.most_items:
            with gil:
                raise TablesFull
        make_room(&self.pool, &self.pool_capacity, self.pool_size + items, sizeof(int32_t))
        memset(&self.pool[self.pool_size], 0, items * sizeof(int32_t))
        table.pages[cell >> PAGE_BITS] = <int32_t>(self.pool_size >> PAGE_BITS)
        self.pool_size += items
        return 0

    cdef int record(self, DistanceTable* table, int32_t cell, int steps) except -1 nogil:
        self.add_page(table, cell)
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

    cdef bint widen(self, Py_ssize_t goal, int32_t wanted) except -1:
        """Fill a table by blocks, as far as a cell. Return whether memory and integers allowed."""
        cdef DistanceTable* table = &self.tables[goal]
        cdef Frontier frontier = self.frontier
        cdef Pos pos = pos_of(self.graph, wanted)
        cdef int64_t reach
        if 2 * (self.pool_size + 2 * self.graph.exits.shape[0]) > self.most_items:
            return False
        cells, closed = self.ends[goal]
        nobody = np.empty(0, np.intp)
        frontier.steps.occupancy.clear()
        if closed:
            frontier.steps.occupancy.place(np.array(closed, np.intp), nobody, nobody)
        frontier.steps.mark_units()
        frontier.begin(True, NULL)
        for cell in set(cells).difference(closed):
            frontier.seed(pos_of(self.graph, cell), 0)
        with nogil:
            while frontier.lowest_key() < distance_at(frontier, pos):
                frontier.visit_next()
            # The margin serves the cell's neighbors, and the growth bounds the repeated work.
            reach = distance_at(frontier, pos) + <int64_t>(MARGIN_STEPS * self.straight)
            frontier.spread_below(max(reach + reach // 8, table.radius + table.radius // 2))
            if frontier.highest >= HIGHEST_SAFE:
                return False
            table.radius = frontier.lowest_key()
            self.copy_frontier(table)
        self.close(table, closed)
        return True

    cdef close(self, DistanceTable* table, cells):
        for cell in cells:
            self.add_page(table, cell)
            cost_entry_of(self, table, cell)[0] = bits_of(INFINITY) + 1

    cdef int copy_frontier(self, DistanceTable* table) except -1 nogil:
        cdef int64_t limit = min(table.radius, <int64_t>HIGHEST_SAFE)
        cdef Py_ssize_t index, block
        cdef const int32_t* page
        cdef int32_t cell
        cdef int slot
        for index in range(self.frontier.met.count):
            block = self.frontier.met.cells[index]
            page = page_of(self.frontier, block)
            for slot in range(BLOCK_AREA):
                if page[slot] < limit:
                    cell = index_of(&self.graph.lattice, place_of(self.frontier.costs, block, slot))
                    self.add_page(table, cell)
                    cost_entry_of(self, table, cell)[0] = bits_of(page[slot]) + 1
        return 0

    cdef int seed_heap(self, Py_ssize_t goal) except -1:
        """Begin a table's A*, and forget what blocks gave it."""
        cdef DistanceTable* table = &self.tables[goal]
        cdef Py_ssize_t run
        for run in range((self.graph.exits.shape[0] >> PAGE_BITS) + 1 if table.radius else 0):
            memset(cost_entry_of(self, table, run << PAGE_BITS), 0, PAGE_CELLS * sizeof(int64_t))
        table.uses_blocks = False
        cells, closed = self.ends[goal]
        self.close(table, closed)
        for cell in cells:
            self.make_heap_room(table)
            self.offer(table, pos_of(self.graph, cell), 0)
        return 0

    cdef inline int offer(self, DistanceTable* table, Pos pos, double cost) except -1 nogil:
        """Queue a cell at this cost, unless it is settled or queued at no more."""
        cdef int32_t cell = <int32_t>index_of(&self.graph.lattice, pos)
        cdef int64_t known = cost_entry_of(self, table, cell)[0]
        cdef int64_t entry = -<int64_t>bits_of(cost) - 1
        cdef Offset offset
        if known and known >= entry:
            return 0
        self.add_page(table, cell)
        cost_entry_of(self, table, cell)[0] = entry
        if table.is_aimed:
            offset = offset_between(&self.graph.lattice, pos, table.aim)
            cost += self.straight * self.heuristic(table, pos)
            cost += self.diagonal_extra * min(abs(offset.down), abs(offset.right))
        return heap_push(&table.heap, bits_of(cost), cell)

    cdef int make_heap_room(self, DistanceTable* table) except -1 nogil:
        """Make room for a cell's neighbors, first by dropping the entries of settled cells."""
        cdef Heap* heap = &table.heap
        cdef Py_ssize_t index, larger
        cdef Py_ssize_t kept = 0
        if heap.count + HEADING_COUNT <= heap.capacity:
            return 0
        for index in range(heap.count):
            if cost_entry_of(self, table, <int32_t>heap.entries[index].item)[0] < 0:
                sift_up(heap.entries, kept, heap.entries[index])
                kept += 1
        heap.count = kept
        larger = 2 * (kept + HEADING_COUNT)
        if larger > heap.capacity:
            self.most_items -= (larger - heap.capacity) * (sizeof(HeapEntry) // sizeof(int32_t))
            resize(&heap.entries, &heap.capacity, larger, sizeof(HeapEntry))
        return 0

    cdef double resume_by_cost(self, DistanceTable* table, int32_t wanted) except -1 nogil:
        """After this raises, the table is of no more use."""
        cdef int32_t cell
        cdef int64_t* entry
        cdef Pos pos, near
        cdef double cost
        cdef unsigned int sides
        cdef int side
        cdef const Lattice* lattice = &self.graph.lattice
        if table.uses_blocks and table.radius < INT64_MAX:
            with gil:
                if not self.widen(table - self.tables, wanted):
                    self.seed_heap(table - self.tables)
            entry = cost_entry_of(self, table, wanted)
            if entry[0] > 0:
                return cost_of(entry[0] - 1)
        while not is_empty(&table.heap):
            cell = <int32_t>heap_pop(&table.heap)
            entry = cost_entry_of(self, table, cell)
            if entry[0] > 0:
                continue
            entry[0] = -entry[0]
            cost = cost_of(entry[0] - 1)
            pos = pos_of(self.graph, cell)
            sides = entrances(self.graph, pos)
            self.make_heap_room(table)
            while sides:
                side = lowest_bit(sides)
                sides &= sides - 1
                near = beside(lattice, pos, side)
                if cost_entry_of(self, table, <int32_t>index_of(lattice, near))[0] <= 0:
                    self.offer(table, near, plus_step(self, cost, cell, opposite(side)))
            if cell == wanted:
                return cost
        return INFINITY
