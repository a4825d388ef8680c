import math
from collections import Counter

import numpy as np
import pytest

import tilewright as tw
from tests.support.crowds import as_cells, check_moves
from tests.support.maps import FOUR_WAY, board_from
from tests.support.reference import Steps


def camp(drawing, layout="square"):
    return board_from(drawing, layout, U="U", R="Res", B="B")


def checked(board, movement=FOUR_WAY, **options):
    gathering = tw.gather(board, movement=movement, **options)
    configurations = as_cells(gathering.array)
    check_moves(Steps.on_board(board, gathering.movement), configurations)
    free_from = Counter()
    for unit, resource, loaded, base, delivered in gathering.hauls:
        assert configurations[loaded][unit] == resource
        assert resource in board.markers["Res"]
        assert loaded >= free_from[unit]
        free_from[unit] = delivered or math.inf
        if delivered is not None:
            assert configurations[delivered][unit] == base
            assert base in board.markers["B"]
    return gathering


def test_the_first_delivery_on_the_reference_field(checkout):
    gathering = checked(tw.load(checkout / "examples" / "field.csv"), "king")
    assert gathering.hauls[0] == (0, (13, 17), 16, (14, 3), 16 + 14)
    assert gathering.done_at == (30, 58, 86)
    assert (gathering.deliveries, gathering.outcome, gathering.ticks) == ((3,), "done", 86)
    assert np.flatnonzero(gathering.is_loaded[:31, 0]).tolist() == list(range(16, 30))


def test_the_nearest_stock_goes_first_and_to_the_nearest_base():
    board = camp("B.RU....R.B")
    with board.edit() as edit:
        edit.set_attribute("stock", (0, 2), 2)
    gathering = checked(board, stock=1)
    assert [(haul.resource.col, haul.base.col) for haul in gathering.hauls] == [
        *[(2, 0), (2, 0), (8, 10)]
    ]
    assert gathering.stock == {(0, 2): 0, (0, 8): 0}


@pytest.mark.parametrize(
    "drawing",
    [
        "R.....UUU.....B/#######U#######/#######.#######/#######.#######/#######.#######",
        "UUU#######UUU/UUU.......UUU/B..#######..R",
        "R#UUUU#B/.#UUUU#./.#....#./........",
        "R..U.U..B/#.#####.#/#..U.U..#",
    ],
)
@pytest.mark.parametrize("movement", [FOUR_WAY, "king"])
def test_corridors_and_dead_ends_cause_no_deadlock(drawing, movement):
    gathering = checked(camp(drawing), movement, stock=24)
    assert (gathering.outcome, sum(gathering.deliveries)) == ("done", 24)


@pytest.mark.parametrize("layout", ["square", "odd-r"])
def test_a_crowd_empties_every_resource_of_a_maze(layout):
    board = tw.generate("maze", seed=2, rows=15, cols=21, layout=layout)
    floor = np.random.default_rng(0).permutation(np.argwhere(board.masks("wall") == 0))
    with board.edit() as edit:
        for name, cells in (("U", floor[:10]), ("Res", floor[10:13]), ("B", floor[13:15])):
            edit.mark(name, cells)
    gathering = checked(board, "standard")
    assert (gathering.outcome, sum(gathering.deliveries)) == ("done", 30)
    assert gathering == tw.gather(board)


def test_what_cannot_be_reached_is_reported():
    gathering = checked(camp("U.R.B#U#R#B#UR"), stock=1)
    assert gathering.deliveries == (1, 0, 0)
    assert gathering.cut_off == (1, 2)
    assert gathering.unreached == [(0, 8), (0, 13), (0, 10)]


def test_units_that_can_never_pass_are_stuck():
    gathering = checked(camp("R.UU.B"))
    assert (gathering.outcome, gathering.deliveries) == ("stuck", (0, 0))
    assert gathering.hauls == ((0, (0, 0), 2, None, None),)


def test_a_unit_that_could_never_deliver_leaves_the_loads_to_one_that_can():
    gathering = checked(camp("B..RUU.."), stock=4)
    assert (gathering.outcome, gathering.deliveries) == ("done", (4, 0))
    assert [gathering.stock_at(tick)[0, 3] for tick in (0, 1, gathering.ticks)] == [4, 3, 0]


def test_endless_stock_ends_with_the_ticks():
    gathering = checked(camp("UR.B"), stock=math.inf, ticks=20)
    assert (gathering.outcome, gathering.ticks, gathering.deliveries) == ("out-of-ticks", 20, (5,))


@pytest.mark.parametrize(
    ("drawing", "options", "words"),
    [
        ("U.R", {}, "no base"),
        ("B.R", {}, "no unit"),
        ("URB", {"stock": 1.5}, "stock cannot be 1.5"),
        ("URB", {"ticks": 2**27}, "at most 67,108,864"),
        ("URB", {"movement": "ship"}, r"unit 0, the cell \(0, 0\) is blocked"),
    ],
)
def test_bad_gatherings_are_refused(drawing, options, words):
    with pytest.raises(tw.InputError, match=words):
        tw.gather(camp(drawing), **options)
