"""The user's pictures, in the form that a board stores them: PNG bytes.

Import this only once a picture is given, as Pillow slows the start of every program.
"""

import io
import os
from hashlib import blake2b
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngImageFile

from tilewright import files
from tilewright.board.colors import code_of
from tilewright.errors import InputError, located, quote
from tilewright.files.images import open_image, to_rgba
from tilewright.grid.geometry import PER_SHEET_SIDE

# Every format that holds a whole board holds its pictures, spreadsheets too.
MAX_PIXELS, MAX_BYTES = 2**24, 2**24
# The largest picture fits into the cache of decoded ones.
MAX_BYTES_CACHED, COLORS_CACHED = 4 * MAX_PIXELS, 64
# The chunks of a PNG that say nothing but how it looks.
PLAIN_CHUNKS = {b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"}
SIGNATURE_LENGTH, CHUNK_OVERHEAD = 8, 12


def read_picture(what: str, source: object) -> bytes:
    """From a file's path, its content or a Pillow image."""
    with located(what):
        if isinstance(source, Image.Image):
            return _checked_png(_encode(source))
        if isinstance(source, bytes):
            return _checked_png(source)
        if not isinstance(source, str | os.PathLike):
            raise InputError(f"{quote(source)} is no picture: give a file's path, or an Image.")
        with files.naming(path := files.as_path(source)):
            return _checked_png(files.read_bytes(path))


# One icon may serve thousands of places. The key is a digest, as a file may dwarf its PNG.
@cached(LRUCache(MAX_BYTES, len), key=lambda content: blake2b(content).digest(), lock=Lock())
def _checked_png(content: bytes) -> bytes:
    image = open_image(io.BytesIO(content), MAX_PIXELS)
    if image.format == "PNG":
        png = _without_metadata(content)
    else:
        png = _encode(ImageOps.exif_transpose(image) or image)
    if len(png) > MAX_BYTES:
        raise InputError(
            f"As a PNG the picture has {len(png):,} bytes, and the limit is {MAX_BYTES:,}. Use a "
            "smaller one."
        )
    if decode_picture(png).getbbox() is None:
        raise InputError("The picture is wholly transparent. Draw on it, or choose another.")
    return png


def _without_metadata(png: bytes) -> bytes:
    """A comment or a layer's name could reach the players.

    It is not encoded anew, as another version of Pillow would give other bytes, and a saved
    board would no longer equal itself.
    """
    kept, start = [png[:SIGNATURE_LENGTH]], SIGNATURE_LENGTH
    while start < len(png) and kept[-1][4:8] != b"IEND":
        end = start + CHUNK_OVERHEAD + int.from_bytes(png[start : start + 4])
        if png[start + 4 : start + 8] in PLAIN_CHUNKS:
            kept.append(png[start:end])
        start = end
    return b"".join(kept)


def _encode(image: Image.Image) -> bytes:
    if not image.width or not image.height:
        raise InputError("The picture has no pixels. Choose another.")
    to_rgba(image).save(file := io.BytesIO(), "PNG")
    return _without_metadata(file.getvalue())


@cached(LRUCache(MAX_BYTES_CACHED, lambda image: 4 * image.width * image.height), lock=Lock())
def decode_picture(png: bytes) -> Image.Image:
    """One that `read_picture` gave, in RGBA. It is shared, so copy it before drawing on it."""
    return to_rgba(PngImageFile(io.BytesIO(png)))


def check_sheet(what: str, png: bytes) -> None:
    width, height = decode_picture(png).size
    if width % PER_SHEET_SIDE or height % PER_SHEET_SIDE:
        raise InputError(
            f"{what} is {width} × {height} pixels, which is not 8 × 8 equal sprites. Start from "
            "one that `tilewright sheets` writes, or give a single picture as a sprite."
        )


@cached(LRUCache(COLORS_CACHED), lock=Lock())
def mean_color(png: bytes) -> str:
    """Each pixel counts by its opacity."""
    image = decode_picture(png)
    shown = image.crop(image.getbbox()).convert("RGBa")
    totals = np.asarray(shown).sum(axis=(0, 1), dtype=np.int64)
    return code_of((255 * totals[:3] // totals[3]).tolist())
