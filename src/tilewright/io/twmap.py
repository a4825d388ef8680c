"""`.twmap`, our own format, which loses nothing: a zip of `board.json` and plain `.npy` arrays.

docs/formats.md specifies it. What a release wrote must open in every later one, so a change to
what is stored needs a new version in `manifest`, and a reader for each older one.
"""

import base64
import io
import json
import warnings
import zipfile
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from msgspec import Struct
from numpy.lib import format as npy
from numpy.typing import NDArray

from tilewright.board import Attachment, Board, Edit
from tilewright.errors import InputError, quote
from tilewright.grid import Grid
from tilewright.io import attachments, manifest
from tilewright.io.archives import new_entry, open_part, open_zip, part_size, read_part
from tilewright.io.format import Reading, ReadOptions, WriteOptions, lost_results
from tilewright.io.parsing import LONGEST_PROBLEM, DamageError, Json, parse_json, reporting_damage
from tilewright.io.renaming import apply_legend
from tilewright.scene import Scene

MANIFEST = "board.json"
LARGEST_MANIFEST = 2**28
LARGEST_UNPACKED = 2**33
LARGEST_ARRAY_HEADER = 4096

Arrays = dict[str, NDArray[Any]]


class _StoredAttribute(Struct):
    """The names of two arrays. With `texts`, the values are indices into those."""

    values: str
    set: str
    texts: list[str] | None = None


class _StoredAttachment(Struct):
    """`files` has each file's entry in the archive."""

    format: str
    name: str
    files: dict[str, str]
    facts: Json
    extras: str


class _Manifest(manifest.Manifest, kw_only=True):
    """Only programs write it, so a missing key means damage, and has no default."""

    origin: manifest.Pair
    edges: str
    terrains: list[manifest.StoredTerrain]
    markers: dict[str, list[manifest.Pair]]
    rooms: list[manifest.StoredRoom]
    recipe: manifest.StoredRecipe | None
    masks: dict[str, str]
    attributes: dict[str, _StoredAttribute]
    attachments: tuple[_StoredAttachment, ...] = ()


# Writing


def write(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    _write_archive(file, scene.board, scene.board.attachments.values())
    return lost_results(scene)


def to_bytes(board: Board) -> bytes:
    _write_archive(file := io.BytesIO(), board, board.attachments.values())
    return file.getvalue()


def to_base64(board: Board) -> str:
    """To embed in a document of another format. Attachments never nest, so it has none."""
    _write_archive(file := io.BytesIO(), board, ())
    return base64.b64encode(file.getvalue()).decode()


def _write_archive(file: IO[bytes], board: Board, attached: Iterable[Attachment]) -> None:
    # Entries are numbered, so that a user's name for something is never a path in the archive.
    array_numbers, file_numbers = count(), count()
    stored, contents = [], dict[str, bytes]()
    for each in attached:
        entries = {name: f"attachments/{next(file_numbers)}" for name in each.files}
        contents |= {entries[name]: content for name, content in each.files.items()}
        stored.append(
            {"format": each.format, "name": each.name, "files": entries}
            | {"facts": each.facts, "extras": each.extras}
        )
    text, arrays = serialize(
        board, lambda kind, name: f"arrays/{next(array_numbers)}.npy", attachments=stored
    )
    _check_contents(sum(each.nbytes for each in arrays.values()) + sum(map(len, contents.values())))
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(new_entry(MANIFEST), text)
        write_arrays(archive, arrays)
        for name, content in contents.items():
            archive.writestr(new_entry(name), content, compresslevel=1)


def serialize(
    board: Board, name_entry: Callable[[str, str], str], **more_keys: object
) -> tuple[str, Arrays]:
    """The manifest's text, and the planes by the entries that `name_entry(kind, name)` gives."""
    arrays: Arrays = {}

    def store(kind: str, name: str, array: NDArray[Any]) -> str:
        entry = name_entry(kind, name)
        arrays[entry] = array
        return entry

    attributes = {}
    for name in board.attribute_names:
        values, of_text = board.attribute(name), {}
        if values.dtype == object:
            texts: dict[str, int] = {}
            indices = (texts.setdefault(text, len(texts)) for text in values.flat)
            values = np.fromiter(indices, np.int32, values.size).reshape(board.shape)
            of_text = {"texts": list(texts)}
        attributes[name] = {
            "values": store("attribute", name, values),
            "set": store("has", name, board.has_attribute(name)),
            **of_text,
        }
    masks = {name: store("mask", name, plane) for name, plane in board.layers().items()}
    planes = {"masks": masks, "attributes": attributes, **more_keys}
    text = json.dumps(manifest.serialize(board, planes))
    check_manifest(len(text))
    _check_contents(sum(array.nbytes for array in arrays.values()))
    return text, arrays


def write_arrays(archive: zipfile.ZipFile, arrays: Mapping[str, NDArray[Any]]) -> None:
    for name, array in arrays.items():
        plain = np.asarray(array, array.dtype.newbyteorder("<"), order="C")
        with archive.open(new_entry(name), "w") as entry:
            npy.write_array(entry, plain, (1, 0), allow_pickle=False)


def check_manifest(size: int) -> None:
    _check_size(MANIFEST, size, LARGEST_MANIFEST)


def _check_contents(size: int) -> None:
    _check_size("arrays and attachments", size, LARGEST_UNPACKED)


def _check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"The map's {what} would unpack to {size:,} bytes, and the limit is {limit:,}. "
            "Use a smaller map, or one with fewer layers."
        )


