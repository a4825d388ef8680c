"""Pictures in the user's own tiles, against plain Python."""

import json
import re

import numpy as np
import pytest
from PIL import Image, ImageDraw

import tilewright as tw
from tests.support.tilesets import color_of, drawn, shown_tiles, write_tileset
from tilewright.cli import main
from tilewright.io.tiled.tmx import to_json

HEX_LAYOUTS = ["even-q", "odd-q", "even-r", "odd-r"]
STEPS = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
# As published with the blob tileset, by cr31.
BLOBS = [0, 1, 4, 5, 7, 16, 17, 20, 21, 23, 28, 29, 31, 64, 65, 68, 69, 71, 80, 81, 84, 85, 87, 92]
BLOBS += [93, 95, 112, 113, 116, 117, 119, 124, 125, 127, 193, 197, 199, 209, 213, 215, 221, 223]
BLOBS += [241, 245, 247, 253, 255]


def pixels_of(path):
    with Image.open(path) as image:
        return image.copy()


def rubble(layout="square", rows=19, cols=26):
    is_wall = np.random.default_rng(3).random((rows, cols)) < 0.62
    return tw.Board.from_costs(~is_wall, layout), is_wall


def neighbors(is_wall, row, col, beyond=True):
    padded = np.pad(is_wall, 1, constant_values=beyond)
    return [bool(padded[row + 1 + down, col + 1 + right]) for down, right in STEPS]


def straight_position(around):
    return sum(around[2 * side] << side for side in range(4))


def blob_position(around):
    shown = [
        on and (n % 2 == 0 or (around[n - 1] and around[n - 7])) for n, on in enumerate(around)
    ]
    return BLOBS.index(sum(on << side for side, on in enumerate(shown)))


def expected_walls(is_wall, position, beyond=True):
    rows, cols = map(range, is_wall.shape)
    return [
        [10 + position(neighbors(is_wall, r, c, beyond)) if is_wall[r, c] else 0 for c in cols]
        for r in rows
    ]


@pytest.mark.parametrize(
    ("rule", "position", "edges"),
    [
        (list(range(10, 26)), straight_position, "continue"),
        ('"10-25"', straight_position, "stop"),
        (list(range(10, 57)), blob_position, "continue"),
        ('{ masks = [[10, 10], "11-20, 21", "22..56"] }', blob_position, "stop"),
    ],
)
def test_every_pixel_is_that_of_the_tile_for_the_mask(tmp_path, rule, position, edges):
    board, is_wall = rubble()
    path = write_tileset(tmp_path, f"open = 0\nwall = {rule}", margin=3, spacing=2, edges=edges)
    sheet, expected = pixels_of(tmp_path / "sheet.png"), Image.new("RGB", (26 * 8, 19 * 6))
    for (row, col), tile in np.ndenumerate(expected_walls(is_wall, position, edges == "continue")):
        x, y = 3 + tile % 16 * 10, 3 + tile // 16 * 8
        expected.paste(sheet.crop((x, y, x + 8, y + 6)), (col * 8, row * 6))
    assert tw.render(board, tileset=path) == expected
    enlarged = expected.resize((26 * 24, 19 * 18), Image.Resampling.NEAREST)
    assert tw.render(board, tileset=path, scale=3) == enlarged


@pytest.mark.parametrize("layout", HEX_LAYOUTS)
def test_hexes_take_a_set_of_64(tmp_path, layout):
    board, is_wall = rubble(layout, 9, 12)
    path = write_tileset(tmp_path, 'open = 0\nwall = { masks = "10-73" }', (12, 12))
    found = shown_tiles(board, path)
    for cell in np.ndindex(board.shape):
        around = (board.grid.neighbor(cell, side) for side in board.grid.directions)
        mask = sum((each is None or bool(is_wall[each])) << n for n, each in enumerate(around))
        assert found[cell[0]][cell[1]] == (10 + mask if is_wall[cell] else 0)
    path = write_tileset(tmp_path, 'open = 0\nwall = "10-25"')
    with pytest.raises(tw.InputError, match=r"tiles.toml: tiles.wall: A set of 16 .* set of 64"):
        tw.render(board, tileset=path)


