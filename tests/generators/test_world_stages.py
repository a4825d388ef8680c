"""The shortcuts in a world's stages, against plain references."""

from itertools import pairwise

import numpy as np
import pytest

import tilewright as tw
from tilewright.generators.flat_grid import FlatGrid, best_first
from tilewright.generators.world import drainage
from tilewright.generators.world.corners import Corners
from tilewright.grid.grid import NOWHERE


def plain_courses(basin, tree, flow):
    """Walks from every spring to its end, and remembers nothing of those that it refuses."""
    flat, land, is_barred = basin.graph, basin.land, tree.sum_to_root(basin.is_barred) > 0
    may_spring = land.is_dry & ~is_barred & (flow >= drainage.RAIN_AT_A_SPRING)
    may_spring &= ~flat.dilate(land.is_water | flat.is_edge)
    taken, banks, crowded, courses = set(), set(), set(), []
    for spring in best_first(tree.sum_to_root(land.is_dry), may_spring).tolist():
        if spring in crowded:
            continue
        path = [*tree.path_to_source(spring), NOWHERE]
        end = next(node for node in path if node == NOWHERE or node in taken or land.is_sea[node])
        stretch = path[: path.index(end)]
        on_land = [node for node in stretch if not land.is_water[node]]
        shortest = 4 if end in taken else 5
        if (
            len(stretch) >= shortest
            and not land.is_water[stretch[:shortest]].any()
            and flow[stretch[-1]] >= drainage.RAIN_AT_A_MOUTH
            and not banks & set(on_land[:-1])
        ):
            courses.append([*stretch, end])
            taken.update(stretch)
            for node in on_land:
                banks.update(flat.around(node))
                crowded.update(flat.nearby(node, drainage.SPRING_SPACING).tolist())
    return courses


def plain_links(flat, courses):
    links = np.zeros(flat.count, int)
    for course in courses:
        for node, below in pairwise(course):
            if below != NOWHERE:
                links[node] |= 1 << flat.side_toward(node, below)
                links[below] |= 1 << flat.side_toward(below, node)
    return links


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("shape", "layout"), [("continent", "even-q"), ("inland", "odd-r")])
def test_rivers_are_those_of_a_plain_walk(monkeypatch, seed, shape, layout):
    calls, find_courses = [], drainage._courses
    monkeypatch.setattr(
        drainage, "_courses", lambda *given: calls.append(given) or find_courses(*given)
    )
    tw.generate("world", seed=seed, rows=110, cols=150, shape=shape, layout=layout, towns=0)
    [given] = calls
    basin, tree, flow, _ = given
    courses = plain_courses(basin, tree, flow)
    assert courses
    assert find_courses(*given) == courses
    is_river = basin.graph.flags([node for course in courses for node in course[:-1]])
    links = drainage.links_along(basin.graph, tree, is_river)
    assert np.array_equal(links, plain_links(basin.graph, courses))


@pytest.mark.parametrize("wrap", ["none", "cols"])
@pytest.mark.parametrize("layout", ["even-q", "odd-q", "even-r", "odd-r"])
def test_corners_are_where_three_hexes_meet(layout, wrap):
    grid = tw.Grid(7, 8, layout, wrap)
    flat = FlatGrid(grid)
    corners = Corners(flat)
    triples = [frozenset(map(flat.cell, hexes)) for hexes in corners.hexes.T.tolist()]
    expected = {
        frozenset((cell, first, second))
        for cell in np.ndindex(grid.shape)
        for first in grid.neighbors(cell)
        for second in set(grid.neighbors(cell)) & set(grid.neighbors(first))
    }
    assert sorted(map(sorted, triples)) == sorted(map(sorted, expected))
    for node, triple in enumerate(triples):
        joined = {triples[other] for other in corners.around(node)}
        assert joined == {other for other in expected if len(other & triple) == 2}
