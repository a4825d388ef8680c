"""Dungeons by hand: rooms, corridors, doors, furniture, locks and secrets."""

import random
from contextlib import suppress

import numpy as np
import pytest

import tilewright as tw
from tests.support.studio import Session, blank
from tilewright.drawing import usual_style
from tilewright.studio.problems import find_problems

FOUR_WAY = tw.Movement(diagonals="never")


@pytest.fixture
def two_rooms(tmp_path):
    session = Session(tmp_path, blank(9, 16, fill="wall"))
    session.use("room", (1, 1), (3, 4))
    session.use("room", (4, 10), (7, 14))
    session.use("corridor", (2, 3), (5, 11))
    return session


def drawn(session):
    """The terrain and the markers, without the numbers of rooms."""
    board = session.board.copy()
    with board.edit() as edit:
        edit.set_rooms([])
    return tw.render_text(board).replace(" ", "").splitlines()


def doors_of(board, kind="door"):
    return [tuple(cell) for cell in np.argwhere(board.masks(kind)).tolist()]


def test_a_corridor_goes_through_walls_with_one_bend(two_rooms):
    route = tw.route(two_rooms.board, (2, 3), (5, 11), movement=FOUR_WAY)
    dug = doors_of(two_rooms.board, "corridor")
    assert route.steps == 11
    assert set(dug) <= set(route.cells)
    assert len({row for row, _ in dug} | {-col for _, col in dug}) == len(dug) + 1


@pytest.mark.parametrize("layout", ["square", "even-q", "odd-r"])
@pytest.mark.parametrize("fill", ["wall", "open"])
def test_rooms_stay_joined_however_they_are_moved_turned_and_resized(tmp_path, layout, fill):
    session, rng = Session(tmp_path, blank(24, 30, layout, fill)), random.Random(layout + fill)
    for number, (top, left) in enumerate([(2, 2), (3, 20), (15, 10)]):
        session.use("room", (top, left), (top + 3, left + 4))
        session.describe(name=f"Room {number}")
    session.use("corridor", (4, 4), (5, 22))
    session.use("corridor", (4, 4), (17, 12))
    session.use("door", (4, 7), choice="door")
    made = 0
    for _ in range(14):
        cell = rng.choice(session.board.rooms).cells[5:][0:1] or session.board.rooms[0].cells
        session.send("choose")
        session.select(cell[0])
        to = cell[0].row + rng.randint(-3, 3), cell[0].col + rng.randint(-3, 3)
        to = min(max(to[0], 0), 23), min(max(to[1], 0), 29)
        try:
            match rng.choice(["move", "move", "turn", "resize"]):
                case "turn":
                    session.act("turn")
                case kind:
                    session.move(cell[0], to, walls=[rng.randrange(4)] if kind == "resize" else [])
            made += 1
        except tw.InputError:
            continue
        board = session.board
        assert [room.name for room in board.rooms] == ["Room 0", "Room 1", "Room 2"]
        assert tw.check(board, movement=FOUR_WAY) == [], "\n".join(drawn(session))
    assert made > 7


def test_a_moved_room_takes_its_doors_and_contents_and_leaves_no_stump(two_rooms):
    session = two_rooms
    (door,) = [cell for cell in doors_of(session.board, "corridor") if cell in ((2, 5), (4, 3))]
    session.use("door", door, choice="door")
    session.use("door", (2, 0), choice="secret_door")
    session.use("furniture", (1, 1), choice="chest")
    session.select((3, 2))
    session.move((3, 2), (4, 3))
    board = session.board
    assert board.rooms[0].outline == tw.Outline.rectangle(2, 2, 3, 4)
    assert (doors_of(board), doors_of(board, "secret_door")) == (
        [(door[0] + 1, door[1] + 1)],
        [(3, 1)],
    )
    assert board.tile((2, 2)).attributes == {"furniture": "chest"}
    way = tw.route(board, (3, 3), (5, 11), movement=FOUR_WAY).cells
    assert set(doors_of(board, "corridor")) <= set(way)


