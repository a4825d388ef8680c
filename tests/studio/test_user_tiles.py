"""Painting a Tiled map with its own tiles, and keeping a tileset with a board."""

import io
import pickle
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.tiled import differing_pixels, layer, properties, rasterize
from tilewright.drawing import usual_style
from tilewright.editor.commands.tiles import (
    FillTiles,
    PaintTiles,
    follow_tiles,
    painted_over,
    turn_tiles,
)
from tilewright.editor.user_tiles import (
    brush_at,
    brush_picture,
    lacks_pictures,
    palette_of,
    sheet_picture,
    tileset_of,
    with_tileset,
)
from tilewright.grid import Window
from tilewright.io import twmap
from tilewright.io.tiled.gids import transform_mask, turned
from tilewright.io.tiled.layers import read_gids
from tilewright.scene.players import players_view

GROUND, TOP = "layer:Ground", "layer:Top"
FLOOR, WALL, MUD, ROAD, THIN_WALL, WATER = "123456"
TILES = (
    '<tile id="1" type="wall"/>'
    f'<tile id="2">{properties(cost=3)}</tile>'
    '<tile id="3" type="road"/>'
    '<tile id="4"><objectgroup><object x="0" y="0" width="8" height="1"/></objectgroup></tile>'
    '<tile id="5" type="water"/>'
)
ACROSS = 0x80000000
HEXES = 'orientation="hexagonal" hexsidelength="4" staggeraxis="y" staggerindex="odd"'


def write_map(folder, tiles=TILES, ground=None, more="", shape='orientation="orthogonal"'):
    """9 × 12 cells. Every tile is noise, so that any flip or wrong tile shows."""
    noise = np.random.default_rng(1).integers(0, 256, (64, 64, 3), np.uint8)
    Image.fromarray(noise).save(folder / "set.png")
    ground = np.ones((9, 12), int) if ground is None else ground
    layers = (
        layer("\n" + ",\n".join(",".join(map(str, row)) for row in cells) + "\n", name, 12, 9)
        for name, cells in (("Ground", ground), ("Top", np.zeros((9, 12), int)))
    )
    (folder / "a.tmx").write_text(
        f'<map {shape} width="12" height="9" tilewidth="8" tileheight="8">\n<!-- mine -->\n'
        '<tileset firstgid="1" name="set" tilewidth="8" tileheight="8" tilecount="64">'
        f'<image source="set.png" width="64" height="64"/>{tiles}</tileset>\n'
        f"{''.join(layers)}{more}\n</map>\n"
    )
    return folder / "a.tmx"


def run(board, command):
    with board.edit() as edit:
        command.apply(board, edit)
    return edit.patch


def paint_ours(board, terrain, cell):
    with board.edit() as edit:
        edit.paint("open", cell)
        edit.paint(terrain, cell)


def saved_again(board, path):
    tw.save(board, path)
    return tw.load(path)


def test_the_palette_has_the_maps_layers_and_tiles(tmp_path):
    board = tw.load(write_map(tmp_path))
    assert palette_of(board) == ([GROUND, TOP], [], [("set", 8, (8, 8), list(range(1, 65)))])
    sheet = Image.open(tmp_path / "set.png").convert("RGBA")
    assert Image.open(io.BytesIO(sheet_picture(board, 0))).tobytes() == sheet.tobytes()
    swatch = Image.open(io.BytesIO(brush_picture(board, "10")))
    assert swatch.tobytes() == sheet.crop((8, 8, 16, 16)).tobytes()
    (tmp_path / "set.png").unlink()
    assert palette_of(pickle.loads(pickle.dumps(board))) == palette_of(board)
    bare = tw.load(tmp_path / "a.tmx")
    assert (palette_of(bare), lacks_pictures(bare), lacks_pictures(board)) == (None, True, False)
    assert palette_of(tw.Board(tw.Grid(2, 3))) is None


@pytest.mark.parametrize(
    ("brush", "name", "message"),
    [("65", "", "no tile '65'"), ("-1", "", "no tile '-1'"), ("1", "layer:Sky", "no layer")],
)
def test_a_brush_or_layer_that_the_map_lacks_is_refused(tmp_path, brush, name, message):
    with pytest.raises(tw.InputError, match=message):
        run(tw.load(write_map(tmp_path)), PaintTiles(brush, name, [(0, 0)]))


