"""String pulling: redraws a route along straight lines wherever that costs no more."""

from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libc.stdlib cimport free

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.graph cimport (
    ROUNDING, Occupancy, StepGraph, costs_extra, entry_cost_among, full_step_cost, is_four_way
)
from tilewright._kernels.heuristic cimport Heuristic, heuristic_for, lower_bound
from tilewright._kernels.lattice cimport (
    ORTHOGONAL_HEADINGS, Lattice, Line, Pos, beside, includes, index_of, is_hex, next_heading,
    offset_between, pos_at, same_pos, shift_of, start_line, wraps
)
from tilewright._kernels.memory cimport make_room

cimport cython

# Cutting a bend leaves two gentler ones, which are cut in turn, to this depth.
cdef int CUTTING_DEPTH = 3


cdef inline Line line_between(StepGraph graph, Pos start, Pos end) noexcept nogil:
    cdef Line line
    start_line(&line, &graph.lattice, start, end, is_four_way(graph))
    return line


@cython.final
cdef class PathBuffer:
    """Holds a route. A search adds waypoints from the goal to the start, then calls `finish`."""

    def __init__(self, StepGraph graph, Occupancy occupancy):
        self.graph = graph
        self.occupancy = occupancy

    def __dealloc__(self):
        free(self.waypoints)
        free(self.steps)

    def export(self):
        """Return the route's cells as packed int32 (row, col) pairs, and its cost.

        Last comes the cost of each step, as packed doubles, or one cost if every cell has it.
        """
        packed = PyBytes_FromStringAndSize(NULL, (self.last_step + 1) * sizeof(Pos))
        cdef Pos* cells = <Pos*>PyBytes_AsString(packed)
        cdef Py_ssize_t index
        for index in range(self.last_step + 1):
            cells[index] = self.steps[index].pos
        cdef double cost = self.cost_between(0, self.last_step)
        if self.graph.is_uniform and not self.occupancy.is_active:
            return packed, cost, self.graph.cheapest
        packed_costs = PyBytes_FromStringAndSize(NULL, self.last_step * sizeof(double))
        cdef double* costs = <double*>PyBytes_AsString(packed_costs)
        for index in range(self.last_step):
            costs[index] = full_step_cost(
                self.graph,
                self.occupancy,
                index_of(&self.graph.lattice, cells[index]),
                index_of(&self.graph.lattice, cells[index + 1]),
                self.steps[index + 1].heading,
            )
        return packed, cost, packed_costs

    def load(self, const int32_t[:, :] cells, bint straighten):
        """Load a route that no search wrote here."""
        cdef Py_ssize_t index
        self.clear(False)
        for index in range(cells.shape[0] - 1, -1, -1):
            self.prepend(pos_at(cells[index, 0], cells[index, 1]))
        self.finish(straighten)

    def meets_units(self):
        """Whether the route enters any cell that another unit holds or controls."""
        cdef Py_ssize_t index
        for index in range(1, self.last_step + 1):
            if self.occupancy.flags[index_of(&self.graph.lattice, self.steps[index].pos)]:
                return True
        return False

    cdef void clear(self, bint counts_steps) noexcept nogil:
        """Begin a route, to be measured in steps or else in cost."""
        self.count = 0
        self.counts_steps = counts_steps
        self.is_uniform = counts_steps or (self.graph.is_uniform and not self.occupancy.is_active)

    cdef int prepend(self, Pos pos) except -1 nogil:
        """Add a waypoint from which the straight line to the last one added is legal."""
        if self.count and same_pos(pos, self.waypoints[self.count - 1].pos):
            return 0
        make_room(&self.waypoints, &self.capacity, self.count + 1, sizeof(Waypoint))
        self.waypoints[self.count].pos = pos
        self.count += 1
        return 0

    cdef int try_straight_line(self, Pos start, Pos goal) except -1 nogil:
        """Take the straight line as the route if nothing could be cheaper. True if it was taken."""
        cdef Heuristic heuristic = heuristic_for(self.graph, self.graph.diagonal_cost)
        cdef double least = lower_bound(
            &heuristic, offset_between(&self.graph.lattice, start, goal)
        )
        self.clear(False)
        if self.walked_length(start, goal, least * (1 + ROUNDING)) == INFINITY:
            return False
        self.prepend(goal)
        self.prepend(start)
        self.finish(False)
        return True

    cdef void reverse(self) noexcept nogil:
        cdef Waypoint* points = self.waypoints
        cdef Py_ssize_t last = self.count - 1
        cdef Py_ssize_t index
        for index in range(self.count // 2):
            points[index], points[last - index] = points[last - index], points[index]

    cdef int finish(self, bint straighten) except -1 nogil:
        cdef Waypoint* points = self.waypoints
        cdef Py_ssize_t index
        self.reverse()
        if straighten:
            self.take_shortcuts()
        self.write_steps()
        if straighten:
            for index in range(1, self.count - 1):
                self.cut_bend(
                    points[max(index - 2, 0)].step,
                    points[index].step,
                    points[index + 1].step,
                    CUTTING_DEPTH,
                )
        return 0

    # First, on waypoints: skip as many as a straight line can.

    cdef void take_shortcuts(self) noexcept nogil:
        cdef Waypoint* points = self.waypoints
        cdef Py_ssize_t anchor = 0
        cdef Py_ssize_t kept = 1
        cdef Py_ssize_t index
        cdef Line line
        cdef double leg
        points[0].spent = 0
        for index in range(1, self.count):
            if self.is_uniform:
                line = line_between(self.graph, points[index - 1].pos, points[index].pos)
                leg = self.uniform_length(&line)
            else:
                leg = self.walked_length(points[index - 1].pos, points[index].pos, INFINITY)
            points[index].spent = points[index - 1].spent + leg
        while anchor < self.count - 1:
            anchor = self.farthest_shortcut(anchor)
            points[kept] = points[anchor]
            kept += 1
        self.count = kept

    cdef Py_ssize_t farthest_shortcut(self, Py_ssize_t anchor) noexcept nogil:
        """Find a far waypoint in a straight line from `anchor`, by exponential search."""
        cdef Py_ssize_t reached = anchor + 1
        cdef Py_ssize_t missed = self.count
        cdef Py_ssize_t stride = 1
        cdef Py_ssize_t trial
        if anchor == 0 and self.is_shortcut(0, self.count - 1):
            return self.count - 1
        while reached + 1 < missed:
            if missed == self.count:
                trial = min(reached + stride, missed - 1)
                stride *= 2
            else:
                trial = (reached + missed) // 2
            if self.is_shortcut(anchor, trial):
                reached = trial
            else:
                missed = trial
        return reached

    cdef bint is_shortcut(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
        """Whether the line between two waypoints is legal, and no longer than the route."""
        cdef Waypoint* start = &self.waypoints[first]
        cdef Waypoint* end = &self.waypoints[last]
        cdef double length = end.spent - start.spent
        cdef double slack = end.spent * ROUNDING
        cdef Line line
        if self.is_uniform:
            line = line_between(self.graph, start.pos, end.pos)
            # The route is optimal, so a line that would beat it must be blocked.
            if self.uniform_length(&line) < length - slack:
                return False
        return self.walked_length(start.pos, end.pos, length + slack) < INFINITY

    # Then, on single steps: a shortcut runs as far as it can, and so may end well past the corner
    # that it rounds. Cut each bend that is left in the open.

    cdef int write_steps(self) except -1 nogil:
        cdef Waypoint* points = self.waypoints
        cdef Py_ssize_t index
        cdef Line line
        self.last_step = 0
        for index in range(self.count):
            line = line_between(self.graph, points[max(index - 1, 0)].pos, points[index].pos)
            points[index].step = self.last_step + line.steps
            make_room(&self.steps, &self.step_capacity, points[index].step + 1, sizeof(Step))
            self.steps[0].pos = points[0].pos
            self.write_line(&line, self.last_step)
            self.last_step = points[index].step
        return 0

    cdef void write_line(self, Line* line, Py_ssize_t first) noexcept nogil:
        cdef Lattice lattice = self.graph.lattice
        cdef Line ahead = line[0]
        cdef Step step = self.steps[first]
        cdef Py_ssize_t index
        for index in range(first + 1, first + ahead.steps + 1):
            step.heading = next_heading(&ahead)
            step.pos = beside(&lattice, step.pos, step.heading)
            self.steps[index] = step

    cdef void cut_bend(
        self, Py_ssize_t low, Py_ssize_t bend, Py_ssize_t high, int tries
    ) noexcept nogil:
        """Cut across a bend, from the last obstacle before it to the first one after."""
        cdef Py_ssize_t first = bend
        cdef Py_ssize_t last = bend
        while first > low and self.is_in_the_open(self.steps[first].pos):
            first -= 1
        while last < high and self.is_in_the_open(self.steps[last].pos):
            last += 1
        if first == bend or last == bend:
            return
        if self.could_redraw(first, last):
            self.redraw(first, last)
            return
        # Something else is in the way. The deepest cut that clears it passes right beside it.
        cdef Py_ssize_t inner_first = bend
        cdef Py_ssize_t inner_last = bend
        cdef Py_ssize_t outer_first = first
        cdef Py_ssize_t outer_last = last
        cdef Py_ssize_t trial_first, trial_last
        while inner_first - outer_first > 1 or outer_last - inner_last > 1:
            trial_first = (outer_first + inner_first) // 2
            trial_last = (inner_last + outer_last + 1) // 2
            if self.could_redraw(trial_first, trial_last):
                inner_first, inner_last = trial_first, trial_last
            else:
                outer_first, outer_last = trial_first, trial_last
        self.redraw(inner_first, inner_last)
        if tries > 1 and inner_first < inner_last:
            self.cut_bend(first, inner_first, inner_last, tries - 1)
            self.cut_bend(first, inner_last, last, tries - 1)

    cdef bint could_redraw(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
        """Whether the line between two steps is legal, as many steps long, and no costlier."""
        cdef Pos start = self.steps[first].pos
        cdef Pos end = self.steps[last].pos
        if line_between(self.graph, start, end).steps != last - first:
            return False
        cdef double length = last - first if self.counts_steps else self.cost_between(first, last)
        return self.walked_length(start, end, length * (1 + ROUNDING)) < INFINITY

    cdef void redraw(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
        cdef Line line = line_between(self.graph, self.steps[first].pos, self.steps[last].pos)
        self.write_line(&line, first)

    cdef bint is_in_the_open(self, Pos pos) noexcept nogil:
        """Whether every way leads on from `pos`, to ground that costs the same."""
        cdef Lattice* lattice = &self.graph.lattice
        cdef Py_ssize_t cell = index_of(lattice, pos)
        cdef unsigned int headings = self.graph.headings_by_shift[shift_of(lattice, pos)]
        cdef Py_ssize_t neighbor
        cdef double cost
        if is_four_way(self.graph):
            headings = ORTHOGONAL_HEADINGS
        if self.graph.exits[cell] != headings:
            return False
        while headings and not self.is_uniform:
            neighbor = index_of(lattice, beside(lattice, pos, lowest_bit(headings)))
            cost = entry_cost_among(
                self.graph, self.occupancy, cell, neighbor, lowest_bit(headings)
            )
            if cost != self.graph.costs[cell]:
                return False
            headings &= headings - 1
        return True

    # Measuring

    cdef double uniform_length(self, const Line* line) noexcept nogil:
        """The length of a line where all cells count alike, without walking it."""
        if self.counts_steps:
            return line.steps
        if is_hex(&self.graph.lattice) or is_four_way(self.graph):
            return self.graph.cheapest * line.steps
        return self.graph.cheapest * (
            line.steps - line.second_steps + self.graph.diagonal_cost * line.second_steps
        )

    cdef double walked_length(self, Pos start, Pos end, double limit) noexcept nogil:
        """The length of a line; infinite if it is blocked or longer than `limit`."""
        cdef Lattice lattice = self.graph.lattice
        cdef Line line = line_between(self.graph, start, end)
        cdef bint is_uniform = self.is_uniform
        cdef Py_ssize_t source
        cdef double length = self.uniform_length(&line) if is_uniform else 0
        cdef Py_ssize_t cell = index_of(&lattice, start)
        cdef Pos pos = start
        cdef int heading
        if is_uniform and not wraps(&lattice):  # the common case, with the least work in the loop
            for _ in range(line.steps):
                heading = next_heading(&line)
                if not includes(self.graph.exits[cell], heading):
                    return INFINITY
                cell += self.graph.cell_steps[heading]
        else:
            for _ in range(line.steps):
                heading = next_heading(&line)
                if length > limit or not includes(self.graph.exits[cell], heading):
                    return INFINITY
                pos = beside(&lattice, pos, heading)
                source, cell = cell, index_of(&lattice, pos)
                if not is_uniform:
                    length += full_step_cost(self.graph, self.occupancy, source, cell, heading)
        return length if length <= limit else INFINITY

    cdef double cost_between(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
        # Diagonals are summed apart, so that their irrational factor is rounded only once.
        cdef double[2] sums = [0, 0]
        cdef Py_ssize_t diagonals = 0
        cdef Py_ssize_t index
        cdef Step step
        if self.graph.is_uniform and not self.occupancy.is_active:
            for index in range(first + 1, last + 1):
                diagonals += costs_extra(self.graph, self.steps[index].heading)
            sums[0] = self.graph.cheapest * (last - first - diagonals)
            sums[1] = self.graph.cheapest * diagonals
        else:
            for index in range(first + 1, last + 1):
                step = self.steps[index]
                sums[costs_extra(self.graph, step.heading)] += entry_cost_among(
                    self.graph,
                    self.occupancy,
                    index_of(&self.graph.lattice, self.steps[index - 1].pos),
                    index_of(&self.graph.lattice, step.pos),
                    step.heading,
                )
        return sums[0] + self.graph.diagonal_cost * sums[1]
