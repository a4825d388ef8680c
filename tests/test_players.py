"""The players' version holds what is public, and nothing that depends on a secret."""

import zipfile

import numpy as np
import pytest
from PIL import Image

import tilewright as tw
from tests.support.dungeons import beside, having, regions
from tilewright.api.formats import FORMATS
from tilewright.board import Attachment
from tilewright.board.terrain import THIN_WALL

TERRAINS = {"#": "wall", "¿": "secret_door", "+": "door", "±": "locked_door", ":": "corridor"}
TERRAINS |= {"^": "trap", "<": "stairs_up", ">": "stairs_down", "~": "water", "s": "corridor"}
WRITTEN = sorted({item.extensions[0] for item in FORMATS if item.write})
SLOW = (".pdf", ".gif", ".tmx", ".tmj", ".dd2vtt")


def drawn(rows):
    """`s` is a secret corridor, and `?` a secret cell of bare floor."""
    symbols = np.array([list(row) for row in rows.split()])
    board = tw.Board(tw.Grid(*symbols.shape))
    with board.edit() as edit:
        for symbol, terrain in TERRAINS.items():
            edit.paint(terrain, symbols == symbol)
        edit.mark("start", symbols == "S")
        edit.mark("goal", symbols == "G")
        edit.set_attribute("secret", np.isin(symbols, ["s", "?"]), True)
    return board


@pytest.mark.parametrize(
    ("whole", "seen"),
    [
        ("S.¿.G", "S.###"),
        ("S.¿.. ..#..", "S.### ..###"),
        ("S.±.G", "S.+.G"),
        ("S~.¿.", "S~.##"),
        ("S.¿.. .....", "S.#.. ....."),
        ("..¿.. .....", "..#.. ....."),
        ("####### S.¿.#.# #######", "####### S.###.# #######"),
        ("###... S.#### ..¿.G# ######", "###### S.#### ..#### ######"),
        ("..±.~.^", "..+.~.."),
        ("<.¿.>", "<.###"),
        (">..¿.", ">..##"),
        ("S.::s::.G", "S.#######"),
        ("S.+:^:¿.", "S.######"),
        ("S:^:+.", "S:::+."),
        ("S:¿.", "S###"),
        ("S.### ..?.. ..###", "S.### ..### ..###"),
        ("S.... ..?.. .....", "S.... ..... ....."),
        ("##### S.?.. .....", "##### S.... ....."),
        ("S.#### ..+??# ..#??# ..####", "S.#### ..#### ..#### ..####"),
        ("S.¿.## ..##.#", "S.#### ..####"),
    ],
)
def test_what_is_hidden(whole, seen):
    assert tw.players_version(drawn(whole)) == drawn(seen)


@pytest.mark.parametrize("rows", ["..¿..", "<.¿.<", "...¿>", "G.¿.."])
def test_it_asks_where_players_come_in_if_that_matters(rows):
    with pytest.raises(tw.InputError, match=r"secret way at \(0, \d\).*marker 'start'"):
        tw.players_version(drawn(rows))


def test_walls_between_cells_hide_a_room_too():
    board = drawn("S.¿. ....")
    with board.edit() as edit:
        edit.set_mask(THIN_WALL, (1, 2), "W")
    assert having(tw.players_version(board), "wall").tolist() == [[0, 0, 1, 1], [0, 0, 1, 1]]


def test_a_hidden_room_is_filled_with_the_maps_own_rock():
    board = drawn("...... S.¿... ......")
    with board.edit() as edit:
        stone = tw.Terrain("stone", cost=tw.IMPASSABLE, blocks_sight=True)
        edit.paint(stone, [(0, 2), (2, 2)])
    seen = tw.players_version(board)
    assert list(seen.layers()) == ["stone"]
    assert having(seen, "stone").tolist() == [[0, 0, 1, 1, 1, 1]] * 3


def walled(rows):
    """`i` and `b` are walls of ice and of brick, and `I` is ice that was painted over `wall`."""
    board, symbols = drawn(rows.replace("I", "#")), np.array([list(row) for row in rows.split()])
    with board.edit() as edit:
        for name, color, letters in (("ice_wall", "blue", ["i", "I"]), ("brick", "red", ["b"])):
            edit.paint(tw.Terrain(name, like="wall", color=color), np.isin(symbols, letters))
    return board


