from tilewright._kernels.lattice cimport Lattice, Spot, wrapped


# Each cell of a field links to the one that its cost came from: by a heading, or by one of these.
cdef enum:
    SOURCE = 8
    SETTLED = 16  # a flag beside the link
    NO_LINK = 15


# The part of the map that a field's arrays cover. It may run on across a seam.
cdef struct Frame:
    int top
    int left
    int rows
    int cols


cdef inline Py_ssize_t place_in(
    const Frame* frame, const Lattice* lattice, Spot spot
) noexcept nogil:
    """The index of `spot` in the field's arrays, or -1 outside them."""
    cdef int row = wrapped(spot.row - frame.top, lattice.rows)
    cdef int col = wrapped(spot.col - frame.left, lattice.cols)
    if row >= frame.rows or col >= frame.cols:
        return -1
    return <Py_ssize_t>row * frame.cols + col


cdef inline int padded_width(int cols) noexcept nogil:
    """Rows whose length is a large power of two would all compete for the same cache lines."""
    return cols + 8 if cols % 64 == 0 else cols
