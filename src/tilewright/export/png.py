"""PNG pictures, written a strip at a time so that memory does not grow with their size."""

import struct
from collections.abc import Iterable, Sequence
from typing import IO

import numpy as np
from numpy.typing import NDArray

from tilewright._kernels.pixels import scanlines
from tilewright.drawing import lay_out
from tilewright.drawing.options import PictureOptions, check_picture_size
from tilewright.drawing.picture import render_strips, window_box
from tilewright.export.options import PngOptions
from tilewright.files.compression import zlib
from tilewright.log import log
from tilewright.scene import Scene

SIGNATURE = b"\x89PNG\r\n\x1a\n"
BITS_PER_CHANNEL = 8
TRUE_COLOR = 2
# Of ISA-L's levels 0 to 3, and the fastest of zlib's.
COMPRESSION = 1
# Rows are packed and compressed in batches that stay in the processor's cache.
BYTES_PER_BATCH = 2**19


def write(file: IO[bytes], scene: Scene, options: PngOptions) -> list[str]:
    if options.vtt is None:
        return write_column(file, [scene], options)
    from tilewright.export.tabletop.grids import TabletopPicture

    picture = TabletopPicture(scene, options)
    check_picture_size(*picture.size)
    write_strips(file, *picture.size, picture.strips())
    log.info("%s: %s", options.path, picture.settings)
    return []


def write_column(file: IO[bytes], scenes: Sequence[Scene], options: PictureOptions) -> list[str]:
    """The scenes' pictures, one under another."""
    pictures = [lay_out(scene, options) for scene in scenes]
    boxes = [window_box(picture, options.window) for picture in pictures]
    width, height = max(box.width for box in boxes), sum(box.height for box in boxes)
    check_picture_size(width, height)

    def strips() -> Iterable[NDArray[np.uint8]]:
        done = 0
        for picture, box in zip(pictures, boxes, strict=True):
            for strip in render_strips(picture, box._replace(right=box.left + width)):
                yield strip
                done += len(strip)
                if options.progress is not None:
                    options.progress(done, height)

    write_strips(file, width, height, strips())
    return []


def write_strips(
    file: IO[bytes], width: int, height: int, strips: Iterable[NDArray[np.uint8]]
) -> None:
    """Write rows of opaque RGBA pixels, from the top down."""
    file.write(SIGNATURE)
    _write_chunk(file, b"IHDR", struct.pack(">IIBB3x", width, height, BITS_PER_CHANNEL, TRUE_COLOR))
    compressor = zlib.compressobj(COMPRESSION)
    rows = max(1, BYTES_PER_BATCH // (3 * width))
    for strip in strips:
        for top in range(0, len(strip), rows):
            if compressed := compressor.compress(scanlines(strip[top : top + rows]).data):
                _write_chunk(file, b"IDAT", compressed)
    _write_chunk(file, b"IDAT", compressor.flush())
    _write_chunk(file, b"IEND", b"")


def _write_chunk(file: IO[bytes], kind: bytes, content: bytes) -> None:
    file.write(struct.pack(">I", len(content)) + kind)
    file.write(content)
    file.write(struct.pack(">I", zlib.crc32(content, zlib.crc32(kind))))
