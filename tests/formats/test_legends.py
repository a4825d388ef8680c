"""Every reader takes a legend."""

import io
from pathlib import Path

import numpy as np
import pytest

import tilewright as tw

MOVING_AI = "type octile\nheight 2\nwidth 4\nmap\n.?TW\nS?@.\n"
WESNOTH = "Xu, Xu, Xu\nXu, 1 Gg, Xu\nXu, Wo, Xu\nXu, 2 Gg, Xu\nXu, Xu, Xu\n"
OUR_FORMATS = ["twmap", "json", "npz", "tmx", "csv", "xlsx", "ods"]


def cells_of(board, terrain):
    return np.argwhere(board.masks(terrain)).tolist()


@pytest.fixture
def saved(tmp_path):
    def save(extension):
        board = tw.Board(tw.Grid(2, 4))
        with board.edit() as edit:
            edit.paint("water", [(0, 1), (1, 1)])
            edit.paint("forest", (0, 2))
            edit.paint("hills", (1, 1))
            edit.link("road", [(1, 2), (1, 3)])
            edit.set_mask("fence", (0, 0), "S")
            edit.mark("gold", (0, 3))
            edit.set_attribute("note", (0, 0), "here")
        tw.save(board, tmp_path / f"a.{extension}", scale=0.25)
        return tmp_path / f"a.{extension}"

    return save


@pytest.mark.parametrize("extension", OUR_FORMATS)
def test_terrains_and_markers_take_other_meanings_and_the_file_is_kept(saved, extension):
    path = saved(extension)
    content = path.read_bytes()
    board = tw.load(path, wall="forest", legend="water=floor,gold=goal,road=rail")
    assert set(board.layers()) == {"wall", "hills", "rail", "fence"}
    assert (cells_of(board, "wall"), board.markers) == ([[0, 2]], {"goal": ((0, 3),)})
    assert np.array_equal(board.masks("rail"), tw.load(path).masks("road"))
    with pytest.raises(tw.InputError, match=r"would destroy the forest, water, .*gold"):
        tw.save(board, path)
    assert path.read_bytes() == content
    tw.save(board, path.with_stem("b"), scale=0.25)
    assert tw.load(path.with_stem("b")) == board


def test_two_terrains_swap(saved):
    board = tw.load(saved("json"), legend="water=forest,forest=water")
    assert (cells_of(board, "water"), cells_of(board, "forest")) == ([[0, 2]], [[0, 1], [1, 1]])


@pytest.mark.parametrize(
    ("legend", "message"),
    [("watr=floor", "'watr'. Did you mean 'water'"), ("fence=wall", "lies between cells")],
)
def test_a_legend_that_does_not_fit_is_refused(saved, legend, message):
    with pytest.raises(tw.InputError, match=message):
        tw.load(saved("twmap"), legend=legend)


def test_a_name_that_a_map_lacks_is_reported(saved, load, caplog):
    caplog.set_level("INFO", "tilewright")
    tw.load(saved("csv"), legend="lava=floor,water=floor")
    load("a.map", WESNOTH, wall="Hh")
    tw.load(Path(__file__).with_name("samples") / "solid-wall.dd2vtt", wall="door")
    for remark in ("no cell has 'lava'; took water as floor", "no cell has 'Hh'", "has no 'door'"):
        assert remark in caplog.text


def test_moving_ai_takes_unknown_and_redefined_letters(tmp_path, load):
    board = load("a.map", MOVING_AI, wall="S", legend="?=marsh,T=forest,water=floor")
    assert {name: cells_of(board, name) for name in board.layers()} == {
        "marsh": [[0, 1], [1, 1]],
        "forest": [[0, 2]],
        "wall": [[1, 0], [1, 2]],
    }
    with pytest.raises(tw.InputError, match="would destroy its own letters"):
        tw.save(board, tmp_path / "a.map")


def test_wesnoth_takes_the_names_of_terrains_and_markers(load):
    board = load("a.map", WESNOTH, legend="water=floor,player1=start,player2=goal")
    assert tw.route(board, "start", "goal").steps == 2


@pytest.mark.parametrize(("name", "save"), [("a.npz", np.savez), ("a.npy", np.save)])
def test_an_array_takes_numbers(tmp_path, load, name, save):
    save(file := io.BytesIO(), np.array([[2, 1, -1], [0, 5, 0]]))
    board = load(name, file.getvalue(), wall=1, legend="2=start,-1=goal")
    assert cells_of(board, "wall") == [[0, 1]]
    assert tw.route(board, "start", "goal").cost == 8
    with pytest.raises(tw.InputError, match="no cell is 'x'"):
        load(name, file.getvalue(), wall="x")
    with pytest.raises(tw.InputError, match=r"would destroy the numbers|Cannot write \.npy"):
        tw.save(board, tmp_path / name)