@pytest.mark.parametrize(
    ("whole", "seen"),
    [
        (
            "######iiiiiiii #...##iiiiiiii #S..¿....iiiii #...##iiiiiiii ######iiiiiiii",
            "#####iiiiiiiii #...#iiiiiiiii #S..#iiiiiiiii #...#iiiiiiiii #####iiiiiiiii",
        ),
        (
            "bbbb####### b..b####### bS.¿..##### b..b####### bbbb#######",
            "bbbb####### b..b####### bS.b####### b..b####### bbbb#######",
        ),
        (
            "####bbbbb#### #..#bbbbb#### #S.¿...bb#### #..#bbbbb#### ####bbbbb####",
            "############# #..########## #S.########## #..########## #############",
        ),
        ("##III #S..I ##III", "##III #S..I ##III"),
        ("###IIIIII #S.¿.IIII ###IIIIII", "###IIIIII #S.IIIIII ###IIIIII"),
    ],
)
def test_hidden_cells_take_the_kind_of_the_rock_around_them(whole, seen):
    assert tw.players_version(walled(whole)) == walled(seen)


@pytest.mark.parametrize("thickness", [1, 3, 6])
def test_a_hidden_rooms_lining_of_any_thickness_does_not_show(thickness):
    plain = np.full((21, 30), "#")
    plain[9:12, 1:4], plain[10, 1] = ".", "S"
    secret = plain.copy()
    secret[9 - thickness : 12 + thickness, 15 - thickness : 19 + thickness] = "b"
    secret[9:12, 15:19], secret[10, 4], secret[10, 5:15] = ".", "¿", "."
    whole, seen = (walled(" ".join(map("".join, each))) for each in (secret, plain))
    assert tw.players_version(whole) == seen


def test_a_trap_that_is_a_barrier_is_no_kind_of_rock():
    board = drawn("#### S.¿. ####")
    with board.edit() as edit:
        edit.paint(tw.Terrain("blade", like="trap", cost=tw.IMPASSABLE, blocks_sight=True), (0, 2))
    assert tw.players_version(board) == drawn("#### S.## ####")


def test_two_kinds_of_wall_do_not_outline_a_secret_room():
    board = tw.generate("crypt", seed=1)
    is_hidden = having(tw.players_version(board), "wall") & ~having(board, "wall")
    is_ice = having(board, "wall")
    is_ice[0, 0] = False
    with board.edit() as edit:
        edit.erase("wall", is_ice)
        edit.paint(tw.Terrain("ice_wall", like="wall", color="blue"), is_ice)
    seen = tw.players_version(board)
    assert is_hidden.any()
    assert np.array_equal(having(seen, "ice_wall"), is_ice | is_hidden)
    assert not any(seen.has_attribute(name)[is_ice].any() for name in seen.attribute_names)


@pytest.mark.parametrize("kind", ["area", "side"])
@pytest.mark.parametrize("name", ["granite", "wall"])
def test_a_secret_gap_in_the_maps_own_walls_is_hidden_and_stops_a_walker(kind, name):
    board, wall = (
        drawn("..... S.?.G ....."),
        tw.Terrain(name, kind, tw.IMPASSABLE, blocks_sight=True, two_way=kind == "side"),
    )
    with board.edit() as edit:
        if kind == "area":
            edit.paint(wall, [(0, 2), (2, 2)])
        else:
            edit.set_mask(wall, [(0, 2), (2, 2)], "W_E")
            edit.set_mask(wall, (1, 2), "N_S")
    assert tw.route(board, "start", "goal", movement="flyer").steps == 4
    with pytest.raises(tw.NoRoute):
        tw.route(board, "start", "goal", movement="walker")
    if kind == "side":
        assert (0, 2) not in tw.field(board, "start", movement="flyer")
    seen = tw.players_version(board)
    assert "goal" not in seen.markers
    assert tw.field(seen, "start").mask.sum() == 6


@pytest.mark.parametrize("rows", ["S#### .#### ..?## ##.## ##G##", "##### S.?.. ..?.G #####"])
def test_a_secret_bend_or_a_wide_gap_is_a_secret_corridor_too(rows):
    with pytest.raises(tw.NoRoute):
        tw.route(drawn(rows), "start", "goal", movement="walker")
    assert "goal" not in tw.players_version(drawn(rows)).markers


