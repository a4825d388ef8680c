"""Worlds from a hand-painted board, a picture or a heightmap."""

import random

import numpy as np
import pytest
from PIL import Image, ImageDraw

import tilewright as tw
from tests.support.worlds import (
    PEAKS,
    RIVERS,
    assert_coherent,
    assert_rivers_run_down,
    cells_of,
    detailed_board,
    hills_and_dales,
    linked,
    pieces,
    rough_board,
    spread,
    territories,
)


def finish(sketch, seed=1, **options):
    return tw.generate("world", seed=seed, sketch=sketch, **options)


def draw_island(path, size=(600, 300)):
    picture = Image.new("RGB", (600, 300), "#4080D0")
    ImageDraw.Draw(picture).ellipse((60, 40, 540, 260), "#70C060")
    ImageDraw.Draw(picture).ellipse((250, 90, 310, 210), "#808080")
    picture.resize(size).save(path)
    return path


def scribbled_board(seed):
    """Anything that a brush can leave on a board, anywhere."""
    rng = random.Random(seed)
    board = rough_board(seed, 18, 24, rng.choice(["even-q", "odd-r"]))
    grid, cells = board.grid, list(np.ndindex(board.shape))
    own = [
        tw.Terrain("acid", like="water"),
        tw.Terrain("crag", like="mountains"),
        tw.Terrain("fen"),
    ]
    areas = ["lava", "wall", "alpine", "volcano", "ice", "shallows", "urban", "croplands", *own]
    with board.edit() as edit:
        for terrain in rng.sample(areas, 4):
            edit.paint(terrain, grid.disk(rng.choice(cells), rng.randint(0, 2)))
        for line in rng.choices([*RIVERS, "river", "road", "rail"], k=4):
            rng.choice([edit.link, edit.link, edit.paint])(line, grid.line(*rng.sample(cells, 2)))
        for side in rng.choices(["side_river", "fence", "escarpment"], k=2):
            edit.set_mask(side, grid.line(*rng.sample(cells, 2))[:5], rng.randint(1, 7))
        edit.mark("town", rng.sample(cells, 2))
        edit.mark("camp", rng.choice(cells))
        edit.add_place(rng.choice(cells), "Here", secret=rng.random() < 0.5)
    return board


def assert_keeps(board, sketch):
    for name, masks in sketch.layers().items():
        if sketch.terrains[name].kind != "area":
            assert np.array_equal(board.masks(name) & masks & 63, masks & 63), name
        else:
            is_kept = cells_of(
                board, name, *{"mountains": PEAKS, "forest": ["jungle"]}.get(name, ())
            )
            assert cells_of(sketch, name) - is_kept <= cells_of(board, "urban", "croplands"), name
    assert cells_of(board, "water") == cells_of(sketch, "water")
    assert set(sketch.places) <= set(board.places)
    assert all(set(cells) <= set(board.markers[name]) for name, cells in sketch.markers.items())


@pytest.mark.parametrize("seed", range(4))
def test_blobs_are_kept_and_the_rest_is_supplied(seed):
    sketch = rough_board(seed)
    board = finish(sketch, seed)
    assert sketch == rough_board(seed)
    assert_coherent(board)
    assert_keeps(board, sketch)
    assert cells_of(board, *PEAKS) == cells_of(sketch, "mountains")
    assert cells_of(board, "forest")
    assert not (
        cells_of(sketch, "forest") and cells_of(board, "forest") - cells_of(sketch, "forest")
    )
    assert {"hills", "alpine", "urban", "road"} <= set(board.layers())


@pytest.mark.parametrize("seed", range(30))
def test_any_scribble_is_kept_and_gives_no_fault(seed):
    sketch = scribbled_board(seed)
    board = finish(sketch, seed, rivers=[None, "sides", "centers"][seed % 3], countries=2, sites=3)
    assert tw.check(board) == []
    assert_keeps(board, sketch)


def test_a_drawn_river_runs_on_to_the_sea_and_drawn_towns_join_the_roads():
    sketch = detailed_board()
    board = finish(sketch)
    assert_keeps(board, sketch)
    assert_rivers_run_down(board)
    river = spread((11, 15), lambda cell: linked(board, cell, *RIVERS))
    assert river & cells_of(board, "water")
    assert {(18, 12), (14, 26)} <= set(board.markers["town"])
    assert (14, 26) in spread((18, 12), lambda cell: linked(board, cell, "road"))
    assert board.cell("Oldbury") == (18, 12)
    assert board.attribute("name")[14, 26]
    assert board.title == "The Marches"
    assert board.terrains["heath"].cost == 0.5


@pytest.mark.parametrize("water", ["shallows", tw.Terrain("acid", like="water")])
def test_rivers_end_in_any_kind_of_water(water):
    sketch = rough_board(1)
    with sketch.edit() as edit:
        edit.paint(water, is_sea := sketch.masks("water") != 0)
        edit.erase("water", is_sea)
    board = finish(sketch)
    assert cells_of(board, *RIVERS)
    assert tw.check(board) == []


