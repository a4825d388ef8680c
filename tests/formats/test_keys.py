"""The key of a map: true to the board, the same each time, and safe for the user's own words."""

import logging
import re
import shutil
import tomllib
from collections import Counter

import numpy as np
import pypdfium2
import pytest
from markdown_it import MarkdownIt
from scipy import ndimage

import tilewright as tw
from tilewright.board.terrain import THIN_WALL
from tilewright.drawing.typefaces import runs_of
from tilewright.export.key.floor_plan import MOST_DESTINATIONS, FloorPlan
from tilewright.export.tabletop import pdf_text
from tilewright.generators.themes import STANDARD_THEMES

LEVELS = {
    **{name: {} for name in (*STANDARD_THEMES, "notched", "accretion", "bsp", "cellular")},
    "rogue": {"depth": 12},
    "maze": {"rooms": 3},
}
TERRAINS = {"#": "wall", "+": "door", "¿": "secret_door", "±": "locked_door", "^": "trap"}
TERRAINS |= {":": "corridor", "~": "water", "<": "stairs_up", ">": "stairs_down"}
STEPS = {"North": (-1, 0), "East": (0, 1), "South": (1, 0), "West": (0, -1)}
DOORS = {"door": "Door", "secret_door": "Secret door", "locked_door": "Locked door"}
SCRIPTS = [
    "この塔には魔術師が眠っている。",
    "ينام ساحر في هذا البرج ",
    "इस मीनार में जादूगर ",
    "พ่อมดหลับอยู่ในหอคอย",
]


@pytest.fixture
def key(tmp_path):
    def write(board, *results, **options):
        tw.save(board, tmp_path / "key.md", *results, **options)
        return (tmp_path / "key.md").read_text("utf-8")

    return write


def section(text, heading):
    return text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def rooms_of(text):
    """Each room's heading and the rest of its entry, by its number."""
    entries = re.findall(r"### (\d+)\. ([^\n]*)(.*?)(?=\n### |\Z)", section(text, "Rooms"), re.S)
    return {int(number): (heading, body) for number, heading, body in entries}


def drawn(rows):
    """A digit is the floor of that room, which is a rectangle."""
    symbols = np.array([list(row) for row in rows.split()])
    board = tw.Board(tw.Grid(*symbols.shape))
    with board.edit() as edit:
        for symbol, terrain in TERRAINS.items():
            edit.paint(terrain, symbols == symbol)
        for digit in sorted(filter(str.isdigit, set(rows))):
            cells = np.argwhere(symbols == digit)
            size = np.ptp(cells, axis=0) + 1
            edit.add_room("room", tw.Outline.rectangle(*cells.min(axis=0), *size))
    return board


def three_rooms():
    board = drawn(
        """
        ##############
        #111+:^::±222#
        #1<1###:##2~2#
        #111###:##222#
        ##¿####:######
        #333##########
        ##############
        """
    )
    with board.edit() as edit:
        edit.mark("start", (2, 2))
        edit.mark("lock:1", (1, 9))
        edit.mark("key:1", (5, 3))
    return board


def marches():
    board = tw.Board(tw.Grid(8, 12, "odd-q"))
    with board.edit() as edit:
        edit.set_title("The Marches", subtitle="Third age", cell="6 miles")
        edit.paint("urban", [(1, 2), (5, 2)])
        edit.set_attribute("name", [(1, 2), (5, 2), (7, 7)], ["Ur", "Kish", "Lone Oak"])
        edit.link("road", [(row, 2) for row in range(1, 6)])
        edit.add_place((1, 2), "Ur", note="The king is a fraud.\n\nHe knows it.")
        edit.add_place((5, 2), "The Red Inn", icon="inn")
        edit.add_place((4, 9), "Ash Tower", icon="ruin", note="A lich sleeps here.", secret=True)
    return board


def pdf_pages(path):
    document = pypdfium2.PdfDocument(path)
    pages = [
        (page.get_textpage().get_text_bounded(), np.array(page.render().to_pil().convert("RGB")))
        for page in document
    ]
    document.close()
    return pages


# Exits


