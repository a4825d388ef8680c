"""NumPy's .npz: a named array for each plane, with no pickles."""

import io
import math
import zipfile
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.errors import InputError, listing, quote
from tilewright.grid import Grid
from tilewright.io import twmap
from tilewright.io.archives import open_part, open_zip, part_size
from tilewright.io.drawn.legend import Legend
from tilewright.io.drawn.symbols import FLOOR, WALL, read_number
from tilewright.io.format import Reading, ReadOptions, WriteOptions
from tilewright.io.parsing import DamageError, is_npy, reporting_damage
from tilewright.io.renaming import apply_legend, paint_meaning
from tilewright.routing import Router
from tilewright.scene import Scene

MANIFEST = "board.npy"


def write(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    board = scene.board
    manifest, arrays = twmap.serialize(board, lambda kind, name: f"{kind}:{_escape(name)}.npy")
    results: dict[str, NDArray[Any]] = {"passable": Router(board, "standard").free_cells()}
    for number, route in enumerate(scene.routes, start=1):
        results["route" if number == 1 else f"route{number}"] = route.array
    if scene.wave is not None:
        results["wave"] = scene.wave.labels
    if scene.field is not None:
        results["field"] = scene.field.cost
    if scene.moves is not None:
        results["moves"] = scene.moves.array
    if scene.sight_mask is not None:
        results["sight"] = scene.sight_mask
    arrays |= {f"{name}.npy": array for name, array in results.items()}
    with zipfile.ZipFile(file, "w") as archive:
        twmap.write_arrays(archive, arrays | {MANIFEST: np.array(manifest)})
    return []


def _escape(name: str) -> str:
    """Percent-encode the characters that a zip archive would alter in a name."""
    return "".join(
        f"%{ord(char):X}" if char in "%\\\0" or not char.isprintable() else char for char in name
    )


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("An array is read whole", except_layout=True)
    if is_npy(content):
        with reporting_damage(".npy"):
            return _read_costs(io.BytesIO(content), options)
    with reporting_damage(".npz"), open_zip(content) as archive:
        names = archive.namelist()
        if MANIFEST in names and "passable.npy" in names:
            options.refuse("This .npz file describes itself")
            board = twmap.deserialize(archive, _read_manifest(archive), ".npz")
            return apply_legend(Reading(board).with_terrains(options.terrains), options.legend)
        if len(names) != 1:
            raise InputError(
                f"The file holds {quote([name.removesuffix('.npy') for name in names])}. "
                "Save the array of costs alone, or pass it to tw.Board.from_costs."
            )
        with open_part(archive, names[0]) as entry:
            return _read_costs(entry, options)


def _read_costs(entry: IO[bytes], options: ReadOptions) -> Reading:
    shape, is_fortran, dtype = twmap.read_array_header(entry)
    if len(shape) != 2 or dtype.kind not in "biuf":
        raise InputError(f"The array holds {dtype} of shape {shape}. A map is 2-D, of numbers.")
    grid = Grid(shape[0], shape[1], options.layout or "square")  # refuses one that is too large
    values = twmap.read_array_values(entry, grid, dtype).reshape(
        shape, order="F" if is_fortran else "C"
    )
    if options.legend:
        return _read_numbers(values, grid, options.legend)
    summary = "read an array of entry costs, in which 0 and infinity are walls"
    return Reading(Board.from_costs(values, grid.layout), summary)


def _read_numbers(values: NDArray[Any], grid: Grid, given: Mapping[str, str]) -> Reading:
    """Numbers that the legend does not name are costs. Where 1 is wall, 0 is floor."""
    if Legend(given, grid.layout).get("1") == WALL and (values == 0).any():
        given = {"0": "floor", **given}
    legend, cells = Legend(given, grid.layout), {}
    for symbol in given:
        if (number := read_number(symbol)) is None:
            raise InputError(
                f"An array holds only numbers, so no cell is {quote(symbol)}. Give a number its "
                "meaning, as in 1=wall."
            )
        cells[symbol] = np.isnan(values) if math.isnan(number) else values == number
    board = Board.from_costs(np.where(np.any([*cells.values()], axis=0), 1, values), grid.layout)
    with board.edit() as edit:
        for symbol, plane in cells.items():
            paint_meaning(edit, plane, legend.get(symbol) or FLOOR)
    taken = ", ".join(f"{symbol} as {each}" for symbol, each in given.items())
    summary = f"read an array with {taken}; other numbers are entry costs"
    if unused := [quote(symbol) for symbol, plane in cells.items() if not plane.any()]:
        summary += f"; no cell has {listing(unused)}"
    return Reading(board, summary).with_source(unread="the numbers that the legend names")


def _read_manifest(archive: zipfile.ZipFile) -> str:
    """It is a NumPy string, with four bytes to a character."""
    size = part_size(archive, MANIFEST)
    twmap.check_manifest(size // 4)
    with open_part(archive, MANIFEST) as entry:
        _, _, dtype = twmap.read_array_header(entry)
        try:
            return entry.read(size).decode("utf-32-be" if dtype.byteorder == ">" else "utf-32-le")
        except UnicodeDecodeError:
            raise DamageError(f"{MANIFEST} is no text") from None