def test_a_stroke_blocks_at_once_and_changes_only_its_numbers_in_the_file(tmp_path):
    path = write_map(tmp_path)
    board, text = tw.load(path), path.read_text()
    patch = run(board, PaintTiles(WALL, "", [(0, 0), (0, 1)]))
    assert np.argwhere(board.masks("wall")).tolist() == [[0, 0], [0, 1]]
    assert saved_again(board, path) == board
    assert path.read_text() == text.replace("\n1,1,", "\n2,2,", 1)
    board.undo(patch)
    tw.save(board, path)
    assert path.read_text() == text


def test_the_eraser_and_the_eyedropper_take_the_topmost_tile(tmp_path):
    board = tw.load(write_map(tmp_path))
    run(board, PaintTiles(WALL, TOP, [(2, 2)]))
    assert [brush_at(board, (2, col)) for col in (2, 3)] == [(WALL, TOP), (FLOOR, GROUND)]
    run(board, PaintTiles("0", "", [(2, 2), (2, 3)]))
    assert [brush_at(board, (2, col)) for col in (2, 3)] == [(FLOOR, GROUND), None]
    assert not board.layers()


def test_a_fill_stops_at_other_tiles(tmp_path):
    board = tw.load(write_map(tmp_path))
    run(board, PaintTiles(WALL, "", [(row, 3) for row in range(9)]))
    run(board, FillTiles(MUD, "", (4, 1)))
    assert board.attribute("entry_cost").tolist() == [[3] * 3 + [0] * 9] * 9


OBJECTS = (
    '<objectgroup name="Walls"><object id="1" x="20" y="20" width="30" height="10"/></objectgroup>'
    '<objectgroup name="Things"><object id="2" name="start" x="60" y="44"><point/></object>'
    '<object id="3" gid="9" x="40" y="56" width="8" height="8"/></objectgroup>'
)


@pytest.mark.parametrize("shape", ['orientation="orthogonal"', HEXES])
def test_after_any_strokes_the_board_is_what_its_tiles_read_as(tmp_path, shape):
    path = write_map(tmp_path, more=OBJECTS, shape=shape)
    board, draws = tw.load(path), random.Random(1)
    for _ in range(40):
        cells = board.grid.disk((draws.randrange(9), draws.randrange(12)), draws.randrange(2))
        run(board, PaintTiles(draws.choice("01234456"), draws.choice([GROUND, TOP]), cells))
    assert {"wall", "road", "fence", "water"} <= board.layers().keys()
    assert saved_again(board, path) == board
    assert "ilewright" not in path.read_text()


def test_our_terrain_stays_beside_a_stroke_and_can_open_a_new_wall(tmp_path):
    path = write_map(tmp_path)
    board = tw.load(path)
    paint_ours(board, "lava", [(4, 4), (4, 5)])
    run(board, PaintTiles(WALL, "", [(4, 5), (4, 6)]))
    paint_ours(board, "open", (4, 6))
    assert [list(board.tile((4, col)).terrain) for col in (4, 5, 6)] == [["lava"], ["wall"], []]
    assert np.argwhere(painted_over(board)).tolist() == [[4, 4], [4, 6]]
    assert saved_again(twmap.from_bytes(twmap.to_bytes(board)), path) == board


def test_a_stroke_on_a_layer_with_an_offset_lands_under_the_pointer(tmp_path):
    path = write_map(tmp_path)
    path.write_text(path.read_text().replace('name="Top"', 'name="Top" offsetx="16" offsety="-8"'))
    board = tw.load(path)
    run(board, PaintTiles(WALL, TOP, [(4, 5), (4, 0)]))
    assert np.argwhere(board.masks("wall")).tolist() == [[4, 5]]
    assert brush_at(board, (4, 5)) == (WALL, TOP)
    assert (saved_again(board, path), "ilewright" in path.read_text()) == (board, False)


@pytest.mark.parametrize(
    ("lower", "upper", "blocking"), [("Water", "Island", "water"), ("Base", "Walkable", "wall")]
)
def test_a_stroke_heeds_what_only_the_whole_map_tells(tmp_path, lower, upper, blocking):
    path = write_map(tmp_path, tiles="")
    text = path.read_text().replace("Ground", lower).replace("Top", upper)
    path.write_text(text.replace("\n0,", "\n1,", 1))
    board = tw.load(path)
    run(board, PaintTiles("1", f"layer:{upper}", [(7, 9), (7, 10)]))
    run(board, PaintTiles("0", "", [(7, 10)]))
    assert np.argwhere(board.masks(blocking) == 0).tolist() == [[0, 0], [7, 9]]
    assert (saved_again(board, path), "ilewright" in path.read_text()) == (board, False)


