"""Published lengths on the Moving AI benchmarks, and SciPy on maps too large for the reference."""

import numpy as np
import pytest

import tilewright as tw
from benchmarks import maps, truth

SAMPLE_PER_MAP = 150
# Published lengths are rounded, some of them to two decimals.
TOLERANCE = 0.006


def test_a_sample_of_every_scenario_file(corpus):
    files = sorted(corpus.glob("movingai/*/*.scen")) + sorted(corpus.glob("mapf/*.scen"))
    assert len(files) >= 20
    for path in files:
        scenarios = tw.load_scenarios(path)
        board = tw.load(path.with_name(scenarios[0].map_name))
        router, costs = tw.Router(board), (board.masks("open") != 0).astype(np.uint8)
        for trip in scenarios[:: max(1, len(scenarios) // SAMPLE_PER_MAP)]:
            if costs[trip.start] and costs[trip.goal]:
                route = router.route(trip.start, trip.goal)
                walked = truth.walked_cost(costs, "octile", (trip.start, trip.goal), route.array)
                assert route.cost == pytest.approx(trip.length, abs=TOLERANCE), (path.name, trip)
                assert route.cost == pytest.approx(walked)


def test_scenarios_that_end_in_a_wall_are_refused_as_such(corpus):
    path = corpus / "movingai/wc3maps512/icecrown.map"
    router, scenarios = tw.Router(tw.load(path)), tw.load_scenarios(f"{path}.scen")
    for line in (76, 148, 1070):
        with pytest.raises(tw.NoRoute, match="blocked"):
            router.route(scenarios[line - 2].start, scenarios[line - 2].goal)


@pytest.mark.parametrize("rule", ["king", "octile", "hex"])
@pytest.mark.parametrize("weighted", [True, False])
def test_against_scipy(rule, weighted):
    costs = maps.rolling_terrain(300)[:, :211]
    ground = np.minimum(costs, 1)
    costs = costs if weighted else ground
    movement, layout = "king" if rule == "king" else "standard", "odd-r" if rule == "hex" else None
    router, queries = tw.Router(costs, movement, layout=layout), maps.far_queries(costs, 12)
    found = [truth.walked_cost(costs, rule, query, router.route(*query).array) for query in queries]
    assert found == pytest.approx(truth.best_costs(costs, rule, queries))
    graph = truth.explicit_graph(ground, rule).sign()
    steps = truth.distances(graph, costs.shape, queries[0][0])
    assert np.array_equal(router.wave(queries[0][0]).labels, np.where(steps < np.inf, steps, -1))
