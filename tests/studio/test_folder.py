"""The studio's folder: what it lists, what is dropped on it, and saving in place."""

import io
import json

import pytest
from PIL import Image

import tilewright as tw
from tests.support.tiled import layer
from tilewright import files
from tilewright.api import saving
from tilewright.editor.commands.tiles import PaintTiles
from tilewright.editor.folder import Folder
from tilewright.editor.user_tiles import palette_of, tileset_of, with_tileset
from tilewright.io import twmap
from tilewright.io.format import ReadOptions

MAP = (
    '<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">'
    f'<tileset firstgid="1" source="../tilesets/a.tsx"/>{layer("1,1,1,1,1,2")}<!-- mine --></map>'
)
TILESET = (
    '<tileset name="a" tilewidth="8" tileheight="8" tilecount="2">'
    '<image source="img/a.png"/><tile id="1" type="wall"/></tileset>'
)


def png(color="red"):
    Image.new("RGB", (16, 8), color).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


PROJECT = {"levels/x.tmx": MAP, "tilesets/a.tsx": TILESET, "tilesets/img/a.png": png()}


def write(root, contents):
    for name, content in contents.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def drop(folder, contents):
    return [
        folder.store_upload(name.rpartition("/")[2], each if type(each) is bytes else each.encode())
        for name, each in contents.items()
    ]


def all_files(root):
    return sorted(path for path in root.rglob("*") if path.is_file())


def paint_wall(board, cell):
    with board.edit() as edit:
        PaintTiles("2", "", [cell]).apply(board, edit)


def test_a_dropped_map_finds_its_tilesets_and_its_export_opens(tmp_path):
    write(tmp_path, {**PROJECT, "studio/notes.md": "The same files lie outside this folder."})
    folder = Folder(tmp_path / "studio", None)
    path = folder.file(*drop(folder, {"x.tmx": MAP}))
    with pytest.raises(files.MissingFile, match=r"a\.tsx"):
        folder.load(path, ReadOptions())
    drop(folder, PROJECT)
    board = folder.load(path, ReadOptions())
    assert palette_of(board).sheets[0].gids == [1, 2]
    folder.clean_up()
    with files.confined_to(folder.path):
        tw.save(board, folder.path / "x.tmx")
    exported = folder.load(folder.path / "x.tmx", ReadOptions())
    assert (exported, tw.render(exported, style="tiles")) == (board, tw.render(board))


def test_two_dropped_files_of_one_name_are_not_taken_for_each_other(tmp_path):
    folder = Folder(tmp_path, None)
    with pytest.raises(tw.InputError, match=r"Two of the files are called .a\.png"):
        folder.map_among(drop(folder, {**PROJECT, "winter/a.png": png("white")}))
    winter = TILESET.replace("img/", "winter/").replace("<tileset", '<tileset firstgid="3"')
    for second in ('<tileset firstgid="3" source="winter/a.tsx"/>', winter):
        (name,) = drop(folder, {"x.tmx": MAP.replace("<layer", f"{second}<layer")})
        with pytest.raises(tw.InputError, match="Two of the files are called"):
            folder.load(folder.file(name), ReadOptions())


def test_a_dropped_tileset_finds_its_pictures(tmp_path):
    folder, rules = Folder(tmp_path, None), 'tileset = "../tilesets/a.tsx"\n[tiles]\nopen = 0'
    *_, name = drop(folder, {**PROJECT, "t.toml": rules})
    board = with_tileset(tw.Board(tw.Grid(2, 3)), folder.file(name))
    tw.save(board, tmp_path / "b.tmx", tileset=tileset_of(board))
    folder.clean_up()
    assert tw.render(tw.load(tmp_path / "b.tmx")).getcolors() == [(24 * 16, (255, 0, 0))]


def test_only_the_map_among_uploads_is_a_map(tmp_path):
    folder = Folder(tmp_path, None)
    as_json = {
        "set.json": json.dumps({"tilewidth": 8, "image": "img/b.png"}),
        "level.json": json.dumps({"tilewidth": 8, "layers": []}),
    }
    tmx, tsx, picture, tileset, level = drop(folder, PROJECT | as_json)
    maze, other = drop(folder, {"maze.png": png(), "maze.dat": "#.#"})
    assert folder.map_among([picture, tsx, tmx]) == tmx
    assert folder.map_among([tileset, level]) == level
    for names in ([picture], [tsx], [tileset], [tsx, maze], []):
        assert folder.map_among(names) is None
    assert [folder.map_among([name]) for name in (maze, other)] == [maze, other]


def test_the_lists_have_the_maps_and_the_tilesets(tmp_path):
    others = {
        "a/b/c/d/e/deep.csv": "0,1",
        "maze.png": png(),
        "tilesets/img/spare.txt.bak": "",
        "art/t.toml": 'image = "sheet.png"\nsize = 8\n[tiles]\nwall = 1',
        "art/sheet.png": png(),
        "art/set.json": json.dumps({"tilewidth": 8, "image": "../tilesets/img/a.png"}),
        "package.json": '{"name": "game"}',
        "pyproject.toml": "[project]",
        "App.tsx": "export const App = () => <p/>",
        "LICENSE.txt": "Free",
        "node_modules/x/y.csv": "0,1",
    }
    write(tmp_path, PROJECT | others)
    tw.save(tw.Board(tw.Grid(2, 3)), tmp_path / "ours.json")
    folder = Folder(tmp_path, None)
    assert folder.maps() == ["maze.png", "ours.json", "a/b/c/d/e/deep.csv", "levels/x.tmx"]
    assert folder.tilesets() == ["art/set.json", "art/t.toml", "tilesets/a.tsx"]


@pytest.mark.parametrize("name", ["levels/x.tmx", "levels/y.tmx", "moved.tmx", "moved.tmj"])
def test_a_recovered_board_is_saved_in_place(tmp_path, name):
    write(tmp_path, PROJECT)
    board, path = tw.load(tmp_path / "levels/x.tmx"), tmp_path / name
    paint_wall(board, (0, 0))
    tw.save(board, path)
    written, text = all_files(tmp_path), path.read_text()
    recovered = twmap.from_bytes(twmap.to_bytes(board))
    for cell in ((0, 1), (0, 2)):
        paint_wall(recovered, cell)
        saving.adopt(recovered, path)
        tw.save(recovered, path)
    assert (tw.load(path), all_files(tmp_path)) == (recovered, written)
    assert path.read_text().partition("layer")[0] == text.partition("layer")[0]


def test_an_adopted_file_is_still_guarded_against_later_changes(tmp_path):
    write(tmp_path, PROJECT)
    board = twmap.from_bytes(twmap.to_bytes(tw.load(path := tmp_path / "levels/x.tmx")))
    saving.adopt(board, path)
    path.write_text(MAP.replace("1,1,2", "2,2,2"))
    with pytest.raises(tw.InputError, match="changed since it was read"):
        tw.save(board, path)
