"""Titles, places and notes: on the board, in files and for players."""

import json
from dataclasses import replace

import pytest

import tilewright as tw
from tests.support.campaign import NOTE, campaign

WHOLE_FORMATS = ("twmap", "json", "npz", "csv", "tsv", "xlsx", "ods", "tmx", "tmj")


def test_a_title_is_the_attribute():
    level = tw.generate("crypt", seed=1)
    before = level.copy()
    assert level.title == level.tile("start").attributes["title"]
    with level.edit() as edit:
        edit.set_title("Mine", subtitle="Part one", cell="2 m")
        edit.set_title(subtitle="")
    assert (level.title, level.subtitle, level.cell_scale) == ("Mine", "", "2 m")
    assert level.has_attribute("title").sum() == 1
    level.undo(edit.patch)
    assert level == before


def test_places_are_addresses_and_have_undo():
    board = tw.Board(tw.Grid(12, 12))
    with board.edit() as first:
        first.add_place((4, 7), "Ash Tower", icon="ruin")
        first.add_place((9, 1), "K2")
    assert (board.cell("ash tower"), board.cell("K2"), board.cell("K3")) == (
        (4, 7),
        (9, 1),
        (2, 10),
    )
    with board.edit() as second:
        second.add_place("Ash Tower", "Ash Tower", note="Again.")
        second.remove_place("K2")
    assert board.places == (tw.Place((4, 7), "Ash Tower", note="Again."),)
    with pytest.raises(tw.InputError, match="list of places has changed"):
        board.undo(first.patch)
    board.undo(second.patch)
    assert board.cell("K2") == (9, 1)
    board.undo(first.patch)
    assert board == tw.Board(board.grid)


def test_a_hexcrawl_number_is_an_address():
    assert tw.Board(tw.Grid(7, 12, "odd-q")).cell("1207") == (6, 11)
    assert tw.Board(tw.Grid(7, 120, "odd-q")).cell("012007") == (6, 11)
    with pytest.raises(tw.InputError, match=r"column first, 0712 is off the map.* 0101 to 1207"):
        tw.Board(tw.Grid(7, 12, "odd-q")).cell("0712")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": " "}, "cannot name a place"),
        ({"icon": "ruins"}, "'Keep'.*Did you mean 'ruin'"),
        ({"icon": "keep.png"}, "keep.png: There is no such file"),
        ({"note": 7}, "must be text, not 7"),
        ({"secret": "no"}, "true or false"),
        ({"cell": (9, 9)}, "off the map"),
    ],
)
def test_a_bad_place_is_refused(arguments, message):
    with pytest.raises(tw.InputError, match=message), tw.Board(tw.Grid(3, 3)).edit() as edit:
        edit.add_place(**{"cell": (1, 1), "name": "Keep"} | arguments)


@pytest.mark.parametrize("layout", ["even-q", "square"])
@pytest.mark.parametrize("extension", WHOLE_FORMATS)
def test_all_of_it_survives_a_file_and_a_later_edit(tmp_path, extension, layout):
    board = campaign(layout)
    tw.save(board, path := tmp_path / f"a.{extension}", scale=0.25)
    loaded = tw.load(path)
    assert (loaded, loaded.own_terrains) == (board, board.own_terrains)
    with loaded.edit() as edit:
        edit.remove_place("1234")
        edit.describe_room(0, note="Dry.")
        edit.define(replace(loaded.terrains["ash"], color="black"), replace=True)
    tw.save(loaded, path)
    assert tw.load(path) == loaded


def test_a_drawn_map_gains_them_when_it_is_written_back(tmp_path):
    (path := tmp_path / "a.csv").write_text("S,,q\n,q,G\n")
    board = tw.load(path)
    with board.edit() as edit:
        edit.add_place("S", "Gate", note=NOTE)
    tw.save(board, path)
    assert tw.load(path).places == board.places


def test_a_format_that_drops_places_says_so(tmp_path, caplog):
    tw.save(campaign(), tmp_path / "a.txt")
    assert "the places" in caplog.text
    assert "your own rules and look for volcano, jungle" in caplog.text


def test_a_stored_icon_never_names_a_file(tmp_path):
    tw.save(campaign(), path := tmp_path / "a.json")
    tw.save(campaign(), tmp_path / "private.png")
    document = json.loads(path.read_text())
    document["places"][0]["icon"] = str(tmp_path / "private.png")
    path.write_text(json.dumps(document))
    with pytest.raises(tw.InputError, match="Unknown icon"):
        tw.load(path)


@pytest.mark.parametrize("extension", ["twmap", "json", "csv", "png"])
def test_players_get_no_note_and_no_secret_place(tmp_path, extension):
    board, bare = campaign(), campaign()
    with bare.edit() as edit:
        edit.set_places(replace(each, note="") for each in board.places if not each.secret)
        edit.describe_room(0, note="")
    for name, each in (("a", board), ("b", bare)):
        tw.save(each, tmp_path / f"{name}.{extension}", for_players=True, public="rooms")
    assert (tmp_path / f"a.{extension}").read_bytes() == (tmp_path / f"b.{extension}").read_bytes()
    assert [each.name for each in tw.players_version(board).places] == ["Ярмарка", "1234"]
    assert tw.players_version(board, public="notes").places[0] == board.places[1]


def test_a_title_reaches_the_players_from_a_hidden_cell():
    board = tw.Board(tw.Grid(1, 4))
    with board.edit() as edit:
        edit.paint("secret_door", (0, 1))
        edit.mark("start", (0, 3))
        edit.set_title("Vault", cell="1 m")
        edit.add_place((0, 0), "Hoard")
    shown = tw.players_version(board)
    assert (shown.title, shown.cell_scale, shown.places) == ("Vault", "1 m", ())


def test_the_texts_of_cells_are_not_the_maps():
    board = tw.Board(tw.Grid(4, 4))
    with board.edit() as edit:
        edit.set_attribute("title", [(1, 1), (2, 2)], ["Duke", "Spy"])
        edit.set_attribute("subtitle", (3, 3), "The traitor lives here")
    assert (board.title, board.subtitle) == ("", "")
    with board.edit() as edit:
        edit.set_title("Court")
    assert (board.title, board.tile((2, 2)).attributes) == ("Court", {"title": "Spy"})
    shown = tw.players_version(board)
    assert (shown.attribute_names, shown.has_attribute("title").sum()) == (("title",), 1)


def test_a_place_is_replaced_after_others_have_come_and_gone():
    board = tw.Board(tw.Grid(4, 4))
    with board.edit() as edit:
        for name in "ABC":
            edit.add_place((1, 1), name)
        edit.remove_place("A")
        edit.add_place((1, 1), "D")
    with board.edit() as edit:
        edit.add_place((1, 1), "E")
    board.undo(edit.patch)
    with board.edit() as edit:
        for name in "CE":
            edit.add_place((1, 1), name, note="new")
    notes = [(place.name, place.note) for place in board.places]
    assert notes == [("B", ""), ("C", "new"), ("D", ""), ("E", "new")]


def test_a_hexcrawl_number_of_too_few_digits_is_explained():
    with pytest.raises(tw.InputError, match="runs from 001001 to 120004"):
        tw.Board(tw.Grid(4, 120, "odd-q")).cell("0101")
