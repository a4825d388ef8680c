"""Plans for many units, with four-way moves: on the Moving AI maps, and on uneven ground."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from w9_pathfinding import envs, mapf

import tilewright as tw
from benchmarks.results import Budget, Growth, Race, Result, WrongAnswer
from benchmarks.timing import best_heats

FOUR_WAY = tw.Movement(diagonals="never")
RACED_MAP, RACED_UNITS, MAX_DELAY = "random-32-32-20", 50, 1.15
KINDS = ("first", "shortened")  # the plans with `improve` at 0 and 1
# Seconds for all of a scenario's units, for each kind of plan.
BUDGETS = {RACED_MAP: (0.1, 1), "warehouse-10-20-10-2-1": (0.5, 5)}
LONGEST_PEER_PATH = 200
UNEVEN_SIZE, UNEVEN_UNITS = 64, 200
# For each kind of plan: its seconds, and its summed cost as a percentage of the single routes'.
UNEVEN_BUDGETS = {"costs 1 to 9": ((0.2, 120), (3, 106)), "roads": ((0.2, 160), (3, 115))}

Place = tuple[int, int]
Ways = Sequence[Sequence[Place]]


def _least_cost(costs: np.ndarray, starts: Sequence[Place], goals: Sequence[Place]) -> int:
    """The sum of the single routes' costs, by SciPy. A cost of 0 is a wall."""
    numbers, is_free = np.arange(costs.size).reshape(costs.shape), costs > 0
    across, down = is_free[:, :-1] & is_free[:, 1:], is_free[:-1] & is_free[1:]
    firsts = np.concatenate([numbers[:, :-1][across], numbers[:-1][down]])
    seconds = np.concatenate([numbers[:, 1:][across], numbers[1:][down]])
    tails, heads = np.concatenate([firsts, seconds]), np.concatenate([seconds, firsts])
    graph = coo_array((costs.ravel()[heads], (tails, heads)), (costs.size,) * 2, float).tocsr()
    least = shortest_path(graph, indices=[numbers[start] for start in starts])
    return int(sum(least[unit, numbers[goal]] for unit, goal in enumerate(goals)))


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


def uneven_ground() -> Iterator[Result]:
    random, shape = np.random.default_rng(0), (UNEVEN_SIZE, UNEVEN_SIZE)
    is_road = (np.indices(shape) % 8 == 3).any(axis=0)
    grounds = {"costs 1 to 9": random.integers(1, 10, shape), "roads": np.where(is_road, 1, 5)}
    cells = list(np.ndindex(shape))
    for name, costs in grounds.items():
        starts, goals = (
            [cells[index] for index in random.permutation(len(cells))[:UNEVEN_UNITS]]
            for _ in range(2)
        )
        least = _least_cost(costs, starts, goals)
        for improve, kind in enumerate(KINDS):
            began = time.process_time()
            plan = tw.plan(costs, starts, goals, movement=FOUR_WAY, improve=improve)
            seconds = time.process_time() - began
            share = 100 * _summed_cost(plan, costs, starts, goals) / least
            most_seconds, most_share = UNEVEN_BUDGETS[name][improve]
            work = f"Plan, {UNEVEN_SIZE}², {name}, {UNEVEN_UNITS} units, {kind}"
            yield Budget(work, seconds, most_seconds)
            yield Budget(f"{work}, cost", share, most_share, unit="% of least")
    yield _first_tick_across_a_map()
    ticks = {str(size): _tick_after_edit(size) for size in (128, 1024)}
    best = best_heats(ticks, [()])
    work = "Crowd, costs 1 to 9, an edit and a tick of 20 short trips"
    yield Growth(work, "128², 1024²", best["128"], best["1024"], 2)


def _first_tick_across_a_map() -> Result:
    uneven = np.random.default_rng(0).integers(1, 10, (512, 512))
    starts, goals = [(0, col) for col in range(50)], [(511, 511 - col) for col in range(50)]
    routers = {"even": tw.Router(np.ones(uneven.shape)), "uneven": tw.Router(uneven)}
    asks = {
        name: lambda r=router: tw.Crowd(r).step(starts, goals) for name, router in routers.items()
    }
    best = best_heats(asks, [()])
    work = "Crowd, the first tick of 50 trips across 512²"
    return Growth(work, "even ground, costs 1 to 9", best["even"], best["uneven"], 5)


def _summed_cost(
    plan: tw.Plan, costs: np.ndarray, starts: Sequence[Place], goals: Sequence[Place]
) -> float:
    """What the steps cost, with a wait before arrival at the cost of the cheapest."""
    ways = [list(plan.cells_of(unit)) for unit in range(plan.units)]
    if _checked_cost(ways, costs > 0, starts, goals) != plan.cost:
        raise WrongAnswer(f"{plan} breaks a rule, or does not cost what it says")
    steps = [costs[to] for way in ways for cell, to in pairwise(way) if cell != to]
    return float(sum(steps) + (plan.cost - len(steps)) * costs.min())


def _tick_after_edit(size: int) -> Callable[[], object]:
    """Each edit drops the crowd's tables, so this is quick only while they are filled lazily."""
    corner = np.random.default_rng(0).integers(1, 10, (128, 128))
    router = tw.Router(np.tile(corner, (size // 128, size // 128)), FOUR_WAY)
    crowd, new_costs = tw.Crowd(router), cycle([2, 3])
    starts = [(20 + 4 * unit, 50) for unit in range(20)]
    goals = [(row, col + 10) for row, col in starts]

    def tick() -> object:
        router.set_cost((0, 0), next(new_costs))
        return crowd.step(starts, goals)

    return tick
