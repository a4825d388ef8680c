"""The step graph repacked as bitboards of 8×8 cells, so that a wave moves 64 cells at a time."""

from libc.stdint cimport uint8_t, uint64_t

from tilewright._kernels.bits cimport single_bit
from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport (
    HEADING_COUNT, Lattice, Pos, advance, includes, index_of, on_map, pos_at, wraps
)

cimport cython

import numpy as np

cdef size_t CACHE_LINE = 64
cdef uint64_t LOW_BIT_OF_EACH_BYTE = 0x0101010101010101ULL
# Multiplying by this gathers those eight bits, in order, in the top byte.
cdef uint64_t GATHER = 0x0102040810204080ULL


cdef inline unsigned int seam_exits(StepGraph graph, Pos pos) noexcept nogil:
    cdef unsigned int exits = graph.exits[index_of(&graph.lattice, pos)]
    cdef unsigned int wrapping = 0
    cdef int heading
    for heading in range(HEADING_COUNT):
        if includes(exits, heading) and not on_map(&graph.lattice, advance(pos, heading, 1)):
            wrapping |= 1 << heading
    return wrapping


cdef aligned_zeros(Py_ssize_t count, dtype):
    """An array that begins on a cache line, so that no block's share of it straddles two."""
    cdef Py_ssize_t size = count * np.dtype(dtype).itemsize
    cdef uint8_t[::1] buffer = np.zeros(size + CACHE_LINE, np.uint8)
    cdef Py_ssize_t skipped = -<size_t>&buffer[0] % CACHE_LINE
    return np.frombuffer(buffer, dtype, count, skipped)


@cython.final
cdef class Bitboards:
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
                row_moves = ((row_exits >> heading) & LOW_BIT_OF_EACH_BYTE) * GATHER >> 56
                moves[heading] |= row_moves << (BLOCK_SIDE * row)
        for heading in range(HEADING_COUNT):
            self.moves[HEADING_COUNT * block + heading] = moves[heading]
        self.seams[block] = seams
