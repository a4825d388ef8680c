"""Copies RGBA pixels: sprites onto a canvas (blitting), and a canvas into a PNG's scanlines."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

import numpy as np


cdef extern from "blend.h":
    void tw_blend(uint8_t* target, const uint8_t* source, ptrdiff_t pixels) noexcept nogil


cdef enum:
    CHANNELS = 4
    ALPHA = 3
    SOLID = 255
    # A shorter run is quicker to blend with its surroundings than to copy on its own.
    SHORTEST_COPY = 16


cdef struct Span:
    # Of one row: the pixels from `first` to `last` show, and a run within them is solid.
    int32_t first
    int32_t solid_first
    int32_t solid_last
    int32_t last


cdef struct Bitmap:
    const uint8_t* pixels
    Span* spans
    int64_t left
    int64_t top
    int64_t width
    int64_t height


cdef Span span_of(const uint8_t* row, int32_t width) noexcept nogil:
    cdef int32_t first = 0, last = width, x, run_start
    while first < last and not row[first * CHANNELS + ALPHA]:
        first += 1
    while first < last and not row[(last - 1) * CHANNELS + ALPHA]:
        last -= 1
    cdef Span span = Span(first, last, last, last)
    run_start = first
    for x in range(first, last):
        if row[x * CHANNELS + ALPHA] != SOLID:
            run_start = x + 1
        elif x + 1 - run_start >= max(SHORTEST_COPY, span.solid_last - span.solid_first):
            span.solid_first, span.solid_last = run_start, x + 1
    return span


cdef class Sprite:
    """RGBA pixels, and where their top left lies from the point that they are drawn at."""

    cdef Bitmap bitmap
    cdef readonly object pixels

    def __cinit__(self, pixels, int64_t left, int64_t top):
        cdef const uint8_t[:, :, ::1] view = pixels
        cdef Py_ssize_t y
        self.pixels = pixels
        self.bitmap = Bitmap(&view[0, 0, 0], NULL, left, top, view.shape[1], view.shape[0])
        self.bitmap.spans = <Span*>PyMem_Malloc(view.shape[0] * sizeof(Span))
        if self.bitmap.spans == NULL:
            raise MemoryError()
        for y in range(view.shape[0]):
            self.bitmap.spans[y] = span_of(&view[y, 0, 0], view.shape[1])

    def __dealloc__(self):
        PyMem_Free(self.bitmap.spans)

    @property
    def left(self):
        return self.bitmap.left

    @property
    def top(self):
        return self.bitmap.top


cdef inline void blit_one(
    uint8_t[:, :, :] canvas, const Bitmap* bitmap, int64_t left, int64_t top
) noexcept nogil:
    """Blank pixels are skipped, and solid ones are copied."""
    cdef int64_t low = max(0, -left), high = min(bitmap.width, canvas.shape[1] - left)
    cdef int64_t y, first, last, solid_first, solid_last
    cdef const uint8_t* source
    cdef uint8_t* target
    cdef Span span
    for y in range(max(0, -top), min(bitmap.height, canvas.shape[0] - top)):
        span = bitmap.spans[y]
        first, last = max(span.first, low), min(span.last, high)
        if first >= last:
            continue
        # From here on, pixels count from the first one shown.
        source = bitmap.pixels + (y * bitmap.width + first) * CHANNELS
        target = &canvas[top + y, left + first, 0]
        solid_first = min(max(span.solid_first, first), last) - first
        solid_last = min(max(span.solid_last, first), last) - first
        tw_blend(target, source, solid_first)
        memcpy(
            target + solid_first * CHANNELS,
            source + solid_first * CHANNELS,
            (solid_last - solid_first) * CHANNELS,
        )
        tw_blend(
            target + solid_last * CHANNELS,
            source + solid_last * CHANNELS,
            last - first - solid_last,
        )


def blit(
    uint8_t[:, :, :] canvas,
    tuple sprites,
    const int64_t[::1] which,
    const int64_t[::1] xs,
    const int64_t[::1] ys,
):
    """Draw `sprites[which[i]]` at (`xs[i]`, `ys[i]`), in order, clipped to the canvas.

    The pixels of each row of the canvas must be contiguous.
    """
    cdef Bitmap* bitmaps = <Bitmap*>PyMem_Malloc(len(sprites) * sizeof(Bitmap))
    cdef const Bitmap* bitmap
    cdef Py_ssize_t index
    if bitmaps == NULL:
        raise MemoryError()
    try:
        for index in range(len(sprites)):
            bitmaps[index] = (<Sprite?>sprites[index]).bitmap
        with nogil:
            for index in range(which.shape[0]):
                bitmap = &bitmaps[which[index]]
                blit_one(canvas, bitmap, xs[index] + bitmap.left, ys[index] + bitmap.top)
    finally:
        PyMem_Free(bitmaps)


def blit_alpha(
    uint8_t[:, ::1] stencil, Sprite sprite, const int64_t[::1] xs, const int64_t[::1] ys
):
    """Raise each pixel of the stencil to the opacity of the sprite, drawn at each point."""
    cdef Bitmap bitmap = sprite.bitmap
    cdef Py_ssize_t index
    cdef int64_t left, top, x, y
    cdef uint8_t opacity
    with nogil:
        for index in range(xs.shape[0]):
            left, top = xs[index] + bitmap.left, ys[index] + bitmap.top
            for y in range(max(0, -top), min(bitmap.height, stencil.shape[0] - top)):
                for x in range(max(0, -left), min(bitmap.width, stencil.shape[1] - left)):
                    opacity = bitmap.pixels[(y * bitmap.width + x) * CHANNELS + ALPHA]
                    stencil[top + y, left + x] = max(stencil[top + y, left + x], opacity)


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