def test_exits_are_told_by_direction_with_what_is_in_the_way(key):
    text = key(three_rooms())
    first, second, third = (body for _, body in rooms_of(text).values())
    assert (
        "- **East:** Door, then passage to room 2, past a trap at 1,6 and a locked door "
        "(key 1, in room 3).\n- **South:** Secret door to room 3."
    ) in first
    assert "- **Stairs up:** In the middle." in first
    assert "**West:** Locked door (key 1, in room 3), then passage to room 1" in second
    assert "**North:** Secret door to room 1. See room 1." in third
    assert re.search(r"\*\*Key 1:.* at 5,3\. It opens the lock on the west side of room 2", third)
    assert "**Trap:** At 1,6, near rooms 1 and 2." in section(text, "In the passages")


def test_walls_and_doors_between_cells_count(key):
    board = drawn("1122 1122")
    with board.edit() as edit:
        edit.set_mask(THIN_WALL, [(0, 1), (1, 1)], "E")
    assert "**Exits:** None." in rooms_of(key(board))[2][1]
    with board.edit() as edit:
        edit.erase("fence", [(0, 1), (0, 2)])
        edit.set_mask(tw.Terrain("gate", "side", blocks_sight=True, two_way=True), (0, 1), "E")
    assert "**West:** Door to room 1." in rooms_of(key(board))[2][1]


def test_exits_on_one_side_are_told_apart(key):
    body = rooms_of(key(drawn("#2#3# #+#~# #111# ##:## ##:##")))[1][1]
    assert re.findall(r"- (.*)", body) == [
        "**North (western):** Door to room 2.",
        "**North (eastern):** Opening across deep water to room 3.",
        "**South:** Opening that leads to a dead end.",
    ]


@pytest.mark.parametrize(("layout", "sides"), [("square", [*STEPS]), ("odd-r", ["All around"])])
def test_a_room_in_the_open(key, layout, sides):
    board = tw.Board(tw.Grid(6, 8, layout))
    with board.edit() as edit:
        edit.add_room("camp", tw.Outline.rectangle(2, 2, 2, 3))
    assert re.findall(r"\*\*(.*):\*\* Open ground", key(board)) == sides


def check_level(text, board):
    """Against SciPy's regions of the cells outside the rooms."""
    rooms, entries = [room for room in board.rooms if room.kind != "junction"], rooms_of(text)
    plan, is_floor = FloorPlan(board), board.masks("wall") == 0
    is_door = np.any([board.masks(name) != 0 for name in DOORS], axis=0)
    regions = ndimage.label(is_floor & (plan.owners == 0))[0]
    assert list(entries) == list(range(1, len(rooms) + 1))
    assert len({heading.casefold() for heading, _ in entries.values()}) == len(rooms)
    networks = dict(re.findall(r"\*\*Network (\w+):\*\* (.*)", text))
    for number, room in enumerate(rooms, start=1):
        (heading, body), is_own = entries[number], plan.owners == number
        is_outlined = np.zeros(board.shape, bool)
        is_outlined[room.cells.indices] = True
        is_outlined &= is_floor & ~is_door
        assert room.kind == "cave" or np.array_equal(is_own, is_outlined)
        assert heading.startswith(room.name)
        is_near = ndimage.binary_dilation(is_own)
        is_near |= ndimage.binary_dilation(np.isin(regions, regions[is_near & (regions > 0)]))
        expected = set(plan.owners[is_near].tolist()) - {0, number}
        exits = body.partition("**Exits:**")[2]
        exits += "".join(networks[name] for name in re.findall(r"etwork (\w+)", exits))
        exits = re.sub(r"\(key [^)]*\)|See room \d+|It is like the one [^.]*", "", exits)
        lists = re.findall(r"rooms? ((?:\d+(?:, | and )?)+)", exits)
        told = set(map(int, re.findall(r"\d+", " ".join(lists)))) - {number}
        assert told == expected or (told < expected and len(expected) > MOST_DESTINATIONS - 3)
        for terrain, words in DOORS.items() if room.kind == "room" else ():
            for side, step in STEPS.items():
                doors = np.roll(is_own, step, axis=(0, 1)) & (board.masks(terrain) != 0)
                said = re.findall(rf"\*\*{side}(?: \(.*\))?:\*\* {words}", exits)
                assert len(said) == ndimage.label(doors)[1], (number, side, terrain)
        (aloud,) = re.findall(r"^> (.*)", body, re.M)
        assert not re.search(r"\b(secret|trap|doors?|key)\b|\{", aloud)
    assert len(re.findall(r"\*\*Trap:", text)) == np.count_nonzero(board.masks("trap"))
    for name in board.markers.keys() & {"monster", "item", "gold", "key:1", "key:2"}:
        assert all(f"{row},{col}" in text for row, col in board.markers[name])
    prose = re.findall(r"^(?:> |\*\*A closer look:\*\* )(.*)", text, re.M)
    assert len(set(prose)) == len(prose)