def test_a_door_goes_with_the_wall_that_is_dragged(tmp_path):
    session = Session(tmp_path, blank(7, 16, fill="wall"))
    session.use("room", (1, 1), (5, 4))
    session.use("room", (1, 12), (5, 14))
    session.use("corridor", (3, 2), (3, 13))
    session.use("door", (3, 5), choice="door")
    session.use("lock", (3, 5))
    session.select((1, 1))
    for start, end, row in [(4, 7, "#.......±:::...#"), (7, 2, "#..±::::::::...#")]:
        session.move((1, start), (1, end), walls=[1])
        assert session.board.markers["lock:1"] == ((3, end + 1),)
        terrain = (session.board.tile((3, col)).terrain or ["open"] for col in range(16))
        assert "".join(tw.STANDARD_TERRAINS[list(each)[-1]].glyph for each in terrain) == row
    with pytest.raises(tw.InputError, match="cannot pass another wall"):
        session.move((1, 2), (1, 0), walls=[1])


def test_a_deleted_room_takes_its_corridor_along(two_rooms):
    two_rooms.select((5, 12))
    two_rooms.act("delete")
    assert np.count_nonzero(two_rooms.board.masks("wall") == 0) == 12
    assert len(two_rooms.board.rooms) == 1


def test_a_room_that_is_filled_with_wall_is_gone(two_rooms):
    two_rooms.use("fill", (1, 1), terrain="wall")
    assert [room.outline.window[:2] for room in two_rooms.board.rooms] == [(4, 10)]
    two_rooms.use("room", (1, 2), (4, 6))
    assert len(two_rooms.board.rooms) == 2


def test_a_room_grows_by_a_box_that_overlaps_it_but_never_into_another(two_rooms):
    two_rooms.use("room", (3, 1), (6, 2))
    assert [room.outline.area for room in two_rooms.board.rooms] == [18, 20]
    with pytest.raises(tw.InputError, match="Corridor tool"):
        two_rooms.use("room", (2, 2), (5, 12))


def test_a_notch_leaves_no_marker_in_the_rock(two_rooms):
    two_rooms.use("marker", (7, 14), marker="gold")
    two_rooms.stroke(np.add(two_rooms.geometry.center((7, 14)), 14).tolist(), tool="room")
    assert "wall" in two_rooms.board.tile((7, 14)).terrain
    assert not two_rooms.board.markers


def test_a_corridor_that_stops_just_short_of_a_room_reaches_it(tmp_path):
    session = Session(tmp_path, blank(7, 16, fill="wall"))
    session.use("room", (1, 1), (5, 3))
    session.use("room", (1, 12), (5, 14))
    session.use("corridor", (3, 5), (3, 10))
    assert doors_of(session.board, "corridor") == [(3, col) for col in range(4, 12)]


def test_a_door_finds_its_wall(tmp_path):
    session = Session(tmp_path, blank(9, 12, fill="wall"))
    session.use("room", (1, 1), (7, 5))
    session.use("room", (1, 7), (3, 10))
    session.use("rectangle", (5, 6), (6, 10), terrain="corridor")
    session.use("door", (2, 5), choice="door")  # from within the room
    session.use("door", (5, 8), choice="door")  # across a wide passage
    assert doors_of(session.board) == [(2, 6), (5, 8), (6, 8)]
    session.use("door", (6, 8), choice="door")
    assert doors_of(session.board) == [(2, 6)]
    with pytest.raises(tw.InputError, match="no wall for a door"):
        session.use("door", (4, 3), choice="door")


def test_furniture_stands_against_a_wall_and_never_in_one(two_rooms):
    two_rooms.use("furniture", (4, 13), choice="shelf")
    two_rooms.use("furniture", (6, 14), choice="table")
    pieces = two_rooms.board.attribute("furniture")
    assert np.argwhere(pieces == "shelf").tolist() == [[4, 12], [4, 13], [4, 14]]
    assert np.argwhere(pieces == "table").tolist() == [[5, 14], [6, 14], [7, 14]]
    with pytest.raises(tw.InputError, match="no room for the fountain"):
        two_rooms.use("furniture", (0, 0), choice="fountain")
    two_rooms.use("furniture", (4, 12), choice="shelf")
    assert "shelf" not in two_rooms.board.attribute("furniture")


