# Bit tricks on 64-bit words.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy


cdef extern from "bits.h" nogil:
    int lowest_bit "tw_lowest_bit"(uint64_t word) noexcept
    int highest_bit "tw_highest_bit"(uint64_t word) noexcept
    void prefetch "tw_prefetch"(const void* address) noexcept


cdef inline uint64_t single_bit(int position) noexcept nogil:
    return <uint64_t>1 << position


cdef inline uint64_t bits_of(double cost) noexcept nogil:
    """Positive doubles order as these bit patterns do."""
    cdef uint64_t bits
    memcpy(&bits, &cost, sizeof(bits))
    return bits


cdef inline double cost_of(uint64_t bits) noexcept nogil:
    cdef double cost
    memcpy(&cost, &bits, sizeof(cost))
    return cost
