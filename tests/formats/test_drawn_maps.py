"""Text and CSV maps, as people type and save them."""

import logging

import numpy as np
import pytest

import tilewright as tw
from tests.support.maps import FOUR_WAY, board_from
from tests.support.refusals import raises_with_flags
from tilewright.errors import message_of

MAZE = board_from("U.#../.##.R/B....", U="U", R="Res", B="B")
CSV = "U,,q,,\n,q,q,,Res\nB,,,,\n"
TEXT = "U.#..\n.##.R\nB....\n"

RESAVED = {
    "as it is": str.encode,
    "CR LF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n").encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "empty lines after": lambda text: (text + "\n  \n").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 unmarked": lambda text: text.encode("utf-16-be"),
}


@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
@pytest.mark.parametrize(("name", "text"), [("maze.csv", CSV), ("MAZE.TXT", TEXT)])
def test_encodings_and_line_ends(load, name, text, resave):
    assert load(name, resave(text)) == MAZE


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("maze.csv", CSV.replace(",", ";")),
        ("maze.csv", "sep=;\n" + CSV.replace(",", ";")),
        ("maze.csv", CSV.replace(",", ", ")),
        ("maze.csv", CSV.replace(",,", ",\u00a0,").encode("cp1252")),
        ("maze.csv", CSV.replace("q", '"Q"')),
        ("maze.csv", CSV.replace("q", "Wall")),
        ("maze.csv", CSV.lower()),
        ("maze.tsv", CSV.replace(",", "\t")),
        ("maze.txt", CSV.replace(",", "\t")),
        ("maze.txt", CSV),
        ("maze.txt", TEXT.replace(".", " ")),
        ("maze.txt", TEXT.replace("#", "█")),
        ("maze.txt", "U . q . .\n. q q . Res\nB . . . .\n"),
        ("maze.txt", "U  .  q  .  .\n.  q  q  .  R\nB  .  .  .  .\n"),
        ("maze.txt", "U   #    \n  # #   R\nB . . . .\n"),
        ("maze.txt", "    U.#..\n    .##.R\n    B....\n"),
        ("maze.map", TEXT),
        ("maze", TEXT),
    ],
)
def test_ways_to_draw_the_same_maze(load, name, text):
    assert load(name, text) == MAZE


@pytest.mark.parametrize(
    ("text", "drawing"),
    [
        (" S.#\n#.G \n", ".S.#/#.G."),
        ("S.#.G\n..#..\n     \n", "S.#.G/..#../....."),
        ("S.#.G\n     \n..#..\n", "S.#.G/...../..#.."),
        ("#  S\n#  G\n", "#..S/#..G"),
    ],
)
def test_spaces_that_are_floor_stay_in_place(load, text, drawing):
    assert load("a.txt", text) == board_from(drawing, S="S", G="G")


def test_indented_rows_are_hexes(load):
    text = "S . #\n . # G\n"
    assert load("a.txt", text) == board_from("S.#/.#G", "odd-r", S="S", G="G")
    with pytest.raises(tw.InputError, match="indented as odd-r hexes, not even-r"):
        load("a.txt", text, layout="even-r")


def test_a_range_past_the_end_of_the_file_is_floor_and_says_so(load, caplog):
    assert load("a.csv", "U,q\n", range="A1:C2") == board_from("U#./...", U="U")
    assert "covers only A1:B1" in caplog.text


def test_costs_that_count_up_are_written_so_that_they_read_back(tmp_path):
    board = tw.Board.from_costs([[2, 2, 3, 0], [2, 4, 4, 4], [3, 4, 4, 4]])
    with board.edit() as edit:
        edit.set_attribute("entry_cost", (0, 0), 1)
    tw.save(board, tmp_path / "a.csv")
    assert tw.load(tmp_path / "a.csv") == board


def test_blank_rows_of_a_sheet_are_floor(load):
    assert load("field.csv", ",,\n,U,\n,,\n,,\n").shape == (4, 3)


def test_cells_keep_their_addresses_in_the_sheet(load):
    sheet = "My maze\n\n" + "".join(f",{line}\n" for line in CSV.splitlines())
    board = load("maze.csv", sheet, range="B3:F5")
    assert np.array_equal(board.masks("wall"), MAZE.masks("wall"))
    assert (board.cell("Res"), board.a1("Res")) == ((1, 4), "F4")


