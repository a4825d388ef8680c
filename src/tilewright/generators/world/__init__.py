"""A hex world, in named stages. Each has its own random stream, and uses whole numbers alone."""

import numpy as np

from tilewright.board import Board, markers
from tilewright.generators.generator import Generator
from tilewright.generators.world.chart import Chart, Numbers
from tilewright.generators.world.climate import Climate, blow_weather
from tilewright.generators.world.cover import Cover, grow_cover
from tilewright.generators.world.escarpments import find_escarpments
from tilewright.generators.world.going import Going
from tilewright.generators.world.land import raise_land
from tilewright.generators.world.options import WorldOptions
from tilewright.generators.world.relief import fold_relief
from tilewright.generators.world.rivers import Rivers, drain
from tilewright.generators.world.roads import clear_the_way, lay_roads
from tilewright.generators.world.starts import choose_starts, choose_trip
from tilewright.generators.world.towns import Town, build_and_plow, found_towns
from tilewright.rng import Rng


def build(options: WorldOptions, rng: Rng) -> Board:
    chart = Chart(options.grid)
    land = raise_land(chart, options.shape, options.water_share, rng.stage("land"))
    relief = fold_relief(chart, land, rng.stage("relief"))
    climate = blow_weather(chart, land, relief, options.wind, rng.stage("climate"))
    rivers = drain(chart, land, relief, climate, rng.stage("rivers"))
    cliffs = find_escarpments(chart, relief, rivers)
    cover = grow_cover(chart, land, relief, climate, rivers, cliffs, rng.stage("cover"))
    going = Going(chart, cover, rivers, cliffs, rng.stage("going"))
    towns = found_towns(
        chart, land, cover, rivers, going, cliffs, options.towns, rng.stage("towns")
    )
    build_and_plow(chart, towns, cover, rivers, cliffs, rng.stage("fields"))
    roads = lay_roads(chart, [town.place for town in towns], going)
    cliffs = clear_the_way(roads, cover, cliffs)

    board = Board(chart.grid, edges="continue")
    _paint(board, chart, cover, rivers, roads, cliffs)
    _describe(board, chart, rivers, climate, towns)
    _mark_starts(board, chart, towns, options.players, rng.stage("players"))
    return board


def _paint(
    board: Board, chart: Chart, cover: Cover, rivers: Rivers, roads: Numbers, cliffs: Numbers
) -> None:
    with board.edit() as edit:
        for terrain, is_covered in cover.items():
            edit.paint(terrain, chart.plane(is_covered))
        edit.set_masks("river", chart.plane(rivers.links * ~rivers.is_super))
        edit.set_masks("super_river", chart.plane(rivers.links * rivers.is_super))
        edit.set_masks("road", chart.plane(roads))
        edit.set_masks("escarpment", chart.plane(cliffs))


def _describe(
    board: Board, chart: Chart, rivers: Rivers, climate: Climate, towns: list[Town]
) -> None:
    cells = [chart.cell(town.place) for town in towns]
    with board.edit() as edit:
        edit.set_attributes(markers.HEIGHT, chart.plane(rivers.height).astype(np.int32))
        edit.set_attributes(markers.MOISTURE, chart.plane(climate.moisture).astype(np.int16))
        edit.set_attributes(markers.TEMPERATURE, chart.plane(climate.temperature).astype(np.int16))
        if towns:
            edit.mark(markers.TOWN_MARKER, cells)
            edit.set_attribute(markers.NAME, cells, [town.name for town in towns])
            edit.set_attribute(markers.FORTIFICATION, cells, [town.fortification for town in towns])
            edit.set_attribute(markers.DEFENSE, cells, [town.defense for town in towns])


def _mark_starts(board: Board, chart: Chart, towns: list[Town], players: int, rng: Rng) -> None:
    sites = [town.place for town in towns]
    start, goal = choose_trip(chart, board, sites)
    places = {"start": start, "goal": goal}
    if players:
        starts = choose_starts(chart, board, sites, players, rng)
        places |= {f"{markers.PLAYER_PREFIX}{n}": place for n, place in enumerate(starts, start=1)}
    with board.edit() as edit:
        for name, place in places.items():
            edit.mark(name, chart.cell(place))


WORLD = Generator(
    name="world",
    summary="A hex world with coasts, ranges, rivers, named towns and roads.",
    version=1,
    options=WorldOptions,
    build=build,
)
