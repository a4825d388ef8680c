"""Routes and fields from frontiers of blocks: bidirectional A*, and Dijkstra's algorithm.

Without landmarks a route is sought from both ends. Each side's key is twice the distance, plus the
estimate ahead, less the estimate behind. The two sides' estimates then cancel, so no better route
is left once their lowest keys add up to twice the best. Landmarks aim so well that the second side
would not pay, and it stays on the goals.
"""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from tilewright._kernels.block_costs cimport (
    RATIO_TOLERANCE, STRIDE, BlockCosts, block_at, place_of, scaled
)
from tilewright._kernels.block_estimates cimport add_end, add_goal, start_estimates
from tilewright._kernels.block_frontier cimport HIGHEST_SAFE, Frontier, distance_at, page_of
from tilewright._kernels.block_simd cimport BLOCK_SIDE, UNREACHED, Estimates
from tilewright._kernels.block_steps cimport BlockSteps, step_between
from tilewright._kernels.dijkstra cimport NO_LINK, SOURCE
from tilewright._kernels.heuristic cimport Landmarks
from tilewright._kernels.lattice cimport (
    COL_STEP, HEADING_COUNT, ROW_STEP, Lattice, Pos, beside, includes, index_of, on_map, opposite,
    pos_at, rotate, wraps
)
from tilewright._kernels.string_pulling cimport PathBuffer

cimport cython

import numpy as np

from tilewright._kernels.links import add_up_steps

cdef enum:
    # A visit takes about as long as A* needs to expand this many cells.
    EFFORT_PER_VISIT = 16


cdef inline bint is_straight_run(const Lattice* lattice, int heading) noexcept nogil:
    """Whether any number of steps along a heading is the straight line between their ends."""
    if wraps(lattice):  # the line between the ends of a long run would go the other way round
        return False
    if lattice.staggers_rows:
        return ROW_STEP[heading] == 0
    return not lattice.staggers_cols or COL_STEP[heading] == 0


