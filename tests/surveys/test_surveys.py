import csv
import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import tilewright as tw
from tests.support import surveys, worlds
from tests.support.maps import board_from
from tilewright.cli import main
from tilewright.surveys.conditions import read_conditions
from tilewright.surveys.measures import MEASURES, measure

SMALL = {"rows": 9, "cols": 11}


@pytest.fixture
def threads():
    with ThreadPoolExecutor(3) as executor:
        yield executor


def table_of(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def measures_of(board):
    return dict(zip(MEASURES, measure(board, tw.MOVEMENTS["standard"]), strict=True))


def test_the_measures_of_a_drawn_map():
    board = board_from("S....#./.#.#.#./.....#./.###..G/.#####.", a="player1")
    assert measures_of(board) | {"route_cost": None} == {
        **dict.fromkeys(["rooms", "end_rooms", "towns", "faults", "water_share"], 0),
        "loops": 2,
        "dead_ends": 3,
        "route_steps": 9,
        "route_cost": None,
        "floor_share": round(22 / 35, 4),
        **dict.fromkeys(["fairness", "landmasses", "river_length"]),
        **dict.fromkeys(["countries", "country_balance", "sites"]),
    }
    rivals = board_from("a.b.......c", a="player1", b="player2", c="player3")
    assert measures_of(rivals)["fairness"] == 2 / 8


@pytest.mark.parametrize("rivers", ["centers", "sides"])
def test_the_measures_of_a_planet(rivers):
    board = tw.generate("world", seed=1, wrap="cols", countries=4, sites=7, rivers=rivers)
    found, areas = measures_of(board), list(map(len, worlds.territories(board).values()))
    assert found["landmasses"] == sum(len(land) >= 20 for land in worlds.landmasses(board)) > 1
    in_hexes, in_sides = worlds.cells_of(board, *worlds.RIVERS), worlds.river_sides(board)
    assert found["river_length"] == len(in_hexes) + len(in_sides) // 2 > 0
    assert found["country_balance"] == round(min(areas) / max(areas), 4)
    assert (found["countries"], found["sites"], found["faults"]) == (4, 7, 0)


def test_a_survey_reads_its_sketch_once(tmp_path):
    tw.save(worlds.detailed_board(), sketch := tmp_path / "rough.twmap")

    def remove_the_file(*_):
        sketch.unlink(missing_ok=True)

    found = tw.survey("world", range(6), sketch=sketch, workers=1, progress=remove_the_file)
    assert {(row["landmasses"], row["sites"]) for row in found.best} == {(1, 1)}
    assert found.kept == 6


@pytest.mark.parametrize("seed", range(3))
def test_loops_agree_with_the_links_of_rooms_and_with_scipy(seed):
    crypt, maze = tw.generate("crypt", seed=seed), tw.generate("maze", seed=seed, braid=0.5)
    links = sum(len(room.links) for room in crypt.rooms) // 2
    assert measures_of(crypt)["loops"] == links - len(crypt.rooms) + 1
    walls = ndimage.label(maze.masks("wall"), np.ones((3, 3)))[1]
    assert measures_of(maze)["loops"] == walls - 1 > 0


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        *[("a>=2", True), ("a > 2", False), ("1<a<=2", True), ("a=2 and b<5%", True)],
        *[("3 ≥ a", True), ("a!=b", True), ("c<1", False), ("c!=1", False), ("b>-1e-3", True)],
    ],
)
def test_conditions(text, holds):
    row = {"a": 2, "b": 0.04, "c": None}
    assert all(each.holds(row) for each in read_conditions(text, list(row))) == holds


@pytest.mark.parametrize(
    "text",
    ["", "a", "1<2", "a>", "a>1 or a<0", "a+1>2", "a>>2", "open('x','w')>0", "a>2;", "a>1,5"],
)
def test_what_is_no_condition_is_refused(text):
    with pytest.raises(tw.InputError, match="Cannot read the condition"):
        read_conditions(text, ["a"])


