"""The wave (Lee's algorithm, a BFS) on bitboards. A round visits only the blocks of its front."""

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

from tilewright._kernels.bits cimport highest_bit, lowest_bit, single_bit
from tilewright._kernels.graph cimport StepGraph, aligned_zeros
from tilewright._kernels.lattice cimport (
    EAST, HEADING_COUNT, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST,
    Lattice, Pos, advance, beside, includes, index_of, on_map, opposite, pos_at, wraps
)
from tilewright._kernels.string_pulling cimport PathBuffer

cimport cython

import numpy as np

# A block is 8×8 cells in one word, in reading order from the lowest bit. A ring of empty blocks
# surrounds the map, so every block on it has eight neighbors.
cdef enum:
    BLOCK_SHIFT = 3
    BLOCK_SIDE = 8
    BLOCK_CELLS = 64
    UNREACHED = -1
    # Shifts that carry a cell to the far side of a block.
    LAST_COL = BLOCK_SIDE - 1
    LAST_ROW = BLOCK_CELLS - BLOCK_SIDE

# Parts of a block, as literals that the C compiler can fold.
cdef extern from *:
    const uint64_t WEST_EDGE "0x0101010101010101ULL"
    const uint64_t EAST_EDGE "0x8080808080808080ULL"
    const uint64_t NORTH_WEST_CELL "0x0000000000000001ULL"
    const uint64_t NORTH_EAST_CELL "0x0000000000000080ULL"
    const uint64_t SOUTH_WEST_CELL "0x0100000000000000ULL"
    const uint64_t SOUTH_EAST_CELL "0x8000000000000000ULL"
    # Multiplying by this gathers the low bits of eight bytes, in order, in the top byte.
    const uint64_t GATHER "0x0102040810204080ULL"

# The orders in which the trace back tries a cell's neighbors.
cdef int[HEADING_COUNT] READING_ORDER = [
    NORTH_WEST, NORTH, NORTH_EAST, WEST, EAST, SOUTH_WEST, SOUTH, SOUTH_EAST
]
cdef int[HEADING_COUNT] ORTHOGONALS_FIRST = [
    NORTH, WEST, EAST, SOUTH, NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST
]


# All that a wave knows of one block, together so that it shares a cache line.
cdef struct BlockState:
    uint64_t reached
    uint64_t goals
    uint64_t[2] fronts  # a round reads one of these, and fills the other

BLOCK_STATE = np.dtype([("reached", np.uint64), ("goals", np.uint64), ("fronts", np.uint64, 2)])


# The cells that one round will label.
cdef struct Front:
    int turn  # which of the blocks' two fronts it is
    Py_ssize_t first  # its blocks are listed in `front_blocks`, from here
    Py_ssize_t end  # to here


cdef inline Py_ssize_t block_of(Bitboards boards, Pos pos) noexcept nogil:
    return ((pos.row >> BLOCK_SHIFT) + 1) * boards.blocks_across + (pos.col >> BLOCK_SHIFT) + 1


cdef inline int bit_of(Pos pos) noexcept nogil:
    return (pos.row & (BLOCK_SIDE - 1)) << BLOCK_SHIFT | pos.col & (BLOCK_SIDE - 1)


