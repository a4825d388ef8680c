"""A* and Dijkstra's algorithm on blocks of 16×16 cells, each relaxed in vector registers.

A heap orders the blocks by the least distance plus estimate that has improved on their rim. A
block is brought to its fixed point, and hands what improved on its rim to the blocks that share
it. So a block may be visited again, and a route is final once no block in the heap could beat it.
"""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from tilewright._kernels.bits cimport lowest_bit, prefetch
from tilewright._kernels.block_costs cimport (
    STRIDE, BlockCosts, Lane, Overrides, home_lane, lanes_of, last_lane, length_of, scaled,
    twin_lane
)
from tilewright._kernels.block_goals cimport add_goal, start_goals
from tilewright._kernels.block_simd cimport (
    BLOCK_AREA, BLOCK_SIDE, MARGIN, UNREACHED, Goals, InstructionSet, Rim, Steps, tw_avx2, tw_neon,
    tw_plain, tw_sse41
)
from tilewright._kernels.dijkstra cimport NO_LINK, SOURCE
from tilewright._kernels.graph cimport (
    Occupancy, StepGraph, aligned_zeros, entry_cost_among
)
from tilewright._kernels.heap cimport Heap, empty_heap, heap_pop, heap_push, is_empty, lowest_entry
from tilewright._kernels.heuristic cimport Landmarks
from tilewright._kernels.lattice cimport (
    COL_STEP, HEADING_COUNT, ROW_STEP, Lattice, Pos, beside, includes, index_of, on_map, opposite,
    pos_at, rotate, same_pos
)
from tilewright._kernels.memory cimport CellList, append_cell, make_room
from tilewright._kernels.string_pulling cimport PathBuffer

cimport cython

import numpy as np

from tilewright._kernels.links import add_up_steps

cdef enum:
    # A visit takes about as long as A* needs to expand this many cells.
    EFFORT_PER_VISIT = 16
    # From a distance below this, no step passes the limit.
    HIGHEST_SAFE = UNREACHED - (UNREACHED >> 2)

cdef const InstructionSet* BEST_FIRST[4]
BEST_FIRST[:] = [tw_avx2(), tw_sse41(), tw_neon(), tw_plain()]
# The rank of each that this processor can run. A search takes the best that is listed.
INSTRUCTION_SETS = {
    BEST_FIRST[index].name.decode(): index for index in range(4) if BEST_FIRST[index] != NULL
}


# What a search knows of a block. All zeros is a block that it has not met.
cdef struct Block:
    uint64_t inverted_priority  # 0 unless it waits in the heap
    int32_t page  # where its distances are. Page 0 is all infinite, and never written
    int32_t first_goal  # these two begin lists of marks
    int32_t first_unit
    uint16_t changed_rows
    uint8_t is_listed


# A cell of a block that needs attention there. Mark 0 ends a list.
cdef struct Mark:
    Pos pos
    int slot
    int32_t following


