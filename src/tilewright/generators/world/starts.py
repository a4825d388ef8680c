"""Where play begins: a start and a goal for one traveler, or fair starts for rivals."""

import math
from itertools import islice

import numpy as np

from tilewright.board import Board
from tilewright.errors import InputError
from tilewright.generators.places import Flags
from tilewright.generators.world.chart import FAR, WHOLE, Chart, Numbers, best_first
from tilewright.grid.hex_sides import SIDES
from tilewright.rng import Rng
from tilewright.routing import Router

# The dearest trip to a nearest rival costs at most this much of the cheapest, in percent.
FAIRNESS = 115
# Rivals are at least this far apart, in the cost of travel.
NEAREST_RIVAL = 5
SITES_PER_PLAYER = 6
SPARE_SITES = 40
ATTEMPTS = 12
NEAR_TOWN = (2, 6)  # in the cost of travel
# Starts keep off these, unless the land is too small for that.
HARD_STARTS = ("hills", "mountains", "marsh", "forest", "river", "super_river", "urban")


def choose_trip(chart: Chart, board: Board, towns: list[int]) -> tuple[int, int]:
    """From the capital to the farthest town that it can reach, or else the farthest hex."""
    router = Router(board)
    start = towns[0] if towns else int(_mainland(router).argmax())
    costs = router.field(chart.cell(start)).cost.ravel()
    is_reached = np.isfinite(costs) & (costs > 0)
    if not is_reached.any():
        raise _too_small("a start and a goal")
    is_town = chart.flags(towns) & is_reached
    return start, int(best_first(costs, is_town if is_town.any() else is_reached)[0])


def choose_starts(chart: Chart, board: Board, towns: list[int], count: int, rng: Rng) -> list[int]:
    """Starts that are far apart, each about as far from its nearest rival as the others are."""
    router = Router(board)
    is_possible = _mainland(router) & ~chart.is_edge
    is_easy = is_possible.copy()
    for terrain in HARD_STARTS:
        is_easy &= board.masks(terrain).ravel() == 0
    is_roomy = chart.count_around(_mainland(router)) == SIDES
    is_roomy &= is_easy & (chart.count_around(is_easy) >= SIDES // 2)
    is_homely = np.zeros(chart.count, bool)
    if towns:
        to_town = router.field(list(map(chart.cell, towns)), toward=True).cost.ravel()
        is_homely = is_roomy & (to_town >= NEAR_TOWN[0]) & (to_town <= NEAR_TOWN[1])
    wanted = SPARE_SITES + SITES_PER_PLAYER * count
    # The best kind of site that allows a fair lineup.
    for is_fit, site_count in ((is_homely, wanted), (is_roomy, wanted), (is_possible, 2 * wanted)):
        spacing = math.isqrt(int(is_fit.sum()) // site_count) // 2
        shuffled = best_first(chart.dice(rng, WHOLE), is_fit)
        sites = list(islice(chart.spaced_out(shuffled, spacing), site_count))
        if starts := _fair_lineup(chart, router, sites, count):
            return starts
    raise _too_small(
        f"{count} players, whose trips to their nearest rivals must cost at least {NEAREST_RIVAL} "
        f"and differ by at most {FAIRNESS - 100}%"
    )


def _fair_lineup(chart: Chart, router: Router, sites: list[int], count: int) -> list[int]:
    """The roomiest fair choice found among these sites, or none."""
    if len(sites) < count:
        return []
    costs = np.array([router.field(chart.cell(site)).cost.ravel()[sites] for site in sites])
    # The sites share a region, and standard costs are whole, so comparing them is exact.
    assert np.array_equal(costs, costs.clip(max=FAR).round())
    trips = costs.astype(np.int64)
    firsts = range(min(ATTEMPTS, len(sites)))
    lineups = np.array([_improved(trips, _far_apart(trips, first, count)) for first in firsts])
    merits = _merit(trips, lineups)
    return sorted(sites[index] for index in lineups[merits.argmax()]) if merits.max() > 0 else []


def _too_small(what: str) -> InputError:
    return InputError(
        f"This world's largest landmass is too small for {what}. Ask for more rows and cols, "
        "less water or fewer players, or try another seed."
    )


def _mainland(router: Router) -> Flags:
    regions = router.regions().ravel()
    if not regions.any():
        raise _too_small("a start")
    is_mainland: Flags = regions == 1 + np.bincount(regions)[1:].argmax()
    return is_mainland


def _far_apart(trips: Numbers, first: int, count: int) -> Numbers:
    lineup = [first]
    while len(lineup) < count:
        lineup.append(int(trips[lineup].min(axis=0).argmax()))
    return np.array(lineup, np.int64)


def _improved(trips: Numbers, lineup: Numbers) -> Numbers:
    """Move one player at a time to the best site for the lineup, until no move helps."""
    merit, is_improving = _merit(trips, lineup), True
    while is_improving:
        is_improving = False
        for player in range(len(lineup)):
            moves = np.tile(lineup, (len(trips), 1))
            moves[:, player] = np.arange(len(trips))
            merits = _merit(trips, moves)
            if merits.max() > merit:
                lineup, merit, is_improving = moves[merits.argmax()], merits.max(), True
    return lineup


def _to_nearest_rival(trips: Numbers, lineups: Numbers) -> Numbers:
    between = trips[lineups[..., :, None], lineups[..., None, :]]
    is_self = np.eye(lineups.shape[-1], dtype=bool)
    nearest: Numbers = np.where(is_self, trips.max(), between).min(axis=-1)
    return nearest


def _unfairness(nearest: Numbers) -> Numbers:
    """By how much the players' costs pass the limit, in all, in hundredths."""
    limit = FAIRNESS * nearest.min(axis=-1, keepdims=True)
    excess: Numbers = np.maximum(0, 100 * nearest - limit).sum(axis=-1)
    return excess


def _merit(trips: Numbers, lineups: Numbers) -> Numbers:
    """Any fair lineup beats any unfair one. After that, the more room the better."""
    nearest = _to_nearest_rival(trips, lineups)
    room, unfairness = nearest.min(axis=-1), _unfairness(nearest)
    shortfall = unfairness + 100 * WHOLE * np.maximum(0, NEAREST_RIVAL - room)
    merit: Numbers = np.where(shortfall > 0, -shortfall, room)
    return merit
