"""PIBT (priority inheritance with backtracking): one tick for many units.

In order of priority, each unit takes its best move and pushes aside whoever stands there. If that
unit cannot move, it tries its next best (K. Okumura and others, "Priority Inheritance with
Backtracking for Iterative Multi-agent Path Finding", 2022).

A move is better the less it adds to the cost of the unit's trip, which is called its regret.
For a step, that is its reduced cost under the table of costs to the goal.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t

from tilewright._kernels.bits cimport bits_of, lowest_bit
from tilewright._kernels.distance_tables cimport (
    UNREACHABLE, DistanceTables, cost_to, regret, steps_to
)
from tilewright._kernels.graph cimport StepGraph, costs_extra
from tilewright._kernels.lattice cimport (
    Offset, Pos, includes, index_of, offset_between, opposite, pos_at, rotate, shift_of, wrap_index
)
from tilewright._kernels.pibt_escape cimport escape_cost
from tilewright._kernels.pibt_swap cimport NO_PARTNER, Walk, is_nearer, swap_partner
from tilewright._kernels.step_costs cimport step_cost
from tilewright._kernels.units cimport MAX_MOVES, NOBODY, WAIT, cell_after, next_random, pos_of

cimport cython

import numpy as np


cdef enum:
    # Each push in a chain is a call, and a thread's stack may be small.
    LONGEST_CHAIN = 1000
    # A move's rank: its regret, then its penalties, then a random tie-break.
    CHANCE_BITS = 7
    PENALTY_BITS = 8
    IS_A_STEP = 64
    IS_DIAGONAL = 16


cdef inline int32_t part_of(PIBT pibt, int32_t cell, int part) noexcept nogil:
    """One of the cells that a unit covers when it stands on `cell`."""
    if pibt.part_count == 1:
        return cell
    cdef Pos pos = pos_of(pibt.graph, cell)
    cdef int shift = shift_of(&pibt.graph.lattice, pos)
    pos = pos_at(
        wrap_index(pos.row + pibt.parts[part, shift, 0], pibt.graph.lattice.rows),
        wrap_index(pos.col + pibt.parts[part, shift, 1], pibt.graph.lattice.cols),
    )
    return <int32_t>index_of(&pibt.graph.lattice, pos)


cdef inline bint is_left_by(PIBT pibt, int32_t cell, int heading) noexcept nogil:
    """Whether a unit on this cell has chosen that heading."""
    cdef int unit = pibt.unit_now[cell] - 1
    return unit != NOBODY and pibt.moves[unit] == heading


cdef inline bint is_crossed(PIBT pibt, int32_t cell, int heading) noexcept nogil:
    """Whether another unit takes the other diagonal of the same four squares."""
    cdef int32_t left = cell_after(pibt.graph, cell, rotate(heading, -1))
    cdef int32_t right = cell_after(pibt.graph, cell, rotate(heading, 1))
    return (
        is_left_by(pibt, left, rotate(heading, 2))
        or is_left_by(pibt, right, rotate(heading, -2))
    )


cdef inline bint is_head_on(
    PIBT pibt, int unit, int32_t cell, int32_t target
) noexcept nogil:
    """Whether a unit has chosen the opposite of the step from `cell` to `target`."""
    if pibt.moves[unit] == UNDECIDED:
        return False
    if pibt.part_count == 1:
        return pibt.targets[unit] == cell
    cdef Offset there = stride(pibt.graph, cell, target)
    cdef Offset back = stride(pibt.graph, pibt.targets[unit], pibt.cells[unit])
    return there.down == back.down and there.right == back.right


cdef inline Offset stride(StepGraph graph, int32_t cell, int32_t target) noexcept nogil:
    return offset_between(&graph.lattice, pos_of(graph, cell), pos_of(graph, target))


@cython.final
cdef class PIBT:
    """`parts` are those of the units' footprint. Call `set_goals` before anything else."""

    def __init__(self, StepGraph graph, parts, uint64_t seed):
        self.graph = graph
        self.parts = parts
        self.part_count = len(parts)
        self.rng = seed
        self.unit_now, self.unit_next = np.zeros((2, graph.exits.shape[0]), np.int32)

    def set_goals(self, DistanceTables tables, goals):
        """Give each unit its goal's number in `tables`, or -1 if it need only make way."""
        self.tables = tables
        self.goals = goals.copy()
        self.cells, self.targets, self.movers = np.zeros((3, len(goals)), np.int32)
        self.moves = np.empty(len(goals), np.int8)
        self.is_urgent = np.zeros(len(goals), np.uint8)

    def tick(self, const int32_t[::1] cells, const int32_t[::1] order, holders=(), urgent=()):
        """Each unit's next cell. `order` has the highest priority first, and `holders` wait.

        Until the next `set_goals`, others make way for the `urgent` units whatever it costs.
        """
        cdef bint is_decided
        cdef int unit
        for unit in urgent:
            self.is_urgent[unit] = True
        self.begin_tick(&cells[0])
        try:
            for unit in holders:
                self.claim(unit, WAIT)
            with nogil:
                is_decided = self.push_all(&order[0])
        finally:
            self.end_tick()
        assert is_decided  # as any unit that nobody pushes can wait
        return np.array(self.targets)

    cdef void begin_tick(self, const int32_t* cells) noexcept nogil:
        cdef int unit, part
        for unit in range(self.cells.shape[0]):
            self.cells[unit] = cells[unit]
            self.moves[unit] = UNDECIDED
            for part in range(self.part_count):
                self.unit_now[part_of(self, cells[unit], part)] = unit + 1
        self.mover_count = 0
        self.effort += self.cells.shape[0] * self.part_count

    cdef void end_tick(self) noexcept nogil:
        """Clear the planes. `targets` remains valid."""
        cdef int unit, part
        for unit in range(self.cells.shape[0]):
            for part in range(self.part_count):
                self.unit_now[part_of(self, self.cells[unit], part)] = 0
            if self.moves[unit] != UNDECIDED:
                self.release(unit)

    cdef int constrain(self, int unit, int move) except -1 nogil:
        """Fix a unit's move before any pushing. False if that move is not possible."""
        if not self.is_open(unit, move):
            return False
        cdef int32_t target = cell_after(self.graph, self.cells[unit], move)
        if cost_to(self.tables, self.goals[unit], target) == INFINITY:
            return False
        self.claim(unit, move)
        return True

    cdef int push_all(self, const int32_t* order) except -1 nogil:
        """Decide every move. It fails only where a constrained unit leaves another no room."""
        cdef int index
        for index in range(self.cells.shape[0]):
            self.is_chain_urgent = self.is_urgent[order[index]]
            if self.moves[order[index]] == UNDECIDED and not self.push(order[index], 0):
                return False
        if self.part_count > 1:
            for index in range(self.cells.shape[0]):
                if not self.holds_claim(index):
                    return False
        return True

    cdef int push(self, int unit, int depth) except -1 nogil:
        """Choose a unit's move. If there is none, it stays, even if its cell has been claimed."""
        cdef int[MAX_MOVES] moves
        cdef int count = self.rank_moves(unit, moves)
        cdef int toward_partner = NO_PARTNER
        cdef int attempt, move, partner
        cdef int earlier_movers = self.mover_count
        cdef int32_t cell = self.cells[unit]
        if self.part_count == 1:
            toward_partner = swap_partner(self, unit, moves[0])
        if toward_partner != NO_PARTNER:
            self.rank_retreats(cell, moves, count)
        for attempt in range(count):
            move = moves[attempt]
            if not self.is_open(unit, move):
                continue
            self.claim(unit, move)
            if not self.clear_way(unit, depth):
                # Undo the pushes made for this move: a large unit may have made several.
                self.backtrack(earlier_movers)
                self.release(unit)
                continue
            if move != WAIT:
                self.movers[self.mover_count] = unit
                self.mover_count += 1
            if attempt == 0 and toward_partner != NO_PARTNER:
                cell = cell_after(self.graph, cell, toward_partner)
                partner = self.unit_now[cell] - 1
                move = opposite(toward_partner)
                if self.moves[partner] == UNDECIDED and includes(self.graph.exits[cell], move):
                    self.constrain(partner, move)
            return True
        self.claim(unit, WAIT)
        return False

    cdef int rank_moves(self, int unit, int* moves) except -1 nogil:
        """List the moves that keep the goal in reach, best first, and return how many."""
        cdef int64_t[MAX_MOVES] ranks
        cdef int64_t rank
        cdef int32_t cell = self.cells[unit]
        cdef int32_t target
        cdef unsigned int options = self.graph.exits[cell] | 1 << WAIT
        cdef uint64_t chance = next_random(&self.rng)
        cdef int count = 0
        cdef int move, place, penalties
        cdef double loss
        while options:
            move = lowest_bit(options)
            options &= options - 1
            target = cell_after(self.graph, cell, move)
            if self.tables.is_even:
                rank = steps_to(self.tables, self.goals[unit], target)
                if rank == UNREACHABLE and move != WAIT:
                    continue
            else:
                if move != WAIT and cost_to(self.tables, self.goals[unit], target) == INFINITY:
                    continue
                loss = self.regret_of(unit, move)
                rank = bits_of(loss) >> (PENALTY_BITS + CHANCE_BITS)
            penalties = 0
            if move != WAIT:
                # Penalizing diagonals that gain nothing keeps a lone unit from zigzagging.
                penalties = IS_A_STEP + IS_DIAGONAL * costs_extra(self.graph, move)
                penalties += self.hindrance(unit, move)
            rank = (rank << PENALTY_BITS | penalties) << CHANCE_BITS
            rank |= <int64_t>(chance & ((1 << CHANCE_BITS) - 1))
            chance >>= CHANCE_BITS
            place = count
            while place and ranks[place - 1] > rank:
                ranks[place], moves[place] = ranks[place - 1], moves[place - 1]
                place -= 1
            ranks[place], moves[place] = rank, move
            count += 1
        return count

    cdef double regret_of(self, int unit, int move) except -1 nogil:
        """On uneven ground, a move's regret, plus that of getting out of its pusher's way later."""
        cdef int32_t cell = self.cells[unit]
        cdef int leader = self.unit_next[cell] - 1
        cdef double loss = regret(self.tables, self.goals[unit], cell, move)
        if move == WAIT or loss < self.tables.wait:
            return loss
        cdef Walk walk = Walk(cell, cell_after(self.graph, cell, move))
        if self.is_chain_urgent:
            # Large units have no swap rule, and get past each other only by the chance of ties.
            if self.part_count > 1 and is_nearer(self, unit, walk.here, cell):
                return 0
            return min(loss, 2 * self.tables.wait)  # no step loses more on even ground
        if leader == NOBODY or self.part_count > 1:
            return loss
        if move != self.tables.best_move(self.goals[leader], cell):
            return loss
        return loss + escape_cost(self, unit, leader, walk)

    cdef void rank_retreats(self, int32_t cell, int* moves, int count) noexcept nogil:
        """Reverse the ranked moves, for backing out. Of the steps away, the cheapest is first."""
        cdef double[MAX_MOVES] costs
        cdef double cost
        cdef int index, place, move
        for place in range(count // 2):
            moves[place], moves[count - 1 - place] = moves[count - 1 - place], moves[place]
        if self.tables.is_even:
            return
        for index in range(count):
            move, place = moves[index], index
            if move == WAIT:
                break
            cost = step_cost(self.graph, cell_after(self.graph, cell, move), move)
            while place and costs[place - 1] > cost:
                costs[place], moves[place] = costs[place - 1], moves[place - 1]
                place -= 1
            costs[place], moves[place] = cost, move

    cdef int hindrance(self, int unit, int move) except -1 nogil:
        """1 if the unit that pushes this one wants to make the same move, and would push again."""
        cdef int32_t cell = self.cells[unit]
        cdef int leader = self.unit_next[cell] - 1
        if leader == NOBODY or self.part_count > 1:
            return 0
        cdef int goal = self.goals[leader]
        cdef int32_t target = cell_after(self.graph, cell, move)
        if self.tables.is_even:
            return steps_to(self.tables, goal, target) < steps_to(self.tables, goal, cell)
        return regret(self.tables, goal, cell, move) < self.tables.wait

    cdef int clear_way(self, int unit, int depth) except -1 nogil:
        """Push whoever stands where a unit has chosen to go."""
        cdef int part, other
        for part in range(self.part_count):
            other = self.unit_now[part_of(self, self.targets[unit], part)] - 1
            if other != NOBODY and self.moves[other] == UNDECIDED:
                if depth == LONGEST_CHAIN or not self.push(other, depth + 1):
                    return False
        return self.holds_claim(unit)

    cdef bint is_open(self, int unit, int move) noexcept nogil:
        """Whether a move conflicts with none of the moves already decided."""
        cdef int32_t cell = self.cells[unit]
        cdef int32_t target = cell_after(self.graph, cell, move)
        cdef bint is_diagonal = move != WAIT and costs_extra(self.graph, move)
        cdef int part, other
        for part in range(self.part_count):
            if self.unit_next[part_of(self, target, part)]:
                return False
            if is_diagonal and is_crossed(self, part_of(self, cell, part), move):
                return False
            other = self.unit_now[part_of(self, target, part)] - 1
            if other != NOBODY and is_head_on(self, other, cell, target):
                return False
        return True

    cdef bint holds_claim(self, int unit) noexcept nogil:
        cdef int part
        for part in range(self.part_count):
            if self.unit_next[part_of(self, self.targets[unit], part)] != unit + 1:
                return False
        return True

    cdef void claim(self, int unit, int move) noexcept nogil:
        cdef int part
        self.moves[unit] = move
        self.targets[unit] = cell_after(self.graph, self.cells[unit], move)
        for part in range(self.part_count):
            self.unit_next[part_of(self, self.targets[unit], part)] = unit + 1

    cdef void backtrack(self, int mover_count) noexcept nogil:
        """Units that must wait stay decided, which bounds the work of a tick."""
        while self.mover_count > mover_count:
            self.mover_count -= 1
            self.release(self.movers[self.mover_count])

    cdef void release(self, int unit) noexcept nogil:
        cdef int part
        cdef int32_t cell
        self.moves[unit] = UNDECIDED
        for part in range(self.part_count):
            cell = part_of(self, self.targets[unit], part)
            if self.unit_next[cell] == unit + 1:
                self.unit_next[cell] = 0
