"""Which steps are legal, and what they cost. Every search reads this graph."""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from tilewright._kernels.lattice cimport (
    ALL_HEADINGS, EAST, HEADING_COUNT, NORTH, NORTH_EAST, NORTH_WEST, ORTHOGONAL_HEADINGS, SOUTH,
    SOUTH_EAST, SOUTH_WEST, WEST, Lattice, Pos, advance, beside, includes, index_of, is_diagonal,
    is_hex, on_map, opposite, pos_at, rotate, shift_of
)

cimport cython

import numpy as np

RULES = {"clear": BOTH_FREE, "corner": ONE_FREE, "always": ALWAYS, "never": NEVER}


cdef inline uint8_t permitted_headings(
    DiagonalRule rule, uint8_t free, uint8_t open_left, uint8_t open_right
) noexcept nogil:
    """Apply the diagonal rule to all eight headings at once.

    `free` holds the headings of the free cells around. `open_left` and `open_right` hold the
    diagonals whose L-shaped detour on that side crosses no closed side.
    """
    cdef uint8_t left = (free << 1 | free >> 7) & open_left
    cdef uint8_t right = (free >> 1 | free << 7) & open_right
    if rule == BOTH_FREE:
        return ORTHOGONAL_HEADINGS | (left & right)
    if rule == ONE_FREE:
        return ORTHOGONAL_HEADINGS | left | right
    if rule == ALWAYS:
        return ORTHOGONAL_HEADINGS | open_left | open_right
    return ORTHOGONAL_HEADINGS


