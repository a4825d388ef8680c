"""Global tile ids (gids): their flip flags, and the ways that a layer encodes them."""

import base64
import gzip
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, quote, require_choice
from tilewright.grid import Grid
from tilewright.io.parsing import LONGEST_PROBLEM, DamageError

Gids = NDArray[np.uint32]

FLIPPED_HORIZONTALLY, FLIPPED_VERTICALLY = 0x80000000, 0x40000000
# On hexes, the diagonal flag rotates by 60° instead.
FLIPPED_DIAGONALLY, ROTATED_120 = 0x20000000, 0x10000000
ID_BITS = 0x0FFFFFFF
STORED_TYPE = np.dtype("<u4")
ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def decode(
    data: str | list[int], encoding: str | None, compression: str, shape: tuple[int, int]
) -> Gids:
    """The caller has checked the shape against the limits. No more than that is unpacked."""
    count = shape[0] * shape[1]
    try:
        if not isinstance(data, str):
            numbers = np.array(data, STORED_TYPE)
        elif encoding in (None, "csv"):
            numbers = _from_csv(data)
        elif encoding == "base64":
            numbers = _from_base64(data, compression, count)
        else:
            raise DamageError(f"its encoding {quote(encoding)} is not csv or base64")
        if numbers.size != count:
            raise DamageError(f"it holds {numbers.size:,} cells, and should have {count:,}")
    except (ValueError, zlib.error) as error:  # NumPy and base64 raise ValueError too
        raise InputError(f"{str(error)[:LONGEST_PROBLEM]}. Save the map again.") from None
    return numbers.reshape(shape)


def _from_csv(text: str) -> Gids:
    line = text.replace("\n", "").replace("\r", "").strip().removesuffix(",")
    if not line:
        return np.zeros(0, np.uint32)
    numbers = np.loadtxt([line], np.int64, delimiter=",", comments=None, ndmin=1)
    if numbers.min() < 0 or numbers.max() > np.iinfo(STORED_TYPE).max:
        raise DamageError("its tile ids are not all whole numbers of 32 bits")
    return numbers.astype(np.uint32)


def _from_base64(text: str, compression: str, count: int) -> Gids:
    size = count * STORED_TYPE.itemsize
    cells = _decompress(base64.b64decode(text), compression, size + 1)
    if len(cells) > size:
        raise DamageError(f"it holds more than its {count:,} cells")
    return np.frombuffer(cells, STORED_TYPE, len(cells) // STORED_TYPE.itemsize)


def _decompress(packed: bytes, compression: str, most_bytes: int) -> bytes:
    if not compression:
        return packed
    if compression in ("zlib", "gzip"):
        unpacker = zlib.decompressobj(ZLIB_OR_GZIP)
        cells = unpacker.decompress(packed, most_bytes)
        if len(cells) < most_bytes and not unpacker.eof:
            raise DamageError("it is cut short")
        return cells
    if compression != "zstd":
        raise DamageError(f"its compression {quote(compression)} is not zlib, gzip or zstd")
    import zstandard  # few maps need it

    try:
        return zstandard.ZstdDecompressor().stream_reader(packed).read(most_bytes)
    except zstandard.ZstdError as error:
        raise DamageError(error) from None


def encode(gids: Gids, *, compresses: bool) -> dict[str, str]:
    """The keys of a layer that hold its cells."""
    cells, keys = gids.astype(STORED_TYPE, copy=False).tobytes(), {"encoding": "base64"}
    if compresses:
        cells, keys["compression"] = zlib.compress(cells, 3), "zlib"
    return keys | {"data": base64.b64encode(cells).decode()}


def encode_as(
    gids: Gids, encoding: str | None, compression: str, *, is_xml: bool
) -> str | list[int]:
    """The data of a layer that has this encoding, as Tiled writes it."""
    if encoding == "base64":
        require_choice("compression", compression, COMPRESSORS)
        packed = COMPRESSORS[compression](gids.astype(STORED_TYPE).tobytes())
        return base64.b64encode(packed).decode()
    if encoding == "csv" and is_xml:
        return "\n" + ",\n".join(",".join(map(str, row)) for row in gids.tolist()) + "\n"
    numbers: list[int] = gids.ravel().tolist()
    return numbers


def _compress_zstd(cells: bytes) -> bytes:
    import zstandard  # few maps need it

    return zstandard.compress(cells)


COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "": bytes,
    "zlib": zlib.compress,
    "gzip": lambda cells: gzip.compress(cells, mtime=0),
    "zstd": _compress_zstd,
}


def unique(cells: Gids) -> tuple[Gids, NDArray[np.intp]]:
    """The ids in order, and each cell's index into them. Counting is much faster than sorting."""
    if cells.max() > cells.size:
        gids = np.unique(cells)
        return gids, np.searchsorted(gids, cells)
    is_used = np.bincount(cells.ravel()) > 0
    return np.flatnonzero(is_used).astype(np.uint32), (is_used.cumsum() - 1)[cells]


def look_up_masks(
    cells: Gids, masks_of: Callable[[int], Mapping[str, int]]
) -> dict[str, NDArray[np.int16]]:
    """A plane for each name that `masks_of` gives. It is called once for each tile in use."""
    used, keys = unique(cells)
    tables = defaultdict[str, NDArray[np.int16]](lambda: np.zeros(len(used), np.int16))
    for key, gid in enumerate(used.tolist()):
        if gid & ID_BITS:
            for name, mask in masks_of(gid).items():
                tables[name][key] = mask
    return {name: table[keys] for name, table in tables.items()}


def hex_rotation(gid: int) -> int:
    """The sixths of a turn by which a hex tile is rotated clockwise."""
    return bool(gid & FLIPPED_DIAGONALLY) + 2 * bool(gid & ROTATED_120)


def turned(gid: int, turns: int, is_mirrored: bool, grid: Grid) -> int:
    """Mirrored left to right, and then turned clockwise by quarters, or on hexes by sixths."""
    across, down = bool(gid & FLIPPED_HORIZONTALLY) != is_mirrored, bool(gid & FLIPPED_VERTICALLY)
    if grid.is_hex:
        sixths = (turns + (-1 if is_mirrored else 1) * hex_rotation(gid)) % 6
        # Both flips together make half a turn.
        halves, sixths = divmod(sixths, 3)
        across, down = across != bool(halves), down != bool(halves)
        flags = (0, FLIPPED_DIAGONALLY, ROTATED_120)[sixths]
    else:
        flags = gid & FLIPPED_DIAGONALLY
        for _ in range(turns % 4):
            across, down, flags = not down, across, flags ^ FLIPPED_DIAGONALLY
    return gid & ID_BITS | flags | across * FLIPPED_HORIZONTALLY | down * FLIPPED_VERTICALLY


def transform_mask(mask: int, gid: int, grid: Grid) -> int:
    """The mask that a tile shows once it is flipped and rotated as its flags say."""
    count = len(grid.directions)
    sides = np.flatnonzero([mask >> side & 1 for side in range(count)])
    # Sides run clockwise from north, or on pointy hexes from half a side past it.
    is_pointy = grid._layout_table.staggers_rows
    if gid & FLIPPED_DIAGONALLY and not grid.is_hex:
        sides = 3 * count // 4 - sides
    if gid & FLIPPED_HORIZONTALLY:
        sides = -sides - is_pointy
    if gid & FLIPPED_VERTICALLY:
        sides = count // 2 - sides - is_pointy
    if grid.is_hex:
        sides = sides + hex_rotation(gid)
    return int((1 << sides % count).sum()) or mask
