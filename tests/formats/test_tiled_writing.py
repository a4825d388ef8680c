"""The Tiled maps that we write, as Tiled, pytmx and we ourselves read them."""

import base64
import json

import numpy as np
import pytest
import pytmx
from PIL import Image

import tilewright as tw
from tests.support.maps import awkward_board, board_from
from tests.support.tiled import differing_pixels, rasterize, rasterize_map, unlabeled_world
from tilewright.drawing.picture import cells_of_pixels

# Small tiles keep these tests quick.
SMALL = 0.25


@pytest.fixture(scope="module")
def crypt():
    return tw.generate("crypt", seed=5, locks=1)


@pytest.mark.parametrize(
    ("layout", "kind"), [("even-q", "tmx"), ("odd-q", "tmj"), ("even-r", "tmj"), ("odd-r", "tmx")]
)
@pytest.mark.long
def test_tiled_shows_the_atlas(tmp_path, tiled, layout, kind):
    world, path = unlabeled_world(layout), tmp_path / f"world.{kind}"
    tw.save(world, path)
    theirs = rasterize_map(tiled, path, tmp_path / "theirs.png")
    picture = tw.lay_out(world, frame=False)
    assert theirs.size == picture.size
    rows, cols = cells_of_pixels(picture)
    # The atlas also draws hexes off the map, which overhang the outermost ones.
    is_inner = (rows > 0) & (rows < 13) & (cols > 0) & (cols < 15)
    is_on_map = (rows >= 0) & (rows < 14) & (cols >= 0) & (cols < 16)
    is_different = differing_pixels(picture.draw(), theirs)
    assert not is_different[is_inner].any()
    assert is_different[is_on_map].mean() < 0.005
    assert tw.load(path) == world


def layers_of(document):
    for layer in document["layers"]:
        if layer["type"] == "tilelayer":
            cells = np.frombuffer(base64.b64decode(layer["data"]), "<u4")
            yield layer, cells.reshape(layer["height"], layer["width"]).copy()


def test_tiled_shows_the_tilesets_picture_of_a_dungeon(tmp_path, tiled, crypt):
    for kind in ("tmx", "tmj"):
        tw.save(crypt, tmp_path / f"crypt.{kind}")
    document = json.loads((tmp_path / "crypt.tmj").read_text())
    tiles = {}
    for tileset in document["tilesets"]:
        with Image.open(tmp_path / tileset["image"]) as image:
            for number in range(tileset["tilecount"]):
                y, x = (32 * part for part in divmod(number, tileset["columns"]))
                tiles[tileset["firstgid"] + number] = image.crop((x, y, x + 32, y + 32))
    expected = Image.new("RGBA", (32 * crypt.grid.cols, 32 * crypt.grid.rows))
    for _, cells in layers_of(document):
        for row, col in np.argwhere(cells).tolist():
            expected.alpha_composite(tiles[cells[row, col]], (32 * col, 32 * row))
    for kind in ("tmx", "tmj"):
        theirs = rasterize(tiled, tmp_path / f"crypt.{kind}", tmp_path / f"{kind}.png")
        assert not differing_pixels(expected, theirs).any()
    # Floor is light, and the face of the wall beside it is dark.
    gray, is_wall = np.asarray(expected.convert("L")), crypt.masks("wall") != 0
    rows, cols = np.nonzero(is_wall[:-1] & ~is_wall[1:])
    assert (gray[32 * rows + 29, 32 * cols + 16] < 80).all()
    assert np.median(gray[32 * rows + 40, 32 * cols + 16]) > 200


