"""A race: several searches for one trip, and the words that say why their results differ.

Every claim is checked against the results themselves, so none is made where it does not hold.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from tilewright.errors import count_of
from tilewright.grid import Grid
from tilewright.routing import Route
from tilewright.routing.search import FRONTIER, Search
from tilewright.routing.tracing import check_size
from tilewright.scene.captions import cost_in_words

MAX_ANIMATED_CELLS = 100_000
# If A* makes this share of Dijkstra's visits, its estimate has saved little.
LITTLE_SAVED = 0.9
# By a search's priority: why its route can cost more than another's.
WHY_COSTLIER = {
    "steps": ": it counts steps, and ignores what they cost",
    "estimate": ": it follows the estimate, and ignores the cost so far",
}
# By a search's priority: what is known of its route, with no other to compare.
GUARANTEES = {
    "steps": "No route has fewer steps, though it ignores what they cost.",
    "cost": "No route is cheaper.",
    "sum": "No route is cheaper, because its estimate is never too high.",
    "estimate": "It ignores the cost so far, so it cannot tell whether a cheaper route exists.",
}
# By the priorities of a search with fewer visits and of one with more: why, where that is sure.
WHY_FEWER = {
    ("sum", "cost"): ", because the estimate steers it toward the goal",
    ("sum", "steps"): ", and only one of them has an estimate to steer by",
    ("estimate", "cost"): ", because it heads for the goal at any cost",
    ("estimate", "steps"): ", because it heads for the goal",
    ("estimate", "sum"): ", because it does not look for a cheaper way",
    ("sum", "estimate"): ", because only one of them counts the cost so far",
    ("cost", "estimate"): ", whose estimate led it astray",
    ("steps", "estimate"): ", whose estimate led it astray",
    ("steps", "sum"): ", which went on to make sure of the lowest cost",
    ("steps", "cost"): ", because one spreads by steps and the other by cost",
    ("cost", "steps"): ", because one spreads by cost and the other by steps",
}


def check_animated_size(grid: Grid) -> None:
    advice = ", or write a PNG of the finished searches."
    check_size(grid, MAX_ANIMATED_CELLS, "A race is played", advice)


def rule(search: Search) -> str:
    return f"Visits the cell with the {search._kind.rule}."


def progress(search: Search, tick: int) -> str:
    """A search's counts after this tick, or its result if it has ended by then."""
    if tick >= len(search.visited):
        return outcome(search)
    return f"{tick:,} visited, {np.count_nonzero(search._states(tick) == FRONTIER):,} in frontier"


def outcome(search: Search) -> str:
    visited, route = f"{len(search.visited):,} visited", search.route
    if route is None:
        return f"{visited}, no route"
    return f"{visited}, {count_of(route.steps, 'step')}, cost {cost_in_words(route.cost)}"


def verdict(searches: Sequence[Search]) -> list[str]:
    """Sentences on how the routes and the numbers of visits differ, and why."""
    first = searches[0]
    routes = {search: search.route for search in searches if search.route is not None}
    who = first._kind.title if len(searches) == 1 else "each search"
    visited = count_of(len(first.visited), "cell")
    if first.route is None:
        return [f"There is no route, so {who} visited all that the start leads to: {visited}."]
    if first.route.steps == 0:
        return [f"The start is a goal, so {who} stopped at once."]
    missed = _missed_route(first, min(route.cost for route in routes.values()))
    if len(searches) == 1:
        sentences = [f"{who} visited {visited}.", GUARANTEES[first._kind.priority]]
        if missed:
            sentences.append(f"Its route costs {cost_in_words(first.route.cost)}{missed}.")
        return sentences
    by_priority: dict[str, Search] = {search._kind.priority: search for search in searches}
    # One remark at most, so that the verdict fits on a slide.
    remarks = _weak_estimate(by_priority) or _greedy_detours(by_priority)
    return [*_compare_routes(routes, missed), _compare_visits(searches), *remarks]


