"""Symmetric shadowcasting (after Albert Ford), on squares and hexes.

The view is cut into wedges, and each wedge into rows at growing depth. A cell is one unit of its
row. A clear cell is seen if the line to its center is not blocked, which is the same line from
either end. An opaque cell is seen if any of it is lit, so that a room shows all its walls.
"""

from cpython.bytearray cimport PyByteArray_AsString
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free

from tilewright._kernels.growth cimport grow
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


# The light that is still to be followed, between two slopes from some depth outward.
cdef struct Beam:
    int64_t depth
    Slope low
    Slope high


cdef struct Beams:
    Beam* waiting
    Py_ssize_t count
    Py_ssize_t capacity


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


cdef inline bint is_inside(const View* view, Spot spot) noexcept nogil:
    return 0 <= spot.row < view.rows and 0 <= spot.col < view.cols


cdef inline bint is_clear(const View* view, Spot spot) noexcept nogil:
    return view.clear[spot.row * view.row_stride + spot.col * view.col_stride] != 0


cdef inline void light(const View* view, Spot spot) noexcept nogil:
    view.seen[spot.row * view.seen_row_stride + spot.col * view.seen_col_stride] = True


cdef inline int64_t light_run(
    const View* view, int64_t depth, int64_t place, int64_t end, bint clear
) noexcept nogil:
    """Light cells from `place` while they are all `clear` or all not, and return where it stopped.

    This is the quick way through the middle of a row of squares that lies within the array.
    """
    cdef Spot spot = cell_at(view, depth, place)
    cdef const uint8_t* cell = view.clear + spot.row * view.row_stride + spot.col * view.col_stride
    cdef uint8_t* seen = view.seen + spot.row * view.seen_row_stride + spot.col
    cdef Py_ssize_t step = view.along.row * view.row_stride + view.along.col * view.col_stride
    cdef Py_ssize_t seen_step = view.along.row * view.seen_row_stride + view.along.col
    while place < end and (cell[0] != 0) == clear:
        seen[0] = True
        cell += step
        seen += seen_step
        place += 1
    return place


cdef inline int add_beam(Beams* beams, int64_t depth, Slope low, Slope high) except -1 nogil:
    if beams.count == beams.capacity:
        beams.waiting = <Beam*>grow(beams.waiting, &beams.capacity, beams.count + 1, sizeof(Beam))
    beams.waiting[beams.count].depth = depth
    beams.waiting[beams.count].low = low
    beams.waiting[beams.count].high = high
    beams.count += 1
    return 0


cdef int light_wedge(const View* view, Beams* beams) except -1 nogil:
    add_beam(beams, 1, Slope(0 if view.is_hex else -1, 1), Slope(1, 1))
    while beams.count:
        beams.count -= 1
        follow(view, beams, beams.waiting[beams.count])
    return 0


cdef inline int follow(const View* view, Beams* beams, Beam beam) except -1 nogil:
    """Follow a beam outward. Each part that passes before an opaque cell is left for later."""
    cdef int64_t depth = beam.depth
    cdef Slope low = beam.low
    cdef Slope high = beam.high
    cdef int64_t first, last, place, reach
    cdef bint clear, was_clear, is_plain, has_lit_center
    cdef Spot spot
    while depth <= view.radius:
        # The cells that the beam touches, with ties going inward.
        first = floor_divide(2 * depth * low.rise + low.run, 2 * low.run)
        last = -floor_divide(high.run - 2 * depth * high.rise, 2 * high.run)
        # The view is round on squares. One cell more still casts its shadow.
        reach = depth if view.is_hex else <int64_t>sqrt(view.radius * view.radius - depth * depth)
        first, last = max(first, -reach - 1), min(last, reach + 1)
        is_plain = (
            not view.is_hex
            and is_inside(view, cell_at(view, depth, first))
            and is_inside(view, cell_at(view, depth, last))
        )
        was_clear = False
        place = first
        while place <= last:
            spot = cell_at(view, depth, place)
            clear = is_inside(view, spot) and is_clear(view, spot)
            has_lit_center = (
                low.rise * depth <= place * low.run and place * high.run <= high.rise * depth
            )
            if is_inside(view, spot) and -reach <= place <= reach and (has_lit_center or not clear):
                light(view, spot)
            if clear != was_clear and place > first:
                if clear:
                    low = Slope(2 * place - 1, 2 * depth)
                else:
                    add_beam(beams, depth + 1, low, Slope(2 * place - 1, 2 * depth))
            was_clear = clear
            place += 1
            if is_plain and place < last:
                place = light_run(view, depth, place, last, clear)
        if not was_clear:
            break
        depth += 1
    return 0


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
    cdef Beams beams = Beams(NULL, 0, 0)
    cdef int wedge
    try:
        with nogil:
            for wedge in range(<int>HEX_WEDGES if is_hex else <int>SQUARE_WEDGES):
                aim(&view, wedge)
                light_wedge(&view, &beams)
    finally:
        free(beams.waiting)
    return seen


cdef inline void aim(View* view, int wedge) noexcept nogil:
    if view.is_hex:
        view.outward = spot_at(HEX_AXES[wedge][0], HEX_AXES[wedge][1])
        view.along.row = HEX_AXES[wedge + 1][0] - view.outward.row
        view.along.col = HEX_AXES[wedge + 1][1] - view.outward.col
    else:
        view.outward = spot_at(SQUARE_AXES[wedge][0], SQUARE_AXES[wedge][1])
        view.along = spot_at(SQUARE_AXES[wedge + 1][0], SQUARE_AXES[wedge + 1][1])