def test_the_wall_set_is_complete_and_fits_together_for_the_terrain_brush(tmp_path, tiled, crypt):
    tw.save(crypt, tmp_path / "crypt.tmx", scale=SMALL)
    tiled("tiled", "--export-map", "json", tmp_path / "crypt.tmx", tmp_path / "export.tmj")
    document = json.loads((tmp_path / "export.tmj").read_text())
    (walls,) = (tileset for tileset in document["tilesets"] if "wangsets" in tileset)
    ids = {tile["tileid"]: tile["wangid"] for tile in walls["wangsets"][0]["wangtiles"]}
    # Tiled stores no id for the lone wall, which has no color on any side.
    names = [item["value"] for tile in walls["tiles"] for item in tile["properties"]]
    assert (names.count("wall"), len(set(map(tuple, ids.values())) - {(0,) * 8})) == (47, 46)
    cells = next(cells for layer, cells in layers_of(document) if layer["name"] == "wall")
    sides = np.array(
        [[ids.get(int(gid) - walls["firstgid"], [0] * 8) for gid in row] for row in cells]
    )
    assert np.array_equal(sides[:, :-1, [1, 2, 3]], sides[:, 1:, [7, 6, 5]])
    assert np.array_equal(sides[:-1, :, [5, 4, 3]], sides[1:, :, [7, 0, 1]])
    assert tw.load(tmp_path / "export.tmj") == crypt


@pytest.mark.parametrize("layout", ["square", "odd-r"])
def test_pytmx_loads_our_files(tmp_path, crypt, layout):
    board = (
        crypt
        if layout == "square"
        else tw.generate("world", seed=2, rows=14, cols=16, layout=layout)
    )
    tw.save(board, tmp_path / "a.tmx", tw.route(board, "start", "goal"), scale=SMALL)
    theirs = pytmx.TiledMap(str(tmp_path / "a.tmx"))
    terrain = "wall" if layout == "square" else "urban"
    found = {
        (row, col)
        for layer in theirs.visible_layers
        if isinstance(layer, pytmx.TiledTileLayer)
        for col, row, gid in layer.iter_data()
        if (theirs.get_tile_properties_by_gid(gid) or {}).get("terrain") == terrain
    }
    assert found == set(map(tuple, np.argwhere(board.masks(terrain))))
    assert {"start", "goal", "route"} <= {item.name for item in theirs.objects}


@pytest.mark.parametrize("seed", range(8))
def test_any_board_reads_back(tmp_path, seed):
    board, path = (
        awkward_board(np.random.default_rng(seed)),
        tmp_path / f"a.{['tmx', 'tmj'][seed % 2]}",
    )
    tw.save(board, path, scale=SMALL)
    assert tw.load(path) == board


class TmjFile:
    """Changes a TMJ file as Tiled would."""

    def __init__(self, board, path, scale=SMALL):
        tw.save(board, path, scale=scale)
        self.path, self.document = path, json.loads(path.read_text())
        self.cells = {layer["name"]: cells for layer, cells in layers_of(self.document)}

    def gid(self, terrain, mask):
        return next(
            tileset["firstgid"] + tile["id"]
            for tileset in self.document["tilesets"]
            for tile in tileset["tiles"]
            if [item["value"] for item in tile["properties"]] == [terrain, mask]
        )

    def layer_with(self, terrain, cell):
        gids = {
            tileset["firstgid"] + tile["id"]
            for tileset in self.document["tilesets"]
            for tile in tileset["tiles"]
            if tile["properties"][0]["value"] == terrain
        }
        return next(cells for cells in self.cells.values() if cells[cell] in gids)

    def objects(self, name):
        return next(layer["objects"] for layer in self.document["layers"] if layer["name"] == name)

    def reload(self):
        document = json.loads(json.dumps(self.document))
        for layer, _ in list(layers_of(document)):
            layer |= {"data": self.cells[layer["name"]].ravel().tolist(), "encoding": "csv"}
        self.path.write_text(json.dumps(document))
        return tw.load(self.path)


def test_a_changed_hex_comes_back_as_that_terrain_and_mask(tmp_path):
    board = tw.Board(tw.Grid(4, 5, "odd-q"))
    with board.edit() as edit:
        edit.paint("forest", [(1, 1), (2, 1)])
        edit.paint("water", [(3, 4)])
        edit.link("road", [(0, 3), (1, 3), (2, 3)])
        edit.set_attribute("height", (1, 1), 70)
    file = TmjFile(board, tmp_path / "a.tmj")
    forest = file.cells["forest"]
    forest[0, 0], forest[1, 1] = forest[1, 1], 0
    file.cells["road"][1, 3] = file.gid("road", 5)
    file.layer_with("water", (3, 4))[3, 4] = file.gid("forest", 21)
    with board.edit() as edit:
        edit.erase("forest", (1, 1))
        edit.set_mask("forest", (2, 1), "N")
        edit.set_mask("forest", (0, 0), "S")
        edit.set_mask("road", (1, 3), 5)
        edit.erase("water", (3, 4))
        edit.set_mask("forest", (3, 4), 21)
    assert file.reload() == board


