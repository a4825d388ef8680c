"""The user's terrains, names and places, in every style."""

import json

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image

import tilewright as tw
from tests.support.campaign import MAGENTA, campaign, color_at, count, gem, pixels, sheet
from tilewright.drawing import typefaces
from tilewright.drawing.lettering import text_sprite
from tilewright.export import sprite_sheets
from tilewright.scene import Scene, captions

STYLES = ("atlas", "ink", "plain", "print")
COLORED = STYLES[:3]


def patch(terrain, layout="even-q"):
    board = tw.Board(tw.Grid(7, 7, layout))
    with board.edit() as edit:
        edit.paint(terrain, board.grid.disk((3, 3), 1))
    return board


@pytest.mark.parametrize("style", COLORED)
@pytest.mark.parametrize("like", [None, "forest", "water", "sand", "mountains", "marsh"])
def test_a_terrain_comes_out_in_its_color(style, like):
    board = patch(tw.Terrain("mine", like=like, color=(170, 40, 60)))
    assert np.abs(color_at(board, (3, 3), style=style) - (170, 40, 60)).max() < 45


@pytest.mark.parametrize("style", COLORED)
@pytest.mark.parametrize(
    "name", [name for name, each in tw.STANDARD_TERRAINS.items() if each.kind == "area"][1:]
)
def test_a_standard_terrain_takes_a_color(style, name):
    red, teal = (
        pixels(patch(tw.Terrain(name, color=color)), style=style, frame=False, scale=0.5)
        for color in ("#C02020", "#20C0C0")
    )
    assert (np.abs(red.astype(int) - teal).max(axis=2) > 40).sum() > 100


def test_a_colored_wall_keeps_its_outline_in_ink():
    def black_pixels(wall):
        board = tw.Board(tw.Grid(7, 7))
        with board.edit() as edit:
            edit.paint(wall, ~np.pad(np.ones((3, 3), bool), 2))
        return pixels(board, style="ink", frame=False).max(axis=2) < 60

    ours, own = black_pixels("wall"), black_pixels(tw.Terrain("brick", like="wall", color="salmon"))
    assert (ours & own).sum() > 0.9 * ours.sum() > 500


def test_a_roads_own_sheet_is_drawn_and_a_misspelled_one_is_named(tmp_path, caplog):
    board = tw.Board(tw.Grid(7, 7, "even-q"))
    with board.edit() as edit:
        edit.link("road", [(2, 3), (3, 3), (4, 3)])
    for name in ("road", "watter", "ash"):
        sheet().save(tmp_path / f"m_terrain_{name}.png")
    with np.errstate(all="raise"):
        assert np.abs(color_at(board, (3, 3), sheets=tmp_path) - MAGENTA).max() < 30
    (warning,) = (each.message for each in caplog.records if each.levelname == "WARNING")
    assert warning.endswith("watter.png names no terrain. Did you mean m_terrain_water.png?")


def test_terrains_that_would_share_a_sheet_are_refused(tmp_path):
    with pytest.raises(tw.InputError, match="'ash' and 'Ash' would share the sheet m_terrain_ash"):
        tw.save_sheets(tmp_path, terrains=[tw.Terrain("ash"), tw.Terrain("Ash")])
    assert not any(tmp_path.iterdir())


