"""Roads between towns. Each is routed over those before it, so they share stretches."""

import heapq
from collections import defaultdict
from itertools import pairwise

import numpy as np

from tilewright.board.costs import ENTRY_COST
from tilewright.generators.world.chart import FAR, Chart, Numbers
from tilewright.generators.world.cover import Cover, replace_cover
from tilewright.generators.world.going import Going
from tilewright.grid.grid import NOWHERE
from tilewright.grid.hex_sides import SIDES, opposite, sides_of

# Following a road costs this, against the cost of building in `going`.
ON_ROAD = 5
# Two towns get a road of their own if the way around is this much longer, in percent.
LONGEST_DETOUR = 190
SMALLEST_LOOP = 5  # hexes


def lay_roads(chart: Chart, towns: list[int], going: Going) -> Numbers:
    """Each hex's mask. All towns that can be joined are."""
    links = np.zeros(chart.count, np.int64)
    costs = going.costs.copy()
    for cost, start, goal in _worth_building(_neighboring_towns(chart, towns, going)):
        road = _route(chart, going, costs, start, goal, budget=cost + int(going.costs[goal]))
        for place, following in pairwise(road):
            _link(chart, links, place, following)
        costs[road] = ON_ROAD
        with going.board.edit() as edit:
            edit.set_attribute(ENTRY_COST, [chart.cell(place) for place in road], ON_ROAD)
    _prune(chart, links, set(towns))
    return links


def clear_the_way(roads: Numbers, cover: Cover, cliffs: Numbers) -> Numbers:
    """Thin the forest and cut passes along the roads. Returns the cliffs that are left."""
    replace_cover(cover, "light_woods", cover["forest"] & (roads > 0))
    replace_cover(cover, "hills", cover["mountains"] & (roads > 0))
    return cliffs & ~roads


def _neighboring_towns(chart: Chart, towns: list[int], going: Going) -> list[tuple[int, int, int]]:
    """(cost, town, town) for each pair whose hinterlands touch, the cheapest first."""
    is_town = chart.flags(towns)
    hinterlands = chart.flood(is_town, rises=going.costs, neighbors=going.neighbors)
    owners = hinterlands.inherited(np.arange(chart.count) * is_town)
    cheapest: dict[tuple[int, int], int] = {}
    for side in range(SIDES // 2):
        here = np.flatnonzero((going.neighbors[:, side] != NOWHERE) & (hinterlands.levels < FAR))
        here = here[owners[here] != owners[going.neighbors[here, side]]]
        there = going.neighbors[here, side]
        ends = np.sort([owners[here], owners[there]], axis=0)
        costs = hinterlands.levels[here] + hinterlands.levels[there]
        for first, second, cost in zip(*ends.tolist(), costs.tolist(), strict=True):
            cheapest[first, second] = min(cost, cheapest.get((first, second), FAR))
    return sorted((cost, *pair) for pair, cost in cheapest.items())


def _worth_building(pairs: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    """The pairs that cheaper ones do not already join well enough: a greedy spanner."""
    network: dict[int, list[tuple[int, int]]] = defaultdict(list)
    chosen = []
    for cost, start, goal in pairs:
        if not _is_within(network, start, goal, cost * LONGEST_DETOUR // 100):
            network[start].append((cost, goal))
            network[goal].append((cost, start))
            chosen.append((cost, start, goal))
    return chosen


def _is_within(
    network: dict[int, list[tuple[int, int]]], start: int, goal: int, budget: int
) -> bool:
    frontier, seen = [(0, start)], set()
    while frontier and goal not in seen:
        spent, town = heapq.heappop(frontier)
        if town not in seen:
            seen.add(town)
            for cost, other in network[town]:
                if spent + cost <= budget:
                    heapq.heappush(frontier, (spent + cost, other))
    return goal in seen


def _route(
    chart: Chart, going: Going, costs: Numbers, start: int, goal: int, budget: int
) -> list[int]:
    """A cheapest route, from the goal back.

    The router gives the costs. Ties are broken here, straight on first and then clockwise, so
    that no change to the router can move a seed's roads.
    """
    field = going.router.reach(chart.cell(start), budget)
    road, heading = [goal], 0
    while (place := road[-1]) != start:
        before = field[chart.cell(place)] - costs[place]
        ways = going.neighbors[place].tolist()
        heading = next(
            side
            for side in ((heading + turn) % SIDES for turn in range(SIDES))
            if ways[side] != NOWHERE and field[chart.cell(ways[side])] == before
        )
        road.append(ways[heading])
    return road


def _link(chart: Chart, links: Numbers, place: int, other: int) -> None:
    """Join two neighbors, unless roads close by already do: so small a loop would be a knot."""
    side = chart.side_toward(place, other)
    if links[place] >> side & 1:
        return
    joined = {place}
    for _ in range(SMALLEST_LOOP - 2):
        joined |= {
            int(chart.neighbors[end, way]) for end in joined for way in sides_of(int(links[end]))
        }
    if other not in joined:
        links[place] |= 1 << side
        links[other] |= 1 << opposite(side)


def _prune(chart: Chart, links: Numbers, towns: set[int]) -> None:
    """Take up the dead ends that are left where a knot was avoided."""
    for place in np.flatnonzero(links).tolist():
        while place not in towns and len(ways := sides_of(int(links[place]))) == 1:
            links[place] = 0
            place = int(chart.neighbors[place, ways[0]])
            links[place] &= ~(1 << opposite(ways[0]))
