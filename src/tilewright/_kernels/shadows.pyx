"""Symmetric shadowcasting (after Albert Ford), on squares and hexes.

The view is cut into wedges, and each wedge into rows at growing depth. A cell is one unit of its
row. A clear cell is seen if the line to its center is not blocked, which is the same line from
either end. An opaque cell is seen if any of it is lit, so that a room shows all its walls.
"""

from cpython.bytearray cimport PyByteArray_AsString
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t

from tilewright._kernels.lattice cimport Spot, spot_at

cdef enum:
    SQUARE_WEDGES = 4
    HEX_WEDGES = 6

# The way out through each wedge, as (down, right). Hexes count half cells to the right.
cdef int[SQUARE_WEDGES + 1][2] SQUARE_AXES = [[-1, 0], [0, 1], [1, 0], [0, -1], [-1, 0]]
cdef int[HEX_WEDGES + 1][2] HEX_AXES = [
    [-1, 1], [0, 2], [1, 1], [1, -1], [0, -2], [-1, -1], [-1, 1]
]


# A slope is a cell's place in its row over the row's depth.
cdef struct Slope:
    int64_t rise
    int64_t run


cdef struct View:
    const uint8_t* clear  # the cell at the window's top left
    Py_ssize_t row_stride
    Py_ssize_t col_stride
    uint8_t* seen
    Py_ssize_t seen_row_stride
    Py_ssize_t seen_col_stride
    int rows
    int cols
    Spot eye
    double radius
    bint is_hex
    int eye_shift
    Spot outward  # one step deeper into the wedge
    Spot along  # one step along a row


cdef inline int64_t floor_divide(int64_t value, int64_t divisor) noexcept nogil:
    return value // divisor - (value % divisor < 0)


cdef inline Spot cell_at(const View* view, int64_t depth, int64_t place) noexcept nogil:
    cdef int down = depth * view.outward.row + place * view.along.row
    cdef int right = depth * view.outward.col + place * view.along.col
    if view.is_hex:
        right = (right + view.eye_shift) >> 1
    return spot_at(view.eye.row + down, view.eye.col + right)


cdef void cast(const View* shared, int64_t depth, Slope low, Slope high) noexcept nogil:
    """Light the part of a wedge between two slopes, from `depth` outward."""
    cdef View view = shared[0]  # a copy, which writes to `seen` cannot be suspected of changing
    cdef int64_t first, last, place, reach
    cdef bint is_clear, was_clear, is_inside
    cdef Spot spot
    while depth <= view.radius:
        # The cells that the beam touches, with ties going inward.
        first = floor_divide(2 * depth * low.rise + low.run, 2 * low.run)
        last = -floor_divide(high.run - 2 * depth * high.rise, 2 * high.run)
        # The view is round on squares. One cell more still casts its shadow.
        reach = depth if view.is_hex else <int64_t>sqrt(view.radius * view.radius - depth * depth)
        first, last = max(first, -reach - 1), min(last, reach + 1)
        was_clear = False
        for place in range(first, last + 1):
            spot = cell_at(&view, depth, place)
            is_inside = <unsigned int>spot.row < <unsigned int>view.rows and (
                <unsigned int>spot.col < <unsigned int>view.cols
            )
            is_clear = is_inside and (
                view.clear[spot.row * view.row_stride + spot.col * view.col_stride] != 0
            )
            if is_inside and -reach <= place <= reach and (
                not is_clear
                or first < place < last
                or low.rise * depth <= place * low.run and place * high.run <= high.rise * depth
            ):
                view.seen[spot.row * view.seen_row_stride + spot.col * view.seen_col_stride] = True
            if is_clear != was_clear and place > first:
                if is_clear:
                    low = Slope(2 * place - 1, 2 * depth)
                else:
                    cast(shared, depth + 1, low, Slope(2 * place - 1, 2 * depth))
            was_clear = is_clear
        if not was_clear:
            return
        depth += 1


def cast_shadows(
    const uint8_t[:, :] clear, (int, int) eye, double radius, bint is_hex, bint is_flat, int shift
):
    """Which cells of `clear` are seen from `eye`, as a byte for each in reading order.

    `shift` is 1 if the eye is a hex in a shifted row or column. Beyond the array all is opaque.
    """
    seen = bytearray(clear.shape[0] * clear.shape[1])
    cdef View view
    # Flat hexes are pointy ones with the axes exchanged.
    view.clear = &clear[0, 0]
    view.rows, view.cols = clear.shape[is_flat], clear.shape[1 - is_flat]
    view.row_stride, view.col_stride = clear.strides[is_flat], clear.strides[1 - is_flat]
    view.seen = <uint8_t*>PyByteArray_AsString(seen)
    view.seen_row_stride = 1 if is_flat else clear.shape[1]
    view.seen_col_stride = clear.shape[1] if is_flat else 1
    view.eye = spot_at(eye[1], eye[0]) if is_flat else spot_at(eye[0], eye[1])
    view.radius = radius
    view.is_hex = is_hex
    view.eye_shift = shift
    view.seen[eye[0] * clear.shape[1] + eye[1]] = True
    cdef int wedge
    with nogil:
        for wedge in range(<int>HEX_WEDGES if is_hex else <int>SQUARE_WEDGES):
            if is_hex:
                view.outward = spot_at(HEX_AXES[wedge][0], HEX_AXES[wedge][1])
                view.along.row = HEX_AXES[wedge + 1][0] - view.outward.row
                view.along.col = HEX_AXES[wedge + 1][1] - view.outward.col
                cast(&view, 1, Slope(0, 1), Slope(1, 1))
            else:
                view.outward = spot_at(SQUARE_AXES[wedge][0], SQUARE_AXES[wedge][1])
                view.along = spot_at(SQUARE_AXES[wedge + 1][0], SQUARE_AXES[wedge + 1][1])
                cast(&view, 1, Slope(-1, 1), Slope(1, 1))
    return seen
