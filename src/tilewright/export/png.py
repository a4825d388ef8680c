"""PNG pictures, written a strip at a time so that memory does not grow with their size."""

import io
import struct
from collections.abc import Iterable, Sequence
from typing import IO

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.pixels import scanlines
from tilewright.drawing.options import PictureOptions, check_picture_size
from tilewright.export.options import PngOptions
from tilewright.export.raster import column_of, raster_of
from tilewright.files.compression import zlib
from tilewright.scene import Scene

SIGNATURE = b"\x89PNG\r\n\x1a\n"
BITS_PER_CHANNEL = 8
TRUE_COLOR, TRUE_COLOR_WITH_ALPHA = 2, 6
# Of ISA-L's levels 0 to 3, and the fastest of zlib's.
COMPRESSION = 1
# Rows are packed and compressed in batches that stay in the processor's cache.
BYTES_PER_BATCH = 2**19


def write(file: IO[bytes], scene: Scene, options: PngOptions) -> list[str]:
    write_strips(file, *raster_of(scene, options))
    return []


def write_column(file: IO[bytes], scenes: Sequence[Scene], options: PictureOptions) -> list[str]:
    """The scenes' pictures, one under another."""
    write_strips(file, *column_of(scenes, options))
    return []


def write_strips(
    file: IO[bytes], width: int, height: int, strips: Iterable[NDArray[np.uint8]]
) -> None:
    """Write rows of opaque RGBA pixels, from the top down."""
    check_picture_size(width, height)
    rows = max(1, BYTES_PER_BATCH // (3 * width))
    batches = (strip[top : top + rows] for strip in strips for top in range(0, len(strip), rows))
    _write_lines(file, width, height, TRUE_COLOR, map(scanlines, batches))


def encode_rgba(pixels: NDArray[np.uint8]) -> bytes:
    """A whole picture with its alpha, such as a tileset's."""
    (height, width, _), file = pixels.shape, io.BytesIO()
    lines = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))
    _write_lines(file, width, height, TRUE_COLOR_WITH_ALPHA, [lines])
    return file.getvalue()


def _write_lines(
    file: IO[bytes], width: int, height: int, color_type: int, batches: Iterable[NDArray[np.uint8]]
) -> None:
    """Each line begins with a zero, which says that it is not filtered."""
    file.write(SIGNATURE)
    _write_chunk(file, b"IHDR", struct.pack(">IIBB3x", width, height, BITS_PER_CHANNEL, color_type))
    compressor = zlib.compressobj(COMPRESSION)
    for lines in batches:
        if compressed := compressor.compress(lines.data):
            _write_chunk(file, b"IDAT", compressed)
    _write_chunk(file, b"IDAT", compressor.flush())
    _write_chunk(file, b"IEND", b"")


def _write_chunk(file: IO[bytes], kind: bytes, content: bytes) -> None:
    file.write(struct.pack(">I", len(content)) + kind)
    file.write(content)
    file.write(struct.pack(">I", zlib.crc32(content, zlib.crc32(kind))))
