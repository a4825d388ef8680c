"""The user's colors and pictures, in the form that a board stores them: "#RRGGBB" and PNG bytes.

Pillow is imported only when one is given, as it slows the start of every program.
"""

import io
import os
import re
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from tilewright import files
from tilewright.errors import InputError, located, quote

if TYPE_CHECKING:
    from PIL.Image import Image

# Every format that holds a whole board holds its pictures, spreadsheets too.
MAX_PIXELS, MAX_BYTES = 2**24, 2**24
PER_SHEET_SIDE = 8


def read_color(what: str, color: object) -> str:
    """From a code, a name in CSS such as "teal", or (red, green, blue)."""
    if isinstance(color, str) and re.fullmatch("#?[0-9A-Fa-f]{6}", color):
        return "#" + color.removeprefix("#").upper()
    from PIL import ImageColor

    try:
        parts = ImageColor.getrgb(color.strip()) if isinstance(color, str) else color
        if isinstance(parts, tuple | list) and len(parts) == 3:
            return "#" + bytes(parts).hex().upper()
    except (ValueError, TypeError):
        pass
    raise InputError(
        f'{what} cannot be {quote(color)}: give a code such as "#1B5E3A", a name such as "teal", '
        "or red, green and blue from 0 to 255."
    )


def read_picture(what: str, source: object) -> bytes:
    """From a file's path, its content or a Pillow image."""
    from PIL import Image

    with located(what):
        if isinstance(source, Image.Image):
            return _checked_png(_encode(source))
        if isinstance(source, bytes):
            return _checked_png(source)
        if not isinstance(source, str | os.PathLike):
            raise InputError(f"{quote(source)} is no picture: give a file's path, or an Image.")
        with files.naming(path := files.as_path(source)):
            return _checked_png(files.read_bytes(path))


@lru_cache(maxsize=16)  # one icon may serve thousands of places
def _checked_png(content: bytes) -> bytes:
    from PIL import ImageOps

    from tilewright.files.images import open_image

    image = open_image(io.BytesIO(content), MAX_PIXELS)
    png = content if image.format == "PNG" else _encode(ImageOps.exif_transpose(image) or image)
    if len(png) > MAX_BYTES:
        raise InputError(
            f"As a PNG the picture has {len(png):,} bytes, and the limit is {MAX_BYTES:,}. Use a "
            "smaller one."
        )
    if decode_picture(png).getbbox() is None:
        raise InputError("The picture is wholly transparent. Draw on it, or choose another.")
    return png


def _encode(image: "Image") -> bytes:
    from tilewright.files.images import to_rgba

    if not image.width or not image.height:
        raise InputError("The picture has no pixels. Choose another.")
    to_rgba(image).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@lru_cache(maxsize=16)
def decode_picture(png: bytes) -> "Image":
    """In RGBA. It is shared, so copy it before drawing on it."""
    from tilewright.files.images import open_image, to_rgba

    return to_rgba(open_image(io.BytesIO(png), MAX_PIXELS))


def check_sheet(what: str, png: bytes) -> None:
    width, height = decode_picture(png).size
    if width % PER_SHEET_SIDE or height % PER_SHEET_SIDE:
        raise InputError(
            f"{what} is {width} × {height} pixels, which is not 8 × 8 equal sprites. Start from "
            "one that `tilewright sheets` writes, or give a single picture as a sprite."
        )


@lru_cache(maxsize=16)
def mean_color(png: bytes) -> str:
    """Each pixel counts by its opacity."""
    image = decode_picture(png)
    shown = image.crop(image.getbbox()).convert("RGBa")
    totals = np.asarray(shown).sum(axis=(0, 1), dtype=np.int64)
    return "#" + bytes((255 * totals[:3] // totals[3]).tolist()).hex().upper()
