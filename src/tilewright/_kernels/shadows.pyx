"""Symmetric shadowcasting (after Albert Ford), on squares and hexes.

The view is cut into wedges, and each wedge into rows at growing depth. A cell is one unit of its
row. A clear cell is seen if the line to its center is not blocked, which is the same line from
either end. An opaque cell is seen if any of it is lit, so that a room shows all its walls.
"""

from cpython.bytearray cimport PyByteArray_AsString
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t, uint64_t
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
    # On squares, how far the wedge stays within the array.
    int64_t deepest
    int64_t first_place
    int64_t last_place


cdef inline int64_t nearest_place(int64_t depth, int64_t rise, int64_t run) noexcept nogil:
    """The place that a slope crosses in a row, with a tie going up."""
    # No slope is below -1, so adding the depth keeps the division clear of negative numbers.
    return <int64_t>(<uint64_t>(2 * depth * (rise + run) + run) // <uint64_t>(2 * run)) - depth


cdef inline bint look_at(
    const View* view, bint is_hex, int64_t depth, int64_t place, bint is_lit
) noexcept nogil:
    """Say whether a cell is clear. Mark it seen if its center `is_lit`, or if it is opaque."""
    cdef int64_t row = depth * view.outward.row + place * view.along.row + view.eye.row
    cdef int64_t col = depth * view.outward.col + place * view.along.col
    col = view.eye.col + ((col + view.eye_shift) >> 1 if is_hex else col)
    if is_hex and not (0 <= row < view.rows and 0 <= col < view.cols):
        return False
    cdef bint clear = view.clear[row * view.row_stride + col * view.col_stride] != 0
    view.seen[row * view.seen_row_stride + col * view.seen_col_stride] |= is_lit | (not clear)
    return clear


cdef inline int add_beam(Beams* beams, int64_t depth, Slope low, Slope high) except -1 nogil:
    if beams.count == beams.capacity:
        beams.waiting = <Beam*>grow(beams.waiting, &beams.capacity, beams.count + 1, sizeof(Beam))
    beams.waiting[beams.count].depth = depth
    beams.waiting[beams.count].low = low
    beams.waiting[beams.count].high = high
    beams.count += 1
    return 0


cdef int light_wedge(const View* shared, Beams* beams) except -1 nogil:
    cdef View view = shared[0]  # a copy, which writes to `seen` cannot be suspected of changing
    add_beam(beams, 1, Slope(0 if view.is_hex else -1, 1), Slope(1, 1))
    while beams.count:
        beams.count -= 1
        if view.is_hex:  # as two calls, so that the compiler makes a loop for each
            follow(&view, True, beams, beams.waiting[beams.count])
        else:
            follow(&view, False, beams, beams.waiting[beams.count])
    return 0


cdef inline int follow(const View* view, bint is_hex, Beams* beams, Beam beam) except -1 nogil:
    """Follow a beam outward. Each part that passes before an opaque cell is left for later."""
    cdef int64_t depth = beam.depth
    cdef Slope low = beam.low
    cdef Slope high = beam.high
    cdef int64_t first, last, place, reach
    cdef double room
    cdef bint clear, was_clear, first_is_lit, last_is_lit
    while depth <= view.deepest:
        # The cells that the beam touches, with ties going inward.
        first = nearest_place(depth, low.rise, low.run)
        last = -nearest_place(depth, -high.rise, high.run)
        # The view is round on squares. What lies outside it can only shade what lies further out.
        if not is_hex:
            first, last = max(first, view.first_place), min(last, view.last_place)
            room = view.radius * view.radius - depth * depth
            if max(first * first, last * last) > room:
                reach = <int64_t>sqrt(room)
                first, last = max(first, -reach), min(last, reach)
        if first > last:
            break
        # Only the two end cells can have their centers outside the beam.
        first_is_lit = low.rise * depth <= first * low.run
        last_is_lit = last * high.run <= high.rise * depth
        was_clear = look_at(
            view, is_hex, depth, first, first_is_lit & (last_is_lit | (first < last))
        )
        for place in range(first + 1, last + 1):
            clear = look_at(view, is_hex, depth, place, last_is_lit | (place < last))
            if clear != was_clear:
                if clear:
                    low = Slope(2 * place - 1, 2 * depth)
                else:
                    add_beam(beams, depth + 1, low, Slope(2 * place - 1, 2 * depth))
                was_clear = clear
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


cdef inline int64_t room_toward(const View* view, int down, int right) noexcept nogil:
    """The cells between the eye and the array's edge, along a row or a column."""
    if down:
        return view.eye.row if down < 0 else view.rows - 1 - view.eye.row
    return view.eye.col if right < 0 else view.cols - 1 - view.eye.col


cdef inline void aim(View* view, int wedge) noexcept nogil:
    view.deepest = <int64_t>view.radius
    view.first_place = view.last_place = 0
    if view.is_hex:
        view.outward = spot_at(HEX_AXES[wedge][0], HEX_AXES[wedge][1])
        view.along.row = HEX_AXES[wedge + 1][0] - view.outward.row
        view.along.col = HEX_AXES[wedge + 1][1] - view.outward.col
    else:
        view.outward = spot_at(SQUARE_AXES[wedge][0], SQUARE_AXES[wedge][1])
        view.along = spot_at(SQUARE_AXES[wedge + 1][0], SQUARE_AXES[wedge + 1][1])
        view.deepest = min(view.deepest, room_toward(view, view.outward.row, view.outward.col))
        view.first_place = -room_toward(view, -view.along.row, -view.along.col)
        view.last_place = room_toward(view, view.along.row, view.along.col)
