"""Other people's Tiled maps: their cells, meanings, objects and pictures, and a route added."""

import base64
import gzip
import json
import logging
import re
import shutil
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
import zstandard
from PIL import Image

import tilewright as tw
from tests.support.tiled import differing_pixels, layer, properties, rasterize, tmx

GIDS = np.array([[1, 2, 268435459], [2147483651, 0, 2]], "<u4")
CSV = ",".join(map(str, GIDS.ravel()))
HEXES = {"orientation": "hexagonal", "tilewidth": 32, "tileheight": 28, "hexsidelength": 16}


def group(objects):
    return f"<objectgroup>{objects}</objectgroup>"


def tile(number, **values):
    return f'<tile id="{number}">{properties(**values)}</tile>'


def base64_layer(compression, compress):
    text = base64.b64encode(compress(GIDS.tobytes())).decode()
    return layer(f"\n {text}\n", how=f'encoding="base64" compression="{compression}"')


@pytest.mark.parametrize(
    "body",
    [
        layer(CSV.replace(",", ",\r\n ")),
        base64_layer("", bytes),
        base64_layer("zlib", zlib.compress),
        base64_layer("gzip", gzip.compress),
        base64_layer("zstd", zstandard.compress),
        layer("".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS.flat), how=""),
        f"<group><group>{layer(CSV)}</group></group>",
    ],
)
def test_every_encoding_gives_the_same_cells_without_their_flags(load, body):
    assert load("a.tmx", tmx(body)).attribute("layer:Ground").tolist() == [[1, 2, 3], [3, 0, 2]]


@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize("index", ["even", "odd"])
def test_staggers(load, axis, index):
    board = load("a.tmx", tmx(layer(CSV), **HEXES, staggeraxis=axis, staggerindex=index))
    assert board.grid.layout == f"{index}-{'q' if axis == 'x' else 'r'}"


def test_staggered_columns_lie_where_tiled_puts_them(load):
    # The pitch is 24, and column 1 sits 14 lower, so this point is in its first row.
    objects = group('<object name="a" x="40" y="41"/><object name="b" x="64" y="29"/>')
    board = load("a.tmx", tmx(objects, **HEXES, staggeraxis="x", staggerindex="odd"))
    assert board.markers == {"a": ((0, 1),), "b": ((1, 2),)}


def chunks(*corners, side=16):
    cells = ",".join(["1"] * side**2)
    parts = (
        f'<chunk x="{x}" y="{y}" width="{side}" height="{side}">{cells}</chunk>' for x, y in corners
    )
    return layer("".join(parts))


def test_an_infinite_map_keeps_its_origin_and_its_stagger(load):
    spawn = '<objectgroup><object name="spawn" x="-500" y="40"/></objectgroup>'
    board = load("a.tmx", tmx(chunks((-16, 0), (0, 0)) + spawn, infinite=1))
    assert (board.shape, board.origin, board.cell("spawn")) == ((16, 32), (0, -16), (1, 0))
    shifted = tmx(chunks((0, -3), side=3), **HEXES, infinite=1, staggeraxis="y", staggerindex="odd")
    assert load("a.tmx", shifted).grid.layout == "even-r"


@pytest.mark.parametrize(
    ("attributes", "shape", "cell"),
    [
        ('x="40" y="5"', "<point/>", (0, 1)),
        ('x="32" y="32" width="32" height="32"', "", (1, 1)),
        ('x="64" y="32" width="32" height="32" gid="2147483649"', "", (0, 2)),
        ('x="64" y="32" gid="1"', "", (0, 2)),
        ('x="32" y="0" width="32" height="32" rotation="90"', "<ellipse/>", (0, 0)),
        ('x="0" y="0"', '<polygon points="64,32 96,32 96,64"/>', (1, 2)),
        ('x="5" y="40"', '<polyline points="0,0 90,0"/>', (1, 0)),
    ],
)
def test_named_objects_become_markers(load, attributes, shape, cell):
    objects = group(f'<object name="it" {attributes}>{shape}</object><object x="1" y="1"/>')
    assert load("a.tmx", tmx(objects)).markers == {"it": (cell,)}


