"""Rogue's rules. The tests of frequencies need many seeds, and so are long."""

import re
from functools import cache

import numpy as np
import pytest
from scipy import ndimage

import tilewright as tw


@cache
def first_levels(count):
    return [tw.generate("rogue", seed=seed) for seed in range(count)]


@pytest.fixture(params=[100, pytest.param(1500, marks=pytest.mark.long)])
def levels(request):
    return first_levels(request.param)


@pytest.mark.parametrize(("rows", "cols"), [(24, 80), (18, 16), (19, 18), (61, 40)])
def test_a_rooms_walls_are_whole_but_for_a_door_to_each_link(rows, cols):
    for seed in range(120):
        level = tw.generate("rogue", seed=seed, rows=rows, cols=cols, depth=1 + seed % 20)
        walkable = level.masks("wall") == 0
        doors = (level.masks("door") | level.masks("secret_door")) != 0
        for room in (room for room in level.rooms if room.kind == "room"):
            floor = np.zeros(level.shape, bool)
            floor[room.cells.indices] = True
            assert walkable[floor].all()
            walls = ndimage.binary_dilation(floor, np.ones((3, 3))) & ~floor
            assert (walls & walkable).sum() == (walls & doors).sum() == len(room.links)


def test_rooms_keep_to_their_sectors(levels):
    for level in levels:
        assert len(level.rooms) == 9
        for sector, room in enumerate(level.rooms):
            top, left, bottom, right = room.outline.window
            sector_top, sector_left = 8 * (sector // 3), 26 * (sector % 3) + 1
            assert sector_top < top < bottom <= sector_top + 7
            assert sector_left < left < right <= sector_left + 25
            assert all(abs(link - sector) in (1, 3) for link in room.links)
            assert top > 1 or room.kind != "room"


@pytest.mark.long
def test_rooms_take_every_size():
    rooms = [room for level in first_levels(1500) for room in level.rooms if room.kind == "room"]
    heights, widths = ({room.outline.window.shape[axis] + 2 for room in rooms} for axis in (0, 1))
    assert (heights, widths) == (set(range(4, 8)), set(range(4, 26)))


@pytest.mark.long
def test_loops_and_missing_rooms_are_as_common_as_in_rogue():
    levels = first_levels(1500)

    loops = [sum(len(room.links) for room in level.rooms) // 2 - 8 for level in levels]
    assert np.bincount(loops) / len(levels) == pytest.approx(
        [0.3, 0.32, 0.27, 0.1, 0.01], abs=0.035
    )
    assert np.mean(loops) == pytest.approx(1.19, abs=0.08)
    junctions = [[room for room in level.rooms if room.kind == "junction"] for level in levels]
    assert np.bincount(list(map(len, junctions))) / len(levels) == pytest.approx(
        [0.25] * 4, abs=0.035
    )
    dead_ends = [any(len(room.links) == 1 for room in rooms) for rooms in junctions]
    assert np.mean(dead_ends) == pytest.approx(0.35, abs=0.035)


def test_a_map_too_small_is_refused_with_the_smallest_that_fits():
    with pytest.raises(tw.InputError, match=r"4 rows × 4 cols.*at least 18 rows × 16 cols"):
        tw.generate("rogue", rows=4, cols=4)


def count(level, terrain):
    return np.count_nonzero(level.masks(terrain))


def test_the_stairs_stand_in_rooms(levels):
    for level in levels[:400]:
        floors = {cell for room in level.rooms if room.kind == "room" for cell in room.cells}
        assert {level.cell("start"), level.cell("goal")} <= floors


def test_depth_1_has_no_dark_rooms_mazes_or_secrets(levels):
    for level in levels:
        assert not {"dark", "secret"} & set(level.attribute_names)
        assert not count(level, "secret_door")
        assert {room.kind for room in level.rooms} <= {"room", "junction"}


@pytest.mark.long
def test_gold_monsters_items_and_traps_are_as_common_as_in_rogue():
    levels = first_levels(1500)

    def holds(level, room, marker):
        return any(cell in room.cells for cell in level.markers.get(marker, ()))

    rooms = [(level, room) for level in levels[:600] for room in level.rooms if room.kind == "room"]
    gold, monster = np.array(
        [[holds(*room, name) for room in rooms] for name in ("gold", "monster")]
    )
    assert gold.mean() == pytest.approx(0.5, abs=0.03)
    assert monster[gold].mean() == pytest.approx(0.8, abs=0.03)
    assert monster[~gold].mean() == pytest.approx(0.25, abs=0.03)
    worths = np.concatenate(
        [
            level.attribute("gold")[level.has_attribute("gold")]
            for level in levels
            if "gold" in level.markers
        ]
    )
    assert (worths.min(), worths.max()) == (2, 61)
    items = [len(level.markers.get("item", ())) for level in levels]
    assert np.median(items) == 3
    assert np.mean(items) == pytest.approx(9 * 0.36 + 5 / 20, abs=0.15)
    assert np.mean([count(level, "trap") for level in levels]) == pytest.approx(0.1, abs=0.025)


@pytest.mark.long
@pytest.mark.parametrize(("depth", "darkness"), [(6, 0.5), (28, 1)])
def test_darkness_mazes_and_secrets_grow_with_depth(depth, darkness):
    levels = [tw.generate("rogue", seed=seed, depth=depth) for seed in range(400)]
    rooms = [(level, room) for level in levels for room in level.rooms if room.kind != "junction"]
    mazes = sum(room.kind == "maze" for _, room in rooms)
    dark = sum(
        "dark" in level.attribute_names and level.attribute("dark")[room.cells[0]]
        for level, room in rooms
    )
    assert (dark + mazes) / len(rooms) == pytest.approx(darkness, abs=0.03)
    assert mazes / (dark + mazes) == pytest.approx(1 / 15, abs=0.015)
    secret, plain, corridors = (
        sum(count(level, name) for level in levels) for name in ("secret_door", "door", "corridor")
    )
    assert secret / (secret + plain) == pytest.approx(darkness / 5, abs=0.02)
    hidden = sum(level.has_attribute("secret").sum() for level in levels)
    assert hidden / corridors == pytest.approx(darkness / 40, rel=0.15)
    assert {count(level, "trap") for level in levels} == (
        {0, 1} if depth == 6 else set(range(1, 8))
    )
    assert all(("amulet" in level.markers) == (depth >= 26) for level in levels)


@pytest.mark.parametrize(("sector_rows", "sector_cols"), [(1, 2), (2, 1), (4, 7)])
def test_other_counts_of_sectors(sector_rows, sector_cols):
    for seed in range(20):
        level = tw.generate("rogue", seed=seed, sector_rows=sector_rows, sector_cols=sector_cols)
        assert len(level.rooms) == sector_rows * sector_cols
        assert tw.check(level) == []


def test_the_terminal_shows_rogues_own_symbols():
    level = tw.generate("rogue", seed=2, depth=8)
    lines = [line.ljust(80) for line in tw.render_text(level, width=200).split("\n")]
    assert re.fullmatch(r"[-| .#+%^*@!?:)\]=/,A-Z]+", "".join(lines))
    for marker, symbol in (("start", "@"), ("goal", "%"), ("gold", "*")):
        assert {lines[row][col] for row, col in level.markers[marker]} == {symbol}
    for room in (room for room in level.rooms if room.kind == "room"):
        top, left, bottom, right = room.outline.window
        assert set(
            lines[top - 1][left - 1 : right + 1] + lines[bottom][left - 1 : right + 1]
        ) <= set("-+")
        assert {line[col] for line in lines[top:bottom] for col in (left - 1, right)} <= set("|+")
