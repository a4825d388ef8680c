"""Reads the user's files for a world, and keeps what they held in its recipe.

The generator takes a sketch and a heightmap as boards, and names as lists. A recipe holds each
board as text, so that it makes the same map on any machine, and when the file is gone.
"""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from tilewright import files
from tilewright.api import formats
from tilewright.board import Board, markers
from tilewright.board.queries import has_numbers
from tilewright.errors import InputError, Option, located, quote
from tilewright.files.images import is_image
from tilewright.generators.world.options import grid_to_suit
from tilewright.generators.world.own_names import read_names
from tilewright.io import sketches, twmap
from tilewright.io.format import ReadOptions

# A board in a recipe is this, and then a .twmap in Base64.
STORED_BOARD = "twmap:"
HEIGHT_LEVELS = 2**16 - 1


def read_inputs(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options as the generator takes them. A legend is used up in reading the sketch."""
    read = dict(options)
    legend = read.pop("legend", None)
    if read.get("sketch") is not None:
        read["sketch"] = _read_sketch(read["sketch"], legend, read)
        read |= asdict(grid_to_suit(read["sketch"], read))
    elif legend:
        raise InputError(
            Option("legend"), " tells what a sketch's colors mean: add ", Option("sketch"), "."
        )
    if read.get("heightmap") is not None:
        read["heightmap"] = _read_heightmap(read["heightmap"], read)
        read |= asdict(read["heightmap"].grid)
    if read.get("names") is not None:
        read["names"] = read_names(read["names"])
    return read


def store_inputs(options: Mapping[str, Any]) -> dict[str, Any]:
    """Options that have been read, as a recipe holds them."""
    return {
        key: _as_text(each) if isinstance(each, Board) else each for key, each in options.items()
    }


def _as_text(board: Board) -> str:
    """Without its own recipe, or each world made from the last would be larger."""
    bare = board.copy()
    bare.recipe = None
    return STORED_BOARD + twmap.to_base64(bare)


def _is_path(source: object) -> bool:
    is_stored = isinstance(source, str) and source.startswith(STORED_BOARD)
    return isinstance(source, str | os.PathLike) and not is_stored


def _open(what: str, source: Any, reading: ReadOptions) -> tuple[Any, str]:
    """A board, a picture, or else the source itself; and what errors call it."""
    if _is_path(source):
        with files.naming(path := files.as_path(source)):
            if is_image(content := files.read_bytes(path)):
                return sketches.open_picture(content), str(path)
            if content.startswith(np.lib.format.MAGIC_PREFIX):
                return _read_array(path), str(path)
        return formats.load(path, reading), str(path)
    with located(what):
        if isinstance(source, str):
            return twmap.from_base64(source.removeprefix(STORED_BOARD)), what
        return sketches.open_picture(source) if isinstance(source, Image | bytes) else source, what


def _read_array(path: Path) -> NDArray[Any]:
    """It is mapped, so that a header cannot claim more memory than the file has."""
    try:
        return np.array(np.load(path, mmap_mode="r"))
    except (ValueError, EOFError, OSError):
        raise InputError("This is no array of numbers, or is incomplete. Save it again.") from None


def _read_sketch(source: object, legend: Any, options: dict[str, Any]) -> Board:
    reading = ReadOptions.of(
        legend=",".join(legend) if isinstance(legend, list | tuple) else legend
    )
    drawn, place = _open("The sketch", source, reading)
    if isinstance(drawn, Image):
        grid, side_rivers = grid_to_suit(drawn.size, options), options.get("rivers") == "sides"
        with located(place) if _is_path(source) else nullcontext():  # its errors say "the sketch"
            return sketches.read_sketch(drawn, grid, reading.legend, side_rivers=side_rivers)
    if not isinstance(drawn, Board):
        raise InputError(
            f"The sketch cannot be {quote(source)}: give a file's path, a Pillow image or a Board."
        )
    if legend and not _is_path(source):
        raise InputError("A board has its terrains already: leave out ", Option("legend"), ".")
    return drawn


def _read_heightmap(source: object, options: dict[str, Any]) -> Board:
    """As whole numbers on the world's grid. The level 0 is kept if it lies among them."""
    given, place = _open("The heightmap", source, ReadOptions())
    with located(place):
        model = given if isinstance(given, Board) else None
        if model is not None and not has_numbers(model, markers.HEIGHT):
            raise InputError("It has no attribute height. Give a gray picture or a .npy file.")
        values = given if model is None else model.attribute(markers.HEIGHT)
        size = values.size if isinstance(values, Image) else _size_of_array(values)
    grid = grid_to_suit(model or size, options)
    if model is not None and model.grid == grid and values.dtype.kind == "i":
        levels = values
    else:
        with located(place):
            heights = sketches.read_heights(values, grid)
        low, high = heights.min(), heights.max()
        shares = (heights - np.clip(0, low, high)) / ((high - low) or 1)
        levels = np.floor(shares * HEIGHT_LEVELS).astype(np.int32)
    board = Board(grid)
    with board.edit() as edit:
        edit.set_attributes(markers.HEIGHT, levels)
    return board


def _size_of_array(values: Any) -> tuple[int, int]:
    try:
        rows, cols, *_ = np.shape(values)
    except ValueError:  # too few axes, or rows of different lengths
        rows = cols = 0
    if not rows or not cols:
        raise InputError(f"Give a gray picture or rows of numbers, not {quote(values)}.")
    return cols, rows
