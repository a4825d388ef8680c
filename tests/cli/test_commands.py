import json
import subprocess
import sys

import pytest
from PIL import Image

import tilewright as tw

MAPS = {
    "maze.csv": "U,,q,,\n,q,q,,Res\nB,,,,\n",
    "sealed.txt": "S.#.G\n",
    "gap.txt": "S#\n#G\n",
    "twins.txt": "S.S\n..G\n",
    "bare.txt": "...\n.#.\n",
    "exits.txt": "E...S.E\n",
    "ragged.txt": "S..\n.\n..G\n",
    "rivals.txt": "S.R.G\n",
    "wood.txt": "S♣♣G\n....\n",
    "detour.txt": "S♣♣♣♣♣♣G\n" + ".######.\n" * 6 + "........\n",
    "elf.toml": "[terrain_costs]\nforest = 0\n",
    "trips.scen": "version 1\n0 bare.txt 3 2 0 0 2 0 2\n0 bare.txt 3 2 0 0 1 1 1\n",
    "empty.csv": "",
}


@pytest.fixture(autouse=True)
def maps(tmp_path):
    for name, text in MAPS.items():
        (tmp_path / name).write_text(text, "utf-8")


def test_the_example_sheet(run, checkout, tmp_path):
    (tmp_path / "outpost.csv").write_bytes((checkout / "examples/outpost.csv").read_bytes())
    outcome = run("wave outpost.csv -o wave.png")
    assert (outcome.code, outcome.out) == (
        0,
        "Wave search: U to Res in 40 steps. Movement: king. Eight directions, any diagonal.\n",
    )
    assert "start U at B2; goal Res at R14; markers B at D15" in outcome.err
    with Image.open("wave.png") as picture:
        assert min(picture.size) > 1000


def test_generating_and_then_routing(run):
    assert run("generate rogue --seed 1 -o level.twmap -o level.png").code == 0
    level = tw.generate("rogue", seed=1)
    assert tw.load("level.twmap") == level
    route = tw.route(level, "start", "goal")
    drawn = run("route level.twmap").out
    assert drawn.count("*") == route.steps - 1
    assert json.loads(run("route level.twmap --json").out) == {
        "found": True,
        "steps": route.steps,
        "cost": route.cost,
        "cells": route.array.tolist(),
        "movement": {"name": "standard", "diagonals": "clear"},
    }
    assert run("check level.twmap")[:2] == (0, "No faults.\n")
    assert "rogue version 2, seed 1" in run("info level.twmap").out


def test_an_omitted_seed_is_printed_and_options_are_flags(run):
    note = run("generate scatter --terrain hills --probability 0.3 --cols 7 -o a.twmap").err
    seed = int(note.split()[1].rstrip("."))
    expected = tw.generate("scatter", seed=seed, terrain="hills", probability=0.3, cols=7)
    assert tw.load("a.twmap") == expected


@pytest.mark.parametrize(
    ("line", "steps"),
    [
        ("route maze.csv", 6),
        ("wave maze.csv", 5),
        ("route maze.csv --movement king", 5),
        ("wave maze.csv --diagonals never", 7),
        ("route maze.csv --from B --to 0,1", 3),
        ("route maze.csv --from E1 --to Res", 1),
        ("route maze.csv --legend q=floor --movement king", 4),
        ("route maze.csv --layout odd-r", 6),
        ("route exits.txt", 2),
        ("route exits.txt --avoid F1", 4),
        ("route sealed.txt --fallback nearest", 1),
        ("route wood.txt --diagonals never", 5),
        ("route wood.txt --diagonals never --movement elf.toml", 3),
        ("wave exits.txt --ties reading-order", 2),
    ],
)
def test_flags_of_a_trip(run, line, steps):
    outcome = run(f"{line} --json")
    assert (outcome.code, json.loads(outcome.out)["steps"]) == (0, steps)


@pytest.mark.parametrize("command", ["route", "wave"])
@pytest.mark.parametrize(
    ("flags", "reason"),
    [("", "unreachable"), ("--to 0,2", "goal-blocked"), ("--from C1", "start-blocked")],
)
def test_no_route_exits_with_1(run, command, flags, reason):
    outcome = run(f"{command} sealed.txt {flags} --json")
    assert (outcome.code, json.loads(outcome.out)) == (1, {"found": False, "reason": reason})


def test_a_wave_with_no_route_still_shows_what_it_reached(run):
    assert run("wave sealed.txt")[:2] == (
        1,
        "  S  1  #  .  G\nWave search: no route from S to G. Movement: king. Eight directions, "
        "any diagonal.\n",
    )
    answer = json.loads(run("wave sealed.txt --no-goal --json").out)
    assert (answer["rounds"], answer["reached"]) == (1, 2)


def test_a_slip_between_walls_is_noted_with_the_flag_that_forbids_it(run):
    assert "--diagonals corner" in run("wave gap.txt").err
    assert run("wave gap.txt --diagonals corner").code == 1
    assert "slips" not in run("wave maze.csv").err


def test_a_choice_between_default_markers_is_noted(run):
    assert "The goal is Res, not G. Add --to" in run("route rivals.txt").err


def test_reach(run):
    answer = json.loads(run("reach wood.txt --budget 3 --movement foot --enemy 1,2 --json").out)
    assert answer.pop("movement") == {"name": "foot", "diagonals": "clear"}
    assert answer == {"found": True, "cells": [[0, 0], [0, 1], [1, 0]], "costs": [0, 3, 1]}
    assert (
        run("reach wood.txt --budget 1").out
        == "  S  ♣  ♣  G\n  1  .  .  .\nRange: 2 cells within 1 of S. Movement: standard. Eight "
        "directions, no corner cutting.\n"
    )
    assert run("reach wood.txt --budget -1").code == 2


