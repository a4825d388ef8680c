"""The exact viewshed that GIS calls R3: a line of its own to each cell, on squares and hexes.

The ground runs straight from each cell's center to its neighbors', so an even slope hides nothing.
Squares that touch at a corner are joined at the lower one's height, which closes a diagonal ridge.

Cover is what stands on the ground, in cells or on their sides. A line meets the cover that would
stop it in `shadowcast`, and passes if it is no lower than the top. It meets a cell's cover at a
whole step of its length, and sides and corners halfway between two steps.

Heights are integers, and are compared as exact fractions, so a line is the same from either end.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t

cdef enum:
    MOST_DIRECTIONS = 8
    CELLS_BETWEEN_INTERRUPTS = 1 << 14  # so that Ctrl-C works

cdef int64_t NO_GROUND = -(<int64_t>1 << 35)
OFF_MAP = NO_GROUND
# As cover, it is above every line. Twice the longest line times this still fits in 64 bits.
UNLIMITED = -NO_GROUND


# Axial coordinates, counted from the observer. On squares they are the row and the col.
cdef struct Axial:
    int64_t r
    int64_t q


# A cell of a wedge is `depth` steps outward and `place` steps along, from 0 to `depth`.
cdef struct Wedge:
    Axial outward
    Axial along


# From the observer to the cell at `depth` and `place`.
cdef struct Line:
    Wedge wedge
    int64_t depth
    int64_t place
    int64_t start_height
    int64_t end_height
    int64_t tallest  # cover that is taller than this is ignored


# A height of `total` / `parts`.
cdef struct Level:
    int64_t total
    int64_t parts


cdef inline Axial plus(Axial cell, Axial step, int64_t count) noexcept nogil:
    return Axial(cell.r + count * step.r, cell.q + count * step.q)


cdef inline int64_t cross(Axial first, Axial second) noexcept nogil:
    return first.r * second.q - first.q * second.r


cdef inline Wedge wedge_of(Axial outward, Axial along) noexcept nogil:
    cdef Wedge wedge
    wedge.outward = outward
    wedge.along = along
    return wedge


cdef inline Axial cell_at(Wedge wedge, int64_t depth, int64_t place) noexcept nogil:
    return plus(plus(Axial(0, 0), wedge.outward, depth), wedge.along, place)


cdef inline Level level_at(const Line* line, int64_t part, int64_t parts) noexcept nogil:
    """The line's height after `part` of `parts` of its length."""
    return Level(line.start_height * (parts - part) + line.end_height * part, parts)


cdef inline bint is_above(int64_t height, Level level) noexcept nogil:
    return height * level.parts > level.total


