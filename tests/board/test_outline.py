"""Outlines and their cuts."""

import itertools

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import tilewright as tw

ROOM = tw.Outline.rectangle(0, 0, 8, 12)


def points_on(corners):
    """Every lattice point along a loop, once for each visit."""
    points = []
    for (row, col), (next_row, next_col) in itertools.pairwise([*corners, corners[0]]):
        length = abs(next_row - row) + abs(next_col - col)
        down, right = (next_row - row) // length, (next_col - col) // length
        points += [(row + down * step, col + right * step) for step in range(length)]
    return points


def is_simple(corners):
    return len(set(points_on(corners))) == len(points_on(corners))


def test_the_worked_cuts():
    convex = ROOM.notch((0, 12), 6, 4)
    assert convex.corners == ((0, 0), (0, 6), (4, 6), (4, 12), (8, 12), (8, 0))
    concave = convex.notch((4, 6), 2, 3)
    assert concave.corners == ((0, 0), (0, 6), (2, 6), (2, 9), (4, 9), (4, 12), (8, 12), (8, 0))
    assert [len(outline.cells) for outline in (ROOM, convex, concave)] == [96, 72, 78]
    assert ROOM.notch(1) == convex
    with pytest.raises(tw.InputError, match="touch or cross"):
        convex.notch((8, 0), 6, 4)


def test_a_notch_is_refused_exactly_when_the_loop_would_touch_itself():
    random, verdicts = np.random.default_rng(1), []
    for seed in range(150):
        outline = ROOM.carve(4, split="random", bays=seed % 3, seed=seed)[-1]
        corners = np.array(outline.corners)
        for index, corner in enumerate(corners):
            arriving, leaving = (
                corner - corners[index - 1],
                corners[(index + 1) % len(corners)] - corner,
            )
            if min(abs(arriving.sum()), abs(leaving.sum())) < 2:
                continue
            back, on = (int(random.integers(1, abs(edge.sum()))) for edge in (arriving, leaving))
            u, w = np.sign(arriving) * back, np.sign(leaving) * on
            cut = [*corners[:index], corner - u, corner - u + w, corner + w, *corners[index + 1 :]]
            cut = [tuple(point.tolist()) for point in cut]
            verdicts.append(is_simple(cut))
            if verdicts[-1]:
                assert outline.notch(index, back, on) == tw.Outline(cut)
            else:
                with pytest.raises(tw.InputError, match="touch or cross"):
                    outline.notch(index, back, on)
                with pytest.raises(tw.InputError, match="touch or cross"):
                    tw.Outline(cut)
    assert 20 < sum(verdicts) < len(verdicts) - 20


@pytest.mark.parametrize("split", ["halfway", "random"])
def test_notches_keep_the_perimeter_the_box_and_one_floor(split):
    made = []
    for seed in range(200):
        steps = tw.Outline.rectangle(3, 5, 16, 24).carve(20, split=split, seed=seed)
        last = steps[-1]
        made.append(len(steps) - 1)
        assert len(last.corners) == 4 + 2 * (len(steps) - 1)
        assert (last.perimeter, last.window) == (80, steps[0].window)
        assert is_simple(last.corners)
        assert ndimage.label(last.mask)[1] == 1
        assert last.mask.sum() == last.area
    assert np.median(made) == 20


@pytest.mark.parametrize("outline", [ROOM, tw.Outline(ROOM.corners[::-1])])
def test_a_bay_goes_in_or_out_whichever_way_the_outline_runs(outline):
    assert (outline.bay(0, 4, 3, 2).area, outline.bay(0, 4, 3, -2).area) == (90, 102)
    assert ndimage.label(outline.bay(0, 4, 3, 2).mask[0] & outline.bay(0, 4, 3, 2).mask[-1])[1] == 2
    with pytest.raises(tw.InputError, match="touch or cross"):
        outline.bay(0, 4, 3, 8)


@pytest.mark.parametrize(
    ("cut", "message"),
    [
        (lambda: ROOM.notch((1, 1)), "no corner"),
        (lambda: ROOM.notch(4), "index from 0 to 3"),
        (lambda: ROOM.notch(1, 12, 1), "give 1 to 11"),
        (lambda: tw.Outline.rectangle(0, 0, 1, 5).notch(0), "at least 2 long"),
        (lambda: ROOM.bay(0, 6, 6, 1), "less than its edge's 12"),
        (lambda: ROOM.carve(3, split="even"), "halfway, random"),
        (lambda: tw.Outline([(0, 0), (0, 5), (0, 3), (0, 1)]), "touch or cross"),
    ],
)
def test_a_bad_cut_is_explained(cut, message):
    with pytest.raises(tw.InputError, match=message):
        cut()


def test_a_gif_shows_each_cut_marked_and_then_made(tmp_path):
    tw.save_carving(ROOM.carve(5, bays=1, seed=2), tmp_path / "room.gif")
    with Image.open(tmp_path / "room.gif") as animation:
        assert animation.n_frames == 1 + 2 * 6
