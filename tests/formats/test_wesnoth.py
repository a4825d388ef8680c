"""Maps of Battle for Wesnoth."""

import json

import numpy as np
import pytest

import tilewright as tw
from tilewright.cli.app import main

FORD = """\
Gg, Gg,     Gg,    Wo,      Gg,   Gg,   Gg
Gg, 1 Kh,   Re,    Wo,      Gg^Fp, Hh^Fds, Gg
Gg, Gg^Vh,  Re,    Wo^Bw\\, Re,   Mm,   Gg
Gg, Aa,     Ss,    Wo,      Dd,   2 Ke, Gg
Gg, Gg,     Gg,    Wo,      Gg,   Gg,   Gg
"""


def load(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "ford.map").write_bytes(text.encode(encoding))
    return tw.load(tmp_path / "ford.map", **options)


def test_a_map_loses_its_border_and_keeps_its_starts_and_codes(tmp_path):
    board = load(tmp_path, FORD)
    assert (board.shape, board.grid.layout) == ((3, 5), "odd-q")
    assert dict(board.markers) == {"player1": ((0, 0),), "player2": ((2, 4),)}
    assert board.attribute("wesnoth_code")[0].tolist() == ["Kh", "Re", "Wo", "Gg^Fp", "Hh^Fds"]
    assert set(board.tile((0, 4)).terrain) == {"hills", "forest"}
    assert set(board.tile((1, 0)).terrain) == {"urban"}
    assert tw.check(board) == []


def test_a_bridge_joins_the_hexes_at_its_ends(tmp_path):
    board = load(tmp_path, FORD)
    assert board.grid.sides(int(board.masks("road")[1, 2])) == {"NW", "SE"}
    assert (1, 2) in tw.route(board, "player1", "player2").cells
    with pytest.raises(tw.NoRoute):
        tw.route(load(tmp_path, FORD.replace("^Bw\\", "")), "player1", "player2")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("border_size=1\nusage=map\n\n" + FORD, "utf-8"),
        (FORD.replace("\n", "\r\n") + "\r\n", "utf-8-sig"),
        (FORD.replace(", ", ",\t"), "utf-16"),
        ("\n" + FORD.replace("\n", ",\n"), "utf-8"),
    ],
)
def test_every_way_of_saving_reads_alike(tmp_path, text, encoding):
    assert load(tmp_path, text, encoding) == load(tmp_path, FORD)


@pytest.mark.parametrize(("name", "steps"), [("rubble-on-wall", None), ("bridge-sideways", 2)])
def test_rubble_opens_no_wall_and_a_bridge_is_entered_from_any_side(checkout, name, steps):
    route = tw.wave(
        tw.load(checkout / f"tests/formats/samples/{name}.map"), "player1", "player2"
    ).route
    assert (route and route.steps) == steps


def test_a_bridge_with_ground_only_at_its_ends_keeps_what_it_spans(tmp_path):
    text = "Xu, Xu, Xu\nXu, Gg, Xu\nXu, Qxu^Bh|, Xu\nXu, Gg, Xu\nXu, Xu, Xu"
    assert set(load(tmp_path, text).tile((1, 0)).terrain) == {"chasm", "road"}


@pytest.mark.parametrize("text", [FORD, "type octile\nheight 1\nwidth 3\nmap\n.TS\n"])
def test_a_map_that_we_could_not_write_again_is_not_saved_over(tmp_path, text):
    with pytest.raises(tw.InputError, match=r"would destroy the (border|letters S, T)"):
        tw.save(load(tmp_path, text), tmp_path / "ford.map")
    assert (tmp_path / "ford.map").read_text() == text


def test_an_unknown_overlay_is_mentioned(tmp_path, caplog):
    with caplog.at_level("INFO", "tilewright"):
        load(tmp_path, FORD.replace("Aa", "Aa^Qq").replace("Dd", "Dd^Edp"))
    assert "overlays ^Qq as decoration" in caplog.text


def test_labels_need_not_be_numbers(tmp_path):
    board = load(tmp_path, FORD.replace("2 Ke", "lake 3 Ww"))
    assert board.markers["lake"] == board.markers["player3"] == ((2, 4),)


