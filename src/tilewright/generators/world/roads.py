"""Roads between towns. Each is routed over those before it, so they share stretches."""

import heapq
from collections import defaultdict
from itertools import pairwise

import numpy as np

from tilewright.board.terrain import ROAD
from tilewright.generators.flat_grid import FAR, ONE, STEP, FlatGrid, Numbers, PathFinder
from tilewright.generators.world.corners import with_crossings
from tilewright.generators.world.cover import Cover, Geography, replace_cover
from tilewright.generators.world.rivers import RiverNetwork
from tilewright.generators.world.sketch import Sketch
from tilewright.grid import Flags
from tilewright.grid.grid import NOWHERE
from tilewright.grid.hex_sides import EVERY_SIDE, SIDES, opposite, sides_of
from tilewright.rng import Rng

# The cost of building on a hex. All are integers, so that sums of them compare exactly.
OPEN_GROUND = 14
SURCHARGES = {
    "sand": 4,
    "tundra": 4,
    "light_woods": 5,
    "rocky": 10,
    "hills": 14,
    "forest": 18,
    "ice": 24,
    "jungle": 28,
    "marsh": 36,
    "mountains": 70,
}
CLIFF = 60
BRIDGE = 36
GREAT_BRIDGE = 70
SHORE = 4
# Ground varies by up to this much each way, so that roads over a plain still wind.
UNEVENNESS = 7
# Following a road costs this, which is less than building one.
ON_ROAD = 5
# Two towns get a road of their own if the way around is this much longer, in percent.
LONGEST_DETOUR = 190
SMALLEST_LOOP = 5  # hexes