def test_a_town_on_a_lone_rock_or_at_sea_is_no_start():
    sketch = detailed_board()
    with sketch.edit() as edit:
        edit.paint("open", [(1, 1), (18, 12), (14, 26)])
        edit.paint("urban", (1, 1))
        edit.mark("town", (22, 34))
    board = finish(sketch, towns=2, players=2)
    assert not set(board.markers["start"]) & set(board.markers["town"])
    assert tw.check(board) == []


def test_a_range_from_coast_to_coast_can_be_crossed():
    sketch = tw.Board(tw.Grid(20, 40, "even-q"))
    with sketch.edit() as edit:
        edit.paint("water", [(row, col) for row in (0, 19) for col in range(40)])
        edit.paint("mountains", [(row, col) for row in range(1, 19) for col in range(15, 25)])
    board = finish(sketch)
    assert len(cells_of(board, "alpine")) > 50
    assert tw.Router(board).regions().max() == 1


@pytest.mark.parametrize("seed", range(6))
def test_secrets_leave_no_trace_in_the_players_world(seed):
    options = {"countries": 2, "sites": 8, "rivers": ["centers", "sides"][seed % 2]}
    plain = finish(rough_board(seed), seed, **options)
    # A secret keeps only its own hex passable, and free of towns and sites.
    taken = cells_of(plain, "water", "alpine", "urban", *RIVERS) | {p.cell for p in plain.places}
    *lairs, town, camp = random.Random(seed).sample(
        sorted(set(np.ndindex(plain.shape)) - taken), 22
    )
    sketch = rough_board(seed)
    with sketch.edit() as edit:
        for number, cell in enumerate(lairs):
            edit.add_place(cell, f"Lair {number}", secret=True)
        edit.paint("urban", town)
        edit.set_attribute("secret", town, True)
        edit.mark("ambush", camp)
    board = finish(sketch, seed, **options)
    assert_keeps(board, sketch)
    assert tw.players_version(board) == tw.players_version(plain)


def test_a_secret_is_never_left_on_impassable_ground():
    plain, sketch = finish(rough_board(1)), rough_board(1)
    barriers = sorted(cells_of(plain, "alpine", "super_river"))
    with sketch.edit() as edit:
        edit.mark("lair", barriers)
    assert barriers
    assert all(map(tw.Router(finish(sketch)).is_free, barriers))


def test_drawn_heights_and_weather_are_used():
    sketch = rough_board(1)
    with sketch.edit() as edit:
        edit.erase("mountains", np.ones(sketch.shape, bool))
        is_set = (sketch.masks("water") == 0) & (np.indices(sketch.shape)[0] > 2)
        heights = 400 - 10 * np.indices(sketch.shape)[0]
        edit.set_attribute("height", is_set, heights[is_set])
        edit.set_attribute("temperature", (1, 15), -25)
        edit.set_attribute("moisture", (1, 15), 3)
    board = finish(sketch)
    assert np.array_equal(board.attribute("height")[is_set], heights[is_set])
    assert (board.attribute("temperature")[1, 15], board.attribute("moisture")[1, 15]) == (-25, 3)


def test_lines_like_ours_are_built_on_as_ours_are():
    sketch = detailed_board()
    with sketch.edit() as edit:
        for ours, own in (("river", "canal"), ("road", "trail")):
            edit.set_masks(tw.Terrain(own, like=ours), sketch.masks(ours))
            edit.set_masks(ours, np.zeros(sketch.shape, int))
    board, usual = finish(sketch), finish(detailed_board())
    assert tw.check(board) == []
    assert np.array_equal(board.masks("road") | board.masks("trail"), usual.masks("road"))
    assert np.array_equal(board.masks("river") | board.masks("canal"), usual.masks("river"))


def test_a_drawn_country_without_a_town_gets_a_capital():
    sketch = rough_board(1)
    with sketch.edit() as edit:
        edit.set_attribute("country", [(2, 15), (21, 15)], ["North", "South"])
        edit.mark("player3", (5, 15))
    board = finish(sketch, countries=2, players=2)
    assert_coherent(board)
    assert [name for name in board.markers if "player" in name] == ["player1", "player2"]


def test_drawn_ends_countries_and_strengths_stay():
    sketch = detailed_board()
    with sketch.edit() as edit:
        edit.mark("start", (10, 24))
        edit.set_attribute("fortification", (18, 12), 1)
        edit.set_attribute("country", sketch.grid.disk((14, 26), 1), "Eastmark")
    board = finish(sketch, countries=2, players=2)
    assert board.markers["start"] == ((10, 24),)
    assert board.attribute("fortification")[18, 12] == 1
    assert len(territories(board)) == 2
    assert len(territories(board)["Eastmark"]) > 50
    assert tw.check(board) == []


