"""Turns rows of RGBA pixels into the scanlines of an RGB PNG."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

import numpy as np


def scanlines(const uint8_t[:, :, ::1] pixels):
    """Each row without its alpha, after a zero byte that says it is not filtered.

    Sprites repeat exactly, which deflate finds better in plain rows than in filtered ones.
    """
    cdef Py_ssize_t height = pixels.shape[0], width = pixels.shape[1], x, y
    lines = np.empty((height, 1 + 3 * width), np.uint8)
    cdef uint8_t[:, ::1] view = lines
    cdef const uint8_t* source
    cdef uint8_t* target
    with nogil:
        for y in range(height):
            view[y, 0] = 0
            source, target = &pixels[y, 0, 0], &view[y, 1]
            # Whole pixels are copied, and each overwrites the alpha of the one before.
            for x in range(width - 1):
                memcpy(target + 3 * x, source + 4 * x, sizeof(uint32_t))
            memcpy(target + 3 * (width - 1), source + 4 * (width - 1), 3)
    return lines
