"""What sets each dungeon generator apart."""

import itertools

import numpy as np
import pytest
from scipy import ndimage

import tilewright as tw
from tests.support.dungeons import (
    assert_solvable,
    assert_sound,
    beside,
    count_regions,
    having,
    regions,
    steps_from,
    walkable,
)
from tilewright.generators import GENERATORS
from tilewright.generators.flat_grid import FlatGrid

LAYOUTS = ("square", "even-q", "odd-q", "even-r", "odd-r")


def loops_of(board):
    return sum(len(room.links) for room in board.rooms) // 2 - len(board.rooms) + 1


def floor_of(board, room):
    floor = np.zeros(board.shape, bool)
    floor[room.cells.indices] = True
    return floor


@pytest.mark.parametrize("layout", LAYOUTS)
def test_bfs_regions_and_articulation_points_agree_with_scipy(layout):
    random = np.random.default_rng(1)
    for _ in range(10):
        is_open = random.random((9, 12)) < 0.62
        is_open[4, 5] = True
        board = tw.Board.from_costs(is_open, layout)
        flat, labels = FlatGrid(board.grid), regions(board, is_open)
        assert (
            flat.bfs(is_open, 53).distances.tolist() == steps_from(board, (4, 5)).ravel().tolist()
        )
        pairs = set(zip(flat.regions(is_open).tolist(), labels.ravel().tolist(), strict=True))
        assert len(pairs) == len(np.unique(labels)) == flat.regions(is_open).max() + 1
        cut = flat.articulation_points(is_open, 53)[1].reshape(board.shape)
        for cell in map(tuple, np.argwhere(labels == labels[4, 5])):
            if cell != (4, 5):
                is_open[cell] = False
                left = regions(board, is_open)
                is_open[cell] = True
                assert cut[cell] == (labels == labels[4, 5]).sum() - 1 - (left == left[4, 5]).sum()


@pytest.mark.parametrize("split", ["halfway", "random"])
def test_notched_rooms_have_whole_walls_and_bent_passages(split):
    for seed in range(30):
        board = tw.generate("notched", seed=seed, cuts=12, split=split)
        is_open, is_door = walkable(board), having(board, "door")
        for room in board.rooms:
            floor = floor_of(board, room)
            walls = ndimage.binary_dilation(floor, np.ones((3, 3))) & ~floor
            assert is_open[floor].all()
            assert np.array_equal(walls & is_open, walls & is_door)
        assert np.mean([len(room.outline.corners) for room in board.rooms]) > 20
        assert loops_of(board) >= 1
        north, east, south, west = beside(board, is_open)[:, having(board, "corridor")]
        assert ((north != south) & (east != west)).sum() >= 4


def test_no_cuts_leave_rectangles():
    board = tw.generate("notched", seed=1, cuts=0, bays=0)
    assert {len(room.outline.corners) for room in board.rooms} == {4}


def test_accretion_has_loops_and_lakes_as_asked():
    boards = [tw.generate("accretion", seed=seed) for seed in range(20)]
    assert np.mean(list(map(loops_of, boards))) > 2
    assert np.mean([having(board, "water").any() for board in boards]) > 0.8
    bare = tw.generate("accretion", seed=1, loops=0, lakes=0)
    assert (loops_of(bare), having(bare, "water", "shallows").any()) == (0, False)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_perfect_maze_is_a_tree_and_a_braided_one_has_few_dead_ends(layout):
    def ways(board):
        return beside(board, walkable(board)).sum(axis=0)[walkable(board)]

    for seed in range(10):
        perfect, braided = (
            tw.generate("maze", seed=seed, layout=layout, braid=braid) for braid in (0, 1)
        )
        assert ways(perfect).sum() // 2 == len(ways(perfect)) - 1
        assert walkable(perfect).mean() > 0.4
        allowed = 0 if layout == "square" else (ways(perfect) == 1).sum() / 3
        assert (ways(braided) == 1).sum() <= allowed


def test_themes_differ_in_layout_and_furnishing():
    def traits(name):
        boards = [tw.generate(name, seed=seed) for seed in range(6)]
        assert all(room.name for board in boards for room in board.rooms)
        rough = [
            board.attribute("rough").mean() if "rough" in board.attribute_names else 0
            for board in boards
        ]
        shares = [
            [having(board, name).mean() for name in ("wall", "corridor", "shallows")]
            for board in boards
        ]
        pieces = {piece for board in boards for piece in board.attribute("furniture").flat} - {""}
        return np.array([*np.mean(shares, axis=0), np.mean(rough)]), pieces

    themes = [
        traits(name) for name in ("crypt", "mine", "sewer", "fortress", "grotto", "labyrinth")
    ]
    for (layout, pieces), (other_layout, other_pieces) in itertools.combinations(themes, 2):
        assert np.abs(layout - other_layout).max() > 0.05
        assert len(pieces ^ other_pieces) >= 6


