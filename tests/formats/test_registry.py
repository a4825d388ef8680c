"""A format is one module and one line of the registry, and only pictures import drawing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tilewright as tw
from tilewright.api.formats import FORMATS, resolve
from tilewright.editor.folder import Folder

MODULE = """
from dataclasses import dataclass

from tilewright.board import Board
from tilewright.io.format import Reading, WriteOptions
from tilewright.options import option

@dataclass(frozen=True, kw_only=True)
class Options(WriteOptions):
    row_end: str = option("/", "What follows each row.")

def read(content, options):
    rows = content.decode().replace(";", "/").split("/")[:-1]
    return Reading(Board.from_costs([[int(bit) for bit in row] for row in rows]))

def write(file, scene, options):
    for row in scene.board.masks("wall").tolist():
        file.write(("".join("0" if mask else "1" for mask in row) + options.row_end).encode())
    return ["the markers"] if scene.board.markers else []
"""
LINE = '    Format("bits", (".bits",), "io.bits:read", "io.bits:write", "io.bits:Options"),\n'
SCRIPT = """
import tilewright as tw
from tilewright.cli import main

board = tw.Board.from_costs([[1, 0, 1], [1, 1, 1]])
tw.save(board, "python.bits", row_end=";")
print(tw.load("python.bits") == board)
main(["convert", "python.bits", "plain.bits"])
main(["route", "plain.bits", "--from", "0,0", "--to", "0,2", "-o", "flag.bits", "--row-end", ";"])
main(["convert", "plain.bits", "other.csv", "--row-end", ";"])
"""


def run(script, folder, **environment):
    command, environment = [sys.executable, "-c", script], os.environ | environment
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=True
    )


def test_a_new_format_and_its_option_serve_python_and_the_command_line(tmp_path):
    package = shutil.copytree(Path(tw.__file__).parent, tmp_path / "tilewright")
    (package / "io" / "bits.py").write_text(MODULE)
    registry = package / "api" / "formats.py"
    registry.write_text(
        registry.read_text("utf-8").replace("FORMATS = (\n", "FORMATS = (\n" + LINE), "utf-8"
    )
    done = run(SCRIPT, tmp_path, PYTHONPATH=str(tmp_path))
    written = [(tmp_path / f"{name}.bits").read_text() for name in ("python", "plain", "flag")]
    assert written == ["101;111;", "101/111/", "101;111;"]
    assert done.stdout.startswith("True\n")
    assert "4 steps" in done.stdout
    assert "--row-end is for .bits files" in done.stderr


def test_maps_are_saved_and_loaded_without_the_drawing_code(tmp_path):
    script = """
import sys
import tilewright as tw

for extension in ("twmap", "json", "npz", "csv", "txt", "map", "xlsx", "ods"):
    tw.save(tw.Board.from_costs([[1, 0, 1], [1, 1, 1]]), f"a.{extension}")
    tw.load(f"a.{extension}")
print(*sys.modules)
"""
    loaded = set(run(script, tmp_path).stdout.split())
    assert "tilewright.io.twmap" in loaded
    assert not loaded & {"tilewright.drawing", "tilewright.export"}


@pytest.mark.parametrize("entry", FORMATS, ids=lambda entry: entry.name)
def test_the_code_that_an_entry_names_exists(entry):
    names = (entry.read, entry.write, entry.options, entry.recognizes, entry.write_levels)
    assert all(callable(resolve(name)) for name in names if name)


def test_a_misspelt_option_is_refused_with_the_nearest(tmp_path):
    board = tw.Board(tw.Grid(2, 2))
    with pytest.raises(tw.InputError, match=r"Unknown option 'papr'\. Did you mean 'paper'"):
        tw.save(board, tmp_path / "a.twmap", papr="a4")
    with pytest.raises(tw.InputError, match=r"Unknown option 'scael'\. Did you mean 'scale'"):
        tw.render(board, scael=2)
    assert not list(tmp_path.iterdir())


def test_the_studio_lists_maps_and_not_their_art(tmp_path):
    for name in ("a.tmx", "a.tscn", "a.ldtk", "a.foundry.json"):
        tw.save(tw.Board(tw.Grid(2, 2)), tmp_path / name, scale=0.25)
    assert Folder(tmp_path, None).maps() == ["a.ldtk", "a.tmx"]
