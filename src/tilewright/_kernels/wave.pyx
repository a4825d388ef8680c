"""The wave (Lee's method) on bit tiles. Each round visits only the tiles that hold its front."""

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

from tilewright._kernels.bits cimport highest_bit, lowest_bit, single_bit
from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport (
    EAST, HEADING_COUNT, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST,
    Lattice, Spot, beside, includes, index_of, on_map, opposite, spot_at, wraps
)
from tilewright._kernels.tiles cimport (
    TILE_CELLS, TILE_SIDE, BitTiles, aligned_zeros, bit_of, spot_in_tile, tile_of
)
from tilewright._kernels.trail cimport Trail

cimport cython

import numpy as np

cdef enum:
    UNREACHED = -1
    # Shifts that carry a cell to the far side of a tile.
    LAST_COL = TILE_SIDE - 1
    LAST_ROW = TILE_CELLS - TILE_SIDE

# Parts of a tile, as literals that the C compiler can fold.
cdef extern from *:
    const uint64_t WEST_EDGE "0x0101010101010101ULL"
    const uint64_t EAST_EDGE "0x8080808080808080ULL"
    const uint64_t NORTH_WEST_CELL "0x0000000000000001ULL"
    const uint64_t NORTH_EAST_CELL "0x0000000000000080ULL"
    const uint64_t SOUTH_WEST_CELL "0x0100000000000000ULL"
    const uint64_t SOUTH_EAST_CELL "0x8000000000000000ULL"

# The orders in which the trace back tries a cell's neighbors.
cdef int[HEADING_COUNT] READING_ORDER = [
    NORTH_WEST, NORTH, NORTH_EAST, WEST, EAST, SOUTH_WEST, SOUTH, SOUTH_EAST
]
cdef int[HEADING_COUNT] ORTHOGONALS_FIRST = [
    NORTH, WEST, EAST, SOUTH, NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST
]


# All that a wave knows of one tile, together so that it shares a cache line.
cdef struct TileState:
    uint64_t reached
    uint64_t goals
    uint64_t[2] fronts  # a round reads one of these, and fills the other

TILE_STATE = np.dtype([("reached", np.uint64), ("goals", np.uint64), ("fronts", np.uint64, 2)])


# The cells that one round will label.
cdef struct Front:
    int turn  # which of the tiles' two fronts it is
    Py_ssize_t first  # its tiles are listed in `front_tiles`, from here
    Py_ssize_t end  # to here