@cython.final
cdef class StepGraph:
    """A mask of legal exits for each cell, over planes of entry costs.

    The caller owns the planes. After changing them it calls `scan_rows` on the changed rows, then
    `update_exits` on the changed cells and their neighbors. An infinite cost forbids entry.
    """

    def __init__(self, Lattice lattice, headings_by_shift, rule, diagonal_cost, costs):
        self.lattice = lattice
        self.headings_by_shift[0], self.headings_by_shift[1] = headings_by_shift
        # A hex step that looks diagonal in the array passes no corner.
        self.rule = ALWAYS if is_hex(&lattice) else RULES[rule]
        self.diagonal_cost = diagonal_cost
        for heading in range(HEADING_COUNT):
            self.cell_steps[heading] = index_of(&lattice, advance(pos_at(0, 0), heading, 1))
        self.costs = costs.reshape(-1)
        self.free = np.empty(costs.size, np.uint8)
        self.exits = np.empty(costs.size, np.uint8)
        self.cheapest_in_row = np.empty(lattice.rows)
        self.highest_in_row = np.empty(lattice.rows)

    def use_side_costs(self, rows, table):
        """Set costs by the side entered: `rows` gives each its row of `table`, or 0."""
        self.side_cost_rows = rows.reshape(-1)
        self.side_costs = table
        self.has_side_costs = True

    def use_closed_sides(self, entries, exits):
        """Close some sides: each plane holds the sides by which a cell is not entered, or left."""
        self.closed_entries = entries.reshape(-1)
        self.closed_exits = exits.reshape(-1)
        self.has_closed_sides = True

    def use_bridges(self, headings):
        """Let some diagonals from each cell pass blocked cells. Both ends must have the heading."""
        self.bridges = headings.reshape(-1)
        self.has_bridges = True

    def is_free(self, int row, int col):
        """Whether the cell has a finite cost from some side. Closed sides do not count."""
        return self.free[index_of(&self.lattice, pos_at(row, col))] != 0

    @property
    def cheapest_step(self):
        return cheapest_step(self)

    @property
    def has_plain_steps(self):
        return has_plain_steps(self)

    @property
    def exit_masks(self):
        return np.asarray(self.exits).reshape(self.lattice.rows, self.lattice.cols)

    @property
    def free_cells(self):
        return np.asarray(self.free).view(bool).reshape(self.lattice.rows, self.lattice.cols)

    def scan_rows(self, row_spans):
        """Find the free cells of these rows, and the range of costs over the whole map.

        The range is kept by row so that it narrows again after an edit is undone. A router then
        answers exactly as a new one would.
        """
        cdef int row, top, bottom
        cdef double cheapest = INFINITY
        cdef double highest = 0
        for top, bottom in row_spans:
            with nogil:
                for row in range(top, bottom):
                    self.scan_row(row)
        with nogil:
            for row in range(self.lattice.rows):
                cheapest = min(cheapest, self.cheapest_in_row[row])
                highest = max(highest, self.highest_in_row[row])
        self.cheapest = cheapest
        self.is_uniform = cheapest == highest

    cdef void scan_row(self, int row) noexcept nogil:
        cdef Py_ssize_t first = index_of(&self.lattice, pos_at(row, 0))
        cdef Py_ssize_t cell
        cdef double cost
        cdef double cheapest = INFINITY
        cdef double highest = 0
        cdef int heading
        for cell in range(first, first + self.lattice.cols):
            cost = self.costs[cell]
            # A cell whose sides differ counts as infinite here, so that the map is not uniform.
            if self.has_side_costs and self.side_cost_rows[cell]:
                highest = INFINITY
                cost = INFINITY
                for heading in range(HEADING_COUNT):
                    cost = min(cost, entry_cost(self, cell, heading))
            if self.has_closed_sides and self.closed_entries[cell] | self.closed_exits[cell]:
                highest = INFINITY
            self.free[cell] = cost < INFINITY
            cheapest = min(cheapest, cost)
            highest = max(highest, cost if cost < INFINITY else 0)
        if self.has_bridges:
            for cell in range(first, first + self.lattice.cols):
                if self.bridges[cell]:
                    highest = INFINITY
        self.cheapest_in_row[row] = cheapest
        self.highest_in_row[row] = highest

    def update_exits(self, int top, int left, int bottom, int right):
        """Compute the exits of every cell in a window."""
        cdef int row, col
        cdef int last_row = self.lattice.rows - 1
        cdef int last_col = self.lattice.cols - 1
        cdef bint plain
        with nogil:
            for row in range(top, bottom):
                plain = 0 < row < last_row and INFINITY > max(
                    self.highest_in_row[row - 1],
                    self.highest_in_row[row],
                    self.highest_in_row[row + 1],
                )
                if plain:
                    self.update_plain_run(row, max(left, 1), min(right, last_col))
                for col in range(left, right):
                    if not plain or col == 0 or col == last_col:
                        self.exits[index_of(&self.lattice, pos_at(row, col))] = (
                            self.exits_of(pos_at(row, col))
                        )

    cdef void update_plain_run(self, int row, int left, int right) noexcept nogil:
        """The fast path of `exits_of`, away from edges, side costs and closed sides."""
        cdef uint8_t[::1] free = self.free
        cdef uint8_t[::1] exits = self.exits
        cdef DiagonalRule rule = self.rule
        cdef Py_ssize_t cols = self.lattice.cols
        cdef Py_ssize_t first = row * cols
        cdef uint8_t even = self.headings_by_shift[shift_of(&self.lattice, pos_at(row, 0))]
        cdef uint8_t odd = self.headings_by_shift[shift_of(&self.lattice, pos_at(row, 1))]
        cdef Py_ssize_t cell
        cdef int col
        cdef uint8_t around
        for col in range(left, right):
            cell = first + col
            around = (
                free[cell - cols] << NORTH
                | free[cell - cols + 1] << NORTH_EAST
                | free[cell + 1] << EAST
                | free[cell + cols + 1] << SOUTH_EAST
                | free[cell + cols] << SOUTH
                | free[cell + cols - 1] << SOUTH_WEST
                | free[cell - 1] << WEST
                | free[cell - cols - 1] << NORTH_WEST
            )
            around &= permitted_headings(rule, around, ALL_HEADINGS, ALL_HEADINGS)
            exits[cell] = around & (odd if col & 1 else even) & -free[cell]

    cdef uint8_t exits_of(self, Pos pos) noexcept nogil:
        cdef uint8_t free = 0
        cdef uint8_t enterable = 0
        cdef uint8_t open_left = ALL_HEADINGS
        cdef uint8_t open_right = ALL_HEADINGS
        cdef int heading
        cdef Pos target
        cdef Py_ssize_t cell
        if not self.free[index_of(&self.lattice, pos)]:
            return 0
        for heading in range(HEADING_COUNT):
            target = beside(&self.lattice, pos, heading)
            if not on_map(&self.lattice, target):
                continue
            cell = index_of(&self.lattice, target)
            free |= self.free[cell] << heading
            if entry_cost(self, cell, heading) == INFINITY or self.is_closed(pos, heading):
                continue
            enterable |= 1 << heading
            if self.has_closed_sides and is_diagonal(heading) and not is_hex(&self.lattice):
                if not self.is_detour_open(pos, rotate(heading, -1), rotate(heading, 1)):
                    open_left ^= 1 << heading
                if not self.is_detour_open(pos, rotate(heading, 1), rotate(heading, -1)):
                    open_right ^= 1 << heading
        enterable &= self.headings_by_shift[shift_of(&self.lattice, pos)]
        cdef uint8_t permitted = permitted_headings(self.rule, free, open_left, open_right)
        if self.has_bridges:
            permitted |= self.bridges[index_of(&self.lattice, pos)] & permitted_headings(
                self.rule, ALL_HEADINGS, open_left, open_right
            )
        return enterable & permitted

    cdef bint is_closed(self, Pos pos, int heading) noexcept nogil:
        """Whether a closed side stops a step that stays on the map."""
        if not self.has_closed_sides:
            return False
        cdef Py_ssize_t source = index_of(&self.lattice, pos)
        cdef Py_ssize_t target = index_of(&self.lattice, beside(&self.lattice, pos, heading))
        return (
            includes(self.closed_exits[source], heading)
            or includes(self.closed_entries[target], opposite(heading))
        )

    cdef bint is_detour_open(self, Pos pos, int first, int second) noexcept nogil:
        return not (
            self.is_closed(pos, first)
            or self.is_closed(beside(&self.lattice, pos, first), second)
        )
