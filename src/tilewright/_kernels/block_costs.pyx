"""The graph as integers, in the blocks of 16×16 cells that the block search relaxes.

Every cost must be a whole number of one `unit`, such as 0.25 for costs of 0.5 and 1.25. A step is
its units times `straight` or `diagonal`, two integers in the ratio of those steps' lengths.

For √2 that ratio is a little off, so a distance is not simply divided. It is a × straight +
b × diagonal, for a units of straight steps and b of diagonal ones. With `inverse` × diagonal =
1 + `excess` × straight, b is distance × inverse, modulo straight. That gives the exact cost for
as long as b is below `straight`.
"""

from libc.math cimport INFINITY, fabs, floor, frexp
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from tilewright._kernels.block_simd cimport BLOCK_AREA, BLOCK_SIDE, COST_SHIFT, UNREACHED
from tilewright._kernels.graph cimport (
    StepGraph, aligned_zeros, costs_extra, entry_cost, is_four_way
)
from tilewright._kernels.lattice cimport (
    ALL_HEADINGS, COL_STEP, HEADING_COUNT, NORTH_EAST, ROW_STEP, includes, index_of, opposite,
    pos_at
)
from tilewright._kernels.memory cimport make_room

cimport cython

import numpy as np

cdef enum:
    LONGEST_LENGTH = 8192
    # An old unit stays while it serves, so that an edit and its undoing need not copy the map each.
    # One that is finer than needed by more than this would leave too little room for sums.
    MOST_SPARE_PARTS = 16
    SMALL_AREA = 1 << 16
    BORDERED_SIDE = BLOCK_SIDE + 2

# A cost within this share of a whole number of units is taken to be that number.
cdef double UNIT_TOLERANCE = 1e-13
cdef double FIRST_WITHOUT_FRACTION = 2.0 ** 52
# In place of a unit: no cost has been seen, or the costs have none.
cdef double ANY_UNIT = INFINITY
cdef double NO_UNIT = 0


cdef inline bint are_whole(const double* costs, int count, double per_unit) noexcept nogil:
    """Infinite costs count as whole. With no branch, the compiler can vectorize this."""
    cdef double found = 0
    cdef double units, nearest
    cdef int index
    for index in range(count):
        units = costs[index] * per_unit
        nearest = units + FIRST_WITHOUT_FRACTION
        nearest -= FIRST_WITHOUT_FRACTION
        found = 1 if fabs(units - nearest) > units * UNIT_TOLERANCE else found
    return found == 0


cdef double denominator_of(double ratio, double tolerance, double limit) noexcept nogil:
    """That of the first convergent within a share of `ratio`, or 0 if its terms pass `limit`."""
    cdef double rest = ratio
    cdef double earlier = 1
    cdef double denominator = 0
    cdef double whole, numerator
    while True:
        whole = floor(rest)
        earlier, denominator = denominator, whole * denominator + earlier
        numerator = floor(ratio * denominator + 0.5)
        if not max(numerator, denominator) <= limit:
            return 0
        if fabs(ratio * denominator - numerator) <= numerator * tolerance:
            return denominator
        rest = 1 / (rest - whole)


cdef inline double common_unit(double first, double second, double most_units) noexcept nogil:
    """The greatest common divisor of two costs."""
    cdef double lower = min(first, second)
    cdef double higher = max(first, second)
    if lower == higher or lower == NO_UNIT or higher == ANY_UNIT:
        return lower
    cdef double parts = denominator_of(higher / lower, UNIT_TOLERANCE, most_units)
    return lower / parts if parts else NO_UNIT


cdef inline void find_closed(const uint8_t* exits, uint8_t* closed) noexcept nogil:
    """For eight cells at once, the headings of the neighbors that have no exit toward them."""
    cdef uint64_t each_byte = 0x0101010101010101
    cdef uint64_t low_halves = 0x0F * each_byte
    cdef uint64_t arrivals = 0
    cdef uint64_t beside
    cdef int heading
    for heading in range(HEADING_COUNT):
        memcpy(&beside, exits + ROW_STEP[heading] * BORDERED_SIDE + COL_STEP[heading], 8)
        arrivals |= beside & each_byte << opposite(heading)
    # Opposite headings are four bits apart.
    arrivals = ~((arrivals & low_halves) << 4 | arrivals >> 4 & low_halves)
    memcpy(closed, &arrivals, 8)