@pytest.mark.parametrize("name", LEVELS)
@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 40), marks=pytest.mark.long)])
def test_every_generator_gets_a_key_that_agrees_with_its_map(key, name, seeds):
    for seed in seeds:
        board = tw.generate(name, seed=seed, locks=2, **LEVELS[name])
        check_level(key(board), board)


@pytest.mark.parametrize("name", ["maze", "cellular"])
def test_a_level_with_no_rooms_has_things_to_meet(key, name):
    text = key(tw.generate(name, seed=1, layout="odd-r", locks=1))
    assert section(text, "Along the way").count("\n> ") == 6
    assert all(f"**{each}:" in text for each in ("Key 1", "Locked door", "Stairs down"))
    assert "## Rooms" not in text


def test_stairs_name_the_levels_above_and_below(key):
    texts = [key(level) for level in tw.generate_levels("bsp", 3, seed=1)]
    assert [re.findall(r"to level (\d)", text) for text in texts[::2]] == [["2"], ["2"]]
    assert sorted(re.findall(r"to level (\d)", texts[1])) == ["1", "3"]


# Words


def test_what_is_read_aloud_does_not_depend_on_secrets(key):
    board = three_rooms()
    before = re.findall(r"^> .*", key(board), re.M)
    with board.edit() as edit:
        edit.erase("secret_door", (4, 2))
        edit.paint("wall", (4, 2))
        edit.paint("trap", (1, 1))
        edit.mark("ambush", (3, 3))
        edit.set_attribute("furniture", (3, 1), "throne")
        edit.set_attribute("secret", (3, 1), "Under an illusion")
    text = key(board)
    assert re.findall(r"^> .*", text, re.M) == before
    assert all(words in rooms_of(text)[1][1] for words in ("ambush", "Under an illusion", "Trap"))


def test_themes_are_stocked_in_part_and_rogue_is_left_as_it_is(key):
    bodies = [body for _, body in rooms_of(key(tw.generate("fortress", seed=1))).values()]
    assert 0.2 < np.mean(["**Creature" in body for body in bodies]) < 0.4
    assert np.mean(["**Creature" in body or "**Treasure" in body for body in bodies]) < 0.8
    rogue = tw.generate("rogue", seed=1, depth=5)
    assert key(rogue).count("**Creature") == len(rogue.markers["monster"])


def test_a_note_wins_and_moves_no_other_rooms_words(key):
    board = tw.generate("crypt", seed=5, locks=1)
    before = rooms_of(key(board))
    for index in range(0, len(board.rooms), 4):
        noted = board.copy()
        with noted.edit() as edit:
            edit.describe_room(index, note="Smells of rain.")
        after = rooms_of(key(noted))
        body = after.pop(index + 1)[1]
        assert after == {number: each for number, each in before.items() if number != index + 1}
        assert ("Smells of rain." in body, "\n> " in body, "**Exits" in body) == (True, False, True)


def test_a_users_names_are_kept_and_told_apart(key):
    board = three_rooms()
    with board.edit() as edit:
        for index, name in enumerate(["Cell", "Cell", "Oubliette"]):
            edit.describe_room(index, name=name)
        edit.add_place((5, 1), "Idol", note="It bites.", secret=True)
    rooms = rooms_of(key(board))
    assert [heading for heading, _ in rooms.values()] == ["Cell (west)", "Cell (east)", "Oubliette"]
    assert "**Idol (secret):** At 5,1.\n\nIt bites." in rooms[3][1]


def test_headings_stay_distinct_when_the_tables_run_out(key):
    headings = Counter(
        each for each, _ in rooms_of(key(tw.generate("sewer", seed=1, rows=90, cols=130))).values()
    )
    assert len(headings) == headings.total() > 80


def test_a_saved_map_has_the_same_key(key, tmp_path):
    board = tw.generate("mine", seed=2)
    tw.save(board, tmp_path / "a.twmap")
    assert key(tw.load(tmp_path / "a.twmap")) == key(board)


@pytest.mark.parametrize("name", STANDARD_THEMES)
def test_every_room_of_a_theme_has_words(name):
    theme = tomllib.loads(STANDARD_THEMES[name].read_text("utf-8"))
    assert {room["name"] for room in theme["rooms"]} == theme["words"]["rooms"].keys()