def test_filtering_ranking_and_every_output(tmp_path, threads):
    paths = {"table": "a.csv", "sheet": "a.png", "histograms": "h.png", "maps": "maps/{seed}.txt"}
    paths = {keyword: tmp_path / name for keyword, name in paths.items()}
    found = tw.survey(
        "maze",
        range(5, 45),
        where="dead_ends>=4",
        rank="dead_ends,-route_steps",
        best=3,
        executor=threads,
        **paths,
        **SMALL,
    )
    every = [
        {"seed": seed, **measures_of(tw.generate("maze", seed=seed, **SMALL)), "error": ""}
        for seed in range(5, 45)
    ]
    kept = [row for row in every if row["dead_ends"] >= 4]
    kept.sort(key=lambda row: (-row["dead_ends"], row["route_steps"]))
    assert 3 < found.kept == len(kept) < 40
    assert (found.best, found.rows) == (kept[:3], [])
    assert [int(row["seed"]) for row in table_of(paths["table"])] == [row["seed"] for row in kept]
    ends = found.histograms["dead_ends"]
    assert (
        list(ends.counts)
        == np.bincount([row["dead_ends"] - int(ends.lowest) for row in every]).tolist()
    )
    assert sum(ends.kept) == len(kept)
    assert "fairness" not in found.histograms
    assert names_in(tmp_path / "maps") == sorted(f"{row['seed']}.txt" for row in kept)
    best = tw.load(tmp_path / "maps" / f"{kept[0]['seed']}.txt")
    assert measures_of(best)["route_steps"] == kept[0]["route_steps"]
    for name in ("a.png", "h.png"):
        with Image.open(tmp_path / name) as picture:
            assert len(picture.getcolors(2**24)) > 50
    assert names_in(tmp_path) == ["a.csv", "a.png", "h.png", "maps"]


def test_workers_in_other_processes_save_maps(tmp_path):
    tw.survey("maze", range(3), maps=tmp_path / "{seed}.npz", workers=2, **SMALL)
    for seed in range(3):
        assert tw.load(tmp_path / f"{seed}.npz") == tw.generate("maze", seed=seed, **SMALL)


def test_a_failing_seed_is_a_row_and_the_rest_go_on(threads):
    found = tw.survey(
        "maze", [2**64 - 1, 3, 4], measures={"own": surveys.fail_on_3}, executor=threads
    )
    assert [row["own"] for row in found.rows] == [1, None, 1]
    assert found.first_failure == "3: KeyError: 3"
    assert (found.rows[0]["seed"], found.kept, found.failed) == (2**64 - 1, 2, 1)


def test_a_seed_that_ends_its_worker_is_a_row(checkout):
    program = (
        "import json, tilewright as tw; from tests.support import surveys\n"
        "found = tw.survey('maze', range(9), measures={'own': surveys.die_on_3}, workers=2)\n"
        "print(json.dumps([(row['seed'], row['error']) for row in found.rows]))"
    )
    rows = json.loads(subprocess.check_output([sys.executable, "-c", program], cwd=checkout))
    assert rows == [
        [seed, "The worker's process ended abruptly." * (seed == 3)] for seed in range(9)
    ]


def test_a_measure_that_cannot_be_sent_is_refused():
    with pytest.raises(tw.InputError, match="top level of a module"):
        tw.survey("maze", range(3), measures={"own": lambda board: 1})


def test_an_interrupted_survey_resumes_and_repeats_no_work(tmp_path, threads):
    table, made = tmp_path / "a.csv", []
    table.write_text("old")
    own = {"own": lambda board: made.append(board.recipe.seed)}
    arguments = {"table": table, "measures": own, "executor": threads, **SMALL}

    def interrupt(done, total):
        if done >= 10:
            with pytest.raises(tw.InputError, match="Another survey is writing"):
                tw.survey("maze", range(60), **arguments)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tw.survey("maze", range(60), progress=interrupt, **arguments)
    assert table.read_text() == "old"
    with pytest.raises(tw.InputError, match="other options"):
        tw.survey("maze", range(60), braid=0.5, **arguments)
    with pytest.raises(tw.InputError, match="other options"):
        tw.survey("maze", range(60), **arguments | {"measures": {"own": surveys.fail_on_3}})
    with pytest.raises(tw.InputError, match="other seeds"):
        tw.survey("maze", range(1, 60), **arguments)
    tw.survey("maze", range(70), **arguments)
    resumed = table.read_text()
    assert [made.count(seed) for seed in range(10)] == [1] * 10
    tw.survey("maze", range(70), **arguments)
    assert resumed == table.read_text()


