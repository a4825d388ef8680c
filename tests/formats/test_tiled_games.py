"""Tiled maps as games really make them: their names, properties and collision shapes."""

import json
import logging

import numpy as np
import pytest

import tilewright as tw
from tests.support.maps import FOUR_WAY
from tests.support.tiled import layer, properties, tmx
from tilewright.cli.app import main

GROUND, COLUMN = layer("1,1,1,1,1,1"), "0,2,0,0,2,0"
BAR = 'x="32" y="0" width="32" height="64"'


def names(text):
    return [name.strip() for name in text.split(",")]


def walls(board):
    return np.argwhere(board.masks("wall")).tolist()


def fences(board):
    masks = board.masks("fence")
    return {tuple(at): board.grid.mask_name(masks[tuple(at)]) for at in np.argwhere(masks).tolist()}


def objects(name, *attributes):
    inner = "".join(f"<object {each}/>" for each in attributes)
    return f'<objectgroup name="{name}">{inner}</objectgroup>'


def warnings(caplog):
    return " ".join(each.getMessage() for each in caplog.records if each.levelno >= logging.WARNING)


@pytest.mark.parametrize(
    ("name", "start", "goal", "steps"),
    [
        ("compound-name.tmx", "0,0", "0,4", 8),
        ("collision-layer.tmx", "0,0", "0,4", 8),
        ("hero-in-obstacles.tmx", "player", "apple", 8),
        ("slivers.tmx", "1,0", "1,4", 4),
    ],
)
def test_routes_on_maps_from_games(checkout, capsys, name, start, goal, steps):
    path = str(checkout / "tests/formats/samples" / name)
    assert main(["route", path, "--from", start, "--to", goal, "--diagonals=never", "--json"]) == 0
    printed = capsys.readouterr()
    assert len(json.loads(printed.out)["cells"]) == steps + 1
    assert "as floor" not in printed.err


@pytest.mark.parametrize(
    "name",
    names("""
        Walls, walls2, wall_Layer, WALLS_BLOCKING, walls (collide), Walls_Collidable, calc_walls,
        Walls Below, walls 3d, HouseWalls, stonewall, outerwalls, InvisibleWalls,
        MAP_COLLISION_LAYER, collisionLayer, collisionmap, Collisions Layer, mycollisions,
        obstacles2, Colliders, colisões, Kollision, Murs, Стены, trees_blocking, furniture-solid,
        decor_collide, non-walkable objects, NotWalkable, unwalkable, NoWalk, nogo,
        Impassable, blockedTiles, Blocks, FloorBlocks, Barriers, Boundaries, hitboxes,
        PlayerCollision, collision zones, WALLSBLOCKING, walls no shadow, Ground Obstacles,
        chests_blocking, HitBoxes, EntityCollision
    """),
)
def test_layers_that_are_walls(load, caplog, name):
    assert walls(load("a.tmx", tmx(GROUND + layer(COLUMN, name)))) == [[0, 1], [1, 1]]
    assert not warnings(caplog)


@pytest.mark.parametrize(
    "name",
    names("""
        hedges_nonblocking, walls_nonblocking, Walls No Collide, nonCollidableLayer, nocollide2,
        No Collision Under Player, NonCollision, not-solid, unblocked, collision_off, collisionless,
        water_nonblocking, passable walls, Walkable, walk through, Walkways, walls decor,
        wall_props, Wall Detail, WallDecorations, wall shadows, wallshadow, wallpaper, Wall Torches,
        Triggers, MAP_SPAWNS_LAYER, MAP_PORTAL_LAYER, Above Player, Foreground, tree shadows,
        Shadows, Coins,
        Collision (ignore), wall art
    """),
)
def test_layers_that_are_clearly_no_walls(load, caplog, name):
    body = GROUND + layer("2,0,0,0,0,0", "Walls") + layer(COLUMN, name)
    assert tw.Router(load("a.tmx", tmx(body))).free_cells().sum() == 5
    assert not warnings(caplog)


