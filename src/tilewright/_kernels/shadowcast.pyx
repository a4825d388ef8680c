"""Symmetric shadowcasting (after Albert Ford), on squares and hexes.

The view is cut into wedges, and each wedge into rows at growing depth. A cell is one unit of its
row. A clear cell is seen if the line to its center is not blocked, which is the same line from
either end. An opaque cell is seen if any of it is lit, so that a room shows all its walls.

An opaque side is a segment between two corners, which is cut out of a beam on its way from one row
to the next. An opaque cell does not fill its corners, so each gap that would leave between it and
another opaque cell or side is closed.
"""

from cpython.bytearray cimport PyByteArray_AsString
from cpython.bytes cimport PyBytes_AsString
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free

from tilewright._kernels.lattice cimport Pos, pos_at
from tilewright._kernels.memory cimport make_room

cdef enum:
    SQUARE_WEDGES = 4
    HEX_WEDGES = 6
    FLAT_SOUTH_WEST = 4  # its number among the directions of flat hexes

# The way out through each wedge, as (down, right). Hexes count half cells to the right.
cdef int[SQUARE_WEDGES + 1][2] SQUARE_AXES = [[-1, 0], [0, 1], [1, 0], [0, -1], [-1, 0]]
cdef int[HEX_WEDGES + 1][2] HEX_AXES = [
    [-1, 1], [0, 2], [1, 1], [1, -1], [0, -2], [-1, -1], [-1, 1]
]
# How many directions clockwise from the way out a neighbor lies, by its change of depth and of
# place, each from -1 to 1. Two entries for hexes are no neighbors.
cdef int[3][3] SQUARE_TURNS = [[5, 4, 3], [6, 0, 2], [7, 0, 1]]
cdef int[3][3] HEX_TURNS = [[4, 3, 0], [5, 0, 2], [0, 0, 1]]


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


# A cell of a wedge.
cdef struct Cell:
    int64_t depth
    int64_t place


# Where cells lie in an array's bytes.
cdef struct Strides:
    Py_ssize_t row_stride
    Py_ssize_t col_stride
    # On squares, the eye's index, and what a step deeper into the wedge or along a row adds.
    Py_ssize_t eye
    Py_ssize_t outward
    Py_ssize_t along


cdef struct View:
    const uint8_t* clear  # the cell at the window's top left
    uint8_t* seen
    const uint8_t* opaque_sides  # laid out as `seen` is, or null if there are none
    Strides clear_strides
    Strides seen_strides
    int rows
    int cols
    Pos eye
    double radius
    bint is_hex
    bint is_flat
    int eye_shift
    int wedge
    Pos outward  # one step deeper into the wedge
    Pos along  # one step along a row
    # On squares, how far the wedge stays within the array.
    int64_t deepest
    int64_t first_place
    int64_t last_place


