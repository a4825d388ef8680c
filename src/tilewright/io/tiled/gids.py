"""A layer's global tile ids, in each of the ways that Tiled stores them."""

import base64
import io
import zlib

import numpy as np
from numpy.typing import NDArray

from tilewright.errors import InputError, quote
from tilewright.grid import Grid

Gids = NDArray[np.uint32]

MIRRORED, UPSIDE_DOWN = 0x80000000, 0x40000000
# On squares the first swaps the axes. On hexes they turn by 60° and by 120°.
SWAPPED, TURNED_TWICE = 0x20000000, 0x10000000
ID_BITS = 0x0FFFFFFF
STORED = np.dtype("<u4")
ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def decoded(data: object, encoding: str, compression: str, shape: tuple[int, int]) -> Gids:
    """The caller has checked the shape against the limits. No more than that is unpacked."""
    count = shape[0] * shape[1]
    if not isinstance(data, str):
        numbers = np.array(data)
    elif encoding == "csv":
        numbers = _from_csv(data)
    elif encoding == "base64":
        packed = _unpacked(base64.b64decode(data), compression, count * STORED.itemsize + 1)
        numbers = np.frombuffer(packed, STORED, len(packed) // STORED.itemsize)
        if len(packed) > count * STORED.itemsize:
            raise InputError(f"it holds more than its {count:,} cells")
    else:
        raise InputError(f"its encoding {quote(encoding)} is not csv or base64")
    if numbers.shape != (count,):
        raise InputError(f"it holds {numbers.size:,} cells, and should have {count:,}")
    if numbers.dtype.kind not in "iu" or numbers.min() < 0 or numbers.max() > np.iinfo(STORED).max:
        raise InputError("its tile ids are not all whole numbers of 32 bits")
    return numbers.astype(np.uint32).reshape(shape)


def _from_csv(text: str) -> NDArray[np.int64]:
    line = text.replace("\n", "").replace("\r", "").strip().removesuffix(",")
    return (
        np.loadtxt([line], np.int64, delimiter=",", comments=None, ndmin=1)
        if line
        else np.zeros(0, np.int64)
    )


def _unpacked(packed: bytes, compression: str, most: int) -> bytes:
    if not compression:
        return packed
    if compression in ("zlib", "gzip"):
        unpacker = zlib.decompressobj(ZLIB_OR_GZIP)
        cells = unpacker.decompress(packed, most)
        if len(cells) < most and not unpacker.eof:
            raise InputError("it is cut short")
        return cells
    if compression != "zstd":
        raise InputError(f"its compression {quote(compression)} is not zlib, gzip or zstd")
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(io.BytesIO(packed)).read(most)
    except zstandard.ZstdError as error:
        raise InputError(str(error)) from None


def distinct(cells: Gids) -> tuple[Gids, NDArray[np.intp]]:
    """The ids in order, and each cell's index into them. Counting is much faster than sorting."""
    if cells.max() > cells.size:
        gids = np.unique(cells)
        return gids, np.searchsorted(gids, cells)
    is_used = np.bincount(cells.ravel()) > 0
    return np.flatnonzero(is_used).astype(np.uint32), (is_used.cumsum() - 1)[cells]


def turned_mask(mask: int, gid: int, grid: Grid) -> int:
    """The mask that a tile shows once it is mirrored and turned as its flags say."""
    count = len(grid.directions)
    sides = np.flatnonzero([mask >> side & 1 for side in range(count)])
    # Sides run clockwise from north, or on pointy hexes from half a side past it.
    is_pointy = grid.arrangement.staggers_rows
    if gid & SWAPPED and not grid.is_hex:
        sides = 3 * count // 4 - sides
    if gid & MIRRORED:
        sides = -sides - is_pointy
    if gid & UPSIDE_DOWN:
        sides = count // 2 - sides - is_pointy
    if grid.is_hex:
        sides = sides + bool(gid & SWAPPED) + 2 * bool(gid & TURNED_TWICE)
    return int((1 << sides % count).sum()) or mask


def encoded(gids: Gids, *, is_compressed: bool = False) -> dict[str, str]:
    """The keys of a layer that hold its cells. Phaser skips a layer that is compressed."""
    cells, keys = gids.astype(STORED).tobytes(), {"encoding": "base64"}
    if is_compressed:
        cells, keys["compression"] = zlib.compress(cells, 3), "zlib"
    return keys | {"data": base64.b64encode(cells).decode()}