def test_walls_painted_with_the_brush_come_back_with_true_masks(tmp_path):
    before, after = board_from("##.../#..../...../..S.#"), board_from("#..../..##./..##./..S.#")
    file, painted = TmjFile(before, tmp_path / "a.tmj"), TmjFile(after, tmp_path / "b.tmj")
    file.cells["wall"] = painted.cells["wall"]
    assert file.reload() == after


def test_moved_markers_and_changed_rooms_come_back(tmp_path, crypt):
    file = TmjFile(crypt, tmp_path / "a.tmj")
    start = next(item for item in file.objects("Markers") if item["name"] == "start")
    start["x"] += 8
    rooms = file.objects("Rooms")
    rooms[1] |= {"name": "Pantry", "y": rooms[1]["y"] + 8}
    del rooms[0]
    board = file.reload()
    assert board.cell("start") == (crypt.cell("start").row, crypt.cell("start").col + 1)
    assert (len(board.rooms), board.rooms[0].name) == (len(crypt.rooms) - 1, "Pantry")
    assert np.array_equal(board.rooms[0].cells.array, crypt.rooms[1].cells.array + np.array([1, 0]))
    assert board.rooms[0].links == tuple(link - 1 for link in crypt.rooms[1].links if link)


def test_a_resized_map_is_refused_until_its_property_is_deleted(tmp_path):
    file = TmjFile(board_from("#../..#"), tmp_path / "a.tmj")
    file.document["width"] = 4
    with pytest.raises(tw.InputError, match="delete the map property 'tilewright'"):
        file.reload()
    file.document["properties"] = []
    assert np.array_equal(file.reload().masks("wall"), board_from("#.../..#.").masks("wall"))


def test_the_players_copy_holds_no_secret_in_its_property(tmp_path, crypt):
    tw.save(crypt, tmp_path / "a.tmx", for_players=True, scale=SMALL)
    seen = tw.load(tmp_path / "a.tmx")
    assert "secret_door" in crypt.layers()
    assert ("secret_door" in seen.layers(), seen.recipe, seen.rooms) == (False, None, ())


@pytest.mark.parametrize("layout", ["square", "odd-q", "odd-r"])
def test_a_flipped_or_turned_tile_has_the_mask_that_tiled_shows(tmp_path, tiled, layout):
    board = tw.Board(tw.Grid(3, 33, layout))
    with board.edit() as edit:
        edit.set_mask("rail", (1, 0), 0b11 if board.grid.is_hex else 0b101)
    file = TmjFile(board, tmp_path / "a.tmj", scale=1)
    rails = file.cells["rail"]
    rails[1, :32:2] = (
        file.gid("rail", int(board.masks("rail")[1, 0])) | np.arange(16, dtype=np.uint32) << 28
    )
    masks = file.reload().masks("rail")
    shown = rasterize_map(tiled, file.path, tmp_path / "a.png", file.cells.keys() - {"rail"})
    picture, alpha = tw.lay_out(tw.load(file.path), style="tiles"), np.asarray(shown)[..., 3]
    for col in range(0, 32, 2):
        for side in board.grid._straight_sides:
            other = board.grid.neighbor((1, col), board.grid.directions[side])
            if other is not None:
                x, y = np.mean([picture.center((1, col)), picture.center(other)], 0).astype(int)
                is_crossed = alpha[y - 5 : y + 6, x - 5 : x + 6].any()
                assert is_crossed == bool(masks[1, col] >> side & 1), (col, side)


def test_without_its_property_a_world_keeps_its_terrain(tmp_path):
    world = unlabeled_world("even-q")
    file = TmjFile(world, tmp_path / "a.tmj")
    file.document["properties"] = []
    layers = file.reload().layers()
    assert layers.keys() == world.layers().keys()
    assert all(np.array_equal(layers[name], world.masks(name)) for name in layers)
