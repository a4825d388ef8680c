"""Units fetch loads from resources and carry them to bases."""

import math

import numpy as np

from tilewright._kernels.distance_tables import UNREACHABLE
from tilewright.board import Board
from tilewright.board.markers import BASE_MARKER, RESOURCE_MARKER, STOCK, UNIT_MARKER
from tilewright.errors import InputError, quote, real_number, whole_number
from tilewright.grid import Cell, Cells
from tilewright.routing.crowds.floor import Floor, standing_on
from tilewright.routing.crowds.moves import MOST_PLACES, Gathering
from tilewright.routing.crowds.shift import Shift, Sites
from tilewright.routing.field import Field
from tilewright.routing.ground import Ground

LOADS_PER_UNIT = 3
USUAL_TICKS = 100_000
MOST_ATTEMPTS = 4
ROLES = {UNIT_MARKER: "unit", RESOURCE_MARKER: "resource", BASE_MARKER: "base"}


def run_gathering(ground: Ground, stock: float | None, ticks: int | None, seed: int) -> Gathering:
    board = ground.board
    assert board is not None
    units, resources, bases = (_marked(board, marker) for marker in ROLES)
    for cell in sorted(set(resources) & set(bases)):
        raise InputError(
            f"{board.addresses.shown(cell)} is both a resource and a base. Move one of them."
        )
    most_ticks = MOST_PLACES // len(units)
    last_tick = min(USUAL_TICKS, most_ticks) if ticks is None else ticks
    if whole_number("ticks", last_tick, least=0) > most_ticks:
        raise InputError(
            f"ticks cannot be {last_tick:,}: ticks times units may be {MOST_PLACES:,}, so give at "
            f"most {most_ticks:,}."
        )
    stocks = _stocks(board, resources, len(units), stock)
    with standing_on(ground) as searcher:
        floor = Floor(ground, searcher.network, seed)
        floor.check_standing(units, range(len(units)))
        searcher.heed(None)
        reached = Field(ground, searcher.network.revision, searcher.spread(units), units)
        sites = _usable_sites(floor, reached, resources, bases)
        to_any = floor.steps(floor.goal_at(sites.resources), floor.numbers(units))
        shift = _best_shift(floor, units, sites, stocks, int(last_tick))
        usable = {*sites.resources, *sites.bases}
        return Gathering(
            ground.grid,
            ground.movement,
            floor.pairs(np.concatenate(shift.history)),
            hauls=tuple(shift.hauls),
            stock=shift.stocks,
            unreached=Cells([cell for cell in (*resources, *bases) if cell not in usable]),
            cut_off=tuple(np.flatnonzero(to_any == UNREACHABLE).tolist()),
            outcome=shift.outcome,
        )


def _usable_sites(floor: Floor, reached: Field, resources: Cells, bases: Cells) -> Sites:
    """A resource is of use only if a load can go on from there to a base."""
    homes = [cell for cell in bases if cell in reached]
    to_home = floor.steps(floor.goal_at(homes), floor.numbers(resources))
    leading_home = Cells(resources.array[to_home != UNREACHABLE])
    return Sites([cell for cell in leading_home if cell in reached], homes)


def _best_shift(
    floor: Floor, units: Cells, sites: Sites, stocks: dict[Cell, float], last_tick: int
) -> Shift:
    """A unit that can never get to a base would keep its load, so it is tried without any."""
    shifts, benched = [], set[int]()
    for _ in range(MOST_ATTEMPTS):
        shifts.append(shift := Shift(floor, units, sites, dict(stocks), sorted(benched)))
        shift.work(last_tick)
        carriers = {haul.unit for haul in shift.hauls}
        in_vain = carriers - {haul.unit for haul in shift.hauls if haul.base}
        if shift.outcome != "stuck" or not in_vain or in_vain == carriers:
            break
        benched |= in_vain
    return max(shifts, key=lambda shift: sum(haul.base is not None for haul in shift.hauls))


def _marked(board: Board, marker: str) -> Cells:
    if marker not in board.markers:
        raise InputError(
            f"The map has no {ROLES[marker]}. Mark units with {UNIT_MARKER}, resources with "
            f"{RESOURCE_MARKER} and bases with {BASE_MARKER}."
        )
    # In reading order, as the order of marking is not kept by every format.
    return Cells(sorted(board.markers[marker]))


def _stocks(board: Board, resources: Cells, units: int, usual: float | None) -> dict[Cell, float]:
    if usual is None:
        usual = math.ceil(LOADS_PER_UNIT * units / len(resources))
    stocks = dict.fromkeys(resources, _loads("stock", usual))
    for cell in resources:
        if board.has_attribute(STOCK)[cell]:
            place = f"The {STOCK} of {board.addresses.shown(cell)}"
            stocks[cell] = _loads(place, board.attribute(STOCK).item(cell))
    return stocks


def _loads(what: str, value: object) -> float:
    loads = real_number(what, value)
    if not (loads == math.inf or (loads >= 0 and loads.is_integer())):
        raise InputError(f"{what} cannot be {quote(value)}: give a whole number of loads, or inf.")
    return loads if loads == math.inf else int(loads)
