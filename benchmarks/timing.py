"""Runs a race: every entrant on the same queries, in turns, with every answer judged."""

import math
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from benchmarks.entrants import US, US_PREPARED, SetUp
from benchmarks.maps import Costs
from benchmarks.results import Race, WrongAnswer

HEATS = 5
# A quick entrant repeats its queries until a heat lasts this long, so that the clock can see it.
SHORTEST_HEAT = 0.05

# Given a query's number and an answer, says whether the answer is right.
Judge = Callable[[int, Any], bool]


def race(
    work: str,
    entrants: Mapping[str, SetUp],
    costs: Costs,
    rule: str,
    queries: Sequence[tuple[Any, ...]],
    judge: Judge,
    target: float,
    prepared_target: float | None = None,
) -> Race:
    """Compare our best heat with that of the fastest peer whose answers are all right."""
    asks, set_ups = {}, {}
    for name, set_up in entrants.items():
        began = time.process_time()
        entrant = set_up(costs, rule)
        entrant.ask(*queries[0])  # whatever is built on first use counts as set-up
        set_ups[name] = time.process_time() - began
        answers = (entrant.convert(entrant.ask(*query)) for query in queries)
        wrong = [queries[index] for index, answer in enumerate(answers) if not judge(index, answer)]
        if not wrong:
            asks[name] = entrant.ask
        elif name in (US, US_PREPARED):
            raise WrongAnswer(f"{work}: {len(wrong)} wrong, first on {wrong[0]}")
        else:
            print(f"{work}: {name} is out, with {len(wrong)} wrong answers.", file=sys.stderr)

    best = best_heats(asks, queries)
    ours, prepared = best.pop(US), best.pop(US_PREPARED, None)
    peer = min(best, key=best.__getitem__)
    after = None
    if prepared is not None:
        after = Race(
            work, prepared, peer, best[peer], prepared_target or target, set_ups[US_PREPARED]
        )
    return Race(work, ours, peer, best[peer], target, set_ups[US], set_ups[peer], after)


def best_heats(
    asks: Mapping[str, Callable[..., Any]],
    queries: Sequence[tuple[Any, ...]],
    clock: Callable[[], float] = time.process_time,
) -> dict[str, float]:
    """Each entrant's best time for one query, from heats taken in turns."""
    best = dict.fromkeys(asks, math.inf)
    for _ in range(HEATS):
        for name, ask in asks.items():
            best[name] = min(best[name], _heat(ask, queries, clock))
    return best


def _heat(
    ask: Callable[..., Any], queries: Sequence[tuple[Any, ...]], clock: Callable[[], float]
) -> float:
    began, asked = clock(), 0
    while (spent := clock() - began) < SHORTEST_HEAT or not asked:
        for query in queries:
            ask(*query)
        asked += len(queries)
    return spent / asked
