"""What every dungeon generator and theme guarantees."""

import itertools
import re

import numpy as np
import pytest

import tilewright as tw
from tests.support.dungeons import assert_solvable, assert_sound, having, regions, walkable
from tilewright.generators import GENERATORS

DUNGEONS = [(name, {}) for name, generator in GENERATORS.items() if generator.dungeon]
DUNGEONS += [
    ("rogue", {"depth": 20}),
    ("notched", {"cuts": 30, "split": "random", "bays": 4, "lakes": 0.3}),
    ("accretion", {"lakes": 0.6, "liquid": "lava", "loops": 1}),
    ("bsp", {"size": 3, "caves": 0.5, "canals": 2, "loops": 1, "lakes": 0.4}),
    ("bsp", {"packed": True, "loops": 1}),
    ("cellular", {"lakes": 1, "liquid": "lava", "rounds": 10}),
    ("cellular", {"layout": "even-q", "lakes": 0.3}),
    ("cellular", {"layout": "odd-r", "openness": 0.42}),
    ("maze", {"layout": "odd-q", "braid": 0.5}),
    ("maze", {"layout": "even-r"}),
    ("maze", {"braid": 1}),
]
every_dungeon = pytest.mark.parametrize(
    ("name", "options"), DUNGEONS, ids=[" ".join(map(str, [n, *o.values()])) for n, o in DUNGEONS]
)


def smallest(name, options):
    """The size that the refusal of a 4×4 map names."""
    with pytest.raises(tw.InputError, match="do not fit in 4 rows × 4 cols") as refusal:
        tw.generate(name, **options, rows=4, cols=4)
    return tuple(map(int, re.search(r"least (\d+) rows × (\d+) cols", str(refusal.value)).groups()))


@every_dungeon
@pytest.mark.parametrize("stride", [5, pytest.param(1, marks=pytest.mark.long)])
def test_levels_are_sound_from_the_smallest_size_up(name, options, stride):
    fewest_rows, fewest_cols = smallest(name, options)
    for seed in range(0, 200, stride):
        growth = (seed // 4) ** 2 // 100
        size = {"rows": fewest_rows + growth, "cols": fewest_cols + growth + seed % 4 * (seed > 20)}
        board = tw.generate(name, seed=seed, **options, **size)
        assert_sound(board)
        if seed % 20 == 0:
            assert tw.check(board) == []


@every_dungeon
def test_the_size_that_a_refusal_names_is_the_smallest(name, options):
    rows, cols = smallest(name, options)
    for size in ({"rows": rows - 1, "cols": cols}, {"rows": rows, "cols": cols - 1}):
        with pytest.raises(tw.InputError, match="at least"):
            tw.generate(name, **options, **size)


@pytest.mark.parametrize(
    ("name", "options"), [("bsp", {}), ("bsp", {"packed": True}), ("notched", {"size": 9})]
)
def test_one_col_less_would_not_hold_two_rooms(name, options, monkeypatch):
    rows, cols = smallest(name, options)
    assert len(tw.generate(name, seed=1, **options, rows=rows, cols=cols).rooms) == 2
    monkeypatch.setattr(GENERATORS[name].options, "smallest", lambda self: (1, 1, ""))
    assert len(tw.generate(name, seed=1, **options, rows=rows, cols=cols - 1).rooms) == 1


@every_dungeon
def test_each_lock_cuts_something_off_and_each_key_comes_first(name, options):
    for seed, locks in enumerate((1, 2, 3, 5) * 5):
        options = options | {"locks": locks}
        rows, cols = smallest(name, options) if seed < 4 else (30, 48)
        board = tw.generate(name, seed=seed, **options, rows=rows, cols=cols)
        assert_sound(board)
        assert_solvable(board, locks)


@every_dungeon
def test_stairs_line_up_through_a_stack(name, options):
    for seed in range(3):
        levels = tw.generate_levels(name, 4, seed=seed, **options, locks=seed)
        for upper, lower in itertools.pairwise(levels):
            assert upper.markers["goal"] == lower.markers["start"]
            assert not np.array_equal(walkable(upper), walkable(lower))
        for level in levels:
            # A lower level's start is not its own choice, and may lie in its middle.
            assert_sound(level, least_share=0.5 if level is levels[0] else 0.75 / 2)
            assert_solvable(level, seed)
    assert tw.generate(name, seed=2, **levels[2].recipe.options) == levels[2]


@every_dungeon
def test_a_level_survives_saving_and_its_links_go_both_ways(name, options, tmp_path):
    board = tw.generate(name, seed=1, **options, locks=1)
    tw.save(board, tmp_path / "level.twmap")
    assert tw.load(tmp_path / "level.twmap") == board
    for index, room in enumerate(board.rooms):
        assert all(index in board.rooms[other].links for other in room.links)
        assert tw.Outline(room.outline.corners) == room.outline


@pytest.mark.parametrize("name", ["crypt", "sewer", "fortress", "labyrinth"])
def test_a_theme_hides_doors_but_never_the_way_on(name):
    boards = [tw.generate(name, seed=seed, locks=2) for seed in range(15)]
    assert sum(having(board, "secret_door").sum() for board in boards) > 5
    for board in boards:
        labels = regions(board, walkable(board) & ~having(board, "secret_door"))
        assert len({labels[board.cell(mark)] for mark in ("start", "goal", "key:1", "key:2")}) == 1
