"""A found route, pulled taut: redrawn along the straight line wherever that costs the same."""

from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libc.stdlib cimport free

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.graph cimport ROUNDING, StepGraph, costs_extra, is_four_way
from tilewright._kernels.growth cimport grow
from tilewright._kernels.lattice cimport (
    ORTHOGONAL_HEADINGS, Lattice, Line, Spot, beside, includes, index_of, is_hex, next_heading,
    offset_between, same_spot, shift_of, spot_at, start_line, wraps
)
from tilewright._kernels.metric cimport Metric, least_cost, metric_of
from tilewright._kernels.traffic cimport Traffic, hindered_entry_cost, step_price

cimport cython

# Cutting a bend leaves two gentler ones, which are cut in turn, to this depth.
cdef int EASING_TRIES = 3


cdef inline Line line_between(StepGraph graph, Spot start, Spot end) noexcept nogil:
    cdef Line line
    start_line(&line, &graph.lattice, start, end, is_four_way(graph))
    return line


@cython.final
cdef class Trail:
    """A search adds waypoints from the goal back to the start, then calls `finish`."""

    def __init__(self, StepGraph graph, Traffic traffic):
        self.graph = graph
        self.traffic = traffic

    def __dealloc__(self):
        free(self.waypoints)
        free(self.steps)

    def export(self):
        """Return the route's cells as packed int32 (row, col) pairs, and its cost.

        Last comes the cost of each step, as packed doubles, or one cost if every cell has it.
        """
        packed = PyBytes_FromStringAndSize(NULL, (self.last_step + 1) * sizeof(Spot))
        cdef Spot* cells = <Spot*>PyBytes_AsString(packed)
        cdef Py_ssize_t index
        for index in range(self.last_step + 1):
            cells[index] = self.steps[index].spot
        cdef double cost = self.cost_between(0, self.last_step)
        if self.graph.is_uniform and not self.traffic.is_active:
            return packed, cost, self.graph.cheapest
        packed_costs = PyBytes_FromStringAndSize(NULL, self.last_step * sizeof(double))
        cdef double* costs = <double*>PyBytes_AsString(packed_costs)
        for index in range(self.last_step):
            costs[index] = step_price(
                self.graph,
                self.traffic,
                index_of(&self.graph.lattice, cells[index]),
                index_of(&self.graph.lattice, cells[index + 1]),
                self.steps[index + 1].heading,
            )
        return packed, cost, packed_costs

    def retrace(self, const int32_t[:, :] cells, bint straighten):
        """Take a route that was found elsewhere."""
        cdef Py_ssize_t index
        self.clear(False)
        for index in range(cells.shape[0] - 1, -1, -1):
            self.add_earlier(spot_at(cells[index, 0], cells[index, 1]))
        self.finish(straighten)

    def meets_traffic(self):
        """Whether the route enters any cell that the traffic has flagged."""
        cdef Py_ssize_t index
        for index in range(1, self.last_step + 1):
            if self.traffic.flags[index_of(&self.graph.lattice, self.steps[index].spot)]:
                return True
        return False

    cdef void clear(self, bint counts_steps) noexcept nogil:
        """Begin a route, to be measured in steps or else in cost."""
        self.count = 0
        self.counts_steps = counts_steps
        self.is_even = counts_steps or (self.graph.is_uniform and not self.traffic.is_active)

    cdef int add_earlier(self, Spot spot) except -1 nogil:
        """Add a waypoint from which the straight line to the last one added is legal."""
        if self.count and same_spot(spot, self.waypoints[self.count - 1].spot):
            return 0
        if self.count == self.capacity:
            self.waypoints = <Waypoint*>grow(
                self.waypoints, &self.capacity, self.count + 1, sizeof(Waypoint)
            )
        self.waypoints[self.count].spot = spot
        self.count += 1
        return 0

    cdef int try_straight_line(self, Spot start, Spot goal) except -1 nogil:
        """Take the straight line as the route if nothing could be cheaper, and say if so."""
        cdef Metric metric = metric_of(self.graph, self.graph.diagonal_cost)
        cdef double least = least_cost(&metric, offset_between(&self.graph.lattice, start, goal))
        self.clear(False)
        if self.walked_length(start, goal, least * (1 + ROUNDING)) == INFINITY:
            return False
        self.add_earlier(goal)
        self.add_earlier(start)
        self.finish(False)
        return True

    cdef int finish(self, bint straighten) except -1 nogil:
        cdef Waypoint* points = self.waypoints
        cdef Py_ssize_t last = self.count - 1
        cdef Py_ssize_t index
        for index in range(self.count // 2):
            points[index], points[last - index] = points[last - index], points[index]
        if straighten:
            self.take_shortcuts()
        self.lay_steps()
        if straighten:
            for index in range(1, self.count - 1):
                self.ease(
                    points[max(index - 2, 0)].step,
                    points[index].step,
                    points[index + 1].step,
                    EASING_TRIES,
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
            if self.is_even:
                line = line_between(self.graph, points[index - 1].spot, points[index].spot)
                leg = self.even_length(&line)
            else:
                leg = self.walked_length(points[index - 1].spot, points[index].spot, INFINITY)
            points[index].spent = points[index - 1].spent + leg
        while anchor < self.count - 1:
            anchor = self.farthest_shortcut(anchor)
            points[kept] = points[anchor]
            kept += 1
        self.count = kept

    cdef Py_ssize_t farthest_shortcut(self, Py_ssize_t anchor) noexcept nogil:
        """Find a far waypoint in plain line from `anchor`, by doubling and then halving."""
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
        if self.is_even:
            line = line_between(self.graph, start.spot, end.spot)
            # The route is optimal, so a line that would beat it must be blocked.
            if self.even_length(&line) < length - slack:
                return False
        return self.walked_length(start.spot, end.spot, length + slack) < INFINITY

    # Then, on single steps: a shortcut runs as far as it can, and so may end well past the corner
    # that it rounds. Cut each bend that is left in the open.

    cdef int lay_steps(self) except -1 nogil:
        cdef Waypoint* points = self.waypoints
        cdef Py_ssize_t index
        cdef Line line
        self.last_step = 0
        for index in range(self.count):
            line = line_between(self.graph, points[max(index - 1, 0)].spot, points[index].spot)
            points[index].step = self.last_step + line.steps
            if points[index].step >= self.step_capacity:
                self.steps = <Step*>grow(
                    self.steps, &self.step_capacity, points[index].step + 1, sizeof(Step)
                )
            self.steps[0].spot = points[0].spot
            self.lay_line(&line, self.last_step)
            self.last_step = points[index].step
        return 0

    cdef void lay_line(self, Line* line, Py_ssize_t first) noexcept nogil:
        cdef Lattice lattice = self.graph.lattice
        cdef Line ahead = line[0]
        cdef Step step = self.steps[first]
        cdef Py_ssize_t index
        for index in range(first + 1, first + ahead.steps + 1):
            step.heading = next_heading(&ahead)
            step.spot = beside(&lattice, step.spot, step.heading)
            self.steps[index] = step

    cdef void ease(
        self, Py_ssize_t low, Py_ssize_t bend, Py_ssize_t high, int tries
    ) noexcept nogil:
        """Cut across a bend, from the last obstacle before it to the first one after."""
        cdef Py_ssize_t first = bend
        cdef Py_ssize_t last = bend
        while first > low and self.is_in_the_open(self.steps[first].spot):
            first -= 1
        while last < high and self.is_in_the_open(self.steps[last].spot):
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
            self.ease(first, inner_first, inner_last, tries - 1)
            self.ease(first, inner_last, last, tries - 1)

    cdef bint could_redraw(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
        """Whether the line between two steps is legal, as many steps long, and no dearer."""
        cdef Spot start = self.steps[first].spot
        cdef Spot end = self.steps[last].spot
        if line_between(self.graph, start, end).steps != last - first:
            return False
        cdef double length = last - first if self.counts_steps else self.cost_between(first, last)
        return self.walked_length(start, end, length * (1 + ROUNDING)) < INFINITY

    cdef void redraw(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
        cdef Line line = line_between(self.graph, self.steps[first].spot, self.steps[last].spot)
        self.lay_line(&line, first)

    cdef bint is_in_the_open(self, Spot spot) noexcept nogil:
        """Whether every way leads on from `spot`, to ground that costs the same."""
        cdef Lattice* lattice = &self.graph.lattice
        cdef Py_ssize_t cell = index_of(lattice, spot)
        cdef unsigned int headings = self.graph.headings_by_shift[shift_of(lattice, spot)]
        cdef Py_ssize_t neighbor
        cdef double cost
        if is_four_way(self.graph):
            headings = ORTHOGONAL_HEADINGS
        if self.graph.exits[cell] != headings:
            return False
        while headings and not self.is_even:
            neighbor = index_of(lattice, beside(lattice, spot, lowest_bit(headings)))
            cost = hindered_entry_cost(
                self.graph, self.traffic, cell, neighbor, lowest_bit(headings)
            )
            if cost != self.graph.costs[cell]:
                return False
            headings &= headings - 1
        return True

    # Measuring

    cdef double even_length(self, const Line* line) noexcept nogil:
        """The length of a line where all cells count alike, without walking it."""
        if self.counts_steps:
            return line.steps
        if is_hex(&self.graph.lattice) or is_four_way(self.graph):
            return self.graph.cheapest * line.steps
        return self.graph.cheapest * (
            line.steps - line.second_steps + self.graph.diagonal_cost * line.second_steps
        )

    cdef double walked_length(self, Spot start, Spot end, double limit) noexcept nogil:
        """The length of a line; infinite if it is blocked or longer than `limit`."""
        cdef Lattice lattice = self.graph.lattice
        cdef Line line = line_between(self.graph, start, end)
        cdef bint is_even = self.is_even
        cdef Py_ssize_t source
        cdef double length = self.even_length(&line) if is_even else 0
        cdef Py_ssize_t cell = index_of(&lattice, start)
        cdef Spot spot = start
        cdef int heading
        if is_even and not wraps(&lattice):  # the common case, with the least work in the loop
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
                spot = beside(&lattice, spot, heading)
                source, cell = cell, index_of(&lattice, spot)
                if not is_even:
                    length += step_price(self.graph, self.traffic, source, cell, heading)
        return length if length <= limit else INFINITY

    cdef double cost_between(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
        # Diagonals are summed apart, so that their irrational factor is rounded only once.
        cdef double[2] sums = [0, 0]
        cdef Py_ssize_t diagonals = 0
        cdef Py_ssize_t index
        cdef Step step
        if self.graph.is_uniform and not self.traffic.is_active:
            for index in range(first + 1, last + 1):
                diagonals += costs_extra(self.graph, self.steps[index].heading)
            sums[0] = self.graph.cheapest * (last - first - diagonals)
            sums[1] = self.graph.cheapest * diagonals
        else:
            for index in range(first + 1, last + 1):
                step = self.steps[index]
                sums[costs_extra(self.graph, step.heading)] += hindered_entry_cost(
                    self.graph,
                    self.traffic,
                    index_of(&self.graph.lattice, self.steps[index - 1].spot),
                    index_of(&self.graph.lattice, step.spot),
                    step.heading,
                )
        return sums[0] + self.graph.diagonal_cost * sums[1]