def test_a_board_can_be_enlarged():
    board = finish(detailed_board(), rows=48, layout="even-q", towns=2)
    assert board.shape == (48, 72)
    assert tw.check(board) == []
    assert board.cell("Oldbury") == (37, 25)
    assert board.cell("Ash Tower") == (35, 33)
    assert (37, 25) in spread((19, 27), lambda cell: linked(board, cell, "road"))
    assert board.title == "The Marches"


def test_an_enlarged_town_stays_one_town_and_a_secret_one_stays_secret():
    sketch = detailed_board()
    with sketch.edit() as edit:
        edit.paint("urban", sketch.grid.disk((14, 26), 1))
        edit.set_attribute("secret", (18, 12), True)
    board = finish(sketch, rows=60, towns=0)
    assert len(board.markers["town"]) == 1
    assert len(pieces(board, cells_of(tw.players_version(board), "urban"))) == 1


@pytest.mark.parametrize(
    ("size", "options", "shape"),
    [
        ((600, 300), {}, (24, 55)),
        ((300, 600), {}, (48, 28)),
        ((600, 300), {"layout": "odd-r"}, (28, 49)),
        ((600, 300), {"cols": 92}, (40, 92)),
        ((600, 300), {"wrap": "cols"}, (24, 56)),
    ],
)
def test_the_size_follows_the_picture(tmp_path, size, options, shape):
    assert finish(draw_island(tmp_path / "land.png", size), **options).shape == shape


@pytest.mark.parametrize("extension", ["twmap", "json", "xlsx", "csv"])
def test_a_saved_recipe_makes_the_map_again_without_the_files(tmp_path, extension):
    heights = np.random.default_rng(1).random((110, 200))  # which no one cell of a sheet can hold
    board = finish(
        draw_island(tmp_path / "land.png"),
        heightmap=heights,
        cols=200 if extension == "xlsx" else 40,
    )
    (tmp_path / "land.png").unlink()
    tw.save(board, tmp_path / f"world.{extension}")
    recipe = tw.load(tmp_path / f"world.{extension}").recipe
    again = tw.generate(recipe.generator, seed=recipe.seed, **recipe.options)
    assert again == board
    assert again.recipe == recipe


def test_a_map_file_is_a_sketch_too(tmp_path):
    tw.save(detailed_board(), tmp_path / "rough.twmap")
    assert finish(tmp_path / "rough.twmap") == finish(detailed_board())


@pytest.mark.parametrize("water", [0, 0.2, 0.6])
def test_a_heightmap_gives_the_coast_and_the_ranges(water):
    heights = hills_and_dales(2, (30, 50))
    board = tw.generate("world", seed=1, heightmap=heights, rows=30, cols=50, water=water)
    assert_coherent(board)
    assert (board.masks("water") != 0).mean() == pytest.approx(water, abs=0.01)
    kinds = [name for name in ("water", "open", "hills", *PEAKS) if board.masks(name).any()]
    means = [heights[board.masks(name) != 0].mean() for name in kinds]
    assert kinds[-4:] == ["open", "hills", *PEAKS]
    assert means == sorted(means)


def test_a_heightmaps_own_sea_is_found():
    heights = hills_and_dales(2, (30, 50)) - 900
    for given in (heights, np.maximum(heights, 0) + 7):
        board = tw.generate("world", seed=1, heightmap=given, rows=30, cols=50)
        assert ((board.masks("water") != 0) == (heights < 0)).mean() > 0.99


def test_sixteen_bits_are_not_cut_to_eight(tmp_path):
    heights = (hills_and_dales(2) // 10 + 30_000).astype(
        np.uint16
    )  # all within one high byte or two
    Image.fromarray(heights).save(tmp_path / "alps.png")
    from_file = tw.generate("world", seed=1, heightmap=tmp_path / "alps.png")
    assert from_file == tw.generate("world", seed=1, heightmap=heights)
    np.save(tmp_path / "alps.npy", heights)
    assert from_file == tw.generate("world", seed=1, heightmap=tmp_path / "alps.npy")


def all_water():
    board = tw.Board(tw.Grid(8, 8, "odd-q"))
    with board.edit() as edit:
        edit.paint("water", np.ones(board.shape, bool))
    return board


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sketch": all_water()}, "no land"),
        ({"sketch": detailed_board(), "rows": 12}, "a smaller world would lose"),
        ({"sketch": 7}, "The sketch cannot be 7"),
        ({"sketch": "missing.png"}, "missing.png: There is no such file"),
        ({"sketch": "twmap:AAAA"}, "The sketch: "),
        ({"sketch": detailed_board(), "legend": "red=town"}, "leave out legend"),
        ({"legend": "red=town"}, "add sketch"),
        ({"heightmap": [1, 2, 3]}, "The heightmap: Give a gray picture or rows of numbers"),
        ({"heightmap": detailed_board()}, "no attribute height"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(tw.InputError, match=message):
        tw.generate("world", seed=1, **options)