cdef inline Pos pos_in_block(Bitboards boards, Py_ssize_t block, int bit) noexcept nogil:
    return pos_at(
        (block // boards.blocks_across - 1) * BLOCK_SIDE + (bit >> BLOCK_SHIFT),
        (block % boards.blocks_across - 1) * BLOCK_SIDE + (bit & (BLOCK_SIDE - 1)),
    )


cdef inline unsigned int seam_exits(StepGraph graph, Pos pos) noexcept nogil:
    cdef unsigned int exits = graph.exits[index_of(&graph.lattice, pos)]
    cdef unsigned int wrapping = 0
    cdef int heading
    for heading in range(HEADING_COUNT):
        if includes(exits, heading) and not on_map(&graph.lattice, advance(pos, heading, 1)):
            wrapping |= 1 << heading
    return wrapping


@cython.final
cdef class Bitboards:
    """The step graph repacked in blocks, so that a wave moves 64 cells at a time."""

    cdef StepGraph graph
    cdef Py_ssize_t blocks_across
    cdef Py_ssize_t block_count
    cdef uint64_t[::1] moves  # by block, then heading: the cells that may step that way
    cdef uint64_t[::1] seams  # by block: the cells with a step that wraps, which `moves` leaves out

    def __init__(self, StepGraph graph):
        cdef int rows = graph.lattice.rows
        cdef int cols = graph.lattice.cols
        self.graph = graph
        self.blocks_across = ((cols + BLOCK_SIDE - 1) >> BLOCK_SHIFT) + 2
        self.block_count = self.blocks_across * (((rows + BLOCK_SIDE - 1) >> BLOCK_SHIFT) + 2)
        self.moves = aligned_zeros(self.block_count * HEADING_COUNT, np.uint64)
        self.seams = np.zeros(self.block_count, np.uint64)
        self.refresh(0, 0, rows, cols)

    def refresh(self, int top, int left, int bottom, int right):
        """Copy the graph's exits in a window."""
        cdef int block_row, block_col
        with nogil:
            for block_row in range(top >> BLOCK_SHIFT, ((bottom - 1) >> BLOCK_SHIFT) + 1):
                for block_col in range(left >> BLOCK_SHIFT, ((right - 1) >> BLOCK_SHIFT) + 1):
                    self.pack_block(block_row * BLOCK_SIDE, block_col * BLOCK_SIDE)

    cdef void pack_block(self, int top, int left) noexcept nogil:
        cdef Lattice lattice = self.graph.lattice
        cdef Py_ssize_t block = block_of(self, pos_at(top, left))
        cdef uint64_t[HEADING_COUNT] moves = [0, 0, 0, 0, 0, 0, 0, 0]
        cdef uint64_t seams = 0
        cdef uint64_t row_exits, exits, wrapping, row_moves
        cdef int row, col, heading
        cdef Pos pos
        for row in range(min(BLOCK_SIDE, lattice.rows - top)):
            row_exits = 0
            for col in range(min(BLOCK_SIDE, lattice.cols - left)):
                pos = pos_at(top + row, left + col)
                exits = self.graph.exits[index_of(&lattice, pos)]
                wrapping = seam_exits(self.graph, pos) if wraps(&lattice) else 0
                if wrapping:
                    seams |= single_bit(bit_of(pos))
                row_exits |= (exits ^ wrapping) << (8 * col)
            for heading in range(HEADING_COUNT):
                row_moves = ((row_exits >> heading) & WEST_EDGE) * GATHER >> 56
                moves[heading] |= row_moves << (BLOCK_SIDE * row)
        for heading in range(HEADING_COUNT):
            self.moves[HEADING_COUNT * block + heading] = moves[heading]
        self.seams[block] = seams


@cython.final
cdef class WaveSearch:
    """Scratch space for one wave at a time."""

    cdef StepGraph graph
    cdef Bitboards boards
    cdef PathBuffer path
    cdef BlockState[::1] states
    cdef int32_t[::1] front_blocks
    # Block by block, and never cleared: a label counts only where `reached` says so.
    cdef int32_t[::1] labels
    cdef uint8_t[::1] is_visited
    cdef int32_t[::1] visited_blocks
    cdef Py_ssize_t visited_count

    def __init__(self, StepGraph graph, Bitboards boards, PathBuffer path):
        self.graph = graph
        self.boards = boards
        self.path = path
        self.states = aligned_zeros(boards.block_count, BLOCK_STATE)
        self.front_blocks = np.empty(2 * boards.block_count, np.int32)
        self.labels = aligned_zeros(boards.block_count * BLOCK_CELLS, np.int32)
        self.is_visited = np.zeros(boards.block_count, np.uint8)
        self.visited_blocks = np.empty(boards.block_count, np.int32)

    def spread(self, (int, int) start, goals, bint reading_order):
        """Spread from `start` until it meets one of `goals` or dies out.

        Return the top and left of a window around all that it reached, the labels in that
        window, and whether a route was written to the path buffer.
        """
        cdef bint seeks_goal = len(goals) > 0
        cdef Pos goal
        cdef bint found
        try:
            self.mark_goals(goals, True)
            with nogil:
                found = self.run_rounds(pos_at(start[0], start[1]), seeks_goal, &goal)
                if found:
                    self.trace_back(goal, reading_order)
            return *self.export_labels(), found
        finally:
            self.reset()
            self.mark_goals(goals, False)

    cdef mark_goals(self, goals, bint wanted):
        cdef int row, col
        cdef Py_ssize_t block
        for row, col in goals:
            block = block_of(self.boards, pos_at(row, col))
            if wanted:
                self.states[block].goals |= single_bit(bit_of(pos_at(row, col)))
            else:
                self.states[block].goals = 0

    cdef void reset(self) noexcept nogil:
        cdef Py_ssize_t index
        for index in range(self.visited_count):
            self.states[self.visited_blocks[index]].reached = 0
            self.is_visited[self.visited_blocks[index]] = False
        self.visited_count = 0

    cdef bint run_rounds(self, Pos start, bint seeks_goal, Pos* goal) noexcept nogil:
        cdef Front front = Front(0, 0, 0)
        cdef Front following
        cdef bint has_seams = wraps(&self.graph.lattice)
        cdef bint found = False
        cdef int32_t label = 0
        cdef Py_ssize_t index, block
        cdef uint64_t cells
        self.flow_into_cell(&front, start)
        while front.end > front.first and not found:
            found = seeks_goal and self.find_goal(front, goal)
            following.turn = 1 - front.turn
            following.first = following.end = following.turn * self.boards.block_count
            for index in range(front.first, front.end):
                block = self.front_blocks[index]
                cells = self.states[block].fronts[front.turn]
                self.states[block].fronts[front.turn] = 0
                if found:  # the last round labels the goal alone
                    self.states[block].reached ^= cells
                    continue
                self.write_labels(block, cells, label)
                self.flow_from_block(&following, block, cells)
                if has_seams:
                    self.flow_over_seams(&following, block, cells & self.boards.seams[block])
            if found:
                block = block_of(self.boards, goal[0])
                self.states[block].reached |= single_bit(bit_of(goal[0]))
                self.write_labels(block, single_bit(bit_of(goal[0])), label)
            front = following
            label += 1
        return found

    cdef bint find_goal(self, Front front, Pos* goal) noexcept nogil:
        """Find the front's first goal in reading order, if it holds any."""
        cdef Lattice* lattice = &self.graph.lattice
        cdef bint found = False
        cdef Py_ssize_t index, block
        cdef uint64_t met
        cdef Pos pos
        for index in range(front.first, front.end):
            block = self.front_blocks[index]
            met = self.states[block].fronts[front.turn] & self.states[block].goals
            if met:
                pos = pos_in_block(self.boards, block, lowest_bit(met))
                if not found or index_of(lattice, pos) < index_of(lattice, goal[0]):
                    goal[0] = pos
                found = True
        return found

    cdef inline void write_labels(
        self, Py_ssize_t block, uint64_t cells, int32_t label
    ) noexcept nogil:
        self.visited_blocks[self.visited_count] = block
        self.visited_count += not self.is_visited[block]
        self.is_visited[block] = True
        # A front crosses a block in about eight cells. Always writing that many, the last one
        # again if need be, is quicker than a loop whose end cannot be predicted.
        cdef uint64_t last = single_bit(highest_bit(cells))
        while cells:
            for _ in range(BLOCK_SIDE):
                self.labels[BLOCK_CELLS * block + lowest_bit(cells | last)] = label
                cells &= cells - 1

    cdef inline void flow_into(self, Front* front, Py_ssize_t block, uint64_t cells) noexcept nogil:
        """Add the new ones among `cells` to `front`. Branches here would mostly mispredict."""
        cdef uint64_t fresh = cells & ~self.states[block].reached
        cdef uint64_t earlier = self.states[block].fronts[front.turn]
        self.states[block].reached |= fresh
        self.states[block].fronts[front.turn] = earlier | fresh
        self.front_blocks[front.end] = block
        front.end += (earlier == 0) & (fresh != 0)

    cdef inline void flow_into_cell(self, Front* front, Pos pos) noexcept nogil:
        self.flow_into(front, block_of(self.boards, pos), single_bit(bit_of(pos)))

    cdef inline void flow_from_block(
        self, Front* front, Py_ssize_t block, uint64_t cells
    ) noexcept nogil:
        cdef uint64_t[HEADING_COUNT] going
        cdef Py_ssize_t below = self.boards.blocks_across
        cdef int heading
        for heading in range(HEADING_COUNT):
            going[heading] = cells & self.boards.moves[HEADING_COUNT * block + heading]
        # Each step makes its vertical part first, then its sideways part.
        cdef uint64_t westward = shift_rows(going[NORTH_WEST], going[WEST], going[SOUTH_WEST])
        cdef uint64_t eastward = shift_rows(going[NORTH_EAST], going[EAST], going[SOUTH_EAST])
        cdef uint64_t rising = going[NORTH] | shift_cols(going[NORTH_WEST], going[NORTH_EAST])
        cdef uint64_t falling = going[SOUTH] | shift_cols(going[SOUTH_WEST], going[SOUTH_EAST])
        self.flow_into(
            front, block, shift_rows(rising, shift_cols(going[WEST], going[EAST]), falling)
        )
        self.flow_into(front, block - below, rising << LAST_ROW)
        self.flow_into(front, block + below, falling >> LAST_ROW)
        self.flow_into(front, block - 1, (westward & WEST_EDGE) << LAST_COL)
        self.flow_into(front, block + 1, (eastward & EAST_EDGE) >> LAST_COL)
        # Only one cell leads to each of the other four blocks, so these are seldom taken.
        if going[NORTH_WEST] & NORTH_WEST_CELL:
            self.flow_into(front, block - below - 1, SOUTH_EAST_CELL)
        if going[NORTH_EAST] & NORTH_EAST_CELL:
            self.flow_into(front, block - below + 1, SOUTH_WEST_CELL)
        if going[SOUTH_WEST] & SOUTH_WEST_CELL:
            self.flow_into(front, block + below - 1, NORTH_EAST_CELL)
        if going[SOUTH_EAST] & SOUTH_EAST_CELL:
            self.flow_into(front, block + below + 1, NORTH_WEST_CELL)

    cdef inline void flow_over_seams(
        self, Front* front, Py_ssize_t block, uint64_t cells
    ) noexcept nogil:
        cdef Lattice* lattice = &self.graph.lattice
        cdef Pos pos
        cdef int heading
        while cells:
            pos = pos_in_block(self.boards, block, lowest_bit(cells))
            cells &= cells - 1
            for heading in range(HEADING_COUNT):
                if includes(self.graph.exits[index_of(lattice, pos)], heading):
                    self.flow_into_cell(front, beside(lattice, pos, heading))

    cdef inline int32_t label_at(self, Pos pos) noexcept nogil:
        cdef Py_ssize_t block = block_of(self.boards, pos)
        if self.states[block].reached & single_bit(bit_of(pos)):
            return self.labels[BLOCK_CELLS * block + bit_of(pos)]
        return UNREACHED

    cdef int trace_back(self, Pos goal, bint reading_order) except -1 nogil:
        """Walk to a label exactly one lower, by a step that was legal going forward."""
        cdef Lattice* lattice = &self.graph.lattice
        cdef int* headings = &READING_ORDER[0] if reading_order else &ORTHOGONALS_FIRST[0]
        cdef Pos pos = goal
        cdef Pos source
        cdef int32_t label
        cdef int choice
        self.path.clear(True)
        self.path.prepend(pos)
        for label in range(self.label_at(goal) - 1, -1, -1):
            for choice in range(HEADING_COUNT):
                source = beside(lattice, pos, headings[choice])
                if (
                    on_map(lattice, source)
                    and self.label_at(source) == label
                    and includes(
                        self.graph.exits[index_of(lattice, source)], opposite(headings[choice])
                    )
                ):
                    break
            pos = source
            self.path.prepend(pos)
        self.path.finish(not reading_order)
        return 0

    cdef tuple export_labels(self):
        cdef int top = self.graph.lattice.rows
        cdef int left = self.graph.lattice.cols
        cdef int bottom = 0
        cdef int right = 0
        cdef Py_ssize_t index
        cdef Pos corner
        for index in range(self.visited_count):
            corner = pos_in_block(self.boards, self.visited_blocks[index], 0)
            top, bottom = min(top, corner.row), max(bottom, corner.row + BLOCK_SIDE)
            left, right = min(left, corner.col), max(right, corner.col + BLOCK_SIDE)
        window = np.empty((bottom - top, right - left), np.int32)
        cdef int32_t[:, ::1] labels = window
        with nogil:
            self.copy_labels(labels, top, left)
        return top, left, window[: self.graph.lattice.rows - top, : self.graph.lattice.cols - left]

    cdef void copy_labels(self, int32_t[:, ::1] window, int top, int left) noexcept nogil:
        cdef Py_ssize_t row, across, block, first
        cdef int col, first_bit
        cdef uint8_t reached
        cdef int32_t[BLOCK_SIDE] run
        for row in range(window.shape[0]):
            first_bit = bit_of(pos_at(row, 0))
            for across in range(window.shape[1] // BLOCK_SIDE):
                block = block_of(self.boards, pos_at(top + row, left)) + across
                first = BLOCK_CELLS * block + first_bit
                reached = self.states[block].reached >> first_bit
                for col in range(BLOCK_SIDE):
                    run[col] = self.labels[first + col] | UNREACHED_UNLESS[reached][col]
                memcpy(&window[row, BLOCK_SIDE * across], run, sizeof(run))


cdef inline uint64_t shift_rows(uint64_t rising, uint64_t level, uint64_t falling) noexcept nogil:
    """Move cells up a row, nowhere, and down a row, dropping those that leave the block."""
    return rising >> BLOCK_SIDE | level | falling << BLOCK_SIDE


cdef inline uint64_t shift_cols(uint64_t westward, uint64_t eastward) noexcept nogil:
    """Move cells one column each way, dropping those that leave the block."""
    return (westward & ~WEST_EDGE) >> 1 | (eastward & ~EAST_EDGE) << 1


# For each byte of reached cells, eight words to OR onto their labels: 0, or all ones for -1.
cdef int32_t[256][BLOCK_SIDE] UNREACHED_UNLESS
UNREACHED_UNLESS = [[(byte >> col & 1) - 1 for col in range(BLOCK_SIDE)] for byte in range(256)]