def test_what_was_understood_is_logged(load, caplog):
    with caplog.at_level(logging.INFO, "tilewright"):
        load("maze.csv", CSV)
    assert "read A1:E3 with wall q; floor blank; start U at A1; goal Res at E2;" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "cost"),
    [
        ("a.txt", "S9G\n111\n", 4),
        ("a.txt", "S2G\n...\n", 3),
        ("a.txt", " S 25  G\n20 20 20\n", 26),
        ("a.csv", "S;1,5;G\n9;9;9\n", 2.5),
    ],
)
def test_numbers_are_entry_costs(load, name, text, cost):
    assert tw.route(load(name, text), "S", "G", movement=FOUR_WAY).cost == cost


@pytest.mark.parametrize(("wall", "steps"), [(1, 4), ("0", 2)])
def test_zero_and_one_are_never_guessed(load, wall, steps):
    with raises_with_flags(r"could be wall or floor\. Add --wall [01] if"):
        load("maze.csv", "S,1,G\n0,0,0\n")
    board = load("maze.csv", "S,1,G\n0,0,0.0\n", wall=wall)
    assert tw.route(board, "S", "G", movement=FOUR_WAY).steps == steps


def test_a_legend_gives_symbols_any_meaning(load):
    legend = "f=forest,m=[monster] hills,a=start,X=floor,,=3"
    board = load("map.txt", "afm\nX,M\n", legend=legend, wall="M", layout="odd-r")
    assert board.grid.layout == "odd-r"
    assert board.markers == {"start": ((0, 0),), "monster": ((0, 2),)}
    assert [list(board.tile(cell).terrain) for cell in np.ndindex(2, 3)] == [
        *([], ["forest"], ["hills"]),
        *([], [], ["wall"]),
    ]
    assert board.tile((1, 1)).attributes == {"entry_cost": 3}


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.txt", "S..\n.#\n..G\n", {}, "Line 2 has 2 cells, but line 1 has 3"),
        ("a.txt", "S..\n\n..G\n", {}, "Line 2 has 0 cells"),
        ("a.csv", "U,,\n,,\n,Re", {}, "Line 3 has 2 cells"),
        ("a.csv", 'U,"q\n,Res\n', {}, "not valid CSV"),
        ("a.csv", "U,M\nM,Res\n", {}, r"'M' \(2 cells, first at B1\).*--wall M "),
        ("a.txt", "*****\n*S*G*\n*****\n", {}, r"--wall '\*'"),
        ("a.txt", "S 25 G\n2    2\n", {}, "25 could be one cell or 2"),
        ("a.txt", "Sgg\nggG\n", {}, r"'g' \(4 cells"),
        ("a.csv", "S,2\n-3,G\n", {}, "cost at A2 is '-3'"),
        ("a.csv", "S,NaN\n3,G\n", {}, "cost at B1 is 'NaN'"),
        ("a.csv", "S,1\n,G\n", {}, "of '1' .*--legend 1=floor"),
        ("a.csv", "1,2,3\nS,4,2\n2,5,G\n", {}, "along the top.*--range A2:C3"),
        ("a.csv", "3,2,\nS,4,2\n2,5,G\n", {}, "first row.*--range A2:C3"),
        ("a.csv", "\n \n", {}, "holds no cells"),
        ("a.csv", b"PK\x03\x04\x14\x00\x00\x00\x08\x00binary data", {}, "not text"),
        ("a.csv", CSV, {"range": "B2"}, "not a range"),
        ("a.csv", CSV, {"range": "K9:M12"}, "lies outside the file, which covers A1:E3"),
        ("a.csv", CSV, {"range": "A1:ZZZ999999"}, "too large"),
        ("a.csv", CSV, {"legend": "q=forrest"}, "unknown meaning 'forrest'"),
    ],
)
def test_what_cannot_be_read_safely_is_refused(load, name, text, options, message):
    with raises_with_flags(f"{name}: .*{message}"):
        load(name, text, **options)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TEXT.replace("#", "▓").replace(".", " "), "cp437"),
        (TEXT.replace("#", "×").replace(".", "·"), "cp1252"),
        ("Größe der Höhle\n" + TEXT, "cp1252"),
        ("┌──┬──┐\n│S │ G│\n┼  ┼  ┼\n│     │\n└──┴──┘\n", "cp437"),
    ],
)
def test_a_code_page_reads_as_its_text_does_and_is_named(load, caplog, text, encoding):
    caplog.set_level("INFO", "tilewright")
    assert load("a.txt", text.encode(encoding)) == load("b.txt", text)
    assert caplog.text.count(f"in the code page {encoding}") == caplog.text.count("code page") == 1


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_wide_text_whose_bytes_look_like_ascii(load, encoding):
    text = "♣♣♣♣♣♣♣♣\n♣♣♣♣♣♣♣♣\n"
    assert load("a.txt", text.encode(encoding)) == load("b.txt", text)


