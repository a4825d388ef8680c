"""A hex world, in named stages. Each has its own random stream, and uses only integers."""

from collections import defaultdict
from typing import Any

import numpy as np

from tilewright.board import Board, Edit, markers
from tilewright.board.terrain import ROAD, SIDE_RIVER
from tilewright.errors import Message, Option
from tilewright.generators.flat_grid import FlatGrid, Numbers
from tilewright.generators.generator import Generator
from tilewright.generators.world import heightmap
from tilewright.generators.world.climate import make_climate
from tilewright.generators.world.countries import Countries, make_countries, no_countries
from tilewright.generators.world.cover import Cover, Geography, find_escarpments, make_cover
from tilewright.generators.world.features import name_features
from tilewright.generators.world.land import Land, land_around, make_land
from tilewright.generators.world.names import Names
from tilewright.generators.world.options import WorldOptions
from tilewright.generators.world.refitting import mend_links
from tilewright.generators.world.relief import Relief, make_relief
from tilewright.generators.world.rivers import LINES, make_rivers
from tilewright.generators.world.roads import RoadCosts, clear_along_roads, lay_roads
from tilewright.generators.world.sites import SiteGround, make_sites
from tilewright.generators.world.sketch import Sketch
from tilewright.generators.world.starts import choose_starts, choose_trip
from tilewright.generators.world.towns import CAPITAL, Town, add_streets_and_fields, place_towns
from tilewright.grid import Cell
from tilewright.grid.hex_sides import EVERY_SIDE
from tilewright.log import log
from tilewright.rng import Rng


def build(options: WorldOptions, rng: Rng) -> Board:
    flat = FlatGrid(options.grid)
    sketch = Sketch(flat, options.sketch, rng.stage("sketch"))
    land, relief = _shape_ground(flat, sketch, options, rng)
    weather = rng.stage("climate")
    climate = make_climate(flat, land, relief, sketch, options.climate, options.wind, weather)
    rivers = make_rivers(flat, land, relief, climate, sketch, options.rivers, rng.stage("rivers"))
    cliffs = find_escarpments(flat, sketch, relief, rivers)
    geography = Geography(flat, sketch, land, relief, climate, rivers, cliffs)
    cover = make_cover(geography, rng.stage("cover"))
    road_costs = RoadCosts(geography, cover, rng.stage("going"))  # seeds depend on stages' names
    towns = place_towns(
        geography, cover, road_costs, options.towns, options.countries, rng.stage("towns")
    )
    add_streets_and_fields(geography, towns, cover, rng.stage("fields"))
    town_nodes = [town.node for town in towns]
    roads = lay_roads(flat, sketch, town_nodes, road_costs)
    clear_along_roads(roads, cover, sketch)

    names = Names(options.names, sketch.names_in_use())
    if options.countries:
        countries = make_countries(
            geography, cover, towns, options.countries, names, rng.stage("countries")
        )
    else:
        countries = no_countries(flat, names, rng.stage("towns").stage("names"))
    board = sketch.board.copy()
    with board.edit() as edit:
        _write_terrain(edit, geography, cover, roads)
        if sketch.is_water.any():  # a river's mouth in shallows, say, needs a link back
            for name in filter(board.layers().__contains__, LINES):
                mend_links(flat, board, edit, name)
        _write_towns(edit, geography, towns, countries, names)
        if options.countries:
            edit.set_attribute(
                markers.COUNTRY, flat.plane(land.is_dry), countries.names_on(land.is_dry)
            )
        if options.countries or options.names is not None:
            for each in name_features(geography, cover, countries, names, rng.stage("features")):
                edit.set_attribute(each.attribute, list(map(flat.cell, each.nodes)), each.name)
    _mark_starts(board, flat, town_nodes, options.players, rng.stage("players"))
    if options.sites:
        ground = SiteGround(flat, sketch.public_part(board), sketch.is_hidden)
        sites = list(make_sites(ground, options.sites, countries, names, rng.stage("sites")))
        with board.edit() as edit:
            edit.set_places([*board.places, *sites])
    return board


def _shape_ground(
    flat: FlatGrid, sketch: Sketch, options: WorldOptions, rng: Rng
) -> tuple[Land, Relief]:
    heights = None if options.heightmap is None else heightmap.heights_of(options.heightmap)
    land = _find_coast(flat, sketch, heights, options, rng.stage("land"))
    if heights is None:
        return land, make_relief(flat, land, sketch, rng.stage("relief"))
    return land, heightmap.relief_from(flat, land, heights, sketch, rng.stage("relief"))