@pytest.mark.parametrize("layout", ["square", *HEX_LAYOUTS])
@pytest.mark.parametrize("scale", [0.4, 1, 2])
def test_any_window_matches_the_whole(tmp_path, layout, scale):
    board, _ = rubble(layout)
    path = write_tileset(tmp_path, "open = [0, 1, 2]\nwall = [3, 4]", (14, 30), cell=[10, 10])
    picture = tw.lay_out(board, tileset=path, scale=scale)
    for window in ((0, 0, 9, 9), (33, 21, 70, 50), (5, 40, 60, 41)):
        assert picture.draw(window) == picture.draw().crop(window)


def test_variants_are_spread_evenly(tmp_path):
    path = write_tileset(tmp_path, 'open = { variants = "0-15" }')
    counts = np.bincount(np.ravel(shown_tiles(tw.Board(tw.Grid(40, 50)), path)))
    assert len(counts) == 16
    assert counts.min() > 90


def test_lines_follow_their_links_and_bend_round_a_diagonal(tmp_path):
    board = tw.Board(tw.Grid(3, 4))
    with board.edit() as edit:
        edit.link("road", [(0, 0), (0, 1), (1, 2)])
        edit.link("road", [(2, 1), (2, 2)])
        edit.set_mask("fence", (2, 3), "N_W")
    path = write_tileset(tmp_path, 'open = 99\nroad = "0-15"\nfence = "16-31"')
    assert shown_tiles(board, path) == [[2, 10, 12, 99], [99, 99, 1, 99], [99, 2, 8, 25]]


def test_markers_by_name_prefix_and_kind_lie_over_furniture(tmp_path):
    board = drawn("............")
    with board.edit() as edit:
        edit.set_attribute("furniture", [(0, 0), (0, 1)], "chest")
        for col, name in enumerate(["key:1", "key:2", "monster", "monster", "S", "player3"], 1):
            edit.mark(name, (0, col))
        edit.set_attribute("monster", (0, 3), "Cave Troll")
        edit.add_place((0, 11), "Ash", icon="ruin")
    names = ["open", "chest", "key", '"key:2"', "cave_troll", "monster", "start", "player", "ruin"]
    path = write_tileset(
        tmp_path, "\n".join(f"{name} = {n}" for n, name in enumerate(names)), (40, 40)
    )
    (found,) = shown_tiles(board, path)
    assert [*found[:7], found[11]] == [1, 2, 3, 4, 5, 6, 7, 8]


def test_large_furniture_is_repeated_turned_and_stretched(tmp_path):
    board = tw.Board(tw.Grid(3, 8))
    with board.edit() as edit:
        edit.set_attribute("furniture", [(0, 0), (1, 0), (0, 1), (1, 1), (2, 3), (2, 4)], "bed")
        edit.set_attribute("furniture", [(0, col) for col in range(3, 8)], "table")
    tiles = "open = 0\nbed = { parts = [[1], [2]], turned = [3, 4] }\ntable = { parts = [5, 6, 7] }"
    assert shown_tiles(board, write_tileset(tmp_path, tiles)) == [
        [1, 1, 0, 5, 6, 6, 6, 7],
        [2, 2, 0, 0, 0, 0, 0, 0],
        [0, 0, 0, 3, 4, 0, 0, 0],
    ]


def test_a_block_of_nine_borders_an_area(tmp_path):
    path = write_tileset(tmp_path, 'open = 0\nwater = { parts = ["1-3", "4-6", "7-9"] }')
    found = shown_tiles(drawn("......", ".~~~~.", ".~~~~.", ".~~~~.", "......"), path)
    assert [row[1:5] for row in found[1:4]] == [[1, 2, 2, 3], [4, 5, 5, 6], [7, 8, 8, 9]]


def test_what_has_no_tile_takes_its_kins_or_a_plain_one(tmp_path, caplog):
    board = drawn("?:~#...")
    with board.edit() as edit:
        edit.define(tw.Terrain("bamboo", like="jungle"))
        edit.define(tw.Terrain("shrub", sprite=Image.new("RGB", (2, 2), color_of(50))))
        edit.paint("bamboo", (0, 4))
        edit.paint("shrub", (0, 5))
        edit.set_attribute("furniture", (0, 6), "urn")
    path = write_tileset(tmp_path, "floor = 1\nDoors = 2\nforest = 3\nwal = 4", (16, 16))
    assert shown_tiles(board, path) == [[2, 1, -1, -1, 3, 50, -1]]
    (note,) = caplog.messages
    assert re.search("no tile for water, wall, urn, so .* 'wal'. Did you mean 'wall'", note)
    caplog.clear()
    tw.save(board, tmp_path / "a.pdf", tileset=path)
    assert caplog.messages.count(note) == 1


