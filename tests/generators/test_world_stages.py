"""The shortcuts in a world's stages, against plain references."""

from itertools import pairwise

import numpy as np
import pytest

import tilewright as tw
from tilewright.generators.flat_grid import best_first
from tilewright.generators.world import hydrology
from tilewright.grid.grid import NOWHERE


def plain_courses(flat, land, relief, drainage, flow):
    """Walks from every spring to its end, and remembers nothing of those that it refuses."""
    is_barred = drainage.sum_to_root(relief.is_peak | relief.is_plateau) > 0
    may_spring = land.is_dry & ~is_barred & (flow >= hydrology.RAIN_AT_A_SPRING)
    may_spring &= ~flat.dilate(land.is_water | flat.is_edge)
    taken, banks, crowded, courses = set(), set(), set(), []
    for spring in best_first(drainage.sum_to_root(land.is_dry), may_spring).tolist():
        if spring in crowded:
            continue
        path = [*drainage.path_to_source(spring), NOWHERE]
        end = next(node for node in path if node == NOWHERE or node in taken or land.is_sea[node])
        stretch = path[: path.index(end)]
        on_land = [node for node in stretch if not land.is_water[node]]
        shortest = hydrology.SHORTEST_TRIBUTARY if end in taken else hydrology.SHORTEST_RIVER
        if (
            len(stretch) >= shortest
            and not land.is_water[stretch[:shortest]].any()
            and flow[stretch[-1]] >= hydrology.RAIN_AT_A_MOUTH
            and not banks & set(on_land[:-1])
        ):
            courses.append([*stretch, end])
            taken.update(stretch)
            for node in on_land:
                banks.update(flat.around(node))
                crowded.update(flat.nearby(node, hydrology.SPRING_SPACING).tolist())
    return courses


def plain_links(flat, courses):
    links = np.zeros(flat.count, int)
    for course in courses:
        for node, below in pairwise(course):
            if below == NOWHERE:
                entry = flat.side_toward(node, course[-3])
                links[node] |= 1 << hydrology._way_off_map(flat, node, entry)
            else:
                links[node] |= 1 << flat.side_toward(node, below)
                links[below] |= 1 << flat.side_toward(below, node)
    return links


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("shape", "layout"), [("continent", "even-q"), ("inland", "odd-r")])
def test_rivers_are_those_of_a_plain_walk(monkeypatch, seed, shape, layout):
    calls, find_courses = [], hydrology._courses
    monkeypatch.setattr(
        hydrology, "_courses", lambda *given: calls.append(given) or find_courses(*given)
    )
    tw.generate("world", seed=seed, rows=110, cols=150, shape=shape, layout=layout, towns=0)
    [given] = calls
    flat, _, _, drainage, _ = given
    courses = plain_courses(*given)
    assert courses
    assert find_courses(*given) == courses
    assert np.array_equal(hydrology._links(flat, courses, drainage), plain_links(flat, courses))
