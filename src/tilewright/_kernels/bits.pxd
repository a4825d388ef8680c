# Bit tricks on 64-bit words.

from libc.stdint cimport uint64_t


cdef extern from "bits.h" nogil:
    int lowest_bit "tw_lowest_bit"(uint64_t word) noexcept
    int highest_bit "tw_highest_bit"(uint64_t word) noexcept


cdef inline uint64_t single_bit(int position) noexcept nogil:
    return <uint64_t>1 << position