def test_a_route_can_be_explained(run):
    assert (
        "3 steps, cost 3: forest 2, open 1"
        in run("route wood.txt --movement elf.toml --explain").out
    )


def test_a_route_of_the_fewest_turns(run):
    assert " 21 steps and 5 turns, cost 21. " in run("route detour.txt --points 5").out
    answer = json.loads(run("route detour.txt --points 5 --json").out)
    assert (answer["turns"], answer["turn_ends"]) == (5, [*answer["cells"][5::5], [0, 7]])
    assert json.loads(run("route detour.txt --json").out)["cost"] == 19
    refused = run("route detour.txt --points 0.5")
    assert (refused.code, "--points cannot be 0.5" in refused.err) == (2, True)


def test_a_batch_of_routes(run):
    summary = "2 trips: 1 at the listed cost, 0 at another, 1 with no route.\n"
    assert run("routes bare.txt trips.scen")[:2] == (1, summary)
    assert json.loads(run("routes bare.txt trips.scen --json").out) == {"costs": [2, None]}


def test_check_takes_a_movement(run):
    assert [run(f"check wood.txt --movement {name}").code for name in ("foot", "ship")] == [0, 1]


def test_info_as_json(run):
    assert json.loads(run("info maze.csv --json").out) == {
        "rows": 3,
        "cols": 5,
        "layout": "square",
        "terrain": {"wall": 3},
        "markers": {"U": [[0, 0]], "Res": [[1, 4]], "B": [[2, 0]]},
    }


def test_check_exits_with_1_on_faults(run):
    outcome = run("check sealed.txt --json")
    assert (outcome.code, json.loads(outcome.out)["faults"][0]["cell"]) == (1, [0, 4])


def test_convert_never_replaces_its_input_unless_told_to(run, tmp_path):
    assert run("convert maze.csv maze.txt").code == 0
    assert (tmp_path / "maze.txt").read_text() == "U.#..\n.##.R\nB....\n"
    assert run("route maze.txt -o ./maze.txt").code == 2
    assert "route" not in tw.load("maze.txt").markers
    assert run("route maze.txt -o ./maze.txt --force").code == 0
    assert "route" in tw.load("maze.txt").markers


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("route nowhere.csv", "nowhere.csv: There is no such file"),
        ("route empty.csv", "empty.csv: The file is empty"),
        ("route ragged.txt", "Line 2 has 1 cell"),
        ("route . ", "folder"),
        ("route bare.txt", "has no start. Mark one with U, S or @, or add --from"),
        ("wave bare.txt --from 0,0", "has no goal"),
        ("wave twins.txt", "2 starts: A1 (0, 0), C1 (0, 2)"),
        ("route maze.csv --to 4,1", "--to: Cell (4, 1) is off the map of 3 rows × 5 cols"),
        ("route maze.csv --from -1,0", "(-1, 0) is off the map"),
        ("route maze.csv --diagonals some", "clear, corner, always, never"),
        ("route maze.csv --from 1 2", "as in 13,17"),
        ("route maze.csv --speed 3", "--speed"),
        ("route maze.csv -o a.twmap -o b.bmp", "Cannot write .bmp"),
        ("route maze.csv -o a.twmap -o b.png --style oil", "Unknown style"),
        ("generate scatter --seed 1 --probability 1.5 -o a.png", "probability cannot be 1.5"),
        ("generate scatter --seed x", "--seed"),
        ("generate rouge", "rogue"),
    ],
)
def test_bad_input_exits_with_2_in_a_line_or_two_and_writes_nothing(run, tmp_path, line, words):
    outcome = run(line)
    assert (outcome.code, outcome.out) == (2, "")
    assert words in outcome.err.splitlines()[-1]
    assert len(outcome.err.splitlines()) <= 2
    assert {path.name for path in tmp_path.iterdir()} == set(MAPS)


def test_color_only_on_a_terminal_and_never_with_no_color(run, monkeypatch):
    assert "\x1b" not in run("route maze.csv").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b" in run("route maze.csv").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in run("route maze.csv").out


def test_version_and_help(run):
    assert run("--version")[:2] == (0, f"tilewright {tw.__version__}\n")
    assert "--probability" in run("generate scatter --help").out


def test_a_reader_that_leaves_early_causes_no_traceback():
    arguments = ["generate", "cellular", "--seed", "1", "--rows", "900", "--cols", "900"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "tilewright", *arguments], **pipes) as process:
        assert process.stdout.read(3) == b"###"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_workbook_is_solved_and_taught_in_one_command(run, checkout, tmp_path):
    (tmp_path / "maze.xlsx").write_bytes((checkout / "examples/maze.xlsx").read_bytes())
    outcome = run("wave maze.xlsx -o solved.xlsx -o lesson.html --live --explain --json --to D6")
    assert outcome.err.startswith("maze.xlsx: read B3:")
    assert "Step back 1: from" in outcome.err
    assert json.loads(outcome.out)["addresses"][-1] == "D6"
    assert tw.load("solved.xlsx") == tw.load("maze.xlsx")


def test_with_no_route_the_lesson_shows_what_was_reached(run, tmp_path):
    outcome = run("wave sealed.txt -o a.xlsx -o a.gif -o a.html --explain")
    assert (outcome.code, "The wave reached 2 cells." in outcome.out) == (1, True)
    assert all((tmp_path / f"a.{kind}").exists() for kind in ("xlsx", "gif", "html"))


def test_a_name_for_several_levels_needs_them(run):
    outcome = run("generate bsp -o level{level}.twmap")
    assert (outcome.code, "add --levels" in outcome.err) == (2, True)
