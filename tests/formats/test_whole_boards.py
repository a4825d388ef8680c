"""Every format that claims to keep the whole board does, and older settings rows still read."""

from pathlib import Path

import numpy as np
import pytest

import tilewright as tw
from tests.support import maps
from tilewright.board.terrain import THIN_WALL

BOARDS_TRIED = dict.fromkeys(("twmap", "json", "npz", "xlsx", "ods", "csv", "tsv"), 40)
BOARDS_TRIED |= {"tmx": 8, "tmj": 8}  # these paint their tiles, which takes longer
SAMPLES = Path(__file__).parent / "samples"
AWKWARD_NAMES = [
    *("E", "N_E", "N", "S", "U", "@", "R", "C", "q", "wall", "open", "floor", "#", "1", "1e3"),
    *("cost:2", "stock:1", "fence:N", "route", "start", "Start", "exit", "=1+1", "-x", "'a", "%41"),
    *("two words", " edge ", "[gold]", "]", "a,b;c|d", '"', "a\tb", "a\nb", "a\r\nb", "\x01"),
    *("\x00!", "\x7f", "_x000D_", "<&>", "Тверь", "\uff37", "\U0001f409", "# Tilewright", "TRUE"),
]
OWN_TERRAINS = [
    THIN_WALL,
    tw.Terrain("forest", cost=7),
    tw.Terrain("wall", cost=2),
    tw.Terrain("door", "side", cost=1),
    tw.Terrain("E", cost=0.1 + 0.2, blocks_sight=True),
    tw.Terrain("q", "line", joins=("road", "E")),
    tw.Terrain("cost", "side", cost=np.inf, two_way=True),
    tw.Terrain("inf", cost=np.inf),
    tw.Terrain("тайга", cost=3),
]
TALL_TERRAINS = [
    tw.Terrain("hedge", "side", blocks_sight=True, height=1.5),
    tw.Terrain("bamboo", "line", blocks_sight=True, joins=("road",), height=0),
    tw.Terrain("forest", cost=2, blocks_sight=True, height=np.inf),
    tw.Terrain("wall", cost=np.inf, blocks_sight=True, height=3),
]


def random_subset(random, items, most):
    return [items[index] for index in random.permutation(len(items))[: random.integers(most + 1)]]


def random_whole_board(seed):
    random = np.random.default_rng(seed)
    grid, own = maps.random_grid(random, longest=6), random_subset(random, OWN_TERRAINS, 3)
    board = tw.Board(
        grid,
        terrains=own,
        origin=tuple(random.integers(-2, 5, 2)) if random.random() < 0.5 else (0, 0),
        edges=random.choice(["stop", "continue"]),
        four_way=random.random() < 0.3,
    )

    def cells(most):
        return random_subset(random, list(np.ndindex(grid.shape)), most) or [(0, 0)]

    with board.edit() as edit:
        standard = random_subset(random, list(tw.STANDARD_TERRAINS)[1:], 3)
        for name in [
            *standard,
            *random_subset(random, ["fence", "wall"], 2),
            *(each.name for each in own),
        ]:
            if board.terrains[name].kind == "side" or random.random() < 0.3:
                edit.set_mask(name, cells(4), int(random.integers(1, grid.center_mask + 1)))
            else:
                edit.paint(name, cells(8))
        for name in random_subset(random, AWKWARD_NAMES, 6):
            edit.mark(name, cells(3))
        for name in random_subset(random, [*AWKWARD_NAMES, "stock"], 3):
            kinds = [[*AWKWARD_NAMES, ""], [True, False], [0, -7, 2**62], [0.1, -np.inf, 1e-30]]
            values, marked = kinds[random.integers(len(kinds))], cells(4)
            edit.set_attribute(name, marked, [values[random.integers(len(values))] for _ in marked])
        if random.random() < 0.4:
            marked = cells(30)
            edit.set_attribute("entry_cost", marked, random.choice([1, 2.5, 9], len(marked)))
        box = tw.Outline([(0, 0), (0, grid.cols), (grid.rows, grid.cols), (grid.rows, 0)])
        names = [] if grid.is_hex else random_subset(random, AWKWARD_NAMES, 2)
        edit.set_rooms(tw.Room(name, box, (), name) for name in names)
    return board


def assert_same(read_back, board):
    assert read_back == board
    assert dict(read_back.markers) == dict(board.markers)
    assert read_back.own_terrains == board.own_terrains