@cython.final
cdef class BlockSearch:
    """Scratch space for one search at a time. Its distances are integers, as `BlockCosts` says.

    A search that cannot be exact in them sets `is_unfit`, and its result means nothing.
    """

    cdef const InstructionSet* simd
    cdef StepGraph graph
    cdef BlockCosts costs
    cdef PathBuffer path
    cdef Occupancy occupancy
    cdef object memory
    cdef Steps* steps
    cdef Block* blocks
    # Pages are handed out in order, so that one search after another uses the same warm memory.
    cdef int32_t* pages
    cdef int32_t page_count
    cdef CellList listed  # the blocks to reset afterward
    cdef Heap heap
    cdef Mark* marks
    cdef Py_ssize_t mark_count
    cdef Py_ssize_t mark_capacity

    cdef bint toward
    cdef Goals goals
    cdef bint has_goals
    cdef int32_t bound  # no distance of this much or more is wanted
    cdef Pos best_goal
    cdef int32_t highest
    cdef readonly Py_ssize_t effort
    cdef readonly bint is_unfit

    def __init__(self, BlockCosts costs, PathBuffer path):
        self.simd = BEST_FIRST[<int>min(INSTRUCTION_SETS.values())]
        self.graph, self.costs, self.path, self.occupancy = costs.graph, costs, path, path.occupancy
        steps = aligned_zeros(sizeof(Steps) // sizeof(int32_t), np.int32)
        pages = aligned_zeros((costs.block_count + 1) * BLOCK_AREA + 2 * MARGIN, np.int32)
        blocks = aligned_zeros(costs.block_count * sizeof(Block), np.uint8)
        steps[:] = pages[:MARGIN + BLOCK_AREA] = UNREACHED
        self.memory = steps, pages, blocks
        self.steps = <Steps*>address_of(steps)
        self.pages = <int32_t*>address_of(pages) + <int>MARGIN
        self.blocks = <Block*>address_of(blocks)

    def __dealloc__(self):
        free(self.listed.cells)
        free(self.heap.entries)
        free(self.marks)

    def find(self, (int, int) start, goals, Py_ssize_t effort_limit, Landmarks landmarks):
        """Write the cheapest route to any of `goals` to `path`. Return whether there is one.

        The search gives up when `effort` reaches `effort_limit`. Landmarks must be its own.
        """
        cdef Pos first = pos_at(start[0], start[1])
        cdef Pos goal = first
        self.begin(False, UNREACHED)
        if len(goals) == 1:
            goal.row, goal.col = goals[0]
            if self.path.try_straight_line(first, goal):
                return True
        self.has_goals = True
        start_goals(&self.goals, self.costs, landmarks, len(goals))
        for goal.row, goal.col in goals:
            add_goal(&self.goals, self.costs, goal)
            self.mark(goal, True)
        if not self.mark_units():
            return False
        with nogil:
            self.seed(first, 0)
            self.search(effort_limit)
            if self.bound < UNREACHED:
                self.trace_back(first)
            elif self.effort < effort_limit:
                self.is_unfit = self.highest >= HIGHEST_SAFE or not is_empty(&self.heap)
        return self.bound < UNREACHED

    def spread(
        self, const int32_t[:, :] sources, const double[:] head_starts, bint toward, double budget
    ):
        """Return the costs and links of the whole map, or None if the search `is_unfit`."""
        cdef BlockCosts costs = self.costs
        cdef double limit = budget / costs.quantum + 2
        cdef Py_ssize_t index
        cdef Pos pos
        self.begin(toward, <int32_t>min(limit, <double>UNREACHED))
        for index in range(sources.shape[0]):
            if not costs.is_whole(head_starts[index]):
                self.is_unfit = True
        if self.is_unfit or not self.mark_units():
            return None
        with nogil:
            for index in range(sources.shape[0]):
                pos = pos_at(sources[index, 0], sources[index, 1])
                self.seed(pos, scaled(costs, head_starts[index], costs.straight))
            self.search(PY_SSIZE_T_MAX)
        self.is_unfit = self.highest >= HIGHEST_SAFE and limit >= HIGHEST_SAFE
        if self.is_unfit:
            return None
        plane, link_plane = self.new_plane(np.float64), self.new_plane(np.uint8)
        cdef double[:, ::1] values = plane
        cdef uint8_t[:, ::1] links = link_plane
        with nogil:
            self.write_field(values, links)
            for index in range(sources.shape[0]):
                pos = pos_at(sources[index, 0], sources[index, 1])
                if self.distance_at(pos) == scaled(costs, head_starts[index], costs.straight):
                    links[pos.row, pos.col] = SOURCE
        whole_map = np.s_[:costs.rows.size, :costs.cols.size]
        plane, link_plane = plane[whole_map], link_plane[whole_map]
        if self.highest * costs.quantum >= costs.exact_below:
            add_up_steps(self.graph, self.occupancy, plane, link_plane, toward, costs.exact_below)
        if budget < INFINITY:
            plane[plane > budget] = INFINITY
        return plane, link_plane

    def potentials(self, (int, int) source, bint toward):
        """Every cell's distance from or to one. Those that would overflow stop at the limit."""
        plane = self.new_plane(np.int32)
        cdef int32_t[:, ::1] distances = plane
        cdef const int32_t* page
        cdef int down, across, row
        self.begin(toward, UNREACHED)
        with nogil:
            self.seed(pos_at(source[0], source[1]), 0)
            self.search(PY_SSIZE_T_MAX)
            for down in range(self.costs.rows.blocks):
                for across in range(self.costs.cols.blocks):
                    page = self.page_of(self.block_at(down, across))
                    for row in range(BLOCK_SIDE):
                        memcpy(
                            &distances[down * STRIDE + row, across * STRIDE],
                            page + row * BLOCK_SIDE,
                            BLOCK_SIDE * sizeof(int32_t),
                        )
        return plane[:self.costs.rows.size, :self.costs.cols.size]

    # Blocks

    cdef inline Py_ssize_t block_at(self, int down, int across) noexcept nogil:
        return <Py_ssize_t>down * self.costs.cols.blocks + across

    cdef inline int32_t* page_of(self, Py_ssize_t block) noexcept nogil:
        return self.pages + <Py_ssize_t>self.blocks[block].page * BLOCK_AREA

    cdef inline int32_t distance_at(self, Pos pos) noexcept nogil:
        cdef Lane row = home_lane(&self.costs.rows, pos.row)
        cdef Lane col = home_lane(&self.costs.cols, pos.col)
        return self.page_of(self.block_at(row.block, col.block))[row.lane * BLOCK_SIDE + col.lane]

    cdef inline int list_block(self, Py_ssize_t block) except -1 nogil:
        if not self.blocks[block].is_listed:
            append_cell(&self.listed, block)
            self.blocks[block].is_listed = True
        return 0

    cdef inline int32_t* wake(
        self, Py_ssize_t block, unsigned int changed_rows, uint64_t priority
    ) except NULL nogil:
        """Queue a block, and return its distances for the caller to improve."""
        cdef Block* state = &self.blocks[block]
        if not state.page:
            self.list_block(block)
            self.page_count += 1
            state.page = self.page_count
            memcpy(self.page_of(block), self.pages, BLOCK_AREA * sizeof(int32_t))
        state.changed_rows |= changed_rows
        if ~priority > state.inverted_priority:
            state.inverted_priority = ~priority
            heap_push(&self.heap, priority, block)
        return self.page_of(block)

    cdef inline void load_steps(self, Py_ssize_t block) noexcept nogil:
        cdef const Overrides* overrides = &self.costs.overrides[block]
        cdef int32_t mark = self.blocks[block].first_unit
        cdef Py_ssize_t index
        self.simd.unpack(
            self.steps,
            &self.costs.packed[block * BLOCK_AREA],
            self.costs.straight,
            self.costs.diagonal,
        )
        for index in range(overrides.count):
            self.steps.into[overrides.items[index].heading][overrides.items[index].slot] = (
                overrides.items[index].step
            )
        while mark:
            self.price_around(self.marks[mark].pos, self.marks[mark].slot)
            mark = self.marks[mark].following

    cdef void price_around(self, Pos pos, int slot) noexcept nogil:
        """Price the steps into and out of a cell that another unit holds or controls."""
        cdef int32_t* step
        cdef int heading
        cdef Pos other
        for heading in range(HEADING_COUNT):
            other = beside(&self.graph.lattice, pos, heading)
            step = &self.steps.into[heading][slot]
            if step[0] < UNREACHED:
                step[0] = self.step_between(other, pos, opposite(heading))
            step = &self.steps.into[opposite(heading)][0] + (
                slot + ROW_STEP[heading] * BLOCK_SIDE + COL_STEP[heading]
            )
            if step[0] < UNREACHED:
                step[0] = self.step_between(pos, other, heading)

    cdef inline int32_t step_between(self, Pos source, Pos target, int heading) noexcept nogil:
        """The distance of a step that is among the graph's exits."""
        cdef const Lattice* lattice = &self.graph.lattice
        cdef double cost = entry_cost_among(
            self.graph, self.occupancy, index_of(lattice, source), index_of(lattice, target),
            heading
        )
        if cost == INFINITY:
            return UNREACHED
        return scaled(self.costs, cost, length_of(self.costs, heading))

    # Setting a search up

    cdef void begin(self, bint toward, int32_t bound) noexcept nogil:
        cdef Py_ssize_t index
        for index in range(self.listed.count):
            memset(&self.blocks[self.listed.cells[index]], 0, sizeof(Block))
        empty_heap(&self.heap)
        self.listed.count = self.page_count = self.mark_count = self.effort = self.highest = 0
        self.has_goals = self.is_unfit = False
        self.toward, self.bound = toward, bound

    cdef int mark(self, Pos pos, bint is_goal) except -1 nogil:
        """Add a cell to the goals or the units of every block that holds it."""
        cdef Lane[2] rows, cols
        cdef Py_ssize_t block
        cdef int32_t* first
        cdef int row, col
        for row in range(lanes_of(&self.costs.rows, pos.row, rows)):
            for col in range(lanes_of(&self.costs.cols, pos.col, cols)):
                block = self.block_at(rows[row].block, cols[col].block)
                self.list_block(block)
                make_room(&self.marks, &self.mark_capacity, self.mark_count + 2, sizeof(Mark))
                first = &self.blocks[block].first_goal if is_goal else (
                    &self.blocks[block].first_unit
                )
                self.mark_count += 1
                self.marks[self.mark_count] = Mark(
                    pos, rows[row].lane * BLOCK_SIDE + cols[col].lane, first[0]
                )
                first[0] = self.mark_count
        return 0

    cdef bint mark_units(self) except -1:
        """Mark the cells that other units hold or control. Return whether their costs fit."""
        cdef const Py_ssize_t[:] cells
        cdef Py_ssize_t index
        cdef int cols = self.graph.lattice.cols
        if not self.occupancy.is_active:
            return True
        occupied, zones, _ = self.occupancy.flagged
        if len(zones) and not (
            self.costs.is_whole(self.occupancy.zone_cost)
            and (self.occupancy.cap == INFINITY or self.costs.is_whole(self.occupancy.cap))
        ):
            self.is_unfit = True
            return False
        for cells in (occupied, zones):
            for index in range(cells.shape[0]):
                self.mark(pos_at(cells[index] // cols, cells[index] % cols), False)
        return True

    cdef int seed(self, Pos pos, int32_t distance) except -1 nogil:
        cdef Lane[2] rows, cols
        cdef int32_t* page
        cdef int row, col
        for row in range(lanes_of(&self.costs.rows, pos.row, rows)):
            for col in range(lanes_of(&self.costs.cols, pos.col, cols)):
                page = self.wake(
                    self.block_at(rows[row].block, cols[col].block),
                    1 << rows[row].lane,
                    <uint64_t>distance << 32,
                )
                improve(&page[rows[row].lane * BLOCK_SIDE + cols[col].lane], distance)
        return 0

    # Searching

    cdef int search(self, Py_ssize_t effort_limit) except -1 nogil:
        cdef uint64_t priority
        cdef Py_ssize_t block
        while not is_empty(&self.heap) and self.effort < effort_limit:
            priority = lowest_entry(&self.heap).key
            if <int64_t>(priority >> 32) >= self.bound:
                break
            block = heap_pop(&self.heap)
            if self.blocks[block].inverted_priority == ~priority:
                self.visit(block)
        return 0

    cdef inline int visit(self, Py_ssize_t block) except -1 nogil:
        cdef Block* state = &self.blocks[block]
        cdef int32_t* distances = self.page_of(block)
        cdef int down = <unsigned int>block // <unsigned int>self.costs.cols.blocks
        cdef int across = <unsigned int>block % <unsigned int>self.costs.cols.blocks
        cdef int32_t mark = state.first_goal
        cdef Rim rim
        self.load_steps(block)
        self.simd.relax(
            distances, self.steps, self.toward, state.changed_rows,
            last_lane(&self.costs.rows, down), last_lane(&self.costs.cols, across), &rim
        )
        state.inverted_priority = state.changed_rows = 0
        self.highest = max(self.highest, rim.highest)
        self.effort += EFFORT_PER_VISIT
        while mark:
            if distances[self.marks[mark].slot] < self.bound:
                self.bound, self.best_goal = distances[self.marks[mark].slot], self.marks[mark].pos
            mark = self.marks[mark].following
        return self.share_rim(block, down, across, &rim)

    cdef inline int share_rim(self, Py_ssize_t block, int down, int across, Rim* rim) except -1 nogil:
        """Copy what improved to the eight blocks around, so that a cell's copies always agree."""
        cdef const Goals* goals = &self.goals if self.has_goals else NULL
        cdef const int32_t* packed = &self.costs.packed[block * BLOCK_AREA]
        cdef int last_row = last_lane(&self.costs.rows, down)
        cdef int last_col = last_lane(&self.costs.cols, across)
        cdef int side, row, col, lane, corner
        cdef unsigned int cells
        cdef uint64_t priority
        cdef int32_t* page
        cdef Lane twin, corner_twin
        for side in range(4):
            cells = rim.improved[side]
            if not cells:
                continue
            if side & 1:
                twin = twin_lane(&self.costs.cols, across, side == 1)
            else:
                twin = twin_lane(&self.costs.rows, down, side == 2)
            if twin.block < 0:
                continue
            row, col = last_row if side == 2 else 0, last_col if side == 1 else 0
            priority = self.simd.priority(
                rim, side, cells, down * STRIDE + row, across * STRIDE + col,
                packed + row * BLOCK_SIDE + col, goals
            )
            if side & 1:
                page = self.wake(self.block_at(down, twin.block), cells, priority) + twin.lane
                for lane in range(BLOCK_SIDE):
                    improve(&page[lane * BLOCK_SIDE], rim.distances[side][lane])
                continue
            page = self.wake(self.block_at(twin.block, across), 1 << twin.lane, priority)
            for lane in range(BLOCK_SIDE):
                improve(&page[twin.lane * BLOCK_SIDE + lane], rim.distances[side][lane])
            for corner in range(2):
                lane = last_col if corner else 0
                corner_twin = twin_lane(&self.costs.cols, across, corner)
                if includes(cells, lane) and corner_twin.block >= 0:
                    priority = self.simd.priority(
                        rim, side, 1 << lane, down * STRIDE + row, across * STRIDE,
                        packed + row * BLOCK_SIDE, goals
                    )
                    page = self.wake(
                        self.block_at(twin.block, corner_twin.block), 1 << twin.lane, priority
                    )
                    improve(
                        &page[twin.lane * BLOCK_SIDE + corner_twin.lane], rim.distances[side][lane]
                    )
        return 0

    # Results

    cdef int trace_back(self, Pos start) except -1 nogil:
        """Step back to any neighbor that explains a cell's distance, straight on if that does."""
        cdef const Lattice* lattice = &self.graph.lattice
        cdef Pos pos = self.best_goal
        cdef int32_t distance = self.bound
        cdef int32_t earlier
        cdef int heading = 0
        cdef int turn
        cdef Pos source
        self.path.clear(False)
        self.path.prepend(pos)
        while not same_pos(pos, start):
            for turn in range(HEADING_COUNT):
                heading = rotate(heading, turn if turn & 1 else -turn)
                source = beside(lattice, pos, heading)
                if not on_map(lattice, source):
                    continue
                earlier = self.distance_at(source)
                if (
                    earlier < distance
                    and includes(self.graph.exits[index_of(lattice, source)], opposite(heading))
                    and earlier + self.step_between(source, pos, opposite(heading)) <= distance
                ):
                    break
            pos, distance = source, earlier
            self.path.prepend(pos)
        return self.path.finish(True)

    cdef new_plane(self, dtype):
        """An array for the whole map, with room for the last blocks to run past its edges."""
        return np.empty(
            (self.costs.rows.blocks * STRIDE + 1, self.costs.cols.blocks * STRIDE + 1), dtype
        )

    cdef void write_field(self, double[:, ::1] costs, uint8_t[:, ::1] links) noexcept nogil:
        cdef Py_ssize_t pitch = costs.shape[1]
        cdef Py_ssize_t block
        cdef int down, across, line
        memset(&links[0, 0], NO_LINK, links.shape[0] * pitch)
        for down in range(self.costs.rows.blocks):
            for across in range(self.costs.cols.blocks):
                block = self.block_at(down, across)
                self.simd.write_costs(
                    self.page_of(block), &self.costs.scale, &costs[down * STRIDE, across * STRIDE],
                    pitch
                )
                if self.blocks[block].page:
                    self.load_steps(block)
                    self.simd.write_links(
                        self.page_of(block), self.steps, self.toward,
                        &links[down * STRIDE, across * STRIDE], pitch
                    )
        # A cell on a seam may have its link in its copy.
        if self.costs.rows.wraps:
            for line in range(pitch):
                links[0, line] = min(links[0, line], links[self.costs.rows.size, line])
        if self.costs.cols.wraps:
            for line in range(links.shape[0]):
                links[line, 0] = min(links[line, 0], links[line, self.costs.cols.size])


cdef inline void improve(int32_t* distance, int32_t offer) noexcept nogil:
    distance[0] = min(distance[0], offer)


cdef void* address_of(array) except NULL:
    cdef uint8_t[::1] view = array.view(np.uint8)
    return &view[0]
