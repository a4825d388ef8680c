"""Which steps are legal, and what they cost. Every search reads this graph."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.lattice cimport (
    ALL_HEADINGS, EAST, HEADING_COUNT, NORTH, NORTH_EAST, NORTH_WEST, ORTHOGONAL_HEADINGS, SOUTH,
    SOUTH_EAST, SOUTH_WEST, WEST, Lattice, Pos, advance, beside, includes, index_of, is_diagonal,
    is_hex, on_map, opposite, pos_at, rotate, same_pos, shift_of
)

cimport cython

import numpy as np

DIAGONAL_RULES = {"clear": BOTH_FREE, "corner": ONE_FREE, "always": ALWAYS, "never": NEVER}
ZONE_RULES = {"dearer": COSTLIER, "stop": STOP, "no-sliding": NO_SLIDING}

cdef size_t CACHE_LINE = 64


cdef aligned_zeros(Py_ssize_t count, dtype):
    """An array that begins on a cache line, so that no record in it straddles two."""
    cdef Py_ssize_t size = count * np.dtype(dtype).itemsize
    cdef uint8_t[::1] buffer = np.zeros(size + CACHE_LINE, np.uint8)
    cdef Py_ssize_t skipped = -<size_t>&buffer[0] % CACHE_LINE
    return np.frombuffer(buffer, dtype, count, skipped)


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
        self.rule = ALWAYS if is_hex(&lattice) else DIAGONAL_RULES[rule]
        self.diagonal_cost = diagonal_cost
        for heading in range(HEADING_COUNT):
            self.cell_steps[heading] = index_of(&lattice, advance(pos_at(0, 0), heading, 1))
        self.costs = costs.reshape(-1)
        self.free = np.empty(costs.size, np.uint8)
        self.exits = np.empty(costs.size, np.uint8)
        self.cheapest_in_row = np.empty(lattice.rows)
        self.highest_in_row = np.empty(lattice.rows)
        self.is_plain_row = np.empty(lattice.rows, np.uint8)

    def use_side_costs(self, rows, table):
        """Set costs by the side entered: `rows` gives each its row of `table`, or 0."""
        self.side_cost_rows = rows.reshape(-1)
        self.side_costs = table
        self.has_side_costs = True

    def use_closed_sides(self, planes):
        """Close some sides: two planes hold the sides by which a cell is not entered, and left."""
        self.closed_entries, self.closed_exits = planes.reshape(2, -1)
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
        cdef bint is_plain = True
        for top, bottom in row_spans:
            with nogil:
                for row in range(top, bottom):
                    self.scan_row(row)
        with nogil:
            for row in range(self.lattice.rows):
                cheapest = min(cheapest, self.cheapest_in_row[row])
                highest = max(highest, self.highest_in_row[row])
                is_plain &= self.is_plain_row[row]
        self.cheapest = cheapest
        self.is_uniform = is_plain and cheapest == highest

    cdef void scan_row(self, int row) noexcept nogil:
        cdef Py_ssize_t first = index_of(&self.lattice, pos_at(row, 0))
        cdef Py_ssize_t cell
        cdef double cost
        cdef double cheapest = INFINITY
        cdef double highest = 0
        cdef uint8_t special_sides = 0
        cdef int heading
        for cell in range(first, first + self.lattice.cols):
            cost = self.costs[cell]
            if self.has_side_costs and self.side_cost_rows[cell]:
                highest = INFINITY
                cost = INFINITY
                for heading in range(HEADING_COUNT):
                    cost = min(cost, entry_cost(self, cell, heading))
            if self.has_closed_sides:
                special_sides |= self.closed_entries[cell] | self.closed_exits[cell]
            self.free[cell] = cost < INFINITY
            cheapest = min(cheapest, cost)
            highest = max(highest, cost if cost < INFINITY else 0)
        if self.has_bridges:
            for cell in range(first, first + self.lattice.cols):
                special_sides |= self.bridges[cell]
        self.is_plain_row[row] = highest < INFINITY and not special_sides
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
                plain = 0 < row < last_row and (
                    self.is_plain_row[row - 1] & self.is_plain_row[row] & self.is_plain_row[row + 1]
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


@cython.final
cdef class Occupancy:
    """The cells that other units hold or control in one query. They never make a step cheaper.

    Searches ignore it unless `is_active`.
    """

    def __init__(self, StepGraph graph, rule, double zone_cost, double cap):
        self.graph = graph
        self.plane = np.zeros(graph.exits.shape[0], np.uint8)
        self.flags = self.plane
        self.rule = ZONE_RULES[rule]
        self.zone_cost = zone_cost
        self.cap = cap
        self.flagged = ()

    def place(self, occupied, zones, origins):
        """Flag cells, each given by its index in reading order. A mover never blocks itself."""
        self.flagged = (occupied, zones, origins)
        self.plane[occupied] = OCCUPIED
        self.plane[origins] = ORIGIN
        self.plane[zones] |= IN_ZONE
        self.is_active = True

    def is_occupied(self, Py_ssize_t cell):
        return self.flags[cell] & OCCUPIED != 0

    def step_cost(self, (int, int) start, (int, int) end):
        """The cost of one step, infinite if it is not legal."""
        cdef Lattice* lattice = &self.graph.lattice
        cdef Pos first = pos_at(start[0], start[1])
        cdef Pos last = pos_at(end[0], end[1])
        cdef Py_ssize_t source = index_of(lattice, first)
        cdef int heading
        for heading in range(HEADING_COUNT):
            if includes(self.graph.exits[source], heading):
                if same_pos(beside(lattice, first, heading), last):
                    return full_step_cost(
                        self.graph, self, source, index_of(lattice, last), heading
                    )
        return INFINITY

    def clear(self):
        self.is_active = False
        for cells in self.flagged:
            self.plane[cells] = 0
        self.flagged = ()


cdef inline int32_t root_of(int32_t[::1] parents, int32_t cell) noexcept nogil:
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell


def label_regions(StepGraph graph):
    """Number the regions from 1 in reading order, with 0 on blocked cells, by union-find.

    A step in either direction joins two cells, so a one-way side does not split a region.
    """
    cdef Lattice lattice = graph.lattice
    labels = np.arange(graph.exits.shape[0], dtype=np.int32)
    # Until the last pass each cell holds a parent, which is never later than the cell itself.
    cdef int32_t[::1] parents = labels
    cdef int32_t cell, target, root, other_root
    cdef int32_t count = 0
    cdef int row, col
    cdef unsigned int exits
    cdef Pos pos
    with nogil:
        for row in range(lattice.rows):
            for col in range(lattice.cols):
                pos = pos_at(row, col)
                cell = index_of(&lattice, pos)
                exits = graph.exits[cell]
                root = root_of(parents, cell)
                while exits:
                    target = index_of(&lattice, beside(&lattice, pos, lowest_bit(exits)))
                    exits &= exits - 1
                    if parents[target] != root:
                        other_root = root_of(parents, target)
                        parents[max(root, other_root)] = min(root, other_root)
                        root = min(root, other_root)
        for cell in range(parents.shape[0]):
            if not graph.free[cell]:
                parents[cell] = 0
            elif parents[cell] == cell:
                count += 1
                parents[cell] = count
            else:
                parents[cell] = parents[parents[cell]]
    return labels.reshape(lattice.rows, lattice.cols)