# Reading


def read(content: bytes, options: ReadOptions) -> Reading:
    options.refuse("A .twmap file describes itself")
    return apply_legend(
        Reading(from_bytes(content)).with_terrains(options.terrains), options.legend
    )


def from_bytes(content: bytes) -> Board:
    with reporting_damage(".twmap"), open_zip(content) as archive:
        check_manifest(part_size(archive, MANIFEST))
        return deserialize(archive, read_part(archive, MANIFEST), ".twmap")


def from_base64(text: str) -> Board:
    try:
        content = base64.b64decode(text)
    except ValueError as error:
        raise InputError(f"It is not base64 ({error}). Save or copy the file again.") from None
    return from_bytes(content)


def deserialize(archive: zipfile.ZipFile, manifest_text: str | bytes, extension: str) -> Board:
    stored = manifest.validate(parse_json(manifest_text), _Manifest, extension)
    # Sizes are summed by use and not by entry, as many layers may name one array.
    entries = list(stored.masks.values())
    entries += [entry for each in stored.attributes.values() for entry in (each.values, each.set)]
    entries += [entry for each in stored.attachments for entry in each.files.values()]
    _check_contents(sum(part_size(archive, entry) for entry in entries))
    board = manifest.new_board(stored)
    for each in stored.attachments:
        if each.name not in each.files:
            raise DamageError(f"the attachment {quote(each.name)} is missing")
        files = {name: read_part(archive, entry) for name, entry in each.files.items()}
        attachments.restore(board, each.format, each.name, files, each.facts, each.extras)
    # An edit for each plane, so that its patch is freed before the next is read.
    for name, entry in stored.masks.items():
        with board.edit() as edit:
            edit.set_masks(name, _read_plane(archive, entry, board.grid, "u"))
    for name, attribute in stored.attributes.items():
        with board.edit() as edit:
            _read_attribute(archive, edit, name, attribute, board.grid)
    for attachment in list(board.attachments.values()):
        attachment.upgrade(board)
    return board


def _read_attribute(
    archive: zipfile.ZipFile, edit: Edit, name: str, stored: _StoredAttribute, grid: Grid
) -> None:
    is_set = _read_plane(archive, stored.set, grid, "b")
    values = _read_plane(archive, stored.values, grid, "bif" if stored.texts is None else "i")
    if stored.texts is not None:
        if values.min() < 0 or values.max() >= len(stored.texts):
            raise DamageError(f"{stored.values} holds an index that has no text")
        values = np.array(stored.texts, object)[values]
    if is_set.all():
        edit.set_attributes(name, values)
    else:
        edit.set_attribute(name, is_set, values[is_set])


def _read_plane(archive: zipfile.ZipFile, name: str, grid: Grid, kinds: str) -> NDArray[Any]:
    """`kinds` are the `dtype.kind`s that it may have."""
    with open_part(archive, name) as entry:
        shape, is_fortran, dtype = read_array_header(entry)
        if shape != grid.shape or is_fortran or dtype.kind not in kinds:
            raise DamageError(f"{name} holds {dtype} of shape {shape} for a map of {grid.shape}")
        return read_array_values(entry, grid, dtype).reshape(grid.shape)


def read_array_header(entry: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """An array's shape, whether it is in Fortran order, and its type. Nothing is allocated yet."""
    try:
        is_version_1 = npy.read_magic(entry) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_version_1 else npy.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):  # about the headers of old versions
            return read_header(entry, LARGEST_ARRAY_HEADER)
    # NumPy evaluates the header as Python, and passes on whatever that raises.
    except (ValueError, TypeError, LookupError, OverflowError, SyntaxError, TokenError) as error:
        raise DamageError(f"the header of {entry.name}: {str(error)[:LONGEST_PROBLEM]}") from None


def read_array_values(entry: IO[bytes], grid: Grid, dtype: np.dtype[Any]) -> NDArray[Any]:
    """A flat array with a value for each cell, from just after its header."""
    size = grid.rows * grid.cols * dtype.itemsize
    # One byte more reaches the entry's end, where its checksum is tested.
    content = entry.read(size + 1)
    if len(content) != size:
        raise DamageError(f"{entry.name} does not hold the {size:,} bytes that it declares")
    return np.frombuffer(content, dtype)
