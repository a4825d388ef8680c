"""A hex world, in named stages. Each has its own random stream, and uses only integers."""

from dataclasses import dataclass

import numpy as np

from tilewright.board import Board, markers
from tilewright.errors import (
    InputError,
    OptionName,
    bad_value,
    real_number,
    require_choice,
    whole_number,
)
from tilewright.generators.flat_grid import FlatGrid, Numbers
from tilewright.generators.generator import Generator, GeneratorOptions, choice_option
from tilewright.generators.world.cover import Cover, Geography, find_escarpments, make_cover
from tilewright.generators.world.hydrology import make_climate, make_rivers
from tilewright.generators.world.land import make_land
from tilewright.generators.world.relief import make_relief
from tilewright.generators.world.roads import RoadCosts, clear_along_roads, lay_roads
from tilewright.generators.world.starts import choose_starts, choose_trip
from tilewright.generators.world.towns import Town, add_streets_and_fields, place_towns
from tilewright.grid import Grid
from tilewright.options import option
from tilewright.rng import Rng

HEX_LAYOUTS = ("even-q", "odd-q", "even-r", "odd-r")
USUAL_WATER = {"continent": 0.44, "islands": 0.6, "inland": 0.05}
WINDS = ("west", "east", "north", "south")
MAX_WATER = 0.9
SHORTEST_SIDE = 6
MAX_CELLS = 2048 * 2048
MAX_PLAYERS = 16


@dataclass(frozen=True)
class WorldOptions(GeneratorOptions):
    rows: int = option(28, "Rows of hexes.")
    cols: int = option(48, "Columns of hexes.")
    layout: str = option(
        "even-q", "even-q or odd-q (flat tops), even-r or odd-r (pointy).", HEX_LAYOUTS
    )
    shape: str = choice_option("continent", "continent, islands or inland.", USUAL_WATER)
    water: float | None = option(
        None, f"The share of hexes under water, 0 to {MAX_WATER}. By default it suits the shape."
    )
    wind: str = choice_option("west", "Where rain comes from: west, east, north or south.", WINDS)
    towns: int | None = option(None, "How many towns. By default it suits the land's area.")
    players: int = option(0, f"How many fair starts to mark: 0, or 2 to {MAX_PLAYERS}.")

    def __post_init__(self) -> None:
        require_choice("hex layout", self.layout, HEX_LAYOUTS)
        super().__post_init__()
        self._check_size()
        if self.water is not None and not 0 <= real_number("water", self.water) <= MAX_WATER:
            fix = f"give a share from 0 to {MAX_WATER}, such as 0.4 for 40% of the hexes"
            raise bad_value("water", self.water, fix)
        if self.towns is not None:
            whole_number(OptionName("towns"), self.towns, least=0)
        if whole_number("players", self.players) not in (0, *range(2, MAX_PLAYERS + 1)):
            fix = f"give 2 to {MAX_PLAYERS}, or 0 for none. Every world has a start for one"
            raise bad_value("players", self.players, fix)

    def _check_size(self) -> None:
        rows, cols = whole_number("rows", self.rows), whole_number("cols", self.cols)
        size = f"A world of {rows:,} rows × {cols:,} cols"
        if min(rows, cols) < SHORTEST_SIDE:
            raise InputError(f"{size} is too small: give at least {SHORTEST_SIDE} of each.")
        if rows * cols > MAX_CELLS:
            raise InputError(
                f"{size} is too large: the limit is {MAX_CELLS:,} hexes (2048 × 2048)."
            )

    @property
    def grid(self) -> Grid:
        return Grid(self.rows, self.cols, self.layout)

    @property
    def water_share(self) -> float:
        return USUAL_WATER[self.shape] if self.water is None else self.water


def build(options: WorldOptions, rng: Rng) -> Board:
    flat = FlatGrid(options.grid)
    land = make_land(flat, options.shape, options.water_share, rng.stage("land"))
    relief = make_relief(flat, land, rng.stage("relief"))
    climate = make_climate(flat, land, relief, options.wind, rng.stage("climate"))
    rivers = make_rivers(flat, land, relief, climate, rng.stage("rivers"))
    cliffs = find_escarpments(flat, relief, rivers)
    geography = Geography(flat, land, relief, climate, rivers, cliffs)
    cover = make_cover(geography, rng.stage("cover"))
    road_costs = RoadCosts(geography, cover, rng.stage("going"))  # seeds depend on stages' names
    towns = place_towns(geography, cover, road_costs, options.towns, rng.stage("towns"))
    add_streets_and_fields(geography, towns, cover, rng.stage("fields"))
    roads = lay_roads(flat, [town.node for town in towns], road_costs)
    clear_along_roads(roads, cover)
    board = _make_board(geography, cover, roads, towns)
    _mark_starts(board, flat, towns, options.players, rng.stage("players"))
    return board


def _make_board(geography: Geography, cover: Cover, roads: Numbers, towns: list[Town]) -> Board:
    flat, _, _, climate, rivers, cliffs = geography
    board, cells = Board(flat.grid, edges="continue"), [flat.cell(town.node) for town in towns]
    with board.edit() as edit:
        for terrain, is_covered in cover.items():
            edit.paint(terrain, flat.plane(is_covered))
        edit.set_masks("river", flat.plane(rivers.links * ~rivers.is_super))
        edit.set_masks("super_river", flat.plane(rivers.links * rivers.is_super))
        edit.set_masks("road", flat.plane(roads))
        edit.set_masks("escarpment", flat.plane(cliffs & ~roads))  # a road cuts through
        edit.set_attributes(markers.HEIGHT, flat.plane(rivers.height).astype(np.int32))
        edit.set_attributes(markers.MOISTURE, flat.plane(climate.moisture).astype(np.int16))
        edit.set_attributes(markers.TEMPERATURE, flat.plane(climate.temperature).astype(np.int16))
        if towns:
            edit.mark(markers.TOWN_MARKER, cells)
            edit.set_attribute(markers.NAME, cells, [town.name for town in towns])
            edit.set_attribute(markers.FORTIFICATION, cells, [town.fortification for town in towns])
            edit.set_attribute(markers.DEFENSE, cells, [town.defense for town in towns])
    return board


def _mark_starts(board: Board, flat: FlatGrid, towns: list[Town], players: int, rng: Rng) -> None:
    sites = [town.node for town in towns]
    start, goal = choose_trip(flat, board, sites)
    nodes = {"start": start, "goal": goal}
    if players:
        starts = choose_starts(flat, board, sites, players, rng)
        nodes |= {f"{markers.PLAYER_PREFIX}{n}": node for n, node in enumerate(starts, start=1)}
    with board.edit() as edit:
        for name, node in nodes.items():
            edit.mark(name, flat.cell(node))


WORLD = Generator(
    name="world",
    summary="A hex world with coasts, ranges, rivers, named towns and roads.",
    version=1,
    options=WorldOptions,
    build=build,
)
