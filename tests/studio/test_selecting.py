"""Selecting, moving and pasting, and that any action can be refused, undone and recovered."""

import random

import numpy as np
import pytest

import tilewright as tw
from tests.support.studio import Session, blank
from tests.support.tiled import layer, tmx
from tilewright.editor.document import Document
from tilewright.editor.tools import TOOLS
from tilewright.grid import LAYOUTS


def test_what_a_selection_passes_over_is_not_lost(tmp_path):
    session = Session(tmp_path, blank(3, 9))
    session.use("brush", (1, 0), (1, 1), terrain="forest")
    session.use("brush", (1, 4), terrain="hills")
    before = session.board.copy()
    session.select((1, 0), (1, 1))
    session.move((1, 0), (1, 4))
    session.move((1, 4), (1, 7))
    assert session.text()[1] == "....∩..♣♣"
    session.send("undo")
    assert session.board == before
    assert session.frame("selection")["selection"]["window"] == (1, 0, 2, 2)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_full_turn_or_two_mirrors_come_home(tmp_path, layout):
    board = (
        tw.generate("world", seed=3, rows=20, cols=24, layout=layout)
        if layout != "square"
        else tw.generate("crypt", seed=3)
    )
    session = Session(tmp_path, board)
    session.select((8, 9), (11, 15))
    session.move((8, 9), (9, 10))
    moved = session.board.copy()
    for actions in (["turn"] * (6 if board.grid.is_hex else 4), ["mirror"] * 2, ["flip"] * 2):
        for count, action in enumerate(actions, start=1):
            session.act(action)
            assert (session.board == moved) == (count == len(actions))


def test_turn_mirror_and_flip_go_the_ways_that_they_say(tmp_path):
    session = Session(tmp_path, blank(3, 3))
    session.use("brush", (0, 0), (0, 1), terrain="water")
    session.select((0, 0), (2, 2))
    for action, rows in [
        ("turn", "..~/..~/..."),
        ("mirror", "~../~../..."),
        ("flip", ".../~../~.."),
    ]:
        session.act(action)
        assert "/".join(session.text()) == rows


def test_each_click_selects_the_next_thing_down_and_a_thing_moves_alone(tmp_path):
    session = Session(tmp_path, blank(8, 8, fill="wall"))
    session.use("room", (1, 1), (6, 6))
    session.use("furniture", (3, 3), choice="rug")
    session.use("marker", (3, 3), marker="monster")
    session.send("set_attribute", cell=(3, 3), name="monster", value="rat")
    session.send("choose")
    kinds = []
    for _ in range(5):
        session.select((3, 3))
        kinds.append(session.frame("selection")["selection"]["kind"])
    assert kinds == ["marker", "furniture", "room", "area", "marker"]
    session.move((3, 3), (6, 6))
    tiles = [session.board.tile(cell)[2:] for cell in ((3, 3), (6, 6))]
    assert tiles == [({"furniture": "rug"}, ()), ({"monster": "rat"}, ("monster",))]
    with pytest.raises(tw.InputError, match="can be walked on"):
        session.move((6, 6), (7, 7))
    assert session.board.markers["monster"] == ((6, 6),)


def test_a_copied_room_is_pasted_whole_also_into_another_map(tmp_path):
    session = Session(tmp_path, blank(8, 16, fill="wall"))
    session.use("room", (1, 1), (3, 3))
    session.describe(name="Cell", note="Damp", is_dark=True)
    session.use("marker", (1, 1), marker="start")
    session.use("furniture", (3, 3), choice="urn")
    session.select((2, 2))
    session.act("copy")
    session.act("paste", (4, 10))
    board = session.board
    assert [(each.name, each.note, each.cells[0]) for each in board.rooms] == [
        ("Cell", "Damp", (1, 1)),
        ("Cell", "Damp", (3, 9)),
    ]
    assert board.tile((5, 11)).attributes == {"dark": True, "furniture": "urn"}
    assert board.markers["start"] == ((1, 1),)
    session.document.replace_board(blank(8, 16), session.document.origin)
    session.act("paste", (0, 0))
    assert session.text()[:2] == ["#####...........", "#S..#..........."]


