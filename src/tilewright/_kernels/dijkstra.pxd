from tilewright._kernels.lattice cimport Lattice, Pos, pos_at, wrap_index


# Each cell of a field links to the one that its cost came from: by a heading, or by one of these.
cdef enum:
    SOURCE = 8
    SETTLED = 16  # a flag beside the link

cdef extern from "block_simd.h":
    enum:
        NO_LINK "TW_NO_LINK"


# The part of the map that a field's arrays cover. It may run on across a seam.
cdef struct Bounds:
    int top
    int left
    int rows
    int cols


cdef inline Pos place_in(const Bounds* bounds, const Lattice* lattice, Pos pos) noexcept nogil:
    """Where `pos` is in the field's arrays. The row is -1 outside them."""
    cdef int row = wrap_index(pos.row - bounds.top, lattice.rows)
    cdef int col = wrap_index(pos.col - bounds.left, lattice.cols)
    return pos_at(row if row < bounds.rows and col < bounds.cols else -1, col)


cdef inline Py_ssize_t slot_of(
    const Bounds* bounds, const Lattice* lattice, Pos pos
) noexcept nogil:
    """The same as an index, which is negative outside them."""
    cdef Pos place = place_in(bounds, lattice, pos)
    return <Py_ssize_t>place.row * bounds.cols + place.col if place.row >= 0 else -1


cdef inline int padded_width(int cols) noexcept nogil:
    """Rows whose length is a large power of two would all compete for the same cache lines."""
    return cols + 8 if cols % 64 == 0 else cols
