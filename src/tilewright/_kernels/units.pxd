# What the multi-agent kernels share. In them a cell is its index in the flat map.

from libc.stdint cimport int32_t, uint32_t, uint64_t

from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport Pos, beside, index_of, pos_at, wraps


cdef enum:
    NOBODY = -1
    NOWHERE = -1
    # A move is a heading, or this.
    WAIT = 8
    MAX_MOVES = 9


cdef inline Pos pos_of(StepGraph graph, int32_t cell) noexcept nogil:
    return pos_at(cell // graph.lattice.cols, cell % graph.lattice.cols)


cdef inline int32_t cell_after(StepGraph graph, int32_t cell, int move) noexcept nogil:
    """Where a move leads. It must stay on the map."""
    if move == WAIT:
        return cell
    if wraps(&graph.lattice):
        return index_of(&graph.lattice, beside(&graph.lattice, pos_of(graph, cell), move))
    return cell + graph.cell_steps[move]


cdef inline uint64_t splitmix64(uint64_t bits) noexcept nogil:
    """The output function of SplitMix64."""
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)


cdef inline uint64_t next_random(uint64_t* rng) noexcept nogil:
    rng[0] += 0x9E3779B97F4A7C15ULL
    return splitmix64(rng[0])


cdef inline uint32_t random_below(uint64_t* rng, uint32_t limit) noexcept nogil:
    return ((next_random(rng) >> 32) * limit) >> 32
