"""`.twmap`, our own format, which loses nothing: a zip of `board.json` and plain `.npy` arrays.

docs/formats.md specifies it. What a release wrote must open in every later one, so a change to
what is stored needs a new version in `manifest`, and a reader for each older one.
"""

import io
import json
import zipfile
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from tilewright.board import Attachment, Board, Edit
from tilewright.drawing import PictureOptions
from tilewright.errors import InputError
from tilewright.grid import Grid
from tilewright.io import attachments, losses, manifest
from tilewright.io.archives import new_entry, open_zip, read_part
from tilewright.io.damage import as_whole
from tilewright.io.format import Reading, ReadOptions
from tilewright.scene import Scene

MANIFEST = "board.json"
LARGEST_MANIFEST = 2**28
LARGEST_UNPACKED = 2**33
LARGEST_ARRAY_HEADER = 4096

Arrays = dict[str, NDArray[Any]]


def write(file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    _pack(file, scene.board, scene.board.attachments.values())
    return losses.lost_results(scene)


def packed(board: Board, *, with_attachments: bool = True) -> bytes:
    file = io.BytesIO()
    _pack(file, board, board.attachments.values() if with_attachments else ())
    return file.getvalue()


def _pack(file: IO[bytes], board: Board, attached: Iterable[Attachment]) -> None:
    numbers, (entries, members) = count(), attachments.described(attached)
    described, arrays = taken_apart(
        board, lambda kind, name: f"arrays/{next(numbers)}.npy", {"attachments": entries}
    )
    check_sizes(0, sum(array.nbytes for array in arrays.values()) + sum(map(len, members.values())))
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(new_entry(MANIFEST), described)
        write_arrays(archive, arrays)
        for name, content in members.items():
            archive.writestr(new_entry(name), content, compresslevel=1)


def taken_apart(
    board: Board, member_for: Callable[[str, str], str], keys: manifest.Manifest | None = None
) -> tuple[str, Arrays]:
    """The manifest with any further `keys`, and the planes by the names that `member_for` gives."""
    arrays: Arrays = {}

    def store(kind: str, name: str, array: NDArray[Any]) -> str:
        member = member_for(kind, name)
        arrays[member] = array
        return member

    attributes = {}
    for name in board.attribute_names:
        values, extra = board.attribute(name), {}
        if values.dtype == object:
            texts: dict[str, int] = {}
            numbers = (texts.setdefault(text, len(texts)) for text in values.flat)
            values = np.fromiter(numbers, np.int32, values.size).reshape(board.shape)
            extra = {"texts": list(texts)}
        attributes[name] = {
            "values": store("attribute", name, values),
            "set": store("has", name, board.has_attribute(name)),
            **extra,
        }
    masks = {name: store("mask", name, plane) for name, plane in board.layers().items()}
    planes = {"masks": masks, "attributes": attributes, **(keys or {})}
    described = json.dumps(manifest.manifest_of(board, planes))
    check_sizes(len(described), sum(array.nbytes for array in arrays.values()))
    return described, arrays


def write_arrays(archive: zipfile.ZipFile, arrays: Mapping[str, NDArray[Any]]) -> None:
    for name, array in arrays.items():
        plain = np.asarray(array, array.dtype.newbyteorder("<"), order="C")
        with archive.open(new_entry(name), "w") as member:
            npy.write_array(member, plain, (1, 0), allow_pickle=False)


def check_sizes(described: int, arrays: int) -> None:
    for what, size, limit in (
        (MANIFEST, described, LARGEST_MANIFEST),
        ("arrays and attachments", arrays, LARGEST_UNPACKED),
    ):
        if size > limit:
            raise InputError(
                f"The map's {what} would unpack to {size:,} bytes, and the limit is {limit:,}. "
                "Use a smaller map, or one with fewer layers."
            )


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("A .twmap file describes itself")
    with as_whole(".twmap"), open_zip(content) as archive:
        check_sizes(archive.getinfo(MANIFEST).file_size, 0)
        return Reading(put_together(archive, read_part(archive, MANIFEST), ".twmap"))


def put_together(archive: zipfile.ZipFile, described: str | bytes, extension: str) -> Board:
    facts = json.loads(described)
    manifest.check_version(facts, extension)
    # By use, not by entry: many layers may name one array.
    names = list(facts["masks"].values())
    names += [stored[key] for stored in facts["attributes"].values() for key in ("values", "set")]
    names += attachments.members_of(facts.get("attachments", ()))
    check_sizes(0, sum(archive.getinfo(name).file_size for name in names))
    board = manifest.board_of(facts)
    attachments.attach(board, facts.get("attachments", ()), archive)
    # An edit for each plane, so that its patch is let go before the next is read.
    for name, member in facts["masks"].items():
        with board.edit() as edit:
            edit.set_masks(name, _read_array(archive, member, board.grid, "u"))
    for name, stored in facts["attributes"].items():
        with board.edit() as edit:
            _read_attribute(archive, edit, name, stored, board.grid)
    return board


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
