from libc.stdint cimport uint64_t

from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport Pos, pos_at


# A block is 8×8 cells in one word, in reading order from the lowest bit. A ring of empty blocks
# surrounds the map, so every block on it has eight neighbors.
cdef enum:
    BLOCK_SHIFT = 3
    BLOCK_SIDE = 8
    BLOCK_CELLS = 64


cdef class Bitboards:
    cdef StepGraph graph
    cdef Py_ssize_t blocks_across
    cdef Py_ssize_t block_count
    cdef uint64_t[::1] moves  # by block, then heading: the cells that may step that way
    cdef uint64_t[::1] seams  # by block: the cells with a step that wraps, which `moves` leaves out

    cdef void pack_block(self, int top, int left) noexcept nogil


cdef aligned_zeros(Py_ssize_t count, dtype)


cdef inline Py_ssize_t block_of(Bitboards boards, Pos pos) noexcept nogil:
    return ((pos.row >> BLOCK_SHIFT) + 1) * boards.blocks_across + (pos.col >> BLOCK_SHIFT) + 1


cdef inline int bit_of(Pos pos) noexcept nogil:
    return (pos.row & (BLOCK_SIDE - 1)) << BLOCK_SHIFT | pos.col & (BLOCK_SIDE - 1)


cdef inline Pos pos_in_block(Bitboards boards, Py_ssize_t block, int bit) noexcept nogil:
    return pos_at(
        (block // boards.blocks_across - 1) * BLOCK_SIDE + (bit >> BLOCK_SHIFT),
        (block % boards.blocks_across - 1) * BLOCK_SIDE + (bit & (BLOCK_SIDE - 1)),
    )