@pytest.mark.parametrize(
    "name",
    names("""
        Trees, Buildings, Trees-n-Bushes, Fences, Objects, Platforms, Meta, Tile Layer 2, WallTops,
        Wall_Upper, background walls, fake walls, floor and walls, wall clocks, wallet, swallows,
        EnemyCollision, collision triggers, camera boundary, blocks sight, solid color, Lava Pools
    """),
)
def test_a_layer_with_an_unclear_name_is_floor_with_a_warning(load, caplog, name):
    body = GROUND + layer("2,0,0,0,0,0", "Walls") + layer(COLUMN, name)
    assert walls(load("a.tmx", tmx(body))) == [[0, 0]]
    assert f"Add wall={name!r}" in warnings(caplog)


def test_an_unclear_layer_is_not_warned_of_if_it_changes_nothing(load, caplog):
    load("a.tmx", tmx(GROUND + layer(COLUMN, "Trees") + layer(COLUMN, "Collision")))
    load("b.tmx", tmx(GROUND + layer(COLUMN, "Trees")), wall="Trees")
    assert not warnings(caplog)


@pytest.mark.parametrize("name", ["Walls Misc", "walls and doors", "WallsAndDecor", "Solid Ground"])
def test_walls_with_something_else_are_walls_with_a_warning(load, caplog, name):
    assert walls(load("a.tmx", tmx(GROUND + layer(COLUMN, name)))) == [[0, 1], [1, 1]]
    assert f"took {name!r} as wall" in warnings(caplog)


@pytest.mark.parametrize(("name", "count"), [("Walls", 0), ("Collision", 2)])
def test_shadows_in_a_group_block_only_if_it_says_that_they_do(load, caplog, name, count):
    body = f'{GROUND}<group name="{name}">{layer(COLUMN, "Shadows")}</group>'
    assert len(walls(load("a.tmx", tmx(body)))) == count
    assert ("wall='Shadows'" in warnings(caplog)) == (count == 0)


@pytest.mark.parametrize("name", ["doors", "Water", "Grass"])
def test_no_walls_is_warned_of_once_whatever_other_terrain_there_is(load, caplog, tmp_path, name):
    board = load("a.tmx", tmx(GROUND + layer(COLUMN, name)))
    assert warnings(caplog).count("found no walls") == 1
    tw.save(board, tmp_path / "b.tmx", tw.route(board, (0, 0), (1, 0)))
    assert warnings(caplog).count("found no walls") == 1


@pytest.mark.parametrize(
    ("values", "is_wall"),
    [
        *(({name: True}, True) for name in names("ge_collide, isCollided, hasCollision, colides")),
        *(({name: True}, True) for name in names("blocks_movement, Collidable, not_walkable")),
        *(({name: False}, True) for name in names("canWalk, is-passable, WALKABLE")),
        *(({name: True}, False) for name in names("blocksSight, noCollide, wall_top, wallJump")),
        *(({name: 1}, False) for name in names("collisionMask, wall_height, block_id")),
        ({"canMove": False}, False),
        ({"blocked": ""}, True),
        ({"collision": "full"}, True),
        ({"collision": "none"}, False),
        ({"Passable": "F"}, True),
        ({"collisionType": "solid"}, True),
        ({"collisionType": ""}, False),
        ({"tileType": "stone_wall"}, True),
    ],
    ids=str,
)
def test_property_names_are_classified_like_layer_names(load, values, is_wall):
    board = load("a.tmx", tmx(layer(COLUMN), f'<tile id="1">{properties(**values)}</tile>'))
    assert tw.Router(board).free_cells()[0, 1] != is_wall
    assert not fences(board)


def test_a_property_for_one_side_closes_that_side(load):
    tiles = f'<tile id="1">{properties(ge_collide_left=True, wallSouth=True)}</tile>'
    router = tw.Router(load("a.tmx", tmx(layer("1,2,1,1,1,1"), tiles)), FOUR_WAY)
    trips = [((0, 0), (0, 1)), ((0, 1), (0, 0)), ((0, 1), (1, 1)), ((1, 1), (0, 1))]
    assert [router.route(*trip).steps for trip in trips] == [5, 1, 3, 3]


def test_a_layer_that_does_not_collide_outranks_its_tiles(load):
    tiles = f'<tile id="1">{properties(collides=True)}</tile>'
    assert not walls(load("a.tmx", tmx(layer(COLUMN, "Walls No Collide"), tiles)))


