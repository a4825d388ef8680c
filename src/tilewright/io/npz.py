"""NumPy's .npz: a named array for each plane, with no pickles."""

import zipfile
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.errors import InputError, quote
from tilewright.grid import Grid
from tilewright.io import twmap
from tilewright.io.archives import open_part, open_zip, part_size
from tilewright.io.format import Reading, ReadOptions, WriteOptions
from tilewright.io.parsing import DamageError, reporting_damage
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
    options.refuse("An array has no symbols", except_layout=True)
    with reporting_damage(".npz"), open_zip(content) as archive:
        names = archive.namelist()
        if MANIFEST in names and "passable.npy" in names:
            options.refuse("This .npz file describes itself")
            return Reading(twmap.deserialize(archive, _read_manifest(archive), ".npz"))
        if len(names) != 1:
            raise InputError(
                f"The file holds {quote([name.removesuffix('.npy') for name in names])}. "
                "Save the array of costs alone, or pass it to tw.Board.from_costs."
            )
        with open_part(archive, names[0]) as entry:
            board = _read_costs(entry, options.layout or "square")
    return Reading(board, "read an array of entry costs, in which 0 and infinity are walls")


def _read_costs(entry: IO[bytes], layout: str) -> Board:
    shape, is_fortran, dtype = twmap.read_array_header(entry)
    if len(shape) != 2 or dtype.kind not in "biuf":
        raise InputError(f"The array holds {dtype} of shape {shape}. A map is 2-D, of numbers.")
    grid = Grid(shape[0], shape[1], layout)  # refuses one that is too large
    costs = twmap.read_array_values(entry, grid, dtype)
    return Board.from_costs(costs.reshape(shape, order="F" if is_fortran else "C"), grid.layout)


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