def test_offsets_and_isometric_objects(load, caplog):
    body = '<group offsetx="32"><objectgroup offsety="32"><object name="a" x="1" y="1"/>'
    body += '<object name="far" x="900" y="1"/></objectgroup></group>'
    with caplog.at_level(logging.INFO, "tilewright"):
        assert load("a.tmx", tmx(body)).markers == {"a": ((1, 1),)}
    assert "left out 'far', off the map" in caplog.text
    body = group('<object name="a" x="70" y="40"/><object name="b" gid="1" x="64" y="32"/>')
    board = load("a.tmx", tmx(body, orientation="isometric", tilewidth=64))
    assert (board.grid.layout, board.markers) == ("square", {"a": ((1, 2),), "b": ((0, 1),)})


GROUND, COLUMN = layer("1,2,1,1,2,1"), "0,3,0,0,3,0"
SHAPE = '<objectgroup><object x="0" y="0" width="32" height="32"/></objectgroup>'
THIN = '<object x="34" y="0" width="4" height="64"/>'
BRIDGE = f'<object x="32" y="0" width="32" height="32">{properties(walkable=True)}</object>'
BAR = '<object x="32" y="0" width="32" height="64" {}/>'


@pytest.mark.parametrize(
    ("body", "tiles", "options", "source"),
    [
        (GROUND, f'<tile id="1">{properties(collides=True)}</tile>', {}, "property 'collides'"),
        (
            GROUND,
            f'<tile id="1">{properties(isWalkable=False)}</tile>',
            {},
            "property 'iswalkable'",
        ),
        (
            GROUND,
            tile(1, solid="true") + tile(0, solid=False),
            {},
            "property 'solid'",
        ),
        (GROUND, '<tile id="1" type="Wall"/>', {}, "class 'Wall'"),
        (GROUND, '<tile id="1" class="obstacle"/>', {}, "class 'obstacle'"),
        (GROUND, f'<tile id="1">{SHAPE}</tile>', {}, "collision shapes"),
        (GROUND + layer(COLUMN, "Collision Layer 2"), "", {}, "layer 'Collision Layer 2'"),
        (f'{GROUND}<group name="Walls">{layer(COLUMN, "A")}</group>', "", {}, "layer 'Walls'"),
        (
            f'<objectgroup name="collisions">{BAR.format("")}</objectgroup>',
            "",
            {},
            "layer 'collisions'",
        ),
        ("<objectgroup>{}</objectgroup>".format(BAR.format('type="wall"')), "", {}, "class 'wall'"),
        (GROUND, "", {"wall": 2}, "tile 2"),
        (GROUND + layer(COLUMN, "Trees"), "", {"wall": "trees"}, "layer 'Trees'"),
        (GROUND, '<tile id="1" type="Rock"/>', {"legend": "Rock=wall"}, "class 'Rock'"),
    ],
)
def test_the_source_of_walls_is_logged(load, caplog, body, tiles, options, source):
    with caplog.at_level(logging.INFO, "tilewright"):
        board = load("a.tmx", tmx(body, tiles), **options)
    assert (board.masks("wall") != 0).tolist() == [[False, True, False]] * 2
    assert f"wall from {source}" in caplog.text


@pytest.mark.parametrize(
    ("body", "tiles", "is_blocked"),
    [
        (layer(COLUMN, "Collision"), tile(2, cost=1), True),
        (layer(COLUMN), f'<tile id="2" type="forest">{SHAPE}</tile>', True),
        (f"<group>{properties(collides=True)}{layer(COLUMN)}</group>", "", True),
        (f'<objectgroup name="Collision Objects">{THIN}</objectgroup>', "", True),
        (layer(COLUMN, "Walls"), tile(2, collides=False), False),
        (layer(COLUMN), tile(2, cost=0), False),
        (layer(COLUMN, "Water") + layer("0,4,0,0,0,0"), tile(3, walkable=True, cost=2), False),
        (layer(COLUMN, "Water") + layer(COLUMN), tile(2, collides=False), True),
        (layer(COLUMN, "Water") + group(BRIDGE), "", False),
    ],
)
def test_the_nearest_hint_wins(load, body, tiles, is_blocked):
    assert (tw.wave(load("a.tmx", tmx(body, tiles)), (0, 0), (1, 2)).route is None) == is_blocked


def test_cells_with_no_tile_can_be_closed(load, caplog):
    with caplog.at_level(logging.INFO, "tilewright"):
        load("a.tmx", tmx(layer("1,0,1,1,0,1")))
    assert "2 cells with no tile, which wall='blank' would close" in caplog.text
    assert load("a.tmx", tmx(layer("1,0,1,1,0,1")), wall="blank").masks("wall")[:, 1].all()


def test_a_stated_cost_is_the_whole_cost_of_its_terrain(load):
    board = load("a.tmx", tmx(GROUND, tile(1, terrain="forest", cost=5)))
    assert ("forest" in board.layers(), tw.Router(board).step_cost((0, 0), (0, 1))) == (True, 5)