@pytest.mark.parametrize(
    ("name", "attributes", "is_wall"),
    [
        *(
            ("Collision", f'name="{name}" {BAR}', True)
            for name in names("tree, lamp, top, c3, oak")
        ),
        *(("Collision", f'name="{name}" {BAR}', False) for name in names("PlayerStart, exit zone")),
        ("Collision", f'type="Trigger" {BAR}', False),
        ("Collision", f'name="spawn" type="collision" {BAR}', True),
        ("Collision", 'name="quince" x="40" y="8" width="16" height="16"', False),
        ("Collision", 'name="barrel" x="40" y="8" width="16" height="16"', True),
        ("Collision", 'x="48" y="16"', False),
        ("Entities", f'name="left_wall2" {BAR}', True),
        ("Entities", f'type="StaticCollider" {BAR}', True),
        ("Entities", 'name="Wall" x="48" y="16"', False),
        ("Entities", f'name="wall shadow" {BAR}', False),
    ],
)
def test_an_objects_own_name_outranks_its_layers(load, name, attributes, is_wall):
    assert ([0, 1] in walls(load("a.tmx", tmx(objects(name, attributes))))) == is_wall


def test_an_unknown_object_among_named_walls_is_floor_with_a_warning(load, caplog):
    wall = 'name="wall" x="0" y="0" width="32" height="32"'
    assert walls(load("a.tmx", tmx(objects("Obstacles", wall, f'name="oak" {BAR}')))) == [[0, 0]]
    assert "Add wall='oak'" in warnings(caplog)


@pytest.mark.parametrize(
    ("lower", "upper", "is_open"),
    [
        ("Water", "Ground", True),
        ("Lava", "Bridges", True),
        ("water_blocking", "Ground", False),
        ("Water", "Clouds", False),
        ("Walls", "Floor", False),
    ],
)
def test_ground_lies_over_water_that_is_only_named(load, lower, upper, is_open):
    board = load("a.tmx", tmx(layer("1,1,1,1,1,1", lower) + layer(COLUMN, upper)))
    assert tw.Router(board).free_cells().tolist() == [[False, is_open, False]] * 2


def test_a_road_is_linked_but_leads_through_no_wall(load):
    body = layer("1,1,1,1,1,1", "Forest") + layer("1,1,1,0,0,0", "Roads")
    assert tw.route(load("a.tmx", tmx(body)), (0, 0), (0, 2)).cost == 2
    walled = load("a.tmx", tmx(body + layer(COLUMN, "Walls")))
    assert tw.wave(walled, (0, 0), (0, 2)).route is None


def test_an_offset_moves_a_layers_walls(load):
    body = layer("2,0,0,0,0,2", "Walls").replace("<layer", '<layer offsetx="32" offsety="-16"')
    assert walls(load("a.tmx", tmx(body))) == [[0, 1]]


def test_slivers_close_steps_and_sight_but_no_cell(checkout):
    board = tw.load(checkout / "tests/formats/samples/slivers.tmx")
    assert not walls(board)
    assert fences(board) == {
        (row, col): side for row, side in enumerate(["S", "N_S", "N"]) for col in range(5)
    }
    assert (board.terrains["fence"].blocks_sight, board.four_way) == (True, False)


def test_a_post_on_a_corner_closes_only_the_diagonals(load):
    board = load("a.tmx", tmx(objects("Collision", 'x="28" y="28" width="8" height="8"')))
    assert fences(board) == {(0, 0): "SE", (0, 1): "SW", (1, 0): "NE", (1, 1): "NW"}
    assert tw.route(board, (0, 0), (1, 1), movement="king").steps == 2


def test_a_line_along_the_cells_sides_is_a_fence(load):
    line = '<object type="collision-line" x="32" y="0"><polyline points="0,0 0,32"/></object>'
    board = load("a.tmx", tmx(f"<objectgroup>{line}</objectgroup>"))
    assert (walls(board), fences(board)) == ([], {(0, 0): "E", (0, 1): "W"})


def test_a_shape_that_overlaps_its_neighbors_a_little_is_only_a_wall(load):
    board = load("a.tmx", tmx(objects("Collision", 'x="29" y="-3" width="38" height="38"')))
    assert (walls(board), fences(board)) == ([[0, 1]], {})


def tile_with_shape(attributes, inner=""):
    return f'<tile id="1"><objectgroup><object {attributes}>{inner}</object></objectgroup></tile>'