def test_an_error_names_a_code_page_that_may_be_its_cause(load):
    with pytest.raises(tw.InputError, match=r"meaning of .*taken to be in .*save it as UTF-8"):
        load("a.txt", TEXT.replace("#", "Ω").encode("cp1253"))


def test_a_map_past_the_limit_is_refused(load):
    with pytest.raises(tw.InputError, match="8,200 rows × 8,200 cols is too large"):
        load("huge.txt", (b"." * 8200 + b"\n") * 8200)
    with pytest.raises(tw.InputError, match="the limit is 67,108,864"):
        load("huge.csv", (b"," * 8200 + b"\n") * 8200)


def test_text_keeps_every_standard_area(tmp_path, caplog):
    areas = [name for name, terrain in tw.STANDARD_TERRAINS.items() if terrain.kind == "area"]
    board = tw.Board(tw.Grid(2, len(areas)))
    with board.edit() as edit:
        for col, name in enumerate(areas):
            edit.paint(name, (0, col))
        edit.mark("Res", (1, 0))
    tw.save(board, tmp_path / "board.txt")
    assert tw.load(tmp_path / "board.txt") == board
    assert not caplog.text


@pytest.mark.parametrize("name", ["level.txt", "level.csv"])
def test_a_saved_route_comes_back_as_a_marker(tmp_path, name):
    level = tw.generate("rogue", seed=1)
    route = tw.route(level, "start", "goal")
    tw.save(level, tmp_path / name, route)
    assert set(tw.load(tmp_path / name).markers["route"]) == set(route.cells[1:-1])


@pytest.mark.parametrize("symbol", "£¤Øß¦ÄÜ–€")
def test_a_western_symbol_is_the_one_that_the_user_names(load, symbol):
    text = "W;W;W;W\r\nW;S;[Åsa];W\r\nW;W;W;W\r\n".replace("W", symbol)
    board = load("a.csv", text.encode("cp1252"), wall=symbol)
    assert ((board.masks("wall") != 0).sum(), board.markers["Åsa"]) == (10, ((1, 2),))


def test_a_word_in_a_cell_keeps_its_accent(load):
    text = "Labyrinthe de l\u2019été;;;;\n;;;;\n#;#;#;#;#\n#;S;forêt;G;#\n#;#;#;#;#\n"
    assert load("a.csv", text.encode("cp1252"), legend="forêt=forest").masks("forest")[1, 2]


@pytest.mark.parametrize("plain", [False, True])
def test_box_characters_that_are_whole_cells_are_asked_about(load, plain):
    text = "╔═══════╗\n║S  ║   ║\n║ ║ ║ ║ ║\n║ ║   ║G║\n╚═══════╝\n"
    text = text.translate(str.maketrans("╔╗╚╝═║", "++++-|")) if plain else text
    with pytest.raises(tw.InputError, match=r"On line 3.*if each character is a cell") as asked:
        load("a.txt", text)
    (answer,) = message_of(asked.value).options
    board = load("a.txt", text, wall=answer.value)
    assert tw.route(board, "S", "G", movement=tw.Movement(diagonals="never")).steps == 12


@pytest.mark.parametrize("dot", ["•", "◎"])
def test_dots_that_ring_a_map_are_not_taken_for_a_route(load, dot):
    text = "#######\n#S.#.G#\n#..#..#\n#.....#\n#######\n"
    with raises_with_flags(f"--wall '{dot}'"):
        load("a.txt", text.replace("#", dot))
    assert load("a.txt", text.replace("#", dot), wall=dot) == load("b.txt", text)


def test_a_stand_in_for_the_route_is_unknown_where_the_encoding_needs_none(load):
    text = "■■■■■■\n■S◎.G■\n■....■\n■■■■■■\n"
    with raises_with_flags("meaning of '◎'"):
        load("a.txt", text)
    assert load("a.txt", text.encode("cp932")).markers["route"] == ((1, 2),)
    assert load("a.txt", text.encode("cp932"), wall="◎").masks("wall")[1, 2]


@pytest.mark.parametrize("marker", ["[100%beef]", "[%ED%open%80]"])
def test_a_marker_whose_percent_signs_spell_no_text_is_named_in_the_error(load, marker):
    with pytest.raises(tw.InputError, match="first at C1") as in_a_cell:
        load("a.csv", f"S,.,{marker}\n#,.,G\n")
    with pytest.raises(tw.InputError, match="unknown meaning") as in_a_legend:
        load("a.csv", "S,.,q\n#,.,G\n", legend=f"q={marker}")
    assert marker in str(in_a_cell.value)
    assert marker in str(in_a_legend.value)
