"""The classroom wave, on its two worked examples."""

import numpy as np
import pytest

import tilewright as tw
from tests.support.maps import FOUR_WAY, board_from, costs_from

UNIT, RESOURCE, BASE = (1, 1), (13, 17), (14, 3)
SEVEN_BY_SEVEN = "..#..../.S#G.../..##.../..##.../...#.../......./......."


@pytest.mark.parametrize(
    ("start", "goal", "eight_way", "four_way"),
    [(UNIT, RESOURCE, 16, 28), (UNIT, BASE, 13, 15), (RESOURCE, BASE, 14, 15)],
)
def test_the_empty_field(start, goal, eight_way, four_way):
    field = np.ones((25, 25))
    assert tw.wave(field, start, goal).route.steps == eight_way
    assert tw.wave(field, start, goal, movement=FOUR_WAY).route.steps == four_way


def test_labels_and_route_at_the_moment_of_stopping():
    wave = tw.wave(board_from(SEVEN_BY_SEVEN), "start", "goal", ties="reading-order")
    drawn = ["".join("." if label < 0 else str(label) for label in row) for row in wave.labels]
    assert drawn == ["11.....", "10.8...", "11..777", "22..667", "333.567", "4444567", "5555567"]
    assert wave.labels.dtype == np.int32
    route = [(1, 1), (2, 0), (3, 1), (4, 2), (5, 3), (4, 4), (3, 4), (2, 4), (1, 3)]
    assert wave.route.cells == route


def test_rounds_come_in_reading_order():
    rounds = tw.wave(board_from(SEVEN_BY_SEVEN), "start", "goal").rounds()
    assert [len(cells) for cells in rounds] == [1, 5, 2, 3, 4, 7, 5, 7, 1]
    assert rounds[1] == [(0, 0), (0, 1), (1, 0), (2, 0), (2, 1)]
    assert (rounds[0], rounds[-1]) == ([(1, 1)], [(1, 3)])


@pytest.mark.parametrize(
    ("drawing", "steps"),
    [
        (SEVEN_BY_SEVEN, [8, 8, 11, 12]),
        ("S#/#G", [1, None, None, None]),
        ("S#/.G", [1, 1, 2, 2]),
    ],
)
def test_each_diagonal_rule(drawing, steps):
    board, found = board_from(drawing), []
    for rule in ("always", "corner", "clear", "never"):
        route = tw.wave(board, "start", "goal", movement=tw.Movement(diagonals=rule)).route
        found.append(route and route.steps)
    assert found == steps


def test_reading_order_climbs_to_the_top_row_and_straight_does_not():
    field = np.ones((25, 25))
    assert tw.wave(field, UNIT, RESOURCE, ties="reading-order").route.array[:, 0].min() == 0
    assert tw.wave(field, UNIT, RESOURCE).route.array[:, 0].min() == 1


def test_the_trace_back_ends_at_the_start():
    """It must know the start, take no blank for label 0, and not sort 10 before 9."""
    wave = tw.wave(costs_from("." * 30 + "/" + "." * 30), (1, 18), (1, 6), ties="reading-order")
    assert (wave.labels == -1).any()
    assert [wave[cell] for cell in wave.route.cells] == list(range(13))


def test_a_wave_ignores_costs_but_its_route_reports_them():
    route = tw.wave(costs_from("191/111"), (0, 0), (0, 2), movement=FOUR_WAY).route
    assert (route.steps, route.cost) == (2, 10)


def test_a_wave_with_no_way_through_shows_what_it_reached():
    wave = tw.wave(costs_from("S.#.G"), (0, 0), (0, 4))
    assert (wave.route, wave.labels.tolist()) == (None, [[0, 1, -1, -1, -1]])
    assert (0, 1) in wave
    assert (0, 3) not in wave


def test_a_short_wave_in_the_middle_of_a_large_map():
    router = tw.Router(np.ones((700, 900)), "king")
    wave = router.wave((400, 500), (402, 501))
    router.wave((401, 500))
    assert wave.rounds()[1][0] == (399, 499)
    assert (wave[0, 0], wave[402, 501]) == (-1, 2)
    assert np.count_nonzero(wave.labels >= 0) == 10
    assert wave.labels[400, 500] == 0
