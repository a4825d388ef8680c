"""Where play begins: a start and a goal for one traveler, or fair starts for rivals."""

import math
from itertools import islice

import numpy as np

from tilewright.board import Board
from tilewright.board.markers import GOAL_MARKERS, START_MARKERS, first_of
from tilewright.board.secrets import secret_features
from tilewright.errors import InputError
from tilewright.generators.flat_grid import FAR, ONE, FlatGrid, Numbers, best_first
from tilewright.grid import Flags
from tilewright.grid.hex_sides import SIDES
from tilewright.rng import Rng
from tilewright.routing import Router

# The costliest trip to a nearest rival costs at most this much of the cheapest, in percent.
FAIRNESS = 115
# Rivals are at least this far apart, in the cost of travel.
NEAREST_RIVAL = 5
SITES_PER_PLAYER = 6
SPARE_SITES = 40
ATTEMPTS = 12
NEAR_TOWN = (2, 6)  # in the cost of travel
# Starts keep off these, unless the land is too small for that.
HARD_STARTS = (
    *("hills", "mountains", "marsh", "forest", "jungle", "ice", "urban", "river", "super_river"),
)


def choose_trip(flat: FlatGrid, board: Board, towns: list[int]) -> dict[str, int]:
    """From the capital to the farthest town that it can reach, or else the farthest hex.

    An end that the board already has is left out, and the other is chosen from there.
    """
    router, ends = Router(board), {}
    start, goal = (first_of(names, board.markers) for names in (START_MARKERS, GOAL_MARKERS))
    is_open = router.free_cells().ravel() & ~secret_features(board).ravel()
    if start is None:
        regions = router.regions().ravel()
        is_open &= np.bincount(regions)[regions] > 1  # a drawn town may stand on a lone rock
        if goal is not None and router.is_free(target := board.markers[goal][0]):
            is_open &= router.field(target, toward=True).mask.ravel() & ~flat.flags(
                flat.node(target)
            )
        elif not is_open[towns].any():
            is_open &= _mainland(router)
        if not is_open.any():
            raise _too_small("a start")
        ends["start"] = next((town for town in towns if is_open[town]), int(is_open.argmax()))
    origin = flat.cell(ends["start"]) if start is None else board.markers[start][0]
    if goal is None and router.is_free(origin):
        costs = router.field(origin).cost.ravel()
        is_reached = np.isfinite(costs) & (costs > 0) & is_open
        if not is_reached.any():
            raise _too_small("a start and a goal")
        is_town = flat.flags(towns) & is_reached
        ends["goal"] = int(best_first(costs, is_town if is_town.any() else is_reached)[0])
    return ends


def choose_starts(
    flat: FlatGrid, board: Board, towns: list[int], count: int, rng: Rng
) -> list[int]:
    """Starts that are far apart, each about as far from its nearest rival as the others are."""
    router = Router(board)
    is_mainland = _mainland(router)
    is_possible = is_mainland & ~flat.is_edge
    is_easy = is_possible.copy()
    for terrain in HARD_STARTS:
        is_easy &= board.masks(terrain).ravel() == 0
    is_roomy = flat.count_around(is_mainland) == SIDES
    is_roomy &= is_easy & (flat.count_around(is_easy) >= SIDES // 2)
    is_near_town = np.zeros(flat.count, bool)
    if towns := [town for town in towns if router.is_free(flat.cell(town))]:
        to_town = router.field(list(map(flat.cell, towns)), toward=True).cost.ravel()
        is_near_town = is_roomy & (to_town >= NEAR_TOWN[0]) & (to_town <= NEAR_TOWN[1])
    wanted = SPARE_SITES + SITES_PER_PLAYER * count
    # The best kind of site that allows a fair choice.
    for is_fit, site_count in (
        (is_near_town, wanted),
        (is_roomy, wanted),
        (is_possible, 2 * wanted),
    ):
        spacing = math.isqrt(int(is_fit.sum()) // site_count) // 2
        shuffled = best_first(flat.white_noise(rng, ONE), is_fit)
        sites = list(islice(flat.space_out(shuffled, spacing), site_count))
        if starts := _choose_fair_sites(flat, router, sites, count):
            return starts
    raise _too_small(
        f"{count} players, whose trips to their nearest rivals must cost at least {NEAREST_RIVAL} "
        f"and differ by at most {FAIRNESS - 100}%"
    )


def _choose_fair_sites(flat: FlatGrid, router: Router, sites: list[int], count: int) -> list[int]:
    """The fair choice of sites with the most room between them, or an empty list."""
    if len(sites) < count:
        return []
    costs = np.array([router.field(flat.cell(site)).cost.ravel()[sites] for site in sites])
    # In whole hundredths, so that comparing them is exact.
    trips = (100 * costs.clip(max=FAR)).round().astype(np.int64)
    firsts = range(min(ATTEMPTS, len(sites)))
    choices = np.array(
        [_improve(trips, _choose_far_apart(trips, first, count)) for first in firsts]
    )
    scores = _score(trips, choices)
    return sorted(sites[index] for index in choices[scores.argmax()]) if scores.max() > 0 else []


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


def _choose_far_apart(trips: Numbers, first: int, count: int) -> Numbers:
    choice = [first]
    while len(choice) < count:
        choice.append(int(trips[choice].min(axis=0).argmax()))
    return np.array(choice, np.int64)


def _improve(trips: Numbers, choice: Numbers) -> Numbers:
    """Hill climbing: move one player at a time to its best site, until no move helps."""
    score, is_improving = _score(trips, choice), True
    while is_improving:
        is_improving = False
        for player in range(len(choice)):
            moves = np.tile(choice, (len(trips), 1))
            moves[:, player] = np.arange(len(trips))
            scores = _score(trips, moves)
            if scores.max() > score:
                choice, score, is_improving = moves[scores.argmax()], scores.max(), True
    return choice


def _to_nearest_rival(trips: Numbers, choices: Numbers) -> Numbers:
    between = trips[choices[..., :, None], choices[..., None, :]]
    is_self = np.eye(choices.shape[-1], dtype=bool)
    nearest: Numbers = np.where(is_self, trips.max(), between).min(axis=-1)
    return nearest


def _unfairness(nearest: Numbers) -> Numbers:
    """By how much the players' costs pass the limit, in all, times 100."""
    limit = FAIRNESS * nearest.min(axis=-1, keepdims=True)
    excess: Numbers = np.maximum(0, 100 * nearest - limit).sum(axis=-1)
    return excess


def _score(trips: Numbers, choices: Numbers) -> Numbers:
    """Any fair choice beats any unfair one. After that, the more room the better."""
    nearest = _to_nearest_rival(trips, choices)
    room, unfairness = nearest.min(axis=-1), _unfairness(nearest)
    shortfall = unfairness + 100 * ONE * np.maximum(0, 100 * NEAREST_RIVAL - room)
    score: Numbers = np.where(shortfall > 0, -shortfall, room)
    return score