def test_a_file_changes_only_the_rules_that_it_gives(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text("[mountains]\ncost = 9\n[road]\ncost = 1\n[fence]\nkind = 'area'\n")
    mountains, road, fence = tw.load_terrains(path)
    assert mountains == tw.Terrain("mountains", cost=9, blocks_sight=True)
    assert (road, fence) == (tw.Terrain("road", "line", 1), tw.Terrain("fence"))


@pytest.mark.parametrize("ground", ["floor", "wall"])
def test_small_props_in_a_collection_do_not_shrink_the_cells(tmp_path, ground):
    tiles = ""
    for index, (name, side) in enumerate([("key", 8), ("urn", 8), (ground, 16), ("bones", 8)]):
        Image.new("RGB", (side, side), MAGENTA).save(tmp_path / f"{name}.png")
        tiles += f'<tile id="{index}" type="{name}"><image source="{name}.png"/></tile>'
    (tmp_path / "a.tsx").write_text(f'<tileset tilewidth="16" tileheight="16">{tiles}</tileset>')
    assert tw.render(tw.Board(tw.Grid(2, 3)), tileset=tmp_path / "a.tsx").size == (48, 32)


def test_without_a_color_it_has_the_others_art():
    assert tw.render(patch(tw.Terrain("elfwood", like="forest")), frame=False) == tw.render(
        patch("forest"), frame=False
    )


def test_recolored_art_keeps_its_shapes():
    ours, theirs = (
        pixels(patch(each), frame=False)[150:240, 140:190].mean(axis=2)
        for each in ("sand", tw.Terrain("red", like="forest", color="#903030"))
    )
    assert theirs.std() > 3 * ours.std()


@pytest.mark.parametrize(
    "look", [{"color": MAGENTA}, {"sprite": Image.new("RGB", (9, 9), MAGENTA)}]
)
def test_it_fades_into_its_neighbors_with_no_seam(look):
    board = patch(tw.Terrain("mine", **look))
    picture, green = tw.lay_out(board, frame=False), pixels(board, frame=False)[..., 1]
    x, top = map(round, picture.center((1, 3)))
    column = green[top : round(picture.center((4, 3))[1]), x]
    assert column[0] > 150
    assert column[-70:].max() < 30
    assert ((column > 40) & (column < 140)).sum() >= 3


@pytest.mark.parametrize("style", COLORED)
@pytest.mark.parametrize("look", [{"sprite": gem()}, {"sheet": sheet()}])
def test_a_picture_is_drawn_on_its_cells(style, look):
    board = patch(tw.Terrain("mine", **look))
    assert np.abs(color_at(board, (3, 3), style=style) - MAGENTA).max() < 30


def test_ground_shows_on_water_and_a_road_on_it():
    board = patch("water")
    with board.edit() as edit:
        edit.paint(tw.Terrain("reef", color=MAGENTA), [(3, 3), (6, 0), (5, 0), (4, 0)])
    bare = count(tw.render(board, frame=False), MAGENTA)
    assert np.abs(color_at(board, (3, 3)) - MAGENTA).max() < 30
    with board.edit() as edit:
        edit.link("road", [(4, 0), (5, 0), (6, 0)])
    assert count(tw.render(board, frame=False), MAGENTA) < bare - 200


@pytest.mark.parametrize("style", COLORED)
@pytest.mark.parametrize("pool", ["water", "lava", "chasm", "shallows"])
@pytest.mark.parametrize(
    "soil", ["sand", "tundra", "marsh", tw.Terrain("ash", like="tundra", color=MAGENTA)], ids=str
)
def test_a_pool_shows_on_the_soil_that_it_follows_in_the_painting_order(style, pool, soil):
    board = patch(pool)
    on_bare_ground = color_at(board, (3, 3), style=style)
    with board.edit() as edit:
        edit.paint(soil, np.ones(board.shape, bool))
    assert np.abs(color_at(board, (3, 3), style=style) - on_bare_ground).max() < 12


@pytest.mark.parametrize("style", ["ink", "print"])
def test_a_rooms_number_keeps_off_a_places_icon(style):
    board = tw.Board(tw.Grid(5, 5))
    with board.edit() as edit:
        edit.add_place((2, 2), "Hoard", icon="treasure")
    unnumbered = color_at(board, (2, 2), style=style)
    with board.edit() as edit:
        edit.add_room("room", tw.Outline.rectangle(0, 0, 5, 5))
    assert np.array_equal(color_at(board, (2, 2), style=style), unnumbered)


def test_a_river_of_your_own_has_its_color_and_bridges():
    def crossing(river):
        board = tw.Board(tw.Grid(5, 5, "even-q"))
        with board.edit() as edit:
            edit.link(river, [(row, 2) for row in range(5)])
            edit.link("road", [(2, 1), (2, 2), (3, 3)])
        return board

    own = crossing(tw.Terrain("flow", like="river", color="#E02020"))
    assert color_at(own, (0, 2))[0] > color_at(crossing("river"), (0, 2))[0] + 10
    x, y = map(round, tw.lay_out(own, frame=False).center((2, 2)))
    assert np.array_equal(*(pixels(each, frame=False)[y, x] for each in (own, crossing("river"))))


def test_one_sheet_replaces_one_terrain(tmp_path):
    board = patch("forest")
    with board.edit() as edit:
        edit.paint("mountains", (6, 6))
    sheet().save(tmp_path / "m_terrain_forest.png")
    ours, theirs = pixels(board, frame=False), pixels(board, frame=False, sheets=tmp_path)
    assert np.abs(color_at(board, (3, 3), sheets=tmp_path) - MAGENTA).max() < 30
    assert np.array_equal(ours[-70:, -70:], theirs[-70:, -70:])
    with pytest.raises(tw.InputError, match=r"has no sheet, such as m_terrain_forest\.png"):
        tw.render(board, sheets=tmp_path.parent)


def test_exported_sheets_have_own_terrains_and_ours_fill_any_gap(tmp_path, monkeypatch):
    few = {name: tw.STANDARD_TERRAINS[name] for name in ("open", "sand")}
    monkeypatch.setattr(sprite_sheets, "STANDARD_TERRAINS", few)
    every = sprite_sheets.exported_sheets
    own = lambda terrains: [pair for pair in every(terrains) if "gems" in pair[1].sheet.name]  # noqa: E731
    monkeypatch.setattr(sprite_sheets, "exported_sheets", own)
    gems = tw.Terrain("gems", sprite=gem())
    about = json.loads(tw.save_sheets(tmp_path, terrains=[gems])[0].read_text("utf-8"))
    (listed,) = about["atlas"]["sheets"]
    assert (listed["name"], listed["drawn_on"]) == ("own_gems", "gems")
    for name in (*listed["files"], "m_terrain_gems.png"):
        with Image.open(tmp_path / name) as image:
            assert count(image, MAGENTA) > 64 * 500
    board = patch(gems)
    with board.edit() as edit:
        edit.paint("sand", (0, 0))
    whole = tw.render(board, sheets=tmp_path)
    (tmp_path / "m_terrain_sand.png").unlink()
    assert tw.render(board, sheets=tmp_path) == whole


def test_many_terrains_with_one_art_go_through_tiled(tmp_path):
    board = tw.Board(tw.Grid(2, 9, "odd-q"))
    with board.edit() as edit:
        for col in range(9):
            edit.paint(tw.Terrain(f"wood{col}", like="forest", cost=col), (0, col))
    tw.save(board, tmp_path / "a.tmj", scale=0.25)
    assert tw.load(tmp_path / "a.tmj") == board


# Words


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "change",
    [
        lambda edit: edit.set_title("Another"),
        lambda edit: edit.set_title(subtitle="Another"),
        lambda edit: edit.set_title(cell="3 km"),
        lambda edit: edit.set_attribute("name", (5, 5), "Ford"),
        lambda edit: edit.add_place((6, 8), "1234", icon="mine"),
        lambda edit: edit.add_place((6, 8), "1234", secret=True),
    ],
)
def test_every_style_shows_titles_names_and_places(style, change):
    board = campaign()
    before = tw.render(board, style=style)
    with board.edit() as edit:
        change(edit)
    assert tw.render(board, style=style) != before


