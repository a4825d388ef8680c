# Steps, distances and straight lines on squares and hexes, in array coordinates.

from libc.stdlib cimport abs


# A heading points to one of the eight surrounding array positions. Odd ones are diagonal.
cdef enum:
    NORTH = 0
    NORTH_EAST = 1
    EAST = 2
    SOUTH_EAST = 3
    SOUTH = 4
    SOUTH_WEST = 5
    WEST = 6
    NORTH_WEST = 7
    HEADING_COUNT = 8

# Sets of headings, one bit each.
cdef enum:
    ALL_HEADINGS = 0xFF
    ORTHOGONAL_HEADINGS = 0x55

cdef extern from *:
    """
    static const int TW_ROW_STEP[8] = {-1, -1, 0, 1, 1, 1, 0, -1};
    static const int TW_COL_STEP[8] = {0, 1, 1, 1, 0, -1, -1, -1};
    static const int TW_HEADING_OF[3][3] = {{7, 0, 1}, {6, 0, 2}, {5, 4, 3}};
    """
    const int ROW_STEP "TW_ROW_STEP"[8]
    const int COL_STEP "TW_COL_STEP"[8]
    const int HEADING_OF "TW_HEADING_OF"[3][3]


cdef struct Lattice:
    int rows
    int cols
    bint staggers_rows  # pointy hexes
    bint staggers_cols  # flat hexes
    int shifted_parity  # the staggered rows or columns of this parity sit half a cell further on
    bint wraps_rows
    bint wraps_cols


cdef struct Pos:
    int row
    int col


# The shortest way from one position to another. Along a stagger it counts half cells.
cdef struct Offset:
    int down
    int right


# A straight line is an even mix of two kinds of step (Bresenham's method).
cdef struct Line:
    int steps
    int second_steps  # how many of them are of the second kind
    int error
    int shift  # whether the line stands on a shifted row or column now
    int[2] shift_change  # by kind of step
    int[2][2] headings  # by kind of step, then by shift


cdef inline int rotate(int heading, int eighths) noexcept nogil:
    return (heading + eighths) & 7


cdef inline int opposite(int heading) noexcept nogil:
    return rotate(heading, 4)


cdef inline bint is_diagonal(int heading) noexcept nogil:
    return heading & 1


cdef inline bint includes(unsigned int headings, int heading) noexcept nogil:
    return (headings >> heading) & 1


cdef inline int heading_of(int row_step, int col_step) noexcept nogil:
    return HEADING_OF[row_step + 1][col_step + 1]


cdef inline int sign(int value) noexcept nogil:
    return (value > 0) - (value < 0)


cdef inline bint same_pos(Pos first, Pos second) noexcept nogil:
    return first.row == second.row and first.col == second.col


cdef inline bint is_hex(const Lattice* lattice) noexcept nogil:
    return lattice.staggers_rows or lattice.staggers_cols


cdef inline bint wraps(const Lattice* lattice) noexcept nogil:
    return lattice.wraps_rows or lattice.wraps_cols


cdef inline bint on_map(const Lattice* lattice, Pos pos) noexcept nogil:
    return 0 <= pos.row < lattice.rows and 0 <= pos.col < lattice.cols


cdef inline Py_ssize_t index_of(const Lattice* lattice, Pos pos) noexcept nogil:
    return <Py_ssize_t>pos.row * lattice.cols + pos.col


cdef inline Pos pos_at(int row, int col) noexcept nogil:
    cdef Pos pos
    pos.row = row
    pos.col = col
    return pos


cdef inline Pos advance(Pos pos, int heading, int steps) noexcept nogil:
    """Go straight through the array, ignoring edges and seams."""
    return pos_at(pos.row + steps * ROW_STEP[heading], pos.col + steps * COL_STEP[heading])


cdef inline int wrap_index(int position, int size) noexcept nogil:
    return position + size * ((position < 0) - (position >= size))


cdef inline Pos beside(const Lattice* lattice, Pos pos, int heading) noexcept nogil:
    """The next position along `heading`. It is off the map at an edge that does not wrap."""
    pos = advance(pos, heading, 1)
    if lattice.wraps_rows:
        pos.row = wrap_index(pos.row, lattice.rows)
    if lattice.wraps_cols:
        pos.col = wrap_index(pos.col, lattice.cols)
    return pos


cdef inline int shift_of(const Lattice* lattice, Pos pos) noexcept nogil:
    """1 if `pos` is a hex in a shifted row or column, else 0."""
    if lattice.staggers_rows:
        return (pos.row & 1) == lattice.shifted_parity
    if lattice.staggers_cols:
        return (pos.col & 1) == lattice.shifted_parity
    return 0


cdef inline int shorter_way(int distance, int circumference) noexcept nogil:
    if 2 * distance > circumference:
        return distance - circumference
    if 2 * distance < -circumference:
        return distance + circumference
    return distance


