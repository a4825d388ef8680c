"""The step graph repacked as 8×8 bit tiles, so that a wave moves 64 cells at a time."""

from libc.stdint cimport uint8_t, uint64_t

from tilewright._kernels.bits cimport single_bit
from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport (
    HEADING_COUNT, Lattice, Spot, includes, index_of, moved, on_map, spot_at, wraps
)

cimport cython

import numpy as np

cdef size_t CACHE_LINE = 64
cdef uint64_t LOW_BIT_OF_EACH_BYTE = 0x0101010101010101ULL
# Multiplying by this gathers those eight bits, in order, in the top byte.
cdef uint64_t GATHER = 0x0102040810204080ULL


cdef inline unsigned int seam_exits(StepGraph graph, Spot spot) noexcept nogil:
    cdef unsigned int exits = graph.exits[index_of(&graph.lattice, spot)]
    cdef unsigned int wrapping = 0
    cdef int heading
    for heading in range(HEADING_COUNT):
        if includes(exits, heading) and not on_map(&graph.lattice, moved(spot, heading, 1)):
            wrapping |= 1 << heading
    return wrapping


cdef aligned_zeros(Py_ssize_t count, dtype):
    """An array that begins on a cache line, so that no tile's share of it straddles two."""
    cdef Py_ssize_t size = count * np.dtype(dtype).itemsize
    cdef uint8_t[::1] block = np.zeros(size + CACHE_LINE, np.uint8)
    cdef Py_ssize_t skipped = -<size_t>&block[0] % CACHE_LINE
    return np.frombuffer(block, dtype, count, skipped)


@cython.final
cdef class BitTiles:
    def __init__(self, StepGraph graph):
        cdef int rows = graph.lattice.rows
        cdef int cols = graph.lattice.cols
        self.graph = graph
        self.tiles_across = ((cols + TILE_SIDE - 1) >> TILE_SHIFT) + 2
        self.tile_count = self.tiles_across * (((rows + TILE_SIDE - 1) >> TILE_SHIFT) + 2)
        self.moves = aligned_zeros(self.tile_count * HEADING_COUNT, np.uint64)
        self.seams = np.zeros(self.tile_count, np.uint64)
        self.refresh(0, 0, rows, cols)

    def refresh(self, int top, int left, int bottom, int right):
        """Follow the graph's exits in a window."""
        cdef int tile_row, tile_col
        with nogil:
            for tile_row in range(top >> TILE_SHIFT, ((bottom - 1) >> TILE_SHIFT) + 1):
                for tile_col in range(left >> TILE_SHIFT, ((right - 1) >> TILE_SHIFT) + 1):
                    self.pack_tile(tile_row * TILE_SIDE, tile_col * TILE_SIDE)

    cdef void pack_tile(self, int top, int left) noexcept nogil:
        cdef Lattice lattice = self.graph.lattice
        cdef Py_ssize_t tile = tile_of(self, spot_at(top, left))
        cdef uint64_t[HEADING_COUNT] moves = [0, 0, 0, 0, 0, 0, 0, 0]
        cdef uint64_t seams = 0
        cdef uint64_t row_exits, exits, wrapping, row_moves
        cdef int row, col, heading
        cdef Spot spot
        for row in range(min(TILE_SIDE, lattice.rows - top)):
            row_exits = 0
            for col in range(min(TILE_SIDE, lattice.cols - left)):
                spot = spot_at(top + row, left + col)
                exits = self.graph.exits[index_of(&lattice, spot)]
                wrapping = seam_exits(self.graph, spot) if wraps(&lattice) else 0
                if wrapping:
                    seams |= single_bit(bit_of(spot))
                row_exits |= (exits ^ wrapping) << (8 * col)
            for heading in range(HEADING_COUNT):
                row_moves = ((row_exits >> heading) & LOW_BIT_OF_EACH_BYTE) * GATHER >> 56
                moves[heading] |= row_moves << (TILE_SIDE * row)
        for heading in range(HEADING_COUNT):
            self.moves[HEADING_COUNT * tile + heading] = moves[heading]
        self.seams[tile] = seams