def test_tiles_from_another_map_are_not_pasted(tmp_path):
    board = tw.load(write_map(tmp_path))
    with board.edit() as edit:
        edit.set_attribute(GROUND, (1, 1), 500)
        with pytest.raises(tw.InputError, match="no tile 500"):
            follow_tiles(board, edit, [(1, 1)])


def test_a_legend_may_name_a_tile_that_has_been_painted_over(tmp_path):
    path = write_map(tmp_path, ground=np.eye(9, 12, dtype=int) * 19 + 1)
    board = tw.load(path, wall="20")
    run(board, PaintTiles(FLOOR, "", [(n, n) for n in range(9)]))
    assert not board.layers()
    assert saved_again(board, path) == board


# Pictures


@pytest.mark.parametrize("shape", ['orientation="orthogonal"', HEXES])
def test_a_picture_follows_edits_and_shows_what_the_saved_file_does(tmp_path, shape):
    board = tw.load(write_map(tmp_path, shape=shape))
    picture, before = tw.lay_out(board), tw.render(board)
    patch = run(board, PaintTiles("30", TOP, [(1, 1), (1, 2)]))
    assert picture.draw() == tw.render(board) != before
    board.undo(patch)
    assert picture.draw() == before
    run(board, PaintTiles(ROAD, "", [(5, 5), (5, 6)]))
    tiles_only = picture.draw()
    paint_ours(board, "lava", (7, 2))
    assert usual_style(board) == "tiles"
    assert picture.draw() == tw.render(saved_again(board, tmp_path / "a.tmx"))
    changed = np.argwhere(differing_pixels(tiles_only, picture.draw()))
    assert picture.cell_at(*changed.mean(axis=0)[::-1]) == (7, 2)


@pytest.mark.parametrize("name", ["a.dd2vtt", "a.png"])
def test_terrain_is_painted_over_the_art_of_a_tabletop_file_or_a_picture(tmp_path, name):
    if name == "a.png":
        Image.fromarray(np.where(np.eye(6, 8), 0, 255).astype(np.uint8)).save(tmp_path / name)
    else:
        tw.save(tw.Board(tw.Grid(6, 8)), tmp_path / name, scale=0.3)
    board = tw.load(tmp_path / name)
    picture, before = tw.lay_out(board), tw.render(board)
    paint_ours(board, "lava", (1, 5))
    assert picture.draw() == tw.render(board)
    changed = np.argwhere(differing_pixels(before, picture.draw()))
    assert {picture.cell_at(x, y) for y, x in changed.tolist()} == {(1, 5)}


def test_players_get_no_art_that_points_at_a_trap(tmp_path):
    plain = tw.load(write_map(tmp_path))
    trapped = plain.copy()
    paint_ours(trapped, "trap", (3, 3))
    assert tw.render(trapped, for_players=True) == tw.render(plain, for_players=True)


def test_public_art_is_refused_while_a_tile_shows_a_trap(tmp_path):
    board = tw.load(write_map(tmp_path, '<tile id="1" type="trap"/>'))

    def is_shown():
        public = board.attachments["tiled"].without_secrets().with_tiles_of(board)
        return public.depicts(players_view(board).board)

    run(board, PaintTiles("9", "", [(1, 1)]))
    assert is_shown()
    run(board, PaintTiles("2", "", [(3, 3)]))
    assert not is_shown()


# Flipped tiles


def test_a_flipped_tile_keeps_its_flags_when_it_is_moved(tmp_path):
    ground = np.ones((9, 12), int)
    ground[0, 0] = ACROSS + 2
    board = tw.load(path := write_map(tmp_path, ground=ground))
    with board.edit() as edit:
        for name, value in board.tile((0, 0)).attributes.items():
            edit.set_attribute(name, (5, 5), value)
            edit.clear_attribute(name, (0, 0))
        follow_tiles(board, edit, [(0, 0), (5, 5)])
    assert np.argwhere(board.masks("wall")).tolist() == [[5, 5]]
    assert saved_again(board, path) == board
    assert read_gids(tw.load(path), GROUND)[[0, 5], [0, 5]].tolist() == [0, ACROSS + 2]


