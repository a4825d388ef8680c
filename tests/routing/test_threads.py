"""Queries on one thread while another edits the board."""

import contextlib
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tilewright as tw
from tests.support import maps

EDITS = 60
MOVER = tw.Movement(
    attribute_costs={"mud": 1}, climb_cost=1, terrain_costs={"secret_door": tw.IMPASSABLE}
)


@pytest.fixture
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


def edit_in_every_way(board, random):
    for number in range(EDITS):
        cell = maps.random_cell(random, board.grid)
        with board.edit() as edit:
            maps.random_edit(random, edit, board.grid)
            maps.random_crossing(random, edit, board.grid)
            edit.paint(tw.Terrain(f"moss_{number}", cost=1, blocks_sight=True), cell)
            edit.set_mask(tw.Terrain(f"hedge_{number}", "side", 1, blocks_sight=True), cell, "E")
            edit.set_attribute("entry_cost", random.random(board.shape) < 0.5, 2)
            edit.mark(f"unit:{number}", cell)
            edit.move("start", cell)
        if number % 10:
            board.undo(edit.patch)


@pytest.mark.parametrize("layout", ["square", "odd-r"])
@pytest.mark.usefixtures("frequent_switches")
def test_queries_are_answered_during_edits_and_are_right_after_them(layout):
    board = maps.board_from("S" + "/".join(["." * 30] * 24)[1:], layout)
    router, is_over = tw.Router(board, MOVER), threading.Event()
    queries = [
        lambda: router.route("start", (20, 20)).waypoints(),
        lambda: router.field((5, 5), toward=True).flee().step((6, 6)),
        lambda: tw.reach(board, (9, 9), 6, movement=MOVER),
        lambda: router.wave((3, 3)),
        lambda: tw.visible(board, "start", 12),
        lambda: tw.check(board),
    ]

    def ask():
        while not is_over.is_set():
            for query in queries:
                with contextlib.suppress(tw.NoRoute):
                    query()

    with ThreadPoolExecutor(2) as pool:
        askers = [pool.submit(ask) for _ in range(2)]
        try:
            edit_in_every_way(board, np.random.default_rng(1))
        finally:
            is_over.set()
        for asker in askers:
            asker.result()
    free = router.free_cells()
    assert np.array_equal(free, tw.Router(board, MOVER).free_cells())
    source = np.argwhere(free)[:1]
    assert router.field(source) == tw.field(board, source, movement=MOVER)