def test_the_usual_style_follows_rooms_and_furniture(tmp_path):
    session = Session(tmp_path, blank(9, 9))
    session.send("view", box=[0, 0, 288, 288], zoom=1)
    assert session.frame("level")["mapStyle"] == "plain"
    session.use("room", (2, 2), (5, 5))
    assert session.frame("level")["mapStyle"] == "ink"
    session.send("undo")
    session.use("furniture", (4, 4), choice="table")
    assert session.frame("level")["mapStyle"] == usual_style(session.board) == "ink"


def test_a_lock_comes_with_its_key_and_the_problems_say_what_is_wrong(two_rooms):
    session, door = two_rooms, doors_of(two_rooms.board, "corridor")[2]

    def problems():
        return [(each["cell"], each["words"]) for each in find_problems(session.board)]

    session.use("marker", (1, 1), marker="start")
    session.use("door", door, choice="door")
    session.use("lock", door)
    assert problems() == [(door, "Lock 1 has no key. With the Lock tool, click where it lies.")]
    session.use("lock", (7, 14))
    assert problems() == [((7, 14), "Key 1 cannot be reached while its door is locked. Move it.")]
    session.use("lock", (3, 4))
    assert (problems(), session.board.markers["key:1"]) == ([], ((3, 4),))
    session.use("lock", door)
    assert (list(session.board.markers), doors_of(session.board)) == (["start"], [door])
    session.use("brush", door, terrain="wall")
    assert problems() == [((4, 10), "Room 2 cannot be reached. Dig a corridor to it.")]


@pytest.mark.parametrize("what", ["room", "door", "corridor", "chest", "stairs", "place", "goal"])
def test_one_switch_hides_anything_from_the_players_and_shows_it_again(two_rooms, what):
    session, passage = two_rooms, doors_of(two_rooms.board, "corridor")
    session.use("marker", (1, 1), marker="start")
    session.use("marker", (7, 11), marker="goal")
    session.use("door", passage[1], choice="door")
    session.use("lock", passage[1])
    session.use("furniture", (6, 12), choice="chest")
    session.use("furniture", (5, 13), choice="stairs_down")
    session.use("place", (7, 13), choice="shrine")
    cell = {"room": (4, 14), "door": passage[1], "corridor": passage[3], "chest": (6, 12)}
    cell = (cell | {"stairs": (5, 13), "place": (7, 13), "goal": (7, 11)})[what]

    def seen():
        board = tw.players_version(session.board)
        return board.tile(cell), [each for each in board.places if each.cell == cell]

    before, open_to_view = session.board.copy(), seen()
    session.use("secret", cell)
    tile, places = seen()
    assert (tile, places) != open_to_view
    assert (set(tile.terrain) - {"wall"}, tile.attributes, tile.markers, places) == (
        set(),
        {},
        (),
        [],
    )
    session.use("secret", cell)
    assert session.board == before


@pytest.mark.parametrize("has_door", [False, True])
def test_a_secret_room_stays_secret_however_it_is_changed(tmp_path, has_door):
    session, rng = Session(tmp_path, blank(20, 28, fill="wall")), random.Random(has_door)
    session.use("room", (2, 2), (5, 6))
    session.use("room", (9, 15), (13, 20))
    session.use("marker", (2, 2), marker="start")
    session.use("corridor", (4, 5), (11, 17))
    if has_door:
        session.use("door", (11, 14), choice="door")
    session.use("secret", (11, 17))
    for _ in range(25):
        cell = rng.choice(session.board.rooms[1].cells)
        to = np.clip(np.add(cell, (rng.randint(-2, 2), rng.randint(-2, 2))), 0, (19, 27)).tolist()
        session.send("choose")
        session.select(cell)
        with suppress(tw.InputError):
            session.move(cell, to, walls=rng.choice([[], [0], [3]]))
        rock = tw.players_version(session.board).masks("wall")
        assert rock[session.board.rooms[1].cells.indices].all(), "\n".join(drawn(session))


