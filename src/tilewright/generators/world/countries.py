"""Countries, grown from their capitals by the cost of travel."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import markers
from tilewright.errors import InputError, Option
from tilewright.generators.flat_grid import (
    FAR,
    ONE,
    STEP,
    FlatGrid,
    Graph,
    Numbers,
    best_first,
    first_of_each,
)
from tilewright.generators.world.corners import with_crossings
from tilewright.generators.world.cover import Cover, Geography
from tilewright.generators.world.names import Namer, Names
from tilewright.generators.world.towns import Town
from tilewright.grid import Flags
from tilewright.grid.grid import NOWHERE
from tilewright.rng import Rng

# What it costs to rule across a hex. Two countries meet on a barrier whenever it costs more than
# the difference of their ways to it, so ranges and rivers cost far more here than to a traveler.
OPEN_GROUND, UNEVENNESS = 12, 7
SURCHARGES = {
    **dict.fromkeys(("light_woods", "rocky", "sand", "tundra"), 4),
    **dict.fromkeys(("forest", "hills", "ice"), 10),
    **dict.fromkeys(("jungle", "marsh"), 16),
}
MOUNTAINS, ALPINE, RIVER, SUPER_RIVER, SEA = 70, 160, 130, 240, 30
# In choosing capitals, a town on another landmass counts as this much farther away.
OVERSEAS = 10 * STEP
CANDIDATES = 64
UNCLAIMED = -1


class Country(NamedTuple):
    name: str
    namer: Namer


class Countries(NamedTuple):
    """`nearest` has each hex's index in `listed`. At sea it is that of the nearest country."""

    listed: list[Country]
    nearest: Numbers
    capitals: list[int]

    def at(self, node: int) -> Country:
        return self.listed[int(self.nearest[node])]

    def names_on(self, flags: Flags) -> NDArray[np.object_]:
        return np.array([country.name for country in self.listed], object)[self.nearest[flags]]


def no_countries(flat: FlatGrid, names: Names, rng: Rng) -> Countries:
    """One nameless land, with one language."""
    return Countries([Country("", names.namer(None, rng))], np.zeros(flat.count, np.int64), [])


def make_countries(
    geography: Geography, cover: Cover, towns: list[Town], count: int, names: Names, rng: Rng
) -> Countries:
    """Those that the sketch has count among them, and grow from all their hexes."""
    flat, sketch, land = geography.flat, geography.sketch, geography.land
    texts = {
        node: name for node, name in sketch.texts(markers.COUNTRY).items() if land.is_dry[node]
    }
    indices = {name: index for index, name in enumerate(dict.fromkeys(texts.values()))}
    owners = np.full(flat.count, UNCLAIMED, np.int64)
    owners[list(texts)] = [indices[name] for name in texts.values()]
    drawn_hexes = [int(np.flatnonzero(owners == index)[0]) for index in indices.values()]
    free = [town for town in towns if owners[town.node] == UNCLAIMED]
    if (room := len(indices) + len(free)) < count:
        raise InputError(
            f"This world is too small for {count:,} {'country' if count == 1 else 'countries'}. "
            "Each needs a town for its capital, "
            f"and its {land.is_dry.sum():,} hexes of land have room for {room:,}. Ask for fewer ",
            Option("countries"),
            ", more rows and cols, or less water.",
        )
    capitals = _choose_capitals(geography, free, drawn_hexes, count - len(indices))
    owners[capitals] = np.arange(len(indices), len(indices) + len(capitals))

    temperatures = geography.climate.temperature[drawn_hexes + capitals].tolist()
    listed, drawn = [], iter(indices)
    for index, language in enumerate(names.choose_languages(temperatures, rng.stage("languages"))):
        namer = names.namer(language, rng.stage(f"names {index}"))
        listed.append(
            Country(next(drawn, None) or names.own("countries") or namer.country(), namer)
        )
    nearest = _grow(geography, cover, owners, rng)
    first_towns = {nearest.item(town.node): town.node for town in reversed(towns)}
    capitals += [first_towns[index] for index in indices.values() if index in first_towns]
    return Countries(listed, nearest, capitals)


def _choose_capitals(
    geography: Geography, towns: list[Town], chosen: list[int], count: int
) -> list[int]:
    """Castles first. Each further one brings the towns nearest to a capital: greedy k-means."""
    flat, nodes = geography.flat, np.array([town.node for town in towns], np.int64)
    xs, ys = (axis[nodes] for axis in flat.centers)
    landmasses = flat.regions(geography.land.is_dry)

    def squared_distances(node: int) -> Numbers:
        is_overseas = landmasses[nodes] != landmasses[node]
        squared: Numbers = flat.squared_distances(node, xs, ys) + is_overseas * OVERSEAS**2
        return squared

    capitals = [town.node for town in towns if town.fortification >= markers.CASTLE][
        : max(count, 0)
    ]
    nearest = np.full(len(nodes), FAR * ONE, np.int64)
    for node in (*chosen, *capitals):
        nearest = np.minimum(nearest, squared_distances(node))
    while len(capitals) < count:
        others = nodes[best_first(nearest, nearest > 0)]
        candidates = others[:: 1 + len(others) // CANDIDATES].tolist()
        capitals.append(
            min(
                candidates, key=lambda node: int(np.minimum(nearest, squared_distances(node)).sum())
            )
        )
        nearest = np.minimum(nearest, squared_distances(capitals[-1]))
    return capitals


def _grow(geography: Geography, cover: Cover, owners: Numbers, rng: Rng) -> Numbers:
    """First over land. An island with no capital then goes whole to the nearest country."""
    flat, sketch, land = geography.flat, geography.sketch, geography.land
    relief, rivers = geography.relief, geography.rivers
    sway = np.clip(flat.noise(rng.stage("unevenness"), 4 * STEP), -ONE, ONE) * UNEVENNESS // ONE
    costs = OPEN_GROUND + sway + sum(cover[terrain] * cost for terrain, cost in SURCHARGES.items())
    costs += relief.is_peak * MOUNTAINS + (cover["alpine"] | sketch.is_blocked) * ALPINE
    costs += rivers.is_river * np.where(rivers.is_super, SUPER_RIVER, RIVER)
    is_overland = flat.across(land.is_dry).T & land.is_dry[:, None]
    graph = with_crossings(flat, np.where(is_overland, flat.neighbors, NOWHERE), rivers.sides)
    crossings = graph.count - flat.count
    owners = _spread(
        graph,
        np.append(owners, np.full(crossings, UNCLAIMED)),
        np.append(costs, np.full(crossings, RIVER)),
    )[0][: flat.count]
    is_unclaimed = land.is_dry & (owners == UNCLAIMED)
    nearest, distances = _spread(flat, owners, SEA + sway)
    islands, nearest_first = flat.regions(is_unclaimed), best_first(-distances, is_unclaimed)
    landings = first_of_each(islands, nearest_first)
    nearest[is_unclaimed] = nearest[landings][islands[is_unclaimed] - 1]
    return nearest


def _spread(graph: Graph, owners: Numbers, costs: Numbers) -> tuple[Numbers, Numbers]:
    """Give each node the owner of the claimed node that is cheapest to come from, and that cost."""
    tree = graph.flood(owners != UNCLAIMED, rises=costs)
    return tree.sum_to_root(owners - UNCLAIMED) + UNCLAIMED, tree.distances
