import io
import json
import math
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

import tilewright as tw
from tests.support import maps

VERSION_1 = Path(__file__).parent / "samples" / "version-1.twmap"


def board_with_everything():
    """What the version 1 sample holds. Never change this, or that file."""
    terrains = [tw.Terrain("hedge", "side", tw.IMPASSABLE, blocks_sight=True, two_way=True)]
    grid = tw.Grid(4, 6, "odd-r", wrap="cols")
    board = tw.Board(grid, terrains=terrains, edges="continue", origin=(3, -2))
    with board.edit() as edit:
        edit.paint("forest", [(0, 0), (0, 5), (1, 0)])
        edit.paint(tw.Terrain("ice", cost=0.5), (3, 3))
        edit.link("road", [(2, 0), (2, 1), (2, 2)])
        edit.set_mask("hedge", (1, 3), "NE_W")
        edit.set_attributes("height", np.arange(24).reshape(4, 6) - 5)
        edit.set_attribute("depth", [(0, 1), (0, 2)], [0.25, math.nan])
        edit.set_attribute("dark", [(1, 1), (1, 2)], [True, False])
        edit.set_attribute("name", [(2, 2), (3, 5)], ["Añasco", "Тверь"])
        edit.mark("start", (2, 0))
        edit.mark("key:1", [(3, 1), (0, 4)])
        edit.add_room("hall", tw.Outline([(0, 0), (0, 2), (1, 2), (1, 3), (3, 3), (3, 0)]))
        edit.add_room("junction", tw.Outline.rectangle(3, 5, 1, 1))
        edit.join_rooms(0, 1)
    board.recipe = tw.Recipe("scatter", 1, 2**64 - 1, {"rows": 4, "probability": 0.5})
    return board


def altered_twmap(change_manifest=lambda manifest: None, **replaced_arrays):
    copy = io.BytesIO()
    with zipfile.ZipFile(VERSION_1) as source, zipfile.ZipFile(copy, "w") as target:
        manifest = json.loads(source.read("board.json"))
        replaced = {manifest["masks"][name]: content for name, content in replaced_arrays.items()}
        change_manifest(manifest)
        replaced["board.json"] = json.dumps(manifest)
        for name in source.namelist():
            target.writestr(name, replaced.get(name) or source.read(name))
    return copy.getvalue()


def as_npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def test_version_1_opens_with_everything():
    board, expected = tw.load(VERSION_1), board_with_everything()
    assert board == expected
    assert board.recipe == expected.recipe
    assert board.terrains == expected.terrains
    assert board.markers["key:1"] == ((3, 1), (0, 4))
    assert [board.attribute(name).dtype.kind for name in board.attribute_names] == list("bfiO")


def test_saving_loses_nothing_and_is_repeatable(tmp_path):
    first, second = tmp_path / "first.twmap", tmp_path / "second.twmap"
    tw.save(board_with_everything(), first)
    tw.save(tw.load(first), second)
    assert tw.load(second) == board_with_everything()
    assert first.read_bytes() == second.read_bytes()


@given(maps.randoms)
def test_any_board_reads_back(tmp_path, random):
    board = maps.random_board(random, maps.random_grid(random))
    tw.save(board, tmp_path / "board.twmap")
    assert tw.load(tmp_path / "board.twmap") == board


def test_numpy_alone_reads_the_arrays():
    with zipfile.ZipFile(VERSION_1) as archive:
        name = json.loads(archive.read("board.json"))["masks"]["road"]
        masks = np.load(archive.open(name), allow_pickle=False)
    assert masks[2].tolist() == [2, 18, 16, 0, 0, 0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest.update(version=4), "version 4.*Upgrade Tilewright"),
        (lambda manifest: manifest.update(format="other"), "its format is 'other'"),
        (lambda manifest: manifest.pop("rooms"), "The key rooms is missing"),
        (lambda manifest: manifest.update(markers=[1]), ".twmap file is damaged"),
        (lambda manifest: manifest["grid"].update(rows=10**9), "too large"),
        (lambda manifest: manifest["grid"].update(rows=6), r"shape \(4, 6\) for a map of \(6, 6\)"),
        (lambda manifest: manifest["markers"].update(start=[[9, 9]]), "off the map"),
        (lambda manifest: manifest["rooms"][0].update(links=[5]), "no room 5"),
        (lambda manifest: manifest.update(terrains=[]), "Unknown terrain"),
    ],
)
def test_a_faulty_manifest_is_refused(load, change, message):
    with pytest.raises(tw.InputError, match=f"map.twmap: .*{message}"):
        load("map.twmap", altered_twmap(change))


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (as_npy(np.full((4, 6), 99, np.uint8)), r"road at \(0, 0\) is 99"),
        (as_npy(np.full((4, 6), None)), "holds object"),
        (as_npy(np.ones((4, 6), np.uint8))[:-1], "does not hold the 24 bytes"),
    ],
    ids=["bad mask", "pickle", "short"],
)
def test_a_faulty_array_is_refused(load, array, message):
    with pytest.raises(tw.InputError, match=message):
        load("map.twmap", altered_twmap(road=array))


def test_a_cut_or_corrupted_file_is_refused_or_else_unharmed(load):
    content, expected = VERSION_1.read_bytes(), board_with_everything()
    for length in range(1, len(content), 37):
        with pytest.raises(tw.InputError, match=r"\.twmap file is damaged"):
            load("cut.twmap", content[:length])
    for position in range(0, len(content), 5):
        damaged = bytearray(content)
        damaged[position] ^= 0x41
        try:
            board = load("damaged.twmap", bytes(damaged))
        except tw.InputError:
            continue
        assert board == expected
