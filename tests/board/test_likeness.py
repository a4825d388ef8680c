"""Terrains that are like another, their looks, and their TOML file."""

import io
import math
import pickle
from pathlib import Path

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

import tilewright as tw
from tests.support.campaign import gem


def strip(terrain, ground=None):
    """Three cells in a row, with the terrain in the middle."""
    board = tw.Board(tw.Grid(1, 3))
    with board.edit() as edit:
        if ground:
            edit.paint(ground, [(0, 0), (0, 2)])
        if tw.Board(board.grid, terrains=[terrain]).terrains[terrain.name].kind == "line":
            edit.paint("marsh", (0, 1))
            edit.link(terrain, [(0, 0), (0, 1), (0, 2)])
        else:
            edit.paint(terrain, (0, 1))
        edit.mark("start", (0, 0))
    return board


def step_cost(board, movement):
    return tw.Router(board, movement).step_cost((0, 0), (0, 1))


@pytest.mark.parametrize("movement", tw.MOVEMENTS)
def test_every_mover_treats_it_as_the_one_it_is_like(movement):
    for model in tw.STANDARD_TERRAINS.values():
        if model.kind != "side" and model.name != "open":
            twin = tw.Terrain("twin", like=model.name, color="red")
            assert (twin.tags, twin.height, twin.group) == (model.tags, model.height, model.group)
            costs = (
                step_cost(strip(each, "water" * (movement == "ship")), movement)
                for each in (twin, model)
            )
            assert len(set(costs)) == 1, model.name


def test_rules_that_are_given_win_even_where_they_are_the_defaults():
    glade = tw.Terrain("glade", like="forest", cost=0, blocks_sight=False)
    assert (glade.cost, glade.blocks_sight, glade.art) == (0, False, "forest")
    crags, bog = (
        tw.Terrain("crags", like="hills", cost=1.5),
        tw.Terrain("bog", like="marsh", cost=1),
    )
    assert step_cost(strip(crags), "foot") == 2.5
    assert step_cost(strip(bog), tw.Movement(terrain_costs={"marsh": math.inf})) == math.inf
    assert step_cost(strip(bog), tw.Movement(terrain_costs={"marsh": math.inf, "bog": 5})) == 6
    assert step_cost(strip(tw.Terrain("track", like="road", cost=0.5)), "standard") == 1.5


def test_terrains_that_are_alike_share_a_bonus():
    board = strip(tw.Terrain("elfwood", like="forest"))
    with board.edit() as edit:
        edit.paint("forest", (0, 1))
    assert step_cost(board, tw.Movement(terrain_costs={"forest": -0.75})) == 0.25


def test_a_new_look_alone_keeps_a_standard_terrains_rules():
    assert tw.Terrain("forest", color="red").cost == 2
    assert tw.Terrain("forest").cost == 0
    assert tw.Terrain("forest", like="forest") == tw.STANDARD_TERRAINS["forest"]


def test_it_may_be_like_one_of_your_own():
    bog = tw.Terrain("bog", like="marsh", color="olive", cost=5)
    deep = tw.Terrain("deep_bog", like=bog, blocks_sight=True)
    assert (deep.cost, deep.color, deep.like, deep.blocks_sight) == (5, "#808000", "marsh", True)
    assert pickle.loads(pickle.dumps(deep)) == deep


def test_doors_and_traps_of_your_own_keep_their_secrets():
    for like, seen in (("trap", {}), ("locked_door", {"door"}), ("secret_door", {"wall"})):
        board = strip(tw.Terrain("mine", like=like, color="red"))
        shown = tw.players_version(board)
        assert (set(shown.tile((0, 1)).terrain), shown.own_terrains) == (set(seen), ())
    assert board.tile((0, 1)).door == "mine"
    with board.edit() as edit:
        edit.open_door((0, 1))
    assert list(board.tile((0, 1)).terrain) == ["open_door"]


def test_ground_of_your_own_is_painted_under_roads():
    terrains = [tw.Terrain("ash", color="gray"), tw.Terrain("elfwood", like="forest")]
    order = list(tw.Board(tw.Grid(1, 1), terrains=terrains).terrains)
    for name in ("ash", "elfwood", "tundra", "ice", "jungle", "volcano"):
        assert order.index(name) < order.index("road")


def test_a_sprite_gives_the_color_and_outlives_its_file(tmp_path):
    gem((200, 10, 10)).save(path := tmp_path / "a.webp", lossless=True)
    terrain = tw.Terrain("rubies", sprite=path)
    path.unlink()
    assert terrain.color == "#C80A0A"
    assert terrain.sprite.startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"like": "forrest"}, "'forrest'. Did you mean 'forest'"),
        ({"color": "#12"}, "color of bog cannot be '#12'"),
        ({"color": (1, 2, 300)}, r"color of bog cannot be \(1, 2, 300\)"),
        ({"sprite": "none.png"}, "sprite of bog: none.png: There is no such file"),
        ({"sprite": b"GIF89a"}, "damaged"),
        ({"sprite": Image.new("RGBA", (4, 4))}, "wholly transparent"),
        ({"sprite": gem(), "kind": "line"}, "a sheet with a sprite for each mask"),
        ({"sheet": Image.new("RGB", (20, 16))}, "20 × 16 pixels, which is not 8 × 8"),
    ],
)
def test_a_bad_look_is_refused(arguments, message):
    with pytest.raises(tw.InputError, match=message):
        tw.Terrain("bog", **arguments)