@pytest.mark.long
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_resumes_to_the_same_table_on_other_workers(tmp_path, threads, how):
    command = surveys.command("--seeds", "0:400", "-o", "a.csv")
    with subprocess.Popen(
        [*command, "--workers", "2"], cwd=tmp_path, stdout=subprocess.PIPE
    ) as first:
        surveys.wait_for_results(tmp_path / "a.csv.part", first)
        first.send_signal(how)
        first.communicate(timeout=60)  # which waits for its workers too, as they hold the pipe
    assert not (tmp_path / "a.csv").exists()
    again = subprocess.run([*command, "--workers", "1"], cwd=tmp_path, capture_output=True)
    assert b"Resuming after" in again.stderr
    tw.survey("maze", range(400), table=tmp_path / "b.csv", executor=threads, **SMALL)
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    assert not (tmp_path / "a.csv.part").exists()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--where lops>2", "Did you mean 'loops'? Choose from rooms, loops, dead_ends"),
        ("--rank size", "Unknown measure 'size'"),
        ("--rows 1", "rows"),
        ("-o a.xlsx", "is a .csv or .tsv file"),
        ("-o a.csv -o b.csv", "would both be the table"),
        ("-o missing/a.csv", "no folder"),
        ("--maps a.png", "with {seed}"),
        ("--maps {seed}.gif", "holds no map"),
        ("--workers 0", "at least 1"),
        ("--style nice", "Unknown style"),
    ],
)
def test_bad_flags_are_refused_before_any_work(tmp_path, monkeypatch, capsys, flags, words):
    monkeypatch.chdir(tmp_path)
    assert main(["survey", "maze", "--seeds", "0:1000000", *flags.split()]) == 2
    assert words in capsys.readouterr().err
    assert not names_in(tmp_path)


@pytest.mark.parametrize("seeds", [5, "0:5", range(0), range(-1, 3), range(2**70), [1.5]])
def test_bad_seeds_are_refused(seeds):
    with pytest.raises(tw.InputError, match="seed"):
        tw.survey("maze", seeds)


def test_furniture_makes_no_dead_end():
    board = tw.Board(tw.Grid(3, 3))
    with board.edit() as edit:
        edit.set_attribute("furniture", [(0, 1), (1, 1)], "pillar")
    found = dict(zip(MEASURES, measure(board, tw.Movement()), strict=True))
    assert (found["dead_ends"], found["floor_share"], found["loops"]) == (0, 1, 0)


def test_a_survey_does_not_resume_with_a_measure_that_has_other_arguments(tmp_path, threads):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    def run(value, **more):
        own = {"own": partial(lambda board, value: value, value=value)}
        tw.survey(
            "maze",
            range(30),
            table=tmp_path / "a.csv",
            measures=own,
            executor=threads,
            **SMALL,
            **more,
        )

    with pytest.raises(KeyboardInterrupt):
        run(1, progress=interrupt)
    with pytest.raises(tw.InputError, match="other options"):
        run(2)


def test_a_style_that_cannot_draw_the_maps_is_refused_before_the_work(tmp_path):
    with pytest.raises(tw.InputError, match="atlas"):
        tw.survey(
            "maze", range(10**6), sheet=tmp_path / "a.png", style="atlas", progress=pytest.fail
        )


def test_a_measure_that_exits_fails_only_its_seed(threads):
    own = {"own": lambda board: sys.exit(1) if board.recipe.seed == 1 else 0}
    found = tw.survey("maze", range(3), measures=own, executor=threads, **SMALL)
    assert (found.kept, found.first_failure) == (2, "1: SystemExit: 1")
