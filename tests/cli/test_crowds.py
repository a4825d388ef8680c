import csv
import json
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from PIL import Image, ImageSequence

import tilewright as tw
from tilewright.scene.palette import LOAD, UNIT_COLORS

SCHEMA = json.loads((Path(tw.__file__).parent / "io" / "map.schema.json").read_text())
FILES = {
    "nook.txt": "...\n#.#\n",
    "lane.txt": "...\n###\n",
    "swap.scen": "version 1\n0 m 3 2 0 0 2 0 2\n0 m 3 2 2 0 0 0 2\n",
    "twice.scen": "version 1\n0 m 3 2 0 0 2 0 2\n0 m 3 2 0 0 1 0 2\n",
    "pairs.txt": "U..G\nU..G\n",
    "camp.csv": "U,.,Res stock:2,.,q,Res\nU,.,.,B,q,.\n",
    "jam.txt": "R.UU.B\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


def test_a_plan_in_every_format(run):
    outcome = run("plan nook.txt swap.scen -o a.json -o a.csv -o a.npz -o a.png -o a.txt")
    assert outcome.out.startswith("Plan: 2 units home in 4 ticks. The arrivals add up to 7, 1.75")
    assert "a.txt leaves out the units' moves" in outcome.err
    plan = tw.plan(tw.load("nook.txt"), [(0, 0), (0, 2)], [(0, 2), (0, 0)])
    document = json.loads(Path("a.json").read_text())
    jsonschema.validate(document, SCHEMA)
    assert document["moves"]["cells"] == plan.array.tolist()
    assert (
        json.loads(run("plan nook.txt swap.scen --json").out) == {"found": True} | document["moves"]
    )
    assert tw.load("a.json").source.moves == plan
    with np.load("a.npz") as arrays:
        assert np.array_equal(arrays["moves"], plan.array)
    rows = np.loadtxt("a.csv", int, delimiter=",", skiprows=1)
    assert len(rows) == 10
    assert np.array_equal(plan.array[rows[:, 0], rows[:, 1]], rows[:, 2:])
    assert "lists moves, and is no map" in run("info a.csv").err


def test_units_come_from_markers_or_are_scattered(run):
    assert json.loads(run("plan pairs.txt --json").out)["cells"][-1] == [[0, 3], [1, 3]]
    assert len(json.loads(run("plan pairs.txt --units 5 --json").out)["arrivals"]) == 5
    assert len(json.loads(run("plan nook.txt swap.scen --units 1 --json").out)["arrivals"]) == 1


def test_no_plan_writes_nothing(run):
    outcome = run("plan lane.txt swap.scen --json -o a.gif")
    assert json.loads(outcome.out) == {"found": False, "reason": "impossible", "units": [0, 1]}
    assert (outcome.code, Path("a.gif").exists()) == (1, False)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("plan nook.txt twice.scen", "Units 0 and 1 both start on (0, 0)"),
        ("plan nook.txt swap.scen --units 3", "has 2 trips"),
        ("plan nook.txt", "0 starts and 0 goals"),
        ("plan nook.txt --units 5", "room for 4 units"),
        ("gather nook.txt", "no unit"),
        ("gather camp.csv --stock -1", "stock cannot be -1"),
    ],
)
def test_bad_crowds_are_refused(run, line, words):
    outcome = run(line)
    assert outcome.code == 2
    assert words in outcome.err


def test_a_gathering_reports_each_unit_and_what_is_out_of_reach(run):
    outcome = run("gather camp.csv -o a.json -o a.csv")
    assert "2 loads by 2 units" in outcome.out
    assert "Unit 1 from A2 (1, 0): 1 load" in outcome.out
    assert "Out of reach: Res at F1 (0, 5)" in outcome.out
    done, saved = tw.gather(tw.load("camp.csv")), tw.load("a.json").source.moves
    assert (saved, saved.hauls, saved.stock) == (done, done.hauls, done.stock)
    with Path("a.csv").open() as table:
        rows = list(csv.DictReader(table))
    assert [int(row["loaded"]) for row in rows] == done.is_loaded.ravel().tolist()
    assert rows[1]["cell"] == "A2"
    stuck = run("gather jam.txt")
    assert (stuck.code, "cannot get past each other" in stuck.out) == (1, True)


@pytest.mark.parametrize("layout", ["square", "odd-r"])
def test_the_frames_of_a_gif_show_each_unit_on_its_cell(run, layout):
    board = tw.load("camp.csv", layout=layout)
    done = tw.gather(board)
    tw.save(board, "a.gif", done, style="plain")
    picture = tw.lay_out(board, done, style="plain")
    with Image.open("a.gif") as gif:
        frames = [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(gif)]
    per_tick, rest = divmod(len(frames) - 1, done.ticks)
    assert per_tick > 1
    assert not rest
    for tick, frame in enumerate(frames[::per_tick]):
        for unit, cell in enumerate(done.at(tick)):
            x, y = picture.center(cell)
            beside_the_number = frame[round(y), round(x - 0.3 * picture.cell_size)]
            assert np.abs(beside_the_number - UNIT_COLORS[unit]).max() < 12
        assert (np.abs(frame - LOAD).max(axis=2) < 12).any() == done.is_loaded[tick].any()


def test_a_window_of_a_still_matches_the_whole(run):
    board = tw.load("camp.csv")
    picture = tw.lay_out(board, tw.gather(board), frame=False)
    window = (31, 17, 120, 60)
    assert picture.draw(window).tobytes() == picture.draw().crop(window).tobytes()
    assert picture.draw().tobytes() != tw.render(board, frame=False).tobytes()


@pytest.mark.parametrize(
    "damage",
    [{"cells": [[[9, 9]]]}, {"cells": []}, {"cells": [[[0, 0]], []]}, {"kind": 3}, {"hauls": [{}]}],
)
def test_damaged_moves_are_refused(run, damage):
    run("gather camp.csv -o a.json")
    document = json.loads(Path("a.json").read_text())
    document["moves"] |= damage
    Path("a.json").write_text(json.dumps(document))
    assert run("convert a.json a.gif").code == 2