@cython.final
cdef class WaveSearch:
    """Scratch space for one wave at a time."""

    cdef StepGraph graph
    cdef BitTiles tiles
    cdef Trail trail
    cdef TileState[::1] states
    cdef int32_t[::1] front_tiles
    # Tile by tile, and never wiped: a label counts only where `reached` says so.
    cdef int32_t[::1] labels
    cdef uint8_t[::1] is_visited
    cdef int32_t[::1] visited_tiles
    cdef Py_ssize_t visited_count

    def __init__(self, StepGraph graph, BitTiles tiles, Trail trail):
        self.graph = graph
        self.tiles = tiles
        self.trail = trail
        self.states = aligned_zeros(tiles.tile_count, TILE_STATE)
        self.front_tiles = np.empty(2 * tiles.tile_count, np.int32)
        self.labels = aligned_zeros(tiles.tile_count * TILE_CELLS, np.int32)
        self.is_visited = np.zeros(tiles.tile_count, np.uint8)
        self.visited_tiles = np.empty(tiles.tile_count, np.int32)

    def spread(self, (int, int) start, goals, bint reading_order):
        """Spread from `start` until it meets one of `goals` or dies out.

        Return the top and left of a window around all that it reached, the labels in that
        window, and whether a route was left in the trail.
        """
        cdef bint seeks_goal = len(goals) > 0
        cdef Spot goal
        cdef bint found
        try:
            self.mark_goals(goals, True)
            with nogil:
                found = self.run_rounds(spot_at(start[0], start[1]), seeks_goal, &goal)
                if found:
                    self.trace_back(goal, reading_order)
            return *self.export_labels(), found
        finally:
            self.wipe()
            self.mark_goals(goals, False)

    cdef mark_goals(self, goals, bint wanted):
        cdef int row, col
        cdef Py_ssize_t tile
        for row, col in goals:
            tile = tile_of(self.tiles, spot_at(row, col))
            if wanted:
                self.states[tile].goals |= single_bit(bit_of(spot_at(row, col)))
            else:
                self.states[tile].goals = 0

    cdef void wipe(self) noexcept nogil:
        cdef Py_ssize_t index
        for index in range(self.visited_count):
            self.states[self.visited_tiles[index]].reached = 0
            self.is_visited[self.visited_tiles[index]] = False
        self.visited_count = 0

    cdef bint run_rounds(self, Spot start, bint seeks_goal, Spot* goal) noexcept nogil:
        cdef Front front = Front(0, 0, 0)
        cdef Front following
        cdef bint has_seams = wraps(&self.graph.lattice)
        cdef bint found = False
        cdef int32_t label = 0
        cdef Py_ssize_t index, tile
        cdef uint64_t cells
        self.flow_into_cell(&front, start)
        while front.end > front.first and not found:
            found = seeks_goal and self.find_goal(front, goal)
            following.turn = 1 - front.turn
            following.first = following.end = following.turn * self.tiles.tile_count
            for index in range(front.first, front.end):
                tile = self.front_tiles[index]
                cells = self.states[tile].fronts[front.turn]
                self.states[tile].fronts[front.turn] = 0
                if found:  # the last round labels the goal alone
                    self.states[tile].reached ^= cells
                    continue
                self.write_labels(tile, cells, label)
                self.flow_from_tile(&following, tile, cells)
                if has_seams:
                    self.flow_over_seams(&following, tile, cells & self.tiles.seams[tile])
            if found:
                tile = tile_of(self.tiles, goal[0])
                self.states[tile].reached |= single_bit(bit_of(goal[0]))
                self.write_labels(tile, single_bit(bit_of(goal[0])), label)
            front = following
            label += 1
        return found

    cdef bint find_goal(self, Front front, Spot* goal) noexcept nogil:
        """Find the front's first goal in reading order, if it holds any."""
        cdef Lattice* lattice = &self.graph.lattice
        cdef bint found = False
        cdef Py_ssize_t index, tile
        cdef uint64_t met
        cdef Spot spot
        for index in range(front.first, front.end):
            tile = self.front_tiles[index]
            met = self.states[tile].fronts[front.turn] & self.states[tile].goals
            if met:
                spot = spot_in_tile(self.tiles, tile, lowest_bit(met))
                if not found or index_of(lattice, spot) < index_of(lattice, goal[0]):
                    goal[0] = spot
                found = True
        return found

    cdef inline void write_labels(
        self, Py_ssize_t tile, uint64_t cells, int32_t label
    ) noexcept nogil:
        self.visited_tiles[self.visited_count] = tile
        self.visited_count += not self.is_visited[tile]
        self.is_visited[tile] = True
        # A front crosses a tile in about eight cells. Always writing that many, the last one
        # again if need be, is quicker than a loop whose end cannot be predicted.
        cdef uint64_t last = single_bit(highest_bit(cells))
        while cells:
            for _ in range(TILE_SIDE):
                self.labels[TILE_CELLS * tile + lowest_bit(cells | last)] = label
                cells &= cells - 1

    cdef inline void flow_into(self, Front* front, Py_ssize_t tile, uint64_t cells) noexcept nogil:
        """Add the new ones among `cells` to `front`. Branches here would mostly mispredict."""
        cdef uint64_t fresh = cells & ~self.states[tile].reached
        cdef uint64_t earlier = self.states[tile].fronts[front.turn]
        self.states[tile].reached |= fresh
        self.states[tile].fronts[front.turn] = earlier | fresh
        self.front_tiles[front.end] = tile
        front.end += (earlier == 0) & (fresh != 0)

    cdef inline void flow_into_cell(self, Front* front, Spot spot) noexcept nogil:
        self.flow_into(front, tile_of(self.tiles, spot), single_bit(bit_of(spot)))

    cdef inline void flow_from_tile(
        self, Front* front, Py_ssize_t tile, uint64_t cells
    ) noexcept nogil:
        cdef uint64_t[HEADING_COUNT] going
        cdef Py_ssize_t below = self.tiles.tiles_across
        cdef int heading
        for heading in range(HEADING_COUNT):
            going[heading] = cells & self.tiles.moves[HEADING_COUNT * tile + heading]
        # Each step makes its vertical part first, then its sideways part.
        cdef uint64_t westward = vertically(going[NORTH_WEST], going[WEST], going[SOUTH_WEST])
        cdef uint64_t eastward = vertically(going[NORTH_EAST], going[EAST], going[SOUTH_EAST])
        cdef uint64_t rising = going[NORTH] | sideways(going[NORTH_WEST], going[NORTH_EAST])
        cdef uint64_t falling = going[SOUTH] | sideways(going[SOUTH_WEST], going[SOUTH_EAST])
        self.flow_into(front, tile, vertically(rising, sideways(going[WEST], going[EAST]), falling))
        self.flow_into(front, tile - below, rising << LAST_ROW)
        self.flow_into(front, tile + below, falling >> LAST_ROW)
        self.flow_into(front, tile - 1, (westward & WEST_EDGE) << LAST_COL)
        self.flow_into(front, tile + 1, (eastward & EAST_EDGE) >> LAST_COL)
        # Only one cell leads to each of the other four tiles, so these are seldom taken.
        if going[NORTH_WEST] & NORTH_WEST_CELL:
            self.flow_into(front, tile - below - 1, SOUTH_EAST_CELL)
        if going[NORTH_EAST] & NORTH_EAST_CELL:
            self.flow_into(front, tile - below + 1, SOUTH_WEST_CELL)
        if going[SOUTH_WEST] & SOUTH_WEST_CELL:
            self.flow_into(front, tile + below - 1, NORTH_EAST_CELL)
        if going[SOUTH_EAST] & SOUTH_EAST_CELL:
            self.flow_into(front, tile + below + 1, NORTH_WEST_CELL)

    cdef inline void flow_over_seams(
        self, Front* front, Py_ssize_t tile, uint64_t cells
    ) noexcept nogil:
        cdef Lattice* lattice = &self.graph.lattice
        cdef Spot spot
        cdef int heading
        while cells:
            spot = spot_in_tile(self.tiles, tile, lowest_bit(cells))
            cells &= cells - 1
            for heading in range(HEADING_COUNT):
                if includes(self.graph.exits[index_of(lattice, spot)], heading):
                    self.flow_into_cell(front, beside(lattice, spot, heading))

    cdef inline int32_t label_at(self, Spot spot) noexcept nogil:
        cdef Py_ssize_t tile = tile_of(self.tiles, spot)
        if self.states[tile].reached & single_bit(bit_of(spot)):
            return self.labels[TILE_CELLS * tile + bit_of(spot)]
        return UNREACHED

    cdef int trace_back(self, Spot goal, bint reading_order) except -1 nogil:
        """Walk to a label exactly one lower, by a step that was legal going forward."""
        cdef Lattice* lattice = &self.graph.lattice
        cdef int* headings = &READING_ORDER[0] if reading_order else &ORTHOGONALS_FIRST[0]
        cdef Spot spot = goal
        cdef Spot source
        cdef int32_t label
        cdef int choice
        self.trail.clear(True)
        self.trail.add_earlier(spot)
        for label in range(self.label_at(goal) - 1, -1, -1):
            for choice in range(HEADING_COUNT):
                source = beside(lattice, spot, headings[choice])
                if (
                    on_map(lattice, source)
                    and self.label_at(source) == label
                    and includes(
                        self.graph.exits[index_of(lattice, source)], opposite(headings[choice])
                    )
                ):
                    break
            spot = source
            self.trail.add_earlier(spot)
        self.trail.finish(not reading_order)
        return 0

    cdef tuple export_labels(self):
        cdef int top = self.graph.lattice.rows
        cdef int left = self.graph.lattice.cols
        cdef int bottom = 0
        cdef int right = 0
        cdef Py_ssize_t index
        cdef Spot corner
        for index in range(self.visited_count):
            corner = spot_in_tile(self.tiles, self.visited_tiles[index], 0)
            top, bottom = min(top, corner.row), max(bottom, corner.row + TILE_SIDE)
            left, right = min(left, corner.col), max(right, corner.col + TILE_SIDE)
        window = np.empty((bottom - top, right - left), np.int32)
        cdef int32_t[:, ::1] labels = window
        with nogil:
            self.copy_labels(labels, top, left)
        return top, left, window[: self.graph.lattice.rows - top, : self.graph.lattice.cols - left]

    cdef void copy_labels(self, int32_t[:, ::1] window, int top, int left) noexcept nogil:
        cdef Py_ssize_t row, across, tile, first
        cdef int col, first_bit
        cdef uint8_t reached
        cdef int32_t[TILE_SIDE] run
        for row in range(window.shape[0]):
            first_bit = bit_of(spot_at(row, 0))
            for across in range(window.shape[1] // TILE_SIDE):
                tile = tile_of(self.tiles, spot_at(top + row, left)) + across
                first = TILE_CELLS * tile + first_bit
                reached = self.states[tile].reached >> first_bit
                for col in range(TILE_SIDE):
                    run[col] = self.labels[first + col] | UNREACHED_UNLESS[reached][col]
                memcpy(&window[row, TILE_SIDE * across], run, sizeof(run))


cdef inline uint64_t vertically(uint64_t rising, uint64_t level, uint64_t falling) noexcept nogil:
    """Move cells up a row, nowhere, and down a row, dropping those that leave the tile."""
    return rising >> TILE_SIDE | level | falling << TILE_SIDE


cdef inline uint64_t sideways(uint64_t westward, uint64_t eastward) noexcept nogil:
    """Move cells one column each way, dropping those that leave the tile."""
    return (westward & ~WEST_EDGE) >> 1 | (eastward & ~EAST_EDGE) << 1


# For each byte of reached cells, eight words to OR onto their labels: 0, or all ones for -1.
cdef int32_t[256][TILE_SIDE] UNREACHED_UNLESS
UNREACHED_UNLESS = [[(byte >> col & 1) - 1 for col in range(TILE_SIDE)] for byte in range(256)]