@pytest.mark.parametrize("extension", BOARDS_TRIED)
@pytest.mark.parametrize("rounds", [1, pytest.param(8, marks=pytest.mark.long)])
def test_random_boards_read_back(tmp_path, extension, rounds):
    for seed in range(rounds * BOARDS_TRIED[extension]):
        board, path = random_whole_board(seed), tmp_path / f"{seed}.{extension}"
        tw.save(board, path)
        assert_same(tw.load(path), board)


THIN_MAZE = "+--+--+--+\n|S |E    |\n+  +--+  +\n|        |\n+--+--+--+\n"


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx", "ods"])
def test_a_thin_walled_maze_keeps_its_markers_and_its_rules(tmp_path, load, extension):
    maze = load("maze.txt", THIN_MAZE)
    tw.save(maze, tmp_path / f"a.{extension}")
    read_back = tw.load(tmp_path / f"a.{extension}")
    assert_same(read_back, maze)
    assert (read_back.four_way, read_back.own_terrains) == (True, (THIN_WALL,))
    assert tw.route(read_back, "S", "E").steps == 5


@pytest.mark.parametrize("extension", ["csv", "xlsx", "ods"])
def test_a_real_micromouse_maze_reads_back(tmp_path, corpus, extension):
    maze = tw.load(corpus / "drawn" / "micromouse-japan2019.txt")
    tw.save(maze, tmp_path / f"a.{extension}")
    assert_same(tw.load(tmp_path / f"a.{extension}"), maze)


@pytest.mark.parametrize("extension", ["xlsx", "ods"])
def test_ordinary_fences_that_are_drawn_as_borders_stay_ordinary(tmp_path, extension):
    board = tw.Board(tw.Grid(2, 3))
    with board.edit() as edit:
        edit.set_mask("fence", (0, 0), "E")
        edit.set_mask("fence", (0, 1), "W")
    tw.save(board, tmp_path / f"a.{extension}")
    assert_same(tw.load(tmp_path / f"a.{extension}"), board)


@pytest.mark.parametrize("extension", ["csv", "xlsx", "ods"])
def test_version_1_reads_and_its_own_terrain_wins(extension):
    jungle = tw.Terrain("jungle", cost=4, blocks_sight=True)
    expected = tw.Board(tw.Grid(2, 3, "odd-r"), terrains=[jungle], origin=(1, 1))
    with expected.edit() as edit:
        edit.paint("jungle", [(0, 0), (0, 1)])
        edit.set_mask("fence", (1, 1), "W")
        edit.mark("E", (1, 1))
        edit.set_attribute("name", (1, 2), "=Tver")
    assert_same(tw.load(SAMPLES / f"settings-1-jungle.{extension}"), expected)
    assert expected.terrains["jungle"] == jungle != tw.STANDARD_TERRAINS["jungle"]


@pytest.mark.parametrize("extension", ["xlsx", "ods"])
def test_version_1_borders_are_thin_walls(load, extension):
    maze = load("maze.txt", THIN_MAZE.replace("E", "G"))
    assert_same(tw.load(SAMPLES / f"settings-1-thin-walls.{extension}"), maze)


@pytest.mark.parametrize("extension", ["tmx", "tmj"])
def test_rooms_keep_words_that_xml_cannot_hold(tmp_path, extension):
    board = tw.Board(tw.Grid(2, 2))
    box = tw.Outline([(0, 0), (0, 2), (2, 2), (2, 0)])
    with board.edit() as edit:
        edit.set_rooms(tw.Room(name, box, (), name) for name in AWKWARD_NAMES)
    tw.save(board, tmp_path / f"rooms.{extension}")
    assert tw.load(tmp_path / f"rooms.{extension}").rooms == board.rooms


@pytest.mark.parametrize("extension", BOARDS_TRIED)
def test_a_terrain_keeps_its_height(tmp_path, extension):
    board = tw.Board(tw.Grid(2, 4), terrains=TALL_TERRAINS)
    with board.edit() as edit:
        for col, each in enumerate(TALL_TERRAINS):
            edit.set_mask(each.name, (0, col), "S")
    tw.save(board, tmp_path / f"tall.{extension}")
    assert set(tw.load(tmp_path / f"tall.{extension}").own_terrains) == set(TALL_TERRAINS)


@pytest.mark.parametrize("extension", ["json", "csv"])
def test_a_default_height_is_not_stored(tmp_path, extension):
    tw.save(tw.Board(tw.Grid(2, 3), terrains=OWN_TERRAINS), tmp_path / f"map.{extension}")
    assert b"height" not in (tmp_path / f"map.{extension}").read_bytes()
