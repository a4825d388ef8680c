"""The players' view and the fog."""

import numpy as np
import pytest

import tilewright as tw
from tests.support.studio import Session, blank


@pytest.fixture
def crypt(tmp_path):
    """The party's room, a door to the next, and a secret door to the third."""
    session = Session(tmp_path, blank(7, 17, fill="wall"))
    for left in (1, 7, 13):
        session.use("room", (1, left), (5, left + (4 if left < 13 else 2)))
    session.use("door", (3, 6), choice="door")
    session.use("door", (3, 12), choice="secret_door")
    session.use("marker", (3, 1), marker="start")
    session.use("marker", (2, 2), marker="monster")
    session.use("furniture", (4, 4), choice="trap")
    return session


def revealed_cols(session):
    return np.flatnonzero(session.board.attribute("revealed")[3]).tolist()


def players_pixels(session, **view):
    width, height = session.geometry.size
    session.send("view", box=[0, 0, width, height], zoom=1, for_players=True, **view)
    session.sheet = getattr(session, "sheet", np.zeros((height, width, 4), np.uint8))
    return session.pixels(session.sheet)[..., :3]


def exported(board, *results, **options):
    return np.asarray(tw.render(board, *results, for_players=True, frame=False, **options))


def test_the_players_view_is_the_players_picture_through_every_change(crypt):
    board = crypt.board
    assert np.array_equal(players_pixels(crypt), exported(board))
    assert np.array_equal(
        players_pixels(crypt, public=["trap", "gone"]), exported(board, public=["trap"])
    )
    crypt.use("reveal", (3, 3), (3, 8), size=2)
    assert np.array_equal(
        players_pixels(crypt), exported(board, tw.Fog(board.attribute("revealed")))
    )
    crypt.use("party", (3, 3), radius=9)
    fog = tw.Fog(tw.visible(board, (3, 3), 9), board.attribute("revealed"))
    assert np.array_equal(players_pixels(crypt), exported(board, fog, public=["party"]))
    assert crypt.frame("level")["isPrivate"]


def test_the_partys_sight_lifts_the_fog_and_stops_at_doors_until_they_are_opened(crypt):
    crypt.use("party", (3, 3), radius=20)
    assert revealed_cols(crypt) == list(range(7))
    crypt.use("open_door", (3, 6))
    assert revealed_cols(crypt) == list(range(13))
    crypt.use("party", (3, 12), radius=20)  # no one walks through a door that is shut
    assert crypt.board.markers["party"] == ((3, 3),)
    crypt.use("open_door", (3, 12))
    assert revealed_cols(crypt) == list(range(17))
    crypt.use("cover", (3, 14), size=2)
    assert revealed_cols(crypt) == [*range(13), 16]
    crypt.send("set_fog", is_on=True)
    assert revealed_cols(crypt) == []
    crypt.send("set_fog", is_on=False)
    assert "revealed" not in crypt.board.attribute_names


def test_the_party_does_not_see_down_a_secret_passage(tmp_path):
    session = Session(tmp_path, blank(5, 12, fill="wall"))
    session.use("room", (1, 1), (3, 3))
    session.use("line", (2, 4), (2, 10), terrain="corridor")
    session.use("marker", (1, 1), marker="start")
    session.use("secret", (2, 4))
    session.use("party", (2, 2))
    assert np.flatnonzero(session.board.attribute("revealed")[2]).max() == 4


def test_with_no_way_in_the_players_view_is_blank_and_says_why(crypt):
    crypt.use("marker", (3, 1), marker="start")
    crypt.send("view", box=[0, 0, 544, 224], zoom=1, for_players=True)
    frames = list(iter(crypt.client.next_frame, None))
    (error,) = (each.header["words"] for each in frames if each.header["type"] == "error")
    assert "on which side the players come in" in error
    pixels = b"".join(each.payload for each in frames if each.header["type"] == "pixels")
    assert np.frombuffer(pixels, np.uint8).min() > 150  # there is no wall


def test_the_fog_stays_where_it_is_when_cells_are_moved_or_pasted(crypt):
    crypt.use("reveal", (3, 3), size=3)
    before = crypt.board.attribute("revealed").copy()
    crypt.select((1, 1), (5, 5))
    crypt.act("copy")
    crypt.move((3, 3), (3, 5))
    crypt.act("paste", (3, 13))
    assert np.array_equal(crypt.board.attribute("revealed"), before)


def test_players_see_a_files_own_art_only_if_that_is_allowed_and_never_get_the_file(
    tmp_path, corpus
):
    board = tw.load(next(corpus.glob("tiled/**/desert.tmx")))
    session, art = Session(tmp_path, board), np.asarray(tw.render(board))
    assert not np.array_equal(players_pixels(session), art)
    assert np.array_equal(players_pixels(session, public=["art"]), art)
    session.use("reveal", (5, 5), size=3)
    fog = tw.Fog(session.board.attribute("revealed"))
    shown = players_pixels(session, public=["art"])
    assert np.array_equal(shown, exported(session.board, fog, public="art"))
    assert np.array_equal(shown[100:250, 100:250], art[100:250, 100:250])
    assert len(np.unique(shown[400:].reshape(-1, 3), axis=0)) == 1
    for name in ("players.twmap", "players.tmx"):
        tw.save(board, tmp_path / name, for_players=True, public="art")
        assert b"desert" not in (tmp_path / name).read_bytes()
    assert not tw.load(tmp_path / "players.twmap").attachments