@cython.final
cdef class BlockSearch:
    """Scratch space for one search at a time. Its distances are integers, as `BlockCosts` says.

    A route that those cannot hold sets `is_unfit`, and needs another kernel.
    """

    cdef BlockCosts costs
    cdef BlockSteps steps
    cdef PathBuffer path
    cdef Frontier forward
    cdef Frontier backward
    cdef Estimates forward_estimates
    cdef Estimates backward_estimates
    cdef int32_t best
    cdef Pos meeting
    cdef readonly Py_ssize_t effort
    cdef readonly bint is_unfit

    def __init__(self, BlockCosts costs, PathBuffer path):
        self.costs, self.path, self.steps = costs, path, BlockSteps(costs, path.occupancy)
        self.forward, self.backward = Frontier(self.steps), Frontier(self.steps)

    # Routes

    def find(self, (int, int) start, goals, Py_ssize_t effort_limit, Landmarks landmarks):
        """Write the cheapest route to any of `goals` to `path`. Return whether there is one.

        The search gives up when `effort` reaches `effort_limit`. `landmarks` must have come from
        `potentials`.
        """
        cdef Pos first = pos_at(start[0], start[1])
        cdef Pos goal = first
        cdef Estimates* estimates = &self.forward_estimates
        self.effort, self.is_unfit = 0, False
        if len(goals) == 1:
            goal.row, goal.col = goals[0]
            if self.path.try_straight_line(first, goal):
                return True
        if not self.steps.mark_units():
            self.is_unfit = True
            return False
        self.forward.begin(False, estimates)
        self.backward.begin(True, &self.backward_estimates)
        start_estimates(estimates, self.costs, landmarks)
        self.forward.seed(first, 0)
        for goal.row, goal.col in goals:
            add_goal(estimates, self.costs, goal)
            self.backward.seed(goal, 0)
        if landmarks is None:
            add_end(&estimates.behind, &self.costs.graph.lattice, first)
            self.backward_estimates = estimates[0]
            self.backward_estimates.ahead = estimates.behind
            self.backward_estimates.behind = estimates.ahead
        with nogil:
            self.meet(effort_limit, landmarks is None)
            if self.best < UNREACHED:
                self.path.clear(False)
                self.trace(self.backward)
                self.path.reverse()
                self.trace(self.forward)
                self.path.finish(True)
        return self.best < UNREACHED

    cdef int meet(self, Py_ssize_t effort_limit, bint is_bidirectional) except -1 nogil:
        """Find `best`, which stays infinite unless it is proven, and a cell on such a route."""
        cdef int64_t forward_key, backward_key
        cdef Py_ssize_t block
        cdef int32_t total
        cdef int slot = 0
        cdef bint is_exhausted
        self.best = UNREACHED
        while True:
            forward_key, backward_key = self.forward.lowest_key(), self.backward.lowest_key()
            is_exhausted = max(forward_key, backward_key) == INT64_MAX
            if is_exhausted or forward_key + backward_key >= <int64_t>self.best << is_bidirectional:
                break
            if self.effort >= effort_limit:
                self.best = UNREACHED
                return 0
            # The side with the shorter front gains more from a visit.
            if is_bidirectional and self.backward.heap.count < self.forward.heap.count:
                block = self.backward.visit_next()
            else:
                block = self.forward.visit_next()
            self.effort += EFFORT_PER_VISIT
            if self.forward.blocks[block].page and self.backward.blocks[block].page:
                total = self.steps.simd.lowest_sum(
                    page_of(self.forward, block), page_of(self.backward, block), &slot
                )
                if total < self.best:
                    self.best, self.meeting = total, place_of(self.costs, block, slot)
        if self.best == UNREACHED:
            # Only a side that ran out of cells, and not of room, proves that there is no route.
            self.is_unfit = (
                not is_exhausted or max(self.forward.highest, self.backward.highest) >= HIGHEST_SAFE
            )
        return 0

    cdef int trace(self, Frontier frontier) except -1 nogil:
        """From the meeting to a seed, by neighbors that explain a distance, straight on first."""
        cdef const Lattice* lattice = &self.costs.graph.lattice
        cdef Pos pos = self.meeting
        cdef int32_t distance = distance_at(frontier, pos)
        cdef int32_t rest = 0
        cdef int heading = 0
        cdef int turn
        cdef Pos other = pos
        self.path.prepend(pos)
        while distance:
            for turn in range(HEADING_COUNT):
                heading = rotate(heading, turn if turn & 1 else -turn)
                other = beside(lattice, pos, heading)
                rest = distance_at(frontier, other) if on_map(lattice, other) else UNREACHED
                if rest < distance and distance - rest >= (
                    self.step(pos, other, heading) if frontier.toward
                    else self.step(other, pos, opposite(heading))
                ):
                    break
            else:
                with gil:
                    raise AssertionError("No neighbor explains a cell's distance.")
            # Only the bends are kept, which makes straightening quicker.
            if turn or not is_straight_run(lattice, heading):
                self.path.prepend(pos)
            pos, distance = other, rest
        return self.path.prepend(pos)

    cdef inline int32_t step(self, Pos source, Pos target, int heading) noexcept nogil:
        if includes(self.costs.graph.exits[index_of(&self.costs.graph.lattice, source)], heading):
            return step_between(self.steps, source, target, heading)
        return UNREACHED

    # Fields

    def spread(
        self, const int32_t[:, :] sources, const double[:] head_starts, bint toward, double budget
    ):
        """Return the costs and links of the whole map, or None if integers cannot hold them."""
        cdef BlockCosts costs = self.costs
        cdef Frontier frontier = self.forward
        cdef int64_t limit = <int64_t>min(
            budget * (1 + RATIO_TOLERANCE) / costs.quantum + 2, <double>UNREACHED
        )
        cdef Py_ssize_t index
        cdef Pos pos
        for index in range(sources.shape[0]):
            if not costs.is_whole(head_starts[index]):
                return None
        if not self.steps.mark_units():
            return None
        with nogil:
            frontier.begin(toward, NULL)
            for index in range(sources.shape[0]):
                pos = pos_at(sources[index, 0], sources[index, 1])
                frontier.seed(pos, scaled(costs, head_starts[index], costs.straight))
            frontier.spread_below(limit)
        if min(frontier.highest, limit) >= HIGHEST_SAFE:
            return None
        plane, link_plane = self.new_plane(np.float64), self.new_plane(np.uint8)
        cdef double[:, ::1] values = plane
        cdef uint8_t[:, ::1] links = link_plane
        with nogil:
            self.write_field(values, links)
            for index in range(sources.shape[0]):
                pos = pos_at(sources[index, 0], sources[index, 1])
                if distance_at(frontier, pos) == scaled(costs, head_starts[index], costs.straight):
                    links[pos.row, pos.col] = SOURCE
        whole_map = np.s_[:costs.rows.size, :costs.cols.size]
        plane, link_plane = plane[whole_map], link_plane[whole_map]
        if frontier.highest * costs.quantum >= costs.exact_below:
            add_up_steps(
                costs.graph, self.path.occupancy, plane, link_plane, toward, costs.exact_below
            )
        if budget < INFINITY:
            is_beyond = plane > budget
            is_close = budget >= costs.exact_below and (
                plane[is_beyond] <= budget * (1 + RATIO_TOLERANCE)
            ).any()
            if is_close:  # a way that is a hair cheaper would bring such a cell within the budget
                return None
            plane[is_beyond] = INFINITY
        return plane, link_plane

    def potentials(self, (int, int) source, bint toward):
        """Every cell's distance from or to one. Raises OverflowError if integers cannot hold it."""
        plane = self.new_plane(np.int32)
        cdef int32_t[:, ::1] distances = plane
        cdef const int32_t* page
        cdef int down, across, row
        with nogil:
            self.forward.begin(toward, NULL)
            self.forward.seed(pos_at(source[0], source[1]), 0)
            self.forward.spread_below(UNREACHED)
            if self.forward.highest >= HIGHEST_SAFE:
                with gil:
                    raise OverflowError
            for down in range(self.costs.rows.blocks):
                for across in range(self.costs.cols.blocks):
                    page = page_of(self.forward, block_at(self.costs, down, across))
                    for row in range(BLOCK_SIDE):
                        memcpy(
                            &distances[down * STRIDE + row, across * STRIDE],
                            page + row * BLOCK_SIDE,
                            BLOCK_SIDE * sizeof(int32_t),
                        )
        return plane[:self.costs.rows.size, :self.costs.cols.size]

    cdef new_plane(self, dtype):
        """An array for the whole map, with room for the last blocks to run past its edges."""
        return np.empty(
            (self.costs.rows.blocks * STRIDE + 1, self.costs.cols.blocks * STRIDE + 1), dtype
        )

    cdef void write_field(self, double[:, ::1] costs, uint8_t[:, ::1] links) noexcept nogil:
        cdef Py_ssize_t pitch = costs.shape[1]
        cdef Py_ssize_t block
        cdef const int32_t* page
        cdef int down, across, line
        memset(&links[0, 0], NO_LINK, links.shape[0] * pitch)
        for down in range(self.costs.rows.blocks):
            for across in range(self.costs.cols.blocks):
                block = block_at(self.costs, down, across)
                page = page_of(self.forward, block)
                self.steps.simd.write_costs(
                    page, &self.costs.scale, &costs[down * STRIDE, across * STRIDE], pitch
                )
                if self.forward.blocks[block].page:
                    self.steps.simd.write_links(
                        page, self.steps.load(block), self.forward.toward,
                        &links[down * STRIDE, across * STRIDE], pitch
                    )
        # A cell on a seam may have its link in its copy.
        if self.costs.rows.wraps:
            for line in range(pitch):
                links[0, line] = min(links[0, line], links[self.costs.rows.size, line])
        if self.costs.cols.wraps:
            for line in range(links.shape[0]):
                links[line, 0] = min(links[line, 0], links[line, self.costs.cols.size])