def _find_coast(
    flat: FlatGrid, sketch: Sketch, heights: Numbers | None, options: WorldOptions, rng: Rng
) -> Land:
    """A sketch decides it, unless that has no water and comes with a heightmap."""
    if options.sketch is not None and (heights is None or sketch.is_water.any()):
        if options.water is not None or options.shape != WorldOptions.shape:
            unused = Option("shape" if options.water is None else "water")
            log.warning(Message("The sketch decides the coast, so ", unused, " has no effect."))
        return land_around(flat, sketch.is_water, has_inner_seas=True)
    if heights is None:
        return make_land(flat, options.shape, options.water_share, rng)
    if options.water is None and (is_sea := heightmap.natural_sea(heights)) is not None:
        return heightmap.land_with(flat, is_sea, sketch)
    return heightmap.land_from(flat, heights, options.water_share, sketch)


def _write_terrain(edit: Edit, geography: Geography, cover: Cover, roads: Numbers) -> None:
    flat, sketch, climate = geography.flat, geography.sketch, geography.climate
    rivers, cliffs = geography.rivers, geography.cliffs
    for terrain, is_covered in cover.items():
        if (is_cleared := sketch.area(terrain) & ~is_covered).any():
            edit.erase(terrain, flat.plane(is_cleared))
        if is_covered.any():
            edit.paint(terrain, flat.plane(is_covered))
    new_links = rivers.links & ~sketch.links(*LINES)
    for terrain, added in (
        ("river", new_links * ~rivers.is_super),
        ("super_river", new_links * rivers.is_super),
        (SIDE_RIVER, rivers.sides & ~sketch.sides(SIDE_RIVER)),
        (ROAD, roads & ~sketch.links(ROAD)),
        ("escarpment", cliffs & ~roads),  # a road cuts through
    ):
        if added.any():
            drawn = sketch.board.masks(terrain).ravel()
            edit.set_masks(
                terrain, flat.plane(np.where(added > 0, added | drawn & EVERY_SIDE, drawn))
            )
    for name, values, kind in (
        (markers.HEIGHT, rivers.height, np.int32),
        (markers.MOISTURE, climate.moisture, np.int16),
        (markers.TEMPERATURE, climate.temperature, np.int16),
    ):
        edit.set_attributes(name, flat.plane(values).astype(kind))


def _write_towns(
    edit: Edit, geography: Geography, towns: list[Town], countries: Countries, names: Names
) -> None:
    """A drawn town keeps what it has, and with no name takes that of a place on it."""
    flat, sketch = geography.flat, geography.sketch
    drawn = {flat.node(place.cell): place.name for place in sketch.public.places}
    drawn |= sketch.texts(markers.NAME)
    values: dict[str, dict[Cell, Any]] = defaultdict(dict)
    for town in towns:
        if town.node in countries.capitals:
            town = town._replace(setting=CAPITAL, fortification=markers.CASTLE)
        cell, country = flat.cell(town.node), countries.at(town.node)
        name = (
            drawn.get(town.node)
            or names.own("towns", country.name)
            or country.namer.town(town.setting)
        )
        values[markers.NAME][cell] = name
        for attribute, value in (
            (markers.FORTIFICATION, town.fortification),
            (markers.DEFENSE, town.defense),
        ):
            if not sketch.board.has_attribute(attribute)[cell]:
                values[attribute][cell] = value
    edit.mark(markers.TOWN_MARKER, list(values[markers.NAME]))
    for attribute, by_cell in values.items():
        edit.set_attribute(attribute, list(by_cell), list(by_cell.values()))


def _mark_starts(board: Board, flat: FlatGrid, towns: list[int], players: int, rng: Rng) -> None:
    nodes = choose_trip(flat, board, towns)
    if players:
        starts = choose_starts(flat, board, towns, players, rng)
        nodes |= {f"{markers.PLAYER_PREFIX}{n}": node for n, node in enumerate(starts, start=1)}
    with board.edit() as edit:
        for name in filter(markers.PLAYERS_START.fullmatch, list(board.markers) if players else ()):
            edit.unmark(name)  # starts are fair only as a whole set
        for name, node in nodes.items():
            edit.mark(name, flat.cell(node))


WORLD = Generator(
    name="world",
    summary="A hex world or planet with rivers, towns and countries, perhaps from your sketch.",
    version=1,
    options=WorldOptions,
    build=build,
)