@cython.final
cdef class Viewshed:
    """What one observer sees from `eye` above the ground. Cells are counted from the observer.

    The planes need hold only the cells within two of the lines that are asked for. Their first row
    is `top`, and each row begins at the col that `lefts` has for it. `ground` is `OFF_MAP` where
    there is no cell. `side_masks` has a plane for each of `side_heights`. `steps` are the axial
    (r, q) of the directions, and `shift` is 1 if the observer is a hex in a shifted row or column.
    """

    cdef const int64_t[:, ::1] ground
    cdef const int64_t[:, ::1] cover
    cdef const uint8_t[:, :, ::1] side_masks
    cdef const int64_t[::1] side_heights
    cdef const int64_t[::1] lefts
    cdef int64_t top, eye, shift
    cdef bint is_hex, staggers_rows, staggers_cols
    cdef int directions
    cdef int[3][3] side_toward
    cdef Wedge[MOST_DIRECTIONS] wedges
    cdef int64_t highest_ground, highest_cover
    # Neighbors are mostly in the same wedge and behind the same ridge, so those are tried first.
    cdef int last_wedge
    cdef int64_t last_ridge

    def __init__(
        self,
        const int64_t[:, ::1] ground,
        const int64_t[:, ::1] cover,
        const uint8_t[:, :, ::1] side_masks,
        const int64_t[::1] side_heights,
        *,
        int64_t top,
        const int64_t[::1] lefts,
        int64_t eye,
        steps,
        bint staggers_rows,
        bint staggers_cols,
        int64_t shift,
    ):
        self.ground, self.cover = ground, cover
        self.side_masks, self.side_heights = side_masks, side_heights
        self.top, self.lefts, self.eye, self.shift = top, lefts, eye, shift
        self.staggers_rows, self.staggers_cols = staggers_rows, staggers_cols
        self.is_hex = staggers_rows or staggers_cols
        self.directions = len(steps)
        cdef Axial step, following
        cdef int side
        for side in range(self.directions):
            step.r, step.q = steps[side]
            following.r, following.q = steps[(side + 1) % self.directions]
            self.side_toward[step.r + 1][step.q + 1] = side
            if not self.is_hex and side % 2:  # a wedge of squares goes outward along an axis
                self.wedges[side] = wedge_of(following, plus(step, following, -1))
            else:
                self.wedges[side] = wedge_of(step, plus(following, step, -1))
        self.find_highest()

    cdef void find_highest(self) noexcept nogil:
        cdef int64_t ground = NO_GROUND
        cdef int64_t cover = NO_GROUND
        cdef Py_ssize_t row, col, layer
        for row in range(self.ground.shape[0]):
            for col in range(self.ground.shape[1]):
                ground = max(ground, self.ground[row, col])
                if self.cover[row, col]:
                    cover = max(cover, self.ground[row, col] + self.cover[row, col])
        for layer in range(self.side_heights.shape[0]):
            cover = max(cover, ground + self.side_heights[layer])
        self.highest_ground, self.highest_cover = ground, cover

    def sees(self, int64_t row, int64_t col, bint is_lit):
        """Whether one cell is seen. `is_lit` says that shadowcasting sees some part of it."""
        return self.is_seen(self.to_axial(row, col), is_lit)

    def scan(self, window, double radius, const uint8_t[::1] lit):
        """`sees` for a window's cells within `radius`. It and `lit` have a byte for each cell."""
        marks = bytearray(lit.shape[0])
        cdef uint8_t[::1] seen = marks
        cdef Py_ssize_t index = 0
        cdef int64_t top, left, bottom, right, row, col
        top, left, bottom, right = window
        cdef Axial cell
        with nogil:
            for row in range(top, bottom):
                for col in range(left, right):
                    cell = self.to_axial(row, col)
                    if self.is_within(cell, radius):
                        seen[index] = self.is_seen(cell, lit[index])
                    index += 1
                    if index % CELLS_BETWEEN_INTERRUPTS == 0:
                        with gil:
                            PyErr_CheckSignals()
        return marks

    # Cells

    cdef inline bint is_within(self, Axial cell, double radius) noexcept nogil:
        cdef int64_t third = cell.r + cell.q
        if self.is_hex:
            return max(cell.r, -cell.r, cell.q, -cell.q, third, -third) <= radius
        return cell.r * cell.r + cell.q * cell.q <= radius * radius

    cdef inline int64_t slant(self, int64_t lane, bint is_staggered) noexcept nogil:
        return (lane + self.shift) >> 1 if is_staggered else 0

    cdef inline Axial to_axial(self, int64_t row, int64_t col) noexcept nogil:
        return Axial(
            row - self.slant(col, self.staggers_cols), col - self.slant(row, self.staggers_rows)
        )

    cdef inline Py_ssize_t row_of(self, Axial cell) noexcept nogil:
        return cell.r + self.slant(cell.q, self.staggers_cols) - self.top

    cdef inline Py_ssize_t col_of(self, Axial cell) noexcept nogil:
        return cell.q + self.slant(cell.r, self.staggers_rows) - self.lefts[self.row_of(cell)]

    cdef inline int64_t ground_at(self, Axial cell) noexcept nogil:
        return self.ground[self.row_of(cell), self.col_of(cell)]

    cdef inline int64_t cover_at(self, Axial cell) noexcept nogil:
        return self.cover[self.row_of(cell), self.col_of(cell)]

    # Lines

    cdef inline Line line_to(self, Axial target) noexcept nogil:
        cdef Line line
        cdef int64_t turn
        while True:
            line.wedge = self.wedges[self.last_wedge]
            turn = cross(line.wedge.outward, line.wedge.along)  # 1 or -1
            line.depth = turn * cross(target, line.wedge.along)
            line.place = turn * cross(line.wedge.outward, target)
            if 0 <= line.place <= line.depth:
                break
            self.last_wedge = (self.last_wedge + 1) % self.directions
        line.start_height = self.ground_at(Axial(0, 0)) + self.eye
        line.end_height = self.ground_at(target) + self.eye
        line.tallest = -NO_GROUND
        return line

    cdef inline bint is_seen(self, Axial target, bint is_lit) noexcept nogil:
        cdef Line line = self.line_to(target)
        # Light has found a way past all tall cover to some part of this wall, if not to its center.
        if is_lit and self.cover_at(target) > self.eye:
            line.tallest = self.eye
        cdef int64_t lowest = min(line.start_height, line.end_height)
        if 0 < self.last_ridge < line.depth and self.meets_edge(
            &line, line.wedge, self.last_ridge, line.depth, line.place, False
        ):
            return False
        if lowest < self.highest_cover and self.meets_cover(&line, 1):
            if self.meets_cover(&line, -1):  # it may graze cover on one side
                return False
        return lowest >= self.highest_ground or not self.meets_ground(&line)

    # The ground

    cdef inline bint meets_ground(self, const Line* line) noexcept nogil:
        """The edges between centers form parallel lanes: three sets on hexes, four on squares."""
        cdef Axial outward = line.wedge.outward
        cdef Axial along = line.wedge.along
        cdef int64_t ridge = self.lane_met(line, line.wedge, line.depth, line.place, False)
        if ridge:
            self.last_ridge = ridge
            return True
        cdef Wedge slanted = wedge_of(outward, plus(along, outward, 1))
        cdef Wedge crossing = wedge_of(outward, plus(along, outward, -1))
        if self.lane_met(line, wedge_of(along, outward), line.place, line.depth, False):
            return True
        if self.lane_met(line, slanted, line.depth - line.place, line.place, not self.is_hex):
            return True
        if self.is_hex:
            return False
        return self.lane_met(line, crossing, line.depth + line.place, line.place, True) != 0

    cdef inline int64_t lane_met(
        self, const Line* line, Wedge axes, int64_t lanes, int64_t place, bint is_corner
    ) noexcept nogil:
        """The last lane whose ground is above the line, or 0.

        The target lies at `lanes` and `place` on these `axes`.
        """
        cdef int64_t lane
        for lane in range(lanes - 1, 0, -1):
            if self.meets_edge(line, axes, lane, lanes, place, is_corner):
                return lane
        return 0

    cdef inline bint meets_edge(
        self, const Line* line, Wedge axes, int64_t lane, int64_t lanes, int64_t place,
        bint is_corner,
    ) noexcept nogil:
        """Whether the ground is above the line where that crosses one lane."""
        cdef Level level = level_at(line, lane, lanes)
        cdef Axial cell = cell_at(axes, lane, place * lane // lanes)
        cdef int64_t beyond = place * lane % lanes
        cdef int64_t first = self.ground_at(cell)
        cdef int64_t second = self.ground_at(plus(cell, axes.along, 1)) if beyond else first
        if first == NO_GROUND and second != NO_GROUND:
            first = self.ground_past_edge(plus(cell, axes.along, 1), axes.along, 1)
        elif second == NO_GROUND and first != NO_GROUND:
            second = self.ground_past_edge(cell, axes.along, -1)
        if is_corner:
            return is_above(min(first, second), level)
        return first * (lanes - beyond) + second * beyond > level.total

    cdef inline int64_t ground_past_edge(self, Axial edge, Axial along, int inward) noexcept nogil:
        """In a notch of a hex map's edge, ground that falls toward the edge goes on falling."""
        cdef int64_t height = self.ground_at(edge)
        return height - max(self.ground_at(plus(edge, along, inward)) - height, 0)

    # Cover

    cdef inline bint meets_cover(self, const Line* line, int hand) noexcept nogil:
        """Follow the line, moved a hair toward higher places if `hand` is 1, or lower if -1."""
        cdef Axial source = Axial(0, 0)
        cdef Axial target
        cdef int64_t depth
        # How far the line lies along from the center of `source`, in 1 / `line.depth` of a cell.
        cdef int64_t offset = 0
        cdef bint moves_along
        for depth in range(1, line.depth + 1):
            moves_along = 2 * (offset + line.place) + (hand > 0) > line.depth
            target = plus(plus(source, line.wedge.outward, 1), line.wedge.along, moves_along)
            if depth < line.depth:
                if self.is_opaque(line, target, level_at(line, depth, line.depth)):
                    return True
            if self.is_hex:
                if self.is_hex_step_shut(line, depth, source, target, offset, moves_along, hand):
                    return True
            elif self.is_square_step_shut(line, depth, source, target, offset, moves_along, hand):
                return True
            offset += line.place - moves_along * line.depth
            source = target
        return False

    cdef inline bint is_square_step_shut(
        self, const Line* line, int64_t depth, Axial source, Axial target, int64_t offset,
        bint moves_along, int hand,
    ) noexcept nogil:
        cdef Level level = level_at(line, 2 * depth - 1, 2 * line.depth)
        if self.is_walled(line, source, target, level):
            return True
        if not moves_along:
            return False
        cdef Axial cut = plus(source, line.wedge.outward, 1)
        cdef Axial other = plus(source, line.wedge.along, 1)
        if 2 * offset + line.place + (hand > 0) > line.depth:
            cut, other = other, cut
        return self.is_detour_walled(line, source, cut, target, level) or (
            self.is_opaque(line, cut, level)
            and (
                self.is_opaque(line, other, level)
                or self.is_detour_walled(line, source, other, target, level)
            )
        )

    cdef inline bint is_hex_step_shut(
        self, const Line* line, int64_t depth, Axial source, Axial target, int64_t offset,
        bint moves_along, int hand,
    ) noexcept nogil:
        if not self.side_heights.shape[0]:
            return False
        cdef Level level = level_at(line, 2 * depth - 1, 2 * line.depth)
        cdef bint is_shut = self.is_walled(line, source, target, level)
        # The side between the two runs from a shoulder of `source`, a third of a step out, to its
        # tip at two thirds. A line that passes beyond either end cuts across a third hex.
        cdef int sign = 1 if moves_along else -1
        cdef int64_t drift = 2 * line.place - line.depth
        cdef Axial cut
        if 2 * sign * (6 * offset + drift) + sign * hand > 6 * line.depth:
            cut = plus(source, line.wedge.along, sign)
        elif 2 * sign * (6 * offset + 2 * drift) + sign * hand < 0:
            cut = plus(target, line.wedge.along, -sign)
        else:
            return is_shut
        return self.is_detour_walled(line, source, cut, target, level) or (
            is_shut and self.is_opaque(line, cut, level)
        )

    cdef inline bint is_opaque(self, const Line* line, Axial cell, Level level) noexcept nogil:
        cdef int64_t ground = self.ground_at(cell)
        cdef int64_t cover = self.cover_at(cell)
        if ground == NO_GROUND:  # as in shadowcasting, it counts as tall cover
            return line.tallest > self.eye
        return 0 < cover <= line.tallest and is_above(ground + cover, level)

    cdef inline bint is_detour_walled(
        self, const Line* line, Axial source, Axial by, Axial target, Level level
    ) noexcept nogil:
        return self.is_walled(line, source, by, level) or self.is_walled(line, by, target, level)

    cdef inline bint is_walled(
        self, const Line* line, Axial first, Axial second, Level level
    ) noexcept nogil:
        """A side stands on the higher of its two cells."""
        cdef Py_ssize_t layer
        cdef int64_t height
        for layer in range(self.side_heights.shape[0]):
            height = self.side_heights[layer]
            if height <= line.tallest and (
                self.has_side(layer, first, second) or self.has_side(layer, second, first)
            ):
                if is_above(max(self.ground_at(first), self.ground_at(second)) + height, level):
                    return True
        return False

    cdef inline bint has_side(self, Py_ssize_t layer, Axial cell, Axial toward) noexcept nogil:
        cdef int side = self.side_toward[toward.r - cell.r + 1][toward.q - cell.q + 1]
        return self.side_masks[layer, self.row_of(cell), self.col_of(cell)] >> side & 1
