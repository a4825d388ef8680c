"""A found route: waypoints joined by straight lines, pulled taut and then written out."""

from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libc.stdlib cimport free

from tilewright._kernels.graph cimport StepGraph, costs_extra, entry_cost, is_four_way
from tilewright._kernels.growth cimport grow
from tilewright._kernels.lattice cimport (
    ORTHOGONAL_HEADINGS, Lattice, Line, Spot, beside, includes, index_of, is_hex, next_heading,
    offset_between, same_spot, shift_of, start_line
)
from tilewright._kernels.metric cimport Metric, least_cost, metric_of

cimport cython

# Lengths that differ by less than this share are the same sum in another order.
cdef double ROUNDING = 1e-12


@cython.final
cdef class Trail:
    """A search adds waypoints from the goal back to the start, then calls `finish`."""

    def __init__(self, StepGraph graph):
        self.graph = graph

    def __dealloc__(self):
        free(self.waypoints)

    def export(self):
        """Return the route's cells as packed int32 (row, col) pairs, and its cost."""
        packed = PyBytes_FromStringAndSize(NULL, (self.count_steps() + 1) * 2 * sizeof(int32_t))
        cdef double cost = self.write_cells(<int32_t*>PyBytes_AsString(packed))
        return packed, cost

    cdef void clear(self, bint counts_steps) noexcept nogil:
        """Begin a route, to be measured in steps or else in cost."""
        self.count = 0
        self.counts_steps = counts_steps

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

    cdef void finish(self, bint straighten) noexcept nogil:
        """Put the start first, and drop the waypoints that an equally short line can skip."""
        cdef Waypoint* points = self.waypoints
        cdef Py_ssize_t last = self.count - 1
        cdef Py_ssize_t index
        cdef Py_ssize_t anchor = 0
        cdef Py_ssize_t kept = 1
        cdef double leg
        for index in range(self.count // 2):
            points[index], points[last - index] = points[last - index], points[index]
        if not straighten:
            return
        points[0].spent = 0
        for index in range(last):
            leg = self.legal_length(points[index].spot, points[index + 1].spot)
            points[index + 1].spent = points[index].spent + leg
        while anchor < last:
            anchor = self.farthest_shortcut(anchor)
            points[kept] = points[anchor]
            kept += 1
        self.count = kept
        for index in range(1, kept - 1):
            if self.is_in_the_open(points[index].spot):
                self.slide(index, points[index - 1].spot)
                self.slide(index, points[index + 1].spot)

    cdef bint is_in_the_open(self, Spot spot) noexcept nogil:
        cdef int shift = shift_of(&self.graph.lattice, spot)
        cdef unsigned int headings = self.graph.headings_by_shift[shift]
        if is_four_way(self.graph):
            headings = ORTHOGONAL_HEADINGS
        return self.graph.exits[index_of(&self.graph.lattice, spot)] == headings

    cdef void slide(self, Py_ssize_t index, Spot toward) noexcept nogil:
        """Move a bend along one of its legs, until it meets the obstacle that causes it.

        A shortcut runs as far as it can, and so may end well past the corner that it rounds.
        """
        cdef Spot before = self.waypoints[index - 1].spot
        cdef Spot bend = self.waypoints[index].spot
        cdef Spot after = self.waypoints[index + 1].spot
        cdef double limit = (
            self.legal_length(before, bend) + self.legal_length(bend, after)
        ) * (1 + ROUNDING)
        cdef Line leg
        start_line(&leg, &self.graph.lattice, bend, toward, is_four_way(self.graph))
        cdef int room = leg.steps
        cdef int stride = 1  # a bend that cannot move one step is left at once
        cdef Line onward
        cdef Spot trial
        cdef double first
        while 0 < stride < room:
            trial, onward = bend, leg
            for _ in range(stride):
                trial = beside(&self.graph.lattice, trial, next_heading(&onward))
            first = self.walked_length(before, trial, limit)
            if first < INFINITY and self.walked_length(trial, after, limit - first) < INFINITY:
                bend, leg = trial, onward
                room -= stride
            else:
                room = stride
            stride = room // 2
        self.waypoints[index].spot = bend

    cdef double legal_length(self, Spot start, Spot end) noexcept nogil:
        """The length of a line that is known to be legal."""
        if self.counts_steps or self.graph.is_uniform:
            return self.even_length(start, end)
        return self.walked_length(start, end, INFINITY)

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
        if self.counts_steps or self.graph.is_uniform:
            # The route is optimal, so a line that would beat it must be blocked.
            if self.even_length(start.spot, end.spot) < length - slack:
                return False
        return self.walked_length(start.spot, end.spot, length + slack) < INFINITY

    cdef double even_length(self, Spot start, Spot end) noexcept nogil:
        """The length of a line where all cells count alike, without walking it."""
        cdef Line line
        start_line(&line, &self.graph.lattice, start, end, is_four_way(self.graph))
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
        cdef bint even = self.counts_steps or self.graph.is_uniform
        cdef double length = self.even_length(start, end) if even else 0
        cdef double cost
        cdef Spot spot = start
        cdef Line line
        cdef int heading
        start_line(&line, &lattice, start, end, is_four_way(self.graph))
        for _ in range(line.steps):
            heading = next_heading(&line)
            if not includes(self.graph.exits[index_of(&lattice, spot)], heading):
                return INFINITY
            spot = beside(&lattice, spot, heading)
            if not even:
                cost = entry_cost(self.graph, index_of(&lattice, spot), heading)
                if costs_extra(self.graph, heading):
                    cost *= self.graph.diagonal_cost
                length += cost
                if length > limit:
                    break
        return length if length <= limit else INFINITY

    cdef Py_ssize_t count_steps(self) noexcept nogil:
        cdef Py_ssize_t steps = 0
        cdef Py_ssize_t index
        cdef Line line
        for index in range(1, self.count):
            start_line(
                &line,
                &self.graph.lattice,
                self.waypoints[index - 1].spot,
                self.waypoints[index].spot,
                is_four_way(self.graph),
            )
            steps += line.steps
        return steps

    cdef double write_cells(self, int32_t* coordinates) noexcept nogil:
        """Write every cell of the route, and return its cost."""
        cdef Lattice lattice = self.graph.lattice
        cdef bint uniform = self.graph.is_uniform
        cdef Spot spot = self.waypoints[0].spot
        cdef Py_ssize_t steps = 0
        cdef Py_ssize_t diagonal_steps = 0
        # Summed apart, so that the irrational factor is rounded only once.
        cdef double straight_cost = 0
        cdef double diagonal_cost = 0
        cdef Py_ssize_t index
        cdef Line line
        cdef int heading
        coordinates[0] = spot.row
        coordinates[1] = spot.col
        for index in range(1, self.count):
            start_line(&line, &lattice, spot, self.waypoints[index].spot, is_four_way(self.graph))
            for _ in range(line.steps):
                heading = next_heading(&line)
                spot = beside(&lattice, spot, heading)
                steps += 1
                coordinates[2 * steps] = spot.row
                coordinates[2 * steps + 1] = spot.col
                if uniform:
                    diagonal_steps += costs_extra(self.graph, heading)
                elif costs_extra(self.graph, heading):
                    diagonal_cost += entry_cost(self.graph, index_of(&lattice, spot), heading)
                else:
                    straight_cost += entry_cost(self.graph, index_of(&lattice, spot), heading)
        if uniform:
            straight_cost = self.graph.cheapest * (steps - diagonal_steps)
            diagonal_cost = self.graph.cheapest * diagonal_steps
        return straight_cost + self.graph.diagonal_cost * diagonal_cost
