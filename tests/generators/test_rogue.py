import numpy as np
import pytest
from scipy import ndimage

import tilewright as tw


@pytest.fixture(scope="module")
def levels():
    return [tw.generate("rogue", seed=seed) for seed in range(1500)]


@pytest.mark.parametrize(("rows", "cols"), [(24, 80), (18, 16), (19, 18), (61, 40)])
def test_levels_are_closed_connected_and_have_proper_doors(rows, cols):
    for seed in range(120):
        level = tw.generate("rogue", seed=seed, rows=rows, cols=cols)
        walkable = level.masks("wall") == 0
        assert ndimage.label(walkable)[1] == 1
        assert walkable[1:-1, 1:-1].sum() == walkable.sum()
        assert tw.check(level) == []
        assert "stairs_up" in level.tile("start").terrain
        assert "stairs_down" in level.tile("goal").terrain
        doors = level.masks("door") != 0
        for room in level.rooms:
            floor = np.zeros(level.shape, bool)
            floor[room.cells.indices] = True
            assert walkable[floor].all()
            if room.kind == "room":
                walls = ndimage.binary_dilation(floor, np.ones((3, 3))) & ~floor
                assert (walls & walkable).sum() == (walls & doors).sum() == len(room.links)
                assert not (doors & walls & ~ndimage.binary_dilation(floor)).any()  # no corners


def test_rooms_keep_to_their_sectors_and_take_every_size(levels):
    heights, widths = set(), set()
    for level in levels:
        assert len(level.rooms) == 9
        for sector, room in enumerate(level.rooms):
            top, left, bottom, right = room.outline.window
            sector_top, sector_left = 8 * (sector // 3), 26 * (sector % 3) + 1
            assert sector_top < top < bottom <= sector_top + 7
            assert sector_left < left < right <= sector_left + 25
            assert all(abs(link - sector) in (1, 3) for link in room.links)
            if room.kind == "room":
                assert top > 1
                heights.add(bottom - top + 2)
                widths.add(right - left + 2)
    assert (heights, widths) == (set(range(4, 8)), set(range(4, 26)))


def test_loops_and_missing_rooms_are_as_common_as_in_rogue(levels):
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
