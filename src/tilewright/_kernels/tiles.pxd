from libc.stdint cimport uint64_t

from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport Spot, spot_at


# A tile is 8×8 cells in one word, in reading order from the lowest bit. A ring of empty tiles
# surrounds the map, so every tile on it has eight neighbors.
cdef enum:
    TILE_SHIFT = 3
    TILE_SIDE = 8
    TILE_CELLS = 64


cdef class BitTiles:
    cdef StepGraph graph
    cdef Py_ssize_t tiles_across
    cdef Py_ssize_t tile_count
    cdef uint64_t[::1] moves  # by tile, then heading: the cells that may step that way
    cdef uint64_t[::1] seams  # by tile: the cells with a step that wraps, which `moves` leaves out

    cdef void pack_tile(self, int top, int left) noexcept nogil


cdef aligned_zeros(Py_ssize_t count, dtype)


cdef inline Py_ssize_t tile_of(BitTiles tiles, Spot spot) noexcept nogil:
    return ((spot.row >> TILE_SHIFT) + 1) * tiles.tiles_across + (spot.col >> TILE_SHIFT) + 1


cdef inline int bit_of(Spot spot) noexcept nogil:
    return (spot.row & (TILE_SIDE - 1)) << TILE_SHIFT | spot.col & (TILE_SIDE - 1)


cdef inline Spot spot_in_tile(BitTiles tiles, Py_ssize_t tile, int bit) noexcept nogil:
    return spot_at(
        (tile // tiles.tiles_across - 1) * TILE_SIDE + (bit >> TILE_SHIFT),
        (tile % tiles.tiles_across - 1) * TILE_SIDE + (bit & (TILE_SIDE - 1)),
    )