def test_a_moved_box_of_a_tiled_map_takes_its_tiles(tmp_path):
    (tmp_path / "own.tmx").write_text(tmx(layer("2,1,1,1,1,1"), '<tile id="1" type="wall"/>'))
    session = Session(tmp_path, name="own.tmx")
    session.select((0, 0))
    session.move((0, 0), (1, 2))
    tw.save(session.board, tmp_path / "moved.tmx")
    back = tw.load(tmp_path / "moved.tmx")
    (tiles,) = (back.attribute(name).tolist() for name in back.attribute_names)
    assert (tiles, np.argwhere(back.masks("wall")).tolist()) == ([[0, 1, 1], [1, 1, 2]], [[1, 2]])


def test_tiles_are_pasted_only_where_their_numbers_mean_the_same(tmp_path):
    same = tmx(layer("2,1,1,1,1,1"))
    for name, text in {
        "a": same,
        "b": same,
        "c": same.replace('firstgid="1" name="', 'firstgid="1" name="other '),
    }.items():
        (tmp_path / f"{name}.tmx").write_text(text)
    session = Session(tmp_path, name="a.tmx")
    session.select((0, 0))
    session.act("copy")
    session.document.replace_board(tw.load(tmp_path / "b.tmx"), session.document.origin)
    session.act("paste", (1, 1))
    assert session.board.attribute(session.board.attribute_names[0]).tolist() == [
        [2, 1, 1],
        [1, 2, 1],
    ]
    session.document.replace_board(tw.load(tmp_path / "c.tmx"), session.document.origin)
    with pytest.raises(tw.InputError, match="other tilesets"):
        session.act("paste", (1, 1))


def test_a_refused_move_leaves_the_selection_floating(tmp_path):
    session = Session(tmp_path, blank(6, 24, fill="wall"))
    session.use("room", (1, 19), (3, 21))
    session.use("place", (2, 7), choice="ruin")
    session.use("room", (1, 1), (3, 3))
    session.move((2, 2), (2, 7))
    with pytest.raises(tw.InputError, match="overlap"):
        session.move((2, 7), (2, 19))
    session.move((2, 7), (2, 13))
    assert [each.cell for each in session.board.places] == [(2, 7)]


def random_action(session, rng):
    def cell():
        return tuple(map(rng.randrange, session.board.shape))

    kind = rng.choice(["tool"] * 5 + ["select", "select", "move", "act", "act", "describe"])
    if kind == "tool":
        tool = rng.choice(list(TOOLS))
        choices = {
            "door": ["door", "secret_door"],
            "furniture": ["table", "urn", "trap"],
            "place": ["ruin"],
        }
        session.use(
            tool,
            *[cell() for _ in range(rng.choice([1, 2]))],
            terrain=rng.choice(
                ["wall", "open", "open", "water", "forest", "road", "river", "fence"]
            ),
            choice=rng.choice(choices.get(tool, ["Ur", ""])),
            marker=rng.choice(["start", "goal", "gold"]),
        )
    elif kind == "select":
        session.select(*[cell() for _ in range(rng.choice([1, 1, 2]))])
    elif kind == "move":
        session.move(cell(), cell(), walls=rng.choice([[], [], [1], [0, 3]]))
    elif kind == "act":
        session.act(
            rng.choice(["copy", "cut", "paste", "paste", "turn", "mirror", "hide", "show"]), cell()
        )
    elif session.frame("selection")["selection"]:
        session.describe(name=rng.choice(["Ash", "", "Elm"]), note="A note")


@pytest.mark.parametrize(
    "seed", [0, 1, 2, 3, *(pytest.param(n, marks=pytest.mark.long) for n in range(4, 24))]
)
def test_any_action_is_refused_whole_or_can_be_undone_and_recovered(tmp_path, seed):
    rng, layout = random.Random(seed), ("square", "even-q", "square", "odd-r")[seed % 4]
    first = blank(12, 14, layout, "wall" if seed % 8 < 2 else "open")
    session, made = Session(tmp_path, first), 0
    for _ in range(100):
        before = session.board.copy()
        try:
            random_action(session, rng)
        except tw.InputError:
            assert session.board == before
        made += session.board != before
        list(session.frames())
        assert not [
            each for each in tw.check(session.board) if each.kind in ("area-mask", "one-sided-link")
        ]
    assert made > 20
    recovered, is_whole = Document.replay(session.document.journal.unsaved_work(), None)
    assert is_whole
    assert recovered.board == session.board
    tw.save(session.board, tmp_path / "saved.twmap")
    assert tw.load(tmp_path / "saved.twmap") == session.board
    while session.document.can_undo:
        session.send("undo")
    assert session.board == first
