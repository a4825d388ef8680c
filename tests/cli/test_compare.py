"""`compare`, and the movement that every search's result names."""

import json
import shutil
from pathlib import Path

import openpyxl
import pytest

import tilewright as tw
from tests.support.maps import board_from

STANDARD = "Movement: standard. Eight directions, no corner cutting."
KING = "Movement: king. Eight directions, any diagonal."


@pytest.fixture
def maze(run, checkout):
    shutil.copy(checkout / "examples" / "maze.xlsx", "maze.xlsx")


def test_the_table_and_the_verdict(run, maze):
    outcome = run("compare maze.xlsx --with dijkstra,astar -o race.html")
    assert outcome.code == 0
    assert outcome.out.splitlines() == [
        f"2 searches: U to Res. {STANDARD}",
        "",
        "Search    Steps  Cost  Visited",
        "Dijkstra     32    32       88",
        "A*           32    32       70",
        "",
        "Both found a route of cost 32, and none is cheaper.",
        "A* visited 70 cells where Dijkstra visited 88, because the estimate steers it toward the "
        "goal.",
    ]
    assert STANDARD in Path("race.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "code", "answer"),
    [
        ("--to 0,1", 0, {"steps": 1, "cost": 1, "visited": 2}),
        ("", 1, {"steps": None, "cost": None, "visited": 2}),
        ("--to 0,2", 1, {"steps": None, "cost": None, "visited": 0}),
    ],
)
def test_json_has_only_the_searches(run, flags, code, answer):
    Path("map.txt").write_text("S.#G\n")
    outcome = run(f"compare map.txt --json {flags}")
    expected = dict.fromkeys(("bfs", "dijkstra", "astar", "greedy"), answer)
    assert (outcome.code, json.loads(outcome.out)) == (code, expected)


def test_an_unknown_search_is_refused(run):
    outcome = run("compare map.txt --with bfs,a-star")
    assert outcome.code == 2
    assert "--with: Unknown algorithm 'a-star'. Did you mean 'astar'?" in outcome.err


def test_too_large_a_race_is_refused_before_any_search(run, monkeypatch):
    monkeypatch.delattr("tilewright.api.trace")
    tw.save(tw.Board(tw.Grid(400, 400)), "large.twmap")
    outcome = run("compare large.twmap --from 0,0 --to 399,399 -o race.html")
    assert outcome.code == 2
    assert "up to 100,000 cells, and this map has 160,000" in outcome.err


def test_maps_that_differ_only_in_secrets_give_players_the_same_race(run):
    shown = []
    for has_secrets in (False, True):
        board = board_from("#######/S....G#/#######/#######/#######")
        with board.edit() as edit:
            if has_secrets:
                edit.erase("wall", [(2, 1), (3, 1), (3, 2)])
                edit.paint("secret_door", (2, 1))
                edit.set_attribute("entry_cost", (3, 2), 0.5)
                edit.paint("trap", (1, 3))
        tw.save(board, "level.twmap")
        outcome = run("compare level.twmap --for-players -o race.html -o race.png")
        assert outcome.code == 0
        shown.append((outcome.out, Path("race.html").read_bytes(), Path("race.png").read_bytes()))
    assert shown[0] == shown[1]


@pytest.mark.parametrize(
    ("command", "rule", "diagonals"),
    [
        ("route", STANDARD, "clear"),
        ("wave", KING, "always"),
        ("wave --no-goal", KING, "always"),
        ("reach --budget 3 --diagonals never", "Movement: standard. Four directions.", "never"),
    ],
)
def test_each_result_names_its_movement(run, maze, command, rule, diagonals):
    assert run(f"{command} maze.xlsx -o out.xlsx").out.endswith(f". {rule}\n")
    assert json.loads(run(f"{command} maze.xlsx --json").out)["movement"]["diagonals"] == diagonals
    for sheet in openpyxl.load_workbook("out.xlsx").worksheets[1:]:
        assert rule in " ".join(str(value) for row in sheet.values for value in row), sheet.title


MARSH, ROAD = "1,1,1,1,1,1/1,1,9,9,1,1/S,1,9,9,1,G", "S,1,1,1/1,1,1,1/1,1,1,1/0.1,1,1,G"


@pytest.mark.parametrize(
    ("text", "names", "words", "is_said"),
    [
        (MARSH, "bfs,greedy", "Both found a route of cost 21, but the cheapest costs 6.66.", True),
        (MARSH, "greedy", "Its route costs 21, but the cheapest costs 6.66.", True),
        (ROAD, "dijkstra,astar", "prices all ground like the cheapest, at 0.1 a step.", True),
        ("S,1,1,1,G", "dijkstra,astar", "prices all ground", False),
    ],
)
def test_the_verdict_tells_what_the_table_cannot(run, text, names, words, is_said):
    Path("map.csv").write_text(text.replace("/", "\n"))
    assert (words in run(f"compare map.csv --with {names}").out) == is_said


def test_the_verdict_tells_where_greedy_search_went_astray(run, maze):
    assert "the estimate alone led it to 45 cells off its route" in run("compare maze.xlsx").out


@pytest.mark.parametrize(
    ("rows", "flags", "note"),
    [
        ("S./#G", "", "needs at least 2 steps. Add --movement standard"),
        ("S#/#G", "", "finds no route"),
        ("S./#G", "--movement standard", None),
        ("S./#G", "--diagonals corner", None),
        ("S./.G", "", None),
    ],
)
def test_a_wave_says_when_cutting_corners_beats_route(run, rows, flags, note):
    tw.save(board_from(rows), "map.twmap")
    printed = run(f"wave map.twmap {flags}").err
    assert note in printed if note else "cuts corners" not in printed


@pytest.mark.parametrize(("rows", "is_said"), [("S./#G", True), ("S./.G", False)])
def test_a_huge_map_gets_the_note_with_no_second_wave(run, monkeypatch, rows, is_said):
    monkeypatch.setattr("tilewright.cli.routing.MAX_CELLS_RECOUNTED", 3)
    tw.save(board_from(rows), "map.twmap")
    assert ("may need more steps" in run("wave map.twmap").err) == is_said


def test_a_wave_counts_no_secret_way_for_players(run):
    notes = []
    for has_secret in (False, True):
        board = board_from("#.......#/#S#####.#/##G.....#/#########")
        if has_secret:  # beyond the wave's reach, but a short cut for one that cuts no corner
            with board.edit() as edit:
                edit.erase("wall", (1, 5))
                edit.paint("secret_door", (1, 5))
        tw.save(board, "level.twmap")
        notes.append(run("wave level.twmap --for-players").err)
    assert "needs at least 14 steps" in notes[0]
    assert notes[0] == notes[1]
    assert "needs at least 10 steps" in run("wave level.twmap").err