def test_a_file_of_words_replaces_the_themes(key, tmp_path):
    path = tmp_path / "words.toml"
    path.write_text(
        'creatures = ["An otter."]\nwanderers = []\n'
        'rooms.any = [{ aloud = "Eels.", heading = "eels" }]'
    )
    text = key(tw.generate("crypt", seed=1), words=path)
    assert all("Eels." in body for _, body in rooms_of(text).values())
    assert set(re.findall(r"\*\*Creature:\*\* (.*)", text)) == {"An otter."}
    assert "Wanderers" not in text


def test_a_users_theme_is_found_beside_the_map_or_done_without(key, tmp_path, caplog):
    old, new = tmp_path / "old", tmp_path / "new"
    old.mkdir()
    (old / "a.toml").write_text('generator = "crypt"\n[words]\nopenings = ["My own place."]')
    tw.save(tw.generate(old / "a.toml", seed=1), old / "a.twmap")
    shutil.move(old, new)
    text = key(tw.load(new / "a.twmap"))
    assert "My own place." in text
    (new / "a.toml").unlink()
    with caplog.at_level(logging.WARNING, "tilewright"):
        assert len(rooms_of(key(tw.load(new / "a.twmap")))) == len(rooms_of(text))
    assert re.search(r"general words.*a\.toml: There is no such file", caplog.text)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("creature = []", "Did you mean 'creatures'"),
        ('creatures = "An otter."', "creatures is 'An otter.': Expected a list"),
        ("traps.any = [3]", r"traps\.any: .*3"),
        ('rooms.Crypt = [{ heading = "x" }]', r"rooms\.Crypt: .*aloud is missing"),
        ('rooms.any = [{ aloud = "x", needs = "cofin" }]', "number 1, needs: .*'coffin'"),
        ('hooks = ["{neighbour} burns."]', "hooks: .*Did you mean 'neighbor'"),
        ("shapes.round = []", "shapes: Unknown shape 'round'"),
        ('generator = "bsp"', r"no \[words\]"),
        ("words = 3", "Expected a table"),
    ],
)
def test_bad_words_are_refused_with_the_file_and_the_key(key, tmp_path, content, message):
    (tmp_path / "words.toml").write_text(content)
    with pytest.raises(tw.InputError, match=rf"words\.toml: .*{message}"):
        key(three_rooms(), words=tmp_path / "words.toml")


# Worlds


def test_towns_and_places_are_listed_apart(key):
    text = key(marches(), hex_numbers=True)
    towns, places = section(text, "Towns"), section(text, "Places")
    assert text.startswith("# The Marches\n\n*Third age · One hex is 6 miles*")
    assert re.findall("### (.*)", towns) == ["0302. Ur", "0306. Kish"]
    by_name = key(marches(), hex_numbers=False)
    assert re.findall("### (.*)", section(by_name, "Towns")) == ["5,2. Kish", "1,2. Ur"]
    headings = ["0306. The Red Inn", "0808. Lone Oak", "1005. Ash Tower (secret)"]
    assert re.findall("### (.*)", places) == headings
    ur, kish = towns.split("### ")[1:]
    assert (
        "The king is a fraud.\n\nHe knows it.\n\n**Roads:** Kish, 4 hexes south (24 miles)." in ur
    )
    assert ("Hook" in kish, "Hook" in ur) == (True, False)


@pytest.mark.parametrize("name", ["a.md", "a.pdf"])
def test_the_players_key_does_not_depend_on_secrets(tmp_path, name):
    boards, contents = [marches(), marches()], []
    with boards[1].edit() as edit:
        edit.remove_place("Ash Tower")
        edit.add_place((1, 2), "Thieves' hall", secret=True)
        edit.mark("ambush", (3, 2))
    for seed, board in enumerate(boards):
        board.recipe = tw.Recipe("world", 1, seed, {})
        tw.save(board, tmp_path / name, for_players=True, scale=0.2, style="plain")
        contents.append((tmp_path / name).read_bytes())
    assert contents[0] == contents[1]


def test_players_get_nothing_from_the_tables(key):
    text = key(marches(), for_players=True)
    text += key(tw.generate("crypt", seed=5, locks=1), for_players=True, public="rooms")
    assert all(words in text for words in ("Kish", "**Roads", "Chapel", "**Exits"))
    assert not re.search(r"(?i)fraud|lich|hook|secret|trap|locked|creature|treasure|\n> ", text)