def test_codes_of_a_campaigns_own_are_asked_about(tmp_path):
    text = FORD.replace("Ss", "Zs").replace("Mm", "Gg^Yk")
    with pytest.raises(tw.InputError, match=r"Line 3, cell 6.*Gg\^Yk, Zs.*legend="):
        load(tmp_path, text)
    board = load(tmp_path, text, legend="Zs=marsh", wall="^Yk")
    assert (set(board.tile((2, 1)).terrain), set(board.tile((1, 4)).terrain)) == (
        {"marsh"},
        {"wall"},
    )


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (FORD.replace("Aa, ", ""), {}, "Line 4 has 6 cells, and most have 7"),
        (FORD.replace("Ss", "swamp"), {}, "Line 4, cell 3: 'swamp' is not a terrain code"),
        (FORD.replace("Ss", ""), {}, "Line 4, cell 3: '' is not"),
        ("Gg, Gg\nGg, Gg\n", {}, "nothing inside its border"),
        ("border_size=1\nusage=map\n", {}, "nothing inside its border"),
        (FORD, {"layout": "even-q"}, "leave out layout="),
    ],
)
def test_a_bad_map_is_refused(tmp_path, text, options, message):
    with pytest.raises(tw.InputError, match=message):
        load(tmp_path, text, **options)


def test_a_trip_runs_between_the_first_two_players(tmp_path, capsys):
    load(tmp_path, FORD)
    assert main(["route", str(tmp_path / "ford.map"), "--json"]) == 0
    cells = json.loads(capsys.readouterr().out)["cells"]
    assert (cells[0], cells[-1]) == ([0, 0], [2, 4])


def is_walkable(code, table):
    """By the game's own table: not deep water, chasm, wall or void."""
    base, _, overlay = code.partition("^")
    if code == "_off^_usr":
        return False
    entry = table.get(code) or table.get(f"^{overlay}", table[base])
    kinds = [kind for kind in entry["mvt_type"] if kind not in "+-"]
    verdicts = [
        is_walkable(base, table)
        if kind == "_bas"
        else kind not in ("Wdt", "Xt", "Qt", "^_fme", "^_s")
        for kind in kinds
    ]
    return all(verdicts) if "-" in entry["mvt_type"] else any(verdicts)


def test_every_overlay_on_every_kind_of_base_is_passable_as_in_the_game(corpus, tmp_path):
    table = json.loads((corpus / "wesnoth" / "terrain_db.json").read_text())
    bases = [code for code in table if "^" not in code and not code.startswith("_")]
    overlays = ["", *(code for code in table if code.startswith("^"))]
    codes = [[base + overlay for overlay in overlays] for base in bases]
    rows = np.pad(np.array(codes), 1, constant_values="Gg").tolist()
    board = load(tmp_path, "\n".join(map(", ".join, rows)))
    walkable = np.array([[is_walkable(code, table) for code in row] for row in codes])
    assert np.array(codes)[tw.Router(board).free_cells() != walkable].tolist() == []
    assert_every_step_is_open(board, walkable)


def assert_every_step_is_open(board, walkable):
    router = tw.Router(board)
    for cell in map(tuple, np.argwhere(walkable & (board.masks("road") != 0)).tolist()):
        for other in board.grid.neighbors(cell):
            assert not walkable[other] or router.step_cost(other, cell) < np.inf, (other, cell)


@pytest.mark.long
def test_real_maps_load_route_and_draw(corpus):
    table = json.loads((corpus / "wesnoth" / "terrain_db.json").read_text())
    paths = sorted((corpus / "wesnoth").glob("*.map"))
    assert len(paths) >= 10
    for path in paths:
        board = tw.load(path)
        assert tw.check(board) == []
        codes, which = np.unique(board.attribute("wesnoth_code"), return_inverse=True)
        walkable = np.array([is_walkable(code, table) for code in codes.tolist()])[which]
        walkable = walkable.reshape(board.shape)  # which NumPy 1 leaves flat
        router, plain = tw.Router(board), tw.Router(walkable, layout="odd-q")
        assert np.array_equal(router.free_cells(), walkable), path.name
        assert_every_step_is_open(board, walkable)
        starts = [cells[0] for name, cells in board.markers.items() if name.startswith("player")]
        assert len(starts) >= 2
        ours, theirs = router.field(starts[1]), plain.field(starts[1])
        assert [start in ours for start in starts] == [start in theirs for start in starts]
        assert len(tw.render(board, scale=0.1, window=(0, 0, 200, 200)).getcolors(2**16)) > 50