def test_terrain_costs_and_a_bridge(load):
    tiles = tile(0, move_cost=3) + tile(1, terrain="Water")
    tiles += f'<tile id="2">{properties(walkable=True)}</tile>'
    board = load("a.tmx", tmx(GROUND + layer("0,3,0,0,0,0", "Bridges"), tiles))
    assert (board.masks("water") != 0).tolist() == [[False] * 3, [False, True, False]]
    assert tw.route(board, (0, 0), (0, 2)).cost == 1 + 3


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (tmx(GROUND, orientation="staggered"), {}, "staggered isometric"),
        (tmx(layer("1,2,3")), {}, "'Ground': it holds 3 cells, and should have 6"),
        (tmx(layer("1,2,x,1,1,1")), {}, "Cannot read the layer 'Ground'"),
        (tmx(layer("1,2,-1,1,1,1")), {}, "whole numbers of 32 bits"),
        (
            tmx(base64_layer("zlib", lambda cells: zlib.compress(bytes(10**7)))),
            {},
            "more than its 6",
        ),
        (tmx(base64_layer("zstd", bytes)), {}, "Cannot read the layer"),
        (tmx(base64_layer("lzma", bytes)), {}, "compression 'lzma'"),
        (tmx(GROUND, width=99999, height=99999), {}, "too large"),
        (tmx(chunks((0, 0), (10**6, 10**6)), infinite=1), {}, "too large"),
        (tmx(GROUND * 5, width=8000, height=8000), {}, "5 layers .* too many"),
        (tmx(GROUND, width="wide"), {}, "width is 'wide': Expected a whole number"),
        (tmx(GROUND)[:150], {}, "XML is damaged"),
        (tmx('<tileset firstgid="9" source="gone.tsx"/>'), {}, "gone.tsx: The map needs this file"),
        (tmx("<group>" * 5000 + "</group>" * 5000), {}, "nested too deeply"),
        ('<!DOCTYPE map [<!ENTITY a "b">]>' + tmx(GROUND), {}, "EntitiesForbidden"),
        ('<tileset name="a"/>', {}, "tileset or template"),
        (tmx(GROUND), {"wall": "Wals"}, "is called 'Wals'.*'Ground'"),
        (tmx(GROUND), {"wall": 99}, "is called '99'"),
        ('<?xml version="1.0" encoding="UTF-9"?>' + tmx(GROUND), {}, "XML is damaged"),
        (tmx(GROUND), {"layout": "odd-r"}, "leave out layout="),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_map_is_refused_with_the_reason(load, text, options, message):
    with pytest.raises(tw.InputError, match=message):
        load("a.tmx", text, **options)


def test_a_missing_picture_falls_back_to_a_diagram(load, caplog):
    board = load("a.tmx", tmx(GROUND, '<image source="gone.png"/>'))
    assert tw.render(board) == tw.render(board, style="plain")
    assert "gone.png" in caplog.text
    with pytest.raises(tw.InputError, match=r"gone\.png"):
        tw.render(board, style="tiles")


def real_maps(corpus):
    patterns = ("*.tmx", "map.json", "title.json")
    found = [path for pattern in patterns for path in sorted((corpus / "tiled").rglob(pattern))]
    return [path for path in found if "isometric_staggered" not in path.name]