def test_a_walkers_wave_is_drawn_with_the_dead_ends_that_it_enters():
    board = drawn("S.::¿.")
    wave, plain = tw.wave(board, "start", movement="walker"), drawn("S.::##")
    assert tw.render(board, wave, for_players=True) == tw.render(plain, wave)


def test_a_valley_is_hidden_by_peaks_and_a_trap_by_what_is_around_it():
    board = drawn("S..... .^.¿.. ......")
    with board.edit() as edit:
        edit.paint("alpine", [(0, 3), (2, 3)])
        edit.paint("forest", [(row, col) for row in range(3) for col in range(3)])
        edit.erase("forest", (1, 1))
    seen = tw.players_version(board)
    assert list(seen.layers()) == ["alpine", "forest"]
    assert (having(seen, "forest")[:, :3].all(), having(seen, "alpine")[:, 3:].all()) == (
        True,
        True,
    )


def test_a_users_terrain_on_a_secret_cell_stays_only_if_it_is_the_ground():
    board = drawn("S.... ..?.. .....")
    with board.edit() as edit:
        edit.paint(tw.Terrain("lair"), (1, 2))
        edit.paint(tw.Terrain("moss"), [(1, 2), (1, 3)])
    assert list(tw.players_version(board).tile((1, 2)).terrain) == ["moss"]


@pytest.mark.parametrize(
    ("text", "is_secret"), [("No", False), ("false", False), ("A lever", True)]
)
def test_a_text_is_a_secret_unless_it_says_no(text, is_secret):
    board = drawn("S:G")
    with board.edit() as edit:
        edit.set_attribute("secret", (0, 1), text)
    assert ("goal" not in tw.players_version(board).markers) == is_secret


def test_a_hidden_value_does_not_show_in_an_attributes_type(tmp_path):
    board = drawn("S.¿.")
    for value in (True, 5, 0.5):
        with board.edit() as edit:
            edit.set_attribute("lit", (0, 1), True)
            edit.set_attribute("lit", (0, 3), value)
        tw.save(board, tmp_path / f"{value}.json", for_players=True, public="lit")
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1


def test_no_track_runs_into_a_secret_door():
    board = drawn("S..¿.")
    with board.edit() as edit:
        edit.link("rail", [(0, col) for col in range(1, 5)])
    seen = tw.players_version(board)
    assert [seen.grid.mask_name(mask) for mask in seen.masks("rail")[0, 1:3]] == ["E", "W"]
    assert not seen.masks("rail")[0, 3:].any()


@pytest.mark.parametrize(("name", "flag"), [("crypt", "rough"), ("rogue", "dark")])
def test_hidden_cells_cannot_be_told_from_rock(tmp_path, name, flag):
    board = tw.generate(name, seed=1, **({"depth": 12} if name == "rogue" else {}))
    tw.save(board, tmp_path / "p.json", for_players=True)
    seen = tw.load(tmp_path / "p.json")
    is_rock = having(seen, "wall")
    assert (is_rock & ~having(board, "wall")).any()
    assert np.array_equal(seen.has_attribute(flag), ~is_rock)
    assert not any(seen.has_attribute(each)[is_rock].any() for each in seen.attribute_names)
    assert (seen.recipe, seen.rooms) == (None, ())


def test_a_deep_level_shows_only_what_can_be_reached_without_finding_a_secret():
    lost_goals = 0
    for seed in range(30):
        board = tw.generate("rogue", seed=seed, depth=12)
        is_secret = having(board, "secret_door") | board.has_attribute("secret")
        labels = regions(board, ~having(board, "wall") & ~is_secret)
        is_reached = labels == labels[board.markers["start"][0]]
        seen = tw.players_version(board)
        is_shown = ~having(seen, "wall")
        assert not (is_shown & ~is_reached).any()
        assert not (is_reached & ~is_shown & ~having(board, "corridor", "door", "trap")).any()
        assert ("goal" in seen.markers) == is_reached[board.markers["goal"][0]]
        lost_goals += "goal" not in seen.markers
    assert lost_goals > 20


