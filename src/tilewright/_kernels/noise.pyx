"""Gradient noise in integer arithmetic, so that it is the same on every machine."""

from libc.stdint cimport int32_t, int64_t, uint64_t

import numpy as np


cdef enum:
    FRACTION_BITS = 12
    ONE = 1 << FRACTION_BITS
    # Each octave is twice as fine and rotated by 37°, which hides the lattice. In 1024ths.
    TURN_BITS = 10
    TURN_COSINE = 1638
    TURN_SINE = 1229

# The cosines of sixteen even directions, in 1024ths. A quarter turn back gives the sines.
cdef int[16] COSINES = [
    1004, 851, 569, 200, -200, -569, -851, -1004, -1004, -851, -569, -200, 200, 569, 851, 1004
]


cdef inline int64_t slope_at(
    uint64_t key, int64_t node_x, int64_t node_y, int64_t x, int64_t y
) noexcept nogil:
    """The height at (x, y) of a plane through one lattice point, tilted at random."""
    cdef uint64_t word = key + <uint64_t>node_x * 0x9E3779B97F4A7C15ULL
    word += <uint64_t>node_y * 0xC2B2AE3D27D4EB4FULL
    word = (word ^ word >> 32) * 0xBF58476D1CE4E5B9ULL
    cdef int direction = word >> 60
    x -= node_x * ONE
    y -= node_y * ONE
    return (COSINES[direction] * x + COSINES[(direction + 12) % 16] * y) >> 10


cdef inline int64_t smoothstep(int64_t first, int64_t second, int64_t place) noexcept nogil:
    cdef int64_t share = place & (ONE - 1)
    share = share * share * (3 * ONE - 2 * share) >> 2 * FRACTION_BITS
    return first + ((second - first) * share >> FRACTION_BITS)


cdef inline int64_t octave_at(uint64_t key, int64_t x, int64_t y) noexcept nogil:
    cdef int64_t left = x >> FRACTION_BITS, top = y >> FRACTION_BITS
    return smoothstep(
        smoothstep(slope_at(key, left, top, x, y), slope_at(key, left + 1, top, x, y), x),
        smoothstep(slope_at(key, left, top + 1, x, y), slope_at(key, left + 1, top + 1, x, y), x),
        y,
    )


def noise(
    const int32_t[::1] xs, const int32_t[::1] ys, uint64_t key, int64_t wavelength, int octaves
):
    """Smooth noise at each point. Its mean is 0 and its standard deviation about 1,000."""
    values = np.empty(xs.shape[0], np.int32)
    cdef int32_t[::1] view = values
    cdef int64_t x, y, total
    cdef Py_ssize_t index
    cdef int octave
    with nogil:
        for index in range(xs.shape[0]):
            # The noise is 0 on every lattice point, so the key shifts the lattice.
            x = <int64_t>xs[index] * ONE // wavelength + <int64_t>(key & (ONE - 1))
            y = <int64_t>ys[index] * ONE // wavelength + <int64_t>(key >> 16 & (ONE - 1))
            total = 0
            for octave in range(octaves):
                total += octave_at(key + octave, x, y) >> octave
                x, y = (
                    (x * TURN_COSINE - y * TURN_SINE) >> TURN_BITS,
                    (x * TURN_SINE + y * TURN_COSINE) >> TURN_BITS,
                )
            view[index] = <int32_t>total
    return values