def test_a_board_stored_without_its_flips_gains_them(tmp_path):
    board = tw.load(write_map(tmp_path, ground=np.full((9, 12), ACROSS + 1)))
    old, source = board.copy(), board.attachments["tiled"]
    facts = {key: value for key, value in source.facts.items() if key != "has_flips"}
    old.attachments["tiled"] = replace(source, facts=facts)
    with old.edit() as edit:
        edit.clear_attribute("flips:Ground", np.ones(old.shape, bool))
    assert twmap.from_bytes(twmap.to_bytes(old)) == board != old


def test_turned_tiles_look_turned(tmp_path):
    ground = (np.arange(108).reshape(9, 12) % 8 << 29) + 1  # every pose
    board = tw.load(write_map(tmp_path, ground=ground))
    before = np.asarray(tw.render(board)).reshape(9, 8, 12, 8, 3)
    for turns, is_mirrored in ((1, False), (0, True), (3, True)):
        with board.edit() as edit:
            turn_tiles(board, edit, np.ones(board.shape, bool), turns, is_mirrored)
        wanted = np.rot90(before[:, :, :, ::-1] if is_mirrored else before, -turns, (1, 3))
        assert np.array_equal(np.asarray(tw.render(board)).reshape(before.shape), wanted)
        board.undo(edit.patch)


def test_turned_hex_tiles_show_turned_masks():
    grid, mask = tw.Grid(1, 1, "odd-r"), 0b001011
    for gid in range(1, 2**32, 2**28):
        shown = transform_mask(mask, gid, grid)
        for turns in range(6):
            mirrored = transform_mask(shown, ACROSS, grid)
            for is_mirrored, start in ((False, shown), (True, mirrored)):
                wanted = (start << turns | start >> 6 - turns) & 63
                assert transform_mask(mask, turned(gid, turns, is_mirrored, grid), grid) == wanted


# Wang sets


def wang_set(kind, ids, colors="AB", chances=""):
    listed = "".join(f'<wangcolor name="{name}" color="#ff0000" tile="-1"/>' for name in colors)
    listed += "".join(
        f'<wangtile tileid="{tile}" wangid="{",".join(map(str, each))}"/>'
        for tile, each in enumerate(ids)
    )
    return f'{chances}<wangsets><wangset name="S" type="{kind}">{listed}</wangset></wangsets>'


def corner_ids(first, second):
    return [[n for at in range(4) for n in (0, (first, second)[k >> at & 1])] for k in range(16)]


def assert_seamless(ids, board, name=GROUND):
    slots = np.array([[0] * 8, *ids])[board.attribute(name)]
    assert np.array_equal(slots[:, :-1, [1, 2, 3]], slots[:, 1:, [7, 6, 5]])
    assert np.array_equal(slots[:-1, :, [3, 4, 5]], slots[1:, :, [1, 0, 7]])


def test_a_corner_set_brings_in_the_color_between_two_that_never_meet(tmp_path):
    ids = corner_ids(1, 2) + corner_ids(2, 3)[1:]
    board = tw.load(write_map(tmp_path, wang_set("corner", ids, "ABC")))
    brushes = palette_of(board).terrains
    assert [each[1:] for each in brushes] == [(name, GROUND) for name in "ABC"]
    run(board, PaintTiles(brushes[2].id, "", [(4, 5)]))
    assert ids[board.attribute(GROUND)[4, 5] - 1] == [0, 3] * 4
    assert np.count_nonzero(board.attribute(GROUND) != 1) == 25
    draws = random.Random(2)
    for _ in range(30):
        cells = board.grid.line(*((draws.randrange(9), draws.randrange(12)) for _ in "ab"))
        run(board, PaintTiles(draws.choice(brushes).id, "", cells))
        assert_seamless(ids, board)


def test_a_stroke_across_a_border_needs_no_tile_of_three_colors(tmp_path):
    ids = corner_ids(1, 2) + corner_ids(2, 3)[1:] + corner_ids(1, 3)[1:-1]
    board = tw.load(write_map(tmp_path, wang_set("corner", ids, "ABC")))
    _, second, third = palette_of(board).terrains
    run(board, PaintTiles(second.id, "", [(row, col) for row in range(9) for col in range(6, 12)]))
    before = board.attribute(GROUND).copy()
    run(board, PaintTiles(third.id, "", [(4, col) for col in range(3, 9)]))
    assert_seamless(ids, board)
    assert np.array_equal(board.attribute(GROUND)[[0, 1, 7, 8]], before[[0, 1, 7, 8]])


