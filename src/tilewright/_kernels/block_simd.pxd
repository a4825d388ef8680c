# The vector code of the block search. block_simd.h explains each part.

from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int32_t, uint8_t, uint64_t


cdef extern from "block_simd.h" nogil:
    enum:
        BLOCK_SIDE "TW_BLOCK_SIDE"
        BLOCK_AREA "TW_BLOCK_AREA"
        MARGIN "TW_MARGIN"
        UNREACHED "TW_UNREACHED"
        COST_SHIFT "TW_COST_SHIFT"
        MAX_AIMED_CELLS "TW_MAX_AIMED_CELLS"

    ctypedef struct Steps "TwSteps":
        int32_t[8][BLOCK_AREA + MARGIN] into

    ctypedef struct Rim "TwRim":
        int32_t[4][BLOCK_SIDE] distances
        unsigned int[4] improved
        int32_t highest

    ctypedef struct Ends "TwEnds":
        int32_t[MAX_AIMED_CELLS] down
        int32_t[MAX_AIMED_CELLS] right
        ptrdiff_t count

    ctypedef struct Estimates "TwEstimates":
        Ends ahead, behind
        int32_t staggers_rows, staggers_cols, shifted_parity
        int32_t height, width
        int32_t steep_down, steep_right, shallow_down, shallow_right
        int32_t farthest
        const int32_t* potentials
        int rows, cols, is_two_sided
        int32_t straight
        int32_t[BLOCK_SIDE] lowest_at_goals
        int32_t[BLOCK_SIDE] highest_before_goals

    ctypedef struct Scale "TwScale":
        double straight, diagonal, inverse, excess
        double diagonal_cost, multiplier, divisor

    ctypedef struct InstructionSet "TwInstructionSet":
        const char* name
        void unpack(
            Steps*, const int32_t* packed, int32_t straight, int32_t diagonal
        ) noexcept nogil
        void relax(
            int32_t* distances, const Steps*, int toward, unsigned int changed_rows, int last_row,
            int last_col, Rim*
        ) noexcept nogil
        uint64_t priority(
            const Rim*, int side, unsigned int cells, int row, int col, const int32_t* packed,
            const Estimates*
        ) noexcept nogil
        int32_t lowest_sum(const int32_t* first, const int32_t* second, int* slot) noexcept nogil
        void write_links(
            const int32_t* distances, const Steps*, int toward, uint8_t* links, ptrdiff_t pitch
        ) noexcept nogil
        void write_costs(
            const int32_t* distances, const Scale*, double* costs, ptrdiff_t pitch
        ) noexcept nogil

    const InstructionSet* tw_avx2() noexcept
    const InstructionSet* tw_sse41() noexcept
    const InstructionSet* tw_neon() noexcept
    const InstructionSet* tw_plain() noexcept
