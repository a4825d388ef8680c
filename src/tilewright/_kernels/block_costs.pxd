from libc.stdint cimport int32_t, uint8_t

from tilewright._kernels.block_simd cimport BLOCK_SIDE, Scale
from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport Pos, pos_at


# Neighboring blocks share a line of cells, so that every step lies within some block. Where the
# map wraps, the last block ends with a copy of the first line.
cdef enum:
    STRIDE = BLOCK_SIDE - 1


cdef extern from *:
    # The most by which the ratio of a diagonal step to a straight one may be off.
    const double RATIO_TOLERANCE "1e-7"


# How the rows of the map, or its columns, are cut into blocks.
cdef struct Axis:
    int size
    int blocks
    int last_lane  # of the last block
    bint wraps


# A row or column of the map, as one block holds it.
cdef struct Lane:
    int block
    int lane


# A cell of the map, as one block holds it.
cdef struct Copy:
    Py_ssize_t block
    int slot


# A step that does not cost what its cell does, such as one along a road.
cdef struct Override:
    uint8_t heading
    uint8_t slot
    int32_t step


cdef struct Overrides:
    Override* items
    Py_ssize_t count
    Py_ssize_t capacity


cdef class BlockCosts:
    cdef StepGraph graph
    cdef Axis rows
    cdef Axis cols
    cdef int32_t straight
    cdef int32_t diagonal
    cdef double most_units
    cdef double[::1] unit_in_row
    cdef double[::1] highest_in_row
    cdef readonly bint is_valid
    cdef double unit
    cdef double per_unit
    cdef Scale scale
    cdef int32_t[::1] packed
    cdef Overrides* overrides

    cdef bint is_whole(self, double cost) noexcept nogil
    cdef set_unit(self, double unit)
    cdef void scan_row(self, int row) noexcept nogil
    cdef int pack(self, int block_row, int block_col) except -1 nogil
    cdef int pack_sides(self, Py_ssize_t block, int slot, Py_ssize_t cell) except -1 nogil


cdef inline int last_lane(const Axis* axis, int block) noexcept nogil:
    return axis.last_lane if block == axis.blocks - 1 else STRIDE


cdef inline Lane home_lane(const Axis* axis, int line) noexcept nogil:
    cdef int block = min(<int>(<unsigned int>line // STRIDE), axis.blocks - 1)
    return Lane(block, line - block * STRIDE)


cdef inline Lane twin_lane(const Axis* axis, int block, bint is_last) noexcept nogil:
    """The other copy of a block's first or last line. Its block is -1 at the map's edge."""
    block += 1 if is_last else -1
    if not 0 <= block < axis.blocks:
        if not axis.wraps:
            return Lane(-1, 0)
        block = 0 if is_last else axis.blocks - 1
    return Lane(block, 0 if is_last else last_lane(axis, block))


cdef inline int lanes_of(const Axis* axis, int line, Lane* lanes) noexcept nogil:
    """Write the one or two copies of a line, and return how many there are."""
    lanes[0] = home_lane(axis, line)
    if lanes[0].lane:
        return 1
    lanes[1] = twin_lane(axis, lanes[0].block, False)
    return 1 + (lanes[1].block >= 0)


cdef inline int line_at(const Axis* axis, int block, int lane) noexcept nogil:
    cdef int line = block * STRIDE + lane
    return line if line < axis.size else 0


cdef inline Py_ssize_t block_at(BlockCosts costs, int down, int across) noexcept nogil:
    return <Py_ssize_t>down * costs.cols.blocks + across


cdef inline Copy copy_at(BlockCosts costs, Lane row, Lane col) noexcept nogil:
    return Copy(block_at(costs, row.block, col.block), row.lane * BLOCK_SIDE + col.lane)


cdef inline Copy home_copy(BlockCosts costs, Pos pos) noexcept nogil:
    return copy_at(costs, home_lane(&costs.rows, pos.row), home_lane(&costs.cols, pos.col))


cdef inline int copies_of(BlockCosts costs, Pos pos, Copy* copies) noexcept nogil:
    """Write the one to four copies of a cell, and return how many there are."""
    cdef Lane[2] rows, cols
    cdef int row, col
    cdef int count = 0
    for row in range(lanes_of(&costs.rows, pos.row, rows)):
        for col in range(lanes_of(&costs.cols, pos.col, cols)):
            copies[count] = copy_at(costs, rows[row], cols[col])
            count += 1
    return count


cdef inline Pos place_of(BlockCosts costs, Py_ssize_t block, int slot) noexcept nogil:
    return pos_at(
        line_at(&costs.rows, block // costs.cols.blocks, slot // BLOCK_SIDE),
        line_at(&costs.cols, block % costs.cols.blocks, slot % BLOCK_SIDE),
    )


cdef inline int32_t scaled(BlockCosts costs, double cost, int32_t length) noexcept nogil:
    """A cost that is a whole number of units, times the length of a straight or diagonal step."""
    return <int32_t>(min(cost * costs.per_unit, 2 * costs.most_units) + 0.5) * length


cdef inline int32_t length_of(BlockCosts costs, int heading) noexcept nogil:
    return costs.diagonal if heading & 1 else costs.straight