def test_false_leaves_a_thing_out_and_a_name_borrows(tmp_path, caplog):
    board = drawn("?#~.")
    with board.edit() as edit:
        edit.mark("goal", (0, 3))
    path = write_tileset(
        tmp_path, 'open = 1\nsecret_door = "wall"\nwall = 2\nwater = false\ngoal = false'
    )
    assert shown_tiles(board, path) == [[2, 2, 1, 1]]
    assert not caplog.messages


def test_a_color_key_is_transparent(tmp_path):
    path = write_tileset(tmp_path, "open = 1\nwall = 2", transparent=list(color_of(2)))
    assert shown_tiles(drawn("#."), path) == [[1, 1]]


def test_nearer_tall_tiles_cover_farther_ones_of_any_terrain(tmp_path):
    path = write_tileset(tmp_path, "open = 1\nwall = 2\nwater = 3", (8, 16), cell=8)
    assert shown_tiles(drawn("##", "~.", "~."), path) == [[3, 1], [3, 1], [3, 1]]


@pytest.mark.parametrize(
    ("layout", "words"), [("odd-q", ""), ("odd-r", "pointy"), ("square", "sq")]
)
def test_hexes_the_wrong_way_up_are_named(tmp_path, caplog, layout, words):
    sheet = Image.new("RGBA", (32, 28))
    ImageDraw.Draw(sheet).polygon([(8, 0), (23, 0), (31, 14), (23, 27), (8, 27), (0, 14)], "red")
    sheet.save(tmp_path / "hex.png")
    (path := tmp_path / "a.toml").write_text('image = "hex.png"\nsize = [32, 28]\ntiles.open = 0')
    tw.render(drawn("..", layout=layout), tileset=path)
    assert bool(caplog.text) == bool(words)
    assert not words or f"flat-topped hexes, and this map has {words}" in caplog.text


def test_players_cannot_tell_a_secret_room_from_rock(tmp_path):
    path = write_tileset(
        tmp_path, 'open = [0, 1]\nwall = "10-56"\ndoor = 2\nmonster = 3\nstart = 4'
    )
    secret = drawn("#######", "#..?..#", "#..#..#", "#######")
    plain = drawn("#######", "#..####", "#..####", "#######")
    for board in (secret, plain):
        with board.edit() as edit:
            edit.mark("start", (1, 1))
    with secret.edit() as edit:
        edit.mark("monster", [(1, 5), (2, 2)])
    assert tw.render(secret, tileset=path, for_players=True) == tw.render(plain, tileset=path)
    exported = set()
    for board in (secret, plain):
        tw.save(board, tmp_path / "seen.tmx", tileset=path, for_players=True)
        exported.add((tmp_path / "seen.tmx").read_bytes())
    assert len(exported) == 1


def tsx(folder, body):
    write_tileset(folder, "")
    opening = '<tileset name="a" tilewidth="8" tileheight="6"><image source="sheet.png"/>'
    (folder / "a.tsx").write_text(f"{opening}{body}</tileset>")
    return folder / "a.tsx"


def wang_set(name, colors, ids):
    tiles = (f'<wangtile tileid="{n}" wangid="{",".join(map(str, each))}"/>' for n, each in ids)
    named = "".join(f'<wangcolor name="{color}"/>' for color in colors)
    return f'<wangsets><wangset name="{name}">{named}{"".join(tiles)}</wangset></wangsets>'


def test_a_tiled_tileset_serves_by_its_classes_and_wang_sets(tmp_path):
    board, is_wall = rubble()
    ids = [(10 + n, [mask >> side & 1 for side in range(8)]) for n, mask in enumerate(BLOBS)]
    classes = '<tile id="0" class="Floor"/><tile id="1" type="Floor" probability="0"/>'
    path = tsx(tmp_path, classes + wang_set("Walls", [""], ids))
    assert shown_tiles(board, path) == expected_walls(is_wall, blob_position)
    (tmp_path / "a.tsj").write_text(json.dumps(to_json(path.read_bytes())))
    assert shown_tiles(board, tmp_path / "a.tsj") == expected_walls(is_wall, blob_position)
    assert shown_tiles(drawn("#.", layout="odd-r"), path) == [[56, 0]]


