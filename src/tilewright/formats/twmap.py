"""`.twmap`, our own format, which loses nothing: a zip of `board.json` and plain `.npy` arrays.

docs/formats.md specifies it. What a release wrote must open in every later one, so a change to
what is stored needs a new VERSION and a reader for each older one.
"""

import io
import json
import zipfile
from dataclasses import asdict
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from tilewright.board import (
    IMPASSABLE,
    STANDARD_TERRAINS,
    Board,
    Edit,
    Outline,
    Recipe,
    Room,
    Terrain,
)
from tilewright.drawing import PictureOptions, Scene
from tilewright.errors import InputError, quote, whole_number
from tilewright.formats import losses
from tilewright.formats.archives import DAMAGE, MALFORMED, new_entry
from tilewright.formats.format import Format, Reading, ReadOptions
from tilewright.grid import Grid

SIGNATURE = "tilewright-map"
VERSION = 1
MANIFEST = "board.json"
LARGEST_MANIFEST = 2**28
LARGEST_UNPACKED = 2**33
LARGEST_ARRAY_HEADER = 4096


def write(file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    board = scene.board
    arrays: dict[str, NDArray[Any]] = {}

    def store(array: NDArray[Any]) -> str:
        name = f"arrays/{len(arrays)}.npy"
        arrays[name] = array.astype(array.dtype.newbyteorder("<"), copy=False)
        return name

    attributes = {}
    for name in board.attribute_names:
        values, extra = board.attribute(name), {}
        if values.dtype == object:
            texts: dict[str, int] = {}
            numbers = (texts.setdefault(text, len(texts)) for text in values.flat)
            values = np.fromiter(numbers, np.int32, values.size).reshape(board.shape)
            extra = {"texts": list(texts)}
        attributes[name] = {
            "values": store(values),
            "set": store(board.has_attribute(name)),
            **extra,
        }
    manifest = {
        "format": SIGNATURE,
        "version": VERSION,
        "grid": asdict(board.grid),
        "origin": board.origin,
        "edges": board.edges,
        "terrains": [
            asdict(terrain) | {"cost": None if terrain.impassable else terrain.cost}
            for terrain in board.terrains.values()
            if terrain.name not in STANDARD_TERRAINS
        ],
        "masks": {name: store(masks) for name, masks in board.layers().items()},
        "attributes": attributes,
        "markers": dict(board.markers),
        "rooms": [
            {"kind": room.kind, "corners": room.outline.corners, "links": room.links}
            | ({"name": room.name} if room.name else {})
            for room in board.rooms
        ],
        "recipe": board.recipe and board.recipe._asdict(),
    }
    described = json.dumps(manifest).encode()
    _check_sizes(len(described), sum(array.nbytes for array in arrays.values()))
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(new_entry(MANIFEST), described)
        for name, array in arrays.items():
            with archive.open(new_entry(name), "w") as member:
                npy.write_array(member, np.ascontiguousarray(array), (1, 0), allow_pickle=False)
    return losses.lost_results(scene)


def _check_sizes(manifest: int, arrays: int) -> None:
    for what, size, limit in (
        (MANIFEST, manifest, LARGEST_MANIFEST),
        ("arrays", arrays, LARGEST_UNPACKED),
    ):
        if size > limit:
            raise InputError(
                f"The map's {what} would unpack to {size:,} bytes, and the limit is {limit:,}. "
                "Use a smaller map, or one with fewer layers."
            )


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("A .twmap file describes itself")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return Reading(_read_board(archive, _read_manifest(archive)))
    except InputError:
        raise
    except RecursionError:
        problem = f"{MANIFEST} is nested too deeply"
    except DAMAGE as error:
        problem = f"it is cut short, or is not a zip archive: {error}"
    except MALFORMED as error:
        problem = (
            f"{quote(error.args[0])} is missing" if isinstance(error, KeyError) else str(error)
        )
    raise InputError(f"This is not a whole .twmap file ({problem}). Save or copy it again.")


def _read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    size = archive.getinfo(MANIFEST).file_size
    _check_sizes(size, 0)
    with archive.open(MANIFEST) as member:
        manifest: dict[str, Any] = json.loads(member.read(size))
    if manifest["format"] != SIGNATURE:
        raise ValueError(f"its format is {quote(manifest['format'])}")
    if whole_number("The file's version", manifest["version"], least=1) > VERSION:
        raise InputError(
            f"This map is in version {manifest['version']} of .twmap, and this Tilewright reads up "
            f"to version {VERSION}. Upgrade Tilewright to open it."
        )
    # By use, not by entry: many layers may name one array.
    names = list(manifest["masks"].values())
    names += [
        stored[key] for stored in manifest["attributes"].values() for key in ("values", "set")
    ]
    _check_sizes(size, sum(archive.getinfo(name).file_size for name in names))
    return manifest


def _read_board(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> Board:
    grid = Grid(**manifest["grid"])
    terrains = [
        Terrain(**stored | {"cost": IMPASSABLE if stored["cost"] is None else stored["cost"]})
        for stored in manifest["terrains"]
    ]
    board = Board(grid, terrains=terrains, edges=manifest["edges"], origin=manifest["origin"])
    # An edit for each plane, so that its patch is let go before the next is read.
    for name, member in manifest["masks"].items():
        with board.edit() as edit:
            edit.set_masks(name, _read_array(archive, member, grid, "u"))
    for name, stored in manifest["attributes"].items():
        with board.edit() as edit:
            _read_attribute(archive, edit, name, stored, grid)
    with board.edit() as edit:
        for name, cells in manifest["markers"].items():
            edit.mark(name, cells)
        edit.set_rooms(
            Room(room["kind"], Outline(room["corners"]), room["links"], room.get("name", ""))
            for room in manifest["rooms"]
        )
    if manifest["recipe"] is not None:
        board.recipe = _read_recipe(**manifest["recipe"])
    return board


def _read_recipe(generator: str, version: int, seed: int, options: dict[str, Any]) -> Recipe:
    version, seed = whole_number("A recipe's version", version), whole_number("A seed", seed)
    return Recipe(str(generator), version, seed, dict(options))


def _read_attribute(
    archive: zipfile.ZipFile, edit: Edit, name: str, stored: dict[str, Any], grid: Grid
) -> None:
    is_set = _read_array(archive, stored["set"], grid, "b")
    values = _read_array(archive, stored["values"], grid, "i" if "texts" in stored else "bif")
    if "texts" in stored:
        if values.min() < 0:
            raise ValueError(f"{stored['values']} holds a negative index")
        values = np.array(stored["texts"], object)[values]
    if is_set.all():
        edit.set_attributes(name, values)
    else:
        edit.set_attribute(name, is_set, values[is_set])


def _read_array(archive: zipfile.ZipFile, name: str, grid: Grid, kinds: str) -> NDArray[Any]:
    """Read one plane, checking what its header declares before anything is allocated."""
    with archive.open(name) as member:
        if npy.read_magic(member) != (1, 0):
            raise ValueError(f"{name} is not a version 1.0 array")
        shape, is_fortran, dtype = npy.read_array_header_1_0(member, LARGEST_ARRAY_HEADER)
        if shape != grid.shape or is_fortran or dtype.kind not in kinds:
            raise ValueError(f"{name} holds {dtype} of shape {shape} for a map of {grid.shape}")
        size = grid.rows * grid.cols * dtype.itemsize
        # One byte more reaches the entry's end, where its checksum is tested.
        packed = member.read(size + 1)
    if len(packed) != size:
        raise ValueError(f"{name} does not hold the {size:,} bytes that it declares")
    return np.frombuffer(packed, dtype).reshape(grid.shape)


TWMAP = Format("Tilewright", (".twmap",), read, write)
