"""NumPy's .npz: a named array for each plane, with no pickles."""

import zipfile
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from tilewright.board import Board
from tilewright.drawing import PictureOptions
from tilewright.errors import InputError, quote
from tilewright.grid import Grid
from tilewright.io import twmap
from tilewright.io.archives import open_zip
from tilewright.io.damage import as_whole
from tilewright.io.format import Reading, ReadOptions
from tilewright.routing import Router
from tilewright.scene import Scene

BOARD = "board"


def write(file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    board = scene.board
    described, arrays = twmap.taken_apart(board, lambda kind, name: f"{kind}:{_safe(name)}.npy")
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
    results[BOARD] = np.array(described)
    with zipfile.ZipFile(file, "w") as archive:
        twmap.write_arrays(
            archive, arrays | {f"{name}.npy": array for name, array in results.items()}
        )
    return []


def _safe(name: str) -> str:
    """What a zip archive would alter in a name."""
    return "".join(
        f"%{ord(mark):X}" if mark in "%\\\0" or not mark.isprintable() else mark for mark in name
    )


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("An array has no symbols", except_layout=True)
    with as_whole(".npz"), open_zip(content) as archive:
        names = archive.namelist()
        if f"{BOARD}.npy" in names and "passable.npy" in names:
            options.refuse("This .npz file describes itself")
            return Reading(twmap.put_together(archive, _read_text(archive, f"{BOARD}.npy"), ".npz"))
        if len(names) != 1:
            raise InputError(
                f"The file holds {quote([name.removesuffix('.npy') for name in names])}. "
                "Save the array of costs alone, or pass it to tw.Board.from_costs."
            )
        with archive.open(names[0]) as member:
            shape, _, dtype = _read_header(member)
        if len(shape) != 2 or dtype.kind not in "biuf":
            raise InputError(f"The array holds {dtype} of shape {shape}. A map is 2-D, of numbers.")
        layout = Grid(*shape, options.layout or "square").layout  # refuses one that is too large
        with archive.open(names[0]) as member:
            board = Board.from_costs(npy.read_array(member, allow_pickle=False), layout)
    return Reading(board, "read an array of entry costs, in which 0 and infinity are walls")


def _read_header(member: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    is_first = npy.read_magic(member) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
    return read_header(member, twmap.LARGEST_ARRAY_HEADER)


def _read_text(archive: zipfile.ZipFile, name: str) -> str:
    twmap.check_sizes(archive.getinfo(name).file_size // 4, 0)
    with archive.open(name) as member:
        _, _, dtype = _read_header(member)
        return member.read(archive.getinfo(name).file_size).decode(
            "utf-32-be" if dtype.byteorder == ">" else "utf-32-le"
        )