cdef Axis axis_of(int size, bint wraps) noexcept:
    cdef int last_line = size - 1 + wraps
    cdef int blocks = max((last_line + STRIDE - 1) // STRIDE, 1)
    return Axis(size, blocks, last_line - (blocks - 1) * STRIDE, wraps)


cdef set blocks_over(const Axis* axis, int first, int end):
    """The first of these lines may have a copy in the block before, or past a seam."""
    cdef Lane[2] lanes
    blocks = set(range(first // STRIDE, home_lane(axis, end - 1).block + 1))
    blocks.add(lanes[lanes_of(axis, first, lanes) - 1].block)
    return blocks


@cython.final
cdef class BlockCosts:
    """Searches may read it only while it `is_valid`, which depends on the map's costs."""

    def __init__(self, StepGraph graph):
        cdef double ratio = graph.diagonal_cost
        self.graph = graph
        self.rows = axis_of(graph.lattice.rows, graph.lattice.wraps_rows)
        self.cols = axis_of(graph.lattice.cols, graph.lattice.wraps_cols)
        if is_four_way(graph) or not costs_extra(graph, NORTH_EAST) or ratio == 1:
            self.straight = self.diagonal = 2  # estimates on hexes count half steps
        else:
            self.straight = <int32_t>(
                denominator_of(ratio, RATIO_TOLERANCE / 5, LONGEST_LENGTH)
                or denominator_of(ratio, RATIO_TOLERANCE, LONGEST_LENGTH)
            )
            self.diagonal = <int32_t>(ratio * self.straight + 0.5)
            if self.straight == self.diagonal:  # there is no such ratio, or it is too near to 1
                return
        # The blocks of a long, thin map would be mostly empty.
        if self.block_count * BLOCK_AREA > 2 * graph.exits.shape[0] + SMALL_AREA:
            return
        # A step stays far below the limit even in a zone of control, and a cost fits its bits.
        self.most_units = (UNREACHED >> 3) // max(self.straight, self.diagonal, 32)
        self.unit_in_row = np.full(self.rows.size, ANY_UNIT)
        self.highest_in_row = np.zeros(self.rows.size)
        self.packed = aligned_zeros(self.block_count * BLOCK_AREA, np.int32)
        self.overrides = <Overrides*>calloc(self.block_count, sizeof(Overrides))
        if self.overrides == NULL:
            raise MemoryError("Not enough memory for this search.")
        self.refresh(0, 0, self.rows.size, self.cols.size)

    def __dealloc__(self):
        cdef Py_ssize_t block
        if self.overrides != NULL:
            for block in range(<Py_ssize_t>self.rows.blocks * self.cols.blocks):
                free(self.overrides[block].items)
        free(self.overrides)

    @property
    def block_count(self):
        return <Py_ssize_t>self.rows.blocks * self.cols.blocks

    @property
    def quantum(self):
        """What a distance of 1 is sure to cost."""
        return self.unit * min(1.0 / self.straight, self.scale.diagonal_cost / self.diagonal)

    @property
    def exact_below(self):
        """From this cost up, a distance no longer tells its straight and diagonal steps apart.

        A search may then also miss the cheapest way, by a share of up to RATIO_TOLERANCE.
        """
        if fabs(self.scale.diagonal_cost * self.straight - self.diagonal) < UNIT_TOLERANCE:
            return INFINITY
        return (self.diagonal - 1) * self.unit

    @property
    def has_equal_lengths(self):
        return self.straight == self.diagonal

    cdef bint is_whole(self, double cost) noexcept nogil:
        return cost * self.per_unit <= self.most_units and are_whole(&cost, 1, self.per_unit)

    def refresh(self, int top, int left, int bottom, int right):
        """Copy the graph in a window. If its costs need a finer unit, copy all of it."""
        cdef double unit = ANY_UNIT
        cdef double highest = 0
        cdef int row
        if self.overrides == NULL:  # no costs could suit this map and movement
            return
        self.is_valid = False
        with nogil:
            for row in range(top, bottom):
                self.scan_row(row)
            for row in range(self.rows.size):
                unit = common_unit(unit, self.unit_in_row[row], self.most_units)
                highest = max(highest, self.highest_in_row[row])
        is_valid = NO_UNIT < unit < ANY_UNIT and highest / unit <= self.most_units
        if is_valid and not (
            unit <= MOST_SPARE_PARTS * self.unit and self.is_whole(unit) and self.is_whole(highest)
        ):
            self.set_unit(unit)
            top, left, bottom, right = 0, 0, self.rows.size, self.cols.size
        try:
            for row in blocks_over(&self.rows, top, bottom) if self.unit else ():
                for col in blocks_over(&self.cols, left, right):
                    self.pack(row, col)
        except MemoryError:
            self.unit = 0  # so that the next attempt copies all of it
            raise
        self.is_valid = is_valid

    cdef set_unit(self, double unit):
        cdef int exponent
        inverse = 0 if self.has_equal_lengths else pow(<object>self.diagonal, -1, self.straight)
        self.unit, self.per_unit = unit, 1 / unit
        self.scale.straight, self.scale.diagonal = self.straight, self.diagonal
        self.scale.inverse = inverse
        self.scale.excess = (inverse * self.diagonal - 1) // self.straight
        self.scale.diagonal_cost = 1 if self.has_equal_lengths else self.graph.diagonal_cost
        self.scale.multiplier, self.scale.divisor = unit, 1
        # 3 / 10 is 0.3, and 3 × 0.1 is not. Powers of two need no slow division.
        if are_whole(&self.per_unit, 1, 1) and frexp(unit, &exponent) != 0.5:
            self.scale.multiplier, self.scale.divisor = 1, floor(self.per_unit + 0.5)

    cdef void scan_row(self, int row) noexcept nogil:
        """Find a row's unit and highest cost. They are kept by row, so that an edit is cheap."""
        cdef Py_ssize_t first = index_of(&self.graph.lattice, pos_at(row, 0))
        cdef double unit = self.graph.cheapest_in_row[row]
        cdef double highest = self.graph.highest_in_row[row]
        cdef Py_ssize_t cell
        cdef double cost
        cdef int heading
        cdef bint is_sided
        if highest == INFINITY or not are_whole(&self.graph.costs[first], self.cols.size, 1 / unit):
            highest = 0
            for cell in range(first, first + self.cols.size):
                is_sided = self.graph.has_side_costs and self.graph.side_cost_rows[cell]
                for heading in range(HEADING_COUNT if is_sided else 1):
                    cost = entry_cost(self.graph, cell, heading)
                    if cost < INFINITY:
                        highest = max(highest, cost)
                        if not are_whole(&cost, 1, 1 / unit):
                            unit = common_unit(unit, cost, self.most_units)
                if unit == NO_UNIT:
                    break
        self.unit_in_row[row], self.highest_in_row[row] = unit, highest

    cdef int pack(self, int block_row, int block_col) except -1 nogil:
        cdef Py_ssize_t block = block_at(self, block_row, block_col)
        cdef int32_t* packed = &self.packed[block * BLOCK_AREA]
        cdef int height = last_lane(&self.rows, block_row) + 1
        cdef int width = last_lane(&self.cols, block_col) + 1
        cdef int left = block_col * STRIDE
        cdef int last = line_at(&self.cols, block_col, width - 1)
        cdef double per_unit = self.per_unit
        cdef double most_units = self.most_units
        # The exits have an empty border, so that no step leads in from another block.
        cdef uint8_t[BORDERED_SIDE][BORDERED_SIDE] exits
        cdef uint8_t[BLOCK_SIDE][BLOCK_SIDE] closed
        cdef Py_ssize_t first, cell
        cdef int row, col
        cdef double units
        memset(exits, 0, sizeof(exits))
        for row in range(height):
            first = <Py_ssize_t>line_at(&self.rows, block_row, row) * self.cols.size
            memcpy(&exits[row + 1][1], &self.graph.exits[first + left], width - 1)
            exits[row + 1][width] = self.graph.exits[first + last]
        for row in range(height):
            for col in range(0, BLOCK_SIDE, 8):
                find_closed(&exits[row + 1][col + 1], &closed[row][col])
        for col in range(BLOCK_AREA):
            packed[col] = ALL_HEADINGS
        self.overrides[block].count = 0
        for row in range(height):
            first = <Py_ssize_t>line_at(&self.rows, block_row, row) * self.cols.size
            for col in range(width):
                units = self.graph.costs[first + (left + col if col < width - 1 else last)]
                units = min(units * per_unit, most_units)
                packed[row * BLOCK_SIDE + col] = (
                    <int32_t>(units + 0.5) << COST_SHIFT | closed[row][col]
                )
            if self.graph.has_side_costs:
                for col in range(width):
                    cell = first + line_at(&self.cols, block_col, col)
                    if self.graph.side_cost_rows[cell]:
                        self.pack_sides(block, row * BLOCK_SIDE + col, cell)
        return 0

    cdef int pack_sides(self, Py_ssize_t block, int slot, Py_ssize_t cell) except -1 nogil:
        """Give a cell the cost of its dearest side, as roads are few, and override the others."""
        cdef int32_t* packed = &self.packed[block * BLOCK_AREA + slot]
        cdef Overrides* overrides = &self.overrides[block]
        cdef int32_t closed = packed[0] & ALL_HEADINGS
        cdef int32_t[HEADING_COUNT] units
        cdef int32_t highest = 0
        cdef int heading
        for heading in range(HEADING_COUNT):
            if not includes(closed, heading):
                units[heading] = scaled(self, entry_cost(self.graph, cell, opposite(heading)), 1)
                highest = max(highest, units[heading])
        packed[0] = min(highest, <int32_t>self.most_units) << COST_SHIFT | closed
        for heading in range(HEADING_COUNT):
            if not includes(closed, heading) and units[heading] != highest:
                make_room(
                    &overrides.items, &overrides.capacity, overrides.count + 1, sizeof(Override)
                )
                overrides.items[overrides.count] = Override(
                    heading, slot, units[heading] * length_of(self, heading)
                )
                overrides.count += 1
        return 0
