"""Plans for many units, on the Moving AI multi-agent maps, with four-way moves."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from w9_pathfinding import envs, mapf

import tilewright as tw
from benchmarks.results import Budget, Race, Result, WrongAnswer
from benchmarks.timing import best_heats

FOUR_WAY = tw.Movement(diagonals="never")
RACED_MAP, RACED_UNITS, MAX_DELAY = "random-32-32-20", 50, 1.15
KINDS = ("first", "shortened")  # the plans with `improve` at 0 and 1
# Seconds for all of a scenario's units, for each kind of plan.
BUDGETS = {RACED_MAP: (0.1, 1), "warehouse-10-20-10-2-1": (0.5, 5)}
LONGEST_PEER_PATH = 200

Place = tuple[int, int]
Ways = Sequence[Sequence[Place]]


def _least_cost(is_free: np.ndarray, starts: Sequence[Place], goals: Sequence[Place]) -> int:
    """The sum of the single distances, by SciPy."""
    numbers = np.arange(is_free.size).reshape(is_free.shape)
    across, down = is_free[:, :-1] & is_free[:, 1:], is_free[:-1] & is_free[1:]
    tails = np.concatenate([numbers[:, :-1][across], numbers[:-1][down]])
    heads = np.concatenate([numbers[:, 1:][across], numbers[1:][down]])
    graph = coo_array((np.ones(len(tails)), (tails, heads)), shape=(is_free.size,) * 2).tocsr()
    steps = shortest_path(graph, directed=False, indices=[numbers[start] for start in starts])
    return int(sum(steps[unit, numbers[goal]] for unit, goal in enumerate(goals)))


def _checked_cost(
    ways: Ways, is_free: np.ndarray, starts: Sequence[Place], goals: Sequence[Place]
) -> int | None:
    """The sum of the arrivals, or None if the ways break a rule."""
    if [(way[0], way[-1]) for way in ways] != list(zip(starts, goals, strict=True)):
        return None
    ticks = range(max(map(len, ways)))
    for before, after in pairwise([way[min(tick, len(way) - 1)] for way in ways] for tick in ticks):
        strides = {(a, b) for a, b in zip(before, after, strict=True) if a != b}
        if len(set(after)) < len(after) or any(
            (b, a) in strides or not is_free[b] or abs(a[0] - b[0]) + abs(a[1] - b[1]) != 1
            for a, b in strides
        ):
            return None
    return sum(
        max((tick + 1 for tick, cell in enumerate(way) if cell != way[-1]), default=0)
        for way in ways
    )


class _Instance:
    def __init__(self, path: Path, units: int | None) -> None:
        self.board = tw.load(path.with_name(path.name.removesuffix("-random-1.scen") + ".map"))
        trips = tw.load_scenarios(path, self.board)[:units]
        self.ends = [trip.start for trip in trips], [trip.goal for trip in trips]
        self.is_free = self.board.masks("wall") == 0
        self.least = _least_cost(self.is_free, *self.ends)

    def ours(self, improve: float) -> tw.Plan:
        return tw.plan(self.board, *self.ends, movement=FOUR_WAY, improve=improve)

    def delay_of(self, plan: tw.Plan) -> float:
        ways = [list(plan.cells_of(unit)) for unit in range(plan.units)]
        cost = _checked_cost(ways, self.is_free, *self.ends)
        if cost != plan.cost:
            raise WrongAnswer(f"{plan} breaks a rule, or does not cost what it says")
        return cost / self.least

    def theirs(self) -> Ways:
        grid = envs.Grid(np.where(self.is_free, 1, -1), edge_collision=True)
        starts, goals = ([cell[::-1] for cell in cells] for cells in self.ends)
        ways = mapf.WHCAStar(grid).mapf(starts, goals, max_length=LONGEST_PEER_PATH)
        return [[(row, col) for col, row in way] for way in ways]


def plans(folder: Path) -> Iterator[Result]:
    for path in sorted(folder.rglob("*-random-1.scen")):
        name = path.name.removesuffix("-random-1.scen")
        if name == RACED_MAP:
            yield from _against_whca(_Instance(path, RACED_UNITS))
        if name not in BUDGETS:
            continue
        instance = _Instance(path, None)
        for improve, kind in enumerate(KINDS):
            began = time.process_time()
            plan = instance.ours(improve)
            seconds = time.process_time() - began
            work = (
                f"Plan, {name}, all {plan.units:,} units, {kind}, at {instance.delay_of(plan):.2f}×"
            )
            yield Budget(work, seconds, BUDGETS[name][improve])


def _against_whca(instance: _Instance) -> Iterator[Result]:
    delay = instance.delay_of(instance.ours(1))
    cost = _checked_cost(instance.theirs(), instance.is_free, *instance.ends)
    work = f"Plan, {RACED_MAP}, {RACED_UNITS} units"
    yield Budget(f"{work}, cost", delay * 100, MAX_DELAY * 100, unit="% of least")
    if cost is not None:
        peer = f"w9 WHCA*, at {cost / instance.least:.2f}×"
        for improve, kind in enumerate(KINDS):
            ours = partial(instance.ours, improve)
            best = best_heats({"ours": ours, "theirs": instance.theirs}, [()])
            raced = f"{work}, {kind}, at {instance.delay_of(ours()):.2f}×"
            yield Race(raced, best["ours"], peer, best["theirs"], 1)