def test_a_set_with_one_color_borders_on_bare_ground(tmp_path):
    ids = corner_ids(0, 1)[1:]
    board = tw.load(write_map(tmp_path, wang_set("corner", ids, "A")))
    run(board, PaintTiles(palette_of(board).terrains[0].id, TOP, [(4, 5), (4, 6)]))
    assert np.count_nonzero(board.attribute(TOP)) == 12
    assert_seamless(ids, board, TOP)


def test_an_edge_set_draws_a_line_cell_by_cell(tmp_path):
    ids = [[n for at in range(4) for n in (1 + (k >> at & 1), 0)] for k in range(16)]
    board = tw.load(write_map(tmp_path, wang_set("edge", ids)))
    for cell in ((2, 2), (2, 3), (2, 4), (3, 4)):
        run(board, PaintTiles(palette_of(board).terrains[1].id, "", [cell]))
    assert (board.attribute(GROUND)[2:4, 2:5] - 1).tolist() == [[2, 10, 12], [0, 0, 1]]
    assert_seamless(ids, board)


def test_a_set_uses_the_turns_that_its_tileset_allows(tmp_path):
    ids = [corner_ids(1, 2)[k] for k in (0, 1, 3, 15)]
    allowed = '<transformations hflip="0" vflip="0" rotate="1" preferuntransformed="1"/>'
    board = tw.load(write_map(tmp_path, wang_set("corner", ids, chances=allowed)))
    run(board, PaintTiles(palette_of(board).terrains[1].id, "", [(4, 5)]))
    assert board.attribute(GROUND)[3:6, 4:7].tolist() == [[2, 3, 2], [3, 4, 3], [2, 3, 2]]
    assert len(np.unique(read_gids(board, GROUND)[3:6, 4:7])) == 9


def test_variants_come_by_their_probabilities_and_the_same_each_time(tmp_path):
    chances = '<tile id="16" probability="0.2"/><tile id="17" probability="0"/>'
    ids = [*corner_ids(1, 2), [0, 2] * 4, [0, 2] * 4]
    first = tw.load(write_map(tmp_path, wang_set("corner", ids, chances=chances)))
    second = first.copy()
    for board in (first, second):
        run(board, FillTiles(palette_of(board).terrains[1].id, "", (0, 0)))
    usual, rare, never = np.bincount(first.attribute(GROUND).ravel(), minlength=19)[16:]
    assert (first, usual + rare, never) == (second, 108, 0)
    assert 8 <= rare <= 30


# Another size


@pytest.mark.parametrize("extension", [".tmx", ".tmj"])
@pytest.mark.parametrize("shape", ['orientation="orthogonal"', HEXES])
def test_a_cropped_map_keeps_its_art_and_objects(tmp_path, shape, extension):
    ground = np.arange(108).reshape(9, 12) % 50 + 7
    path = write_map(tmp_path, ground=ground, more=OBJECTS, shape=shape)
    board = saved_again(tw.load(path), path := path.with_suffix(extension))
    paint_ours(board, "lava", (7, 9))
    board = saved_again(board, path)
    cropped = board.crop(Window(1, -2, 11, 10))
    with cropped.edit() as edit:
        follow_tiles(cropped, edit, ~cropped.has_attribute(GROUND))
    assert saved_again(cropped, tmp_path / f"b{extension}") == cropped
    row, col = board.cell("start")
    assert cropped.cell("start") == (row - 1, col + 2)
    views = []
    for each, middle in ((board, (5, 5)), (cropped, (4, 7))):
        x, y = map(int, tw.lay_out(each).center(middle))
        views.append(tw.render(each, window=(x - 24, y - 14, x + 24, y + 14)))
    assert views[0] == views[1]
    if extension == ".tmx":
        assert "<!-- mine -->" in (tmp_path / "b.tmx").read_text()


@pytest.mark.parametrize("extension", [".tmx", ".tmj"])
def test_a_cropped_map_of_ours_is_drawn_again_and_keeps_what_was_added(tmp_path, extension):
    level = tw.Board.from_costs(np.where(np.eye(5, 7), np.inf, 1))
    with level.edit() as edit:
        edit.add_room("room", tw.Outline.rectangle(0, 3, 3, 4))
    tw.save(level, path := tmp_path / "a.tmx", scale=0.3)
    note = '<objectgroup name="Mine"><object id="9" name="key" x="5" y="25"><point/></object>'
    path.write_text(path.read_text().replace("</map>", f"{note}</objectgroup></map>"))
    board = saved_again(tw.load(path), path := path.with_suffix(extension))
    cropped = board.crop(Window(1, -1, 6, 5), fill="wall")
    assert saved_again(cropped, path) == cropped
    assert "Mine" in path.read_text()
    assert "tilewright_edits" not in path.read_text()
    cropped.attachments.clear()
    tw.save(cropped, fresh := path.with_stem("b"), scale=0.3)
    assert tw.render(tw.load(path), style="tiles") == tw.render(tw.load(fresh), style="tiles")


