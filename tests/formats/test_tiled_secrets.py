"""What is hidden or secret in a Tiled map stays out of the players' version."""

import pytest

import tilewright as tw
from tests.support.tiled import layer, properties, tmx

SECRET = properties(secret=True)
START = '<objectgroup><object name="start" x="8" y="40"/></objectgroup>'
# A passage along the middle row.
WALLS = layer("1,1,1,0,0,0,1,1,1", "Walls", height=3)


def hide(attributes, how):
    """One object on the cell (1, 1), in a layer."""
    item = f'<object x="32" y="32" width="32" height="32" {attributes}'
    return {
        "shown": f"<objectgroup>{item}/></objectgroup>",
        "hidden layer": f'<objectgroup visible="0">{item}/></objectgroup>',
        "hidden group": f'<group visible="0"><objectgroup>{item}/></objectgroup></group>',
        "hidden object": f'<objectgroup>{item} visible="0"/></objectgroup>',
        "secret object": f"<objectgroup>{item}>{SECRET}</object></objectgroup>",
        "secret layer": f"<objectgroup>{SECRET}{item}/></objectgroup>",
    }[how]


@pytest.mark.parametrize(
    "how",
    ["shown", "hidden layer", "hidden group", "hidden object", "secret object", "secret layer"],
)
def test_only_a_shown_object_reaches_the_players(load, tmp_path, how):
    for name in ("goal", "town", "treasure"):
        board = load("a.tmx", tmx(START + hide(f'name="{name}"', how), height=3))
        assert board.markers[name] == ((1, 1),)
        assert (name in tw.players_version(board, public=[name]).markers) == (how == "shown")
    board = load("a.tmx", tmx(START + hide('type="stairs_down"', how), height=3))
    assert board.masks("stairs_down")[1, 1]
    assert tw.players_version(board).masks("stairs_down").any() == (how == "shown")
    tw.save(board, tmp_path / "b.tmx")
    assert (tmp_path / "b.tmx").read_bytes() == (tmp_path / "a.tmx").read_bytes()


@pytest.mark.parametrize("name", ["monster", "player1"])
def test_a_hidden_spawn_point_does_not_make_its_passage_secret(load, name):
    board = load("a.tmx", tmx(WALLS + START + hide(f'name="{name}"', "hidden layer"), height=3))
    assert tw.route(board, (1, 0), (1, 2), movement="walker").steps == 2
    assert not tw.players_version(board).masks("wall")[1].any()
    assert "monster" not in tw.players_version(board).markers


@pytest.mark.parametrize("terrain", ["door", "stairs_down"])
def test_a_hidden_trigger_does_not_hide_the_tile_under_it(load, terrain):
    body = WALLS + layer("0,0,0,0,2,0,0,0,0", height=3) + hide('name="warp"', "hidden layer")
    board = load("a.tmx", tmx(START + body, f'<tile id="1" type="{terrain}"/>', height=3))
    assert tw.players_version(board).masks(terrain)[1, 1]


def test_a_secret_object_in_a_passage_is_a_secret_way(load):
    board = load("a.tmx", tmx(WALLS + START + hide("", "secret object"), height=3))
    assert (tw.players_version(board).masks("wall")[1] != 0).tolist() == [False, True, True]


def test_a_hidden_layer_of_collisions_is_still_walls(load):
    board = load("a.tmx", tmx(hide('type="wall"', "hidden layer"), height=3))
    assert "secret" not in board.attribute_names
    assert tw.players_version(board).masks("wall")[1, 1]


def test_our_own_hidden_layer_of_markers_is_no_secret(tmp_path):
    board, path = tw.Board(tw.Grid(3, 4)), tmp_path / "a.tmx"
    with board.edit() as edit:
        edit.mark("goal", (1, 1))
    tw.save(board, path, scale=0.25)
    assert "goal" in tw.players_version(tw.load(path)).markers
    path.write_text(path.read_text().replace('name="goal"', 'name="goal" visible="0"'))
    assert "goal" not in tw.players_version(tw.load(path)).markers