LEFT_STRIP = tile_with_shape('x="0" y="0" width="4" height="32"')


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (0, {(0, 0): "SE", (1, 0): "E", (1, 1): "W_NW"}),
        (0x80000000, {(0, 2): "SW", (1, 1): "NE_E", (1, 2): "W"}),
        (0x20000000, {(0, 0): "SE", (0, 1): "S", (0, 2): "SW", (1, 1): "N_NE_NW"}),
        (0x60000000, {}),
    ],
)
def test_a_tiles_thin_shape_turns_with_it(load, flags, expected):
    board = load("a.tmx", tmx(layer(f"1,1,1,1,{2 | flags},1"), LEFT_STRIP))
    assert (walls(board), fences(board)) == ([], expected)


@pytest.mark.parametrize(
    ("tile", "expected"),
    [
        (tile_with_shape('x="0" y="0" width="32" height="16"'), [[1, 1]]),
        (tile_with_shape('x="0" y="16" width="32" height="16"'), [[1, 1]]),
        (tile_with_shape('x="0" y="-32" width="32" height="64"'), [[0, 1], [1, 1]]),
        (tile_with_shape('x="0" y="0" width="32" height="32"', properties(isSensor=True)), []),
    ],
)
def test_a_tiles_shape_takes_the_middles_that_it_covers(load, tile, expected):
    board = load("a.tmx", tmx(layer("1,1,1,1,2,1"), tile))
    assert (walls(board), fences(board)) == (expected, {})


def test_only_the_trunk_of_a_tree_object_blocks(load):
    tree = objects("Trees", 'gid="2" x="0" y="64" width="96" height="64"')
    board = load("a.tmx", tmx(tree, tile_with_shape('x="12" y="20" width="8" height="12"')))
    assert (walls(board), fences(board)) == ([[1, 1]], {})


def test_a_shape_on_an_isometric_tile_lies_on_its_diamond(load):
    # Along the diamond's upper left side, beyond which lies the column before.
    tile = tile_with_shape('x="0" y="24"', '<polyline points="0,0 16,-8"/>')
    board = load("a.tmx", tmx(layer("1,2,1,1,1,1"), tile, orientation="isometric", tileheight=16))
    assert fences(board) == {(0, 0): "E", (0, 1): "W"}


def tile(number, **values):
    return f'<tile id="{number}">{properties(**values)}</tile>'


@pytest.mark.parametrize(
    ("lower", "upper", "is_open"),
    [("Walls", "Gates", True), ("Walls", "Shadows", False), ("Collision", "Ground", False)],
)
def test_what_a_walkable_tile_opens(load, lower, upper, is_open):
    text = tmx(layer(COLUMN, lower) + layer("1,1,1,1,1,1", upper), tile(0, walkable=True))
    assert bool(walls(load("a.tmx", text))) != is_open
    assert not walls(load("b.tmx", text, legend=f"{upper}=floor"))


@pytest.mark.parametrize(
    ("body", "tiles", "name"),
    [
        (layer(COLUMN, "Collision"), tile(1, collides=False), "Collision"),
        (layer(COLUMN, "Foreground"), tile(1, collides=True), "Foreground"),
        (objects("Collisions", f'name="street light" {BAR}'), "", "street light"),
        (
            objects("Walls", f'type="vase" {BAR}', 'name="wall" x="200" width="9" height="9"'),
            "",
            "vase",
        ),
    ],
)
def test_a_wall_with_conflicting_hints_is_warned_of(load, caplog, body, tiles, name):
    assert walls(load("a.tmx", tmx(GROUND + body, tiles))) == [[0, 1], [1, 1]]
    assert f"took {name!r} as wall" in warnings(caplog)


@pytest.mark.parametrize(
    ("body", "tiles", "name"),
    [
        (GROUND + layer("0,2,0,0,3,0", "Trees"), tile(2, cost=2), "Trees"),
        (layer(COLUMN, "Bricks"), "", "Bricks"),
        (layer("1,2,1,1,2,1"), '<tile id="1" type="Tree"/>', "Tree"),
        (GROUND + objects("Ground", BAR), "", "Ground"),
    ],
)
def test_floor_that_may_block_is_warned_of_though_there_are_walls(load, caplog, body, tiles, name):
    assert walls(load("a.tmx", tmx(body + layer("2,0,0,0,0,0", "Walls"), tiles))) == [[0, 0]]
    assert f"Add wall={name!r}" in warnings(caplog)