def test_a_set_of_corners_keeps_to_its_cells_and_loses_no_thin_wall(tmp_path):
    ids = [(n, [k for corner in range(4) for k in (0, 1 + (n >> corner & 1))]) for n in range(16)]
    tsx(tmp_path, wang_set("Land", ["Dust", "Brick"], ids))
    (path := tmp_path / "b.toml").write_text(
        'tileset = "a.tsx"\n[tiles]\nopen = "dust"\nwall = "Brick"'
    )
    found = shown_tiles(drawn("......", ".##.#.", ".##.#.", "......"), path)
    assert found[1:3] == [[0, 2, 4, 0, 15, 0], [0, 1, 8, 0, 15, 0]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("wall = 1", "wall = 128", "tiles.wall: There is no tile 128, .* give 0 to 127"),
        ("wall = 1", "wall = -1", "tiles.wall: There is no tile -1"),
        ("wall = 1", 'wall = "0-999999999"', "no tile 999999999"),
        ("wall = 1", "wall = 1.5", "tiles.wall: 1.5 is no tile: give an index"),
        ("wall = 1", "wall = true", "tiles.wall: True is no tile"),
        ("wall = 1", "wall = []", r"tiles.wall: \[\] is no tile"),
        ("wall = 1", 'wall = "opne"', "tiles.wall: .*Did you mean 'open'"),
        ("wall = 1", "wall = { mask = [1] }", "tiles.wall: .*Did you mean 'masks'"),
        ("wall = 1", "wall = { masks = [1, 2] }", "masks has 2 tiles: give 16 or 47"),
        ("wall = 1", 'wall = { masks = "0-63" }', "is for hexes, and this map has squares"),
        ("wall = 1", "wall = { parts = [[1], [2, 3]] }", "differ in length"),
        ("wall = 1", "wall = [" + '"0-127",' * 600 + "]", "Over 65,536 tiles"),
        ("wall = 1", "margin = 1", "margin lies under"),
        ("open = 0\nwall = 1", "", "No tile has a name"),
        ("sheet.png", "gone.png", "image: .*gone.png: The tileset needs this file"),
        ("sheet.png", "tiles.toml", "image: .*damaged"),
        ("[8, 6]", "7", "size: sheet.png is 128 × 48 pixels, .*columns = 18"),
        ("[8, 6]", "500", "size: sheet.png is 128 × 48"),
        ("[8, 6]", "0", "size is 0"),
        ("[8, 6]", "[8, 6, 1]", "size is "),
        ("size = [8, 6]", "", "The key size is missing"),
        ("spacing", "spaceing", "Did you mean 'spacing'"),
        ("spacing = 0", 'transparent = "pinkish"', "transparent cannot be 'pinkish'"),
        ("spacing = 0", 'tileset = "a.tsx"', "in place of image"),
    ],
    ids=lambda text: text[:20],
)
def test_errors_name_the_file_the_key_and_the_fix(tmp_path, old, new, message):
    path = write_tileset(tmp_path, "open = 0\nwall = 1")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(tw.InputError, match=f"tiles.toml: .*{message}"):
        tw.render(drawn("#."), tileset=path)


def test_an_id_that_no_tiled_map_could_hold_is_refused(tmp_path):
    path = tsx(tmp_path, '<tile id="0" type="open"/><tile id="2147483647"/>')
    with pytest.raises(tw.InputError, match=r"a\.tsx: There is a tile 2,147,483,647"):
        tw.render(drawn("#."), tileset=path)


def test_the_command_draws_and_spares_the_sheet(tmp_path, capsys):
    path, level = str(write_tileset(tmp_path, "open = 0\nwall = 1")), str(tmp_path / "a.twmap")
    tw.save(drawn("#.."), level)
    assert main(["convert", level, str(tmp_path / "a.png"), "--tileset", path]) == 0
    assert pixels_of(tmp_path / "a.png").size == (24, 6)
    assert main(["convert", level, str(tmp_path / "sheet.png"), "--tileset", path]) != 0
    assert main(["convert", level, "b.png", "--tileset", str(tmp_path / "sheet.png")]) != 0
    assert "This is a picture" in capsys.readouterr().err
    assert pixels_of(tmp_path / "sheet.png").size == (128, 48)