def exported_cells(path):
    """Each layer's tiles by their place, as a plain reading of Tiled's own TMX gives them."""
    unpack = {None: bytes, "zlib": zlib.decompress, "gzip": gzip.decompress}
    unpack["zstd"] = zstandard.ZstdDecompressor().decompressobj().decompress
    for element in ElementTree.parse(path).iter("layer"):
        data, cells = element.find("data"), {}
        for part in data.findall("chunk") or [data]:
            if data.get("encoding") == "base64":
                gids = np.frombuffer(
                    unpack[data.get("compression")](base64.b64decode(part.text)), "<u4"
                )
            else:
                gids = re.findall(r"\d+", part.text or "") or [item.get("gid", 0) for item in part]
            left, top, width = (
                int(part.get("x", 0)),
                int(part.get("y", 0)),
                int(part.get("width") or element.get("width")),
            )
            cells |= {
                (top + n // width, left + n % width): int(gid) % 2**28
                for n, gid in enumerate(gids)
                if int(gid)
            }
        yield element.get("name"), cells


@pytest.mark.long
def test_every_real_map_has_the_cells_of_tileds_own_export(corpus, tiled, tmp_path):
    paths = real_maps(corpus)
    assert len(paths) == 35
    for number, path in enumerate(paths):
        tiled("tiled", "--export-map", "tmx", path, tmp_path / f"{number}.tmx")
        board = tw.load(path)
        ours = {}
        for name in board.attribute_names:
            if name.startswith("layer:"):
                plane = board.attribute(name)
                places = map(tuple, (np.argwhere(plane) + board.origin).tolist())
                ours[name.removeprefix("layer:")] = dict(
                    zip(places, plane[plane != 0].tolist(), strict=True)
                )
        assert ours == dict(exported_cells(tmp_path / f"{number}.tmx")), path


@pytest.mark.parametrize(
    "name",
    [
        "tiled-repo/examples/desert.tmx",
        "tiled-repo/examples/sewers.tmx",
        "tiled-repo/examples/hexagonal-mini.tmx",
        "tiled-repo/examples/test_hexagonal_tile_60x60x30.tmx",
        "rs-tiled/tiled_flipped.tmx",
        "rs-tiled/tiled_group_layers.tmx",
        "pytiled_parser/map_tests/hexagonal/map.json",
    ],
)
def test_a_real_map_is_drawn_as_tiled_draws_it(corpus, tiled, tmp_path, name):
    path = corpus / "tiled" / name
    theirs, board = rasterize(tiled, path, tmp_path / "theirs.png"), tw.load(path)
    paper = Image.new("RGBA", theirs.size, tw.render(board, window=(-1, -1, 1, 1)).getpixel((0, 0)))
    # A tile that is turned by 60° lands on other pixels here and there.
    allowed = 1e-4 if "60x60" in name else 0
    assert (
        differing_pixels(tw.render(board), Image.alpha_composite(paper, theirs)).mean() <= allowed
    )


def test_overlays_lie_over_a_maps_own_tiles_at_any_scale(corpus):
    board = tw.load(corpus / "tiled/tiled-repo/examples/hexagonal-mini.tmx")
    bare = tw.render(board)
    assert tw.render(board, scale=3) == bare.resize((3 * bare.width, 3 * bare.height), 0)
    picture = tw.lay_out(board, tw.route(board, (2, 2), (2, 12)), scale=3)
    ys, xs = np.nonzero(differing_pixels(picture.draw(), tw.render(board, scale=3)))
    assert picture.cell_at(xs.mean(), ys.mean()) in [(2, 7), (1, 6), (1, 7)]


@pytest.mark.parametrize(
    "name",
    [
        "bevy_ecs_tiled/maps/hexagonal/infinite_flat_top_odd.tmx",
        "tiled-repo/examples/sticker-knight/map/sandbox.tmx",
        "pytiled_parser/layer_tests/all_layer_types/map.json",
    ],
)
def test_a_route_is_added_to_the_users_file_and_nothing_else(corpus, tiled, tmp_path, name):
    shutil.copytree(
        corpus / "tiled" / name.split("/")[0],
        tmp_path / name.split("/")[0],
        copy_function=shutil.copyfile,
    )
    path, board = tmp_path / name, tw.load(tmp_path / name)
    path.parent.chmod(0o755)
    route, suffix = (
        tw.route(board, (1, 1), (4, 5), movement="flyer"),
        path.suffix,
    )
    beside, elsewhere = path.with_name(f"routed{suffix}"), tmp_path / f"routed{suffix}"
    for output in (beside, elsewhere):
        tw.save(board, output, route)
        assert tw.load(output) == board
        assert tw.render(tw.load(output), style="tiles", scale=0.2) == tw.render(board, scale=0.2)
    added = r' <objectgroup [^>]*name="Route".*</objectgroup>\r?\n'
    added += r'|,\r?\n *\{"type": "objectgroup".*?\}\]\}\]\}'
    ids = r'(next(layer|object)id"?[=:]"?)\d+'
    before, after = (re.sub(ids, r"\1", file.read_bytes().decode()) for file in (path, beside))
    assert re.sub(added, "", after, flags=re.DOTALL) == before
    tiled("tiled", "--export-map", "json", elsewhere, tmp_path / "export.json")
    (line,) = json.loads((tmp_path / "export.json").read_text())["layers"][-1]["objects"]
    picture = tw.lay_out(board)
    steps = np.array([picture.center(cell) for cell in route.cells]) - picture.center(route.start)
    assert [[point["x"], point["y"]] for point in line["polyline"]] == steps.tolist()
