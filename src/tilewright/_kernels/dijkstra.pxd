from tilewright._kernels.lattice cimport Lattice, Pos, wrap_index


# Each cell of a field links to the one that its cost came from: by a heading, or by one of these.
cdef enum:
    SOURCE = 8
    SETTLED = 16  # a flag beside the link
    NO_LINK = 15


# The part of the map that a field's arrays cover. It may run on across a seam.
cdef struct Bounds:
    int top
    int left
    int rows
    int cols


cdef inline Py_ssize_t slot_of(
    const Bounds* bounds, const Lattice* lattice, Pos pos
) noexcept nogil:
    """The index of `pos` in the field's arrays, or -1 outside them."""
    cdef int row = wrap_index(pos.row - bounds.top, lattice.rows)
    cdef int col = wrap_index(pos.col - bounds.left, lattice.cols)
    if row >= bounds.rows or col >= bounds.cols:
        return -1
    return <Py_ssize_t>row * bounds.cols + col


cdef inline int padded_width(int cols) noexcept nogil:
    """Rows whose length is a large power of two would all compete for the same cache lines."""
    return cols + 8 if cols % 64 == 0 else cols
