"""Where water runs, and which of its ways are rivers, on a graph of hexes or of their corners."""

from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from tilewright.generators.flat_grid import (
    FAR,
    Graph,
    Numbers,
    SearchTree,
    best_first,
    first_of_each,
)
from tilewright.generators.world.land import Land
from tilewright.grid import Flags
from tilewright.grid.grid import NOWHERE

# Rain is counted in points of moisture, and lengths in hexes.
RAIN_AT_A_SPRING = 130
RAIN_AT_A_MOUTH = 650
SHORTEST_RIVER = 5
TRIBUTARY_SHORTER_BY, SHORTEST_STREAM = 1, 3
# No spring lies within this many steps of another river.
SPRING_SPACING = 2
# A drawn river runs toward a lake or the map's edge, unless its other end is this much lower.
PULL_OF_AN_EXIT = 150  # meters

# Each from its spring to the sea, another river, or `NOWHERE`.
Courses = list[list[int]]


class Basin(NamedTuple):
    """The ground that rivers are found on, with a value for each node of the `graph`.

    No river of ours passes a node that `is_barred`, or a side in the mask `closed`. `drawn` has
    the masks of the user's rivers. A river takes `steps_per_hex` steps to pass a hex, and the
    `shortest` passes so many hexes.
    """

    graph: Graph
    land: Land
    ground: Numbers
    rain: Numbers
    is_barred: Flags
    closed: Numbers
    drawn: Numbers
    steps_per_hex: int = 1
    shortest: int = SHORTEST_RIVER

    @property
    def is_drawn(self) -> Flags:
        return (self.drawn > 0) & self.land.is_dry


def drain(basin: Basin, rises: Numbers) -> tuple[SearchTree, Courses]:
    """A priority flood gives each node a way down to the sea or the edge. Rivers follow it."""
    graph, land = basin.graph, basin.land
    outlets, neighbors, loose_ends = land.is_sea | (graph.is_edge & land.is_dry), None, list[int]()
    if basin.is_drawn.any():
        neighbors, is_lowest, loose_ends = _along_drawn_rivers(basin)
        outlets &= ~basin.is_drawn | is_lowest
    drainage = graph.flood(
        outlets, floors=basin.ground, rises=rises * land.is_dry, neighbors=neighbors
    )
    flow = drainage.sum_subtrees(basin.rain * ~land.is_sea)
    return drainage, _courses(basin, drainage, flow, loose_ends)