cdef inline int64_t nearest_place(int64_t depth, int64_t rise, int64_t run) noexcept nogil:
    """The place that a slope crosses in a row, with a tie going up."""
    # No slope is below -1, so adding the depth keeps the division clear of negative numbers.
    return <int64_t>(<uint64_t>(2 * depth * (rise + run) + run) // <uint64_t>(2 * run)) - depth


cdef inline bint is_below(Slope first, Slope second) noexcept nogil:
    return first.rise * second.run < second.rise * first.run


cdef inline int64_t row_of(const View* view, int64_t depth, int64_t place) noexcept nogil:
    return view.eye.row + depth * view.outward.row + place * view.along.row


cdef inline int64_t col_of(
    const View* view, bint is_hex, int64_t depth, int64_t place
) noexcept nogil:
    cdef int64_t right = depth * view.outward.col + place * view.along.col
    return view.eye.col + ((right + view.eye_shift) >> 1 if is_hex else right)


cdef inline bint is_in_window(
    const View* view, bint is_hex, int64_t depth, int64_t place
) noexcept nogil:
    return (
        0 <= row_of(view, depth, place) < view.rows
        and 0 <= col_of(view, is_hex, depth, place) < view.cols
    )


cdef inline Py_ssize_t index_in(
    const View* view, const Strides* strides, bint is_hex, int64_t depth, int64_t place
) noexcept nogil:
    if is_hex:
        return (
            row_of(view, depth, place) * strides.row_stride
            + col_of(view, True, depth, place) * strides.col_stride
        )
    return strides.eye + depth * strides.outward + place * strides.along


cdef inline bint is_opaque(
    const View* view, bint is_hex, int64_t depth, int64_t place
) noexcept nogil:
    if is_hex and not is_in_window(view, True, depth, place):
        return True
    return not view.clear[index_in(view, &view.clear_strides, is_hex, depth, place)]


cdef inline bint look_at(
    const View* view, bint is_hex, int64_t depth, int64_t place, bint is_lit
) noexcept nogil:
    """Say whether a cell is clear. Mark it seen if its center `is_lit`, or if it is opaque."""
    if is_hex and not is_in_window(view, True, depth, place):
        return False
    cdef bint clear = not is_opaque(view, is_hex, depth, place)
    if is_lit or not clear:
        view.seen[index_in(view, &view.seen_strides, is_hex, depth, place)] = True
    return clear


cdef inline int64_t light_run(
    const View* view, int64_t depth, int64_t place, int64_t end, bint clear
) noexcept nogil:
    """Mark lit squares up to `end` while they are as `clear` says. Return where that stopped.

    This is the fast path of `look_at`, which most squares take.
    """
    cdef Py_ssize_t cell = index_in(view, &view.clear_strides, False, depth, place)
    cdef Py_ssize_t mark = index_in(view, &view.seen_strides, False, depth, place)
    while place < end and (view.clear[cell] != 0) == clear:
        view.seen[mark] = True
        cell += view.clear_strides.along
        mark += view.seen_strides.along
        place += 1
    return place


cdef inline bint is_behind_diagonal_wall(
    const View* view, int64_t depth, int64_t place, int sign
) noexcept nogil:
    """Whether a square is clear, and both its neighbors toward the eye are opaque.

    `sign` is the sign of `place`. An opaque square there is still seen, as the corner of a room.
    """
    return (
        is_opaque(view, False, depth - 1, place)
        and is_opaque(view, False, depth, place - sign)
        and not is_opaque(view, False, depth, place)
    )


cdef inline int add_beam(Beams* beams, int64_t depth, Slope low, Slope high) except -1 nogil:
    make_room(&beams.waiting, &beams.capacity, beams.count + 1, sizeof(Beam))
    beams.waiting[beams.count].depth = depth
    beams.waiting[beams.count].low = low
    beams.waiting[beams.count].high = high
    beams.count += 1
    return 0


cdef inline bint has_opaque_side(const View* view, Cell cell, Cell toward) noexcept nogil:
    """Whether a cell's own mask has the side that it shares with a neighbor."""
    if not is_in_window(view, view.is_hex, cell.depth, cell.place):
        return False
    cdef Py_ssize_t index = index_in(view, &view.seen_strides, view.is_hex, cell.depth, cell.place)
    cdef int64_t deeper = toward.depth - cell.depth + 1
    cdef int64_t along = toward.place - cell.place + 1
    cdef int side
    if not view.is_hex:
        side = (2 * view.wedge + SQUARE_TURNS[deeper][along]) % 8
    elif view.is_flat:  # exchanging the axes reverses the directions, and NE becomes SW
        side = (FLAT_SOUTH_WEST + 12 - view.wedge - HEX_TURNS[deeper][along]) % 6
    else:
        side = (view.wedge + HEX_TURNS[deeper][along]) % 6
    return view.opaque_sides[index] >> side & 1


cdef inline bint is_walled(const View* view, Cell first, Cell second) noexcept nogil:
    return has_opaque_side(view, first, second) or has_opaque_side(view, second, first)


cdef inline int shade(Beams* beams, Beam* beam, Slope start, Slope end) except -1 nogil:
    """Take the slopes between two out of a beam. Its part below them is left for later."""
    if is_below(end, start):
        start, end = end, start
    if is_below(beam.low, end) and is_below(start, beam.high) and is_below(beam.low, beam.high):
        if is_below(beam.low, start):
            add_beam(beams, beam.depth, beam.low, start)
        beam.low = end
    return 0


cdef int shade_square(const View* view, Beams* beams, Beam* beam, Cell cell) except -1 nogil:
    """Stop the light that meets an opaque side between the last row and this square."""
    cdef Cell front = Cell(cell.depth - 1, cell.place)
    cdef int64_t run = 2 * cell.depth - 1
    if is_walled(view, front, cell):
        shade(beams, beam, Slope(2 * cell.place - 1, run), Slope(2 * cell.place + 1, run))
    if cell.place == 0:
        return 0
    # Light from the diagonal neighbor passes their corner on one side or the other.
    cdef int sign = 1 if cell.place > 0 else -1
    cdef Cell source = Cell(cell.depth - 1, cell.place - sign)
    cdef Cell inner = Cell(cell.depth, cell.place - sign)
    cdef bint inner_is_shut = is_walled(view, source, inner) or is_walled(view, inner, cell)
    cdef bint front_is_shut = is_walled(view, source, front) or is_walled(view, front, cell)
    cdef bint is_sealed = (
        is_walled(view, source, cell)
        or (inner_is_shut and is_opaque(view, False, front.depth, front.place))
        or (front_is_shut and is_opaque(view, False, inner.depth, inner.place))
    )
    cdef int64_t rise = 2 * cell.place - sign
    if inner_is_shut or is_sealed:
        shade(beams, beam, Slope(rise, run + 1), Slope(rise, run))
    if front_is_shut or is_sealed:
        shade(beams, beam, Slope(rise, run), Slope(rise, run - 1))
    return 0


cdef int shade_hex(const View* view, Beams* beams, Beam* beam, Cell cell) except -1 nogil:
    """`shade_square` for a hex, which has two neighbors in the last row. Slopes count sixths."""
    cdef int64_t rise = 6 * cell.place
    cdef int64_t run = 6 * cell.depth
    cdef Slope tip = Slope(rise - 2, run - 4)  # the corner that it shares with both
    cdef Slope shoulder
    cdef Cell source, other_source, beside
    cdef bint is_shut
    cdef int sign
    for sign in range(-1, 2, 2):
        source = Cell(cell.depth - 1, cell.place - (sign < 0))
        other_source = Cell(cell.depth - 1, cell.place - (sign > 0))
        beside = Cell(cell.depth, cell.place + sign)
        shoulder = Slope(rise - 1 + 3 * sign, run - 2)  # shared with `source` and `beside`
        is_shut = is_walled(view, source, cell)
        if is_shut:
            shade(beams, beam, tip, shoulder)
        if is_walled(view, beside, cell) or (
            is_shut and is_opaque(view, True, beside.depth, beside.place)
        ):
            shade(beams, beam, shoulder, Slope(rise + 3 * sign, run))
        if is_walled(view, source, other_source) or (
            is_shut and is_opaque(view, True, other_source.depth, other_source.place)
        ):
            shade(beams, beam, tip, Slope(rise - 3, run - 6))
    return 0


cdef int shade_row(const View* view, Beams* beams, Beam* beam) except -1 nogil:
    """Cut the opaque sides before its next row out of a beam. It may be left with no width."""
    cdef int64_t first = nearest_place(beam.depth, beam.low.rise, beam.low.run)
    cdef int64_t last = -nearest_place(beam.depth, -beam.high.rise, beam.high.run)
    cdef int64_t place
    if view.is_hex:  # light may cut across a hex beside those that it ends in
        for place in range(first - 1, last + 2):
            shade_hex(view, beams, beam, Cell(beam.depth, place))
    else:
        for place in range(max(first, view.first_place), min(last, view.last_place) + 1):
            shade_square(view, beams, beam, Cell(beam.depth, place))
    return 0


cdef int light_wedge(const View* shared, Beams* beams) except -1 nogil:
    cdef View view = shared[0]  # a local copy, so writes to `seen` cannot alias it
    cdef Beam beam
    add_beam(beams, 1, Slope(0 if view.is_hex else -1, 1), Slope(1, 1))
    while beams.count:
        beams.count -= 1
        beam = beams.waiting[beams.count]
        if view.opaque_sides != NULL and beam.depth <= view.deepest:
            shade_row(shared, beams, &beam)
            if not is_below(beam.low, beam.high):
                continue
        if view.is_hex:  # as two calls, so that the compiler makes a loop for each
            scan_beam(&view, True, beams, beam)
        else:
            scan_beam(&view, False, beams, beam)
    return 0


cdef inline int scan_beam(const View* view, bint is_hex, Beams* beams, Beam beam) except -1 nogil:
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
            # Within the beam the last row was clear, so only an end can be behind a diagonal wall.
            if first <= last and last > 0 and is_behind_diagonal_wall(view, depth, last, 1):
                high = Slope(2 * last - 1, 2 * depth)
                last -= 1
            if first <= last and first < 0 and is_behind_diagonal_wall(view, depth, first, -1):
                low = Slope(2 * first + 1, 2 * depth)
                first += 1
        if first > last:
            break
        # Only the two end cells can have their centers outside the beam.
        first_is_lit = low.rise * depth <= first * low.run
        last_is_lit = last * high.run <= high.rise * depth
        was_clear = look_at(
            view, is_hex, depth, first, first_is_lit & (last_is_lit | (first < last))
        )
        place = first
        while place < last:
            place = place + 1 if is_hex else light_run(view, depth, place + 1, last, was_clear)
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
        if view.opaque_sides != NULL:  # they must be cut out before each row
            return add_beam(beams, depth, low, high)
    return 0


def cast_shadows(
    const uint8_t[:, :] clear,
    bytes opaque_sides,
    (int, int) eye,
    double radius,
    bint is_hex,
    bint is_flat,
    int shift,
):
    """Which cells of `clear` are seen from `eye`, as a byte for each in reading order.

    `opaque_sides` is None, or in the same order a mask of each cell's sides that stop sight.
    `shift` is 1 if the eye is a hex in a shifted row or column. Beyond the array all is opaque.
    """
    seen = bytearray(clear.shape[0] * clear.shape[1])
    cdef View view
    # Flat hexes are pointy ones with the axes exchanged.
    view.clear = &clear[0, 0]
    view.rows, view.cols = clear.shape[is_flat], clear.shape[1 - is_flat]
    view.clear_strides = Strides(clear.strides[is_flat], clear.strides[1 - is_flat], 0, 0, 0)
    view.seen = <uint8_t*>PyByteArray_AsString(seen)
    view.opaque_sides = NULL
    if opaque_sides is not None:
        view.opaque_sides = <const uint8_t*>PyBytes_AsString(opaque_sides)
    if is_flat:
        view.seen_strides = Strides(1, view.rows, 0, 0, 0)
    else:
        view.seen_strides = Strides(view.cols, 1, 0, 0, 0)
    view.eye = pos_at(eye[1], eye[0]) if is_flat else pos_at(eye[0], eye[1])
    view.radius = radius
    view.is_hex = is_hex
    view.is_flat = is_flat
    view.eye_shift = shift
    view.seen[eye[0] * clear.shape[1] + eye[1]] = True
    cdef Beams beams = Beams(NULL, 0, 0)
    cdef int wedge
    try:
        with nogil:
            for wedge in range(<int>HEX_WEDGES if is_hex else <int>SQUARE_WEDGES):
                select_wedge(&view, wedge)
                light_wedge(&view, &beams)
    finally:
        free(beams.waiting)
    return seen


cdef inline int64_t room_toward(const View* view, int down, int right) noexcept nogil:
    """The cells between the eye and the array's edge, along a row or a column."""
    if down:
        return view.eye.row if down < 0 else view.rows - 1 - view.eye.row
    return view.eye.col if right < 0 else view.cols - 1 - view.eye.col


cdef inline void orient_layout(const View* view, Strides* strides) noexcept nogil:
    strides.eye = view.eye.row * strides.row_stride + view.eye.col * strides.col_stride
    strides.outward = view.outward.row * strides.row_stride + view.outward.col * strides.col_stride
    strides.along = view.along.row * strides.row_stride + view.along.col * strides.col_stride


cdef inline void select_wedge(View* view, int wedge) noexcept nogil:
    view.wedge = wedge
    view.deepest = <int64_t>view.radius
    view.first_place = view.last_place = 0
    if view.is_hex:
        view.outward = pos_at(HEX_AXES[wedge][0], HEX_AXES[wedge][1])
        view.along.row = HEX_AXES[wedge + 1][0] - view.outward.row
        view.along.col = HEX_AXES[wedge + 1][1] - view.outward.col
    else:
        view.outward = pos_at(SQUARE_AXES[wedge][0], SQUARE_AXES[wedge][1])
        view.along = pos_at(SQUARE_AXES[wedge + 1][0], SQUARE_AXES[wedge + 1][1])
        view.deepest = min(view.deepest, room_toward(view, view.outward.row, view.outward.col))
        view.first_place = -room_toward(view, -view.along.row, -view.along.col)
        view.last_place = room_toward(view, view.along.row, view.along.col)
        orient_layout(view, &view.clear_strides)
        orient_layout(view, &view.seen_strides)