def test_no_dead_end_points_at_a_secret_door_and_no_gap_at_a_trap():
    for seed in range(8):
        seen = tw.players_version(tw.generate("sewer", seed=seed))
        ways = beside(seen, ~having(seen, "wall")).sum(axis=0)
        assert ways[having(seen, "corridor", "door")].min() >= 2
    board = tw.generate("labyrinth", seed=0, locks=1)
    seen = tw.players_version(board)
    was_trap = having(board, "trap") & ~having(seen, "wall")
    assert was_trap.any()
    assert seen.masks("corridor")[was_trap].all()
    assert not {"trap", "secret_door", "locked_door"} & set(seen.layers())


def test_a_secret_hex_keeps_its_ground_and_its_road():
    world = tw.generate("world", seed=10, rows=14, cols=18, players=2)
    assert tw.players_version(world) == world
    town = world.markers["town"][0]
    with world.edit() as edit:
        edit.set_attribute("secret", town, True)
    whole, seen = world.tile(town), tw.players_version(world).tile(town)
    kept = ("start",) if "start" in whole.markers else ()
    assert "road" in seen.terrain
    assert seen.terrain == {name: mask for name, mask in whole.terrain.items() if name != "urban"}
    assert (set(seen.attributes), seen.markers) == ({"height", "moisture", "temperature"}, kept)


@pytest.mark.parametrize("like", ["door", "wall", "rocky", "corridor"])
def test_secret_doors_traps_and_locks_stay_secret_in_any_look(like):
    board, plain = drawn("S^±.¿.."), drawn("S.+.###")
    with board.edit() as edit:
        for name in ("secret_door", "trap", "locked_door"):
            edit.define(tw.Terrain(name, like=like, color="red", cost=0, blocks_sight=False))
        edit.paint(tw.Terrain("pit", like=board.terrains["trap"]), (0, 3))
    assert tw.players_version(board) == plain
    assert board.tile((0, 4)).door == "secret_door"


def test_a_secret_place_hides_the_town_of_its_name_and_a_note_leaves_no_trace():
    world = tw.generate("world", seed=10, rows=14, cols=18)
    town = world.markers["start"][0]
    name, by_attribute, noted = world.tile(town).attributes["name"], world.copy(), world.copy()
    with by_attribute.edit() as edit:
        houses = regions(world, having(world, "urban"))
        assert (houses == houses[town]).sum() > 1
        edit.set_attribute("secret", houses == houses[town], True)
    with noted.edit() as edit:
        edit.add_place(town, name, note="The reeve is a traitor.")
    assert tw.players_version(noted) == tw.players_version(world)
    assert tw.players_version(noted, public="notes").places == noted.places
    with noted.edit() as edit:
        edit.add_place(town, name, secret=True)
    assert tw.players_version(noted) == tw.players_version(by_attribute)
    assert "name" not in tw.players_version(noted).tile(town).attributes
    for style in ("atlas", "ink", "plain", "print"):
        open_town, *hidden = (tw.render(b, style=style) for b in (world, noted, by_attribute))
        assert open_town not in hidden, style


def test_a_place_with_its_cells_name_stays_where_there_is_no_town():
    board = drawn("S..")
    with board.edit() as edit:
        edit.set_attribute("name", (0, 2), "Lone Oak")
        edit.add_place((0, 2), "Lone Oak")
    assert tw.players_version(board) == board


def test_a_place_shows_on_a_wall_that_is_in_view():
    board = drawn("#####  S.¿.#  #####  #####")
    cells = {"Tower": (0, 1), "Door": (1, 2), "Mural": (0, 3), "Vein": (3, 0), "Niche": (2, 0)}
    with board.edit() as edit:
        for name, cell in cells.items():
            edit.add_place(cell, name)
        edit.set_attribute("secret", cells["Niche"], True)
    assert [place.name for place in tw.players_version(board).places] == ["Tower"]


def test_more_can_be_declared_public(tmp_path):
    board = drawn("S.^.¿.")
    with board.edit() as edit:
        edit.mark("inn", [(0, 1), (0, 5)])
        edit.mark("ambush", (0, 3))
        edit.set_attribute("sign", [(0, 1), (0, 5)], "Beds")
        edit.set_attribute("note", (0, 1), "The host is a ghoul")
        edit.set_rooms(tw.Room("room", tw.Outline.rectangle(0, col, 1, 1)) for col in (1, 5))
    tw.save(board, tmp_path / "p.twmap", for_players=True, public=["inn", "sign", "trap", "rooms"])
    seen = tw.load(tmp_path / "p.twmap")
    assert dict(seen.markers) == {"inn": ((0, 1),), "start": ((0, 0),)}
    assert (seen.attribute_names, seen.attribute("sign")[0, 5]) == (("sign",), "")
    assert (seen.rooms, "trap" in seen.layers()) == (board.rooms[:1], True)
    with pytest.raises(tw.InputError, match="Did you mean 'inn'"):
        tw.players_version(board, public="in")
    with pytest.raises(tw.InputError, match="add for_players=True for the players' version"):
        tw.render(board, public="inn")


