"""Four searches in plain Python, written to be read. They know nothing about maps.

Each keeps a frontier: the cells that it has reached, but not yet visited. It takes one cell from
the frontier, visits it, and adds its neighbors. They differ only in which cell they take.

    neighbors(cell)         the cells that are one step away
    cost(cell, neighbor)    what that step costs
    estimate(cell)          a guess at the cost from there to a goal, which is never too high

Each yields every cell that it visits, with `parents`: the cell that each one was reached from.

>>> roads = {"A": {"B": 1, "D": 9}, "B": {"C": 1}, "C": {"D": 1}, "D": {}}
>>> for search in (breadth_first, dijkstra):
...     *_, (goal, parents) = search("A", {"D"}, roads.get, lambda a, b: roads[a][b], lambda a: 0)
...     print(way_to(goal, parents))
['A', 'D']
['A', 'B', 'C', 'D']
"""

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any

Node = Any  # a cell, or anything else that can be a key of a dict
Neighbors = Callable[[Node], Iterable[Node]]
Cost = Callable[[Node, Node], float]
Estimate = Callable[[Node], float]
Parents = dict[Node, Node]
Visits = Iterator[tuple[Node, Parents]]


def breadth_first(
    start: Node, goals: Container[Node], neighbors: Neighbors, cost: Cost, estimate: Estimate
) -> Visits:
    """Take the cell that has waited longest. The route has the fewest steps."""
    parents = {start: None}
    frontier = deque([start])
    while frontier:
        cell = frontier.popleft()
        yield cell, parents
        if cell in goals:
            return
        for neighbor in neighbors(cell):
            if neighbor not in parents:
                parents[neighbor] = cell
                frontier.append(neighbor)


def dijkstra(
    start: Node, goals: Container[Node], neighbors: Neighbors, cost: Cost, estimate: Estimate
) -> Visits:
    """Take the cell with the lowest cost so far. The route is a cheapest one."""
    parents = {start: None}
    spent: dict[Node, float] = {start: 0}
    frontier = PriorityQueue(start)
    while frontier:
        cell = frontier.take()
        yield cell, parents
        if cell in goals:
            return
        for neighbor in neighbors(cell):
            so_far = spent[cell] + cost(cell, neighbor)
            if neighbor not in spent or so_far < spent[neighbor]:
                parents[neighbor] = cell
                spent[neighbor] = so_far
                frontier.add(neighbor, so_far)


def greedy(
    start: Node, goals: Container[Node], neighbors: Neighbors, cost: Cost, estimate: Estimate
) -> Visits:
    """Take the cell with the lowest estimate. The route may be a poor one."""
    parents = {start: None}
    frontier = PriorityQueue(start)
    while frontier:
        cell = frontier.take()
        yield cell, parents
        if cell in goals:
            return
        for neighbor in neighbors(cell):
            if neighbor not in parents:
                parents[neighbor] = cell
                frontier.add(neighbor, estimate(neighbor))


def a_star(
    start: Node, goals: Container[Node], neighbors: Neighbors, cost: Cost, estimate: Estimate
) -> Visits:
    """Take the cell with the lowest cost so far plus estimate. The route is a cheapest one."""
    parents = {start: None}
    spent: dict[Node, float] = {start: 0}
    frontier = PriorityQueue(start)
    while frontier:
        cell = frontier.take()
        yield cell, parents
        if cell in goals:
            return
        for neighbor in neighbors(cell):
            so_far = spent[cell] + cost(cell, neighbor)
            if neighbor not in spent or so_far < spent[neighbor]:
                parents[neighbor] = cell
                spent[neighbor] = so_far
                to_go = estimate(neighbor)
                # Of equal sums, the cell that is nearest to the goal goes first.
                frontier.add(neighbor, (so_far + to_go, to_go))


def way_to(cell: Node, parents: Parents) -> list[Node]:
    """The cells from the start to this one."""
    way = []
    while cell is not None:
        way.append(cell)
        cell = parents[cell]
    return way[::-1]


class PriorityQueue:
    """Gives out the cell with the lowest priority, and of equals the one that was added first."""

    def __init__(self, first: Node) -> None:
        self._arrivals = count()
        self._heap: list[tuple[Any, int, Node]] = [(0, next(self._arrivals), first)]
        self._waiting = {first}

    def add(self, cell: Node, priority: Any) -> None:
        """Add a cell, or lower the priority of one that is waiting."""
        self._waiting.add(cell)
        heappush(self._heap, (priority, next(self._arrivals), cell))

    def take(self) -> Node:
        while True:
            _, _, cell = heappop(self._heap)
            if cell in self._waiting:  # one that was added twice is in the heap twice
                self._waiting.remove(cell)
                return cell

    def __len__(self) -> int:
        return len(self._waiting)