@pytest.mark.parametrize("name", ["Tile Layer 1", "Hills", "Background"])
def test_land_lies_over_a_sea_that_fills_the_map(load, name):
    board = load("a.tmx", tmx(layer("1,1,1,1,1,1", "Water") + layer(COLUMN, name)))
    assert tw.Router(board).free_cells().tolist() == [[False, True, False]] * 2


def test_a_bridge_lies_over_a_river(load):
    body = GROUND + layer(COLUMN, "River") + layer("0,2,0,0,0,0", "Bridge")
    assert tw.route(load("a.tmx", tmx(body)), (0, 0), (0, 2)).cost == 2


@pytest.mark.parametrize(
    "tiles",
    [
        tile(1, collision="box"),
        tile(1, walkable="n"),
        tile(1, movement_cost="impassable"),
        '<terraintypes><terrain name="Wall"/></terraintypes><tile id="1" terrain="0,0,,0"/>',
        f'<wangsets><wangset><wangcolor name="Red">{properties(passable=False)}</wangcolor>'
        '<wangtile tileid="1" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets>',
    ],
)
def test_other_ways_that_tiles_say_they_block(load, tiles):
    assert walls(load("a.tmx", tmx(layer("1,2,1,1,2,1"), tiles))) == [[0, 1], [1, 1]]


def test_a_point_and_a_wand_are_no_walls(load):
    body = objects("Things", 'type="collision" x="48" y="16"', f'name="Magic Wand" {BAR}')
    assert not walls(load("a.tmx", tmx(GROUND + body)))


def test_a_wall_on_a_tiles_side_stops_sight(load):
    board = load("a.tmx", tmx(layer("2,1,1,2,1,1"), tile(1, wallEast=True)))
    assert tw.visible(board, (0, 0)).mask.sum() == 2


@pytest.mark.parametrize(
    "body",
    [layer(COLUMN, "Walkable"), GROUND + layer(COLUMN, "walkable_area"), objects("Walkable", BAR)],
)
def test_a_lone_walkable_layer_closes_the_cells_outside_it(load, caplog, body):
    assert tw.Router(load("a.tmx", tmx(body))).free_cells().tolist() == [[False, True, False]] * 2
    assert "as wall, as nothing else blocks" in warnings(caplog)
    assert "no walls" not in warnings(caplog)


@pytest.mark.parametrize(
    ("body", "legend"),
    [
        (GROUND + layer(COLUMN, "Walkable"), "Walkable=floor"),
        (GROUND + layer(COLUMN, "walkable decor"), ""),
        (layer("2,0,0,0,0,0", "Water") + layer(COLUMN, "Walkable"), ""),
    ],
)
def test_a_walkable_layer_that_may_mean_something_else_closes_nothing(load, body, legend):
    assert not walls(load("a.tmx", tmx(body), legend=legend))


@pytest.mark.parametrize("name", ["Buildings", "Tile Layer 2"])
def test_a_layer_on_which_only_some_tiles_collide_is_warned_of(load, caplog, name):
    text = tmx(GROUND + layer("0,2,0,0,3,0", name), tile(1, collides=True))
    assert walls(load("a.tmx", text, wall=name)) == [[0, 1], [1, 1]]
    assert not warnings(caplog)
    assert walls(load("a.tmx", text)) == [[0, 1]]
    assert f"only some tiles of {name!r} say that they block" in warnings(caplog)


def test_tiles_that_all_say_whether_they_collide_need_no_warning(load, caplog):
    tiles = tile(1, collides=True) + tile(2, collides=False)
    assert walls(load("a.tmx", tmx(GROUND + layer("0,2,0,0,3,0", "Trees"), tiles))) == [[0, 1]]
    assert not warnings(caplog)


def test_walls_in_our_layer_of_edits_count_as_walls(load, caplog, tmp_path):
    board = load("a.tmx", tmx(GROUND))
    with board.edit() as edit:
        edit.paint("wall", (0, 1))
    caplog.clear()
    tw.save(board, tmp_path / "b.tmx")
    assert tw.load(tmp_path / "b.tmx") == board
    assert not warnings(caplog)