def test_a_result_that_reaches_a_hidden_cell_is_refused():
    board = drawn("S.s.G")
    for result in (tw.route(board, "start", "goal"), tw.visible(board, "start")):
        with pytest.raises(tw.InputError, match="would give them away"):
            tw.render(board, result, for_players=True)
    door = drawn("S.¿.G")
    with pytest.raises(tw.InputError, match="would give them away"):  # by its goal alone
        tw.render(door, tw.wave(door, "start", "goal", movement="walker"), for_players=True)
    rock = drawn("S.###")
    seen = tw.render(door, tw.visible(door, "start"), for_players=True)
    assert seen == tw.render(rock, tw.visible(rock, "start"), for_players=True)


def with_other_secrets(board, random):
    twin, seen = board.copy(), tw.players_version(board)
    is_hidden = having(seen, "wall") & ~having(board, "wall")
    is_bare = having(board, "open", "corridor") & ~is_hidden

    def some(cells, count=4):
        return random.permutation(np.argwhere(cells))[:count]

    everywhere = np.ones(board.shape, bool)
    is_inner = is_hidden & ~having(board, "secret_door", "corridor", "door", "trap")
    with twin.edit() as edit:
        for name in [name for name in board.markers if name not in seen.markers]:
            edit.unmark(name)
        edit.paint("trap", some(is_bare))
        for cell in some(having(board, "door"), 2):
            edit.erase("door", cell)
            edit.paint("locked_door", cell)
            edit.mark("lock:7", cell)
        for name in ("ambush", "key:7", "monster", "player_killer", "route", "B"):
            edit.mark(name, some(everywhere))
        for name, value in (("note", "A lich"), ("hit points", 9), ("layer:Traps", 4)):
            edit.set_attribute(name, some(everywhere), value)
        for terrain in ("lava", "stairs_up", "road", tw.Terrain("dragon_hoard", cost=3)):
            edit.paint(terrain, some(is_inner))
        edit.set_mask("fence", some(is_inner), "N")
        for name, value in (("name", "Vault"), ("furniture", "chest"), ("entry_cost", 2.5)):
            edit.set_attribute(name, some(is_hidden), value)
        edit.set_attribute("rough", some(is_hidden), 0.5)
        edit.mark("town", some(is_hidden))
        edit.mark("goal", some(is_inner))
        edit.set_rooms(tw.Room(r.kind, r.outline, name=f"{r.name}!") for r in board.rooms)
    twin.recipe = board.recipe._replace(seed=board.recipe.seed + 1)
    twin.attachments["xlsx"] = Attachment("xlsx", "gm.xlsx", {"gm.xlsx": b"notes"}, {}, "notes")
    return twin


def contents(path):
    """PDFs carry the time, and equal pictures may be compressed differently."""
    if path.suffix == ".pdf":
        import pypdfium2

        with pypdfium2.PdfDocument(path) as pages:
            return [page.render(scale=0.5).to_pil().tobytes() for page in pages]
    if path.suffix == ".png":
        with Image.open(path) as picture:
            return picture.size, picture.info, picture.tobytes()
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return [(name, archive.read(name)) for name in archive.namelist()]
    return path.read_bytes()


def files_for_players(board, folder, extensions):
    folder.mkdir()
    wave = tw.wave(tw.players_version(board), "start")
    for extension in extensions:
        results = [wave] if extension in (".gif", ".html") else []
        tw.save(board, folder / f"p{extension}", *results, for_players=True, scale=0.3)
    return {path.name: contents(path) for path in folder.rglob("*.*")}


LEVELS = [
    ("crypt", {"locks": 1, "rows": 22, "cols": 30}),
    ("rogue", {"depth": 12}),
    ("sewer", {"rows": 22, "cols": 30}),
    ("labyrinth", {}),
    ("mine", {"rows": 22, "cols": 30}),
    ("world", {"rows": 10, "cols": 12}),
]