def test_fog_hides_the_unseen_and_the_roads_to_it(key):
    text = key(marches(), tw.Fog([(5, 2), (4, 2)]))
    assert "Kish" in text
    assert not re.search(r"\bUr\b|Ash|Oak|Roads|Hook", text)


# Text


def test_own_terrains_go_by_their_names_and_get_no_lines_meant_for_ours(key):
    board = three_rooms()
    own = {"water": "acid", "locked_door": "portcullis", "secret_door": "mirage", "trap": "spike"}
    with board.edit() as edit:
        for model, name in own.items():
            cells = board.masks(model) != 0
            edit.erase(model, cells)
            edit.paint(tw.Terrain(name, like=model), cells)
    text = key(board)
    rooms = {number: body for number, (_, body) in rooms_of(text).items()}
    assert "· acid*" in rooms[2]
    assert "Portcullis, a locked door (key 1, in room 3)" in rooms[2]
    assert "past a trap at 1,6 and the portcullis, a locked door (key 1" in rooms[1]
    assert "Mirage, a secret door to room 3.\n" in rooms[1]
    assert "**Trap:** Spike trap, at 1,6, near rooms 1 and 2.\n" in text
    with board.edit() as edit:
        edit.erase("acid", (2, 11))
    assert rooms[2].replace(" · acid", "") == rooms_of(key(board))[2][1]


def test_a_secret_door_between_two_rooms_uses_up_one_line(key, tmp_path):
    (tmp_path / "words.toml").write_text("secret_doors = ['Push.', 'Pull.', 'Lift.']")
    text = key(drawn("############# #11¿22¿33¿44# #############"), words=tmp_path / "words.toml")
    assert [text.count(each) for each in ("Push.", "Pull.", "Lift.", "See room")] == [1, 1, 1, 3]


def test_a_misspelled_room_in_a_file_of_words_is_remarked_on(key, tmp_path, caplog):
    board, path = three_rooms(), tmp_path / "words.toml"
    with board.edit() as edit:
        edit.describe_room(0, name="Ritual hall")
    path.write_text("[[rooms.ritual_hal]]\naloud = 'A.'\n[[rooms.Cellar]]\naloud = 'B.'\n")
    with caplog.at_level(logging.WARNING, "tilewright"):
        key(board, words=path)
    assert caplog.messages == [
        f"{path}: No room is called 'ritual_hal'. Did you mean 'Ritual hall'?"
    ]


def test_a_users_text_is_never_markup(key):
    lines = ["<script>x</script> &amp; *a* _b_ `c` [d](e) ![f](g) \\", "# h", "- i", "1. j", "==="]
    lines += ["> k", "~~~", "| l | m |", "+ n", "2) o", "---", "[p]: q", "<!-- r -->"]
    board = tw.Board(tw.Grid(3, 3))
    with board.edit() as edit:
        edit.set_title(lines[0] + " #")
        edit.add_place((1, 1), lines[0], note="\n".join(lines) + "\n\n    " + "\n\n".join(lines))
        edit.mark("<b>_x_", (0, 0))
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(key(board))
    inline = [child for token in tokens for child in token.children or ()]
    texts = [child.content for child in inline if child.type == "text"]
    assert all(texts.count(line) == 2 for line in lines)
    assert lines[0] + " #" in texts
    assert not [each for each in (*tokens, *inline) if re.match("html|link|image|code", each.type)]


def test_a_text_map_named_md_is_still_a_map(tmp_path):
    path = tmp_path / "maze.md"
    path.write_text("#####\n#S.G#\n#####\n")
    board = tw.load(path)
    with board.edit() as edit:
        edit.paint("wall", (1, 2))
    tw.save(board, path)
    assert path.read_text() == "#####\n#S#G#\n#####\n"


def test_a_long_note_flows_whole_across_numbered_pages(tmp_path):
    board, words = tw.Board(tw.Grid(3, 3)), [f"w{number}" for number in range(3000)]
    with board.edit() as edit:
        edit.add_place((1, 1), "Tower", note=" ".join(words))
    tw.save(board, tmp_path / "a.pdf", scale=0.2)
    _, *texts = (text for text, _ in pdf_pages(tmp_path / "a.pdf"))
    assert re.findall(r"w\d+", " ".join(texts)) == words
    assert len(texts) > 2
    assert all(f"Map {number}" in text for number, text in enumerate(texts, start=2))