# A tileset with rules


@pytest.fixture
def rules(tmp_path):
    (folder := tmp_path / "art").mkdir()
    write_map(folder)
    (folder / "t.toml").write_text('image = "set.png"\nsize = 8\n[tiles]\nopen = 0\nwall = "16-31"')
    return folder / "t.toml"


def test_a_chosen_tileset_outlives_its_files_and_never_reaches_players(tmp_path, rules):
    board = with_tileset(tw.Board.from_costs([[1, np.inf, 1], [1, 1, 1]]), rules)
    wanted = tw.render(board, tileset=rules)
    shutil.rmtree(rules.parent)
    stored = saved_again(board, tmp_path / "a.twmap")
    assert tw.render(stored, tileset=tileset_of(stored)) == wanted
    assert tileset_of(stored.crop(Window(0, 0, 2, 2))) is tileset_of(stored)
    tw.save(stored, tmp_path / "a.tmx", tileset=tileset_of(stored))
    assert tw.render(tw.load(tmp_path / "a.tmx")) == wanted
    tw.save(stored, tmp_path / "players.twmap", for_players=True)
    assert not tw.load(tmp_path / "players.twmap").attachments
    assert tileset_of(with_tileset(stored, None)) is None


@pytest.mark.parametrize("layout", ["square", "odd-r"])
def test_a_map_drawn_with_a_tileset_has_it_and_is_written_back(tmp_path, rules, layout):
    rules.write_text(rules.read_text().replace('"16-31"', "16"))
    tw.save(tw.Board(tw.Grid(3, 4, layout)), path := tmp_path / "a.tmx", tileset=rules)
    path.write_text(path.read_text().replace("</map>", "<!-- mine --></map>"))
    board = tw.load(path)
    paint_ours(board, "wall", (1, 1))
    wanted = tw.render(board, tileset=rules)
    assert tw.render(board, tileset=tileset_of(board)) == wanted
    tw.save(board, path, tileset=tileset_of(board))
    assert tw.load(path) == board
    assert "<!-- mine -->" in path.read_text()
    grown = board.crop(Window(0, 0, 4, 5))
    assert tw.render(grown, tileset=tileset_of(grown)) == tw.render(grown, tileset=rules)
    assert saved_again(grown, path) == grown
    assert tw.render(tw.load(path)) == tw.render(grown, tileset=rules)
    assert "<!-- mine -->" in path.read_text()


# Real maps


@pytest.mark.long
@pytest.mark.parametrize("name", ["desert.tmx", "orthogonal-outside.tmx", "sewers.tmx"])
def test_tiled_shows_a_painted_and_resized_map_as_we_do(corpus, tiled, tmp_path, name):
    path = shutil.copytree(corpus / "tiled/tiled-repo/examples", tmp_path / "maps") / name
    # Tiled draws the shapes of objects, and we do not.
    path.write_text(path.read_text().replace("<objectgroup ", '<objectgroup visible="0" '))
    board = tw.load(path)
    palette = palette_of(board)
    for number, brush in enumerate([each.id for each in palette.terrains] or ["5", "9"]):
        run(board, PaintTiles(brush, "", board.grid.line((3, 4 + 3 * number), (20, 12))))
    with board.edit() as edit:
        turn_tiles(board, edit, board.grid.disk((9, 9), 3), 1, True)
        follow_tiles(board, edit, board.grid.disk((9, 9), 3))
    paint_ours(board, "lava", board.grid.disk((20, 20), 2))
    for each in (board, board.crop(Window(2, 3, 28, 30))):
        assert saved_again(each, tmp_path / name) == each
        with (bare := each.copy()).edit() as edit:
            for marker in each.markers:
                edit.unmark(marker)
        theirs = rasterize(tiled, tmp_path / name, tmp_path / "a.png")
        is_opaque = np.asarray(theirs.getchannel("A")) == 255
        assert is_opaque.mean() > 1 / 2
        assert not differing_pixels(tw.render(bare), theirs)[is_opaque].any()
        (tmp_path / name).unlink()