@pytest.mark.parametrize(("name", "options"), LEVELS)
def test_boards_that_differ_only_in_secrets_give_the_same_board(name, options):
    for seed in range(6):
        board = tw.generate(name, seed=seed, **options)
        twin = with_other_secrets(board, np.random.default_rng(seed))
        assert twin != board
        assert tw.players_version(twin) == tw.players_version(board)


@pytest.mark.parametrize(
    ("name", "options", "extensions"),
    [
        (*LEVELS[0], WRITTEN),
        (*LEVELS[1], [each for each in WRITTEN if each not in SLOW]),
        (*LEVELS[-1], [".twmap", ".json", ".csv", ".png"]),
    ],
)
def test_boards_that_differ_only_in_secrets_give_the_same_files(
    tmp_path, name, options, extensions
):
    board = tw.generate(name, seed=1, **options)
    twin = with_other_secrets(board, np.random.default_rng(1))
    extensions = [each for each in extensions if each != ".xlsm"]
    first = files_for_players(board, tmp_path / "first", extensions)
    second = files_for_players(twin, tmp_path / "second", extensions)
    assert first.keys() == second.keys()
    assert [name for name in first if first[name] != second[name]] == []
    assert len(first) >= len(extensions)


@pytest.mark.parametrize(
    ("rows", "movement", "secret"),
    [
        ("S..±.", "walker", "locked_door"),
        ("S..^.", tw.Movement(terrain_costs={"trap": 5}), "trap"),
        ("S....", tw.Movement(attribute_costs={"dread": 1}), "dread"),
        ("S....", tw.Movement(height_attribute="dread", climb_cost=1), "dread"),
    ],
)
def test_a_result_whose_costs_show_a_secret_is_refused(rows, movement, secret):
    board = drawn(rows)
    with board.edit() as edit:
        edit.set_attribute("dread", (0, 3), 2)
    field = tw.field(board, "start", movement=movement)
    with pytest.raises(tw.InputError, match=r"give away a secret at \(0, 3\).*public="):
        tw.render(board, field, for_players=True)
    assert tw.render(board, field, for_players=True, public=secret).size

    seen = tw.players_version(board)
    for result in (
        tw.field(seen, "start", movement=movement),
        tw.Router(board, movement).reach("start", 1),
    ):
        assert tw.render(board, result, for_players=True) == tw.render(seen, result)


def test_a_detour_around_a_locked_door_is_refused():
    board = drawn("S±G .#. ...")
    around = tw.route(board, "start", "goal", movement="walker")
    plan = tw.plan(board, "start", "goal", movement="walker")
    for result in (around, plan):
        with pytest.raises(tw.InputError, match=r"give away a secret at \(0, 1\)"):
            tw.render(board, result, for_players=True)
    elsewhere = tw.route(board, "start", (2, 1), movement="walker")
    seen = tw.players_version(board)
    assert tw.render(board, elsewhere, for_players=True) == tw.render(seen, elsewhere)


def test_a_route_that_takes_more_turns_because_of_a_locked_door_is_refused():
    board = drawn("S......G " + ".######. " * 6 + "...±....")
    with board.edit() as edit:
        edit.paint("forest", board.grid.line((0, 1), (0, 6)))
    route = tw.route(board, "start", "goal", movement="walker", points=5)
    assert route == tw.route(tw.players_version(board), "start", "goal", movement="walker")
    with pytest.raises(tw.InputError, match=r"give away a secret at \(7, 3\)"):
        tw.render(board, route, for_players=True)


@pytest.mark.parametrize("eye", [None, 2])
def test_the_shadow_of_a_secret_is_refused(eye):
    board = drawn("S...... ....... .......")
    with board.edit() as edit:
        edit.paint(tw.Terrain("tower", blocks_sight=True), (1, 3))
        edit.set_attribute("secret", (1, 3), True)
    with pytest.raises(tw.InputError, match="This sight would give away a secret"):
        tw.render(board, tw.visible(board, "start", eye=eye), for_players=True)
    near, seen = tw.visible(board, "start", 2, eye=eye), tw.players_version(board)
    assert tw.render(board, near, for_players=True) == tw.render(seen, near, for_players=True)