def test_the_headings_say_only_what_is_true():
    world, crypt = tw.generate("world", seed=10, rows=12, cols=16), tw.generate("crypt", seed=3)
    assert captions.headings(Scene(world)) == (
        f"The Lands of {world.attribute('name')[world.markers['town'][0]]}",
        "World, seed 10  ·  12 rows × 16 cols of even-q hexes.",
    )
    assert captions.headings(Scene(crypt))[1] == "Crypt, seed 3  ·  Level 1  ·  One square is 5 ft"
    for board in (world, crypt):
        with board.edit() as edit:
            edit.set_title("Mine", cell="6 miles")
    assert captions.headings(Scene(world)) == ("Mine", "One hex is 6 miles")
    assert captions.headings(Scene(crypt)) == ("Mine", "Level 1  ·  One square is 6 miles")


@pytest.mark.parametrize("style", STYLES)
def test_windows_match_the_whole(style):
    board = campaign()
    regions = np.indices(board.shape)[1] // 3
    fog = tw.Fog(tw.visible(board, (3, 3), 2), explored=regions < 2)
    route = tw.route(board, (0, 0), (6, 4), points=3, enemies=[(3, 4)], avoid=[(4, 1)])
    tint = tw.Tint(regions, names=["Ur", "Kish"], borders=True)
    picture = tw.lay_out(board, tint, fog, route, style=style, hex_numbers=True)
    whole, (width, height) = picture.draw(), picture.size
    for top, left in np.ndindex(-(-height // 150), -(-width // 170)):
        window = (left * 170, top * 150, min(left * 170 + 170, width), min(top * 150 + 150, height))
        assert picture.draw(window) == whole.crop(window)


def test_water_is_lettered_in_italics_and_a_towns_note_adds_no_label():
    board = patch("water")
    with board.edit() as edit:
        edit.add_place((3, 3), "Mere")
        edit.paint("urban", (0, 0))
        edit.set_attribute("name", (0, 0), "Ford")
        edit.add_place("Ford", "Ford", note="A toll.")
    labels = tw.lay_out(board)._painter.labels.placed
    assert [(each.lettering.lines, each.lettering.face) for each in labels] == [
        (("Mere",), "serif italic"),
        (("Ford",), "serif bold"),
    ]


def test_hexcrawl_numbers_give_the_column_first(monkeypatch):
    written = []
    monkeypatch.setattr(
        "tilewright.drawing.overlays.text_sprite",
        lambda text, *args, **more: (
            written.append((more["anchor"], text)) or text_sprite(text, *args, **more)
        ),
    )
    tw.render(tw.Board(tw.Grid(2, 3, "odd-q")), hex_numbers=True)
    assert written == [("rm", "01"), ("rm", "02"), ("rm", "03"), ("lm", "01"), ("lm", "02")]


def ink_of(text):
    return text_sprite(text, 30, (0, 0, 0), "serif").pixels.tobytes()


def test_other_scripts_are_drawn_in_the_systems_fonts(caplog):
    if not all(typefaces._font_for(letter, "serif") for letter in "東ก"):
        pytest.skip("no fonts for Japanese and Thai are installed")
    # A font that lacked the letters would draw the same boxes for each pair.
    names = ("東京", "大阪", "กทม", "ขอน", "To 東京", "To 大阪", "שלום", "ירוש", "دمشق", "بيرو")
    assert len(set(map(ink_of, names))) == len(names)
    assert [run.text for run in typefaces.runs_of("To 東京!", "serif")] == ["To ", "東京", "!"]
    assert not caplog.text


def test_a_script_that_no_font_has_is_spelled_in_latin_letters(monkeypatch, caplog):
    monkeypatch.setattr(typefaces, "_system_fonts", list)
    assert ink_of("Old 서울") == ink_of("Old SeoUl")
    assert "No font on this computer has '서울'" in caplog.text


@pytest.mark.parametrize("face", typefaces.FACES)
def test_the_characters_that_are_taken_for_granted_are_in_the_font(face):
    in_font = TTFont(typefaces.FACES[face]).getBestCmap()
    assert set(map(ord, typefaces.known_characters(face))) <= in_font.keys()