def _missed_route(search: Search, best_found: float) -> str:
    """A clause on the cheapest route, if no search found one."""
    least = search._history.least_cost
    if math.isclose(best_found, least):
        return ""
    if cost_in_words(best_found) == cost_in_words(least):
        return f", but the cheapest costs {cost_in_words(best_found - least)} less"
    return f", but the cheapest costs {cost_in_words(least)}"


def _compare_routes(routes: dict[Search, Route], missed: str) -> list[str]:
    least = min(route.cost for route in routes.values())
    best = [search for search, route in routes.items() if math.isclose(route.cost, least)]
    cost, is_proven = cost_in_words(least), any(each._kind.finds_cheapest for each in best)
    if len(best) == len(routes):
        everyone = "Both" if len(best) == 2 else "All"
        proof = ", and none is cheaper" if is_proven else missed
        return [f"{everyone} found a route of cost {cost}{proof}."]
    found = "a cheapest" if is_proven else "the cheaper"
    sentences = [f"{_titles(best)} found {found} route, of cost {cost}{missed}."]
    for search, route in routes.items():
        if search not in best:
            # It has the decimals of the costs in the table, unless those would hide it.
            extra = route.cost - least
            more = cost_in_words(round(extra, 2) if least >= 1 and extra >= 0.01 else extra)
            why = WHY_COSTLIER.get(search._kind.priority)
            sentences.append(f"{search._kind.title} pays {more} more{why or ''}.")
    return sentences


def _compare_visits(searches: Sequence[Search]) -> str:
    counts = {search: len(search.visited) for search in searches}
    # Dijkstra and A* differ only in the estimate, so only they show what it is worth.
    pair = [search for search in searches if search._kind.finds_cheapest]
    if len(set(counts.values())) == 1:
        remark = ": here the estimate saves no visits" if len(pair) == 2 else ""
        return f"Each visited {count_of(counts[searches[0]], 'cell')}{remark}."
    compared = pair if len({counts[search] for search in pair}) == 2 else searches
    fewer, more = min(compared, key=counts.__getitem__), max(compared, key=counts.__getitem__)
    why = WHY_FEWER.get((fewer._kind.priority, more._kind.priority), "")
    return (
        f"{fewer._kind.title} visited {count_of(counts[fewer], 'cell')} where "
        f"{more._kind.title} visited {counts[more]:,}{why}."
    )


def _weak_estimate(by_priority: Mapping[str, Search]) -> list[str]:
    """If A* saved little, and most of its steps cost more than any does on the cheapest ground."""
    astar, dijkstra = by_priority.get("sum"), by_priority.get("cost")
    if not (astar and dijkstra) or len(astar.visited) < LITTLE_SAVED * len(dijkstra.visited):
        return []
    history, diagonal = astar._history, astar.movement.diagonal_cost
    if astar.grid.is_hex or astar.movement.diagonals == "never":
        diagonal = 1
    costliest = history.cheapest_step * max(diagonal, 1 / diagonal)
    usual = float(np.quantile(history.update_step_costs[1:], 0.5, method="lower"))
    if usual < costliest or math.isclose(usual, costliest):
        return []
    price = cost_in_words(history.cheapest_step)
    return [
        f"A* gains little: its estimate prices all ground like the cheapest, at {price} a step."
    ]


def _greedy_detours(by_priority: Mapping[str, Search]) -> list[str]:
    """Greedy search is expected to be the quickest, so it is remarked on where A* beats it."""
    greedy, astar = by_priority.get("estimate"), by_priority.get("sum")
    if not (greedy and astar and greedy.route) or len(by_priority) == 2:  # two are compared anyway
        return []
    astray = len(greedy.visited) - len(greedy.route.cells)
    if len(greedy.visited) <= len(astar.visited) or not astray:
        return []
    return [
        f"Greedy visited more than A*: the estimate alone led it to {count_of(astray, 'cell')} "
        "off its route."
    ]


def _titles(searches: Sequence[Search]) -> str:
    *others, last = (search._kind.title for search in searches)
    return f"{', '.join(others)} and {last}" if others else last