def drain_a_channel(session):
    session.use("brush", (4, 5), (4, 6), terrain="water")
    session.use("fill", (4, 5), terrain="open")


def paste_floor(session):
    session.select((5, 2), (5, 4))
    session.act("copy")
    session.act("paste", (4, 5))


WAYS_THROUGH_A_WALL = {
    "brush": lambda session: session.use("brush", (4, 4), (4, 6), terrain="open"),
    "rectangle": lambda session: session.use("rectangle", (2, 4), (5, 6), terrain="open"),
    "fill": drain_a_channel,
    "erase": lambda session: session.use("erase", (4, 4), (4, 6)),
    "new room": lambda session: session.use("room", (3, 5), (5, 6)),
    "wider room": lambda session: session.use("room", (3, 3), (5, 6)),
    "paste": paste_floor,
}


@pytest.mark.parametrize("way", WAYS_THROUGH_A_WALL)
def test_no_tool_digs_a_secret_room_open(tmp_path, way):
    session = Session(tmp_path, blank(10, 14, fill="wall"))
    session.use("room", (1, 1), (8, 4))
    session.use("marker", (1, 1), marker="start")
    session.use("room", (2, 7), (8, 11))
    session.use("corridor", (8, 3), (8, 8))
    session.use("secret", (4, 9))
    session.send("choose")
    WAYS_THROUGH_A_WALL[way](session)
    assert not session.board.masks("wall")[4, 5:7].any()
    assert tw.players_version(session.board).masks("wall")[2:9, 7:12].all()


def test_a_secret_goes_with_the_goal_and_stays_with_a_passage(two_rooms):
    session, passage = two_rooms, doors_of(two_rooms.board, "corridor")[3]
    session.use("marker", (1, 1), marker="start")
    session.use("marker", (3, 4), marker="goal")
    session.act("hide")
    session.move((3, 4), (2, 2))
    session.use("marker", (1, 3), marker="goal")
    assert np.argwhere(session.board.has_attribute("secret")).tolist() == [[1, 3]]
    session.use("secret", passage)
    session.use("furniture", passage, choice="web")
    session.use("furniture", passage, choice="web")
    assert session.board.tile(passage).attributes == {"secret": True}


def test_a_room_that_is_made_secret_first_stays_so_as_it_grows_and_gains_ways_in(tmp_path):
    session = Session(tmp_path, blank(14, 20, fill="wall"))
    session.use("room", (1, 1), (10, 4))
    session.use("marker", (1, 1), marker="start")
    session.use("room", (2, 12), (5, 15))
    session.act("hide")
    for change in (
        lambda: session.move((5, 13), (9, 13), walls=[2]),
        lambda: session.use("corridor", (8, 3), (8, 13)),
        lambda: session.use("corridor", (3, 3), (3, 13)),
        lambda: session.use("room", (5, 13), (6, 6)),
        lambda: session.use("door", (5, 5), choice="door"),
    ):
        change()
        assert tw.players_version(session.board).masks("wall")[:, 5:].all()
    session.select((4, 14))
    session.act("show")
    assert not tw.players_version(session.board).masks("wall")[4, 14]


@pytest.mark.parametrize("layout", ["odd-r", "even-q"])
def test_a_door_fits_anywhere_along_a_passage_of_hexes(tmp_path, layout):
    session = Session(tmp_path, blank(19, 23, layout, "wall"))
    session.use("room", (2, 2), (6, 7))
    session.use("room", (11, 14), (16, 20))
    session.use("corridor", (4, 5), (13, 16))
    for cell in doors_of(session.board, "corridor")[1:-1]:
        session.use("door", cell, choice="door")
        assert doors_of(session.board) == [cell]
        session.send("undo")


def test_furniture_stays_in_view_among_woods_and_in_any_style(tmp_path):
    session = Session(tmp_path, blank(9, 9))
    session.use("furniture", (1, 1), choice="well")
    session.use("rectangle", (3, 0), (8, 8), terrain="forest")
    assert usual_style(session.board) == "ink"
    session.send("view", box=[0, 0, 288, 288], zoom=1, style="plain")
    assert session.frame("markers")["markers"] == [{"name": "well", "center": (48, 48)}]