def test_rogue_goes_deeper_with_each_level_down_to_its_limit():
    levels = tw.generate_levels("rogue", 3, seed=1, depth=24)
    assert ["amulet" in level.markers for level in levels] == [False, False, True]
    assert len(tw.generate_levels("rogue", 2, seed=1, depth=1000)) == 2


def test_the_levels_of_a_theme_share_their_title():
    levels = tw.generate_levels("crypt", 5, seed=3)
    assert len({level.tile("start").attributes["title"] for level in levels}) == 1


def test_check_finds_a_lock_that_can_be_walked_around():
    board = tw.Board(tw.Grid(3, 5))
    with board.edit() as edit:
        edit.paint("wall", [(0, 2)])
        edit.paint("locked_door", (1, 2))
        for name, cell in (("start", (1, 0)), ("key:1", (0, 0)), ("lock:1", (1, 2))):
            edit.mark(name, cell)
    assert [fault.kind for fault in tw.check(board)] == ["idle-lock"]
    with board.edit() as edit:
        edit.paint("wall", (2, 2))
    assert tw.check(board) == []


@pytest.fixture
def registry():
    before = dict(GENERATORS)
    yield
    GENERATORS.clear()
    GENERATORS.update(before)


def test_a_registered_floor_becomes_a_whole_dungeon(registry, tmp_path):
    @tw.register_generator("pits", dungeon=True)
    def pits(rng, rows, cols, count=9):
        floor = np.zeros((rows, cols), bool)
        for _ in range(count):
            floor[rng.below(rows) :, rng.below(cols) :][:4, :4] = True
        return floor

    for level in tw.generate_levels("pits", 3, seed=1, count=12, locks=2):
        assert_sound(level, least_share=0.3)
        assert_solvable(level, 2)
    (tmp_path / "traps.toml").write_text('generator = "pits"\ntraps = 0.5')
    assert having(tw.generate(tmp_path / "traps.toml", seed=1), "trap").any()


def test_a_registered_function_may_return_any_board(registry):
    @tw.register_generator("pond", version=3)
    def pond(rng, radius=2):
        board = tw.Board(tw.Grid(9, 9, "odd-r"))
        with board.edit() as edit:
            edit.paint("water", board.grid.disk((4, rng.between(3, 5)), radius))
        return board

    board = tw.generate("pond", seed=5, radius=1)
    assert board.recipe == tw.Recipe("pond", 3, 5, {"radius": 1})
    assert (count_regions(board, having(board, "water")), having(board, "water").sum()) == (1, 7)


@pytest.mark.parametrize(
    ("name", "function", "dungeon", "message"),
    [
        ("crypt", lambda rng: None, False, "cannot name a generator"),
        ("mine2", lambda rng, size: None, False, "cannot have the option 'size'"),
        ("mine2", lambda rng, grid=3: None, True, "cannot have the option 'grid'"),
        ("mine2", lambda rng: None, False, "returned None. Return a Board"),
        ("mine2", lambda rng: np.ones((2, 2), bool), True, r"shape \(30, 48\)"),
        (
            "mine2",
            lambda rng, rows, cols: np.zeros((rows, cols), bool),
            True,
            "returned no floor",
        ),
    ],
)
def test_a_faulty_function_is_refused(registry, name, function, dungeon, message):
    def register_and_use():
        tw.register_generator(name, dungeon=dungeon)(function)
        tw.generate(name)

    with pytest.raises(tw.InputError, match=message):
        register_and_use()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("maze", {"rows": 4, "cols": 4, "rooms": 10}, "10 rooms do not fit"),
        (
            "bsp",
            {"rows": 12, "cols": 20, "locks": 9},
            "9 locks do not fit.*at least 12 rows × 92 cols",
        ),
        ("notched", {"split": "half"}, "Did you mean 'halfway'"),
        ("maze", {"braid": 50}, "from 0 to 1"),
        ("crypt", {"levels": 3}, "generate_levels"),
        ("world", {"levels": 3, "level": 1}, "has no stairs"),
    ],
)
def test_what_cannot_be_made_is_refused(name, options, message):
    with pytest.raises(tw.InputError, match=message):
        tw.generate(name, **options)