@pytest.fixture
def toml(tmp_path):
    (tmp_path / "art").mkdir()
    gem().save(tmp_path / "art" / "gem.png")
    (path := tmp_path / "terrains.toml").write_text(
        '[bog]\nlike = "marsh"\ncolor = "#55663A"\n[deep_bog]\nlike = "bog"\ncost = "impassable"\n'
        "[gems]\nsprite = 'art\\gem.png'\ncost = 2\n"
    )
    return path


def test_a_file_defines_them(toml):
    bog = tw.Terrain("bog", like="marsh", color="#55663A")
    deep = tw.Terrain("deep_bog", like=bog, cost=math.inf)
    gems = tw.Terrain("gems", cost=2, sprite=toml.parent / "art" / "gem.png")
    assert tw.load_terrains(toml) == [bog, deep, gems]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[bog]\ncolour = "red"', r"\[bog\]: Unknown key 'colour'. Did you mean 'color'"),
        ('like = "marsh"', "like = 'marsh' stands above every terrain"),
        ("[bog]\ncost = -1", r"\[bog\]: The extra cost of bog cannot be -1"),
        ("# nothing", "no terrain"),
    ],
)
def test_a_bad_file_names_the_place(toml, text, message):
    toml.write_text(text)
    with pytest.raises(tw.InputError, match=f"terrains.toml: .*{message}"):
        tw.load_terrains(toml)


@pytest.mark.parametrize(("name", "text"), [("a.csv", "S,bog,z,G\n"), ("a.txt", "SbzG\n")])
def test_a_drawn_map_may_name_them_and_is_written_back(toml, name, text):
    (path := toml.with_name(name)).write_text(text)
    options = {"terrains": toml, "legend": "z=gems" + ",b=bog" * ("SbzG" in text)}
    board = tw.load(path, **options)
    assert tw.route(board, "S", "G").cost == 3 + 3 + 2
    tw.save(board, toml.with_name("a.twmap"))
    tw.save(tw.load(toml.with_name("a.twmap")), path)
    assert path.read_text() == text


def test_a_saved_map_takes_new_definitions(toml):
    tw.save(strip(tw.Terrain("bog", cost=9), "sand"), path := toml.with_name("a.twmap"))
    board = tw.load(path, terrains=toml, legend="sand=gems")
    assert (list(board.layers()), board.terrains["bog"].cost) == (["bog", "gems"], 3)


def test_a_legend_gives_them_to_a_tiled_map(toml):
    sample = Path(__file__).parent.parent / "formats" / "samples" / "collision-layer.tmx"
    board = tw.load(sample, terrains=toml, legend="LEVEL_COLLISION_LAYER=deep_bog")
    assert list(board.layers()) == ["deep_bog"]
    tw.save(board, toml.with_name("a.twmap"))
    assert tw.load(toml.with_name("a.twmap")) == board


def test_a_look_and_one_rule_leave_the_other_rules():
    wall, road = tw.Terrain("wall", color="red", height=3), tw.Terrain("road", cost=1, color="red")
    assert (wall.is_barrier, wall.height, road.kind, road.cost) == (True, 3, "line", 1)
    assert tw.Terrain("fence", "area", color="red").cost == 0
    assert "cost=0" in repr(tw.Terrain("wall", cost=0, color="red"))
    bog = tw.Terrain("bog", sprite=gem())
    assert tw.Terrain("fen", like=bog, color="teal").sprite == bog.sprite


def test_a_secret_passage_of_the_users_own_is_hidden_and_barred():
    seen = []
    for terrain in ("corridor", tw.Terrain("tunnel", like="corridor")):
        board, way = tw.Board(tw.Grid(5, 9)), [(row, 4) for row in range(5)]
        with board.edit() as edit:
            edit.paint(terrain, way)
            edit.set_attribute("secret", way, True)
            edit.mark("start", (0, 0))
        with pytest.raises(tw.NoRoute):
            tw.route(board, "start", (0, 8), movement="walker")
        seen.append(tw.players_version(board))
    assert seen[0] == seen[1]


def test_a_picture_loses_its_comments_and_no_pixel(tmp_path):
    comments = PngInfo()
    comments.add_text("Comment", "the mimic")
    gem().quantize().save(tmp_path / "a.png", pnginfo=comments)
    png = tw.Terrain("chest", sprite=tmp_path / "a.png").sprite
    assert b"mimic" not in png
    with Image.open(io.BytesIO(png)) as kept, Image.open(tmp_path / "a.png") as given:
        assert kept.convert("RGBA").tobytes() == given.convert("RGBA").tobytes()
    with pytest.raises(tw.InputError, match="SVG cannot be drawn"):
        tw.Terrain("chest", sprite=b'<svg xmlns="http://www.w3.org/2000/svg"/>')