class RoadCosts:
    """The cost of building a road on each hex.

    The `graph` has only the steps that a road may take, which keeps each bridge straight. After
    the hexes, it and `costs` have a node for each side where a river can be bridged.
    `regions` numbers the parts of the land that roads can join up.
    """

    def __init__(self, geography: Geography, cover: Cover, rng: Rng) -> None:
        flat, sketch, land = geography.flat, geography.sketch, geography.land
        rivers, cliffs = geography.rivers, geography.cliffs
        is_firm = ~(land.is_water | cover["alpine"] | rivers.is_river | sketch.is_blocked)
        is_firm |= sketch.is_town
        spans = _bridge_spans(flat, rivers, is_firm)

        sway = np.clip(flat.noise(rng, 5 * STEP // 2), -ONE, ONE) * UNEVENNESS // ONE
        self.costs: Numbers = OPEN_GROUND + sway + (cliffs > 0) * CLIFF
        self.costs += flat.dilate(land.is_water) * SHORE
        self.costs += np.where(rivers.is_super, GREAT_BRIDGE, BRIDGE) * rivers.is_river
        for terrain, surcharge in SURCHARGES.items():
            self.costs += cover[terrain] * surcharge

        self.costs += sketch.is_peak * ~cover["mountains"] * SURCHARGES["mountains"]
        drawn = sketch.links(ROAD)
        self.costs[drawn > 0] = ON_ROAD

        neighbors = flat.neighbors.copy()
        open_sides = (np.where(is_firm, EVERY_SIDE, spans) & ~sketch.fences | drawn).astype(
            np.uint8
        )
        for side, beyond in enumerate(flat.across(open_sides)):
            is_open = open_sides >> side & beyond >> opposite(side) & 1
            neighbors[is_open == 0, side] = NOWHERE
        self.regions = flat.regions(open_sides > 0, neighbors=neighbors)
        self.graph = with_crossings(flat, neighbors, rivers.sides & ~drawn)
        self.costs = np.append(self.costs, np.full(self.graph.count - flat.count, BRIDGE))


def _bridge_spans(flat: FlatGrid, rivers: RiverNetwork, is_firm: Flags) -> Numbers:
    """For each river hex that can be bridged, the mask of a straight road from bank to bank."""
    spans, is_bank = np.zeros(flat.count, np.int64), flat.across(is_firm)
    for side in range(SIDES // 2):
        crosses = np.array([_crosses(side, mask) for mask in range(EVERY_SIDE + 1)])
        has_banks = is_bank[side] & is_bank[opposite(side)]
        spans[crosses[rivers.links] & has_banks] = 1 << side | 1 << opposite(side)
    return spans


def _crosses(side: int, river_mask: int) -> bool:
    """Whether a straight road through this side has the river to its left and right."""
    turns = sorted((end - side) % SIDES for end in sides_of(river_mask))
    return len(turns) == 2 and 0 < turns[0] < SIDES // 2 < turns[1]


def lay_roads(flat: FlatGrid, sketch: Sketch, towns: list[int], road_costs: RoadCosts) -> Numbers:
    """Join all towns that can be joined, and return each hex's mask of roads."""
    links = sketch.links(ROAD)
    kept = {*towns, *np.flatnonzero(links).tolist()}
    finder = PathFinder(road_costs.graph.neighbors, road_costs.costs)
    for start, goal in _greedy_spanner(_neighboring_towns(towns, road_costs)):
        road = finder.path_back(start, goal)
        for node, following in pairwise(node for node in road if node < flat.count):
            _link(flat, links, node, following)
        finder.costs[road] = ON_ROAD
    _prune(flat, links, kept)
    return links


def clear_along_roads(roads: Numbers, cover: Cover, sketch: Sketch) -> None:
    """Thin the forest and cut passes along the roads, unless those were drawn."""
    is_cleared = (roads > 0) & ~sketch.is_painted
    replace_cover(cover, "light_woods", (cover["forest"] | cover["jungle"]) & is_cleared)
    replace_cover(cover, "hills", cover["mountains"] & is_cleared)


def _neighboring_towns(towns: list[int], road_costs: RoadCosts) -> list[tuple[int, int, int]]:
    """(cost, town, town) for each pair whose catchments touch, the cheapest first."""
    graph = road_costs.graph
    is_town, neighbors = graph.flags(towns), graph.neighbors
    catchments = graph.flood(is_town, rises=road_costs.costs)
    owners = catchments.sum_to_root(np.arange(graph.count) * is_town)
    cheapest: dict[tuple[int, int], int] = {}
    for side in range(SIDES // 2):
        here = np.flatnonzero((neighbors[:, side] != NOWHERE) & (catchments.distances < FAR))
        here = here[owners[here] != owners[neighbors[here, side]]]
        there = neighbors[here, side]
        ends = np.sort([owners[here], owners[there]], axis=0)
        costs = catchments.distances[here] + catchments.distances[there]
        for first, second, cost in zip(*ends.tolist(), costs.tolist(), strict=True):
            cheapest[first, second] = min(cost, cheapest.get((first, second), FAR))
    return sorted((cost, *pair) for pair, cost in cheapest.items())


def _greedy_spanner(pairs: list[tuple[int, int, int]]) -> list[tuple[int, int]]:
    """The pairs that cheaper ones do not already join well enough: a greedy spanner."""
    network: dict[int, list[tuple[int, int]]] = defaultdict(list)
    chosen = []
    for cost, start, goal in pairs:
        if not _is_within(network, start, goal, cost * LONGEST_DETOUR // 100):
            network[start].append((cost, goal))
            network[goal].append((cost, start))
            chosen.append((start, goal))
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


def _link(flat: FlatGrid, links: Numbers, node: int, other: int) -> None:
    """Join two neighbors, unless roads close by already do: so small a loop would look odd."""
    side = flat.side_toward(node, other)
    if not links.item(node) >> side & 1 and not _are_joined_nearby(flat, links, node, other):
        links[node] |= 1 << side
        links[other] |= 1 << opposite(side)


def _are_joined_nearby(flat: FlatGrid, links: Numbers, node: int, other: int) -> bool:
    if not links.item(other):  # most steps break new ground
        return False
    joined = {node}
    for _ in range(SMALLEST_LOOP - 2):
        joined |= {
            flat.neighbors.item(end, way) for end in joined for way in sides_of(links.item(end))
        }
    return other in joined


def _prune(flat: FlatGrid, links: Numbers, towns: set[int]) -> None:
    """Remove the dead ends that are left where a small loop was avoided."""
    has_one_link = (links > 0) & (links & (links - 1) == 0)
    for node in np.flatnonzero(has_one_link).tolist():
        while node not in towns and len(ways := sides_of(int(links[node]))) == 1:
            links[node] = 0
            node = int(flat.neighbors[node, ways[0]])
            links[node] &= ~(1 << opposite(ways[0]))