cdef inline Offset offset_between(const Lattice* lattice, Pos start, Pos end) noexcept nogil:
    cdef Offset offset
    cdef int extra_shift = shift_of(lattice, end) - shift_of(lattice, start)
    offset.down = end.row - start.row
    offset.right = end.col - start.col
    if lattice.staggers_rows:
        offset.right = 2 * offset.right + extra_shift
    elif lattice.staggers_cols:
        offset.down = 2 * offset.down + extra_shift
    if lattice.wraps_rows:
        offset.down = shorter_way(offset.down, lattice.rows << lattice.staggers_cols)
    if lattice.wraps_cols:
        offset.right = shorter_way(offset.right, lattice.cols << lattice.staggers_rows)
    return offset


cdef inline int steps_across(const Lattice* lattice, Offset offset) noexcept nogil:
    """The fewest steps that cover `offset` on open ground, diagonals allowed."""
    cdef int down = abs(offset.down)
    cdef int right = abs(offset.right)
    if lattice.staggers_rows:
        return max(down, (down + right) >> 1)
    if lattice.staggers_cols:
        return max(right, (down + right) >> 1)
    return max(down, right)


cdef inline void set_square_step(Line* line, int kind, int row_step, int col_step) noexcept nogil:
    line.headings[kind][0] = line.headings[kind][1] = heading_of(row_step, col_step)
    line.shift_change[kind] = 0


cdef inline void set_hex_step(
    Line* line, const Lattice* lattice, int kind, int across, int half_cells
) noexcept nogil:
    """Define a step that crosses `across` staggered lines and goes `half_cells` along them."""
    cdef int shift, along
    line.shift_change[kind] = across != 0
    for shift in range(2):
        along = (half_cells + shift - (shift ^ line.shift_change[kind])) // 2
        if lattice.staggers_rows:
            line.headings[kind][shift] = heading_of(across, along)
        else:
            line.headings[kind][shift] = heading_of(along, across)


cdef inline bint plan_square_line(Line* line, Offset offset, bint four_way) noexcept nogil:
    """Choose the two kinds of step. Return whether the second kind wins ties."""
    cdef int down = abs(offset.down)
    cdef int right = abs(offset.right)
    if four_way:
        line.steps = down + right
        line.second_steps = down
        set_square_step(line, 0, 0, sign(offset.right))
        set_square_step(line, 1, sign(offset.down), 0)
    else:
        line.steps = max(down, right)
        line.second_steps = min(down, right)
        if down > right:
            set_square_step(line, 0, sign(offset.down), 0)
        else:
            set_square_step(line, 0, 0, sign(offset.right))
        set_square_step(line, 1, sign(offset.down), sign(offset.right))
    return offset.down > 0


cdef inline bint plan_hex_line(
    Line* line, const Lattice* lattice, Pos start, Offset offset
) noexcept nogil:
    """Choose the two kinds of step. Return whether the second kind wins ties."""
    cdef int across = offset.down if lattice.staggers_rows else offset.right
    cdef int along = offset.right if lattice.staggers_rows else offset.down
    cdef bint on_far_edge
    line.steps = steps_across(lattice, offset)
    if abs(along) >= abs(across):
        line.second_steps = abs(across)
        set_hex_step(line, lattice, 0, 0, 2 * sign(along))
        set_hex_step(line, lattice, 1, sign(across), sign(along))
        return across > 0
    line.second_steps = (abs(across) + along) // 2
    set_hex_step(line, lattice, 0, sign(across), -1)
    set_hex_step(line, lattice, 1, sign(across), 1)
    # A line down the zigzag edge of the map must lean inward.
    if lattice.staggers_rows:
        on_far_edge = start.col == lattice.cols - 1
    else:
        on_far_edge = start.row == lattice.rows - 1
    return not (along == 0 and line.shift and on_far_edge)


cdef inline void start_line(
    Line* line, const Lattice* lattice, Pos start, Pos end, bint four_way
) noexcept nogil:
    """Aim `line` from `start` to `end`. Ties fall so that both ways cross the same cells."""
    cdef Offset offset = offset_between(lattice, start, end)
    cdef bint second_wins_ties
    line.shift = shift_of(lattice, start)
    if is_hex(lattice):
        second_wins_ties = plan_hex_line(line, lattice, start, offset)
    else:
        second_wins_ties = plan_square_line(line, offset, four_way)
    line.error = line.steps - 1 + second_wins_ties


cdef inline int next_heading(Line* line) noexcept nogil:
    """Take one of the line's `steps` steps, and return its heading."""
    cdef int kind, heading
    line.error += 2 * line.second_steps
    kind = line.error >= 2 * line.steps
    line.error -= 2 * line.steps * kind
    heading = line.headings[kind][line.shift]
    line.shift ^= line.shift_change[kind]
    return heading