@pytest.mark.parametrize("phrase", SCRIPTS)
def test_any_script_is_drawn_and_wrapped(tmp_path, phrase):
    if all(run.text.isascii() for run in runs_of(phrase, "serif")):
        pytest.skip("no font here has this script")
    lines = list(pdf_text.wrap(phrase * 12, 10, "serif", 200))
    assert "".join(lines).replace(" ", "") == (phrase * 12).replace(" ", "")
    assert all(120 < pdf_text.width_of(line, 10, "serif") <= 200 for line in lines[:-1])
    pages = []
    for text in (phrase, phrase[::-1]):  # boxes would look the same both ways
        board = tw.Board(tw.Grid(2, 2))
        with board.edit() as edit:
            edit.add_place((1, 1), "Tower", note=text.replace(" ", ""))
        tw.save(board, tmp_path / "a.pdf", scale=0.1, style="plain")
        pages.append(pdf_pages(tmp_path / "a.pdf")[1][1])
    assert not np.array_equal(*pages)


@pytest.mark.parametrize("phrase", SCRIPTS)
def test_a_note_in_any_script_is_found_by_a_search(tmp_path, phrase):
    if all(run.text.isascii() for run in runs_of(phrase, "serif")):
        pytest.skip("no font here has this script")
    board = tw.Board(tw.Grid(2, 2))
    with board.edit() as edit:
        edit.add_place((1, 1), "Tower", note=phrase)
    tw.save(board, tmp_path / "a.pdf", scale=0.1, style="plain")
    text = pdf_pages(tmp_path / "a.pdf")[1][0]
    assert [word for word in re.findall(r"[^\s.,]+", phrase) if word not in text] == []
    assert "xx" not in text


def test_the_print_style_has_no_color_and_no_jpeg(tmp_path):
    tw.save(marches(), tmp_path / "a.pdf", style="print", inch=True, scale=0.3)
    assert b"DCTDecode" not in (tmp_path / "a.pdf").read_bytes()
    assert not any(np.ptp(pixels, axis=2).any() for _, pixels in pdf_pages(tmp_path / "a.pdf"))


def test_a_setting_is_told_in_the_users_words(key):
    board = tw.Board(tw.Grid(3, 12, "odd-q"))
    with board.edit() as edit:
        edit.paint("water", (1, 1))
        edit.paint(tw.Terrain("bloodwood", like="forest"), (1, 4))
        edit.paint(tw.Terrain("lake_of_acid", like="water"), (1, 7))
        edit.paint(tw.Terrain("ash", color="gray"), (1, 10))
        for cell in ((1, 1), (1, 4), (0, 7), (1, 10)):
            edit.add_place(cell, "Hut")
    settings = re.findall(r"Hut\n\n\*(.*)\*", key(board))
    assert settings == [
        "Out on the water.",
        "In the bloodwood.",
        "By the lake of acid.",
        "In the ash.",
    ]


def test_townspeople_differ_within_a_world_and_between_worlds(key):
    people = [
        re.findall(r"Who to see:\*\* .*?\b([A-Z]\w+ [A-Z]\w+)[ ,](?![A-Z])", key(world))
        for world in (tw.generate("world", seed=seed) for seed in (1, 2))
    ]
    assert min(map(len, people)) >= 5
    assert max(Counter(people[0] + people[1]).values()) == 1


def test_under_fog_players_get_the_rooms_that_they_know(key):
    level = tw.generate("crypt", seed=1)
    with level.edit() as edit:
        edit.describe_room(0, name="Vestry", note="The bishop is here.")
    fog = tw.Fog(level.rooms[0].cells)
    text = key(level, fog, for_players=True, public=["rooms", "notes"])
    [(heading, body)] = rooms_of(text).values()
    assert (heading, "The bishop is here." in body, "Map" in text) == ("Vestry", True, False)
    assert "Vestry" not in key(level, fog, for_players=True)


def test_a_text_map_named_md_stays_a_map(tmp_path):
    (tmp_path / "a.md").write_text("S..#\n.#.G\n")
    tw.save(tw.load(tmp_path / "a.md"), tmp_path / "b.md")
    assert (tmp_path / "b.md").read_text() == "S..#\n.#.G\n"


def test_half_a_character_does_not_stop_a_pdf(tmp_path):
    board = marches()
    with board.edit() as edit:
        edit.set_title("Ur\ud800")
        edit.add_place((2, 2), "Ur\ud800", note="Ur\ud800")
    tw.save(board, tmp_path / "a.pdf", scale=0.2, style="plain")
    assert "Ur" in pdf_pages(tmp_path / "a.pdf")[-1][0]