def _along_drawn_rivers(basin: Basin) -> tuple[Numbers, Flags, list[int]]:
    """Neighbors that let a flood into a drawn river only at its lowest end, and those ends.

    The list has the ones that stop short of any water.
    """
    graph, land, is_drawn = basin.graph, basin.land, basin.is_drawn
    is_linked = (basin.drawn >> np.arange(graph.sides)[:, None] & 1 == 1) & is_drawn
    is_inner_link = is_linked & graph.across(is_drawn)
    has_exit = (is_linked & ~is_inner_link).any(axis=0)
    is_mouth = (is_linked & graph.across(land.is_sea)).any(axis=0)
    own_links = np.where(is_inner_link.T, graph.neighbors, NOWHERE).astype(np.int32, order="C")
    rivers = graph.regions(is_drawn, neighbors=own_links)
    is_end = is_drawn & (has_exit | (is_inner_link.sum(axis=0) <= 1))
    depths = has_exit * PULL_OF_AN_EXIT - basin.ground - ~is_end * (FAR // 2) + is_mouth * FAR
    is_lowest = graph.flags(first_of_each(rivers, best_first(depths, is_drawn))) | is_mouth

    neighbors = graph.neighbors.copy()
    may_enter = np.where(is_lowest, is_linked | ~has_exit, is_inner_link)
    for side, node in np.argwhere(is_drawn & ~may_enter).tolist():
        if (other := graph.neighbors.item(node, side)) != NOWHERE:
            neighbors[other, graph.side_toward(other, node)] = NOWHERE
    return neighbors, is_lowest, np.flatnonzero(is_lowest & ~has_exit).tolist()


def _is_barred_below(basin: Basin, drainage: SearchTree) -> Flags:
    """The nodes whose way down is barred."""
    is_barred = basin.is_barred.copy()
    for node in np.flatnonzero(basin.closed * (drainage.parents != NOWHERE)).tolist():
        side = basin.graph.side_toward(node, drainage.parents.item(node))
        is_barred[node] |= basin.closed[node] >> side & 1
    return drainage.sum_to_root(is_barred & ~basin.is_drawn) > 0


def _courses(basin: Basin, drainage: SearchTree, flow: Numbers, loose_ends: list[int]) -> Courses:
    """First the rest of the way for each drawn river that stops short, and then the longest."""
    graph, land, steps = basin.graph, basin.land, basin.steps_per_hex
    is_barred = _is_barred_below(basin, drainage)
    may_spring = land.is_dry & ~is_barred & (flow >= RAIN_AT_A_SPRING)
    may_spring &= ~graph.dilate(land.is_water | graph.is_edge, steps)
    springs = best_first(drainage.sum_to_root(land.is_dry), may_spring)
    is_end, is_crowded = land.is_sea.copy(), np.zeros(graph.count, bool)
    # One item is read much faster from an array's buffer than from the array.
    downstream, ends, crowded = drainage.parents.data, is_end.data, is_crowded.data
    lakes = set(np.flatnonzero(land.is_lake).tolist())
    banks: set[int] = set()
    courses = []

    def occupy(stretch: list[int]) -> None:
        on_land = list(filterfalse(lakes.__contains__, stretch))
        is_end[stretch] = True
        banks.update(graph.within(on_land, steps).tolist())
        is_crowded[graph.within(on_land, SPRING_SPACING * steps)] = True

    occupy(np.flatnonzero(basin.is_drawn).tolist())
    for start in loose_ends:
        stretch, end = [start], downstream[start]
        while end != NOWHERE and not ends[end]:
            stretch.append(end)
            end = downstream[end]
        if not is_barred[start] and drainage.distances[start] < FAR:
            courses.append([*stretch, end])
            occupy(stretch)

    # No course through these nodes is allowed until the node that each waits for is a river, as
    # it would pass a bank and go on. Remembering that spares many springs the same long walk.
    waits_for: dict[int, int] = {}
    for spring in springs.tolist():
        if crowded[spring]:
            continue
        stretch, end = [], spring
        while end != NOWHERE and not ends[end] and (end not in waits_for or ends[waits_for[end]]):
            stretch.append(end)
            end = downstream[end]
        if end != NOWHERE and not ends[end]:
            continue
        is_tributary = end != NOWHERE and not land.is_sea[end]
        shortest = max(SHORTEST_STREAM, basin.shortest - is_tributary * TRIBUTARY_SHORTER_BY)
        shortest = (shortest - 1) * steps + 1
        if len(stretch) < shortest or flow[stretch[-1]] < RAIN_AT_A_MOUTH:
            continue
        if not lakes.isdisjoint(stretch[:shortest]):
            continue
        on_land = list(filterfalse(lakes.__contains__, stretch))
        # A river that ran beside another without joining it would look like a mistake.
        if not banks.isdisjoint(on_land[:-steps]):
            below_bank = steps + next(index for index, node in enumerate(on_land) if node in banks)
            waits_for.update(dict.fromkeys(on_land[:below_bank], on_land[below_bank]))
            continue
        courses.append([*stretch, end])
        occupy(stretch)
    return courses


def links_along(graph: Graph, drainage: SearchTree, is_river: Flags) -> Numbers:
    """Each node's mask of the sides by which rivers come and go."""
    links = np.zeros(graph.count, np.int64)
    nodes = np.flatnonzero(is_river & (drainage.parents != NOWHERE))
    below = drainage.parents[nodes]
    links[nodes] = 1 << (graph.neighbors[nodes] == below[:, None]).argmax(axis=1)
    np.bitwise_or.at(links, below, 1 << (graph.neighbors[below] == nodes[:, None]).argmax(axis=1))
    return links


def main_streams(drainage: SearchTree, is_river: Flags) -> Courses:
    """The longest way down each river, from a spring to its mouth."""
    streams, seen = [], set[int]()
    for node in best_first(drainage.sum_to_root(is_river), is_river).tolist():
        stream = []
        while node != NOWHERE and is_river[node] and node not in seen:
            stream.append(node)
            seen.add(node)
            node = drainage.parents.item(node)
        if stream and (node == NOWHERE or not is_river[node]):
            streams.append(stream)
    return streams
